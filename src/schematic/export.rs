//! Writing a clipboard: the format, the game version, and the names that the version knows.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

use super::canvas::Gaps;
use super::entity::{BlockEntity, Envelope};
use super::{Caveat, Clipboard, Error, Fault, Format, Tally, is_unmapped, limit, litematica, sponge, structure};
use crate::block::{BlockState, Build, Pos, Size};
use crate::files;
use crate::game::{self, DataVersion, Fit};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SpongeVersion {
    /// The one that loads most widely.
    #[default]
    V2,
    V3,
}

/// The game version to write for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Exactly(DataVersion),
    /// This one, unless that would lose blocks or the data in block entities.
    Preferably(DataVersion),
}

/// How to write a file. Its format follows from its extension.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    pub sponge: SpongeVersion,
    pub target: Target,
}

#[derive(Debug)]
pub struct Exported {
    pub format: Format,
    pub version: DataVersion,
    pub size: Size,
    pub block_entities: usize,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy)]
enum Writer {
    Sponge,
    Litematica,
    Structure,
}

impl Writer {
    fn of(path: &Path) -> Result<Self, Error> {
        let writers = [("schem", Self::Sponge), ("litematic", Self::Litematica), ("nbt", Self::Structure)];
        let found = writers.into_iter().find(|(extension, _)| files::has_extension(path, extension));
        found.map(|(_, writer)| writer).ok_or_else(|| Error::Extension(path.into()))
    }
}

pub fn check_extension(path: &Path) -> Result<(), Error> {
    Writer::of(path).map(drop)
}

/// Fails now if writing to `path` is bound to.
pub fn check_destination(path: &Path) -> Result<(), Error> {
    check_extension(path)?;
    Ok(files::check_writable(path)?)
}

/// Fails if `version` is given and lacks any of the game's blocks among `states`.
pub fn check_blocks(states: &[BlockState], version: Option<DataVersion>) -> Result<(), Error> {
    let Some(version) = version else { return Ok(()) };
    let is_missing = |state: &&BlockState| {
        game::downgrade(&game::upgrade((*state).clone(), DataVersion::NEWEST), version).1 == Fit::Missing
    };
    let names = BTreeMap::from_iter(states.iter().filter(is_missing).map(|state| (state.name(), state)));
    let missing = Tally::from_iter(names.into_values().map(|state| (state, 1)));
    missing.filled().map_or(Ok(()), |blocks| Err(Error::Anachronism { version, blocks }))
}

/// Writes a sample or a dream, for `version` if the user chose one.
pub fn write_generated(path: &Path, build: &Build, version: Option<DataVersion>) -> Result<(), Error> {
    check_blocks(build.palette(), version)?;
    let target = version.map_or(Target::Preferably(DataVersion::DEFAULT), Target::Exactly);
    Export { sponge: SpongeVersion::default(), target }.write(path, Clipboard::generated(build)).map(drop)
}

impl Export {
    pub fn write(self, path: &Path, clipboard: Clipboard) -> Result<Exported, Error> {
        let (bytes, exported) = self.encode(path, clipboard)?;
        files::write(path, &bytes)?;
        Ok(exported)
    }

    /// The bytes that belong at `path`.
    pub fn encode(self, path: &Path, clipboard: Clipboard) -> Result<(Vec<u8>, Exported), Error> {
        let writer = Writer::of(path)?;
        let counts = clipboard.build.counts();
        let (version, remarks) = self.target.resolve(&clipboard, &counts);
        let Clipboard { build, gaps, entities, author, paste_offset, saved, mut caveats, .. } = clipboard;
        caveats.extend(remarks);
        let draft = Draft {
            build: downgrade(build, &counts, version, &mut caveats),
            counts,
            version,
            gaps,
            entities,
            name: &files::stem(path),
            author: author.as_deref(),
            paste_offset: paste_offset.map(|offset| offset.map(|n| n as i32)),
            milliseconds: saved.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |age| age.as_millis() as i64),
        };

        let too_large =
            |limit| Error::Content { path: path.into(), fault: Fault::TooLarge { size: draft.build.size(), limit } };
        let check = |limit: limit::Limit, count: u64| limit.check(count).map_err(|_| too_large(limit));
        let (format, bytes) = match writer {
            Writer::Sponge => {
                draft.build.size().into_iter().try_for_each(|side| check(limit::SPONGE_SIDE, side as u64))?;
                let version = if self.sponge == SpongeVersion::V2 { 2 } else { 3 };
                (Format::Sponge { version }, sponge::encode(&draft, version))
            }
            Writer::Litematica => {
                (Format::Litematic { version: litematica::version_for(version) }, litematica::encode(&draft))
            }
            Writer::Structure => {
                let listed = draft.counts.iter().zip(structure::listed(&draft)).filter(|(_, is_listed)| *is_listed);
                check(limit::STRUCTURE_BLOCKS, listed.map(|(count, _)| count).sum())?;
                caveats.extend(structure::omits_air(&draft).then_some(Caveat::AirOmitted));
                (Format::Structure, structure::encode(&draft))
            }
        };
        let exported =
            Exported { format, version, size: draft.build.size(), block_entities: draft.entities.len(), caveats };
        Ok((bytes.map_err(files::writing(path))?, exported))
    }
}

