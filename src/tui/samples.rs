//! The Samples screen: the last batch of new windows, which is kept only until it is exported.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::gallery::{Gallery, Tile};
use super::{Colours, chrome};
use crate::block::Build;
use crate::text::dimensions;

const DETAIL_WIDTH: u16 = 42;

#[derive(Default)]
pub struct Samples {
    /// The run and the seed that would make them again.
    source: String,
    pub gallery: Gallery,
}

impl Samples {
    pub fn new(source: String, builds: Vec<Build>) -> Self {
        let tiles = builds.into_iter().zip(1..).map(|(build, number): (_, usize)| Tile::new(number.to_string(), build));
        Self { source, gallery: Gallery::new(tiles.collect()) }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        let Some(tile) = self.gallery.chosen() else {
            let inside = chrome::panel(frame, area, "", "");
            return chrome::invitation(frame, inside, "No samples yet. Press t to train a model, then s to sample it.");
        };
        let detail_width = Constraint::Length(DETAIL_WIDTH.min(area.width * 3 / 8));
        let [left, right] = Layout::horizontal([Constraint::Fill(1), detail_width]).areas(area);
        let heading = chrome::title(&format!("Sample {}", tile.caption));
        let inside = chrome::panel(frame, right, heading, &dimensions(tile.build.size()));
        tile.canvas().draw(inside, colours, frame.buffer_mut());

        let inside = chrome::panel(frame, left, chrome::title(&self.source), &self.gallery.place());
        self.gallery.draw(inside, colours, frame.buffer_mut());
    }
}
