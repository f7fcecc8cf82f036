//! Whose work is withdrawn, and whether a window or a run contains any of it.
//!
//! The ledger, `data/.withdrawn.toml`, holds names and fingerprints. The windows themselves are in the trash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lancet_blocks::Bounds;
use lancet_support::{files, record};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::credit::{is_same_builder, names, names_a_person};
use super::editing::Editing;
use super::entry::{DatasetName, Entry};
use super::error::Error;
use super::overlap::{COPIED_SHARE, Orientations, Original};
use super::window::{Origin, Provenance, Window};
use crate::Design;
use crate::workspace::Workspace;

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ledger {
    format: u32,
    #[serde(default, rename = "withdrawal")]
    pub withdrawals: Vec<LedgerEntry>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LedgerEntry {
    pub builder: String,
    /// Their windows in the trash, as `dataset/stem`. The withdrawal ends when the last of these is restored.
    pub windows: BTreeSet<String>,
    /// The uncredited copies that went there with them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub copies: BTreeSet<String>,
    /// The designs that stay out, even if the trash is emptied.
    pub designs: BTreeSet<String>,
    /// The designs that have been restored ahead of the rest.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub restored: BTreeSet<String>,
}

impl Ledger {
    pub fn read(workspace: &Workspace) -> Result<Self, Error> {
        let path = workspace.withdrawals();
        if path.exists() { Ok(record::read(&path, FORMAT)?) } else { Self::inferred(workspace) }
    }

    /// Reads it, and writes down what had to be inferred, before a change to the windows makes that come out otherwise.
    pub fn settle(editing: &Editing) -> Result<Self, Error> {
        let ledger = Self::read(editing.workspace)?;
        if editing.workspace.trash().exists() {
            ledger.keep(editing)?;
        }
        Ok(ledger)
    }

    /// Writes it if the workspace has none. That is no edit of the user's, so it is not undone.
    pub fn keep(&self, editing: &Editing) -> Result<(), files::Error> {
        let path = editing.workspace.withdrawals();
        if path.exists() { Ok(()) } else { record::write(&path, self) }
    }

    pub fn write(&self, editing: &Editing) -> Result<(), files::Error> {
        let path = editing.workspace.withdrawals();
        editing.workspace.recorder().track(&[&path], || record::write(&path, self))
    }

    /// Release 0.1 kept no ledger. All that its `withdraw` left behind is a builder whose every window is in the trash.
    fn inferred(workspace: &Workspace) -> Result<Self, Error> {
        let spelling = |entry: &Entry| entry.window.builder().map(|name| name.trim().to_lowercase());
        let mut by_builder = BTreeMap::<_, Vec<_>>::new();
        for entry in Catalogue::discarded(workspace)?.entries {
            // What turned up by itself and was turned down says nothing of its builder's wishes.
            let was_rejected = entry.dataset == DatasetName::inbox() && !entry.window.is_reviewed;
            if let Some(name) = spelling(&entry).filter(|_| is_credited(&entry.window) && !was_rejected) {
                by_builder.entry(name).or_default().push(entry);
            }
        }
        if !by_builder.is_empty() {
            for name in Catalogue::stored(workspace)?.entries.iter().filter_map(spelling) {
                by_builder.remove(&name);
            }
        }
        let record = |entries: Vec<Entry>| {
            let has_accepted = entries.iter().any(|entry| entry.window.is_reviewed);
            let in_use = entries.iter().filter(|entry| entry.window.is_reviewed == has_accepted);
            LedgerEntry {
                builder: entries[0].window.builder().unwrap_or_default().trim().into(),
                windows: in_use.map(Entry::full_id).collect(),
                designs: entries.iter().map(|entry| entry.window.design().fingerprint()).collect(),
                ..LedgerEntry::default()
            }
        };
        Ok(Self { format: FORMAT, withdrawals: by_builder.into_values().map(record).collect() })
    }
}

/// How many of a set of windows are one withdrawn builder's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WithdrawnWork {
    pub builder: String,
    pub windows: usize,
}

/// The withdrawals that are in force in a workspace.
pub struct Withdrawals(Vec<Withdrawal>);

struct Withdrawal {
    record: LedgerEntry,
    originals: Vec<(Original, Provenance)>,
}

impl Withdrawals {
    /// It writes nothing, and takes no lock.
    pub fn load(workspace: &Workspace) -> Result<Self, Error> {
        let records = Ledger::read(workspace)?.withdrawals;
        let trash = if records.is_empty() { Vec::new() } else { Catalogue::discarded(workspace)?.entries };
        Ok(Self::of(records, trash.iter().map(|entry| &entry.window)))
    }

