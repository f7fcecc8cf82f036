//! Trained window models: choosing one, loading it once, and sampling from it many times.

mod error;
mod library;
mod lights;
mod model;
mod recent;
mod tracery;

pub use error::Error;
pub use library::{ChosenModel, ModelChoice, ModelLibrary, ModelUsed, PassedOver};
pub use model::{Draws, Neighbour, WindowModel};
pub use tracery::ModelTracery;
