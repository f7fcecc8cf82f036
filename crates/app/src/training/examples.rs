//! From a dataset's entries to what a learner is given.

use burn::tensor::Device;
use lancet_learn::layout::{ModelConfig, TrainingExample, TrainingPart, WindowLearner};
use lancet_parts::dataset::{Entry, PatchStore, Split};
use lancet_parts::workspace::Workspace;

use super::error::Error;
use super::starter::StarterModel;
use crate::error::Result;

pub fn train_split(parts: &[Entry]) -> impl Iterator<Item = &Entry> {
    parts.iter().filter(|entry| entry.window.split == Split::Train)
}

pub fn training_part(Entry { window, .. }: &Entry) -> TrainingPart {
    TrainingPart {
        anatomy: window.anatomy(),
        style: window.style(),
        height: window.height(),
        ..TrainingPart::of(window.tokens())
    }
}

/// The starter model's parts, which a model that is tuned from it goes on seeing so as not to forget them.
pub fn replay_set(config: &ModelConfig, kind: &str) -> Result<Vec<TrainingPart>> {
    let ModelConfig::FineTune(_) = config else { return Ok(Vec::new()) };
    let parts = StarterModel::for_tuning(kind)?.parts();
    Ok(train_split(&parts).map(|entry| TrainingPart { is_inherited: true, ..training_part(entry) }).collect())
}

/// Fails if `parts` has nothing to train on. So many were left out as `unreviewed`.
pub fn check_examples(kind: &str, parts: &[Entry], unreviewed: usize) -> Result<()> {
    if train_split(parts).next().is_some() {
        return Ok(());
    }
    let kind = kind.to_owned();
    Err(if unreviewed > 0 { Error::Unreviewed(kind, unreviewed) } else { Error::NoExamples(kind) }.into())
}

/// The label `post = false` keeps a window from the post's model, which was made for 62 of one size.
pub fn is_for(config: &ModelConfig, entry: &Entry) -> bool {
    !matches!(config, ModelConfig::Post(_)) || entry.window.labels.get("post") != Some(&false.into())
}

/// One of `parts` must be in the train split.
pub fn learner(
    workspace: &Workspace,
    config: &ModelConfig,
    kind: &str,
    parts: &[Entry],
    seed: u64,
    device: &Device,
) -> Result<Box<dyn WindowLearner>> {
    let own = parts.iter().map(|entry| (entry.window.split, training_part(entry)));
    let parts = Vec::from_iter(own.chain(replay_set(config, kind)?.into_iter().map(|part| (Split::Train, part))));
    let sources = Vec::from_iter(parts.iter().map(|(_, part)| config.patch_source(part)));
    let patches = PatchStore::new(workspace, config.geometry()).load(&sources)?;
    let examples = Vec::from_iter(parts.into_iter().zip(patches).map(|((split, part), patches)| TrainingExample {
        split,
        part,
        patches,
    }));
    Ok(config.learner(
        &examples,
        || StarterModel::for_tuning(kind).unwrap_or(StarterModel::WINDOW).checkpoint(),
        seed,
        device,
    )?)
}
