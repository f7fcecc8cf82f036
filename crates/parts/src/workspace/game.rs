//! The copy of the game that a workspace sends its builds to.

use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_blocks::launcher::{Instance, SavedWorld};

/// What the user answered, when asked for their game.
#[derive(Clone, Debug, PartialEq)]
pub enum GameChoice {
    /// Builds stay in the workspace.
    NoGame,
    /// `world` is the name of a folder in its `saves`. With none, an instance without mods gets builds in the world that
    /// was played last.
    Instance { folder: PathBuf, world: Option<String> },
}

/// The chosen game as it is now. Mods and versions may have changed since it was chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub instance: Instance,
    /// The one that gets structures, if mods do not get schematics instead.
    pub world: Option<SavedWorld>,
}

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("{0}: there is no game in this folder. Choose another with `lancet folders --game`")]
    NoInstance(PathBuf),
    #[error("{0}: there is no such world. Choose another with `lancet folders --world`")]
    NoSuchWorld(PathBuf),
    #[error("{0} has neither WorldEdit nor Litematica, and no world. Create a world in the game first")]
    NoWorld(String),
    #[error("{0} is from before 1.13, which Lancet cannot write for. Choose another game with `lancet folders --game`")]
    TooOld(String),
}

impl GameChoice {
    /// `None` if there is to be no game.
    pub fn find(&self) -> Result<Option<Game>, GameError> {
        let Self::Instance { folder, world } = self else { return Ok(None) };
        let instance = Instance::at(folder).ok_or_else(|| GameError::NoInstance(folder.clone()))?;
        let world = match world.as_ref().map(|name| folder.join("saves").join(name)) {
            Some(save) => Some(SavedWorld::at(&save).ok_or(GameError::NoSuchWorld(save))?),
            None if instance.tools.is_empty() => {
                Some(instance.worlds().into_iter().next().ok_or_else(|| GameError::NoWorld(instance.title()))?)
            }
            None => None,
        };
        let game = Game { instance, world };
        match game.version() {
            Some(version) if version < DataVersion::V1_13 => Err(GameError::TooOld(game.title())),
            _ => Ok(Some(game)),
        }
    }
}

impl Game {
    /// The one to write for. A game that is newer than Lancet's tables upgrades what it loads.
    pub fn version(&self) -> Option<DataVersion> {
        let version = self.world.as_ref().map_or(self.instance.version, |world| world.version);
        version.map(|version| version.min(DataVersion::NEWEST))
    }

    /// Such as `the world Flatland in Minecraft (Minecraft Launcher, 26.1)`.
    pub fn title(&self) -> String {
        let receiver = match &self.world {
            Some(world) => format!("the world {}", world.name),
            None => Vec::from_iter(self.instance.tools.iter().map(|tool| tool.name())).join(" and "),
        };
        format!("{receiver} in {}", self.instance.title())
    }
}
