//! A plan as a TOML file.

use std::path::Path;

use lancet_blocks::Direction;
use lancet_support::{files, record};
use serde::Deserialize;
use toml::Value;
use toml::de::DeTable;

use super::{
    Ceiling, Corner, Feature, Footprint, Outline, Place, Plan, PlanFault, Roof, RoofShape, Volume, VolumeKind, Wish,
};
use crate::material::Materials;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanFile {
    #[serde(rename = "format", default)]
    _format: u32,
    style: Option<String>,
    paste_point: Option<[i32; 3]>,
    credit: Option<String>,
    #[serde(default)]
    materials: Materials,
    #[serde(default)]
    volume: Vec<Volume>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeTable {
    #[serde(default)]
    name: String,
    kind: Option<VolumeKind>,
    at: Option<[i32; 2]>,
    size: Option<[i32; 2]>,
    outline: Option<Outline>,
    corners: Option<Vec<Corner>>,
    holes: Option<Vec<Vec<Corner>>>,
    #[serde(default)]
    base: i32,
    eaves: i32,
    storeys: Option<u32>,
    #[serde(default)]
    roof: RoofShape,
    pitch: Option<f32>,
    direction: Option<Direction>,
    rise: Option<u32>,
    ceiling: Option<Ceiling>,
    style: Option<String>,
    #[serde(default)]
    wishes: Vec<WishTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WishTable {
    want: Feature,
    side: Option<Direction>,
    at: Option<[i32; 3]>,
    width: Option<u32>,
    height: Option<u32>,
}

impl<'de> Deserialize<'de> for Volume {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        VolumeTable::deserialize(deserializer)?.into_volume().map_err(serde::de::Error::custom)
    }
}

impl VolumeTable {
    fn into_volume(self) -> Result<Volume, &'static str> {
        let footprint = match (self.at, self.size, self.outline, self.corners, self.holes) {
            (at, Some(size), outline, None, None) => {
                Footprint::Boxed { at: at.unwrap_or_default(), size, outline: outline.unwrap_or_default() }
            }
            (None, None, None, Some(corners), holes) => {
                Footprint::Polygon { corners, holes: holes.unwrap_or_default() }
            }
            _ => return Err("a volume has either at, size and outline, or corners and holes"),
        };
        Ok(Volume {
            name: self.name,
            kind: self.kind,
            footprint,
            base: self.base,
            eaves: self.eaves,
            storeys: self.storeys,
            roof: Roof { shape: self.roof, pitch: self.pitch, direction: self.direction, rise: self.rise },
            ceiling: self.ceiling,
            style: self.style,
            wishes: self.wishes.into_iter().map(WishTable::into_wish).collect::<Result<_, _>>()?,
        })
    }
}

impl WishTable {
    fn into_wish(self) -> Result<Wish, &'static str> {
        let place = match (self.side, self.at) {
            (Some(side), None) => Place::Side(side),
            (None, Some(block)) => Place::At(block),
            _ => return Err("a wish has either a side, such as \"west\", or at = [x, y, z]"),
        };
        Ok(Wish { feature: self.want, place, width: self.width, height: self.height })
    }
}

impl Plan {
    /// A plan that cannot be built is refused with its line.
    pub fn read(path: &Path) -> Result<Self, files::Error> {
        Self::parse(path, &files::read_text(path)?)
    }

    /// `path` is for messages.
    pub fn parse(path: &Path, text: &str) -> Result<Self, files::Error> {
        let PlanFile { style, paste_point, credit, materials, volume, .. } = record::parse(path, text, FORMAT)?;
        materials.check().map_err(|fault| files::malformed(path, fault))?;
        let plan = Self { style, materials, paste_point, credit, volumes: volume };
        plan.check().map_err(|fault| match offset_of(&fault, text) {
            Some(offset) => files::malformed_after(path, &text.as_bytes()[..offset], fault),
            None => files::malformed(path, fault),
        })?;
        Ok(plan)
    }

    /// The text of its file, which leaves out whatever is not given.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("format = {FORMAT}")];
        lines.extend(self.style.as_deref().map(|style| entry("style", style)));
        lines.extend(self.paste_point.map(|point| format!("paste_point = {point:?}")));
        lines.extend(self.credit.as_deref().map(|credit| entry("credit", credit)));
        let materials = Vec::from_iter(self.materials.given().map(|(key, material)| entry(key, material.to_string())));
        if !materials.is_empty() {
            lines.push("\n[materials]".into());
            lines.extend(materials);
        }
        lines.extend(self.volumes.iter().flat_map(volume_lines));
        lines.join("\n") + "\n"
    }
}

/// Where in `text` the key that `fault` blames is, or else its volume.
fn offset_of(fault: &PlanFault, text: &str) -> Option<usize> {
    let table = DeTable::parse(text).ok()?;
    let volume = table.get_ref().get("volume")?.get_ref().get(fault.volume.as_ref()?.0)?;
    Some(volume.get_ref().get(fault.key).unwrap_or(volume).span().start)
}

fn entry(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}", value.into())
}

