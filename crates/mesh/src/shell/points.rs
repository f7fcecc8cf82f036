//! Marking a point cloud. Each point stands for a small cube, just large enough to meet its neighbours.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use glam::DVec3;
use lancet_blocks::positions;

use super::mask::{self, Mask, SIDE, Side};
use super::painting::plain_colour;
use super::voxels::Voxels;
use crate::error::ModelFault;
use crate::model::Model;

/// In blocks. Points that lie further apart are not joined.
const WIDEST: f64 = 4.0;
/// How much wider a cube is than the mean spacing, since points do not lie evenly.
const OVERLAP: f64 = 1.5;
/// The spacing is measured on this many at most, and scaled.
const MEASURED: usize = 200_000;

pub fn mark(voxels: &mut Voxels, model: &Model, to_grid: impl Fn(DVec3) -> DVec3) -> Result<(), ModelFault> {
    let half_width = SIDE as f64 * (OVERLAP * spacing(model)).clamp(1.0 / SIDE as f64, WIDEST) / 2.0;
    for mesh in model.meshes() {
        for (index, &point) in mesh.points().iter().enumerate() {
            let centre = to_grid(point) * SIDE as f64;
            let colour = mesh.colour_of(index).unwrap_or(plain_colour(mesh.kind));
            // The first and the last sub-cell on each axis.
            let [low, high] = [0.5 - half_width, half_width - 0.5].map(|way| -> [usize; 3] {
                std::array::from_fn(|axis| ((centre[axis] + way) as usize).min(voxels.size[axis] * SIDE - 1))
            });
            for step in positions(std::array::from_fn(|axis| high[axis] / SIDE - low[axis] / SIDE + 1)) {
                let cell: [usize; 3] = std::array::from_fn(|axis| low[axis] / SIDE + step[axis]);
                let layers = |axis: usize| {
                    let is_in = |layer: &usize| (low[axis]..=high[axis]).contains(&(cell[axis] * SIDE + layer));
                    (0..SIDE).filter(is_in).fold(0, |all, layer| all | mask::layer(axis, layer))
                };
                let cube = layers(0) & layers(1) & layers(2);
                let voxel = voxels.touch(cell);
                voxel.surface |= cube;
                voxel.crossed |= crossed(cube);
                voxel.paint.add(colour, mesh.kind, 1);
            }
            voxels.check_count()?;
        }
    }
    Ok(())
}

/// The sides whose way from the cell's centre `cube` touches.
fn crossed(cube: Mask) -> u8 {
    let core = |axis: usize| mask::layer(axis, 1) | mask::layer(axis, 2);
    let way = |side: Side| {
        let half = side.layer() | mask::layer(side.axis, 1 + usize::from(side.is_high));
        half & core((side.axis + 1) % 3) & core((side.axis + 2) % 3)
    };
    Side::ALL.into_iter().filter(|&side| cube & way(side) != 0).fold(0, |all, side| all | side.bit())
}

/// In blocks, for points on a surface: from the smallest boxes that hold several each.
fn spacing(model: &Model) -> f64 {
    let stride = model.point_count().div_ceil(MEASURED).max(1);
    let points = Vec::from_iter(model.meshes().flat_map(|mesh| mesh.points()).step_by(stride));
    let in_boxes_of = |side: f64| {
        let boxes: HashSet<_, FixedState> =
            points.iter().map(|&&point| (point / side).to_array().map(|at| at as i32)).collect();
        let each = points.len() as f64 / boxes.len().max(1) as f64;
        (each >= 5.0).then(|| side / (each * stride as f64).sqrt())
    };
    [0.5, 1.0, 2.0, 4.0, 8.0, 16.0].into_iter().find_map(in_boxes_of).unwrap_or(1.0 / OVERLAP)
}
