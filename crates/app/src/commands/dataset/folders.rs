//! `folders`: which game builds are sent to.

use std::path::{Path, PathBuf};

use lancet_blocks::launcher::{DataFolders, Instance, Tool};
use lancet_parts::workspace::{Game, GameChoice, Workspace};
use lancet_support::files;

use crate::error::Result;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct FoldersRequest {
    /// An instance's name, the folder that holds its saves, `none` to keep builds here, or "" to be asked again
    #[arg(long, value_name = "NAME|DIR")]
    pub game: Option<String>,
    /// The world of that game that gets structures [default: its mods, or else the world that was played last]
    #[arg(long, value_name = "NAME")]
    pub world: Option<String>,
    /// WorldEdit's folder of schematics, if that is elsewhere, as on a server; or "" to forget it
    #[arg(long, value_name = "DIR")]
    pub worldedit: Option<String>,
    /// Litematica's, or "" to forget it
    #[arg(long, value_name = "DIR")]
    pub litematica: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum FoldersError {
    #[error("\"{typed}\" is neither an instance's name nor a game's folder. The instances are: {}", listed(known))]
    UnknownGame { typed: String, known: Vec<String> },
    #[error("several instances are called \"{typed}\". Give one of their folders: {}", listed(folders))]
    SeveralGames { typed: String, folders: Vec<String> },
    #[error("the game has no world \"{typed}\". Its worlds are: {}", listed(known))]
    UnknownWorld { typed: String, known: Vec<String> },
    #[error("no game is chosen, so there is no world to choose. Give --game as well")]
    WorldWithoutGame,
}

pub struct FoldersResult {
    pub game: Option<Game>,
    /// In the order of [`Tool::ALL`].
    pub folders: Vec<(Tool, Option<PathBuf>)>,
    /// All that were found.
    pub instances: Vec<Instance>,
    /// Why the chosen game cannot be sent to.
    pub warnings: Vec<String>,
}

impl FoldersRequest {
    pub fn run(&self, workspace: &Workspace, data_folders: &DataFolders) -> Result<FoldersResult> {
        let instances = data_folders.instances();
        if self.game.is_some() || self.world.is_some() {
            let choice = self.choice(workspace, &instances)?;
            choice.as_ref().map(GameChoice::find).transpose()?;
            workspace.set_game_choice(choice.as_ref())?;
        }
        for (tool, typed) in Tool::ALL.into_iter().zip([&self.worldedit, &self.litematica]) {
            if let Some(folder) = typed {
                workspace.set_tool_folder(tool, (!folder.trim().is_empty()).then_some(Path::new(folder)))?;
            }
        }
        let in_use = workspace.tool_folders()?;
        let folder = |tool| in_use.iter().find(|(own, _)| *own == tool).map(|(_, folder)| folder.clone());
        let game = workspace.game_choice()?.map_or(Ok(None), |choice| choice.find());
        Ok(FoldersResult {
            warnings: Vec::from_iter(game.as_ref().err().map(ToString::to_string)),
            game: game.unwrap_or_default(),
            folders: Tool::ALL.map(|tool| (tool, folder(tool))).into(),
            instances,
        })
    }

    fn choice(&self, workspace: &Workspace, instances: &[Instance]) -> Result<Option<GameChoice>> {
        let choice = match self.game.as_deref().map(str::trim) {
            None => workspace.game_choice()?,
            Some("") => None,
            Some(typed) if typed.eq_ignore_ascii_case("none") => Some(GameChoice::NoGame),
            Some(typed) => Some(GameChoice::Instance { folder: game_folder(typed, instances)?, world: None }),
        };
        let world = self.world.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
        match (choice, world) {
            (Some(GameChoice::Instance { folder, .. }), world) => {
                let world = world.map(|typed| world_folder(typed, &folder)).transpose()?;
                Ok(Some(GameChoice::Instance { folder, world }))
            }
            (_, Some(_)) => Err(FoldersError::WorldWithoutGame.into()),
            (choice, None) => Ok(choice),
        }
    }
}

fn game_folder(typed: &str, instances: &[Instance]) -> std::result::Result<PathBuf, FoldersError> {
    let named = Vec::from_iter(instances.iter().filter(|instance| is_called(&instance.name, typed)));
    match named[..] {
        [instance] => Ok(instance.folder.clone()),
        [] => Instance::at(&files::from_home(typed.into())).map(|instance| instance.folder).ok_or_else(|| {
            let known = instances.iter().map(|instance| instance.name.clone()).collect();
            FoldersError::UnknownGame { typed: typed.into(), known }
        }),
        _ => {
            let folders = named.iter().map(|instance| instance.folder.display().to_string()).collect();
            Err(FoldersError::SeveralGames { typed: typed.into(), folders })
        }
    }
}

/// By its name in the game's list, or else by its folder's. Of several that are called alike, the one played last.
fn world_folder(typed: &str, game: &Path) -> std::result::Result<String, FoldersError> {
    let worlds = Instance::at(game).map(|instance| instance.worlds()).unwrap_or_default();
    let folders = || worlds.iter().map(|world| files::name(&world.folder));
    let named = worlds.iter().zip(folders()).find(|(world, _)| is_called(&world.name, typed));
    named.map(|(_, folder)| folder).or_else(|| folders().find(|folder| is_called(folder, typed))).ok_or_else(|| {
        FoldersError::UnknownWorld {
            typed: typed.into(),
            known: worlds.iter().map(|world| world.name.clone()).collect(),
        }
    })
}

fn is_called(name: &str, typed: &str) -> bool {
    name.trim().to_lowercase() == typed.to_lowercase()
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "none that Lancet could find".into() } else { names.join(", ") }
}
