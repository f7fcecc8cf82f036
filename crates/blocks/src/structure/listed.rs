//! Making a structure from a list of blocks, for one that is mostly air.

use super::canvas::{BlockCanvas, Gaps};
use super::piece::Structure;
use crate::block::{BlockState, PaletteIndex, Pos, Size};
use crate::error::Error;
use crate::game::{self, DataVersion, Dialect};
use crate::limit;

impl Structure {
    /// As [`Self::of`], at a cost that follows the blocks and not their box. Each must lie in `size` and `palette`.
    pub fn of_blocks(
        size: Size,
        palette: &[BlockState],
        blocks: impl IntoIterator<Item = (Pos, PaletteIndex)>,
    ) -> Result<Self, Error> {
        let bounds = limit::CELLS.check_size([0; 3], size.map(|side| side as i64)).map_err(Error::Made)?;
        let mut canvas = BlockCanvas::new(size, Gaps::Air);
        let upgraded = palette.iter().map(|state| game::upgrade(state.clone(), DataVersion::NEWEST));
        let indexes = upgraded.map(|state| canvas.add(state, Dialect::Java(DataVersion::NEWEST)));
        let indexes = indexes.collect::<Result<Vec<_>, _>>().map_err(Error::Made)?;
        for (pos, index) in blocks {
            canvas.cells.set(pos.map(|at| at as i64), indexes[usize::from(index)]);
        }
        Ok(Self::new(canvas, bounds))
    }
}
