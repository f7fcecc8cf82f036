//! The default field. Each cell learns a free colour, and settles on the block nearest to it.
//!
//! A blend of blocks costs a channel for each, and sticks once its softmax saturates. A colour is three channels
//! however many blocks there are, and the gradient passes straight through to it, as in a VQ-VAE.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::{sigmoid, softmax};
use lancet_blocks::{Grid, Pos};
use lancet_render::Colour;
use lancet_support::random::Rng;

use super::basis::Basis;
use super::patches::{Labelling, surface};
use super::search::{DROPPED, nearest};
use super::{FieldContext, SoftGrid, VoxelField, where_above};
use crate::dream::palette::distance;
use crate::dream::render::PaintMode;
use crate::dream::schedule::RunFraction;
use crate::dream::stencil::{by_cell, dot, recombine, shape, size_of, straight_through, tabulate, to_grid};
use crate::nn::{floats, indexes, to_vec};

/// The height of the starting dome's centre, and its steepness.
const DOME_HEIGHT: f32 = -0.3;
const DOME_STEEPNESS: f32 = 4.0;
/// From brightness, warmth and greenness to the logits of red, green and blue. One learned unit then changes all three
/// together, as they vary in real pictures.
const TO_RGB: [f32; 9] = [1.0, 0.8, -0.4, 1.0, 0.0, 0.7, 1.0, -0.8, -0.4];
/// Makes hue count for more than brightness. A cell in the shade asks for a brighter red than any block has, and the
/// nearest to that would be orange or pink.
const WEIGHING: [Colour; 3] = [[0.95, -0.2, -0.2], [-0.2, 0.95, -0.2], [-0.2, -0.2, 0.95]];
/// The opacity that hard air keeps beside a surface, so that the renderer still visits it and it can grow.
const AIR_OPACITY: f32 = 0.002;
/// What a block's logit loses for each unit of squared distance from its cell's colour.
const COLOUR_PULL: f32 = 12.0;
/// The number of steps that a preset's rate is meant for.
const USUAL_STEPS: f32 = 500.0;
/// The most surface cells that are sampled to choose which blocks are kept.
const MAX_SAMPLED_CELLS: usize = 2000;

#[derive(Module, Debug)]
pub struct Planes {
    solid: Basis,
    colour: Basis,
    /// How much each cell favours each block that a rule names, whatever its colour.
    favour: Option<Basis>,
    /// What is added to each block's squared distance. It has no gradient, and is here to be checkpointed.
    costs: Param<Tensor<1>>,
    #[module(skip)]
    colour_rate: f32,
    #[module(skip)]
    cohesion: f32,
    /// How many blocks to keep, until it has done so.
    #[module(skip)]
    kinds: Option<usize>,
    /// The logits of the start's colours.
    #[module(skip)]
    start_logits: Option<Tensor<4>>,
}

impl Planes {
    pub fn new(context: &FieldContext, costs: Vec<f32>, colour_rate: f32, kinds: usize, cohesion: f32) -> Self {
        let resolved = context.resolved;
        let blocks = costs.len();
        let named = context.resolved.rules.named.len();
        let logit = |share: f32| ((share + 0.01) / (1.01 - share)).ln();
        let start_logits = resolved.rules.start.as_ref().map(|start| {
            let colour = |channel: usize, pos| {
                start[pos].map_or(0.0, |block: usize| logit(resolved.palette.colours()[block][channel]))
            };
            context.symmetric(tabulate(3, context.size(), &context.device, colour))
        });
        Self {
            solid: Basis::new(1, context),
            colour: Basis::new(3, context),
            favour: (named > 0).then(|| Basis::new(named, context)),
            costs: Param::from_tensor(floats(costs, [blocks], &context.device)),
            colour_rate,
            cohesion,
            kinds: resolved.narrows_palette.then_some(kinds.max(named + 1)),
            start_logits,
        }
    }

    fn colours(&self, context: &FieldContext) -> Tensor<4> {
        let learned = recombine(self.colour.values(context), TO_RGB.map(|weight| weight * self.colour_rate).into());
        sigmoid(self.start_logits.iter().fold(learned, |logits, start_logits| logits + start_logits.clone()))
    }

    /// The best block for each cell, and the probabilities of the named ones.
    fn choose(&self, context: &FieldContext, colours: &Tensor<4>) -> (Tensor<4>, Option<Tensor<4>>) {
        let named = &context.resolved.rules.named;
        let colours = weigh(colours);
        let tints = tints(context);
        let Some(favour) = &self.favour else {
            let [blocks, _] = nearest(colours, &tints, self.costs.val(), context.engine);
            return (blocks, None);
        };
        let device = &colours.device();
        let barred = (0..tints.len()).map(|block| if named.contains(&block) { 2.0 * DROPPED } else { 0.0 });
        let costs = self.costs.val().inner() + floats(barred.collect(), [tints.len()], device);
        let [blocks, errors] = nearest(colours.clone(), &tints, costs, context.engine);

        // A rule should change which block is chosen, and leave what the cell wants to look like to the guide.
        let error =
            |&block: &usize| (colours.clone() - floats(tints[block].into(), [3, 1, 1, 1], device)).square().sum_dim(0);
        let own = Tensor::cat(named.iter().map(error).collect(), 0) * -COLOUR_PULL + favour.values(context);
        let rest = errors * -COLOUR_PULL;
        let (best, which) = own.clone().inner().max_dim_with_indices(0);
        let favourites = indexes(named.iter().copied(), device).select(0, which.reshape([-1])).float();
        let blocks = blocks.mask_where(best.greater(rest.clone()), favourites.reshape(rest.dims()));
        (blocks, Some(softmax(Tensor::cat(vec![own, rest], 0), 0).narrow(0, 0, named.len())))
    }

