//! Rejection sampling: unsound draws, repeats and copies are dropped, and the rest are ranked.

use std::collections::HashSet;
use std::fmt;

use lancet_parts::{Design, Flaw, Tokens, tokenise};
use lancet_support::text::count;
use rayon::prelude::*;

use super::acceptance::{AcceptanceRules, own_flaws};
use super::{Draw, Keep, KnownParts, SampleOptions};

/// Sampling stops after this many draws in a row have added nothing.
const PATIENCE: usize = 400;

/// What became of the draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DrawCounts {
    pub drawn: usize,
    pub unsound: usize,
    pub repeats: usize,
    pub copies: usize,
    /// Rejects that end the batch all the same, because the model makes too little else.
    pub let_through: usize,
    /// How many fewer there are than were asked for.
    pub short: usize,
    pub has_start: bool,
}

impl fmt::Display for DrawCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { drawn, unsound, repeats, copies, .. } = *self;
        let copies = if copies == 1 { "1 copy".into() } else { format!("{copies} copies") };
        write!(f, "Of {} rejected {unsound} unsound, {} and {copies}", count(drawn, "draw"), count(repeats, "repeat"))
    }
}

impl DrawCounts {
    pub fn warning(&self) -> Option<String> {
        let (fault, remedy) = match (self.let_through, self.short) {
            (0, 0) => return None,
            (0, short) => (
                format!("the batch is {short} short, as no more new designs turned up"),
                "a higher temperature or another size",
            ),
            (rejects, _) => (
                format!("too few draws were sound and new, so the batch ends with {}", count(rejects, "reject")),
                "a size that the training parts have, more of them, or more steps",
            ),
        };
        Some(format!("{fault}. Try {}", if self.has_start { "keeping less of the drawing" } else { remedy }))
    }
}

struct ScoredDraw {
    tokens: Tokens,
    score: f32,
    is_sound: bool,
    design: Design,
}

pub struct RejectionSampler<'a> {
    known: &'a KnownParts,
    acceptance: AcceptanceRules<'a>,
    wanted: usize,
    seen: HashSet<Design>,
    chosen: Vec<ScoredDraw>,
    rejects: Vec<ScoredDraw>,
    pub counts: DrawCounts,
    /// How many had been drawn when the last was chosen.
    last_chosen_at: usize,
}

impl<'a> RejectionSampler<'a> {
    pub fn new(known: &'a KnownParts, options: &SampleOptions) -> Self {
        let mut acceptance = AcceptanceRules::of(known);
        let mut seen = HashSet::new();
        if let Some(start) = &options.start {
            let original = tokenise(&start.build);
            // A variation need be no sounder than its original, unless that is only half drawn.
            let waived = if start.keep == Keep::Blocks { Vec::new() } else { own_flaws(&original) };
            let is_variation = matches!(start.keep, Keep::AllBut(_));
            acceptance.rules.retain(|rule| !waived.contains(rule) || !is_variation && Flaw::OF_TRACERY.contains(rule));
            // The head may be what is kept.
            acceptance.compares_heads &= !matches!(start.keep, Keep::Cells(_));
            seen.insert(acceptance.design(&original));
        }
        Self {
            known,
            acceptance,
            wanted: options.count,
            seen,
            chosen: Vec::new(),
            rejects: Vec::new(),
            counts: DrawCounts { has_start: options.start.is_some(), ..DrawCounts::default() },
            last_chosen_at: 0,
        }
    }

    pub fn missing(&self) -> usize {
        self.wanted - self.chosen.len()
    }

    pub fn is_done(&self) -> bool {
        self.missing() == 0 || self.counts.drawn >= self.last_chosen_at + PATIENCE
    }

    /// Keeps the best acceptable draw in each group of `group_size`.
    pub fn offer(&mut self, draws: &[Draw], pseudo_log_likelihoods: &[f32], group_size: usize) {
        let assess = |(Draw { spec, tokens }, &score): (&Draw, &f32)| ScoredDraw {
            is_sound: self.acceptance.is_sound(tokens, spec),
            design: self.acceptance.design(tokens),
            tokens: tokens.clone(),
            score: score + self.known.prior.mean_log_count(tokens, spec),
        };
        let mut candidates: Vec<_> = draws.par_iter().zip(pseudo_log_likelihoods).map(assess).collect();
        candidates.chunks_mut(group_size).for_each(|group| group.sort_by(|a, b| b.score.total_cmp(&a.score)));
        let mut group_needs_one = false;
        for (place, candidate) in candidates.into_iter().enumerate() {
            group_needs_one |= place % group_size == 0 && self.missing() > 0;
            self.counts.drawn += 1;
            if let Some(reason) = self.rejection_count(&candidate) {
                *reason += 1;
                self.rejects.push(candidate);
            } else if std::mem::take(&mut group_needs_one) {
                self.seen.insert(candidate.design);
                self.chosen.push(candidate);
                self.last_chosen_at = self.counts.drawn;
            }
        }
    }

    /// The count to add `candidate` to, if it is rejected.
    fn rejection_count(&mut self, candidate: &ScoredDraw) -> Option<&mut usize> {
        if !candidate.is_sound {
            Some(&mut self.counts.unsound)
        } else if self.seen.contains(&candidate.design) {
            Some(&mut self.counts.repeats)
        } else {
            self.acceptance.is_copy(candidate.design).then_some(&mut self.counts.copies)
        }
    }

    /// The chosen draws, best first. A model that has run out of new designs gives fewer. One that makes too few sound
    /// draws fills the batch with rejects, which the counts record.
    pub fn batch(self) -> (Vec<Tokens>, DrawCounts) {
        let Self { wanted, mut seen, mut chosen, mut rejects, mut counts, .. } = self;
        for candidates in [&mut chosen, &mut rejects] {
            candidates.sort_by(|a, b| b.is_sound.cmp(&a.is_sound).then(b.score.total_cmp(&a.score)));
        }
        if chosen.is_empty() || counts.drawn - counts.unsound < wanted {
            let (new, old): (Vec<_>, Vec<_>) = rejects.into_iter().partition(|reject| seen.insert(reject.design));
            counts.let_through = wanted - chosen.len();
            chosen.extend(new.into_iter().chain(old).take(counts.let_through));
        }
        counts.short = wanted - chosen.len();
        (chosen.into_iter().map(|candidate| candidate.tokens).collect(), counts)
    }
}
