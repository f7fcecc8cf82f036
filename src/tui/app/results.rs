//! How finished tasks change the workbench.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lancet_app::commands::styles::LearnResult;
use lancet_app::run::Product;
use lancet_parts::dataset::{Catalogue, Import, Imported, Inbox, Skip};
use lancet_support::change::Change;
use lancet_support::text::count;

use super::{App, Dialog, UndoStep};
use crate::tui::backup::Rescued;
use crate::tui::dialogs::{Page, ReplaceDialog};
use crate::tui::keys::{Action, FormKind, Move, Screen};
use crate::tui::screens::{AnalysisScreen, Mode, Subject, Viewer};
use crate::tui::watch::RunsUpdate;
use crate::tui::window_cache::WindowCache;
use crate::tui::work::{Task, TaskResult};

/// After this long without a key the user is taken to be in the game, and an arrival may take the cursor.
const AWAY: Duration = Duration::from_secs(2);

impl App {
    /// Returns whether the screen may have changed.
    pub(super) fn apply_result(&mut self, change: Change, result: TaskResult) -> bool {
        // `Stored` comes back here with its inner result, and the change is applied then.
        if !matches!(result, TaskResult::Stored(..)) {
            self.apply_change(&change, matches!(result, TaskResult::Undone(_) | TaskResult::Redone(_)));
        }
        let mut created =
            change.0.iter().filter(|revision| revision.before.is_none()).map(|revision| revision.path.clone());
        let first = created.find(|path| self.windows.cache.get(path).is_some_and(|item| !item.is_trashed));
        let mut description = String::from("the last edit");
        match result {
            TaskResult::Undone(description) => return self.reverted(description, change, false),
            TaskResult::Redone(description) => return self.reverted(description, change, true),
            TaskResult::Stored(builds, result) => {
                self.samples.note_saved(&builds);
                return self.apply_result(change, *result);
            }
            // The user did not ask for these, so they are no steps of undo.
            TaskResult::Rescued(rescued) => return self.show_rescue(rescued, first),
            TaskResult::InboxImported(imported) => return self.show_arrivals(imported, first),
            TaskResult::Runs(update) => return self.update_runs(update),

            TaskResult::Edited(notice) => description = self.edited(notice),
            TaskResult::Answered(notice) => {
                description = self.edited(notice);
                match self.modes.last_mut() {
                    Some(mode) => drop(mode.act(Action::Go(Move::Right))),
                    None if self.windows.marked().is_empty() => self.windows.advance(),
                    None => {}
                }
            }
            TaskResult::Saved(notice) => {
                description = self.edited(notice);
                self.modes.pop();
                first.filter(|_| self.modes.is_empty()).into_iter().for_each(|path| self.windows.reveal(&path));
            }
            TaskResult::Imported(imported) => description = self.show_import(imported, first),
            TaskResult::Arrived(paths) => self.import_arrivals(paths),
            TaskResult::Reloaded(Catalogue { entries, faults }) => {
                self.show_notice(format!("Read {}", count(entries.len(), "window")));
                self.windows.replace_cache(WindowCache::new(&self.context.workspace, entries));
                self.finish_loading(&faults);
            }
            TaskResult::Listed { list, found } => {
                self.windows.show_list(list, found);
                self.tab = Screen::Windows;
                self.modes.clear();
            }
            TaskResult::SourceFound(nudge) => self.modes.push(Mode::Nudge(nudge)),
            TaskResult::SourceMissing(name) => {
                self.browse(Some(FormKind::Source), format!("Where is {name}? It has moved or changed"))
            }
            TaskResult::Opened { subject, notice, caveats } => {
                self.awaited_form = None;
                self.modes.push(Mode::Viewer(Viewer::new(*subject)));
                notice.into_iter().for_each(|notice| self.show_notice(notice));
                self.show_warnings(caveats.iter().map(ToString::to_string));
            }
            TaskResult::Wrote { notice, caveats } => {
                self.show_notice(notice);
                self.show_warnings(caveats.iter().map(ToString::to_string));
            }
            TaskResult::Measured(source) => {
                self.awaited_form = None;
                self.build.open(*source);
            }
            TaskResult::Found(plans) => {
                let notice = format!("Opened {}", count(plans.len(), "building"));
                let advice =
                    if plans.len() > 1 { self.keys.fill(". <build-next> shows the next") } else { String::new() };
                self.build.open_found(plans);
                self.tab = Screen::Build;
                self.show_notice(notice + &advice);
            }
            TaskResult::Analysed(example) => match self.modes.last_mut() {
                Some(Mode::Learn(screen)) => screen.add(*example),
                _ => self.modes.push(Mode::Learn(AnalysisScreen::new(*example))),
            },
            TaskResult::Learned(result) => description = self.show_style(&result),
            TaskResult::Sent(sent) => self.show_sent(&sent),
            TaskResult::Games { answers, then } => {
                self.offer_games(answers, then).unwrap_or_else(|fault| self.show_fault(fault))
            }
            TaskResult::Page(page) => self.dialogs.push(Dialog::Page(page)),
            TaskResult::MustSelect(objects) => {
                self.reopen_form();
                self.dialogs.push(Dialog::Page(objects));
            }
            TaskResult::Notice(notice) => self.show_notice(notice),
            TaskResult::Sampled(batch) => {
                self.show_notice(batch.summary());
                if !batch.request.is_variation() {
                    self.runs.model_choice = batch.request.draw.model.clone();
                }
                self.samples.take_in(*batch);
                self.tab = Screen::Samples;
            }
            TaskResult::Generated(build, notice) => {
                if let Some(Mode::Editor(editor)) = self.modes.last_mut() {
                    editor.take_in(build);
                    self.show_notice(notice);
                }
            }
            TaskResult::Surveyed(screen) => {
                self.show_notice(screen.refit.remarks(&screen.chosen()).join(". "));
                self.modes.push(Mode::Refit(screen));
            }
            TaskResult::Redrawn(windows) => {
                if let Some(Mode::Refit(screen)) = self.modes.last_mut() {
                    screen.take_in(windows);
                }
            }
            TaskResult::Refitted(result) => {
                if let Some(Mode::Refit(screen)) = self.modes.last_mut() {
                    screen.note_saved();
                }
                return self.apply_result(change, *result);
            }
            TaskResult::ConfirmReplace { paths, task } => {
                self.dialogs.push(Dialog::Replace(ReplaceDialog::new(paths), task))
            }
            TaskResult::Failed(fault) => {
                self.runs.is_expecting = false;
                match self.reopen_form() {
                    Some(form) => form.refuse(fault),
                    None => self.show_fault(fault),
                }
            }
        }
        if !change.is_empty() {
            self.undo_stack.push(UndoStep { description, change });
            self.redo_stack.clear();
        }
        true
    }

