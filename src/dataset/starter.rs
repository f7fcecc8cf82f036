//! The model-authored starter dataset, embedded so that an installed binary works anywhere.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::files;

pub const NAME: &str = "starter";
static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/starter");

/// Fills `folder` in one step, unless it already holds something.
pub fn install(folder: &Path) -> Result<(), files::Error> {
    if !files::entries(folder)?.is_empty() {
        return Ok(());
    }
    let attempt = || {
        let draft = tempfile::tempdir_in(files::parent(folder))?;
        FILES.extract(&draft)?;
        if folder.exists() {
            fs::remove_dir(folder)?;
        }
        fs::rename(&draft, folder)
    };
    attempt().map_err(files::writing(folder))
}
