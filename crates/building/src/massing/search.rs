//! Finding volumes one at a time: each is the best that accounts for the highest column that is left.

use lancet_blocks::Direction;

use super::candidates;
use super::fit::{Fit, Fitter};
use super::heights::Heights;
use super::level_set::LevelSet;
use super::survey::Survey;
use crate::geometry::{Set, Spot, flood, moved, sides, square};
use crate::plan::{Corner, Footprint, MAX_VOLUMES, MIN_SPAN, Outline, RoofShape, Volume, check_footprint};

/// The slack of each round. Later rounds take only what no footprint covers yet, and the last takes it whatever its top.
const SLACKS: [f32; 4] = [0.0, 1.5, 5.0, 400.0];
/// The descent from a seed ends after so many levels in a row that offer nothing.
const PATIENCE: usize = 3;
/// A level set larger than this is not tried at every level.
const LARGE: usize = 3000;
/// How many of a seed's best volumes have their walls nudged.
const FINALISTS: usize = 3;
/// How far a column's top may be from the volumes and still count as followed.
const NEAR: i32 = 2;

/// The volumes, and the share of the columns that they follow.
pub fn volumes(heights: &Heights) -> (Vec<Volume>, f32) {
    let mut survey = Survey::new(heights);
    let mut volumes = Vec::new();
    let seeds = seeds(heights);
    for slack in SLACKS {
        survey.slack = slack;
        // What stands on a volume waits until everything on the ground is found.
        for may_be_claimed in [false, true].into_iter().take(if slack == 0.0 { 2 } else { 1 }) {
            survey.is_aloft = may_be_claimed;
            let mut given_up = Set::default();
            let mut failures = 0;
            for &seed in &seeds {
                let is_wanted = |at: Spot| survey.is_open(at) && (may_be_claimed || !survey.is_claimed(at));
                if volumes.len() == MAX_VOLUMES || given_up.contains(&seed) || !is_in_patch(seed, is_wanted) {
                    continue;
                }
                match best_fit(&survey, seed) {
                    Some(fit) => volumes.push(record(&mut survey, fit)),
                    None => {
                        // Giving up ever more at once bounds the time that a rough shape takes.
                        given_up.extend(square(seed, 1 + failures / 20));
                        failures += 1;
                    }
                }
            }
        }
    }
    let is_followed = |at: &Spot| square(*at, NEAR).any(|near| survey.is_claimed(near) && !survey.is_open(near));
    (volumes, heights.built().filter(is_followed).count() as f32 / seeds.len().max(1) as f32)
}

/// Every column, the highest first. One that is part of nothing 3 across, such as a chimney, comes after its roof.
fn seeds(heights: &Heights) -> Vec<Spot> {
    let eroded = heights.map(|at| square(at, 1).map(|near| heights.at(near)).fold(f32::MAX, f32::min));
    let rank = |at: Spot| {
        let opened = square(at, 1).map(|near| eroded.at(near)).fold(0.0, f32::max);
        [-opened, heights.at(at), -eroded.at(at)].map(|height| (2.0 * height) as i32)
    };
    let mut seeds = Vec::from_iter(heights.built());
    seeds.sort_by_cached_key(|&at| rank(at));
    seeds
}

/// Whether `at` is in a square of four wanted columns. Slivers are not worth a search.
fn is_in_patch([x, z]: Spot, is_wanted: impl Fn(Spot) -> bool) -> bool {
    let is_whole = |[dx, dz]: [i32; 2]| [[x + dx, z], [x, z + dz], [x + dx, z + dz]].into_iter().all(&is_wanted);
    is_wanted([x, z]) && [[-1, -1], [1, -1], [1, 1], [-1, 1]].into_iter().any(is_whole)
}

