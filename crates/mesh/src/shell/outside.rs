//! Finding which sub-cells are outside: those that can be seen from the sky or from a side, and what is near them.
//!
//! A flood would fill a whole building through one hole. A ray lets in only itself.

use rayon::prelude::*;

use super::mask::{self, Mask, SIDE, STRIDES, Side};
use super::voxels::{Voxel, Voxels};

/// How many cells the outside reaches round a corner.
const REACH: usize = 3;

pub fn find(voxels: &mut Voxels) {
    cast::<0, false>(voxels);
    cast::<0, true>(voxels);
    cast::<2, false>(voxels);
    cast::<2, true>(voxels);
    cast::<1, true>(voxels);
    voxels.change_each(|voxel| voxel.outside = mask::flooded(voxel.outside, !voxel.surface));
    spread(voxels);
    voxels.change_each(|voxel| {
        let open = Side::ALL.into_iter().filter(|side| voxel.outside & side.layer() != 0);
        voxel.open = open.fold(voxel.open, |all, side| all | side.bit());
    });
}

/// Sends a ray along each row of sub-cells from one side. The voxels must be sorted.
fn cast<const AXIS: usize, const IS_HIGH: bool>(voxels: &mut Voxels) {
    let side = Side::new(AXIS, IS_HIGH);
    let [across, along] = [(AXIS + 1) % 3, (AXIS + 2) % 3];
    let width = voxels.size[across];
    // For each row of cells, its rays that have been stopped, in the layer at which they enter a cell.
    let mut stopped: Vec<Mask> = vec![0; width * voxels.size[along]];
    let pass = |voxel: &mut Voxel| {
        let stopped = &mut stopped[voxel.pos()[along] * width + voxel.pos()[across]];
        let mut rays = side.layer() & !*stopped;
        if rays == 0 {
            return;
        }
        voxel.open |= side.bit();
        for layer in 0..SIDE {
            let way = layer * STRIDES[AXIS];
            rays &= if IS_HIGH { !voxel.surface << way } else { !voxel.surface >> way };
            voxel.outside |= if IS_HIGH { rays >> way } else { rays << way };
        }
        *stopped = !rays;
    };
    if IS_HIGH { voxels.all.iter_mut().rev().for_each(pass) } else { voxels.all.iter_mut().for_each(pass) }
}

fn spread(voxels: &mut Voxels) {
    let mut hidden = voxels.select(|_, voxel| voxel.surface | voxel.outside != Mask::MAX);
    for round in 0..REACH {
        let arriving = |index: usize| {
            let from = |(side, next): (Side, Option<usize>)| Some(side.opposite().across(voxels[next?].outside));
            let seeds = Side::ALL.into_iter().zip(voxels.around(index)).filter_map(from).fold(0, |all, own| all | own);
            Some((index, seeds)).filter(|_| seeds & !(voxels[index].surface | voxels[index].outside) != 0)
        };
        // All of one round is found before any is applied, so that it reaches equally far each way.
        let arrivals = Vec::from_par_iter(hidden.par_iter().copied().filter_map(arriving));
        hidden.clear();
        for (index, seeds) in arrivals {
            let voxel = &mut voxels[index];
            voxel.outside = mask::flooded(voxel.outside | seeds, !voxel.surface);
            hidden.extend(voxels.around(index).into_iter().flatten().filter(|_| round + 1 < REACH));
        }
        hidden.sort_unstable();
        hidden.dedup();
    }
}
