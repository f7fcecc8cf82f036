//! A plan laid over its source.

use lancet_blocks::{BlockState, Build, Grid};
use lancet_building::geometry::{Raster, bounds_of};
use lancet_building::massing::Solid;

/// Where neither is, where the source alone is, where the plan alone is, and where both are.
const BLOCKS: [&str; 4] = ["air", "orange_concrete", "light_blue_stained_glass", "white_concrete"];

/// The source is orange, the plan is blue glass, and what they share is white. `heights` are the source's.
pub fn overlay(heights: &Raster<f32>, solid: &Solid) -> Build {
    let tops = planned_heights(heights, solid).map(|at, &planned| [heights.at(at).round() as i32, planned]);
    let used = Vec::from_iter(tops.spots_where(|&tops| tops != [0; 2]));
    let [min, max] = bounds_of(&used);
    let height = tops.iter().flat_map(|(_, tops)| *tops).fold(1, i32::max);
    let cells = Grid::from_fn([max[0] - min[0], height, max[1] - min[1]].map(|extent| extent as usize), |[x, y, z]| {
        let [source, plan] = tops.at([min[0] + x as i32, min[1] + z as i32]);
        // A block either way is the rounding of a slope.
        let source = if (source - plan).abs() <= 1 { plan } else { source };
        u16::from((y as i32) < source) + 2 * u16::from((y as i32) < plan)
    });
    Build::new(BLOCKS.map(BlockState::new).into(), cells)
}

/// The intersection over the union of the two solids.
pub fn overlap(heights: &Raster<f32>, solid: &Solid) -> f32 {
    let planned = planned_heights(heights, solid).map(|_, &height| height as f32);
    let add = |[shared, all]: [f32; 2], (at, &plan): (_, &f32)| {
        [shared + plan.min(heights.at(at)), all + plan.max(heights.at(at))]
    };
    let [shared, all] = planned.iter().fold([0.0; 2], add);
    shared / all
}

/// Of the plan's `solid`, over the source's ground and a little beyond.
fn planned_heights(source: &Raster<f32>, solid: &Solid) -> Raster<i32> {
    let mut planned = Raster::from_fn(source.bounds(), 4, |_| 0);
    solid.columns().iter().for_each(|&(at, [_, top])| planned.set(at, planned.at(at).max(top + 1)));
    planned
}
