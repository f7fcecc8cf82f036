//! Drawing parts, many at a time: each step places one motif in every one of them.
//!
//! Motifs that are drawn far apart may not meet well. So the face is revised: it is drawn again round each motif that
//! the network finds improbable once it sees all the others.

use std::array::from_fn;
use std::cmp::Reverse;

use burn::tensor::Device;
use lancet_blocks::{Grid, Pos};
use lancet_parts::{Token, Tokens};
use lancet_support::random::{self, Rng};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::context::{Conditioning, ContextFeatures};
use super::lattice::{AIR, CELLS, MotifPlace, Symbol, UNKNOWN, symbols, tokens};
use super::network::{FusedLayout, LayoutNetwork, LogitCache};
use super::{ModelMetadata, specs};
use crate::layout::{Draw, DrawInput, Error, Generator, SampleOptions, TrainingPart, WindowSpec};
use crate::motif::{Quad, QuadVae};
use crate::nn::{Checkpoint, CheckpointError};

/// Parts that go through the network together.
const BATCH: usize = 64;
/// What a motif's logit loses for each known cell that it contradicts.
const CLASH_PENALTY: f32 = 12.0;
/// The negative log-probability of a patch that is no motif, and the most that any patch counts for.
const MAX_NEGATIVE_LOG_PROBABILITY: f32 = 12.0;
/// A motif whose logit is this far below the largest adds too little to a sum of probabilities for an `f32` to show.
const NEGLIGIBLE: f32 = 20.0;

/// How carefully a head is drawn.
#[derive(Clone, Copy)]
struct Care {
    temperature: f32,
    /// The most times that it is revised.
    revisions: usize,
    /// A motif is drawn again if it has less than this share of the likeliest one's probability.
    doubt: f32,
}

impl Care {
    const OF_LARGE_HEAD: Self = Self { temperature: 0.65, revisions: 6, doubt: 0.15 };

    fn of_small_head(temperature: f32) -> Self {
        Self { temperature, revisions: 1, doubt: 0.02 }
    }
}

pub struct AnyOrderSampler {
    metadata: ModelMetadata,
    network: FusedLayout,
    /// In ascending order.
    motifs: Vec<Quad>,
}

/// A part that is being drawn.
struct PartialPart<'a> {
    conditioning: Conditioning<'a>,
    /// What was known before it was begun.
    locks: Grid<Symbol>,
    cells: Grid<Symbol>,
    /// The places still to fill, the next one last.
    remaining: Vec<MotifPlace>,
    care: Care,
    /// How many revisions in a row have found nothing to doubt.
    clean_revisions: usize,
    rng: &'a mut Rng,
}

impl PartialPart<'_> {
    /// Puts the places of these `layers` in random order, those next to the face first. A place and its mirror image
    /// follow each other, in either order.
    fn schedule(&mut self, layers: impl Iterator<Item = usize>) {
        let &WindowSpec { size, face, .. } = self.conditioning.spec;
        let shift = self.rng.random_range(0..2_i32) as isize;
        let places = layers.flat_map(|layer| MotifPlace::all(size, layer, shift));
        let mut places = Vec::from_iter(places.map(|place| MotifPlace { is_left: self.rng.random(), ..place }));
        places.shuffle(self.rng);
        places.sort_by_key(|place| Reverse(place.layer.abs_diff(face)));
        self.remaining = places.into_iter().flat_map(|place| [place, place.mirror_image()]).collect();
    }

    /// Forgets what was drawn at `place` and next to it, on both sides.
    fn reopen(&mut self, place: MotifPlace) {
        let offsets = (-1..=2).flat_map(|down| (-1..=2).map(move |out| [out, down]));
        let size = self.cells.size();
        for pos in offsets.flat_map(|offset| [place, place.mirror_image()].map(|own| own.cell(size, offset))).flatten()
        {
            self.cells[pos] = self.locks[pos];
        }
    }
}

