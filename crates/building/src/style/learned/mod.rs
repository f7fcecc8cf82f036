//! What a style holds of the buildings that it was learned from: their wings, each with its walls, roof and door.

mod file;
mod learning;
mod mending;
mod slopes;
mod writing;

use std::ops::Range;
use std::sync::OnceLock;

use lancet_blocks::Direction;
use lancet_parts::Token;

pub(super) use self::file::WingTable;
pub use self::learning::{MOST_EXAMPLES, StyleOrigin, learn_style};
pub use self::slopes::VERGE;
use crate::analysis::{FLAT, REACH, pitch};
use crate::geometry::quantile;
use crate::section::{Look, Panel, Section};
use crate::sequence::{FORBIDDEN, Sequence, Tie};

/// The column of a wall's section that holds blank wall. It lies beyond any that is drawn.
pub const BLANK: i32 = -REACH - 1;
/// What it costs to cut through a window.
const WINDOW_TIE: f32 = 3.0;
/// What it costs to go back within a bay, which widens it, where passing a pier would add one.
const DRAWN_OUT: f32 = 0.6;
/// A lower window keeps its height.
const LEAST_ELASTIC: usize = 5;
/// The rows over the eaves that tell one column from another.
const CREST_SEEN: i32 = 3;

#[derive(Clone, Debug)]
pub struct LearnedWing {
    /// From the ground floor to the eaves.
    pub height: i32,
    /// Its shorter and its longer side.
    pub size: [i32; 2],
    pub thickness: i32,
    /// The rows of its upper floors.
    pub floors: Vec<i32>,
    /// How much of its building it is, where the main wing is 1.
    pub share: f32,
    /// There is at least one.
    pub walls: Vec<LearnedWall>,
    pub slope: Slope,
    pub door: Section,
    pub turret: Option<LearnedTurret>,
    rows: OnceLock<Sequence>,
}

#[derive(Clone, Debug)]
pub struct LearnedWall {
    /// The way that it faced.
    pub side: Direction,
    pub is_gable: bool,
    /// Whether its left and its right end was an outside corner.
    pub corners: [bool; 2],
    pub length: i32,
    pub piers: Vec<i32>,
    /// Columns that are not to be repeated.
    pub once: Vec<Range<i32>>,
    /// It goes on past both ends, round the corners.
    pub section: Section,
    pub windows: Vec<Panel>,
    columns: OnceLock<Sequence>,
}

/// One side of a roof. Its section is laid flat: row 0 is the top of the roof, and the layer -`run` is a course.
#[derive(Clone, Debug)]
pub struct Slope {
    pub length: i32,
    /// For each course from the wall to the ridge, its top over the eaves.
    pub tops: Vec<i32>,
    /// Whether its left and its right end was over a gable.
    pub gables: [bool; 2],
    /// Whether those ends may be copied.
    pub verges: [bool; 2],
    pub has_parapet: bool,
    pub is_lean_to: bool,
    /// Whether the last course was the ridge alone, and not one of a pair.
    pub has_single_ridge: bool,
    pub section: Section,
    pub features: Vec<RoofFeature>,
}

/// A quarter of a turret, which is mirrored to make the rest. Its columns and its layers count from the middle.
#[derive(Clone, Debug)]
pub struct LearnedTurret {
    pub width: i32,
    /// Of its shaft.
    pub height: i32,
    pub quarter: Section,
}

/// A chimney or a dormer. Row 0 is the top of the course that its front stands on.
#[derive(Clone, Debug)]
pub struct RoofFeature {
    pub section: Section,
    pub run: i32,
    /// From one to the next, if there were several.
    pub spacing: Option<i32>,
}

impl LearnedWing {
    pub fn has_windows(&self) -> bool {
        self.walls.iter().any(|wall| !wall.windows.is_empty())
    }

    /// How much of its side walls is window.
    pub fn window_share(&self) -> f32 {
        let sides = || self.walls.iter().filter(|wall| !wall.is_gable);
        let lit: usize = sides().flat_map(|wall| &wall.windows).map(|window| window.points().count()).sum();
        lit as f32 / (self.height * sides().map(|wall| wall.length).sum::<i32>()).max(1) as f32
    }

    /// An example with none gives a bare door in plain walling.
    pub fn has_own_door(&self) -> bool {
        let mut blocks = self.door.extent.points().flat_map(|point| self.door.inwards(point));
        blocks.any(|(_, block)| block.state().is_some() && !block.is_door())
    }

    /// How many columns of its walls have a window at a row.
    pub fn glazing(&self, row: i32) -> usize {
        let windows = self.walls.iter().flat_map(|wall| &wall.windows);
        windows.filter(|window| window.rows.contains(&row)).map(|window| window.columns.len()).sum()
    }

