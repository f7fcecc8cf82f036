//! The `[[wings]]` of a style's file. Their drawings are ordinary parts.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use lancet_blocks::Direction;
use serde::{Deserialize, Serialize};

use super::{BLANK, LearnedTurret, LearnedWall, LearnedWing, RoofFeature, Slope};
use crate::analysis::{LONGEST, REACH};
use crate::geometry::Map;
use crate::plan::MAX_HEIGHT;
use crate::section::{Panel, Section, SectionBlock};
use crate::style::{Mark, Part};

/// Of one wing.
pub const MOST_WALLS: i32 = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WingTable {
    pub height: u16,
    pub size: [u16; 2],
    pub thickness: u8,
    pub floors: Vec<u16>,
    /// In percent of the main wing.
    pub share: u8,
    pub door: String,
    pub turret: Option<TurretTable>,
    pub roof: SlopeTable,
    pub walls: Vec<WallTable>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallTable {
    pub part: String,
    pub side: Direction,
    pub gable: bool,
    pub corners: [bool; 2],
    /// The columns of the drawing beyond each end.
    pub margin: u8,
    pub piers: Vec<u16>,
    /// Each by its first and last column.
    pub once: Vec<[u16; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlopeTable {
    pub part: String,
    pub margin: u8,
    pub tops: Vec<i16>,
    pub gables: [bool; 2],
    pub verges: [bool; 2],
    pub parapet: bool,
    pub lean_to: bool,
    pub single_ridge: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<FeatureTable>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureTable {
    pub part: String,
    pub run: u16,
    pub spacing: Option<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurretTable {
    pub part: String,
    pub width: u8,
    pub height: u16,
}

type Parts = BTreeMap<String, Part>;

impl WingTable {
    pub fn read(&self, parts: &Parts) -> Result<LearnedWing, String> {
        let height = within("height", self.height, 3..=MAX_HEIGHT)?;
        let thickness = within("thickness", self.thickness, 1..=3)?;
        within("number of walls", self.walls.len().min(99) as i32, 1..=MOST_WALLS)?;
        let door = section(parts, &self.door, 0, 1 - thickness)?;
        if !door.extent.columns.clone().any(|column| door.door_layer([column, 1]).is_some()) {
            return Err(format!("the part \"{}\" has no door in its second row from the bottom", self.door));
        }
        Ok(LearnedWing {
            height,
            size: [
                within("size", self.size[0], 1..=u16::MAX.into())?,
                within("size", self.size[1], 1..=u16::MAX.into())?,
            ],
            thickness,
            floors: self
                .floors
                .iter()
                .map(|&floor| within("floor", floor, 1..=height - 1))
                .collect::<Result<_, _>>()?,
            share: within("share", self.share, 1..=100)? as f32 / 100.0,
            walls: self.walls.iter().map(|wall| wall.read(parts, height, thickness)).collect::<Result<_, _>>()?,
            slope: self.roof.read(parts)?,
            door,
            turret: self.turret.as_ref().map(|turret| turret.read(parts)).transpose()?,
            rows: OnceLock::new(),
        })
    }
}

impl TurretTable {
    fn read(&self, parts: &Parts) -> Result<LearnedTurret, String> {
        Ok(LearnedTurret {
            width: within("turret's width", self.width, 3..=9)?,
            height: within("turret's height", self.height, 3..=MAX_HEIGHT)?,
            quarter: section(parts, &self.part, 0, 0)?,
        })
    }
}

impl WallTable {
    fn read(&self, parts: &Parts, height: i32, thickness: i32) -> Result<LearnedWall, String> {
        let section = section(parts, &self.part, self.margin, 1 - thickness)?;
        let length = within("wall's length", section.extent.columns.end - i32::from(self.margin), 3..=LONGEST)?;
        let drawn = within("wall's height", section.extent.rows.end, height..=2 * MAX_HEIGHT)?;
        let area = Panel { columns: 0..length, rows: 0..if self.gable { drawn } else { height } };
        let windows = section.windows(&area, |_| true);
        let extent = Panel { columns: BLANK..section.extent.columns.end, rows: section.extent.rows.clone() };
        let mut section =
            Section::from_fn(extent, section.layers.clone(), |point, out| section.get(point, out).cloned());
        let seen = Vec::from_iter(1..length - 1);
        for row in area.rows {
            let is_sound = |&column: &i32| !windows.iter().any(|window| window.framed().contains([column, row]));
            match section.blank(row, &seen, &Vec::from_iter(seen.iter().copied().filter(is_sound))) {
                Some(ray) => section.set_ray([BLANK, row], &ray),
                None => section.wall_up([BLANK, row]),
            }
        }
        let columns = |&[first, last]: &[u16; 2]| -> Range<i32> { first.into()..i32::from(last) + 1 };
        Ok(LearnedWall {
            side: self.side,
            is_gable: self.gable,
            corners: self.corners,
            length,
            piers: self.piers.iter().map(|&pier| within("pier", pier, 0..=length - 1)).collect::<Result<_, _>>()?,
            once: self.once.iter().map(columns).collect(),
            windows,
            section,
            columns: OnceLock::new(),
        })
    }
}

impl SlopeTable {
    fn read(&self, parts: &Parts) -> Result<Slope, String> {
        let courses = within("number of tops", self.tops.len().min(999) as i32, 2..=LONGEST)?;
        for pair in self.tops.windows(2) {
            within("step in the roof", i32::from(pair[1]) - i32::from(pair[0]), -12..=12)?;
        }
        let slope = section(parts, &self.part, self.margin, 1 - courses)?;
        let feature = |table: &FeatureTable| {
            let depth = parts.get(&table.part).into_iter().flat_map(|part| &part.rows).flat_map(|row| &row.marks);
            let innermost = depth.map(|(_, out, _)| *out).fold(0, i32::min).max(-LONGEST);
            let spacing = table.spacing.map(|spacing| within("spacing", spacing, 2..=u16::MAX.into())).transpose()?;
            Ok(RoofFeature { section: section(parts, &table.part, 0, innermost)?, run: table.run.into(), spacing })
        };
        Ok(Slope {
            length: within("roof's length", slope.extent.columns.end - i32::from(self.margin), 3..=LONGEST)?,
            tops: self.tops.iter().map(|&top| top.into()).collect(),
            gables: self.gables,
            verges: [0, 1].map(|end| self.gables[end] && self.verges[end]),
            has_parapet: self.parapet,
            is_lean_to: self.lean_to,
            has_single_ridge: self.single_ridge,
            section: slope,
            features: self.features.iter().map(feature).collect::<Result<_, String>>()?,
        })
    }
}

fn within(what: &str, value: impl Into<i32>, range: RangeInclusive<i32>) -> Result<i32, String> {
    let value = value.into();
    let fault = || format!("a {what} of {value} is outside {} to {}", range.start(), range.end());
    if range.contains(&value) { Ok(value) } else { Err(fault()) }
}

/// A part's blocks, in as far as the layer `innermost`.
fn section(parts: &Parts, name: &str, margin: u8, innermost: i32) -> Result<Section, String> {
    let part = parts.get(name).ok_or_else(|| format!("it has no part called \"{name}\""))?;
    let margin = within("margin", margin, 0..=REACH)?;
    within("drawing's width", part.width, 1..=LONGEST + 2 * margin)?;
    within("drawing's height", part.height(), 1..=2 * MAX_HEIGHT)?;
    let marks = || (-part.drop..).zip(&part.rows).flat_map(|(row, own)| own.marks.iter().map(move |mark| (row, mark)));
    let outermost = within("projection", marks().map(|(_, (_, out, _))| *out).fold(0, i32::max), 0..=REACH)?;
    let extent = Panel { columns: -margin..part.width - margin, rows: -part.drop..part.height() - part.drop };
    let mut section = Section::from_fn(extent, innermost..outermost + 1, |_, _| None);
    let mut known = Map::default();
    for (row, (column, out, mark)) in marks() {
        let block = match mark {
            Mark::Exact(state) => known.entry(state).or_insert_with(|| SectionBlock::of_mark(mark)).clone(),
            _ => SectionBlock::of_mark(mark),
        };
        section.set([column - margin, row], *out, block);
    }
    Ok(section)
}
