//! Which block of a mix goes where: stonework darkens towards the ground, in streaks.

use crate::geometry::Cell;
use crate::piece::Role;

pub struct Weathering {
    seed: u64,
    /// For each row, the share of the walling that is above it. Going by that gives each block of a mix about its share.
    dampness: Vec<f32>,
}

impl Weathering {
    /// `walling` has the y of each block of the walls.
    pub fn new(walling: impl Iterator<Item = i32>, seed: u64) -> Self {
        let mut rows = Vec::new();
        for y in walling.filter_map(|y| usize::try_from(y).ok()) {
            rows.resize(rows.len().max(y + 1), 0.0);
            rows[y] += 1.0;
        }
        let all: f32 = rows.iter().sum();
        let dampness = rows.iter().scan(all, |above, row| {
            *above -= row;
            Some((*above + row / 2.0) / all)
        });
        Self { seed, dampness: dampness.collect() }
    }

    /// From 0 for the cleanest block of a mix to 1 for the most weathered.
    pub fn wear(&self, role: Role, at: Cell) -> f32 {
        let seed = self.seed ^ (role as u64) << 56;
        let grain = random(at, seed) - 0.5;
        let patch = |scale| smooth(at, scale, seed.wrapping_add(1)) - 0.5;
        let damp = self.dampness.get(at[1] as usize).unwrap_or(&0.0) - 0.5;
        // Slates are replaced in courses, so their patches are wide. Rain runs down walls, so theirs are tall.
        let wear = match role {
            Role::Glass => grain,
            Role::Roof => 0.8 * patch([4.0, 1.0, 4.0]) + 0.7 * grain,
            Role::Floor => 1.15 * patch([3.0; 3]) + 0.6 * grain,
            _ => 0.8 * damp + 0.3 * patch([2.0, 9.0, 2.0]) + 0.3 * grain,
        };
        (0.5 + wear).clamp(0.0, 0.999)
    }
}

/// Value noise from 0 to 1, whose features are `scale` blocks across.
fn smooth(at: Cell, scale: [f32; 3], seed: u64) -> f32 {
    let position = [0, 1, 2].map(|axis| at[axis] as f32 / scale[axis]);
    let corner = |index: i32| {
        let steps = [0, 1, 2].map(|axis| index >> axis & 1);
        let nearness = |axis: usize| 1.0 - (position[axis] - position[axis].floor() - steps[axis] as f32).abs();
        random([0, 1, 2].map(|axis| position[axis].floor() as i32 + steps[axis]), seed)
            * (0..3).map(nearness).product::<f32>()
    };
    (0..8).map(corner).sum()
}

/// A number from 0 to 1 that depends only on its arguments. It is SplitMix64's finaliser, once for each coordinate.
fn random(at: Cell, seed: u64) -> f32 {
    let mixed = at.iter().fold(seed, |state, &coordinate| {
        let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ coordinate as u64;
        let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ state >> 31
    });
    (mixed >> 40) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_darkens_downwards_and_keeps_the_shares_of_its_mix() {
        let cells = || (0..40).flat_map(|y| (0..60).map(move |x| [x, y, 0]));
        let weathering = Weathering::new(cells().map(|at| at[1]), 7);
        let worn = Vec::from_iter(cells().filter(|&at| weathering.wear(Role::Walls, at) > 0.7));
        assert!((0.24..0.36).contains(&(worn.len() as f32 / 2400.0)), "{}", worn.len());
        assert!(worn.iter().all(|at| at[1] < 28) && worn.iter().any(|at| at[1] > 12));
    }
}
