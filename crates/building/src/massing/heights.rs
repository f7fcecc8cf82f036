//! A shape seen from above: one height for each column.

use lancet_blocks::Direction;

use super::blockout::{Blockout, Fabric};
use crate::geometry::{Raster, Spot, cell, moved};
use crate::plan::MIN_HEIGHT;

/// Open ground is known this far round the shape, so that the outside is one region.
const MARGIN: i32 = 2;
/// The furthest that a roof is taken to overhang its wall.
const OVERHANG: usize = 2;
/// Half the width of the widest opening that is told from an overhang by its jambs.
const JAMB_REACH: i32 = 8;

/// In blocks above the ground floor. Open ground is 0, and nothing else is under [`MIN_HEIGHT`].
#[derive(Clone)]
pub struct Heights {
    values: Raster<f32>,
    bounds: [Spot; 2],
}

impl Heights {
    pub fn from_fn(bounds: [Spot; 2], height: impl FnMut(Spot) -> f32) -> Self {
        Self { values: Raster::from_fn(bounds, MARGIN, height), bounds }
    }

    pub fn of_outline(blockout: &Blockout, height: f32) -> Self {
        Self::from_fn(blockout.bounds(), |at| blockout.top(at).map_or(0.0, |_| height))
    }

    /// Without overhangs, and without what is too low to stand in.
    pub fn of_shape(blockout: &Blockout) -> Self {
        let mut tops = Raster::from_fn(blockout.bounds(), 0, |at| blockout.top(at).unwrap_or(0));
        for _ in 0..OVERHANG {
            let cut =
                Vec::from_iter(blockout.spots().filter_map(|at| Some((at, under_overhang(blockout, &tops, at)?))));
            cut.into_iter().for_each(|(at, top)| tops.set(at, top));
        }
        Self::from_fn(blockout.bounds(), |at| match tops.at(at) {
            top if top - blockout.foot() < MIN_HEIGHT - 1 => 0.0,
            top => {
                let is_half = blockout.fabric(cell(at, top - 1)) == Fabric::BottomSlab;
                (top as f32 - 0.5 * f32::from(is_half)).max(MIN_HEIGHT as f32)
            }
        })
    }

    pub fn at(&self, at: Spot) -> f32 {
        self.values.at(at)
    }

    pub fn is_built(&self, at: Spot) -> bool {
        self.at(at) > 0.0
    }

    pub fn contains(&self, at: Spot) -> bool {
        self.values.get(at).is_some()
    }

    pub fn set(&mut self, at: Spot, height: f32) {
        self.values.set(at, height);
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.values.iter().map(|(at, _)| at)
    }

    pub fn built(&self) -> impl Iterator<Item = Spot> {
        self.values.spots_where(|&height| height > 0.0)
    }

    /// Another value for each of its spots.
    pub fn field<T>(&self, value: impl FnMut(Spot) -> T) -> Raster<T> {
        Raster::from_fn(self.bounds, MARGIN, value)
    }

    pub fn map(&self, height: impl FnMut(Spot) -> f32) -> Self {
        Self::from_fn(self.bounds, height)
    }
}

/// The top of what lies under a column's highest blocks, if they hang out over the surface of the column beside them.
fn under_overhang(blockout: &Blockout, tops: &Raster<i32>, at: Spot) -> Option<i32> {
    let top_of = |at: Spot| tops.at(at).max(blockout.foot());
    let gap = (blockout.foot()..top_of(at)).rev().find(|&y| !blockout.is_filled(cell(at, y)))?;
    let under = (0..gap).rev().find(|&y| blockout.is_filled(cell(at, y))).map_or(blockout.foot(), |y| y + 1);
    let has_jamb =
        |side: Direction| (1..=JAMB_REACH).any(|step| blockout.is_filled(cell(moved(at, side, step), under)));
    let hangs_towards = |side: Direction| {
        let beside = top_of(moved(at, side, 1));
        beside <= gap && (beside - under).abs() <= 1 && !(has_jamb(side.clockwise()) && has_jamb(side.anticlockwise()))
    };
    Direction::ALL.into_iter().any(hangs_towards).then_some(under)
}
