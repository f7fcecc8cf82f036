//! Trimming what a guide grows that is no part of the thing: ground under it, and beams that end in the air.

use lancet_blocks::{Grid, Pos, Region, positions};

use super::Repair;

/// The most layers that a mat or a skid has.
const MAT: usize = 3;
/// A lower build may be a flat thing, and keeps all that it has.
const LEAST_HEIGHT: usize = 4 * MAT;
/// A thin beam with a free end is a stray from this length.
const STRAY_LENGTH: usize = 3;

impl Repair<'_> {
    pub fn trim(&mut self) {
        for pos in self.mat() {
            self.set(pos, None);
        }
        for pos in [0, 2].map(|axis| self.beams(axis)).concat() {
            self.set(pos, None);
        }
    }

    fn solid(&self) -> impl Iterator<Item = Pos> {
        self.cells.iter().filter(|(_, block)| block.is_some()).map(|(pos, _)| pos)
    }

    /// The blocks of the lowest layers that lie more than one cell out from under the rest. That cell is a plinth.
    fn mat(&self) -> Vec<Pos> {
        let bounds = Region::around(self.solid()).filter(|bounds| bounds.size()[1] >= LEAST_HEIGHT);
        let Some(Region { min: [_, floor, _], .. }) = bounds else { return Vec::new() };
        let [width, _, length] = self.cells.size();
        let mut is_built_on = Grid::filled([width, 1, length], false);
        self.solid().filter(|&[_, y, _]| y >= floor + MAT).for_each(|[x, _, z]| is_built_on[[x, 0, z]] = true);
        let is_near = |[x, _, z]: Pos| {
            let steps = positions([3, 1, 3]).map(|[x, _, z]| [x as isize - 1, 0, z as isize - 1]);
            steps.filter_map(|step| is_built_on.beside([x, 0, z], step)).any(|column| is_built_on[column])
        };
        self.solid().take_while(|&[_, y, _]| y < floor + MAT).filter(|&pos| !is_near(pos)).collect()
    }

    /// The blocks of the beams along a level `axis` that are one or two cells in section, and have a free end.
    fn beams(&self, axis: usize) -> Vec<Pos> {
        let step = |along: usize, way: isize| std::array::from_fn(|own| if own == along { way } else { 0 });
        let solid_at = |pos, step| self.cells.beside(pos, step).filter(|&next| self.cells[next].is_some());
        let across = [step(1, -1), step(1, 1), step(2 - axis, -1), step(2 - axis, 1)];
        let beside = |pos: Pos| across.into_iter().filter_map(move |step| solid_at(pos, step));
        let is_thin = |&pos: &Pos| beside(pos).count() <= 1 && beside(pos).all(|next| beside(next).count() == 1);
        // The end of a beam that goes on a cell higher or to one side is not free.
        let is_end = |pos: Pos, way: isize| {
            let beyond = self.cells.beside(pos, step(axis, way));
            beyond.is_none_or(|beyond| self.cells[beyond].is_none() && beside(beyond).next().is_none())
        };
        let mut strays = Vec::new();
        for (end, way) in self.solid().filter(is_thin).flat_map(|pos| [(pos, -1), (pos, 1)]) {
            let beam = std::iter::successors(Some(end), |&pos| solid_at(pos, step(axis, -way))).take_while(is_thin);
            if is_end(end, way) && beam.clone().count() >= STRAY_LENGTH {
                strays.extend(beam);
            }
        }
        strays
    }
}
