//! Schematics and worlds: one module for each format, told apart by content.
//!
//! A reader fills a [`Structure`](crate::Structure) with what its file stores, which is then respelled for today's
//! game. A writer takes one as `prepared` spells it for a version. `docs/formats.md` says what is read and written.

mod anvil;
mod axiom;
mod bedrock;
mod export;
mod litematica;
mod mcedit;
mod numbered;
mod packed;
mod prepared;
mod read;
#[cfg(any(test, feature = "samples"))]
pub mod samples;
mod sponge;
mod stored;
mod target;
#[cfg(test)]
mod tests;
mod thumbnail;
mod vanilla;
mod varint;

pub use anvil::is_world;
pub use export::{Export, Exported, SpongeVersion, output};
pub use read::{read, read_bytes, read_stored};
pub use target::{Target, check_blocks};

pub use crate::caveat::Caveat;
pub use crate::error::{Error, Fault, Limit};
pub use crate::format::Format;
pub use crate::game::is_unmapped;
pub use crate::structure::{GENERATOR, STITCHER};
