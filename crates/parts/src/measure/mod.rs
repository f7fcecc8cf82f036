//! Measuring a part: its zones, its flaws, and whether it repeats another.

pub mod anatomy;
pub mod design;
pub mod face_pattern;
pub(crate) mod lights;
pub mod outline;
pub mod soundness;
