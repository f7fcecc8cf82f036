//! Blocks as the game knows them: states, grids of them, shapes, turns and neighbour rules.

mod build;
mod direction;
mod grid;
mod kind;
pub mod neighbours;
mod shape;
mod state;
mod turn;

pub use build::{Build, PaletteIndex};
pub use direction::Direction;
pub use grid::{Grid, Pos, Region, Size, positions};
pub use kind::Kind;
pub use shape::{Cuboid, shape};
pub use state::{BadState, BlockState};
