//! Fitting volumes to measured heights, which are noisy and follow no grid.
//!
//! The volumes minimise one energy: a robust loss on each column's height, plus a price for each volume. Candidates come
//! from roof planes and from level sets. The best are added greedily, and local search then moves, swaps, merges and drops
//! them. Last, whatever is nearly flush, level, square or symmetric is made exactly so.

mod assembly;
mod climb;
mod loss;
mod planes;
mod primitive;
mod proposals;
mod snap;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::assembly::{Assembly, Start};
use super::tidy::base_of;
use crate::geometry::{Raster, quantile};
use crate::plan::Volume;

/// With more built columns than this, the search runs at half the size, and its result is only refined.
const MOST_COLUMNS: usize = 5000;

/// `heights` are those of one building above its ground, and 0 where nothing stands. The volumes have no kinds yet.
pub fn fit_volumes(heights: &Raster<f32>) -> Vec<Volume> {
    let mut assembly = fitted(heights);
    snap::snap(&mut assembly, heights);
    assembly.add_turrets();
    let mut volumes = Vec::from_iter(assembly.primitives().map(|primitive| primitive.volume()));
    for index in 0..volumes.len() {
        volumes[index].base = base_of(&volumes[index], &volumes);
    }
    volumes
}

fn fitted(heights: &Raster<f32>) -> Assembly {
    if heights.iter().filter(|(_, height)| **height > 0.0).count() > MOST_COLUMNS {
        let mut assembly = Assembly::new(heights);
        assembly.start_from(fitted(&halved(heights)).primitives().map(|primitive| primitive.doubled()));
        return assembly;
    }
    let search = |start: Start| {
        let mut assembly = Assembly::new(heights);
        assembly.search(start);
        assembly
    };
    let assemblies: Vec<Assembly> = Start::ALL.into_par_iter().map(search).collect();
    assemblies.into_iter().min_by(|a, b| a.cost().total_cmp(&b.cost())).unwrap_or_else(|| Assembly::new(heights))
}

fn halved(heights: &Raster<f32>) -> Raster<f32> {
    let [min, max] = heights.bounds();
    Raster::from_fn([min, max].map(|corner| corner.map(|part| part.div_euclid(2))), 1, |[x, z]| {
        let four = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[dx, dz]| heights.at([2 * x + dx, 2 * z + dz]));
        quantile(four, 0.5).unwrap_or(0.0) / 2.0
    })
}
