//! The contents of blocks and entities, such as items and text, as each version of the game spells them.
//!
//! `respelling` finds what is nested in what. `item`, `entity` and `block_entity` each list the changes that the game
//! has made to one kind of thing, and every change can be made in both directions. `legacy` and `bedrock` go one way,
//! into a version that those changes start from.

pub mod bedrock;
mod block_entity;
mod change;
mod command_names;
pub mod commands;
mod components;
mod embedded;
mod entity;
mod item;
mod legacy;
mod respelling;
mod shared;
#[cfg(test)]
mod tests;
mod text;
mod tooltip;
mod trial_spawner;

pub use block_entity::{block_entity_id, is_obsolete};
pub use entity::{ANCHOR_ARRAY, PAINTING_KEYS};
pub use respelling::{Respelling, guess_version};
