//! Litematica files (`.litematic`): regions of bit-packed cells, placed round an origin.

use std::collections::{BTreeSet, HashSet};
use std::time::SystemTime;
use std::{io, iter};

use fastnbt::Value;
use serde::Deserialize;

use super::packed::{Packing, bits_for, look_up, pack_straddling};
use super::prepared::{ByCell, Prepared, Thing, Tick, block_entity_tags, moved_entity, xyz};
use super::stored::InOrder;
use crate::block::{BlockState, Bounds, Kind, Point, displacement};
use crate::error::Fault;
use crate::format::Format;
use crate::game::{DataVersion, Dialect};
use crate::limit;
use crate::nbt::{Document, Sorted, StoredState, Tags, TagsExt, Writer, clipped, state_tag};
use crate::structure::canvas::{BlockCanvas, Gaps, SLOW_TO_PAINT};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Records};
use crate::structure::{Credit, Structure, Subregion};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored<'a> {
    version: i32,
    minecraft_data_version: Option<DataVersion>,
    #[serde(default)]
    metadata: Metadata<'a>,
    #[serde(borrow)]
    regions: InOrder<Region<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata<'a> {
    name: Option<String>,
    author: Option<String>,
    description: Option<String>,
    time_created: Option<Value>,
    #[serde(default)]
    preview_image_data: &'a [u8],
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Vector,
    size: Vector,
    block_state_palette: Vec<StoredState>,
    block_states: &'a [u8],
    #[serde(default)]
    tile_entities: Vec<&'a [u8]>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
    #[serde(default)]
    pending_block_ticks: Vec<&'a [u8]>,
    #[serde(default)]
    pending_fluid_ticks: Vec<&'a [u8]>,
}

#[derive(Clone, Copy, Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn point(self) -> Point {
        [self.x, self.y, self.z].map(i64::from)
    }
}

pub fn decode(document: &Document) -> Result<Structure, Fault> {
    let Stored { version, minecraft_data_version, metadata, regions: InOrder(regions) } = document.parse()?;
    let stated = minecraft_data_version.filter(|stated| stated.0 > 0);
    let (data_version, dialect) = match (version, stated.unwrap_or(DataVersion::V1_13_2)) {
        (..5, assumed) if stated.is_none() || assumed < DataVersion::FLATTENING => (stated, Dialect::Unflattened),
        (_, assumed) => (Some(assumed), Dialect::Java(assumed)),
    };
    let boxes: Vec<_> = regions.iter().map(|(_, region)| region.bounds()).collect::<Result<_, _>>()?;
    let extent = boxes.iter().copied().reduce(Bounds::union).ok_or(Fault::NoBlocks)?;
    limit::CELLS.check(boxes.iter().map(|bounds| bounds.cells()).sum::<u128>())?;
    limit::SPAN.check(extent.cells())?;

    let largest = boxes.iter().max_by_key(|bounds| bounds.cells()).unwrap_or(&extent);
    let mut structure = Structure::stored(
        Format::Litematic { version },
        data_version,
        BlockCanvas::new(largest.size(), Gaps::Air),
        extent,
    );
    let records = Records { document, envelope: Envelope::Game, dialect };
    let mut owners = Vec::new();
    for ((name, region), bounds) in regions.into_iter().zip(boxes) {
        region.paint(&mut structure.canvas, bounds, dialect)?;
        for placed in records.placed(bounds.min, &region.tile_entities) {
            owners.push((placed.point().map(|point| (point, structure.canvas.cells.get(point))), placed));
        }
        // Entities count from the region's position, and all else from its minimum corner.
        structure.entities.extend(StoredEntity::all(records, region.position.point(), &region.entities));
        structure.block_ticks.extend(records.placed(bounds.min, &region.pending_block_ticks));
        structure.fluid_ticks.extend(records.placed(bounds.min, &region.pending_fluid_ticks));
        structure.subregions.push(Subregion { name, bounds });
    }
    // A block that a later region covers takes its block entity with it.
    owners.retain(|(owner, _)| owner.is_none_or(|(point, block)| structure.canvas.cells.get(point) == block));
    Ok(Structure {
        block_entities: owners.into_iter().map(|(_, placed)| placed).collect(),
        paste_point: Some([0; 3]),
        created: metadata.time_created.as_ref().and_then(Value::as_i64),
        thumbnail: metadata.preview_image_data.into(),
        credit: Credit { name: metadata.name, author: metadata.author, description: metadata.description },
        ..structure
    })
}

