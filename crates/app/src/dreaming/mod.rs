//! A dream as a kind of run: its settings, its work, and the files that it reads and writes.

mod error;
mod inputs;
mod job;
mod report;
mod rounding;
mod settings;
mod work;

pub use error::Error;
pub(crate) use inputs::{check_inputs, copy_inputs, input_digest};
pub use report::{DreamReport, FinishedDream, unmet_constraints};
pub use settings::Dreaming;
pub use work::Snapshot;
