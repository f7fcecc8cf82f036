//! What a structure holds, and what can be asked of it.

use std::borrow::Cow;
use std::path::PathBuf;

use super::biomes::Biomes;
use super::canvas::{BlockCanvas, Gaps};
use super::entity::StoredEntity;
use super::palettes::Palettes;
use super::record::Placed;
use crate::block::{BlockState, Bounds, Build, Point, Region, Size, displacement, offset};
use crate::caveat::{Caveat, Losses};
use crate::error::{Error, Fault};
use crate::format::Format;
use crate::game::DataVersion;

/// The author that generated builds state, by which they are known again.
pub const GENERATOR: &str = "Lancet";
/// The author that stitched walls state.
pub const STITCHER: &str = "Lancet's stitcher";

/// What a build is called, and who made it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credit {
    pub name: Option<String>,
    pub author: Option<String>,
    pub description: Option<String>,
}

/// A named box of a Litematica file. Cells outside all of them leave the world alone.
#[derive(Clone, Debug)]
pub struct Subregion {
    pub name: String,
    pub bounds: Bounds,
}

/// A piece of a world: blocks in today's names, and all that goes with them.
///
/// It may know more than is selected, such as the blocks round a box in a world. Fields are in its own coordinates,
/// which are its file's. Methods take and give the user's, which count from the minimum corner of a schematic, and are
/// the game's in a world.
#[derive(Clone, Debug)]
pub struct Structure {
    /// That of the file that it was read from.
    pub format: Option<Format>,
    /// The game version that its file states.
    pub data_version: Option<DataVersion>,
    pub credit: Credit,
    pub caveats: Vec<Caveat>,
    pub(crate) path: Option<PathBuf>,
    /// The version to write it for, unless the user has set one.
    pub(crate) native_version: Option<DataVersion>,

    pub(crate) canvas: BlockCanvas,
    pub(crate) palettes: Option<Palettes>,
    /// Where every cell is known.
    pub(crate) extent: Bounds,
    pub(crate) selection: Bounds,
    /// The user's 0,0,0.
    pub(crate) zero: Point,

    pub(crate) block_entities: Vec<Placed>,
    pub(crate) entities: Vec<StoredEntity>,
    pub(crate) block_ticks: Vec<Placed>,
    pub(crate) fluid_ticks: Vec<Placed>,
    pub(crate) biomes: Biomes,
    pub(crate) subregions: Vec<Subregion>,
    /// The cell of the player who pastes it.
    pub(crate) paste_point: Option<Point>,
    /// The way from its own coordinates to those of the world that it was copied from.
    pub(crate) to_world: Option<Point>,
    /// When it was first saved, in milliseconds since 1970.
    pub(crate) created: Option<i64>,
    /// Litematica's picture of it, as big-endian ints.
    pub(crate) thumbnail: Vec<u8>,
    /// What reading and editing have cost. It is told when the structure is written.
    pub(crate) losses: Losses,
}

impl Structure {
    pub(crate) fn new(canvas: BlockCanvas, extent: Bounds) -> Self {
        Self {
            format: None,
            data_version: None,
            credit: Credit::default(),
            caveats: Vec::new(),
            path: None,
            native_version: None,
            canvas,
            palettes: None,
            extent,
            selection: extent,
            zero: extent.min,
            block_entities: Vec::new(),
            entities: Vec::new(),
            block_ticks: Vec::new(),
            fluid_ticks: Vec::new(),
            biomes: Biomes::default(),
            subregions: Vec::new(),
            paste_point: None,
            to_world: None,
            created: None,
            thumbnail: Vec::new(),
            losses: Losses::default(),
        }
    }

    /// For a reader to fill.
    pub(crate) fn stored(
        format: Format,
        data_version: Option<DataVersion>,
        canvas: BlockCanvas,
        extent: Bounds,
    ) -> Self {
        Self { format: Some(format), data_version, ..Self::new(canvas, extent) }
    }

    /// Whether it is a sample or a dream.
    pub fn is_generated(&self) -> bool {
        self.credit.author.as_deref() == Some(GENERATOR)
    }

    pub fn is_stitched(&self) -> bool {
        self.credit.author.as_deref() == Some(STITCHER)
    }

    pub fn is_from_world(&self) -> bool {
        self.format == Some(Format::Anvil)
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        match &self.path {
            Some(path) => Error::Content { path: path.clone(), fault },
            None => Error::Made(fault),
        }
    }

    pub fn selection(&self) -> Bounds {
        self.selection.moved(self.zero.map(|n| -n))
    }