/// Tries the footprints in each level set round `seed`, from its top down.
fn best_fit(survey: &Survey, seed: Spot) -> Option<Fit> {
    let mut own = LevelSet::new(survey, seed, survey.is_claimed(seed));
    let mut whole = LevelSet::new(survey, seed, true);
    let mut summit = None;
    let mut tried = Vec::new();
    let mut finalists: Vec<Fit> = Vec::new();
    let mut barren_levels = 0;
    let mut last_size = 0;
    while let Some(level) = own.next_level().filter(|_| barren_levels < PATIENCE) {
        let growth = own.lower_to(level);
        whole.lower_to(level);
        let summit = *summit.get_or_insert(own.bounds);
        // Where a set stops growing it has reached the top of a wall.
        let is_at_wall = 4 * own.fringe(level) <= growth;
        if !is_at_wall && own.spots.len() > LARGE && 10 * own.spots.len() < 12 * last_size {
            continue;
        }
        last_size = own.spots.len();
        let mut footprints = Vec::new();
        for set in [&own, &whole].into_iter().take(if whole.spots.len() > own.spots.len() { 2 } else { 1 }) {
            footprints.extend(candidates::boxes(set, &whole, seed, summit));
            if is_at_wall && set.spots.len() <= 2 * own.spots.len() {
                footprints.extend(candidates::polygons(survey, set, &whole));
            }
        }
        let mut fits = Vec::new();
        for footprint in footprints {
            if !tried.contains(&footprint) {
                tried.push(footprint.clone());
                fits.push(best_roof(survey, footprint, seed));
            }
        }
        let is_wide = own.spots.len() >= 25;
        barren_levels = if fits.iter().any(Option::is_some) { 0 } else { barren_levels + usize::from(is_wide) };
        finalists.extend(fits.into_iter().flatten());
        finalists.sort_by(|a, b| b.score.total_cmp(&a.score));
        finalists.truncate(FINALISTS);
    }
    finalists.into_iter().map(|fit| nudged(survey, fit, seed)).reduce(better)
}

fn better(first: Fit, second: Fit) -> Fit {
    if second.score > first.score + 1e-3 { second } else { first }
}

fn best_roof(survey: &Survey, footprint: Footprint, seed: Spot) -> Option<Fit> {
    let fitter = Fitter::new(survey, footprint);
    let fits = fitter.roofs().into_iter().filter_map(|roof| trimmed(survey, fitter.fit(roof)?, seed));
    fits.filter(|fit| fit.is_acceptable(survey, seed)).reduce(better)
}

/// Cut back to where it runs into another volume, or stops matching. Only ends that leave its roof as it is are moved.
fn trimmed(survey: &Survey, fit: Fit, seed: Spot) -> Option<Fit> {
    let Some(outline) = fit.volume.footprint.outline() else { return Some(fit) };
    let roof = fit.volume.roof;
    let is_movable = |side: Direction| {
        let is_square_end = outline == Outline::Rectangle || outline == Outline::apse(side.opposite());
        is_square_end
            && match (roof.shape, roof.direction) {
                (RoofShape::Flat, _) => true,
                (RoofShape::Gabled, Some(ridge)) => !ridge.is_across(side),
                (RoofShape::LeanTo, Some(uphill)) => uphill.is_across(side),
                _ => false,
            }
    };
    // The generator carries a gabled roof on into the one that it abuts.
    let stops_at_walls = roof.shape == RoofShape::Gabled && !survey.is_claimed(seed);
    let is_free = |at: Spot| if stops_at_walls { !survey.is_claimed(at) } else { survey.is_open(at) };
    let [min, max] = fit.volume.footprint.bounds();
    let mut bounds = [min, max];
    for side in Direction::ALL.into_iter().filter(|&side| is_movable(side)) {
        let (end, axis) = end_and_axis(side);
        // From the seed's row outwards: what each row gains, and whether any of it is free.
        let mut rows = vec![(0.0, false); (max[axis] - min[axis]) as usize];
        for column in &fit.columns {
            let distance = (column.at[axis] - seed[axis]) * [-1, 1][end];
            if let Some((gain, has_free)) = rows.get_mut(distance as usize).filter(|_| is_between(bounds, column.at)) {
                *gain += column.gain;
                *has_free |= is_free(column.at);
            }
        }
        let totals = rows.iter().take_while(|(_, has_free)| *has_free).scan(0.0, |total, (gain, _)| {
            *total += gain;
            Some(*total)
        });
        let (distance, _) = (0..).zip(totals).reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        bounds[end][axis] = [seed[axis] - distance, seed[axis] + distance + 1][end];
        // What projects by 2 is sunk in its host, to be wide enough to build.
        if bounds[1][axis] - bounds[0][axis] == MIN_SPAN - 1 && bounds[end][axis] != [min, max][end][axis] {
            bounds[end][axis] += [-1, 1][end];
        }
    }
    if bounds == [min, max] { Some(fit) } else { refitted(survey, &fit, bounds) }
}

