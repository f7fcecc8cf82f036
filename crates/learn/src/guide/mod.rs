//! Guides: pretrained models that score pictures against a prompt, and give the gradient of that score.
//!
//! A guide knows nothing of blocks. Pictures are `[views, 3, side, side]`, with values from 0 to 1.

mod config;
mod diffusion;
mod dual_encoder;
mod embedding;
mod ensemble;
mod error;
pub(crate) mod fused;
mod guidance;
mod hub;
mod model;
mod options;
mod pool;
mod resample;
mod setup;
mod source;
mod stack;
#[cfg(test)]
mod tests;
mod text;
mod tokeniser;
mod transformer;
mod vision;
mod weights;

pub use self::config::VisionConfig;
pub use self::diffusion::{Diffusion, DistillationConfig};
pub use self::dual_encoder::{ImageEncoder, TextEncoder};
pub use self::embedding::Embedding;
pub use self::ensemble::{GuideEnsemble, clip_and_normalise};
pub use self::error::{DEFAULT_GUIDE, Error};
pub use self::guidance::{GuidanceOutput, Guide};
pub use self::hub::DownloadProgress;
pub use self::model::{GuideModel, cached_weights};
pub use self::options::{CameraSide, GradientScales, GuidanceOptions, TokenSchedule};
use self::resample::resample;
pub use self::setup::GuideSetup;
pub use self::source::ModelSource;
