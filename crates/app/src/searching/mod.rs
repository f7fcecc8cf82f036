//! The search for a building as a kind of run: its settings, its work, and what came of it.

mod job;
mod report;
mod scorer;
mod settings;
mod work;

pub use report::{FinishedSearch, FoundBuilding, SearchReport};
pub use settings::Searching;
pub(crate) use work::copy_photo;
