//! Whether another device computes what the pure Rust backend does.
//!
//! Each trial trains a model for a few steps, so that its later losses test the gradients and the
//! optimiser as well as the forward pass.

use std::collections::BTreeMap;

use burn::tensor::Device;
use lancet_blocks::Grid;
use lancet_learn::dream::{self, Constraints, DreamTrainer, FieldState, ResolvedConstraints};
use lancet_learn::guide::{Embedding, GuidanceOptions, Guide, GuideSetup, ImageEncoder, VisionConfig};
use lancet_learn::layout::{Draw, DrawInput, SampleOptions, TrainingExample, TrainingPart, WindowSpec};
use lancet_learn::nn::{Checkpoint, DeviceChoice, Engine, Learner, layers, relative_error, to_vec};
use lancet_parts::Token;
use lancet_parts::dataset::Split;
use lancet_render::Textures;
use lancet_support::random;
use lancet_support::table::table;
use rand::seq::IndexedRandom;
use serde::Serialize;

use crate::error::Result;
use crate::presets;
use crate::training::StarterModel;

/// Sums in another order differ by about 1e-6. Half precision, and the TF32 that GPUs convolve in, are good to about 1e-3.
/// A wrong operation is out by a tenth or more.
const TOLERANCE: f32 = 1e-2;
const STEPS: usize = 10;

/// The numbers that a device computes from a seed.
type Trial = fn(&Device, u64) -> Result<Vec<f32>>;

const TRIALS: [(&str, Trial); 6] = [
    ("guide", guide),
    ("half", half_precision),
    ("renderer", renderer),
    ("dream", dream),
    ("training", training),
    ("sampling", sampling),
];

#[derive(Debug, thiserror::Error)]
#[error(
    "other devices are compared with cpu, so it cannot be tested itself. Name another with --device, \
     in a Lancet built with `--features torch` (see docs/devices.md)"
)]
pub struct NothingToCompare;

#[derive(Serialize)]
pub struct Agreement {
    pub device: String,
    pub tolerance: f32,
    /// For each trial, the relative error of the device's numbers against those of `cpu`.
    pub errors: BTreeMap<&'static str, f32>,
}

impl Agreement {
    pub(super) fn of(choice: DeviceChoice, seed: u64) -> Result<Self> {
        let choice = choice.resolve()?;
        if choice == DeviceChoice::Cpu {
            return Err(NothingToCompare.into());
        }
        let device = choice.open()?;
        let cpu = DeviceChoice::Cpu.open()?;
        let mut errors = BTreeMap::new();
        for (name, trial) in TRIALS {
            errors.insert(name, relative_error(&trial(&device, seed)?, &trial(&cpu, seed)?));
        }
        Ok(Self { device: choice.to_string(), tolerance: TOLERANCE, errors })
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let row = |(&trial, error): (&&str, _)| [trial.into(), format!("{} is within {error:.1e} of cpu", self.device)];
        table(self.errors.iter().map(row))
    }

    pub(super) fn faults(&self) -> Vec<String> {
        let failed = self.errors.iter().filter(|(_, error)| error.is_nan() || **error >= self.tolerance);
        failed.map(|(trial, _)| format!("{} disagrees with cpu in {trial}. Use --device cpu", self.device)).collect()
    }
}

/// The reference has the fused engine and any other device the one in tensors, so the trials compare those as well.
fn setup(device: &Device) -> GuideSetup {
    let engine = if *device == Device::flex() { Engine::Fused } else { Engine::Tensors };
    GuideSetup { device: device.clone(), engine, is_exact: true }
}

fn small_guide(setup: &GuideSetup, seed: u64) -> (ImageEncoder, Embedding) {
    let mut config = VisionConfig { image_size: 48, patch_size: 8, ..VisionConfig::base() };
    config.encoder.hidden_size = 48;
    config.encoder.intermediate_size = 96;
    config.encoder.num_hidden_layers = 2;
    config.encoder.num_attention_heads = 4;
    ImageEncoder::random(&config, seed, setup)
}

fn gradient(setup: &GuideSetup, seed: u64) -> Vec<f32> {
    let picture = layers::uniform([1, 3, 32, 32], 0.5, &mut random::stream(seed, "agreement image", 0), &setup.device);
    let (image_encoder, target) = small_guide(setup, seed);
    to_vec(image_encoder.towards(&target).evaluate(picture + 0.5, &mut GuidanceOptions::full()).gradient)
}

fn guide(device: &Device, seed: u64) -> Result<Vec<f32>> {
    Ok(gradient(&setup(device), seed))
}

