//! `sample`: new parts from a model.
//!
//! A [`DrawRequest`] gives a batch in memory, which is what the workbench shows. A [`SampleRequest`] also writes it.

mod batch;
mod draw;
mod folder;
mod hosted;
mod ordered;
mod request;
mod start;

pub use batch::{Sample, SampleBatch};
pub use draw::{DrawRequest, Sampler};
pub use folder::write_samples;
pub use ordered::ShapeRequest;
pub use request::{SampleRequest, SampleResult};
pub use start::{Original, StartRequest};
