//! Reading a finished building: its wings, and their walls, storeys, bays, openings, roofs and materials.
//!
//! Only geometry is used. Positions are the build's own. Walls must run along its axes.

mod boxes;
mod example;
#[cfg(test)]
pub(crate) mod fixtures;
mod lines;
mod materials;
mod parts;
mod roof;
#[cfg(test)]
mod tests;
mod turrets;
mod walls;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use lancet_blocks::{Bounds, Build, Direction, Size};
use lancet_support::text::{count, dimensions};

use self::boxes::LEAST;
pub use self::boxes::WallBox;
pub(crate) use self::example::{Example, quantile};
pub use self::lines::AnalysisLine;
pub use self::roof::RoofProfile;
pub(crate) use self::roof::{FLAT, pitch};
pub use self::turrets::Turret;
pub use self::walls::WingWall;
pub(crate) use self::walls::{CREST, LONGEST, REACH};
use crate::geometry::{Raster, Spot, cell};
use crate::material::Materials;
pub use crate::section::Panel;
use crate::section::SectionBlock;

const MOST_CELLS: usize = 1 << 25;
/// The highest terrace or basement that a building is taken to stand on.
const TERRACE: i32 = 6;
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
    fn top_near(&self, at: Spot) -> i32 {
        self.roof.top(self.roof.run(self.planes, at))
    }

    /// How far a spot is in from the eaves.
    fn run(&self, at: Spot) -> i32 {
        let inside = |front: Direction| self.planes.inset(at, front);
        let front = self.roof.front;
        if self.roof.is_lean_to { inside(front) } else { inside(front).min(inside(front.opposite())) }
    }

    /// Whether it lies under or on another's roof, with no walls of its own above that.
    fn is_part_of(&self, other: &Self) -> bool {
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

    /// `level` is the height that all of the box reaches.
    fn add_box(&mut self, planes: WallBox, level: i32) {
        let rows = self.example.level + 1..self.example.level + level;
        let fitted = Direction::ALL.into_iter().fold(planes, |planes, front| self.on_wall(planes, front, &rows));
        self.add_wing(fitted, rows.end);
    }

    /// Less the higher wings that cross it. One with a nave down its middle is two aisles.
    fn add_wing(&mut self, planes: WallBox, top: i32) {
        if planes.span() < LEAST {
            return;
        }
        let hosts = self.wings.iter().filter(|host| host.eaves >= top + LEAST);
        if let Some(pieces) = hosts.map(|host| planes.without(host.planes)).find(|pieces| *pieces != [planes]) {
            return pieces.into_iter().for_each(|piece| self.add_wing(piece, top));
        }
        let is_sliver = planes.span() <= LEAST + 1 && planes.spots().count() as i32 > 2 * planes.span().pow(2);
        // A gable between two turrets has no roof of its own.
        let Some(roof) = self.read_roof(planes).filter(|roof| !is_sliver || roof.regularity > 0.4) else { return };
        let (front, eaves, courses) = (roof.front, roof.eaves(), roof.tops.len() as i32);
        let is_nave = |wing: &Wing| {
            let behind = (0..planes.length(front)).map(|along| planes.spot(front, along, -courses - 1));
            let is_long = wing.length(front) > 3 * wing.planes.depth(front) / 2;
            is_long && 2 * behind.filter(|&at| wing.planes.distance(at) <= 0).count() as i32 > planes.length(front)
        };
        if 2 * courses < planes.depth(front) - 2 && self.wings.iter().any(is_nave) {
            // The nave's cornice hides its last course.
            let aisle = |side: Direction| {
                let is_in_nave = |depth: &i32| {
                    self.wings
                        .iter()
                        .any(|wing| wing.planes.distance(planes.spot(side, planes.length(side) / 2, -depth)) <= 0)
                };
                let depth = (courses..courses + 3).find(is_in_nave).unwrap_or(courses);
                planes.grown(side.opposite(), depth.min(planes.depth(side) / 2) - planes.depth(side))
            };
            return [front, front.opposite()].map(aisle).into_iter().for_each(|aisle| self.add_wing(aisle, top));
        }
        let wing = Wing { planes, eaves, floors: Vec::new(), thickness: 1, roof, walls: Vec::new() };
        if !self.wings.iter().any(|other| wing.is_part_of(other)) {
            self.wings.retain(|other| !other.is_part_of(&wing));
            self.wings.push(wing);
        }
    }

    /// With one side moved to the outermost layer that is mostly wall.
    fn on_wall(&self, planes: WallBox, front: Direction, rows: &Range<i32>) -> WallBox {
        let area = Panel { columns: 1..planes.length(front) - 1, rows: rows.clone() };
        let is_open = |&[along, y]: &[i32; 2]| y > self.bulk_top(planes.spot(front, along, 3));
        let points = Vec::from_iter(area.points().filter(is_open));
        let fill = |out: i32| {
            let block = |&[along, y]: &[i32; 2]| self.example.block(cell(planes.spot(front, along, out), y));
            points.iter().filter_map(block).filter(|block| block.is_closing()).count()
        };
        let fills = [2, 1, 0, -1, -2, -3].map(|out| (out, fill(out)));
        let fullest = fills.iter().map(|(_, fill)| *fill).max().unwrap_or(0);
        // Round great windows there is little wall, but it runs on unbroken under them and over them.
        let is_framed = |out: i32| {
            let is_cube = |along, y| {
                self.example.block(cell(planes.spot(front, along, out), y)).is_some_and(SectionBlock::is_cube)
            };
            let is_course = |row: &[[i32; 2]], share: usize| {
                10 * row.iter().filter(|&&[along, y]| is_cube(along, y)).count() >= share * row.len()
            };
            let rows =
                Vec::from_iter(points.chunk_by(|a, b| a[1] == b[1]).filter(|row| 4 * row.len() >= area.columns.len()));
            let (lower, upper) = rows.split_at(rows.len() / 2);
            // A door may break the lower ones.
            [(lower, 5), (upper, 8)]
                .into_iter()
                .all(|(rows, share)| rows.iter().filter(|row| is_course(row, share)).count() >= 2)
        };
        let is_wall = |&(out, fill): &(i32, usize)| {
            (2 * fill >= fullest && 5 * fill >= 2 * points.len()) || (3 * fill >= fullest && is_framed(out))
        };
        let wall = fills.into_iter().find(is_wall);
        wall.filter(|_| 8 * points.len() > area.points().count()).map_or(planes, |(out, _)| planes.grown(front, out))
    }

    fn bulk_top(&self, at: Spot) -> i32 {
        self.example.level + self.bulk.get(at).copied().unwrap_or(0)
    }

    fn read_roof(&self, planes: WallBox) -> Option<RoofProfile> {
        let rim = Direction::ALL
            .into_iter()
            .flat_map(|front| (0..planes.length(front)).map(move |along| planes.spot(front, along, -1)));
        let walls = quantile(rim.map(|at| self.bulk_top(at)), 0.25)?;
        RoofProfile::read(&self.example, planes, |front, along| {
            (2..=3).any(|out| self.bulk_top(planes.spot(front, along, out)) < walls - 2)
        })
    }

    /// That of the terrain or the terrace round the largest wing. A door needs a floor under it.
    fn ground_level(&self) -> Option<i32> {
        let main = self.wings.iter().max_by_key(|wing| {
            wing.length(Direction::North) * wing.length(Direction::East) * (wing.eaves - self.ground)
        })?;
        let ring =
            Direction::ALL.into_iter().flat_map(|front| (0..main.length(front)).map(move |along| (front, along)));
        let around = ring.clone().map(|(front, along)| main.planes.spot(front, along, 3));
        let paving =
            |at: Spot| Some(self.example.top(at)).filter(|top| (self.ground..=self.ground + TERRACE).contains(top));
        let surface = |at: Spot| self.example.terrain(at).or(paving(at)).unwrap_or(self.ground);
        let is_open = |at: &Spot| self.wings.iter().all(|wing| wing.planes.distance(*at) > 1);
        let level = quantile(around.filter(is_open).map(surface), 0.4).filter(|level| level + 5 <= main.eaves);
        let level = level.unwrap_or(self.ground);
        let mut sill = ring.flat_map(|(front, along)| [0, -1].map(|out| main.cell(front, along, level, out)));
        Some(level - i32::from(sill.any(|at| self.example.block(at).is_some_and(SectionBlock::is_door))))
    }

    /// The top of a solid podium, if the doors are there.
    fn raised_floor(&self) -> Option<i32> {
        let walls = || self.wings.iter().flat_map(|wing| &wing.walls);
        let sill = walls().flat_map(|wall| &wall.doors).map(|door| door.rows.start).min()?;
        let under = Vec::from_iter(
            self.wings.iter().flat_map(|wing| wing.planes.spots()).map(|at| cell(at, self.ground + (sill - 2).max(0))),
        );
        let is_solid =
            5 * under.iter().filter(|&&at| self.example.block(at).is_some_and(SectionBlock::is_cube)).count()
                > 4 * under.len();
        let has_room = self.wings.iter().any(|wing| wing.eaves > self.ground + sill + TERRACE);
        ((1..=TERRACE).contains(&sill) && is_solid && has_room).then_some(self.ground + sill)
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

    /// The layers that are mostly blocks inside, with mostly air over them.
    fn read_floors(&self, wing: &Wing, thickness: i32) -> Vec<i32> {
        let [north, east, south, west] = wing.planes.0;
        let inside =
            Panel { columns: west + thickness..east + 1 - thickness, rows: north + thickness..south + 1 - thickness };
        let is_laid = |y: i32| {
            let blocks =
                inside.points().filter(|&at| self.example.block(cell(at, y)).is_some_and(SectionBlock::is_bulky));
            5 * blocks.count() > 3 * inside.points().count()
        };
        let mut floors = vec![self.ground];
        for y in (self.ground + 1..=wing.eaves - LEAST).filter(|&y| is_laid(y) && !is_laid(y + 1) && !is_laid(y + 2)) {
            if y >= floors[floors.len() - 1] + LEAST {
                floors.push(y);
            }
        }
        floors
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
