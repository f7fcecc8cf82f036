//! The keys that act on the chosen window at once, without a form.

use anyhow::{Context as _, Result};

use super::App;
use crate::dataset::{self, Assignment, Edit, Outbox, Parcel, Survey};
use crate::run::Job;
use crate::schematic::{self, GENERATOR};
use crate::tui::chrome::DIALOG_TEXT;
use crate::tui::keys::{Move, Screen, Sight};
use crate::tui::lens::{Lens, Shown};
use crate::tui::page::Page;
use crate::tui::tasks::{Done, Task};

impl App {
    /// Unless it is in the trash.
    pub(super) fn chosen(&self, verb: &str) -> Result<&Shown> {
        anyhow::ensure!(!self.windows.shows_trash(), "This window is in the trash. Press u to restore it.");
        self.windows.chosen().with_context(|| format!("There is no window to {verb}."))
    }

    pub(super) fn look(&mut self, sight: Sight) -> Result<()> {
        let lens = match sight {
            Sight::Unreviewed => Lens::Unreviewed,
            Sight::Suggestions => Lens::Suggestions,
            Sight::Duplicates => Lens::Duplicates,
            Sight::Like => Lens::Like(self.chosen("compare")?.entry.id.clone()),
            Sight::Trash => Lens::Trash,
        };
        self.start(Task::look(&self.context, lens, self.windows.dataset().cloned(), None))
    }

    /// The cursor moves on at once, so that the keys need not wait for the disk.
    pub(super) fn accept(&mut self) -> Result<()> {
        let Shown { entry, style, .. } = self.chosen("accept")?;
        let labels = Vec::from_iter(style.iter().map(|style| Assignment::new("style", style)));
        self.start(Task::edit(&self.context, entry.id.clone(), Edit { labels, accepts: true, ..Edit::default() }))?;
        self.windows.gallery.go(Move::Right);
        Ok(())
    }

    pub(super) fn discard(&mut self) -> Result<()> {
        let (workspace, id) = (self.context.workspace.clone(), self.chosen("delete")?.entry.id.clone());
        self.windows.remove_chosen();
        self.start(Task::here(move || Ok(Done::Discarded(dataset::discard(&workspace, &[id])?))))
    }

    /// In the trash the chosen window, and elsewhere the one that was deleted last.
    pub(super) fn restore(&mut self) -> Result<()> {
        if self.tasks.is_busy() && !self.windows.shows_trash() {
            self.undos += 1;
            return Ok(());
        }
        let id = match self.windows.shows_trash() {
            true => self.windows.chosen().context("The trash is empty.")?.entry.id.clone(),
            false => self.discarded.last().context("There is no deletion to undo. T shows the trash.")?.clone(),
        };
        self.discarded.retain(|discarded| *discarded != id);
        let workspace = self.context.workspace.clone();
        self.start(Task::here(move || Ok(Done::Restored(dataset::restore(&workspace, &[id])?))))
    }

    pub(super) fn survey(&mut self) -> Result<()> {
        let shown = self.windows.entries_shown();
        let page = move || Page::new("The windows on show", Survey::of(&shown).lines(DIALOG_TEXT.into()));
        self.start(Task::here(move || Ok(Done::Wrote(page()))))
    }

    pub(super) fn show_card(&mut self) -> Result<()> {
        let run = self.runs.chosen().context("There is no run, so there is no card.")?.run.clone();
        self.start(Task::here(move || Ok(Done::Wrote(Page::new("Model card", run.card()?.lines())))))
    }

    /// Whatever is chosen on this screen, to the game's folders.
    pub(super) fn send(&mut self) -> Result<()> {
        let parcel = match self.screen {
            Screen::Windows => Parcel::of(&self.chosen("send")?.entry),
            Screen::Samples => self.samples.parcel().context("There is no sample to send. Press s to make some.")?,
            Screen::Runs => {
                let run = self.runs.chosen().map(|watched| &watched.run);
                let dream = run.filter(|run| matches!(run.settings.job, Job::Dream(_)) && run.result().exists());
                let dream = dream.context("Only a finished dream has a build to send. Press s to sample a model.")?;
                let build = schematic::read(&dream.result(), None)?.build()?;
                Parcel { name: dream.settings.job.subject(), build, author: Some(GENERATOR.into()) }
            }
        };
        let outbox = Outbox::new(&self.context.workspace, None)?;
        self.start(Task::here(move || Ok(Done::Sent(outbox.send(&parcel)?))))
    }
}
