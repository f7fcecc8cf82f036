//! Presets: named settings. One in the workspace hides a built-in one of the same name.

use std::collections::BTreeSet;
use std::path::Path;

use lancet_learn::{dream, layout};
use lancet_parts::workspace::Workspace;
use lancet_support::{files, record};
use serde::Deserialize;

use crate::error::Result;

pub const DEFAULT_TRAIN: &str = "joint";
pub const DEFAULT_DREAM: &str = "carve";
const FORMAT: u32 = 1;
const BUILT_IN: [(&str, &str); 9] = [
    ("joint", include_str!("../../../models/presets/joint.toml")),
    ("small", include_str!("../../../models/presets/small.toml")),
    ("tune", include_str!("../../../models/presets/tune.toml")),
    ("post", include_str!("../../../models/presets/post.toml")),
    ("carve", include_str!("../../../models/presets/carve.toml")),
    ("quick", include_str!("../../../models/presets/quick.toml")),
    ("paper", include_str!("../../../models/presets/paper.toml")),
    ("baseline", include_str!("../../../models/presets/baseline.toml")),
    ("fog", include_str!("../../../models/presets/fog.toml")),
];

#[derive(Debug, thiserror::Error)]
#[error("there is no {purpose} preset called \"{name}\". Choose one of: {known}")]
pub struct UnknownPreset {
    purpose: &'static str,
    name: String,
    known: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Preset {
    #[serde(rename = "format")]
    _format: u32,
    train: Option<layout::ModelConfig>,
    dream: Option<dream::DreamConfig>,
}

impl Preset {
    fn read(path: &Path) -> Result<Self> {
        let preset: Self = record::read(path, FORMAT)?;
        let train = preset.train.iter().map(layout::ModelConfig::check);
        let fault = train.chain(preset.dream.iter().map(dream::DreamConfig::check)).find_map(|checked| checked.err());
        let malformed = fault.map(|fault| files::malformed(path, fault));
        malformed.map_or(Ok(preset), |fault| Err(fault.into()))
    }
}

pub fn train(workspace: &Workspace, name: &str) -> Result<layout::ModelConfig> {
    find(workspace, name, "training", |preset| preset.train)
}

pub fn dream(workspace: &Workspace, name: &str) -> Result<dream::DreamConfig> {
    find(workspace, name, "dream", |preset| preset.dream)
}

/// As it is built in, whatever the workspace holds.
pub fn default_train() -> layout::ModelConfig {
    built_in(DEFAULT_TRAIN).and_then(|preset| preset.train).expect("the default preset is built in")
}

/// The post's model as it is built in.
pub fn post() -> layout::ModelConfig {
    built_in("post").and_then(|preset| preset.train).expect("it is built in")
}

/// As it is built in, whatever the workspace holds.
pub fn default_dream() -> dream::DreamConfig {
    built_in(DEFAULT_DREAM).and_then(|preset| preset.dream).expect("the default preset is built in")
}

fn built_in(name: &str) -> Option<Preset> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    record::parse(Path::new(name), text, FORMAT).ok()
}

/// The names of the presets for training that can be read, the default first.
pub fn for_training(workspace: &Workspace) -> Vec<String> {
    names(workspace, DEFAULT_TRAIN, |preset| preset.train.is_some())
}

pub fn for_dreaming(workspace: &Workspace) -> Vec<String> {
    names(workspace, DEFAULT_DREAM, |preset| preset.dream.is_some())
}

/// What is wrong with each of the workspace's presets that cannot be read.
pub fn faults(workspace: &Workspace) -> Result<Vec<crate::error::Error>> {
    Ok(files::toml_files(&workspace.presets())?.iter().filter_map(|path| Preset::read(path).err()).collect())
}

fn names(workspace: &Workspace, first: &str, is_wanted: impl Fn(Preset) -> bool) -> Vec<String> {
    let own = files::toml_files(&workspace.presets()).unwrap_or_default().into_iter().map(|path| files::stem(&path));
    let mut names = Vec::from_iter(BTreeSet::from_iter(own.chain(BUILT_IN.map(|(name, _)| name.into()))));
    names.retain(|name| load(workspace, name).is_ok_and(|preset| preset.is_some_and(&is_wanted)));
    names.sort_by_key(|name| name != first);
    names
}

fn load(workspace: &Workspace, name: &str) -> Result<Option<Preset>> {
    match files::toml_files(&workspace.presets())?.iter().find(|path| files::stem(path).eq_ignore_ascii_case(name)) {
        Some(path) => Preset::read(path).map(Some),
        None => Ok(built_in(name)),
    }
}

fn find<T>(workspace: &Workspace, name: &str, purpose: &'static str, pick: fn(Preset) -> Option<T>) -> Result<T> {
    load(workspace, name.trim())?.and_then(pick).ok_or_else(|| {
        let known = names(workspace, "", |preset| pick(preset).is_some()).join(", ");
        UnknownPreset { purpose, name: name.into(), known }.into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_misspelt_key_is_named_with_the_one_that_was_meant() {
        for (name, text) in BUILT_IN {
            let keys = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "));
            // Until a field's kind is known, so are none of its keys.
            for (key, value) in keys.filter(|(key, _)| *key != "kind") {
                let misspelt = text.replace(&format!("\n{key} = {value}"), &format!("\n{key}q = {value}"));
                let fault = record::parse::<Preset>(Path::new(name), &misspelt, FORMAT).err().unwrap().to_string();
                let meant = key.rsplit('.').next().unwrap();
                assert!(fault.contains(&format!("\"{meant}q\"; the nearest is \"{meant}\"")), "{fault}");
            }
        }
    }
}