/// Which of a box's two corners has its `side`, and along which axis.
fn end_and_axis(side: Direction) -> (usize, usize) {
    [(0, 1), (1, 0), (1, 1), (0, 0)][side as usize]
}

fn is_between([min, max]: [Corner; 2], at: Spot) -> bool {
    (0..2).all(|axis| (min[axis]..max[axis]).contains(&at[axis]))
}

/// The same outline and roof in another box.
fn refitted(survey: &Survey, fit: &Fit, bounds: [Corner; 2]) -> Option<Fit> {
    let footprint = Footprint::between(bounds, fit.volume.footprint.outline()?);
    check_footprint(&footprint).ok()?;
    Fitter::new(survey, footprint).fit(fit.volume.roof)
}

/// With its walls moved in or out by a block at a time, for as long as that gains.
fn nudged(survey: &Survey, mut fit: Fit, seed: Spot) -> Fit {
    use Direction::{East, North, South, West};
    let moves: [&[Direction]; 7] =
        [&[North], &[East], &[South], &[West], &[North, South], &[East, West], &Direction::ALL];
    loop {
        let nudge = |(walls, step): (&[Direction], i32)| {
            let mut bounds = fit.volume.footprint.bounds();
            for (end, axis) in walls.iter().copied().map(end_and_axis) {
                bounds[end][axis] += step * [-1, 1][end];
            }
            trimmed(survey, refitted(survey, &fit, bounds)?, seed).filter(|other| other.is_acceptable(survey, seed))
        };
        match moves.into_iter().flat_map(|walls| [(walls, 1), (walls, -1)]).filter_map(nudge).reduce(better) {
            Some(other) if other.score > fit.score + 0.5 => fit = other,
            _ => return fit,
        }
    }
}

/// Notes what a volume accounts for, and returns it.
fn record(survey: &mut Survey, fit: Fit) -> Volume {
    let heights = survey.heights;
    let ridge = fit.volume.roof.direction.filter(|_| fit.volume.roof.shape == RoofShape::Gabled);
    let bounds = fit.volume.footprint.bounds();
    let mut explained = Vec::new();
    for column in &fit.columns {
        let is_level = |at: &Spot| (heights.at(*at) - column.height).abs() <= fit.tolerance;
        explained.extend((heights.at(column.at) <= column.height + fit.tolerance + 1.0).then_some(column.at));
        for end in ridge.into_iter().flat_map(|ridge| [ridge, ridge.opposite()]) {
            let beyond = (1..).map(|steps| moved(column.at, end, steps));
            explained
                .extend(beyond.take_while(|at| !is_between(bounds, *at) && survey.is_claimed(*at) && is_level(at)));
        }
    }
    explained.iter().for_each(|&at| survey.explain(at));
    fit.columns.iter().for_each(|column| survey.claim(column.at));
    // The tip of a steep roof is rarely where the line through its courses ends.
    if fit.volume.roof.pitch.is_some_and(|pitch| pitch > 2.0) {
        let own = Set::from_iter(fit.columns.iter().map(|column| column.at));
        let highest = fit.columns.iter().max_by(|a, b| a.height.total_cmp(&b.height)).map(|column| column.at);
        let is_left = |at: &Spot| own.contains(at) && survey.is_open(*at);
        let tip = flood(&mut Set::default(), highest, |at| sides(at).into_iter().filter(is_left));
        tip.into_iter().for_each(|at| survey.explain(at));
    }
    fit.volume
}
