//! Keeping what is too thin to fill half a cell: sheets, railings, posts and beams.

use super::fit::best_form;
use super::mask::{self, SIDE, Side, UP};
use super::voxels::{Form, Voxel, Voxels};

/// How many of a cell's 16 columns a post may take and still be a wall. A wall's own post takes 4, and the surface
/// adds half a column all round.
const POST_COLUMNS: u32 = 10;
const LEVEL_SIDES: [[isize; 3]; 4] = [[-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1]];

/// Wherever the surface passes between the centres of two cells, one of them gets a block.
pub fn seal(voxels: &mut Voxels) {
    let is_crossed_gap =
        |index: usize, side: Side| voxels[index].crossed & side.bit() != 0 && is_gap(voxels, index, side);
    let gaps = voxels.select(|index, voxel| {
        voxel.form == Form::Air && Side::ALL.into_iter().any(|side| is_crossed_gap(index, side))
    });
    for axis in [0, 2, UP] {
        for &index in &gaps {
            for side in [false, true].map(|is_high| Side::new(axis, is_high)) {
                if voxels[index].crossed & side.bit() != 0 && is_gap(voxels, index, side) {
                    close(voxels, index, side);
                }
            }
        }
    }
}

/// Whether one could look through a voxel and the one beyond its `side`.
#[inline]
fn is_gap(voxels: &Voxels, index: usize, side: Side) -> bool {
    let is_clear = |index: usize| match voxels[index].form {
        Form::Air => true,
        // A slab that rests on nothing has nothing behind it either.
        Form::Slab { is_top } => {
            side.axis != UP && voxels[index].is_open(Side::new(UP, is_top)) && voxels[index].is_sheet
        }
        _ => false,
    };
    is_clear(index) && voxels.beside(index, side.step()).is_none_or(is_clear)
}

fn close(voxels: &mut Voxels, index: usize, side: Side) {
    let voxel = voxels[index];
    let thickness = mask::span(!voxel.outside, side.axis);
    let is_flat = thickness <= SIDE / 2;
    let is_upright = side.axis != UP;
    if is_upright && thickness > 1 && is_tip(voxels, index) {
        return;
    }
    if is_flat && carries_on_beyond(voxels, index, side) {
        let Some(pos) = voxels.position_beside(index, side.step()) else { return };
        let beyond = voxels.touch(pos);
        (beyond.form, beyond.material, beyond.is_sheet) = (Form::Cube, voxel.material, true);
        return;
    }
    let form = if !voxel.can_be_cut {
        Form::Cube
    } else if is_flat && is_upright && is_railing(voxels, index, side.axis) {
        Form::Wall
    } else if !is_upright && !voxel.outside & mask::half(false) == 0 {
        Form::Slab { is_top: true }
    } else {
        // A sheet has no inside, so it is taken for the top of something.
        voxels[index].outside = !mask::extruded(!voxel.outside);
        match best_form(&voxels[index], false) {
            Form::Slab { .. } if is_upright => stairs_towards_solid(&voxels[index]),
            form => form,
        }
    };
    (voxels[index].form, voxels[index].is_sheet) = (form, true);
}

/// Whether it holds only the top of the block under it, as at a ridge.
fn is_tip(voxels: &Voxels, index: usize) -> bool {
    let is_on_a_block = voxels.form_beside(index, Side::BOTTOM.step()) != Form::Air;
    !voxels[index].outside & Side::TOP.layer() == 0 && is_on_a_block
}

/// Light through a window makes a sheet of the wall round it. That should stay in the plane of the rest of the wall.
fn carries_on_beyond(voxels: &Voxels, index: usize, side: Side) -> bool {
    let (mut here, mut beyond) = (0, 0);
    for along in Side::ALL.into_iter().filter(|along| along.axis != side.axis) {
        let Some(next) = voxels.beside(index, along.step()).filter(|&next| voxels[next].crossed & side.bit() != 0)
        else {
            continue;
        };
        here += usize::from(voxels[next].is_block());
        beyond += usize::from(!voxels[next].is_block() && voxels.form_beside(next, side.step()) == Form::Cube);
    }
    beyond > here
}