    /// How many of its top rows are the overhang of the roof, or a cornice, which belong nowhere else.
    pub fn cornice(&self) -> i32 {
        let projects = |row: &i32| {
            self.walls.iter().filter(|wall| !wall.is_gable).any(|wall| {
                let is_under = |&column: &i32| {
                    (1..=2).any(|out| {
                        wall.section.get([column, *row], out).is_some_and(|block| block.is_bulky() && !block.is_cube())
                    })
                };
                3 * (0..wall.length).filter(is_under).count() as i32 > 2 * wall.length
            })
        };
        (self.height / 2..self.height)
            .rev()
            .take(4)
            .enumerate()
            .filter(|(_, row)| projects(row))
            .take_while(|(depth, row)| *depth <= 1 || projects(&(row + 1)))
            .last()
            .map_or(1, |(depth, _)| depth as i32 + 1)
    }

    /// The rows under the eaves. They are chosen for all the walls at once, so that courses meet at the corners.
    pub fn rows(&self) -> &Sequence {
        self.rows.get_or_init(|| {
            let looks = |row: i32| {
                let points =
                    self.walls.iter().flat_map(|wall| (0..wall.length).map(move |column| (wall, [column, row])));
                Vec::from_iter(points.flat_map(|(wall, point)| wall.section.looks(point)))
            };
            let windows = || self.walls.iter().flat_map(|wall| wall.windows.iter().map(move |window| (wall, window)));
            let most = (0..self.height).map(|row| self.glazing(row)).fold(1, usize::max);
            let tie = |(wall, window): (&LearnedWall, &Panel)| {
                let repeats = |&row: &i32| {
                    // A tall window can do without the tracery between its sill and its arch.
                    let under_arch = window.rows.start + 2..=window.rows.end - window.columns.len() as i32 / 2 - 1;
                    under_arch.contains(&row)
                        || window
                            .columns
                            .clone()
                            .all(|column| wall.section.has_same_shapes([column, row - 1], [column, row]))
                };
                Tie {
                    items: window.rows.start as usize..window.rows.end as usize,
                    strength: WINDOW_TIE * window.columns.len() as f32 / most as f32,
                    elastic: window
                        .rows
                        .clone()
                        .skip(1)
                        .filter(|_| window.rows.len() >= LEAST_ELASTIC)
                        .filter(repeats)
                        .map(|row| row as usize)
                        .collect(),
                }
            };
            let distances = Look::distances(&Vec::from_iter((0..self.height).map(looks)));
            let mut rows = Sequence::new(distances, &Vec::from_iter(windows().map(tie)), 4);
            // A row or two, over and over, draws the wall out into stripes.
            rows.discourage(|from, to| 0.4 * f32::from(to <= from && from - to < 2));
            for (&from, &to) in self.floors.iter().flat_map(|from| self.floors.iter().map(move |to| (from, to))) {
                rows.allow(from as usize - 1, to as usize);
            }
            rows
        })
    }
}

impl LearnedWall {
    /// `height` is its wing's.
    pub fn columns(&self, height: i32) -> &Sequence {
        self.columns.get_or_init(|| {
            let rows = 0..height + if self.is_gable { 0 } else { CREST_SEEN };
            let looks = |column: i32| Vec::from_iter(rows.clone().flat_map(|row| self.section.looks([column, row])));
            let tie = |window: &Panel| Tie {
                items: window.columns.start as usize..window.columns.end as usize,
                strength: WINDOW_TIE,
                elastic: Vec::new(),
            };
            let distances = Look::distances(&Vec::from_iter((0..self.length).map(looks)));
            let mut columns = Sequence::new(distances, &Vec::from_iter(self.windows.iter().map(tie)), 3);
            let piers = || self.piers.iter().map(|&pier| pier as usize);
            for (from, to) in piers().flat_map(|from| piers().map(move |to| (from, to))).filter(|&(from, _)| from > 0) {
                columns.allow(from - 1, to);
            }
            columns.discourage(|from, to| {
                let [from, to] = [from as i32, to as i32];
                let stays_in_bay = to <= from && from - to < self.since_pier(from, -1);
                self.misfit(self.since_pier(from, -1) + 1 + self.since_pier(to, 1))
                    + DRAWN_OUT * f32::from(stays_in_bay && self.since_pier(from, 1) > 0)
            });
            columns
        })
    }

    /// How far it is from a column to the next pier or end, going one `way`.
    pub fn since_pier(&self, column: i32, way: i32) -> i32 {
        let lines = self.piers.iter().copied().chain([0, self.length - 1]);
        lines.map(|line| (line - column) * way).filter(|&distance| distance >= 0).min().unwrap_or(0)
    }

