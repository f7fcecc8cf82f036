//! The paper's field: one MLP for air and one for blocks, on sinusoidal coordinates, and a third for the background.
//!
//! Its baseline is the same with colours in place of blocks.

use std::f32::consts::{FRAC_PI_2, LN_2};

use burn::module::Module;
use burn::nn::Linear;
use burn::tensor::activation::{sigmoid, silu, softmax};
use burn::tensor::{Device, Gradients, Tensor};
use lancet_blocks::{longest, positions};
use lancet_render::Camera;
use lancet_support::random::Rng;

use super::fused_mlp::{FusedMlp, SeparableInputs};
use super::search::{best, nearest};
use super::{FieldContext, SoftGrid, VoxelField, where_above};
use crate::dream::config::Quantisation;
use crate::dream::render::PaintMode;
use crate::dream::schedule::RunFraction;
use crate::dream::stencil::{shape, straight_through, unit, upsample};
use crate::nn::{AdamSettings, Engine, Noise, floats, layers, to_vec};

const OCTAVES: usize = 5;
const FEATURES: usize = 3 + 6 * OCTAVES;
const WIDTH: usize = 64;
/// The width of the background's one hidden layer, and its pixels along each side.
const BACKGROUND_HIDDEN: usize = 16;
const BACKGROUND_SIDE: usize = 8;
/// The height of the starting blob's centre, its steepness, and what is added to the log of its density.
const BLOB_HEIGHT: f32 = -0.3;
const BLOB_STEEPNESS: f32 = 5.0;
const BLOB_LOG_DENSITY: f32 = 2.0;
/// The log of the density is cut off here, as in the paper.
const MOST_LOG_DENSITY: f32 = 15.0;
/// The baseline puts a block where the density is above this, in a box that spans -1 to 1.
const DENSITY_THRESHOLD: f32 = 10.0;
/// The opacity of hard air, which is just enough for the renderer to visit it and give it a gradient.
const AIR_OPACITY: f32 = 0.001;

/// Those of every cell, in the form for each engine.
#[derive(Clone, Debug)]
enum Features {
    Fused(SeparableInputs),
    Tensors(Box<Tensor<2>>),
}

impl Features {
    fn new(context: &FieldContext) -> Self {
        let size = context.size();
        // On libtorch, burn cannot take a gradient that was worked out elsewhere.
        if context.engine == Engine::Tensors || context.device.clone().inner() != Device::flex() {
            return Self::Tensors(encode(positions(size).map(|pos| context.place(pos)), &context.device).into());
        }
        let diagonal = to_vec(encode((0..longest(size)).map(|at| context.place([at; 3])), &context.device));
        Self::Fused(SeparableInputs { size, diagonal: diagonal.chunks(FEATURES).map(Vec::from).collect() })
    }
}

#[derive(Module, Debug)]
pub struct Mlps {
    air: Vec<Linear>,
    block: Vec<Linear>,
    background: Vec<Linear>,
    /// For air and for blocks. The baseline has none.
    #[module(skip)]
    scheme: Option<[Quantisation; 2]>,
    is_unfading: bool,
    #[module(skip)]
    features: Features,
    #[module(skip)]
    gumbel: Noise,
}

impl Mlps {
    pub fn new(context: &FieldContext, scheme: Option<[Quantisation; 2]>, is_unfading: bool, rng: &mut Rng) -> Self {
        let mut mlp = |widths: &[usize]| {
            widths.windows(2).map(|pair| layers::linear(pair[0], pair[1], rng, &context.device)).collect()
        };
        let outputs = scheme.map_or(3, |_| context.resolved.palette.choices().len());
        Self {
            air: mlp(&[FEATURES, WIDTH, WIDTH, 1]),
            block: mlp(&[FEATURES, WIDTH, WIDTH, outputs]),
            background: mlp(&[FEATURES, BACKGROUND_HIDDEN, 3]),
            scheme,
            is_unfading,
            features: Features::new(context),
            gumbel: Noise::gumbel(outputs.max(2) * context.size().iter().product::<usize>(), &context.device),
        }
    }
}

