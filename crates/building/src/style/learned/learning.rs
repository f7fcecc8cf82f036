//! From what was understood of some buildings to the text of a style's file.

use lancet_blocks::{BlockState, Direction};
use serde::Serialize;
use toml::{Table, toml};

use super::file::{FeatureTable, MOST_WALLS, SlopeTable, TurretTable, WallTable, WingTable};
use super::mending::mended;
use super::slopes;
use super::writing::Drawings;
use crate::analysis::{Analysis, LONGEST, Wing, WingWall};
use crate::geometry::{cell, quantile};
use crate::material::Materials;
use crate::patch::{PatchSet, SkinPatch};
use crate::plan::{MAX_HEIGHT, Roof, VolumeKind};
use crate::section::{Panel, Section, SectionBlock};
use crate::style::file::{FORMAT, extended};

/// Of one style.
pub const MOST_EXAMPLES: usize = 16;
/// Of each building. The rest are scraps.
const MOST_WINGS: usize = 6;

/// Whose work a learned style is.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StyleOrigin {
    pub description: String,
    pub credit: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub licence: String,
    /// The names of the builds.
    pub sources: Vec<String>,
}

#[derive(Serialize)]
struct Head<'a> {
    format: u32,
    #[serde(flatten)]
    origin: &'a StyleOrigin,
    domestic: bool,
    patches: String,
    materials: Table,
    all: Table,
    kinds: Table,
    wings: Vec<WingTable>,
}

/// The first example gives the materials for whatever none of them has. With no examples, the style is the common one.
pub fn learn_style(examples: &[Analysis], origin: &StyleOrigin) -> String {
    let mut drawings = Drawings::default();
    let mut wings = Vec::new();
    for analysis in examples {
        let groups = alike(&analysis.wings);
        let area = |group: &[&Wing]| group.iter().map(|wing| wing.wall_area(analysis.ground)).sum::<i32>().max(1);
        for group in groups.iter().take(MOST_WINGS) {
            let name = format!("wing-{}", wings.len() + 1);
            let share = (100 * area(group) / area(&groups[0])).clamp(1, 100) as u8;
            wings.push(WingTable { share, ..wing_table(analysis, group, &name, &mut drawings) });
        }
    }
    let main = examples.first().map(|analysis| (&analysis.wings[0], analysis.wings[0].eaves - analysis.ground));
    let storey = main.map_or(6, |(wing, height)| match (wing.floors.len() as i32, height) {
        // The rows under a cottage's eaves are not repeated with its storey.
        (1, 6..=8) => height - 2,
        (floors, _) => (height / floors).clamp(4, 99),
    });
    let pitch = main.filter(|(wing, _)| !wing.roof.is_flat()).map_or(1.0, |(wing, _)| wing.roof.pitch());
    let pitch = f64::from((2.0 * pitch).round().clamp(1.0, *Roof::PITCHES.end())) / 2.0;
    let materials = examples.iter().fold(Materials::default(), |known, next| known.or(next.materials.clone()));
    let mut kinds = toml! {
        hall.ceiling = "boarded"
        aisle.ceiling = "boarded"
        range.storey = storey
        keep.storey = storey
    };
    // Windows that are made by rule have arches only if the examples' are tall enough for them.
    let walls = examples.iter().flat_map(|analysis| &analysis.wings).flat_map(|wing| &wing.walls);
    if walls.flat_map(|wall| &wall.windows).all(|window| !window.is_arched()) {
        let plain = toml! {
            arch = "square"
            window_width = 2
            hoods = false
        };
        kinds = extended(
            VolumeKind::ALL.into_iter().map(|kind| (kind.name().into(), plain.clone().into())).collect(),
            kinds,
        );
    }
    let patches = PatchSet::commonest(examples.iter().flat_map(|analysis| analysis.example.patches()));
    let line = |patches: &[SkinPatch]| Vec::from_iter(patches.iter().map(SkinPatch::to_string)).join(" ") + "\n";
    let head = Head {
        format: FORMAT,
        origin,
        domestic: storey < 10,
        patches: patches.chunks(4).map(line).collect(),
        materials: materials.given().map(|(key, material)| (key.to_string(), material.to_string().into())).collect(),
        all: toml! { pitch = pitch },
        kinds,
        wings,
    };
    let head = toml::to_string(&head).expect("its keys are strings, and its numbers are small");
    format!("{head}\n{}", drawings.to_toml())
}