fn half_precision(device: &Device, seed: u64) -> Result<Vec<f32>> {
    let setup = setup(device);
    Ok(gradient(&GuideSetup { is_exact: setup.engine == Engine::Fused, ..setup }, seed))
}

fn small_dream(seed: u64) -> Result<(dream::DreamConfig, ResolvedConstraints)> {
    let mut recipe = dream::DreamConfig { size: 10, steps: STEPS, ..presets::default_dream() };
    recipe.views.pixels = 32;
    // Loose and stray blocks are counted, and one block more or less would outweigh all else.
    recipe.weights.strays = 0.0;
    let mut constraints = Constraints::default();
    constraints.floating = true;
    let resolved = ResolvedConstraints::new(&recipe, &constraints, None, Textures::Generated, seed)?;
    Ok((recipe, resolved))
}

fn renderer(device: &Device, seed: u64) -> Result<Vec<f32>> {
    let (recipe, resolved) = small_dream(seed)?;
    Ok(dream::probe_renderer(&recipe, &resolved, device, setup(device).engine, seed))
}

fn dream(device: &Device, seed: u64) -> Result<Vec<f32>> {
    let (recipe, resolved) = small_dream(seed)?;
    let setup = setup(device);
    let (image_encoder, target) = small_guide(&setup, seed);
    let state = FieldState::new(&recipe, &resolved, &[], seed, device, setup.engine);
    Ok(losses(&mut DreamTrainer::new(state, &recipe, &image_encoder.towards(&target), seed)))
}

fn losses(learner: &mut (impl Learner + ?Sized)) -> Vec<f32> {
    (0..STEPS).flat_map(|step| learner.step(step).into_values()).collect()
}

/// The losses and the checkpoint of the default window model, trained on random tokens.
fn train(device: &Device, seed: u64) -> Result<(Vec<f32>, Checkpoint)> {
    let mut recipe = presets::default_train();
    recipe.set_steps(STEPS);
    let mut rng = random::stream(seed, "agreement windows", 0);
    let examples = [Split::Train; 4].map(|split| {
        let tokens = Grid::from_fn([7, 8, 1], |_| Token::ALL.choose(&mut rng).copied().unwrap_or(Token::Air));
        let part = TrainingPart::of(tokens);
        TrainingExample { split, patches: recipe.geometry().cut(&recipe.patch_source(&part)), part }
    });
    let mut learner = recipe.learner(&examples, || StarterModel::WINDOW.checkpoint(), seed, device)?;
    let losses = losses(learner.as_mut());
    let mut checkpoint = Checkpoint::new("in memory".into(), STEPS);
    learner.save(&mut checkpoint);
    Ok((losses, checkpoint))
}

fn training(device: &Device, seed: u64) -> Result<Vec<f32>> {
    Ok(train(device, seed)?.0)
}

/// Backends take other paths without autodiff. Both devices sample the same weights.
fn sampling(device: &Device, seed: u64) -> Result<Vec<f32>> {
    let model = presets::default_train().generator(&train(&DeviceChoice::Cpu.open()?, seed)?.1, device)?;
    let spec = &WindowSpec::usual();
    let motifs = SampleOptions { top_k: Some(1), ..SampleOptions::default() };
    let mut inputs = [DrawInput { spec, locks: None, rng: random::stream(seed, "agreement sample", 0) }];
    let draws = Vec::from_iter(model.generate(&mut inputs, &motifs).into_iter().map(|tokens| Draw { spec, tokens }));
    let tokens = draws.iter().flat_map(|draw| draw.tokens.cells()).map(|token| token.index() as f32);
    Ok(tokens.chain(model.pseudo_log_likelihoods(&draws).unwrap_or_default()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_trial_is_repeatable_and_notices_other_weights() {
        for (name, trial) in TRIALS {
            let [first, again, other] = [1, 1, 2].map(|seed| trial(&Device::flex(), seed).unwrap());
            assert_eq!(first, again, "{name}");
            assert!(relative_error(&other, &first) > TOLERANCE, "{name}");
        }
    }

    #[test]
    fn a_large_error_and_a_nan_are_faults() {
        let errors = BTreeMap::from([("dream", f32::NAN), ("guide", 1e-3), ("half", 0.02)]);
        let faults = Agreement { device: "cuda:0".into(), tolerance: TOLERANCE, errors }.faults();
        assert_eq!(
            faults,
            ["dream", "half"].map(|trial| format!("cuda:0 disagrees with cpu in {trial}. Use --device cpu"))
        );
    }
}
