//! What each volume of a real building is: a nave, an aisle, a tower or a range.

use lancet_blocks::Direction;

use crate::geometry::{Map, Set, Spot, sides};
use crate::plan::{Outline, RoofShape, Volume, VolumeKind};
use crate::site::Ground;

/// What a building is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Tall rooms: a church, a chapel or a dining hall.
    Hall,
    /// Storeys of rooms: a house or a college's range.
    Rooms,
    /// Walls and towers.
    Defence,
}

/// A volume's measurements, and its place among the others.
struct Measured<'a> {
    volume: &'a Volume,
    area: usize,
    span: i32,
    length: i32,
    /// Twice its middle.
    middle: Spot,
    /// The indices of the volumes that it touches.
    neighbours: Vec<usize>,
}

/// Gives each volume of one building a kind and a name, unless it has them. Without a `purpose`, the shape tells it.
pub fn name_volumes(volumes: &mut [Volume], purpose: Option<Purpose>) {
    let all = measure(volumes);
    let wings = (0..all.len()).filter(|&index| !is_tower(&all, index));
    let main = wings.max_by_key(|&index| all[index].area as i32 * all[index].volume.eaves.pow(2));
    let purpose = purpose.or_else(|| main.map_or(Some(Purpose::Hall), |main| purpose_of(&all, main)));
    let describe = |index: usize| {
        let kind = all[index].volume.kind.or_else(|| kind_of(&all, index, main, purpose));
        (kind, name_of(&all, index, main, kind))
    };
    let described = Vec::from_iter((0..all.len()).map(describe));
    let mut counts: Map<String, usize> = Map::default();
    for (volume, (kind, name)) in volumes.iter_mut().zip(described) {
        volume.kind = kind;
        if volume.name.is_empty() {
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            volume.name = if *count == 1 { name } else { format!("{name} {count}") };
        }
    }
}

fn measure(volumes: &[Volume]) -> Vec<Measured<'_>> {
    let grounds = Vec::from_iter(volumes.iter().map(|volume| Ground::new(&volume.footprint)));
    let measured = |(index, (volume, ground)): (usize, (_, &Ground))| {
        let reach = Set::from_iter(ground.rim(0).flat_map(|(at, _)| sides(at)));
        let touches = |other: &Ground| reach.iter().any(|&at| other.contains(at)) || ground.contains(other.spots[0]);
        let [min, max] = ground.bounds;
        Measured {
            volume,
            area: ground.spots.len(),
            span: (ground.span() + 1).min(ground.size()[0]).min(ground.size()[1]),
            length: ground.size()[0].max(ground.size()[1]),
            middle: [0, 1].map(|axis| min[axis] + max[axis]),
            neighbours: (0..volumes.len()).filter(|&other| other != index && touches(&grounds[other])).collect(),
        }
    };
    volumes.iter().zip(&grounds).enumerate().map(measured).collect()
}

/// Whether it is compact and tall, and either stands clear of the wings beside it or is a stage under one that does.
fn is_tower(all: &[Measured], index: usize) -> bool {
    let Measured { volume, span, length, ref neighbours, .. } = all[index];
    let is_slender =
        |own: &Measured| 2 * own.length <= 3 * (own.span + 1) + 1 && 2 * own.volume.eaves >= 3 * own.length;
    let is_pointed = matches!(volume.roof.shape, RoofShape::Spire | RoofShape::Conical | RoofShape::Domed);
    let wings = || neighbours.iter().map(|&other| &all[other]).filter(|other| !is_slender(other));
    let stands_clear = wings().all(|wing| volume.eaves > wing.volume.eaves) && volume.eaves >= 12;
    let is_crowned = is_pointed && wings().next().is_some() && 2 * length <= 3 * span;
    (is_slender(&all[index]) && (stands_clear || is_pointed)) || (is_crowned && (stands_clear || volume.base > 0))
}

fn has_apse(volume: &Volume) -> bool {
    Direction::ALL.into_iter().any(|end| volume.footprint.outline() == Some(Outline::apse(end)))
}

/// Whether it is low and long, and runs along the side of `host` or round it.
fn is_aisle_of(own: &Measured, host: &Measured) -> bool {
    own.volume.eaves + 3.max(host.volume.eaves / 3) <= host.volume.eaves
        && (2 * own.length >= 3 * own.span || has_apse(own.volume) || own.area > host.area)
        && own.length >= 9
}

