//! Finding the windows and arches of a build, by geometry alone.
//!
//! Every upright slice is searched for holes. Each hole, and each set of holes with tracery between them, is
//! scored. Of those that overlap in neighbouring slices, the best stands for the window. Each step does a
//! bounded amount of work for a cell, so the time is linear in the build's volume.

mod candidate;
mod embrasure;
mod facing;
mod features;
mod opening;
mod section;
mod sheet;
mod slanted;
mod surround;
#[cfg(test)]
mod tests;

pub use embrasure::Embrasure;
pub use facing::guess_facing;
pub use section::Axis;
pub use sheet::split_sheet;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use lancet_blocks::{Build, Direction, Region};

use self::candidate::Candidate;
use self::embrasure::{glazed_openings, with_tracery};
use self::facing::outward;
use self::features::{Contour, Features, share};
use self::opening::{Opening, openings};
use self::section::{Sections, Slice};
use self::slanted::slanted_windows;
use crate::{Design, tokenise};

const LEAST_SCORE: f32 = 0.33;
/// Most holes without glass have to be more convincing.
const LEAST_BARE_SCORE: f32 = 0.42;
/// An opening this many layers from a better one is another layer of the same window.
const SAME_WALL: isize = 2;
/// A light looks as good by itself as in its window, so the whole is taken if it has this share of a part's score.
const WHOLE_OVER_PART: f32 = 0.7;
/// A sheet of glass in a frame is a window, whatever its shape.
const GLAZED_SCORE: f32 = 0.5;
/// What an unglazed window must score to have its tracery replaced.
const SURE_SCORE: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    /// With one block of frame.
    pub region: Region,
    pub axis: Axis,
    /// The side that looks outwards.
    pub facing: Direction,
    pub is_arch: bool,
    /// Glass is proof of a window. Any other hole may be a slice through a room.
    pub is_glazed: bool,
    /// From 0 to 1.
    pub score: f32,
    /// Shared by the proposals of one [`super::Design`]. Groups count from 1, in order of their best score.
    pub group: usize,
}

impl Proposal {
    /// What its `kind` label would say.
    pub fn kind(&self) -> &'static str {
        if self.is_arch { "arch" } else { "window" }
    }

    /// Its blocks in the `build` where it was found, turned to face south.
    pub fn cut(&self, build: &Build) -> Build {
        build.cut(self.region).turned(self.facing.turns_to(Direction::South))
    }
}

/// [`find`], or a better one that knows more about buildings.
pub type Finder = fn(&Build) -> Vec<Proposal>;

/// Every occurrence, the best first.
pub fn find(build: &Build) -> Vec<Proposal> {
    find_counting(build, |_, _| ())
}

/// The same. `on_progress` is told how many slices have been searched, and of how many.
pub fn find_counting(build: &Build, on_progress: impl Fn(usize, usize) + Sync) -> Vec<Proposal> {
    let sections = [Axis::Z, Axis::X].map(|axis| Sections::new(build, axis));
    let slices = slices(&sections);
    let searched = AtomicUsize::new(0);
    let search = |&slice| {
        let found = (candidates(slice), sheets_of_glass(slice));
        on_progress(searched.fetch_add(1, Ordering::Relaxed) + 1, slices.len());
        found
    };
    let (holes, sheets): (Vec<_>, Vec<_>) = slices.par_iter().map(search).unzip();
    let best =
        with_whole_sheets(suppress_overlaps(holes.into_iter().flatten().collect()), sheets.into_iter().flatten());

    let tokens = tokenise(build);
    let propose = |(candidate, score): &(Candidate, f32)| {
        let region = candidate.region();
        let axis = candidate.slice.sections.axis;
        let facing = candidate.front().or_else(|| outward(&tokens, region, axis.sides())).unwrap_or(axis.sides()[1]);
        let [is_arch, is_glazed] = [candidate.features.is_arch(), candidate.features.is_glazed()];
        let proposal = Proposal { region, axis, facing, is_arch, is_glazed, score: *score, group: 0 };
        (proposal, candidate.design(build, region, facing))
    };
    let mut proposals: Vec<_> = best.par_iter().map(propose).collect();
    for Embrasure { region: glass, facing, .. } in slanted_windows(&tokens) {
        let region = glass.grown(1, build.size());
        let axis = if Axis::Z.sides().contains(&facing) { Axis::Z } else { Axis::X };
        let proposal =
            Proposal { region, axis, facing, is_arch: false, is_glazed: true, score: GLAZED_SCORE, group: 0 };
        proposals.retain(|(other, _)| {
            !(other.region.overlaps(glass) && glass.grown(2, build.size()).encloses(other.region))
        });
        proposals.push((proposal, Design::of(&tokenise(&proposal.cut(build)))));
    }
    proposals.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));

    let mut groups = HashMap::new();
    let grouped = |(proposal, design)| {
        let next = groups.len() + 1;
        Proposal { group: *groups.entry(design).or_insert(next), ..proposal }
    };
    proposals.into_iter().map(grouped).collect()
}

