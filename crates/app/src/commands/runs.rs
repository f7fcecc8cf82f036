//! `runs`: listing, describing, stopping and resuming runs of any kind.

use std::path::PathBuf;

use lancet_learn::nn::DeviceChoice;
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::output::{Output, Overwrite};

use crate::dreaming::FinishedDream;
use crate::error::Result;
use crate::jobs::{self, Run};
use crate::run::{Outcome, Product, Progress, RunOptions};
use crate::searching::FinishedSearch;
use crate::window_model::{ModelChoice, ModelLibrary};

/// A run, and how far it has come.
pub struct RunStatus {
    pub run: Run,
    pub progress: Progress,
}

impl RunStatus {
    pub fn of(run: Run) -> Result<Self> {
        Ok(Self { progress: Progress::of(&run)?, run })
    }
}

pub struct RunList {
    /// Newest first.
    pub runs: Vec<RunStatus>,
    /// Of the runs that cannot be read.
    pub faults: Vec<files::Error>,
}

impl RunList {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let (runs, faults) = Run::all(workspace)?;
        Ok(Self { runs: runs.into_iter().map(RunStatus::of).collect::<Result<_>>()?, faults })
    }
}

/// How a run that this process started or resumed has ended.
pub struct RunResult {
    pub status: RunStatus,
    pub outcome: Outcome,
    pub warnings: Vec<String>,
    /// If it is a dream, and has finished.
    pub dream: Option<FinishedDream>,
    /// If it is a search for a building, and has finished.
    pub search: Option<FinishedSearch>,
}

impl RunResult {
    /// A model that has finished is tried out, so that the user hears now if it will not be the default.
    pub fn new(workspace: &Workspace, device: DeviceChoice, run: Run, outcome: Outcome) -> Result<Self> {
        let mut warnings = Vec::new();
        if matches!(outcome, Outcome::Finished(_)) && run.settings.job.product() == Product::Model {
            let shortcoming = match ModelLibrary::new(device).choose(workspace, &ModelChoice::of_run(&run.id)) {
                Ok(chosen) => chosen.model.shortcoming().map(String::from),
                Err(fault) => Some(fault.to_string()),
            };
            warnings.extend(shortcoming.map(|reason| format!("this model will not be used by default: {reason}")));
        }
        let is_finished = matches!(outcome, Outcome::Finished(_));
        let search = if is_finished { FinishedSearch::of(workspace, &run)? } else { None };
        let dream = if is_finished { FinishedDream::of(workspace, &run)? } else { None };
        Ok(Self { status: RunStatus::of(run)?, outcome, warnings, dream, search })
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct StopRequest {
    pub id: String,
}

impl StopRequest {
    /// Waits until the run has saved a checkpoint and ended.
    pub fn run(&self, workspace: &Workspace) -> Result<RunStatus> {
        let run = Run::find(workspace, &self.id)?;
        run.stop()?;
        RunStatus::of(run)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct ResumeRequest {
    pub id: String,
}

impl ResumeRequest {
    pub fn run(&self, workspace: &Workspace, options: RunOptions) -> Result<RunResult> {
        let run = Run::find(workspace, &self.id)?;
        let device = options.device;
        let outcome = jobs::resume(workspace, &run, options)?;
        RunResult::new(workspace, device, run, outcome)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct CardRequest {
    pub id: String,
}

pub struct ModelCard {
    pub run: String,
    pub markdown: String,
}

impl CardRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ModelCard> {
        let run = Run::find(workspace, &self.id)?;
        Ok(ModelCard { markdown: run.card()?, run: run.folder.id })
    }
}

/// Writes a model as those in the binary are kept: at half precision, and without what only training needs.
#[derive(Clone, Debug, clap::Args)]
pub struct PackRequest {
    pub id: String,
    pub out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
}

impl PackRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<PathBuf> {
        let output = Output::new(&self.out, Overwrite::if_forced(self.force))?;
        let model = ModelLibrary::new(DeviceChoice::Cpu).choose(workspace, &ModelChoice::of_run(&self.id))?.model;
        let folder = tempfile::tempdir().map_err(files::writing(&self.out))?;
        let packed = folder.path().join("packed");
        model.checkpoint().write_packed(&packed)?;
        output.write(&std::fs::read(&packed).map_err(files::reading(&packed))?)?;
        Ok(self.out.clone())
    }
}
