//! Training a window model: from a request, through the patch store, to a finished run.

use std::ffi::OsString;

use super::child::flag;
use super::drive::Driver;
use super::settings::{Plan, Training};
use super::{Error, Job, Outcome, preset};
use crate::dataset::{Catalogue, DEFAULT_KIND, DatasetName, Entry, PatchStore, Split, close_leaks, tokens_of};
use crate::error::Result;
use crate::layout::Example;
use crate::text::count;
use crate::workspace::Workspace;

#[derive(Clone, Debug, clap::Args)]
pub struct TrainRequest {
    /// A dataset to learn from; may be given again [default: all]
    #[arg(long = "dataset", value_name = "NAME")]
    pub datasets: Vec<DatasetName>,
    /// The kind of part to learn, as labelled
    #[arg(long, default_value = DEFAULT_KIND)]
    pub kind: String,
    /// A built-in preset, or one in models/presets
    #[arg(long, value_name = "NAME", default_value = preset::DEFAULT_TRAIN)]
    pub preset: String,
    /// Steps of the VQ-VAE and the layout model together [default: the preset's]
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
}

impl TrainRequest {
    /// The command line that asks for it.
    pub fn arguments(&self) -> Vec<OsString> {
        let datasets = self.datasets.iter().map(|name| flag("dataset", name.to_string()));
        let steps = self.steps.map(|steps| flag("steps", steps.to_string()));
        let always = ["train".into(), flag("kind", &self.kind), flag("preset", &self.preset)];
        always.into_iter().chain(datasets).chain(steps).collect()
    }

    /// `on_warning` hears of the windows that are left out, and of those that change sides.
    pub fn plan(&self, workspace: &Workspace, mut on_warning: impl FnMut(String)) -> Result<Plan> {
        let mut recipe = preset::train(workspace, &self.preset)?;
        recipe.set_steps(self.steps.unwrap_or(recipe.steps()));
        recipe.check()?;

        let Catalogue { entries: mut windows, faults } = Catalogue::load(workspace, &self.datasets)?;
        faults.iter().for_each(|fault| on_warning(fault.to_string()));
        let kind = self.kind.trim().to_owned();
        windows.retain(|entry| entry.window.kind().eq_ignore_ascii_case(&kind));
        let waiting = windows.extract_if(.., |entry| !entry.window.is_reviewed).count();
        let moved = close_leaks(&mut windows).len();
        let mut datasets: Vec<_> = windows.iter().map(|entry| entry.dataset.to_string()).collect();
        datasets.dedup();
        let training = Training { kind, datasets, recipe };
        check_examples(&training, &windows, waiting)?;
        if waiting > 0 {
            on_warning(format!("leaving out {}. `lancet accept` takes them in", count(waiting, "unreviewed window")));
        }
        if moved > 0 {
            let moved = count(moved, "window");
            on_warning(format!(
                "{moved} must join a near duplicate in another split. `lancet split` does that for good"
            ));
        }
        Ok(Plan { preset: self.preset.clone(), job: Job::Train(training), windows })
    }
}

/// `waiting` windows were left out as unreviewed.
fn check_examples(training: &Training, windows: &[Entry], waiting: usize) -> Result<()> {
    if windows.iter().any(|entry| entry.window.split == Split::Train) {
        return Ok(());
    }
    let kind = training.kind.clone();
    Err(if waiting > 0 { Error::Unreviewed(kind, waiting) } else { Error::NoExamples(kind) }.into())
}

pub(super) fn work(workspace: &Workspace, training: &Training, driver: &mut Driver) -> Result<Outcome> {
    let windows = Catalogue::read_snapshot(&driver.run.data())?;
    check_examples(training, &windows, 0)?;
    let patches = PatchStore::new(workspace, training.recipe.geometry()).load(&tokens_of(&windows))?;
    let example = |(Entry { window, .. }, patches): (&Entry, _)| Example {
        split: window.split,
        anatomy: window.anatomy(),
        patches,
    };
    let examples: Vec<_> = windows.iter().zip(patches).map(example).collect();

    let taught = examples.iter().filter(|example| example.split == Split::Train).count();
    let source = format!("Learned from {} of {}", count(taught, &training.kind), training.datasets.join(", "));
    let mut learner = training.recipe.learner(&examples, driver.run.settings.seed(), &driver.device);
    driver.drive(learner.as_mut(), |learner| Ok([vec![source], learner.summary()].concat()))
}
