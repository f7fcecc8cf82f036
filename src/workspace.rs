//! Where things lie in a workspace. Folders are made when something is first written to them.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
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

    pub fn presets(&self) -> PathBuf {
        self.join("models").join("presets")
    }

    pub fn runs(&self) -> PathBuf {
        self.join("models").join("runs")
    }

    pub fn patch_store(&self) -> PathBuf {
        self.join("models").join("patches")
    }

    /// Paths are shown to people, so `./data` is spelled `data`.
    fn join(&self, name: &str) -> PathBuf {
        if self.root == Path::new(".") { name.into() } else { self.root.join(name) }
    }
}