    /// The only way in which an edit gets onto the screen.
    fn apply_change(&mut self, change: &Change, is_undo: bool) {
        if change.is_empty() {
            return;
        }
        self.windows.follow(change);
        let is_touched = |path: &Path| change.0.iter().any(|revision| revision.path == path);
        for mode in &mut self.modes {
            match mode {
                Mode::Queue(queue) => queue.follow(change, &self.windows.cache, is_undo),
                Mode::Viewer(viewer) => {
                    let path = viewer.subject.entry.as_ref().map(|entry| &entry.path).filter(|path| is_touched(path));
                    path.and_then(|path| self.windows.cache.get(path))
                        .into_iter()
                        .for_each(|item| viewer.turn_to(Subject::of(&item.entry)));
                }
                Mode::Nudge(_) | Mode::Editor(_) | Mode::Learn(_) | Mode::Refit(_) => {}
            }
        }
    }

    /// Turns to a building in the new style. Returns the name of the step that added its parts.
    fn show_style(&mut self, LearnResult { style, parts, .. }: &LearnResult) -> String {
        self.modes.clear();
        self.tab = Screen::Build;
        self.build.choose_style(&style.name);
        let credit = if style.credit.is_empty() { "nobody" } else { &style.credit };
        let added = format!("Added {}", count(parts.as_ref().map_or(0, Vec::len), "part"));
        let rest = parts.as_ref().map(|_| format!(". {added}, to review in Windows")).unwrap_or_default();
        self.show_notice(format!("Saved the style {}, credited to {credit}{rest}", style.name));
        added
    }

    fn edited(&mut self, description: String) -> String {
        self.show_notice(description.clone());
        description
    }

    fn reverted(&mut self, description: String, change: Change, is_redo: bool) -> bool {
        self.show_notice(format!("{}: {description}", if is_redo { "Redone" } else { "Undone" }));
        // The cursor shows what came back, if that is on show.
        change.0.iter().take(100).any(|revision| self.windows.go_to(&revision.path));
        let stack = if is_redo { &mut self.undo_stack } else { &mut self.redo_stack };
        stack.push(UndoStep { description, change });
        true
    }

    fn update_runs(&mut self, RunsUpdate { runs, faults }: RunsUpdate) -> bool {
        let activity = self.runs.activity();
        let was_read = self.runs.is_read();
        let finished = self.runs.take_in(runs);
        for watched in &finished {
            let next = match watched.run.settings.job.product() {
                Product::Model => "The model is trained. <samples> shows its samples, and <model> what it has learned",
                Product::Build => "The dream is done. In Runs, <result> opens it and <send> sends it to the game",
                Product::Plans => "The search is done. In Runs, <result> opens its buildings on the Build screen",
            };
            self.show_notice(self.keys.fill(next));
        }
        faults.iter().for_each(|fault| self.show_fault(fault));
        self.tab == Screen::Runs
            || !was_read
            || activity != self.runs.activity()
            || !finished.is_empty()
            || !faults.is_empty()
    }

