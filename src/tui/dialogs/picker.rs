//! Choosing a file or a folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode};
use lancet_blocks::schematic;
use lancet_support::files;
use lancet_support::text::printable;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::Line;

use super::event::{DialogResult, key_code, list_move};
use super::form::typed_path;
use super::list::{draw_list, fuzzy_matches};
use super::listing::{EntryKind, FolderEntry, Listing, full_path, game_shortcuts, has_entries, list};
use super::preview::Preview;
use crate::tui::Context;
use crate::tui::deferred::{QUICK, Workers};
use crate::tui::input::TextInput;
use crate::tui::paint::{ACCENT, FAULT, QUIET};
use crate::tui::view::View;

/// For this long after a folder is opened, a key that acts on a line waits for the lines, so that one can type ahead.
/// After that it does nothing, so that a drive that never answers can still be left.
const TYPE_AHEAD: Duration = Duration::from_secs(2);

/// Folders are listed, and games looked for, on other threads.
pub struct FilePicker {
    title: String,
    /// Whether it lists a file.
    lists: fn(&Path) -> bool,
    workers: Workers,
    /// The games' folders, the workspace's and the user's downloads, which are always offered.
    shortcuts: Vec<FolderEntry>,
    /// Those of the launchers' games, for a user who has chosen none.
    games: Option<Receiver<Vec<FolderEntry>>>,
    /// What typed paths count from.
    base: PathBuf,
    /// The folder that is listed.
    folder: PathBuf,
    /// Empty while its listing is `awaited`.
    listed: Listing,
    awaited: Option<Receiver<Listing>>,
    asked_at: Instant,
    /// Where the cursor is to be when that comes.
    goal: Option<PathBuf>,
    /// Part of a name, or a path.
    input: TextInput,
    matches: Vec<usize>,
    cursor: usize,
    preview: Preview,
}

impl FilePicker {
    /// It opens in the folder of `last`, or else in the first of the game's folders and `schematics/` that has something.
    pub fn new(
        title: String,
        context: &Context,
        workers: Workers,
        last: Option<&Path>,
        lists: fn(&Path) -> bool,
    ) -> Self {
        let Context { workspace, data_folders, .. } = context;
        let tools = workspace.tool_folders().unwrap_or_default();
        let games = tools.is_empty().then(|| data_folders.clone());
        let games = games.map(|folders| workers.start(move || game_shortcuts(&folders)));
        let tools = tools.into_iter().map(|(tool, folder)| (format!("{tool:?}"), folder));
        let own = tools.chain([("schematics".into(), workspace.schematics())]);
        let mut shortcuts = Vec::from_iter(own.filter_map(|(name, folder)| FolderEntry::shortcut(&name, &folder)));
        let start = last
            .map(files::parent)
            .filter(|folder| folder.is_dir())
            .or_else(|| shortcuts.iter().map(|line| line.path.as_path()).find(|folder| has_entries(folder)))
            .unwrap_or(Path::new("."))
            .to_owned();
        let downloads = data_folders.joined(["Downloads"]);
        shortcuts.extend(downloads.filter_map(|folder| FolderEntry::shortcut("Downloads", &folder)));
        let mut picker = Self {
            title,
            lists,
            workers,
            shortcuts,
            games,
            base: PathBuf::new(),
            folder: PathBuf::new(),
            listed: Ok(Vec::new()),
            awaited: None,
            asked_at: Instant::now(),
            goal: None,
            input: TextInput::default(),
            matches: Vec::new(),
            cursor: 0,
            preview: Preview::default(),
        };
        picker.enter(&start);
        picker.goal = last.map(Path::to_owned);
        picker
    }

