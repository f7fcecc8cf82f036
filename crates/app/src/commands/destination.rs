//! Where a command writes its one schematic.

use std::path::{Path, PathBuf};

use lancet_blocks::Structure;
use lancet_blocks::schematic::{self, Export, Exported};
use lancet_support::output::{Output, Overwrite};

use crate::error::Result;

pub(super) enum Destination<'a> {
    /// The user gave the name.
    Named(Output),
    /// Lancet chose the name, so a number is added to it if it is taken.
    Free(&'a Path),
}

impl<'a> Destination<'a> {
    /// Make it before the work, as it refuses a name that the user gave and that cannot be used.
    pub fn new(path: &'a Path, takes_free_name: bool, overwrite: Overwrite) -> Result<Self> {
        Ok(if takes_free_name { Self::Free(path) } else { Self::Named(schematic::output(path, overwrite)?) })
    }

    /// Returns the file that was written.
    pub fn write(&self, export: Export, structure: &Structure) -> Result<(PathBuf, Exported)> {
        Ok(match self {
            Self::Named(output) => (output.path().into(), export.write(output, structure)?),
            Self::Free(path) => export.write_unused(path, structure)?,
        })
    }
}