impl VoxelField for Mlps {
    fn soft(&self, context: &FieldContext, progress: RunFraction, mut rng: Option<Rng>) -> SoftGrid {
        let size = context.size();
        let palette = &context.resolved.palette;
        let outputs = [&self.air, &self.block].map(|mlp| match &self.features {
            Features::Fused(inputs) => FusedMlp::new(mlp, inputs).forward(),
            Features::Tensors(features) => forward(mlp, *features.clone()).transpose(),
        });
        let leaves = if matches!(self.features, Features::Fused(_)) { outputs.to_vec() } else { Vec::new() };
        let [air, logits] =
            outputs.map(|outputs| context.symmetric(outputs.clone().reshape(shape(outputs.dims()[0], size))));
        // Finer cells need more density to be opaque.
        let longest = longest(size) as f32;
        let blob = context.prior(BLOB_HEIGHT, BLOB_STEEPNESS) + (BLOB_LOG_DENSITY + (longest / 32.0).ln().max(0.0));
        let mut log_density = air + blob;
        let half_opaque = (LN_2 * longest / 2.0).ln();
        if self.is_unfading {
            log_density = context.unfading(log_density - half_opaque) + half_opaque;
        }
        let density = log_density.clamp_max(MOST_LOG_DENSITY).exp();
        let depth = density.clone() * (2.0 / longest);
        let solid = -(-depth.clone()).exp() + 1.0;

        let Some([air_hardness, block_hardness]) = self.scheme.map(|scheme| scheme.map(|each| each.at(progress)))
        else {
            let hues = sigmoid(logits);
            let tints = &palette.colours()[..palette.choices().len()];
            let [blocks, _] =
                nearest(hues.clone(), tints, Tensor::zeros([tints.len()], &context.device), context.engine);
            let blocks = where_above(&density, DENSITY_THRESHOLD, blocks);
            let opacity = solid.clone();
            return SoftGrid {
                opacity,
                solid,
                paint: hues.clone(),
                paint_mode: PaintMode::Plain,
                hues,
                probabilities: None,
                blocks,
                leaves,
            };
        };

        // Gumbel-softmax, with the hard sample forward and the soft one's gradient back.
        let mut draw = |logits: Tensor<4>| {
            let noisy = rng.as_mut().map_or(logits.clone(), |rng| self.gumbel.draw(logits.dims(), rng) + logits);
            let [_, single] = best(&noisy);
            straight_through(softmax(noisy, 0), single, 1.0)
        };
        let is_solid = draw(Tensor::cat(vec![(solid.clone() + 1e-6).log(), -depth], 0)).narrow(0, 0, 1);
        let opacity =
            (is_solid * (1.0 - AIR_OPACITY) + AIR_OPACITY) * air_hardness + solid.clone() * (1.0 - air_hardness);
        let hues = softmax(logits.clone(), 0);
        // Each of these has a channel for every block, so none is made in vain.
        let paint = match block_hardness {
            0.0 => hues.clone(),
            1.0 => draw(logits.clone()),
            share => draw(logits.clone()) * share + hues.clone() * (1.0 - share),
        };
        let blocks = where_above(&solid, 0.5, logits.inner().argmax(0).float());
        SoftGrid {
            solid,
            opacity,
            paint,
            paint_mode: PaintMode::Blend,
            probabilities: context.named(&hues),
            hues,
            blocks,
            leaves,
        }
    }

    fn backward(&self, leaves: &[Tensor<2>], gradients: &mut Gradients) {
        let Features::Fused(inputs) = &self.features else { return };
        for (mlp, outputs) in [&self.air, &self.block].into_iter().zip(leaves) {
            FusedMlp::new(mlp, inputs).backward(outputs, gradients);
        }
    }

    fn background(&self, camera: &Camera, pixels: usize) -> Option<Tensor<4>> {
        let side = BACKGROUND_SIDE;
        let directions = (0..side * side)
            .map(|pixel| unit(camera.ray((pixel % side) as f32 + 0.5, (pixel / side) as f32 + 0.5, side).direction()));
        let colours = sigmoid(forward(&self.background, encode(directions, &self.background[0].weight.val().device())));
        Some(upsample(colours.transpose().reshape([1, 3, side, side]), [pixels, 3, pixels]))
    }

    fn adam(&self) -> AdamSettings {
        AdamSettings { epsilon: 1e-12, ..AdamSettings::USUAL }
    }
}

/// `[points, FEATURES]`
fn encode(points: impl Iterator<Item = [f32; 3]>, device: &Device) -> Tensor<2> {
    let points = Vec::from_iter(points.flatten());
    let points = floats(points.clone(), [points.len() / 3, 3], device);
    let phases =
        Tensor::cat((0..OCTAVES).map(|octave| points.clone() * (FRAC_PI_2 * (1 << octave) as f32)).collect(), 1);
    Tensor::cat(vec![points, phases.clone().sin(), phases.cos()], 1)
}

fn forward(mlp: &[Linear], features: Tensor<2>) -> Tensor<2> {
    mlp[1..].iter().fold(mlp[0].forward(features), |hidden, layer| layer.forward(silu(hidden)))
}
