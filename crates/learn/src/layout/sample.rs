//! Drawing a batch from any model.

use std::collections::HashSet;

use lancet_parts::{Tokens, without_repeated_rows};
use lancet_support::random;
use rand::seq::IndexedRandom;

use super::rejection::{DrawCounts, RejectionSampler};
use super::{Draw, DrawInput, Error, Generator, KnownParts, SampleOptions, TrainingPart, WindowSpec};

/// Each sample is the best of this many draws from one spec.
const GROUP_SIZE: usize = 10;
/// The most rounds of drawing and rejecting.
const MAX_ROUNDS: usize = 16;
/// The fewest groups that a round draws.
const MIN_GROUPS: usize = 3;
/// What the temperature gains in each round after the third.
const TEMPERATURE_STEP: f32 = 0.08;
/// How often a baseline draws again before a repeat is let through.
const MAX_REDRAWS: usize = 20;

pub fn sample(
    model: &dyn Generator,
    known: &KnownParts,
    options: &SampleOptions,
) -> Result<(Vec<Tokens>, DrawCounts), Error> {
    options.check()?;
    if options.raw {
        let counts = DrawCounts { drawn: options.count, ..DrawCounts::default() };
        return Ok((raw_sample(model, known.parts(), options)?, counts));
    }
    let specs = model.specs(known.parts(), options)?;
    if !model.ranks() {
        return Ok(unranked(model, &specs, options));
    }
    let mut sampler = RejectionSampler::new(known, options);
    for round in 0..MAX_ROUNDS {
        if sampler.is_done() {
            break;
        }
        // Unless the user has set it, the temperature rises from round to round, to find new designs.
        let temperature = options.temperature.unwrap_or(1.0 + TEMPERATURE_STEP * round.saturating_sub(2) as f32);
        let first = sampler.counts.drawn / GROUP_SIZE;
        let warmer = SampleOptions { temperature: Some(temperature), ..options.clone() };
        let draws = draw(model, &specs, &warmer, first..first + sampler.missing().max(MIN_GROUPS), GROUP_SIZE);
        sampler.offer(&draws, &model.pseudo_log_likelihoods(&draws).unwrap_or_default(), GROUP_SIZE);
    }
    Ok(sampler.batch())
}

/// Every draw, as it comes. `known` are the parts that the model learned from.
pub(super) fn raw_sample(
    model: &dyn Generator,
    known: &[TrainingPart],
    options: &SampleOptions,
) -> Result<Vec<Tokens>, Error> {
    let specs = model.specs(known, options)?;
    Ok(draw(model, &specs, options, 0..options.count, 1).into_iter().map(|draw| draw.tokens).collect())
}

/// Always a whole batch: a repeat is drawn again, and in the end let through.
fn unranked(model: &dyn Generator, specs: &[WindowSpec], options: &SampleOptions) -> (Vec<Tokens>, DrawCounts) {
    let mut seen = HashSet::new();
    let mut counts = DrawCounts::default();
    let window = |number| {
        let mut input = DrawInput { spec: &specs[0], locks: None, rng: random::stream(options.seed, "sample", number) };
        for tries in 1.. {
            input.spec = specs.choose(&mut input.rng).unwrap_or(input.spec);
            let drawn = model.generate(std::slice::from_mut(&mut input), options).pop();
            counts.drawn += 1;
            // A change of height is not a new design.
            if drawn.as_ref().is_some_and(|tokens| seen.insert(without_repeated_rows(tokens))) || tries == MAX_REDRAWS {
                return drawn;
            }
            counts.repeats += 1;
        }
        None
    };
    ((0..options.count).filter_map(window).collect(), counts)
}

/// For each of `numbers`, picks one of `specs` and draws from it that many `times`.
pub(super) fn draw<'a>(
    model: &dyn Generator,
    specs: &'a [WindowSpec],
    options: &SampleOptions,
    numbers: std::ops::Range<usize>,
    times: usize,
) -> Vec<Draw<'a>> {
    let mut inputs = Vec::new();
    for number in numbers {
        let mut spec = None;
        for time in 0..times {
            let mut rng = random::stream(options.seed, "sample", number * times + time);
            let spec = *spec.get_or_insert_with(|| specs.choose(&mut rng).expect("a model offers a spec"));
            inputs.push(DrawInput {
                spec,
                locks: options.start.as_ref().map(|start| start.locks(spec.size, spec.head, &mut rng)),
                rng,
            });
        }
    }
    let drawn = model.generate(&mut inputs, options);
    inputs.iter().zip(drawn).map(|(input, tokens)| Draw { spec: input.spec, tokens }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::part::drawn;

    const HEADS: [&str; 5] = ["#F^7#", "#F.7#", "#L.J#", "#7^F#", "..#.."];

    fn window(head: &str) -> TrainingPart {
        drawn(&format!("##### {head} #...# #...# #...# #nnn#"))
    }

    /// Draws any of its heads, and likes the later ones better.
    struct Lottery(&'static [&'static str]);

    impl Generator for Lottery {
        fn specs(&self, known: &[TrainingPart], _: &SampleOptions) -> Result<Vec<WindowSpec>, Error> {
            Ok(known.iter().map(WindowSpec::of).collect())
        }

        fn generate(&self, inputs: &mut [DrawInput], _: &SampleOptions) -> Vec<Tokens> {
            inputs.iter_mut().map(|input| window(self.0.choose(&mut input.rng).unwrap()).tokens).collect()
        }

        fn pseudo_log_likelihoods(&self, draws: &[Draw]) -> Option<Vec<f32>> {
            let place = |draw: &Draw| HEADS.iter().position(|head| window(head).tokens == draw.tokens).unwrap();
            Some(draws.iter().map(|draw| 10.0 * place(draw) as f32).collect())
        }
    }

    #[test]
    fn the_unsound_repeats_and_copies_are_rejected_and_the_rest_come_best_first() {
        let options = SampleOptions { count: 5, ..SampleOptions::default() };
        let (batch, counts) = sample(&Lottery(&HEADS), &KnownParts::new(vec![window(HEADS[0])]), &options).unwrap();
        assert_eq!(batch, [3, 2, 1].map(|place| window(HEADS[place]).tokens));
        assert!(counts.unsound > 0 && counts.repeats > 0 && counts.copies > 0, "{counts}");
        assert_eq!((counts.short, counts.let_through), (2, 0));
    }

    #[test]
    fn a_model_that_makes_nothing_sound_still_fills_the_batch_and_says_so() {
        let options = SampleOptions { count: 3, ..SampleOptions::default() };
        let (batch, counts) =
            sample(&Lottery(&HEADS[4..]), &KnownParts::new(vec![window(HEADS[0])]), &options).unwrap();
        assert_eq!((batch.len(), counts.let_through), (3, 3));
        assert!(counts.warning().unwrap().contains("3 rejects"));
    }
}
