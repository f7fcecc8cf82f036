//! Rounding a build of whole blocks with stairs and slabs.
//!
//! The build is blurred into a smooth solid, and its outermost blocks are fitted to that as a model's cells are. Blocks
//! are only cut, so each cell is as full or as empty as it was.

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, Build, Grid, Pos, positions};

use super::mask::{Mask, SIDE, STRIDES, Side};
use super::materials::{BlockCatalogue, ShellBlock};
use super::stairs::{self, StairRules};
use super::voxels::{Form, Voxels};
use super::{ShellOptions, blocks, fit};

/// The share of solid round a point from which it is inside. A flat face has a little more just under it.
const INSIDE: f32 = 0.53;

/// Cuts blocks into the stairs and slabs that a release of the game has.
#[derive(Clone, Copy, Debug)]
pub struct Rounding(pub DataVersion);

impl Rounding {
    /// Whether `block` comes as stairs and as a slab.
    pub fn can_cut(self, block: &BlockState) -> bool {
        ShellBlock::cuttable(block, self.0).is_some()
    }

    /// `build`, with cuts in none but the cells that are `is_free`. It stays its own mirror image along the `mirrored`
    /// axes.
    pub fn apply(self, build: &Build, is_free: &Grid<bool>, mirrored: &[usize]) -> Build {
        let cuttable = build.palette().iter().filter_map(|block| ShellBlock::cuttable(block, self.0));
        let options = ShellOptions { blocks: cuttable.collect(), version: self.0, ..ShellOptions::default() };
        let materials =
            build.map(|block| u8::try_from(options.blocks.iter().position(|own| own.state() == *block)?).ok());
        let is_solid = build.occupied();
        let is_outside = outside(&is_solid);

        let mut voxels = Voxels::new(build.size());
        for pos in positions(build.size()).filter(|&pos| is_free[pos]) {
            let Some((material, is_top)) = materials[pos].zip(half_to_keep(pos, &is_solid, &is_outside)) else {
                continue;
            };
            let voxel = voxels.touch(pos);
            voxel.material = material;
            voxel.can_be_cut = true;
            voxel.outside = outside_of_blur(&is_solid, pos);
            voxel.form = match fit::best_form(voxel, false) {
                form @ (Form::Slab { is_top: own } | Form::Stairs { is_top: own, .. }) if own == is_top => form,
                _ => Form::Cube,
            };
        }
        let mut rules = StairRules::default();
        stairs::turn_corners(&mut voxels, &mut rules);
        mirrored.iter().for_each(|&axis| mirror(&mut voxels, axis));

        let named = blocks::name(&voxels, &BlockCatalogue::new(&options).materials, &mut rules);
        let state = |(pos, index): (Pos, u16)| (pos, named.palette[usize::from(index)].clone());
        build.with(&Vec::from_iter(named.blocks.iter().copied().map(state)))
    }
}

/// The air that can be reached from the sky or a side. A cut into a hollow could open it.
fn outside(is_solid: &Grid<bool>) -> Grid<bool> {
    let [width, height, length] = is_solid.size();
    let is_edge = |[x, y, z]: Pos| x == 0 || x + 1 == width || y + 1 == height || z == 0 || z + 1 == length;
    let edges = positions(is_solid.size()).filter(|&pos| is_edge(pos) && !is_solid[pos]);
    is_solid.flood(edges, &Side::ALL.map(Side::step), |_, to| !is_solid[to])
}

/// Whether it is the top half of a block that must stay whole, if the other may be cut. A cut block has open air on one
/// side and a block on the other, so it carries nothing and stays joined.
fn half_to_keep(pos: Pos, is_solid: &Grid<bool>, is_outside: &Grid<bool>) -> Option<bool> {
    let [below, above] = [Side::BOTTOM, Side::TOP].map(|side| is_solid.beside(pos, side.step()));
    if above.is_none_or(|above| is_outside[above]) {
        below.is_none_or(|below| is_solid[below]).then_some(false)
    } else {
        (is_outside[below?] && is_solid[above?]).then_some(true)
    }
}

/// The sub-cells of `pos` that lie outside the blurred build, which goes on under the floor as it stands on it.
fn outside_of_blur(is_solid: &Grid<bool>, pos: Pos) -> Mask {
    const REACH: usize = 2;
    // For each sub-cell along an axis, the weights of the cells near it: a blur of 1, 2, 1, interpolated linearly.
    let weights: [[f32; 2 * REACH + 1]; SIDE] = std::array::from_fn(|sub| {
        let place = REACH as f32 + (sub as f32 + 0.5) / SIDE as f32 - 0.5;
        std::array::from_fn(|cell| (2.0 - (cell as f32 - place).abs()).max(0.0) / 4.0)
    });
    let near = Vec::from_iter(positions([2 * REACH + 1; 3]).filter(|near| {
        let [x, y, z] = near.map(|part| part as isize - REACH as isize);
        is_solid.beside(pos, [x, y.max(-(pos[1] as isize)), z]).is_some_and(|next| is_solid[next])
    }));
    let density = |[x, y, z]: Pos| near.iter().map(|&[a, b, c]| weights[x][a] * weights[y][b] * weights[z][c]).sum();
    let bit = |sub: Pos| 1 << (0..3).map(|axis| sub[axis] * STRIDES[axis]).sum::<usize>();
    positions([SIDE; 3]).filter(|&sub| INSIDE > density(sub)).map(bit).sum()
}

