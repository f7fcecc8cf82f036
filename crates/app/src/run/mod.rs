//! What every run shares. A run is a folder and a process: any other process can watch, stop and resume it.
//!
//! Nothing here knows what kinds of run there are. Each kind implements [`Job`], and [`crate::jobs`] lists them.

pub mod card;
mod checkpoints;
mod child;
mod control;
mod curve;
mod driver;
mod error;
mod event;
mod folder;
mod job;
mod progress;
mod queue;
mod shareable;

pub use child::{Child, Ending, flag};
pub use curve::Curve;
pub use driver::{Driver, Outcome, RunOptions};
pub use error::Error;
pub use event::Event;
pub use folder::RunFolder;
pub use job::{Job, Product};
pub use progress::{Progress, State};
