//! What a model has drawn.

use lancet_blocks::Build;
use lancet_learn::layout::DrawCounts;
use lancet_parts::dataset::NamedBuild;
use lancet_support::text::ascii_slug;

use crate::window_model::{ModelUsed, Neighbour};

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