    /// What it costs to make a bay of this width, for being unlike the wall's own.
    pub fn misfit(&self, bay: i32) -> f32 {
        let lines = Vec::from_iter([0].into_iter().chain(self.piers.iter().copied()).chain([self.length - 1]));
        let bays = lines.windows(2).map(|pair| pair[1] - pair[0]).filter(|&bay| bay >= 3);
        let Some(usual) = quantile(bays, 0.5)
            .filter(|_| lines[1..lines.len() - 1].iter().any(|&pier| (3..self.length - 3).contains(&pier)))
        else {
            return 0.0;
        };
        1.5 * f32::from(2 * bay > 3 * usual) + 0.5 * f32::from(3 * bay < 2 * usual)
    }

    /// How many rows of a column are window.
    pub fn glazing(&self, column: i32) -> usize {
        self.windows.iter().filter(|window| window.columns.contains(&column)).map(|window| window.rows.len()).sum()
    }
}

impl LearnedTurret {
    /// For each row of a shaft `height` high, the example's. One that stands on a roof has no plinth.
    pub fn rows(&self, height: i32, is_on_ground: bool) -> Vec<i32> {
        let looks = |row: i32| {
            let cells = self
                .quarter
                .extent
                .columns
                .clone()
                .flat_map(|column| self.quarter.layers.clone().map(move |out| (column, out)));
            Vec::from_iter(cells.map(|(column, out)| Look::of(self.quarter.get([column, row], out))))
        };
        let distances = Look::distances(&Vec::from_iter((0..self.height).map(looks)));
        let cost = |row: usize, place: usize| {
            let from_top = [self.height - row as i32, height - place as i32];
            FORBIDDEN * f32::from((from_top[1] == 1 && from_top[0] != 1) || (is_on_ground && place == 0 && row != 0))
                + 0.2 * f32::from(from_top[0] != from_top[1] && from_top[1] < 8)
        };
        Sequence::new(distances, &[], 4).path(height as usize, cost).1.into_iter().map(|row| row as i32).collect()
    }
}

impl Slope {
    /// The rise for each block across.
    pub fn pitch(&self) -> f32 {
        pitch(&self.tops[usize::from(self.has_parapet)..])
    }

    pub fn is_flat(&self) -> bool {
        self.pitch() < FLAT
    }

    /// How far a course is above the one before. Two of stairs at one height would be a saw.
    pub fn rise(&self, run: usize) -> i32 {
        let run = run.max(1);
        let rise = self.tops[run] - self.tops[run - 1];
        if rise == 0 && self.is_stair(run) && self.is_stair(run - 1) && !self.is_flat() { 1 } else { rise }
    }

    fn is_stair(&self, run: usize) -> bool {
        let tile = self.section.get([self.length / 2, 0], -(run as i32));
        tile.is_some_and(|block| matches!(block.token, Token::StairBottom(_)))
    }

    /// A course for each of `count` steps from the wall to the ridge.
    pub fn courses(&self, count: usize) -> Vec<usize> {
        let last = self.tops.len() - 1;
        let middle = self.length / 2;
        let looks = |run: usize| {
            let points = (-2..=1).flat_map(|row| (middle - 2..=middle + 2).map(move |column| [column, row]));
            Vec::from_iter(points.map(|point| Look::of(self.section.get(point, -(run as i32)))))
        };
        let mut distances = Look::distances(&Vec::from_iter((0..=last).map(looks)));
        for (a, b) in (0..=last).flat_map(|a| (0..=last).map(move |b| (a, b))) {
            distances[a][b] += 0.5 * self.rise(a).abs_diff(self.rise(b)) as f32;
        }
        // The first course and the ridge stay single, if there are others to repeat.
        let has_ridge = !self.is_lean_to && last >= 2;
        let pitch = self.pitch().min(2.0);
        // Slabs and whole blocks over a slope of stairs are its cap.
        let cap =
            (1..=last).rev().find(|&run| self.is_stair(run)).filter(|_| pitch > 0.7).map_or(last + 1, |run| run + 1);
        let cost = |run: usize, place: usize| {
            let is_under_cap = run >= cap && last - run != count - 1 - place;
            let is_misplaced =
                (run == 0) != (place == 0) || (has_ridge && place > 0 && (run == last) != (place == count - 1));
            let is_low_ridge = count == 2 && run == 1 && place == 1;
            let skips_foot = place == 1 && run != 1;
            // The course beside the ridge carries the arms of a gable's cross.
            let skips_head = has_ridge && place > 1 && place + 2 == count && run + 1 != last;
            FORBIDDEN * f32::from(is_misplaced && !is_low_ridge)
                + 3.0 * f32::from(self.rise(run) < 0 || (self.rise(run) == 0 && pitch >= 1.0 && run != last))
                + f32::from(skips_foot)
                + f32::from(skips_head)
                + 3.0 * f32::from(is_under_cap)
                + 0.3 * (self.rise(run) as f32 - pitch).abs().max(0.5)
        };
        Sequence::new(distances, &[], 1).path(count, cost).1
    }
}