    /// `click` is the line under the mouse. A second click on one opens it.
    pub fn handle(&mut self, event: &Event, click: Option<usize>) -> DialogResult<PathBuf> {
        let opens_line = matches!(key_code(event), Some(KeyCode::Enter | KeyCode::Tab | KeyCode::Right));
        if opens_line || list_move(event).is_some() {
            self.receive_listing(TYPE_AHEAD.saturating_sub(self.asked_at.elapsed()));
        }
        let is_blank = self.input.text().is_empty();
        let chosen = self.chosen().map(|line| (line.kind, line.path.clone()));
        match (key_code(event), list_move(event), chosen) {
            (Some(KeyCode::Esc), ..) => return DialogResult::Cancelled,
            (Some(KeyCode::Enter), ..) if self.typed_file().is_some() => {
                return self.typed_file().map_or(DialogResult::Open, DialogResult::Chosen);
            }
            (code, _, Some((kind, path))) if code == Some(KeyCode::Enter) || click == Some(self.cursor) => match kind {
                EntryKind::Folder if !schematic::is_world(&path) => self.enter(&path),
                _ => return DialogResult::Chosen(path),
            },
            (Some(KeyCode::Tab | KeyCode::Right), _, Some((EntryKind::Folder, path))) => self.enter(&path),
            (Some(KeyCode::Backspace | KeyCode::Left), ..) if is_blank => {
                let left = self.folder.clone();
                self.enter(left.parent().unwrap_or(&left));
                self.goal = Some(left);
            }
            (_, Some(step), _) => self.cursor = step.from(self.cursor, self.matches.len(), [1, 10]),
            _ if event.is_mouse() => self.cursor = click.unwrap_or(self.cursor),
            _ => {
                self.input.handle(event);
                self.goal = None;
                self.refilter();
            }
        }
        DialogResult::Open
    }

    fn chosen(&self) -> Option<&FolderEntry> {
        self.listed.as_ref().ok()?.get(*self.matches.get(self.cursor)?)
    }

    /// A relative path counts from the listed folder. If nothing is there, it counts from the current folder.
    fn resolved(&self, path: &Path) -> PathBuf {
        Some(self.base.join(path)).filter(|near| near.exists() || !path.exists()).unwrap_or_else(|| path.into())
    }

    fn typed_file(&self) -> Option<PathBuf> {
        Some(self.resolved(&typed_path(self.input.text()))).filter(|path| path.is_file())
    }

    fn go_to(&mut self, path: &Path) {
        let is_it = |&index: &usize| {
            self.listed
                .as_ref()
                .is_ok_and(|lines| lines[index].kind != EntryKind::WholeFolder && lines[index].path == path)
        };
        self.cursor = self.matches.iter().position(is_it).unwrap_or(self.cursor);
    }

    fn enter(&mut self, folder: &Path) {
        self.base = full_path(folder);
        self.folder = PathBuf::new();
        self.goal = None;
        self.input = TextInput::default();
        self.refilter();
    }

