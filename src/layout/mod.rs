//! Window models: each learns motifs, then where they go, and samples whole windows.
//!
//! A model is one arm of [`Recipe`], with a [`WindowLearner`] and a [`Generator`].

mod lights;
mod post;
mod sample;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};

pub use sample::{Request, Shape, TEMPERATURES, sample};

use crate::dataset::Split;
use crate::learn::{Checkpoint, CheckpointError, Learner, OutOfRange};
use crate::random::Rng;
use crate::window::{Anatomy, Patch, PatchGeometry, Tokens};

/// A model and its settings, as a preset states them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Recipe {
    Post(post::PostRecipe),
}

/// A window as training sees it.
pub struct Example {
    pub split: Split,
    pub anatomy: Anatomy,
    pub patches: Vec<Patch>,
}

/// What a trained model has made of its tokens, its motifs and its examples.
pub struct Interior {
    /// By [`crate::window::Token::index`].
    pub embeddings: Vec<Vec<f32>>,
    /// By their codes.
    pub motifs: Vec<Tokens>,
    /// One for each example.
    pub readings: Vec<Reading>,
}

pub struct Reading {
    /// The column of three and the row of two that each patch lies in, and its code.
    pub placed: Vec<([usize; 2], usize)>,
    /// The part of the window that the model looks at, and the same from its codes alone.
    pub original: Tokens,
    pub rebuilt: Tokens,
}

pub trait WindowLearner: Learner {
    /// How well it did, in lines for people.
    fn summary(&self) -> Vec<String>;
}

pub trait Generator {
    /// The lowest window that it can make, and the lowest that it makes unasked.
    fn heights(&self) -> [usize; 2];

    fn generate(&self, shape: Shape, request: &Request, rng: &mut Rng) -> Result<Tokens, Error>;
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Range(#[from] OutOfRange),
    #[error(
        "{lights} lights and their mullions do not fit in a width of {width}. Ask for fewer, or for a wider window"
    )]
    Lights { width: usize, lights: usize },
    #[error("this run's model knows nothing of styles. Leave the style out, or train on a dataset of one style")]
    Style,
}

impl Recipe {
    pub fn steps(&self) -> usize {
        match self {
            Self::Post(recipe) => recipe.steps,
        }
    }

    pub fn set_steps(&mut self, steps: usize) {
        match self {
            Self::Post(recipe) => recipe.steps = steps,
        }
    }

    pub fn geometry(&self) -> PatchGeometry {
        match self {
            Self::Post(recipe) => recipe.patches,
        }
    }

    pub fn check(&self) -> Result<(), OutOfRange> {
        match self {
            Self::Post(recipe) => recipe.check(),
        }
    }

    /// At least one of `examples` must be in the training split.
    pub fn learner(&self, examples: &[Example], seed: u64, device: &Device) -> Box<dyn WindowLearner> {
        let device = device.clone().autodiff();
        match self {
            Self::Post(recipe) => Box::new(post::Trainer::new(recipe, examples, seed, &device)),
        }
    }

    pub fn interior(
        &self,
        examples: &[Example],
        checkpoint: &Checkpoint,
        device: &Device,
    ) -> Result<Interior, CheckpointError> {
        match self {
            Self::Post(recipe) => post::interior(recipe, examples, checkpoint, device),
        }
    }

    pub fn generator(&self, checkpoint: &Checkpoint, device: &Device) -> Result<Box<dyn Generator>, CheckpointError> {
        match self {
            Self::Post(recipe) => Ok(Box::new(post::Sampler::load(recipe, checkpoint, device)?)),
        }
    }
}