impl Target {
    /// The version to declare, and what the user should know about it.
    ///
    /// The game upgrades the data in block entities from the declared version, and we do not. So a file with
    /// any loads best under the version that it came with.
    fn resolve(self, clipboard: &Clipboard, counts: &[u64]) -> (DataVersion, Vec<Caveat>) {
        let has_data = clipboard.entities.values().any(BlockEntity::has_data);
        let held = clipboard.entity_version.filter(|_| has_data);
        let (written, reason) = match self {
            Self::Exactly(version) => (version, None),
            Self::Preferably(wish) => match (version_of_blocks(clipboard, counts), held.unwrap_or(wish)) {
                (Some(needed), version) if needed > version.released() => {
                    (needed, Some(Caveat::VersionOfBlocks(needed)))
                }
                (_, version) => (version, (version != wish).then_some(Caveat::VersionOfEntities(version))),
            },
        };
        let risk = match held {
            Some(held) => (held != written).then_some(Caveat::EntityData { held, written }),
            None => has_data.then_some(Caveat::UndatedEntities),
        };
        (written, reason.into_iter().chain(risk).collect())
    }
}

/// The first version that has all the blocks in use. `counts` has the cells of each palette entry.
fn version_of_blocks(clipboard: &Clipboard, counts: &[u64]) -> Option<DataVersion> {
    let beyond_tables = clipboard.source_version.filter(|&version| version > DataVersion::NEWEST);
    let used = clipboard.build.palette().iter().zip(counts).filter(|(_, count)| **count > 0);
    used.filter_map(|(state, _)| if is_unmapped(state) { beyond_tables } else { game::first_version(state) }).max()
}

/// `build` as `version` spells it. `counts` has the cells of each palette entry.
fn downgrade(build: Build, counts: &[u64], version: DataVersion, caveats: &mut Vec<Caveat>) -> Build {
    let (mut missing, mut altered, mut counts) = (Tally::default(), Tally::default(), counts.iter());
    let build = build.restated(|state| {
        let (older, fit) = game::downgrade(&state, version);
        match (fit, counts.next()) {
            (Fit::Missing, Some(&count @ 1..)) => missing.add(&state, count),
            (Fit::Altered, Some(&count @ 1..)) => altered.add(&state, count),
            _ => {}
        }
        older
    });
    // Unmapped blocks are among the missing.
    caveats.retain(|caveat| !matches!(caveat, Caveat::Unmapped(_)));
    caveats.extend(missing.filled().map(|blocks| Caveat::Missing(version, blocks)));
    caveats.extend(altered.filled().map(|blocks| Caveat::Altered(version, blocks)));
    build
}

/// What a writer is given.
pub struct Draft<'a> {
    /// In the states of `version`.
    pub build: Build,
    /// The cells of each palette entry.
    pub counts: Vec<u64>,
    pub version: DataVersion,
    pub gaps: Gaps,
    pub entities: BTreeMap<Pos, BlockEntity>,
    pub name: &'a str,
    pub author: Option<&'a str>,
    paste_offset: Option<[i32; 3]>,
    /// When it was saved, since 1970.
    pub milliseconds: i64,
}

impl Draft<'_> {
    /// Each state in use once, after `first` if that is given, and each cell's number among them.
    pub fn numbering<'a>(
        &'a self,
        first: Option<&'a BlockState>,
    ) -> (Vec<&'a BlockState>, impl ExactSizeIterator<Item = u32>) {
        let (mut states, mut known) = (Vec::new(), HashMap::new());
        let mut number_of = |state| {
            *known.entry(state).or_insert_with(|| {
                states.push(state);
                states.len() as u32 - 1
            })
        };
        first.map(&mut number_of);
        let entries = self.build.palette().iter().zip(&self.counts);
        let numbers = Vec::from_iter(entries.map(|(state, &count)| if count > 0 { number_of(state) } else { 0 }));
        (states, self.build.cells().cells().iter().map(move |&index| numbers[usize::from(index)]))
    }

    /// Unless it came with one, the bottom centre lands just north of the player, who then sees the south face.
    pub fn paste_offset(&self) -> [i32; 3] {
        let [width, _, length] = self.build.size().map(|side| side as i32);
        self.paste_offset.unwrap_or([-(width / 2), 0, -length])
    }

    pub fn wrapped_entities(&self, envelope: Envelope) -> Vec<impl Serialize> {
        self.entities.iter().map(|(pos, entity)| entity.wrapped(envelope, Some(pos.map(|n| n as i32)))).collect()
    }
}
