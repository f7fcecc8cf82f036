//! The game's own structure files (`.nbt`): a list of positioned blocks. Cells that are not listed leave the world alone.

use std::io;

use fastnbt::Value;
use serde::{Deserialize, Serialize};

use super::packed::look_up;
use super::prepared::{Prepared, Thing, block_entity_tags, moved_entity};
use super::stored::Triple;
use crate::block::{BlockState, Kind, PaletteIndex, Point, SparseGrid, offset, positions};
use crate::caveat::{Caveat, Losses};
use crate::counts::NameCounts;
use crate::error::Fault;
use crate::format::Format;
use crate::game::{self, Carryover, DataVersion, Dialect};
use crate::limit;
use crate::nbt::{Document, Sorted, StoredState, Writer, clipped, double_list, state_tag, tags};
use crate::structure::Structure;
use crate::structure::canvas::{BlockCanvas, Gaps, parse_state};
use crate::structure::entity::StoredEntity;
use crate::structure::palettes::Palettes;
use crate::structure::record::{Envelope, Placed, Records};

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(rename = "DataVersion")]
    data_version: Option<DataVersion>,
    author: Option<String>,
    size: Triple,
    palette: Option<Vec<StoredState>>,
    /// Alternatives for the same cells, as shipwrecks have. The first is the one that is shown.
    #[serde(default)]
    palettes: Vec<Vec<StoredState>>,
    #[serde(borrow)]
    blocks: Vec<Block<'a>>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
}

#[derive(Deserialize)]
struct Block<'a> {
    pos: Triple,
    state: i32,
    nbt: Option<&'a [u8]>,
}

pub fn decode(document: &Document) -> Result<Structure, Fault> {
    let stored: Stored = document.parse()?;
    let extent = limit::SPAN.check_size([0; 3], stored.size.0)?;
    let version = stored.data_version.unwrap_or(DataVersion::V1_13_2);
    let dialect = if version < DataVersion::FLATTENING { Dialect::Unflattened } else { Dialect::Java(version) };
    // The blocks may lie anywhere, so small bricks waste least.
    let mut structure =
        Structure::stored(Format::Structure, Some(version), BlockCanvas::new([4; 3], Gaps::Void), extent);
    let states = stored.palettes.first().or(stored.palette.as_ref()).map_or(&[][..], Vec::as_slice);
    let indexes = structure.canvas.add_all(states, dialect)?;
    structure.palettes = several_palettes(&stored.palettes, dialect, &mut structure.losses)?;

    let records = Records { document, envelope: Envelope::Game, dialect };
    for Block { pos: Triple(point), state, nbt } in stored.blocks {
        if !extent.contains(point) {
            return Err(Fault::Outside(point));
        }
        structure.canvas.cells.set(point, look_up(&indexes, state.into())?);
        if let Some(palettes) = &mut structure.palettes {
            palettes.cells.set(point, state as PaletteIndex + 1);
        }
        limit::HELD_CELLS.check(structure.canvas.cells.held())?;
        structure.block_entities.extend(nbt.map(|sealed| Placed::at(point, records.one(sealed))));
    }
    structure.entities = StoredEntity::all(Records { envelope: Envelope::Listed, ..records }, [0; 3], &stored.entities);
    structure.credit.author = stored.author;
    Ok(structure)
}

/// `None` unless two or more are sound.
fn several_palettes(
    stored: &[Vec<StoredState>],
    dialect: Dialect,
    losses: &mut Losses,
) -> Result<Option<Palettes>, Fault> {
    let [first, _, ..] = stored else { return Ok(None) };
    PaletteIndex::try_from(first.len()).map_err(|_| Fault::Limit(limit::STATES))?;
    let parse = |palette: &[StoredState]| -> Option<Vec<BlockState>> {
        palette.get(..first.len())?.iter().map(|StoredState(text)| parse_state(text).ok()).collect()
    };
    let states = Vec::from_iter(stored.iter().filter_map(|palette| losses.unless_damaged("palettes", parse(palette))));
    Ok((states.len() > 1).then(|| Palettes { cells: SparseGrid::for_boxes_of([4; 3]), states, dialect }))
}

#[derive(Serialize)]
struct WrittenBlock {
    pos: [i32; 3],
    state: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    nbt: Option<Sorted<Value>>,
}

fn int_list(point: Point) -> Value {
    Value::List(point.map(|n| Value::Int(n as i32)).into())
}

