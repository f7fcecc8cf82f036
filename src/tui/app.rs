//! The workbench's state, and how keys and finished tasks change it.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use anyhow::{Context as _, Result};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::text::Text;

use super::form::Form;
use super::keys::{self, Action, Request, Screen};
use super::requests::{self, Question};
use super::runs::Runs;
use super::samples::Samples;
use super::tasks::{Done, Task, Tasks};
use super::windows::Windows;
use super::{Colours, Context, chrome};
use crate::dataset::{Catalogue, Imported};
use crate::files;
use crate::schematic::Caveat;
use crate::text::count;

enum Dialog {
    Help,
    Question(Request, Question),
}

pub struct App {
    context: Context,
    colours: Colours,
    screen: Screen,
    windows: Windows,
    runs: Runs,
    samples: Samples,
    tasks: Tasks,
    dialog: Option<Dialog>,
    /// What was last typed into each form.
    answered: HashMap<Request, Form>,
    /// Shown until the next key.
    notice: Option<String>,
    /// Each is shown until it is dismissed.
    faults: VecDeque<String>,
    /// How many batches were sampled. Each gets the next seed.
    batches: u64,
    /// How often the user has asked to quit. The second time does not wait for tasks.
    quits: usize,
}

impl App {
    pub fn new(context: Context, colours: Colours) -> Result<Self> {
        let mut app = Self {
            context,
            colours,
            screen: Screen::Windows,
            windows: Windows::default(),
            runs: Runs::default(),
            samples: Samples::default(),
            tasks: Tasks::new(),
            dialog: None,
            answered: HashMap::new(),
            notice: None,
            faults: VecDeque::new(),
            batches: 0,
            quits: 0,
        };
        app.reload(None)?;
        app.faults.extend(app.runs.refresh(&app.context.workspace)?);
        Ok(app)
    }

    pub fn is_done(&self) -> bool {
        self.quits > usize::from(self.tasks.is_busy())
    }

    pub fn press(&mut self, key: KeyEvent) {
        self.notice = None;
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if key.code == KeyCode::Char('c') && has_control {
            self.quits += 1;
        } else if !self.faults.is_empty() {
            match key.code {
                KeyCode::Enter => drop(self.faults.pop_front()),
                KeyCode::Esc | KeyCode::Char('q') => self.faults.clear(),
                _ => {}
            }
        } else if let Some(dialog) = self.dialog.take() {
            if let Dialog::Question(request, question) = dialog {
                self.fill_in(request, question, key);
            }
        } else if let Some(action) = keys::action(self.screen, key.code).filter(|_| !has_control) {
            let outcome = self.act(action);
            self.faults.extend(outcome.err().map(|fault| fault.to_string()));
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Show(screen) => self.screen = screen,
            Action::NextScreen => self.screen = self.screen.next(),
            Action::Go(step) => match self.screen {
                Screen::Windows => self.windows.gallery.go(step),
                Screen::Runs => self.runs.go(step),
                Screen::Samples => self.samples.gallery.go(step),
            },
            Action::Dataset(step) => self.windows.switch(step),
            Action::Ask(request) => self.ask(request)?,
            Action::Stop => self.command_run("stop")?,
            Action::Resume => self.command_run("resume")?,
            Action::Reload => self.reload(None)?,
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Quit => self.quits += 1,
        }
        Ok(())
    }

    fn ask(&mut self, request: Request) -> Result<()> {
        let (context, gallery) = (&self.context, &self.samples.gallery);
        let mut question = match request {
            Request::Import => requests::import(context),
            Request::Convert => requests::convert(),
            Request::Label => requests::label(self.windows.chosen().context("There is no window to label.")?),
            Request::Train => requests::train(self.windows.dataset(), context.seed),
            Request::Sample => requests::sample(self.runs.model(), context.seed.wrapping_add(self.batches))?,
            Request::Dream => requests::dream(context, context.seed),
            Request::Export => {
                requests::export(context, gallery.chosen().iter().map(|tile| tile.build.clone()).collect())?
            }
            Request::ExportAll => {
                requests::export(context, gallery.tiles.iter().map(|tile| tile.build.clone()).collect())?
            }
        };
        // Both exports go to one folder, and one window's labels are no guide to the next's.
        let request = if request == Request::ExportAll { Request::Export } else { request };
        if let Some(earlier) = self.answered.get(&request).filter(|_| request != Request::Label) {
            question.form = question.form.recalling(earlier);
        }
        self.dialog = Some(Dialog::Question(request, question));
        Ok(())
    }

    /// The form stays open unless it is cancelled or its task starts.
    fn fill_in(&mut self, request: Request, mut question: Question, key: KeyEvent) {
        match key.code {
            KeyCode::Esc => return,
            KeyCode::Enter => match question.answer(&self.context).and_then(|task| self.start(task)) {
                Ok(()) => return drop(self.answered.insert(request, question.form)),
                Err(fault) => question.form.fault = Some(fault.to_string()),
            },
            _ => question.form.press(key),
        }
        self.dialog = Some(Dialog::Question(request, question));
    }

