//! Finding the turn that brings a model's walls onto the grid.

use crate::model::Model;

/// Degrees about the vertical y, anticlockwise from above, within ±45.
pub fn to_grid(model: &Model) -> f64 {
    let mut areas = [0.0; 900];
    for mesh in model.meshes() {
        for [a, b, c] in mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)) {
            let normal = (b - a).cross(c - a);
            areas[(normal.z.atan2(normal.x).to_degrees().rem_euclid(90.0) * 10.0).round() as usize % 900] +=
                normal.x.hypot(normal.z);
        }
    }
    let near = |bin: usize| (880..=920).map(|step| areas[(bin + step) % 900]).sum::<f64>() + areas[bin];
    let best = (0..900).rev().max_by(|&a, &b| near(a).total_cmp(&near(b))).unwrap_or(0);
    (best as f64 / 10.0 + 45.0) % 90.0 - 45.0
}
