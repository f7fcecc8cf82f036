//! Stairs take their corners from their neighbours, so which way each faces is chosen together with those.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use lancet_blocks::neighbours::Neighbourhood;
use lancet_blocks::{BlockState, Direction, shape};

use super::fit::{Gains, gain_of_step};
use super::voxels::{Form, Voxels};

const SWEEPS: usize = 2;

/// What the game makes of stairs, worked out once for each arrangement.
#[derive(Default)]
pub struct StairRules {
    known: HashMap<u16, Settled, FixedState>,
}

#[derive(Clone, Copy)]
pub struct Settled {
    /// Among [`SHAPES`].
    pub shape: usize,
    /// Those that the step fills.
    quadrants: u8,
}

pub const SHAPES: [&str; 5] = ["straight", "inner_left", "inner_right", "outer_left", "outer_right"];

impl StairRules {
    /// `None` unless the voxel holds stairs.
    pub fn settled(&mut self, voxels: &Voxels, index: usize) -> Option<Settled> {
        let Form::Stairs { is_top, facing } = voxels[index].form else { return None };
        let around = Direction::ALL.map(|side| match voxels.form_beside(index, side.step()) {
            Form::Stairs { is_top: is_other_top, facing } if is_other_top == is_top => Some(facing),
            _ => None,
        });
        let key = around.iter().fold(facing as u16, |key, other| 5 * key + other.map_or(4, |other| other as u16));
        Some(*self.known.entry(key).or_insert_with(|| settle(facing, around)))
    }

    /// What a voxel's step is worth, as it stands among its neighbours.
    fn gain(&mut self, voxels: &Voxels, index: usize, is_top: bool) -> i32 {
        let quadrants = match voxels[index].form {
            Form::Cube => 0b1111,
            _ => self.settled(voxels, index).map_or(0, |settled| settled.quadrants),
        };
        gain_of_step(Gains::of(&voxels[index]).steps(is_top), quadrants)
    }
}

/// `around` has the facing of the stairs of the same half on each side.
fn settle(facing: Direction, around: [Option<Direction>; 4]) -> Settled {
    let stairs = |facing: Direction| BlockState::new("oak_stairs").with("facing", facing.name());
    let others = around.map(|facing| facing.map(stairs));
    let around = Direction::ALL.iter().zip(&others).filter_map(|(side, other)| Some((side.step(), other.as_ref()?)));
    let state = Neighbourhood { here: &stairs(facing), around: around.collect() }.settled();
    let boxes = shape(&state);
    let is_filled =
        |quadrant: &u8| boxes.iter().any(|part| part.contains([4 + 8 * (quadrant & 1), 12, 4 + 4 * (quadrant & 2)]));
    Settled {
        shape: SHAPES.iter().position(|shape| state.is("shape", shape)).unwrap_or(0),
        quadrants: (0..4).filter(is_filled).fold(0, |all, quadrant| all | 1 << quadrant),
    }
}

/// Lets each stairs that is not the best it could be try the other facings, a slab and a cube.
pub fn turn_corners(voxels: &mut Voxels, rules: &mut StairRules) {
    let mut doubtful = voxels.select(|_, voxel| matches!(voxel.form, Form::Stairs { .. }));
    for _ in 0..SWEEPS {
        doubtful.retain(|&index| improve(voxels, rules, index));
    }
}

/// False once there is nothing left to gain.
fn improve(voxels: &mut Voxels, rules: &mut StairRules, index: usize) -> bool {
    let form @ Form::Stairs { is_top, .. } = voxels[index].form else { return false };
    let steps = Gains::of(&voxels[index]).steps(is_top);
    let ideal: i32 = steps.iter().map(|&step| step.max(0)).sum();
    // A ridge is between straight stairs and a slab, and corners in turn with straight stairs would match its volume.
    let runs_straight = [1, 2].into_iter().any(|axis| (0..4).all(|own| steps[own].abs_diff(steps[own ^ axis]) <= 1));
    if runs_straight && rules.settled(voxels, index).is_some_and(|settled| SHAPES[settled.shape] == "straight")
        || rules.gain(voxels, index, is_top) + 1 >= ideal
    {
        return false;
    }
    let is_alike = |next: &usize| matches!(voxels[*next].form, Form::Stairs { is_top: own, .. } if own == is_top);
    let neighbours = Direction::ALL.map(|side| voxels.beside(index, side.step()).filter(is_alike));
    let slab = (!voxels[index].is_sheet).then_some(Form::Slab { is_top });
    let others =
        Direction::ALL.map(|facing| Form::Stairs { is_top, facing }).into_iter().chain([Form::Cube]).chain(slab);
    let mut best = (i32::MIN, form);
    for candidate in [form].into_iter().chain(others.filter(|&other| other != form)) {
        voxels[index].form = candidate;
        let gain = neighbours.into_iter().flatten().chain([index]).map(|own| rules.gain(voxels, own, is_top)).sum();
        if gain > best.0 {
            best = (gain, candidate);
        }
    }
    voxels[index].form = best.1;
    true
}
