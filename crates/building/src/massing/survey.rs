//! How much of a shape the volumes found so far account for.

use super::heights::Heights;
use crate::geometry::{Raster, Spot};

pub struct Survey<'a> {
    pub heights: &'a Heights,
    /// What is added to every tolerance, for a shape that is too rough to be fitted closely.
    pub slack: f32,
    /// Whether the search is for what stands on other volumes, and not on the ground.
    pub is_aloft: bool,
    /// Whether a volume's roof reaches the top of each column.
    explained: Raster<bool>,
    /// Whether each spot is in a volume's footprint.
    claimed: Raster<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(heights: &'a Heights) -> Self {
        Self {
            heights,
            slack: 0.0,
            is_aloft: false,
            explained: heights.field(|_| false),
            claimed: heights.field(|_| false),
        }
    }

    /// Whether a column still needs a volume.
    pub fn is_open(&self, at: Spot) -> bool {
        self.heights.is_built(at) && self.explained.get(at) == Some(&false)
    }

    pub fn is_claimed(&self, at: Spot) -> bool {
        self.claimed.get(at) == Some(&true)
    }

    pub fn explain(&mut self, at: Spot) {
        self.explained.set(at, true);
    }

    pub fn claim(&mut self, at: Spot) {
        self.claimed.set(at, true);
    }
}
