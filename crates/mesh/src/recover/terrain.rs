//! Telling a building from the ground that it stands on, and mending the holes in its roof.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lancet_building::geometry::{Raster, Set, Spot, flood, quantile, regions, sides, square};
use lancet_building::massing::opened;

use super::foliage::foliage;
use super::relief::Relief;
use super::sampling::BuildingMeshes;

/// The steepest ground, as a rise for each block.
const STEEPEST: f32 = 0.6;
/// What is lower is a kerb, a car or a hedge.
const LOWEST: f32 = 2.4;
/// What has less than this share of the bulk of the largest thing in a scene is clutter.
const LEAST_BULK: f32 = 0.04;
/// Unless it has walls, and is this share of the tallest thing's height, as a minaret or a bell tower is.
const TOWERING: f32 = 0.4;
/// A smaller gap in a roof is never a court.
const SMALLEST_COURT: usize = 9;
/// A larger hollow in a roof is a court with a roof of its own.
const LARGEST_BASIN: usize = 64;

/// A building alone.
pub struct Standing {
    /// Above its floor, and 0 where it does not stand.
    pub heights: Raster<f32>,
    /// The y of its floor in the model.
    pub floor: f32,
}

impl Standing {
    pub fn built(&self) -> Vec<Spot> {
        self.heights.spots_where(|&height| height > 0.0).collect()
    }
}

/// If it `is_scene`, it may have ground, trees and clutter round it.
pub fn standing(relief: &Relief, surfaces: &BuildingMeshes, is_scene: bool) -> Standing {
    let lowest = lowest_floor(relief, surfaces.bounds().min.y as f32);
    let mut tops = relief.map(|_, column| column.top);
    let mut known = relief.map(|_, column| column.ground);
    if is_scene && !surfaces.is_classified && known.iter().all(|(_, ground)| ground.is_none()) {
        ground_spots(&tops, lowest).into_iter().for_each(|at| known.set(at, tops.at(at)));
    }
    let has_ground = known.iter().any(|(_, ground)| ground.is_some());
    let ground = spread_out(known.clone()).map(|_, ground| ground.unwrap_or(lowest));
    if has_ground {
        // Where the ground was seen a court would have been seen too, so what was not seen is a hole.
        let seen = tops.map(|at, top| top.or(known.at(at)));
        let nearest = spread_out(seen.clone());
        enclosed(&seen.map(|_, top| top.is_some())).concat().into_iter().for_each(|at| tops.set(at, nearest.at(at)));
    }
    let least = if has_ground { LOWEST } else { 1.0 };
    let mut tops = tops.map(|at, top| top.filter(|top| top - ground.at(at) >= least));
    if !surfaces.is_classified {
        foliage(relief, &tops, &ground).into_iter().for_each(|at| tops.set(at, None));
    }
    let is_walled = |at: Spot| square(at, 1).any(|near| relief.at(near).has_wall(ground.at(near)));
    fill_holes(&mut tops, is_walled);
    fill_basins(&mut tops);
    if is_scene {
        drop_clutter(&mut tops, &ground, is_walled);
    }
    let levels = Vec::from_iter(rim(&built(&tops), &tops).map(|at| ground.at(at)));
    let floor = quantile(levels, 0.3).unwrap_or(lowest);
    Standing { heights: tops.map(|_, top| top.map_or(0.0, |top| (top - floor).max(1.0))), floor }
}

fn built(tops: &Raster<Option<f32>>) -> Vec<Spot> {
    tops.spots_where(Option::is_some).collect()
}

/// Those of `spots` that have open ground beside them.
fn rim<'a>(spots: &'a [Spot], tops: &'a Raster<Option<f32>>) -> impl Iterator<Item = Spot> + 'a {
    spots.iter().copied().filter(|&at| sides(at).iter().any(|&near| tops.at(near).is_none()))
}

fn share(spots: impl Iterator<Item = Spot>, holds: impl Fn(Spot) -> bool) -> f32 {
    let [all, held] = spots.fold([0, 0], |[all, held], at| [all + 1, held + u32::from(holds(at))]);
    held as f32 / all.max(1) as f32
}

/// The lowest level that a fair part of the model reaches, so that a stray spike or a cellar stair does not count.
fn lowest_floor(relief: &Relief, lowest: f32) -> f32 {
    let bottoms = relief.iter().filter_map(|(_, column)| column.bottom);
    // Samples lie a little way up a wall, so a level that is barely above the lowest point is that point's.
    quantile(bottoms, 0.02).filter(|level| (0.35..4.0).contains(&(level - lowest))).unwrap_or(lowest)
}

