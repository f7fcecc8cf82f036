//! A footprint in blocks, and how deep in it each one lies.

use crate::geometry::{Raster, Spot, sides, square};
use crate::plan::Footprint;

/// How far outside the footprint depths are known.
pub const MARGIN: i32 = 4;

pub struct Ground {
    /// The north-west and south-east corners.
    pub bounds: [Spot; 2],
    pub spots: Vec<Spot>,
    /// The greatest depth.
    pub core: i32,
    depths: Raster<i32>,
}

impl Ground {
    pub fn new(footprint: &Footprint) -> Self {
        const UNKNOWN: [i32; 2] = [i32::MIN, i32::MAX];
        let bounds = footprint.bounds();
        let spots = footprint.blocks();
        let mut depths = Raster::from_fn(bounds, MARGIN, |_| UNKNOWN[0]);
        spots.iter().for_each(|&spot| depths.set(spot, UNKNOWN[1]));
        let is_rim = |&spot: &Spot| square(spot, 1).any(|near| depths.get(near) == Some(&UNKNOWN[0]));
        let mut ring = Vec::from_iter(spots.iter().copied().filter(is_rim));
        ring.iter().for_each(|&spot| depths.set(spot, 0));
        for distance in 1.. {
            let mut next = Vec::new();
            for near in ring.iter().flat_map(|&spot| square(spot, 1)) {
                if let Some(depth) = depths.get_mut(near).filter(|depth| UNKNOWN.contains(depth)) {
                    *depth = distance * depth.signum();
                    next.push(near);
                }
            }
            ring = next;
            if ring.is_empty() {
                break;
            }
        }
        let core = depths.iter().map(|(_, &depth)| depth).max().unwrap_or(0);
        Self { bounds, spots, core, depths }
    }

    /// 0 in the outermost ring of blocks, more further in, and less than 0 outside. A diagonal step counts as one.
    pub fn depth(&self, at: Spot) -> i32 {
        self.depths.get(at).copied().unwrap_or(-MARGIN - 1)
    }

    pub fn contains(&self, at: Spot) -> bool {
        self.depth(at) >= 0
    }

    /// Whether it is inside, with a side that faces out.
    pub fn is_skin(&self, at: Spot) -> bool {
        self.contains(at) && sides(at).into_iter().any(|near| !self.contains(near))
    }

    /// The side of the largest square in it, rounded down to an odd number.
    pub fn span(&self) -> i32 {
        2 * self.core + 1
    }

    pub fn size(&self) -> [i32; 2] {
        [0, 1].map(|axis| self.bounds[1][axis] - self.bounds[0][axis])
    }

    /// How far east and south of the middle of its box the centre of a block lies.
    pub fn offset(&self, at: Spot) -> [f32; 2] {
        [0, 1].map(|axis| at[axis] as f32 - (self.bounds[0][axis] + self.bounds[1][axis] - 1) as f32 / 2.0)
    }

    /// The spots no further than `reach` inside or outside the outermost ring, each with its depth.
    pub fn rim(&self, reach: i32) -> impl Iterator<Item = (Spot, i32)> {
        self.depths.iter().filter(move |(_, depth)| depth.abs() <= reach).map(|(spot, &depth)| (spot, depth))
    }
}
