//! `dream`, for one prompt or a list; `runs export`; and `eval --prompts`.

mod choices;
mod constraint_flags;
mod export;
mod list;
mod plan;
mod precision;
mod prompts;
mod request;

use lancet_building::search::names_a_building;
use lancet_learn::dream;
use lancet_learn::nn::DeviceChoice;
use lancet_parts::workspace::Workspace;

pub use self::choices::{NamedValue, PALETTES, SYMMETRIES};
pub use self::constraint_flags::ConstraintFlags;
pub use self::export::{ExportDreamRequest, ExportDreamResult, snapshot};
pub use self::list::{DreamListResult, ListEntry, ListOutcome, ListProgress};
use self::plan::DreamPlan;
pub use self::precision::{PrecisionRequest, PrecisionResult};
pub use self::request::{DreamRequest, size_range};
use super::runs::RunResult;
use crate::error::Result;
use crate::jobs::{self, RunPlan};
use crate::run::RunOptions;

pub enum DreamResult {
    Single(Box<RunResult>),
    List(DreamListResult),
}

impl DreamRequest {
    /// Dreams in this process. `on_prompt` hears of each prompt of a list as its dream begins.
    pub fn run(
        &self,
        workspace: &Workspace,
        seed: u64,
        options: RunOptions,
        on_prompt: &mut dyn FnMut(ListProgress),
    ) -> Result<DreamResult> {
        if let Some(list) = &self.prompts {
            return list::dream_all(self, list, workspace, seed, options, on_prompt).map(DreamResult::List);
        }
        let device = options.device;
        let (run, outcome) = jobs::start(workspace, &self.plan(workspace, seed, device)?, seed, options)?;
        Ok(DreamResult::Single(RunResult::new(workspace, device, run, outcome)?.into()))
    }

    /// For a prompt that names a building, which `build` makes better.
    pub fn advice(&self) -> Option<&'static str> {
        let advice =
            "a dream is a sculpture, with no rooms, doors or windows. `lancet build --prompt` makes a whole building";
        self.prompt.as_deref().is_some_and(names_a_building).then_some(advice)
    }

    /// For one prompt. It finds every fault that can be found without the guide, and downloads nothing.
    pub fn plan(&self, workspace: &Workspace, seed: u64, device: DeviceChoice) -> Result<RunPlan> {
        if self.prompt.as_deref().is_none_or(|prompt| prompt.trim().is_empty()) && self.image.is_none() {
            return Err(dream::Error::NoPrompt.into());
        }
        let plan = DreamPlan::new(self, workspace, seed, device)?;
        plan.check_outputs()?;
        Ok(plan.into_plan())
    }
}
