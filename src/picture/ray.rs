//! Walking a ray through a grid of blocks, cell by cell (Amanatides and Woo, 1987).

use crate::block::{Pos, Size};

/// The faces that differ in texture or in shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Top,
    Bottom,
    EastOrWest,
    NorthOrSouth,
}

impl Face {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::EastOrWest, Self::NorthOrSouth];

    /// How brightly the game lights it.
    pub fn shade(self) -> f32 {
        [1.0, 0.5, 0.62, 0.8][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    origin: [f32; 3],
    direction: [f32; 3],
}

/// Where a ray passes into a box.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The axis that the entered face is normal to.
    axis: usize,
}

impl Ray {
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        // A ray exactly parallel to a plane would meet it at 0/0.
        Self { origin, direction: direction.map(|d| if d.abs() < 1e-9 { 1e-9 } else { d }) }
    }

    fn at(&self, distance: f32) -> [f32; 3] {
        std::array::from_fn(|axis| self.origin[axis] + distance * self.direction[axis])
    }

    fn distance_to(&self, axis: usize, plane: f32) -> f32 {
        (plane - self.origin[axis]) / self.direction[axis]
    }

    /// Where the ray, which starts outside it, enters the box from `min` to `max`.
    pub fn enter(&self, min: [f32; 3], max: [f32; 3]) -> Option<Entry> {
        let mut entry = Entry { distance: f32::NEG_INFINITY, axis: 0 };
        let mut exit = f32::INFINITY;
        for axis in 0..3 {
            let (a, b) = (self.distance_to(axis, min[axis]), self.distance_to(axis, max[axis]));
            if a.min(b) > entry.distance {
                entry = Entry { distance: a.min(b), axis };
            }
            exit = exit.min(a.max(b));
        }
        (0.0..exit).contains(&entry.distance).then_some(entry)
    }

    /// The face of `cell` at `entry`, and the index of the texel there in its 16×16 texture.
    pub fn surface(&self, cell: Pos, entry: Entry) -> (Face, usize) {
        let point = self.at(entry.distance);
        // The cast clamps at 0.
        let [x, y, z] = [0, 1, 2].map(|axis| (((point[axis] - cell[axis] as f32) * 16.0) as usize).min(15));
        match entry.axis {
            0 => (Face::EastOrWest, (15 - y) * 16 + z),
            2 => (Face::NorthOrSouth, (15 - y) * 16 + x),
            _ if self.direction[1] < 0.0 => (Face::Top, z * 16 + x),
            _ => (Face::Bottom, z * 16 + x),
        }
    }

    /// Each cell that the ray passes through in a grid of `size`, nearest first.
    pub fn walk(self, size: Size) -> impl Iterator<Item = (Pos, Entry)> {
        let first = self.enter([0.0; 3], size.map(|extent| extent as f32)).map(|entry| {
            let point = self.at(entry.distance);
            (std::array::from_fn(|axis| (point[axis] as usize).min(size[axis] - 1)), entry)
        });
        let ascends = self.direction.map(|d| d > 0.0);
        std::iter::successors(first, move |&(mut cell, _): &(Pos, Entry)| {
            let exits = [0, 1, 2].map(|axis| self.distance_to(axis, (cell[axis] + usize::from(ascends[axis])) as f32));
            let nearer = |a: usize, b: usize| if exits[a] < exits[b] { a } else { b };
            let axis = nearer(nearer(0, 1), 2);
            cell[axis] = if ascends[axis] { cell[axis] + 1 } else { cell[axis].checked_sub(1)? };
            (cell[axis] < size[axis]).then_some((cell, Entry { distance: exits[axis], axis }))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::positions;
    use crate::picture::Camera;

    #[test]
    fn the_walk_finds_what_testing_every_cell_finds() {
        let size = [5, 3, 4];
        let mut cells_seen = 0;
        for view in 0..50 {
            let ray = Camera::standard(size, view, 50).ray(11.0 + 0.21 * view as f32, 15.3, 32);
            let enter = |cell: Pos| ray.enter(cell.map(|n| n as f32), cell.map(|n| n as f32 + 1.0));
            let mut expected: Vec<_> = positions(size).filter_map(|cell| Some((cell, enter(cell)?))).collect();
            expected.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
            let brief = |(cell, entry): (Pos, Entry)| (cell, entry.axis);
            assert!(ray.walk(size).map(brief).eq(expected.iter().copied().map(brief)), "view {view}");
            cells_seen += expected.len();
        }
        assert!(cells_seen > 200);
    }
}
