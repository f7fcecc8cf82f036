//! Drawing a batch from any model: rejecting what is no use, and putting the best first.

use std::collections::HashSet;
use std::fmt;

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::standard::{Standard, own_flaws};
use super::start::Locks;
use super::{Error, Generator, Keep, Mould, Specimen, Start};
use crate::dataset::MAX_SIZE;
use crate::learn::{OutOfRange, within};
use crate::random::{self, Rng};
use crate::text::count;
use crate::window::Tokens;

pub const MAX_COUNT: usize = 10_000;
pub const TEMPERATURES: std::ops::RangeInclusive<f32> = 0.1..=10.0;
/// Each sample is the best of so many draws from one mould.
const CHOICES: usize = 4;
/// Drawing ends after so many rounds, or after so many draws in a row that were of no use.
const ROUNDS: usize = 12;
const PATIENCE: usize = 96;

/// What is left open is taken from the parts that the model learned from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub count: usize,
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub lights: Option<usize>,
    pub depth: Option<usize>,
    pub style: Option<String>,
    /// Choose among this many of the likeliest motifs, instead of the preset's number.
    pub top_k: Option<usize>,
    /// Below 1 the likeliest motifs gain, and above it the others.
    pub temperature: Option<f32>,
    /// Keep every draw as it comes.
    pub raw: bool,
    /// Copy one half to the other, instead of leaving symmetry to the model.
    pub mirror: bool,
    /// Its box takes the place of the width, the height and the depth.
    pub start: Option<Start>,
    pub seed: u64,
}

impl Request {
    /// The limits that hold for every model.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("count", self.count, 1..=MAX_COUNT)?;
        self.lights.map_or(Ok(()), |lights| within("lights", lights, 1..=(MAX_SIZE[0] - 1) / 2))?;
        self.top_k.map_or(Ok(()), |top_k| within("top-k", top_k, 1..=1024))?;
        if let Some(Start { keep: Keep::AllBut(share), .. }) = self.start {
            within("vary", share, 0.1..=1.0)?;
        }
        self.temperature.map_or(Ok(()), |heat| within("temperature", heat, TEMPERATURES))
    }
}

/// One part for a model to draw.
pub struct Order<'a> {
    pub mould: &'a Mould,
    pub locks: Option<Locks>,
    pub rng: Rng,
}

pub struct Draw<'a> {
    pub mould: &'a Mould,
    pub tokens: Tokens,
}

/// What became of the draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub drawn: usize,
    pub unsound: usize,
    pub repeats: usize,
    pub copies: usize,
    /// Rejects that end the batch all the same, because the model makes too little else.
    pub let_through: usize,
    /// How many fewer there are than were asked for.
    pub short: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { drawn, unsound, repeats, copies, .. } = *self;
        let copies = if copies == 1 { "1 copy".into() } else { format!("{copies} copies") };
        write!(f, "Of {} rejected {unsound} unsound, {} and {copies}", count(drawn, "draw"), count(repeats, "repeat"))
    }
}

impl Tally {
    pub fn warning(&self) -> Option<String> {
        match (self.let_through, self.short) {
            (0, 0) => None,
            (0, short) => Some(format!(
                "the batch is {short} short, as no more new designs turned up. Try a higher temperature or another size"
            )),
            (rejects, _) => Some(format!(
                "too few draws were sound and new, so the batch ends with {}. \
                 Try a size that the training parts have, more of them, or more steps",
                count(rejects, "reject")
            )),
        }
    }
}

