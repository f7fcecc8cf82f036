//! A chunk, in each of the layouts that the game has had.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::layout::{MARGIN, chunk_columns};
use crate::block::{Bounds, Point};
use crate::error::Fault;
use crate::format::Format;
use crate::game::{DataVersion, Dialect};
use crate::limit;
use crate::nbt::{Document, StoredState};
use crate::schematic::numbered::{IdTable, Nibbles};
use crate::schematic::packed::{Packing, SECTION, SECTION_CELLS, bits_for, look_up, paint_section, section};
use crate::schematic::stored::BlockStates;
use crate::structure::Structure;
use crate::structure::canvas::{BlockCanvas, Gaps};
use crate::structure::entity::StoredEntity;
use crate::structure::record::{Envelope, Placed, Record, Records};

/// From this version, entries no longer straddle longs.
const PADDING: DataVersion = DataVersion(2527);
/// The side of the cubes that have one biome each.
const BIOME_CUBE: usize = 4;

#[derive(Deserialize)]
struct Chunk<'a> {
    #[serde(rename = "DataVersion")]
    data_version: Option<DataVersion>,
    /// Before 1.18, all else lies in here.
    #[serde(rename = "Level", borrow)]
    level: Option<Box<Chunk<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(rename = "Status")]
    status: Option<String>,
    #[serde(alias = "Sections", default)]
    sections: Vec<Section<'a>>,
    #[serde(alias = "TileEntities", default)]
    block_entities: Vec<&'a [u8]>,
    /// Since 1.17, only in chunks that are unfinished.
    #[serde(alias = "Entities", default)]
    entities: Vec<&'a [u8]>,
    #[serde(alias = "TileTicks", default)]
    block_ticks: Vec<&'a [u8]>,
    #[serde(alias = "LiquidTicks", default)]
    fluid_ticks: Vec<&'a [u8]>,
    /// Until 1.17: a byte for each column, later an int, and from 1.15 an int for each cube of four blocks.
    #[serde(rename = "Biomes", default)]
    biomes: &'a [u8],
    /// Marks a finished chunk from before 1.18, whose status is set back while the game deepens it.
    below_zero_retrogen: Option<IgnoredAny>,
}

/// A chunk of a file in `entities`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct EntityChunk<'a> {
    data_version: DataVersion,
    #[serde(borrow, default)]
    entities: Vec<&'a [u8]>,
}

/// One for each cube of four blocks.
#[derive(Deserialize)]
struct SectionBiomes<'a> {
    palette: Vec<String>,
    #[serde(default)]
    data: &'a [u8],
}

/// Some hold only light.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Section<'a> {
    y: i8,
    // To 1.12.
    blocks: Option<&'a [u8]>,
    #[serde(default)]
    add: &'a [u8],
    #[serde(default)]
    data: &'a [u8],
    // From 1.13 to 1.17.
    palette: Option<Vec<StoredState>>,
    #[serde(default)]
    block_states: &'a [u8],
    // From 1.18.
    #[serde(rename = "block_states")]
    container: Option<BlockStates<'a>>,
    #[serde(rename = "biomes")]
    biomes: Option<SectionBiomes<'a>>,
}

impl Section<'_> {
    fn has_blocks(&self) -> bool {
        let palette = self.container.as_ref().map(|container| &container.palette).or(self.palette.as_ref());
        palette.into_iter().flatten().any(|StoredState(text)| !text.ends_with("air"))
    }
}

/// A world, as its chunks come in.
pub struct Terrain {
    pub structure: Structure,
    pub area: Option<Bounds>,
    /// The columns of each chunk so far.
    pub chunks: Vec<Bounds>,
    /// How many of those the game has not finished.
    pub unfinished: usize,
    ids: IdTable,
    records: usize,
    record_bytes: usize,
}

