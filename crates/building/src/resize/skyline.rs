//! The pitched roofs that cross an axis, found from the height of each column.

use std::cmp::Reverse;
use std::ops::Range;

use lancet_blocks::{Grid, Pos};

use super::block::LOWER_HALF;
use super::fabric::TracedBuild;

/// The longest tread of a roof, in blocks.
const LONGEST_TREAD: usize = 4;
/// Its highest riser, in half blocks.
const HIGHEST_RISER: usize = 8;
/// A fall of more half blocks than this, on both sides, is not that of a roof.
const SHEER: usize = 4;
/// A top that is shorter than this across the axis is an apex, which can be drawn out into a ridge.
const SHORTEST_RIDGE: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pitch {
    #[default]
    Level,
    /// It rises or falls along the axis, on a tread of so many blocks.
    Slope(usize),
    /// A ridge that runs across the axis.
    Ridge,
    /// A chimney, a turret or the like: it is narrow, and falls sheer on both sides.
    Stack,
}

pub struct Skyline {
    /// In half blocks. The grid is one cell high.
    heights: Grid<usize>,
    pitches: Grid<Pitch>,
    /// For each row of blocks, how many slopes start there.
    eaves: Vec<usize>,
}

impl Skyline {
    /// Along y nothing is pitched.
    pub fn of(fabric: &TracedBuild, axis: usize) -> Self {
        let [width, height, length] = fabric.size();
        let tops = fabric.tops();
        let top = |[x, _, z]: Pos| {
            let halves = |y| 2 * y + if fabric.traits([x, y, z]).solid == LOWER_HALF[1] { 1 } else { 2 };
            usize::try_from(tops.at([x as i32, z as i32])).map_or(0, halves)
        };
        let heights = Grid::from_fn([width, 1, length], top);
        let mut skyline = Self { pitches: Grid::filled(heights.size(), Pitch::Level), heights, eaves: vec![0; height] };
        if axis != 1 {
            (0..fabric.size()[2 - axis]).for_each(|line| skyline.read_line(axis, line));
        }
        skyline
    }

    /// That of the roof which the cell is part of.
    pub fn pitch(&self, pos @ [x, _, z]: Pos) -> Pitch {
        if self.is_covering(pos) { self.pitches[[x, 0, z]] } else { Pitch::Level }
    }

    /// Whether the cell is among the highest few of its column.
    pub fn is_covering(&self, [x, y, z]: Pos) -> bool {
        const THICKNESS: usize = 3;
        let rows = self.heights[[x, 0, z]].div_ceil(2);
        y < rows && y + THICKNESS >= rows
    }

    /// Whether the cell is the highest of its column.
    pub fn is_top(&self, [x, y, z]: Pos) -> bool {
        y + 1 == self.heights[[x, 0, z]].div_ceil(2)
    }

    /// The rows at which walls might end and roofs begin.
    pub fn eaves(&self) -> Vec<usize> {
        let mut rows = Vec::from_iter((0..self.eaves.len()).filter(|&row| self.eaves[row] > 2));
        rows.sort_by_key(|&row| Reverse(self.eaves[row]));
        let mut near = Vec::from_iter(rows.into_iter().take(3).flat_map(|row| row.saturating_sub(3).max(1)..=row));
        near.sort_unstable();
        near.dedup();
        near
    }

    /// From the first to the last of the slices that reach highest.
    pub fn summit(&self, axis: usize) -> Option<Range<usize>> {
        let top = self.heights.cells().iter().max().filter(|_| axis != 1)?;
        let slices = || self.heights.iter().filter(|(_, height)| *height == top).map(|(pos, _)| pos[axis]);
        Some(slices().min()?..slices().max()? + 1)
    }

    fn read_line(&mut self, axis: usize, line: usize) {
        let at = |along: usize, across: usize| if axis == 0 { [along, 0, across] } else { [across, 0, along] };
        let columns = Vec::from_iter((0..self.heights.size()[axis]).map(|along| at(along, line)));
        let treads = Vec::from_iter(columns.chunk_by(|&a, &b| self.heights[a] == self.heights[b]));
        let height = |tread: usize| treads.get(tread).map_or(0, |columns| self.heights[columns[0]]);
        let is_step = |from: usize, to: usize| from > 0 && from < to && to - from <= HIGHEST_RISER;
        for (index, tread) in treads.iter().enumerate().filter(|(_, tread)| tread.len() <= LONGEST_TREAD) {
            let [before, here, after] = [index.wrapping_sub(1), index, index + 1].map(height);
            let [low, high] = [before.min(after), before.max(after)];
            let is_ridge = || {
                let is_level = |across: &usize| self.heights[at(tread[0][axis], *across)].abs_diff(here) <= 1;
                let ahead = (line..self.heights.size()[2 - axis]).take(SHORTEST_RIDGE).take_while(is_level).count();
                ahead + (0..line).rev().take(SHORTEST_RIDGE).take_while(is_level).count() >= SHORTEST_RIDGE
            };
            let pitch = if is_step(low, here) && is_step(high, here) && is_ridge() {
                Pitch::Ridge
            } else if here > high + SHEER {
                Pitch::Stack
            } else if low < here && is_step(here, high) {
                let beyond = height(if before < after { index.wrapping_sub(2) } else { index + 2 });
                self.eaves[(here - 1) / 2] += usize::from(!is_step(low, here) || beyond > low);
                Pitch::Slope(tread.len())
            } else {
                Pitch::Level
            };
            tread.iter().for_each(|&column| self.pitches[column] = pitch);
        }
    }
}
