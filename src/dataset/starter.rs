//! The model-authored starter dataset, embedded so that an installed binary works anywhere.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::files;

pub const NAME: &str = "starter";
static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/starter");

/// Fills `folder`, unless it already holds a window. A new folder is filled in one step.
pub fn install(folder: &Path) -> Result<(), files::Error> {
    if files::entries(folder)?.iter().any(|path| files::has_extension(path, "toml")) {
        return Ok(());
    }
    let attempt = || {
        let draft = tempfile::tempdir_in(files::parent(folder))?;
        FILES.extract(&draft)?;
        if !folder.exists() {
            return fs::rename(&draft, folder);
        }
        FILES.files().try_for_each(|file| fs::rename(draft.path().join(file.path()), folder.join(file.path())))
    };
    attempt().map_err(files::writing(folder))
}