/// Whether a sheet across `axis` is one cell high, and stands on something solid.
fn is_railing(voxels: &Voxels, index: usize, axis: usize) -> bool {
    let above = voxels.beside(index, Side::TOP.step()).map(|above| voxels[above]);
    voxels[index].open & Side::pair(axis) == Side::pair(axis)
        && above.is_none_or(|above| above.crossed == 0 && !above.is_block())
        && is_on_a_cube(voxels, index)
}

fn is_on_a_cube(voxels: &Voxels, index: usize) -> bool {
    let below = voxels.beside(index, Side::BOTTOM.step()).map(|below| voxels[below]);
    below.is_some_and(|below| below.form == Form::Cube && !below.is_sheet)
}

fn stairs_towards_solid(voxel: &Voxel) -> Form {
    let solid = |direction: lancet_blocks::Direction| {
        let [x, _, z] = direction.step();
        let side = Side::new(if x == 0 { 2 } else { 0 }, x + z > 0);
        (side.layer() & !voxel.outside).count_ones()
    };
    let facing = lancet_blocks::Direction::ALL.into_iter().max_by_key(|&direction| solid(direction));
    facing.map_or(Form::Cube, |facing| Form::Stairs { is_top: false, facing })
}

/// Makes walls of slender posts, and gives blocks to the posts and beams that pass between the centres of cells.
pub fn add_members(voxels: &mut Voxels) {
    let exposed = voxels.select(|_, voxel| voxel.open.count_ones() >= 4);
    for axis in [UP, 0, 2] {
        let round = 0b11_1111 & !Side::pair(axis);
        for &index in &exposed {
            let voxel = &voxels[index];
            if voxel.open & round == round && runs_along(voxel, axis) && (axis == UP || !voxel.is_block()) {
                add_member(voxels, index, axis);
            }
        }
    }
}

fn runs_along(voxel: &Voxel, axis: usize) -> bool {
    voxel.outside != 0 && mask::span(!voxel.outside, axis) >= SIDE - 1
}

fn add_member(voxels: &mut Voxels, index: usize, axis: usize) {
    let step = |(first, second): (isize, isize)| {
        let mut step = [0; 3];
        (step[(axis + 1) % 3], step[(axis + 2) % 3]) = (first, second);
        step
    };
    let steps = (-1..=1).flat_map(|first| (-1..=1).map(move |second| (first, second))).map(step);
    // With the cells round it, among which a member may be shared out.
    let section = || steps.clone().filter_map(|step| voxels.beside(index, step));
    let is_alone = match voxels[index].is_block() {
        true => LEVEL_SIDES.iter().all(|&step| voxels.form_beside(index, step) == Form::Air),
        // What is as wide as its cell is the edge of a sheet, and would become a row of teeth.
        false if axis == UP && [0, 2].into_iter().any(|level| mask::span(!voxels[index].outside, level) == SIDE) => {
            false
        }
        false => section().all(|own| !voxels[own].is_block()),
    };
    if !is_alone {
        return;
    }
    let shadow = |own: usize| mask::shadow(!voxels[own].outside, axis);
    let is_slender = section().map(shadow).sum::<u32>() <= POST_COLUMNS;
    let carries_on = |own: usize| voxels.form_beside(own, Side::new(axis, false).step()) != Form::Air;
    let running = section().filter(|&own| runs_along(&voxels[own], axis));
    let chosen = match voxels[index].is_block() {
        true => index,
        false => running.max_by_key(|&own| (carries_on(own), shadow(own))).unwrap_or(index),
    };
    let voxel = &mut voxels[chosen];
    let [bottom, top] = [false, true].map(|is_top| (!voxel.outside & mask::half(is_top)).count_ones());
    voxel.form = match axis {
        // The neck of a finial would be left out.
        UP if matches!(voxel.form, Form::Slab { .. }) && mask::span(!voxel.outside, UP) == SIDE => Form::Wall,
        _ if !(is_slender && voxel.can_be_cut) && voxel.is_block() => voxel.form,
        _ if !(is_slender && voxel.can_be_cut) => Form::Cube,
        UP => Form::Wall,
        _ => Form::Slab { is_top: top > bottom },
    };
}
