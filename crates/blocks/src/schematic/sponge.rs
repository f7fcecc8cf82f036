//! Sponge schematics (`.schem`), as WorldEdit reads and writes them.

use std::collections::{BTreeMap, HashMap};
use std::{io, iter};

use fastnbt::Value;
use serde::Deserialize;

use super::prepared::{Prepared, Thing, block_entity_tags, moved_entity};
use super::stored::{self, Triple};
use super::varint::{self, Varints};
use crate::block::{Bounds, Point, displacement, offset};
use crate::error::Fault;
use crate::format::Format;
use crate::game::{self, DataVersion, Dialect};
use crate::nbt::{Document, Sorted, Tags, TagsExt, Writer, clipped, double_list, int_array, tags};
use crate::structure::biomes::{BiomeIndex, Biomes};
use crate::structure::canvas::{BlockCanvas, Gaps, SLOW_TO_PAINT};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Records};
use crate::structure::{Credit, Structure};

/// Every cell needs a biome, and this stands in where none is known.
const USUAL_BIOME: &str = "minecraft:plains";

/// Version 3 moves the blocks and the biomes into compounds of their own.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored<'a> {
    version: i32,
    data_version: Option<DataVersion>,
    width: i16,
    height: i16,
    length: i16,
    #[serde(default)]
    offset: &'a [u8],
    #[serde(default)]
    metadata: Metadata<'a>,
    #[serde(default)]
    palette: BTreeMap<String, i32>,
    #[serde(default)]
    block_data: &'a [u8],
    #[serde(default)]
    block_entities: Vec<&'a [u8]>,
    #[serde(default)]
    tile_entities: Vec<&'a [u8]>,
    #[serde(default)]
    biome_palette: BTreeMap<String, i32>,
    #[serde(default)]
    biome_data: &'a [u8],
    blocks: Option<Container<'a>>,
    biomes: Option<Container<'a>>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
}

/// Of blocks or of biomes.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Container<'a> {
    #[serde(default)]
    palette: BTreeMap<String, i32>,
    #[serde(default)]
    data: &'a [u8],
    #[serde(default)]
    block_entities: Vec<&'a [u8]>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata<'a> {
    name: Option<String>,
    author: Option<String>,
    description: Option<String>,
    date: Option<Value>,
    #[serde(rename = "WEOffsetX")]
    x: Option<i32>,
    #[serde(rename = "WEOffsetY")]
    y: Option<i32>,
    #[serde(rename = "WEOffsetZ")]
    z: Option<i32>,
    #[serde(borrow, default)]
    world_edit: WorldEdit<'a>,
}

#[derive(Default, Deserialize)]
struct WorldEdit<'a> {
    /// Where the paste point was in the world.
    #[serde(rename = "Origin", default)]
    origin: &'a [u8],
}

/// Version 3 wraps everything in one more compound.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Nested<T> {
    schematic: T,
}

pub fn decode(document: &Document) -> Result<Structure, Fault> {
    convert(document, document.parse()?)
}

pub fn decode_nested(document: &Document) -> Result<Structure, Fault> {
    convert(document, document.parse::<Nested<_>>()?.schematic)
}

fn convert(document: &Document, stored: Stored) -> Result<Structure, Fault> {
    let Stored { version, metadata, .. } = stored;
    if !(1..=3).contains(&version) {
        return Err(Fault::Unsupported(format!("a Sponge schematic of version {version}")));
    }
    let extent = stored::extent([stored.width, stored.height, stored.length])?;
    let assumed = stored.data_version.unwrap_or(DataVersion::V1_13_2);
    let data_version = if version == 1 { stored.data_version } else { Some(assumed) };
    let mut structure =
        Structure::stored(Format::Sponge { version }, data_version, BlockCanvas::new(extent.size(), Gaps::Air), extent);
    let envelope = if version == 3 { Envelope::SpongeV3 } else { Envelope::Sponge };
    let records = Records { document, envelope, dialect: Dialect::Java(assumed) };

    let triple = |ints| Triple::try_from(ints).ok().map(|Triple(point)| point);
    let (blocks, biomes) = if version == 3 {
        let corner = triple(stored.offset);
        structure.paste_point = corner.map(|corner| corner.map(|n| -n));
        structure.to_world =
            triple(metadata.world_edit.origin).map(|origin| offset(origin, corner.unwrap_or_default()));
        structure.entities = StoredEntity::all(records, [0; 3], &stored.entities);
        (stored.blocks, stored.biomes)
    } else {
        structure.paste_point = stored::point([metadata.x, metadata.y, metadata.z]).map(|corner| corner.map(|n| -n));
        structure.to_world = triple(stored.offset);
        let corner = structure.to_world.unwrap_or_default();
        structure.entities = StoredEntity::all_from_either(records, extent, corner, &stored.entities);
        let block_entities = [stored.tile_entities, stored.block_entities].concat();
        let biomes = Container { palette: stored.biome_palette, data: stored.biome_data, block_entities: Vec::new() };
        (Some(Container { palette: stored.palette, data: stored.block_data, block_entities }), Some(biomes))
    };
    // Files that were not copied from a world say 0,0,0.
    structure.to_world.take_if(|corner| *corner == [0; 3]);
    if let Some(blocks) = blocks {
        blocks.paint_blocks(&mut structure.canvas, extent, records.dialect)?;
        structure.block_entities = records.placed([0; 3], &blocks.block_entities);
    }
    if let Some(biomes) = biomes.filter(|biomes| !biomes.data.is_empty()) {
        structure.biomes = match biomes.read_biomes(extent) {
            Err(fault @ Fault::Limit(_)) => return Err(fault),
            biomes => structure.losses.unless_damaged("biomes", biomes.ok()).unwrap_or_default(),
        };
    }
    structure.created = metadata.date.as_ref().and_then(Value::as_i64);
    structure.credit = Credit { name: metadata.name, author: metadata.author, description: metadata.description };
    Ok(structure)
}