    /// `blocks`, with those of the surface laid in patches.
    fn laid(
        &self,
        context: &FieldContext,
        blocks: Tensor<4>,
        solid: &Tensor<4>,
        colours: &Tensor<4>,
        cohesion: f32,
    ) -> Tensor<4> {
        let tints = tints(context);
        let costs = to_vec(self.costs.val());
        let colours = weighed_grid(colours);
        let error = |pos: Pos, block: usize| distance(colours[pos], tints[block]) + costs[block];
        let mut laid = to_grid(&blocks).map(|&block| block as usize);
        Labelling::new(&mut laid, &to_grid(solid).map(|&solid| solid > 0.5), &context.resolved.rules, error)
            .smooth(cohesion);
        floats(laid.cells().iter().map(|&block| block as f32).collect(), blocks.dims(), &blocks.device())
    }
}

impl VoxelField for Planes {
    fn soft(&self, context: &FieldContext, progress: RunFraction, _: Option<Rng>) -> SoftGrid {
        let logits = self.solid.values(context) + context.prior(DOME_HEIGHT, DOME_STEEPNESS * progress.dome());
        let solid = sigmoid(context.unfading(logits) * progress.solid_sharpness());
        let mut opacity = solid.clone();
        if progress.air_hardness() > 0.0 {
            let hard =
                solid.clone().inner().clamp_max(AIR_OPACITY).mask_fill(solid.clone().inner().greater_elem(0.5), 1.0);
            opacity = straight_through(opacity, hard, progress.air_hardness());
        }

        let hues = self.colours(context);
        let settled = progress.settling();
        let (mut blocks, probabilities) = self.choose(context, &hues);
        let cohesion = self.cohesion * progress.block_hardness();
        if cohesion > 0.0 {
            blocks = self.laid(context, blocks, &solid, &hues, cohesion);
        }
        let (paint, paint_mode) = if settled > 0.0 {
            let means = context.resolved.palette.colours();
            let means = floats(means.as_flattened().to_vec(), [means.len(), 3], &blocks.device());
            let means =
                means.select(0, blocks.clone().int().reshape([-1])).transpose().reshape(shape(3, context.size()));
            (straight_through(hues.clone(), means, settled), PaintMode::Textured(blocks.clone(), settled))
        } else {
            (hues.clone(), PaintMode::Plain)
        };
        let opacity = opacity * progress.opacity_cap();
        let blocks = where_above(&solid, 0.5, blocks);
        SoftGrid { solid, opacity, paint, paint_mode, hues, probabilities, blocks, leaves: Vec::new() }
    }

    /// Halfway through the run, greedily keeps the few blocks that best match the colours of the surface. With a
    /// hundred to choose from, a wall would be a patchwork of similar blocks.
    fn before_step(&mut self, context: &FieldContext, progress: RunFraction) {
        let Some(kinds) = self.kinds.take_if(|_| progress.block_hardness() > 0.0) else { return };
        let mut costs = to_vec(self.costs.val());
        let mut kept = context.resolved.rules.named.clone();
        if costs.iter().filter(|&&cost| cost < DROPPED).count() <= kinds {
            return;
        }
        let soft = self.soft(context, progress, None);
        let tints = tints(context);
        let hues = weighed_grid(&soft.hues);
        let surface = Vec::from_iter(surface(&soft.cells().map(Option::is_some)).into_iter().map(|pos| hues[pos]));
        let sampled = Vec::from_iter(surface.iter().step_by(surface.len().div_ceil(MAX_SAMPLED_CELLS).max(1)));

        let mut errors = vec![DROPPED; sampled.len()];
        while kept.len() < kinds {
            let with = |block: usize| {
                Vec::from_iter(
                    sampled
                        .iter()
                        .zip(&errors)
                        .map(|(&&colour, error)| error.min(distance(colour, tints[block]) + costs[block])),
                )
            };
            let trials = (0..costs.len()).filter(|block| !kept.contains(block)).map(|block| (block, with(block)));
            let total = |errors: &[f32]| errors.iter().sum::<f32>();
            let Some((block, lessened)) = trials.min_by(|a, b| total(&a.1).total_cmp(&total(&b.1))) else { break };
            kept.push(block);
            errors = lessened;
        }
        costs.iter_mut().enumerate().filter(|(block, _)| !kept.contains(block)).for_each(|(_, cost)| *cost = DROPPED);
        self.costs = Param::from_tensor(floats(costs, self.costs.dims(), &context.device));
    }

    /// Noise adds up as the root of the number of steps, so this keeps its total the same.
    fn rate_scale(&self, steps: usize) -> f32 {
        (USUAL_STEPS / steps as f32).sqrt().min(2.5)
    }
}

/// Colours in the space where they are compared, by [`WEIGHING`].
fn weigh(colours: &Tensor<4>) -> Tensor<4> {
    recombine(colours.clone().inner(), WEIGHING.as_flattened().into())
}

fn weighed_grid(colours: &Tensor<4>) -> Grid<Colour> {
    let values = to_vec(by_cell(weigh(colours)));
    Grid::from_cells(size_of(colours), values.as_chunks().0.into()).expect("there are three channels")
}

/// The colours of the blocks to choose among, in that space.
fn tints(context: &FieldContext) -> Vec<Colour> {
    let palette = &context.resolved.palette;
    palette.colours()[..palette.choices().len()].iter().map(|colour| WEIGHING.map(|row| dot(&row, colour))).collect()
}
