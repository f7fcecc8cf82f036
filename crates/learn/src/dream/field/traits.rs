//! What every kind of field offers.

use burn::module::Module;
use burn::tensor::{Gradients, Tensor};
use lancet_render::Camera;
use lancet_support::random::Rng;

use super::context::FieldContext;
use super::soft::SoftGrid;
use crate::dream::schedule::RunFraction;
use crate::nn::{Adam, AdamSettings, Checkpoint, CheckpointError};

pub trait VoxelField: Trainable {
    /// `rng` is for a field that samples its blocks. Without it, each cell takes its likeliest.
    fn soft(&self, context: &FieldContext, progress: RunFraction, rng: Option<Rng>) -> SoftGrid;

    /// Takes the `gradients` from the [`SoftGrid::leaves`] on to its parameters.
    fn backward(&self, _leaves: &[Tensor<2>], _gradients: &mut Gradients) {}

    /// Makes any discrete choices that are due, before a step.
    fn before_step(&mut self, _site: &FieldContext, _progress: RunFraction) {}

    /// A `[1, 3, pixels, pixels]` background, if it learns its own.
    fn background(&self, _camera: &Camera, _pixels: usize) -> Option<Tensor<4>> {
        None
    }

    /// What the learning rate is multiplied by in a run of so many steps.
    fn rate_scale(&self, _steps: usize) -> f32 {
        1.0
    }

    /// Cells deep inside are seldom seen. Undamped, they take huge steps and become floating specks.
    fn adam(&self) -> AdamSettings {
        AdamSettings { betas: [0.9, 0.98], epsilon: 1e-12, damping: 1.0, decay: 0.0 }
    }
}

/// The methods of burn's `Module` that a field needs, in a form that `dyn VoxelField` can have.
pub trait Trainable {
    fn optimiser(&self, settings: AdamSettings) -> Adam;
    fn descend(&mut self, adam: &mut Adam, gradients: Gradients, step: usize, rate: f32);
    fn put(&self, checkpoint: &mut Checkpoint);
    fn fill(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError>;
}

impl<M: Module> Trainable for M {
    fn optimiser(&self, settings: AdamSettings) -> Adam {
        Adam::new(settings, self)
    }

    fn descend(&mut self, adam: &mut Adam, gradients: Gradients, step: usize, rate: f32) {
        adam.apply(self, gradients, step, rate);
    }

    fn put(&self, checkpoint: &mut Checkpoint) {
        checkpoint.put_module("field", self);
    }

    fn fill(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        checkpoint.fill_module("field", self)
    }
}
