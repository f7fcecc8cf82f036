//! Bedrock Edition's structure files (`.mcstructure`).

use std::collections::BTreeMap;

use serde::Deserialize;

use super::packed::look_up;
use super::stored::Triple;
use crate::block::positions;
use crate::error::Fault;
use crate::format::Format;
use crate::game::Dialect;
use crate::limit;
use crate::nbt::{Document, StoredState, tags};
use crate::structure::Structure;
use crate::structure::canvas::{BlockCanvas, Gaps};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Placed, Record, Records};

/// The index of a cell that has no block.
const VOID: i64 = -1;

#[derive(Deserialize)]
struct Stored<'a> {
    size: Triple,
    structure_world_origin: Option<Triple>,
    #[serde(borrow)]
    structure: Body<'a>,
}

#[derive(Deserialize)]
struct Body<'a> {
    /// The blocks, and then what shares their cells, which is mostly water. Each is a list of ints.
    #[serde(borrow)]
    block_indices: Vec<&'a [u8]>,
    palette: Palettes<'a>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
}

#[derive(Deserialize)]
struct Palettes<'a> {
    #[serde(borrow, default)]
    default: Palette<'a>,
}

#[derive(Default, Deserialize)]
struct Palette<'a> {
    block_palette: Vec<StoredState>,
    /// By the number of the cell. They add to the palette in this order, which must be the same every time.
    #[serde(borrow, default)]
    block_position_data: BTreeMap<&'a str, PositionData<'a>>,
}

#[derive(Deserialize)]
struct PositionData<'a> {
    block_entity_data: Option<&'a [u8]>,
    #[serde(default)]
    tick_queue_data: Vec<QueuedTick>,
}

#[derive(Deserialize)]
struct QueuedTick {
    #[serde(default)]
    tick_delay: i32,
}

pub fn decode(document: &Document) -> Result<Structure, Fault> {
    let Stored { size: Triple(size), structure_world_origin, structure: Body { block_indices, palette, entities } } =
        document.parse()?;
    let Palette { block_palette, block_position_data } = palette.default;
    let extent = limit::CELLS.check_size([0; 3], size)?;
    let layer = |index| block_indices.get(index).map_or(&[][..], |bytes: &&[u8]| bytes.as_chunks().0);
    let expected = extent.cells() as usize;
    let [blocks, sharers] = [0, 1].map(layer);
    if blocks.len() != expected || ![0, expected].contains(&sharers.len()) {
        return Err(Fault::CellCount {
            expected,
            found: if blocks.len() == expected { sharers } else { blocks }.len(),
        });
    }

    let mut structure = Structure::stored(Format::Bedrock, None, BlockCanvas::new(extent.size(), Gaps::Void), extent);
    let mut add_all = |is_flooded| structure.canvas.add_all(&block_palette, Dialect::Bedrock { is_flooded });
    let dry = add_all(false)?;
    let flooded = add_all(true)?;
    let state = |&index: &_| structure.canvas.entries()[usize::from(index)].0.vanilla_name();
    let is_water = Vec::from_iter(dry.iter().map(|index| matches!(state(index), Some("water" | "flowing_water"))));

    // Cells run along z, then y, then x.
    let [_, height, length] = extent.size();
    let mut cells = positions(extent.size()).map(|[x, y, z]| (x * height + y) * length + z);
    let int = |ints: &[[u8; 4]], cell: usize| ints.get(cell).map_or(VOID, |&int| i32::from_be_bytes(int).into());
    structure.canvas.fill(extent, |_| {
        let cell = cells.next().unwrap_or(0);
        match (int(blocks, cell), int(sharers, cell)) {
            (VOID, _) => Ok(BlockCanvas::GAP),
            (block, VOID) => look_up(&dry, block),
            (block, sharer) => look_up(if look_up(&is_water, sharer)? { &flooded } else { &dry }, block),
        }
    })?;

    let records = Records { document, envelope: Envelope::Game, dialect: Dialect::Bedrock { is_flooded: false } };
    for (cell, data) in block_position_data {
        let Some(cell) = cell.parse::<usize>().ok().filter(|&cell| cell < expected) else { continue };
        let point = [cell / length / height, cell / length % height, cell % length].map(|n| n as i64);
        structure.block_entities.extend(data.block_entity_data.map(|sealed| Placed::at(point, records.one(sealed))));
        limit::RECORDS.check(structure.block_ticks.len() + data.tick_queue_data.len())?;
        let tick =
            |tick: &QueuedTick| Placed::at(point, Record::new(&tags([("t", tick.tick_delay.into())]), records.dialect));
        structure.block_ticks.extend(data.tick_queue_data.iter().map(tick));
    }
    // Entities have their positions in the world.
    let corner = structure_world_origin.map_or([0; 3], |Triple(corner)| corner);
    structure.entities = StoredEntity::all(records, corner.map(|n| -n), &entities);
    structure.to_world = Some(corner).filter(|&corner| corner != [0; 3]);
    Ok(structure)
}