impl Container<'_> {
    fn varints(&self, mut index: impl FnMut(&str) -> Result<u16, Fault>) -> Result<Varints<'_>, Fault> {
        let entries = self.palette.iter().map(|(text, &number)| Ok((number, index(text)?)));
        Ok(Varints::new(self.data, entries.collect::<Result<_, Fault>>()?))
    }

    fn paint_blocks(&self, canvas: &mut BlockCanvas, extent: Bounds, dialect: Dialect) -> Result<(), Fault> {
        let expected = extent.cells() as usize;
        let found = varint::count(self.data);
        if found != expected {
            return Err(Fault::CellCount { expected, found });
        }
        let mut cells = self.varints(|text| canvas.add_text(text, dialect))?;
        if expected > SLOW_TO_PAINT {
            cells.clone().check(expected)?;
        }
        canvas.fill_runs(extent, |_, run| cells.read(run))?;
        cells.finish()
    }

    /// Version 2 has one for each column, and version 3 one for each cell. Writers mix them up, so the count decides.
    fn read_biomes(&self, extent: Bounds) -> Result<Biomes, Fault> {
        let [width, height, length] = extent.size();
        let found = varint::count(self.data);
        let thickness = match found {
            _ if found == width * length => height,
            _ if found == width * height * length => 1,
            _ => return Err(Fault::CellCount { expected: width * length, found }),
        };
        let mut biomes = Biomes::default();
        let mut cells = self.varints(|name| biomes.index(name))?;
        let mut map = vec![0; width * length];
        for y in (0..height).step_by(thickness) {
            cells.read(&mut map)?;
            biomes.add(Bounds::at([0, y as i64, 0], [width, thickness, length]), 1, &map)?;
        }
        Ok(biomes)
    }
}

/// `version` is 2 or 3, and no side may be over [`crate::limit::SPONGE_SIDE`].
pub fn encode(prepared: &mut Prepared, version: i32) -> io::Result<Vec<u8>> {
    let (biomes, is_flattened) = encode_biomes(prepared, version).unzip();
    let flattened = (is_flattened == Some(true)).then_some(Thing::BiomesByHeight);
    let things = Vec::from_iter(
        [Thing::Ticks, Thing::Subregions, Thing::Thumbnail, Thing::Palettes].into_iter().chain(flattened),
    );
    prepared.cannot_hold(if version == 2 { "a Sponge schematic of version 2" } else { "a Sponge schematic" }, &things);
    let body = |writer: &mut Writer| write_body(writer, prepared, biomes.as_ref(), version);
    match version {
        2 => Writer::document("Schematic", body),
        _ => Writer::document("", |writer| writer.compound("Schematic", body)),
    }
}

/// The numbers of states or of biomes by name, and the varints of the cells.
struct Encoded {
    palette: BTreeMap<String, i32>,
    data: Vec<u8>,
}

impl Encoded {
    /// Version 2 has keys that start with `prefix`.
    fn write(&self, writer: &mut Writer, version: i32, prefix: &str, data_key: &str) -> io::Result<()> {
        let prefix = if version == 2 { prefix } else { "" };
        if version == 2 {
            writer.tag(&format!("{prefix}PaletteMax"), self.palette.len() as i32)?;
        }
        writer.compound(&format!("{prefix}Palette"), |writer| writer.tags(&self.palette))?;
        writer.array::<1>(if version == 2 { data_key } else { "Data" }, &self.data)
    }
}

