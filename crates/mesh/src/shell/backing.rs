//! Closing the shell behind the cells that the surface only grazes, and behind stairs and slabs.

use super::mask::Side;
use super::voxels::{Form, Voxels};

/// Puts a cube in each cell that is wholly inside and lies next to one that is not full.
pub fn add(voxels: &mut Voxels) {
    for index in 0..voxels.len() {
        let front = voxels[index];
        if front.form == Form::Cube {
            continue;
        }
        for side in Side::ALL.into_iter().filter(|&side| !front.is_open(side)) {
            if voxels.beside(index, side.step()).is_none()
                && let Some(pos) = voxels.position_beside(index, side.step())
            {
                let voxel = voxels.touch(pos);
                voxel.form = Form::Cube;
                voxel.material = front.material;
            }
        }
    }
}