/// `known` are the parts that the model learned from.
pub fn sample(model: &dyn Generator, known: &[Specimen], request: &Request) -> Result<(Vec<Tokens>, Tally), Error> {
    request.check()?;
    let moulds = model.moulds(known, request)?;
    if request.raw {
        let draws = draw(model, &moulds, request, 0..request.count, 1);
        return Ok((
            draws.into_iter().map(|draw| draw.tokens).collect(),
            Tally { drawn: request.count, ..Tally::default() },
        ));
    }

    let (mut standard, mut seen) = (Standard::of(known), HashSet::new());
    if let Some(start @ Start { keep: Keep::AllBut(_), .. }) = &request.start {
        // A variation need be no sounder than its original, and must differ from it.
        let original = start.specimen().tokens;
        standard.rules.retain(|rule| !own_flaws(&original).contains(rule));
        seen.insert(standard.design(&original));
    }
    let (mut chosen, mut rejects, mut tally) = (Vec::new(), Vec::new(), Tally::default());
    let mut last_use = 0;
    for _ in 0..ROUNDS {
        let (first, missing) = (tally.drawn / CHOICES, request.count - chosen.len());
        if missing == 0 || tally.drawn >= last_use + PATIENCE {
            break;
        }
        let draws = draw(model, &moulds, request, first..first + missing.max(2), CHOICES);
        let merits = model.merits(&draws);
        let judge = |(draw, merit): (Draw, f32)| {
            (merit, standard.is_sound(&draw.tokens, draw.mould), standard.design(&draw.tokens), draw.tokens)
        };
        let mut judged: Vec<_> = draws.into_par_iter().zip(merits).map(judge).collect();
        for rivals in judged.chunks_mut(CHOICES) {
            rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut is_open = chosen.len() < request.count;
            for (merit, is_sound, design, tokens) in rivals.iter().cloned() {
                tally.drawn += 1;
                let reason = match () {
                    () if !is_sound => &mut tally.unsound,
                    () if seen.contains(&design) => &mut tally.repeats,
                    () if standard.is_copy(design) => &mut tally.copies,
                    () => {
                        if std::mem::take(&mut is_open) {
                            seen.insert(design);
                            chosen.push((merit, tokens));
                            last_use = tally.drawn;
                        }
                        continue;
                    }
                };
                *reason += 1;
                rejects.push((is_sound, merit, design, tokens));
            }
        }
    }

    chosen.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut batch = Vec::from_iter(chosen.into_iter().map(|(_, tokens)| tokens));
    // A model that has run out of designs gives fewer. One that cannot make the thing at all shows what it does make.
    if batch.is_empty() || tally.drawn - tally.unsound < request.count {
        rejects.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let (new, old): (Vec<_>, Vec<_>) = rejects.into_iter().partition(|(_, _, design, _)| seen.insert(*design));
        tally.let_through = request.count - batch.len();
        batch.extend(new.into_iter().chain(old).map(|(.., tokens)| tokens).take(tally.let_through));
    }
    tally.short = request.count - batch.len();
    Ok((batch, tally))
}

/// For each of `numbers`, so many `times` from one of `moulds`.
pub(super) fn draw<'a>(
    model: &dyn Generator,
    moulds: &'a [Mould],
    request: &Request,
    numbers: std::ops::Range<usize>,
    times: usize,
) -> Vec<Draw<'a>> {
    let mut orders = Vec::new();
    for number in numbers {
        let mut mould = None;
        for time in 0..times {
            let mut rng = random::stream(request.seed, "sample", number * times + time);
            let mould = *mould.get_or_insert_with(|| moulds.choose(&mut rng).expect("a model offers a mould"));
            orders.push(Order { mould, locks: request.start.as_ref().map(|start| start.locks(mould, &mut rng)), rng });
        }
    }
    let drawn = model.generate(&mut orders, request);
    orders.iter().zip(drawn).map(|(order, tokens)| Draw { mould: order.mould, tokens }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::specimen::drawn;

    const HEADS: [&str; 5] = ["#F^7#", "#F.7#", "#L.J#", "#7^F#", "..#.."];

    fn window(head: &str) -> Specimen {
        drawn(&format!("##### {head} #...# #...# #...# #nnn#"))
    }

    /// Draws any of its heads, and likes the later ones better.
    struct Lottery(&'static [&'static str]);

    impl Generator for Lottery {
        fn moulds(&self, known: &[Specimen], _: &Request) -> Result<Vec<Mould>, Error> {
            Ok(known.iter().map(Mould::of).collect())
        }

        fn generate(&self, orders: &mut [Order], _: &Request) -> Vec<Tokens> {
            orders.iter_mut().map(|order| window(self.0.choose(&mut order.rng).unwrap()).tokens).collect()
        }

        fn merits(&self, draws: &[Draw]) -> Vec<f32> {
            let place = |draw: &Draw| HEADS.iter().position(|head| window(head).tokens == draw.tokens).unwrap();
            draws.iter().map(|draw| place(draw) as f32).collect()
        }
    }

    #[test]
    fn the_unsound_repeats_and_copies_are_rejected_and_the_rest_come_best_first() {
        let request = Request { count: 5, ..Request::default() };
        let (batch, tally) = sample(&Lottery(&HEADS), &[window(HEADS[0])], &request).unwrap();
        assert_eq!(batch, [3, 2, 1].map(|place| window(HEADS[place]).tokens));
        assert!(tally.unsound > 0 && tally.repeats > 0 && tally.copies > 0, "{tally}");
        assert_eq!((tally.short, tally.let_through), (2, 0));
    }

    #[test]
    fn a_model_that_makes_nothing_sound_still_fills_the_batch_and_says_so() {
        let request = Request { count: 3, ..Request::default() };
        let (batch, tally) = sample(&Lottery(&HEADS[4..]), &[window(HEADS[0])], &request).unwrap();
        assert_eq!((batch.len(), tally.let_through), (3, 3));
        assert!(tally.warning().unwrap().contains("3 rejects"));
    }
}
