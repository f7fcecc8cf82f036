//! The files outside its folder that a run reads and writes.
//!
//! A run folder is made to be shared, so it names files without their folders. The full paths stay in the workspace.

mod delivery;
mod local;

use std::path::{Path, PathBuf};

use lancet_support::files;
use serde::{Deserialize, Serialize};

pub(crate) use self::delivery::Delivery;
pub(crate) use self::local::LocalRecord;
pub use self::local::WrittenFile;
use crate::error::Result;

/// What a run uses a path for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Build,
    Turntable,
    Picture,
    Image,
    Start,
    Textures,
    /// The guide with this index, if it is a folder and not a name on the hub.
    Guide(usize),
}

impl Role {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Build | Self::Turntable | Self::Picture)
    }
}

/// A job's settings, whose paths are absolute in memory and bare names in `run.toml`.
pub(crate) trait JobFiles: Sized {
    /// With each path replaced by what `replace` makes of it.
    fn map_paths(&self, replace: impl FnMut(Role, &Path) -> PathBuf) -> Self;

    /// Whether the user asked for the next free number, should the build's name be taken.
    fn no_clobber(&self) -> bool;

    fn paths(&self) -> Vec<(Role, PathBuf)> {
        let mut paths = Vec::new();
        self.map_paths(|role, path| {
            paths.push((role, path.into()));
            path.into()
        });
        paths
    }

    /// As `run.toml` stores it. A guide's folder becomes `./name`, which no name on the hub can be.
    fn without_folders(&self) -> Self {
        self.map_paths(|role, path| {
            let name = path.file_name().unwrap_or("unnamed".as_ref());
            if matches!(role, Role::Guide(_)) { format!("./{}", name.display()).into() } else { name.into() }
        })
    }
}

/// Whether a guide is named by its folder.
pub(crate) fn is_folder(model: &str) -> bool {
    model.starts_with("./") || Path::new(model).is_absolute()
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path).map_err(files::reading(path))?)
}
