//! What a wall is stitched from, and the model-authored parts that come with Lancet.

use std::ops::Range;

use lancet_blocks::{BlockState, Build};

use super::stretch::{plain_rows, stretched};
use crate::dataset::Window;
use crate::materials::palette::{commonest_full_block, cut_from};
use crate::measure::outline::{FacePlace, places};
use crate::tokens::grid::layer;
use crate::{Anatomy, drawn, materialise, tokenise};

/// Lights are never cut down to fewer rows than this.
const LEAST_LIGHT_ROWS: usize = 2;
/// The fewest and the most rows by which a buttress tops the wall.
const RISE: [usize; 2] = [2, 8];

/// Plain windows, for the widths and heights at which the user has none.
const WINDOWS: [(&str, &str); 7] = [
    ("slit", "### #^# #.# #.# #n#"),
    ("lancet", "#### #F7# #..# #..# #nn#"),
    ("broad-lancet", "##^## #F.7# #...# #...# #nnn#"),
    ("great-lancet", "###### ##F7## #F..7# #....# #....# #nnnn#"),
    ("two-lights", "###^### ##F.7## #F7_F7# #..|..# #..|..# #nnnnn#"),
    ("broad-arch", "######## ###F7### ##F..7## #F....7# #......# #......# #nnnnnn#"),
    ("two-broad-lights", "####^#### ###F.7### ##FL.J7## #F.7_F.7# #...|...# #...|...# #nnnnnnn#"),
];

/// Buttresses and courses, each in layers from the front. The last layer stands in the wall.
const TRIMS: [(&str, &str); 4] = [
    ("pinnacle", ". . . . . . . n # # # / . . . n # # # # # # # / | | # # # # # # # # #"),
    ("stepped", ". . . . . n # # / . n # # # # # # / n # # # # # # #"),
    ("cornice", "u / #"),
    ("battlement", ".. uu / #. ##"),
];

/// A window to be set in a wall.
#[derive(Clone, Debug)]
pub struct WindowPart {
    pub name: String,
    pub build: Build,
    pub anatomy: Anatomy,
    /// The wall carries this credit.
    pub builder: Option<String>,
}

impl WindowPart {
    pub fn of(name: &str, window: &Window) -> Self {
        Self { name: name.into(), build: window.upgraded(), anatomy: window.anatomy(), builder: window.builder() }
    }

    pub fn measured(name: String, build: Build) -> Self {
        Self { name, anatomy: Anatomy::measure(&tokenise(&build)), build, builder: None }
    }

    pub fn shipped() -> Vec<Self> {
        WINDOWS.iter().map(|(name, text)| Self::measured(format!("plain {name}"), materialise(&drawn(text)))).collect()
    }

    /// Its commonest whole block.
    pub fn masonry(&self) -> BlockState {
        commonest_full_block(&self.build)
    }

    pub fn least_height(&self) -> usize {
        self.build.size()[1] - self.anatomy.zones.lights.saturating_sub(LEAST_LIGHT_ROWS)
    }

    /// The layer that stands in the wall, counted from the back.
    pub fn face(&self) -> usize {
        self.build.size()[2] - 1 - self.anatomy.face
    }

    /// `height` high if it has lights to stretch, with the spandrels round its head filled with `masonry`.
    pub fn fitted(&self, height: usize, masonry: &BlockState) -> Build {
        let zones = self.anatomy.zones;
        let lights: Option<Range<usize>> = (zones.lights > 0).then_some(zones.sill..zones.sill + zones.lights);
        let build = stretched(&self.build, lights.as_slice(), height);
        let places = places(&layer(&tokenise(&build), self.face()));
        Build::from_fn(build.size(), |pos @ [x, y, z]| {
            let is_wall = z == self.face() && matches!(places[[x, y, 0]], FacePlace::Outside | FacePlace::Notch);
            if is_wall { masonry.clone() } else { build[pos].clone() }
        })
    }
}

/// A buttress, a string course or a parapet. It faces south, and its back layer stands in the wall.
#[derive(Clone, Debug)]
pub struct Trim {
    build: Build,
    matches_wall: bool,
    pub builder: Option<String>,
}

impl Trim {
    pub const NAMES: [&str; 4] = [TRIMS[0].0, TRIMS[1].0, TRIMS[2].0, TRIMS[3].0];

    pub fn shipped(name: &str) -> Option<Self> {
        let (_, text) = TRIMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::matching(materialise(&drawn(text))))
    }

    /// One in stone bricks, which is built in the stone of the wall.
    pub(super) fn matching(build: Build) -> Self {
        Self { build, matches_wall: true, builder: None }
    }

    /// One that is built as it is.
    pub(super) fn own(part: &Window) -> Self {
        Self { build: part.upgraded(), matches_wall: false, builder: part.builder() }
    }

    pub fn width(&self) -> usize {
        self.build.size()[0]
    }

    /// As a buttress whose shaft reaches the top of a wall of `height`, with its head above that.
    pub fn raised(&self, height: usize, masonry: &BlockState) -> Build {
        let buttress = self.beside(masonry);
        let mut shaft = plain_rows(&buttress);
        if shaft.is_empty() {
            shaft.push(0..1);
        }
        let head = shaft.last().map_or(0, |top| buttress.size()[1] - top.end);
        stretched(&buttress, &shaft, height + head.clamp(RISE[0], RISE[1]))
    }

    pub fn height(&self) -> usize {
        self.build.size()[1]
    }

    pub fn beside(&self, masonry: &BlockState) -> Build {
        let build = self.build.clone();
        if self.matches_wall { build.restated(|state| in_stone_of(state, masonry)) } else { build }
    }
}

/// A stone brick `state` in the stone of `masonry`. Where the game has no such stair or wall, it is a whole block.
fn in_stone_of(state: BlockState, masonry: &BlockState) -> BlockState {
    let Some(shape) = state.short_name().strip_prefix("stone_brick") else { return state };
    cut_from(masonry, shape)
        .filter(|_| shape != "s")
        .map_or_else(|| masonry.clone(), |cut| state.clone().renamed(cut.name()))
}
