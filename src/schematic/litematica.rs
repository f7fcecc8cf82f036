//! Litematica files (`.litematic`): regions of bit-packed cells.

use std::collections::BTreeMap;

use fastnbt::LongArray;
use serde::Deserialize;

use super::palette::{Palette, StoredState, look_up};
use super::{Fault, Format, OLDEST_DATA_VERSION, Schematic, checked_size};
use crate::block::{Grid, Kind, PaletteIndex, positions};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored {
    version: i32,
    minecraft_data_version: Option<i32>,
    metadata: Option<Metadata>,
    regions: BTreeMap<String, Region>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata {
    author: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    position: Vector,
    size: Vector,
    block_state_palette: Vec<StoredState>,
    block_states: LongArray,
}

#[derive(Clone, Copy, Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn along(self, axis: usize) -> i64 {
        [self.x, self.y, self.z][axis].into()
    }
}

pub fn decode(bytes: &[u8]) -> Result<Schematic, Fault> {
    let stored: Stored = fastnbt::from_bytes(bytes)?;
    if stored.version < 5 {
        return Err(Fault::Unsupported("a Litematica file from before Minecraft 1.13".into()));
    }
    let spans = |axis| stored.regions.values().map(move |region| region.span(axis));
    let origin = [0, 1, 2].map(|axis| spans(axis).map(|span| span.start).min().unwrap_or(0));
    let extents = [0, 1, 2].map(|axis| spans(axis).map(|span| span.end).max().unwrap_or(0) - origin[axis]);

    let mut cells = Grid::filled(checked_size(extents)?, Palette::AIR);
    let mut palette = Palette::new();
    for region in stored.regions.values() {
        region.paste(origin, &mut palette, &mut cells)?;
    }
    Ok(Schematic {
        format: Format::Litematic { version: stored.version },
        data_version: stored.minecraft_data_version.filter(|&version| version > 0).unwrap_or(OLDEST_DATA_VERSION),
        author: stored.metadata.and_then(|metadata| metadata.author),
        build: palette.into_build(cells),
    })
}

impl Region {
    /// A negative size extends backwards from the position. The cells are not mirrored by it.
    fn span(&self, axis: usize) -> std::ops::Range<i64> {
        let (position, size) = (self.position.along(axis), self.size.along(axis));
        let start = if size < 0 { position + size + 1 } else { position };
        start..start + size.abs()
    }

    fn paste(&self, origin: [i64; 3], palette: &mut Palette, cells: &mut Grid<PaletteIndex>) -> Result<(), Fault> {
        let size = checked_size([0, 1, 2].map(|axis| self.size.along(axis).abs()))?;
        let corner = [0, 1, 2].map(|axis| (self.span(axis).start - origin[axis]) as usize);
        let indexes = palette.add_all(&self.block_state_palette)?;
        let entries: Vec<_> =
            indexes.iter().map(|&index| (index, Kind::of(palette.state(index)) == Kind::Air)).collect();

        let bits = entries.len().next_power_of_two().ilog2().max(2) as usize;
        let (expected, found) = (size.iter().product(), self.block_states.len() * 64 / bits);
        if found < expected {
            return Err(Fault::CellCount { expected, found });
        }
        for (cell, pos) in positions(size).enumerate() {
            let (index, is_air) = look_up(&entries, unpack(&self.block_states, bits, cell))?;
            let target = &mut cells[std::array::from_fn(|axis| corner[axis] + pos[axis])];
            // Regions may overlap, and one's air does not erase another's blocks.
            if !is_air || *target == Palette::AIR {
                *target = index;
            }
        }
        Ok(())
    }
}

/// Entry `index` of an array whose entries fill from the low bit and may straddle two longs.
fn unpack(longs: &[i64], bits: usize, index: usize) -> i64 {
    let (word, shift) = (index * bits / 64, index * bits % 64);
    let long = |word| longs.get(word).map_or(0, |&long: &i64| u128::from(long as u64));
    ((long(word + 1) << 64 | long(word)) >> shift & ((1 << bits) - 1)) as i64
}
