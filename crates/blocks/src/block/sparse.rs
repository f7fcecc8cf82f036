//! A grid without edges, which costs what it holds.

use std::array::from_fn;
use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::build::count_into;
use super::{Bounds, Grid, PaletteIndex, Point, Size, Transform, offset};

/// Its place, counted in bricks, and its cells in storage order.
type Brick = (Point, Box<[PaletteIndex]>);

/// Palette indexes in bricks. A brick that would hold only zeros is not stored.
#[derive(Clone, Debug)]
pub struct SparseGrid {
    /// The sides of a brick, as powers of two.
    shifts: [u32; 3],
    bricks: Vec<Brick>,
    slots: HashMap<Point, usize, RandomState>,
    /// The slot that was written last, and most likely is next.
    latest: usize,
}

impl SparseGrid {
    /// For blocks that come in boxes of about `size`. Flat boxes get flat bricks, so that map art wastes none.
    pub fn for_boxes_of(size: Size) -> Self {
        Self {
            shifts: size.map(|side| side.min(16).next_power_of_two().ilog2()),
            bricks: Vec::new(),
            slots: HashMap::default(),
            latest: 0,
        }
    }

    fn brick_size(&self) -> Size {
        self.shifts.map(|shift| 1 << shift)
    }

    fn brick_cells(&self) -> usize {
        self.brick_size().iter().product()
    }

    fn brick_bounds(&self, brick: Point) -> Bounds {
        Bounds::at(from_fn(|axis| brick[axis] << self.shifts[axis]), self.brick_size())
    }

    /// How many cells take up memory.
    pub fn held(&self) -> usize {
        self.bricks.len() * self.brick_cells()
    }

    /// The brick that holds `point`, and its place there.
    fn locate(&self, point: Point) -> (Point, usize) {
        let [x, y, z] = from_fn(|axis| point[axis] as usize & ((1 << self.shifts[axis]) - 1));
        (from_fn(|axis| point[axis] >> self.shifts[axis]), (y << self.shifts[2] | z) << self.shifts[0] | x)
    }

    fn brick(&self, brick: Point) -> Option<&[PaletteIndex]> {
        self.slots.get(&brick).map(|&slot| &*self.bricks[slot].1)
    }

    pub fn get(&self, point: Point) -> PaletteIndex {
        let (brick, place) = self.locate(point);
        self.brick(brick).map_or(0, |cells| cells[place])
    }

    fn run_mut(&mut self, start: Point, length: usize) -> &mut [PaletteIndex] {
        let (brick, place) = self.locate(start);
        let cells = self.brick_cells();
        if self.bricks.get(self.latest).is_none_or(|(latest, _)| *latest != brick) {
            self.latest = *self.slots.entry(brick).or_insert_with(|| {
                self.bricks.push((brick, vec![0; cells].into()));
                self.bricks.len() - 1
            });
        }
        &mut self.bricks[self.latest].1[place..][..length]
    }

    pub fn set(&mut self, point: Point, index: PaletteIndex) {
        self.run_mut(point, 1)[0] = index;
    }

    /// Copies the cells eastwards from `start` into `row`.
    pub fn read_row(&self, mut start: Point, mut row: &mut [PaletteIndex]) {
        while !row.is_empty() {
            let (run, rest) = row.split_at_mut(self.room_from(start).min(row.len()));
            let (brick, place) = self.locate(start);
            match self.brick(brick) {
                Some(cells) => run.copy_from_slice(&cells[place..][..run.len()]),
                None => run.fill(0),
            }
            start[0] += run.len() as i64;
            row = rest;
        }
    }

    /// The cells of `bounds` in storage order.
    pub fn cells(&self, bounds: Bounds) -> impl Iterator<Item = PaletteIndex> {
        bounds.rows().flat_map(move |start| {
            let mut row = vec![0; bounds.size()[0]];
            self.read_row(start, &mut row);
            row
        })
    }

    /// The entry of `table` for each cell of `bounds`, in storage order.
    pub fn looked_up<T: Copy>(&self, bounds: Bounds, table: &[T]) -> Vec<T> {
        let [width, height, length] = bounds.size();
        let mut all = vec![table[0]; width * height * length];
        for (start, run) in self.runs(bounds) {
            let [x, y, z] = from_fn(|axis| (start[axis] - bounds.min[axis]) as usize);
            let cells = &mut all[(y * length + z) * width + x..];
            cells.iter_mut().zip(run).for_each(|(cell, &index)| *cell = table[usize::from(index)]);
        }
        all
    }

    /// How many cells a brick has eastwards from `start`.
    fn room_from(&self, start: Point) -> usize {
        let width = self.brick_size()[0];
        width - (start[0] as usize & (width - 1))
    }

