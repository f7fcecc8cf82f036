//! Finding the windows and arches of a build, by geometry alone.
//!
//! Every upright slice is searched for holes. Each hole, and each set of holes with tracery between them, is
//! scored. Of those that overlap in neighbouring slices, the best stands for the window. Each step does a
//! bounded amount of work for a cell, so the time is linear in the build's volume.

mod evidence;
mod opening;
mod section;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

pub use section::Axis;

use self::evidence::{Evidence, Outline, share};
use self::opening::{Opening, openings};
use self::section::{Cell, Sections, Slice, Spot};
use super::facing::outward;
use super::{Design, tokenise};
use crate::block::{BlockState, Build, Direction, Region};

const LEAST_SCORE: f32 = 0.33;
/// An opening this many layers from a better one is another layer of the same window.
const SAME_WALL: isize = 2;
/// A frame that goes on for this many layers is a passage.
const THICKEST_WALL: isize = 6;
/// A light looks as good by itself as in its window, so the whole is taken if it has this share of a part's score.
const WHOLE_OVER_PART: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    /// With one block of frame.
    pub region: Region,
    pub axis: Axis,
    /// The side that looks outwards.
    pub facing: Direction,
    pub is_arch: bool,
    /// From 0 to 1.
    pub score: f32,
    /// Shared by the proposals of one [`Design`]. Groups count from 1, in order of their best score.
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

struct Candidate<'a> {
    slice: Slice<'a>,
    opening: Opening,
    evidence: Evidence,
}

/// Every occurrence, the best first.
pub fn find(build: &Build) -> Vec<Proposal> {
    let sections = [Axis::Z, Axis::X].map(|axis| Sections::new(build, axis));
    let slices = Vec::from_iter(sections.iter().flat_map(|along| (0..along.size()[2]).map(|layer| along.slice(layer))));
    let candidates = slices.into_par_iter().flat_map_iter(candidates).collect();

    let tokens = tokenise(build);
    let propose = |candidate: &Candidate| {
        let (region, axis) = (candidate.region(), candidate.slice.sections.axis);
        let (is_arch, score) = (candidate.evidence.is_arch(), candidate.evidence.score());
        let facing = outward(&tokens, region, axis.sides()).unwrap_or(axis.sides()[1]);
        let proposal = Proposal { region, axis, facing, is_arch, score, group: 0 };
        (proposal, candidate.design(build, &proposal))
    };
    let proposals: Vec<_> = winners(candidates).par_iter().map(propose).collect();

    let mut groups = HashMap::new();
    let grouped = |(proposal, design)| {
        let next = groups.len() + 1;
        Proposal { group: *groups.entry(design).or_insert(next), ..proposal }
    };
    proposals.into_iter().map(grouped).collect()
}

fn candidates(slice: Slice) -> Vec<Candidate> {
    let mut wholes = HashMap::<usize, f32>::new();
    let weigh = |opening: Opening| {
        let evidence = Evidence::of(&opening, &Outline::of(&opening), slice);
        let (score, whole) = (evidence.score(), wholes.get(&opening.holes[0]).copied().unwrap_or(0.0));
        if score < LEAST_SCORE || score * WHOLE_OVER_PART <= whole {
            return None;
        }
        wholes.extend(opening.holes.iter().map(|&hole| (hole, score)));
        Some(Candidate { slice, opening, evidence })
    };
    openings(slice).into_iter().rev().filter_map(weigh).collect()
}

/// Those that no better one overlaps in the same wall, the best first.
fn winners(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by(|a, b| b.evidence.score().total_cmp(&a.evidence.score()));
    let mut taken = HashSet::<_, foldhash::fast::RandomState>::default();
    candidates.retain(|candidate @ Candidate { slice, opening, .. }| {
        let axis = slice.sections.axis;
        let is_free = share(&opening.spots, |&spot| taken.contains(&(axis, slice.layer, spot))) < 0.25;
        if is_free {
            let [back, front] = [-1, 1].map(|side| candidate.reveal(side).max(SAME_WALL));
            let (columns, rows) = (opening.min[0]..=opening.max[0], opening.min[1]..=opening.max[1]);
            let spots = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            taken.extend(
                spots.flat_map(|spot| (slice.layer - back..=slice.layer + front).map(move |layer| (axis, layer, spot))),
            );
        }
        is_free
    });
    candidates
}

