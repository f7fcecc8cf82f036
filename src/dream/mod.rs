//! Text to structure, after Earle et al., "DreamCraft" (2024).
//!
//! A field says how solid each cell is and which block it holds. Each step renders it from a new
//! side, asks a guide how the picture should change, and carries the answer back to the field.
//! Cells begin as fog and blends of blocks, and harden as the run goes on.

mod dreamer;
mod export;
mod field;
mod palette;
mod recipe;
mod render;
mod shot;

pub use dreamer::Dreamer;
pub use palette::Palette;
pub use recipe::Recipe;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    State(#[from] crate::block::BadState),
    #[error("the prompt is empty. Say what to build, such as \"a medieval castle\"")]
    NoPrompt,
    #[error("{0} is not a full cube, and dreams are made of those. Choose blocks such as stone or red_wool")]
    NotACube(String),
    #[error("there is no texture for {0}. Check the spelling, or give a resource pack that has it with --textures")]
    NoTexture(String),
    #[error("the dream faded to air. Try another seed, more steps or a more solid subject")]
    OnlyAir,
}
