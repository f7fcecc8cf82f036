//! What a model must offer to be trained by a run.

use std::collections::BTreeMap;

use image::RgbImage;

use super::{Checkpoint, CheckpointError};

/// Each term of a step's loss, by name.
pub type LossTerms = BTreeMap<String, f32>;

pub fn losses<const N: usize>(terms: [(&str, f32); N]) -> LossTerms {
    terms.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

pub trait Learner {
    /// Takes step number `step`, counted from 0. What it does must follow from that number and
    /// from what [`Self::save`] stores, so that a resumed run ends as an unbroken one does.
    fn step(&mut self, step: usize) -> LossTerms;

    /// A picture of what has been learned so far.
    fn picture(&self) -> RgbImage;

    fn save(&self, checkpoint: &mut Checkpoint);

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError>;
}
