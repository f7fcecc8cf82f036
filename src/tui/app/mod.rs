//! The workbench's state, and how it is drawn.

mod commands;
mod forms;
mod input;
mod quitting;
mod results;
mod sampling;
mod selection;
mod sending;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use crossterm::event::Event;
use lancet_app::window_model::ModelLibrary;
use lancet_parts::dataset::{Catalogue, DatasetName};
use lancet_parts::workspace::GameChoice;
use lancet_support::change::Change;
use lancet_support::files;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position};

use super::backup::Backup;
use super::context::Context;
use super::dialogs::{CommandPalette, FilePicker, Form, Menu, Page, ReplaceDialog};
use super::keys::{Action, FormKind, Keymap, Screen};
use super::paint::Painter;
use super::requests::FormDialog;
use super::screens::{BuildScreen, Mode, ModelScreen, RunsScreen, Samples, Windows};
use super::view::{ClickTargets, View};
use super::window_cache::WindowCache;
use super::work::{Message, Task, TaskRunner, Waker};

/// How many notices and faults can be read again.
const MESSAGES: usize = 200;

enum Dialog {
    Page(Page),
    Palette(CommandPalette),
    Form(FormKind, FormDialog),
    /// Over the form that asked for `task`, if a form did.
    Replace(ReplaceDialog, Box<Task>),
    /// With the task that waits for the answer.
    Games(Menu<GameChoice>, Option<Box<Task>>),
    /// For the request that starts with a file, or else for a field of the form under it.
    Picker(Option<FormKind>, Box<FilePicker>),
}

/// An edit that can be undone or redone.
struct UndoStep {
    description: String,
    change: Change,
}

pub struct App {
    context: Context,
    keys: Keymap,
    painter: Painter,
    waker: Waker,
    tasks: TaskRunner,
    backup: Backup,

    tab: Screen,
    windows: Windows,
    runs: RunsScreen,
    samples: Samples,
    model: ModelScreen,
    build: BuildScreen,
    models: ModelLibrary,
    /// The screens that are open over the tab. The last is on show.
    modes: Vec<Mode>,
    dialogs: Vec<Dialog>,
    /// Each is shown, over everything, until it is dismissed.
    faults: VecDeque<Page>,
    /// Shown until the next key.
    notice: Option<String>,
    /// The newest first.
    messages: VecDeque<String>,

    undo_stack: Vec<UndoStep>,
    redo_stack: Vec<UndoStep>,
    /// Keys that wait for an edit to reach the disk.
    held_events: VecDeque<Event>,
    click_targets: ClickTargets,
    /// Where the mouse last was, with its button down.
    last_mouse: Position,
    last_click: Option<Action>,
    last_key: Option<Instant>,
    /// What was last typed into each form.
    last_forms: HashMap<FormKind, Form>,
    /// The form of a 3-D model that is being read. Only reading shows what it needs, so a failure brings the form back.
    awaited_form: Option<(FormKind, FormDialog)>,
    last_file: Option<PathBuf>,
    /// Files that were sent to the game. The inbox ignores them.
    sent_files: HashSet<PathBuf>,
    /// How many walls were stitched. Each gets the next seed.
    walls_stitched: u64,
    /// The action that was just refused because it would lose work. It goes through if the next key repeats it.
    warned_about: Option<Action>,
    /// How many times in a row the user has asked to quit. The second time does not wait for tasks.
    quit_requests: usize,
}

impl App {
    pub fn new(context: Context, painter: Painter, waker: Waker) -> Result<Self> {
        let Catalogue { entries, faults } = Catalogue::load(&context.workspace, &[])?;
        let mut app = Self {
            keys: Keymap::default(),
            painter,
            tasks: TaskRunner::new(context.clone(), waker.clone()),
            backup: Backup::new(&context.workspace),
            waker,
            tab: Screen::Windows,
            windows: Windows::new(WindowCache::new(&context.workspace, entries)),
            runs: RunsScreen::default(),
            samples: Samples::new(context.seed),
            model: ModelScreen::default(),
            build: BuildScreen::new(context.seed),
            models: ModelLibrary::new(context.device),
            modes: Vec::new(),
            dialogs: Vec::new(),
            faults: VecDeque::new(),
            notice: None,
            messages: VecDeque::new(),
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            held_events: VecDeque::new(),
            click_targets: ClickTargets::default(),
            last_mouse: Position::ORIGIN,
            last_click: None,
            last_key: None,
            last_forms: HashMap::new(),
            awaited_form: None,
            last_file: None,
            sent_files: HashSet::new(),
            walls_stitched: 0,
            warned_about: None,
            quit_requests: 0,
            context,
        };
        app.finish_loading(&faults);
        app.rescue().unwrap_or_else(|fault| app.show_fault(fault));
        Ok(app)
    }

