//! A dream's part of `run.toml`.

use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_learn::dream::{Constraints, DreamConfig};
use serde::{Deserialize, Serialize};

/// Its paths are absolute in memory and bare names in `run.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dreaming {
    /// It is empty if there is only an image.
    pub prompt: String,
    pub image: Option<PathBuf>,
    pub out: PathBuf,
    /// Whether the user asked for the next free number, should `out` be taken.
    pub no_clobber: bool,
    pub turntable: Option<PathBuf>,
    pub textures: Option<PathBuf>,
    pub game_version: Option<DataVersion>,
    #[serde(rename = "recipe")]
    pub config: DreamConfig,
    #[serde(default)]
    pub constraints: Constraints,
}

/// What a dream uses a path for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Build,
    Turntable,
    Image,
    Start,
    Textures,
    /// The guide with this index, if it is a folder and not a name on the hub.
    Guide(usize),
}

impl Role {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Build | Self::Turntable)
    }
}

impl Dreaming {
    /// With each path replaced by what `replace` makes of it.
    pub(super) fn map_paths(&self, mut replace: impl FnMut(Role, &Path) -> PathBuf) -> Self {
        let mut mapped = self.clone();
        let files = [
            (Role::Build, Some(&mut mapped.out)),
            (Role::Turntable, mapped.turntable.as_mut()),
            (Role::Image, mapped.image.as_mut()),
            (Role::Start, mapped.constraints.start.as_mut().map(|start| &mut start.file)),
            (Role::Textures, mapped.textures.as_mut()),
        ];
        for (role, path) in files.into_iter().filter_map(|(role, path)| Some((role, path?))) {
            *path = replace(role, path);
        }
        let guide = &mut mapped.config.guide;
        let models = [&mut guide.model].into_iter().chain(guide.others.iter_mut().map(|other| &mut other.model));
        for (index, model) in models.enumerate().filter(|(_, model)| is_folder(model)) {
            *model = replace(Role::Guide(index), Path::new(model)).display().to_string();
        }
        mapped
    }

    pub(super) fn paths(&self) -> Vec<(Role, PathBuf)> {
        let mut paths = Vec::new();
        self.map_paths(|role, path| {
            paths.push((role, path.into()));
            path.into()
        });
        paths
    }

    /// Release 0.1 stored absolute paths.
    pub(crate) fn has_absolute_paths(&self) -> bool {
        self.paths().iter().any(|(_, path)| path.has_root())
    }

    /// As `run.toml` stores it. A guide's folder becomes `./name`, which no name on the hub can be.
    pub(crate) fn without_folders(&self) -> Self {
        self.map_paths(|role, path| {
            let name = path.file_name().unwrap_or("unnamed".as_ref());
            if matches!(role, Role::Guide(_)) { format!("./{}", name.display()).into() } else { name.into() }
        })
    }

    /// Whether they differ in nothing but the files that they write.
    pub(crate) fn has_same_settings(&self, other: &Self) -> bool {
        let Self { out, no_clobber, turntable, .. } = self.clone();
        *self == Self { out, no_clobber, turntable, ..other.clone() }
    }
}

fn is_folder(model: &str) -> bool {
    model.starts_with("./") || Path::new(model).is_absolute()
}
