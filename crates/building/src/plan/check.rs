//! The limits on a plan, and the nearest plan that keeps them.

use std::fmt;

use super::footprint::turn;
use super::{Corner, Footprint, Outline, Place, Plan, Roof, RoofShape, Volume, VolumeKind};
use crate::geometry::{Set, edges};

pub const MAX_VOLUMES: usize = 500;
/// In one volume, its holes included.
pub const MAX_CORNERS: usize = 500;
/// Of the whole plan, along x and along z.
pub const MAX_SPAN: i32 = 640;
/// Of the eaves. The game's world is 384 high, and roofs are cut off there.
pub const MAX_HEIGHT: i32 = 320;
pub const MIN_SPAN: i32 = 3;
/// From base to eaves: a floor, and room to stand.
pub const MIN_HEIGHT: i32 = 4;
/// The side of the smallest volume that has a room behind a door.
pub const MIN_ROOM: i32 = 5;
/// How far from the origin a plan may lie.
const MAX_COORDINATE: i32 = 100_000;
/// Of all the volumes' boxes together, in blocks of ground.
const MAX_AREA: i64 = 2_000_000;

/// Why a plan cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct PlanFault {
    /// The index and the name of the volume at fault.
    pub volume: Option<(usize, String)>,
    /// The key of the plan file to correct.
    pub key: &'static str,
    pub reason: String,
    /// The nearest that can be built, as it would be written.
    pub nearest: String,
}

impl fmt::Display for PlanFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.volume {
            Some((index, name)) if name.is_empty() => write!(f, "volume {}", index + 1)?,
            Some((_, name)) => write!(f, "the volume \"{}\"", name.escape_debug())?,
            None => f.write_str("the plan")?,
        }
        write!(f, " {}. The nearest that can be built has {}", self.reason, self.nearest)
    }
}

impl PlanFault {
    fn new(key: &'static str, reason: impl Into<String>, nearest: impl Into<String>) -> Self {
        Self { volume: None, key, reason: reason.into(), nearest: nearest.into() }
    }
}

impl Plan {
    /// Whether it can be built.
    pub fn check(&self) -> Result<(), PlanFault> {
        if self.volumes.is_empty() {
            return Err(PlanFault::new("volume", "has no volume", "a [[volume]] with at, size and eaves"));
        }
        if self.volumes.len() > MAX_VOLUMES {
            let reason = format!("has {} volumes", self.volumes.len());
            return Err(PlanFault::new("volume", reason, MAX_VOLUMES.to_string()));
        }
        for (index, volume) in self.volumes.iter().enumerate() {
            check_volume(volume).map_err(|fault| self.blame(index, fault))?;
        }
        self.check_extent()?;
        self.check_support()?;
        self.check_room()
    }

    fn blame(&self, index: usize, fault: PlanFault) -> PlanFault {
        PlanFault { volume: Some((index, self.volumes[index].name.clone())), ..fault }
    }

    fn check_extent(&self) -> Result<(), PlanFault> {
        let [mut min, mut max] = self.volumes[0].footprint.bounds();
        let mut area = 0;
        for (index, volume) in self.volumes.iter().enumerate() {
            let [own_min, own_max] = volume.footprint.bounds();
            let key = position_key(&volume.footprint);
            for (axis, name) in ["x", "z"].into_iter().enumerate() {
                let allowed = format!("its {name} between {} and {}", max[axis] - MAX_SPAN, min[axis] + MAX_SPAN);
                min[axis] = min[axis].min(own_min[axis]);
                max[axis] = max[axis].max(own_max[axis]);
                if max[axis] - min[axis] > MAX_SPAN {
                    let reason = format!("makes the plan over {MAX_SPAN} blocks across");
                    return Err(self.blame(index, PlanFault::new(key, reason, allowed)));
                }
            }
            area += i64::from(own_max[0] - own_min[0]) * i64::from(own_max[1] - own_min[1]);
            if area > MAX_AREA {
                let reason = format!("brings the volumes' boxes to over {MAX_AREA} blocks of ground");
                return Err(self.blame(index, PlanFault::new(key, reason, format!("only the first {index} volumes"))));
            }
        }
        Ok(())
    }

