//! The field: logits for every cell, as sums of coarse and fine grids.
//!
//! The paper uses two MLPs. Grids are far cheaper, and their coarse levels move whole walls at once.
//! Tensors are `[y, z, x, channels]`.

use burn::module::{Module, Param};
use burn::tensor::activation::{sigmoid, softmax};
use burn::tensor::{Device, Int, Tensor};

use super::recipe::Progress;
use super::render::dot;
use crate::block::{Grid, Pos, positions};
use crate::learn::{constant, floats, interpolation, to_indexes, to_vec};
use crate::picture::Colour;

const COARSE_SIDES: [usize; 4] = [2, 4, 8, 16];
/// The starting dome, where the grid spans -1 to 1: its centre's height, and its width over its height.
/// The floor cuts it off, so that builds get a flat base.
const DOME: (f32, f32) = (-0.6, 0.8);
/// What a block's logit loses for each unit of squared distance from its cell's colour.
const COLOUR_PULL: f32 = 6.0;
/// How far one learned unit moves a cell's colour, and how far one moves a block's own logit.
const COLOUR_STEP: f32 = 0.1;
const OWN_STEP: f32 = 0.3;

#[derive(Module, Debug)]
pub struct Field {
    solid: Vec<Param<Tensor<4>>>,
    /// Red, green and blue, then one channel for each block.
    block: Vec<Param<Tensor<4>>>,
    /// Each block's colour, less mid grey.
    #[module(skip)]
    tints: Vec<Colour>,
    side: usize,
    mirror: bool,
}

/// The field as the renderer sees it at some point in a run.
pub struct Soft {
    pub opacity: Tensor<4>,
    /// The softmax over blocks.
    pub chances: Tensor<4>,
    /// The chances, pushed towards the best block but with their own gradient.
    pub mix: Tensor<4>,
}

impl Field {
    pub fn new(side: usize, colours: &[Colour], mirror: bool, device: &Device) -> Self {
        let sides = COARSE_SIDES.into_iter().filter(|&coarse| coarse < side).chain([side]);
        let pyramid = |channels| {
            sides.clone().map(|side| Param::from_tensor(Tensor::zeros([side, side, side, channels], device))).collect()
        };
        let tints = colours.iter().map(|colour| colour.map(|channel| channel - 0.5)).collect();
        Self { solid: pyramid(1), block: pyramid(3 + colours.len()), tints, side, mirror }
    }

    pub fn soft(&self, progress: Progress) -> Soft {
        let opacity = sigmoid(self.solid_logits(progress) * progress.solid_sharpness()) * progress.opacity_cap();
        let chances = softmax(self.block_logits() * progress.block_sharpness(), 3);
        let mut mix = chances.clone();
        if progress.block_hardness() > 0.0 {
            let (fixed, shape) = (constant(chances.clone()), chances.dims());
            let blocks = Tensor::<1, Int>::arange(0..shape[3] as i64, &fixed.device()).reshape([1, 1, 1, shape[3]]);
            let best = fixed.clone().argmax(3).expand(shape).equal(blocks.expand(shape)).float();
            mix = mix + (best - fixed) * progress.block_hardness();
        }
        Soft { opacity, chances, mix }
    }

    /// The best block of each solid cell.
    pub fn hard(&self, progress: Progress) -> Grid<Option<usize>> {
        let solid = to_vec(self.solid_logits(progress));
        let best = to_indexes(constant(self.block_logits()).argmax(3).reshape([-1]));
        let mut cells = solid.into_iter().zip(best).map(|(logit, block)| (logit > 0.0).then_some(block));
        Grid::from_fn([self.side; 3], |_| cells.next().flatten())
    }

    /// A dome on the floor gives the first views something to look at.
    fn solid_logits(&self, progress: Progress) -> Tensor<4> {
        let (side, learned) = (self.side, self.sum(&self.solid));
        let dome = |pos: Pos| {
            let [x, y, z] = pos.map(|n| (2 * n + 1) as f32 / side as f32 - 1.0);
            1.0 - progress.dome_falloff() * (x * x + ((y - DOME.0) * DOME.1).powi(2) + z * z)
        };
        floats(positions([side; 3]).map(dome).collect(), [side, side, side, 1], &learned.device()) + learned
    }