/// Wings of one height and span, such as a nave and its transepts, are one design.
fn alike(wings: &[Wing]) -> Vec<Vec<&Wing>> {
    let design = |wing: &Wing| (wing.eaves, wing.planes.depth(wing.roof.front), wing.roof.is_lean_to);
    let mut groups: Vec<Vec<&Wing>> = Vec::new();
    for wing in wings {
        match groups.iter_mut().find(|group| design(group[0]) == design(wing)) {
            Some(group) => group.push(wing),
            None => groups.push(vec![wing]),
        }
    }
    groups
}

fn wing_table(analysis: &Analysis, group: &[&Wing], name: &str, drawings: &mut Drawings) -> WingTable {
    let wing = group[0];
    let height = (wing.eaves - analysis.ground).min(MAX_HEIGHT);
    let group = Vec::from_iter(group.iter().map(|&other| Wing { thickness: wing.thickness, ..other.clone() }));
    let mut walls = Vec::from_iter(group.iter().flat_map(|wing| wing.walls.iter().map(move |wall| (wing, wall))));
    let seen = |wall: &WingWall| wall.feet.iter().map(|foot| (height - foot).max(0)).sum::<i32>();
    walls.sort_by_key(|(_, wall)| -seen(wall));
    let [mut gables, mut sides] = [0; 2];
    walls.retain(|(_, wall)| {
        let count = if wall.is_gable { &mut gables } else { &mut sides };
        *count += 1;
        *count <= MOST_WALLS / 2
    });
    let wall_table = |((wing, wall), number): ((&Wing, &WingWall), u32)| {
        let part = format!("{name}-wall-{number}");
        let whole = wing.length(wall.front);
        let length = whole.min(LONGEST);
        WallTable {
            margin: drawings.add(&part, &mended(analysis, wing, wall, length), length, height - 1),
            part,
            side: wall.front,
            gable: wall.is_gable,
            corners: [wall.corners[0], wall.corners[1] && length == whole],
            piers: wall.piers.iter().filter(|&&pier| pier < length).map(|&pier| pier as u16).collect(),
            once: wall.one_offs.iter().map(|columns| [columns.start as u16, columns.end as u16 - 1]).collect(),
        }
    };
    let walls = walls.into_iter().zip(1..).map(wall_table).collect();
    let roofed =
        group.iter().rev().max_by_key(|wing| (slopes::verges(wing).contains(&true), wing.length(wing.roof.front)));
    let door = doorway(analysis, wing);
    drawings.add(&format!("{name}-door"), &door, door.extent.columns.end, 2);
    let sides = [Direction::North, Direction::East].map(|front| wing.length(front) as u16);
    WingTable {
        height: height as u16,
        size: [sides[0].min(sides[1]), sides[0].max(sides[1])],
        thickness: wing.thickness as u8,
        floors: wing.floors[1..]
            .iter()
            .map(|floor| floor - analysis.ground)
            .filter(|&row| row < height)
            .map(|row| row as u16)
            .collect(),
        share: 100,
        turret: turret_table(analysis, wing, name, drawings),
        door: format!("{name}-door"),
        roof: slope_table(analysis, roofed.unwrap_or(wing), name, drawings),
        walls,
    }
}

