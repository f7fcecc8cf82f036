//! Entities: mobs, item frames, paintings, armour stands, displays and the rest.

use std::array::from_fn;

use super::hanging::{Hanging, write_cell};
use super::record::{Record, Records};
use crate::block::neighbours::Step;
use crate::block::{Bounds, Point, offset};
use crate::caveat::Losses;
use crate::contents::{Respelling, bedrock, commands};
use crate::game::{DataVersion, Dialect};
use crate::nbt::{Tags, TagsExt, double_list, float_list, int_array, numbers};

/// The cells that an entity remembers, as arrays or compounds under these keys.
const CELL_KEYS: &str = "BeamTarget FlowerPos HivePos Leash anchor_pos beam_target block_pos bound_pos flower_pos hive_pos \
    home_pos leash sleeping_pos PatrolTarget WanderTarget patrol_target wander_target";
/// The same, as three ints whose keys start thus.
const CELL_PREFIXES: [&str; 5] = ["A", "Tile", "Sleeping", "HomePos", "Bound"];
/// A passenger that is further than this from its vehicle has its position in other coordinates.
const FURTHEST_SEAT: f64 = 16.0;

#[derive(Clone, Debug)]
pub struct StoredEntity {
    pub record: Record,
    /// What its position counts from.
    origin: Point,
}

impl StoredEntity {
    pub fn new(record: Record, origin: Point) -> Self {
        Self { record, origin }
    }

    pub fn all(records: Records, origin: Point, list: &[&[u8]]) -> Vec<Self> {
        list.iter().map(|sealed| Self::new(records.one(sealed), origin)).collect()
    }

    /// For formats in which WorldEdit gives positions in the world, where `extent` lay at `corner`, and other tools
    /// give them in the file.
    pub fn all_from_either(records: Records, extent: Bounds, corner: Point, list: &[&[u8]]) -> Vec<Self> {
        let mut entities = Self::all(records, [0; 3], list);
        if corner != [0; 3] {
            let cells = Vec::from_iter(entities.iter().filter_map(Self::position).map(cell_at));
            let inside = |bounds: Bounds| cells.iter().filter(|&&cell| bounds.grown([1; 3]).contains(cell)).count();
            if inside(extent.moved(corner)) >= inside(extent) {
                entities.iter_mut().for_each(|entity| entity.origin = corner.map(|n| -n));
            }
        }
        entities
    }

    /// In the structure's coordinates. `None` if it is damaged.
    pub fn position(&self) -> Option<[f64; 3]> {
        let (tags, outer) = self.record.unwrapped()?;
        Some(plus(numbers(outer.as_ref().or(tags.get("Pos"))?)?, self.origin.map(|n| n as f64)))
    }

    /// `None` if it is damaged.
    pub fn open(&self, losses: &mut Losses) -> Option<Entity> {
        let (mut tags, outer) = self.record.unwrapped()?;
        if let Dialect::Bedrock { .. } = self.record.dialect {
            tags = bedrock::entity(tags, losses);
            commands::name_bedrocks(&tags, &mut losses.missing);
        }
        tags.text("id")?;
        let [outer, inner] = [outer.as_ref(), tags.get("Pos")].map(|position| position.and_then(numbers));
        let stored = inner.or(outer)?;
        let position = plus(outer.unwrap_or(stored), self.origin.map(|n| n as f64));
        tags.put("Pos", double_list(stored));
        let mut entity = Entity { version: self.record.version(&tags), tags };
        if entity.version < DataVersion::FLATTENING {
            commands::name_outdated(&entity.tags, entity.version, DataVersion::V1_13_2, &mut losses.missing);
            // What 1.13 lacks is counted when the entity is written.
            entity.respell(DataVersion::V1_13_2, &mut Losses::default());
        }
        seat_passengers(&mut entity.tags);
        move_by(&mut entity.tags, from_fn(|axis| position[axis] - stored[axis]));
        entity.tags.entry("Rotation".into()).or_insert(float_list([0.0; 2]));
        match entity.hanging() {
            Some(hanging) => hanging.write(&mut entity.tags, entity.version),
            None if entity.tags.id() == "leash_knot" => write_cell(&mut entity.tags, cell_at(position), entity.version),
            None => {}
        }
        Some(entity)
    }
}

/// An entity of Java Edition 1.13 or later, all of whose positions are in the same coordinates.
pub struct Entity {
    pub tags: Tags,
    pub version: DataVersion,
}

impl Entity {
    pub fn position(&self) -> [f64; 3] {
        position(&self.tags).unwrap_or_default()
    }

    /// The one cell that it belongs to.
    pub fn cell(&self) -> Point {
        self.hanging().map_or_else(|| cell_at(self.position()), Hanging::cell)
    }

    /// The way to the block that a frame or a painting hangs on.
    pub fn hangs_on(&self) -> Option<Step> {
        self.hanging().map(Hanging::backwards)
    }

    fn hanging(&self) -> Option<Hanging> {
        Hanging::of(&self.tags, self.position())
    }

    pub fn moved(mut self, by: Point) -> Self {
        move_by(&mut self.tags, by.map(|n| n as f64));
        self
    }

    pub fn respell(&mut self, version: DataVersion, losses: &mut Losses) {
        commands::name_outdated(&self.tags, self.version, version, &mut losses.missing);
        Respelling { from: self.version, to: version, losses }.entity(&mut self.tags);
        self.version = version;
    }

    pub fn stored(&self) -> StoredEntity {
        StoredEntity::new(Record::new(&self.tags, Dialect::Java(self.version)), [0; 3])
    }
}

fn cell_at(position: [f64; 3]) -> Point {
    position.map(|n| n.floor() as i64)
}

fn plus(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|axis| a[axis] + b[axis])
}

pub fn position(tags: &Tags) -> Option<[f64; 3]> {
    numbers(tags.get("Pos")?)
}

/// Tools move a vehicle's position and leave its passengers' as they were.
fn seat_passengers(vehicle: &mut Tags) {
    let Some(seat) = position(vehicle) else { return };
    for passenger in vehicle.each_mut("Passengers") {
        if !position(passenger).is_some_and(|at| (0..3).all(|axis| (at[axis] - seat[axis]).abs() < FURTHEST_SEAT)) {
            passenger.put("Pos", double_list(seat));
        }
        seat_passengers(passenger);
    }
}

fn move_by(tags: &mut Tags, way: [f64; 3]) {
    tags.put_some("Pos", position(tags).map(|position| double_list(plus(position, way))));
    map_cells(tags, |cell| offset(cell, way.map(|n| n.round() as i64)));
    tags.each_mut("Passengers").for_each(|passenger| move_by(passenger, way));
}

/// Changes each cell that an entity remembers.
pub fn map_cells(tags: &mut Tags, change: impl Fn(Point) -> Point) {
    let map_ints = |tags: &mut Tags, prefix: &str| {
        let keys = ["X", "Y", "Z"].map(|axis| format!("{prefix}{axis}"));
        if let [Some(x), Some(y), Some(z)] = keys.each_ref().map(|key| tags.int(key)) {
            keys.iter().zip(change([x, y, z].map(i64::from))).for_each(|(key, int)| tags.put(key, int as i32));
        }
    };
    CELL_PREFIXES.iter().for_each(|prefix| map_ints(tags, prefix));
    for key in CELL_KEYS.split_whitespace() {
        tags.each_mut(key).for_each(|cell| map_ints(cell, ""));
        tags.put_some(key, tags.get(key).and_then(numbers).map(|cell| int_array(change(cell_at(cell)))));
    }
}
