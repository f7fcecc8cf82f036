//! A structure as one version of the game spells it, and the work that the writers share.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use fastnbt::Value;

use super::varint;
use crate::block::{BlockState, Bounds, Kind, PaletteIndex, Point, displacement};
use crate::caveat::{Caveat, Losses};
use crate::contents::is_obsolete;
use crate::counts::NameCounts;
use crate::game::{self, Carryover, DataVersion, Dialect};
use crate::nbt::{Tags, TagsExt, tags};
use crate::structure::Structure;
use crate::structure::canvas::BlockCanvas;
use crate::structure::entity::{Entity, StoredEntity};
use crate::structure::palettes::LATER_PALETTES;
use crate::structure::record::{Placed, Record};

/// Things that each belong to a cell, in the order in which files store cells.
pub struct ByCell<T>(BTreeMap<Point, Vec<T>>);

impl<T> Default for ByCell<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ByCell<T> {
    fn at(&mut self, [x, y, z]: Point) -> &mut Vec<T> {
        self.0.entry([y, z, x]).or_default()
    }

    pub fn first_at(&self, [x, y, z]: Point) -> Option<&T> {
        self.0.get(&[y, z, x])?.first()
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn all(&self) -> impl Iterator<Item = (Point, &T)> {
        self.0.iter().flat_map(|(&[y, z, x], things)| things.iter().map(move |thing| ([x, y, z], thing)))
    }

    pub fn within(&self, bounds: Bounds) -> Vec<(Point, &T)> {
        let rows = bounds.rows().take_while(|_| !self.0.is_empty());
        let cells = rows.flat_map(|[x, y, z]| self.0.range([y, z, x]..=[y, z, bounds.max[0]]));
        cells.flat_map(|(&[y, z, x], things)| things.iter().map(move |thing| ([x, y, z], thing))).collect()
    }
}

/// A scheduled update of a block or a fluid.
pub struct Tick {
    /// The name of that block or fluid.
    pub target: String,
    pub delay: i32,
    pub priority: i32,
    /// Its place among those of the same tick.
    pub order: i64,
}

/// Records stay sealed and are opened as they are written, so that only one at a time takes up memory.
pub struct Prepared<'a> {
    pub structure: &'a Structure,
    pub version: DataVersion,
    canvas: Cow<'a, BlockCanvas>,
    /// For each entry of the canvas.
    palette: Vec<BlockState>,
    pub block_entities: ByCell<Record>,
    pub entities: ByCell<StoredEntity>,
    pub block_ticks: ByCell<Tick>,
    pub fluid_ticks: ByCell<Tick>,
    pub losses: Losses,
    pub caveats: Vec<Caveat>,
}

impl<'a> Prepared<'a> {
    pub fn new(structure: &'a Structure, canvas: Cow<'a, BlockCanvas>, version: DataVersion) -> Self {
        let mut prepared = Self {
            structure,
            version,
            palette: canvas.palette_with_voids(),
            canvas,
            block_entities: ByCell::default(),
            entities: ByCell::default(),
            block_ticks: ByCell::default(),
            fluid_ticks: ByCell::default(),
            losses: structure.losses.clone(),
            caveats: structure.caveats.clone(),
        };
        prepared.respell_blocks();
        prepared.respell_block_entities();
        prepared.respell_entities();
        prepared.respell_ticks(&structure.block_ticks, false);
        prepared.respell_ticks(&structure.fluid_ticks, true);
        prepared
    }

