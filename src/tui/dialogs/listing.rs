//! The lines of the file picker. Large folders and slow drives make these slow to find.

use std::path::{Path, PathBuf};

use lancet_blocks::launcher::DataFolders;
use lancet_support::files;

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    /// The folder that is listed, as a choice.
    WholeFolder,
    Folder,
    File,
}

#[derive(Clone)]
pub struct FolderEntry {
    pub kind: EntryKind,
    pub name: String,
    pub path: PathBuf,
}

/// A folder's lines, or why it has none.
pub type Listing = Result<Vec<FolderEntry>, String>;

impl FolderEntry {
    /// A line that leads to `folder` from anywhere, if that exists.
    pub fn shortcut(name: &str, folder: &Path) -> Option<Self> {
        folder.is_dir().then(|| Self {
            kind: EntryKind::Folder,
            name: format!("→ {name} folder"),
            path: full_path(folder),
        })
    }
}

/// The folder itself, its parent, the files that it `lists`, and its subfolders.
pub fn list(folder: &Path, lists: fn(&Path) -> bool) -> Listing {
    if !folder.is_dir() {
        return Err(format!("{}: there is no such folder", folder.display()));
    }
    let line = |kind, name: String, path: &Path| FolderEntry { kind, name, path: path.into() };
    let (folders, mut others): (Vec<_>, Vec<_>) =
        files::entries(folder).map_err(|fault| fault.to_string())?.into_iter().partition(|path| path.is_dir());
    others.retain(|path| lists(path));
    let mut lines = vec![
        line(EntryKind::WholeFolder, "(this whole folder)".into(), folder),
        line(EntryKind::Folder, "../".into(), &folder.join("..")),
    ];
    lines.extend(others.iter().map(|path| line(EntryKind::File, files::name(path), path)));
    lines.extend(folders.iter().map(|path| line(EntryKind::Folder, format!("{}/", files::name(path)), path)));
    Ok(lines)
}

/// Whether it holds anything that is not hidden. It reads no further than the first such.
pub fn has_entries(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|all| all.flatten().any(|entry| !files::name(&entry.path()).starts_with('.')))
}

/// The folders of the tools of every game that the launchers have.
pub fn game_shortcuts(data_folders: &DataFolders) -> Vec<FolderEntry> {
    let games = data_folders.instances();
    let tools = games.iter().flat_map(|game| game.tools.iter().map(move |&tool| (game, tool)));
    tools
        .filter_map(|(game, tool)| {
            FolderEntry::shortcut(&format!("{}: {}", game.name, tool.name()), &game.folder_of(tool))
        })
        .collect()
}

/// Absolute, and without `..`. On Windows a canonical path would start with `\\?\`, which nobody wants to read.
pub fn full_path(folder: &Path) -> PathBuf {
    if cfg!(windows) { std::path::absolute(folder) } else { folder.canonicalize() }.unwrap_or_else(|_| folder.into())
}
