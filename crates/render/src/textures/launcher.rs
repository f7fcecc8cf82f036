//! Finding the user's own copy of the game, for its textures.

use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_blocks::launcher::DataFolders;
use lancet_support::files;

use super::error::TextureError;
use super::pack::{archive, files_under};

/// Where each launcher keeps a folder for each version, under one of the data folders.
const VERSION_FOLDERS: [&str; 6] = [
    ".minecraft/versions",
    "minecraft/versions",
    "PrismLauncher/libraries/com/mojang/minecraft",
    "ModrinthApp/meta/versions",
    "com.modrinth.theseus/meta/versions",
    "curseforge/minecraft/Install/versions",
];

/// The pack that `--textures` stands for. `None` means Lancet's own textures.
pub fn find_pack(asked: Option<&Path>) -> Result<Option<PathBuf>, TextureError> {
    let installed = || newest_jar(DataFolders::of_user().joined(VERSION_FOLDERS));
    let Some(path) = asked else { return Ok(installed()) };
    match path.to_string_lossy().trim().to_lowercase().as_str() {
        _ if path.exists() => Ok(newest_jar([path.join("versions")]).or(Some(path.into()))),
        "generated" => Ok(None),
        "game" => installed().map(Some).ok_or(TextureError::NoGame),
        _ => Ok(Some(path.into())),
    }
}

/// The release that a folder is named for. Modrinth adds the mod loader's version, as in `1.21.1-0.16.5`.
fn release(folder: &Path) -> Option<DataVersion> {
    let name = files::name(folder);
    let with_loader = name.split_once('-').filter(|(_, loader)| loader.starts_with(|c: char| c.is_ascii_digit()));
    with_loader.map_or(name.as_str(), |(release, _)| release).parse().ok()
}

/// Releases come before snapshots. A mod loader's jar holds no textures, and one before 1.13 has other names for them.
fn newest_jar(folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    let all = folders.into_iter().flat_map(|folder| files_under(&folder, 1).unwrap_or_default());
    let mut jars = Vec::from_iter(all.filter(|file| files::has_extension(file, "jar")));
    jars.sort_by_cached_key(|jar| {
        (release(files::parent(jar)), jar.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    let has_stone = |jar: &PathBuf| {
        archive(jar).is_ok_and(|jar| jar.index_for_name("assets/minecraft/textures/block/stone.png").is_some())
    };
    jars.into_iter().rfind(has_stone)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn the_newest_release_of_any_launcher_is_found() {
        let home = tempfile::tempdir().unwrap();
        let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
        jar.start_file("assets/minecraft/textures/block/stone.png", zip::write::SimpleFileOptions::default()).unwrap();
        let jar = jar.finish().unwrap().into_inner();
        let oldest_first = [
            ".minecraft/versions/1.18.2/1.18.2.jar",
            "curseforge/minecraft/Install/versions/1.19.4/1.19.4.jar",
            "Documents/curseforge/minecraft/Install/versions/1.20.1/1.20.1.jar",
            ".local/share/ModrinthApp/meta/versions/1.20.4-0.15.7/1.20.4-0.15.7.jar",
            "Library/Application Support/ModrinthApp/meta/versions/1.21.1/1.21.1.jar",
            ".var/app/com.modrinth.ModrinthApp/data/ModrinthApp/meta/versions/1.21.4-21.4.1/1.21.4-21.4.1.jar",
        ];
        for path in oldest_first.map(|path| home.path().join(path)) {
            files::write(&path, &jar).unwrap();
            assert_eq!(newest_jar(DataFolders::under(home.path()).joined(VERSION_FOLDERS)), Some(path));
        }
    }
}
