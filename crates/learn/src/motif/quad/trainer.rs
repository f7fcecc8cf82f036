//! Training the VQ-VAE of 2×2 motifs.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use lancet_support::random;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::{Quad, QuadVae};
use crate::motif::VqVaeTrainingConfig;
use crate::nn::{Adam, AdamSettings, Checkpoint, CheckpointError, LossTerms, constant, cross_entropy, losses};

/// Steps between rounds of k-means on the codebook.
const KMEANS_EVERY: usize = 20;
/// Only this many of the commonest patches are trained on.
const MOST_DISTINCT: usize = 8192;

pub struct QuadTrainer {
    pub network: QuadVae,
    config: VqVaeTrainingConfig,
    adam: Adam,
    /// Each training patch once, the commonest first.
    distinct: Vec<Quad>,
    /// The square roots of their counts, so that rare ones are learned and common ones still come first.
    weights: Vec<f32>,
    validation: Vec<Quad>,
    seed: u64,
}

impl QuadTrainer {
    /// `train` must not be empty.
    pub fn new(
        config: VqVaeTrainingConfig,
        [train, mut validation]: [Vec<Quad>; 2],
        seed: u64,
        device: &Device,
    ) -> Self {
        let mut counts = BTreeMap::new();
        train.into_iter().for_each(|quad| *counts.entry(quad).or_insert(0_u32) += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let (distinct, weights) =
            counts.into_iter().take(MOST_DISTINCT).map(|(quad, count)| (quad, (count as f32).sqrt())).unzip();
        validation.truncate(MOST_DISTINCT);
        let network = QuadVae::new(&config.network, &mut random::stream(seed, "motif network", 0), device);
        Self { adam: Adam::new(AdamSettings::USUAL, &network), network, config, distinct, weights, validation, seed }
    }

    /// Takes step number `step` of `steps`.
    pub fn step(&mut self, step: usize, steps: usize) -> LossTerms {
        let is_kmeans_due = step.is_multiple_of(KMEANS_EVERY);
        if is_kmeans_due {
            self.network.kmeans_step(&self.distinct, &self.weights);
        }
        let draws = WeightedIndex::new(&self.weights).expect("there is a training patch");
        let draws = draws.sample_iter(random::stream(self.seed, "motif step", step)).take(self.config.batch);
        let [reconstruction, unquantised, commitment] = self.losses(&Vec::from_iter(draws.map(|at| self.distinct[at])));
        let mut report = losses([
            ("reconstruction", reconstruction.clone().into_scalar()),
            ("commitment", commitment.clone().into_scalar()),
        ]);
        if is_kmeans_due && !self.validation.is_empty() {
            let [held_out, ..] = self.losses(&self.validation);
            report.insert("reconstruction_validation".into(), held_out.into_scalar());
        }
        let loss = reconstruction + unquantised + commitment * self.config.commitment;
        self.adam.descend(&mut self.network, loss, step, self.config.rate * (1.0 - step as f32 / steps as f32));
        if step + 1 == steps {
            (0..3).for_each(|_| self.network.kmeans_step(&self.distinct, &self.weights));
        }
        report
    }

    /// The reconstruction loss from the codes, the same from the unquantised encodings, and the commitment loss.
    /// Because of the second, a code that is moved onto a patch decodes to that patch at once.
    fn losses(&self, quads: &[Quad]) -> [Tensor<1>; 3] {
        let latents = self.network.encode(quads);
        let quantised = self.network.vectors(self.network.nearest(latents.clone()));
        let reconstruction_loss = |latents| cross_entropy(self.network.decode(latents), self.network.cells(quads));
        // Straight through: the decoder sees the code, and the encoder gets its gradient.
        let through = latents.clone() + constant(quantised.clone() - latents.clone());
        [reconstruction_loss(through), reconstruction_loss(latents.clone()), (latents - quantised).square().mean()]
    }

    pub fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.put_module(QuadVae::NAME, &self.network);
        self.adam.save("motifs_adam", checkpoint);
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.network.restore(checkpoint)?;
        self.adam.restore("motifs_adam", checkpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::motif::Architecture;

    #[test]
    fn a_patch_seen_once_comes_back_whole_beside_one_seen_a_thousand_times() {
        let rare = Vec::from_iter((1..30).map(|index| [index, 0, 37 - index, index % 3]));
        let network = Architecture { embedding: 8, hidden: 64, latent: 16, codes: 48 };
        let config = VqVaeTrainingConfig { network, batch: 64, rate: 0.01, commitment: 0.25 };
        let patches = [vec![[0; 4]; 1000], rare.clone()].concat();
        let mut trainer = QuadTrainer::new(config, [patches, Vec::new()], 1, &Device::flex().autodiff());
        assert_ne!(trainer.network.rebuild(&rare), rare);
        (0..200).for_each(|step| drop(trainer.step(step, 200)));
        assert_eq!(trainer.network.rebuild(&rare), rare);
        assert_eq!(trainer.network.motifs().len(), 30);
    }
}
