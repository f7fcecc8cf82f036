//! A builder's windows: one text file each, in one folder for each dataset.

mod catalogue;
mod file;
mod import;
mod labels;
mod starter;
mod store;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use catalogue::{Catalogue, DatasetName, Entry, relabel};
pub use import::{Import, Imported};
pub use labels::{Assignment, BadLabel, DEFAULT_KIND, Labels, show};
pub use store::PatchStore;

use crate::block::{Bounds, Build, Direction, Size};
use crate::game::{self, DataVersion};
use crate::text::dimensions;
use crate::window::{Tokens, tokenise};
use crate::{files, schematic};

/// The largest window, as width, height and depth.
pub const MAX_SIZE: Size = [64, 128, 64];

/// One part of a building, facing south.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub build: Build,
    /// The game version that the block names belong to.
    pub data_version: DataVersion,
    pub split: Split,
    /// What the user said. [`Window::all_labels`] adds what can be measured.
    pub labels: Labels,
    pub provenance: Provenance,
}

impl Window {
    pub fn tokens(&self) -> Tokens {
        tokenise(&self.build)
    }

    /// Its blocks in today's names, whichever version's it was stored in.
    fn upgraded(&self) -> Build {
        self.build.clone().restated(|state| game::upgrade(state, self.data_version))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    pub const ALL: [Self; 3] = [Self::Train, Self::Validation, Self::Test];

    pub fn name(self) -> &'static str {
        ["train", "validation", "test"][self as usize]
    }
}

/// Where a window came from, and on what terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    pub origin: Origin,
    /// The name of the file that it was cut from.
    pub source: Option<String>,
    #[serde(rename = "box")]
    pub region: Option<Bounds>,
    /// The way it looked in that file.
    pub facing: Option<Direction>,
    pub builder: Option<String>,
    pub licence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Imported,
    Drawn,
    Stitched,
    Generated,
    ModelAuthored,
}

impl Origin {
    pub fn name(self) -> &'static str {
        ["imported", "drawn", "stitched", "generated", "model-authored"][self as usize]
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error(transparent)]
    Label(#[from] BadLabel),
    #[error("there is no dataset called {name} in {folder}. Import windows into it, or pick one of: {known}")]
    NoDataset { name: DatasetName, folder: PathBuf, known: String },
    #[error("there is no window called \"{0}\". `lancet list` shows the ids")]
    NoWindow(String),
    #[error("{0}: there is only air to import. Check the file and the box")]
    OnlyAir(PathBuf),
    #[error("{0}: the folder holds no schematic. Put some there, or name another")]
    NoSchematics(PathBuf),
    #[error(
        "{path}: {} is too large for a window, whose limit is {}. Cut one out with --box",
        dimensions(*size),
        dimensions(MAX_SIZE)
    )]
    TooLarge { path: PathBuf, size: Size },
    #[error("{path}: the patch store failed: {cause}. Check free space and permissions; it is safe to delete")]
    Store { path: PathBuf, cause: sled::Error },
}

fn fits(size: Size) -> bool {
    size.iter().zip(MAX_SIZE).all(|(&extent, limit)| extent <= limit)
}
