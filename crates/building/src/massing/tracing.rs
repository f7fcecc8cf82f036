//! From a ragged patch of blocks to the footprint that a builder would set out for it.
//!
//! The patch's edge is divided into walls by dynamic programming. Each wall costs its squared distance from the edge and a
//! fixed price, and a wall at an angle costs more, so a wall that is nearly on the grid lands on it.

use std::ops::Range;

use super::contour;
use crate::geometry::{Raster, Set, Spot, bounds_of, regions, square};
use crate::plan::{Corner, Footprint, Outline, check_footprint};

/// In square blocks of distance, summed along the wall.
const WALL_PRICE: f64 = 7.0;
/// What a wall at an angle costs besides: once, and for each block of its length.
const SLANT_PRICE: [f64; 2] = [2.0, 0.45];
/// The intersection over union from which a boxed outline stands for a patch.
const LIKENESS: f32 = 0.93;
/// How far from the patch's own corner two walls may meet.
const MITRE: f64 = 3.5;
/// An edge with more points than this is divided only at every second point, or every third, and so on.
const MOST_BREAKS: usize = 500;

type Point = [f64; 2];

/// Without whatever is less than 3 across, such as buttresses.
pub fn opened(spots: &[Spot]) -> Set<Spot> {
    let all = Set::from_iter(spots.iter().copied());
    let cores = spots.iter().filter(|&&at| square(at, 1).all(|near| all.contains(&near)));
    cores.flat_map(|&at| square(at, 1)).collect()
}

/// The separate pieces that are left of `spots` once they are [`opened`].
pub fn broad_parts(spots: &[Spot]) -> Vec<Vec<Spot>> {
    let broad = opened(spots);
    regions(spots.iter().copied().filter(|at| broad.contains(at)), |at| broad.contains(&at))
}

/// The corners of the largest rectangle in a patch, which lies within `bounds`.
pub fn largest_rectangle(patch: &Set<Spot>, bounds @ [min, max]: [Corner; 2]) -> [Corner; 2] {
    // How far the patch runs north from each spot.
    let mut depths = Raster::from_fn(bounds, 0, |_| 0);
    let mut best = (0, bounds);
    for z in min[1]..max[1] {
        for x in (min[0]..max[0]).filter(|&x| patch.contains(&[x, z])) {
            depths.set([x, z], depths.at([x, z - 1]) + 1);
            let mut depth = i32::MAX;
            for west in (min[0]..=x).rev().take_while(|&west| depths.at([west, z]) > 0) {
                depth = depth.min(depths.at([west, z]));
                best = best.max((depth * (x + 1 - west), [[west, z + 1 - depth], [x + 1, z + 1]]));
            }
        }
    }
    best.1
}

/// `spots` share sides. A hole is kept if it `is_court`, which is asked of its blocks.
pub fn trace_footprint(spots: &[Spot], is_court: impl Fn(&[Spot]) -> bool) -> Option<Footprint> {
    let patch = Set::from_iter(spots.iter().copied());
    let rings = contour::rings(spots, |at| patch.contains(&at));
    let (edge, holes) = rings.split_first()?;
    let inside = |ring: &[Corner]| Footprint::polygon(ring).blocks();
    let courts = Vec::from_iter(
        holes.iter().filter(|hole| Some(inside(hole)).is_some_and(|own| own.len() >= 9 && is_court(&own))),
    );
    if courts.is_empty()
        && let Some(footprint) = boxed_like(&inside(edge))
    {
        return Some(footprint);
    }
    // Walls that cross are mended by following the patch more closely, and at last by following it exactly.
    let traced = |ring: &Vec<Corner>, price: f64| if price > 0.0 { regularised(ring, price) } else { ring.clone() };
    let polygon = |price: f64| Footprint::Polygon {
        corners: traced(edge, price),
        holes: courts.iter().map(|court| traced(court, price)).collect(),
    };
    let found = [1.0, 0.5, 0.2, 0.0].into_iter().map(polygon).find(|footprint| check_footprint(footprint).is_ok())?;
    let [min, max] = found.bounds();
    let is_box = found.blocks().len() as i32 == (max[0] - min[0]) * (max[1] - min[1]);
    Some(if is_box { Footprint::between([min, max], Outline::Rectangle) } else { found })
}

