//! Training the VQ-VAE on patches.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Tensor};
use lancet_blocks::Size;
use lancet_parts::{Token, Tokens, likeliest, reconstruction_accuracy};
use lancet_support::random::{self, Rng};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::{Architecture, VqVae};
use crate::nn::{
    Adam, AdamSettings, Checkpoint, CheckpointError, LossTerms, OutOfRange, constant, floats, losses, within,
};

/// Steps between measurements of the validation loss, and between revivals of unused codes.
const VALIDATE_EVERY: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VqVaeTrainingConfig {
    pub network: Architecture,
    pub batch: usize,
    pub rate: f32,
    /// How hard encodings are pulled towards their codes.
    pub commitment: f32,
}

impl VqVaeTrainingConfig {
    pub fn check(&self) -> Result<(), OutOfRange> {
        self.network.check()?;
        within("motifs.batch", self.batch, 1..=4096)?;
        within("motifs.rate", self.rate, 0.0..=1.0)?;
        within("motifs.commitment", self.commitment, 0.0..=100.0)
    }
}

pub struct VqVaeTrainer {
    pub network: VqVae,
    config: VqVaeTrainingConfig,
    adam: Adam,
    train: Vec<Tokens>,
    validation: Vec<Tokens>,
    /// `[tokens]`: the inverse of each token's frequency, or the decoder would answer air everywhere.
    weights: Tensor<1>,
    seed: u64,
}

impl VqVaeTrainer {
    /// `train` must not be empty, and every patch must be of size `patch`.
    pub fn new(
        config: VqVaeTrainingConfig,
        patch: Size,
        [train, validation]: [Vec<Tokens>; 2],
        seed: u64,
        device: &Device,
    ) -> Self {
        let network = VqVae::new(&config.network, patch, &mut random::stream(seed, "motif network", 0), device);
        let mut counts = [0usize; Token::COUNT];
        for token in train.iter().flat_map(Tokens::cells) {
            counts[token.index()] += 1;
        }
        let weights = counts.map(|count| if count == 0 { 0.0 } else { (count as f32).recip() });
        let adam = Adam::new(AdamSettings::USUAL, &network);
        let weights = floats(weights.into(), [Token::COUNT], device);
        Self { network, config, adam, train, validation, weights, seed }
    }

    /// Takes step number `step` of `steps`.
    pub fn step(&mut self, step: usize, steps: usize) -> LossTerms {
        let mut rng = random::stream(self.seed, "motif step", step);
        let is_validating = step.is_multiple_of(VALIDATE_EVERY);
        if is_validating && step < steps / 2 {
            self.revive_codes(&mut rng);
        }
        let batch: Vec<_> = self.train.sample(&mut rng, self.config.batch).collect();
        let [reconstruction, codebook, commitment] = self.losses(&batch);
        let mut report = losses([
            ("reconstruction", reconstruction.clone().into_scalar()),
            ("commitment", commitment.clone().into_scalar()),
        ]);
        if is_validating && !self.validation.is_empty() {
            let [held_out, ..] = self.losses(&self.validation.iter().take(1024).collect::<Vec<_>>());
            report.insert("reconstruction_validation".into(), held_out.into_scalar());
        }
        let loss = reconstruction + codebook + commitment * self.config.commitment;
        self.adam.descend(&mut self.network, loss, step, self.config.rate);
        report
    }

    /// Reconstruction, codebook and commitment losses.
    fn losses(&self, patches: &[&Tokens]) -> [Tensor<1>; 3] {
        let cells = self.network.cells(patches);
        let latents = self.network.encode(cells.clone());
        let quantised = self.network.vectors(self.network.nearest(latents.clone()));
        // Straight through: the decoder sees the code, and the encoder gets its gradient.
        let logits = self.network.decode(latents.clone() + constant(quantised.clone() - latents.clone()));

        let weights = self.weights.clone().select(0, cells.clone());
        let cross_entropies: Tensor<1> = -log_softmax(logits, 1).gather(1, cells.unsqueeze_dim(1)).reshape([-1]);
        [
            // Held-out patches may hold only tokens that have no weight.
            (cross_entropies * weights.clone()).sum() / weights.sum().clamp_min(f32::MIN_POSITIVE),
            (quantised.clone() - constant(latents.clone())).square().mean(),
            (latents - constant(quantised)).square().mean(),
        ]
    }

    /// Moves each unused code onto a random patch. The post does not say how it kept its codes
    /// alive; without this, a few of them take every patch.
    fn revive_codes(&mut self, rng: &mut Rng) {
        let used = self.network.codes_of(&self.train.sample(rng, 1024).collect::<Vec<_>>());
        let unused = (0..self.network.codes()).filter(|code| !used.contains(code));
        for (code, patch) in unused.zip(self.train.sample(rng, self.network.codes())) {
            self.network.reset_code(code, patch);
        }
    }

    /// The share of the non-air cells of `patches` that come back as they were, if there are any.
    pub fn accuracy(&self, patches: &[&Tokens]) -> Option<f32> {
        let motifs = self.network.motifs();
        let pairs = patches.iter().zip(self.network.codes_of(patches));
        let cells = pairs.flat_map(|(patch, code)| patch.cells().iter().zip(motifs[code].cells()));
        reconstruction_accuracy(cells.map(|(token, probabilities)| (*token, likeliest(probabilities))))
    }

    pub fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.put_module(VqVae::NAME, &self.network);
        self.adam.save("motifs_adam", checkpoint);
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        checkpoint.fill_module(VqVae::NAME, &mut self.network)?;
        self.adam.restore("motifs_adam", checkpoint)
    }
}

#[cfg(test)]
mod tests {
    use lancet_parts::drawn;

    use super::*;

    #[test]
    fn a_few_patches_get_a_code_each_and_come_back_whole() {
        let patches = ["..J .JF", "L.. 7L.", "#.| #.|", "F7_ ..|"].map(drawn);
        let network = Architecture { embedding: 8, hidden: 16, latent: 16, codes: 6 };
        let config = VqVaeTrainingConfig { network, batch: 8, rate: 0.01, commitment: 0.25 };
        let mut trainer =
            VqVaeTrainer::new(config, [3, 2, 1], [patches.to_vec(), Vec::new()], 1, &Device::flex().autodiff());
        assert!(trainer.accuracy(&patches.each_ref()).unwrap() < 0.5);
        for step in 0..200 {
            trainer.step(step, 200);
        }
        let motifs = trainer.network.motifs();
        for (patch, code) in patches.iter().zip(trainer.network.codes_of(&patches.each_ref())) {
            assert_eq!(motifs[code].map(likeliest), *patch);
        }
    }
}