/// Gives the far half the forms of the near one, as ties between facings fall the same way on both.
fn mirror(voxels: &mut Voxels, axis: usize) {
    for index in 0..voxels.len() {
        let across = voxels.size[axis] as isize - 1 - 2 * voxels[index].pos()[axis] as isize;
        let twin = voxels.beside(index, std::array::from_fn(|own| if own == axis { across } else { 0 }));
        let Some(twin) = twin.filter(|_| across <= 0) else { continue };
        voxels[index].form = match voxels[twin].form {
            Form::Stairs { facing, .. } if facing.step()[axis] != 0 && twin == index => Form::Cube,
            Form::Stairs { is_top, facing } if facing.step()[axis] != 0 => {
                Form::Stairs { is_top, facing: facing.opposite() }
            }
            form => form,
        };
    }
}

#[cfg(test)]
mod tests {
    use lancet_blocks::neighbours::Neighbourhood;
    use lancet_blocks::{Kind, shape};

    use super::*;

    fn ball(side: usize, block: &str, hollow: f32) -> Build {
        Build::from_fn([side; 3], |pos| {
            let radius = pos.map(|at| (at as f32 + 0.5 - side as f32 / 2.0).powi(2)).iter().sum::<f32>().sqrt();
            BlockState::new(if (hollow..side as f32 / 2.0).contains(&radius) { block } else { "air" })
        })
    }

    fn rounded(build: &Build) -> Grid<BlockState> {
        Rounding(DataVersion::DEFAULT).apply(build, &Grid::filled(build.size(), true), &[0, 2]).map(Clone::clone)
    }

    #[test]
    fn steps_become_a_roof_of_stairs_that_face_its_ridge() {
        let is_inside = |[x, y, _]: Pos| y <= x.min(13 - x);
        let roof = Build::from_fn([14, 7, 9], |pos| BlockState::new(if is_inside(pos) { "bricks" } else { "air" }));
        let rounded = rounded(&roof);
        for y in 1..6 {
            let [west, east] = [y, 13 - y].map(|x| &rounded[[x, y, 4]]);
            assert!(west.short_name() == "brick_stairs" && west.is("half", "bottom"), "{west}");
            assert!(west.is("facing", "east") && east.is("facing", "west"), "{west} {east}");
        }
    }

    #[test]
    fn a_ball_keeps_its_cells_and_its_symmetry_and_a_block_update_changes_nothing() {
        for side in [11, 12] {
            let ball = ball(side, "oak_planks", 0.0);
            let rounded = rounded(&ball);
            assert_eq!(rounded.map(|state| Kind::of(state) != Kind::Air), ball.occupied());
            let is_cut = |state: &&BlockState| matches!(Kind::of(state), Kind::Stairs | Kind::Slab);
            for half in rounded.cells().chunks(side.pow(3).div_ceil(2)) {
                assert!(half.iter().filter(is_cut).count() > 40);
            }
            let is_filled = |pos, point| shape(&rounded[pos]).iter().any(|part| part.contains(point));
            for (pos @ [x, y, z], state) in rounded.iter() {
                assert_eq!(&Neighbourhood::in_grid(&rounded, pos).settled(), state);
                for point @ [a, b, c] in positions([2; 3]).map(|octant| octant.map(|half| 4 + 8 * half as u8)) {
                    assert_eq!(is_filled(pos, point), is_filled([side - 1 - x, y, z], [16 - a, b, c]), "{pos:?}");
                }
            }
        }
    }

    #[test]
    fn wool_a_hollow_and_cells_that_are_not_free_stay_whole() {
        let wool = ball(12, "red_wool", 0.0);
        assert_eq!(rounded(&wool), wool.map(Clone::clone));
        let stone = ball(12, "stone", 0.0);
        assert_eq!(rounded(&ball(12, "stone", 3.0))[[6, 2, 6]].short_name(), "stone");
        let west = Rounding(DataVersion::DEFAULT).apply(&stone, &Grid::from_fn([12; 3], |[x, ..]| x < 6), &[]);
        let changed = Vec::from_iter(positions([12; 3]).filter(|&pos| west[pos] != stone[pos]));
        assert!(!changed.is_empty() && changed.iter().all(|&[x, ..]| x < 6));
    }
}
