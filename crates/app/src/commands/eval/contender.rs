//! The models that an evaluation measures. Those that it trains live in memory, and leave no run behind.

use std::sync::Arc;
use std::time::Instant;

use lancet_learn::layout::{Generator, ModelConfig, SampleOptions, TrainingPart, WaveCollapse, accuracy};
use lancet_learn::nn::Checkpoint;
use lancet_parts::dataset::{Entry, Split};
use lancet_parts::workspace::Workspace;
use lancet_support::text::count;

use crate::error::Result;
use crate::training::examples::{is_for, learner, train_split, training_part};
use crate::window_model::WindowModel;

pub enum Contender {
    Trained {
        model: Arc<WindowModel>,
        /// The share of the held-out parts' blocks that its VQ-VAE reconstructs.
        reconstructed: Option<f32>,
        /// How long it took to train, if that was done here.
        seconds: Option<f32>,
    },
    Collapse(Box<WaveCollapse>, Vec<TrainingPart>),
}

impl Contender {
    pub fn of(model: Arc<WindowModel>, seconds: Option<f32>) -> Result<Self> {
        let held_out = model.parts().iter().filter(|entry| entry.window.split != Split::Train);
        let reconstructed = accuracy(&model.diagnostics(&Vec::from_iter(held_out.map(training_part)))?.encoded);
        Ok(Self::Trained { model, reconstructed, seconds })
    }

    pub fn collapse(parts: &[Entry], size: &SampleOptions) -> Self {
        let learned = Vec::from_iter(train_split(parts).map(training_part));
        Self::Collapse(WaveCollapse::new(&learned, size.width.unwrap_or(0), size.lights.unwrap_or(0)).into(), learned)
    }

    /// With the parts that it learned from.
    pub fn generator(&self) -> (&dyn Generator, &[TrainingPart]) {
        match self {
            Self::Trained { model, .. } => (model.generator(), model.learned()),
            Self::Collapse(generator, learned) => (generator.as_ref(), learned),
        }
    }
}

/// Trains models of the kind of `like`, on its device.
pub struct Trainer<'a> {
    pub workspace: &'a Workspace,
    pub like: &'a WindowModel,
    pub on_progress: &'a mut dyn FnMut(String),
}

impl Trainer<'_> {
    /// `None` if there is nothing to learn from.
    pub fn train(&mut self, name: &str, config: &ModelConfig, parts: &[Entry], seed: u64) -> Result<Option<Contender>> {
        let parts = Vec::from_iter(parts.iter().filter(|entry| is_for(config, entry)).cloned());
        let examples = train_split(&parts).count();
        if examples == 0 {
            return Ok(None);
        }
        let kind = self.like.kind();
        (self.on_progress)(format!("Training {name} on {} with seed {seed}", count(examples, kind)));
        let start = Instant::now();
        let mut learner = learner(self.workspace, config, kind, &parts, seed, self.like.device())?;
        (0..config.steps()).for_each(|step| drop(learner.step(step)));
        let seconds = start.elapsed().as_secs_f32();
        let mut checkpoint = Checkpoint::new(name.into(), config.steps());
        learner.save(&mut checkpoint);
        let model = WindowModel::new(name, kind, config.clone(), checkpoint, parts, self.like.device())?;
        Contender::of(model.into(), Some(seconds)).map(Some)
    }
}
