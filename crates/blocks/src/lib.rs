//! Minecraft's blocks: their states, what each game version calls them, and the files that hold them.
//!
//! [`Structure`] is a piece of a world. [`schematic`] reads and writes it in every file format.

mod block;
mod caveat;
mod contents;
mod counts;
mod error;
mod format;
pub mod game;
pub mod launcher;
mod limit;
mod nbt;
pub mod schematic;
mod structure;

pub use block::*;
pub use counts::NameCounts;
pub use structure::{Credit, EntityPlace, Structure};