impl Terrain {
    pub fn new(area: Option<Bounds>) -> Self {
        Self {
            structure: Structure::stored(Format::Anvil, None, BlockCanvas::new(SECTION, Gaps::Air), section([0; 3])),
            area,
            chunks: Vec::new(),
            unfinished: 0,
            ids: IdTable::new(Default::default(), false),
            records: 0,
            record_bytes: 0,
        }
    }

    fn reaches(&self, bounds: Bounds, margin: Point) -> bool {
        self.area.is_none_or(|area| area.grown(margin).intersection(bounds).is_some())
    }

    pub fn add(&mut self, document: &Document) -> Result<(), Fault> {
        let mut chunk: Chunk = document.parse()?;
        let version = chunk.data_version;
        let chunk = chunk.level.take().map_or(chunk, |level| *level);
        // The files of entities and of points of interest are regions too, and their chunks have neither.
        let (Some(x), Some(z)) = (chunk.x, chunk.z) else { return Ok(()) };
        let columns = chunk_columns([x, z]);
        if !self.reaches(columns, MARGIN) {
            return Ok(());
        }
        let is_inside = self.reaches(columns, [0; 3]);
        for stored in &chunk.sections {
            let bounds = section([x, stored.y.into(), z]);
            if self.reaches(bounds, MARGIN) {
                self.paint(stored, bounds, version.unwrap_or(DataVersion::V1_13_2))?;
            }
            if let Some(biomes) = stored.biomes.as_ref().filter(|_| self.reaches(bounds, [0; 3])) {
                self.add_section_biomes(biomes, bounds)?;
            }
        }
        let dialect =
            version.filter(|&version| version >= DataVersion::FLATTENING).map_or(Dialect::Numbered, Dialect::Java);
        let records = Records { document, envelope: Envelope::Game, dialect };
        self.keep(records, &chunk.block_entities, |structure| &mut structure.block_entities)?;
        // A painting may hang in the box and have its centre in the next chunk.
        self.keep_entities(records, &chunk.entities)?;
        if !is_inside {
            return Ok(());
        }
        self.keep(records, &chunk.block_ticks, |structure| &mut structure.block_ticks)?;
        self.keep(records, &chunk.fluid_ticks, |structure| &mut structure.fluid_ticks)?;
        self.add_numbered_biomes(chunk.biomes, columns)?;

        // Round the explored land lies a ring of chunks that the game has begun to plan, and no more.
        let is_finished = chunk.status.is_none_or(|status| status.contains("full") || status.contains("postprocessed"));
        if is_finished || chunk.sections.iter().any(Section::has_blocks) {
            // The game upgrades a chunk when it loads it, so a world can hold several versions.
            self.structure.data_version = self.structure.data_version.max(version);
            self.chunks.push(columns);
            self.unfinished += usize::from(!is_finished && chunk.below_zero_retrogen.is_none());
        }
        Ok(())
    }

    /// From a chunk of a file in `entities`.
    pub fn add_entities(&mut self, document: &Document) -> Result<(), Fault> {
        let EntityChunk { data_version, entities } = document.parse()?;
        self.keep_entities(
            Records { document, envelope: Envelope::Game, dialect: Dialect::Java(data_version) },
            &entities,
        )
    }

    /// A copy of `record` that outlives its chunk.
    fn detach(&mut self, record: &Record) -> Result<Record, Fault> {
        self.records += 1;
        self.record_bytes += record.size();
        limit::RECORDS.check(self.records).and(limit::BYTES.check(self.record_bytes)).map(|()| record.detached())
    }

    fn keep(
        &mut self,
        records: Records,
        list: &[&[u8]],
        kept: fn(&mut Structure) -> &mut Vec<Placed>,
    ) -> Result<(), Fault> {
        for placed in records.placed([0; 3], list) {
            let point = self.structure.losses.unless_damaged("block entities and ticks", placed.point());
            if let Some(point) = point.filter(|&point| self.reaches(Bounds::between(point, point), MARGIN)) {
                let record = self.detach(&placed.record)?;
                kept(&mut self.structure).push(Placed::at(point, record));
            }
        }
        Ok(())
    }

