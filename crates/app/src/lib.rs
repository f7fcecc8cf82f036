//! What Lancet can be asked to do. The command line and the workbench both call this crate.

pub mod commands;
pub mod dreaming;
mod error;
pub mod guides;
pub mod job_files;
pub mod jobs;
pub mod materials;
pub mod presets;
pub mod run;
pub mod searching;
pub mod training;
pub mod window_model;

pub use error::{Error, Result};