/// The rectangle, octagon, circle or apse that has nearly the same blocks.
fn boxed_like(spots: &[Spot]) -> Option<Footprint> {
    use Outline::{ApseEast, ApseNorth, ApseSouth, ApseWest, Octagon, Rectangle, Round};
    let patch = Set::from_iter(spots.iter().copied());
    let bounds = bounds_of(spots);
    let misses = |footprint: &Footprint| {
        let blocks = footprint.blocks();
        blocks.len() + patch.len() - 2 * blocks.iter().filter(|at| patch.contains(*at)).count()
    };
    let outlines = [Rectangle, Round, Octagon, ApseEast, ApseWest, ApseNorth, ApseSouth];
    let best = outlines.into_iter().map(|outline| Footprint::between(bounds, outline)).min_by_key(misses)?;
    let most = ((1.0 - LIKENESS) * patch.len() as f32).min(2.0 * (patch.len() as f32).sqrt());
    (misses(&best) as f32 <= most && check_footprint(&best).is_ok()).then_some(best)
}

#[derive(Clone)]
struct WallLine {
    points: Range<usize>,
    through: Point,
    /// Of length 1.
    along: Point,
    cost: f64,
}

/// The middle of each side of a block along a ring, with running sums from which any stretch's line follows.
struct Trace {
    points: Vec<Point>,
    /// Of x, z, x², z² and xz.
    sums: Vec<[f64; 5]>,
}

impl Trace {
    /// It starts at the corner that is furthest from the middle, which is sure to be a true one.
    fn of(ring: &[Corner]) -> Self {
        let [min, max] = bounds_of(ring);
        let reach = |&index: &usize| {
            [0, 1].map(|axis| (2 * ring[index][axis] - min[axis] - max[axis]).pow(2)).iter().sum::<i32>()
        };
        let first = (0..ring.len()).max_by_key(reach).unwrap_or(0);
        let mut points = Vec::new();
        for index in first..first + ring.len() {
            let [from, to] = [index, index + 1].map(|index| ring[index % ring.len()]);
            let step = [0, 1].map(|axis| f64::from((to[axis] - from[axis]).signum()));
            let length = (to[0] - from[0]).abs() + (to[1] - from[1]).abs();
            points.extend(
                (0..length).map(|n| [0, 1].map(|axis| f64::from(from[axis]) + (f64::from(n) + 0.5) * step[axis])),
            );
        }
        let mut sums = vec![[0.0; 5]];
        for (index, &[x, z]) in points.iter().enumerate() {
            let terms = [x, z, x * x, z * z, x * z];
            sums.push(std::array::from_fn(|term| sums[index][term] + terms[term]));
        }
        Self { points, sums }
    }

    fn line(&self, points: Range<usize>) -> WallLine {
        let count = points.len() as f64;
        let [x, z, xx, zz, xz] =
            std::array::from_fn(|term| self.sums[points.end][term] - self.sums[points.start][term]);
        let through = [x / count, z / count];
        let [xx, zz, xz] = [xx - x * through[0], zz - z * through[1], xz - x * through[1]];
        let spread = ((xx - zz).powi(2) / 4.0 + xz * xz).sqrt();
        let slanted = (xx + zz) / 2.0 - spread + SLANT_PRICE[0] + SLANT_PRICE[1] * count;
        let (along, cost) = match xx.min(zz) {
            straight if straight <= slanted => (if zz <= xx { [1.0, 0.0] } else { [0.0, 1.0] }, straight),
            _ => {
                let (sin, cos) = ((2.0 * xz).atan2(xx - zz) / 2.0).sin_cos();
                ([cos, sin], slanted)
            }
        };
        WallLine { points, through, along, cost }
    }