/// The places of the face, down to the first row of the lights.
fn head_places(spec: &WindowSpec, shift: isize) -> impl Iterator<Item = MotifPlace> + use<> {
    let rows = spec.head.map_or(spec.size[1], |head| head + 1) as isize;
    MotifPlace::all(spec.size, spec.face, shift).filter(move |place| place.row < rows)
}

/// What the network sees of `cells` when `place` and its mirror image are hidden.
fn context_without(conditioning: Conditioning, cells: &Grid<Symbol>, place: MotifPlace) -> ContextFeatures {
    let hidden = [place, place.mirror_image()].map(|place| CELLS.map(|offset| place.cell(cells.size(), offset)));
    conditioning.context(place, |pos| if hidden.as_flattened().contains(&Some(pos)) { UNKNOWN } else { cells[pos] })
}

impl AnyOrderSampler {
    pub(super) fn new(metadata: ModelMetadata, network: &LayoutNetwork, motifs: Vec<Quad>) -> Self {
        Self { network: FusedLayout::new(network, &motifs), metadata, motifs }
    }

    pub fn load(checkpoint: &Checkpoint, device: &Device) -> Result<Self, CheckpointError> {
        let metadata = ModelMetadata::of(checkpoint)?;
        let motifs = QuadVae::load(&metadata.config.motifs.network, checkpoint, device)?.motifs();
        let mut network = LayoutNetwork::new(
            &metadata.config.layout,
            &mut random::stream(0, "replaced by the checkpoint", 0),
            device,
        );
        checkpoint.fill_module(LayoutNetwork::NAME, &mut network)?;
        Ok(Self::new(metadata, &network, motifs))
    }

