//! The cells of a Sponge schematic: seven bits a byte, low group first, and the top bit means that more follow.

use std::collections::HashMap;

use crate::block::PaletteIndex;
use crate::error::Fault;

pub const MORE: u8 = 0x80;
const BLOCK: usize = 16;
/// Numbers below this take one or two bytes, and are looked up in a table.
const SHORT: usize = 1 << 14;
/// In that table, a number that the palette lacks.
const ABSENT: u32 = u32::MAX;

pub fn count(bytes: &[u8]) -> usize {
    // Sums of bytes are much the quickest.
    bytes.chunks(128).map(|chunk| usize::from(chunk.iter().map(|&byte| u8::from(byte < MORE)).sum::<u8>())).sum()
}

pub fn encode(numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    numbers.for_each(|mut number| {
        while number >= MORE.into() {
            bytes.push(number as u8 | MORE);
            number >>= 7;
        }
        bytes.push(number as u8);
    });
    bytes
}

/// Reads numbers as the palette indexes that they stand for.
#[derive(Clone)]
pub struct Varints<'a> {
    bytes: &'a [u8],
    /// A file's numbering may have gaps.
    indexes: HashMap<i32, PaletteIndex>,
    short: Box<[u32; SHORT]>,
}

impl<'a> Varints<'a> {
    pub fn new(bytes: &'a [u8], indexes: HashMap<i32, PaletteIndex>) -> Self {
        let mut short = Box::new([ABSENT; SHORT]);
        for (&number, &index) in indexes.iter().filter(|(number, _)| (0..SHORT as i32).contains(number)) {
            short[number as usize] = index.into();
        }
        Self { bytes, indexes, short }
    }

    /// Finds the fault that reading `cells` numbers would, without keeping them.
    pub fn check(mut self, cells: usize) -> Result<(), Fault> {
        let highest = self.bytes.iter().fold(0, |highest, &byte| byte.max(highest));
        if highest < MORE && self.short[..=highest.into()].iter().all(|&index| index != ABSENT) {
            return Ok(());
        }
        let mut run = [0; 4096];
        (0..cells).step_by(run.len()).try_for_each(|done| self.read(&mut run[..(cells - done).min(4096)]))?;
        self.finish()
    }

    pub fn read(&mut self, cells: &mut [PaletteIndex]) -> Result<(), Fault> {
        // Large builds are mostly runs of air, so each block of cells is first tried for being all one.
        let (blocks, rest) = cells.as_chunks_mut::<BLOCK>();
        for block in blocks {
            match self.bytes.split_first_chunk::<BLOCK>() {
                Some((bytes @ &[first @ ..MORE, ..], rest)) if *bytes == [first; BLOCK] => {
                    *block = [self.index(first.into())?; BLOCK];
                    self.bytes = rest;
                }
                _ => self.read_each(block)?,
            }
        }
        self.read_each(rest)
    }

    fn read_each(&mut self, cells: &mut [PaletteIndex]) -> Result<(), Fault> {
        let mut bytes = self.bytes;
        for cell in cells {
            let number;
            (number, bytes) = match bytes {
                [only @ ..MORE, rest @ ..] => ((*only).into(), rest),
                [low, high @ ..MORE, rest @ ..] => (i64::from(low & !MORE) | i64::from(*high) << 7, rest),
                _ => long(bytes)?,
            };
            *cell = self.index(number)?;
        }
        self.bytes = bytes;
        Ok(())
    }

    #[inline]
    fn index(&self, number: i64) -> Result<PaletteIndex, Fault> {
        match self.short.get(number as usize) {
            Some(&index) if index != ABSENT => Ok(index as PaletteIndex),
            _ => self.rare_index(number),
        }
    }

    #[cold]
    fn rare_index(&self, number: i64) -> Result<PaletteIndex, Fault> {
        let index = i32::try_from(number).ok().and_then(|number| self.indexes.get(&number));
        index.copied().ok_or(Fault::PaletteIndex(number))
    }

    pub fn finish(self) -> Result<(), Fault> {
        if self.bytes.is_empty() { Ok(()) } else { Err(Fault::Truncated) }
    }
}

/// A number of up to five bytes, and what follows it.
#[cold]
fn long(bytes: &[u8]) -> Result<(i64, &[u8]), Fault> {
    let (number, rest) =
        bytes.split_at(bytes.iter().take(5).position(|&byte| byte < MORE).ok_or(Fault::Truncated)? + 1);
    Ok((number.iter().rev().fold(0, |number, &byte| number << 7 | i64::from(byte & !MORE)), rest))
}