impl Candidate<'_> {
    /// The opening with a block of frame round it, and the layers next to it that dress it.
    fn region(&self) -> Region {
        let Self { slice, opening: Opening { min, max, .. }, .. } = self;
        // Stairs, slabs and bars that have something on top of them are still part of the head.
        let middle = |row| slice.at([min[0].midpoint(max[0]), row]);
        let hollow = (max[1] + 1..).take(2).take_while(|&row| middle(row).is_slight() && !middle(row + 1).is_empty());

        let [back, front] = [-1, 1].map(|side| self.reveal(side));
        // A sill may step down on its way out.
        let has_step =
            (-back..=front).any(|layers| self.has_sill(layers, 2) && !self.has_sill(layers, 1) && self.has_sill(0, 1));
        let low = [min[0] - 1, min[1] - 1 - isize::from(has_step), slice.layer - back];
        let high = [max[0] + 1, max[1] + 1 + hollow.count() as isize, slice.layer + front];
        let (axis, size) = (slice.sections.axis, slice.sections.size());
        let inside = |corner: [isize; 3]| axis.swap([0, 1, 2].map(|n| corner[n].clamp(0, size[n] - 1) as usize));
        Region { min: inside(low), max: inside(high) }
    }

    /// How many layers to one `side` belong to it: the thickness of its wall, or else one that dresses it.
    fn reveal(&self, side: isize) -> isize {
        let (Self { slice, opening, .. }, frame) = (self, Outline::of(&self.opening).frame);
        let across = |layers, cell| share(&opening.spots, |&spot| slice.beyond(side * layers).at(spot) == cell);
        // Where stairs round off the head in one layer, the next may be a block higher.
        let goes_on = |layer: Slice, spot @ [column, row]: Spot| {
            !layer.at(spot).is_clear() || slice.at(spot).is_slight() && !layer.at([column, row + 1]).is_clear()
        };
        let framed = |layers| share(&frame, |&spot| goes_on(slice.beyond(side * layers), spot));
        match (1..=THICKEST_WALL).find(|&layers| framed(layers) < 0.6 || across(layers, Cell::Solid) > 0.5) {
            Some(end) if end > 1 => end - 1,
            _ if across(1, Cell::Solid) > 0.5 => 0,
            _ => isize::from(across(1, Cell::Glass) > 0.3 || self.has_sill(side, 1) || framed(1) > 0.4),
        }
    }

    /// Whether stairs run along it, `layers` beyond it and `rows` below.
    fn has_sill(&self, layers: isize, rows: isize) -> bool {
        let Opening { min, max, .. } = self.opening;
        share(min[0]..=max[0], |column| self.slice.beyond(layers).at([column, min[1] - rows]) == Cell::Moulding) > 0.5
    }

    /// Of its own layer, and of the others only what lies across the opening: floors and eaves differ between repeats.
    fn design(&self, build: &Build, proposal: &Proposal) -> Design {
        let (axis, region) = (proposal.axis, proposal.region);
        let own = Build::from_fn(region.size(), |pos| {
            let [column, row, layer] = axis.swap(region.locate(pos)).map(usize::cast_signed);
            let is_across = [0, 1]
                .into_iter()
                .zip([column, row])
                .all(|(n, place)| (self.opening.min[n]..=self.opening.max[n]).contains(&place));
            if layer == self.slice.layer || is_across { build[region.locate(pos)].clone() } else { BlockState::air() }
        });
        Design::of(&tokenise(&own.turned(proposal.facing.turns_to(Direction::South))))
    }
}
