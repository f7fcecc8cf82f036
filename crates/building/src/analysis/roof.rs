//! The profile of a wing's roof, which also tells its eaves and its gables.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::boxes::WallBox;
use super::example::{Example, mode};
use crate::geometry::{Cell, Spot, cell};

/// A step this high in a roof is the wall of something else.
const CLIFF: i32 = 6;
/// A roof of a lower pitch is flat.
pub const FLAT: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct RoofProfile {
    /// The side that it was read from.
    pub front: Direction,
    /// The y of its top block at each step from that wall to the ridge.
    pub tops: Vec<i32>,
    /// Whether it leans against something, and has no ridge.
    pub is_lean_to: bool,
    pub has_parapet: bool,
    /// For each side, whether the wall rises to meet the roof.
    pub gables: [bool; 4],
    /// The share of the wing that has this roof over it.
    pub regularity: f32,
}

impl RoofProfile {
    /// The profile that fits best, of those from each side. `is_clear` says whether a column of a side is free of other
    /// wings. `None` if no side has a roof behind it.
    pub(super) fn read(example: &Example, planes: WallBox, is_clear: impl Fn(Direction, i32) -> bool) -> Option<Self> {
        let mut profiles = Vec::new();
        for front in [Direction::North, Direction::West, Direction::East, Direction::South] {
            let columns = Vec::from_iter((0..planes.length(front)).filter(|&along| is_clear(front, along)));
            if 4 * columns.len() as i32 >= planes.length(front) {
                let read = |is_lean_to| Self::from_side(example, planes, front, &columns, is_lean_to);
                let openness = 0.02 * columns.len() as f32 / planes.length(front) as f32;
                let merit = |roof: &Self| {
                    roof.regularity
                        + openness
                        + 0.3 * roof.stair_share(example, planes)
                        + 0.25 * (planes.length(front) as f32 / planes.depth(front) as f32).ln().clamp(-1.0, 0.3)
                        - 0.15 * f32::from(roof.is_lean_to)
                };
                profiles.extend([true, false].into_iter().filter_map(read).map(|roof| (merit(&roof), roof)));
            }
        }
        profiles.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, roof)| roof)
    }

    fn from_side(
        example: &Example,
        planes: WallBox,
        front: Direction,
        columns: &[i32],
        is_lean_to: bool,
    ) -> Option<Self> {
        let length = planes.length(front);
        // Stairs that face up the slope are surely its own, where a dormer or a hip may hide most of a course.
        let stairs = |run: i32| {
            let tops = columns.iter().map(|&along| planes.spot(front, along, -run)).map(|at| cell(at, example.top(at)));
            let faces_up = |&at: &Cell| {
                example.seen_from(front, at).is_some_and(|block| block.token == Token::StairBottom(Direction::North))
            };
            let heights = Vec::from_iter(tops.filter(faces_up).map(|at| at[1]));
            let usual = mode(heights.iter().copied())?;
            let count = heights.iter().filter(|&&y| y == usual).count();
            (count >= 2 && 4 * count >= columns.len()).then_some(usual)
        };
        let top = |run: i32, inset: i32| {
            let inner = columns.iter().filter(|&along| (inset..length - inset).contains(along));
            mode(inner.map(|&along| example.top(planes.spot(front, along, -run))).filter(|&top| top >= 0))
        };
        let mut tops: Vec<i32> = Vec::new();
        for run in 0..if is_lean_to { planes.depth(front) } else { (planes.depth(front) + 1) / 2 } {
            // Clear of the hips.
            let inset = (run + 1).min((length - 1) / 2);
            let Some(top) = stairs(run).or_else(|| top(run, inset)).or_else(|| top(run, 0)) else { break };
            if let [.., before, last] = tops[..]
                && (top - last).abs() >= CLIFF.min(3 + 2 * (last - before).max(0))
            {
                break;
            }
            tops.push(top);
        }
        let falls = tops.windows(2).skip(1).any(|pair| pair[1] < pair[0] - 1);
        if tops.len() < 2 || (is_lean_to && falls) {
            return None;
        }

        let overhangs = |at: Spot| {
            let y = example.top(at);
            let token = example.seen_from(front, cell(at, y)).map(|block| block.token);
            y >= tops[0] - 2 && matches!(token, Some(Token::StairBottom(_) | Token::SlabBottom | Token::SlabTop))
        };
        let overhanging = columns.iter().filter(|&&along| overhangs(planes.spot(front, along, 1))).count();
        let is_level_behind = tops[1] - tops[0] < (pitch(&tops[1..]) as i32).max(1);
        let has_parapet = tops[0] > tops[1] || (is_level_behind && 2 * overhanging < columns.len());
        // A wall that is glazed or open at the top has nothing there that a roof could be made of.
        tops[0] = tops[0].clamp(tops[1] - CLIFF, tops[1]);

        let mut roof = Self { front, tops, is_lean_to, has_parapet, gables: [false; 4], regularity: 0.0 };
        let misfit = |roof: &Self| -> i32 {
            planes.spots().map(|at| (example.top(at) - roof.top(roof.run(planes, at))).abs().min(2)).sum()
        };
        for side in [front.clockwise(), front.anticlockwise()]
            .into_iter()
            .filter(|_| pitch(&roof.tops) >= FLAT)
            .collect::<Vec<_>>()
        {
            let middle = planes.spot(side, planes.length(side) / 2, -1);
            let is_high = 3 * example.top(middle) >= 2 * roof.top(i32::MAX) + roof.top(1);
            let as_hip = misfit(&roof);
            roof.gables[side as usize] = true;
            roof.gables[side as usize] = is_lean_to || (misfit(&roof) < as_hip && is_high);
        }
        roof.regularity = 1.0 - misfit(&roof) as f32 / (2 * length * planes.depth(front)) as f32;
        Some(roof)
    }

    /// The share of its courses that have a stair facing up the slope, at their own height and clear of the ends.
    fn stair_share(&self, example: &Example, planes: WallBox) -> f32 {
        let has_stair = |&(run, &top): &(i32, &i32)| {
            let block = |along| example.seen_from(self.front, cell(planes.spot(self.front, along, -run), top));
            let mut blocks = (1..planes.length(self.front) - 1).filter_map(block);
            blocks.any(|block| block.token == Token::StairBottom(Direction::North))
        };
        (0..).zip(&self.tops).filter(has_stair).count() as f32 / self.tops.len() as f32
    }

    /// The side with the nearest eaves.
    pub(crate) fn side_under(&self, planes: WallBox, at: Spot) -> Direction {
        let has_eaves = |side: &Direction| !self.gables[*side as usize] && (!self.is_lean_to || *side == self.front);
        Direction::ALL.into_iter().filter(has_eaves).min_by_key(|&side| planes.inset(at, side)).unwrap_or(self.front)
    }

    /// How far a spot is in from the eaves.
    pub(crate) fn run(&self, planes: WallBox, at: Spot) -> i32 {
        planes.inset(at, self.side_under(planes, at))
    }

    /// The rise for each block across.
    pub fn pitch(&self) -> f32 {
        pitch(&self.tops[usize::from(self.has_parapet)..])
    }

    pub fn is_flat(&self) -> bool {
        self.pitch() < FLAT
    }

    /// The y of the first row above the walls, as a plan gives it.
    pub(super) fn eaves(&self) -> i32 {
        let foot = self.tops[usize::from(self.has_parapet)];
        if self.is_flat() { foot + 1 } else { foot + 1 - ((self.pitch() + 0.1).round() as i32).max(1) }
    }

    /// The y of its top, so far in from the eaves.
    pub(crate) fn top(&self, run: i32) -> i32 {
        self.tops[(run.max(0) as usize).min(self.tops.len() - 1)]
    }
}

/// Of the courses that rise to the ridge, without any that fall to a valley or lie level at the top.
pub fn pitch(tops: &[i32]) -> f32 {
    let mut rises = Vec::from_iter(tops.windows(2).map(|pair| pair[1] - pair[0]).filter(|&rise| rise >= 0));
    let total = rises.iter().sum::<i32>() - tops.windows(2).map(|pair| (pair[0] - pair[1]).max(0)).sum::<i32>() / 2;
    while rises.first() > Some(&0) && rises.pop_if(|rise| *rise == 0).is_some() {}
    total.max(0) as f32 / rises.len().max(1) as f32
}