    /// A raised volume must overlap or touch the walls of one that is itself supported.
    fn check_support(&self) -> Result<(), PlanFault> {
        let mut rising = Vec::from_iter(self.volumes.iter().enumerate());
        rising.sort_by_key(|(_, volume)| volume.base);
        for (rank, &(index, volume)) in rising.iter().enumerate().filter(|(_, (_, volume))| volume.base > 0) {
            let own = Set::from_iter(volume.footprint.blocks());
            let [min, max] = volume.footprint.bounds();
            let is_near = |other: &&Volume| {
                let [other_min, other_max] = other.footprint.bounds();
                (0..2).all(|axis| other_min[axis] <= max[axis] && min[axis] <= other_max[axis])
            };
            let highest_base = |other: &Volume| {
                let blocks = other.footprint.blocks();
                let is_beside = |&[x, z]: &[i32; 2]| {
                    [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].iter().any(|block| own.contains(block))
                };
                let under = blocks.iter().filter(|block| own.contains(*block)).map(|&block| roof_level(other, block));
                under.max().unwrap_or_else(|| if blocks.iter().any(is_beside) { other.eaves - 1 } else { 0 })
            };
            let mut bases = rising[..rank].iter().rev().map(|(_, other)| *other).filter(is_near).map(highest_base);
            let mut nearest = 0;
            if !bases.any(|base| {
                nearest = nearest.max(base);
                base >= volume.base
            }) {
                let reason = format!("floats at a base of {}", volume.base);
                return Err(self.blame(index, PlanFault::new("base", reason, format!("base = {nearest}"))));
            }
        }
        Ok(())
    }

    /// Whether one of its volumes is on the ground, and large enough to go into.
    pub fn has_room(&self) -> bool {
        let has_room = |volume: &Volume| {
            volume.base == 0
                && !volume.kind.is_some_and(VolumeKind::is_solid)
                && volume.footprint.widest_square() >= MIN_ROOM
        };
        self.volumes.iter().any(has_room)
    }

    fn check_room(&self) -> Result<(), PlanFault> {
        if self.has_room() {
            return Ok(());
        }
        let nearest =
            format!("a volume on the ground, other than a rampart or a lantern, that holds a square {MIN_ROOM} across");
        Err(self.blame(0, PlanFault::new(size_key(&self.volumes[0].footprint), "has no room to go into", nearest)))
    }
}

/// A level that the roof is sure to reach over `block`, in any style.
fn roof_level(volume: &Volume, block: [i32; 2]) -> i32 {
    let Roof { shape, pitch, rise, .. } = volume.roof;
    let is_plain = matches!(shape, RoofShape::Gabled | RoofShape::Hipped)
        && volume.footprint.outline() == Some(Outline::Rectangle);
    let [min, max] = volume.footprint.bounds();
    let run = (0..2).map(|axis| (block[axis] - min[axis]).min(max[axis] - 1 - block[axis])).min().unwrap_or(0);
    let risen = pitch.filter(|_| is_plain).map_or(0, |pitch| (pitch * run as f32) as i32);
    volume.eaves + risen.min(rise.map_or(risen, |rise| rise as i32))
}

fn position_key(footprint: &Footprint) -> &'static str {
    if matches!(footprint, Footprint::Boxed { .. }) { "at" } else { "corners" }
}

fn size_key(footprint: &Footprint) -> &'static str {
    if matches!(footprint, Footprint::Boxed { .. }) { "size" } else { "corners" }
}

fn within<T: PartialOrd + Copy + fmt::Display>(
    key: &'static str,
    value: T,
    [least, most]: [T; 2],
) -> Result<(), PlanFault> {
    if value >= least && value <= most {
        return Ok(());
    }
    let nearest = if value > most { most } else { least };
    Err(PlanFault::new(key, format!("has {key} = {value}, outside {least} to {most}"), format!("{key} = {nearest}")))
}

