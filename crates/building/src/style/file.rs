//! A style as a TOML file, which gives only what differs from the style that it extends.

use std::collections::BTreeMap;
use std::path::Path;

use lancet_support::{files, record};
use serde::Deserialize;
use toml::{Table, Value};

use super::learned::WingTable;
use super::part::{GlyphKey, Part, PartTable};
use super::{Style, Treatment};
use crate::material::Materials;
use crate::patch::{BadPatch, MOST_PATCHES, PatchSet};
use crate::plan::{Roof, VolumeKind};

/// The second added `patches`. A file of the first reads as one that has none.
pub const FORMAT: u32 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StyleFile {
    #[serde(rename = "format", default)]
    _format: u32,
    #[serde(rename = "extends")]
    _extends: Option<String>,
    #[serde(default)]
    description: String,
    #[serde(default)]
    credit: String,
    #[serde(rename = "licence")]
    _licence: Option<String>,
    #[serde(default)]
    sources: Vec<String>,
    #[serde(default)]
    domestic: bool,
    #[serde(default)]
    keeps_materials: bool,
    #[serde(default)]
    materials: Materials,
    #[serde(default)]
    key: GlyphKey,
    #[serde(default)]
    all: Treatment,
    #[serde(default)]
    kinds: BTreeMap<VolumeKind, Treatment>,
    #[serde(default)]
    wings: Vec<WingTable>,
    #[serde(default)]
    patches: String,
    #[serde(default)]
    parts: BTreeMap<String, PartTable>,
}

/// The file's own keys. They are checked now, while a fault can still be given its line.
pub fn own_keys(path: &Path, text: &str) -> Result<Table, files::Error> {
    record::parse::<StyleFile>(path, text, FORMAT)?;
    record::parse(path, text, FORMAT)
}

/// `own` laid over `base`. Treatments are merged key by key, but a part is replaced whole.
pub fn extended(mut base: Table, own: Table) -> Table {
    for (key, value) in own {
        let merged = match (base.remove(&key), value) {
            (Some(Value::Table(mut parts)), Value::Table(own)) if key == "parts" => {
                parts.extend(own);
                Value::Table(parts)
            }
            (Some(Value::Table(base)), Value::Table(own)) => Value::Table(extended(base, own)),
            (_, value) => value,
        };
        base.insert(key, merged);
    }
    base
}

/// The style that `keys` describe in full.
pub fn style_of(name: &str, path: &Path, keys: &Table) -> Result<Style, files::Error> {
    let blame = |fault: String| files::malformed(path, fault);
    let table = |value: Option<&Value>| value.and_then(Value::as_table).cloned().unwrap_or_default();
    let mut spelled_out = keys.clone();
    let kinds = VolumeKind::ALL.map(|kind| {
        let own = table(keys.get("kinds").and_then(|kinds| kinds.get(kind.name())));
        (kind.name().to_string(), Value::Table(extended(table(keys.get("all")), own)))
    });
    spelled_out.insert("kinds".into(), Value::Table(kinds.into_iter().collect()));
    let file: StyleFile = spelled_out.try_into().map_err(|fault: toml::de::Error| blame(fault.message().into()))?;

    let mut parts = BTreeMap::new();
    for (name, table) in &file.parts {
        let part = Part::read(table, &file.key).map_err(|fault| blame(format!("the part \"{name}\": {fault}")))?;
        parts.insert(name.clone(), part);
    }
    for treatment in file.kinds.values().chain([&file.all]) {
        if let Some(missing) = treatment.part_names().find(|name| !parts.contains_key(*name)) {
            return Err(blame(format!("it has no part called \"{missing}\"")));
        }
        if !Roof::PITCHES.contains(&treatment.pitch) {
            return Err(blame(format!("a pitch of {} is outside {:?}", treatment.pitch, Roof::PITCHES)));
        }
    }
    let wing = |(table, number): (&WingTable, u32)| {
        table.read(&parts).map_err(|fault| blame(format!("wing {number}: {fault}")))
    };
    let patches: Result<Vec<_>, BadPatch> =
        file.patches.split_whitespace().take(MOST_PATCHES).map(str::parse).collect();
    Ok(Style {
        patches: PatchSet::new(patches.map_err(|fault| blame(fault.to_string()))?),
        wings: file.wings.iter().zip(1..).map(wing).collect::<Result<_, _>>()?,
        sources: file.sources,
        name: name.into(),
        description: file.description,
        credit: file.credit,
        materials: file.materials,
        is_built_in: false,
        is_domestic: file.domestic,
        keeps_materials: file.keeps_materials,
        treatments: file.kinds,
        parts,
    })
}