    /// What comes before the last slash is a folder to list, and the rest is part of a name.
    fn refilter(&mut self) {
        let text = self.input.text().trim().trim_matches(['\'', '"']).to_owned();
        let (inside, name) = text.split_at(text.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        let folder = if inside.is_empty() { self.base.clone() } else { self.resolved(&typed_path(inside)) };
        if folder != self.folder {
            self.folder = folder.clone();
            self.listed = Ok(Vec::new());
            let lists = self.lists;
            self.awaited = Some(self.workers.start(move || list(&folder, lists)));
            self.asked_at = Instant::now();
        }
        let lines = self.listed.as_deref().unwrap_or_default();
        self.matches = fuzzy_matches(name, &Vec::from_iter(lines.iter().map(|line| line.name.clone())));
        self.matches.retain(|&index| name.is_empty() || lines[index].kind != EntryKind::WholeFolder);
        // The cursor starts below the two lines that every folder has.
        let first =
            |kind| lines.iter().skip(2).position(|line| line.kind == kind && line.path.parent() == Some(&self.folder));
        self.cursor = first(EntryKind::File)
            .or(first(EntryKind::Folder))
            .filter(|_| text.is_empty())
            .map_or(0, |index| index + 2);
    }

    fn receive_listing(&mut self, timeout: Duration) {
        let Some(listing) = self.awaited.as_ref().and_then(|awaited| awaited.recv_timeout(timeout).ok()) else {
            return;
        };
        self.awaited = None;
        self.listed = listing;
        self.offer(self.shortcuts.clone());
        if let Some(goal) = self.goal.take() {
            self.go_to(&goal);
        }
    }

    /// The cursor stays on its line.
    fn receive_games(&mut self) {
        let Some(found) = self.games.as_ref().and_then(|games| games.try_recv().ok()) else { return };
        self.shortcuts.extend(found.clone());
        if self.awaited.is_none() {
            let chosen = self.matches.get(self.cursor).copied();
            self.offer(found);
            self.cursor = self.matches.iter().position(|&index| Some(index) == chosen).unwrap_or(0);
        }
    }

    /// Ends the list with those of `shortcuts` that lead elsewhere.
    fn offer(&mut self, shortcuts: Vec<FolderEntry>) {
        if let Ok(lines) = &mut self.listed {
            lines.extend(shortcuts.into_iter().filter(|line| line.path != self.folder));
        }
        self.refilter();
    }

    pub fn draw(&mut self, view: &mut View) {
        self.receive_listing(QUICK);
        self.receive_games();
        let screen = view.frame.area();
        let size = [screen.width.saturating_sub(6).min(120), screen.height.saturating_sub(6).min(34)].map(usize::from);
        let inside = view.dialog(&self.title, "Enter choose · ← up a folder · Esc cancel", size);
        let [path, top, below] =
            Layout::vertical([Constraint::Length(1), Constraint::Length(2), Constraint::Fill(1)]).areas(inside);
        let folder = Line::styled(printable(&self.folder.display().to_string()), ACCENT);
        view.show(if folder.width() > path.width.into() { folder.right_aligned() } else { folder }, path);
        self.input.draw(view, top, "type part of a name, or a path; or drop a file here", true);
        let [left, right] = Layout::horizontal([Constraint::Fill(4), Constraint::Fill(5)]).spacing(2).areas(below);
        match &self.listed {
            Err(fault) => view.remark(below, fault, FAULT),
            Ok(_) if self.awaited.is_some() => view.remark(below, "Reading…", QUIET),
            Ok(_) if self.matches.is_empty() => view.remark(below, "Nothing here is called that.", QUIET),
            Ok(lines) => draw_list(view, left, self.cursor, self.matches.len(), |index| {
                let FolderEntry { kind, name, .. } = &lines[self.matches[index]];
                Line::styled(printable(name), if *kind == EntryKind::File { Default::default() } else { ACCENT })
            }),
        }
        if let Some(path) = self.chosen().map(|line| line.path.clone()) {
            self.preview.draw(view, right, path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use lancet_blocks::launcher::DataFolders;
    use lancet_learn::nn::DeviceChoice;
    use lancet_parts::workspace::Workspace;

    use super::*;

    #[test]
    fn keys_are_answered_while_a_drive_is_not() {
        static DRIVE: Mutex<()> = Mutex::new(());
        let folder = tempfile::tempdir().unwrap();
        let [first, last] = ["a.schem", "b.schem"].map(|name| full_path(folder.path()).join(name));
        [&first, &last].map(|path| files::write(path, b"")).into_iter().for_each(Result::unwrap);
        let context = Context {
            workspace: Workspace::new(folder.path()),
            seed: 0,
            threads: None,
            device: DeviceChoice::Cpu,
            data_folders: DataFolders::under(folder.path()),
        };
        let press = |picker: &mut FilePicker, code: KeyCode| picker.handle(&Event::Key(code.into()), None);

        let stalled = DRIVE.lock().unwrap();
        let lists = |_: &Path| DRIVE.lock().is_ok();
        let mut picker = FilePicker::new(String::new(), &context, Workers::new(|| ()), Some(&last), lists);
        assert!(matches!(press(&mut picker, KeyCode::Down), DialogResult::Open));
        assert!(matches!(press(&mut picker, KeyCode::Esc), DialogResult::Cancelled));

        drop(stalled);
        picker.receive_listing(Duration::MAX);
        assert!(matches!(press(&mut picker, KeyCode::Enter), DialogResult::Chosen(path) if path == last));
    }
}
