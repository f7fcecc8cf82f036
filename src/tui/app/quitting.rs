//! Going back and quitting, without losing what the user has made.

use anyhow::Result;

use super::App;
use crate::tui::backup;
use crate::tui::keys::Action;
use crate::tui::screens::Mode;
use crate::tui::work::{Task, TaskResult};

impl App {
    pub fn is_done(&self) -> bool {
        self.quit_requests > usize::from(self.tasks.is_busy())
    }

    pub(super) fn quit(&mut self) {
        if self.quit_requests > 0 || !self.warns_of_loss(Action::Quit) {
            self.quit_requests += 1;
            self.notice = Some("Waiting for work to end. Ctrl-c quits at once, and any other key stays.".into());
        }
    }

    pub(super) fn leave(&mut self) {
        if !self.warns_of_loss(Action::Back)
            && let Some(Mode::Queue(queue)) = self.modes.pop()
            && let Some(shown) = queue.current()
        {
            self.windows.go_to(&shown.entry().path);
        }
    }

    /// Warns if `action` would lose work, and returns whether it did. It does not warn of one action twice in a row.
    fn warns_of_loss(&mut self, action: Action) -> bool {
        let has_drawing = self.modes.last().and_then(Mode::unsaved).is_some();
        let has_samples = action == Action::Quit && self.samples.has_unsaved();
        let has_refit = matches!(self.modes.last(), Some(Mode::Refit(screen)) if screen.is_unsaved());
        let has_corrections = matches!(self.modes.last(), Some(Mode::Learn(screen)) if screen.is_corrected());
        let losses = [
            has_corrections.then_some("What you moved is not saved: <save-style> saves the style. "),
            has_refit.then_some("The windows that you chose are not saved: <save-refit> saves the build. "),
            has_drawing.then_some("The drawing is not saved: <save> saves it. "),
            has_samples.then_some("What you kept in Samples is not saved: there <export-samples> exports it. "),
        ];
        let losses = String::from_iter(losses.into_iter().flatten().map(|loss| self.keys.fill(loss)));
        let warns = !losses.is_empty() && self.warned_about != Some(action);
        if warns {
            self.warned_about = Some(action);
            self.notice = Some(losses + "The same key again throws it away.");
        }
        warns
    }

    #[cfg(test)]
    pub fn kept_samples(&self) -> Vec<lancet_blocks::Build> {
        self.samples.unsaved().iter().map(|sample| sample.to_window().build).collect()
    }

    pub(super) fn back_up(&mut self) {
        let is_open = !self.is_done();
        let drawing = self.modes.last().and_then(Mode::unsaved).filter(|_| is_open);
        let samples = if is_open { self.samples.unsaved() } else { Vec::new() };
        // A dialog at each stroke would make drawing impossible.
        if let Err(fault) = self.backup.follow_drawing(drawing).and(self.backup.follow_samples(&samples)) {
            self.notice = Some(fault.to_string());
        }
    }

    /// Takes in the drawings and the kept samples of workbenches that were cut off.
    pub(super) fn rescue(&mut self) -> Result<()> {
        let seed = self.context.seed;
        let slots = self.backup.left_behind()?;
        if slots.is_empty() {
            return Ok(());
        }
        self.start(Task::ordered(move |workspace| backup::rescue(slots, workspace, seed).map(TaskResult::Rescued)))
    }
}