/// Also tells whether columns had to lose biomes.
fn encode_biomes(prepared: &mut Prepared, version: i32) -> Option<(Encoded, bool)> {
    let bounds = prepared.bounds();
    let biomes = Some(&prepared.structure.biomes).filter(|biomes| biomes.is_known_in(bounds))?;
    let mut palette = BTreeMap::new();
    let mut numbers = HashMap::<_, _, foldhash::fast::RandomState>::default();
    let mut number = |index: &BiomeIndex| {
        *numbers.entry(*index).or_insert_with(|| {
            let name = usize::from(*index).checked_sub(1).map_or(USUAL_BIOME, |place| &biomes.names()[place]);
            let respelled = game::biomes::respell(name, prepared.version).unwrap_or_else(|| {
                prepared.losses.missing.add(name, 1);
                name.into()
            });
            let next = palette.len() as i32;
            *palette.entry(respelled).or_insert(next) as u32
        })
    };
    let (data, is_flattened) = if version == 2 {
        let (columns, varies) = biomes.columns(bounds);
        (varint::encode(columns.cells().iter().map(&mut number)), varies)
    } else {
        let levels = biomes
            .levels(bounds)
            .map(|(map, height)| varint::encode(map.cells().iter().map(&mut number)).repeat(height));
        (levels.flatten().collect(), false)
    };
    Some((Encoded { palette, data }, is_flattened))
}

/// Each tag is demanded by some loader, the optional ones too.
fn write_body(writer: &mut Writer, prepared: &Prepared, biomes: Option<&Encoded>, version: i32) -> io::Result<()> {
    let structure = prepared.structure;
    writer.tag("Version", version)?;
    writer.tag("DataVersion", prepared.version.0)?;
    iter::zip(["Width", "Height", "Length"], structure.size())
        .try_for_each(|(key, side)| writer.tag(key, side as i16))?;
    write_place_and_credit(writer, structure, version, prepared.entities.count() > 0)?;

    let numbering = prepared.numbering(prepared.bounds(), None);
    let palette = numbering.states.iter().map(|(state, _)| state.to_string()).zip(0..).collect();
    let blocks = Encoded { palette, data: numbering.varints() };
    let write_blocks = |writer: &mut Writer| {
        blocks.write(writer, version, "", "BlockData")?;
        let wrap = |(point, record)| wrapped(block_entity_tags(record), int_array(prepared.relative(point)), version);
        writer.list("BlockEntities", prepared.block_entities.count(), prepared.block_entities.all().map(wrap))
    };
    let write_biomes =
        |writer: &mut Writer| biomes.map_or(Ok(()), |biomes| biomes.write(writer, version, "Biome", "BiomeData"));
    if version == 2 {
        write_blocks(writer).and_then(|()| write_biomes(writer))?;
    } else {
        writer.compound("Blocks", write_blocks)?;
        biomes.map_or(Ok(()), |_| writer.compound("Biomes", write_biomes))?;
    }

    // WorldEdit takes an entity's own tags to be in the world's coordinates. Only version 3's envelope is relative.
    let corner = structure.world_position().unwrap_or_default();
    let wrap = |(_, stored)| {
        let entity = moved_entity(stored, displacement(prepared.bounds().min, corner), prepared.version);
        let position = entity.position();
        let from = if version == 2 { [0; 3] } else { corner };
        wrapped(entity.tags, double_list([0, 1, 2].map(|axis| position[axis] - from[axis] as f64)), version)
    };
    writer.list("Entities", prepared.entities.count(), prepared.entities.all().map(wrap))
}

fn write_place_and_credit(
    writer: &mut Writer,
    structure: &Structure,
    version: i32,
    has_entities: bool,
) -> io::Result<()> {
    // Unless it has a paste point, the bottom centre lands just north of the player, who then sees the south face.
    let [width, _, length] = structure.size().map(|side| side as i64);
    let paste_point: Point = structure.paste_point().unwrap_or([width / 2, 0, length]);
    let paste_offset = paste_point.map(|n| -n);
    let corner = structure.world_position();

    let Credit { name, author, description } = &structure.credit;
    let mut metadata = Tags::new();
    for (key, text) in [("Name", name), ("Author", author), ("Description", description)] {
        metadata.put_some(key, text.as_deref().map(clipped));
    }
    metadata.put_some("Date", structure.created);
    if version == 2 {
        iter::zip(["WEOffsetX", "WEOffsetY", "WEOffsetZ"], paste_offset)
            .for_each(|(key, int)| metadata.put(key, int as i32));
    } else if corner.is_some() || has_entities {
        metadata.put("WorldEdit.Origin", int_array(offset(corner.unwrap_or_default(), paste_point)));
    }
    writer.tag("Offset", int_array(if version == 2 { corner.unwrap_or_default() } else { paste_offset }))?;
    writer.tag("Metadata", Value::Compound(metadata))
}

fn wrapped(mut own: Tags, position: Value, version: i32) -> Sorted<Value> {
    let id = own.take("id");
    let mut outer = if version == 2 { own } else { tags([("Data", Value::Compound(own))]) };
    outer.put_some("Id", id);
    outer.put("Pos", position);
    Sorted(Value::Compound(outer))
}
