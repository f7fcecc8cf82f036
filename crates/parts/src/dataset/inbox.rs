//! Noticing the schematics that are saved while the workbench is open.
//!
//! A file may be seen while it is being written, so it arrives only once two looks have found it the same.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::sources::schematics_at;
use super::{DatasetName, Edit, Import, ImportMode};
use crate::workspace::Workspace;

/// Each file's length and time of modification.
type Listing = HashMap<PathBuf, (u64, Option<SystemTime>)>;

pub struct Inbox {
    workspace: Workspace,
    /// Those that have been listed before.
    known_folders: Vec<PathBuf>,
    last: Listing,
    /// Files as they were when their folder was first listed, or when they arrived.
    settled: Listing,
}

impl Inbox {
    /// What is there already is left to an import that the user asks for.
    pub fn open(workspace: Workspace) -> Self {
        let mut inbox = Self { workspace, known_folders: Vec::new(), last: Listing::new(), settled: Listing::new() };
        inbox.arrivals();
        inbox
    }

    /// The game's folders, as the settings now name them, and the workspace's own. They need not exist.
    pub fn folders(&self) -> Vec<PathBuf> {
        // A mistake in the settings is reported where they are used.
        let tools = self.workspace.tool_folders().unwrap_or_default().into_iter().map(|(_, folder)| folder);
        tools.chain([self.workspace.schematics()]).collect()
    }

    /// The files that are new or saved again, and that have not changed since the last call.
    pub fn arrivals(&mut self) -> Vec<PathBuf> {
        let mut now = Listing::new();
        for folder in self.folders() {
            let listing = list(&folder);
            if !self.known_folders.contains(&folder) {
                self.settled.extend(listing.clone());
                self.known_folders.push(folder);
            }
            now.extend(listing);
        }
        let mut arrivals = Vec::new();
        for (path, state) in &now {
            if self.last.get(path) == Some(state) && self.settled.insert(path.clone(), *state) != Some(*state) {
                arrivals.push(path.clone());
            }
        }
        arrivals.sort();
        self.last = now;
        arrivals
    }

    /// Whether a file has been seen that has yet to arrive.
    pub fn is_settling(&self) -> bool {
        self.last.iter().any(|(path, state)| self.settled.get(path) != Some(state))
    }

    /// How arrivals are imported. Anything may be saved to these folders, so all of it waits for a review.
    pub fn import(seed: u64) -> Import {
        Import {
            finder: crate::find,
            dataset: DatasetName::inbox(),
            mode: ImportMode::Guess,
            region: None,
            facing: None,
            edit: Edit::default(),
            skips_exports: true,
            seed,
        }
    }
}

/// An empty file is left out: the game makes it first, and may take seconds to fill it.
fn list(folder: &Path) -> Listing {
    let with_state = |path: PathBuf| {
        let file = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?;
        Some((path, (file.len(), file.modified().ok())))
    };
    schematics_at(folder).unwrap_or_default().into_iter().filter_map(with_state).collect()
}
