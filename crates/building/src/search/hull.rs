//! A volume as the corners of a convex solid, which is enough for its height and its outline and costs next to nothing.

use lancet_blocks::Direction;

use crate::plan::{RoofShape, Volume, VolumeKind};
use crate::style::Style;

/// The height of a parapet.
const PARAPET: f32 = 2.0;

/// The y of the top of its roof, without any finial.
pub fn top(volume: &Volume, style: &Style) -> f32 {
    let [length, width] = sides(volume);
    let half_span = match (volume.roof.shape, volume.roof.direction) {
        (RoofShape::Gabled, Some(Direction::East | Direction::West)) => width / 2.0,
        (RoofShape::Gabled, Some(_)) => length / 2.0,
        _ => length.min(width) / 2.0,
    };
    let treatment = style.treatment(volume.kind.unwrap_or(VolumeKind::Hall));
    let rise = match volume.roof.shape {
        RoofShape::Flat => PARAPET,
        RoofShape::LeanTo => volume.roof.pitch.unwrap_or(0.5) * 2.0 * half_span,
        RoofShape::Conical => volume.roof.pitch.unwrap_or(2.5) * half_span,
        // It starts behind the parapet.
        RoofShape::Spire => volume.roof.pitch.unwrap_or(5.0) * (half_span - 0.5),
        _ => volume.roof.pitch.unwrap_or(treatment.pitch) * (half_span - if treatment.overhangs { 0.0 } else { 0.5 }),
    };
    volume.eaves as f32 + rise
}

/// The x, y and z of points whose convex hull is the volume with its roof.
pub fn corners(volume: &Volume, style: &Style) -> Vec<[f32; 3]> {
    let ring = Vec::from_iter(volume.footprint.rings().swap_remove(0).into_iter().map(|at| at.map(|part| part as f32)));
    let [min, max] = volume.footprint.bounds();
    let middle = [0, 1].map(|axis| (min[axis] + max[axis]) as f32 / 2.0);
    let [length, width] = sides(volume);
    let eaves = volume.eaves as f32;
    let top = top(volume, style);
    // The footprint at the height `y`, shrunk towards its middle along x and along z.
    let level = |y: f32, shares: [f32; 2]| {
        let shrunk = move |at: [f32; 2], axis: usize| middle[axis] + shares[axis] * (at[axis] - middle[axis]);
        ring.iter().map(move |&at| [shrunk(at, 0), y, shrunk(at, 1)])
    };
    let runs_east = volume.roof.direction.map_or(length >= width, |way| way.step()[0] != 0);
    let roof = match volume.roof.shape {
        RoofShape::Flat => vec![(top, [1.0; 2])],
        RoofShape::LeanTo => vec![(eaves.midpoint(top), [1.0; 2])],
        RoofShape::Gabled => vec![(top, if runs_east { [1.0, 0.0] } else { [0.0, 1.0] })],
        RoofShape::Hipped => vec![(top, [1.0 - length.min(width) / length, 1.0 - length.min(width) / width])],
        RoofShape::Domed => {
            [(0.5, 0.85), (0.87, 0.5), (1.0, 0.0)].map(|(up, out)| (eaves + up * (top - eaves), [out; 2])).into()
        }
        RoofShape::Pyramidal | RoofShape::Spire | RoofShape::Conical => vec![(top, [0.0; 2])],
    };
    let walls = [(volume.base as f32, [1.0; 2]), (eaves, [1.0; 2])];
    walls.into_iter().chain(roof).flat_map(|(y, shares)| level(y, shares)).collect()
}

fn sides(volume: &Volume) -> [f32; 2] {
    let [min, max] = volume.footprint.bounds();
    [0, 1].map(|axis| (max[axis] - min[axis]) as f32)
}
