//! A CSV file as people save it: with any separator, a title, and empty rows.

use std::path::Path;

use csv::StringRecord;
use lancet_support::files;

use super::cell::unguarded;
use super::columns::{FIRST_KEYS, ID, SheetColumn};

pub struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    pub delimiter: u8,
    pub columns: Vec<SheetColumn>,
    /// Whatever is above the heading.
    pub title: Vec<StringRecord>,
    heading: StringRecord,
    pub rows: Vec<StringRecord>,
}

impl<'a> Table<'a> {
    /// The separator is the one that gives a column headed `id` soonest.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self, files::Error> {
        let tables = b",;\t".iter().filter_map(|&delimiter| Self::split(path, text, delimiter));
        let table = tables.min_by_key(|table| table.heading.position().map(csv::Position::byte)).ok_or_else(|| {
            files::malformed(path, "no column is headed id. A row above the windows must name the columns")
        })?;
        for (later, column) in table.columns.iter().enumerate() {
            if let Some(earlier) = table.columns[..later].iter().position(|other| other.repeats(column)) {
                let [first, second] =
                    [earlier, later].map(|place| format!("{} ({})", place + 1, &table.heading[place]));
                let fault = format!("columns {first} and {second} are the same column twice, so remove one");
                return Err(table.blame(&table.heading, fault));
            }
        }
        Ok(table)
    }

    fn split(path: &'a Path, text: &'a str, delimiter: u8) -> Option<Self> {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        // Reading text from memory, with rows of any length, cannot fail.
        let rows = format.from_reader(text.as_bytes()).into_records().flatten();
        let mut title = Vec::from_iter(rows.filter(|row| row.iter().any(|cell| !cell.is_empty())));
        let place = title.iter().position(|row| row.iter().any(|cell| unguarded(cell).eq_ignore_ascii_case(ID)))?;
        let rows = title.split_off(place + 1);
        let heading = title.pop()?;
        let columns = heading.iter().map(|cell| SheetColumn::headed(unguarded(cell))).collect();
        Some(Self { path, text, delimiter, columns, title, heading, rows })
    }

    /// Empty if the table has no such column, or the row is short.
    pub fn cell<'r>(&self, row: &'r StringRecord, column: &SheetColumn) -> &'r str {
        let place = self.columns.iter().position(|own| own == column);
        unguarded(place.and_then(|place| row.get(place)).unwrap_or_default())
    }

    /// Whether it has a set of columns that Lancet writes, and that nobody would type.
    pub fn looks_exported(&self) -> bool {
        let has_all = |keys: &[&str]| keys.iter().all(|&key| self.columns.contains(&SheetColumn::Key(key.into())));
        has_all(&FIRST_KEYS) || has_all(&["depth", "symmetric"])
    }

    pub fn blame(&self, row: &StringRecord, fault: String) -> files::Error {
        // A record is said to start where the one before it ended.
        let start = row.position().map_or(0, |position| position.byte() as usize);
        let blank = self.text.as_bytes()[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        files::malformed_after(self.path, &self.text.as_bytes()[..start + blank], fault)
    }
}
