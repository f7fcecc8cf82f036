//! Training in two stages: the VQ-VAE, and then, with that frozen, the layout network.

use std::collections::{BTreeSet, HashMap};

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use image::RgbImage;
use lancet_parts::dataset::Split;
use lancet_parts::materialise;
use lancet_render::{contact_sheet, sheet};
use lancet_support::random::{self, Rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::augment::augmented;
use super::context::STYLES;
use super::lattice::quads;
use super::masked_example::ExampleSource;
use super::network::LayoutNetwork;
use super::{AnyOrderConfig, AnyOrderSampler, FineTuneConfig, LayoutConfig, ModelMetadata, diagnostics};
use crate::layout::sample::raw_sample;
use crate::layout::{SampleOptions, TrainingExample, TrainingPart, WindowLearner, accuracy, most_common};
use crate::motif::{Quad, QuadTrainer, quad_tokens};
use crate::nn::{
    Adam, AdamSettings, Checkpoint, CheckpointError, Learner, LossTerms, cross_entropy, floats, indexes, losses,
};

/// Steps between measurements of the validation loss.
const VALIDATE_EVERY: usize = 50;
/// Steps over which the rate rises at first.
const WARM_UP: f32 = 50.0;

pub struct AnyOrderTrainer {
    metadata: ModelMetadata,
    /// Of each split, at the depth that is learned.
    parts: [Vec<TrainingPart>; 3],
    /// Examples come from each of these equally often: the run's own parts, and those that it replays.
    pools: Vec<Vec<ExampleSource>>,
    validation: Vec<ExampleSource>,
    motifs: QuadTrainer,
    network: LayoutNetwork,
    adam: Adam,
    /// Made once the motifs are final.
    targets: Option<Targets>,
    seed: u64,
    device: Device,
}

struct Targets {
    motifs: Vec<Quad>,
    /// For each patch, the index in `motifs` of its reconstruction.
    places: HashMap<Quad, usize>,
}

impl AnyOrderTrainer {
    pub fn new(config: &AnyOrderConfig, examples: &[TrainingExample], seed: u64, device: &Device) -> Self {
        Self::with(config.clone(), Vec::new(), examples, seed, device)
    }

    /// Starts from the networks of `base`.
    pub fn tuning(
        &FineTuneConfig { steps, share, rate }: &FineTuneConfig,
        base: &Checkpoint,
        examples: &[TrainingExample],
        seed: u64,
        device: &Device,
    ) -> Result<Self, CheckpointError> {
        let ModelMetadata { config, styles, .. } = ModelMetadata::of(base)?;
        let config = AnyOrderConfig { steps, layout: LayoutConfig { share, rate, ..config.layout }, ..config };
        let mut trainer = Self::with(config, styles, examples, seed, device);
        trainer.motifs.network.restore(base)?;
        base.fill_module(LayoutNetwork::NAME, &mut trainer.network).map(|()| trainer)
    }

    fn with(
        config: AnyOrderConfig,
        styles: Vec<String>,
        examples: &[TrainingExample],
        seed: u64,
        device: &Device,
    ) -> Self {
        let members = |split| examples.iter().filter(move |example| example.split == split);
        let parts = Split::ALL.map(|split| Vec::from_iter(members(split).map(|example| example.part.shallow())));
        let (inherited, own): (Vec<_>, Vec<_>) = parts[0].iter().partition(|part| part.is_inherited);
        let mut metadata = ModelMetadata { config, styles, is_tuned: !inherited.is_empty() };
        let mut styles = Vec::from_iter(parts[0].iter().filter_map(|part| part.style.clone()));
        styles.retain(|style| !metadata.styles.contains(style));
        while let Some(style) = most_common(styles.clone()).filter(|_| metadata.styles.len() < STYLES) {
            styles.retain(|other| *other != style);
            metadata.styles.push(style);
        }

        let AnyOrderConfig { motifs, layout, .. } = metadata.config;
        let source = |part: &TrainingPart| ExampleSource::new(part, &metadata);
        let pool = |parts: Vec<&TrainingPart>| {
            Vec::from_iter(augmented(&parts, [layout.splices, layout.grafts], seed).iter().map(source))
        };
        let pools = [own, inherited].into_iter().filter(|parts| !parts.is_empty()).map(pool).collect();

        let patches = [Split::Train, Split::Validation].map(|split| {
            members(split).flat_map(|example| quads(&example.patches, example.part.tokens.size()[0])).collect()
        });
        let network = LayoutNetwork::new(&layout, &mut random::stream(seed, "layout network", 0), device);
        Self {
            pools,
            validation: parts[Split::Validation as usize].iter().map(source).collect(),
            motifs: QuadTrainer::new(motifs, patches, seed, device),
            adam: Adam::new(AdamSettings { decay: layout.decay, betas: [0.9, 0.99], ..AdamSettings::USUAL }, &network),
            targets: None,
            device: device.clone(),
            network,
            parts,
            metadata,
            seed,
        }
    }

    fn find_targets(&self) -> Targets {
        let sources = self.pools.iter().flatten().chain(&self.validation);
        let patches = Vec::from_iter(BTreeSet::from_iter(sources.flat_map(ExampleSource::quads)));
        let motifs = self.motifs.network.motifs();
        let places =
            self.motifs.network.rebuild(&patches).into_iter().map(|motif| motifs.binary_search(&motif).unwrap_or(0));
        Targets { places: patches.into_iter().zip(places).collect(), motifs }
    }

    fn layout_loss(&self, pools: &[&[ExampleSource]], targets: &Targets, dropout: f32, rng: &mut Rng) -> Tensor<1> {
        let LayoutConfig { batch, hidden, .. } = self.metadata.config.layout;
        let examples = pools.iter().cycle().take(batch).filter_map(|pool| Some(pool.choose(rng)?.masked_example(rng)));
        let (contexts, answers): (Vec<_>, Vec<_>) = examples.unzip();
        let mut noise = vec![0_u8; batch * hidden];
        rng.fill(&mut noise[..]);
        let kept = noise.iter().map(|&byte| f32::from(f32::from(byte) >= 256.0 * dropout) / (1.0 - dropout));
        let kept = floats(kept.collect(), [batch, hidden], &self.device);
        let logits = self.network.logits(&contexts, &self.network.keys(&targets.motifs), Some(kept));
        cross_entropy(logits, indexes(answers.iter().map(|quad| targets.places[quad]), &self.device))
    }

    fn layout_step(&mut self, step: usize, steps: usize) -> LossTerms {
        let targets = self.targets.take().unwrap_or_else(|| self.find_targets());
        let config = self.metadata.config.layout;
        let pools = Vec::from_iter(self.pools.iter().map(Vec::as_slice));
        let loss =
            self.layout_loss(&pools, &targets, config.dropout, &mut random::stream(self.seed, "layout step", step));
        let mut report = losses([("layout", loss.clone().into_scalar())]);
        if step.is_multiple_of(VALIDATE_EVERY) && !self.validation.is_empty() {
            let held_out =
                self.layout_loss(&[&self.validation], &targets, 0.0, &mut random::stream(self.seed, "review", 0));
            report.insert("layout_validation".into(), held_out.into_scalar());
        }
        let schedule = ((step + 1) as f32 / WARM_UP).min(1.0) * (1.0 - step as f32 / steps as f32);
        self.adam.descend(&mut self.network, loss, step, config.rate * schedule);
        self.targets = Some(targets);
        report
    }
}

impl Learner for AnyOrderTrainer {
    fn step(&mut self, step: usize) -> LossTerms {
        let first = self.metadata.config.motif_steps();
        let all = self.metadata.config.steps;
        if step < first { self.motifs.step(step, first) } else { self.layout_step(step - first, all - first) }
    }

    /// The motifs, and later unfiltered samples.
    fn picture(&self) -> RgbImage {
        let Some(Targets { motifs, .. }) = &self.targets else {
            let motifs = Vec::from_iter(
                self.motifs.network.motifs().into_iter().take(64).map(|quad| materialise(&quad_tokens(quad))),
            );
            return contact_sheet(&Vec::from_iter(&motifs), 8);
        };
        let sampler = AnyOrderSampler::new(self.metadata.clone(), &self.network.valid(), motifs.clone());
        let options = SampleOptions { count: 6, seed: self.seed, ..SampleOptions::default() };
        let samples = raw_sample(&sampler, &self.parts[Split::Train as usize], &options).unwrap_or_default();
        sheet(&Vec::from_iter(&Vec::from_iter(samples.iter().map(materialise))))
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.about = serde_json::to_string(&self.metadata).expect("it is numbers and words");
        self.motifs.save(checkpoint);
        checkpoint.put_module(LayoutNetwork::NAME, &self.network);
        self.adam.save("layout_adam", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.motifs.restore(checkpoint)?;
        checkpoint.fill_module(LayoutNetwork::NAME, &mut self.network)?;
        self.adam.restore("layout_adam", checkpoint)
    }
}

impl WindowLearner for AnyOrderTrainer {
    fn summary(&self) -> Vec<String> {
        let rebuilt = |split: Split| {
            let own = self.parts[split as usize].iter().filter(|part| !part.is_inherited);
            let encoded = diagnostics::encoded(&self.motifs.network, &Vec::from_iter(own.cloned()));
            Some(format!("{:.0}% {}", 100.0 * accuracy(&encoded)?, split.name()))
        };
        vec![
            format!("{} motifs are in use", self.motifs.network.motifs().len()),
            format!("Blocks rebuilt: {}", Vec::from_iter(Split::ALL.into_iter().filter_map(rebuilt)).join(", ")),
        ]
    }
}
