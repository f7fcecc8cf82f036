//! What it costs to repeat or leave out slices, in a band of rows: the whole build, its walls, or its roof.
//!
//! Costs are in units of the mass of a usual slice of the whole build, so those of two bands can be added.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::slices::{Slices, Tally};

/// The widest bay that is looked for.
pub const WIDEST_BAY: usize = 40;
/// For a slice of plain wall, added or taken away. A bay that fits less well than this is not worth using.
const PLAIN: f32 = 0.45;
/// The same for a course, as storeys are less alike than bays.
const PLAIN_COURSE: f32 = 0.6;

/// For each seam, so that a short range does not stutter.
const SEAM: f32 = 0.15;
/// For each of [`Tally::ends`] in a bay.
const END: f32 = 2.5;
/// For a block of a slope that is drawn out.
const FLATTENED: f32 = 1.0;
/// For a block of a battlement whose gap or merlon is drawn out.
const RHYTHM: f32 = 0.5;
/// For a door in a bay.
const DOOR: f32 = 0.6;
/// For each of [`Tally::porch`] in a bay with a door.
const PORCH: f32 = 0.4;
/// For a slice that passes by most of the building, and so changes a tower or a wing alone.
const ASIDE: f32 = 0.15;
/// The same for a course, which would draw out a belfry or a spire and leave the rooms as they were.
const ASIDE_COURSE: f32 = 1.0;
/// For a slice that widens a gable, where another might lengthen a wing.
const WIDENED: f32 = 0.4;
/// For a course through the heads of the arched windows, where their lights might be drawn out.
const TORN: f32 = 1.5;
/// A slice of which more than this share would be lost is never left out on its own.
const MOST_LOST: f32 = 0.45;

/// The distances between slices, row by row.
pub struct Distances {
    /// By how far apart two slices are, then by the first of them, then by row.
    by_lag: BTreeMap<usize, Vec<f32>>,
}

impl Distances {
    pub fn of(slices: &Slices, lags: Vec<usize>) -> Self {
        let at_lag = |lag: usize| {
            let rows = |first| (0..slices.rows).map(move |row| slices.distance([first, first + lag], row));
            (lag, (0..slices.count - lag).flat_map(rows).collect())
        };
        Self { by_lag: lags.into_par_iter().filter(|&lag| lag < slices.count).map(at_lag).collect() }
    }
}

pub struct Band<'a> {
    pub slices: &'a Slices,
    is_roof: bool,
    reaches_top: bool,
    tallies: Vec<Tally>,
    by_lag: BTreeMap<usize, Vec<f32>>,
    /// The mass of a usual slice of the whole build.
    pub unit: f32,
    /// This band's share of the build's walls.
    share: f32,
    largest_section: f32,
    /// The mean distance between neighbouring slices, and the mean glazing of one.
    usual: [f32; 2],
}

impl<'a> Band<'a> {
    pub fn new(slices: &'a Slices, distances: &Distances, rows: Range<usize>) -> Self {
        let tallies = Vec::from_iter((0..slices.count).map(|slice| slices.tally(slice, rows.clone())));
        let in_band = |all: &Vec<f32>| all.chunks(slices.rows).map(|slice| slice[rows.clone()].iter().sum()).collect();
        let inner = || slices.inner.clone();
        let wholes = Vec::from_iter(inner().map(|slice| slices.tally(slice, 0..slices.rows)));
        let mut masses = Vec::from_iter(wholes.iter().map(|tally| tally.mass));
        let walls = wholes.iter().map(|tally| tally.wall).sum::<f32>();
        masses.sort_by(f32::total_cmp);
        let mut band = Self {
            slices,
            is_roof: rows.start > 0,
            reaches_top: rows.end == slices.rows,
            by_lag: distances.by_lag.iter().map(|(&lag, all)| (lag, in_band(all))).collect(),
            unit: masses.get(masses.len() / 2).map_or(1.0, |mass| mass.max(1.0)),
            share: (inner().map(|slice| tallies[slice].wall).sum::<f32>() + 1.0) / (walls + 1.0),
            largest_section: inner().map(|slice| tallies[slice].section).fold(1.0, f32::max),
            usual: [0.0; 2],
            tallies,
        };
        band.usual = band.liveliness(inner());
        band
    }

    pub fn lags(&self) -> impl Iterator<Item = usize> {
        self.by_lag.keys().copied()
    }

    /// For having `copies` of one slice. `None` if that cannot be.
    pub fn plain(&self, slice: usize, copies: usize) -> Option<f32> {
        let tally = &self.tallies[slice];
        if copies == 1 {
            return Some(0.0);
        }
        if !self.slices.inner.contains(&slice) || tally.doors > 0.0 && (copies == 0 || self.slices.mirror.is_some()) {
            return None;
        }
        let each = self.blank() + self.torn(slice..slice + 1) + if self.is_roof { 0.0 } else { self.aside(slice) };
        // Windows may grow taller, but should keep their width.
        let glazing = tally.glazing * if self.slices.axis == 1 { 0.1 } else { 1.5 };
        if copies == 0 {
            let is_past_centre = self.slices.mirror.is_some_and(|sum| 2 * slice > sum);
            let lost = tally.lost[usize::from(is_past_centre)];
            let faults = 1.5 * lost + glazing + 0.3 * tally.slope + tally.holders;
            return (self.is_roof || lost <= MOST_LOST * self.unit.max(tally.mass)).then(|| each + faults / self.unit);
        }
        // The squares spread the copies over the slices.
        let added = (copies - 1) as f32;
        let thickened = (tally.thin + glazing + 3.0 * tally.doors) / self.unit;
        let flattened = FLATTENED * tally.slope / self.unit;
        Some(match self.is_roof {
            true => added * (each + thickened) + added * added * (flattened + 0.1 * thickened + self.rhythm(slice)),
            false => added * each + added * added * (flattened + thickened + 0.03 * self.share),
        })
    }