/// Its outer quarter, with the columns and the layers counted from its middle.
fn turret_table(analysis: &Analysis, wing: &Wing, name: &str, drawings: &mut Drawings) -> Option<TurretTable> {
    let turret = analysis.turrets.iter().find(|turret| turret.host == wing.planes)?;
    let (planes, front) = (turret.planes, turret.front);
    let [first, reach] = [planes.span() / 2, (planes.span() + 1) / 2 + 1];
    let rows = 0..(analysis.example.size()[1] - analysis.ground).min(MAX_HEIGHT);
    let quarter = Section::from_fn(Panel { columns: 0..reach, rows }, 0..reach, |[column, row], out| {
        let at = planes.spot(front, first + column, out + 2 - reach);
        analysis.example.seen_from(front, cell(at, analysis.ground + row)).cloned()
    });
    let part = format!("{name}-turret");
    let height = Some(turret.eaves - analysis.ground).filter(|height| (3..=MAX_HEIGHT).contains(height))?;
    drawings.add(&part, &quarter, reach, height);
    Some(TurretTable { part, width: planes.span() as u8, height: height as u16 })
}

fn slope_table(analysis: &Analysis, wing: &Wing, name: &str, drawings: &mut Drawings) -> SlopeTable {
    let roof = &wing.roof;
    let part = format!("{name}-roof");
    let length = wing.length(roof.front).min(LONGEST);
    let slope = slopes::slope(analysis, wing, length);
    let margin = drawings.add(&part, &slope, length, 0);
    let features = slopes::features(analysis, wing).into_iter().zip(1..).map(|(feature, number)| {
        let part = format!("{name}-roof-{number}");
        drawings.add(&part, &feature.section, feature.section.extent.columns.end, 0);
        FeatureTable { part, run: feature.run as u16, spacing: feature.spacing.map(|spacing| spacing as u16) }
    });
    let [has_left, has_right] = slopes::verges(wing);
    let gables = [has_left, has_right && length == wing.length(roof.front)];
    SlopeTable {
        features: features.collect(),
        part,
        margin,
        tops: roof.tops.iter().take(LONGEST as usize).map(|top| (top - wing.eaves) as i16).collect(),
        gables,
        verges: slopes::plainer_verges(&slope, length, gables),
        parapet: roof.has_parapet,
        lean_to: roof.is_lean_to,
        single_ridge: wing.planes.depth(roof.front) % 2 == 1,
    }
}

/// The wing's own door, or else the building's widest, or else a plain one. Row 0 is its threshold.
fn doorway(analysis: &Analysis, wing: &Wing) -> Section {
    let doors_of = |wing| doors(wing).map(move |(wall, door)| (wing, wall, door));
    let others = analysis.wings.iter().flat_map(doors_of);
    let widest = |(.., door): &(&Wing, &WingWall, &Panel)| (door.columns.len(), -door.rows.start);
    let found = doors_of(wing).max_by_key(widest).or_else(|| others.max_by_key(widest));
    let layers = 1 - wing.thickness..1;
    let copied = found.map(|(owner, wall, door)| {
        let section = analysis.section(owner, wall.front).thinned(wing.thickness);
        let extent =
            Panel { columns: 0..door.columns.len().min(LONGEST as usize) as i32, rows: 0..door.rows.len() as i32 };
        // The rest is a porch or a terrace.
        let reach = quantile(door.points().map(|point| section.projection(point) as i32), 0.5).unwrap_or(0) + 1;
        Section::from_fn(extent, layers.start..reach.min(3) + 1, |[column, row], out| {
            section.get([door.columns.start + column, door.rows.start + row], out).cloned()
        })
    });
    let is_hung = |door: &Section| door.extent.columns.clone().any(|column| door.door_layer([column, 1]).is_some());
    copied.filter(is_hung).unwrap_or_else(|| {
        Section::from_fn(Panel { columns: 0..3, rows: 0..4 }, layers.clone(), |point, out| match point {
            [1, 1 | 2] => (out == layers.start).then(|| SectionBlock::of(BlockState::new("oak_door"))),
            _ => Some(SectionBlock::walling()),
        })
    })
}

fn doors(wing: &Wing) -> impl Iterator<Item = (&WingWall, &Panel)> {
    wing.walls.iter().flat_map(|wall| wall.doors.iter().map(move |door| (wall, door)))
}