/// A long pitched roof with a tower, an apse or aisles is a church's. A lone one might be anything, which is left to the style.
fn purpose_of(all: &[Measured], main: usize) -> Option<Purpose> {
    let nave = &all[main];
    let is_pitched = |own: &Measured| own.volume.roof.shape != RoofShape::Flat && own.volume.roof.rise.is_none();
    let is_domed = all
        .iter()
        .any(|own| own.volume.roof.shape == RoofShape::Domed && own.volume.roof.pitch > Some(0.5) && own.span >= 9);
    let towers = (0..all.len()).filter(|&index| is_tower(all, index));
    let tallest = towers.map(|index| all[index].volume.eaves).max().unwrap_or(0);
    if is_domed || 2 * tallest >= 5 * nave.volume.eaves {
        return Some(Purpose::Hall);
    }
    let is_long = 2 * nave.length >= 3 * nave.span && nave.span >= 7;
    if !is_long
        || !is_pitched(nave)
        || !(nave.volume.roof.shape == RoofShape::Gabled || has_apse(nave.volume))
        || nave.volume.eaves < 6
        || nave.volume.footprint.rings().len() > 1
    {
        return Some(Purpose::Rooms);
    }
    let aisles =
        nave.neighbours.iter().map(|&other| &all[other]).filter(|own| is_pitched(own) && is_aisle_of(own, nave));
    let has_aisles = aisles.filter(|own| 2 * own.length >= nave.length).count() >= 2;
    let is_church = has_aisles
        || 2 * tallest >= 3 * nave.volume.eaves
        || all.iter().any(|own| has_apse(own.volume) && is_pitched(own) && own.span >= 7);
    if is_church { Some(Purpose::Hall) } else { (all.len() > 2 || nave.length < 20).then_some(Purpose::Rooms) }
}

fn kind_of(all: &[Measured], index: usize, main: Option<usize>, purpose: Option<Purpose>) -> Option<VolumeKind> {
    let own @ &Measured { volume, span, length, .. } = &all[index];
    let hosts = || own.neighbours.iter().filter(|&&other| all[other].volume.eaves > volume.eaves);
    let is_alone = own.neighbours.is_empty();
    let is_small = length <= 9 && hosts().next().is_some() && volume.base == 0;
    Some(match purpose {
        Some(Purpose::Defence) if span < 5 && length >= 9 => VolumeKind::Rampart,
        Some(Purpose::Defence) if 2 * length <= 3 * span => VolumeKind::Bastion,
        _ if is_tower(all, index) && span < 7 && (!is_alone || volume.eaves >= 5 * length) => VolumeKind::Turret,
        Some(Purpose::Rooms) if is_tower(all, index) && volume.eaves < 3 * length => VolumeKind::Keep,
        _ if is_tower(all, index) => VolumeKind::Tower,
        _ if is_small && volume.eaves <= 10 && volume.roof.shape == RoofShape::Gabled => VolumeKind::Porch,
        Some(Purpose::Hall) => {
            let mut naves = hosts().filter(|&&other| !is_tower(all, other));
            let is_aisle = Some(index) != main && naves.any(|&other| is_aisle_of(own, &all[other]));
            if is_aisle || (volume.roof.shape == RoofShape::LeanTo && !is_alone) {
                VolumeKind::Aisle
            } else {
                VolumeKind::Hall
            }
        }
        Some(Purpose::Rooms | Purpose::Defence) => VolumeKind::Range,
        None => return None,
    })
}

fn name_of(all: &[Measured], index: usize, main: Option<usize>, kind: Option<VolumeKind>) -> String {
    let own = &all[index];
    let Some(centre) = main.filter(|&main| main != index).map(|main| &all[main]) else {
        return match kind {
            Some(VolumeKind::Hall) if all.len() > 1 => "nave".into(),
            kind => kind.map_or("body", VolumeKind::name).into(),
        };
    };
    let [min, max] = centre.volume.footprint.bounds();
    // Against the main body's own length and width, so that an aisle lies beside it and a chancel beyond it.
    let [east, south] =
        [0, 1].map(|axis| (own.middle[axis] - centre.middle[axis]) as f32 / (max[axis] - min[axis]) as f32);
    let side = match east.abs() > south.abs() {
        _ if east.abs().max(south.abs()) < 0.3 => "middle",
        true => ["west", "east"][usize::from(east > 0.0)],
        false => ["north", "south"][usize::from(south > 0.0)],
    };
    let crosses = own.volume.roof.direction.zip(centre.volume.roof.direction).is_some_and(|(a, b)| a.is_across(b));
    let noun = match kind {
        _ if own.volume.roof.shape == RoofShape::Domed => "dome",
        Some(VolumeKind::Hall) if has_apse(own.volume) => "apse",
        Some(VolumeKind::Hall) if crosses && 4 * own.volume.eaves >= 3 * centre.volume.eaves => "transept",
        Some(VolumeKind::Hall) => "chapel",
        Some(VolumeKind::Keep) => "tower",
        kind => kind.map_or("wing", VolumeKind::name),
    };
    format!("{side} {noun}")
}
