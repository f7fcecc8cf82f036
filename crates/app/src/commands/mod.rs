//! One request and one result for each command. Both front ends call these.

pub mod bench;
pub mod build;
pub mod convert;
pub mod dataset;
mod destination;
pub mod doctor;
pub mod dream;
pub mod eval;
pub mod explain;
pub mod inspect;
pub mod inspect_model;
pub mod placement;
pub mod plan;
pub mod refit;
pub mod render;
pub mod resize;
pub mod runs;
pub mod sample;
pub mod source;
pub mod stitch;
pub mod styles;
pub mod train;
pub mod voxelise;
