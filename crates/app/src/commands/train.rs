//! `train`: a window model from the parts in datasets.

use lancet_learn::layout::ModelConfig;
use lancet_parts::dataset::{Catalogue, DEFAULT_KIND, DatasetName, Entry, close_leaks};
use lancet_parts::workspace::Workspace;
use lancet_support::text::count;

use super::runs::RunResult;
use crate::error::Result;
use crate::jobs::{self, AnyJob, RunPlan};
use crate::presets;
use crate::run::RunOptions;
use crate::training::examples::{check_examples, is_for, train_split};
use crate::training::{Error, StarterModel, Training, WithdrawalCheck};

/// Training from scratch on fewer parts than this gets a warning.
pub const FEW_EXAMPLES: usize = 10;

#[derive(Clone, Debug, clap::Args)]
pub struct TrainRequest {
    /// A dataset to learn from; may be given again [default: all]
    #[arg(long = "dataset", value_name = "NAME")]
    pub datasets: Vec<DatasetName>,
    /// The kind of part to learn, as labelled
    #[arg(long, default_value = DEFAULT_KIND)]
    pub kind: String,
    /// joint; tune, to go on from the starter model; small; post; or one in models/presets
    #[arg(long, value_name = "NAME", default_value = presets::DEFAULT_TRAIN)]
    pub preset: String,
    /// Steps of the VQ-VAE and the layout model together [default: the preset's]
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
}

impl TrainRequest {
    /// `on_warning` hears of the parts that are left out, and of those that change splits.
    pub fn run(
        &self,
        workspace: &Workspace,
        seed: u64,
        options: RunOptions,
        on_warning: impl FnMut(String),
    ) -> Result<RunResult> {
        let device = options.device;
        let (run, outcome) = jobs::start(workspace, &self.plan(workspace, on_warning)?, seed, options)?;
        RunResult::new(workspace, device, run, outcome)
    }

    /// Finds every fault that can be found without training.
    pub fn plan(&self, workspace: &Workspace, mut on_warning: impl FnMut(String)) -> Result<RunPlan> {
        let mut config = presets::train(workspace, &self.preset)?;
        config.set_steps(self.steps.unwrap_or(config.steps()));
        config.check()?;
        let kind = self.kind.trim().to_owned();
        let parts = self.parts(workspace, &config, &kind, &mut on_warning)?;
        let mut datasets = Vec::from_iter(parts.iter().map(|entry| entry.dataset.to_string()));
        datasets.dedup();
        let job = AnyJob::Train(Training { kind, datasets, config }.into());
        Ok(RunPlan::new(&self.preset, job, move |_, run| Ok(Catalogue::snapshot(&parts, &run.data())?)))
    }

    /// What the run is to learn from and be measured on.
    fn parts(
        &self,
        workspace: &Workspace,
        config: &ModelConfig,
        kind: &str,
        on_warning: &mut impl FnMut(String),
    ) -> Result<Vec<Entry>> {
        let Catalogue { entries: mut parts, faults } = Catalogue::load(workspace, &self.datasets)?;
        faults.iter().for_each(|fault| on_warning(fault.to_string()));
        parts.retain(|entry| entry.window.kind().eq_ignore_ascii_case(kind));
        for (builder, removed) in WithdrawalCheck::load(workspace)?.remove_from(&mut parts) {
            on_warning(format!("leaving out {} made from the withdrawn work of {builder}", count(removed, kind)));
        }
        // Parts that are marked as unsuited to this model are used if there are no others.
        if train_split(&parts).any(|entry| is_for(config, entry)) {
            parts.retain(|entry| is_for(config, entry));
        }
        let is_tuning = matches!(config, ModelConfig::FineTune(_));
        if is_tuning {
            StarterModel::for_tuning(kind)?;
            parts.retain(|entry| !self.datasets.is_empty() || !entry.dataset.is_starter());
            train_split(&parts).next().ok_or_else(|| Error::NothingToTune(kind.into()))?;
        }
        let unreviewed = parts.extract_if(.., |entry| !entry.window.is_reviewed).count();
        let moved = close_leaks(&mut parts).len();
        check_examples(kind, &parts, unreviewed)?;

        let examples = train_split(&parts).count();
        if examples < FEW_EXAMPLES && !is_tuning {
            on_warning(format!(
                "with only {} to learn from, samples will be copies or broken. \
                 Import more, or go on from the starter model with `--preset tune`",
                count(examples, kind)
            ));
        }
        if unreviewed > 0 {
            on_warning(format!(
                "leaving out {}. `lancet accept` takes them in",
                count(unreviewed, "unreviewed window")
            ));
        }
        if moved > 0 {
            let moved = count(moved, "window");
            on_warning(format!(
                "{moved} must join a near duplicate in another split. `lancet split` does that for good"
            ));
        }
        Ok(parts)
    }
}
