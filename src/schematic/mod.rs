//! Schematic files: one module for each format, told apart by content.

mod litematica;
mod nbt;
mod palette;
mod sponge;
mod structure;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::block::{BadState, Build, Size};
use crate::files;

/// The data version of Minecraft 1.21.4, to which the names in generated builds belong.
const DATA_VERSION: i32 = 4189;
/// The author that generated builds state, by which they are known again.
const GENERATOR: &str = "Lancet";
/// Minecraft 1.13.2, assumed of files that state no version.
const OLDEST_DATA_VERSION: i32 = 1631;
const MAX_CELLS: u128 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    SpongeV2,
    SpongeV3,
    Litematic { version: i32 },
    Structure,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SpongeV2 => f.write_str("sponge-v2"),
            Self::SpongeV3 => f.write_str("sponge-v3"),
            Self::Litematic { version } => write!(f, "litematic-v{version}"),
            Self::Structure => f.write_str("structure"),
        }
    }
}

#[derive(Debug)]
pub struct Schematic {
    pub format: Format,
    /// The game version that the block names belong to.
    pub data_version: i32,
    pub author: Option<String>,
    pub build: Build,
}

impl Schematic {
    /// Whether it is a sample or a dream.
    pub fn is_generated(&self) -> bool {
        self.author.as_deref() == Some(GENERATOR)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error("{path}: {fault}. {}", fault.remedy())]
    Content { path: PathBuf, fault: Fault },
    #[error("{0}: Lancet writes Sponge schematics. End the name in .schem")]
    Extension(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the file is empty")]
    Empty,
    #[error("it is not a Sponge, Litematica or structure file")]
    Unrecognised,
    #[error("it is {0}, which Lancet does not read")]
    Unsupported(String),
    #[error("its compressed data is cut short or damaged ({0})")]
    Compression(std::io::Error),
    #[error("its data is cut short or damaged")]
    Truncated,
    #[error("its tags are not as the format demands ({0})")]
    Tags(#[from] fastnbt::error::Error),
    #[error("its size, {0:?}, is not that of a box")]
    Size([i64; 3]),
    #[error("it holds {found} cells where its size calls for {expected}")]
    CellCount { expected: usize, found: usize },
    #[error("a cell refers to palette entry {0}, which does not exist")]
    PaletteIndex(i64),
    #[error("a block at {0:?} lies outside its box")]
    Outside([i32; 3]),
    #[error(transparent)]
    State(#[from] BadState),
    #[error("it has more than {limit} {what}")]
    Limit { limit: u128, what: &'static str },
}

impl Fault {
    fn remedy(&self) -> &'static str {
        match self {
            Self::Unrecognised | Self::Unsupported(_) => {
                "Save the build as .schem with WorldEdit or as .litematic with Litematica"
            }
            Self::Limit { .. } => "Save a smaller part of the build",
            _ => "Save or copy the file again",
        }
    }
}

pub fn read(path: &Path) -> Result<Schematic, Error> {
    let mut file = std::fs::File::open(path).map(std::io::BufReader::new).map_err(files::reading(path))?;
    // Opening a folder succeeds on Unix; the first read is what fails.
    std::io::BufRead::fill_buf(&mut file).map_err(files::reading(path))?;
    decode(file).map_err(|fault| Error::Content { path: path.into(), fault })
}

fn decode(source: impl std::io::BufRead) -> Result<Schematic, Fault> {
    let bytes = nbt::unpack(source)?;
    let keys = nbt::root_keys(&bytes)?;
    let has = |key: &str| keys.contains(&key.as_bytes());
    if has("Regions") {
        litematica::decode(&bytes)
    } else if has("Schematic") {
        sponge::decode_nested(&bytes)
    } else if has("Materials") {
        Err(Fault::Unsupported("an MCEdit schematic".into()))
    } else if has("Version") && has("Width") {
        sponge::decode(&bytes)
    } else if has("size") && has("blocks") {
        structure::decode(&bytes)
    } else {
        Err(Fault::Unrecognised)
    }
}

/// Fails now if [`write_generated`] to `path` is bound to.
pub fn check_destination(path: &Path) -> Result<(), Error> {
    if !files::has_extension(path, "schem") {
        return Err(Error::Extension(path.into()));
    }
    Ok(files::check_writable(path)?)
}

/// Writes Sponge v2, the version that loads most widely.
pub fn write_generated(path: &Path, build: &Build) -> Result<(), Error> {
    check_destination(path)?;
    let bytes = sponge::encode(build, DATA_VERSION, GENERATOR).map_err(files::writing(path))?;
    Ok(files::write(path, &bytes)?)
}

/// Checks a size that a file declares, before anything is allocated for it.
fn checked_size(declared: [i64; 3]) -> Result<Size, Fault> {
    if declared.iter().any(|&extent| extent < 1) {
        return Err(Fault::Size(declared));
    }
    if declared.iter().map(|&extent| extent as u128).product::<u128>() > MAX_CELLS {
        return Err(Fault::Limit { limit: MAX_CELLS, what: "cells" });
    }
    Ok(declared.map(|extent| extent as usize))
}
