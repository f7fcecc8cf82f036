//! Giving each cell the form that differs least, by volume, from what is inside it.

use lancet_blocks::Direction;

use super::mask::{self, Mask};
use super::voxels::{Form, Voxel, Voxels};

/// By how much the gains of a cell's halves must differ for it to be on a slope or a ledge. An upright wall that runs
/// through the middle of its cells is nearest to stairs, and would be ribbed with them.
const SLOPING: i32 = 7;

pub fn fit(voxels: &mut Voxels) {
    voxels.change_each(|voxel| voxel.form = best_form(voxel, true));
}

/// What filling each part of a cell is worth: 1 for a sub-cell inside, and -1 for one outside.
///
/// The surface runs through the middle of its own sub-cells on the whole, so those are worth nothing.
#[derive(Clone, Copy)]
pub struct Gains {
    inside: Mask,
    outside: Mask,
}

impl Gains {
    #[inline]
    pub fn of(voxel: &Voxel) -> Self {
        let mut skin = mask::dilated(voxel.outside);
        // What the surface closes off at an open side is outside too, in the next cell.
        for side in mask::Side::ALL {
            if voxel.is_open(side) && voxel.outside & side.layer() == 0 {
                skin |= side.layer() & voxel.surface;
            }
        }
        Self { inside: !skin, outside: voxel.outside }
    }

    #[inline]
    fn within(self, part: Mask) -> i32 {
        (self.inside & part).count_ones() as i32 - (self.outside & part).count_ones() as i32
    }

    /// Of the half that stairs or a slab leave partly or wholly empty.
    pub fn steps(self, is_top: bool) -> [i32; 4] {
        std::array::from_fn(|quadrant| self.within(mask::octant(!is_top, quadrant)))
    }
}

/// The quadrants of the step of straight stairs, as a set.
fn straight(facing: Direction) -> u8 {
    match facing {
        Direction::North => 0b0011,
        Direction::East => 0b1010,
        Direction::South => 0b1100,
        Direction::West => 0b0101,
    }
}

pub fn gain_of_step(steps: [i32; 4], quadrants: u8) -> i32 {
    (0..4).filter(|quadrant| quadrants >> quadrant & 1 == 1).map(|quadrant| steps[quadrant]).sum()
}

/// Stairs may be chosen for a corner that their neighbours then fail to give them. `stairs` mends that.
pub fn best_form(voxel: &Voxel, may_be_air: bool) -> Form {
    if voxel.outside == 0 {
        return Form::Cube;
    }
    let gains = Gains::of(voxel);
    let [bottom, top] = [false, true].map(|is_top| gains.within(mask::half(is_top)));
    if !voxel.can_be_cut || (top - bottom).abs() < SLOPING {
        return if bottom + top < 0 && may_be_air { Form::Air } else { Form::Cube };
    }
    if top.max(bottom) < 0 && may_be_air {
        return Form::Air;
    }
    let is_top = top > bottom;
    let steps = gains.steps(is_top);
    let facings = Direction::ALL.map(|facing| (gain_of_step(steps, straight(facing)), facing));
    let (straight, facing) =
        facings.into_iter().fold(facings[0], |best, next| if next.0 > best.0 { next } else { best });
    let whole = steps.iter().sum::<i32>();
    let outer = steps.into_iter().fold(i32::MIN, i32::max);
    let inner = whole - steps.into_iter().fold(i32::MAX, i32::min);
    // Where they tie, stairs show a slope best. A corner must earn its place.
    let is_level = steps.iter().all(|&step| step == steps[0]);
    match straight.max(outer - 1).max(inner - 1) {
        stairs if stairs >= whole.max(0) && !is_level => Form::Stairs { is_top, facing },
        _ if whole >= 0 => Form::Cube,
        _ => Form::Slab { is_top },
    }
}