    fn conditioning<'a>(&self, spec: &'a WindowSpec) -> Conditioning<'a> {
        Conditioning {
            spec,
            head: spec.head,
            style: self.metadata.style_input(spec.style.as_ref()),
            is_tuned: self.metadata.is_tuned,
        }
    }

    /// A token that the model has never met is shown to it as the nearest that it has.
    fn stand_in(&self, token: Token) -> Symbol {
        let symbol = token.index() as Symbol;
        match self.motifs.as_flattened().contains(&symbol) {
            true => symbol,
            false if token.is_open() => AIR,
            false => Token::Full.index() as Symbol,
        }
    }

    fn partial<'a>(&self, DrawInput { spec, locks, rng }: &'a mut DrawInput) -> PartialPart<'a> {
        let stand_ins = Token::ALL.map(|token| self.stand_in(token));
        let symbol = |pos: Pos| Some(stand_ins[locks.as_ref()?[pos]?.index()]);
        let setting_out = if locks.is_some() { &[] } else { &spec.setting_out[..] };
        let mut locks = Grid::from_fn(spec.size, |pos| symbol(pos).unwrap_or(UNKNOWN));
        let [_, height, depth] = spec.size;
        for &([x, row], token) in setting_out {
            locks[[x, height - 1 - row, depth - 1 - spec.face]] = stand_ins[token.index()];
        }
        PartialPart {
            conditioning: self.conditioning(spec),
            cells: locks.clone(),
            locks,
            remaining: Vec::new(),
            care: self.care(spec),
            clean_revisions: 0,
            rng,
        }
    }

    /// The face comes first, as the other layers follow it.
    fn draw(&self, partials: &mut [PartialPart], options: &SampleOptions) {
        let cache = &mut LogitCache::new(&self.network);
        for revision in 0..=Care::OF_LARGE_HEAD.revisions {
            if revision > 0 {
                self.reopen_doubtful(partials, revision, options, cache);
            }
            for partial in partials.iter_mut().filter(|partial| partial.clean_revisions == 0) {
                partial.schedule([partial.conditioning.spec.face].into_iter());
            }
            self.fill_all(partials, options, cache);
        }
        for partial in partials.iter_mut() {
            let &WindowSpec { size, face, .. } = partial.conditioning.spec;
            partial.schedule((0..size[2]).filter(|&layer| layer != face));
        }
        self.fill_all(partials, options, cache);
    }

    /// The places move by a row from one revision to the next, and a face that has passed both ways is not
    /// looked at again. A higher temperature lets more pass.
    fn reopen_doubtful(
        &self,
        partials: &mut [PartialPart],
        revision: usize,
        options: &SampleOptions,
        cache: &mut LogitCache,
    ) {
        let mut due = Vec::new();
        for (index, partial) in partials.iter_mut().enumerate() {
            partial.clean_revisions += 1;
            if partial.clean_revisions > 2 || revision > partial.care.revisions {
                continue;
            }
            let places = head_places(partial.conditioning.spec, revision as isize % 2);
            due.extend(
                places.filter(|place| place.quad(&partial.locks).contains(&UNKNOWN)).map(|place| (index, place)),
            );
        }
        let context = |&(index, place): &(usize, MotifPlace)| {
            context_without(partials[index].conditioning, &partials[index].cells, place)
        };
        let logits = cache.logits(&Vec::from_iter(due.iter().map(context)));
        let leniency = options.temperature.unwrap_or(1.0).max(1.0).powi(2);
        let is_doubtful = |&(&(index, place), logits): &(&(usize, MotifPlace), &[f32])| {
            let PartialPart { cells, locks, care, .. } = &partials[index];
            let known = place.quad(locks);
            let is_possible =
                |motif: &Quad| known.iter().zip(motif).all(|(known, own)| [UNKNOWN, *own].contains(known));
            let Ok(drawn) = self.motifs.binary_search(&place.quad(cells)) else { return true };
            let margin = leniency * care.doubt.ln();
            logits.iter().zip(&self.motifs).any(|(logit, motif)| logit + margin > logits[drawn] && is_possible(motif))
        };
        let doubtful = Vec::from_iter(due.iter().zip(logits).filter(is_doubtful));
        for (&(index, place), _) in doubtful {
            partials[index].reopen(place);
            partials[index].clean_revisions = 0;
        }
    }

    fn fill_all(&self, partials: &mut [PartialPart], options: &SampleOptions, cache: &mut LogitCache) {
        loop {
            let next = |partial: &mut PartialPart| {
                std::iter::from_fn(|| partial.remaining.pop())
                    .find(|place| place.quad(&partial.cells).contains(&UNKNOWN))
            };
            let due = Vec::from_iter(partials.iter_mut().filter_map(|partial| Some((next(partial)?, partial))));
            if due.is_empty() {
                return;
            }
            let contexts = Vec::from_iter(
                due.iter().map(|(place, partial)| partial.conditioning.context(*place, |pos| partial.cells[pos])),
            );
            for ((place, partial), logits) in due.into_iter().zip(cache.logits(&contexts)) {
                let motif = self.choose(logits, place, partial, options);
                place.fill(&mut partial.cells, motif);
                if options.mirror {
                    let drawn = place.quad(&partial.cells);
                    place.mirror_image().fill(&mut partial.cells, drawn);
                }
            }
        }
    }

    fn care(&self, spec: &WindowSpec) -> Care {
        let small = Care::of_small_head(self.metadata.config.layout.temperature);
        if spec.has_small_head() { small } else { Care::OF_LARGE_HEAD }
    }

    fn choose(&self, logits: &[f32], place: MotifPlace, partial: &mut PartialPart, options: &SampleOptions) -> Quad {
        let temperature = partial.care.temperature * options.temperature.unwrap_or(1.0);
        let penalties = clash_penalties(place, &partial.cells, options.mirror);
        let penalised = |(logit, motif): (&f32, &Quad)| {
            logit / temperature - (0..4).map(|cell| penalties[cell][usize::from(motif[cell])]).sum::<f32>()
        };
        let logits = Vec::from_iter(logits.iter().zip(&self.motifs).map(penalised));
        let best = largest(&logits);
        let threshold = best + self.metadata.config.layout.min_p.ln();
        let likely = logits.iter().zip(&self.motifs).filter(|(logit, _)| **logit >= threshold);
        let mut likely = Vec::from_iter(likely.map(|(logit, &motif)| ((logit - best).exp(), motif)));
        likely.sort_by(|a, b| b.0.total_cmp(&a.0));
        likely.truncate(options.top_k.unwrap_or(usize::MAX));
        let mut left = partial.rng.random::<f32>() * likely.iter().map(|(probability, _)| probability).sum::<f32>();
        let drawn = likely.iter().find(|(probability, _)| {
            left -= probability;
            left <= 0.0
        });
        drawn.or(likely.first()).map_or(self.motifs[0], |&(_, motif)| motif)
    }

    /// The mean log-probability of each motif of the head, given all other cells but its mirror image's.
    fn pseudo_log_likelihood(&self, Draw { spec, tokens }: &Draw, cache: &mut LogitCache) -> f32 {
        let cells = symbols(tokens);
        let places = Vec::from_iter((0..2).flat_map(|shift| head_places(spec, shift)));
        let conditioning = self.conditioning(spec);
        let context = |&place: &MotifPlace| context_without(conditioning, &cells, place);
        let logits = cache.logits(&Vec::from_iter(places.iter().map(context)));
        let log_probability = |(place, logits): (&MotifPlace, &[f32])| {
            let motif = self.motifs.binary_search(&place.quad(&cells));
            motif.map_or(f32::MIN, |motif| log_softmax(logits, motif)).max(-MAX_NEGATIVE_LOG_PROBABILITY)
        };
        places.iter().zip(logits).map(log_probability).sum::<f32>() / places.len() as f32
    }
}

