//! A search's part of `run.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use lancet_blocks::game::DataVersion;
use lancet_building::plan::RoofShape;
use lancet_building::search::{FixedChoices, Requirements};
use lancet_building::{Dimension, Styles};
use serde::{Deserialize, Serialize};

use crate::commands::build::BuildError;
use crate::error::Result;
use crate::job_files::{JobFiles, Role, is_folder};

/// Its paths are absolute in memory and bare names in `run.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Searching {
    /// It is empty if there is only an image.
    pub prompt: String,
    pub image: Option<PathBuf>,
    pub out: PathBuf,
    /// Whether the user asked for the next free number, should `out` be taken.
    pub no_clobber: bool,
    pub picture: Option<PathBuf>,
    /// A name on the hub, or a folder.
    pub guide: String,
    pub steps: usize,
    /// How many buildings it ends with.
    pub count: usize,
    pub game_version: Option<DataVersion>,
    /// The training run that draws their tracery.
    pub window_model: Option<String>,
    pub vary_windows: bool,

    // What flags have settled.
    pub template: Option<String>,
    pub style: Option<String>,
    /// As a plan spells them.
    pub materials: String,
    pub roof: Option<RoofShape>,
    /// By the names of the dimensions.
    pub size: BTreeMap<String, u32>,
    pub parts: BTreeMap<String, bool>,
}

impl Searching {
    pub const STEPS: RangeInclusive<usize> = 1..=500;
    pub const COUNTS: RangeInclusive<usize> = 1..=12;

    /// Of the words and the flags together. The words may name any of `styles`.
    pub(crate) fn requirements(&self, styles: &Styles) -> Result<Requirements> {
        let template = |name: &String| name.parse().map_err(|_| BuildError::UnknownSource(name.into()));
        let fixed = FixedChoices {
            template: self.template.as_ref().map(template).transpose()?,
            style: self.style.as_deref().map(|name| styles.get(name)).transpose()?.map(|style| style.name.clone()),
            materials: self.materials.parse()?,
            roof: self.roof,
            size: Dimension::ALL.map(|dimension| self.size.get(dimension.name()).copied()),
            parts: self.parts.clone(),
        };
        let names = Vec::from_iter(styles.all().iter().map(|style| style.name.clone()));
        Ok(Requirements::read(&self.prompt, &names, &fixed).map_err(BuildError::Part)?)
    }
}

impl JobFiles for Searching {
    fn map_paths(&self, mut replace: impl FnMut(Role, &Path) -> PathBuf) -> Self {
        let guide = is_folder(&self.guide).then(|| replace(Role::Guide(0), Path::new(&self.guide)));
        Self {
            out: replace(Role::Build, &self.out),
            picture: self.picture.as_ref().map(|path| replace(Role::Picture, path)),
            image: self.image.as_ref().map(|path| replace(Role::Image, path)),
            guide: guide.map_or_else(|| self.guide.clone(), |folder| folder.display().to_string()),
            ..self.clone()
        }
    }

    fn no_clobber(&self) -> bool {
        self.no_clobber
    }
}
