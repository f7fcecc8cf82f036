//! What an action applies to: the windows, the samples or the run that the user has chosen.

use anyhow::{Context as _, Result, ensure};
use lancet_app::jobs::Run;
use lancet_app::run::Product;
use lancet_blocks::schematic;
use lancet_parts::dataset::{Entry, NamedBuild};

use super::App;
use crate::tui::keys::Screen;
use crate::tui::screens::{Mode, Queue, Shown, ShownSample, Subject};

impl App {
    pub(super) fn queue(&self) -> Option<&Queue> {
        self.modes.iter().find_map(|mode| if let Mode::Queue(queue) = mode { Some(queue) } else { None })
    }

    /// The queue's current window, or else the selected windows, or else the one under the cursor.
    pub(super) fn chosen_windows(&self) -> Vec<&Shown> {
        match (self.queue(), self.windows.marked()) {
            (Some(queue), _) => Vec::from_iter(queue.current()),
            (_, marked) if marked.is_empty() => Vec::from_iter(self.windows.chosen()),
            (_, marked) => marked,
        }
    }

    /// As [`Self::chosen_windows`], if there are some and they are in datasets.
    pub(super) fn targets(&self, verb: &str) -> Result<Vec<Entry>> {
        let chosen = self.chosen_windows();
        ensure!(!chosen.is_empty(), "There is no window to {verb}.");
        ensure!(
            !chosen[0].is_gone,
            self.keys.fill("This window was rejected. <undo> undoes that, or find it in the trash.")
        );
        ensure!(!chosen[0].item.is_trashed, self.keys.fill("This window is in the trash. <restore> restores it."));
        Ok(chosen.into_iter().map(|shown| shown.entry().clone()).collect())
    }

    /// The one under the cursor, whatever is selected.
    pub(super) fn target(&self, verb: &str) -> Result<Entry> {
        let first = self.targets(verb)?.swap_remove(0);
        Ok(self.windows.chosen().filter(|_| self.queue().is_none()).map_or(first, |shown| shown.entry().clone()))
    }

    pub(super) fn entries_shown(&self) -> Vec<Entry> {
        self.windows.shown().map(|shown| shown.entry().clone()).collect()
    }

    /// What there is to send or to export here.
    pub(super) fn builds_to_send(&self) -> Result<Vec<NamedBuild>> {
        Ok(match (self.modes.last(), self.tab) {
            (Some(Mode::Viewer(viewer)), _) => vec![viewer.subject.named_build.clone()],
            (_, Screen::Samples) => self.chosen_samples()?.iter().map(|sample| sample.named_build()).collect(),
            (_, Screen::Runs) => {
                let dream = self
                    .run_with_build()
                    .context("Only a finished dream or search has a build to send. A model's are in Samples.")?;
                vec![NamedBuild::of_structure(dream.settings.job.subject(), schematic::read(&dream.result(), None)?)?]
            }
            _ => self.targets("send")?.iter().map(NamedBuild::of).collect(),
        })
    }

    pub(super) fn chosen_samples(&self) -> Result<Vec<&ShownSample>> {
        Some(self.samples.targets())
            .filter(|samples| !samples.is_empty())
            .with_context(|| self.keys.fill("There is no sample yet. <sample> makes some."))
    }

    pub(super) fn run(&self, verb: &str) -> Result<Run> {
        Ok(self.runs.chosen().with_context(|| format!("There is no run to {verb}."))?.run.clone())
    }

    /// The chosen run, if it is a finished dream or search.
    pub(super) fn run_with_build(&self) -> Option<&Run> {
        let run = &self.runs.chosen()?.run;
        Some(run).filter(|run| run.settings.job.product() != Product::Model && run.result().exists())
    }

    /// The window or the sample under the cursor, to look at.
    pub(super) fn subject(&self) -> Option<Subject> {
        match (self.tab, self.queue()) {
            (Screen::Samples, _) => {
                self.samples.chosen().map(|sample| Subject::new(sample.named_build(), sample.facts()).among_others())
            }
            (_, Some(queue)) => queue.current().map(|shown| Subject::of(shown.entry())),
            _ => self.windows.chosen().map(|shown| Subject::of(shown.entry())),
        }
    }
}