    fn keep_entities(&mut self, records: Records, list: &[&[u8]]) -> Result<(), Fault> {
        for sealed in list {
            let record = self.detach(&records.one(sealed))?;
            self.structure.entities.push(StoredEntity::new(record, [0; 3]));
        }
        Ok(())
    }

    fn add_section_biomes(&mut self, stored: &SectionBiomes, bounds: Bounds) -> Result<(), Fault> {
        let indexes =
            stored.palette.iter().map(|name| self.structure.biomes.index(name)).collect::<Result<Vec<_>, _>>()?;
        let mut next = Packing::Padded.unpack(stored.data, bits_for(indexes.len(), 1));
        let cubes =
            (0..SECTION_CELLS / BIOME_CUBE.pow(3)).map(|_| look_up(&indexes, next())).collect::<Result<Vec<_>, _>>();
        let cubes = self.structure.losses.unless_damaged("biomes", cubes.ok());
        self.add_biome_cubes(&cubes.unwrap_or_default(), bounds.min)
    }

    fn add_numbered_biomes(&mut self, stored: &[u8], columns: Bounds) -> Result<(), Fault> {
        const COLUMNS: usize = 256;
        let biomes = &mut self.structure.biomes;
        let indexes = match stored.len() {
            COLUMNS => biomes.numbered(stored.iter().map(|&byte| byte.into())),
            _ => biomes.numbered(stored.as_chunks().0.iter().map(|&int| i32::from_be_bytes(int))),
        }?;
        match indexes.len() {
            COLUMNS => biomes.add(columns, 1, &indexes).map(drop),
            _ => self.add_biome_cubes(&indexes, [columns.min[0], 0, columns.min[2]]),
        }
    }

    /// `cubes` fill a chunk from `corner` up, in storage order.
    fn add_biome_cubes(&mut self, cubes: &[u16], [x, bottom, z]: Point) -> Result<(), Fault> {
        let layers = cubes.chunks_exact((16 / BIOME_CUBE).pow(2)).zip((bottom..).step_by(BIOME_CUBE));
        for (layer, y) in layers {
            self.structure.biomes.add(Bounds::at([x, y, z], [16, BIOME_CUBE, 16]), BIOME_CUBE, layer)?;
        }
        Ok(())
    }

    fn paint(&mut self, stored: &Section, bounds: Bounds, version: DataVersion) -> Result<(), Fault> {
        let (palette, data) = match (&stored.container, &stored.palette, stored.blocks) {
            (Some(BlockStates { palette, data }), ..) => (palette, *data),
            (_, Some(palette), _) => (palette, stored.block_states),
            (.., Some(ids)) => return self.paint_numbered(ids, stored, bounds),
            _ => return Ok(()),
        };
        let canvas = &mut self.structure.canvas;
        let indexes = canvas.add_all(palette, Dialect::Java(version))?;
        paint_section(
            canvas,
            bounds,
            &indexes,
            data,
            if version < PADDING { Packing::Straddling } else { Packing::Padded },
        )
    }

    fn paint_numbered(&mut self, ids: &[u8], stored: &Section, bounds: Bounds) -> Result<(), Fault> {
        if let Some(found) = [ids.len(), 2 * stored.data.len()].into_iter().find(|&found| found != SECTION_CELLS) {
            return Err(Fault::CellCount { expected: SECTION_CELLS, found });
        }
        let mut cell = 0;
        self.structure.canvas.fill(bounds, |canvas| {
            let [high, data] = [stored.add, stored.data].map(|nibbles| Nibbles::LowFirst.get(nibbles, cell));
            let index = self.ids.index(canvas, ids[cell], high, data);
            cell += 1;
            index
        })
    }
}
