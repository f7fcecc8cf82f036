//! From Bedrock Edition's block entities, entities and items to Java Edition's.

mod block_entity;
mod breed;
mod entity;
mod item;
mod spawner;
mod villager;

pub use block_entity::{block_entity, has_java_block_entity};
pub use entity::entity;

use crate::game::DataVersion;

/// The version whose layout they are given. It is the last whose items are laid out much as Bedrock's are.
pub const VERSION: DataVersion = DataVersion::V1_20_4;
