//! Checking the counts and lengths in a LAS or LAZ file, which the library would allocate on trust.

use std::io::{BufReader, Read, Seek, SeekFrom};

use lancet_blocks::schematic::Limit;
use las::{Header, raw};

use super::fault;
use crate::error::ModelFault;
use crate::limit;

const MOST_RECORDS: u32 = 1 << 16;
/// Where an extended record states its length, and where its content starts.
const EXTENDED_LENGTH_AT: u64 = 20;
const EXTENDED_HEADER: u64 = 60;
/// Where LASzip's record lists the groups of fields that it compresses.
const ITEMS_AT: usize = 34;

pub fn check<R: Read + Seek>(file: &mut BufReader<R>, length: u64, most: Limit) -> Result<(), ModelFault> {
    let header = raw::Header::read_from(&mut *file).map_err(fault)?;
    let legacy_count = u64::from(header.number_of_point_records);
    let count = header.large_file.filter(|_| legacy_count == 0).map_or(legacy_count, |own| own.number_of_point_records);
    limit::check(most, count.max(header.large_file.map_or(0, |own| own.number_of_point_records)))?;
    if header.number_of_variable_length_records > MOST_RECORDS {
        return Err(ModelFault::malformed("its header counts more records than a file can have"));
    }
    let within = |end: Option<u64>| end.filter(|&end| end <= length).ok_or(ModelFault::Truncated);
    let start = within(Some(header.offset_to_point_data.into()))?;
    if let Some(records) = header.evlr {
        let content = within(records.start_of_first_evlr.checked_add(EXTENDED_HEADER))?;
        file.seek(SeekFrom::Start(records.start_of_first_evlr + EXTENDED_LENGTH_AT))?;
        let bytes = u64::from_le_bytes(bytes(file)?);
        within(content.checked_add(bytes))?;
        limit::check(limit::HELD_BYTES, bytes)?;
    }

    file.rewind()?;
    let parsed = Header::new(&mut *file).map_err(fault)?;
    match parsed.point_format().is_compressed {
        true => check_chunks(file, &parsed, start, length),
        false => within(Some(header.offset_to_end_of_points())).map(drop),
    }
}

/// A LAZ file has the place of its table of chunks, then the chunks, and then that table.
fn check_chunks<R: Read + Seek>(
    file: &mut BufReader<R>,
    header: &Header,
    start: u64,
    length: u64,
) -> Result<(), ModelFault> {
    let unsuited = || ModelFault::malformed("its compression does not suit its points");
    let compression = header.laz_vlr().map_err(fault)?;
    let record = u64::from(header.point_format().len());
    let described = header.vlrs().iter().find(|vlr| las::laz::is_laszip_vlr(vlr)).map_or(&[][..], |vlr| &vlr.data);
    let is_layered = header.point_format().is_extended;
    let items = described.get(ITEMS_AT..).unwrap_or_default().as_chunks::<6>().0.iter().take(compression.items().len());
    let items = items.map(|&[a, b, c, d, ..]| [[a, b], [c, d]].map(u16::from_le_bytes));
    match described.first() {
        _ if !items.eq(expected_items(header)) => return Err(unsuited()),
        // The oldest files have no chunks.
        Some(1) if !is_layered => return Ok(()),
        Some(&compressor) if compressor == 2 + u8::from(is_layered) => {}
        _ => return Err(unsuited()),
    }

    file.seek(SeekFrom::Start(start))?;
    let mut table = i64::from_le_bytes(bytes(file)?);
    // A writer that could not go back puts it last.
    if table <= start as i64 {
        file.seek(SeekFrom::End(-8))?;
        table = i64::from_le_bytes(bytes(file)?);
    }
    let first = start + 8;
    let table =
        u64::try_from(table).ok().filter(|table| (first..length).contains(table)).ok_or(ModelFault::Truncated)?;
    file.seek(SeekFrom::Start(table + 4))?;
    let chunks = u64::from(u32::from_le_bytes(bytes(file)?));
    // Each starts with a point that is not compressed.
    if chunks > (table - first) / record + 1 {
        return Err(ModelFault::malformed("it counts more chunks than it can hold"));
    }

    let most_in_chunk = if compression.uses_variable_size_chunks() { u32::MAX } else { compression.chunk_size() };
    let mut points = chunks * u64::from(most_in_chunk);
    if is_layered {
        points = 0;
        let layers = layer_count(header);
        let mut position = file.seek(SeekFrom::Start(first))?;
        while position < table && points < header.number_of_points() {
            file.seek_relative(record as i64)?;
            points += u64::from(u32::from_le_bytes(bytes(file)?).min(most_in_chunk));
            let lengths = (0..layers).map(|_| Ok(u64::from(u32::from_le_bytes(bytes(file)?))));
            let content = lengths.sum::<Result<u64, ModelFault>>()?;
            position += record + 4 + 4 * layers + content;
            if position > table {
                return Err(ModelFault::malformed("a chunk runs past the end of its points"));
            }
            file.seek_relative(content as i64)?;
        }
    }
    if points < header.number_of_points() { Err(ModelFault::Truncated) } else { Ok(()) }
}

/// LASzip's number and the size of each group of fields that the points have.
fn expected_items(header: &Header) -> impl Iterator<Item = [u16; 2]> {
    let format = header.point_format();
    let extra = format.extra_bytes;
    let groups = match format.is_extended {
        false => [
            (true, [6, 20]),
            (format.has_gps_time, [7, 8]),
            (format.has_color, [8, 6]),
            (format.has_waveform, [9, 29]),
            (extra > 0, [0, extra]),
        ],
        true => [
            (true, [10, 30]),
            (format.has_color && !format.has_nir, [11, 6]),
            (format.has_nir, [12, 8]),
            (format.has_waveform, [13, 29]),
            (extra > 0, [14, extra]),
        ],
    };
    groups.into_iter().filter_map(|(is_there, item)| is_there.then_some(item))
}

/// From LAS 1.4 on, each group of fields is compressed apart.
fn layer_count(header: &Header) -> u64 {
    let format = header.point_format();
    let optional = [format.has_color, format.has_nir, format.has_waveform];
    9 + optional.into_iter().map(u64::from).sum::<u64>() + u64::from(format.extra_bytes)
}

fn bytes<const N: usize>(file: &mut impl Read) -> Result<[u8; N], ModelFault> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
