//! The workbench's state, and how keys change it.

mod curation;
mod news;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::text::Text;

use super::form::Form;
use super::keys::{self, Action, Request, Screen};
use super::page::Page;
use super::requests::{self, Question};
use super::runs::Runs;
use super::samples::Samples;
use super::tasks::{Task, Tasks};
use super::windows::Windows;
use super::{Colours, Context, chrome};
use crate::dataset::{Catalogue, Cut, Inbox};

enum Dialog {
    Help,
    Page(Page),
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
    /// How many batches were sampled and walls stitched. Each gets the next seed.
    batches: u64,
    /// How often the user has asked to quit. The second time does not wait for tasks.
    quits: usize,
    last_key: Option<Instant>,
    /// The ids in the trash of the windows that were deleted here, in order.
    discarded: Vec<String>,
    /// How many deletions are to be undone, once those under way have ended.
    undos: usize,
    /// Files that were sent to the game, and are no news when the inbox sees them.
    sent: HashSet<PathBuf>,
}

impl App {
    pub fn new(context: Context, colours: Colours) -> Result<Self> {
        let mut app = Self {
            tasks: Tasks::watching(Inbox::open(context.workspace.clone())),
            context,
            colours,
            screen: Screen::Windows,
            windows: Windows::default(),
            runs: Runs::default(),
            samples: Samples::default(),
            dialog: None,
            answered: HashMap::new(),
            notice: None,
            faults: VecDeque::new(),
            batches: 0,
            quits: 0,
            last_key: None,
            discarded: Vec::new(),
            undos: 0,
            sent: HashSet::new(),
        };
        app.reload(None)?;
        app.faults.extend(app.runs.refresh(&app.context.workspace)?);
        Ok(app)
    }

    pub fn is_done(&self) -> bool {
        self.quits > usize::from(self.tasks.is_busy())
    }

    pub fn press(&mut self, key: KeyEvent) {
        (self.notice, self.last_key) = (None, Some(Instant::now()));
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
            match (dialog, keys::action(self.screen, key.code)) {
                (Dialog::Question(request, question), _) => self.fill_in(request, question, key),
                (Dialog::Page(mut page), Some(Action::Go(step))) => {
                    page.go(step);
                    self.dialog = Some(Dialog::Page(page));
                }
                _ => {}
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
            Action::Look(sight) => self.look(sight)?,
            Action::Back => self.windows.put_lens_down(),
            Action::Accept => self.accept()?,
            Action::Discard => self.discard()?,
            Action::Restore => self.restore()?,
            Action::Survey => self.survey()?,
            Action::Card => self.show_card()?,
            Action::Send => self.send()?,
            Action::Stop => self.command_run("stop")?,
            Action::Resume => self.command_run("resume")?,
            Action::Reload => self.refresh(None)?,
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Quit => self.quits += 1,
        }
        Ok(())
    }

    fn ask(&mut self, request: Request) -> Result<()> {
        let (context, gallery) = (&self.context, &self.samples.gallery);
        let mut question = match request {
            Request::Import => requests::import(context, Cut::Whole),
            Request::Find => requests::import(context, Cut::Find),
            Request::Convert => requests::convert(),
            Request::Label => requests::label(self.chosen("label")?),
            Request::Filter => requests::filter(self.windows.dataset()),
            Request::Spreadsheet => requests::spreadsheet(self.windows.entries_shown()),
            Request::Split => requests::split(self.windows.dataset()),
            Request::Withdraw => requests::withdraw(self.windows.chosen().map(|shown| &shown.entry)),
            Request::Folders => requests::folders(context)?,
            Request::Stitch => {
                requests::stitch(context, self.windows.dataset(), context.seed.wrapping_add(self.batches))
            }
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

    /// Reads the windows again, and looks at them as before.
    fn refresh(&mut self, id: Option<String>) -> Result<()> {
        let Some(lens) = self.windows.lens().cloned() else { return self.reload(id.as_deref()) };
        self.reload(None)?;
        let id = id.or(self.windows.chosen().map(|shown| shown.entry.id.clone()));
        self.start(Task::look(&self.context, lens, self.windows.dataset().cloned(), id))
    }

    /// Takes in what happened in the background. Returns whether the screen may have changed.
    pub fn tick(&mut self) -> bool {
        let mut has_news = self.tasks.is_busy();
        while let Some(done) = self.tasks.finished() {
            let outcome = self.finish(done);
            self.faults.extend(outcome.err().map(|fault| fault.to_string()));
            has_news = true;
        }
        if self.undos > 0 && !self.tasks.is_busy() {
            self.undos -= 1;
            let outcome = self.restore();
            self.faults.extend(outcome.err().map(|fault| fault.to_string()));
        }
        if has_news || self.runs.is_due() {
            let running = self.runs.running();
            // Unreadable runs were reported at the start, and would be again at every tick.
            let _ = self.runs.refresh(&self.context.workspace);
            has_news |= self.screen == Screen::Runs || self.runs.running() != running;
        }
        has_news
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
        let running =
            Some(self.runs.running()).filter(|&running| running > 0).map(|running| format!("{running} running"));
        let activity = self.tasks.activity().or(running).unwrap_or_default();
        chrome::tabs(frame, top, self.screen, &activity);
        match self.screen {
            Screen::Windows => self.windows.draw(frame, body, self.colours),
            Screen::Runs => self.runs.draw(frame, body, self.colours),
            Screen::Samples => self.samples.draw(frame, body, self.colours),
        }
        frame.render_widget(Text::from_iter(notice), status.inner(Margin::new(1, 0)));
        chrome::footer(frame, bottom, self.screen);
        match (self.faults.front(), &mut self.dialog) {
            (Some(fault), _) => chrome::fault(frame, fault, self.faults.len() - 1),
            (None, Some(Dialog::Help)) => chrome::help(frame, self.screen),
            (None, Some(Dialog::Question(_, question))) => question.form.draw(frame),
            (None, Some(Dialog::Page(page))) => page.draw(frame),
            (None, None) => {}
        }
        self.colours.limit(frame.buffer_mut());
    }
}
