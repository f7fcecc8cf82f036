//! Reading a finished building: its wings, and their walls, storeys, bays, openings, roofs and materials.
//!
//! Only geometry is used. Positions are the build's own. Walls must run along its axes.

mod boxes;
mod example;
#[cfg(test)]
pub(crate) mod fixtures;
mod levels;
mod lines;
mod materials;
mod parts;
mod planes;
mod roof;
#[cfg(test)]
mod tests;
mod turrets;
mod walls;
mod wing;

use std::cmp::Reverse;
use std::sync::Arc;

use lancet_blocks::{Bounds, Build, Direction, Size};
use lancet_support::text::{count, dimensions};

use self::boxes::LEAST;
pub use self::boxes::WallBox;
pub(crate) use self::example::Example;
pub use self::lines::AnalysisLine;
pub use self::roof::RoofProfile;
pub(crate) use self::roof::{FLAT, pitch};
pub use self::turrets::Turret;
pub use self::walls::WingWall;
pub(crate) use self::walls::{CREST, LONGEST, REACH};
pub use self::wing::Wing;
use crate::geometry::{Raster, quantile};
use crate::material::Materials;
pub use crate::section::Panel;

const MOST_CELLS: usize = 1 << 25;
/// The air in the smallest room.
const LEAST_ROOM: usize = 8;

/// What a build lacks, that a style would be learned from.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoStyle {
    #[error("at {}, it has over {MOST_CELLS} cells. Choose one building with a box", dimensions(*.0))]
    TooLarge(Size),
    #[error("nothing in it is built: it has only air, ground and plants. Choose a finished building")]
    NothingBuilt,
    #[error("it has no room with walls all round and a roof over it. Choose a whole building, with its roof")]
    NoRoom,
    #[error(
        "it has no straight outer wall {LEAST} blocks long and high, with a roof behind it. Choose a building that stands above the ground, square to the compass"
    )]
    NoWalls,
    #[error(
        "it has no outside: its faces have no glass and no door, as round a cave or a dungeon. Choose a building that is seen from outside"
    )]
    NoOutside,
}

#[derive(Clone)]
pub struct Analysis {
    /// The y of the ground floor.
    pub ground: i32,
    /// The main one first. There is at least one.
    pub wings: Vec<Wing>,
    pub turrets: Vec<Turret>,
    pub materials: Materials,
    pub(crate) example: Arc<Example>,
    /// The example's bulk without its buttresses.
    bulk: Arc<Raster<i32>>,
}

impl Analysis {
    /// Call it before loading a build of this size.
    pub fn check_size(size: Size) -> Result<(), NoStyle> {
        let cells = size.iter().fold(1_usize, |cells, &extent| cells.saturating_mul(extent));
        if cells <= MOST_CELLS { Ok(()) } else { Err(NoStyle::TooLarge(size)) }
    }

    pub fn of(build: &Build) -> Result<Self, NoStyle> {
        Self::check_size(build.size())?;
        let example = Example::new(build).ok_or(NoStyle::NothingBuilt)?;
        if example.sheltered < LEAST_ROOM {
            return Err(NoStyle::NoRoom);
        }
        let [width, _, length] = example.size();
        let bulk = boxes::smoothed(&example.bulk, [width, length]);
        let boxes = boxes::find(&bulk, [width, length]);
        let mut analysis = Self {
            ground: example.level,
            wings: Vec::new(),
            turrets: Vec::new(),
            materials: Materials::default(),
            example: Arc::new(example),
            bulk: Arc::new(bulk),
        };
        boxes.into_iter().for_each(|(planes, level)| analysis.add_box(planes, level));
        let turrets = analysis.find_turrets();
        let is_turret =
            |wing: &Wing| turrets.iter().any(|turret| wing.planes.spots().all(|at| turret.planes.distance(at) <= 1));
        analysis.wings.retain(|wing| !is_turret(wing));
        analysis.turrets = turrets;
        analysis.ground = analysis.ground_level().ok_or(NoStyle::NoWalls)?;
        analysis.read_wings();
        if let Some(floor) = analysis.raised_floor() {
            analysis.ground = floor;
            analysis.read_wings();
        }
        let ground = analysis.ground;
        let importance = |wing: &Wing| {
            let size = wing.wall_area(ground) * wing.planes.span().min(15)
                + 4 * wing.length(Direction::North) * wing.length(Direction::East);
            let is_lit = wing.walls.iter().any(|wall| !wall.windows.is_empty());
            (size as f32 * (0.3 + wing.roof.regularity) * if is_lit { 1.0 } else { 0.5 }) as i64
        };
        analysis.wings.sort_by_key(|wing| Reverse(importance(wing)));
        analysis.wings.first().ok_or(NoStyle::NoWalls)?;
        analysis.materials = analysis.read_materials();
        if analysis.has_outside() { Ok(analysis) } else { Err(NoStyle::NoOutside) }
    }