impl Region<'_> {
    /// A negative size extends backwards from the position. The cells are not mirrored by it.
    fn bounds(&self) -> Result<Bounds, Fault> {
        let size = self.size.point();
        let corner = [0, 1, 2].map(|axis| self.position.point()[axis] + (size[axis] + 1).min(0));
        limit::CELLS.check_size(corner, size.map(i64::abs))
    }

    fn paint(&self, canvas: &mut BlockCanvas, bounds: Bounds, dialect: Dialect) -> Result<(), Fault> {
        let cells = bounds.cells() as usize;
        let bits = bits_for(self.block_state_palette.len(), 2);
        // Litematica takes a longer array, and some writers leave a spare long.
        if self.block_states.len() < 8 * Packing::Straddling.longs(cells, bits) {
            return Err(Packing::Straddling.miscount(self.block_states, cells, bits));
        }
        let indexes = canvas.add_all(&self.block_state_palette, dialect)?;
        if cells > SLOW_TO_PAINT {
            let highest = iter::repeat_with(Packing::Straddling.unpack(self.block_states, bits)).take(cells).max();
            look_up(&indexes, highest.unwrap_or(0))?;
        }
        let mut next = Packing::Straddling.unpack(self.block_states, bits);
        canvas.fill(bounds, |_| look_up(&indexes, next()))
    }
}

/// Litematica refuses a version that is newer than itself. Nothing that we write needs 7.
pub fn version_for(game: DataVersion) -> i32 {
    if game < DataVersion::V1_18 { 5 } else { 6 }
}

/// The regions to write. `file_name` serves a structure that has none.
pub fn regions(structure: &Structure, file_name: &str) -> Vec<Subregion> {
    let mut regions = structure.selected_subregions();
    if regions.is_empty() {
        regions.push(Subregion { name: file_name.into(), bounds: structure.selection });
    }
    regions
}

pub fn encode(prepared: &mut Prepared, file_name: &str) -> io::Result<Vec<u8>> {
    prepared.cannot_hold("a Litematica file", &[Thing::Biomes, Thing::WorldPosition, Thing::Palettes]);
    let regions = regions(prepared.structure, file_name);
    // Each entity goes into the first region that it is in, or else into the first of all.
    let mut taken = HashSet::new();
    let mut cells_of = |region: &Subregion| {
        let cells = BTreeSet::from_iter(prepared.entities.within(region.bounds).into_iter().map(|(cell, _)| cell));
        Vec::from_iter(cells.into_iter().filter(|&cell| taken.insert(cell)))
    };
    let cells = Vec::from_iter(regions.iter().map(&mut cells_of));
    let entities_in = |cell: &Point| prepared.entities.within(Bounds::between(*cell, *cell));
    let mut entities = Vec::from_iter(cells.iter().map(|cells| Vec::from_iter(cells.iter().flat_map(entities_in))));
    entities[0].extend(prepared.entities.all().filter(|(cell, _)| !taken.contains(cell)));

    Writer::document("", |writer| {
        writer.tag("Version", version_for(prepared.version))?;
        writer.tag("SubVersion", 1)?;
        writer.tag("MinecraftDataVersion", prepared.version.0)?;
        writer.compound("Metadata", |writer| write_metadata(writer, prepared, &regions, file_name))?;
        writer.compound("Regions", |writer| {
            iter::zip(&regions, &entities).try_for_each(|(region, entities)| {
                writer.compound(clipped(&region.name), |writer| write_region(writer, prepared, region.bounds, entities))
            })
        })
    })
}

