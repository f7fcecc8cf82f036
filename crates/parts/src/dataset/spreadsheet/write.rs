//! Exporting labels.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::baseline::Baseline;
use super::cell::{guarded, spelled};
use super::columns::{BASELINE, EXACT_PREFIX, FIRST_KEYS, ID, SheetColumn, cells};
use crate::dataset::entry::Entry;
use crate::dataset::labels::show;
use crate::dataset::window::Labels;

/// Without it Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A CSV file with a row for each of `entries`.
pub fn labels_csv(entries: &[Entry]) -> Vec<u8> {
    let rows: Vec<_> = entries.par_iter().map(|entry| cells(&entry.window)).collect();
    let others = BTreeSet::from_iter(rows.iter().flat_map(Labels::keys).map(String::as_str));
    let others = others.into_iter().filter(|key| !FIRST_KEYS.contains(key));
    let keys = Vec::from_iter(FIRST_KEYS.into_iter().chain(others));

    let mut columns = Vec::<SheetColumn>::new();
    let mut headings = vec![ID.to_owned()];
    for &key in &keys {
        let column = SheetColumn::headed(key);
        let is_clear = column == SheetColumn::Key(key.into()) && !columns.iter().any(|other| other.repeats(&column));
        headings.push(if is_clear { guarded(key) } else { format!("{EXACT_PREFIX}{key}") });
        columns.extend(is_clear.then_some(column));
    }
    headings.push(BASELINE.into());

    let record = |(entry, row): (&Entry, &Labels)| {
        let values = keys.iter().map(|&key| row.get(key).map(spelled).unwrap_or_default());
        let baseline = Baseline::encode(&entry.id, row.iter().map(|(key, value)| (key.as_str(), show(value))));
        Vec::from_iter([guarded(&entry.id)].into_iter().chain(values).chain([baseline]))
    };
    let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    for record in [headings].into_iter().chain(entries.iter().zip(&rows).map(record)) {
        table.write_record(record).expect("the rows are of one length, and go to memory");
    }
    table.into_inner().expect("writing to memory cannot fail")
}