    /// The cheapest division into walls, each of which costs `price`.
    fn walls(&self, price: f64) -> Vec<WallLine> {
        let count = self.points.len();
        let breaks = Vec::from_iter((0..count).step_by(count.div_ceil(MOST_BREAKS)).chain([count]));
        // For each break, the cost of the walls up to it, and the break before it.
        let mut best = vec![(0.0, 0)];
        for end in 1..breaks.len() {
            let via = |start: usize| (best[start].0 + price + self.line(breaks[start]..breaks[end]).cost, start);
            let starts = (0..end).filter(|&start| 2 * (breaks[end] - breaks[start]) <= count || start + 1 == end);
            best.extend(starts.map(via).min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        let mut walls = Vec::new();
        let mut end = breaks.len() - 1;
        while end > 0 {
            walls.push(self.line(breaks[best[end].1]..breaks[end]));
            end = best[end].1;
        }
        walls.reverse();
        walls
    }
}

impl WallLine {
    fn is_straight(&self) -> bool {
        self.along[0] * self.along[1] == 0.0
    }

    fn nearest(&self, to: Point) -> Point {
        let distance = (to[0] - self.through[0]) * self.along[0] + (to[1] - self.through[1]) * self.along[1];
        [0, 1].map(|axis| self.through[axis] + distance * self.along[axis])
    }

    /// Where it ends and `next` begins: one corner, or two with a short wall between them.
    fn corners(&self, next: &Self, near: Point) -> Vec<Point> {
        let cross = |a: Point, b: Point| a[0] * b[1] - a[1] * b[0];
        let between = [0, 1].map(|axis| next.through[axis] - self.through[axis]);
        let distance = cross(between, next.along) / cross(self.along, next.along);
        let meeting = [0, 1].map(|axis| self.through[axis] + distance * self.along[axis]);
        let is_near = (meeting[0] - near[0]).hypot(meeting[1] - near[1]) <= MITRE;
        if is_near { vec![meeting] } else { vec![self.nearest(near), next.nearest(near)] }
    }
}

fn regularised(ring: &[Corner], price: f64) -> Vec<Corner> {
    let trace = Trace::of(ring);
    let mut walls = trace.walls(price * WALL_PRICE);
    // A step of one block is what the grid makes of a wall that is a little askew.
    walls.dedup_by(|next, wall| {
        let across = usize::from(wall.along[1] == 0.0);
        let is_step =
            wall.is_straight() && wall.along == next.along && (wall.through[across] - next.through[across]).abs() < 1.5;
        if is_step && price >= 1.0 {
            let share = next.points.len() as f64 / (wall.points.len() + next.points.len()) as f64;
            wall.through[across] += share * (next.through[across] - wall.through[across]);
            wall.points.end = next.points.end;
        }
        is_step && price >= 1.0
    });
    let mut corners = Vec::new();
    for (wall, next) in walls.iter().zip(walls.iter().cycle().skip(1)) {
        let [last, first] = [wall.points.end - 1, next.points.start].map(|index| trace.points[index]);
        let near = [0, 1].map(|axis| (last[axis] + first[axis]) / 2.0);
        corners
            .extend(wall.corners(next, near).into_iter().map(|corner| corner.map(|part| (part + 1e-6).round() as i32)));
    }
    Footprint::polygon(corners).rings().swap_remove(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn retraced(corners: &[Corner]) -> Footprint {
        let blocks = Footprint::polygon(corners.to_vec()).blocks();
        trace_footprint(&blocks, |_| true).unwrap()
    }

    #[test]
    fn a_wall_that_is_a_little_askew_lands_on_the_grid() {
        let rings = retraced(&[[0, 0], [40, 2], [40, 12], [12, 12], [11, 40], [0, 40]]).rings();
        assert_eq!(rings[0].len(), 6, "{rings:?}");
        assert!(rings[0].windows(2).all(|wall| wall[0][0] == wall[1][0] || wall[0][1] == wall[1][1]), "{rings:?}");
    }

    #[test]
    fn a_wall_at_a_real_angle_stays() {
        let corners = [[0, 0], [40, 0], [28, 20], [0, 20]];
        let rings = retraced(&corners).rings();
        assert_eq!(rings[0].len(), 4, "{rings:?}");
        let is_near = |a: &Corner, b: &Corner| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() <= 1;
        assert!(corners.iter().all(|corner| rings[0].iter().any(|found| is_near(corner, found))), "{rings:?}");
    }

    #[test]
    fn an_apse_and_a_court_are_known() {
        let apse = Footprint::Boxed { at: [2, 3], size: [20, 11], outline: Outline::ApseEast };
        assert_eq!(trace_footprint(&apse.blocks(), |_| true), Some(apse));
        let ring = |near, far| vec![[near, near], [far, near], [far, far], [near, far]];
        let court = Footprint::Polygon { corners: ring(0, 30), holes: vec![ring(8, 22)] };
        assert_eq!(trace_footprint(&court.blocks(), |_| true).unwrap().blocks(), court.blocks());
    }
}
