//! Window models: each learns motifs, then where they go, and samples whole parts.
//!
//! The default is any-order autoregressive, over VQ-VAE codes. The other is the baseline of Eric Taylor's post.
//!
//! A model is one arm of [`ModelConfig`], with a [`WindowLearner`] and a [`Generator`].

mod acceptance;
mod any_order;
mod collapse;
mod config;
mod diagnostics;
mod error;
mod generator;
mod inpainting;
mod known;
mod lights;
mod metrics;
mod options;
mod part;
mod patch_prior;
mod post;
mod rejection;
mod sample;
mod spec;
mod training;
mod zone;

pub use collapse::WaveCollapse;
pub use config::ModelConfig;
pub use diagnostics::{Diagnostics, EncodedPart, accuracy};
pub use error::Error;
pub use generator::{Draw, DrawInput, Generator};
pub use inpainting::{Inpainting, Keep};
pub use known::KnownParts;
pub use metrics::SampleMetrics;
pub use options::{MAX_COUNT, SampleOptions, TEMPERATURES};
pub use part::TrainingPart;
pub use rejection::DrawCounts;
pub use sample::sample;
pub use spec::{WindowSpec, most_common};
pub use training::{TrainingExample, WindowLearner};
pub use zone::Zone;