fn volume_lines(volume: &Volume) -> Vec<String> {
    let Volume { name, kind, footprint, base, eaves, storeys, roof, ceiling, style, wishes } = volume;
    let mut lines = vec!["\n[[volume]]".to_string()];
    lines.extend((!name.is_empty()).then(|| entry("name", name.as_str())));
    lines.extend(kind.map(|kind| entry("kind", kind.name())));
    match footprint {
        Footprint::Boxed { at, size, outline } => {
            lines.extend([format!("at = {at:?}"), format!("size = {size:?}")]);
            let outline = Value::try_from(outline).ok().filter(|_| *outline != Outline::Rectangle);
            lines.extend(outline.map(|outline| entry("outline", outline)));
        }
        Footprint::Polygon { corners, holes } => {
            lines.push(format!("corners = {corners:?}"));
            lines.extend((!holes.is_empty()).then(|| format!("holes = {holes:?}")));
        }
    }
    lines.extend((*base != 0).then(|| entry("base", *base)));
    lines.push(entry("eaves", *eaves));
    lines.extend(storeys.map(|storeys| entry("storeys", storeys)));
    lines.push(entry("roof", roof.shape.name()));
    lines.extend(roof.pitch.map(|pitch| format!("pitch = {pitch}")));
    lines.extend(roof.direction.map(|direction| entry("direction", direction.name())));
    lines.extend(roof.rise.map(|rise| entry("rise", rise)));
    lines.extend(ceiling.and_then(|ceiling| Value::try_from(ceiling).ok()).map(|ceiling| entry("ceiling", ceiling)));
    lines.extend(style.as_deref().map(|style| entry("style", style)));
    if !wishes.is_empty() {
        lines.push(format!("wishes = [\n{}]", String::from_iter(wishes.iter().map(wish_line))));
    }
    lines
}

fn wish_line(wish: &Wish) -> String {
    let place = match wish.place {
        Place::Side(side) => entry("side", side.name()),
        Place::At(block) => format!("at = {block:?}"),
    };
    let mut entries = vec![entry("want", wish.feature.name()), place];
    entries.extend(wish.width.map(|width| entry("width", width)));
    entries.extend(wish.height.map(|height| entry("height", height)));
    format!("    {{ {} }},\n", entries.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = r#"format = 1
style = "tudor"

[materials]
roof = "70%deepslate_tiles,30%deepslate_bricks"

[[volume]]
name = 'the "old" quad'
corners = [[0, 0], [40, 0], [40, 40], [0, 40]]
holes = [[[9, 9], [31, 9], [31, 31], [9, 31]]]
eaves = 11
storeys = 2
roof = "hipped"
pitch = 1.5
wishes = [
    { want = "gateway", side = "south" },
    { want = "window", at = [0, 3, 12], width = 3, height = 4 },
]

[[volume]]
kind = "turret"
at = [1, 1]
size = [7, 7]
outline = "octagon"
base = 11
eaves = 22
roof = "domed"
"#;

    fn fault_with(from: &str, to: &str) -> String {
        Plan::parse(Path::new("p.toml"), &PLAN.replace(from, to)).unwrap_err().to_string()
    }

    #[test]
    fn a_plan_is_written_as_it_was_read() {
        assert_eq!(Plan::parse(Path::new("p.toml"), PLAN).unwrap().to_toml(), PLAN);
        assert_eq!(Plan::parse(Path::new("p.toml"), &PLAN.replace('\n', "\r\n")).unwrap().to_toml(), PLAN);
    }

    #[test]
    fn what_cannot_be_built_is_refused_with_its_line_and_the_nearest() {
        for (from, to, line, nearest) in [
            ("eaves = 11", "eaves = 2", 11, "eaves = 4"),
            ("storeys = 2", "storeys = 9", 12, "storeys = 2"),
            ("pitch = 1.5", "pitch = nan", 14, "pitch = 0.25"),
            ("base = 11", "base = 14", 25, "base = 11"),
            ("size = [7, 7]", "size = [2, 9000]", 23, "size = [3, 640]"),
            ("at = [1, 1]", "at = [700, 1]", 22, "its x between -600 and 640"),
            ("[0, 3, 12]", "[-9, 3, 12]", 15, "at = [-2, 3, 12]"),
            ("[40, 0], [40, 40]", "[40, 40], [40, 0]", 9, "at = [0, 0] and size = [40, 40]"),
            ("[[9, 9], [31, 9], [31, 31], [9, 31]]", "[[50, 9], [60, 9], [60, 31]]", 10, "no such hole"),
        ] {
            let fault = fault_with(from, to);
            assert!(fault.contains(&format!("line {line}:")) && fault.contains(&format!("has {nearest}")), "{fault}");
        }
    }

    #[test]
    fn a_mistyped_key_or_block_is_named() {
        assert!(fault_with("storeys", "stories").contains("line 12: there is no key \"stories\"; the nearest is"));
        assert!(fault_with("deepslate_tiles", "slates").contains("line 5: \"slates\""));
    }
}