/// There may be no more blocks than [`limit::STRUCTURE_BLOCKS`]. Air is listed too if there is room for it.
pub fn encode(prepared: &mut Prepared) -> io::Result<Vec<u8>> {
    use Thing::{Biomes, Description, Name, PastePoint, Subregions, Thumbnail, Ticks, WorldPosition};
    prepared.cannot_hold(
        "a structure file",
        &[Biomes, Ticks, Subregions, PastePoint, WorldPosition, Name, Description, Thumbnail],
    );
    if let Some(palettes) = &prepared.structure.palettes {
        return encode_several(prepared, palettes);
    }
    let bounds = prepared.bounds();
    let numbering = prepared.numbering(bounds, None);
    let is_void = |state: &BlockState| state.vanilla_name() == Some("structure_void");
    let cells_of = |is_listed: &dyn Fn(&BlockState) -> bool| {
        numbering.states.iter().filter(|(state, _)| is_listed(state)).map(|(_, count)| count).sum::<u64>()
    };
    let has_air = limit::STRUCTURE_BLOCKS.check(cells_of(&|state| !is_void(state))).is_ok();
    let is_listed = |state: &BlockState| if has_air { !is_void(state) } else { Kind::of(state) != Kind::Air };
    // The place of each listed state in the file's palette.
    let mut places = 0..;
    let places =
        Vec::from_iter(numbering.states.iter().map(|(state, _)| is_listed(state).then(|| places.next()).flatten()));
    let palette = Vec::from_iter(numbering.states.iter().map(|(state, _)| state).filter(|state| is_listed(state)));

    let cells = numbering.cells().map(|number| places[number as usize]);
    let bytes = write(prepared, cells, cells_of(&is_listed), |writer| {
        writer.list("palette", palette.len(), palette.iter().map(|state| Sorted(state_tag(state, prepared.version))))
    });
    prepared.caveats.extend((!has_air).then_some(Caveat::AirOmitted));
    bytes
}

/// Lists the cells that its source listed.
fn encode_several(prepared: &mut Prepared, palettes: &Palettes) -> io::Result<Vec<u8>> {
    let version = prepared.version;
    let counts = palettes.cells.count(prepared.bounds(), palettes.states[0].len() + 1);
    let used = Vec::from_iter((1..counts.len()).filter(|&index| counts[index] > 0));
    let mut missing = NameCounts::default();
    let mut altered = NameCounts::default();
    let mut lists = Vec::new();
    for palette in &palettes.states {
        let respell = |&index: &usize| {
            let state = &palette[index - 1];
            let (older, fit) = game::downgrade(state, version);
            match fit {
                // The first palette is reported with the canvas.
                _ if *state == palettes.states[0][index - 1] => {}
                Carryover::Missing => missing.add(state.name(), counts[index]),
                Carryover::Altered => altered.add(state.name(), counts[index]),
                Carryover::Exact => {}
            }
            state_tag(&older, version)
        };
        lists.push(Value::List(used.iter().map(respell).collect()));
    }
    prepared.caveats.extend(missing.non_empty().map(|blocks| Caveat::Missing(version, blocks)));
    prepared.caveats.extend(altered.non_empty().map(|blocks| Caveat::Altered(version, blocks)));
    let place = |index: PaletteIndex| used.binary_search(&index.into()).ok().map(|place| place as i32);
    let cells = palettes.cells.cells(prepared.bounds()).map(place);
    write(prepared, cells, counts[1..].iter().sum(), |writer| writer.tag("palettes", Value::List(lists)))
}

/// `cells` has each cell's place in the palette, in storage order, and `listed` of them have one.
fn write(
    prepared: &Prepared,
    cells: impl Iterator<Item = Option<i32>>,
    listed: u64,
    write_palette: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<Vec<u8>> {
    let bounds = prepared.bounds();
    let blocks = positions(bounds.size()).zip(cells).filter_map(|(pos, place)| {
        let state = place?;
        let record = prepared.block_entities.first_at(offset(bounds.min, pos.map(|n| n as i64)));
        let nbt = record.map(|record| Sorted(Value::Compound(block_entity_tags(record))));
        Some(WrittenBlock { pos: pos.map(|n| n as i32), state, nbt })
    });
    let entities = prepared.entities.all().map(|(cell, stored)| {
        let entity = moved_entity(stored, bounds.min.map(|n| -n), prepared.version);
        let position = double_list(entity.position());
        let listed =
            [("pos", position), ("blockPos", int_list(prepared.relative(cell))), ("nbt", Value::Compound(entity.tags))];
        Sorted(Value::Compound(tags(listed)))
    });
    Writer::document("", |writer| {
        writer.tag("DataVersion", prepared.version.0)?;
        prepared.structure.credit.author.iter().try_for_each(|author| writer.tag("author", clipped(author)))?;
        writer.tag("size", int_list(bounds.size().map(|side| side as i64)))?;
        write_palette(writer)?;
        writer.list("blocks", listed as usize, blocks)?;
        writer.list("entities", prepared.entities.count(), entities)
    })
}