    fn start(&mut self, task: Task) -> Result<()> {
        let is_new_run = matches!(task, Task::Command(_));
        self.tasks.start(task, &self.context)?;
        if is_new_run {
            (self.screen, self.runs.is_expecting) = (Screen::Runs, true);
        }
        Ok(())
    }

    fn command_run(&mut self, verb: &str) -> Result<()> {
        let id = &self.runs.chosen().with_context(|| format!("There is no run to {verb}."))?.run.id;
        Ok(self.tasks.start(Task::Command(["runs", verb, "--", id].map(Into::into).into()), &self.context)?)
    }

    fn reload(&mut self, id: Option<&str>) -> Result<()> {
        let Catalogue { entries, faults } = Catalogue::load(&self.context.workspace, &[])?;
        self.faults.extend(faults.iter().map(ToString::to_string));
        self.windows.load(entries, id);
        Ok(())
    }

    /// Takes in what happened in the background. Returns whether the screen may have changed.
    pub fn tick(&mut self) -> bool {
        let mut has_news = false;
        while let Some(done) = self.tasks.finished() {
            let outcome = self.finish(done);
            self.faults.extend(outcome.err().map(|fault| fault.to_string()));
            has_news = true;
        }
        if has_news || self.runs.is_due() {
            let running = self.runs.running();
            // Unreadable runs were reported at the start, and would be again at every tick.
            let _ = self.runs.refresh(&self.context.workspace);
            has_news |= self.screen == Screen::Runs || self.runs.running() != running;
        }
        has_news
    }

    fn finish(&mut self, done: Done) -> Result<()> {
        match done {
            Done::Imported(Imported { added, repeats, caveats, faults }) => {
                caveats.iter().for_each(|(path, caveats)| self.warn(path, caveats));
                self.faults.extend(faults.iter().map(|(_, fault)| fault.to_string()));
                self.reload(added.first().or(repeats.first().map(|(_, id)| id)).map(String::as_str))?;
                let known =
                    if repeats.is_empty() { String::new() } else { format!("; {} already there", repeats.len()) };
                (self.screen, self.notice) =
                    (Screen::Windows, Some(format!("Added {}{known}", count(added.len(), "window"))));
            }
            Done::Converted(path, exported) => {
                self.warn(&path, &exported.caveats);
                self.notice = Some(format!("Wrote {}: {exported}", path.display()));
            }
            Done::Labelled(entry) => {
                self.notice = Some(format!("Saved {}", entry.path.display()));
                self.windows.update(*entry);
            }
            Done::Sampled { source, builds } => {
                (self.screen, self.samples) = (Screen::Samples, Samples::new(source, builds));
                self.batches += 1;
            }
            Done::Exported(paths) => {
                self.notice = paths.first().map(|first| {
                    let (written, folder) = (count(paths.len(), "file"), files::parent(first).display());
                    format!("Wrote {written} to {folder}. From WorldEdit's folder: //schem load {}", files::stem(first))
                });
            }
            Done::CommandEnded(last_words) => self.notice = last_words,
            Done::Failed(fault) => self.faults.push_back(fault),
        }
        Ok(())
    }

    fn warn(&mut self, file: &Path, caveats: &[Caveat]) {
        self.faults.extend(caveats.iter().map(|caveat| format!("{}: {caveat}", file.display())));
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let notice = self.notice.as_deref().map(|notice| chrome::wrapped(notice, frame.area().width.saturating_sub(2)));
        let notice = notice.unwrap_or_default();
        let parts = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(notice.len() as u16),
            Constraint::Length(1),
        ];
        let [top, body, status, bottom] = Layout::vertical(parts).areas(frame.area());
        let activity = match self.runs.running() {
            _ if self.tasks.is_busy() => "working…".into(),
            0 => String::new(),
            running => format!("{running} running"),
        };
        chrome::tabs(frame, top, self.screen, &activity);
        match self.screen {
            Screen::Windows => self.windows.draw(frame, body, self.colours),
            Screen::Runs => self.runs.draw(frame, body, self.colours),
            Screen::Samples => self.samples.draw(frame, body, self.colours),
        }
        frame.render_widget(Text::from_iter(notice), status.inner(Margin::new(1, 0)));
        chrome::footer(frame, bottom, self.screen);
        match (self.faults.front(), &self.dialog) {
            (Some(fault), _) => chrome::fault(frame, fault, self.faults.len() - 1),
            (None, Some(Dialog::Help)) => chrome::help(frame, self.screen),
            (None, Some(Dialog::Question(_, question))) => question.form.draw(frame),
            (None, None) => {}
        }
        self.colours.limit(frame.buffer_mut());
    }
}
