//! Making a discrete build keep the rules that the losses did not quite bring it to.
//!
//! Every change is made to a cell and its mirror images alike, and never to a locked block or to what a path needs.

mod blocks;
mod ground;
mod strays;

use lancet_blocks::{Grid, Kind, Pos, positions};
use lancet_render::Face;

use super::palette::{Cells, DreamPalette};
use super::rules::{Rules, shortest_walk};

/// One repair can undo another, so they take turns.
const ROUNDS: usize = 8;

pub struct Repair<'a> {
    rules: &'a Rules,
    palette: &'a DreamPalette,
    pub cells: Cells,
    /// Cells that have to stay as solid, or as clear, as they are.
    is_pinned: Grid<bool>,
    /// The blocks that the dream may choose: those that it did, the commonest first, and then the rest.
    choices: Vec<usize>,
    /// How many of them it chose.
    used: usize,
}

impl<'a> Repair<'a> {
    pub fn new(rules: &'a Rules, palette: &'a DreamPalette, cells: Cells) -> Self {
        let is_pinned =
            rules.locks.as_ref().map_or_else(|| Grid::filled(cells.size(), false), |locks| locks.map(Option::is_some));
        let mut counts = vec![0usize; palette.states().len()];
        cells.cells().iter().flatten().for_each(|&block| counts[block] += 1);
        let mut choices = Vec::from_iter(0..palette.choices().len());
        choices.sort_by_key(|&block| std::cmp::Reverse(counts[block]));
        let used = choices.iter().filter(|&&block| counts[block] > 0).count();
        Self { rules, palette, cells, is_pinned, choices, used }
    }

    /// Repairs the shape and then the blocks, until the audit passes.
    pub fn mend(&mut self) {
        for _ in 0..ROUNDS {
            self.clear_path(usize::MAX);
            if self.rules.is_grounded {
                self.join();
            }
            self.break_patterns();
            self.even_shares();
            if self.rules.audit(&self.cells, self.palette).iter().all(|check| check.met) {
                break;
            }
        }
    }

    /// Makes mirror images equal, as rounding may have left them different.
    pub fn mirror(&mut self) {
        for pos in positions(self.cells.size()) {
            self.set(pos, self.cells[pos]);
        }
    }

    /// Takes out the blocks that have solid on all 26 sides. What is left is still one piece, and shows no gap.
    pub fn hollow(&mut self) {
        let around = Vec::from_iter(positions([3; 3]).map(|pos| pos.map(|part| part as isize - 1)));
        let whole = self.cells.clone();
        let is_buried =
            |pos| around.iter().all(|&step| whole.beside(pos, step).is_some_and(|next| whole[next].is_some()));
        // From the top down, so that a block which holds up sand is known to be needed.
        for pos in Vec::from_iter(positions(whole.size()).filter(|&pos| whole[pos].is_some() && is_buried(pos)))
            .into_iter()
            .rev()
        {
            self.try_set(pos, None, |before, after| after <= before);
        }
    }

    /// Lays the planned route, and walls off up to `most` short cuts where they leave it.
    pub fn clear_path(&mut self, most: usize) {
        let Some(route) = &self.rules.route else { return };
        for (pos, is_solid) in route.needs(&self.cells) {
            self.set(pos, is_solid.then(|| self.filling(pos)));
            self.pin(pos);
        }
        for _ in 0..most {
            let walk = shortest_walk(&self.cells, self.palette, route.asked.from, route.asked.to)
                .filter(|walk| walk.len() < route.feet.len());
            let is_off_route = |&pos: &Pos| self.orbit(pos).into_iter().all(|image| !self.is_pinned[image]);
            let Some(feet) = walk.into_iter().flatten().find(is_off_route) else { break };
            // Two high, or it would be a step.
            for pos in [Some(feet), self.cells.beside(feet, [0, 1, 0])].into_iter().flatten() {
                self.set(pos, Some(self.filling(pos)));
            }
            self.pin(feet);
        }
    }

    /// The blocks that could be stairs or slabs and break no rule: no rule names them, and nothing next to them has to
    /// stay as it is. If a rule names stairs or slabs, there are none.
    pub fn free_blocks(&self) -> Grid<bool> {
        let Self { rules, palette, .. } = *self;
        let named = rules.shares.iter().map(|share| share.0).chain(rules.patterns.iter().flat_map(|own| own.blocks()));
        let named = Vec::from_iter(named);
        let names_shapes =
            named.iter().any(|&block| matches!(Kind::of(&palette.states()[block]), Kind::Stairs | Kind::Slab));
        let is_kept = |pos: Pos| self.is_pinned[pos] || rules.start.as_ref().is_some_and(|start| start[pos].is_some());
        Grid::from_fn(self.cells.size(), |pos| {
            let around = Face::ALL.into_iter().filter_map(|face| self.cells.beside(pos, face.outwards()));
            self.cells[pos].is_some_and(|block| !names_shapes && !named.contains(&palette.canonical(block)))
                && !around.chain([pos]).any(|near| self.orbit(near).into_iter().any(is_kept))
        })
    }

    fn orbit(&self, pos: Pos) -> Vec<Pos> {
        self.rules.symmetry.orbit(pos, self.cells.size())
    }

    fn pin(&mut self, pos: Pos) {
        self.orbit(pos).into_iter().for_each(|image| self.is_pinned[image] = true);
    }

    /// Sets a cell and its mirror images, if that is allowed. Returns whether it was.
    fn set(&mut self, pos: Pos, block: Option<usize>) -> bool {
        let is_locked = self.rules.locks.as_ref().is_some_and(|locks| locks[pos].is_some());
        let is_allowed = !is_locked && (!self.is_pinned[pos] || self.cells[pos].is_some() == block.is_some());
        self.orbit(pos).into_iter().filter(|_| is_allowed).for_each(|image| self.cells[image] = block);
        is_allowed
    }

    /// Sets a cell if `accepts` approves the numbers of forbidden matches that cover it, before and after.
    fn try_set(&mut self, pos: Pos, block: Option<usize>, accepts: impl Fn(usize, usize) -> bool) -> bool {
        let Self { rules, palette, .. } = *self;
        let orbit = self.orbit(pos);
        let old = self.cells[pos];
        let matches = |cells: &Cells| {
            rules
                .forbidden()
                .flat_map(|pattern| orbit.iter().map(|&image| pattern.count_at(cells, image, palette)))
                .sum()
        };
        let before = matches(&self.cells);
        let is_kept = self.set(pos, block) && accepts(before, matches(&self.cells));
        if !is_kept {
            self.set(pos, old);
        }
        is_kept
    }

    /// A block for `pos`: its own, or one like a neighbour's, or the commonest.
    fn filling(&self, pos: Pos) -> usize {
        let near = [[0; 3], [0, 1, 0], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
        let found = near.into_iter().find_map(|step| self.cells[self.cells.beside(pos, step)?]);
        found.map_or(
            self.choices[0],
            |block| if block < self.choices.len() { block } else { self.substitutes(block)[0] },
        )
    }

    /// The choices that could stand in for `block`, the best first: the build's own, and then by colour.
    fn substitutes(&self, block: usize) -> Vec<usize> {
        let mut all = self.choices.clone();
        let contrast = |other| self.palette.contrast(block, other);
        let (used, unused) = all.split_at_mut(self.used);
        [used, unused].into_iter().for_each(|part| part.sort_by(|&a, &b| contrast(a).total_cmp(&contrast(b))));
        all
    }
}
