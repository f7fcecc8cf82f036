//! The boxes that a building is made of.
//!
//! A wall is a cliff in the map of bulk. Boxes are the largest rectangles at each height, taken in the order of how much
//! cliff their sides explain.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use lancet_blocks::Direction::{self, East, North, South, West};

use crate::geometry::{Raster, Set, Spot, moved, quantile, reach};

/// The least height of a wall above its floor, and the least width of a box.
pub const LEAST: i32 = 3;
const MOST_BOXES: usize = 12;
/// How far from a box's side a cliff may be, and still be that side.
const SLACK: i32 = 2;
/// The pitch of a spire.
const STEEPEST: i32 = 6;

/// A rectangle of columns, by the z of its north side, the x of its east, the z of its south and the x of its west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WallBox(pub [i32; 4]);

impl WallBox {
    pub fn get(self, front: Direction) -> i32 {
        self.0[front as usize]
    }

    pub fn length(self, front: Direction) -> i32 {
        (self.get(front.clockwise()) - self.get(front.anticlockwise())).abs() + 1
    }

    /// From a side to the opposite one.
    pub fn depth(self, front: Direction) -> i32 {
        self.length(front.clockwise())
    }

    pub fn span(self) -> i32 {
        let [north, east, south, west] = self.0;
        (east - west).min(south - north) + 1
    }

    /// `along` counts from the left as seen from outside.
    pub fn spot(self, front: Direction, along: i32, out: i32) -> Spot {
        let [own, left] = [front, front.clockwise()].map(|side| self.get(side));
        let corner = if front.is_across(North) { [own, left] } else { [left, own] };
        moved(moved(corner, front.anticlockwise(), along), front, out)
    }

    /// How far outside it a spot lies, with a diagonal step as one. It is 0 on a side, and less inside.
    pub fn distance(self, [x, z]: Spot) -> i32 {
        let [north, east, south, west] = self.0;
        (north - z).max(x - east).max(z - south).max(west - x)
    }

    /// How far a spot is in from one side.
    pub fn inset(self, at: Spot, side: Direction) -> i32 {
        reach(at, self.spot(side, 0, 0), side)
    }

    pub fn spots(self) -> impl Iterator<Item = Spot> {
        let [north, east, south, west] = self.0;
        (north..=south).flat_map(move |z| (west..=east).map(move |x| [x, z]))
    }

    /// With one side moved outwards.
    pub fn grown(mut self, front: Direction, by: i32) -> Self {
        self.0[front as usize] += by * outwards(front);
        self
    }

    /// What is left of it beside `host`, if that goes right across it.
    pub fn without(self, host: Self) -> Vec<Self> {
        let overhang = |side: Direction| (self.get(side) - host.get(side)) * outwards(side);
        let is_crossed =
            |side: Direction| [side.clockwise(), side.anticlockwise()].iter().all(|&flank| overhang(flank) <= 1);
        let overlaps = Direction::ALL.iter().all(|&side| overhang(side) < self.depth(side));
        let Some(side) = [North, East].into_iter().find(|&side| overlaps && is_crossed(side)) else {
            return vec![self];
        };
        let beyond = |side: Direction| self.grown(side.opposite(), overhang(side) - self.depth(side));
        [side, side.opposite()].into_iter().filter(|&side| overhang(side) >= LEAST).map(beyond).collect()
    }
}

fn outwards(side: Direction) -> i32 {
    if matches!(side, East | South) { 1 } else { -1 }
}

/// `bulk` without its buttresses, chimneys and tree trunks.
pub fn smoothed(bulk: &Raster<i32>, [width, length]: [i32; 2]) -> Raster<i32> {
    let area = [[0, 0], [width, length]];
    let filter = |map: &Raster<i32>, way: Direction, size: i32, pick: fn(i32, i32) -> i32| {
        let value = |at: Spot| map.get(at).copied().unwrap_or(0);
        Raster::from_fn(area, 3, |at| (1..size).map(|step| value(moved(at, way, step))).fold(value(at), pick))
    };
    let both = |map: &Raster<i32>, [first, second]: [Direction; 2], size: i32, pick: fn(i32, i32) -> i32| {
        filter(&filter(map, first, size, pick), second, size, pick)
    };
    let thickest_ornament = if width.min(length) >= 20 { 3 } else { 2 };
    let eroded = both(bulk, [East, South], thickest_ornament + 1, i32::min);
    let opened = both(&eroded, [West, North], thickest_ornament + 1, i32::max);
    both(&both(&opened, [East, South], 3, i32::max), [West, North], 3, i32::min)
}

