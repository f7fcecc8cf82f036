//! Making a finished build longer, wider or taller, or smaller, by whole bays and storeys.
//!
//! One axis at a time, the build is read as a row of slices. A range of them that recurs is repeated or left out, and
//! plain slices take up the remainder. Above the eaves the slices may be chosen apart, so that a roof is stretched to
//! its new span while the walls under it gain bays. A pitched roof is then laid anew at its own pitch, and what occurs
//! once is made single again. `docs/method/resizing.md` has the costs.

mod arches;
mod band;
mod block;
mod error;
mod fabric;
mod fixtures;
mod layout;
mod one_offs;
mod outbuildings;
mod roof;
mod skyline;
mod slices;
mod splice;
mod stretch;
mod supports;
mod symmetry;
#[cfg(test)]
mod tests;
mod weather;

use std::cmp::Reverse;

use lancet_blocks::{Size, Structure, settled};

pub use self::error::{Obstacle, ResizeError};
use self::fabric::TracedBuild;
use self::layout::{Layout, Planner};
use self::roof::PitchedRoof;
use self::slices::Slices;

/// The longest side of a build, before and after.
pub const LONGEST_SIDE: usize = 1024;
/// The most cells in its box, before and after.
pub const MOST_CELLS: usize = 1 << 25;

pub struct Resized {
    pub structure: Structure,
    /// Along x, y and z.
    pub changes: [AxisChange; 3],
    /// How many chests, signs, entities and the like stood in what was left out, and now stand nearby.
    pub rehoused: usize,
}

/// What was done to the walls along one axis.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AxisChange {
    /// Storeys, along y.
    pub bays: Vec<BayChange>,
    /// The blocks of plain wall that were added, or taken away if it is negative.
    pub plain: isize,
    /// `None` if the roof has the same slices as the walls.
    pub roof: Option<RoofChange>,
    /// Whether the build was found to be symmetric, and kept so.
    pub is_symmetric: bool,
}

impl AxisChange {
    /// How much higher its roofs made the box.
    pub fn rise(&self) -> usize {
        if let Some(RoofChange::Relaid { rise }) = self.roof { rise } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoofChange {
    /// It was drawn out or pressed together, and kept its height.
    Stretched,
    /// It was laid anew at its own pitch, which made the box higher by so much.
    Relaid { rise: usize },
}

/// How strictly a height is meant, when a pitched roof gets a wider span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    /// The roof keeps its pitch, and its ridge may rise above what was asked.
    BeforeRoofs,
    /// The roof keeps its pitch if the height that is added has room for that, and is flattened if not.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BayChange {
    pub width: usize,
    /// How many were added, or taken away if it is negative.
    pub count: isize,
}

pub fn resize(structure: &Structure, size: Size, height: Height) -> Result<Resized, ResizeError> {
    if !is_within_limits(structure.size()) {
        return Err(ResizeError::TooLarge(structure.size()));
    }
    let original = TracedBuild::of(structure)?;
    if original.is_empty() {
        return Err(ResizeError::Empty);
    }
    let allowed = within_limits(size, structure.size());
    let mut attempt = Attempt::best(&original, allowed, height);
    if let Some(obstacle) = attempt.obstacle.or((allowed != size).then_some(Obstacle::Limit)) {
        // Another size may take its axes in another order, so the nearest is tried in its turn.
        for _ in 0..3 {
            if attempt.obstacle.is_some() {
                attempt = Attempt::best(&original, attempt.fabric.size(), Height::Exact);
            }
        }
        return Err(ResizeError::Unattainable { asked: size, nearest: attempt.fabric.size(), obstacle });
    }

    let Attempt { mut fabric, changes, .. } = attempt;
    if size == structure.size() {
        return Ok(Resized { structure: structure.clone(), changes, rehoused: 0 });
    }
    let mut homes = fixtures::keep_single(&mut fabric, &original);
    weather::caulk(&mut fabric, &original);
    supports::drop_unsupported(&mut fabric, &original);
    let entities = homes.rehouse(&mut fabric, &original, &structure.entity_places())?;
    let structure = structure.rebuilt(&settled(&fabric.into_build()), |pos| homes.of(pos), &entities)?;
    Ok(Resized { structure, changes, rehoused: homes.rehoused })
}

/// The slices of a build laid out as near to a size as they can be.
struct Attempt {
    fabric: TracedBuild,
    changes: [AxisChange; 3],
    /// What first kept it from that size.
    obstacle: Option<Obstacle>,
}

impl Attempt {
    fn best(original: &TracedBuild, size @ [width, asked, length]: Size, height: Height) -> Self {
        let pitched = Self::at(original, size, true);
        let rise: usize = pitched.changes.iter().map(AxisChange::rise).sum();
        if height == Height::BeforeRoofs || rise == 0 {
            return pitched;
        }
        let lower =
            (asked >= original.size()[1] + rise).then(|| Self::at(original, [width, asked - rise, length], true));
        lower.filter(|lower| lower.fabric.size()[1] == asked).unwrap_or_else(|| Self::at(original, size, false))
    }

    fn at(original: &TracedBuild, size: Size, keeps_pitch: bool) -> Self {
        let mut attempt = Self { fabric: original.clone(), changes: Default::default(), obstacle: None };
        let gain = |axis: usize| size[axis] as isize - original.size()[axis] as isize;
        let mut axes = [0, 1, 2];
        // What shrinks goes first, to stay within the limits. A pyramid's new ridge runs along the side that gains most.
        axes.sort_by_key(|&axis| (gain(axis) > 0, axis != 1, Reverse(gain(axis))));
        for axis in axes.into_iter().filter(|&axis| gain(axis) != 0) {
            let is_relaid = keeps_pitch && axis != 1 && gain(axis) > 0;
            let roofs = if is_relaid { PitchedRoof::all(&attempt.fabric, axis) } else { Vec::new() };
            let slices = Slices::of(&attempt.fabric, axis, &roofs);
            let (layout, obstacle) = Planner::new(&slices, gain(axis)).nearest();
            attempt.obstacle = attempt.obstacle.or(obstacle);
            attempt.follow(&layout, &roofs);
        }
        attempt
    }

    fn follow(&mut self, layout: &Layout, roofs: &[PitchedRoof]) {
        let (axis, before) = (layout.axis, &self.fabric);
        let mut fabric = splice::splice(before, layout);
        let mut change = layout.change();
        match axis {
            _ if fabric.size()[axis] <= before.size()[axis] => {}
            1 => outbuildings::keep_low(&mut fabric, before, layout),
            _ => {
                one_offs::keep_single(&mut fabric, before, layout);
                if roof::keep_pitch(&mut fabric, before, layout, roofs) {
                    change.roof = Some(RoofChange::Relaid { rise: fabric.size()[1] - before.size()[1] });
                }
            }
        }
        self.changes[axis] = change;
        self.fabric = fabric;
    }
}

fn is_within_limits(size: Size) -> bool {
    size.iter().all(|&side| side <= LONGEST_SIDE) && size.iter().product::<usize>() <= MOST_CELLS
}

/// `size`, with the sides that grow most cut back until it is allowed. `original` is allowed.
fn within_limits(size: Size, original: Size) -> Size {
    let mut size = size.map(|side| side.clamp(1, LONGEST_SIDE));
    while !is_within_limits(size) {
        let axis = (0..3).max_by_key(|&axis| size[axis].saturating_sub(original[axis])).unwrap_or(0);
        size[axis] -= 1;
    }
    size
}
