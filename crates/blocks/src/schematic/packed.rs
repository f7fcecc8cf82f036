//! Palette indexes packed into longs, from the low bit up.

use crate::block::{Bounds, PaletteIndex, Size};
use crate::error::Fault;
use crate::structure::canvas::BlockCanvas;

pub const SECTION: Size = [16; 3];
pub const SECTION_CELLS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// An entry may begin in one long and end in the next: Litematica, and worlds before 1.16.
    Straddling,
    /// Each long holds whole entries, and the bits left over are unused.
    Padded,
}

/// The bits in an entry. The length of the array cannot tell: it is the same for several widths.
pub fn bits_for(palette_length: usize, fewest: u32) -> u32 {
    palette_length.next_power_of_two().ilog2().max(fewest)
}

impl Packing {
    /// How many longs hold `cells` entries.
    pub fn longs(self, cells: usize, bits: u32) -> usize {
        match self {
            Self::Straddling => (cells * bits as usize).div_ceil(64),
            Self::Padded => cells.div_ceil(64 / bits as usize),
        }
    }

    /// The fault in an array of `bytes` that is the wrong length for `expected` entries.
    pub fn miscount(self, bytes: &[u8], expected: usize, bits: u32) -> Fault {
        let found = match self {
            Self::Straddling => bytes.len() * 8 / bits as usize,
            Self::Padded => bytes.len() / 8 * (64 / bits as usize),
        };
        Fault::CellCount { expected, found }
    }

    /// Each call gives the next entry of an array of big-endian longs, and zeros after its end.
    pub fn unpack(self, bytes: &[u8], bits: u32) -> impl FnMut() -> i64 {
        let mut longs = bytes.as_chunks().0.iter().map(|&long| u128::from(u64::from_be_bytes(long)));
        let mut waiting = 0;
        let mut count = 0;
        move || {
            if count < bits {
                if self == Self::Padded {
                    waiting = 0;
                    count = 0;
                }
                waiting |= longs.next().unwrap_or(0) << count;
                count += 64;
            }
            let entry = waiting as i64 & ((1 << bits) - 1);
            waiting >>= bits;
            count -= bits;
            entry
        }
    }
}

/// As big-endian longs.
pub fn pack_straddling(entries: impl Iterator<Item = u32>, bits: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut waiting = 0;
    let mut count = 0;
    entries.for_each(|entry| {
        waiting |= u128::from(entry) << count;
        count += bits;
        if count >= 64 {
            bytes.extend((waiting as u64).to_be_bytes());
            waiting >>= 64;
            count -= 64;
        }
    });
    bytes.extend((count > 0).then_some((waiting as u64).to_be_bytes()).into_iter().flatten());
    bytes
}

/// Paints a section of a world or a blueprint. One with a single state needs no `data`.
pub fn paint_section(
    canvas: &mut BlockCanvas,
    section: Bounds,
    indexes: &[PaletteIndex],
    data: &[u8],
    packing: Packing,
) -> Result<(), Fault> {
    let bits = bits_for(indexes.len(), 4);
    match indexes {
        [BlockCanvas::GAP] => Ok(()),
        &[only] if data.is_empty() => canvas.fill(section, |_| Ok(only)),
        _ if data.len() != 8 * packing.longs(SECTION_CELLS, bits) => Err(packing.miscount(data, SECTION_CELLS, bits)),
        _ => {
            let mut next = packing.unpack(data, bits);
            canvas.fill(section, |_| look_up(indexes, next()))
        }
    }
}

/// The section with these coordinates, which count in sections.
pub fn section(coordinates: [i32; 3]) -> Bounds {
    Bounds::at(coordinates.map(|n| 16 * i64::from(n)), SECTION)
}

/// The entry that a cell of the file refers to.
pub fn look_up<T: Copy>(entries: &[T], stored: i64) -> Result<T, Fault> {
    match usize::try_from(stored).ok().and_then(|index| entries.get(index)) {
        Some(&entry) => Ok(entry),
        None => Err(Fault::PaletteIndex(stored)),
    }
}
