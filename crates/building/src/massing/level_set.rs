//! The part of a shape that is joined to one column above some level.

use std::collections::BinaryHeap;

use super::survey::Survey;
use crate::geometry::{Raster, Spot, sides};

/// It grows as the level is lowered. A volume's footprint lies in the one at its eaves.
pub struct LevelSet<'a> {
    survey: &'a Survey<'a>,
    /// Whether it runs on through the volumes that are already found.
    passes_through: bool,
    /// Whether each spot is in it, or `None` if it has not been reached.
    members: Raster<Option<bool>>,
    /// The spots round it, by their heights in half blocks.
    shore: BinaryHeap<(u32, Spot)>,
    pub spots: Vec<Spot>,
    /// Its north-west and south-east corners.
    pub bounds: [Spot; 2],
}

impl<'a> LevelSet<'a> {
    pub fn new(survey: &'a Survey<'a>, seed: Spot, passes_through: bool) -> Self {
        let members = survey.heights.field(|_| None);
        let mut set =
            Self { survey, passes_through, members, shore: BinaryHeap::new(), spots: Vec::new(), bounds: [seed; 2] };
        set.reach(seed);
        set
    }

    pub fn contains(&self, at: Spot) -> bool {
        self.members.get(at) == Some(&Some(true))
    }

    /// The highest level that would add to it.
    pub fn next_level(&self) -> Option<i32> {
        self.shore.peek().map(|(halves, _)| (halves / 2) as i32)
    }

    /// Returns how many spots that added.
    pub fn lower_to(&mut self, level: i32) -> usize {
        let before = self.spots.len();
        while self.next_level().is_some_and(|next| next >= level)
            && let Some((_, at)) = self.shore.pop()
        {
            self.members.set(at, Some(true));
            self.spots.push(at);
            let [min, max] = self.bounds;
            self.bounds = [[0, 1].map(|axis| min[axis].min(at[axis])), [0, 1].map(|axis| max[axis].max(at[axis] + 1))];
            sides(at).into_iter().for_each(|near| self.reach(near));
        }
        self.spots.len() - before
    }

    /// How many of the spots round it the next level down would add.
    pub fn fringe(&self, level: i32) -> usize {
        self.shore.iter().filter(|(halves, _)| (halves / 2) as i32 >= level - 1).count()
    }

    fn reach(&mut self, at: Spot) {
        let is_allowed = self.survey.heights.is_built(at) && (self.passes_through || !self.survey.is_claimed(at));
        if is_allowed && let Some(member @ None) = self.members.get_mut(at) {
            *member = Some(false);
            self.shore.push(((2.0 * self.survey.heights.at(at)) as u32, at));
        }
    }
}
