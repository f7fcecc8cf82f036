//! Filling a shape that was left hollow and open to the sky, but not its courts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lancet_blocks::Direction;

use super::heights::Heights;
use super::tracing::opened;
use crate::geometry::{Map, Raster, Set, Spot, bounds_of, flood, moved, regions, sides, square, square_sides};

/// The thickest wall that is taken for a shell.
const SHELL: i32 = 2;
/// The widest gap in a shell that is taken for a doorway.
const GAP: i32 = 5;
/// The share of its edge that must be shell for an open space to be a room.
const SHELLED: f32 = 0.4;
/// The widest open space that is taken for a room. A wider one is a castle's bailey.
const WIDEST_ROOM: i32 = 41;
/// A space that is this wide between its walls and what stands in it is no range round a court.
const WIDEST_RANGE: i32 = 15;
/// How far a thin wall must run from anything thicker to be a curtain wall, and not a buttress.
const CURTAIN: i32 = 4;

/// With each room filled to the top of its walls.
pub fn filled(mut heights: Heights) -> Heights {
    bridge_gaps(&mut heights);
    let spaces = Spaces::of(&heights);
    let open = (0..spaces.all.len()).filter(|&space| spaces.stays_open(&heights, space));
    let outlets = Vec::from_iter(open.flat_map(|space| spaces.all[space].iter().copied()));
    ponded(&heights, &outlets)
}

/// Joins the two ends of a thin wall across a doorway that has no lintel.
fn bridge_gaps(heights: &mut Heights) {
    let is_built = |at| heights.is_built(at);
    let is_wall_end = |at: Spot, side: Direction| {
        let [left, right] = [side.anticlockwise(), side.clockwise()]
            .map(|across| (1..=SHELL).take_while(|&step| is_built(moved(at, across, step))).count() as i32);
        left + right < SHELL && is_built(moved(at, side.opposite(), 1)) && !is_built(moved(at, side, 1))
    };
    let mut bridges = Vec::new();
    for from in heights.built() {
        for side in [Direction::East, Direction::South].into_iter().filter(|&side| is_wall_end(from, side)) {
            let Some(span) = (2..=GAP + 1).find(|&step| is_built(moved(from, side, step))) else { continue };
            let to = moved(from, side, span);
            if is_wall_end(to, side.opposite()) {
                bridges.extend((1..span).map(|step| (moved(from, side, step), heights.at(from).min(heights.at(to)))));
            }
        }
    }
    bridges.into_iter().for_each(|(at, height)| heights.set(at, height));
}

/// The regions of open ground. The first is the outside.
struct Spaces {
    all: Vec<Vec<Spot>>,
    numbers: Raster<Option<usize>>,
    /// For each, the side of the largest square in it.
    widths: Vec<i32>,
}

impl Spaces {
    fn of(heights: &Heights) -> Self {
        let is_open = |at: &Spot| heights.contains(*at) && !heights.is_built(*at);
        let open = Vec::from_iter(heights.spots().filter(is_open));
        let squares = square_sides(&open);
        let all = regions(open, |at| is_open(&at));
        let mut numbers = heights.field(|_| None);
        for (number, region) in all.iter().enumerate() {
            region.iter().for_each(|&at| numbers.set(at, Some(number)));
        }
        let width = |region: &Vec<Spot>| region.iter().map(|&at| squares.at(at)).fold(0, i32::max);
        Self { widths: all.iter().map(width).collect(), all, numbers }
    }

    /// Whether it is the outside or a court.
    fn stays_open(&self, heights: &Heights, space: usize) -> bool {
        let width = self.widths[space];
        let [min, max] = bounds_of(&self.all[space]);
        let [east_west, north_south] = [0, 1].map(|axis| max[axis] - min[axis]);
        let is_mostly_open = 4 * self.all[space].len() as i32 >= 3 * east_west * north_south;
        let is_bailey = east_west.min(north_south) > WIDEST_ROOM && is_mostly_open && width >= WIDEST_RANGE;
        if space == 0 || is_bailey {
            return true;
        }
        let beyond = self.beyond_shell(heights, space);
        if width < 3 {
            return false;
        }
        if (beyond.values().sum::<usize>() as f32) < SHELLED * self.edge(heights, space).count() as f32 {
            return true;
        }
        // Among hollow ranges, a court is wider than they are, and its walls are no higher. A crossing is as wide.
        let brim =
            |space| self.edge(heights, space).map(|(at, side)| heights.at(moved(at, side, 1))).fold(f32::MAX, f32::min);
        let is_range = |&other: &usize| other > 0 && self.widths[other] >= 3 && self.widths[other] < width;
        let is_ringed = beyond.len() == 1 && beyond.keys().all(|&other| other > 0 && self.widths[other] >= 3);
        (is_ringed || beyond.keys().all(is_range)) && beyond.keys().any(|&other| brim(other) >= brim(space))
    }

    /// Each of its spots that has a wall beside it, and the side that the wall is on.
    fn edge<'a>(&'a self, heights: &'a Heights, space: usize) -> impl Iterator<Item = (Spot, Direction)> + 'a {
        let steps = self.all[space].iter().flat_map(|&at| Direction::ALL.map(|side| (at, side)));
        steps.filter(|&(at, side)| heights.is_built(moved(at, side, 1)))
    }

    /// The other spaces that only a shell parts it from, each with the length of that shell.
    fn beyond_shell(&self, heights: &Heights, space: usize) -> Map<usize, usize> {
        let mut lengths = Map::default();
        for (at, side) in self.edge(heights, space) {
            let beyond = (2..=SHELL + 1).find_map(|step| *self.numbers.get(moved(at, side, step))?);
            beyond
                .into_iter()
                .filter(|&other| other != space)
                .for_each(|other| *lengths.entry(other).or_default() += 1);
        }
        lengths
    }
}

/// With every pit filled as rain would fill it, if it drained only at the `outlets`.
fn ponded(heights: &Heights, outlets: &[Spot]) -> Heights {
    let halves = |at: Spot| (2.0 * heights.at(at)) as u32;
    let mut levels: Raster<Option<u32>> = heights.field(|_| None);
    outlets.iter().for_each(|&at| levels.set(at, Some(0)));
    let mut shore = BinaryHeap::from_iter(outlets.iter().map(|&at| Reverse((0, at))));
    while let Some(Reverse((level, at))) = shore.pop() {
        for near in sides(at) {
            if let Some(own @ None) = levels.get_mut(near) {
                shore.push(Reverse((*own.insert(level.max(halves(near))), near)));
            }
        }
    }
    heights.map(|at| levels.at(at).unwrap_or(0) as f32 / 2.0)
}

/// With each curtain wall made thick enough to build.
pub fn thickened(heights: &Heights) -> Heights {
    let thick = opened(&Vec::from_iter(heights.built()));
    let is_thin = |at: &Spot| heights.is_built(*at) && !thick.contains(at);
    let is_far = |at: &Spot| !square(*at, CURTAIN - 1).any(|near| thick.contains(&near));
    let mut seen = Set::default();
    let mut added = Vec::new();
    for start in heights.built().filter(is_thin).filter(is_far) {
        let wall = flood(&mut seen, [start], |at| square(at, 1).filter(is_thin));
        if wall.len() >= 2 * CURTAIN as usize {
            added.extend(wall.iter().flat_map(|&at| square(at, 1).map(move |near| (near, at))));
        }
    }
    let mut thickened = heights.clone();
    for (near, at) in added.into_iter().filter(|&(near, _)| !heights.is_built(near)) {
        thickened.set(near, thickened.at(near).max(heights.at(at)));
    }
    thickened
}
