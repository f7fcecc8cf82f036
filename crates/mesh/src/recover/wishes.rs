//! Giving the doors and windows that were found to volumes, and keeping those that can be built.

use lancet_building::geometry::{Set, spot, square};
use lancet_building::plan::{Feature, MIN_HEIGHT, Place, Volume, VolumeKind, Wish};
use lancet_building::{Options, Plan, RuleTracery, Styles, generate};

/// The share of a wall's windows that must fit, or else the wall is better left to the style.
const FITTING: f32 = 0.6;

/// Gives a door or a gateway to the tallest volume on the ground whose wall it is in. A gateway replaces the doors in
/// its mouths.
pub fn grant(wish: Wish, volumes: &mut [Volume]) {
    let Place::At(at) = wish.place else { return };
    let is_in_wall = |volume: &&mut Volume| {
        let blocks = Set::from_iter(volume.footprint.blocks());
        let inside = square(spot(at), 2).filter(|near| blocks.contains(near)).count();
        volume.base == 0 && (4..25).contains(&inside) && volume.kind != Some(VolumeKind::Turret)
    };
    let is_in_mouth = |other: &Wish| match (wish.feature, other.feature, other.place) {
        (Feature::Gateway, Feature::Door, Place::At(own)) => (own[0] - at[0]).abs().min((own[2] - at[2]).abs()) <= 1,
        _ => false,
    };
    if let Some(volume) = volumes.iter_mut().filter(is_in_wall).max_by_key(|volume| volume.eaves) {
        volume.wishes.retain(|other| !is_in_mouth(other));
        volume.wishes.push(wish);
    }
}

fn windows(volume: &Volume) -> impl Iterator<Item = &Wish> {
    volume.wishes.iter().filter(|wish| wish.feature == Feature::Window)
}

fn sill(wish: &Wish) -> Option<i32> {
    if let Place::At([_, y, _]) = wish.place { Some(y) } else { None }
}

/// Whether most of the windows are no taller than a room's, and lie in several rows.
pub fn show_storeys(volumes: &[Volume]) -> bool {
    let all = Vec::from_iter(volumes.iter().flat_map(windows));
    let squat = Vec::from_iter(all.iter().copied().filter(|wish| wish.height <= wish.width.map(|width| 2 * width)));
    squat.len() >= 8 && 3 * squat.len() >= 2 * all.len() && Set::from_iter(squat.into_iter().map(sill)).len() >= 2
}

/// From the usual distance between its rows of windows, so that no floor cuts across them.
pub fn storeys(volume: &Volume) -> Option<u32> {
    let mut sills = Vec::from_iter(windows(volume).filter_map(sill));
    sills.sort_unstable();
    let mut rises = Vec::from_iter(sills.windows(2).map(|pair| pair[1] - pair[0]).filter(|&rise| rise >= MIN_HEIGHT));
    rises.sort_unstable();
    let storeys = (volume.eaves - volume.base) / rises.get(rises.len() / 2)?;
    (storeys > 1 && volume.kind == Some(VolumeKind::Range)).then_some(storeys as u32)
}

/// Builds the plan once, and drops the wishes that found no room. `walls` has the windows of each wall.
pub fn keep_what_fits(plan: &mut Plan, walls: &[Vec<Wish>]) -> Result<(), lancet_building::Error> {
    if plan.volumes.iter().all(|volume| volume.wishes.is_empty()) {
        return Ok(());
    }
    let trial = generate(plan, &Styles::built_in(), &Options::default(), &mut RuleTracery)?;
    let mut dropped = Set::from_iter(trial.unmet);
    if trial.doors.is_empty() {
        // In a narrow building a gateway takes up the whole ground floor.
        let wishes = plan.volumes.iter().flat_map(|volume| &volume.wishes);
        dropped.extend(wishes.filter(|wish| wish.feature == Feature::Gateway));
    }
    for windows in walls {
        let fitting = windows.iter().filter(|wish| !dropped.contains(*wish)).count();
        if (fitting as f32) < FITTING * windows.len() as f32 {
            dropped.extend(windows);
        }
    }
    plan.volumes.iter_mut().for_each(|volume| volume.wishes.retain(|wish| !dropped.contains(wish)));
    Ok(())
}