/// The gentle surfaces that reach down to the model's floor, or that lie low round much of its edge.
fn ground_spots(tops: &Raster<Option<f32>>, lowest: f32) -> Vec<Spot> {
    let all = built(tops);
    let height = |at: Spot| tops.at(at).unwrap_or(f32::MAX);
    let highest = all.iter().map(|&at| height(at)).fold(lowest, f32::max);
    let edge = Set::from_iter(rim(&all, tops));
    let is_ground = |region: &Vec<Spot>| {
        let low = region.iter().map(|&at| height(at)).fold(f32::MAX, f32::min) - lowest;
        let on_edge = region.iter().filter(|at| edge.contains(*at)).count();
        (low <= 1.2 && region.len() >= 12) || (low <= 0.12 * (highest - lowest) && 2 * on_edge >= edge.len())
    };
    let mut seen = Set::default();
    let gentle = |at: Spot| sides(at).into_iter().filter(move |&near| (height(near) - height(at)).abs() <= STEEPEST);
    all.iter().map(|&start| flood(&mut seen, [start], gentle)).filter(is_ground).flatten().collect()
}

/// With each gap given the nearest value.
fn spread_out(mut values: Raster<Option<f32>>) -> Raster<Option<f32>> {
    let mut front = built(&values);
    let mut index = 0;
    while let Some(&from) = front.get(index) {
        for near in sides(from) {
            if values.get(near) == Some(&None) {
                values.set(near, values.at(from));
                front.push(near);
            }
        }
        index += 1;
    }
    values
}

/// The regions that are not set and do not reach the edge.
fn enclosed(is_set: &Raster<bool>) -> Vec<Vec<Spot>> {
    let unset = is_set.spots_where(|&is_set| !is_set);
    // The first starts in the margin.
    regions(unset, |at| is_set.get(at) == Some(&false)).into_iter().skip(1).collect()
}

/// A court has walls round it, and a hole in a roof has none. A model with no roof at all is filled to the tops of its walls.
fn fill_holes(tops: &mut Raster<Option<f32>>, is_walled: impl Fn(Spot) -> bool) {
    let all = built(tops);
    let has_walls = share(rim(&all, tops), &is_walled) > 0.5;
    let is_roofless = 3 * opened(&all).len() < all.len();
    let nearest = spread_out(tops.clone());
    for gap in enclosed(&tops.map(|_, top| top.is_some())) {
        let round = gap.iter().flat_map(|&at| sides(at)).filter(|&at| tops.at(at).is_some());
        if gap.len() < SMALLEST_COURT || is_roofless || (has_walls && share(round, &is_walled) < 0.3) {
            gap.into_iter().for_each(|at| tops.set(at, nearest.at(at)));
        }
    }
}

/// Fills the small hollows that water would stand in, such as the inside of an open belfry.
fn fill_basins(tops: &mut Raster<Option<f32>>) {
    let all = built(tops);
    // A priority flood from the rim. The bits of floats above 0 sort as the floats do.
    let entry = |level: f32, at: Spot| (Reverse(level.max(0.0).to_bits()), at);
    let mut queue = BinaryHeap::from_iter(rim(&all, tops).map(|at| entry(0.0, at)));
    let mut water = tops.map(|_, _| None);
    while let Some((Reverse(level), at)) = queue.pop() {
        if let Some(top) = tops.at(at).filter(|_| water.at(at).is_none()) {
            let level = top.max(f32::from_bits(level));
            water.set(at, Some(level));
            queue.extend(sides(at).map(|near| entry(level, near)));
        }
    }
    let is_deep = |at: Spot| water.at(at).zip(tops.at(at)).is_some_and(|(level, top)| level - top > LOWEST);
    for basin in regions(all.into_iter().filter(|&at| is_deep(at)), is_deep) {
        if basin.len() <= LARGEST_BASIN {
            basin.into_iter().for_each(|at| tops.set(at, water.at(at)));
        }
    }
}

/// Drops what is small beside the largest thing, and what hangs in the air beside something that has walls.
fn drop_clutter(tops: &mut Raster<Option<f32>>, ground: &Raster<f32>, is_walled: impl Fn(Spot) -> bool) {
    let measure = |thing: Vec<Spot>| {
        let bulk: f32 = thing.iter().filter_map(|&at| Some(tops.at(at)? - ground.at(at))).sum();
        (bulk, share(rim(&thing, tops), &is_walled), thing)
    };
    let things = Vec::from_iter(regions(built(tops), |at| tops.at(at).is_some()).into_iter().map(measure));
    let largest = things.iter().map(|&(bulk, ..)| bulk).fold(0.0, f32::max);
    let has_walls = things.iter().any(|&(bulk, walled, _)| walled > 0.5 && bulk >= 0.3 * largest);
    let height = |at: &Spot| tops.at(*at).map_or(0.0, |top| top - ground.at(*at));
    let tallest = things.iter().flat_map(|(.., thing)| thing).map(height).fold(0.0, f32::max);
    for (bulk, walled, thing) in things {
        let is_tower = thing.len() >= 9 && walled > 0.5 && bulk >= TOWERING * tallest * thing.len() as f32;
        if (bulk < LEAST_BULK * largest && !is_tower) || (has_walls && walled < 0.15) {
            thing.into_iter().for_each(|at| tops.set(at, None));
        }
    }
}
