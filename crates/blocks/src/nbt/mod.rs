//! NBT, the binary format of the game's files: reading it safely, editing its tags, and writing it.

mod checker;
mod document;
pub mod snbt;
mod state;
mod tags;
mod tape;
mod writer;

pub use document::Document;
pub use state::{StoredState, state_from_tag, state_tag};
pub use tags::{Tags, TagsExt, compounds_in, compounds_in_mut, double_list, float_list, int_array, numbers, tags};
pub use writer::{Sorted, Writer, clipped, fits};
