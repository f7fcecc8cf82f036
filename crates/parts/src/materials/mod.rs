//! From tokens to blocks, in the materials and with the glass that a builder chooses.

mod choice;
mod exemplar;
pub(crate) mod glazing;
pub(crate) mod materialise;
pub(crate) mod palette;
pub(crate) mod paste;
#[cfg(test)]
mod tests;

pub use choice::{Finish, MaterialsError, PLAIN_GLASS, find_palette, own_palette_names, palette_faults, palette_names};
pub use exemplar::in_materials_of;
pub use palette::MaterialPalette;
pub use paste::clearing_openings;
