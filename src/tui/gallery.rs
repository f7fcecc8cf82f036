//! A scrolling grid of elevations, one of which is chosen.

use std::cell::OnceCell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::Colours;
use super::canvas::Canvas;
use super::colours::CHOSEN;
use super::keys::Move;
use crate::block::Build;
use crate::picture::BACKDROP;
use crate::text::printable;

/// Larger builds are shrunk to this many blocks, across and up.
const LARGEST_TILE: [usize; 2] = [13, 20];
/// Room for a caption, in blocks.
const NARROWEST_TILE: usize = 5;
/// Legible on the ground of a picture, whatever the theme.
const CAPTION: [u8; 3] = [150, 158, 175];

pub struct Tile {
    pub caption: String,
    pub build: Build,
    canvas: OnceCell<Canvas>,
}

impl Tile {
    pub fn new(caption: String, build: Build) -> Self {
        Self { caption, build, canvas: OnceCell::new() }
    }

    pub fn canvas(&self) -> &Canvas {
        self.canvas.get_or_init(|| Canvas::of_build(&self.build))
    }

    fn draw(&self, area: Rect, is_chosen: bool, colours: Colours, buffer: &mut Buffer) {
        // No taller than a row for each block, so that all tiles are at one scale.
        let rows = self.build.size()[1].min((area.height - 1).into()) as u16;
        let [_, picture, caption] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(rows), Constraint::Length(1)]).areas(area);
        self.canvas().draw(picture, colours, buffer);
        let style = if is_chosen { CHOSEN } else { Style::new().fg(colours.nearest(CAPTION)) };
        let line = Line::styled(printable(&self.caption), style);
        if line.width() < caption.width.into() { line.centered() } else { line }.render(caption, buffer);
    }
}

#[derive(Default)]
pub struct Gallery {
    pub tiles: Vec<Tile>,
    pub cursor: usize,
    first_row: usize,
    /// The columns and rows that were last drawn.
    page: [usize; 2],
}

impl Gallery {
    pub fn new(tiles: Vec<Tile>) -> Self {
        Self { tiles, ..Self::default() }
    }

    pub fn chosen(&self) -> Option<&Tile> {
        self.tiles.get(self.cursor)
    }

    pub fn go(&mut self, step: Move) {
        self.cursor = step.from(self.cursor, self.tiles.len(), self.page);
    }

    /// There must be one.
    pub fn remove_chosen(&mut self) {
        self.tiles.remove(self.cursor);
        self.cursor = self.cursor.min(self.tiles.len().saturating_sub(1));
    }

    /// Such as `3 of 62`.
    pub fn place(&self) -> String {
        format!("{} of {}", self.tiles.len().min(self.cursor + 1), self.tiles.len())
    }

    pub fn draw(&mut self, area: Rect, colours: Colours, buffer: &mut Buffer) {
        let largest = |axis: usize| {
            self.tiles.iter().map(|tile| tile.build.size()[axis]).max().unwrap_or(1).min(LARGEST_TILE[axis])
        };
        // A column of ground on each side, a row above, and the caption below.
        let width = (2 * largest(0).max(NARROWEST_TILE) as u16 + 2).min(area.width);
        let height = (largest(1) as u16 + 2).min(area.height);
        if width < 3 || height < 2 {
            return;
        }
        let [columns, rows] = [area.width / width, area.height / height].map(usize::from);
        self.page = [columns, rows];
        let row = self.cursor / columns;
        self.first_row = self.first_row.clamp((row + 1).saturating_sub(rows), row);

        // One more row than fits is drawn and cut off, which shows its heads and that there is more.
        let mut sheet = Buffer::empty(Rect { height: (rows as u16 + 1).saturating_mul(height), ..area });
        sheet.set_style(sheet.area, Style::new().bg(colours.nearest(BACKDROP.0)));
        let (width, shown) =
            (area.width / columns as u16, self.tiles.iter().enumerate().skip(self.first_row * columns));
        for (slot, (index, tile)) in shown.take(columns * (rows + 1)).enumerate() {
            let (x, y) = (area.x + (slot % columns) as u16 * width, area.y + (slot / columns) as u16 * height);
            let place = Rect::new(x, y, width, height).inner(Margin::new(1, 0));
            tile.draw(place, index == self.cursor, colours, &mut sheet);
        }
        for position in area.positions() {
            buffer[position] = sheet[position].clone();
        }
    }
}
