use std::collections::HashMap;

use super::{BlockState, Grid, Kind, Pos, Region, Size};

pub type PaletteIndex = u16;

/// A box of blocks: a grid of indexes into a palette of states.
#[derive(Clone, Debug)]
pub struct Build {
    palette: Vec<BlockState>,
    cells: Grid<PaletteIndex>,
}

impl Build {
    /// Every index in `cells` must lie in `palette`.
    pub fn new(palette: Vec<BlockState>, cells: Grid<PaletteIndex>) -> Self {
        debug_assert!(cells.cells().iter().all(|&index| usize::from(index) < palette.len()));
        Self { palette, cells }
    }

    /// The palette lists each state once, in order of appearance. Callers draw their states from
    /// another build or from a short list, so there are never more than an index can count.
    pub fn from_fn(size: Size, mut state_at: impl FnMut(Pos) -> BlockState) -> Self {
        let mut palette = Vec::new();
        let mut indexes = HashMap::new();
        let cells = Grid::from_fn(size, |pos| {
            *indexes.entry(state_at(pos)).or_insert_with_key(|state| {
                palette.push(state.clone());
                (palette.len() - 1) as PaletteIndex
            })
        });
        Self { palette, cells }
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    pub fn palette(&self) -> &[BlockState] {
        &self.palette
    }

    pub fn cells(&self) -> &Grid<PaletteIndex> {
        &self.cells
    }

    /// Applies `convert` to every cell, calling it only once for each palette entry.
    pub fn map<T: Clone>(&self, convert: impl Fn(&BlockState) -> T) -> Grid<T> {
        let converted: Vec<T> = self.palette.iter().map(convert).collect();
        self.cells.map(|&index| converted[usize::from(index)].clone())
    }

    /// How often each palette entry occurs.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.palette.len()];
        count_into(&mut counts, self.cells.cells());
        counts
    }

    /// With each palette entry replaced by what `convert` makes of it.
    pub fn restated(self, convert: impl FnMut(BlockState) -> BlockState) -> Self {
        Self { palette: self.palette.into_iter().map(convert).collect(), cells: self.cells }
    }

    /// With other blocks in some cells. Once the palette is full, a cell whose new block is not in it stays as it is.
    pub fn with<'a>(&self, changes: impl IntoIterator<Item = &'a (Pos, BlockState)>) -> Self {
        let mut build = self.clone();
        let mut indexes: HashMap<_, _> = self.palette.iter().zip(0..=PaletteIndex::MAX).collect();
        for (pos, state) in changes {
            if let (false, Ok(index)) = (indexes.contains_key(state), PaletteIndex::try_from(build.palette.len())) {
                indexes.insert(state, index);
                build.palette.push(state.clone());
            }
            indexes.get(state).into_iter().for_each(|&index| build.cells[*pos] = index);
        }
        build
    }

    /// Which cells hold anything but air.
    pub fn occupied(&self) -> Grid<bool> {
        self.map(|state| Kind::of(state) != Kind::Air)
    }

    /// The smallest region that holds every block.
    pub fn bounds(&self) -> Option<Region> {
        Region::around(self.occupied().iter().filter(|(_, full)| **full).map(|(pos, _)| pos))
    }

    /// `region` must lie inside.
    pub fn cut(&self, region: Region) -> Self {
        self.rearranged(region.size(), |pos| region.locate(pos))
    }

    /// A build of `size`, each cell of which is a copy of the one that `source` names. As in [`Self::from_fn`], the
    /// palette lists each state once, in order of appearance.
    pub fn rearranged(&self, size: Size, source: impl Fn(Pos) -> Pos) -> Self {
        let mut palette = Vec::new();
        let mut by_state = HashMap::new();
        let mut by_entry = HashMap::<_, _, foldhash::fast::RandomState>::default();
        let cells = Grid::from_fn(size, |pos| {
            *by_entry.entry(self.cells[source(pos)]).or_insert_with_key(|&entry| {
                *by_state.entry(&self.palette[usize::from(entry)]).or_insert_with_key(|&state| {
                    palette.push(state.clone());
                    (palette.len() - 1) as PaletteIndex
                })
            })
        });
        Self { palette, cells }
    }
}

/// Adds to `counts` how often each index occurs in `cells`.
pub(super) fn count_into(counts: &mut [u64], cells: &[PaletteIndex]) {
    for run in cells.chunks(32) {
        // Adding to one count over and over is slow, as each addition waits for the last.
        if run.iter().fold(0, |differences, index| differences | index ^ run[0]) == 0 {
            counts[usize::from(run[0])] += run.len() as u64;
        } else {
            run.iter().for_each(|&index| counts[usize::from(index)] += 1);
        }
    }
}

impl std::ops::Index<Pos> for Build {
    type Output = BlockState;

    fn index(&self, pos: Pos) -> &BlockState {
        &self.palette[usize::from(self.cells[pos])]
    }
}

/// Builds are equal when their blocks are, however their palettes are ordered.
impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && super::positions(self.size()).all(|pos| self[pos] == other[pos])
    }
}
