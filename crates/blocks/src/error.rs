//! What can go wrong in reading, editing and writing a structure.

use std::path::PathBuf;
use std::{fmt, io};

use lancet_support::files;
use lancet_support::text::{coordinates, dimensions};

use crate::block::{BadState, Bounds, Point, Size};
use crate::counts::NameCounts;
use crate::game::DataVersion;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error("{path}: {fault}. {}", fault.remedy())]
    Content { path: PathBuf, fault: Fault },
    /// In a structure that no file holds yet.
    #[error("the build cannot be made: {0}. Ask for a smaller one")]
    Made(Fault),
    #[error("{0}: Lancet writes Sponge, Litematica and structure files. End the name in .schem, .litematic or .nbt")]
    Extension(PathBuf),
    #[error("Minecraft {version} lacks {blocks}. Choose a later game version")]
    Anachronism { version: DataVersion, blocks: NameCounts },
}

/// What is wrong with a file, or with what was asked of it.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the file is empty")]
    Empty,
    #[error("it is not a Sponge, Litematica, structure, MCEdit, Bedrock, Axiom or region file")]
    Unrecognised,
    #[error("it is {0}, which Lancet does not read")]
    Unsupported(String),
    #[error("it is a zip archive")]
    Archive,
    #[error("it holds a world's settings, and not its blocks")]
    LevelData,
    #[error("its compressed data is cut short or damaged ({0})")]
    Compression(io::Error),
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
    #[error("a block at {} lies outside its box", coordinates(*.0))]
    Outside(Point),
    #[error(transparent)]
    State(#[from] BadState),
    #[error("it has more than {0}")]
    Limit(Limit),
    #[error("it has more than {0}, unless it is cut short")]
    Outsize(Limit),
    #[error("it holds no blocks")]
    NoBlocks,
    #[error("in the chunk at x {}, z {}, {fault}", corner[0], corner[1])]
    Chunk { corner: [i64; 2], fault: Box<Fault> },
    #[error("the data should be in {0}, which cannot be opened")]
    ExternalChunk(String),
    #[error("the data is compressed by a server's own algorithm, {0}, which Lancet does not read")]
    CustomCompression(String),
    #[error("it is a world of Bedrock Edition")]
    BedrockWorld,
    #[error("it is a folder, and not a world of Java Edition")]
    NotAWorld,
    #[error("a world is read one box at a time")]
    WholeWorld,
    #[error("the game has generated no chunk in the box {0}")]
    NoChunks(Bounds),
    #[error("{} is outside the part that was read", coordinates(*.0))]
    NotLoaded(Point),
    #[error("the box {area} reaches outside the build, which is {}", dimensions(*size))]
    BoxOutside { area: Bounds, size: Size },
    #[error("{} is outside the build, which is {}", coordinates(*point), dimensions(*size))]
    PointOutside { point: Point, size: Size },
    #[error("{} is more than {limit}", dimensions(*size))]
    TooLarge { size: Size, limit: Limit },
}

impl Fault {
    fn remedy(&self) -> &'static str {
        match self {
            Self::Unrecognised => {
                "Save the build as .schem with WorldEdit or as .litematic with Litematica. A 3-D model is for `lancet voxelise`"
            }
            Self::Unsupported(_) => "Save the build as .schem with WorldEdit or as .litematic with Litematica",
            Self::Archive => "Unpack it, and name the schematic or the world's folder",
            Self::LevelData => "Name the folder that it lies in, and give --box",
            Self::Limit(_) => "Save a smaller part of the build",
            Self::Outsize(_) => "Copy it again, or save a smaller part of the build",
            Self::TooLarge { .. } => "Choose a smaller part with --box",
            Self::NoBlocks => "Check that it is the right file; a world keeps its blocks in the folder `region`",
            Self::Chunk { fault, .. } if matches!(**fault, Self::CustomCompression(_)) => {
                "Copy the build with WorldEdit on that server, or have the server save it with deflate"
            }
            Self::Chunk { .. } => "Close the game and try again, or leave that chunk out with --box",
            Self::BedrockWorld => "Export the build as .mcstructure with a structure block",
            Self::NotAWorld => "Name a file, or the folder that holds level.dat and `region`",
            Self::WholeWorld => "Give two corners as F3 shows them, with --box X0,Y0,Z0,X1,Y1,Z1",
            Self::NoChunks(_) | Self::NotLoaded(_) => "Use the game's coordinates, as F3 shows them",
            Self::BoxOutside { .. } | Self::PointOutside { .. } => "Count from 0 at its minimum corner",
            _ => "Save or copy the file again",
        }
    }
}

/// The most that a file may have of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: u64,
    pub what: &'static str,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the limit of {} {}", self.most, self.what)
    }
}

/// Reading fails in a decompressor, or at the end of a file that should go on.
impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Compression(cause)
    }
}
