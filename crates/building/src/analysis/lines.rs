//! The lines of an analysis that a builder can move.

use std::fmt;

use lancet_blocks::{Bounds, Direction};

use super::boxes::LEAST;
use super::{Analysis, Wing};
use crate::geometry::cell;
use crate::section::Panel;

/// `wing` is an index into the wings, and `index` into that wing's floors or that wall's piers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnalysisLine {
    Ground,
    Eaves { wing: usize },
    Floor { wing: usize, index: usize },
    Plane { wing: usize, front: Direction },
    Pier { wing: usize, front: Direction, index: usize },
}

impl fmt::Display for AnalysisLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Ground => write!(f, "the ground"),
            Self::Eaves { wing } => write!(f, "the eaves of wing {}", wing + 1),
            Self::Floor { wing, index } => write!(f, "floor {index} of wing {}", wing + 1),
            Self::Plane { wing, front } => write!(f, "the {} wall of wing {}", front.name(), wing + 1),
            Self::Pier { wing, front, index } => {
                write!(f, "pier {} of the {} wall of wing {}", index + 1, front.name(), wing + 1)
            }
        }
    }
}

impl Analysis {
    pub fn lines(&self) -> Vec<AnalysisLine> {
        let mut lines = vec![AnalysisLine::Ground];
        for (wing, own) in self.wings.iter().enumerate() {
            lines.push(AnalysisLine::Eaves { wing });
            lines.extend((1..own.floors.len()).map(|index| AnalysisLine::Floor { wing, index }));
            for wall in &own.walls {
                let front = wall.front;
                lines.push(AnalysisLine::Plane { wing, front });
                lines.extend((0..wall.piers.len()).map(|index| AnalysisLine::Pier { wing, front, index }));
            }
        }
        lines
    }

    /// The cells that a line passes through: a layer of a wing, a wall's face or one column of it. `None` if there is
    /// no such line.
    pub fn extent(&self, line: AnalysisLine) -> Option<Bounds> {
        let layer = |wing: &Wing, y: i32| {
            let [north, east, south, west] = wing.planes.0;
            Bounds::between(cell([west, north], y).map(i64::from), cell([east, south], y).map(i64::from))
        };
        let upright = |wing: &Wing, front, columns| {
            self.bounds(wing, front, &Panel { columns, rows: 0..wing.eaves - self.ground }, [0, 0])
        };
        Some(match line {
            AnalysisLine::Ground => self.wings.iter().map(|wing| layer(wing, self.ground)).reduce(Bounds::union)?,
            AnalysisLine::Eaves { wing } => layer(self.wings.get(wing)?, self.wings[wing].eaves),
            AnalysisLine::Floor { wing, index } => layer(self.wings.get(wing)?, *self.wings[wing].floors.get(index)?),
            AnalysisLine::Plane { wing, front } => {
                upright(self.wings.get(wing)?, front, 0..self.wings[wing].length(front))
            }
            AnalysisLine::Pier { wing, front, index } => {
                let pier = *self.wings.get(wing)?.wall(front)?.piers.get(index)?;
                upright(&self.wings[wing], front, pier..pier + 1)
            }
        })
    }

    /// Moves a line up, a wall outwards, or a pier to the right as seen from outside. What depends on the line is read
    /// again. If it cannot go there, nothing changes and the answer is `false`.
    pub fn shift(&mut self, line: AnalysisLine, by: i32) -> bool {
        self.shifted(line, by).map(|shifted| *self = shifted).is_some()
    }

    fn shifted(&self, line: AnalysisLine, by: i32) -> Option<Self> {
        self.extent(line)?;
        let mut next = self.clone();
        match line {
            AnalysisLine::Ground => {
                next.ground = self.ground.checked_add(by).filter(|&ground| ground >= -1)?;
                (0..self.wings.len()).try_for_each(|wing| next.read_wing(wing))?;
            }
            AnalysisLine::Eaves { wing } => {
                let own = &mut next.wings[wing];
                own.eaves = own.eaves.checked_add(by).filter(|&eaves| eaves <= own.roof.top(i32::MAX) + 1)?;
                next.read_wing(wing)?;
            }
            AnalysisLine::Floor { wing, index } => {
                let own = &mut next.wings[wing];
                let above = own.floors.get(index + 1).copied().unwrap_or(own.eaves);
                let room = own.floors[index.checked_sub(1)?] + LEAST..=above - LEAST;
                own.floors[index] = own.floors[index].checked_add(by).filter(|y| room.contains(y))?;
            }
            AnalysisLine::Plane { wing, front } => {
                let planes = self.wings[wing].planes.grown(front, by.clamp(-1024, 1024));
                let [x, z] = planes.spot(front, 0, 0);
                let [width, _, length] = self.example.size();
                if planes.span() < LEAST || !(0..width).contains(&x) || !(0..length).contains(&z) {
                    return None;
                }
                next.wings[wing].planes = planes;
                next.wings[wing].roof = next.read_roof(planes)?;
                next.wings[wing].eaves += next.wings[wing].roof.eaves() - self.wings[wing].roof.eaves();
                next.read_wing(wing)?;
            }
            AnalysisLine::Pier { wing, front, index } => {
                let length = self.wings[wing].length(front);
                let piers = &mut next.wings[wing].walls.iter_mut().find(|wall| wall.front == front)?.piers;
                let first = index.checked_sub(1).map_or(0, |before| piers[before] + 1);
                let room = first..piers.get(index + 1).copied().unwrap_or(length);
                piers[index] = piers[index].checked_add(by).filter(|pier| room.contains(pier))?;
            }
        }
        next.materials = next.read_materials();
        Some(next)
    }
}