    /// Opens on a building, unless the user has windows or runs of their own to come back to.
    pub fn welcome(&mut self) {
        let has_runs = files::entries(&self.context.workspace.runs()).is_ok_and(|runs| !runs.is_empty());
        if !has_runs && !self.tasks.is_busy() && self.windows.cache.datasets().iter().all(DatasetName::is_starter) {
            self.tab = Screen::Build;
            self.show_notice(self.keys.fill(
                "This is a chapel. <build-next> tries another building, <next-style> another style, and \
                <send-building> sends it to the game. <learn> learns your own style from a build. <help> lists the keys.",
            ));
        }
    }

    /// Reads the key bindings, and shows the `faults` of the window files that were just read.
    fn finish_loading(&mut self, faults: &[files::Error]) {
        self.windows.cache.measure_in_background();
        match Keymap::read(&self.context.workspace.keys_file()) {
            Ok(keys) => self.keys = keys,
            Err(fault) => self.show_fault(format!("{fault}. Until then the keys stay as they were")),
        }
        faults.iter().for_each(|fault| self.show_fault(fault));
    }

    /// Returns whether the screen may have changed.
    pub fn wake(&mut self, message: Message) -> std::io::Result<bool> {
        let is_stale = match message {
            Message::Input(event) => self.receive_input(event?),
            Message::Task(update) => {
                self.tasks.receive(update).is_none_or(|(change, result)| self.apply_result(change, result))
            }
            Message::Redraw => true,
        };
        while let Some(event) = self.held_events.pop_front_if(|_| !self.tasks.holds_keys()) {
            self.handle_input(&event);
        }
        if is_stale {
            self.back_up();
        }
        Ok(is_stale)
    }

    #[cfg(test)]
    pub fn cache(&self) -> &WindowCache {
        &self.windows.cache
    }

    fn screen(&self) -> Screen {
        self.modes.last().map_or(self.tab, Mode::screen)
    }

    fn start(&mut self, task: Task) -> Result<()> {
        if let Some(result) = self.tasks.start(task)? {
            self.apply_result(Change::default(), result);
        }
        Ok(())
    }

    fn show_notice(&mut self, notice: String) {
        self.log(notice.clone());
        self.notice = Some(notice);
    }

    /// Keys that were typed ahead are dropped, since the user had not seen the fault.
    fn show_fault(&mut self, fault: impl ToString) {
        self.log(fault.to_string());
        self.faults.push_back(Page::fault(fault.to_string()));
        self.held_events.clear();
    }

    fn log(&mut self, message: String) {
        self.messages.push_front(message);
        self.messages.truncate(MESSAGES);
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let parts = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [top, body, bottom] = Layout::vertical(parts).areas(frame.area());
        let screen = self.screen();
        let Self { context, keys, waker, painter, click_targets, .. } = self;
        click_targets.clear();
        let view = &mut View { frame, screen, context, keys, workers: &waker.workers, painter, click_targets };

        let trail = Vec::from_iter([self.tab].into_iter().chain(self.modes.iter().map(Mode::screen)));
        view.header(top, &trail, &self.tasks.activity().unwrap_or_else(|| self.runs.activity()));
        match (self.modes.last_mut(), self.tab) {
            (Some(mode), _) => mode.draw(view, body),
            (_, Screen::Runs) => self.runs.draw(view, body),
            (_, Screen::Samples) => self.samples.draw(view, body),
            (_, Screen::Model) => self.model.draw(view, body, &self.runs, &self.models),
            (_, Screen::Build) => self.build.draw(view, body, &self.models),
            _ => self.windows.draw(view, body),
        }
        view.footer(bottom);
        self.notice.iter().for_each(|notice| view.notice(body.union(bottom), notice));

        let waiting = self.faults.len().saturating_sub(1);
        match (self.faults.front_mut(), self.dialogs.last_mut()) {
            (Some(fault), _) if waiting > 0 => {
                fault.draw(view, &format!("Enter next ({waiting} more) · Esc close all"))
            }
            (Some(fault), _) => fault.draw(view, "Enter close"),
            (_, Some(Dialog::Page(page))) => page.draw(view, "Esc close"),
            (_, Some(Dialog::Palette(palette))) => palette.draw(view),
            (_, Some(Dialog::Form(_, dialog))) => dialog.form.draw(view),
            (_, Some(Dialog::Picker(_, picker))) => picker.draw(view),
            (_, Some(Dialog::Replace(dialog, _))) => dialog.draw(view),
            (_, Some(Dialog::Games(menu, _))) => menu.draw(view),
            (None, None) => {}
        }
        self.painter.finish(frame.buffer_mut(), &self.waker.workers);
    }
}
