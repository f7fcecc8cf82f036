//! A dream's field at some step, which is all that an export needs.

use burn::tensor::{Device, Tensor};
use lancet_support::random::Rng;

use super::field::{FieldContext, SoftGrid, VoxelField};
use super::render::FixedBlocks;
use super::schedule::RunFraction;
use super::{DreamBuild, DreamConfig, Error, ResolvedConstraints};
use crate::nn::{Checkpoint, CheckpointError, Engine};

pub struct FieldState<'a> {
    pub(super) context: FieldContext<'a>,
    pub(super) field: Box<dyn VoxelField>,
    pub(super) locks: Option<FixedBlocks>,
    /// How many steps have been taken.
    pub(super) taken: usize,
    steps: usize,
}

impl<'a> FieldState<'a> {
    /// `costs` are what it costs to choose each block, in squared distance of colour. With none, colour alone decides.
    pub fn new(
        config: &DreamConfig,
        resolved: &'a ResolvedConstraints,
        costs: &[f32],
        seed: u64,
        device: &Device,
        engine: Engine,
    ) -> Self {
        let context = FieldContext::new(resolved, device, engine);
        let costs = costs.iter().copied().chain(std::iter::repeat(0.0)).take(resolved.choices().len()).collect();
        let locks = resolved.rules.locks.clone().map(|locks| FixedBlocks::new(locks, device));
        Self { field: config.field.field(&context, costs, seed), context, locks, taken: 0, steps: config.steps }
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.taken = checkpoint.step;
        self.field.fill(checkpoint)
    }

    /// The fully discrete build, made to keep the rules.
    pub fn export(&self) -> Result<DreamBuild, Error> {
        DreamBuild::new(self.context.resolved, self.soft(None).cells())
    }

    pub(super) fn progress(&self) -> RunFraction {
        RunFraction(self.taken as f32 / self.steps as f32)
    }

    /// The field, with the locked blocks in it.
    pub(super) fn soft(&self, rng: Option<Rng>) -> SoftGrid {
        let mut soft = self.field.soft(&self.context, self.progress(), rng);
        if let Some(FixedBlocks { blocks, .. }) = &self.locks {
            let is_locked = blocks.clone().greater_equal_elem(0.0).float();
            let with =
                |values: Tensor<4>, own: Tensor<4>| values * (-is_locked.clone() + 1.0) + own * is_locked.clone();
            soft.solid = with(soft.solid, is_locked.clone());
            soft.opacity = with(soft.opacity, is_locked.clone());
            soft.blocks = with(soft.blocks, blocks.clone());
        }
        soft
    }
}
