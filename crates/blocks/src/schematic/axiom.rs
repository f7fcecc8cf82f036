//! Axiom's blueprints (`.bp`): a header, a thumbnail, and sections like a world's.

use std::io::{self, BufRead, Read};

use serde::Deserialize;

use super::packed::{Packing, SECTION, SECTION_CELLS, paint_section, section};
use super::stored::BlockStates;
use super::thumbnail;
use crate::block::Bounds;
use crate::caveat::Losses;
use crate::error::Fault;
use crate::format::Format;
use crate::game::{DataVersion, Dialect};
use crate::limit;
use crate::nbt::{Document, StoredState};
use crate::structure::canvas::{BlockCanvas, Gaps};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Records};
use crate::structure::{Credit, Structure};

pub const MAGIC: [u8; 4] = [0x0a, 0xe5, 0xbb, 0x36];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Header {
    #[serde(default)]
    version: i64,
    name: Option<String>,
    author: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Body<'a> {
    data_version: Option<DataVersion>,
    #[serde(borrow)]
    block_region: Vec<Section<'a>>,
    #[serde(default)]
    block_entities: Vec<&'a [u8]>,
    #[serde(default)]
    entities: Vec<&'a [u8]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Section<'a> {
    x: i32,
    y: i32,
    z: i32,
    #[serde(borrow)]
    block_states: BlockStates<'a>,
}

pub fn decode(mut source: impl BufRead) -> Result<Structure, Fault> {
    source.consume(MAGIC.len());
    let document = |part: &mut dyn BufRead| match Document::read(part, limit::BYTES) {
        Err(Fault::Unrecognised) => Err(Fault::Truncated),
        result => result,
    };
    let Header { version, name, author, tags } = part(&mut source, document)?.parse()?;
    let picture = part(&mut source, |picture| {
        let mut file = Vec::new();
        picture.take(thumbnail::MOST_BYTES as u64).read_to_end(&mut file)?;
        Ok(file)
    })?;
    let mut losses = Losses::default();
    let thumbnail =
        (!picture.is_empty()).then(|| losses.unless_damaged("its thumbnail", thumbnail::from_png(&picture)));
    // A blueprint has no description, and no other format has tags.
    let description = (!tags.is_empty()).then(|| format!("Tags: {}", tags.join(", ")));
    let body = part(&mut source, document)?;
    let Body { data_version, block_region, block_entities, entities } = body.parse()?;

    let bounds = |&Section { x, y, z, .. }: &Section| section([x, y, z]);
    let whole = block_region.iter().map(bounds).reduce(Bounds::union).ok_or(Fault::NoBlocks)?;
    limit::CELLS.check(block_region.len() * SECTION_CELLS)?;
    limit::SPAN.check(whole.cells())?;

    let mut canvas = BlockCanvas::new(SECTION, Gaps::Void);
    let dialect = Dialect::Java(data_version.unwrap_or(DataVersion::DEFAULT));
    let unused = if version < 2 { "minecraft:structure_void" } else { "minecraft:void_air" };
    for stored in &block_region {
        let BlockStates { palette, data } = &stored.block_states;
        let index =
            |StoredState(text): &_| if text == unused { Ok(BlockCanvas::GAP) } else { canvas.add_text(text, dialect) };
        let indexes: Vec<_> = palette.iter().map(index).collect::<Result<_, _>>()?;
        paint_section(&mut canvas, bounds(stored), &indexes, data, Packing::Padded)?;
    }
    // No size is stored.
    let extent = canvas.bounds(whole).ok_or(Fault::NoBlocks)?;
    let records = Records { document: &body, envelope: Envelope::Game, dialect };
    Ok(Structure {
        block_entities: records.placed([0; 3], &block_entities),
        entities: StoredEntity::all(records, [0; 3], &entities),
        paste_point: Some([0; 3]),
        credit: Credit { name, author, description },
        thumbnail: thumbnail.flatten().unwrap_or_default(),
        losses,
        ..Structure::stored(Format::Axiom { version }, data_version, canvas, extent)
    })
}

/// Reads the part that follows its own length, and skips what `read` leaves of it.
fn part<T>(source: &mut impl BufRead, read: impl Fn(&mut dyn BufRead) -> Result<T, Fault>) -> Result<T, Fault> {
    let mut length = [0; 4];
    source.read_exact(&mut length).map_err(|_| Fault::Truncated)?;
    let mut part = source.take(u32::from_be_bytes(length).into());
    let content = read(&mut part)?;
    io::copy(&mut part, &mut io::sink())?;
    if part.limit() == 0 { Ok(content) } else { Err(Fault::Truncated) }
}
