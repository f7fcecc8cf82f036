//! Sponge schematics (`.schem`), as WorldEdit reads and writes them.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use fastnbt::{ByteArray, IntArray, SerOpts, Value};
use flate2::{Compression, write::GzEncoder};
use serde::{Deserialize, Serialize};

use super::palette::Palette;
use super::{Fault, Format, OLDEST_DATA_VERSION, Schematic, checked_size};
use crate::block::{Build, Grid, Size};

/// Versions 2 and 3 differ in where the palette and the cells lie.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored {
    version: i32,
    data_version: Option<i32>,
    width: i16,
    height: i16,
    length: i16,
    metadata: Option<Metadata>,
    #[serde(default)]
    palette: BTreeMap<String, i32>,
    block_data: Option<ByteArray>,
    blocks: Option<Blocks>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks {
    palette: BTreeMap<String, i32>,
    data: ByteArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata {
    author: Option<String>,
}

pub fn decode(bytes: &[u8]) -> Result<Schematic, Fault> {
    convert(fastnbt::from_bytes(bytes)?)
}

/// Version 3 wraps everything in one more compound.
pub fn decode_nested(bytes: &[u8]) -> Result<Schematic, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Root {
        schematic: Stored,
    }
    convert(fastnbt::from_bytes::<Root>(bytes)?.schematic)
}

fn convert(stored: Stored) -> Result<Schematic, Fault> {
    // NBT has no unsigned shorts, but that is what these are.
    let size = checked_size([stored.width, stored.height, stored.length].map(|n| (n as u16).into()))?;
    let (format, build) = match (stored.version, stored.blocks) {
        (2, _) => (Format::SpongeV2, blocks(size, &stored.palette, stored.block_data.as_deref().unwrap_or_default())?),
        (3, Some(Blocks { palette, data })) => (Format::SpongeV3, blocks(size, &palette, &data)?),
        (3, None) => (Format::SpongeV3, Palette::new().into_build(Grid::filled(size, Palette::AIR))),
        (version, _) => return Err(Fault::Unsupported(format!("a Sponge schematic of version {version}"))),
    };
    Ok(Schematic {
        format,
        data_version: stored.data_version.unwrap_or(OLDEST_DATA_VERSION),
        author: stored.metadata.and_then(|metadata| metadata.author),
        build,
    })
}

fn blocks(size: Size, names: &BTreeMap<String, i32>, varints: &[i8]) -> Result<Build, Fault> {
    let mut palette = Palette::new();
    // A map, as the file's numbering may have gaps.
    let indexes: HashMap<i64, _> =
        names.iter().map(|(text, &number)| Ok((number.into(), palette.add(text)?))).collect::<Result<_, Fault>>()?;

    // Seven bits a byte, low group first; the sign bit means that more follow.
    let mut cells = Vec::with_capacity(varints.len());
    for varint in varints.split_inclusive(|&byte| byte >= 0) {
        if varint.len() > 5 || varint.last().is_some_and(|&byte| byte < 0) {
            return Err(Fault::Truncated);
        }
        let number = varint.iter().rev().fold(0, |number, &byte| number << 7 | i64::from(byte & 0x7f));
        cells.push(*indexes.get(&number).ok_or(Fault::PaletteIndex(number))?);
    }
    let miscount = Fault::CellCount { expected: size.iter().product(), found: cells.len() };
    Ok(palette.into_build(Grid::from_cells(size, cells).ok_or(miscount)?))
}

/// Some releases of WorldEdit demand every one of these tags, the optional ones too.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Written {
    version: i32,
    data_version: i32,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    metadata: BTreeMap<&'static str, Value>,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
    block_entities: Vec<Value>,
}

pub fn encode(build: &Build, data_version: i32, author: &str) -> io::Result<Vec<u8>> {
    let short = |extent| u16::try_from(extent).map_err(|_| io::Error::other("a side is over 65535 blocks"));
    let [width, height, length] = build.size().map(short);
    let (width, height, length) = (width?, height?, length?);

    // WorldEdit wants as many entries as `PaletteMax` says, so equal states share a number.
    let mut palette = BTreeMap::new();
    let mut number_of = |text| {
        let next = palette.len() as i32;
        *palette.entry(text).or_insert(next)
    };
    let numbers: Vec<i32> = build.palette().iter().map(|state| number_of(state.to_string())).collect();

    let mut varints = Vec::new();
    for &index in build.cells().cells() {
        let mut number = numbers[usize::from(index)];
        while number >= 0x80 {
            varints.push((number | 0x80) as i8);
            number >>= 7;
        }
        varints.push(number as i8);
    }

    let written = Written {
        version: 2,
        data_version,
        width: width as i16,
        height: height as i16,
        length: length as i16,
        offset: IntArray::new(vec![0; 3]),
        metadata: BTreeMap::from([
            ("Author", Value::String(author.into())),
            // The bottom centre lands just north of the player, who then sees the south face.
            ("WEOffsetX", Value::Int(-i32::from(width / 2))),
            ("WEOffsetY", Value::Int(0)),
            ("WEOffsetZ", Value::Int(-i32::from(length))),
        ]),
        palette_max: palette.len() as i32,
        palette,
        block_data: ByteArray::new(varints),
        block_entities: Vec::new(),
    };
    let nbt = fastnbt::to_bytes_with_opts(&written, SerOpts::new().root_name("Schematic")).map_err(io::Error::other)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&nbt)?;
    gzip.finish()
}
