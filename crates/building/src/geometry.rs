//! Positions in a plan, and maps of the ground.

use lancet_blocks::Direction;

/// The x, y and z of a block.
pub type Cell = [i32; 3];
/// The x and z of a column of blocks.
pub type Spot = [i32; 2];

/// These iterate in the same order on every run.
pub type Set<T> = std::collections::HashSet<T, foldhash::fast::FixedState>;
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

pub fn cell([x, z]: Spot, y: i32) -> Cell {
    [x, y, z]
}

pub fn spot([x, _, z]: Cell) -> Spot {
    [x, z]
}

pub fn above([x, y, z]: Cell, rows: i32) -> Cell {
    [x, y + rows, z]
}

pub fn moved([x, z]: Spot, direction: Direction, steps: i32) -> Spot {
    let [dx, _, dz] = direction.step();
    [x + steps * dx as i32, z + steps * dz as i32]
}

pub fn beside(at: Cell, direction: Direction) -> Cell {
    cell(moved(spot(at), direction, 1), at[1])
}

/// How far `to` lies from `from` in `direction`.
pub fn reach(from: Spot, to: Spot, direction: Direction) -> i32 {
    let [dx, dz] = moved([0, 0], direction, 1);
    (to[0] - from[0]) * dx + (to[1] - from[1]) * dz
}

pub fn sides(at: Spot) -> [Spot; 4] {
    Direction::ALL.map(|direction| moved(at, direction, 1))
}

/// The six cells that share a face with `at`.
pub fn touching(at: Cell) -> [Cell; 6] {
    let [north, east, south, west] = Direction::ALL.map(|direction| beside(at, direction));
    [north, east, south, west, above(at, 1), above(at, -1)]
}

/// The square of spots within `radius` of `centre`.
pub fn square([x, z]: Spot, radius: i32) -> impl Iterator<Item = Spot> {
    (z - radius..=z + radius).flat_map(move |z| (x - radius..=x + radius).map(move |x| [x, z]))
}

/// The cube of cells within `radius` of `centre`.
pub fn cube(centre: Cell, radius: i32) -> impl Iterator<Item = Cell> {
    (centre[1] - radius..=centre[1] + radius).flat_map(move |y| square(spot(centre), radius).map(move |at| cell(at, y)))
}

/// Everything that `next` leads to from `starts`.
pub fn flood<T: Copy + Eq + std::hash::Hash, I: IntoIterator<Item = T>>(
    reached: &mut Set<T>,
    starts: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> Vec<T> {
    let mut found = Vec::from_iter(starts.into_iter().filter(|&start| reached.insert(start)));
    let mut index = 0;
    while let Some(&from) = found.get(index) {
        found.extend(next(from).into_iter().filter(|&to| reached.insert(to)));
        index += 1;
    }
    found
}

/// The sets of `members` that share sides.
pub fn regions(members: impl IntoIterator<Item = Spot>, is_member: impl Fn(Spot) -> bool) -> Vec<Vec<Spot>> {
    let mut seen = Set::default();
    let next = |at: Spot| sides(at).into_iter().filter(|&near| is_member(near));
    members.into_iter().map(|start| flood(&mut seen, [start], next)).filter(|region| !region.is_empty()).collect()
}

/// For each of `spots`, which run row by row from the north-west, the side of the largest square of them that has it
/// in the south-east corner.
pub fn square_sides(spots: &[Spot]) -> Raster<i32> {
    let mut sides = Raster::from_fn(bounds_of(spots), 0, |_| 0);
    for &[x, z] in spots {
        sides.set([x, z], 1 + sides.at([x - 1, z]).min(sides.at([x, z - 1])).min(sides.at([x - 1, z - 1])));
    }
    sides
}

/// Each corner of a closed ring, with the next.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// The north-west and south-east corners of the box round `spots`.
pub fn bounds_of(spots: &[Spot]) -> [Spot; 2] {
    let along = |axis: usize| spots.iter().map(move |at| at[axis]);
    [[0, 1].map(|axis| along(axis).min().unwrap_or(0)), [0, 1].map(|axis| along(axis).max().map_or(0, |most| most + 1))]
}

/// The value that `share` of `values` lie below.
pub fn quantile<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>, share: f32) -> Option<T> {
    let mut values = Vec::from_iter(values);
    let rank = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, |&a, &b| a.into().total_cmp(&b.into())).1)
}

/// A value for each spot of a rectangle.
#[derive(Clone, Debug)]
pub struct Raster<T> {
    min: Spot,
    size: [i32; 2],
    values: Vec<T>,
}

impl<T> Raster<T> {
    /// Over the blocks between two corners, and `margin` more on every side.
    pub fn from_fn([min, max]: [Spot; 2], margin: i32, value: impl FnMut(Spot) -> T) -> Self {
        let size = [0, 1].map(|axis| max[axis] - min[axis] + 2 * margin);
        let min = min.map(|least| least - margin);
        Self { min, size, values: spots(min, size).map(value).collect() }
    }

    pub fn get(&self, at: Spot) -> Option<&T> {
        self.index(at).map(|index| &self.values[index])
    }

    pub fn get_mut(&mut self, at: Spot) -> Option<&mut T> {
        self.index(at).map(|index| &mut self.values[index])
    }

    pub fn set(&mut self, at: Spot, value: T) {
        if let Some(slot) = self.get_mut(at) {
            *slot = value;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Spot, &T)> {
        spots(self.min, self.size).zip(&self.values)
    }

    /// The spots whose values pass the `test`, row by row from the north-west.
    pub fn spots_where(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = Spot> {
        self.iter().filter(move |(_, value)| test(value)).map(|(at, _)| at)
    }

    /// Its north-west and south-east corners, the margin included.
    pub fn bounds(&self) -> [Spot; 2] {
        [self.min, [0, 1].map(|axis| self.min[axis] + self.size[axis])]
    }

    pub fn map<U>(&self, mut value: impl FnMut(Spot, &T) -> U) -> Raster<U> {
        Raster { min: self.min, size: self.size, values: self.iter().map(|(at, own)| value(at, own)).collect() }
    }

    fn index(&self, at: Spot) -> Option<usize> {
        let [x, z] = [at[0] - self.min[0], at[1] - self.min[1]];
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z)).then(|| (z * self.size[0] + x) as usize)
    }
}

impl<T: Copy + Default> Raster<T> {
    /// The default value outside it.
    #[inline]
    pub fn at(&self, at: Spot) -> T {
        self.get(at).copied().unwrap_or_default()
    }
}

fn spots(min: Spot, size: [i32; 2]) -> impl Iterator<Item = Spot> {
    (min[1]..min[1] + size[1]).flat_map(move |z| (min[0]..min[0] + size[0]).map(move |x| [x, z]))
}
