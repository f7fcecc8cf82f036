//! Dreaming a list of prompts into a folder, so that the same command can be given again to go on with it.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use lancet_blocks::schematic;
use lancet_parts::workspace::Workspace;
use lancet_support::output::Overwrite;

use super::plan::DreamPlan;
use super::prompts::{build_file, read_prompts};
use super::request::DreamRequest;
use crate::dreaming::{Dreaming, Error, FinishedDream};
use crate::error::Result;
use crate::job_files::{JobFiles, LocalRecord};
use crate::jobs::{self, Run};
use crate::run::{Outcome, Progress, RunOptions, State};

pub struct ListProgress<'a> {
    pub prompt: &'a str,
    /// From 1, in the whole list.
    pub number: usize,
    pub total: usize,
}

pub struct DreamListResult {
    /// In the order of the list, as far as it got.
    pub entries: Vec<ListEntry>,
    pub is_interrupted: bool,
}

pub struct ListEntry {
    pub prompt: String,
    pub file: PathBuf,
    pub outcome: ListOutcome,
}

pub enum ListOutcome {
    /// Its file was made with these settings before.
    Skipped,
    Finished(Run, Box<FinishedDream>),
    /// After so many steps.
    Stopped(Run, usize),
    Failed(crate::Error),
}

/// A prompt of the list, before any is dreamed.
struct Pending {
    number: usize,
    file: PathBuf,
    plan: DreamPlan,
    is_done: bool,
}

/// A dream that fails does not stop the rest.
pub(super) fn dream_all(
    request: &DreamRequest,
    list: &Path,
    workspace: &Workspace,
    seed: u64,
    options: RunOptions,
    on_prompt: &mut dyn FnMut(ListProgress),
) -> Result<DreamListResult> {
    let prompts = read_prompts(list)?;
    let common = DreamPlan::new(request, workspace, seed, options.device)?;
    let earlier = EarlierRuns { workspace, runs: Run::all(workspace)?.0, seed };
    let mut pending = Vec::new();
    for (prompt, number) in prompts.iter().zip(1..) {
        if request.shard.is_none_or(|shard| shard.holds(number - 1)) {
            let file = build_file(&request.out, prompt);
            let plan = common.with_prompt(prompt, &file)?;
            let is_done = earlier.alike(&plan).any(|run| has_made(run, &file));
            pending.push(Pending { number, file, plan, is_done });
        }
    }
    check_files(&pending)?;

    let mut entries = Vec::new();
    for Pending { number, file, plan, is_done } in pending {
        if options.interrupt.load(Ordering::Relaxed) {
            return Ok(DreamListResult { entries, is_interrupted: true });
        }
        let prompt = plan.job.prompt.clone();
        let outcome = if is_done {
            ListOutcome::Skipped
        } else {
            on_prompt(ListProgress { prompt: &prompt, number, total: prompts.len() });
            let options = RunOptions { observer: &mut *options.observer, ..options };
            dream_one(plan, &earlier, options).unwrap_or_else(ListOutcome::Failed)
        };
        entries.push(ListEntry { prompt, file, outcome });
    }
    Ok(DreamListResult { entries, is_interrupted: false })
}

/// Refuses the whole list if one of the files that it has to write is in the way.
fn check_files(pending: &[Pending]) -> Result<()> {
    let mut to_write = pending.iter().filter(|entry| !entry.is_done);
    let is_in_the_way = |entry: &&Pending| entry.plan.overwrite == Overwrite::Refuse && entry.file.exists();
    let mut in_the_way = to_write.clone().filter(is_in_the_way);
    if let Some(first) = in_the_way.next() {
        return Err(Error::OtherSettings { path: first.file.clone(), others: in_the_way.count() }.into());
    }
    to_write.try_for_each(|entry| entry.plan.check_outputs())
}

/// Goes on from a checkpoint, if the same dream was stopped or killed before.
fn dream_one(plan: DreamPlan, earlier: &EarlierRuns, options: RunOptions) -> Result<ListOutcome> {
    let EarlierRuns { workspace, seed, .. } = *earlier;
    let is_cut_short =
        |run: &&Run| Progress::of(run).is_ok_and(|own| matches!(own.state, State::Stopped | State::Killed));
    let has_same_file = |run: &&Run| located(workspace, run).is_some_and(|(job, _)| job.out == plan.job.out);
    let cut_short = earlier.alike(&plan).filter(has_same_file).find(is_cut_short).cloned();
    let (run, outcome) = match cut_short {
        Some(run) => {
            plan.permit(workspace, &run)?;
            let outcome = jobs::resume(workspace, &run, options)?;
            (run, outcome)
        }
        None => jobs::start(workspace, &plan.into_plan(), seed, options)?,
    };
    Ok(match outcome {
        Outcome::Stopped(step) => ListOutcome::Stopped(run, step),
        Outcome::Finished(_) => {
            let finished =
                FinishedDream::of(workspace, &run)?.ok_or_else(|| Error::NoBuild(run.settings.job.subject()))?;
            ListOutcome::Finished(run, finished.into())
        }
    })
}

struct EarlierRuns<'a> {
    workspace: &'a Workspace,
    runs: Vec<Run>,
    seed: u64,
}

impl EarlierRuns<'_> {
    /// Those with the prompt, the settings, the inputs and the seed of `plan`.
    fn alike(&self, plan: &DreamPlan) -> impl Iterator<Item = &Run> {
        let has_prompt = |run: &&Run| run.job::<Dreaming>().is_some_and(|job| job.prompt == plan.job.prompt);
        let has_settings = |run: &&Run| match located(self.workspace, run) {
            Some((job, Some(digest))) => {
                digest == plan.input_digest && job.without_folders().has_same_settings(&plan.job.without_folders())
            }
            // Release 0.1 kept no digest, so its inputs are known by their full paths.
            Some((job, None)) => job.has_same_settings(&plan.job),
            None => false,
        };
        self.runs.iter().filter(|run| run.settings.seed() == self.seed).filter(has_prompt).filter(has_settings)
    }
}

/// The settings of a dream with their full paths, and the digest of its inputs.
pub(super) fn located(workspace: &Workspace, run: &Run) -> Option<(Dreaming, Option<String>)> {
    let record = LocalRecord::read(workspace, run).ok()?;
    Some((record.locate(workspace, run.job()?), record.input_digest))
}

/// Whether `file` has the blocks that `run` ended with.
pub(super) fn has_made(run: &Run, file: &Path) -> bool {
    let blocks = |path: &Path| schematic::read(path, None).and_then(|structure| structure.build()).ok();
    blocks(file).is_some_and(|found| blocks(&run.result()) == Some(found))
}
