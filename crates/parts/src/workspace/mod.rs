//! Where things lie in a workspace. Its folders are made when something is first written to them.

mod game;
mod settings;

use std::path::{Path, PathBuf};

use lancet_support::change::{Change, Recorder};
use lancet_support::files;

pub use game::{Game, GameChoice, GameError};

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    /// Tracks what is done to window files.
    recorder: Recorder,
}

impl Workspace {
    /// It need not exist. For a folder that the user typed, see [`Self::check_exists`].
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), recorder: Recorder::default() }
    }

    /// Any folder is a workspace, an empty one too. One that is missing was probably mistyped, and is not made.
    pub fn check_exists(&self) -> Result<(), files::Error> {
        if self.root.is_dir() { Ok(()) } else { Err(files::Error::NoWorkspace(self.root.clone())) }
    }

    /// What `work` returns, and what it did to window files. It may have done some of that and still failed.
    pub fn recording<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Change) {
        Recorder::collect(|recorder| work(&Self { root: self.root.clone(), recorder }))
    }

    pub(crate) fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Holds one folder for each dataset.
    pub fn data(&self) -> PathBuf {
        self.join("data")
    }

    pub fn schematics(&self) -> PathBuf {
        self.join("schematics")
    }

    /// Where the workbench saves pictures, unless told.
    pub fn pictures(&self) -> PathBuf {
        self.join("pictures")
    }

    pub fn presets(&self) -> PathBuf {
        self.join("models").join("presets")
    }

    /// The user's own palettes.
    pub fn materials(&self) -> PathBuf {
        self.join("models").join("materials")
    }

    /// The user's own styles of building.
    pub fn styles(&self) -> PathBuf {
        self.join("models").join("styles")
    }

    pub fn runs(&self) -> PathBuf {
        self.join("models").join("runs")
    }

    pub fn patch_store(&self) -> PathBuf {
        self.join("models").join("patches")
    }

    /// Laid out as [`Self::data`] is.
    pub fn trash(&self) -> PathBuf {
        self.data().join(".trash")
    }

    /// The ledger of withdrawn builders.
    pub fn withdrawals(&self) -> PathBuf {
        self.data().join(".withdrawn.toml")
    }

    /// Copies of the drawings and kept samples that are open in a workbench, or were when it was killed.
    pub fn unsaved(&self) -> PathBuf {
        self.data().join(".unsaved")
    }

    /// Held from reading a window file or the settings to replacing them.
    pub fn edit_lock(&self) -> PathBuf {
        self.data().join(".lock")
    }

    /// An empty file for each dream that was asked for here.
    pub fn permits(&self) -> PathBuf {
        self.join("models").join("permits")
    }

    /// A cache of what was last read from the window files.
    pub fn memos(&self) -> PathBuf {
        self.join("models").join("memos")
    }

    /// The paths that windows were imported from.
    pub fn sources(&self) -> PathBuf {
        self.join("models").join("sources.json")
    }

    /// The user's own key bindings.
    pub fn keys_file(&self) -> PathBuf {
        self.join("keys.toml")
    }

    /// Paths are shown to people, so `./data` is spelled `data`.
    fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        if self.root == Path::new(".") { name.as_ref().into() } else { self.root.join(name) }
    }
}
