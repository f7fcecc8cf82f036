//! MCEdit schematics (`.schematic`), which WorldEdit and Schematica also wrote until 1.12.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::numbered::{IdTable, Nibbles};
use super::stored;
use crate::caveat::Caveat;
use crate::error::Fault;
use crate::format::Format;
use crate::game::Dialect;
use crate::limit;
use crate::nbt::Document;
use crate::structure::Structure;
use crate::structure::canvas::{BlockCanvas, Gaps};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Records};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored<'a> {
    width: i16,
    height: i16,
    length: i16,
    materials: Option<String>,
    blocks: &'a [u8],
    data: Option<&'a [u8]>,
    /// Bits 8 to 11 of each id, two to a byte.
    #[serde(default)]
    add_blocks: &'a [u8],
    /// The same from early Schematica, one to a byte.
    #[serde(default)]
    add: &'a [u8],
    #[serde(default)]
    schematica_mapping: BTreeMap<String, i32>,
    #[serde(rename = "BlockIDs", default)]
    block_ids: BTreeMap<String, String>,
    #[serde(default)]
    tile_entities: Vec<&'a [u8]>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
    #[serde(default)]
    tile_ticks: Vec<&'a [u8]>,
    /// One for each column. MCEdit leaves zeros where it copied none.
    #[serde(default)]
    biomes: &'a [u8],
    #[serde(rename = "WEOriginX")]
    world_x: Option<i32>,
    #[serde(rename = "WEOriginY")]
    world_y: Option<i32>,
    #[serde(rename = "WEOriginZ")]
    world_z: Option<i32>,
    #[serde(rename = "WEOffsetX")]
    offset_x: Option<i32>,
    #[serde(rename = "WEOffsetY")]
    offset_y: Option<i32>,
    #[serde(rename = "WEOffsetZ")]
    offset_z: Option<i32>,
}

pub fn decode(document: &Document) -> Result<Structure, Fault> {
    let stored: Stored = document.parse()?;
    let Stored { blocks, data, add_blocks, add, .. } = stored;
    let extent = stored::extent([stored.width, stored.height, stored.length])?;
    let expected = extent.cells() as usize;
    if let Some(found) = [blocks.len(), data.map_or(expected, <[u8]>::len)].into_iter().find(|&found| found != expected)
    {
        return Err(Fault::CellCount { expected, found });
    }

    let mut ids = stored.id_table()?;
    let nibbles = stored.nibble_order(document);
    let mut structure = Structure::stored(Format::McEdit, None, BlockCanvas::new(extent.size(), Gaps::Air), extent);
    let mut cell = 0;
    structure.canvas.fill(extent, |canvas| {
        let high = add.get(cell).copied().unwrap_or_else(|| nibbles.get(add_blocks, cell));
        let index = ids.index(canvas, blocks[cell], high, data.map_or(0, |data| data[cell]));
        cell += 1;
        index
    })?;
    structure.caveats.extend((stored.materials.as_deref() == Some("Pocket")).then_some(Caveat::PocketIds));
    structure.paste_point =
        stored::point([stored.offset_x, stored.offset_y, stored.offset_z]).map(|corner| corner.map(|n| -n));
    structure.to_world =
        stored::point([stored.world_x, stored.world_y, stored.world_z]).filter(|&corner| corner != [0; 3]);

    let records = Records { document, envelope: Envelope::Game, dialect: Dialect::Numbered };
    structure.block_entities = records.placed([0; 3], &stored.tile_entities);
    structure.block_ticks = records.placed([0; 3], &stored.tile_ticks);
    let corner = structure.to_world.unwrap_or_default();
    structure.entities = StoredEntity::all_from_either(records, extent, corner, &stored.entities);
    if stored.biomes.iter().any(|&number| number != 0) {
        let columns = structure.biomes.numbered(stored.biomes.iter().map(|&number| number.into()))?;
        if !structure.biomes.add(extent, 1, &columns)? {
            structure.losses.damaged.add("biomes", 1);
        }
    }
    Ok(structure)
}

impl Stored<'_> {
    fn id_table(&self) -> Result<IdTable, Fault> {
        let by_name = self.schematica_mapping.iter().filter_map(|(name, &id)| Some((id.try_into().ok()?, name)));
        let by_id = self.block_ids.iter().filter_map(|(id, name)| Some((id.parse().ok()?, name)));
        // Mods of that time put spaces and worse in their names.
        let state = |name: &str| {
            limit::STATE_TEXT.check(name.len())?;
            Ok::<_, Fault>(name.replace(|c: char| c.is_whitespace() || "[]=,".contains(c), "_").parse()?)
        };
        let names = by_name
            .chain(by_id)
            .filter(|(_, name)| !name.is_empty())
            .map(|(id, name)| Ok((id, state(name)?)))
            .collect::<Result<_, Fault>>()?;
        Ok(IdTable::new(names, self.materials.as_deref() == Some("Classic")))
    }

    /// WorldEdit and MCEdit pack `AddBlocks` in opposite orders, and the file does not say which it is in.
    fn nibble_order(&self, document: &Document) -> Nibbles {
        const MARKS_OF_OTHERS: [&str; 5] = ["SchematicaMapping", "BlockIDs", "Biomes", "TileTicks", "Icon"];
        if document.has("WEOriginX") || self.add_blocks.is_empty() {
            return Nibbles::LowFirst;
        }
        if MARKS_OF_OTHERS.iter().any(|key| document.has(key)) {
            return Nibbles::HighFirst;
        }
        // The wrong order gives high bits to the air beside a mod's blocks.
        let raised_air = |order: &Nibbles| {
            self.blocks
                .iter()
                .enumerate()
                .filter(|&(cell, &id)| id == 0 && order.get(self.add_blocks, cell) != 0)
                .count()
        };
        [Nibbles::LowFirst, Nibbles::HighFirst].into_iter().min_by_key(raised_air).unwrap_or(Nibbles::LowFirst)
    }
}
