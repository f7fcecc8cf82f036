//! One game folder, and what its files say of it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lancet_support::files;

use super::{Launcher, SavedWorld, json, profiles, setting, subfolders};
use crate::game::DataVersion;

/// A mod that loads schematics from a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    WorldEdit,
    Litematica,
}

impl Tool {
    pub const ALL: [Self; 2] = [Self::WorldEdit, Self::Litematica];

    pub fn name(self) -> &'static str {
        ["WorldEdit", "Litematica"][self as usize]
    }

    /// Its name in settings and in flags.
    pub fn key(self) -> &'static str {
        ["worldedit", "litematica"][self as usize]
    }

    /// Add-ons such as WorldEdit CUI and Litematica Printer have names that start alike.
    fn is_in_jar(self, jar: &Path) -> bool {
        let name = files::stem(jar).to_lowercase();
        let words = Vec::from_iter(name.split(|c: char| !c.is_ascii_alphabetic()));
        let names: &[_] = if self == Self::WorldEdit { &["worldedit"] } else { &["litematica", "forgematica"] };
        files::has_extension(jar, "jar")
            && words.iter().any(|word| names.contains(word))
            && !words.iter().any(|word| ["cui", "printer", "items"].contains(word))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// It holds `saves` and `mods`.
    pub folder: PathBuf,
    /// Unknown for a folder of the user's choosing.
    pub launcher: Option<Launcher>,
    pub name: String,
    /// The one that its launcher states, or else the one that it last ran.
    pub version: Option<DataVersion>,
    pub tools: Vec<Tool>,
}

impl Instance {
    /// `None` unless a launcher or the game has been at work in `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        let above = files::parent(folder);
        let is_played = ["options.txt", "saves", "mods"].iter().any(|name| folder.join(name).exists());
        let (launcher, name, release) = if above.join("mmc-pack.json").is_file() {
            let pack = json(&above.join("mmc-pack.json"));
            let game = pack["components"].as_array().into_iter().flatten().find(|part| part["uid"] == "net.minecraft");
            let name = setting(&above.join("instance.cfg"), "name=").unwrap_or(files::name(above));
            (Some(Launcher::Prism), name, game.map(|game| game["version"].clone()))
        } else if folder.join("minecraftinstance.json").is_file() {
            let record = json(&folder.join("minecraftinstance.json"));
            let name = record["name"].as_str().map_or(files::name(folder), String::from);
            (Some(Launcher::CurseForge), name, Some(record["gameVersion"].clone()))
        } else if folder.join("launcher_profiles.json").is_file() {
            (Some(Launcher::Official), "Minecraft".into(), None)
        } else if is_played {
            // Modrinth keeps its records in a database.
            ((files::name(above) == "profiles").then_some(Launcher::Modrinth), files::name(folder), None)
        } else {
            return None;
        };
        let stated = release.and_then(|release| release.as_str()?.parse().ok());
        let last_run = || setting(&folder.join("options.txt"), "version:")?.parse().ok().map(DataVersion);
        let jars =
            if loads_mods(folder) { files::entries(&folder.join("mods")).unwrap_or_default() } else { Vec::new() };
        let tools = Tool::ALL.into_iter().filter(|tool| jars.iter().any(|jar| tool.is_in_jar(jar))).collect();
        Some(Self { folder: folder.into(), launcher, name, version: stated.or_else(last_run), tools })
    }

    /// The one that was played last comes first.
    pub fn worlds(&self) -> Vec<SavedWorld> {
        let mut worlds =
            Vec::from_iter(subfolders(&self.folder.join("saves")).iter().filter_map(|save| SavedWorld::at(save)));
        worlds.sort_by_key(|world| Reverse(world.last_played));
        worlds
    }

    /// Where a tool loads schematics from, and saves them. It need not exist yet.
    pub fn folder_of(&self, tool: Tool) -> PathBuf {
        match tool {
            Tool::WorldEdit => self.folder.join("config").join("worldedit").join("schematics"),
            Tool::Litematica => self.folder.join("schematics"),
        }
    }

    /// Such as `Oxford (Prism, 1.21.4)`.
    pub fn title(&self) -> String {
        let facts = [self.launcher.map(|launcher| launcher.name().into()), self.version.map(|own| own.to_string())];
        match Vec::from_iter(facts.into_iter().flatten()).join(", ") {
            facts if facts.is_empty() => self.name.clone(),
            facts => format!("{} ({facts})", self.name),
        }
    }

    pub(super) fn last_played(&self) -> Option<SystemTime> {
        let modified = |name: &&str| self.folder.join(name).metadata().and_then(|file| file.modified()).ok();
        ["logs/latest.log", "options.txt"].iter().filter_map(modified).max()
    }
}

/// The official launcher's profiles share its folder, and only those of a mod loader read `mods`.
fn loads_mods(folder: &Path) -> bool {
    let here = profiles(folder)
        .into_iter()
        .filter(|own| own["gameDir"].as_str().is_none_or(|named| folder.join(named) == folder));
    let last = here.max_by_key(|profile| profile["lastUsed"].as_str().map(String::from));
    last.is_none_or(|profile| {
        let version = profile["lastVersionId"].as_str().unwrap_or_default().to_lowercase();
        ["fabric", "forge", "quilt"].iter().any(|loader| version.contains(loader))
    })
}
