//! Standing a leaning tower upright, since a plan's walls are plumb.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3Swizzles};

use super::sampling::BuildingMeshes;
use crate::place::PlacedModel;

/// The model is cut into so many slices.
const SLICES: usize = 16;
/// Those of the shaft, without the ground and the roof.
const SHAFT: std::ops::Range<usize> = 3..13;
/// A smaller lean over the whole height is lost in the grid, in blocks.
const LEAST_DRIFT: f64 = 1.5;

/// The model without its lean, and that lean in degrees. `None` unless it is one straight shaft that leans.
pub fn stood_upright(placed: &PlacedModel) -> Option<(PlacedModel, f64)> {
    let lean = lean(placed)?;
    let shear = DMat3::from_cols(DVec3::X, DVec3::new(-lean.x, 1.0, -lean.y), DVec3::Z);
    let mut upright = placed.clone();
    upright.model.transform(DAffine3::from_mat3(shear));
    let bounds = upright.model.bounds();
    upright.model.transform(DAffine3::from_translation(-bounds.min));
    upright.transform = DAffine3::from_mat3_translation(shear, -bounds.min) * placed.transform;
    upright.extent = bounds.extent();
    Some((upright, lean.length().atan().to_degrees()))
}

/// How far along x and z its axis moves for each block up.
fn lean(placed: &PlacedModel) -> Option<DVec2> {
    let height = placed.extent.y;
    if height <= placed.extent.xz().max_element() {
        return None;
    }
    let thickness = height as f32 / SLICES as f32;
    let mut slices = [[Vec2::INFINITY, Vec2::NEG_INFINITY]; SLICES];
    BuildingMeshes::of(&placed.model.objects).sample(thickness / 6.0, |point| {
        let [min, max] = &mut slices[((point.at.y / thickness) as usize).min(SLICES - 1)];
        *min = min.min(point.at.xz());
        *max = max.max(point.at.xz());
    });
    let shaft = &slices[SHAFT];
    let [first, last] = [shaft[0], shaft[shaft.len() - 1]];
    let steps = (shaft.len() - 1) as f32;
    let [near_drift, far_drift] = [0, 1].map(|side| last[side] - first[side]);
    let tolerance = 0.06 * (first[1] - first[0]).max_element();
    let is_in_line = |(index, slice): (usize, &[Vec2; 2])| {
        (0..2).all(|side| slice[side].distance(first[side].lerp(last[side], index as f32 / steps)) <= tolerance)
    };
    // A tower that tapers on one side does not lean.
    let is_shaft = shaft.iter().enumerate().all(is_in_line) && near_drift.dot(far_drift) > 0.0;
    let lean = ((near_drift + far_drift) / (2.0 * steps * thickness)).as_dvec2();
    (is_shaft && lean.length() * height >= LEAST_DRIFT).then_some(lean)
}
