//! One wing of a building, as it was read.

use lancet_blocks::Direction;

use super::{RoofProfile, WallBox, WingWall};
use crate::geometry::{Spot, cell, quantile};

/// A box under one roof: a nave, an aisle, a tower or a whole house.
#[derive(Clone, Debug, PartialEq)]
pub struct Wing {
    /// Of the outer faces of its walls.
    pub planes: WallBox,
    /// The y of the first row above its walls.
    pub eaves: i32,
    /// The y of each floor, from the ground floor up.
    pub floors: Vec<i32>,
    pub thickness: i32,
    pub roof: RoofProfile,
    /// Those that can be seen. There is at least one.
    pub walls: Vec<WingWall>,
}

impl Wing {
    pub fn length(&self, front: Direction) -> i32 {
        self.planes.length(front)
    }

    /// So far along a wall from its left end, and so far in front of it.
    pub fn cell(&self, front: Direction, along: i32, y: i32, out: i32) -> [i32; 3] {
        cell(self.planes.spot(front, along, out), y)
    }

    pub fn wall(&self, front: Direction) -> Option<&WingWall> {
        self.walls.iter().find(|wall| wall.front == front)
    }

    /// The y where a column of a wall meets the roof.
    pub(crate) fn roofline(&self, front: Direction, along: i32) -> i32 {
        let is_gable = self.roof.gables[front as usize];
        let run = self.run(self.planes.spot(front, along, 0));
        if is_gable {
            self.roof.top(run - 1).min(self.roof.top(run) - 1).max(self.eaves)
        } else {
            self.eaves.min(self.roof.top(0))
        }
    }

    /// The y of its roof over a spot, or of its eaves beside one.
    pub(super) fn top_near(&self, at: Spot) -> i32 {
        self.roof.top(self.roof.run(self.planes, at))
    }

    /// How far a spot is in from the eaves.
    fn run(&self, at: Spot) -> i32 {
        let inside = |front: Direction| self.planes.inset(at, front);
        let front = self.roof.front;
        if self.roof.is_lean_to { inside(front) } else { inside(front).min(inside(front.opposite())) }
    }

    /// Whether it lies under or on another's roof, with no walls of its own above that.
    pub(super) fn is_part_of(&self, other: &Self) -> bool {
        let shared = Vec::from_iter(self.planes.spots().filter(|&at| other.planes.distance(at) <= 1));
        let roof = quantile(shared.iter().map(|&at| other.top_near(at)), 0.1);
        let is_spire = other.roof.regularity < 0.35 && self.planes.spots().all(|at| other.planes.distance(at) < 0);
        is_spire || (5 * shared.len() >= 4 * self.planes.spots().count() && Some(self.eaves - 2) <= roof)
    }

    /// How many cells of its walls can be seen, below the eaves.
    pub(crate) fn wall_area(&self, ground: i32) -> i32 {
        self.walls.iter().flat_map(|wall| &wall.feet).map(|foot| (self.eaves - ground - foot).max(0)).sum()
    }
}
