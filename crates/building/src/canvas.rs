//! The box of cells that a building is put together in.

use lancet_blocks::BlockState;

use crate::geometry::{Cell, Map};
use crate::piece::Piece;

/// Only the cells that were written are ever visited, so the cost follows the surface and not the volume.
pub struct Canvas {
    min: Cell,
    size: [i32; 3],
    /// For each cell, one more than its index in `pieces`, or 0.
    cells: Vec<u16>,
    pieces: Vec<Piece>,
    numbers: Map<Piece, u16>,
    written: Vec<Cell>,
    exact: Vec<BlockState>,
}

impl Canvas {
    /// From `min` up to but not including `max`. Whatever is put outside that is dropped.
    pub fn new(min: Cell, max: Cell) -> Self {
        let size = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        Self {
            min,
            size,
            cells: vec![0; size.iter().map(|&extent| extent as usize).product()],
            pieces: Vec::new(),
            numbers: Map::default(),
            written: Vec::new(),
            exact: Vec::new(),
        }
    }

    pub fn get(&self, at: Cell) -> Option<Piece> {
        let number = self.cells[self.index(at)?].checked_sub(1)?;
        Some(self.pieces[usize::from(number)])
    }

    pub fn set(&mut self, at: Cell, piece: Piece) {
        let Some(index) = self.index(at) else { return };
        if self.cells[index] == 0 {
            self.written.push(at);
        }
        self.cells[index] = *self.numbers.entry(piece).or_insert_with(|| {
            self.pieces.push(piece);
            self.pieces.len() as u16
        });
    }

    pub fn holds_block(&self, at: Cell) -> bool {
        self.get(at).is_some_and(|piece| !piece.is_air())
    }

    pub fn is_solid(&self, at: Cell) -> bool {
        self.get(at).is_some_and(Piece::is_solid)
    }

    /// Every cell that holds a piece, in the order in which they were first written.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Piece)> {
        self.written.iter().filter_map(|&at| Some((at, self.get(at)?)))
    }

    /// The piece that stands for exactly `state`.
    pub fn exact(&mut self, state: BlockState) -> Piece {
        Piece::Exact(self.number(state))
    }

    pub fn number(&mut self, state: BlockState) -> u16 {
        let number = self.exact.iter().position(|known| *known == state).unwrap_or_else(|| {
            self.exact.push(state);
            self.exact.len() - 1
        });
        number as u16
    }

    /// By their numbers.
    pub fn exact_states(&self) -> &[BlockState] {
        &self.exact
    }

    pub fn exact_state(&self, number: u16) -> &BlockState {
        &self.exact[usize::from(number)]
    }

    fn index(&self, at: Cell) -> Option<usize> {
        let [x, y, z] = [0, 1, 2].map(|axis| (at[axis] - self.min[axis]) as usize);
        let [width, height, length] = self.size.map(|extent| extent as usize);
        (x < width && y < height && z < length).then(|| (y * length + z) * width + x)
    }
}
