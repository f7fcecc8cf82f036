//! What shows of a building from the four sides and from above, kept up to date as its blocks change.

use std::ops::Range;

use super::{Shape, SkinPatch};
use crate::geometry::Cell;

/// The empty cells round the blocks. The outer two stay so, and the rest may be built in.
const MARGIN: i32 = 4;
/// The depth of the first block on a ray that has none.
const NEVER: i32 = i32::MAX / 2;

/// Parallel rays along one axis, from one of its ends.
struct View {
    axis: usize,
    is_reversed: bool,
    /// The other two axes.
    across: [usize; 2],
    size: Cell,
    /// For each ray, the depth of its first block.
    first: Vec<i32>,
    /// For each ray, the greatest such depth among it and the eight round it.
    deepest: Vec<i32>,
}

impl View {
    fn new(axis: usize, is_reversed: bool, size: Cell) -> Self {
        let across = [(axis + 1) % 3, (axis + 2) % 3];
        let rays = vec![NEVER; (size[across[0]] * size[across[1]]) as usize];
        Self { axis, is_reversed, across, size, first: rays.clone(), deepest: rays }
    }

    #[inline]
    fn ray(&self, at: Cell) -> usize {
        (at[self.across[0]] + self.size[self.across[0]] * at[self.across[1]]) as usize
    }

    #[inline]
    fn depth(&self, at: Cell) -> i32 {
        if self.is_reversed { self.size[self.axis] - 1 - at[self.axis] } else { at[self.axis] }
    }

    /// The cell on the same ray as `at`.
    #[inline]
    fn at_depth(&self, mut at: Cell, depth: i32) -> Cell {
        at[self.axis] = depth;
        at[self.axis] = self.depth(at);
        at
    }

    /// A cell on each of the nine rays round `at`.
    fn bundle(&self, at: Cell) -> [Cell; 9] {
        std::array::from_fn(|index| {
            let mut near = at;
            near[self.across[0]] += index as i32 % 3 - 1;
            near[self.across[1]] += index as i32 / 3 - 1;
            near
        })
    }

    /// Works out `deepest` for one ray, and gives the depths that this hides or bares.
    fn update_deepest(&mut self, at: Cell) -> Range<i32> {
        let (ray, row) = (self.ray(at), self.size[self.across[0]] as usize);
        let of_three = |middle: usize| self.first[middle - 1].max(self.first[middle]).max(self.first[middle + 1]);
        let new = of_three(ray - row).max(of_three(ray)).max(of_three(ray + row));
        let old = std::mem::replace(&mut self.deepest[ray], new);
        old.min(new) + 1..(old.max(new) + 1).min(self.size[self.axis])
    }
}

/// The **skin** is the blocks that some view meets first. A block that lies behind the skin in every view, as do all
/// its neighbours, counts as air, so that rooms and their furniture make no difference.
pub struct Exterior {
    min: Cell,
    size: Cell,
    views: [View; 5],
    shapes: Vec<Shape>,
    /// Without the hidden blocks.
    shown: Vec<Shape>,
    is_skin: Vec<bool>,
    /// From a cell to the first of each row of its patch.
    rows: [isize; 9],
}