    pub fn size(&self) -> Size {
        self.selection.size()
    }

    /// The user's box for a `region` of [`Self::build`].
    pub fn locate(&self, region: Region) -> Bounds {
        Bounds::at(offset(self.selection().min, region.min.map(|n| n as i64)), region.size())
    }

    /// The minimum corner of the selection, in the file's own coordinates.
    pub fn origin(&self) -> Point {
        self.selection.min
    }

    /// Where the player who pastes it stands, counted from its minimum corner.
    pub fn paste_point(&self) -> Option<Point> {
        self.paste_point.map(|point| displacement(self.selection.min, point))
    }

    /// Where its minimum corner was in the world that it was copied from.
    pub fn world_position(&self) -> Option<Point> {
        self.to_world.map(|way| offset(self.selection.min, way))
    }

    pub(crate) fn select(&mut self, area: Bounds) -> Result<(), Fault> {
        let selection = area.moved(self.zero);
        if !self.extent.encloses(selection) {
            return Err(Fault::BoxOutside { area, size: self.extent.size() });
        }
        self.selection = selection;
        Ok(())
    }

    /// Narrows the selection to the blocks in it. False if there is only air.
    pub fn trim(&mut self) -> bool {
        self.canvas.bounds(self.selection).map(|bounds| self.selection = bounds).is_some()
    }

    pub fn at(&self, point: Point) -> Result<&BlockState, Error> {
        match offset(point, self.zero) {
            own if self.extent.contains(own) => Ok(self.canvas.state_at(own)),
            _ if self.is_from_world() => Err(self.error(Fault::NotLoaded(point))),
            _ => Err(self.error(Fault::PointOutside { point, size: self.extent.size() })),
        }
    }

    /// The states in the selection, and how many cells hold each. A state may come more than once.
    pub fn census(&self) -> Vec<(&BlockState, u64)> {
        self.canvas.census(self.selection)
    }

    /// Whether nothing that it holds is left out of the selection.
    pub(crate) fn is_whole(&self) -> bool {
        self.selection == self.extent
    }

    pub fn block_entities(&self) -> usize {
        let is_selected =
            |placed: &&Placed| self.is_whole() || placed.point().is_some_and(|at| self.selection.contains(at));
        self.block_entities.iter().filter(is_selected).count()
    }

    /// How many there are in the selection, their passengers aside.
    pub fn entities(&self) -> usize {
        if self.is_whole() { self.entities.len() } else { self.selected_entities(&mut Losses::default()).count() }
    }

    /// The selected blocks. Cells that its file does not list are air.
    pub fn build(&self) -> Result<Build, Error> {
        self.canvas.cut(self.selection).map_err(|fault| self.error(fault))
    }

    /// As [`Self::build`], with `structure_void` in each cell that leaves the world alone.
    pub fn build_with_voids(&self) -> Result<Build, Error> {
        let cut = || {
            let canvas = self.canvas_with_voids()?;
            Ok(Build::new(canvas.palette_with_voids(), canvas.cut_indexes(self.selection)?))
        };
        cut().map_err(|fault| self.error(fault))
    }

    /// The selected blocks with what lies within `margin` of them, and where they are in that.
    pub fn build_with_margin(&self, margin: Point) -> Result<(Build, Region), Error> {
        let wider = self.selection.grown(margin).intersection(self.extent).unwrap_or(self.selection);
        Ok((self.canvas.cut(wider).map_err(|fault| self.error(fault))?, wider.region(self.selection)))
    }

    /// The selected part of each subregion.
    pub(crate) fn selected_subregions(&self) -> Vec<Subregion> {
        let selected = |Subregion { name, bounds }: &Subregion| {
            bounds.intersection(self.selection).map(|bounds| Subregion { name: name.clone(), bounds })
        };
        self.subregions.iter().filter_map(selected).collect()
    }

    /// The canvas, in which the space between subregions is void. Reading leaves that as air, which takes no memory.
    pub(crate) fn canvas_with_voids(&self) -> Result<Cow<'_, BlockCanvas>, Fault> {
        let is_filled = self.subregions.iter().any(|region| region.bounds.encloses(self.selection));
        if self.subregions.is_empty() || is_filled || self.canvas.gaps == Gaps::Void {
            return Ok(Cow::Borrowed(&self.canvas));
        }
        let mut canvas = self.canvas.clone();
        canvas.void_outside(self.selected_subregions().iter().map(|region| region.bounds))?;
        Ok(Cow::Owned(canvas))
    }
}
