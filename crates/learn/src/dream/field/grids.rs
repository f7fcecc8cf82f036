//! The field of the `fog` preset: logits for every cell and block, as sums of coarse and fine grids.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::{sigmoid, softmax};
use lancet_blocks::longest;
use lancet_support::random::Rng;

use super::search::best;
use super::{FieldContext, SoftGrid, VoxelField, where_above};
use crate::dream::render::PaintMode;
use crate::dream::schedule::RunFraction;
use crate::dream::stencil::{dot, recombine, straight_through, upsample};
use crate::nn::floats;

const COARSE_SIDES: [usize; 4] = [2, 4, 8, 16];
/// The height of the starting dome's centre, and its steepness. The floor cuts it off, so that builds get a flat base.
const DOME_HEIGHT: f32 = -0.6;
const DOME_STEEPNESS: f32 = 6.0;
/// What a block's logit loses for each unit of squared distance from its cell's colour.
const COLOUR_PULL: f32 = 6.0;
/// How far one learned unit moves a cell's colour, and how far one moves a block's own logit.
const COLOUR_STEP: f32 = 0.1;
const OWN_STEP: f32 = 0.3;

/// Checkpoints hold these as `[y, z, x, channels]`.
#[derive(Module, Debug)]
pub struct Grids {
    solid: Vec<Param<Tensor<4>>>,
    /// Red, green and blue, then one channel for each block.
    block: Vec<Param<Tensor<4>>>,
}

impl Grids {
    pub fn new(context: &FieldContext) -> Self {
        let longest = longest(context.size());
        let sides = COARSE_SIDES.into_iter().filter(|&coarse| coarse < longest).chain([longest]);
        let level = |side: usize, channels: usize| {
            let [x, y, z] = context.size().map(|extent| (extent * side).div_ceil(longest));
            Param::from_tensor(Tensor::zeros([y, z, x, channels], &context.device))
        };
        let pyramid = |channels| sides.clone().map(|side| level(side, channels)).collect();
        Self { solid: pyramid(1), block: pyramid(3 + context.resolved.palette.choices().len()) }
    }

    /// Each cell learns a colour, and favours the blocks near it. With free logits alone a grey wall
    /// becomes a blend of black and white, since some extreme block always gains faster than stone.
    ///
    /// Of `-|colour - tint|²` only `2 colour · tint - |tint|²` differs between blocks, and that is linear.
    fn block_logits(&self, context: &FieldContext) -> Tensor<4> {
        let palette = &context.resolved.palette;
        let learned = sum(&self.block, context);
        let blocks = palette.choices().len();
        let tints =
            Vec::from_iter(palette.colours()[..blocks].iter().map(|colour| colour.map(|channel| channel - 0.5)));
        let weight = |block: usize, channel: usize| match tints[block].get(channel) {
            Some(tint) => 2.0 * COLOUR_PULL * COLOUR_STEP * tint,
            None => OWN_STEP * f32::from(channel == 3 + block),
        };
        let weights = (0..blocks * (3 + blocks)).map(|index| weight(index / (3 + blocks), index % (3 + blocks)));
        let biases = tints.iter().map(|tint| -COLOUR_PULL * dot(tint, tint)).collect();
        recombine(learned, weights.collect()) + floats(biases, [blocks, 1, 1, 1], &context.device)
    }
}

impl VoxelField for Grids {
    fn soft(&self, context: &FieldContext, progress: RunFraction, _: Option<Rng>) -> SoftGrid {
        let logits = sum(&self.solid, context) + context.prior(DOME_HEIGHT, DOME_STEEPNESS * progress.dome());
        let solid = sigmoid(logits.clone() * progress.solid_sharpness());
        let hues = softmax(self.block_logits(context) * progress.block_sharpness(), 0);
        let [blocks, single] = best(&hues);
        SoftGrid {
            opacity: solid.clone() * progress.opacity_cap(),
            solid,
            paint: straight_through(hues.clone(), single, progress.block_hardness()),
            paint_mode: PaintMode::Blend,
            probabilities: context.named(&hues),
            hues,
            blocks: where_above(&logits, 0.0, blocks),
            leaves: Vec::new(),
        }
    }
}

fn sum(pyramid: &[Param<Tensor<4>>], context: &FieldContext) -> Tensor<4> {
    let levels = pyramid.iter().map(|grid| upsample(grid.val().permute([3, 0, 1, 2]), context.size()));
    context.symmetric(levels.reduce(|a, b| a + b).expect("a pyramid has at least its finest grid"))
}