fn check_volume(volume: &Volume) -> Result<(), PlanFault> {
    check_footprint(&volume.footprint)?;
    within("base", volume.base, [0, MAX_HEIGHT - MIN_HEIGHT])?;
    within("eaves", volume.eaves, [volume.base + MIN_HEIGHT, MAX_HEIGHT])?;
    let most_storeys = ((volume.eaves - volume.base) / MIN_HEIGHT) as u32;
    volume.storeys.map_or(Ok(()), |storeys| within("storeys", storeys, [1, most_storeys]))?;
    volume.roof.pitch.map_or(Ok(()), |pitch| within("pitch", pitch, Roof::PITCHES.into_inner().into()))?;
    volume.roof.rise.map_or(Ok(()), |rise| within("rise", rise, [1, MAX_HEIGHT as u32]))?;

    let [min, max] = volume.footprint.bounds();
    for wish in &volume.wishes {
        let in_wishes = |fault| PlanFault { key: "wishes", ..fault };
        wish.width.map_or(Ok(()), |width| within("width", width, [1, MAX_SPAN as u32])).map_err(in_wishes)?;
        wish.height.map_or(Ok(()), |height| within("height", height, [1, MAX_HEIGHT as u32])).map_err(in_wishes)?;
        if let Place::At(at @ [x, y, z]) = wish.place {
            let nearest = [x.clamp(min[0] - 2, max[0] + 1), y.clamp(0, MAX_HEIGHT), z.clamp(min[1] - 2, max[1] + 1)];
            if nearest != at {
                let reason = format!("has a {} at {at:?}, away from its walls", wish.feature.name());
                return Err(PlanFault::new("wishes", reason, format!("at = {nearest:?}")));
            }
        }
    }
    Ok(())
}

pub(crate) fn check_footprint(footprint: &Footprint) -> Result<(), PlanFault> {
    let near_origin = |key, corner: Corner| {
        let nearest = corner.map(|value| value.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        let fault = || PlanFault::new(key, format!("lies at {corner:?}, too far from 0"), format!("{nearest:?}"));
        if nearest == corner { Ok(()) } else { Err(fault()) }
    };
    match footprint {
        Footprint::Boxed { at, size, .. } => {
            near_origin("at", *at)?;
            let nearest = size.map(|extent| extent.clamp(MIN_SPAN, MAX_SPAN));
            let reason = format!("has size = {size:?}, outside {MIN_SPAN} to {MAX_SPAN}");
            if nearest == *size { Ok(()) } else { Err(PlanFault::new("size", reason, format!("size = {nearest:?}"))) }
        }
        Footprint::Polygon { corners, holes } => {
            let count = corners.len() + holes.iter().map(Vec::len).sum::<usize>();
            if count > MAX_CORNERS {
                return Err(PlanFault::new("corners", format!("has {count} corners"), MAX_CORNERS.to_string()));
            }
            corners.iter().try_for_each(|&corner| near_origin("corners", corner))?;
            holes.iter().flatten().try_for_each(|&corner| near_origin("holes", corner))?;
            check_polygon(footprint)
        }
    }
}

fn check_polygon(footprint: &Footprint) -> Result<(), PlanFault> {
    let [min, max] = footprint.bounds();
    let size = [0, 1].map(|axis| (max[axis] - min[axis]).clamp(MIN_SPAN, MAX_SPAN));
    let as_box = |key, reason: &str| PlanFault::new(key, reason, format!("at = {min:?} and size = {size:?}"));
    if (0..2).any(|axis| max[axis] - min[axis] > MAX_SPAN) {
        return Err(as_box("corners", &format!("is over {MAX_SPAN} blocks across")));
    }
    let rings = footprint.rings();
    if rings[0].len() < 3 {
        return Err(as_box("corners", "has corners that enclose nothing"));
    }
    let walls = Vec::from_iter(rings.iter().flat_map(|ring| edges(ring)));
    let straddles = |[a, b]: [Corner; 2], [c, d]: [Corner; 2]| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    for (index, &first) in walls.iter().enumerate() {
        if let Some(second) = walls[..index].iter().find(|&&other| straddles(first, other) && straddles(other, first)) {
            let key = if index < rings[0].len() { "corners" } else { "holes" };
            return Err(as_box(key, &format!("has walls that cross: {second:?} and {first:?}")));
        }
    }
    let solid = |ring: &Vec<Corner>| Footprint::polygon(ring.clone());
    if rings.len() > 1 {
        let mut ground = Set::from_iter(solid(&rings[0]).blocks());
        let is_boxed = |corner: &Corner| (0..2).all(|axis| (min[axis]..=max[axis]).contains(&corner[axis]));
        for hole in &rings[1..] {
            if hole.len() < 3 || !hole.iter().all(is_boxed) || !solid(hole).blocks().iter().all(|at| ground.remove(at))
            {
                return Err(PlanFault::new(
                    "holes",
                    format!("has a hole at {hole:?} that is not inside it"),
                    "no such hole",
                ));
            }
        }
    }
    if footprint.widest_square() >= MIN_SPAN {
        Ok(())
    } else {
        Err(as_box("corners", &format!("is nowhere {MIN_SPAN} blocks across")))
    }
}
