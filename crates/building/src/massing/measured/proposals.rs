//! Where a volume might stand, going by the columns that are still open.

use lancet_blocks::Direction::{self, East, North, South, West};
use rayon::prelude::*;

use super::climb::RankedPrimitive;
use super::loss::Residuals;
use super::planes::{RoofPlane, roof_planes};
use super::primitive::{Base, turned};
use crate::geometry::{Set, Spot, bounds_of, regions, square};
use crate::massing::tracing::{broad_parts, largest_rectangle, trace_footprint};
use crate::plan::{Corner, MIN_SPAN, Outline};

/// A gentler plane is a flat roof.
const LEAST_PITCH: f32 = 0.15;
/// A plane that faces within so many degrees of a compass direction is taken to face it.
const SNAP_DEGREES: i32 = 4;
/// A level set is tried again only once it has grown by this much.
const GROWTH: f32 = 1.12;
/// How many roofs are kept for each footprint.
const ROOFS: usize = 2;

pub fn propose(residuals: &Residuals) -> Vec<RankedPrimitive> {
    let planes = roof_planes(residuals);
    let (sloped, level): (Vec<_>, Vec<_>) =
        planes.into_iter().partition(|own| own.gradient[0].hypot(own.gradient[1]) >= LEAST_PITCH);
    let patches = Vec::from_iter(level.into_iter().map(|plane| plane.spots).chain(level_sets(residuals)));
    let outlines: Vec<Base> = patches.par_iter().flat_map_iter(|patch| round_patch(patch, residuals)).collect();
    let mut bases: Vec<Base> = Vec::new();
    for base in sloped.iter().flat_map(under_plane).chain(outlines) {
        bases.extend((!bases.contains(&base)).then_some(base));
    }
    bases.par_iter().flat_map_iter(|base| RankedPrimitive::all_roofs(base, residuals).into_iter().take(ROOFS)).collect()
}

/// The box under a plane, which suits a lean-to, and the one that reaches as far beyond its ridge.
fn under_plane(plane: &RoofPlane) -> Vec<Base> {
    let bearing = plane.gradient[1].atan2(plane.gradient[0]).to_degrees().round() as i32;
    let askew = ((bearing + 45).rem_euclid(90) - 45).max(-44);
    let uphill = [East, South, West, North][((bearing - askew + 45).div_euclid(90)).rem_euclid(4) as usize];
    let axis = usize::from(uphill.is_across(East));
    let turns =
        [0].into_iter().chain(Some(askew).filter(|askew| askew.abs() > SNAP_DEGREES && plane.spots.len() >= 24));
    let boxes = |degrees: i32| {
        let place = |&at: &Spot| turned(at.map(|part| part as f32 + 0.5), -degrees).map(|part| part.floor() as i32);
        let own @ [min, max] = bounds_of(&Vec::from_iter(plane.spots.iter().map(place)));
        let mut whole = own;
        let depth = max[axis] - min[axis];
        if matches!(uphill, East | South) {
            whole[1][axis] += depth
        } else {
            whole[0][axis] -= depth
        }
        [own, whole].map(|bounds| Base::Boxed {
            bounds: at_least(bounds, MIN_SPAN),
            outline: Outline::Rectangle,
            degrees,
        })
    };
    turns.flat_map(boxes).collect()
}

pub fn at_least([mut min, mut max]: [Corner; 2], span: i32) -> [Corner; 2] {
    for axis in 0..2 {
        let lacking = (span - max[axis] + min[axis]).max(0);
        min[axis] -= lacking / 2;
        max[axis] += lacking - lacking / 2;
    }
    [min, max]
}

/// The regions of open columns above each level, from the top down.
fn level_sets(residuals: &Residuals) -> Vec<Vec<Spot>> {
    let heights = residuals.open_heights();
    let mut open =
        Vec::from_iter(heights.iter().filter(|(_, height)| **height > 0.0).map(|(at, &height)| (height as i32, at)));
    open.sort_by_key(|&(level, _)| -level);
    let mut levels = Vec::from_iter(open.iter().map(|&(level, _)| level));
    levels.dedup();
    // For each column, the area of the last set that was kept with it in.
    let mut kept = heights.map(|_, _| 0);
    let mut sets = Vec::new();
    for level in levels {
        let fresh = open.iter().filter(|&&(own, _)| own == level).map(|&(_, at)| at);
        for region in regions(fresh, |at| heights.at(at) >= level as f32) {
            let before = region.iter().map(|&at| kept.at(at)).max().unwrap_or(0);
            if region.len() >= 6 && region.len() as f32 >= GROWTH * before as f32 {
                region.iter().for_each(|&at| kept.set(at, region.len()));
                sets.push(region);
            }
        }
    }
    let lowest = regions(open.iter().map(|&(_, at)| at), |at| heights.at(at) > 0.0);
    sets.extend(lowest.into_iter().filter(|region| region.len() > kept.at(region[0]).max(5)));
    sets
}

/// The footprints that a patch of columns suggests: its box, the largest rectangle in it, and its own outline.
fn round_patch(patch: &[Spot], residuals: &Residuals) -> Vec<Base> {
    let mut bases = vec![Base::upright(at_least(bounds_of(patch), MIN_SPAN), Outline::Rectangle)];
    for part in broad_parts(patch) {
        let bounds @ [min, max] = bounds_of(&part);
        bases.push(Base::upright(bounds, Outline::Rectangle));
        if part.len() as f32 > 0.95 * ((max[0] - min[0]) * (max[1] - min[1])) as f32 {
            continue;
        }
        let own = Set::from_iter(part.iter().copied());
        let [[west, north], [east, south]] = [min, max.map(|most| most - 1)];
        let is_cut = [[west, north], [east, north], [east, south], [west, south]].map(|corner| !own.contains(&corner));
        let shaped = [Outline::Octagon, Outline::Round].into_iter().chain(Direction::ALL.map(Outline::apse));
        let suits =
            |outline: &Outline| outline.cut_corners().iter().zip(is_cut).all(|(&wanted, is_cut)| is_cut || !wanted);
        bases.extend(shaped.filter(suits).map(|outline| Base::upright(bounds, outline)));
        bases.push(Base::upright(largest_rectangle(&own, bounds), Outline::Rectangle));
        bases.extend(outline_of(&part, residuals));
    }
    bases
}

/// It reaches a little way into the taller volumes beside it, so that no slit is left between them.
fn outline_of(patch: &[Spot], residuals: &Residuals) -> Option<Base> {
    let column = |at: Spot| residuals.columns.at(at);
    let lowest = patch.iter().map(|&at| column(at).measured).fold(f32::MAX, f32::min);
    let beside =
        patch.iter().flat_map(|&at| square(at, 1)).filter(|&at| column(at).fitted > lowest && !column(at).is_open());
    let grown = Set::from_iter(patch.iter().copied().chain(beside));
    let joined = regions([*patch.first()?], |at| grown.contains(&at)).pop()?;
    let is_court =
        |hole: &[Spot]| 2 * hole.iter().filter(|&&at| column(at).measured < lowest - 2.0).count() > hole.len();
    trace_footprint(&joined, is_court).map(Base::of)
}
