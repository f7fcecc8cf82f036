//! A window, and where it came from.

use std::collections::BTreeMap;

use lancet_blocks::game::{self, DataVersion};
use lancet_blocks::{Bounds, Build, Direction, Size, schematic};
use serde::{Deserialize, Serialize};

use super::credit::builders_in;
use crate::materials::paste::as_stored;
use crate::{Design, Tokens, tokenise};

pub type Labels = BTreeMap<String, toml::Value>;

/// The largest window, as width, height and depth.
pub const MAX_SIZE: Size = [64, 128, 64];

/// One part of a building, facing south.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub build: Build,
    /// The game version that the block names belong to.
    pub data_version: DataVersion,
    pub split: Split,
    pub split_source: SplitSource,
    /// False for what was found or turned up by itself, until the user accepts it. Until then no model learns from it.
    pub is_reviewed: bool,
    /// What the user said. [`Window::all_labels`] adds what can be measured.
    pub labels: Labels,
    pub provenance: Provenance,
}

impl Window {
    /// One that was made here, in today's block names.
    pub fn new(build: Build, origin: Origin) -> Self {
        Self {
            build: as_stored(build),
            data_version: DataVersion::NEWEST,
            split: Split::Train,
            split_source: SplitSource::Unmarked,
            is_reviewed: true,
            labels: Labels::new(),
            provenance: Provenance {
                origin,
                source: None,
                region: None,
                facing: None,
                builder: None,
                licence: None,
                sampled_as: None,
            },
        }
    }

    /// Blocks that come from no dataset, credited to the `author` that a file of them would state.
    pub fn by(build: Build, author: Option<&str>) -> Self {
        let mut window = Self::new(build, Origin::of(author));
        window.provenance.builder = author.map(String::from);
        window
    }

    pub fn tokens(&self) -> Tokens {
        tokenise(&self.build)
    }

    pub fn design(&self) -> Design {
        Design::of(&self.tokens())
    }

    /// Its blocks in today's names, whichever version's it was stored in.
    pub fn upgraded(&self) -> Build {
        self.build.clone().restated(|state| game::upgrade(state, self.data_version))
    }

    /// Equal for windows of the very same blocks.
    pub fn block_hash(&self) -> blake3::Hash {
        hash_blocks(&self.upgraded())
    }
}

pub(super) fn hash_blocks(build: &Build) -> blake3::Hash {
    // This lists each state once, in order of appearance.
    let build = build.rearranged(build.size(), |pos| pos);
    let states = Vec::from_iter(build.palette().iter().map(ToString::to_string)).join(" ");
    let cells = Vec::from_iter(build.cells().cells().iter().flat_map(|index| index.to_le_bytes()));
    blake3::Hasher::new().update(format!("{:?} {states}", build.size()).as_bytes()).update(&cells).finalize()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

/// How a window got its split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SplitSource {
    Dealt,
    ByHand,
    /// Its file does not say. Those of release 0.1 never do.
    Unmarked,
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
    /// The licence or the permission under which it is used.
    pub licence: Option<String>,
    /// The fingerprint of the design that a model drew, once its stonework has been changed. A withdrawal follows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampled_as: Option<String>,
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
    /// Of what a file holds, by the author that it states. Lancet names itself first, and then the builders.
    pub fn of(author: Option<&str>) -> Self {
        match builders_in(author.unwrap_or_default()).first().map(String::as_str) {
            Some(schematic::GENERATOR) => Self::Generated,
            Some(schematic::STITCHER) => Self::Stitched,
            _ => Self::Imported,
        }
    }

    pub fn name(self) -> &'static str {
        ["imported", "drawn", "stitched", "generated", "model-authored"][self as usize]
    }
}

pub fn fits(size: Size) -> bool {
    size.iter().zip(MAX_SIZE).all(|(&extent, limit)| extent <= limit)
}
