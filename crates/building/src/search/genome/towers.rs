//! Towers and cupolas, which can be added to most archetypes.

use lancet_blocks::Direction::{self, South, West};
use serde::{Deserialize, Serialize};

use super::Archetype;
use crate::plan::{Feature, Footprint, Outline, Place, Roof, RoofShape, Volume, VolumeKind, Wish};
use crate::template::sketch::{block, corners, flat, matching, odd, outlined};

/// Under this width a tower is a solid turret.
const NARROWEST_TOWER: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TowerSites {
    None,
    /// In the middle of the front, with the door in it.
    Front,
    /// At one end of the front.
    Corner,
    /// At both ends of the front.
    Pair,
    Corners,
    /// At the corners, and in the middle of each side wall.
    Six,
}

impl TowerSites {
    pub const ALL: [Self; 6] = [Self::None, Self::Front, Self::Corner, Self::Pair, Self::Corners, Self::Six];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TowerBuild {
    /// Buttressed, with a belfry.
    Belfry,
    /// Storeys of rooms.
    Rooms,
    Turret,
    /// A turret that stands free.
    Minaret,
}

impl TowerBuild {
    pub const ALL: [Self; 4] = [Self::Belfry, Self::Rooms, Self::Turret, Self::Minaret];
}

/// They take the place of those that the archetype would have had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Towers {
    pub sites: TowerSites,
    pub build: TowerBuild,
    pub outline: Outline,
    /// From 0 for the slimmest to 1 for the stoutest.
    pub girth: f32,
}

/// A drum or a lantern over the middle of the main body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cupola {
    /// As a share of the main body's width.
    pub across: f32,
    /// The height of its walls over the ridge, as a share of its own width.
    pub rise: f32,
    pub roof: RoofShape,
}

impl Towers {
    /// `volumes` start with the main body, whose roof rises to `ridge`.
    pub fn add_to(self, volumes: &mut Vec<Volume>, archetype: Archetype, ridge: i32) {
        let front = archetype.front();
        let main = volumes[0].footprint.bounds();
        let span = (main[1][0] - main[0][0]).min(main[1][1] - main[0][1]);
        let across = self.across(archetype, span);
        let (name, kind, rise) = match self.build {
            TowerBuild::Belfry => ("tower", VolumeKind::Tower, across + 5),
            TowerBuild::Rooms if archetype == Archetype::Keep => ("tower", VolumeKind::Bastion, 8),
            TowerBuild::Rooms => ("tower", VolumeKind::Keep, 6),
            TowerBuild::Turret => ("turret", VolumeKind::Turret, 5),
            TowerBuild::Minaret => ("minaret", VolumeKind::Turret, 3 * ridge / 5),
        };
        let outline = match (self.build, self.outline) {
            (TowerBuild::Turret | TowerBuild::Minaret, Outline::Rectangle) => Outline::Octagon,
            (_, outline) => outline,
        };
        let roof = if self.build == TowerBuild::Minaret { Roof::new(RoofShape::Conical).pitched(4.0) } else { flat() };
        let tower = |[x, z]: [i32; 2], size: [i32; 2]| {
            outlined(block(name, kind, [x - size[0] / 2, z - size[1] / 2], size, ridge + rise, roof), outline)
        };
        if self.sites == TowerSites::Front && across >= NARROWEST_TOWER {
            return stand_in_front(volumes, front, across, tower);
        }
        let [north_west, north_east, south_west, south_east] = self.corners(volumes, front, across);
        let between = |a: [i32; 2], b: [i32; 2]| [0, 1].map(|axis| a[axis].midpoint(b[axis]));
        let pair = if front == West { [south_west, north_west] } else { [south_west, south_east] };
        let all = [south_west, south_east, north_west, north_east];
        let sides = match front {
            West => [between(north_west, north_east), between(south_west, south_east)],
            _ => [between(north_west, south_west), between(north_east, south_east)],
        };
        let centres = match self.sites {
            TowerSites::None => Vec::new(),
            TowerSites::Front | TowerSites::Corner => vec![pair[0]],
            TowerSites::Pair => pair.into(),
            TowerSites::Corners => all.into(),
            TowerSites::Six => [&all[..], &sides].concat(),
        };
        // A narrow end has room for only one.
        let mut towers: Vec<Volume> = Vec::new();
        for next in centres.into_iter().map(|centre| tower(centre, [across; 2])) {
            if !towers.iter().any(|own| overlap(own, &next)) {
                towers.push(next);
            }
        }
        // A bay window beside a tower would be half buried in it.
        volumes.retain(|volume| !volume.name.contains("bay window") || !towers.iter().any(|own| overlap(own, volume)));
        volumes.extend(towers);
    }

    fn across(self, archetype: Archetype, span: i32) -> i32 {
        let most = match (self.build, self.sites) {
            (TowerBuild::Turret | TowerBuild::Minaret, _) => return if self.girth < 0.5 { 5 } else { 7 },
            (_, TowerSites::Front) => span.clamp(11, 19),
            _ if matches!(archetype, Archetype::Keep | Archetype::Basilica) => (span / 3 + 2).clamp(9, 15),
            _ => span.clamp(9, 15),
        };
        let least = if self.build == TowerBuild::Belfry { most.min(11) } else { NARROWEST_TOWER };
        odd(least + ((most - least) as f32 * self.girth) as i32)
    }

