//! From the boxes in the map of bulk to wings, each with its sides on its walls and a roof of its own.

use std::ops::Range;

use lancet_blocks::Direction;

use super::boxes::LEAST;
use super::{Analysis, RoofProfile, WallBox, Wing};
use crate::geometry::{Spot, cell, quantile};
use crate::section::{Panel, SectionBlock};

impl Analysis {
    /// `level` is the height that all of the box reaches.
    pub(super) fn add_box(&mut self, planes: WallBox, level: i32) {
        let rows = self.example.level + 1..self.example.level + level;
        let fitted = Direction::ALL.into_iter().fold(planes, |planes, front| self.on_wall(planes, front, &rows));
        self.add_wing(fitted, rows.end);
    }

    /// Less the higher wings that cross it. One with a nave down its middle is two aisles.
    fn add_wing(&mut self, planes: WallBox, top: i32) {
        if planes.span() < LEAST {
            return;
        }
        let hosts = self.wings.iter().filter(|host| host.eaves >= top + LEAST);
        if let Some(pieces) = hosts.map(|host| planes.without(host.planes)).find(|pieces| *pieces != [planes]) {
            return pieces.into_iter().for_each(|piece| self.add_wing(piece, top));
        }
        let is_sliver = planes.span() <= LEAST + 1 && planes.spots().count() as i32 > 2 * planes.span().pow(2);
        // A gable between two turrets has no roof of its own.
        let Some(roof) = self.read_roof(planes).filter(|roof| !is_sliver || roof.regularity > 0.4) else { return };
        let (front, eaves, courses) = (roof.front, roof.eaves(), roof.tops.len() as i32);
        let is_nave = |wing: &Wing| {
            let behind = (0..planes.length(front)).map(|along| planes.spot(front, along, -courses - 1));
            let is_long = wing.length(front) > 3 * wing.planes.depth(front) / 2;
            is_long && 2 * behind.filter(|&at| wing.planes.distance(at) <= 0).count() as i32 > planes.length(front)
        };
        if 2 * courses < planes.depth(front) - 2 && self.wings.iter().any(is_nave) {
            // The nave's cornice hides its last course.
            let aisle = |side: Direction| {
                let is_in_nave = |depth: &i32| {
                    self.wings
                        .iter()
                        .any(|wing| wing.planes.distance(planes.spot(side, planes.length(side) / 2, -depth)) <= 0)
                };
                let depth = (courses..courses + 3).find(is_in_nave).unwrap_or(courses);
                planes.grown(side.opposite(), depth.min(planes.depth(side) / 2) - planes.depth(side))
            };
            return [front, front.opposite()].map(aisle).into_iter().for_each(|aisle| self.add_wing(aisle, top));
        }
        let wing = Wing { planes, eaves, floors: Vec::new(), thickness: 1, roof, walls: Vec::new() };
        if !self.wings.iter().any(|other| wing.is_part_of(other)) {
            self.wings.retain(|other| !other.is_part_of(&wing));
            self.wings.push(wing);
        }
    }

    /// With one side moved to the outermost layer that is mostly wall.
    fn on_wall(&self, planes: WallBox, front: Direction, rows: &Range<i32>) -> WallBox {
        let area = Panel { columns: 1..planes.length(front) - 1, rows: rows.clone() };
        let is_open = |&[along, y]: &[i32; 2]| y > self.bulk_top(planes.spot(front, along, 3));
        let points = Vec::from_iter(area.points().filter(is_open));
        let fill = |out: i32| {
            let block = |&[along, y]: &[i32; 2]| self.example.block(cell(planes.spot(front, along, out), y));
            points.iter().filter_map(block).filter(|block| block.is_closing()).count()
        };
        let fills = [2, 1, 0, -1, -2, -3].map(|out| (out, fill(out)));
        let fullest = fills.iter().map(|(_, fill)| *fill).max().unwrap_or(0);
        // Round great windows there is little wall, but it runs on unbroken under them and over them.
        let is_framed = |out: i32| {
            let is_cube = |along, y| {
                self.example.block(cell(planes.spot(front, along, out), y)).is_some_and(SectionBlock::is_cube)
            };
            let is_course = |row: &[[i32; 2]], share: usize| {
                10 * row.iter().filter(|&&[along, y]| is_cube(along, y)).count() >= share * row.len()
            };
            let rows =
                Vec::from_iter(points.chunk_by(|a, b| a[1] == b[1]).filter(|row| 4 * row.len() >= area.columns.len()));
            let (lower, upper) = rows.split_at(rows.len() / 2);
            // A door may break the lower ones.
            [(lower, 5), (upper, 8)]
                .into_iter()
                .all(|(rows, share)| rows.iter().filter(|row| is_course(row, share)).count() >= 2)
        };
        let is_wall = |&(out, fill): &(i32, usize)| {
            (2 * fill >= fullest && 5 * fill >= 2 * points.len()) || (3 * fill >= fullest && is_framed(out))
        };
        let wall = fills.into_iter().find(is_wall);
        wall.filter(|_| 8 * points.len() > area.points().count()).map_or(planes, |(out, _)| planes.grown(front, out))
    }

    pub(super) fn bulk_top(&self, at: Spot) -> i32 {
        self.example.level + self.bulk.get(at).copied().unwrap_or(0)
    }

    pub(super) fn read_roof(&self, planes: WallBox) -> Option<RoofProfile> {
        let rim = Direction::ALL
            .into_iter()
            .flat_map(|front| (0..planes.length(front)).map(move |along| planes.spot(front, along, -1)));
        let walls = quantile(rim.map(|at| self.bulk_top(at)), 0.25)?;
        RoofProfile::read(&self.example, planes, |front, along| {
            (2..=3).any(|out| self.bulk_top(planes.spot(front, along, out)) < walls - 2)
        })
    }
}