fn write_metadata(writer: &mut Writer, prepared: &Prepared, regions: &[Subregion], file_name: &str) -> io::Result<()> {
    let structure = prepared.structure;
    let Credit { name, author, description } = &structure.credit;
    writer.tag("Name", clipped(name.as_deref().unwrap_or(file_name)))?;
    writer.tag("Author", clipped(author.as_deref().unwrap_or_default()))?;
    writer.tag("Description", clipped(description.as_deref().unwrap_or_default()))?;
    writer.tag("RegionCount", regions.len() as i32)?;
    writer.tag("TotalVolume", regions.iter().map(|region| region.bounds.cells()).sum::<u128>() as i32)?;
    let blocks = structure.census().into_iter().filter(|(state, _)| Kind::of(state) != Kind::Air);
    writer.tag("TotalBlocks", blocks.map(|(_, count)| count).sum::<u64>() as i32)?;

    // Dated by its source, the same file converts to the same bytes.
    let saved = match &structure.path {
        Some(path) => path.metadata().and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH),
        None => SystemTime::now(),
    };
    let saved = saved.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |age| age.as_millis() as i64);
    writer.tag("TimeCreated", structure.created.unwrap_or(saved))?;
    writer.tag("TimeModified", saved)?;
    let enclosing = regions.iter().map(|region| region.bounds).reduce(Bounds::union).unwrap_or(prepared.bounds());
    writer.tag("EnclosingSize", Value::Compound(xyz(enclosing.size().map(|side| side as i64))))?;
    if structure.is_whole() && !structure.thumbnail.is_empty() {
        writer.array::<4>("PreviewImageData", &structure.thumbnail)?;
    }
    Ok(())
}

fn write_region(
    writer: &mut Writer,
    prepared: &Prepared,
    bounds: Bounds,
    entities: &[(Point, &StoredEntity)],
) -> io::Result<()> {
    let origin = prepared.structure.paste_point.unwrap_or(prepared.bounds().min);
    writer.tag("Position", Value::Compound(xyz(displacement(origin, bounds.min))))?;
    writer.tag("Size", Value::Compound(xyz(bounds.size().map(|side| side as i64))))?;
    // Litematica takes entry 0 for air, whatever it is.
    let numbering = prepared.numbering(bounds, Some(BlockState::air()));
    let states = numbering.states.iter().map(|(state, _)| Sorted(state_tag(state, prepared.version)));
    writer.list("BlockStatePalette", numbering.states.len(), states)?;
    writer.array::<8>("BlockStates", &pack_straddling(numbering.cells(), bits_for(numbering.states.len(), 2)))?;

    let placed = |point, mut tags: Tags| {
        tags.extend(xyz(displacement(bounds.min, point)));
        Sorted(Value::Compound(tags))
    };
    let block_entities = prepared.block_entities.within(bounds);
    let tags = block_entities.iter().map(|&(point, record)| placed(point, block_entity_tags(record)));
    writer.list("TileEntities", block_entities.len(), tags)?;
    let moved = |stored| moved_entity(stored, bounds.min.map(|n| -n), prepared.version).tags;
    writer.list(
        "Entities",
        entities.len(),
        entities.iter().map(|&(_, stored)| Sorted(Value::Compound(moved(stored)))),
    )?;
    let mut write_ticks = |ticks: &ByCell<Tick>, kind: &str| {
        let ticks = ticks.within(bounds);
        let tags = ticks.iter().map(|&(point, tick)| placed(point, tick_tags(tick, kind)));
        writer.list(&format!("Pending{kind}Ticks"), ticks.len(), tags)
    };
    write_ticks(&prepared.block_ticks, "Block").and_then(|()| write_ticks(&prepared.fluid_ticks, "Fluid"))
}

fn tick_tags(tick: &Tick, kind: &str) -> Tags {
    let mut tags = Tags::new();
    tags.put(kind, clipped(&tick.target));
    tags.put("Time", tick.delay);
    tags.put("Priority", tick.priority);
    tags.put("SubTick", tick.order);
    tags
}
