//! Moving windows to the trash and back, one by one or by withdrawing all of a builder's.
//!
//! The trash is laid out as `data/` is, and a file is only ever moved. Imports pass over what lies in it, so a
//! proposal that was turned down does not come back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lancet_support::files;
use rayon::prelude::*;

use super::catalogue::{Catalogue, Listing};
use super::credit::{is_same_builder, names};
use super::editing::Editing;
use super::entry::{Entry, WindowFile, full_id};
use super::error::Error;
use super::splits::SplitAssigner;
use super::window::Window;
use super::withdrawal::{Ledger, LedgerEntry, Withdrawals};
use crate::workspace::Workspace;

/// Moves `files` to the trash, unreadable ones too, and returns their ids there.
pub fn discard(workspace: &Workspace, files: &[WindowFile]) -> Result<Vec<String>, Error> {
    let editing = Editing::begin(workspace)?;
    // Without a ledger, trashing the last of a builder's windows would later be taken for a withdrawal.
    Ledger::settle(&editing)?.keep(&editing)?;
    let moved = move_all(&editing, files.iter().collect(), &workspace.trash())?;
    Ok(Listing::of(&workspace.trash())?.ids_of(&moved))
}

/// Withdraws the work of `builder`, and returns the ids in the trash of the windows that went there.
///
/// `used` are the windows that runs have learned from, which may be all that is left of it. `other_credits` are those
/// of work that is no window, such as styles.
pub fn withdraw(
    workspace: &Workspace,
    builder: &str,
    used: &[&Entry],
    other_credits: &[&str],
) -> Result<Vec<String>, Error> {
    let editing = Editing::begin(workspace)?;
    let mut ledger = Ledger::settle(&editing)?;
    let earlier = ledger.withdrawals.extract_if(.., |own| is_same_builder(&own.builder, builder)).next();
    let mut withdrawal = earlier.unwrap_or_else(|| LedgerEntry::new(builder));
    withdrawal.restored.clear();
    withdrawal.add_designs(used.iter().map(|entry| &entry.window));
    let moved = trash_work_of(&editing, &mut withdrawal)?;
    if withdrawal.designs.is_empty() && !other_credits.iter().any(|credit| names(credit, builder)) {
        let all = [Catalogue::stored(workspace)?.entries, Catalogue::discarded(workspace)?.entries].concat();
        let known = listed(
            all.iter().filter_map(|entry| entry.window.builder()).chain(other_credits.iter().map(ToString::to_string)),
        );
        return Err(Error::NoBuilder { name: builder.into(), known });
    }
    ledger.withdrawals.push(withdrawal);
    ledger.write(&editing)?;
    Ok(moved)
}

/// Carries out again the withdrawal of each builder who is now credited with one of `edited`.
pub(super) fn withdraw_newly_credited(
    editing: &Editing,
    mut ledger: Ledger,
    edited: &[Entry],
) -> Result<Vec<String>, Error> {
    let mut moved = Vec::new();
    for withdrawal in &mut ledger.withdrawals {
        if edited.iter().any(|entry| withdrawal.covers_credit_of(&entry.window)) {
            moved.extend(trash_work_of(editing, withdrawal)?);
        }
    }
    if !moved.is_empty() {
        ledger.write(editing)?;
    }
    Ok(moved)
}

/// Moves the builder's windows and their uncredited copies to the trash, and notes them in `withdrawal`.
fn trash_work_of(editing: &Editing, withdrawal: &mut LedgerEntry) -> Result<Vec<String>, Error> {
    let workspace = editing.workspace;
    let stored = Catalogue::stored(workspace)?.entries;
    let discarded = Catalogue::discarded(workspace)?.entries;
    let all = stored.iter().chain(&discarded).map(|entry| &entry.window);
    withdrawal.add_designs(all.clone());
    let matcher = Withdrawals::of(vec![withdrawal.clone()], all);
    let theirs: Vec<_> = stored.par_iter().filter(|entry| matcher.owner_of(&entry.window).is_some()).collect();

    let mut moved = Vec::new();
    for entry in theirs {
        let path = relocate(editing, &entry.file(), &workspace.trash())?;
        let is_credited = withdrawal.covers_credit_of(&entry.window);
        let list = if is_credited { &mut withdrawal.windows } else { &mut withdrawal.copies };
        list.insert(full_id(&entry.dataset, &path));
        moved.push(path);
    }
    if withdrawal.windows.is_empty() {
        let theirs = discarded.iter().filter(|entry| withdrawal.covers_credit_of(&entry.window));
        withdrawal.windows = theirs.map(Entry::full_id).collect();
    }
    Ok(Listing::of(&workspace.trash())?.ids_of(&moved))
}

