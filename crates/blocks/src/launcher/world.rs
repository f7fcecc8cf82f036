//! A single-player world, as far as its `level.dat` tells.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use lancet_support::files;
use serde::Deserialize;

use crate::game::DataVersion;
use crate::limit;
use crate::nbt::Document;

/// The namespace of the structures that Lancet puts into a world.
const NAMESPACE: &str = "lancet";
/// 1.19, which added `/place`.
const PLACE_COMMAND: DataVersion = DataVersion(3105);
/// 26.1, which renamed the folder `structures` to `structure`.
const SINGULAR_FOLDER: DataVersion = DataVersion(4786);

#[derive(Clone, Debug, PartialEq)]
pub struct SavedWorld {
    pub folder: PathBuf,
    /// As the game's list shows it.
    pub name: String,
    /// The one that last saved it. Before 1.9 worlds did not say.
    pub version: Option<DataVersion>,
    /// In milliseconds since 1970.
    pub(super) last_played: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Level {
    data: LevelData,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct LevelData {
    level_name: Option<String>,
    data_version: Option<DataVersion>,
    #[serde(default)]
    last_played: i64,
}

impl SavedWorld {
    pub fn at(folder: &Path) -> Option<Self> {
        let file = BufReader::new(File::open(folder.join("level.dat")).ok()?);
        let Level { data } = Document::read(file, limit::CHUNK_BYTES).ok()?.parse().ok()?;
        let name = data.level_name.unwrap_or(files::name(folder));
        Some(Self { folder: folder.into(), name, version: data.data_version, last_played: data.last_played })
    }

    /// Where the game looks for the structures that Lancet sends. It is apart from the world's chunks.
    pub fn structures(&self) -> PathBuf {
        let name = if self.version >= Some(SINGULAR_FOLDER) { "structure" } else { "structures" };
        self.folder.join("generated").join(NAMESPACE).join(name)
    }

    /// What to do in this world to place the structure in `file`.
    pub fn instruction(&self, file: &Path) -> String {
        let id = format!("{NAMESPACE}:{}", files::stem(file));
        match self.version >= Some(PLACE_COMMAND) {
            true => format!("/place template {id}"),
            false => format!("Structure block: Load, {id}"),
        }
    }
}
