//! The ways to look at windows other than dataset by dataset.

use crate::dataset::{self, Catalogue, DatasetName, Entry, Likeness, Query, Suggestion};
use crate::error::Result;
use crate::workspace::Workspace;

/// How many windows are shown as like another.
const NEAREST: usize = 24;

#[derive(Clone, Debug)]
pub enum Lens {
    /// With its words as they were typed.
    Filter(String, Query),
    Unreviewed,
    Suggestions,
    Duplicates,
    /// The id of a window.
    Like(String),
    Trash,
}

/// A window on show.
#[derive(Clone)]
pub struct Shown {
    pub entry: Entry,
    /// Why it is, in a word or two.
    pub note: Option<String>,
    /// The style that accepting it would give it.
    pub style: Option<String>,
}

impl Shown {
    pub fn plain(entry: Entry) -> Self {
        Self { entry, note: None, style: None }
    }

    fn noted(entry: &Entry, note: String) -> Self {
        Self { note: Some(note), ..Self::plain(entry.clone()) }
    }

    pub fn caption(&self) -> String {
        let mark = if self.entry.window.is_reviewed { "" } else { "? " };
        format!("{mark}{}", self.note.as_ref().unwrap_or(&self.entry.id))
    }
}

impl Lens {
    pub fn title(&self) -> String {
        match self {
            Self::Filter(words, _) => words.clone(),
            Self::Unreviewed => "Unreviewed".into(),
            Self::Suggestions => "Suggested styles, the least certain first".into(),
            Self::Duplicates => "Duplicates, by group".into(),
            Self::Like(id) => format!("Most like {id}"),
            Self::Trash => "Trash".into(),
        }
    }

    /// The keys that matter most in it.
    pub fn keys(&self) -> &'static str {
        match self {
            Self::Unreviewed | Self::Suggestions => "a accept · D trash · Esc back",
            Self::Trash => "u restore · Esc back",
            _ => "D trash · Esc back",
        }
    }

    /// What it shows of `dataset`, or of all. Likeness and the trash know no datasets.
    pub fn look(&self, workspace: &Workspace, dataset: Option<&DatasetName>) -> Result<Vec<Shown>> {
        let all = Catalogue::stored(workspace)?;
        let is_wanted = |entry: &Entry| dataset.is_none_or(|name| *name == entry.dataset);
        let wanted = || all.entries.iter().filter(|entry| is_wanted(entry)).cloned();
        let percent = |share: f32| format!("{:.0}%", 100.0 * share);
        Ok(match self {
            Self::Filter(_, query) => query.apply(wanted().collect()).into_iter().map(Shown::plain).collect(),
            Self::Unreviewed => wanted().filter(|entry| !entry.window.is_reviewed).map(Shown::plain).collect(),
            Self::Trash => Catalogue::discarded(workspace)?.entries.into_iter().map(Shown::plain).collect(),
            Self::Suggestions => {
                let show = |Suggestion { entry, style, confidence, .. }| {
                    let note =
                        style.as_ref().map_or("no idea".into(), |style| format!("{} {style}", percent(confidence)));
                    Shown { style, ..Shown::noted(entry, note) }
                };
                Likeness::of(workspace, &all.entries)?.suggestions(is_wanted).into_iter().map(show).collect()
            }
            Self::Duplicates => {
                let groups = dataset::duplicates(&all.entries).into_iter();
                let groups = groups.filter(|group| group.iter().any(|twin| is_wanted(twin.entry))).zip(1..);
                let twins =
                    groups.flat_map(|(group, number): (_, usize)| group.into_iter().map(move |twin| (twin, number)));
                twins.map(|(twin, number)| Shown::noted(twin.entry, format!("{number} {}", twin.relation()))).collect()
            }
            Self::Like(id) => {
                let subject = all.find(id)?;
                let nearest = Likeness::of(workspace, &all.entries)?.nearest(subject, NEAREST).into_iter();
                let others =
                    nearest.map(|(entry, likeness)| Shown::noted(entry, format!("{} {}", percent(likeness), entry.id)));
                [Shown::plain(subject.clone())].into_iter().chain(others).collect()
            }
        })
    }
}
