//! The copies of the game on this machine: each launcher's instances, with their versions, mods and worlds.
//!
//! Nothing here writes. A file that is missing or damaged only leaves something unknown.

mod instance;
#[cfg(test)]
mod tests;
mod world;

use std::env;
use std::path::{Path, PathBuf};

use lancet_support::files;
use serde_json::Value;

pub use self::instance::{Instance, Tool};
pub use self::world::SavedWorld;

/// Where programs keep their data, under the home folder. The environment may name others.
const DATA_FOLDERS: [&str; 7] = [
    "",
    "Documents",
    ".local/share",
    "Library/Application Support",
    ".var/app/com.mojang.Minecraft",
    ".var/app/org.prismlauncher.PrismLauncher/data",
    ".var/app/com.modrinth.ModrinthApp/data",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launcher {
    Official,
    Prism,
    Modrinth,
    CurseForge,
}

impl Launcher {
    pub fn name(self) -> &'static str {
        ["Minecraft Launcher", "Prism", "Modrinth", "CurseForge"][self as usize]
    }
}

/// The folders in which launchers keep their own.
#[derive(Clone, Debug, Default)]
pub struct DataFolders(Vec<PathBuf>);

impl DataFolders {
    pub fn of_user() -> Self {
        let named = ["APPDATA", "XDG_DATA_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        let usual = env::home_dir().map(|home| Self::under(&home)).unwrap_or_default();
        Self(usual.0.into_iter().chain(named).collect())
    }

    pub fn under(home: &Path) -> Self {
        Self(DATA_FOLDERS.map(|folder| home.join(folder)).into())
    }

    /// Each of `names` under each of the folders. They need not exist.
    pub fn joined<const N: usize>(&self, names: [&str; N]) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flat_map(move |folder| names.map(|name| folder.join(name).components().collect()))
    }

    /// The one that was played last comes first.
    pub fn instances(&self) -> Vec<Instance> {
        let official = self.joined([".minecraft", "minecraft"]).flat_map(official_folders);
        let prism = self.joined(["PrismLauncher"]).flat_map(prism_folders);
        let others =
            self.joined(["ModrinthApp/profiles", "com.modrinth.theseus/profiles", "curseforge/minecraft/Instances"]);
        let mut folders = Vec::from_iter(official.chain(prism).chain(others.flat_map(|all| subfolders(&all))));
        // Two names may lead to one folder.
        folders.sort_by_cached_key(|folder| folder.canonicalize().ok());
        folders.dedup_by_key(|folder| folder.canonicalize().ok());
        let mut instances = Vec::from_iter(folders.iter().filter_map(|folder| Instance::at(folder)));
        instances.sort_by_cached_key(|instance| std::cmp::Reverse(instance.last_played()));
        instances
    }
}

/// The launcher's own folder, and those that its profiles name.
fn official_folders(root: PathBuf) -> Vec<PathBuf> {
    let named = profiles(&root).into_iter().filter_map(|profile| Some(root.join(profile["gameDir"].as_str()?)));
    named.chain([root.clone()]).collect()
}

/// The official launcher's, from its folder.
fn profiles(root: &Path) -> Vec<Value> {
    json(&root.join("launcher_profiles.json"))["profiles"]
        .as_object()
        .into_iter()
        .flat_map(|all| all.values())
        .cloned()
        .collect()
}

fn prism_folders(root: PathBuf) -> Vec<PathBuf> {
    let instances = root.join(setting(&root.join("prismlauncher.cfg"), "InstanceDir=").unwrap_or("instances".into()));
    let game = |instance: &PathBuf| {
        ["minecraft", ".minecraft"].map(|name| instance.join(name)).into_iter().find(|game| game.is_dir())
    };
    subfolders(&instances).iter().filter_map(game).collect()
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    files::entries(folder).unwrap_or_default().into_iter().filter(|path| path.is_dir()).collect()
}

/// Null if it cannot be read.
fn json(path: &Path) -> Value {
    files::read_text(path).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// The rest of the first line of a file that starts with `key`.
fn setting(path: &Path, key: &str) -> Option<String> {
    let text = files::read_text(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim().trim_matches('"').into())
}
