//! One wall of a volume, as a mason sets it out: so far along, so high, and so far in front.

use std::ops::Range;

use lancet_blocks::Direction::{self, East, North, South, West};

use super::ground::Ground;
use crate::geometry::{Cell, Set, Spot, cell, moved, reach};
use crate::plan::Corner;

/// In degrees. A wall that turns by more has a true corner, and one that turns by less only bends, as in an octagon.
pub const CORNER_TURN: f32 = 60.0;

/// One edge of a footprint, with the inside on its right.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: [f32; 2],
    /// Of length 1.
    pub along: [f32; 2],
    pub length: f32,
    /// The turn at its start and at its end, in degrees. It is positive at an outside corner.
    pub turns: [f32; 2],
    pub is_court: bool,
}

impl Edge {
    pub fn all(rings: &[Vec<Corner>]) -> Vec<Self> {
        let mut edges = Vec::new();
        for (number, ring) in rings.iter().enumerate() {
            let step = |index: usize| {
                [0, 1].map(|axis| (ring[(index + 1) % ring.len()][axis] - ring[index % ring.len()][axis]) as f32)
            };
            let turn =
                |[a, b]: [[f32; 2]; 2]| (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1]).to_degrees();
            edges.extend((0..ring.len()).map(|index| {
                let own = step(index);
                let length = own[0].hypot(own[1]);
                Self {
                    from: ring[index].map(|value| value as f32),
                    along: own.map(|part| part / length),
                    length,
                    turns: [[step(index + ring.len() - 1), own], [own, step(index + 1)]].map(turn),
                    is_court: number > 0,
                }
            }));
        }
        edges
    }

    pub fn outwards(&self) -> [f32; 2] {
        [self.along[1], -self.along[0]]
    }

    /// How far the centre of a block lies along it, and inside it.
    pub fn locate(&self, at: Spot) -> [f32; 2] {
        let [x, z] = [0, 1].map(|axis| at[axis] as f32 + 0.5 - self.from[axis]);
        [x * self.along[0] + z * self.along[1], z * self.along[0] - x * self.along[1]]
    }

    /// The block that holds the point so far along it and inside it.
    pub fn spot(&self, along: f32, inside: f32) -> Spot {
        [0, 1].map(|axis| (self.from[axis] + along * self.along[axis] - inside * self.outwards()[axis]).floor() as i32)
    }

    pub fn is_slanted(&self) -> bool {
        self.along[0] != 0.0 && self.along[1] != 0.0
    }

    fn across(&self) -> Direction {
        let [x, z] = self.outwards();
        if self.front().is_across(North) {
            [South, North][usize::from(z > 0.0)]
        } else {
            [East, West][usize::from(x > 0.0)]
        }
    }

    /// The compass direction nearest to the way it faces. An exact diagonal faces north or south.
    pub fn front(&self) -> Direction {
        match self.outwards() {
            [x, z] if x.abs() > z.abs() + 1e-3 => [West, East][usize::from(x > 0.0)],
            [_, z] => [North, South][usize::from(z > 0.0)],
        }
    }
}

/// A wall at an angle is treated as one that faces the nearest compass direction, with each column set back.
#[derive(Clone, Debug)]
pub struct Facade {
    pub front: Direction,
    /// Its outermost blocks, from left to right as seen from outside. There is at least one.
    pub skin: Vec<Spot>,
    pub is_slanted: bool,
    /// The way, at right angles to its front, that leads into a slanted wall.
    pub across: Direction,
    /// The turn at its left end and at its right, in degrees. It is positive at an outside corner.
    pub turns: [f32; 2],
    /// Whether it rises to meet the roof, rather than the roof coming down to it.
    pub is_gable: bool,
    pub is_court: bool,
}

impl Facade {
    /// A straight wall that faces south, with its left end at the origin.
    pub fn free_standing(length: i32) -> Self {
        let skin = (0..length).map(|x| [x, 0]).collect();
        Self { front: South, skin, is_slanted: false, across: East, turns: [0.0; 2], is_gable: false, is_court: false }
    }

    /// A face for each edge that has blocks of its own. Those at a corner belong to the straight walls there.
    pub fn all(edges: &[Edge], gables: &[bool], ground: &Ground) -> Vec<Self> {
        let mut faces = Vec::from_iter(edges.iter().zip(gables).map(|(edge, &is_gable)| Self {
            front: edge.front(),
            skin: skin(edge, ground),
            is_slanted: edge.is_slanted(),
            across: edge.across(),
            turns: [edge.turns[1], edge.turns[0]],
            is_gable,
            is_court: edge.is_court,
        }));
        let straight = Set::from_iter(faces.iter().filter(|face| !face.is_slanted).flat_map(|face| face.skin.clone()));
        for face in faces.iter_mut().filter(|face| face.is_slanted) {
            face.skin.retain(|spot| !straight.contains(spot));
        }
        faces.retain(|face| !face.skin.is_empty());
        faces
    }

    pub fn length(&self) -> i32 {
        self.skin.len() as i32
    }

    /// Whether it is square to the compass and has eaves, as the long wall of a nave has.
    pub fn is_side(&self) -> bool {
        !self.is_gable && !self.is_slanted
    }

    /// The way that it runs, from left to right.
    pub fn right(&self) -> Direction {
        self.front.anticlockwise()
    }

    /// `along` may lie beyond either end.
    pub fn spot(&self, along: i32, out: i32) -> Spot {
        let nearest = along.clamp(0, self.length() - 1);
        moved(moved(self.skin[nearest as usize], self.right(), along - nearest), self.front, out)
    }

    pub fn cell(&self, along: i32, y: i32, out: i32) -> Cell {
        cell(self.spot(along, out), y)
    }

    /// How far along it `at` lies, and how far in front.
    pub fn locate(&self, at: Spot) -> [i32; 2] {
        let along = reach(self.skin[0], at, self.right());
        [along, reach(self.spot(along, 0), at, self.front)]
    }

    /// Whether these columns lie in one plane.
    pub fn is_flat(&self, mut columns: Range<i32>) -> bool {
        let first = self.spot(columns.start, 0);
        columns.all(|along| reach(first, self.spot(along, 0), self.front) == 0)
    }
}

fn skin(edge: &Edge, ground: &Ground) -> Vec<Spot> {
    let front = edge.front();
    let extent = edge.length * edge.along[usize::from(front.is_across(North))].abs();
    let count = extent.round() as i32;
    let outermost = |index: i32| {
        let near = edge.spot((index as f32 + 0.5) * edge.length / extent, 0.0);
        let candidates = [0, -1, 1, -2, 2, -3, 3].map(|out| moved(near, front, out));
        candidates.into_iter().find(|&at| ground.contains(at) && !ground.contains(moved(at, front, 1)))
    };
    (0..count).rev().filter_map(outermost).collect()
}