    /// Lays `row` eastwards from `start`. `merge` chooses between a cell's old index and its new one, and
    /// must choose the other when either is 0.
    pub fn merge_row(
        &mut self,
        mut start: Point,
        mut row: &[PaletteIndex],
        merge: impl Fn(PaletteIndex, PaletteIndex) -> PaletteIndex,
    ) {
        let is_blank = |cells: &[PaletteIndex]| cells.iter().fold(0, |any, index| any | index) == 0;
        if is_blank(row) {
            return;
        }
        while !row.is_empty() {
            let (run, rest) = row.split_at(self.room_from(start).min(row.len()));
            if !is_blank(run) {
                match self.run_mut(start, run.len()) {
                    cells if is_blank(cells) => cells.copy_from_slice(run),
                    cells => cells.iter_mut().zip(run).for_each(|(old, &new)| *old = merge(*old, new)),
                }
            }
            start[0] += run.len() as i64;
            row = rest;
        }
    }

    /// The cells of one brick inside `within`, as eastward runs with their first points.
    fn runs_of<'a>(
        &'a self,
        (place, cells): &'a Brick,
        within: Bounds,
    ) -> impl Iterator<Item = (Point, &'a [PaletteIndex])> {
        self.brick_bounds(*place).intersection(within).into_iter().flat_map(move |part| {
            let length = part.size()[0];
            part.rows().map(move |start| (start, &cells[self.locate(start).1..][..length]))
        })
    }

    fn runs(&self, within: Bounds) -> impl Iterator<Item = (Point, &[PaletteIndex])> {
        self.bricks.iter().flat_map(move |brick| self.runs_of(brick, within))
    }

    /// How often each of a palette's `entries` occurs inside `within`.
    pub fn count(&self, within: Bounds, entries: usize) -> Vec<u64> {
        let mut counts = vec![0; entries];
        for brick @ (place, cells) in &self.bricks {
            if within.encloses(self.brick_bounds(*place)) {
                count_into(&mut counts, cells);
            } else {
                self.runs_of(brick, within).for_each(|(_, run)| count_into(&mut counts, run));
            }
        }
        counts[0] = within.cells() as u64 - counts[1..].iter().sum::<u64>();
        counts
    }

    /// The boxes of the stored bricks, from the top down.
    pub fn bricks(&self) -> Vec<Bounds> {
        let mut boxes = Vec::from_iter(self.slots.keys().map(|&brick| self.brick_bounds(brick)));
        boxes.sort_by_key(|&Bounds { min: [x, y, z], .. }| [-y, z, x]);
        boxes
    }

    /// The points in one of [`Self::bricks`] whose index is `chosen`, from the top down.
    pub fn find(&self, brick: Bounds, chosen: impl Fn(PaletteIndex) -> bool) -> Vec<Point> {
        let cells = self.brick(self.locate(brick.min).0).unwrap_or_default();
        let [width, _, length] = self.brick_size();
        let point = |place: usize| {
            offset(brick.min, [place % width, place / width / length, place / width % length].map(|n| n as i64))
        };
        (0..cells.len()).rev().filter(|&place| chosen(cells[place])).map(point).collect()
    }

    /// The smallest box round the cells inside `within` whose index is `chosen`, which 0 may not be.
    pub fn bounds(&self, within: Bounds, chosen: &[bool]) -> Option<Bounds> {
        let is_chosen = |index: &PaletteIndex| chosen[usize::from(*index)];
        let ends = self.runs(within).filter_map(|([x, y, z], run)| {
            let (first, last) = (run.iter().position(is_chosen)?, run.iter().rposition(is_chosen)?);
            Some(Bounds { min: [x + first as i64, y, z], max: [x + last as i64, y, z] })
        });
        ends.reduce(Bounds::union)
    }

    /// The cells inside `within`, each moved as [`Transform::cell`] says.
    pub fn transformed(&self, within: Bounds, transform: Transform) -> Self {
        let mut grid = Self::for_boxes_of(transform.size(self.brick_size()));
        for ([west, y, z], run) in self.runs(within) {
            for (x, &index) in (west..).zip(run).filter(|(_, index)| **index != 0) {
                grid.set(transform.cell([x, y, z]), index);
            }
        }
        grid
    }

    /// A dense copy of `within`.
    pub fn cut(&self, within: Bounds) -> Grid<PaletteIndex> {
        let mut grid = Grid::filled(within.size(), 0);
        self.runs(within).for_each(|(start, run)| grid.run_mut(within.position(start), run.len()).copy_from_slice(run));
        grid
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_cross_bricks_on_both_sides_of_zero() {
        let mut grid = SparseGrid::for_boxes_of([40, 1, 3]);
        let row: Vec<PaletteIndex> = (0..40).map(|x| if x < 21 { x % 3 } else { 0 }).collect();
        grid.merge_row([-5, -1, 7], &row, PaletteIndex::max);
        assert_eq!(grid.held(), 2 * 16 * 4, "the zeros at the end take no brick");

        let whole = Bounds::at([-5, -1, 7], [40, 1, 1]);
        assert_eq!(grid.cut(whole).cells(), row);
        assert_eq!(grid.count(whole.grown([0, 1, 0]), 3), [106, 7, 7]);
        assert_eq!(grid.bounds(whole, &[false, false, true]), Some([-3, -1, 7, 15, -1, 7].into()));
        assert_eq!([grid.get([-4, -1, 7]), grid.get([-4, 0, 7])], [1, 0]);
    }
}
