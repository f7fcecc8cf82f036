//! The files that a model refers to. They must lie in its folder or below it, and nothing is fetched.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::ModelFault;
use crate::limit;

/// The content of the file that a model in `folder` calls `name`.
///
/// Models often keep the paths of their author's machine, so a file of that name beside the model will do.
pub fn read(folder: Option<&Path>, name: &str) -> Result<Vec<u8>, ModelFault> {
    let outside = || ModelFault::OutsideFolder(shown(name));
    let missing = |cause| ModelFault::MissingFile { name: shown(name), cause };
    let folder = folder.ok_or_else(outside)?.canonicalize().map_err(missing)?;
    let relative = name.replace('\\', "/");
    let is_inside = !relative.contains(':')
        && Path::new(&relative).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let file_name = relative.rsplit('/').next().unwrap_or_default();
    let beside = [file_name.to_owned(), format!("textures/{file_name}")];
    let mut candidates = is_inside.then(|| relative.clone()).into_iter().chain(beside);
    let Some(found) = candidates.find_map(|candidate| find(&folder, Path::new(&candidate))) else {
        return Err(if is_inside { missing(io::ErrorKind::NotFound.into()) } else { outside() });
    };
    // A symbolic link may lead anywhere.
    let real = found.canonicalize().map_err(missing)?;
    if !real.starts_with(&folder) {
        return Err(outside());
    }
    let length = real.metadata().map_err(missing)?.len();
    limit::check(limit::HELD_BYTES, length)?;
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(real).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(missing)?;
    Ok(bytes)
}

/// A plain file below `folder`, in any letter case, as Windows would find it.
fn find(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = folder.to_path_buf();
    for part in relative.components().filter(|part| *part != Component::CurDir) {
        let Component::Normal(name) = part else { return None };
        path = Some(path.join(name)).filter(|exact| exact.exists()).or_else(|| {
            let entries = fs::read_dir(&path).ok()?.flatten();
            entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path()).min()
        })?;
    }
    path.is_file().then_some(path)
}

/// Short enough for a message.
pub fn shown(name: &str) -> String {
    name.chars().take(200).collect()
}
