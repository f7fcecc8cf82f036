//! The Samples screen: the last batch of new windows or the last wall, which is kept only until it is exported.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::gallery::{Gallery, Tile};
use super::{Colours, chrome};
use crate::block::Build;
use crate::dataset::Parcel;
use crate::schematic::{GENERATOR, STITCHER};
use crate::text::dimensions;
use crate::window::stitch::Stitched;

const DETAIL_WIDTH: u16 = 42;

#[derive(Default)]
pub struct Samples {
    /// The run and the seed that would make them again.
    source: String,
    is_wall: bool,
    pub gallery: Gallery,
}

impl Samples {
    pub fn new(source: String, builds: Vec<Build>) -> Self {
        let tiles = builds.into_iter().zip(1..).map(|(build, number): (_, usize)| Tile::new(number.to_string(), build));
        Self { source, is_wall: false, gallery: Gallery::new(tiles.collect()) }
    }

    pub fn of_wall(Stitched { build, storeys }: Stitched) -> Self {
        Self { is_wall: true, ..Self::new(format!("A wall of {}", storeys.join(", ")), vec![build]) }
    }

    pub fn parcel(&self) -> Option<Parcel> {
        let tile = self.gallery.chosen()?;
        let (name, author) = if self.is_wall { ("wall", STITCHER) } else { ("window", GENERATOR) };
        Some(Parcel { name: name.into(), build: tile.build.clone(), author: Some(author.into()) })
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        let Some(tile) = self.gallery.chosen() else {
            let inside = chrome::panel(frame, area, "", "");
            return chrome::invitation(frame, inside, "No samples yet. Press t to train a model, then s to sample it.");
        };
        if self.is_wall {
            let inside = chrome::panel(frame, area, chrome::title(&self.source), &dimensions(tile.build.size()));
            tile.canvas().draw(inside, colours, frame.buffer_mut());
            return;
        }
        let detail_width = Constraint::Length(DETAIL_WIDTH.min(area.width * 3 / 8));
        let [left, right] = Layout::horizontal([Constraint::Fill(1), detail_width]).areas(area);
        let heading = chrome::title(&format!("Sample {}", tile.caption));
        let inside = chrome::panel(frame, right, heading, &dimensions(tile.build.size()));
        tile.canvas().draw(inside, colours, frame.buffer_mut());

        let inside = chrome::panel(frame, left, chrome::title(&self.source), &self.gallery.place());
        self.gallery.draw(inside, colours, frame.buffer_mut());
    }
}
