//! Where things lie in a workspace, and its settings. Folders are made when something is first written to them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files;
use crate::game::DataVersion;

const FORMAT: u32 = 1;

/// `lancet.toml`, which the user writes. It and each of its keys may be absent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(rename = "format", default)]
    _format: u32,
    game_version: Option<String>,
}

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

    /// The release that exports are for, if the user has chosen one.
    pub fn game_version(&self) -> Result<Option<DataVersion>, files::Error> {
        let path = self.join("lancet.toml");
        if !path.exists() {
            return Ok(None);
        }
        let Settings { game_version, .. } = files::parse_toml(&path, &files::read_text(&path)?, FORMAT)?;
        let parsed = game_version.map(|name| name.parse::<DataVersion>()).transpose();
        parsed.map_err(|fault| files::Error::Malformed { path, fault: fault.to_string() })
    }

    /// Paths are shown to people, so `./data` is spelled `data`.
    fn join(&self, name: &str) -> PathBuf {
        if self.root == Path::new(".") { name.into() } else { self.root.join(name) }
    }
}
