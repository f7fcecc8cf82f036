//! Choosing the model that answers a request, and keeping it loaded.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use burn::tensor::Device;
use lancet_blocks::Build;
use lancet_learn::nn::DeviceChoice;
use lancet_parts::dataset::DEFAULT_KIND;
use lancet_parts::workspace::Workspace;
use serde::Serialize;

use super::error::Error;
use super::model::WindowModel;
use crate::error::Result;
use crate::jobs::Run;
use crate::run::{Progress, State};
use crate::training::{STARTER, StarterModel, Training, WithdrawalCheck, record_samples};

/// Which model a command works on.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct ModelChoice {
    /// A training run, or `starter` [default: the newest run of the kind that draws sound parts, or else the starter]
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// The kind of part, such as window, doorway or buttress [default: window]
    #[arg(long)]
    pub kind: Option<String>,
}

impl ModelChoice {
    /// The default model for `kind`.
    pub fn of_kind(kind: &str) -> Self {
        Self { run: None, kind: Some(kind.into()) }
    }

    /// The window model of `run`, or else the default one.
    pub fn for_tracery(run: Option<&str>) -> Self {
        Self { run: run.map(String::from), ..Self::of_kind(DEFAULT_KIND) }
    }

    pub fn of_run(id: &str) -> Self {
        Self { run: Some(id.into()), kind: None }
    }
}

/// Which model answered. Every result that comes from a model has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ModelUsed {
    /// A run's id, or `starter`.
    pub run: String,
    pub kind: String,
    /// The newer finished runs of that kind.
    pub passed_over: Vec<PassedOver>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PassedOver {
    pub run: String,
    pub reason: String,
}

impl ModelUsed {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.passed_over.iter().map(|PassedOver { run, reason }| format!("run {run} was passed over: {reason}"))
    }

    /// Whether the run `id` was looked at when this model was chosen.
    pub fn has_considered(&self, id: &str) -> bool {
        self.run == id || self.passed_over.iter().any(|passed| passed.run == id)
    }
}

impl fmt::Display for ModelUsed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.run.as_str() {
            STARTER => write!(f, "the starter {} model", self.kind),
            run => write!(f, "the {} model of run {run}", self.kind),
        }
    }
}

#[derive(Clone)]
pub struct ChosenModel {
    pub model: Arc<WindowModel>,
    pub used: ModelUsed,
}

impl ChosenModel {
    fn new(model: Arc<WindowModel>, passed_over: Vec<PassedOver>) -> Self {
        Self { used: ModelUsed { run: model.id().into(), kind: model.kind().into(), passed_over }, model }
    }

    /// Call it with the samples that reach the user, so that a withdrawal can follow them into other runs.
    pub fn record_samples(&self, workspace: &Workspace, samples: &[Build]) -> Result<()> {
        if self.model.id() == STARTER {
            return Ok(());
        }
        record_samples(workspace, self.model.id(), self.model.parts(), samples)
    }
}

/// The models that this process has loaded. Clones share them.
///
/// Runs and withdrawals are looked up afresh for each choice, so a library may be kept for as long as the process lives.
#[derive(Clone)]
pub struct ModelLibrary {
    device: DeviceChoice,
    loaded: Arc<Mutex<HashMap<Key, Arc<WindowModel>>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Starter(&'static str),
    Run(PathBuf),
}

impl ModelLibrary {
    pub fn new(device: DeviceChoice) -> Self {
        Self { device, loaded: Arc::default() }
    }

    /// The model that is named, or else the newest run of the kind that draws sound parts, or else the starter model.
    pub fn choose(&self, workspace: &Workspace, choice: &ModelChoice) -> Result<ChosenModel> {
        self.choose_for(workspace, choice, None)
    }

    /// As [`Self::choose`]. With the kind of a `drawing`, the default is a model that can start from it.
    pub fn choose_for(
        &self,
        workspace: &Workspace,
        choice: &ModelChoice,
        drawing: Option<&str>,
    ) -> Result<ChosenModel> {
        let kind = choice.kind.as_deref().or(drawing).unwrap_or(DEFAULT_KIND).trim();
        let model = match choice.run.as_deref().map(str::trim) {
            None => return self.newest_usable(workspace, kind, drawing.is_some()),
            Some(id) if id.eq_ignore_ascii_case(STARTER) => self.starter(StarterModel::of(kind)?)?,
            Some(id) => self.trained(&WithdrawalCheck::load(workspace)?, &Run::find(workspace, id)?)?,
        };
        if choice.kind.is_some() && !model.kind().eq_ignore_ascii_case(kind) {
            return Err(
                Error::OtherKind { run: model.id().into(), learned: model.kind().into(), asked: kind.into() }.into()
            );
        }
        Ok(ChosenModel::new(model, Vec::new()))
    }

    fn newest_usable(&self, workspace: &Workspace, kind: &str, has_drawing: bool) -> Result<ChosenModel> {
        let withdrawals = WithdrawalCheck::load(workspace)?;
        let mut passed_over = Vec::new();
        for run in Run::all(workspace)?.0 {
            let Some(training) = run.job::<Training>().filter(|job| job.kind.eq_ignore_ascii_case(kind)) else {
                continue;
            };
            if !Progress::of(&run).is_ok_and(|progress| progress.state == State::Finished) {
                continue;
            }
            let reason = if has_drawing && !training.can_inpaint() {
                "the post's model cannot start from a drawing".into()
            } else {
                match self.trained(&withdrawals, &run) {
                    Err(fault) => fault.to_string(),
                    Ok(model) => match model.shortcoming() {
                        Some(shortcoming) => shortcoming.into(),
                        None => return Ok(ChosenModel::new(model, passed_over)),
                    },
                }
            };
            passed_over.push(PassedOver { run: run.folder.id, reason });
        }
        match (StarterModel::of(kind), passed_over.first().cloned()) {
            (Ok(starter), _) => Ok(ChosenModel::new(self.starter(starter)?, passed_over)),
            (Err(_), Some(PassedOver { run, reason })) => {
                Err(Error::NoneUsable { kind: kind.into(), run, reason }.into())
            }
            (Err(fault), None) => Err(fault),
        }
    }

    fn starter(&self, starter: StarterModel) -> Result<Arc<WindowModel>> {
        self.load(Key::Starter(starter.kind()), |device| WindowModel::of_starter(starter, device))
    }

    fn trained(&self, withdrawals: &WithdrawalCheck, run: &Run) -> Result<Arc<WindowModel>> {
        withdrawals.check(run)?;
        self.load(Key::Run(run.path.clone()), |device| WindowModel::of_run(run, device))
    }

    fn load(&self, key: Key, read: impl FnOnce(&Device) -> Result<WindowModel>) -> Result<Arc<WindowModel>> {
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = loaded().get(&key) {
            return Ok(model.clone());
        }
        let model = Arc::new(read(&self.device.open()?)?);
        Ok(loaded().entry(key).or_insert(model).clone())
    }
}
