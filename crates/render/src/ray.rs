//! Walking a ray through a grid of blocks, cell by cell (Amanatides and Woo, 1987).

use lancet_blocks::{Pos, Size};

/// For each of x, y and z, the low face and then the high one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    West,
    East,
    Bottom,
    Top,
    North,
    South,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::West, Self::East, Self::Bottom, Self::Top, Self::North, Self::South];

    /// How brightly the game lights it.
    pub fn shade(self) -> f32 {
        [0.62, 0.62, 0.5, 1.0, 0.8, 0.8][self as usize]
    }

    /// As block models call it.
    pub fn name(self) -> &'static str {
        ["west", "east", "down", "up", "north", "south"][self as usize]
    }

    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// The step to the cell that it looks at.
    pub fn outwards(self) -> [isize; 3] {
        std::array::from_fn(|axis| isize::from(axis == self.axis()) * (self as isize % 2 * 2 - 1))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    origin: [f32; 3],
    direction: [f32; 3],
    /// One over each part of the direction.
    inverse: [f32; 3],
}

/// Where a ray passes into a box.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The axis that the entered face is normal to.
    axis: usize,
}

impl Ray {
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        // A ray exactly parallel to a plane would meet it at 0/0.
        let direction = direction.map(|d| if d.abs() < 1e-9 { 1e-9 } else { d });
        Self { origin, direction, inverse: direction.map(f32::recip) }
    }

    pub fn direction(&self) -> [f32; 3] {
        self.direction
    }

    fn at(&self, distance: f32) -> [f32; 3] {
        std::array::from_fn(|axis| self.origin[axis] + distance * self.direction[axis])
    }

    fn distance_to(&self, axis: usize, plane: f32) -> f32 {
        (plane - self.origin[axis]) * self.inverse[axis]
    }

    /// Where the ray, which starts outside it, enters the box from `min` to `max`.
    pub fn enter(&self, min: [f32; 3], max: [f32; 3]) -> Option<Crossing> {
        let (entry, exit) = self.span(min, max);
        (0.0..exit).contains(&entry.distance).then_some(entry)
    }

    /// Where the whole line enters the box, and how far along it leaves. If it misses, it leaves first.
    fn span(&self, min: [f32; 3], max: [f32; 3]) -> (Crossing, f32) {
        let mut entry = Crossing { distance: f32::NEG_INFINITY, axis: 0 };
        let mut exit = f32::INFINITY;
        for axis in 0..3 {
            let a = self.distance_to(axis, min[axis]);
            let b = self.distance_to(axis, max[axis]);
            if a.min(b) > entry.distance {
                entry = Crossing { distance: a.min(b), axis };
            }
            exit = exit.min(a.max(b));
        }
        (entry, exit)
    }

    pub fn face(&self, entry: Crossing) -> Face {
        Face::ALL[2 * entry.axis + usize::from(self.direction[entry.axis] < 0.0)]
    }

    /// Where in `cell` the `entry` lies, from 0 to 1 along each axis.
    pub fn point_in(&self, cell: Pos, entry: Crossing) -> [f32; 3] {
        let point = self.at(entry.distance);
        [0, 1, 2].map(|axis| point[axis] - cell[axis] as i32 as f32)
    }

    /// The index of the texel at `entry`, in a 16×16 texture on that face of `cell`.
    pub fn texel(&self, cell: Pos, entry: Crossing) -> usize {
        // The cast clamps at 0.
        let [x, y, z] = self.point_in(cell, entry).map(|part| usize::from((part * 16.0) as u8).min(15));
        [(15 - y) * 16 + z, z * 16 + x, (15 - y) * 16 + x][entry.axis]
    }

    /// Each cell that the ray passes through in a grid of `size`, nearest first. It may start inside.
    pub fn walk(self, size: Size) -> impl Iterator<Item = (Pos, Crossing)> {
        self.walk_between([0; 3], size)
    }

    /// The same ray in a grid whose cells are `side` blocks wide.
    pub(crate) fn coarsened(self, side: usize) -> Self {
        let side = side as f32;
        Self {
            origin: self.origin.map(|part| part / side),
            direction: self.direction.map(|part| part / side),
            inverse: self.inverse.map(|part| part * side),
        }
    }

    /// As [`Self::walk`], over the cells from `first` up to and not including `end`.
    pub(crate) fn walk_between(self, first: Pos, end: Pos) -> impl Iterator<Item = (Pos, Crossing)> {
        let (entry, exit) = self.span(first.map(|at| at as f32), end.map(|at| at as f32));
        let mut entry =
            Some(Crossing { distance: entry.distance.max(0.0), ..entry }).filter(|entry| entry.distance < exit);
        let point = self.at(entry.map_or(0.0, |entry| entry.distance));
        let mut cell: Pos =
            std::array::from_fn(|axis| (point[axis] as usize).min(end[axis].saturating_sub(1)).max(first[axis]));
        let steps = self.direction.map(|d| if d > 0.0 { 1 } else { -1 });
        let mut exits =
            [0, 1, 2].map(|axis| self.distance_to(axis, (cell[axis] + usize::from(steps[axis] > 0)) as f32));
        std::iter::from_fn(move || {
            let here = (cell, entry?);
            // Each axis has an arm of its own, so that the state stays in registers.
            let mut cross = |axis: usize, exits: &mut [f32; 3]| {
                cell[axis] = cell[axis].wrapping_add_signed(steps[axis]);
                entry =
                    (first[axis]..end[axis]).contains(&cell[axis]).then_some(Crossing { distance: exits[axis], axis });
                exits[axis] += self.inverse[axis].abs();
            };
            match exits {
                [x, y, z] if x < y && x < z => cross(0, &mut exits),
                [_, y, z] if y < z => cross(1, &mut exits),
                _ => cross(2, &mut exits),
            }
            Some(here)
        })
    }
}

#[cfg(test)]
mod tests {
    use lancet_blocks::positions;

    use super::*;
    use crate::Camera;

    #[test]
    fn the_walk_finds_what_testing_every_cell_finds() {
        let size = [5, 3, 4];
        let mut cells_seen = 0;
        for view in 0..50 {
            let ray = Camera::standard(size, view, 50).ray(11.0 + 0.21 * view as f32, 15.3, 32);
            let enter = |cell: Pos| ray.enter(cell.map(|n| n as f32), cell.map(|n| n as f32 + 1.0));
            let mut expected: Vec<_> = positions(size).filter_map(|cell| Some((cell, enter(cell)?))).collect();
            expected.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
            let brief = |(cell, entry): (Pos, Crossing)| (cell, entry.axis);
            assert!(ray.walk(size).map(brief).eq(expected.iter().copied().map(brief)), "view {view}");
            cells_seen += expected.len();
        }
        assert!(cells_seen > 200);
    }

    #[test]
    fn a_walk_from_inside_starts_in_the_cell_of_the_eye() {
        let cells = |origin| Vec::from_iter(Ray::new(origin, [1.0, 0.0, 0.0]).walk([4, 1, 1]).map(|(cell, _)| cell[0]));
        assert_eq!(cells([1.5, 0.5, 0.5]), [1, 2, 3]);
        assert_eq!(cells([4.5, 0.5, 0.5]), [0; 0]);
    }
}
