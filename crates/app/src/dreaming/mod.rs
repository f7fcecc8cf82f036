//! A dream as a kind of run: its settings, its work, and the files that it reads and writes.
//!
//! A run folder is made to be shared, so it names files without their folders. The full paths stay in the workspace.

mod delivery;
mod error;
mod inputs;
mod job;
mod local;
mod report;
mod rounding;
mod settings;
mod work;

pub use error::Error;
pub(crate) use inputs::{check_inputs, copy_inputs, input_digest};
pub(crate) use local::LocalRecord;
pub use local::WrittenFile;
pub use report::{DreamReport, FinishedDream, unmet_constraints};
pub use settings::Dreaming;
pub use work::Snapshot;
