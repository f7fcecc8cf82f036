//! Applying the cells of a sheet that were edited.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use csv::StringRecord;
use lancet_support::files;
use lancet_support::output::Overwrite;

use super::baseline::Baseline;
use super::cell::{self, comparable};
use super::columns::{SheetColumn, cells};
use super::table::Table;
use crate::dataset::catalogue::Catalogue;
use crate::dataset::edit::{Edit, Edited, apply_all};
use crate::dataset::editing::Editing;
use crate::dataset::entry::Entry;
use crate::dataset::error::{CellConflict, Error};
use crate::dataset::labels::{Assignment, show};
use crate::dataset::window::Labels;
use crate::workspace::Workspace;

pub struct SheetEdits {
    pub edited: Edited,
    /// How many empty cells did not remove a value, as nothing shows that the user emptied them.
    pub blanks_ignored: usize,
}

/// Applies the cells that were edited: all of them, or none if one is refused.
///
/// A cell that would replace a value that may be newer is a conflict, unless `overwrite` lets the sheet win.
pub fn read_labels(workspace: &Workspace, path: &Path, overwrite: Overwrite) -> Result<SheetEdits, Error> {
    let text = files::read_text(path)?;
    let table = Table::parse(path, &text)?;
    Catalogue::load(workspace, &[])?;
    let editing = Editing::begin(workspace)?;
    let catalogue = Catalogue::stored(workspace)?;
    let known = catalogue.by_name();
    let id_in = |row| table.cell(row, &SheetColumn::Id);
    if let Some(row) = table.title.iter().find(|row| known.contains_key(id_in(row))) {
        return Err(table.blame(row, format!("{} is above the row that names the columns", id_in(row))).into());
    }

    let mut comparison = Comparison { table: &table, saved: modified(path), conflicts: Vec::new(), blanks_ignored: 0 };
    let mut edits = Vec::new();
    let mut seen = BTreeSet::new();
    for row in &table.rows {
        let id = id_in(row);
        let entry = known.get(id).ok_or_else(|| table.blame(row, format!("there is no window called \"{id}\"")))?;
        if !seen.insert(&entry.path) {
            return Err(table.blame(row, format!("{id} has a row already")).into());
        }
        let edit = comparison.edit_in(row, entry)?;
        let edited = edit.apply(entry.window.clone()).map_err(|fault| table.blame(row, fault.to_string()))?;
        edits.extend((edited != entry.window).then(|| (entry.file(), edit)));
    }
    let Comparison { conflicts, blanks_ignored, .. } = comparison;
    if overwrite == Overwrite::Refuse && !conflicts.is_empty() {
        return Err(Error::Conflicts { path: path.into(), conflicts });
    }
    Ok(SheetEdits { edited: apply_all(&editing, edits.iter().map(|(file, edit)| (file, edit)))?, blanks_ignored })
}

/// What a cell that differs from its window's value means.
enum Verdict {
    /// The window has changed, and the cell has not.
    Stale,
    Edited,
    Conflict,
    /// It is empty, and may always have been.
    Blank,
}

struct Comparison<'a> {
    table: &'a Table<'a>,
    /// When the sheet was last saved.
    saved: Option<SystemTime>,
    conflicts: Vec<CellConflict>,
    blanks_ignored: usize,
}

impl Comparison<'_> {
    /// The cells of `row` that were edited, those in conflict too.
    fn edit_in(&mut self, row: &StringRecord, entry: &Entry) -> Result<Edit, files::Error> {
        let table = self.table;
        let now = cells(&entry.window);
        let baseline = Baseline::decode(table.cell(row, &SheetColumn::Baseline), table.cell(row, &SheetColumn::Id));
        let mut edit = Edit::default();
        for (place, text) in row.iter().enumerate() {
            let column = table.columns.get(place).unwrap_or(&SheetColumn::Unnamed);
            let key = match column {
                SheetColumn::Key(key) => self.spelling_in(&now, key),
                SheetColumn::Exact(key) => key,
                SheetColumn::Unnamed if !text.is_empty() => {
                    return Err(table.blame(row, format!("\"{text}\" is in a column without a heading")));
                }
                SheetColumn::Id | SheetColumn::Baseline | SheetColumn::Unnamed => continue,
            };
            let value = cell::value(text, key, table.delimiter);
            let current = now.get(key).map(show).unwrap_or_default();
            // A spreadsheet may have dropped the apostrophe that marked it as text.
            let spellings = [value.as_str(), cell::unguarded(text)];
            if spellings.iter().any(|own| comparable(own) == comparable(&current)) || key == "split" && value.is_empty()
            {
                continue;
            }
            let verdict = match &baseline {
                Some(baseline) if spellings.iter().any(|own| baseline.had(key, own)) => Verdict::Stale,
                Some(baseline) if baseline.had(key, &current) => Verdict::Edited,
                Some(_) => Verdict::Conflict,
                None if value.is_empty() => Verdict::Blank,
                None if current.is_empty() || !self.may_be_older_than(entry) => Verdict::Edited,
                None => Verdict::Conflict,
            };
            match verdict {
                Verdict::Stale => continue,
                Verdict::Blank => {
                    let is_measured = !entry.window.labels.contains_key(key) && !["builder", "licence"].contains(&key);
                    self.blanks_ignored += usize::from(!is_measured);
                    continue;
                }
                Verdict::Conflict => self.conflicts.push(CellConflict {
                    id: entry.id.clone(),
                    key: key.into(),
                    current,
                    cell: value.clone(),
                }),
                Verdict::Edited => {}
            }
            match key {
                "builder" => edit.builder = Some(value),
                "licence" => edit.licence = Some(value),
                _ => edit.labels.push(Assignment::exact(key, &value)),
            }
        }
        Ok(edit)
    }

    /// For a row without a baseline. The cells of a typed sheet are all edits, unless the window has changed since.
    fn may_be_older_than(&self, entry: &Entry) -> bool {
        self.table.looks_exported()
            || self.table.columns.contains(&SheetColumn::Baseline)
            || modified(&entry.path) > self.saved
    }

    /// `key` in the letter case in which a window has it, unless that label has a column of its own.
    fn spelling_in<'k>(&self, labels: &'k Labels, key: &'k str) -> &'k str {
        let is_meant = |own: &&String| {
            own.to_lowercase() == key.to_lowercase()
                && !self.table.columns.contains(&SheetColumn::Exact(own.to_string()))
        };
        if labels.contains_key(key) { key } else { labels.keys().find(is_meant).map_or(key, String::as_str) }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
