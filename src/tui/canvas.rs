//! Pictures in quadrant characters.
//!
//! A block is two columns by one row, which is square on screen and has 4×2 quadrants: enough for
//! the outline of every stair, slab and post.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::Style;

use super::Colours;
use crate::block::Build;
use crate::picture::{BACKDROP, BLOCK_PIXELS, elevation};

/// By which quadrants are inked: bit 0 is the top left, then top right, bottom left, bottom right.
const GLYPHS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// Under a half, so that the thin bars of gates and trapdoors show.
const LEAST_COVER: f32 = 0.35;

type Tint = [f32; 3];

/// A subject on a plain ground. Without colours, its outline is what is drawn.
pub struct Canvas {
    subject: RgbaImage,
    ground: Rgb<u8>,
}

impl Canvas {
    pub fn of_build(build: &Build) -> Self {
        Self { subject: elevation(build), ground: BACKDROP }
    }

    /// The ground is the colour of the top left corner.
    pub fn of_image(image: &RgbImage) -> Self {
        let ground = image.pixels().next().copied().unwrap_or(BACKDROP);
        let subject = RgbaImage::from_fn(image.width(), image.height(), |column, row| {
            let pixel @ Rgb([red, green, blue]) = image[(column, row)];
            Rgba([red, green, blue, if pixel == ground { 0 } else { 255 }])
        });
        Self { subject, ground }
    }

    /// The most that fits in `room`. An elevation gets a whole number of rows for each block if it can.
    pub fn fit(&self, room: Size) -> Size {
        let [width, height] =
            [self.subject.width(), self.subject.height()].map(|pixels| pixels as f32 / BLOCK_PIXELS as f32);
        let zoom = (f32::from(room.width) / (2.0 * width)).min(f32::from(room.height) / height);
        let zoom = if self.ground == BACKDROP && zoom >= 1.0 { zoom.floor() } else { zoom };
        Size::new((2.0 * width * zoom).round() as u16, (height * zoom).round() as u16)
    }

    /// Fills `area` with the ground and puts the subject in the middle. Returns where.
    pub fn draw(&self, area: Rect, colours: Colours, buffer: &mut Buffer) -> Rect {
        let Size { width, height } = self.fit(area.as_size());
        let place = area.centered(Constraint::Length(width), Constraint::Length(height));
        buffer.set_style(area, Style::new().bg(colours.nearest(self.ground.0)));
        for position in place.positions() {
            let [column, row] = [position.x - place.x, position.y - place.y].map(u32::from);
            let across = [width, height].map(|cells| 2 * u32::from(cells));
            let quadrants = [0, 1, 2, 3].map(|index| self.tint([2 * column + index % 2, 2 * row + index / 2], across));
            let (mask, ink, paper) = split(quadrants, colours);
            let shown = |tint: Option<Tint>| {
                colours.nearest(tint.map_or(self.ground.0, |tint| tint.map(|part| part.round() as u8)))
            };
            buffer[position].set_char(GLYPHS[mask]).set_fg(shown(ink)).set_bg(shown(paper));
        }
        place
    }

    /// The mean colour of one of `across` parts of the subject, if it covers enough of that part.
    fn tint(&self, [column, row]: [u32; 2], across: [u32; 2]) -> Option<Tint> {
        let span = |index: u32, parts: u32, pixels: u32| {
            let start = index * pixels / parts;
            start..((index + 1) * pixels / parts).max(start + 1)
        };
        let (columns, rows) =
            (span(column, across[0], self.subject.width()), span(row, across[1], self.subject.height()));
        let area = (columns.len() * rows.len()) as f32;
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| self.subject[(x, y)].0));
        let solid = pixels.filter(|pixel| pixel[3] > 0).map(|[red, green, blue, _]| [red, green, blue].map(f32::from));
        mean(solid.clone()).filter(|_| solid.count() as f32 >= LEAST_COVER * area)
    }
}

fn mean(tints: impl Iterator<Item = Tint>) -> Option<Tint> {
    let add =
        |(count, sum): (f32, Tint), tint: Tint| (count + 1.0, [0, 1, 2].map(|channel| sum[channel] + tint[channel]));
    let (count, sum) = tints.fold((0.0, [0.0; 3]), add);
    (count > 0.0).then(|| sum.map(|channel| channel / count))
}

/// A cell has two colours. They go to the outline if it passes through, or else where they err least.
fn split(quadrants: [Option<Tint>; 4], colours: Colours) -> (usize, Option<Tint>, Option<Tint>) {
    let within =
        |mask: usize| (0..4).filter(move |index| mask >> index & 1 == 1).filter_map(move |index| quadrants[index]);
    let covered = (0..4).filter(|&index| quadrants[index].is_some()).map(|index| 1 << index).sum();
    if covered != 0b1111 || colours == Colours::None {
        return (covered, mean(within(covered)), None);
    }
    let spread = |mask: usize| {
        let centre = mean(within(mask)).unwrap_or_default();
        within(mask).flat_map(|tint| [0, 1, 2].map(|channel| (tint[channel] - centre[channel]).powi(2))).sum::<f32>()
            as u32
    };
    let mask = (8..16).rev().min_by_key(|&mask| spread(mask) + spread(!mask)).unwrap_or(covered);
    (mask, mean(within(mask)), mean(within(!mask)).or(mean(within(mask))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::{drawn, materialise};

    #[test]
    fn blocks_keep_their_outlines() {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 14, 3));
        Canvas::of_build(&materialise(&drawn(".JF^7L. #F7_F7# #..|..#"))).draw(buffer.area, Colours::None, &mut buffer);
        assert_eq!(buffer, Buffer::with_lines(["  ▄██▀▀▀▀██▄  ", "███▀▀█▄▄█▀▀███", "██    ▐▌    ██"]));
    }

    #[test]
    fn a_cell_takes_the_two_colours_that_suit_it() {
        let (red, blue) = (Some([200.0, 0.0, 0.0]), Some([0.0, 0.0, 200.0]));
        assert_eq!(split([red, blue, red, blue], Colours::True), (0b1010, blue, red));
    }
}
