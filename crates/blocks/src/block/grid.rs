use std::ops::{Index, IndexMut};

/// x (east), y (up), z (south), counted from a grid's minimum corner.
pub type Pos = [usize; 3];
/// Extents along x, y and z.
pub type Size = [usize; 3];

/// The steps to the left, right, down and up.
pub const SIDES: [[isize; 3]; 4] = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0]];

/// Every position in a box of `size`, in storage order: x fastest, then z, then y.
pub fn positions([width, height, length]: Size) -> impl Iterator<Item = Pos> {
    (0..height).flat_map(move |y| (0..length).flat_map(move |z| (0..width).map(move |x| [x, y, z])))
}

/// A dense box of cells, stored in the order of [`positions`], as schematics store theirs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Self {
        Self { size, cells: positions(size).map(cell).collect() }
    }

    /// `None` unless `cells` fills `size` exactly.
    pub fn from_cells(size: Size, cells: Vec<T>) -> Option<Self> {
        (cells.len() == size.iter().product::<usize>()).then_some(Self { size, cells })
    }

    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, cells: vec![value; size.iter().product()] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// From the bottom, each through all layers.
    pub fn rows(&self) -> Vec<&[T]> {
        self.cells.chunks(self.size[0] * self.size[2]).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> {
        positions(self.size).zip(&self.cells)
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(convert).collect() }
    }

    pub fn contains(&self, pos: Pos) -> bool {
        (0..3).all(|axis| pos[axis] < self.size[axis])
    }

    /// The position `step` away from `pos`, if that is inside.
    pub fn beside(&self, pos: Pos, step: [isize; 3]) -> Option<Pos> {
        let moved = std::array::from_fn(|axis| pos[axis].wrapping_add_signed(step[axis]));
        self.contains(moved).then_some(moved)
    }

    /// The cells that can be reached from `starts` by those of `steps` that `passes` allows, given from and to where.
    pub fn flood(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        steps: &[[isize; 3]],
        passes: impl Fn(Pos, Pos) -> bool,
    ) -> Grid<bool> {
        let mut reached = Grid::filled(self.size, false);
        let mut waiting = Vec::from_iter(starts);
        waiting.iter().for_each(|&pos| reached[pos] = true);
        while let Some(from) = waiting.pop() {
            for to in steps.iter().filter_map(|&step| self.beside(from, step)) {
                if !reached[to] && passes(from, to) {
                    reached[to] = true;
                    waiting.push(to);
                }
            }
        }
        reached
    }

    /// The clear cells that can be reached from the top, the left or the right.
    pub fn outside(&self, steps: &[[isize; 3]], is_clear: impl Fn(Pos) -> bool) -> Grid<bool> {
        let [width, height, _] = self.size;
        let edges = positions(self.size)
            .filter(|&pos @ [x, y, _]| (x == 0 || x + 1 == width || y + 1 == height) && is_clear(pos));
        self.flood(edges, steps, |_, to| is_clear(to))
    }

    /// `length` cells eastwards from `start`.
    pub fn run_mut(&mut self, start: Pos, length: usize) -> &mut [T] {
        let offset = self.offset(start);
        &mut self.cells[offset..][..length]
    }

    fn offset(&self, [x, y, z]: Pos) -> usize {
        debug_assert!(self.contains([x, y, z]));
        (y * self.size[2] + z) * self.size[0] + x
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let offset = self.offset(pos);
        &mut self.cells[offset]
    }
}

/// A box of cells in a grid, which includes both of its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub min: Pos,
    pub max: Pos,
}

impl Region {
    /// The smallest region that holds all of `points`.
    pub fn around(points: impl IntoIterator<Item = Pos>) -> Option<Self> {
        points.into_iter().map(|pos| Self { min: pos, max: pos }).reduce(|a, b| Self {
            min: std::array::from_fn(|axis| a.min[axis].min(b.min[axis])),
            max: std::array::from_fn(|axis| a.max[axis].max(b.max[axis])),
        })
    }

    pub fn size(self) -> Size {
        std::array::from_fn(|axis| self.max[axis] - self.min[axis] + 1)
    }

    pub fn contains(self, pos: Pos) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&pos[axis]))
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn overlaps(self, other: Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// Larger by `margin` on every side, as far as a grid of `size` goes.
    pub fn grown(self, margin: usize, size: Size) -> Self {
        Self {
            min: self.min.map(|along| along.saturating_sub(margin)),
            max: std::array::from_fn(|axis| (self.max[axis] + margin).min(size[axis] - 1)),
        }
    }

    /// Where the region's own position `pos` lies in the grid round it.
    pub fn locate(self, pos: Pos) -> Pos {
        std::array::from_fn(|axis| self.min[axis] + pos[axis])
    }
}

pub fn longest(size: Size) -> usize {
    size.into_iter().fold(0, usize::max)
}
