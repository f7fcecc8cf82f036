//! Laying blocks in patches, as a builder does.
//!
//! The nearest block to each cell's colour makes a speckle wherever the colour lies between two blocks. So the surface is
//! labelled as a whole, with a price on unlike neighbours (a Potts model) and another on each tiny patch. What differs
//! enough from its surroundings, such as an eye or a window, is worth both.

use lancet_blocks::{Grid, Pos, positions};
use lancet_render::Face;

use crate::dream::rules::Rules;

/// Of iterated conditional modes (Besag, 1986).
const SWEEPS: usize = 2;
/// A patch of fewer cells is a speck.
const LEAST_PATCH: usize = 6;
/// What a speck costs, where a cell that is unlike all its neighbours costs 1.
const SPECK_COST: f32 = 6.0;

/// The solid cells that have an open face.
pub fn surface(is_solid: &Grid<bool>) -> Vec<Pos> {
    let steps = Face::ALL.map(Face::outwards);
    let is_open = |pos| steps.iter().any(|&step| is_solid.beside(pos, step).is_none_or(|next| !is_solid[next]));
    positions(is_solid.size()).filter(|&pos| is_solid[pos] && is_open(pos)).collect()
}

pub struct Labelling<'a, F> {
    rules: &'a Rules,
    /// What it costs to give a cell a block.
    error: F,
    /// Those of the surface whose blocks may change.
    cells: Vec<Pos>,
    /// For each of them, the others that touch it, if only at a corner.
    neighbours: Vec<Vec<usize>>,
    blocks: &'a mut Grid<usize>,
}

impl<'a, F: Fn(Pos, usize) -> f32> Labelling<'a, F> {
    /// Blocks that a rule names are neither taken away nor spread.
    pub fn new(blocks: &'a mut Grid<usize>, is_solid: &Grid<bool>, rules: &'a Rules, error: F) -> Self {
        let mut cells = surface(is_solid);
        cells.retain(|&pos| !rules.named.contains(&blocks[pos]));
        let mut indexes = Grid::filled(blocks.size(), None);
        cells.iter().enumerate().for_each(|(index, &pos)| indexes[pos] = Some(index));
        let steps = positions([3; 3]).map(|pos| pos.map(|part| part as isize - 1));
        let steps = Vec::from_iter(steps.filter(|&step| step != [0; 3]));
        let around = |&pos: &Pos| steps.iter().filter_map(|&step| indexes[indexes.beside(pos, step)?]).collect();
        Self { rules, error, neighbours: cells.iter().map(around).collect(), cells, blocks }
    }

    /// `cohesion` is what a cell pays for being unlike all its neighbours.
    pub fn smooth(mut self, cohesion: f32) {
        for _ in 0..SWEEPS {
            (0..self.cells.len()).for_each(|cell| self.relabel(&[cell], cohesion, 0.0));
        }
        let mut is_seen = vec![false; self.cells.len()];
        for cell in 0..self.cells.len() {
            let patch = self.patch(cell, &mut is_seen);
            if (1..LEAST_PATCH).contains(&patch.len()) {
                self.relabel(&patch, cohesion, SPECK_COST * cohesion);
            }
        }
    }

    fn block(&self, cell: usize) -> usize {
        self.blocks[self.cells[cell]]
    }

    /// The cells of one block that are joined to `start`, and have not been seen.
    fn patch(&self, start: usize, is_seen: &mut [bool]) -> Vec<usize> {
        let mut patch = Vec::new();
        let mut frontier = vec![start];
        while let Some(cell) = frontier.pop() {
            if self.block(cell) == self.block(start) && !std::mem::replace(&mut is_seen[cell], true) {
                patch.push(cell);
                frontier.extend(&self.neighbours[cell]);
            }
        }
        patch
    }

    /// Gives a `patch` the block of a neighbour, if that costs less than its own block and the `surcharge`.
    fn relabel(&mut self, patch: &[usize], cohesion: f32, surcharge: f32) {
        let own = self.block(patch[0]);
        let cost = |block: usize| {
            let of_cell = |&cell: &usize| {
                let around = &self.neighbours[cell];
                let unlike = around.iter().filter(|next| !patch.contains(next) && self.block(**next) != block).count();
                (self.error)(self.cells[cell], block) + cohesion * unlike as f32 / around.len().max(1) as f32
            };
            patch.iter().map(of_cell).sum::<f32>()
        };
        let around = patch.iter().flat_map(|&cell| &self.neighbours[cell]).map(|&next| self.block(next));
        let mut others = Vec::from_iter(around.filter(|&block| block != own));
        others.sort_unstable();
        others.dedup();
        let best = others.into_iter().map(|block| (block, cost(block))).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((block, _)) = best.filter(|&(_, least)| least < cost(own) + surcharge) else { return };
        for image in patch.iter().flat_map(|&cell| self.rules.symmetry.orbit(self.cells[cell], self.rules.size)) {
            self.blocks[image] = block;
        }
    }
}