/// The opening of each glazed window, and of each unglazed one that has tracery.
pub fn embrasures(build: &Build) -> Vec<Embrasure> {
    let sections = [Axis::Z, Axis::X].map(|axis| Sections::new(build, axis));
    let tokens = &tokenise(build);
    let glazed = |slice| glazed_openings(slice).into_iter().map(move |opening| Embrasure::of(slice, &opening, tokens));
    let mut found: Vec<_> = slices(&sections).into_par_iter().flat_map_iter(glazed).collect();
    for window in slanted_windows(tokens) {
        found.retain(|step| !window.region.encloses(step.region));
        found.push(window);
    }
    let candidates = suppress_overlaps(slices(&sections).into_par_iter().flat_map_iter(candidates).collect());
    for candidate @ Candidate { slice, opening, features } in &candidates {
        let is_glazed = || found.iter().any(|own| own.region.overlaps(candidate.region().grown(1, build.size())));
        if features.is_bare_tracery() && features.score() >= SURE_SCORE && !is_glazed() {
            found.push(Embrasure::of(*slice, &with_tracery(*slice, opening), tokens));
        }
    }
    found
}

fn slices<'a>(sections: &'a [Sections<'a>]) -> Vec<Slice<'a>> {
    sections.iter().flat_map(|along| (0..along.size()[2]).map(|layer| along.slice(layer))).collect()
}

fn candidates(slice: Slice) -> Vec<Candidate> {
    let mut wholes = HashMap::<usize, f32>::new();
    let candidate = |opening: Opening| {
        let features = Features::of(&opening, &Contour::of(&opening), slice);
        let score = features.score();
        let whole = wholes.get(&opening.holes[0]).copied().unwrap_or(0.0);
        let least = if features.is_glazed() || features.is_underrated() { LEAST_SCORE } else { LEAST_BARE_SCORE };
        if score < least || score * WHOLE_OVER_PART <= whole {
            return None;
        }
        wholes.extend(opening.holes.iter().map(|&hole| (hole, score)));
        Some(Candidate { slice, opening, features })
    };
    openings(slice).into_iter().rev().filter_map(candidate).collect()
}

/// Each sheet of glass that is larger than a peephole.
fn sheets_of_glass(slice: Slice) -> Vec<Candidate> {
    let sheets = glazed_openings(slice).into_iter().filter(|opening| opening.height() > 1 && opening.spots.len() > 2);
    sheets
        .map(|opening| Candidate { slice, features: Features::of(&opening, &Contour::of(&opening), slice), opening })
        .collect()
}

/// Each with its score. A sheet of glass is added where nothing was found, or only pieces of it, such as the eye of a rose.
fn with_whole_sheets<'a>(
    found: Vec<Candidate<'a>>,
    sheets: impl Iterator<Item = Candidate<'a>>,
) -> Vec<(Candidate<'a>, f32)> {
    let mut found =
        Vec::from_iter(found.into_iter().map(|own| (own.features.score(), own)).map(|(score, own)| (own, score)));
    for sheet in sheets {
        if found.iter().all(|(own, _)| !own.overlaps(&sheet) || own.is_part_of(&sheet)) {
            let pieces = found.extract_if(.., |(own, _)| own.overlaps(&sheet));
            let score = pieces.map(|(_, score)| score).fold(GLAZED_SCORE, f32::max);
            found.push((sheet, score));
        }
    }
    found
}

/// Those that no better one overlaps in the same wall, the best first.
fn suppress_overlaps(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by(|a, b| b.features.score().total_cmp(&a.features.score()));
    let mut taken = HashSet::<_, foldhash::fast::RandomState>::default();
    candidates.retain(|candidate @ Candidate { slice, opening, .. }| {
        let axis = slice.sections.axis;
        let is_free = share(&opening.spots, |&spot| taken.contains(&(axis, slice.layer, spot))) < 0.25;
        if is_free {
            let [back, front] = [-1, 1].map(|side| candidate.reveal(side).max(SAME_WALL));
            let columns = opening.min[0]..=opening.max[0];
            let rows = opening.min[1]..=opening.max[1];
            let spots = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            taken.extend(
                spots.flat_map(|spot| (slice.layer - back..=slice.layer + front).map(move |layer| (axis, layer, spot))),
            );
        }
        is_free
    });
    candidates
}
