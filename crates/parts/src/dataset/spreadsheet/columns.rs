//! What each column of a sheet holds, and a window's cells.

use crate::dataset::labels::canonical_key;
use crate::dataset::window::{Labels, Provenance, Window};

pub const ID: &str = "id";
pub const BASELINE: &str = "as_exported";
/// These have a column even if no window has them yet.
pub const FIRST_KEYS: [&str; 6] = ["split", "kind", "style", "rating", "builder", "licence"];
/// Before a key that would be mistaken for another column, such as a label called `id`.
pub const EXACT_PREFIX: &str = "label:";

#[derive(Debug, PartialEq)]
pub enum SheetColumn {
    Id,
    Baseline,
    /// A key, in any letter case.
    Key(String),
    /// A label, spelled exactly so.
    Exact(String),
    Unnamed,
}

impl SheetColumn {
    pub fn headed(heading: &str) -> Self {
        match heading.strip_prefix(EXACT_PREFIX) {
            Some(key) => Self::Exact(key.into()),
            None if heading.is_empty() => Self::Unnamed,
            None if heading.eq_ignore_ascii_case(ID) => Self::Id,
            None if heading.eq_ignore_ascii_case(BASELINE) => Self::Baseline,
            None => Self::Key(canonical_key(heading).into()),
        }
    }

    /// Whether a sheet that had both would say one thing twice.
    pub fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Key(a), Self::Key(b)) => a.to_lowercase() == b.to_lowercase(),
            (Self::Key(a), Self::Exact(b)) | (Self::Exact(a), Self::Key(b)) => a == b,
            _ => self == other && *self != Self::Unnamed,
        }
    }
}

/// Its split, its credit and its labels, the measured ones too.
pub fn cells(window: &Window) -> Labels {
    let mut labels = window.all_labels();
    labels.insert("split".into(), window.split.name().into());
    let Provenance { builder, licence, .. } = window.credit();
    for (key, text) in [("builder", builder), ("licence", licence)] {
        labels.extend(text.map(|text| (key.into(), text.into())));
    }
    labels
}
