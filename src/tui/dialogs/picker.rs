//! Choosing a file or a folder.

use std::path::{Path, PathBuf};

use crossterm::event::{Event, KeyCode};
use lancet_blocks::schematic;
use lancet_support::files;
use lancet_support::text::printable;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::Line;

use super::event::{DialogResult, key_code, list_move};
use super::form::typed_path;
use super::list::{draw_list, fuzzy_matches};
use super::preview::Preview;
use crate::tui::Context;
use crate::tui::input::TextInput;
use crate::tui::paint::{ACCENT, FAULT, QUIET};
use crate::tui::view::View;

#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    /// The folder that is listed, as a choice.
    WholeFolder,
    Folder,
    File,
}

struct FolderEntry {
    kind: EntryKind,
    name: String,
    path: PathBuf,
}

pub struct FilePicker {
    title: String,
    /// Whether it lists a file.
    lists: fn(&Path) -> bool,
    /// The games' folders, the workspace's and the user's downloads, which are always offered.
    shortcuts: Vec<(String, PathBuf)>,
    /// What typed paths count from.
    base: PathBuf,
    /// The folder that is listed.
    folder: PathBuf,
    listed: Result<Vec<FolderEntry>, String>,
    /// Part of a name, or a path.
    input: TextInput,
    matches: Vec<usize>,
    cursor: usize,
    preview: Preview,
}

impl FilePicker {
    /// It opens in the folder of `last`, or else in the first of the game's folders and `schematics/` that has something.
    pub fn new(title: String, context: &Context, last: Option<&Path>, lists: fn(&Path) -> bool) -> Self {
        let workspace = &context.workspace;
        let tools = workspace
            .tool_folders()
            .unwrap_or_default()
            .into_iter()
            .map(|(tool, folder)| (format!("{tool:?}"), folder));
        let mut shortcuts = Vec::from_iter(tools.chain([("schematics".into(), workspace.schematics())]));
        shortcuts.retain(|(_, folder)| folder.is_dir());
        let first_with_files = shortcuts
            .iter()
            .map(|(_, folder)| folder.as_path())
            .find(|folder| files::entries(folder).is_ok_and(|all| !all.is_empty()));
        let start = last
            .map(files::parent)
            .filter(|folder| folder.is_dir())
            .or(first_with_files)
            .unwrap_or(Path::new("."))
            .to_owned();
        shortcuts.extend(other_places(context));
        let mut picker = Self {
            title,
            lists,
            shortcuts,
            base: PathBuf::new(),
            folder: PathBuf::new(),
            listed: Ok(Vec::new()),
            input: TextInput::default(),
            matches: Vec::new(),
            cursor: 0,
            preview: Preview::default(),
        };
        picker.enter(&start);
        last.into_iter().for_each(|path| picker.go_to(path));
        picker
    }

    /// `click` is the line under the mouse. A second click on one opens it.
    pub fn handle(&mut self, event: &Event, click: Option<usize>) -> DialogResult<PathBuf> {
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
                self.go_to(&left);
            }
            (_, Some(step), _) => self.cursor = step.from(self.cursor, self.matches.len(), [1, 10]),
            _ if event.is_mouse() => self.cursor = click.unwrap_or(self.cursor),
            _ => {
                self.input.handle(event);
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
        self.input = TextInput::default();
        self.refilter();
    }

    /// What comes before the last slash is a folder to list, and the rest is part of a name.
    fn refilter(&mut self) {
        let text = self.input.text().trim().trim_matches(['\'', '"']).to_owned();
        let (inside, name) = text.split_at(text.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        let folder = if inside.is_empty() { self.base.clone() } else { self.resolved(&typed_path(inside)) };
        if folder != self.folder {
            self.listed = self.list(&folder);
            self.folder = folder;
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

    fn list(&self, folder: &Path) -> Result<Vec<FolderEntry>, String> {
        if !folder.is_dir() {
            return Err(format!("{}: there is no such folder", folder.display()));
        }
        let line = |kind, name: String, path: &Path| FolderEntry { kind, name, path: path.into() };
        let (folders, mut others): (Vec<_>, Vec<_>) =
            files::entries(folder).map_err(|fault| fault.to_string())?.into_iter().partition(|path| path.is_dir());
        others.retain(|path| (self.lists)(path));
        let mut lines = vec![
            line(EntryKind::WholeFolder, "(this whole folder)".into(), folder),
            line(EntryKind::Folder, "../".into(), &folder.join("..")),
        ];
        lines.extend(others.iter().map(|path| line(EntryKind::File, files::name(path), path)));
        lines.extend(folders.iter().map(|path| line(EntryKind::Folder, format!("{}/", files::name(path)), path)));
        let elsewhere = self.shortcuts.iter().filter(|(_, path)| full_path(path) != folder);
        lines.extend(elsewhere.map(|(name, path)| line(EntryKind::Folder, format!("→ {name} folder"), path)));
        Ok(lines)
    }

    pub fn draw(&mut self, view: &mut View) {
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

/// Where a new user's files lie: with their downloads, and in their games, until they have chosen one.
fn other_places(context: &Context) -> Vec<(String, PathBuf)> {
    let has_chosen = context.workspace.tool_folders().is_ok_and(|folders| !folders.is_empty());
    let games = if has_chosen { Vec::new() } else { context.data_folders.instances() };
    let of_games = games.iter().flat_map(|game| {
        game.tools.iter().map(|&tool| (format!("{}: {}", game.name, tool.name()), game.folder_of(tool)))
    });
    let downloads = context.data_folders.joined(["Downloads"]).map(|folder| ("Downloads".into(), folder));
    of_games.chain(downloads).filter(|(_, folder)| folder.is_dir()).collect()
}

/// Absolute, and without `..`. On Windows a canonical path would start with `\\?\`, which nobody wants to read.
fn full_path(folder: &Path) -> PathBuf {
    if cfg!(windows) { std::path::absolute(folder) } else { folder.canonicalize() }.unwrap_or_else(|_| folder.into())
}