pub struct Restored {
    /// In their datasets.
    pub ids: Vec<String>,
    /// The builders whose work is no longer withdrawn.
    pub builders: Vec<String>,
}

/// Moves the windows called `ids` in the trash back to their datasets.
///
/// Their designs are free again, and a withdrawal ends with the last of its windows.
pub fn restore(workspace: &Workspace, ids: &[String]) -> Result<Restored, Error> {
    let editing = Editing::begin(workspace)?;
    let chosen = Listing::of(&workspace.trash())?.find_all(ids).map_err(|fault| match fault {
        Error::NoWindow(id) => Error::NotInTrash(id),
        other => other,
    })?;
    let mut ledger = Ledger::settle(&editing)?;
    let has_withdrawals = !ledger.withdrawals.is_empty();
    let windows = Vec::from_iter(chosen.iter().map(|file| (file.full_id(), Window::read(&file.path).ok())));
    let ended = ledger.withdrawals.extract_if(.., |withdrawal| withdrawal.release(&windows));
    let builders = ended.map(|withdrawal| withdrawal.builder).collect();
    let ids = move_back(&editing, &chosen)?;
    if has_withdrawals {
        ledger.write(&editing)?;
    }
    Ok(Restored { ids, builders })
}

/// Ends the withdrawal of `builder`, and moves back what it took. Work shared with another withdrawn builder stays.
pub fn restore_builder(workspace: &Workspace, builder: &str) -> Result<Restored, Error> {
    let editing = Editing::begin(workspace)?;
    let mut ledger = Ledger::settle(&editing)?;
    let Some(place) = ledger.withdrawals.iter().position(|own| is_same_builder(&own.builder, builder)) else {
        let known = listed(ledger.withdrawals.into_iter().map(|own| own.builder));
        return Err(Error::NotWithdrawn { name: builder.into(), known });
    };
    let ended = ledger.withdrawals.remove(place);
    let mut chosen = Vec::new();
    for entry in Catalogue::discarded(workspace)?.entries {
        let id = entry.full_id();
        if ended.windows.contains(&id) || ended.copies.contains(&id) {
            match ledger.withdrawals.iter_mut().find(|other| other.covers_credit_of(&entry.window)) {
                Some(other) => drop(other.windows.insert(id)),
                None => chosen.push(entry.file()),
            }
        }
    }
    let ids = move_back(&editing, &chosen)?;
    ledger.write(&editing)?;
    Ok(Restored { ids, builders: vec![ended.builder] })
}

fn move_back(editing: &Editing, chosen: &[WindowFile]) -> Result<Vec<String>, Error> {
    let data = editing.workspace.data();
    // Their near duplicates may have gone to another split in the meantime.
    let assigner = SplitAssigner::new(&Catalogue::stored(editing.workspace)?.entries, 0);
    let moved = move_all(editing, chosen.iter().collect(), &data)?;
    for (path, window) in moved.iter().filter_map(|path| Some((path, Window::read(path).ok()?))) {
        if let Some(split) = assigner.split_of_design(&window).filter(|&split| split != window.split) {
            editing.update(path, &Window { split, ..window })?;
        }
    }
    Ok(Listing::of(&data)?.ids_of(&moved))
}

fn move_all(editing: &Editing, mut chosen: Vec<&WindowFile>, root: &Path) -> Result<Vec<PathBuf>, files::Error> {
    chosen.sort_by_key(|file| &file.path);
    chosen.dedup_by_key(|file| &file.path);
    chosen.into_iter().map(|file| relocate(editing, file, root)).collect()
}

/// To its dataset's folder under `root`.
fn relocate(editing: &Editing, file: &WindowFile, root: &Path) -> Result<PathBuf, files::Error> {
    let folder = root.join(file.dataset.as_str());
    editing.relocate(&file.path, &folder.join(file.path.file_name().unwrap_or_default()))
}

fn listed(builders: impl Iterator<Item = String>) -> String {
    let builders = Vec::from_iter(BTreeSet::from_iter(builders));
    if builders.is_empty() { "nobody".into() } else { builders.join(", ") }
}