    /// The cells of a panel, from one layer to another. Layers count outwards from the wall's face.
    pub fn bounds(&self, wing: &Wing, front: Direction, panel: &Panel, [inner, outer]: [i32; 2]) -> Bounds {
        let Panel { columns, rows } = panel;
        let first = wing.cell(front, columns.start, self.ground + rows.start, inner);
        let last = wing.cell(front, columns.end - 1, self.ground + rows.end - 1, outer);
        Bounds::between(first.map(i64::from), last.map(i64::from))
    }

    /// Such as "2 wings, 3 storeys, bays of 4, 12 windows, 1 door and a hipped roof".
    pub fn summary(&self) -> String {
        let main = &self.wings[0];
        let walls = || self.wings.iter().flat_map(|wing| &wing.walls);
        let spacings = main.walls.iter().flat_map(|wall| wall.piers.windows(2)).map(|pair| pair[1] - pair[0]);
        let roof = match &main.roof {
            roof if roof.is_flat() => "flat",
            roof if roof.is_lean_to => "lean-to",
            roof if roof.gables.contains(&true) => "gabled",
            _ => "hipped",
        };
        let parts = [
            Some(count(self.wings.len(), "wing")),
            (!self.turrets.is_empty()).then(|| count(self.turrets.len(), "turret")),
            Some(count(main.floors.len(), "storey")),
            quantile(spacings, 0.5).map(|bay| format!("bays of {bay}")),
            Some(count(walls().map(|wall| wall.windows.len()).sum::<usize>(), "window")),
            Some(count(walls().map(|wall| wall.doors.len()).sum::<usize>(), "door")),
        ];
        format!("{} and a {roof} roof", Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }

    /// Drops those that have no wall to speak of.
    fn read_wings(&mut self) {
        for index in (0..self.wings.len()).rev() {
            if self.read_wing(index).is_none() {
                self.wings.remove(index);
            }
        }
    }

    /// Finds its walls and its floors, given its planes and its eaves. `None` if it has no wall to speak of.
    fn read_wing(&mut self, index: usize) -> Option<()> {
        let wing = self.wings.get(index).filter(|wing| wing.eaves - self.ground >= LEAST)?;
        let (walls, thickness) = self.read_walls(wing);
        let floors = self.read_floors(wing, thickness);
        walls.first()?;
        self.wings[index] = Wing { floors, thickness, walls, ..wing.clone() };
        Some(())
    }

    /// A room that was cut out of the rock is a bare box, which fills the build.
    fn has_outside(&self) -> bool {
        let main = &self.wings[0];
        let [width, _, length] = self.example.size();
        let fills_build = main.length(Direction::North) == width && main.length(Direction::East) == length;
        let is_pierced = |wing: &Wing| {
            wing.walls.iter().any(|wall| {
                let section = self.section(wing, wall.front);
                let is_glazed = wall.windows.iter().flat_map(Panel::points).any(|point| section.has_glass(point));
                is_glazed
                    || !wall.doors.is_empty()
                    || (!wall.windows.is_empty() && !wing.roof.is_flat() && !fills_build)
            })
        };
        self.wings.iter().any(is_pierced)
    }
}
