//! From a sentence or a photo to a building, by a search among valid ones.
//!
//! What the words name becomes [`Requirements`]. A [`Genome`] holds every choice that makes a plan. A [`Search`] evolves
//! genomes that meet the requirements, and a [`Scorer`] ranks pictures of their buildings.

mod element;
mod evolution;
mod genome;
mod hull;
mod photo;
mod preview;
mod prompt;
mod requirement;
mod space;
mod stock;
#[cfg(test)]
mod tests;

pub use evolution::{GENERATION_SIZE, Individual, Losses, Scorer, Search};
pub use genome::{Genome, ViewAngle};
pub use photo::Photo;
pub use prompt::{FixedChoices, Requirements, UnknownPart, names_a_building};
pub use space::{Affinities, SearchSpace};

/// Every building of a search is generated with this seed. It is the default one, so a plan alone gives its building.
pub const BUILDING_SEED: u64 = 0;
