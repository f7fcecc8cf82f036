//! Presets: named recipes. One in the workspace hides a built-in one of the same name.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use super::Error;
use crate::error::Result;
use crate::workspace::Workspace;
use crate::{dream, files, layout};

pub const DEFAULT_TRAIN: &str = "post";
pub const DEFAULT_DREAM: &str = "fog";
const FORMAT: u32 = 1;
const BUILT_IN: [(&str, &str); 2] =
    [("post", include_str!("../../models/presets/post.toml")), ("fog", include_str!("../../models/presets/fog.toml"))];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Preset {
    #[serde(rename = "format")]
    _format: u32,
    train: Option<layout::Recipe>,
    dream: Option<dream::Recipe>,
}

impl Preset {
    fn read(path: &Path) -> Result<Self> {
        let preset: Self = files::parse_toml(path, &files::read_text(path)?, FORMAT)?;
        let train = preset.train.iter().map(layout::Recipe::check);
        let fault = train.chain(preset.dream.iter().map(dream::Recipe::check)).find_map(|checked| checked.err());
        let malformed = fault.map(|fault| files::malformed(path, fault));
        malformed.map_or(Ok(preset), |fault| Err(fault.into()))
    }
}

pub fn train(workspace: &Workspace, name: &str) -> Result<layout::Recipe> {
    find(workspace, name, "training", |preset| preset.train)
}

pub fn dream(workspace: &Workspace, name: &str) -> Result<dream::Recipe> {
    find(workspace, name, "dream", |preset| preset.dream)
}

/// As it was released, whatever the workspace holds.
pub fn default_train() -> layout::Recipe {
    built_in(DEFAULT_TRAIN).and_then(|preset| preset.train).expect("the default preset is built in")
}

/// As it was released, whatever the workspace holds.
pub fn default_dream() -> dream::Recipe {
    built_in(DEFAULT_DREAM).and_then(|preset| preset.dream).expect("the default preset is built in")
}

fn built_in(name: &str) -> Option<Preset> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    files::parse_toml(Path::new(name), text, FORMAT).ok()
}

fn find<T>(workspace: &Workspace, name: &str, purpose: &'static str, pick: fn(Preset) -> Option<T>) -> Result<T> {
    let mut own = files::entries(&workspace.presets())?;
    own.retain(|path| files::has_extension(path, "toml"));
    let load = |name: &str| -> Result<Option<T>> {
        let preset = match own.iter().find(|path| files::stem(path).eq_ignore_ascii_case(name)) {
            Some(path) => Some(Preset::read(path)?),
            None => built_in(name),
        };
        Ok(preset.and_then(pick))
    };
    load(name.trim())?.ok_or_else(|| {
        let names: BTreeSet<_> =
            own.iter().map(|path| files::stem(path)).chain(BUILT_IN.map(|(name, _)| name.into())).collect();
        let known: Vec<_> = names.into_iter().filter(|name| matches!(load(name), Ok(Some(_)))).collect();
        Error::NoPreset { purpose, name: name.into(), known: known.join(", ") }.into()
    })
}
