//! The default field. Each cell learns a free colour, and settles on the block nearest to it.
//!
//! A blend of blocks costs a channel for each, and sticks once its softmax saturates. A colour is three channels
//! however many blocks there are, and the gradient passes straight through to it, as in a VQ-VAE.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::{sigmoid, softmax};
use rayon::prelude::*;

use super::basis::Basis;
use super::{Field, Site, Soft};
use crate::dream::palette::distance;
use crate::dream::progress::Progress;
use crate::dream::render::Coat;
use crate::dream::stencil::{recombine, shape, straight_through, tabulate};
use crate::learn::{floats, to_vec};
use crate::picture::{Colour, Face};
use crate::random::Rng;

/// The height of the starting dome's centre, and its steepness.
const DOME: (f32, f32) = (-0.3, 4.0);
/// From brightness, warmth and greenness to the logits of red, green and blue. One learned unit then changes all three
/// together, as they vary in real pictures.
const TO_RGB: [f32; 9] = [1.0, 0.8, -0.4, 1.0, 0.0, 0.7, 1.0, -0.8, -0.4];
/// The opacity that hard air keeps beside a surface, so that the renderer still visits it and it can grow.
const TRACE: f32 = 0.002;
/// So many cells, or an eighth of a small box, are kept above this logit. A build that fades to air gets no gradient to
/// bring it back.
const LEAST: (usize, f32) = (164, 0.25);
/// The cost of a block that is out of the running.
const DROPPED: f32 = 1000.0;
/// What a block's logit loses for each unit of squared distance from its cell's colour.
const COLOUR_PULL: f32 = 12.0;
/// The number of steps that a preset's rate is meant for.
const USUAL_STEPS: f32 = 500.0;
/// How many cells of the surface have a say in which blocks are kept.
const VOTERS: usize = 2000;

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
    kinds: usize,
}

impl Planes {
    pub fn new(site: &Site, costs: Vec<f32>, colour_rate: f32, kinds: usize) -> Self {
        let (named, blocks) = (site.brief.rules.named.len(), costs.len());
        Self {
            solid: Basis::new(1, site),
            colour: Basis::new(3, site),
            favour: (named > 0).then(|| Basis::new(named, site)),
            costs: Param::from_tensor(floats(costs, [blocks], &site.device)),
            colour_rate,
            kinds: if site.brief.is_choosy { kinds } else { blocks },
        }
    }

    fn colours(&self, site: &Site) -> Tensor<4> {
        let learned = recombine(self.colour.values(site), TO_RGB.map(|weight| weight * self.colour_rate).into());
        let Some(start) = &site.brief.rules.start else { return sigmoid(learned) };
        let logit = |share: f32| ((share + 0.01) / (1.01 - share)).ln();
        let colour = |channel: usize, pos| {
            start[pos].map_or(0.0, |block: usize| logit(site.brief.palette.colours()[block][channel]))
        };
        sigmoid(learned + site.symmetric(tabulate(3, site.size(), &site.device, colour)))
    }

    /// The best block for each cell that `is_needed`, and the chances of the named ones.
    fn choose(
        &self,
        site: &Site,
        colours: &Tensor<4>,
        is_needed: impl Fn(usize) -> bool + Sync,
    ) -> (Vec<u8>, Option<Tensor<4>>) {
        let (named, tints, costs) = (&site.brief.rules.named, site.brief.palette.colours(), to_vec(self.costs.val()));
        let (colours, tints) = (by_cell(colours), &Vec::from_iter(tints.iter().map(weighed)));
        let plain = Vec::from_iter((0..costs.len()).filter(|block| costs[*block] < DROPPED && !named.contains(block)));
        let nearest = |(cell, &colour): (usize, &Colour)| {
            let rivals = if is_needed(cell) || !named.is_empty() { &plain[..] } else { &[] };
            let each = rivals
                .iter()
                .map(|&block| (block as u8, -COLOUR_PULL * (distance(colour, tints[block]) + costs[block])));
            each.fold((0, -DROPPED), |best, next| if next.1 > best.1 { next } else { best })
        };
        let (mut blocks, mut logits): (Vec<_>, Vec<_>) = colours.par_iter().enumerate().map(nearest).unzip();
        let Some(favour) = &self.favour else { return (blocks, None) };

        // A rule should change which block is chosen, and leave what the cell wants to look like to the guide.
        let nearness = named
            .iter()
            .flat_map(|&block| colours.iter().map(move |&colour| -COLOUR_PULL * distance(colour, tints[block])));
        let own = floats(nearness.collect(), shape(named.len(), site.size()), &site.device) + favour.values(site);
        let rest = floats(logits.clone(), shape(1, site.size()), &site.device);
        for (&block, own) in named.iter().zip(to_vec(own.clone()).chunks(blocks.len())) {
            for (cell, &logit) in own.iter().enumerate() {
                if logit > logits[cell] {
                    (blocks[cell], logits[cell]) = (block as u8, logit);
                }
            }
        }
        (blocks, Some(softmax(Tensor::cat(vec![own, rest], 0), 0).narrow(0, 0, named.len())))
    }
}

