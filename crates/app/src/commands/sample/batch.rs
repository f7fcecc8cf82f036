//! What a model has drawn.

use std::collections::HashSet;

use lancet_blocks::Build;
use lancet_learn::layout::{DrawCounts, SampleOptions};
use lancet_parts::dataset::NamedBuild;
use lancet_parts::{Design, tokenise};
use lancet_support::random;
use lancet_support::text::ascii_slug;
use rand::RngExt;
use rayon::prelude::*;

use crate::window_model::{Draws, ModelUsed, Neighbour};

/// [`first_sound`] stops after this many draws in a row have added nothing.
const PATIENCE: usize = 24;

#[derive(Clone)]
pub struct Sample {
    /// It is named for its kind. Its author is Lancet, with the builders of the window that it started from.
    pub part: NamedBuild,
    /// If it was asked for.
    pub nearest: Option<Neighbour>,
}

impl Sample {
    pub(super) fn new(build: Build, kind: &str, author: Option<String>) -> Self {
        Self { part: NamedBuild::part(file_name(kind), build, author), nearest: None }
    }
}

pub(super) fn file_name(kind: &str) -> String {
    ascii_slug(kind, "part")
}

/// The first parts that `draw` gives, from one seed after another, that are sound and repeat no design.
pub(super) fn first_sound(
    options: &SampleOptions,
    draw: impl Fn(u64) -> Build + Sync,
    is_sound: impl Fn(&Build) -> bool,
) -> Draws {
    let mut draws = Draws { accepted: Vec::new(), rejects: Vec::new(), counts: DrawCounts::default() };
    let mut seen = HashSet::new();
    let mut last_accepted_at = 0;
    while draws.accepted.len() < options.count && draws.counts.drawn < last_accepted_at + PATIENCE {
        let numbers = draws.counts.drawn..draws.counts.drawn + options.count - draws.accepted.len();
        let seed = |number| random::stream(options.seed, "sample", number).random();
        for build in Vec::from_par_iter(numbers.into_par_iter().map(|number| draw(seed(number)))) {
            draws.counts.drawn += 1;
            if !options.raw && !is_sound(&build) {
                draws.counts.unsound += 1;
            } else if !options.raw && !seen.insert(Design::of(&tokenise(&build))) {
                draws.counts.repeats += 1;
            } else {
                draws.accepted.push(build);
                last_accepted_at = draws.counts.drawn;
            }
        }
    }
    draws
}

pub struct SampleBatch {
    pub model: ModelUsed,
    pub seed: u64,
    /// The best first. There is at least one, and none is a reject.
    pub samples: Vec<Sample>,
    pub counts: DrawCounts,
    pub is_raw: bool,
    /// How many were wanted.
    pub(super) wanted: usize,
}

impl SampleBatch {
    /// What became of the draws, for people.
    pub fn verdict(&self) -> String {
        if self.is_raw { "Raw: every draw, as it came".into() } else { self.counts.to_string() }
    }

    /// A warning, if there are fewer than were wanted.
    pub fn shortfall(&self) -> Option<String> {
        let remedy = if self.counts.has_start { "keeping less of the drawing" } else { "another size or temperature" };
        let missing = Some(self.wanted.saturating_sub(self.samples.len())).filter(|&missing| missing > 0)?;
        Some(format!("the batch is {missing} short, as too few draws were sound and new. Try {remedy}"))
    }
}
