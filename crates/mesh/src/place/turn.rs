//! Finding the turn that brings a model's walls onto the grid.
//!
//! A clean mesh tells it by its normals. Those of a scan are noise, and points have none, so there it is the turn at
//! which the steps in the model's height line up best.

use glam::{DVec2, Vec3Swizzles};

use super::samples::{self, AreaSample};
use crate::model::{Aabb, Model};

/// Bins for the directions of faces, in a quarter turn.
const BINS: usize = 900;
/// How many bins on each side are within 2°.
const NEAR: usize = 20;
/// The share of the walls that must face one way. Noise gives 0.045.
const CLEAR_SHARE: f64 = 0.2;
/// A model is left as it is unless another turn is so much better.
const WORTH_TURNING: f64 = 1.15;
const SAMPLES: usize = 40_000;

/// Degrees about the vertical y, anticlockwise from above, within ±45.
pub fn to_grid(model: &Model) -> f64 {
    let turn = by_normals(model).unwrap_or_else(|| by_steps(&samples::of(model, SAMPLES)));
    let turn = (turn + 45.0).rem_euclid(90.0) - 45.0;
    if turn.abs() < 1e-3 { 0.0 } else { turn }
}

/// The direction that has the most upright area within 2° of it, if any stands out.
fn by_normals(model: &Model) -> Option<f64> {
    if model.point_count() > model.triangle_count() {
        return None;
    }
    // Each bin has its area, and the sum of its faces' offsets from its middle, weighted by area.
    let mut bins = vec![(0.0, 0.0); BINS];
    for [a, b, c] in model.faces() {
        let normal = (b - a).cross(c - a).xz();
        let place = normal.to_angle().to_degrees() * BINS as f64 / 90.0;
        let (area, offsets) = &mut bins[(place.round() as i64).rem_euclid(BINS as i64) as usize];
        *area += normal.length();
        *offsets += normal.length() * (place - place.round());
    }
    let window = |middle: usize| (middle + BINS - NEAR..=middle + BINS + NEAR).map(|bin| bin % BINS);
    let near = Vec::from_iter((0..BINS).map(|middle| window(middle).map(|bin| bins[bin].0).sum::<f64>()));
    let best = (0..BINS).max_by(|&a, &b| near[a].total_cmp(&near[b]))?;
    let best = if near[best] < WORTH_TURNING * near[0] && !window(0).any(|bin| bin == best) { 0 } else { best };
    let total: f64 = bins.iter().map(|(area, _)| area).sum();
    // The median is exact where one wall leads, which a mean would not be.
    let mut so_far = 0.0;
    let median = window(best).find(|&bin| {
        so_far += bins[bin].0;
        so_far >= near[best] / 2.0
    })?;
    let (area, offsets) = bins[median];
    (total.is_normal() && near[best] > CLEAR_SHARE * total)
        .then(|| (median as f64 + offsets / area) * 90.0 / BINS as f64)
}

/// The turn at which the places where the height changes fall into the fewest rows and columns.
fn by_steps(samples: &[AreaSample]) -> f64 {
    // About four samples fall in each column.
    let side = ((samples.len() as f64 / 4.0).sqrt() as usize).clamp(8, 128);
    let steps = steps(samples, side);
    let alignment = |degrees: f64| {
        let turn = DVec2::from_angle(-degrees.to_radians());
        let mut lines = [0, 1].map(|_| vec![0.0; 4 * side + 2]);
        for &(place, weight) in &steps {
            // Two lines to a column, and none beyond the reach of its corners.
            let place = 2.0 * (turn.rotate(place - side as f64 / 2.0) + side as f64);
            for (lines, place) in lines.iter_mut().zip(place.to_array()) {
                lines[place as usize] += weight * (1.0 - place.fract());
                lines[place as usize + 1] += weight * place.fract();
            }
        }
        // Only sharp peaks count, since trees that happen to stand in a row make broad ones.
        let sharpness = |four: &[f64]| (four[0] + four[1] - four[2] - four[3]).powi(2);
        lines.iter().flat_map(|lines| lines.windows(4)).map(sharpness).sum::<f64>()
    };
    let scored = |degrees: f64| (degrees, alignment(degrees));
    let best = |scores: &[(f64, f64)]| scores.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let coarse = Vec::from_iter((0..90).map(f64::from).map(scored));
    let (degrees, score) = best(&coarse);
    let mean = coarse.iter().map(|(_, score)| score).sum::<f64>() / coarse.len() as f64;
    if score <= WORTH_TURNING * mean {
        return 0.0;
    }
    best(&Vec::from_iter((-9..=9).map(|tenths| scored(degrees + f64::from(tenths) / 10.0)))).0
}

/// In a plan of `side` columns each way: the samples at which the height falls away, and how far it falls.
fn steps(samples: &[AreaSample], side: usize) -> Vec<(DVec2, f64)> {
    let bounds = Aabb::around(samples.iter().map(|sample| sample.position));
    let column = bounds.extent().xz().max_element() / (side as f64 - 1e-6);
    if !column.is_normal() {
        return Vec::new();
    }
    // Each column has the height of its top, the sum of its samples' places, and their count.
    let mut columns = vec![(0.0_f64, DVec2::ZERO, 0.0); side * side];
    for sample in samples {
        let place = (sample.position - bounds.min) / column;
        let (top, places, count) =
            &mut columns[(place.z as usize).min(side - 1) * side + (place.x as usize).min(side - 1)];
        *top = top.max(place.y);
        *places += place.xz();
        *count += 1.0;
    }
    let step = |(index, &(top, places, count)): (usize, &(f64, DVec2, f64))| {
        let (x, z) = (index % side, index / side);
        let beside = [(x.wrapping_sub(1), z), (x + 1, z), (x, z.wrapping_sub(1)), (x, z + 1)];
        let height = |(x, z): (usize, usize)| if x < side && z < side { columns[z * side + x].0 } else { 0.0 };
        let fall = top - beside.map(height).into_iter().fold(f64::INFINITY, f64::min);
        // The root keeps one tower from outweighing all the walls.
        (count > 0.0 && fall > 2.0).then(|| (places / count, fall.sqrt()))
    };
    columns.iter().enumerate().filter_map(step).collect()
}
