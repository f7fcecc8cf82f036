//! Guides: an image goes in, and out comes how to change it to suit a prompt better.
//!
//! A guide knows nothing of blocks.

mod config;
mod embedding;
mod fused;
mod glance;
mod hub;
mod model;
mod siglip;
mod stack;
#[cfg(test)]
mod tests;
mod text;
mod transformer;
mod vision;

use std::path::PathBuf;

pub use config::VisionConfig;
pub use embedding::Embedding;
pub use glance::Glance;
pub use hub::Download;
pub use model::{DEFAULT_GUIDE, ModelFiles};
pub use siglip::{Reader, Siglip};
pub use stack::{Engine, Flow};

use crate::files;

/// A square picture, or a gradient with respect to one: rows from the top, red, green and blue from 0 to 1.
#[derive(Clone, Debug)]
pub struct Image {
    pub side: usize,
    pub pixels: Vec<[f32; 3]>,
}

impl From<&image::RgbImage> for Image {
    fn from(square: &image::RgbImage) -> Self {
        let pixels = square.pixels().map(|pixel| pixel.0.map(|byte| f32::from(byte) / 255.0)).collect();
        Self { side: square.width() as usize, pixels }
    }
}

pub struct Verdict {
    /// Lower is a better match.
    pub loss: f32,
    /// The gradient of the loss.
    pub gradient: Image,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(
        "cannot download {file} of {model}: {cause}. Check the name and the network, or give --guide a \
         folder that holds config.json, tokenizer.json and model.safetensors"
    )]
    Download { model: String, file: &'static str, cause: String },
    #[error(
        "{0}: the guide lacks this file. Give a folder that holds config.json, tokenizer.json and model.safetensors"
    )]
    Missing(PathBuf),
    #[error("{path}: {fault}. Give an undamaged SigLIP model, such as {DEFAULT_GUIDE}")]
    Unusable { path: PathBuf, fault: String },
}

impl Error {
    fn unusable(path: &std::path::Path, fault: impl ToString) -> Self {
        Self::Unusable { path: path.into(), fault: fault.to_string() }
    }
}