    /// Each cell learns a colour, and favours the blocks near it. With free logits alone a grey wall
    /// becomes a blend of black and white, since some extreme block always gains faster than stone.
    ///
    /// Of `-|colour - tint|²` only `2 colour · tint - |tint|²` differs between blocks, and that is linear.
    fn block_logits(&self) -> Tensor<4> {
        let (side, blocks, learned) = (self.side, self.tints.len(), self.sum(&self.block));
        let weight = |channel: usize, block: usize| match self.tints[block].get(channel) {
            Some(tint) => 2.0 * COLOUR_PULL * COLOUR_STEP * tint,
            None => OWN_STEP * f32::from(channel == 3 + block),
        };
        let weights = (0..(3 + blocks) * blocks).map(|index| weight(index / blocks, index % blocks)).collect();
        let biases = self.tints.iter().map(|tint| -COLOUR_PULL * dot(tint, tint)).collect();
        let device = learned.device();
        let logits = learned.flatten::<2>(0, 2).matmul(floats(weights, [3 + blocks, blocks], &device));
        (logits + floats(biases, [1, blocks], &device)).reshape([side, side, side, blocks])
    }

    fn sum(&self, pyramid: &[Param<Tensor<4>>]) -> Tensor<4> {
        let sum = pyramid.iter().map(|grid| upsample(grid.val(), self.side)).reduce(|a, b| a + b);
        let sum = sum.expect("a pyramid has at least its finest grid");
        if self.mirror { (sum.clone() + sum.flip([2])) * 0.5 } else { sum }
    }
}

/// Trilinear, as one matrix product along each axis. x goes first, while the grid is small.
fn upsample(grid: Tensor<4>, to: usize) -> Tensor<4> {
    let [from, _, _, channels] = grid.dims();
    if from == to {
        return grid;
    }
    let line = floats(interpolation(from, to), [1, to, from], &grid.device());
    let along_x = line.clone().matmul(grid.reshape([from * from, from, channels]));
    let along_z = line.clone().matmul(along_x.reshape([from, from, to * channels]));
    line.matmul(along_z.reshape([1, from, to * to * channels])).reshape([to, to, to, channels])
}

/// The mean absolute difference of neighbouring cells, summed over channels and the three axes.
pub fn variation(values: Tensor<4>) -> Tensor<1> {
    let [side, .., channels] = values.dims();
    let along =
        |axis| (values.clone().narrow(axis, 1, side - 1) - values.clone().narrow(axis, 0, side - 1)).abs().mean();
    (along(0) + along(1) + along(2)) * channels as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::relative_error;

    #[test]
    fn upsampling_keeps_each_axis_to_itself() {
        let ramp = |[x, y, z]: [f32; 3]| x + 10.0 * y + 100.0 * z;
        let coarse = positions([2; 3]).map(|pos| ramp(pos.map(|n| n as f32))).collect();
        let expected: Vec<_> = positions([4; 3]).map(|pos| ramp(pos.map(|n| [0.0, 0.25, 0.75, 1.0][n]))).collect();
        let fine = upsample(floats(coarse, [2, 2, 2, 1], &Device::flex()), 4);
        assert!(relative_error(&to_vec(fine), &expected) < 1e-6);
    }

    #[test]
    fn by_the_end_each_cell_shows_one_block_even_if_all_are_tied() {
        let mix = to_vec(Field::new(4, &[[0.2; 3]; 3], true, &Device::flex()).soft(Progress(0.9)).mix);
        assert!(relative_error(&mix, &[1.0, 0.0, 0.0].repeat(64)) < 1e-6);
    }

    #[test]
    fn a_cell_takes_the_block_nearest_its_colour() {
        let mut field = Field::new(2, &[[0.0; 3], [0.5; 3], [1.0; 3], [0.7, 0.1, 0.1]], false, &Device::flex());
        for (colour, block) in [([0.1; 3], 0), ([0.6; 3], 1), ([0.8; 3], 2), ([0.6, 0.2, 0.2], 3)] {
            let cell = [&colour.map(|channel: f32| (channel - 0.5) / COLOUR_STEP)[..], &[0.0; 4]].concat();
            field.block[0] = Param::from_tensor(floats(cell.repeat(8), [2, 2, 2, 7], &Device::flex()));
            assert_eq!(to_indexes(field.block_logits().argmax(3).reshape([-1])), [block; 8]);
        }
    }
}
