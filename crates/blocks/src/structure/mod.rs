//! [`Structure`], the one type for a piece of a world, and the things that it holds.

pub mod biomes;
pub mod canvas;
mod edit;
pub mod entity;
mod hanging;
mod listed;
pub mod palettes;
mod piece;
mod rebuild;
pub mod record;
mod turn;
mod upgrade;

pub use piece::{Credit, GENERATOR, STITCHER, Structure, Subregion};
pub use rebuild::EntityPlace;
