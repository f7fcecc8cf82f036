//! Finding the window files of a workspace, and giving each an id.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Assignment, Error, Window, starter};
use crate::files;
use crate::workspace::Workspace;

/// The name of one folder under `data/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatasetName(String);

impl DatasetName {
    pub(super) fn folder(&self, workspace: &Workspace) -> PathBuf {
        workspace.data().join(&self.0)
    }
}

impl FromStr for DatasetName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim();
        if name.is_empty() || name.starts_with('.') || name.contains(|c: char| c.is_control() || "/\\:".contains(c)) {
            return Err("a dataset's name is a folder's: not empty, without / \\ or :, and not starting with a dot");
        }
        Ok(Self(name.into()))
    }
}

impl fmt::Display for DatasetName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The file's stem, or `dataset/stem` where two datasets share the stem.
    pub id: String,
    pub dataset: DatasetName,
    pub path: PathBuf,
    pub window: Window,
}

#[derive(Debug, Default)]
pub struct Catalogue {
    pub entries: Vec<Entry>,
    /// Files that could not be read. They do not keep the rest from loading.
    pub faults: Vec<files::Error>,
}

impl Catalogue {
    /// The windows of `datasets`, or of every dataset if none is named.
    pub fn load(workspace: &Workspace, datasets: &[DatasetName]) -> Result<Self, Error> {
        let listed = list_or_start(workspace, datasets)?;
        if let Some(name) = datasets.iter().find(|&name| listed.iter().all(|file| file.dataset != *name)) {
            let mut known: Vec<_> = listed.iter().map(|file| file.dataset.to_string()).collect();
            known.dedup();
            return Err(Error::NoDataset { name: name.clone(), folder: workspace.data(), known: known.join(", ") });
        }
        Ok(Self::read(listed.into_iter().filter(|file| datasets.is_empty() || datasets.contains(&file.dataset))))
    }

    /// Whatever lies in `folder`, which is laid out as `data/` is.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        Ok(Self::read(list(folder)?))
    }

    /// Copies the windows into `folder`, laid out as `data/` is.
    pub fn snapshot(entries: &[Entry], folder: &Path) -> Result<(), Error> {
        let copy = |entry: &Entry| entry.window.write(&folder.join(&entry.dataset.0).join(files::name(&entry.path)));
        Ok(entries.iter().try_for_each(copy)?)
    }

    /// Every window of a snapshot, or the first fault: a model must not quietly lose its data.
    pub fn read_snapshot(folder: &Path) -> Result<Vec<Entry>, Error> {
        let Self { entries, faults } = Self::in_folder(folder)?;
        faults.into_iter().next().map_or(Ok(entries), |fault| Err(fault.into()))
    }

    pub fn find(&self, id: &str) -> Result<&Entry, Error> {
        let found = self.entries.iter().find(|entry| answers_to(id, &entry.id, &entry.dataset, &entry.path));
        found.ok_or_else(|| Error::NoWindow(id.into()))
    }

    fn read(listed: impl IntoIterator<Item = Listed>) -> Self {
        let mut catalogue = Self::default();
        for Listed { id, dataset, path } in listed {
            match Window::read(&path) {
                Ok(window) => catalogue.entries.push(Entry { id, dataset, path, window }),
                Err(fault) => catalogue.faults.push(fault),
            }
        }
        catalogue
    }
}

/// Changes the labels of the window called `id`: all of them, or none if one is refused.
pub fn relabel(workspace: &Workspace, id: &str, assignments: &[Assignment]) -> Result<Entry, Error> {
    let found =
        list_or_start(workspace, &[])?.into_iter().find(|file| answers_to(id, &file.id, &file.dataset, &file.path));
    let Listed { id, dataset, path } = found.ok_or_else(|| Error::NoWindow(id.into()))?;
    let _editing = lock(workspace)?;
    let window = Window::read_unchecked(&path)?.relabelled(assignments)?;
    window.write(&path)?;
    Ok(Entry { id, dataset, path, window })
}

/// Held from reading a file to replacing it, so that two processes lose no edit.
pub(super) fn lock(workspace: &Workspace) -> Result<std::fs::File, files::Error> {
    files::lock(&workspace.data().join(".lock"))
}

struct Listed {
    id: String,
    dataset: DatasetName,
    path: PathBuf,
}

fn qualified(dataset: &DatasetName, path: &Path) -> String {
    format!("{dataset}/{}", files::stem(path))
}

fn answers_to(asked: &str, id: &str, dataset: &DatasetName, path: &Path) -> bool {
    asked.trim() == id || asked.trim() == qualified(dataset, path)
}

/// Installs the starter set first, if the workspace has no windows or that set is `wanted`.
fn list_or_start(workspace: &Workspace, wanted: &[DatasetName]) -> Result<Vec<Listed>, files::Error> {
    let listed = list(&workspace.data())?;
    let starter = DatasetName(starter::NAME.into());
    let is_needed = listed.is_empty() || wanted.contains(&starter);
    if !is_needed || listed.iter().any(|file| file.dataset == starter) {
        return Ok(listed);
    }
    let _editing = lock(workspace)?;
    starter::install(&starter.folder(workspace))?;
    list(&workspace.data())
}

fn list(data: &Path) -> Result<Vec<Listed>, files::Error> {
    let mut listed = Vec::new();
    let mut uses = HashMap::<String, usize>::new();
    for folder in files::entries(data)?.into_iter().filter(|path| path.is_dir()) {
        for path in files::entries(&folder)?.into_iter().filter(|path| files::has_extension(path, "toml")) {
            *uses.entry(files::stem(&path)).or_default() += 1;
            listed.push(Listed { id: files::stem(&path), dataset: DatasetName(files::name(&folder)), path });
        }
    }
    for file in listed.iter_mut().filter(|file| uses[&file.id] > 1) {
        file.id = qualified(&file.dataset, &file.path);
    }
    Ok(listed)
}
