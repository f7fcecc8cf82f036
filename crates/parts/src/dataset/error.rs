//! What can go wrong with datasets.

use std::fmt;
use std::path::PathBuf;

use lancet_blocks::{Size, schematic};
use lancet_support::files;
use lancet_support::text::{count, dimensions};

use super::entry::DatasetName;
use super::labels::BadLabel;
use super::window::MAX_SIZE;

/// How many conflicts one message names.
const CONFLICTS_SHOWN: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Game(#[from] crate::workspace::GameError),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error(transparent)]
    Label(#[from] BadLabel),
    #[error("there is no dataset called {name} in {folder}. Import windows into it, or pick one of: {known}")]
    NoDataset { name: DatasetName, folder: PathBuf, known: String },
    #[error("there is no window called \"{0}\". `lancet list` shows the ids")]
    NoWindow(String),
    #[error("the trash has no window called \"{0}\". `lancet trash` shows what it holds")]
    NotInTrash(String),
    #[error("{0}: there is only air to import. Check the file and the box")]
    OnlyAir(PathBuf),
    #[error("{0}: the folder holds no schematic. Put some there, or name another")]
    NoSchematics(PathBuf),
    #[error(
        "{path}: {} is too large for a window, whose limit is {}. Cut one out with --box, or many with --find or --sheet",
        dimensions(*size),
        dimensions(MAX_SIZE)
    )]
    TooLarge { path: PathBuf, size: Size },
    #[error(
        "{path}: it looks like a building, not one window: it is {}, with {}. \
         Import its windows with --find, cut one out with --box, or take it as one with --whole",
        dimensions(*size),
        count(*openings, "opening")
    )]
    NotOneWindow { path: PathBuf, size: Size, openings: usize },
    #[error(
        "{path}: nothing was changed, as {} would replace what may be newer: {}. \
         Correct those cells or export again, or let the sheet win with --force",
        count(conflicts.len(), "cell"),
        listed(conflicts)
    )]
    Conflicts { path: PathBuf, conflicts: Vec<CellConflict> },
    #[error("no window or style is credited to \"{name}\". There is work by: {known}")]
    NoBuilder { name: String, known: String },
    #[error("the work of \"{name}\" is not withdrawn. There are withdrawals for: {known}")]
    NotWithdrawn { name: String, known: String },
    #[error("this is work that was withdrawn for {0}. If they agree, `lancet restore --builder` allows it again")]
    Withdrawn(String),
    #[error("{0}: it has been changed since, and undoing would lose that. Edit it again instead")]
    ChangedSince(PathBuf),
    #[error("{0}: another program has changed its blocks, and saving would lose that. Read it again, or add a copy")]
    BlocksChanged(PathBuf),
    #[error("the window would be nothing but air. Give it a block, or move it to the trash")]
    Blank,
    #[error("this window was not cut from a build, so it has no box to move. Use the editor instead")]
    NotCut,
    #[error(
        "{0}: it is not where it was, or it or the window has been changed. Name the file that the window came from"
    )]
    LostSource(String),
    #[error("{0}: the window's box holds other blocks here. Name the file that the window came from")]
    OtherSource(PathBuf),
    #[error("{path}: the patch store failed: {cause}. Check free space and permissions; it is safe to delete")]
    Store { path: PathBuf, cause: sled::Error },
}

/// A cell of a spreadsheet that would replace a value that may be newer.
#[derive(Debug, PartialEq, Eq)]
pub struct CellConflict {
    pub id: String,
    pub key: String,
    /// What the window has now.
    pub current: String,
    pub cell: String,
}

impl fmt::Display for CellConflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, key, current, cell } = self;
        write!(f, "the {key} of {id} is \"{current}\" now and \"{cell}\" in the sheet")
    }
}

fn listed(conflicts: &[CellConflict]) -> String {
    let shown = conflicts.iter().take(CONFLICTS_SHOWN).map(ToString::to_string);
    let rest = (conflicts.len() > CONFLICTS_SHOWN).then(|| format!("and {} more", conflicts.len() - CONFLICTS_SHOWN));
    Vec::from_iter(shown.chain(rest)).join("; ")
}