/// For each cell of `place` and each token, what a motif loses for having that token there.
fn clash_penalties(place: MotifPlace, cells: &Grid<Symbol>, forces_symmetry: bool) -> [[f32; Token::COUNT]; 4] {
    let known = place.quad(cells);
    let is_on_axis = |cell: usize| place.is_on_axis(cells.size()) && CELLS[cell][0] == 0;
    let clashes = |cell: usize, token: usize| match known[cell] {
        UNKNOWN => forces_symmetry && is_on_axis(cell) && Token::ALL[token].mirrored() != Token::ALL[token],
        known => usize::from(known) != token,
    };
    from_fn(|cell| from_fn(|token| if clashes(cell, token) { CLASH_PENALTY } else { 0.0 }))
}

fn largest(logits: &[f32]) -> f32 {
    logits.iter().copied().fold(f32::MIN, f32::max)
}

/// Of the logit at `index`.
fn log_softmax(logits: &[f32], index: usize) -> f32 {
    let best = largest(logits);
    let others = logits.iter().map(|logit| logit - best).filter(|&logit| logit > -NEGLIGIBLE);
    logits[index] - best - others.map(f32::exp).sum::<f32>().ln()
}

impl Generator for AnyOrderSampler {
    fn specs(&self, known: &[TrainingPart], options: &SampleOptions) -> Result<Vec<WindowSpec>, Error> {
        specs::specs(known, &self.metadata.styles, options)
    }

    fn generate(&self, inputs: &mut [DrawInput], options: &SampleOptions) -> Vec<Tokens> {
        let mut partials = Vec::from_iter(inputs.iter_mut().map(|input| self.partial(input)));
        partials.par_chunks_mut(BATCH).for_each(|partials| self.draw(partials, options));
        let drawn = Vec::from_iter(partials.iter().map(|partial| tokens(&partial.cells)));
        let with_locks = |(drawn, input): (Tokens, &mut DrawInput)| match &input.locks {
            Some(locks) => Grid::from_fn(drawn.size(), |pos| locks[pos].unwrap_or(drawn[pos])),
            None => drawn,
        };
        drawn.into_iter().zip(inputs).map(with_locks).collect()
    }

    fn pseudo_log_likelihoods(&self, draws: &[Draw]) -> Option<Vec<f32>> {
        let score = |draws: &[Draw]| {
            let mut cache = LogitCache::new(&self.network);
            Vec::from_iter(draws.iter().map(|draw| self.pseudo_log_likelihood(draw, &mut cache)))
        };
        Some(draws.par_chunks(BATCH).flat_map_iter(score).collect())
    }
}
