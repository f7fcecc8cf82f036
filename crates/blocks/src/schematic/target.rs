//! The game version that a file is written for.

use std::collections::BTreeMap;

use crate::block::BlockState;
use crate::caveat::Caveat;
use crate::counts::NameCounts;
use crate::error::Error;
use crate::game::{self, Carryover, DataVersion, is_unmapped};
use crate::structure::Structure;

/// The game version to write for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Exactly(DataVersion),
    /// This one, unless that would lose blocks.
    Preferably(DataVersion),
    /// Preferably the version of the file that the structure came from, or else [`DataVersion::DEFAULT`].
    Source,
}

impl Target {
    /// From a version that was asked for this once, and the workspace's setting.
    pub fn new(asked: Option<DataVersion>, setting: Option<DataVersion>) -> Self {
        asked.map(Self::Exactly).or(setting.map(Self::Preferably)).unwrap_or(Self::Source)
    }

    /// The version to declare, and why if it is not the one that was wanted.
    pub(super) fn resolve(self, structure: &Structure) -> (DataVersion, Option<Caveat>) {
        let wanted = match self {
            Self::Exactly(version) => return (version, None),
            Self::Preferably(version) => version,
            Self::Source => structure.native_version.unwrap_or(DataVersion::DEFAULT),
        };
        match version_of_blocks(structure) {
            Some(needed) if needed > wanted.released() => (needed, Some(Caveat::VersionOfBlocks(needed))),
            _ => (wanted, None),
        }
    }
}

/// The first version that has all the blocks in use.
fn version_of_blocks(structure: &Structure) -> Option<DataVersion> {
    // A file vouches for blocks that are newer than our tables.
    let beyond_tables = structure.data_version.filter(|&version| version > DataVersion::NEWEST);
    let version =
        |(state, _): (&BlockState, u64)| if is_unmapped(state) { beyond_tables } else { game::first_version(state) };
    structure.census().into_iter().filter_map(version).max()
}

/// Fails if `version` is given and lacks any of the game's blocks among `states`.
pub fn check_blocks(states: &[BlockState], version: Option<DataVersion>) -> Result<(), Error> {
    let Some(version) = version else { return Ok(()) };
    let is_missing = |state: &&BlockState| {
        game::downgrade(&game::upgrade((*state).clone(), DataVersion::NEWEST), version).1 == Carryover::Missing
    };
    let names = BTreeMap::from_iter(states.iter().filter(is_missing).map(|state| (state.name(), state)));
    let missing = NameCounts::from_iter(names.into_values().map(|state| (state, 1)));
    missing.non_empty().map_or(Ok(()), |blocks| Err(Error::Anachronism { version, blocks }))
}