/// Each with the height of its walls, the highest first. They may overlap.
pub fn find(bulk: &Raster<i32>, size: [i32; 2]) -> Vec<(WallBox, i32)> {
    let height = |at: Spot| bulk.get(at).copied().unwrap_or(0);
    let side =
        |planes: WallBox, front| (0..planes.length(front)).map(move |along| (planes.spot(front, along, 0), front));
    let rim = |planes: WallBox| Direction::ALL.into_iter().flat_map(move |front| side(planes, front));
    let level =
        |planes: WallBox| quantile(rim(planes).map(|(at, front)| height(moved(at, front, -1))), 0.15).unwrap_or(0);
    // The heights along its two middle lines.
    let middle = |planes: WallBox, share: f32| {
        let lines =
            [North, East].into_iter().flat_map(|front| side(planes.grown(front, -planes.depth(front) / 2), front));
        quantile(lines.map(|(at, _)| height(at)), share).unwrap_or(0)
    };
    let cliff = |&(at, front): &(Spot, Direction)| {
        let [own, near, far] = [0, SLACK, 2 * SLACK].map(|out| height(moved(at, front, out)));
        // A slope that goes on further out, or meets another in a valley, is a roof.
        let slope = if near > 0 { (near - far).abs().min(STEEPEST * SLACK) } else { 0 };
        Some(own - near - slope).filter(|&drop| drop >= LEAST).unwrap_or(0)
    };
    // A strip along a ridge has walls only at its ends, a terrace is far lower than what stands on it, and two towers
    // have a gap between them.
    let is_wing = |&planes: &WallBox| {
        let has_wall = |front: &Direction| {
            let length = planes.length(*front);
            3 * length >= 2 * planes.depth(*front)
                && 4 * side(planes, *front).filter(|at| cliff(at) > 0).count() as i32 >= length
        };
        Direction::ALL.iter().any(has_wall)
            && middle(planes, 0.5) <= 4 * level(planes)
            && middle(planes, 0.2) + LEAST >= level(planes)
    };
    let levels = BTreeSet::from_iter(bulk.iter().map(|(_, &level)| level).filter(|&level| level >= LEAST));
    let candidates = BTreeSet::from_iter(levels.into_iter().flat_map(|level| rectangles(size, level, &height)));
    // The cliffs that could be a box's walls. What rises well over its eaves, or at an end over its ridge, is another's.
    let walls_of = |planes: WallBox| {
        let own = move |front: Direction| {
            let is_long = 2 * planes.length(front) > 3 * planes.depth(front);
            let eaves = quantile(side(planes, front).map(|(at, _)| height(moved(at, front, -1))), 0.1);
            let top = eaves.filter(|_| is_long).unwrap_or(middle(planes, 0.6)) + LEAST;
            side(planes, front).filter(move |side| height(side.0) <= top)
        };
        Direction::ALL.into_iter().flat_map(own)
    };
    let with_walls = |planes: WallBox| (planes, Vec::from_iter(walls_of(planes).filter(|side| cliff(side) > 0)));
    let mut candidates = Vec::from_iter(candidates.into_iter().filter(is_wing).map(with_walls));

    let mut boxes = Vec::new();
    let mut least_gain = 8 * LEAST;
    while boxes.len() < MOST_BOXES {
        candidates.retain(|(planes, walls)| {
            let is_walled =
                |front| 5 * walls.iter().filter(|wall| wall.1 == front).count() as i32 > 2 * planes.length(front);
            Direction::ALL.into_iter().any(is_walled)
        });
        let gain = |walls: &[(Spot, Direction)]| -> i32 {
            // A box that stands a block inside its walls is higher, and must not win by that.
            let is_on_edge = |&(at, front): &(Spot, Direction)| height(at) - height(moved(at, front, 1)) >= LEAST;
            walls.iter().map(|wall| cliff(wall) * (2 + i32::from(is_on_edge(wall))) / 3).sum()
        };
        let best = candidates.iter().map(|(planes, walls)| (gain(walls), *planes)).max();
        let Some((gain, planes)) = best.filter(|best| best.0 >= least_gain) else { break };
        least_gain = least_gain.max(gain / 40);
        let near = |(at, front)| (-SLACK - 1..=SLACK).map(move |out| (moved(at, front, out), front));
        let explained = Set::from_iter(walls_of(planes).flat_map(near));
        candidates.iter_mut().for_each(|(_, walls)| walls.retain(|wall| !explained.contains(wall)));
        boxes.push((planes, level(planes)));
    }
    boxes.sort_by_key(|&(_, level)| Reverse(level));
    boxes
}

/// Those that cannot grow, among the columns that reach `level`.
fn rectangles([width, length]: [i32; 2], level: i32, height: &impl Fn(Spot) -> i32) -> Vec<WallBox> {
    let mut found = Vec::new();
    // How far north each column of the row goes on.
    let mut runs = vec![0; width as usize + 1];
    for z in 0..length {
        (0..width).for_each(|x| runs[x as usize] = if height([x, z]) >= level { runs[x as usize] + 1 } else { 0 });
        let mut open: Vec<(i32, i32)> = Vec::new();
        for (x, &run) in (0..).zip(&runs) {
            let mut start = x;
            while let Some((west, depth)) = open.pop_if(|(_, depth)| *depth > run) {
                if depth.min(x - west) >= LEAST && (west..x).any(|x| height([x, z + 1]) < level) {
                    found.push(WallBox([z + 1 - depth, x - 1, z, west]));
                }
                start = west;
            }
            if open.last().is_none_or(|&(_, depth)| depth < run) {
                open.push((start, run));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nave_cuts_the_box_of_its_aisles_in_two() {
        let [aisles, nave] = [WallBox([0, 30, 20, 0]), WallBox([6, 30, 14, 0])];
        assert_eq!(aisles.without(nave), [WallBox([0, 30, 5, 0]), WallBox([15, 30, 20, 0])]);
        let tower = WallBox([8, 4, 12, 0]);
        assert_eq!(nave.without(tower), [nave]);
        assert_eq!(tower.without(nave), []);
    }

    #[test]
    fn a_steep_roof_and_deep_buttresses_do_not_move_the_walls() {
        let bulk = Raster::from_fn([[0, 0], [40, 25]], 0, |[x, z]| match (x, z) {
            (2..38, 6..19) => 8 + 2 * (z - 6).min(18 - z),
            (2..38, 1..24) if x % 7 == 2 => 8,
            _ => 0,
        });
        assert_eq!(find(&smoothed(&bulk, [40, 25]), [40, 25])[0].0, WallBox([6, 37, 18, 2]));
    }
}
