//! The game's own structure files (`.nbt`): a list of positioned blocks.

use serde::Deserialize;

use super::palette::{Palette, StoredState, look_up};
use super::{Fault, Format, OLDEST_DATA_VERSION, Schematic, checked_size};
use crate::block::Grid;

#[derive(Deserialize)]
struct Stored {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    author: Option<String>,
    size: Vec<i32>,
    palette: Option<Vec<StoredState>>,
    /// Alternatives for the same cells, as shipwrecks have. We take the first.
    #[serde(default)]
    palettes: Vec<Vec<StoredState>>,
    blocks: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    pos: Vec<i32>,
    state: i32,
}

pub fn decode(bytes: &[u8]) -> Result<Schematic, Fault> {
    let stored: Stored = fastnbt::from_bytes(bytes)?;
    let mut palette = Palette::new();
    let states = stored.palette.or(stored.palettes.into_iter().next()).unwrap_or_default();
    let indexes = palette.add_all(&states)?;

    let mut cells = Grid::filled(checked_size(triple(&stored.size)?.map(i64::from))?, Palette::AIR);
    for block in stored.blocks {
        let declared = triple(&block.pos)?;
        let pos = cells.beside([0; 3], declared.map(|n| n as isize)).ok_or(Fault::Outside(declared))?;
        cells[pos] = look_up(&indexes, block.state.into())?;
    }
    Ok(Schematic {
        format: Format::Structure,
        data_version: stored.data_version.unwrap_or(OLDEST_DATA_VERSION),
        author: stored.author,
        build: palette.into_build(cells),
    })
}

fn triple(list: &[i32]) -> Result<[i32; 3], Fault> {
    list.try_into().map_err(|_| Fault::Truncated)
}
