//! A scrolling grid of elevations, one of which is chosen.

use std::cell::OnceCell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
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

        let ground = Style::new().bg(colours.nearest(BACKDROP.0));
        buffer.set_style(area, ground);
        let (width, shown) =
            (area.width / columns as u16, self.tiles.iter().enumerate().skip(self.first_row * columns));
        for (slot, (index, tile)) in shown.take(columns * rows).enumerate() {
            let (x, y) = (area.x + (slot % columns) as u16 * width, area.y + (slot / columns) as u16 * height);
            // No taller than a row for each block, so that all are at one scale.
            let up = tile.build.size()[1].min((height - 1).into()) as u16;
            tile.canvas().draw(Rect::new(x, y + height - 1 - up, width, up).inner(Margin::new(1, 0)), colours, buffer);

            let plain = ground.fg(colours.nearest([150, 158, 175]));
            let caption = Rect::new(x, y + height - 1, width, 1).inner(Margin::new(1, 0));
            let line = Line::styled(printable(&tile.caption), if index == self.cursor { CHOSEN } else { plain });
            if line.width() < caption.width.into() { line.centered() } else { line }.render(caption, buffer);
        }
    }
}
