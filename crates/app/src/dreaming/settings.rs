//! A dream's part of `run.toml`.

use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_learn::dream::{Constraints, DreamConfig};
use serde::{Deserialize, Serialize};

use crate::job_files::{JobFiles, Role, is_folder};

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

impl JobFiles for Dreaming {
    fn map_paths(&self, mut replace: impl FnMut(Role, &Path) -> PathBuf) -> Self {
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

    fn no_clobber(&self) -> bool {
        self.no_clobber
    }
}

impl Dreaming {
    /// Release 0.1 stored absolute paths.
    pub(crate) fn has_absolute_paths(&self) -> bool {
        self.paths().iter().any(|(_, path)| path.has_root())
    }

    /// Whether they differ in nothing but the files that they write.
    pub(crate) fn has_same_settings(&self, other: &Self) -> bool {
        let Self { out, no_clobber, turntable, .. } = self.clone();
        *self == Self { out, no_clobber, turntable, ..other.clone() }
    }
}
