//! Finding the part that a user names: by its id in a dataset, or by its file.

use std::path::Path;

use lancet_blocks::{Direction, schematic};
use lancet_support::files;

use crate::dataset::{self, Catalogue, Cutter, Window, Withdrawals};
use crate::workspace::Workspace;

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("\"{0}\" is neither a window's id nor a file. `lancet list` shows the ids")]
    Unknown(String),
    #[error("\"{name}\" holds the work of {builder}, which is withdrawn. Name another, or see `lancet restore`")]
    Withdrawn { name: String, builder: String },
    #[error(transparent)]
    Dataset(#[from] dataset::Error),
}

pub struct PartLookup {
    catalogue: Catalogue,
    withdrawals: Withdrawals,
}

impl PartLookup {
    pub fn new(workspace: &Workspace) -> Result<Self, LookupError> {
        Ok(Self { catalogue: Catalogue::load(workspace, &[])?, withdrawals: Withdrawals::load(workspace)? })
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    pub(crate) fn is_withdrawn(&self, window: &Window) -> bool {
        self.withdrawals.owner_of(window).is_some()
    }

    /// A schematic is trimmed, and turned to face south.
    pub fn window(&self, name: &str) -> Result<Window, LookupError> {
        self.find(name, None, false)?.ok_or_else(|| LookupError::Unknown(name.into()))
    }

    /// As [`Self::window`], with the air that is to be filled in.
    pub fn half_drawn(&self, name: &str) -> Result<Window, LookupError> {
        self.find(name, None, true)?.ok_or_else(|| LookupError::Unknown(name.into()))
    }

    /// A schematic is not turned. A buttress is deeper than it is wide, which would mislead the guess of its facing.
    pub fn as_it_stands(&self, name: &str) -> Result<Option<Window>, LookupError> {
        self.find(name, Some(Direction::South), false)
    }

    fn find(&self, name: &str, facing: Option<Direction>, keeps_air: bool) -> Result<Option<Window>, LookupError> {
        let unless = |withdrawn: Option<&str>, window| match withdrawn {
            Some(builder) => Err(LookupError::Withdrawn { name: name.into(), builder: builder.into() }),
            None => Ok(Some(window)),
        };
        match self.catalogue.find(name) {
            Ok(entry) => unless(self.withdrawals.owner_of(&entry.window), entry.window.clone()),
            // A file is held to the same rule as an import.
            Err(_) if Path::new(name).is_file() => {
                let window = read(Path::new(name), facing, keeps_air)?;
                unless(self.withdrawals.barring(&window), window)
            }
            Err(_) => Ok(dataset::starter::built_in(name, &self.catalogue)),
        }
    }
}

fn read(path: &Path, facing: Option<Direction>, keeps_air: bool) -> Result<Window, dataset::Error> {
    if files::has_extension(path, "toml") {
        return Ok(Window::read(path)?);
    }
    Cutter { path, schematic: &mut schematic::read(path, None)?, is_boxed: keeps_air, facing }.whole()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Origin;
    use crate::{drawn, materialise};

    #[test]
    fn a_starter_part_is_found_in_a_workspace_that_has_only_its_own_windows() {
        let folder = tempfile::tempdir().unwrap();
        let own = Window::new(materialise(&drawn("### #.# ###")), Origin::Drawn);
        own.write(&folder.path().join("data/mine/own.toml")).unwrap();
        let lookup = PartLookup::new(&Workspace::new(folder.path())).unwrap();
        let sizes = ["great-saltire", "starter/great-saltire"].map(|id| lookup.window(id).unwrap().build.size());
        assert_eq!(sizes, [[7, 16, 1]; 2]);
        assert!(matches!(lookup.window("small-saltire"), Err(LookupError::Unknown(_))));
        assert!(!folder.path().join("data/starter").exists());
    }
}