impl Exterior {
    pub fn new(blocks: &[(Cell, Shape)]) -> Self {
        let along = |axis: usize| blocks.iter().map(move |(at, _)| at[axis]);
        let min = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0) - MARGIN);
        let size = [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + MARGIN + 1 - min[axis]);
        let cells = size.iter().map(|&extent| extent as usize).product();
        let views = [(0, false), (0, true), (2, false), (2, true), (1, true)];
        let offset = |[x, y, z]: Cell| (x + size[0] * (z + size[2] * y)) as isize;
        let mut exterior = Self {
            min,
            size,
            views: views.map(|(axis, is_reversed)| View::new(axis, is_reversed, size)),
            shapes: vec![Shape::AIR; cells],
            shown: vec![Shape::AIR; cells],
            is_skin: vec![false; cells],
            rows: std::array::from_fn(|row| offset(SkinPatch::step(3 * row))),
        };
        let blocks = Vec::from_iter(blocks.iter().map(|&(at, shape)| (exterior.local(at), shape)));
        for view in &mut exterior.views {
            for &(at, _) in &blocks {
                let ray = view.ray(at);
                view.first[ray] = view.first[ray].min(view.depth(at));
            }
            for &(at, _) in &blocks {
                if view.first[view.ray(at)] == view.depth(at) {
                    view.update_deepest(at);
                }
            }
        }
        for (at, shape) in blocks {
            let index = exterior.index(at);
            exterior.shapes[index] = shape;
            exterior.refresh(at);
        }
        exterior
    }

    /// Whether a cell may be changed.
    pub fn contains(&self, at: Cell) -> bool {
        let at = self.local(at);
        (0..3).all(|axis| (2..self.size[axis] - 2).contains(&at[axis]))
    }

    pub fn shape(&self, at: Cell) -> Shape {
        self.shapes[self.index(self.local(at))]
    }

    /// How many cells it has, which is the limit of their indexes.
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn index_of(&self, at: Cell) -> usize {
        self.index(self.local(at))
    }

    /// Adds to `found` the index of each block of the skin that has the cell at `index` in its patch.
    pub fn skin_around(&self, index: usize, found: &mut Vec<usize>) {
        for row in self.rows {
            let first = index.wrapping_add_signed(row);
            for near in first..first + 3 {
                if self.is_skin[near] {
                    found.push(near);
                }
            }
        }
    }

    /// `None` unless the cell at `index` is of the skin.
    #[inline]
    pub fn patch(&self, index: usize) -> Option<SkinPatch> {
        if !self.is_skin[index] {
            return None;
        }
        let mut cells = 0;
        for row in self.rows.iter().rev() {
            let first = index.wrapping_add_signed(*row);
            let [a, b, c] = [self.shown[first], self.shown[first + 1], self.shown[first + 2]];
            cells = cells << 12 | u128::from(u16::from(c.0) << 8 | u16::from(b.0) << 4 | u16::from(a.0));
        }
        Some(SkinPatch(cells))
    }

    /// Adds to `changed` the index of each cell that now shows otherwise. It must [contain](Self::contains) `at`.
    pub fn set(&mut self, at: Cell, shape: Shape, changed: &mut Vec<usize>) {
        let at = self.local(at);
        let index = self.index(at);
        self.shapes[index] = shape;
        let mut doubtful = vec![at];
        for number in 0..self.views.len() {
            let view = &self.views[number];
            let (ray, depth) = (view.ray(at), view.depth(at));
            let old = view.first[ray];
            let is_block = |&depth: &i32| self.shapes[self.index(view.at_depth(at, depth))] != Shape::AIR;
            let new = match shape {
                Shape::AIR if depth == old => (depth..self.size[view.axis]).find(is_block).unwrap_or(NEVER),
                Shape::AIR => old,
                _ => old.min(depth),
            };
            if new == old {
                continue;
            }
            let view = &mut self.views[number];
            view.first[ray] = new;
            doubtful.extend(Some(old.max(new)).filter(|&other| other != NEVER).map(|other| view.at_depth(at, other)));
            for near in view.bundle(at) {
                doubtful.extend(view.update_deepest(near).map(|depth| view.at_depth(near, depth)));
            }
        }
        changed.extend(doubtful.into_iter().filter_map(|at| self.refresh(at)));
    }

    /// Its index, if the cell now shows otherwise.
    fn refresh(&mut self, at: Cell) -> Option<usize> {
        let index = self.index(at);
        let shape = self.shapes[index];
        let (mut is_skin, mut is_hidden) = (false, true);
        for view in self.views.iter().take_while(|_| shape != Shape::AIR) {
            let (ray, depth) = (view.ray(at), view.depth(at));
            is_skin |= depth == view.first[ray];
            is_hidden &= depth > view.deepest[ray];
        }
        let shown = if is_hidden { Shape::AIR } else { shape };
        let old =
            (std::mem::replace(&mut self.shown[index], shown), std::mem::replace(&mut self.is_skin[index], is_skin));
        (old != (shown, is_skin)).then_some(index)
    }

    #[inline]
    fn local(&self, [x, y, z]: Cell) -> Cell {
        [x - self.min[0], y - self.min[1], z - self.min[2]]
    }

    #[inline]
    fn index(&self, [x, y, z]: Cell) -> usize {
        x as usize + self.size[0] as usize * (z as usize + self.size[2] as usize * y as usize)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn cube(width: i32) -> Vec<(Cell, Shape)> {
        (0..width.pow(3)).map(|n| ([n % width, n / width % width, n / width / width], Shape::CUBE)).collect()
    }

    #[test]
    fn what_lies_behind_a_wall_is_not_in_its_patch() {
        let exterior = Exterior::new(&cube(7));
        let patch = |at| exterior.patch(exterior.index_of(at)).map(|patch| patch.to_string());
        assert_eq!([patch([3, 3, 0]), patch([3, 3, 1])], [Some("...###...".repeat(3)), None]);
    }

    #[test]
    fn changes_give_what_reading_it_afresh_would() {
        let mut blocks = cube(7);
        let mut exterior = Exterior::new(&blocks);
        let mut random = lancet_support::random::stream(1, "exterior", 0);
        for _ in 0..600 {
            let (at, shape) = &mut blocks[random.random_range(0..343)];
            *shape = [Shape::AIR, Shape::AIR, Shape::CUBE, Shape::THIN][random.random_range(0..4)];
            exterior.set(*at, *shape, &mut Vec::new());
        }
        blocks.retain(|(_, shape)| *shape != Shape::AIR);
        let afresh = Exterior::new(&blocks);
        for (at, _) in blocks {
            assert_eq!(exterior.patch(exterior.index_of(at)), afresh.patch(afresh.index_of(at)), "{at:?}");
        }
    }
}
