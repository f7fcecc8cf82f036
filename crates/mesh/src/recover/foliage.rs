//! Finding trees in a scan: what is rough, leaf green or hanging in the air, and stands behind no wall.

use lancet_building::geometry::{Raster, Set, Spot, flood, quantile, sides, square};

use super::relief::Relief;
use crate::material::Srgba;

/// How far from a plane a roof strays at most, as a root mean square in blocks, unless the whole scan is noisier.
const ROUGHNESS: f32 = 0.3;
/// The share of the columns round it that must look like leaves, for a column to be a tree's.
const MAJORITY: f32 = 0.5;

/// `tops` are those of the columns that stand above the `ground`.
pub fn foliage(relief: &Relief, tops: &Raster<Option<f32>>, ground: &Raster<f32>) -> Vec<Spot> {
    let deviations = tops.map(|at, _| deviation(tops, at));
    // A ridge or a step is in some smooth window, and a crown is in none.
    let roughness = tops.map(|at, _| square(at, 1).filter_map(|near| deviations.at(near)).reduce(f32::min));
    let noise = quantile(roughness.iter().filter_map(|(_, own)| *own), 0.2).unwrap_or(0.0);
    let is_leafy = |at: Spot| {
        let is_green = relief.at(at).colour.is_some_and(is_leaf_green);
        // A crown has an underside, and a scanned roof has none.
        let under = ground.at(at) as i32 + 2..tops.at(at).unwrap_or(0.0) as i32 - 1;
        let hangs = (0.01..0.6).contains(&relief.at(at).solidity(under));
        roughness
            .at(at)
            .is_none_or(|own| own > if is_green || hangs { 0.03 + noise } else { ROUGHNESS.max(3.0 * noise) })
    };
    let is_crown = |at: Spot| {
        let [all, leafy] = square(at, 2)
            .filter(|&near| tops.at(near).is_some())
            .fold([0, 0], |[all, leafy], near| [all + 1, leafy + u32::from(is_leafy(near))]);
        leafy as f32 > MAJORITY * all as f32
    };
    // From the open ground inwards, as far as a wall. A trunk is too slim to stop that.
    let can_pass = |at: &Spot| tops.at(*at).is_some() && !relief.at(*at).has_wall(ground.at(*at)) && is_crown(*at);
    let open = tops.iter().filter(|(_, top)| top.is_none()).flat_map(|(at, _)| sides(at));
    flood(&mut Set::default(), open.filter(can_pass), |at| sides(at).into_iter().filter(can_pass))
}

/// Of the nine tops round `at` from their plane. `None` unless all of them stand.
fn deviation(tops: &Raster<Option<f32>>, at: Spot) -> Option<f32> {
    let middle = tops.at(at)?;
    let [mut sum, mut along_x, mut along_z, mut squares] = [0.0; 4];
    for near in square(at, 1) {
        let height = tops.at(near)? - middle;
        sum += height;
        along_x += height * (near[0] - at[0]) as f32;
        along_z += height * (near[1] - at[1]) as f32;
        squares += height * height;
    }
    Some(((squares - sum * sum / 9.0 - (along_x * along_x + along_z * along_z) / 6.0).max(0.0) / 6.0).sqrt())
}

/// Weathered copper has more blue in it.
fn is_leaf_green(colour: Srgba) -> bool {
    let [red, green, blue, _] = colour.map(f32::from);
    green > 1.05 * red && green > 1.35 * blue
}
