//! From forms and materials to block states, as a block update would leave them.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use lancet_blocks::neighbours::{AROUND, Neighbourhood};
use lancet_blocks::{BlockState, PaletteIndex, Pos, game};

use super::materials::ShellMaterial;
use super::stairs::{SHAPES, StairRules};
use super::voxels::{Form, Voxels};

pub struct Blocks {
    pub palette: Vec<BlockState>,
    pub blocks: Vec<(Pos, PaletteIndex)>,
    /// Those that are used, and by how many blocks, the commonest first.
    pub materials: Vec<(BlockState, usize)>,
}

pub fn name(voxels: &Voxels, materials: &[ShellMaterial], rules: &mut StairRules) -> Blocks {
    let mut palette = Palette::default();
    let mut counts = vec![0; materials.len()];
    let cubes = Vec::from_iter(materials.iter().map(|material| palette.index(material.cube.clone())));
    let mut known = HashMap::<_, _, FixedState>::default();
    let mut states = Vec::from_iter(voxels.all.iter().enumerate().map(|(index, voxel)| {
        let material = usize::from(voxel.material);
        counts[material] += usize::from(voxel.is_block());
        match voxel.form {
            Form::Air => None,
            Form::Cube => Some(cubes[material]),
            form => {
                let shape = rules.settled(voxels, index).map_or(0, |settled| settled.shape);
                let made = || palette.index(state(&materials[material], form, SHAPES[shape]));
                Some(*known.entry((material, form, shape)).or_insert_with(made))
            }
        }
    }));
    join_walls(voxels, &mut states, &mut palette);

    let mut used = Vec::from_iter(materials.iter().map(|own| own.cube.clone()).zip(counts).filter(|own| own.1 > 0));
    used.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let blocks = voxels.all.iter().zip(states).filter_map(|(voxel, state)| Some((voxel.pos(), state?)));
    Blocks { palette: palette.states, blocks: blocks.collect(), materials: used }
}

fn state(material: &ShellMaterial, form: Form, shape: &str) -> BlockState {
    let half = |is_top: bool| if is_top { "top" } else { "bottom" };
    game::complete(match (form, &material.shapes) {
        (Form::Slab { is_top }, Some(shapes)) => shapes.slab.clone().with("type", half(is_top)),
        (Form::Stairs { is_top, facing }, Some(shapes)) => {
            shapes.stairs.clone().with("half", half(is_top)).with("facing", facing.name()).with("shape", shape)
        }
        (Form::Wall, Some(shapes)) => shapes.wall.clone(),
        _ => material.cube.clone(),
    })
}

/// From the top down, as a wall depends on what it carries.
fn join_walls(voxels: &Voxels, states: &mut [Option<PaletteIndex>], palette: &mut Palette) {
    let mut walls = Vec::from_iter((0..voxels.len()).filter(|&index| voxels[index].form == Form::Wall));
    walls.sort_by_key(|&index| std::cmp::Reverse(voxels[index].pos()[1]));
    let mut known = HashMap::<_, _, FixedState>::default();
    for index in walls {
        let Some(here) = states[index] else { continue };
        let around = AROUND.map(|step| states[voxels.beside(index, step)?]);
        states[index] = Some(*known.entry((here, around)).or_insert_with(|| {
            let state = |index: PaletteIndex| &palette.states[usize::from(index)];
            let around = AROUND.into_iter().zip(around).filter_map(|(step, index)| Some((step, state(index?))));
            let settled = Neighbourhood { here: state(here), around: around.collect() }.settled();
            palette.index(settled)
        }));
    }
}

#[derive(Default)]
struct Palette {
    states: Vec<BlockState>,
    indexes: HashMap<BlockState, PaletteIndex>,
}

impl Palette {
    fn index(&mut self, state: BlockState) -> PaletteIndex {
        *self.indexes.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            (self.states.len() - 1) as PaletteIndex
        })
    }
}
