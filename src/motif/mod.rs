//! Motifs: a VQ-VAE (van den Oord et al., 2017) that names each patch with one of a few codes.

mod network;
mod trainer;

pub use network::{Architecture, Code, VqVae};
pub use trainer::{MotifRecipe, MotifTrainer};
