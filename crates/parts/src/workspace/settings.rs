//! A workspace's settings, in `lancet.toml`.

use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_blocks::launcher::{Instance, Tool};
use lancet_support::lock::Lock;
use lancet_support::{files, record};
use serde::Deserialize;

use super::{GameChoice, Workspace};

const FORMAT: u32 = 1;
const NO_GAME: &str = "none";

/// `lancet.toml`, which the user writes. It and each of its keys may be absent.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(rename = "format", default)]
    _format: u32,
    game_version: Option<String>,
    worldedit: Option<PathBuf>,
    litematica: Option<PathBuf>,
    /// The folder of an instance, or [`NO_GAME`].
    game: Option<PathBuf>,
    world: Option<String>,
}

impl Workspace {
    /// The release that exports are for: the one that the user has named, or else that of their game.
    pub fn game_version(&self) -> Result<Option<DataVersion>, files::Error> {
        let Some(name) = self.settings()?.game_version else {
            // A game that has gone is reported when something is sent to it.
            return Ok(self.game_choice()?.and_then(|choice| choice.find().ok()??.version()));
        };
        name.parse().map(Some).map_err(|fault| files::malformed(&self.settings_file(), fault))
    }

    /// `None` until the user has been asked.
    pub fn game_choice(&self) -> Result<Option<GameChoice>, files::Error> {
        let Settings { game, world, .. } = self.settings()?;
        Ok(game.map(|folder| match folder.as_os_str().eq_ignore_ascii_case(NO_GAME) {
            true => GameChoice::NoGame,
            false => GameChoice::Instance { folder: self.join(files::from_home(folder)), world },
        }))
    }

    /// With `None`, the user is asked again.
    pub fn set_game_choice(&self, choice: Option<&GameChoice>) -> Result<(), files::Error> {
        let (game, world) = match choice {
            None => (None, None),
            Some(GameChoice::NoGame) => (Some(NO_GAME.into()), None),
            Some(GameChoice::Instance { folder, world }) => (Some(spelled_whole(folder)?), world.clone()),
        };
        self.set(&[("game", game), ("world", world)])
    }

    /// Each tool's folder of schematics: the one that the user has named, or else the one in their game.
    pub fn tool_folders(&self) -> Result<Vec<(Tool, PathBuf)>, files::Error> {
        let instance = match self.game_choice()? {
            Some(GameChoice::Instance { folder, world: None }) => Instance::at(&folder),
            _ => None,
        };
        let mut folders = Vec::new();
        for tool in Tool::ALL {
            let in_game = instance.as_ref().filter(|own| own.tools.contains(&tool)).map(|own| own.folder_of(tool));
            folders.extend(self.tool_folder(tool)?.or(in_game).map(|folder| (tool, folder)));
        }
        Ok(folders)
    }

    /// The one that the user has named. A relative one counts from the workspace.
    pub fn tool_folder(&self, tool: Tool) -> Result<Option<PathBuf>, files::Error> {
        let Settings { worldedit, litematica, .. } = self.settings()?;
        let named = if tool == Tool::WorldEdit { worldedit } else { litematica };
        Ok(named.map(|folder| self.join(files::from_home(folder))))
    }

    /// Names a `tool`'s folder, which must exist, or forgets it.
    pub fn set_tool_folder(&self, tool: Tool, folder: Option<&Path>) -> Result<(), files::Error> {
        self.set(&[(tool.key(), folder.map(spelled_whole).transpose()?)])
    }

    /// Sets or removes keys. The file's other lines and comments stay.
    fn set(&self, values: &[(&str, Option<String>)]) -> Result<(), files::Error> {
        let path = self.settings_file();
        let _lock = Lock::wait(&self.edit_lock())?;
        let before = if path.exists() { files::read_text(&path)? } else { String::new() };
        let is_other = |line: &&str| values.iter().all(|(key, _)| line.split('=').next().map(str::trim) != Some(key));
        let mut text = String::from_iter(before.lines().filter(is_other).flat_map(|line| [line, "\n"]));
        for (key, value) in values {
            text.extend(value.as_deref().map(|value| format!("{key} = {}\n", toml::Value::from(value))));
        }
        record::parse::<Settings>(&path, &text, FORMAT)?;
        files::rewrite(&path, text.as_bytes())
    }

    pub fn settings_file(&self) -> PathBuf {
        self.join("lancet.toml")
    }

    fn settings(&self) -> Result<Settings, files::Error> {
        let path = self.settings_file();
        if path.exists() { record::read(&path, FORMAT) } else { Ok(Settings::default()) }
    }
}

/// The absolute path of a folder, which must exist.
fn spelled_whole(folder: &Path) -> Result<String, files::Error> {
    if !folder.is_dir() {
        return Err(files::Error::NoFolder(folder.into()));
    }
    Ok(std::path::absolute(folder).map_err(files::reading(folder))?.display().to_string())
}
