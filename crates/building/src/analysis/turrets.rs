//! The turrets at the corners of a wing, which are no part of its walls.

use lancet_blocks::Direction;

use super::{Analysis, WallBox, Wing};
use crate::geometry::{Cell, Set, Spot, cell, flood, sides};
use crate::section::{Panel, SectionBlock};

/// What is slimmer is a pinnacle, and what is stouter is a tower.
const WIDTHS: std::ops::RangeInclusive<i32> = 4..=7;
/// How far above the eaves it is looked for, to be clear of the parapet.
const RISE: i32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Turret {
    pub planes: WallBox,
    /// It stands at the right end of the wall that faces this way.
    pub front: Direction,
    /// The y of the first row above its shaft.
    pub eaves: i32,
    /// The wing that it belongs to.
    pub(crate) host: WallBox,
}

impl Analysis {
    pub(super) fn find_turrets(&self) -> Vec<Turret> {
        let corners = self.wings.iter().flat_map(|wing| Direction::ALL.map(|front| (wing, front)));
        corners.filter_map(|(wing, front)| self.turret_at(wing, front)).collect()
    }

    /// As [`Example::seen_from`](super::Example::seen_from), without the turrets and their mouldings.
    pub(crate) fn fabric(&self, front: Direction, at @ [x, _, z]: Cell) -> Option<&SectionBlock> {
        self.example.seen_from(front, at).filter(|_| !self.is_in_turret([x, z]))
    }

    pub(crate) fn is_in_turret(&self, at: Spot) -> bool {
        self.turrets.iter().any(|turret| turret.planes.distance(at) <= 1)
    }

    fn turret_at(&self, wing: &Wing, front: Direction) -> Option<Turret> {
        let corner = wing.planes.spot(front, wing.length(front) - 1, 0);
        let is_cube = |at: Spot, y: i32| self.example.block(cell(at, y)).is_some_and(SectionBlock::is_cube);
        let shaft = |y: i32| {
            let is_near = |at: &Spot| (0..2).all(|axis| (at[axis] - corner[axis]).abs() <= *WIDTHS.end());
            let is_part = |at: &Spot| is_near(at) && self.example.top(*at) >= y + 2 && self.bulk_reaches(*at, y);
            let spots =
                flood(&mut Set::default(), Some(corner).filter(is_part), |at| sides(at).into_iter().filter(is_part));
            let Panel { columns, rows } =
                Panel::around(&Vec::from_iter(spots.into_iter().filter(|&at| is_cube(at, y))));
            let planes = WallBox([rows.start, columns.end - 1, rows.end - 1, columns.start]);
            (columns.len() == rows.len() && WIDTHS.contains(&planes.span())).then_some(planes)
        };
        let planes = (wing.eaves + RISE..wing.eaves + RISE + 3).filter_map(shaft).min_by_key(|planes| planes.span())?;
        let middle = planes.spot(front, planes.span() / 2, 0);
        let stands_out = wing.planes.distance(middle) > 0 && wing.planes.span() > planes.span() + 2;
        let beside = planes.spot(front, planes.span() / 2 - 1, 0);
        let top = (wing.eaves..=self.example.top(beside)).rev().find(|&y| is_cube(beside, y) && is_cube(middle, y))?;
        stands_out.then_some(Turret { planes, front, eaves: top + 1, host: wing.planes })
    }

    /// Whether a column is built up, most of the way from the ground to `y`.
    fn bulk_reaches(&self, at: Spot, y: i32) -> bool {
        4 * self.example.bulk.get(at).copied().unwrap_or(0) >= 3 * (y - self.example.level)
    }
}
