//! A scrolling grid of elevations, one of which is chosen. Only those in sight are asked for.

use std::borrow::Cow;

use lancet_blocks::Build;
use lancet_support::text::printable;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};

use super::keys::{Action, Move};
use super::paint::{CHOSEN, Picture};
use super::view::View;

/// Larger builds are shrunk to this many blocks, across and up.
const LARGEST: [usize; 2] = [13, 20];
/// How many tiles are worth halving their size for.
const ENOUGH: usize = 8;
/// Room for a caption, in columns.
const NARROWEST: u16 = 10;
/// Legible on the ground of a picture, whatever the theme.
const CAPTION: [u8; 3] = [150, 158, 175];
const MARKED: [u8; 3] = [120, 230, 140];

pub struct Tile<'a> {
    /// Side by side.
    pub builds: Vec<Cow<'a, Build>>,
    pub caption: String,
    pub is_marked: bool,
}

/// The room that each tile needs.
#[derive(Clone, Copy)]
pub struct TileLayout {
    /// Across and up, for each build.
    blocks: [usize; 2],
    builds: u16,
    /// Columns for each block: 2 is the usual, and 1 is half size.
    pub scale: u16,
}

impl Default for TileLayout {
    fn default() -> Self {
        Self { blocks: [1; 2], builds: 1, scale: 2 }
    }
}

impl TileLayout {
    pub fn pairs() -> Self {
        Self { builds: 2, ..Self::default() }
    }

    /// For builds of these `sizes`. A few that are far larger than the rest are shrunk, and do not thin the grid.
    pub fn around(self, sizes: impl Iterator<Item = [usize; 3]>) -> Self {
        let sizes = Vec::from_iter(sizes);
        let room = |axis: usize| {
            let mut extents = Vec::from_iter(sizes.iter().map(|size| size[axis]));
            let median = if extents.is_empty() { 1 } else { *extents.select_nth_unstable(sizes.len() / 2).1 };
            extents.into_iter().filter(|&extent| extent <= median * 3 / 2).max().unwrap_or(1).min(LARGEST[axis])
        };
        Self { blocks: [0, 1].map(room), ..self }
    }

    /// At twice the size, if `count` tiles still fit in `area`.
    pub fn enlarged(self, count: usize, area: Rect) -> Self {
        let large = Self { scale: 2 * self.scale, ..self };
        if large.capacity(area) >= count { large } else { self }
    }

    /// At half the size, unless `area` has room for enough of `count` tiles to compare them.
    pub fn fitted(self, count: usize, area: Rect) -> Self {
        Self { scale: 1, ..self }.enlarged(count.min(ENOUGH), area)
    }

    /// How many whole tiles fit.
    fn capacity(self, area: Rect) -> usize {
        let Size { width, height } = self.tile();
        usize::from(area.width / width) * usize::from(area.height / height)
    }

    /// A column of ground on each side of a picture, a row above, and the caption below.
    fn tile(self) -> Size {
        Size::new(((self.picture().width + 1) * self.builds + 1).max(NARROWEST + 2), self.picture().height + 2)
    }

    fn picture(self) -> Size {
        let [across, up] = self.blocks.map(|blocks| blocks as u16 * self.scale);
        Size::new(across, up.div_ceil(2))
    }
}

#[derive(Default)]
pub struct Gallery {
    pub cursor: usize,
    first_row: usize,
    /// The columns and rows that were last drawn.
    page: [usize; 2],
}

impl Gallery {
    /// Takes the actions that move the cursor among `count` tiles, and says whether this was one.
    pub fn act(&mut self, action: Action, count: usize) -> bool {
        match action {
            Action::Go(step) => self.cursor = step.from(self.cursor, count, self.page),
            Action::Choose(place) => self.cursor = place.min(count.saturating_sub(1)),
            _ => return false,
        }
        true
    }

    pub fn advance(&mut self, count: usize) {
        self.act(Action::Go(Move::Right), count);
    }

    /// Such as `3 of 62`.
    pub fn place(&self, count: usize) -> String {
        format!("{} of {count}", count.min(self.cursor + 1))
    }

    pub fn draw<'a>(
        &mut self,
        view: &mut View,
        area: Rect,
        tile_layout: TileLayout,
        count: usize,
        tile: impl Fn(usize) -> Tile<'a>,
    ) {
        let width = tile_layout.tile().width.min(area.width);
        let height = tile_layout.tile().height.min(area.height);
        if width < 3 || height < 2 || count == 0 {
            return;
        }
        let [columns, rows] = [area.width / width, area.height / height].map(usize::from);
        self.page = [columns, rows];
        self.cursor = self.cursor.min(count - 1);
        let row = self.cursor / columns;
        self.first_row = self.first_row.clamp((row + 1).saturating_sub(rows), row);

        view.ground(area);
        let width = area.width / columns as u16;
        let first = self.first_row * columns;
        // One more row than fits is drawn and cut off, which shows its heads and that there is more.
        for (slot, index) in (first..count).take(columns * (rows + 1)).enumerate() {
            let x = area.x + (slot % columns) as u16 * width;
            let y = area.y + (slot / columns) as u16 * height;
            let place = Rect::new(x, y, width, height);
            view.clickable(place.intersection(area), Action::Choose(index));
            tile(index).draw(view, place, area, tile_layout, index == self.cursor);
        }
    }
}

impl Tile<'_> {
    fn draw(&self, view: &mut View, area: Rect, clip: Rect, tile_layout: TileLayout, is_chosen: bool) {
        let floor = area.bottom() - 1;
        let slot = (area.width - 1) / tile_layout.builds;
        let room = Size::new(slot.saturating_sub(1), tile_layout.picture().height.min(area.height - 1));
        let size = |build: &Build| {
            // No larger than the layout's scale, so that all tiles have the same.
            let rows = (build.size()[1] as u16 * tile_layout.scale).div_ceil(2);
            Picture::from(build).fit(Size::new(room.width, room.height.min(rows)))
        };
        let sizes = Vec::from_iter(self.builds.iter().map(|build| size(build)));
        let whole: u16 = sizes.iter().map(|size| size.width + 1).sum();
        let mut left = area.x + (area.width + 1).saturating_sub(whole) / 2;
        for (build, size) in self.builds.iter().zip(&sizes) {
            // Those that are compared hang from one line, as their heads matter most.
            let height = sizes.iter().map(|size| size.height).max().unwrap_or(0);
            let place = Rect::new(left, floor.saturating_sub(height), size.width, size.height);
            view.painter.paint(view.frame.buffer_mut(), &build.as_ref().into(), place, clip);
            left += size.width + 1;
        }
        let style = match (is_chosen, self.is_marked) {
            (true, _) => CHOSEN,
            (_, true) => view.on_ground(MARKED).bold(),
            _ => view.on_ground(CAPTION),
        };
        let caption = Rect::new(area.x + 1, floor, area.width - 2, 1);
        let text = format!("{}{}", if self.is_marked { "● " } else { "" }, printable(&self.caption));
        view.show(
            Line::from(Span::styled(elided(&text, caption.width.into()), style)).centered(),
            caption.intersection(clip),
        );
    }
}

/// Names that start alike mostly differ in a number at the end, so that stays.
fn elided(text: &str, width: usize) -> String {
    if textwrap::core::display_width(text) <= width {
        return text.into();
    }
    let end = text
        .rsplit('-')
        .next()
        .filter(|end| end.len() <= 4 && end.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or("");
    let mut start = String::from_iter(text.chars().take(width));
    while textwrap::core::display_width(&start) + 1 + end.len() > width && start.pop().is_some() {}
    format!("{start}…{end}")
}
