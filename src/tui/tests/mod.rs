//! The workbench driven by keys and the mouse, and read back from the screen.

mod building;
mod console;
mod curating;
mod learning;
mod leaving;
mod models;
mod monkey;
mod outputs;
mod refitting;
mod screens;
mod sending;
mod sharing;
mod voxelising;

use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use lancet_app::commands::train;
use lancet_app::guides;
use lancet_app::jobs::{self, Run};
use lancet_app::run;
use lancet_blocks::launcher::DataFolders;
use lancet_learn::nn::DeviceChoice;
use lancet_parts::dataset::{Catalogue, Entry, Inbox};
use lancet_support::files;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use tempfile::TempDir;

use super::keys::Key;
use super::watch::RunsMonitor;
use super::work::Message;
use super::*;

const WHEEL: &[u8] = include_bytes!("../../../schematics/examples/four-spoked-wheel.schem");

struct Bench {
    app: App,
    wakes: Receiver<Message>,
    waker: Waker,
    size: [u16; 2],
    workspace: Workspace,
    folder: Rc<TempDir>,
    /// No thread watches the folders here, so that nothing arrives between two keys.
    runs: RunsMonitor,
    inbox: Inbox,
}

impl Bench {
    fn new() -> Self {
        Self::with(Painter::new(Colours::True, None), |_| ())
    }

    /// It opens on a workspace that has been `prepared`.
    fn with(painter: Painter, prepare: impl FnOnce(&Workspace)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(folder.path());
        // The screens are easier to follow with the windows of one size.
        let mut windows = lancet_parts::dataset::starter::entries("window");
        windows.retain(|entry| !entry.window.labels.contains_key("post"));
        Catalogue::snapshot(&windows, &workspace.data()).unwrap();
        prepare(&workspace);
        Self::open(folder.into(), painter)
    }

    /// A second workbench on its workspace.
    fn another(&self) -> Self {
        Self::open(self.folder.clone(), Painter::new(Colours::True, None))
    }

    fn open(folder: Rc<TempDir>, painter: Painter) -> Self {
        let (sender, wakes) = channel();
        let (workspace, waker) = (Workspace::new(folder.path()), Waker::new(sender));
        let data_folders = DataFolders::under(&folder.path().join("home"));
        let context =
            Context { workspace: workspace.clone(), seed: 0, threads: None, device: DeviceChoice::Cpu, data_folders };
        let app = App::new(context, painter, waker.clone()).unwrap();
        let inbox = Inbox::open(workspace.clone());
        let mut bench =
            Self { app, wakes, waker, size: [120, 36], workspace, folder, runs: RunsMonitor::default(), inbox };
        bench.look_at_runs();
        bench
    }

    fn look_at_runs(&mut self) {
        if let Some(update) = self.runs.look(&self.workspace) {
            self.waker.announce(TaskResult::Runs(update));
            self.wakes.try_iter().for_each(|message| _ = self.app.wake(message).unwrap());
        }
    }

    fn send(&mut self, event: Event) {
        self.app.wake(Message::Input(Ok(event))).unwrap();
    }

    /// Types `keys` all at once, with named ones in braces, and returns the screen when all has settled.
    fn after(&mut self, keys: &str) -> String {
        let mut letters = keys.chars();
        while let Some(letter) = letters.next() {
            let key = match letter {
                '{' => String::from_iter(letters.by_ref().take_while(|&c| c != '}')).parse::<Key>().unwrap().into(),
                '\n' => KeyCode::Enter.into(),
                '\t' => KeyCode::Tab.into(),
                letter => KeyCode::Char(letter).into(),
            };
            self.send(Event::Key(key));
        }
        let buffer = self.settled();
        let row = |cells: &[ratatui::buffer::Cell]| {
            String::from_iter(cells.iter().map(|cell| cell.symbol())).trim_end().to_owned()
        };
        Vec::from_iter(buffer.content.chunks(usize::from(self.size[0]).max(1)).map(row)).join("\n")
    }

    fn settled(&mut self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size[0], self.size[1])).unwrap();
        loop {
            let buffer = terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone();
            let is_idle = self.waker.workers.is_idle();
            let first = self.wakes.recv_timeout(Duration::from_millis(if is_idle { 0 } else { 2 })).ok();
            if is_idle && first.is_none() {
                return buffer;
            }
            for wake in first.into_iter().chain(self.wakes.try_iter()) {
                self.app.wake(wake).unwrap();
            }
        }
    }

    #[track_caller]
    fn shows(&mut self, keys: &str, words: &[&str]) {
        let screen = self.after(keys);
        assert!(words.iter().all(|word| screen.contains(word)), "{words:?} after {keys:?} in:\n{screen}");
    }

    /// As [`Self::shows`], once the workbench has seen what other processes did.
    #[track_caller]
    fn comes_to_show(&mut self, words: &str) {
        self.look_at_runs();
        // A file arrives once two looks have found it the same.
        self.waker.announce(TaskResult::Arrived([self.inbox.arrivals(), self.inbox.arrivals()].concat()));
        self.shows("", &[words]);
    }

    fn mouse(&mut self, kind: MouseEventKind, [column, row]: [u16; 2]) {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    }

    /// On the first place where `words` are shown.
    fn click(&mut self, button: MouseButton, words: &str) {
        let screen = self.after("");
        let found = screen
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some([line[..line.find(words)?].chars().count() as u16, row]));
        self.mouse(MouseEventKind::Down(button), found.unwrap_or_else(|| panic!("{words} in:\n{screen}")));
    }

    fn stored(&self) -> Vec<Entry> {
        Catalogue::stored(&self.workspace).unwrap().entries
    }

    fn window(&self, start_of_id: &str) -> lancet_parts::dataset::Window {
        self.stored().into_iter().find(|entry| entry.id.starts_with(start_of_id)).unwrap().window
    }

    /// Stitches a wall and finds its two windows, which are then on show.
    fn find_in_a_wall(&mut self) {
        self.shows("S\n", &["25×23×3", "Wrote"]);
        self.shows("{esc}fwall\n\t\t\t\tAda\n", &["Added 2 windows", "? wall-001"]);
    }
}

fn train(workspace: &Workspace) -> Run {
    let request =
        train::TrainRequest { datasets: Vec::new(), kind: "window".into(), preset: "post".into(), steps: Some(30) };
    let options = run::RunOptions {
        device: DeviceChoice::Cpu,
        queues: false,
        interrupt: &false.into(),
        observer: &mut |_| (),
        guides: &guides::Guides::default(),
    };
    jobs::start(workspace, &request.plan(workspace, drop).unwrap(), 0, options).unwrap().0
}

fn trained() -> Bench {
    Bench::with(Painter::new(Colours::True, None), |workspace| drop(train(workspace)))
}
