//! The parts that a model learned from, and what sampling needs to know of them.

use std::collections::HashSet;

use lancet_parts::{Design, Flaw, flaws};
use rayon::prelude::*;

use super::TrainingPart;
use super::patch_prior::PatchPrior;

/// A rule holds for samples if this share of the training parts keeps it. So nothing asks a doorway for a sill.
const KEPT_BY: f32 = 0.8;

/// Measuring them takes as long as drawing a small batch, so it is done once for a model.
pub struct KnownParts {
    parts: Vec<TrainingPart>,
    /// The flaws that they avoid.
    pub(super) rules: Vec<Flaw>,
    pub(super) designs: HashSet<Design>,
    pub(super) heads: HashSet<Design>,
    pub(super) prior: PatchPrior,
}

impl KnownParts {
    pub fn new(parts: Vec<TrainingPart>) -> Self {
        let tokens = || parts.par_iter().map(|part| &part.tokens);
        Self {
            rules: rules_of(&parts),
            designs: tokens().map(Design::of).collect(),
            heads: tokens().map(Design::of_head).collect(),
            prior: PatchPrior::of(&parts),
            parts,
        }
    }

    pub fn parts(&self) -> &[TrainingPart] {
        &self.parts
    }
}

fn rules_of(parts: &[TrainingPart]) -> Vec<Flaw> {
    let own = Vec::from_iter(parts.iter().filter(|part| !part.is_inherited));
    let found: Vec<_> = own
        .par_iter()
        .flat_map_iter(|TrainingPart { tokens, anatomy, .. }| flaws(tokens, anatomy.width, anatomy.lights))
        .collect();
    let is_kept = |flaw: &Flaw| {
        (own.len() - found.iter().filter(|found| *found == flaw).count()) as f32 >= KEPT_BY * own.len() as f32
    };
    Flaw::ALL.into_iter().filter(is_kept).collect()
}
