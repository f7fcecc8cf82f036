//! What each action does that reaches beyond the screen on show.

use anyhow::{Context as _, Result, bail, ensure};
use lancet_app::commands::doctor::{DoctorRequest, FrontEndFacts};
use lancet_app::run::{Product, State};
use lancet_parts::dataset::{self, Catalogue, MAX_SIZE};
use lancet_support::text::dimensions;

use super::{App, Dialog, UndoStep};
use crate::tui::context::Context;
use crate::tui::dialogs::{CommandPalette, Page};
use crate::tui::keys::{Action, Keymap, Move, Screen, Way};
use crate::tui::requests::curation::{self, named};
use crate::tui::requests::{build, dream, refit, saving, schematics};
use crate::tui::screens::{DrawingSource, Editor, Mode, Queue, Shown, Viewer};
use crate::tui::window_list::WindowList;
use crate::tui::work::{Task, TaskResult};

impl App {
    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        let is_taken = match (self.modes.last_mut(), self.tab) {
            (Some(mode), _) => mode.act(action),
            (_, Screen::Runs) => self.runs.act(action),
            (_, Screen::Samples) => self.samples.act(action),
            (_, Screen::Model) => self.model.act(action),
            (_, Screen::Build) => self.build.act(action, &self.context.workspace),
            _ => self.windows.act(action),
        };
        if is_taken { Ok(()) } else { self.command(action) }
    }

    fn command(&mut self, action: Action) -> Result<()> {
        let Context { device, seed, .. } = self.context;
        if let (Action::Reroll, Some(Mode::Refit(screen))) = (action, self.modes.last()) {
            return self.start(refit::reroll(screen));
        }
        match (action, self.screen()) {
            (Action::Quit, _) => self.quit(),
            (Action::Help, screen) => self.dialogs.push(Dialog::Page(Page::help(screen))),
            (Action::Palette, screen) => self.dialogs.push(Dialog::Palette(CommandPalette::new(&self.keys, screen))),
            (Action::Messages, _) => {
                let lines = self
                    .messages
                    .iter()
                    .flat_map(|message| [message.as_str(), ""])
                    .chain(["Nothing came before this."]);
                self.dialogs.push(Dialog::Page(Page::new("Messages, the newest first", lines)));
            }
            (Action::Show(tab), _) => return self.show_tab(tab),
            (Action::NextScreen(way), _) => {
                return self.show_tab(Screen::TABS[way.round(self.tab as usize, Screen::TABS.len())]);
            }
            (Action::Ask(kind), _) => return self.open_form(kind),
            (Action::Back, Screen::Samples) if self.samples.chosen().is_some() => {
                return self.draw_samples(self.samples.adjusted(None));
            }
            (Action::Back, _) => self.leave(),
            (Action::Open, Screen::Build) => return self.start(build::enlarge(&self.build, &self.models)),
            (Action::Open, _) => return self.open(),
            (Action::Undo | Action::Redo, _) => return self.revert(action == Action::Redo),
            (Action::Send, _) => return self.send(),
            (Action::ChooseGame, _) => return self.find_games(None),

            (Action::Look(kind), _) => {
                let subject = self.windows.chosen().filter(|shown| !shown.item.is_trashed).map(Shown::entry);
                return self.show_list(
                    WindowList::of(kind, subject)
                        .context("Choose a window in a dataset to compare the others with.")?,
                );
            }
            (Action::Queue, _) => {
                self.targets("label")?;
                self.modes.extend(
                    Queue::new(self.windows.marked(), self.windows.shown(), &self.windows.cache).map(Mode::Queue),
                );
            }
            (Action::Answer(_) | Action::Accept, _) => return self.accept(action),
            (Action::Discard, screen) => {
                let result = if screen == Screen::Queue { TaskResult::Answered } else { TaskResult::Edited };
                return self.start(curation::trash(self.targets("trash")?, result));
            }
            (Action::Restore, _) => {
                let trashed = self.chosen_windows().into_iter().filter(|shown| shown.item.is_trashed);
                let ids = Vec::from_iter(trashed.map(|shown| shown.entry().full_id()));
                ensure!(
                    !ids.is_empty(),
                    self.keys
                        .fill("Only what is in the trash can be restored. <show-trash> shows that, and <undo> undoes.")
                );
                return self.start(curation::restore(ids));
            }
            (Action::Flip, _) => return self.start(curation::flip(self.target("flip")?)),
            (Action::Nudge, _) => return self.start(curation::locate(self.target("move")?, None)),
            (Action::Survey, _) => return self.start(curation::report(self.entries_shown())),
            (Action::Reload, _) => {
                return self
                    .start(Task::ordered(|workspace| Ok(TaskResult::Reloaded(Catalogue::load(workspace, &[])?))));
            }
            (Action::New, _) => self.modes.push(Mode::Editor(Editor::fresh())),
            (Action::Edit, _) => return self.edit(),

            (Action::Switch(way), Screen::Viewer) => return self.view_next(way),
            (Action::Go(step), Screen::Viewer) => {
                return self.view_next(if step == Move::Left { Way::Less } else { Way::More });
            }
            (Action::Sharers, _) => {
                let patch =
                    if let Some(Mode::Viewer(viewer)) = self.modes.last() { viewer.chosen_patch() } else { None };
                return self.show_list(WindowList::Patch(
                    patch.with_context(|| self.keys.fill("Choose a patch first: <patch-grid> shows the grid."))?,
                ));
            }

            (Action::Reroll, _) => return self.draw_samples(self.samples.rerolled()),
            (Action::Vary | Action::Generate, Screen::Editor) => return self.generate(action == Action::Vary),
            (Action::Vary, _) => return self.vary(),
            (Action::Adjust(way), Screen::Samples) => return self.draw_samples(self.samples.adjusted(Some(way))),
            (Action::Stop | Action::Resume, _) => return self.stop_or_resume(action == Action::Stop),
            (Action::Card, _) => {
                let run = self.run("describe")?;
                return self
                    .start(Task::ordered(move |_| Ok(TaskResult::Page(Page::new("Model card", run.card()?.lines())))));
            }
            (Action::Doctor | Action::Agreement, _) => {
                let request = DoctorRequest { agreement: action == Action::Agreement };
                let title = if request.agreement { "Agreement" } else { "Doctor" };
                let terminal = self.painter.describe();
                return self.start(Task::background(move |workspace| {
                    let keymap_fault = Keymap::read(&workspace.keys_file()).err().map(|fault| fault.to_string());
                    let result = request.run(workspace, device, seed, || FrontEndFacts { terminal, keymap_fault })?;
                    Ok(TaskResult::Page(Page::new(
                        title,
                        [result.lines(), result.warnings(), result.faults()].concat(),
                    )))
                }));
            }
            _ => {}
        }
        Ok(())
    }

    fn show_tab(&mut self, tab: Screen) -> Result<()> {
        self.tab = tab;
        if tab == Screen::Samples { self.refresh_samples() } else { Ok(()) }
    }

    fn show_list(&mut self, list: WindowList) -> Result<()> {
        let dataset = self.windows.dataset().cloned();
        self.start(Task::ordered(move |workspace| {
            Ok(TaskResult::Listed { found: list.look(workspace, dataset.as_ref())?, list })
        }))
    }

    /// With one of the queue's answers, or else with the suggested style if there is one.
    fn accept(&mut self, action: Action) -> Result<()> {
        let entries = self.targets("accept")?;
        let suggestion = if let [shown] = self.chosen_windows()[..] { shown.suggestion().cloned() } else { None };
        let (labels, description) = match (action, suggestion) {
            (Action::Answer(place), _) => {
                let Some(label) = self.queue().and_then(|queue| queue.answer(place)) else { return Ok(()) };
                (vec![label.clone()], format!("Labelled {} {label}", named(&entries)))
            }
            (_, Some(style)) => return self.start(curation::agree(entries[0].clone(), style)),
            _ => (Vec::new(), format!("Accepted {}", named(&entries))),
        };
        self.start(curation::accept(entries, labels, description))
    }

    fn revert(&mut self, is_redo: bool) -> Result<()> {
        let stack = if is_redo { &mut self.redo_stack } else { &mut self.undo_stack };
        let Some(UndoStep { description, change }) = stack.pop() else {
            self.notice = Some(format!("There is nothing to {}", if is_redo { "redo" } else { "undo" }));
            return Ok(());
        };
        let result = if is_redo { TaskResult::Redone } else { TaskResult::Undone };
        self.start(Task::ordered(move |workspace| Ok(dataset::undo(workspace, &change).map(|()| result(description))?)))
    }

    fn open(&mut self) -> Result<()> {
        match (self.modes.last(), self.tab) {
            (Some(Mode::Nudge(nudge)), _) => self.start(saving::recut(nudge)),
            (_, Screen::Model) => self.model.list().map_or(Ok(()), |list| self.show_list(list)),
            (_, Screen::Runs) => match (self.run_with_build(), self.runs.chosen()) {
                (Some(run), _) if run.settings.job.product() == Product::Plans => {
                    self.start(build::open_found(run.folder.clone()))
                }
                (Some(dream), _) => self.start(schematics::open(dream.result(), None, dream.settings.job.subject())),
                (_, Some(watched)) if watched.is_model() => self.show_tab(Screen::Model),
                (_, Some(watched)) if watched.run.settings.job.product() == Product::Build => {
                    self.start(dream::snapshot(watched.run.clone()))
                }
                _ => bail!("There is nothing to open until a run has finished."),
            },
            _ => {
                self.modes.extend(self.subject().map(|subject| Mode::Viewer(Viewer::new(subject))));
                Ok(())
            }
        }
    }

    /// In the viewer, to the next window or sample.
    fn view_next(&mut self, way: Way) -> Result<()> {
        let Some(Mode::Viewer(mut viewer)) = self.modes.pop() else { return Ok(()) };
        if viewer.subject.has_others {
            self.act(Action::Go(if way == Way::Less { Move::Left } else { Move::Right }))?;
            self.subject().into_iter().for_each(|subject| viewer.turn_to(subject));
        }
        self.modes.push(Mode::Viewer(viewer));
        Ok(())
    }

    fn edit(&mut self) -> Result<()> {
        let (build, original) = match (self.modes.last(), self.tab) {
            (Some(Mode::Viewer(viewer)), _) if viewer.subject.entry.is_none() => (
                viewer.subject.named_build.build.clone(),
                DrawingSource::Loose(viewer.subject.named_build.author.clone()),
            ),
            (_, Screen::Samples) => {
                let sample = self.samples.chosen().context("There is no sample to edit.")?.named_build();
                (sample.build, DrawingSource::Loose(sample.author))
            }
            _ => self.target("edit").map(|entry| (entry.window.upgraded(), DrawingSource::Window(entry.into())))?,
        };
        let size = dimensions(build.size());
        let limit = dimensions(MAX_SIZE);
        ensure!(
            dataset::fits(build.size()),
            "This build is {size}, and a window is at most {limit}. Import it to find its windows."
        );
        self.modes.push(Mode::Editor(Editor::new(build, original)));
        Ok(())
    }

    fn stop_or_resume(&mut self, stops: bool) -> Result<()> {
        let (verb, flags): (_, &[_]) = if stops { ("stop", &[]) } else { ("resume", &["--queue"]) };
        let run = self.run(verb)?;
        if self.runs.chosen().is_some_and(|watched| watched.progress.state == State::Running) && stops {
            self.notice = Some("Stopping at the next step…".into());
        }
        let arguments = [&["runs", verb], flags, &["--", &run.id]].concat().into_iter().map(Into::into).collect();
        self.start(Task::Command(arguments))
    }
}