    /// For one more copy of the slices in `bay`, or for leaving them out. `None` if that cannot be.
    pub fn bay(&self, bay: Range<usize>, is_added: bool) -> Option<f32> {
        let inner = &self.slices.inner;
        let tallies = self.tallies.get(bay.clone()).filter(|_| inner.start <= bay.start && bay.end <= inner.end)?;
        let sum = |part: fn(&Tally) -> f32| tallies.iter().map(part).sum::<f32>();
        let has_door = self.has_door(bay.clone());
        if has_door
            && !is_added
            && self.tallies.iter().map(|tally| tally.doors).sum::<f32>() == sum(|tally| tally.doors)
        {
            return None;
        }
        // It would be doubled, or lost.
        let has_summit = |summit: &Range<usize>| bay.start <= summit.start && summit.end <= bay.end;
        if self.reaches_top && self.slices.summit.as_ref().is_some_and(has_summit) {
            return None;
        }
        let distances = self.by_lag.get(&bay.len())?;
        // The joint is sound if either slice beside it is like the one that it stands in for.
        let [before, after] = [bay.start - 1, bay.start].map(|slice| distances[slice]);
        let joint = 0.75 * before.min(after) + 0.25 * before.max(after);
        // A true bay also goes on alike on both sides of the joint, as one light of a window does not.
        let reach = (bay.len() / 2).clamp(3, WIDEST_BAY / 2);
        let around = bay.start.saturating_sub(reach).max(inner.start)..(bay.start + reach).min(inner.end - bay.len());
        let context = if around.is_empty() { before.max(after) } else { mean(&distances[around]) };
        let end = if self.is_roof {
            3.0 * END
        } else if self.slices.axis == 1 {
            0.2 * END
        } else {
            END
        };
        let faults = (joint + context + end * sum(|tally| tally.ends) + 0.1 * sum(|tally| tally.holders)) / self.unit;
        // A copy of a door can be walled up, but not its porch or its steps.
        let entrance = if has_door { DOOR + PORCH * sum(|tally| tally.porch) } else { 0.0 };
        let cost = faults + SEAM + entrance + self.torn(bay.clone());

        // Plain wall that recurs is still plain wall.
        let lively = self.liveliness(bay.clone());
        let dullness =
            (0..2).map(|part| (1.0 - (lively[part] + 0.01) / (self.usual[part] + 0.01)).max(0.0)).fold(0.0, f32::max);
        Some(cost + bay.map(|slice| self.blank() * dullness + self.aside(slice)).sum::<f32>())
    }

    pub fn has_door(&self, bay: Range<usize>) -> bool {
        self.tallies[bay].iter().any(|tally| tally.doors > 0.0)
    }

    /// For drawing out a slice where level roof changes close by on both sides, as at a battlement.
    fn rhythm(&self, slice: usize) -> f32 {
        let steps = self.by_lag.get(&1).map_or(&[][..], Vec::as_slice);
        let greatest = |range: Range<usize>| range.filter_map(|step| steps.get(step)).fold(0.0, |a, &b| b.max(a));
        let change = greatest(slice.saturating_sub(2)..slice).min(greatest(slice..slice + 2));
        if self.tallies[slice].slope < 1.0 { RHYTHM * change / self.unit } else { 0.0 }
    }

    fn torn(&self, slices: Range<usize>) -> f32 {
        self.share * TORN * self.slices.arches.torn(&slices)
    }

    fn blank(&self) -> f32 {
        self.share * if self.slices.axis == 1 { PLAIN_COURSE } else { PLAIN }
    }

    fn aside(&self, slice: usize) -> f32 {
        let cost = if self.slices.axis == 1 { ASIDE_COURSE } else { ASIDE };
        let is_in_span = self.slices.spans.iter().any(|span| span.contains(&slice));
        self.share
            * (cost * (1.0 - self.tallies[slice].section / self.largest_section) + WIDENED * f32::from(is_in_span))
    }

    /// How much a slice in `range` differs from the next, and how much glazing it has, on average.
    fn liveliness(&self, range: Range<usize>) -> [f32; 2] {
        let glazing = Vec::from_iter(self.tallies[range.clone()].iter().map(|tally| tally.glazing));
        // The step to an end wall says nothing of the bays, and that to a cross wall must not outweigh them.
        let steps = range.start..range.end.min(self.slices.inner.end.saturating_sub(1));
        let steps = self.by_lag.get(&1).and_then(|all| all.get(steps)).unwrap_or_default();
        [mean(&Vec::from_iter(steps.iter().map(|step| step.min(0.5 * self.unit)))), mean(&glazing)]
    }
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}
