//! A few thousand points that stand for a model of any size.

use glam::DVec3;

use crate::model::Model;

/// The plastic number's steps, which fill a square evenly.
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

pub struct AreaSample {
    pub position: DVec3,
    /// Zero for a loose point.
    pub normal: DVec3,
}

/// About `count` points, spread evenly by area over its triangles, or taken evenly from its points if those are more.
pub fn of(model: &Model, count: usize) -> Vec<AreaSample> {
    if model.point_count() > model.triangle_count() {
        let points = model.meshes().flat_map(|mesh| mesh.points()).step_by(model.point_count().div_ceil(count));
        return points.map(|&position| AreaSample { position, normal: DVec3::ZERO }).collect();
    }
    // Of a dense scan, some triangles will do. A prime stride keeps in step with no pattern in their order.
    let stride = [1, 7, 61].into_iter().rfind(|stride| model.triangle_count() / stride > 8 * count).unwrap_or(1);
    let triangles = || {
        let all = model.meshes().flat_map(|mesh| mesh.triangles.iter().map(move |&triangle| (mesh, triangle)));
        all.step_by(stride).map(|(mesh, triangle)| mesh.corners(triangle)).map(|[a, b, c]| (a, b - a, c - a))
    };
    let spacing = triangles().map(|(_, first, second)| first.cross(second).length()).sum::<f64>() / count as f64;
    let mut samples = Vec::with_capacity(count);
    let mut owed = 0.5;
    for (corner, first, second) in triangles().filter(|_| spacing.is_normal()) {
        let normal = first.cross(second);
        owed += normal.length() / spacing;
        while owed >= 1.0 {
            owed -= 1.0;
            let [u, v] = STEPS.map(|step| (step * samples.len() as f64 + 0.5).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            samples.push(AreaSample { position: corner + u * first + v * second, normal: normal.normalize_or_zero() });
        }
    }
    samples
}