impl Field for Planes {
    fn soft(&self, site: &Site, progress: Progress, _: Option<Rng>) -> Soft {
        let logits = self.solid.values(site) + site.prior(DOME.0, DOME.1 * progress.dome());
        let lift = lift(to_vec(logits.clone()));
        let (solid, hues) = (sigmoid((logits + lift) * progress.solid_sharpness()), self.colours(site));
        let (likelihoods, settled) = (to_vec(solid.clone()), progress.settling());
        let (blocks, chances) = self.choose(site, &hues, |cell| settled > 0.0 || likelihoods[cell] > 0.5);
        let cells = site.cells(|cell| (likelihoods[cell] > 0.5).then_some(blocks[cell].into()));

        let hard = likelihoods.iter().map(|&solid| if solid > 0.5 { 1.0 } else { solid.min(TRACE) });
        let hard = floats(hard.collect(), solid.dims(), &site.device);
        let opacity = straight_through(solid.clone(), hard, progress.air_hardness()) * progress.opacity_cap();
        let (paint, coat) = if settled > 0.0 {
            let tints = site.brief.palette.colours();
            let means = (0..3).flat_map(|channel| blocks.iter().map(move |&block| tints[usize::from(block)][channel]));
            let means = floats(means.collect(), hues.dims(), &site.device);
            (straight_through(hues.clone(), means, settled), Coat::Grained(blocks, settled))
        } else {
            (hues.clone(), Coat::Plain)
        };
        Soft { solid, opacity, paint, coat, hues, chances, cells }
    }

    /// Halfway through, keeps the few blocks that serve the surface best, by adding the most useful one at
    /// a time. With a hundred to choose from, a wall would be a patchwork of near likenesses.
    fn ripen(&mut self, site: &Site, progress: Progress) {
        let mut costs = to_vec(self.costs.val());
        let mut kept = site.brief.rules.named.clone();
        let kinds = self.kinds.max(kept.len() + 1);
        if progress.block_hardness() == 0.0 || costs.iter().filter(|&&cost| cost < DROPPED).count() <= kinds {
            return;
        }
        let (Soft { cells, hues, .. }, tints) =
            (self.soft(site, progress, None), Vec::from_iter(site.brief.palette.colours().iter().map(weighed)));
        let is_open = |pos| {
            Face::ALL.iter().any(|face| cells.beside(pos, face.outwards()).is_none_or(|next| cells[next].is_none()))
        };
        let surface = cells.iter().zip(by_cell(&hues)).filter(|((pos, block), _)| block.is_some() && is_open(*pos));
        let surface = Vec::from_iter(surface.map(|(_, colour)| colour));
        let voters = Vec::from_iter(surface.iter().step_by(surface.len().div_ceil(VOTERS).max(1)));

        let mut errors = vec![DROPPED; voters.len()];
        while kept.len() < kinds {
            let with = |block: usize| {
                Vec::from_iter(
                    voters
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
        self.costs = Param::from_tensor(floats(costs, self.costs.dims(), &site.device));
    }

    /// Noise adds up as the root of the number of steps, so this keeps its total the same.
    fn pace(&self, steps: usize) -> f32 {
        (USUAL_STEPS / steps as f32).sqrt().min(2.5)
    }
}

/// What has to be added to `logits` for the sake of [`LEAST`].
fn lift(mut logits: Vec<f32>) -> f32 {
    let last = LEAST.0.min(logits.len() / 8) - 1;
    (LEAST.1 - *logits.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1).max(0.0)
}

/// Each cell's colour, [`weighed`].
fn by_cell(colours: &Tensor<4>) -> Vec<Colour> {
    to_vec(colours.clone().permute([1, 2, 3, 0])).as_chunks().0.iter().map(weighed).collect()
}

/// With hue counting for more than brightness. A cell in the shade asks for a brighter red than any block has, and the
/// nearest to that would be orange or pink.
fn weighed(colour: &Colour) -> Colour {
    let grey = colour.iter().sum::<f32>() / 3.0;
    colour.map(|channel| 0.55 * grey + 1.15 * (channel - grey))
}
