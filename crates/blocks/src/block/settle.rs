//! What a block update makes of a whole build.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::neighbours::{AROUND, Neighbourhood};
use super::{BlockState, Build, Grid, Kind, PaletteIndex, Pos, positions};

/// A cell and its neighbours at [`AROUND`], as far as they lie in the build.
type Arrangement = (PaletteIndex, [Option<PaletteIndex>; AROUND.len()]);

/// `build` as the game leaves it after a block update, standing in air.
///
/// Stairs take their corners; walls, fences, panes and bars join or let go; gates sink to meet walls. Blocks that would
/// fall or break for want of support stay. The time is linear in the volume, as each arrangement is worked out once.
pub fn settled(build: &Build) -> Build {
    let mut settling = Settling {
        palette: build.palette().to_vec(),
        indexes: build.palette().iter().cloned().zip(0..=PaletteIndex::MAX).collect(),
        cells: build.cells().clone(),
    };
    // The others join the backs of stairs, which depend on nothing but other stairs.
    settling.pass(|kind| kind == Kind::Stairs);
    settling.pass(|kind| matches!(kind, Kind::Wall | Kind::Fence | Kind::Pane | Kind::Gate));
    // This drops the states that no cell holds any more.
    Build::new(settling.palette, settling.cells).rearranged(build.size(), |pos| pos)
}

struct Settling {
    palette: Vec<BlockState>,
    indexes: HashMap<BlockState, PaletteIndex>,
    cells: Grid<PaletteIndex>,
}

impl Settling {
    /// Settles the blocks of the chosen kinds from the top down, as a wall depends on what it carries.
    fn pass(&mut self, is_chosen: impl Fn(Kind) -> bool) {
        let chosen = Vec::from_iter(self.palette.iter().map(|state| is_chosen(Kind::of(state))));
        let mut answers = HashMap::<Arrangement, PaletteIndex, RandomState>::default();
        let size @ [_, height, _] = self.cells.size();
        for pos in positions(size).map(|[x, y, z]| [x, height - 1 - y, z]) {
            if chosen[usize::from(self.cells[pos])] {
                let arrangement = self.arrangement(pos);
                self.cells[pos] = *answers.entry(arrangement).or_insert_with(|| self.answer(arrangement));
            }
        }
    }

    fn arrangement(&self, pos: Pos) -> Arrangement {
        (self.cells[pos], AROUND.map(|step| self.cells.beside(pos, step).map(|next| self.cells[next])))
    }

    fn answer(&mut self, (here, around): Arrangement) -> PaletteIndex {
        let state = |index: PaletteIndex| &self.palette[usize::from(index)];
        let around = AROUND.into_iter().zip(around).filter_map(|(step, index)| Some((step, state(index?))));
        let settled = Neighbourhood { here: state(here), around: around.collect() }.settled();
        if let Some(&index) = self.indexes.get(&settled) {
            return index;
        }
        // With no index to spare, the block stays as it is.
        let Ok(index) = PaletteIndex::try_from(self.palette.len()) else { return here };
        self.palette.push(settled.clone());
        self.indexes.insert(settled, index);
        index
    }
}

#[cfg(test)]
mod tests {
    use lancet_support::random;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn no_block_of_a_settled_build_would_change() {
        let states = "air stone oak_stairs[facing=north] oak_stairs[facing=east] oak_stairs[facing=west,half=top] \
            oak_stairs[facing=south,shape=inner_left] tuff_wall[east=tall,up=false] tuff_wall glass_pane[west=true] \
            iron_bars oak_fence nether_brick_fence oak_fence_gate[facing=east] oak_slab torch";
        let states = Vec::from_iter(states.split(' ').map(|text| text.parse::<BlockState>().unwrap()));
        for seed in 0..20 {
            let mut rng = random::stream(seed, "blocks", 0);
            let build = Build::from_fn([6, 5, 4], |_| states.choose(&mut rng).unwrap().clone());
            let after = settled(&build).map(BlockState::clone);
            for (pos, state) in after.iter() {
                assert_eq!(Neighbourhood::in_grid(&after, pos).settled(), *state, "seed {seed}, {pos:?}");
                assert_eq!(state.name(), build[pos].name());
            }
        }
    }

    #[test]
    fn a_post_is_carried_all_the_way_down() {
        let build = Build::from_fn([3, 4, 1], |[x, y, _]| {
            BlockState::new(match (x, y) {
                (1, _) => "tuff_wall",
                (_, 3) => "air",
                _ => "stone",
            })
        });
        let after = settled(&build);
        let east_and_post = |y| ["east", "up"].map(|key| after[[1, y, 0]].get(key).unwrap());
        assert_eq!([3, 2, 0].map(east_and_post), [["none", "true"], ["low", "true"], ["tall", "true"]]);
    }
}