    /// The centres of towers at the four corners: north-west, north-east, south-west and south-east.
    fn corners(self, volumes: &[Volume], front: Direction, across: i32) -> [[i32; 2]; 4] {
        let corners_of = |volume: &Volume| {
            let [min, max] = volume.footprint.bounds();
            corners(min, [max[0] - min[0], max[1] - min[1]])
        };
        let is_body = |volume: &&Volume| volume.name.ends_with("wing") || volume.name.ends_with("range");
        let wings = volumes.iter().filter(|_| front == South).filter(is_body);
        let all = Vec::from_iter(wings.chain(&volumes[..1]).flat_map(corners_of));
        // A square tower stands in line with the walls, all but a step. A west tower clears the gable between.
        let inwards = match (self.build, self.outline) {
            (TowerBuild::Minaret, _) => [-(volumes[0].eaves / 2).max(across + 2); 2],
            (TowerBuild::Turret, _) => [0, 0],
            _ if front == West => [across / 2 - 1, 1 - across / 2],
            (_, Outline::Rectangle) => [across / 2 - 3; 2],
            _ => [1, 1],
        };
        [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|out: [i32; 2]| {
            let furthest = all.iter().max_by_key(|[x, z]| out[0] * x + out[1] * z).copied().unwrap_or_default();
            [0, 1].map(|axis| furthest[axis] - out[axis] * inwards[axis])
        })
    }
}

/// In place of whatever stood in the middle of the front.
fn stand_in_front(
    volumes: &mut Vec<Volume>,
    front: Direction,
    across: i32,
    tower: impl Fn([i32; 2], [i32; 2]) -> Volume,
) {
    let face = volumes.iter().find(|volume| volume.name == "south range" && front == South).unwrap_or(&volumes[0]);
    let [min, max] = face.footprint.bounds();
    let across = matching(across, if front == West { max[1] - min[1] } else { max[0] - min[0] });
    let centre = match front {
        West => [min[0] + 1 - across + across / 2, (min[1] + max[1]).div_euclid(2)],
        _ => [(min[0] + max[0]).div_euclid(2), max[1] + 5 - across + across / 2],
    };
    let tower = tower(centre, [across; 2]);
    let is_entrance = |wish: &Wish| {
        matches!(wish.feature, Feature::Door | Feature::Gateway | Feature::Rose | Feature::Louvre | Feature::Portico)
    };
    let is_through = face.wishes.iter().any(|wish| wish.feature == Feature::Gateway);
    let is_small = |volume: &Volume| matches!(volume.name.as_str(), "porch" | "frontispiece" | "bay window");
    volumes.retain(|volume| !is_small(volume) || !overlap(&tower, volume));
    for volume in volumes.iter_mut().filter(|volume| overlap(&tower, volume)) {
        volume.wishes.retain(|wish| !is_entrance(wish) || wish.place != Place::Side(front));
    }
    volumes.push(tower.wishing(Wish::on(front, if is_through { Feature::Gateway } else { Feature::Door })));
}

pub fn overlap(a: &Volume, b: &Volume) -> bool {
    let ([a_min, a_max], [b_min, b_max]) = (a.footprint.bounds(), b.footprint.bounds());
    (0..2).all(|axis| a_min[axis] < b_max[axis] && b_min[axis] < a_max[axis])
}

impl Cupola {
    /// `volumes` start with the main body, whose roof rises to `ridge`.
    pub fn add_to(self, volumes: &mut Vec<Volume>, ridge: i32) {
        let main = &mut volumes[0];
        main.wishes.retain(|wish| wish.feature != Feature::Louvre);
        let [min, max] = main.footprint.bounds();
        let sides = [0, 1].map(|axis| max[axis] - min[axis]);
        let span = sides[0].min(sides[1]);
        let across = matching((span as f32 * self.across) as i32, span).max(matching(5, span)).min(span);
        let at = [0, 1].map(|axis| min[axis] + (sides[axis] - across) / 2);
        let (name, kind) =
            if across < NARROWEST_TOWER { ("lantern", VolumeKind::Turret) } else { ("drum", VolumeKind::Drum) };
        let roof = Roof::new(self.roof).pitched(if self.roof == RoofShape::Domed { 1.25 } else { 4.0 });
        let eaves = ridge + ((across as f32 * self.rise) as i32).max(7);
        let is_round = kind == VolumeKind::Drum && self.roof == RoofShape::Domed;
        let outline = if is_round { Outline::Round } else { Outline::Octagon };
        let footprint = Footprint::Boxed { at, size: [across; 2], outline };
        let base = main.eaves;
        volumes.push(Volume { base, ..Volume::new(name, footprint, eaves, roof).of_kind(kind) });
    }
}
