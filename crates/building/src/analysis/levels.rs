//! The heights of the ground and of the floors.

use lancet_blocks::Direction;

use super::boxes::LEAST;
use super::{Analysis, Wing};
use crate::geometry::{Spot, cell, quantile};
use crate::section::{Panel, SectionBlock};

/// The highest terrace or basement that a building is taken to stand on.
const TERRACE: i32 = 6;

impl Analysis {
    /// That of the terrain or the terrace round the largest wing. A door needs a floor under it.
    pub(super) fn ground_level(&self) -> Option<i32> {
        let main = self.wings.iter().max_by_key(|wing| {
            wing.length(Direction::North) * wing.length(Direction::East) * (wing.eaves - self.ground)
        })?;
        let ring =
            Direction::ALL.into_iter().flat_map(|front| (0..main.length(front)).map(move |along| (front, along)));
        let around = ring.clone().map(|(front, along)| main.planes.spot(front, along, 3));
        let paving =
            |at: Spot| Some(self.example.top(at)).filter(|top| (self.ground..=self.ground + TERRACE).contains(top));
        let surface = |at: Spot| self.example.terrain(at).or(paving(at)).unwrap_or(self.ground);
        let is_open = |at: &Spot| self.wings.iter().all(|wing| wing.planes.distance(*at) > 1);
        let level = quantile(around.filter(is_open).map(surface), 0.4).filter(|level| level + 5 <= main.eaves);
        let level = level.unwrap_or(self.ground);
        let mut sill = ring.flat_map(|(front, along)| [0, -1].map(|out| main.cell(front, along, level, out)));
        Some(level - i32::from(sill.any(|at| self.example.block(at).is_some_and(SectionBlock::is_door))))
    }

    /// The top of a solid podium, if the doors are there.
    pub(super) fn raised_floor(&self) -> Option<i32> {
        let walls = || self.wings.iter().flat_map(|wing| &wing.walls);
        let sill = walls().flat_map(|wall| &wall.doors).map(|door| door.rows.start).min()?;
        let under = Vec::from_iter(
            self.wings.iter().flat_map(|wing| wing.planes.spots()).map(|at| cell(at, self.ground + (sill - 2).max(0))),
        );
        let is_solid =
            5 * under.iter().filter(|&&at| self.example.block(at).is_some_and(SectionBlock::is_cube)).count()
                > 4 * under.len();
        let has_room = self.wings.iter().any(|wing| wing.eaves > self.ground + sill + TERRACE);
        ((1..=TERRACE).contains(&sill) && is_solid && has_room).then_some(self.ground + sill)
    }

    /// The layers that are mostly blocks inside, with mostly air over them.
    pub(super) fn read_floors(&self, wing: &Wing, thickness: i32) -> Vec<i32> {
        let [north, east, south, west] = wing.planes.0;
        let inside =
            Panel { columns: west + thickness..east + 1 - thickness, rows: north + thickness..south + 1 - thickness };
        let is_laid = |y: i32| {
            let blocks =
                inside.points().filter(|&at| self.example.block(cell(at, y)).is_some_and(SectionBlock::is_bulky));
            5 * blocks.count() > 3 * inside.points().count()
        };
        let mut floors = vec![self.ground];
        for y in (self.ground + 1..=wing.eaves - LEAST).filter(|&y| is_laid(y) && !is_laid(y + 1) && !is_laid(y + 2)) {
            if y >= floors[floors.len() - 1] + LEAST {
                floors.push(y);
            }
        }
        floors
    }
}