    /// The originals are those of `windows` that `records` credit.
    pub(super) fn of<'a>(records: Vec<LedgerEntry>, windows: impl Iterator<Item = &'a Window> + Clone) -> Self {
        let withdrawal = |record: LedgerEntry| {
            let theirs = windows.clone().filter(|window| record.covers_credit_of(window));
            let originals = theirs.map(|window| (Original::of(&window.build), window.provenance.clone())).collect();
            Withdrawal { record, originals }
        };
        Self(records.into_iter().map(withdrawal).collect())
    }

    /// Without those of other builders.
    pub fn only(mut self, builder: &str) -> Self {
        self.0.retain(|withdrawal| is_same_builder(&withdrawal.record.builder, builder));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn builders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|withdrawal| withdrawal.record.builder.as_str())
    }

    /// The withdrawn builder whom `credit` names, alone or in a list.
    pub fn named_in(&self, credit: &str) -> Option<&str> {
        self.builders().find(|builder| names(credit, builder))
    }

    /// The withdrawn builder whose work a window of a dataset or of a run is: it has their credit, or it copies one of
    /// their designs and credits nobody else.
    pub fn owner_of(&self, window: &Window) -> Option<&str> {
        self.credited_in(window).or_else(|| if is_anothers(window) { None } else { self.copied_by(window) })
    }

    /// The withdrawn builder whose work keeps a new window out. A copy stays out whomever it credits.
    pub fn barring(&self, window: &Window) -> Option<&str> {
        self.credited_in(window).or_else(|| self.copied_by(window))
    }

    /// The withdrawn work among `windows`, by builder. A run that has any must neither sample nor resume.
    pub fn among(&self, windows: &[Entry]) -> Vec<WithdrawnWork> {
        let owners: Vec<_> = windows.par_iter().filter_map(|entry| self.owner_of(&entry.window)).collect();
        let work = self.builders().map(|builder| WithdrawnWork {
            builder: builder.into(),
            windows: owners.iter().filter(|&&owner| owner == builder).count(),
        });
        work.filter(|work| work.windows > 0).collect()
    }

    /// As [`Self::among`], for a run's copy of its windows, which is read only if anything is withdrawn.
    pub fn in_snapshot(&self, folder: &Path) -> Result<Vec<WithdrawnWork>, files::Error> {
        Ok(if self.is_empty() { Vec::new() } else { self.among(&Catalogue::in_folder(folder)?.entries) })
    }

    /// Takes the withdrawn work out of `windows`, and says whose it was. Files may have been copied in by hand.
    pub fn remove_from(&self, windows: &mut Vec<Entry>) -> Vec<WithdrawnWork> {
        let work = self.among(windows);
        if !work.is_empty() {
            windows.retain(|entry| self.owner_of(&entry.window).is_none());
        }
        work
    }

    /// As [`Self::barring`], if `window` had that `credit`.
    pub(super) fn barring_credit(&self, window: &Window, credit: &str) -> Option<&str> {
        let mut records = self.0.iter().map(|withdrawal| &withdrawal.record);
        records.find(|record| record.covers(credit, window)).map(|record| record.builder.as_str())
    }

    fn credited_in(&self, window: &Window) -> Option<&str> {
        self.barring_credit(window, &window.builder()?)
    }

    fn copied_by(&self, window: &Window) -> Option<&str> {
        if self.is_empty() {
            return None;
        }
        let orientations = Orientations::of(&window.build);
        let fingerprints = orientations.designs.map(Design::fingerprint);
        let has_design_of = |designs: &BTreeSet<String>| fingerprints.iter().any(|own| designs.contains(own));
        let copies = |(original, provenance): &(Original, Provenance)| {
            // Two builders may well come within two blocks of each other, so here a credit is believed.
            if !is_anothers(window) && original.is_edited_into(&orientations) {
                return true;
            }
            if is_same_place(provenance, &window.provenance) {
                return original.is_copied_by(&orientations, 0.0);
            }
            original.is_distinctive() && original.is_copied_by(&orientations, COPIED_SHARE)
        };
        let found = self.0.iter().find(|Withdrawal { record, originals }| {
            !has_design_of(&record.restored) && (has_design_of(&record.designs) || originals.iter().any(copies))
        });
        found.map(|withdrawal| withdrawal.record.builder.as_str())
    }
}

impl LedgerEntry {
    pub fn new(builder: &str) -> Self {
        Self { builder: Vec::from_iter(builder.split_whitespace()).join(" "), ..Self::default() }
    }

    /// Whether `window` is credited to the builder, and has not been restored.
    pub fn covers_credit_of(&self, window: &Window) -> bool {
        window.builder().is_some_and(|credit| self.covers(&credit, window))
    }

    fn covers(&self, credit: &str, window: &Window) -> bool {
        let is_restored = || !self.restored.is_empty() && self.restored.contains(&window.design().fingerprint());
        names(credit, &self.builder) && !is_restored()
    }

    /// Adds the designs of those of `windows` that are the builder's.
    pub fn add_designs<'a>(&mut self, windows: impl Iterator<Item = &'a Window>) {
        let theirs = windows.filter(|window| self.covers_credit_of(window));
        let designs = Vec::from_iter(theirs.map(|window| window.design().fingerprint()));
        self.designs.extend(designs);
    }

    /// Notes that windows have left the trash, each by its full id there. Returns whether the withdrawal has ended.
    pub fn release(&mut self, restored: &[(String, Option<Window>)]) -> bool {
        let had_windows = !self.windows.is_empty();
        for (id, window) in restored {
            let was_taken = self.windows.remove(id) || self.copies.remove(id);
            if let Some(window) = window.as_ref().filter(|window| was_taken || self.covers_credit_of(window)) {
                self.restored.insert(window.design().fingerprint());
            }
        }
        had_windows && self.windows.is_empty()
    }
}

fn is_credited(window: &Window) -> bool {
    window.builder().is_some_and(|credit| names_a_person(&credit))
}

fn is_anothers(window: &Window) -> bool {
    is_credited(window) || window.provenance.origin == Origin::ModelAuthored
}

/// Whether two windows were cut from files of one name, with boxes that share half of the smaller.
fn is_same_place(a: &Provenance, b: &Provenance) -> bool {
    let volume = |bounds: Bounds| bounds.size().iter().product::<usize>();
    let overlaps = |(a, b): (Bounds, Bounds)| {
        a.intersection(b).is_some_and(|shared| 2 * volume(shared) >= volume(a).min(volume(b)))
    };
    a.source == b.source && a.region.zip(b.region).is_some_and(overlaps)
}
