//! Cells that are an id and a data value, in MCEdit's files and in worlds before 1.13.

use std::collections::HashMap;

use crate::block::{BlockState, PaletteIndex};
use crate::error::Fault;
use crate::game::{Dialect, numbers};
use crate::structure::canvas::BlockCanvas;

/// Classic had sixteen cloths with ids of their own, from 21 on. These are the data values of the nearest wool.
const CLOTHS: [u8; 16] = [14, 1, 4, 5, 13, 9, 9, 3, 11, 10, 10, 2, 6, 7, 8, 0];

/// Gives each pair its palette index when it is first met.
pub struct IdTable {
    /// The names of 1.12 that a file gives to ids, where mods have changed them.
    names: HashMap<u16, BlockState>,
    is_classic: bool,
    /// By twelve bits of id and four of data.
    indexes: Vec<Option<PaletteIndex>>,
}

impl IdTable {
    pub fn new(names: HashMap<u16, BlockState>, is_classic: bool) -> Self {
        Self { names, is_classic, indexes: vec![None; 1 << 16] }
    }

    /// `high` has bits 8 to 11 of the id, and `data` the data value, each in its low four bits.
    #[inline]
    pub fn index(&mut self, canvas: &mut BlockCanvas, low: u8, high: u8, data: u8) -> Result<PaletteIndex, Fault> {
        let id = u16::from(high & 15) << 8 | u16::from(low);
        let data = data & 15;
        let pair = usize::from(id) << 4 | usize::from(data);
        match self.indexes[pair] {
            Some(index) => Ok(index),
            None => self.add(canvas, id, data).inspect(|&index| self.indexes[pair] = Some(index)),
        }
    }

    #[cold]
    fn add(&self, canvas: &mut BlockCanvas, id: u16, data: u8) -> Result<PaletteIndex, Fault> {
        let state = match self.names.get(&id) {
            None => numbers::state(id, data),
            Some(named) => match named.vanilla_name().and_then(numbers::id) {
                Some(usual_id) => numbers::state(usual_id, data),
                None if data == 0 => named.clone(),
                None => named.clone().with("data", data),
            },
        };
        let cloth = usize::from(id).checked_sub(21).and_then(|cloth| CLOTHS.get(cloth)).filter(|_| self.is_classic);
        canvas.add(state, cloth.map_or(Dialect::Numbered, |&wool| Dialect::ClassicWool(wool)))
    }
}

/// Which half of a byte holds the first of its two cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Nibbles {
    LowFirst,
    HighFirst,
}

impl Nibbles {
    /// Zero past the end.
    pub fn get(self, bytes: &[u8], cell: usize) -> u8 {
        let byte = bytes.get(cell / 2).copied().unwrap_or(0);
        if cell.is_multiple_of(2) == (self == Self::LowFirst) { byte & 15 } else { byte >> 4 }
    }
}