    fn show_import(
        &mut self,
        Imported { added, updated, skipped, caveats, faults, .. }: Imported,
        first: Option<PathBuf>,
    ) -> String {
        faults.iter().for_each(|(_, fault)| self.show_fault(fault));
        self.show_warnings(
            caveats
                .iter()
                .flat_map(|(path, caveats)| caveats.iter().map(move |caveat| format!("{}: {caveat}", path.display()))),
        );
        let present = skipped.iter().find_map(|(_, skip)| if let Skip::Present(id) = skip { Some(id) } else { None });
        let present = self
            .windows
            .cache
            .members(None)
            .find(|item| Some(&item.entry.id) == present)
            .map(|item| item.entry.path.clone());
        if let Some(path) = first.or(present).filter(|_| self.modes.is_empty() && self.dialogs.is_empty()) {
            self.windows.reveal(&path);
            self.tab = Screen::Windows;
        }
        let counted = |description, is_meant: fn(&Skip) -> bool| {
            let number = skipped.iter().filter(|(_, skip)| is_meant(skip)).count();
            (number > 0).then(|| format!("; {number} {description}"))
        };
        let is_waiting = !added.is_empty() && self.windows.shown().any(|shown| !shown.entry().window.is_reviewed);
        let rest = [
            counted("already there", |skip| matches!(skip, Skip::Present(_))),
            (!updated.entries.is_empty()).then(|| format!("; {} relabelled", updated.entries.len())),
            counted("withdrawn", |skip| matches!(skip, Skip::Withdrawn(_))),
            counted("in the trash", |skip| matches!(skip, Skip::Discarded(_))),
            counted("of the files had none", |skip| matches!(skip, Skip::NothingFound)),
            is_waiting
                .then(|| self.keys.fill(". Press <label-queue> to review them: no model learns from them until then")),
        ];
        let description = format!("Added {}", count(added.len(), "window"));
        self.show_notice(format!("{description}{}", String::from_iter(rest.into_iter().flatten())));
        description
    }

    fn import_arrivals(&mut self, mut paths: Vec<PathBuf>) {
        paths.retain(|path| !path.canonicalize().is_ok_and(|path| self.sent_files.remove(&path)));
        let import = Import { finder: lancet_building::openings::find, ..Inbox::import(self.context.seed) };
        if !paths.is_empty() {
            let task = Task::counting(move |workspace, report| {
                Ok(TaskResult::InboxImported(import.run(workspace, &paths, report)?))
            });
            self.start(task).unwrap_or_else(|fault| self.show_fault(fault));
        }
    }

    /// The user did not ask for this import, so it opens no dialog, and moves the cursor only if they are away.
    fn show_arrivals(&mut self, Imported { added, skipped, faults, .. }: Imported, first: Option<PathBuf>) -> bool {
        let is_at_rest = self.dialogs.is_empty()
            && self.modes.is_empty()
            && self.windows.marked().is_empty()
            && !self.windows.is_typing;
        let is_away = is_at_rest && self.last_key.is_none_or(|time| time.elapsed() > AWAY);
        let remarks =
            skipped.iter().filter(|_| added.is_empty()).map(|(path, skip)| format!("{}: {skip}", path.display()));
        let mut sentences = Vec::from_iter(remarks.chain(faults.iter().map(|(_, fault)| fault.to_string())).take(2));
        if let Some(path) = first {
            if is_away {
                self.windows.reveal(&path);
            }
            let advice = self.keys.fill(if is_away {
                "<accept> accepts, <trash> trashes"
            } else {
                "<next-dataset> leads there"
            });
            sentences.insert(
                0,
                format!("{} arrived in the inbox dataset. In Windows, {advice}", count(added.len(), "window")),
            );
        }
        if !sentences.is_empty() {
            self.show_notice(sentences.join(". "));
        }
        true
    }

    fn show_rescue(&mut self, Rescued { drawings, samples }: Rescued, path: Option<PathBuf>) -> bool {
        path.into_iter().for_each(|path| self.windows.reveal(&path));
        let found = [(drawings, "drawing"), (samples, "kept sample")].into_iter().filter(|&(number, _)| number > 0);
        let found = Vec::from_iter(found.map(|(number, noun)| count(number, noun))).join(" and ");
        if !found.is_empty() {
            let advice = self.keys.fill("<accept> accepts, <edit> edits");
            self.show_notice(format!("The inbox dataset has {found} that you left unsaved. {advice}"));
        }
        true
    }

    /// For work that succeeded, but lost or changed something.
    pub(super) fn show_warnings(&mut self, caveats: impl Iterator<Item = String>) {
        let caveats = Vec::from_iter(caveats);
        caveats.iter().for_each(|caveat| self.log(caveat.clone()));
        if !caveats.is_empty() {
            self.faults.push_back(Page::new("Done, with remarks", caveats));
            self.held_events.clear();
        }
    }
}
