//! What each version and edition of the game calls its blocks, items, entities and biomes.
//!
//! Lancet holds states as the newest Java Edition that it knows spells them. The tables are made by
//! `tools/make_tables.py`, and each is parsed when it is first needed.

pub mod biomes;
mod dialect;
mod history;
mod instruments;
pub mod names;
pub mod numbers;
mod registry;
mod table;
mod translation;
mod version;

pub use dialect::Dialect;
pub use history::{Carryover, downgrade, first_version, spelled_since, straighten_wire, upgrade};
pub use instruments::instrument;
pub use registry::{Block, block, blocks, complete, is_unmapped};
pub use translation::{BEDROCK, FLATTENING};
pub use version::DataVersion;
