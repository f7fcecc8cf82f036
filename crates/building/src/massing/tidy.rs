//! Making the volumes that were found into those that a builder would have drawn.

use super::fit::SPIRE_PITCH;
use crate::geometry::{Set, Spot, sides};
use crate::plan::{MIN_HEIGHT, Outline, Roof, RoofShape, Volume, VolumeKind};
use crate::site::Ground;

/// A roof that is set back from its walls by no more than this is theirs.
const LEDGE: i32 = 2;
/// A stage that is set back by no more than this has no room for an aisle round it.
const SETBACK: i32 = 4;

pub fn tidy(volumes: &mut Vec<Volume>) {
    while let Some((roof, host)) = find_set_back_roof(volumes) {
        volumes[host].roof = spread(&volumes[roof], &volumes[host]);
        volumes.remove(roof);
    }
    for index in 0..volumes.len() {
        volumes[index].base = base_of(&volumes[index], volumes);
        if is_rampart(&volumes[index], volumes) {
            volumes[index].kind = Some(VolumeKind::Rampart);
        }
        let Volume { footprint, roof, .. } = &mut volumes[index];
        let is_octagon = footprint.outline() == Some(Outline::Octagon);
        if is_octagon && roof.shape == RoofShape::Pyramidal && roof.pitch >= Some(SPIRE_PITCH) {
            roof.shape = RoofShape::Spire;
        }
    }
}

/// How far `inner` is set back from each side of `outer`, if it stands wholly in it.
fn setbacks(inner: &Volume, outer: &Volume) -> Option<[i32; 4]> {
    let [[min, max], [outer_min, outer_max]] = [inner, outer].map(|volume| volume.footprint.bounds());
    let setbacks = [min[0] - outer_min[0], min[1] - outer_min[1], outer_max[0] - max[0], outer_max[1] - max[1]];
    let is_inside = || {
        let ground = Set::from_iter(outer.footprint.blocks());
        inner.footprint.blocks().iter().all(|at| ground.contains(at))
    };
    (inner != outer && setbacks.iter().all(|&setback| setback >= 0) && is_inside()).then_some(setbacks)
}

/// A volume that is all roof, and the flat-topped one that it stands on.
fn find_set_back_roof(volumes: &[Volume]) -> Option<(usize, usize)> {
    let is_roof_of = |roof: &Volume, host: &Volume| {
        host.roof.shape == RoofShape::Flat
            && roof.roof.pitch.is_some_and(|pitch| (roof.eaves - host.eaves) as f32 <= pitch.max(LEDGE as f32))
            && setbacks(roof, host).is_some_and(|setbacks| setbacks.iter().all(|&setback| setback <= LEDGE))
    };
    let pairs = (0..volumes.len()).flat_map(|roof| (0..volumes.len()).map(move |host| (roof, host)));
    pairs.into_iter().find(|&(roof, host)| is_roof_of(&volumes[roof], &volumes[host]))
}

/// The roof of `volume`, spread over the whole of `host` with its top where it was.
fn spread(volume: &Volume, host: &Volume) -> Roof {
    let [half_span, wider] = [volume, host].map(|own| Ground::new(&own.footprint).core as f32 + 1.0);
    let top = |pitch: f32| (volume.eaves - host.eaves) as f32 + pitch * half_span;
    let pitch = volume.roof.pitch.map(|pitch| match volume.roof.shape {
        RoofShape::LeanTo => pitch,
        // The generator sets a spire back by one block itself.
        RoofShape::Spire => (4.0 * top(pitch) / (wider - 1.0).max(1.0)).round() / 4.0,
        _ => (4.0 * top(pitch) / wider).round() / 4.0,
    });
    Roof { pitch: pitch.map(Roof::clamp_pitch), ..volume.roof }
}

/// An upper stage or a turret starts on the volume under it. A crossing tower or a nave goes down to the ground.
pub fn base_of(volume: &Volume, volumes: &[Volume]) -> i32 {
    let is_slim = || Ground::new(&volume.footprint).span() < 7;
    let stands_on = |host: &&Volume| {
        host.eaves < volume.eaves
            && setbacks(volume, host).is_some_and(|setbacks| {
                setbacks.iter().all(|&setback| setback <= SETBACK)
                    || setbacks.iter().all(|&setback| setback > 0) && is_slim()
            })
    };
    let highest = volumes.iter().filter(stands_on).map(|host| host.eaves).max();
    highest.map_or(0, |eaves| eaves.min(volume.eaves - MIN_HEIGHT))
}

/// A long wall that is too thin for rooms, with open ground on both sides.
fn is_rampart(volume: &Volume, volumes: &[Volume]) -> bool {
    let ground = Ground::new(&volume.footprint);
    let is_thin =
        ground.core < 2 || 24 * ground.spots.iter().filter(|&&at| ground.depth(at) >= 2).count() < ground.spots.len();
    if volume.roof.shape != RoofShape::Flat || !is_thin || ground.size().into_iter().all(|extent| extent < 9) {
        return false;
    }
    let others = volumes.iter().filter(|other| *other != volume);
    let built: Set<Spot> = others.flat_map(|other| other.footprint.blocks()).collect();
    let beside = Vec::from_iter(ground.spots.iter().flat_map(|&at| sides(at)).filter(|&at| !ground.contains(at)));
    3 * beside.iter().filter(|at| built.contains(*at)).count() < beside.len()
}