    fn respell_blocks(&mut self) {
        let mut missing = NameCounts::default();
        let mut altered = NameCounts::default();
        let counts = self.canvas.cells.count(self.structure.selection, self.palette.len());
        for (state, count) in self.palette.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
            let (older, fit) = game::downgrade(state, self.version);
            match fit {
                Carryover::Missing => missing.add(state.name(), count),
                Carryover::Altered => altered.add(state.name(), count),
                Carryover::Exact => {}
            }
            *state = older;
        }
        // Unmapped blocks are among the missing.
        self.caveats.retain(|caveat| !matches!(caveat, Caveat::Unmapped(_)));
        self.caveats.extend(missing.non_empty().map(|blocks| Caveat::Missing(self.version, blocks)));
        self.caveats.extend(altered.non_empty().map(|blocks| Caveat::Altered(self.version, blocks)));
    }

    fn respell_block_entities(&mut self) {
        for (point, record) in
            self.structure.selected(&self.structure.block_entities, "block entities", &mut self.losses)
        {
            let block = self.canvas.state_at(point);
            if Kind::of(block) == Kind::Air {
                continue;
            }
            let tags = record.block_entity(block, self.version, &mut self.losses);
            if tags.as_ref().is_some_and(|tags| is_obsolete(tags, self.version)) {
                continue;
            }
            let respelled = tags.map(|tags| Record::new(&tags, Dialect::Java(self.version))).filter(Record::is_sound);
            if let Some(respelled) = self.losses.unless_damaged("block entities", respelled) {
                *self.block_entities.at(point) = vec![respelled];
            }
        }
    }

    fn respell_entities(&mut self) {
        let mut in_opening = Losses::default();
        for mut entity in self.structure.selected_entities(&mut in_opening) {
            entity.respell(self.version, &mut self.losses);
            let stored = Some(entity.stored()).filter(|stored| stored.record.is_sound());
            if let Some(stored) = self.losses.unless_damaged("entities", stored) {
                self.entities.at(entity.cell()).push(stored);
            }
        }
        self.losses.merge(&in_opening);
    }

    /// Litematica's keys, or the game's.
    fn respell_ticks(&mut self, ticks: &[Placed], are_fluids: bool) {
        for (point, record) in self.structure.selected(ticks, "ticks", &mut self.losses) {
            let Some(tags) = self.losses.unless_damaged("ticks", record.tags()) else { continue };
            let named = ["Block", "Fluid", "i"].into_iter().find_map(|key| tags.text(key));
            // Older ticks name their block in older terms, or not at all.
            let named = named.filter(|_| record.dialect.has_whole_states());
            let block = self.canvas.state_at(point);
            let is_fluid = are_fluids || named.is_none() && matches!(block.short_name(), "water" | "lava");
            let target = match named {
                Some(fluid) if is_fluid => fluid.into(),
                None if is_fluid && !block.is("level", "0") => format!("minecraft:flowing_{}", block.short_name()),
                _ => {
                    let state =
                        named.map_or(block.clone(), |name| game::upgrade(BlockState::new(name), record.version(&tags)));
                    game::downgrade(&state, self.version).0.name().into()
                }
            };
            let number = |keys: [&str; 2]| keys.into_iter().find_map(|key| tags.int(key)).unwrap_or(0);
            let order = tags.get("SubTick").and_then(Value::as_i64).unwrap_or(0);
            let tick = Tick { target, delay: number(["Time", "t"]), priority: number(["Priority", "p"]), order };
            if is_fluid { &mut self.fluid_ticks } else { &mut self.block_ticks }.at(point).push(tick);
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.structure.selection
    }

    /// Where `point` is, counted from the minimum corner.
    pub fn relative(&self, point: Point) -> Point {
        displacement(self.bounds().min, point)
    }

    /// Numbers each state in `bounds` once, after `first` if that is given.
    pub fn numbering(&self, bounds: Bounds, first: Option<BlockState>) -> Numbering<'_> {
        let counts = self.canvas.cells.count(bounds, self.palette.len());
        let mut states = Vec::from_iter(first.map(|state| (state, 0)));
        let mut known: HashMap<_, _> = states.iter().map(|(state, _)| (state.clone(), 0)).collect();
        let mut numbers = vec![0; counts.len()];
        for (index, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let number = *known.entry(self.palette[index].clone()).or_insert_with_key(|state| {
                states.push((state.clone(), 0));
                states.len() - 1
            });
            states[number].1 += count;
            numbers[index] = number as u32;
        }
        Numbering { canvas: &self.canvas, bounds, states, numbers }
    }

    /// Reports that `format` cannot hold those of `things` that the structure has.
    pub fn cannot_hold(&mut self, format: &'static str, things: &[Thing]) {
        let Structure { credit, biomes, .. } = self.structure;
        let described = |thing: &Thing| {
            let (is_there, description) = match thing {
                Thing::Biomes => (biomes.is_known_in(self.bounds()), "biomes"),
                Thing::BiomesByHeight => (true, "biomes below the highest of each column"),
                Thing::Ticks => (self.block_ticks.count() + self.fluid_ticks.count() > 0, "scheduled ticks"),
                Thing::Subregions => {
                    (self.structure.selected_subregions().len() > 1, "the names and boxes of its regions")
                }
                Thing::PastePoint => {
                    (self.structure.paste_point().is_some_and(|point| point != [0; 3]), "the paste point")
                }
                Thing::WorldPosition => (self.structure.to_world.is_some(), "its position in the world"),
                Thing::Name => (credit.name.is_some(), "its name"),
                Thing::Description => (credit.description.is_some(), "its description"),
                Thing::Thumbnail => (!self.structure.thumbnail.is_empty(), "its thumbnail"),
                Thing::Palettes => (self.structure.palettes.is_some(), LATER_PALETTES),
            };
            is_there.then_some(description)
        };
        let what = Vec::from_iter(things.iter().filter_map(described));
        self.caveats.extend((!what.is_empty()).then_some(Caveat::NotHeld { format, what }));
    }
}

/// What some formats cannot hold.
#[derive(Clone, Copy)]
pub enum Thing {
    Biomes,
    BiomesByHeight,
    Ticks,
    Subregions,
    PastePoint,
    WorldPosition,
    Name,
    Description,
    Thumbnail,
    Palettes,
}

/// The palette of a file, or of one of its regions.
pub struct Numbering<'a> {
    canvas: &'a BlockCanvas,
    bounds: Bounds,
    /// Each with the number of cells that hold it.
    pub states: Vec<(BlockState, u64)>,
    /// For each entry of the canvas.
    numbers: Vec<u32>,
}

impl Numbering<'_> {
    /// The number of each cell's state, in storage order.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.canvas.cells.cells(self.bounds).map(|index: PaletteIndex| self.numbers[usize::from(index)])
    }

    /// The same as varints. Where each takes one byte, the air round a build costs next to nothing.
    pub fn varints(&self) -> Vec<u8> {
        let short = |&number: &u32| u8::try_from(number).ok().filter(|byte| byte & varint::MORE == 0);
        match self.numbers.iter().map(short).collect::<Option<Vec<_>>>() {
            Some(bytes) => self.canvas.cells.looked_up(self.bounds, &bytes),
            None => varint::encode(self.cells()),
        }
    }
}

/// The tags of a prepared block entity, which is sound.
pub fn block_entity_tags(record: &Record) -> Tags {
    record.tags().unwrap_or_default()
}

/// A prepared entity, with its positions moved by `way`.
pub fn moved_entity(stored: &StoredEntity, way: Point, version: DataVersion) -> Entity {
    Entity { tags: stored.record.tags().unwrap_or_default(), version }.moved(way)
}

/// As the game and Litematica give a cell or a size.
pub fn xyz([x, y, z]: Point) -> Tags {
    tags([("x", (x as i32).into()), ("y", (y as i32).into()), ("z", (z as i32).into())])
}
