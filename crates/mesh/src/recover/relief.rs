//! A building and whatever is round it, column by column.

use std::ops::Range;

use lancet_building::geometry::{Raster, Spot};

use super::sampling::BuildingMeshes;
use super::tops::tops;
use crate::material::Srgba;
use crate::model::Aabb;

/// Close enough to meet every cell that a surface passes well through.
const SPACING: f32 = 0.6;
/// The height of the game's world.
pub const LEVELS: usize = 384;

#[derive(Clone, Copy, Default)]
pub struct ReliefColumn {
    /// Of the surface that is seen from above.
    pub top: Option<f32>,
    pub colour: Option<Srgba>,
    /// Of its lowest surface.
    pub bottom: Option<f32>,
    /// Of what the survey says is ground.
    pub ground: Option<f32>,
    /// A bit for each cell that a surface passes through.
    levels: [u64; LEVELS / 64],
}

impl ReliefColumn {
    pub fn has_surface(&self, level: i32) -> bool {
        self.levels.get(level as usize / 64).is_some_and(|bits| bits >> (level % 64) & 1 == 1)
    }

    /// The share of `levels` that have a surface.
    pub fn solidity(&self, levels: Range<i32>) -> f32 {
        levels.clone().filter(|&level| self.has_surface(level)).count() as f32 / levels.len().max(1) as f32
    }

    /// Whether a wall rises in it from a floor at that height.
    pub fn has_wall(&self, floor: f32) -> bool {
        self.solidity(floor as i32 + 1..floor as i32 + 4) > 0.6
    }
}

pub type Relief = Raster<ReliefColumn>;

pub fn survey(surfaces: &mut BuildingMeshes) -> Relief {
    let Aabb { min, max } = surfaces.bounds();
    let bounds = [[min.x as i32, min.z as i32], [max.x as i32 + 1, max.z as i32 + 1]];
    let tops = tops(surfaces, bounds);
    let mut relief = Raster::from_fn(bounds, 3, |at| ReliefColumn { top: tops.at(at), ..ReliefColumn::default() });
    let spot = |x: f32, z: f32| -> Spot { [x.floor() as i32, z.floor() as i32] };
    surfaces.sample(SPACING, |point| {
        let Some(column) = relief.get_mut(spot(point.at.x, point.at.z)) else { return };
        let level = (point.at.y as usize).min(LEVELS - 1);
        column.levels[level / 64] |= 1 << (level % 64);
        column.bottom = Some(column.bottom.map_or(point.at.y, |bottom| bottom.min(point.at.y)));
        if column.colour.is_none() && column.top.is_some_and(|top| (top - point.at.y).abs() < 0.5) {
            column.colour = point.colour();
        }
    });
    let ground = BuildingMeshes { meshes: surfaces.ground.clone(), ground: Vec::new(), ..*surfaces };
    ground.sample(SPACING, |point| {
        relief.get_mut(spot(point.at.x, point.at.z)).into_iter().for_each(|column| column.ground = Some(point.at.y));
    });
    relief
}
