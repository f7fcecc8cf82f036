//! The blocks of a structure: a sparse grid, and a palette that knows how each of its states is spelled.

use std::collections::HashMap;

use crate::block::{BlockState, Bounds, Build, Grid, Kind, PaletteIndex, Point, Size, SparseGrid, Transform};
use crate::error::Fault;
use crate::game::{DataVersion, Dialect};
use crate::limit;
use crate::nbt::StoredState;

/// Painting more cells takes a good part of a second, so readers first look for a fault that would waste it.
pub const SLOW_TO_PAINT: usize = 1 << 25;

/// A state from a file, within the limits.
pub fn parse_state(text: &str) -> Result<BlockState, Fault> {
    limit::STATE_TEXT.check(text.len())?;
    let state: BlockState = text.parse()?;
    limit::PROPERTIES.check(state.properties().count())?;
    Ok(state)
}

/// What is meant where a file gives no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    Air,
    /// The world is left as it is. Gaps read as air, but air that the file gives is kept apart from them.
    Void,
}

#[derive(Clone, Debug)]
pub struct BlockCanvas {
    pub gaps: Gaps,
    pub cells: SparseGrid,
    entries: Vec<(BlockState, Dialect)>,
    is_block: Vec<bool>,
    indexes: HashMap<(BlockState, Dialect), PaletteIndex>,
}

impl BlockCanvas {
    pub const GAP: PaletteIndex = 0;

    /// For blocks that come in boxes of about `size`.
    pub fn new(size: Size, gaps: Gaps) -> Self {
        let entries = vec![(BlockState::air(), Dialect::Java(DataVersion::NEWEST))];
        Self { gaps, cells: SparseGrid::for_boxes_of(size), entries, is_block: vec![false], indexes: HashMap::new() }
    }

    pub fn add(&mut self, state: BlockState, dialect: Dialect) -> Result<PaletteIndex, Fault> {
        if self.gaps == Gaps::Air && state == self.entries[0].0 {
            return Ok(Self::GAP);
        }
        let entry = (state, dialect);
        if let Some(&index) = self.indexes.get(&entry) {
            return Ok(index);
        }
        let index = self.entries.len().try_into().map_err(|_| Fault::Limit(limit::STATES))?;
        self.indexes.insert(entry.clone(), index);
        self.is_block.push(Kind::of(&entry.0) != Kind::Air);
        self.entries.push(entry);
        Ok(index)
    }

    pub fn add_text(&mut self, text: &str, dialect: Dialect) -> Result<PaletteIndex, Fault> {
        self.add(parse_state(text)?, dialect)
    }

    /// The index of each of `stored`, in order.
    pub fn add_all(&mut self, stored: &[StoredState], dialect: Dialect) -> Result<Vec<PaletteIndex>, Fault> {
        stored.iter().map(|StoredState(text)| self.add_text(text, dialect)).collect()
    }

    /// Replaces each entry but the gap's, which keeps its index.
    pub fn restate(&mut self, mut convert: impl FnMut(&BlockState, Dialect) -> (BlockState, Dialect)) {
        self.entries[1..].iter_mut().for_each(|entry| *entry = convert(&entry.0, entry.1));
        self.is_block = self.entries.iter().map(|(state, _)| Kind::of(state) != Kind::Air).collect();
        self.indexes = self.entries.iter().cloned().zip(0..=PaletteIndex::MAX).skip(1).collect();
    }

    pub fn entries(&self) -> &[(BlockState, Dialect)] {
        &self.entries
    }

    pub fn entry_at(&self, point: Point) -> &(BlockState, Dialect) {
        &self.entries[usize::from(self.cells.get(point))]
    }

    pub fn state_at(&self, point: Point) -> &BlockState {
        &self.entry_at(point).0
    }

    /// Paints `bounds` in storage order with what `next` gives. Air never erases what is there.
    ///
    /// `next` is lent the canvas, to add states as it meets them.
    pub fn fill(
        &mut self,
        bounds: Bounds,
        mut next: impl FnMut(&mut Self) -> Result<PaletteIndex, Fault>,
    ) -> Result<(), Fault> {
        self.fill_runs(bounds, |canvas, run| {
            run.iter_mut().try_for_each(|cell| next(canvas).map(|index| *cell = index))
        })
    }

    /// As [`Self::fill`], where `next` fills a run of cells at a time.
    pub fn fill_runs(
        &mut self,
        bounds: Bounds,
        mut next: impl FnMut(&mut Self, &mut [PaletteIndex]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // A row may be as long as a whole build, and is painted in parts so that the limit is seen in time.
        const PART: usize = 4096;
        let mut part = [Self::GAP; PART];
        for [west, y, z] in bounds.rows() {
            for x in (west..=bounds.max[0]).step_by(PART) {
                let part = &mut part[..PART.min((bounds.max[0] - x + 1) as usize)];
                next(self, part)?;
                let is_block = &self.is_block;
                let merge = |old, new| if old == Self::GAP || is_block[usize::from(new)] { new } else { old };
                self.cells.merge_row([x, y, z], part, merge);
                limit::HELD_CELLS.check(self.cells.held())?;
            }
        }
        Ok(())
    }

    pub fn census(&self, within: Bounds) -> Vec<(&BlockState, u64)> {
        let counts = self.cells.count(within, self.entries.len());
        self.entries.iter().map(|(state, _)| state).zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    /// The smallest box round the blocks inside `within`.
    pub fn bounds(&self, within: Bounds) -> Option<Bounds> {
        self.cells.bounds(within, &self.is_block)
    }

    /// States keep their indexes.
    pub fn cut(&self, within: Bounds) -> Result<Build, Fault> {
        Ok(Build::new(self.entries.iter().map(|(state, _)| state.clone()).collect(), self.cut_indexes(within)?))
    }

    pub fn cut_indexes(&self, within: Bounds) -> Result<Grid<PaletteIndex>, Fault> {
        limit::CELLS.check_choice(within).map(|()| self.cells.cut(within))
    }

    /// The state of each entry, with `structure_void` for gaps that leave the world alone.
    pub fn palette_with_voids(&self) -> Vec<BlockState> {
        let gap = BlockState::new(if self.gaps == Gaps::Void { "structure_void" } else { "air" });
        [gap].into_iter().chain(self.entries[1..].iter().map(|(state, _)| state.clone())).collect()
    }

    /// Makes gaps of air into voids, but for those inside `boxes`, which become air of their own.
    pub fn void_outside(&mut self, boxes: impl IntoIterator<Item = Bounds>) -> Result<(), Fault> {
        if std::mem::replace(&mut self.gaps, Gaps::Void) == Gaps::Air {
            let air = self.add(BlockState::air(), Dialect::Java(DataVersion::NEWEST))?;
            boxes.into_iter().try_for_each(|bounds| self.fill(bounds, |_| Ok(air)))?;
        }
        Ok(())
    }

    /// The cells inside `within`, each moved as [`Transform::cell`] says. States keep their indexes.
    pub fn transformed(&self, within: Bounds, transform: Transform) -> Self {
        let mut canvas = Self {
            gaps: self.gaps,
            cells: self.cells.transformed(within, transform),
            entries: self.entries.clone(),
            is_block: self.is_block.clone(),
            indexes: self.indexes.clone(),
        };
        if !transform.is_identity() {
            canvas.restate(|state, dialect| (transform.state(state), dialect));
        }
        canvas
    }
}
