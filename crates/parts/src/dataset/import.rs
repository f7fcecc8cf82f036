//! Adding the windows of files and folders to a dataset, none of them twice.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use lancet_blocks::schematic::{self, Caveat};
use lancet_blocks::{Bounds, Build, Direction, Kind, positions};
use lancet_support::{files, text};
use rayon::prelude::*;

use super::catalogue::Catalogue;
use super::cut::{Cutter, ImportMode, PartBox};
use super::edit::{Edit, Edited, apply_all};
use super::editing::Editing;
use super::entry::{DatasetName, Entry, WindowFile};
use super::error::Error;
use super::outbox::NamedBuild;
use super::sources::{remember, schematics_at};
use super::splits::SplitAssigner;
use super::window::{Origin, SplitSource, Window, fits, hash_blocks};
use super::withdrawal::Withdrawals;
use crate::Finder;
use crate::materials::paste::as_stored;
use crate::workspace::Workspace;

/// How to make windows of each file.
pub struct Import {
    pub dataset: DatasetName,
    pub mode: ImportMode,
    /// Proposes the windows of a whole building.
    pub finder: Finder,
    /// The whole build, without the air round it, if `None`.
    pub region: Option<Bounds>,
    /// The side that looks outwards. It is guessed if `None`.
    pub facing: Option<Direction>,
    /// Made to every window, those that were there already too. Unless it names a builder, that is the author whom the file states.
    pub edit: Edit,
    /// Whether to pass over what Lancet wrote itself, which lies in the same folders as the user's files.
    pub skips_exports: bool,
    /// Deals the splits.
    pub seed: u64,
}

/// Why a file, or a window in it, added nothing.
#[derive(Clone, Debug)]
pub enum Skip {
    Present(String),
    Discarded(String),
    /// By the builder's name.
    Withdrawn(String),
    NothingFound,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Present(id) => write!(f, "it is already there as {id}"),
            Self::Discarded(id) => write!(f, "it is in the trash as {id}, from where it can be restored"),
            Self::Withdrawn(builder) => write!(f, "it is work that was withdrawn for {builder}"),
            Self::NothingFound => f.write_str("no window was found in it"),
        }
    }
}

#[derive(Default)]
pub struct Imported {
    pub added: Vec<String>,
    /// How many of those wait for a review.
    pub unreviewed: usize,
    /// The windows that were there already, and that the edit has changed.
    pub updated: Edited,
    pub skipped: Vec<(PathBuf, Skip)>,
    /// What there is to say about files that were imported.
    pub caveats: Vec<(PathBuf, Vec<Caveat>)>,
    pub faults: Vec<(PathBuf, Error)>,
}

impl Import {
    /// Imports each file, and each schematic under each folder. One bad file does not stop the rest.
    ///
    /// `on_progress` hears how many files are done, and of how many.
    pub fn run(
        &self,
        workspace: &Workspace,
        paths: &[PathBuf],
        mut on_progress: impl FnMut(usize, usize),
    ) -> Result<Imported, Error> {
        let mut outcome = Imported::default();
        let mut sources = Vec::new();
        for path in paths {
            match schematics_at(path) {
                Ok(found) if found.is_empty() => outcome.faults.push((path.clone(), Error::NoSchematics(path.clone()))),
                Ok(found) => sources.extend(found),
                Err(fault) => outcome.faults.push((path.clone(), fault.into())),
            }
        }
        let mut importer = Importer::new(self, workspace, outcome)?;
        for (done, source) in sources.iter().enumerate() {
            on_progress(done, sources.len());
            let fault = importer.add_file(source).err();
            importer.outcome.faults.extend(fault.map(|fault| (source.clone(), fault)));
        }
        on_progress(sources.len(), sources.len());
        importer.finish(&sources)
    }

    /// Imports the parts at `boxes`, which count from the corner of the [`Self::region`] of one file.
    pub fn run_on_parts(&self, workspace: &Workspace, path: &Path, boxes: &[PartBox]) -> Result<Imported, Error> {
        let mut schematic = schematic::read(path, self.region)?;
        let parts = Cutter { path, schematic: &mut schematic, is_boxed: true, facing: None }.parts(boxes)?;
        let stem = text::slug(&files::stem(path), "build");
        let mut importer = Importer::new(self, workspace, Imported::default())?;
        for (kind, window) in parts {
            importer.add_window(path, &format!("{stem}-{kind}"), window)?;
        }
        importer.finish(&[path.into()])
    }

    /// Makes ids differ between windows, and between datasets that hold the same window.
    fn fingerprint(&self, build: &Build) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{} {:?}", self.dataset, build.size()).as_bytes());
        for state in build.map(ToString::to_string).cells() {
            hasher.update(state.as_bytes());
        }
        hasher.finalize().to_hex()[..8].into()
    }
}

/// An import under way.
struct Importer<'a> {
    import: &'a Import,
    editing: Editing<'a>,
    folder: PathBuf,
    /// By [`Window::block_hash`].
    known: HashMap<blake3::Hash, Skip>,
    /// The windows that the dataset had, by the same hash, until the import meets them again.
    unmet: HashMap<blake3::Hash, Entry>,
    /// Those that it has met, and that its edit would change.
    outdated: Vec<WindowFile>,
    withdrawals: Withdrawals,
    assigner: SplitAssigner,
    outcome: Imported,
}

impl<'a> Importer<'a> {
    fn new(import: &'a Import, workspace: &'a Workspace, outcome: Imported) -> Result<Self, Error> {
        let editing = Editing::begin(workspace)?;
        let stored = Catalogue::stored(workspace)?.entries;
        let assigner = SplitAssigner::new(&stored, import.seed);
        // What turns up by itself may be an export from any dataset.
        let counts = |entry: &Entry| entry.dataset == import.dataset || import.mode == ImportMode::Guess;
        let by_hash = |entries: Vec<Entry>| -> HashMap<_, _> {
            entries.into_par_iter().filter(counts).map(|entry| (entry.window.block_hash(), entry)).collect()
        };
        let unmet = by_hash(stored);
        let discarded = by_hash(Catalogue::discarded(workspace)?.entries);
        let discarded = discarded.into_iter().map(|(hash, entry)| (hash, Skip::Discarded(entry.id)));
        let present = unmet.iter().map(|(&hash, entry)| (hash, Skip::Present(entry.id.clone())));
        Ok(Self {
            import,
            editing,
            folder: import.dataset.folder(workspace),
            known: discarded.chain(present).collect(),
            unmet,
            outdated: Vec::new(),
            withdrawals: Withdrawals::load(workspace)?,
            assigner,
            outcome,
        })
    }

    /// The window that `build` is an export of. An export has voids beside its arch, and may have been settled.
    fn source_of_export(&self, build: Build) -> Option<Skip> {
        let build = as_stored(build);
        let hash = hash_blocks(&build);
        if let Some(skip) = self.known.get(&hash) {
            return Some(skip.clone());
        }
        // An export differs from its window only in how blocks join, so most are told apart without making it.
        let may_be_source = |entry: &&Entry| {
            let own = &entry.window.build;
            own.size() == build.size() && positions(own.size()).all(|pos| Kind::of(&own[pos]) == Kind::of(&build[pos]))
        };
        let is_source = |entry: &&Entry| hash_blocks(&as_stored(NamedBuild::of(entry).build)) == hash;
        self.unmet.values().filter(may_be_source).find(is_source).map(|entry| Skip::Present(entry.id.clone()))
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        let &Import { mode, finder, region, facing, skips_exports, .. } = self.import;
        let mut schematic = schematic::read(path, region)?;
        if skips_exports && Origin::of(schematic.credit.author.as_deref()) != Origin::Imported {
            return Ok(());
        }
        // An exported window might be trimmed or turned on its way back, and would then seem new.
        let is_small = mode == ImportMode::Guess && fits(schematic.size());
        if is_small && let Some(skip) = self.source_of_export(schematic.build()?) {
            self.outcome.skipped.push((path.into(), skip));
            return Ok(());
        }
        let windows =
            Cutter { path, schematic: &mut schematic, is_boxed: region.is_some(), facing }.windows(mode, finder)?;
        self.outcome.skipped.extend(windows.is_empty().then(|| (path.into(), Skip::NothingFound)));
        let before = self.outcome.added.len();
        // Numbers keep a building's windows in order of their scores, and a sheet's in their rows.
        let stem = text::slug(&files::stem(path), "window");
        let is_numbered = windows.len() > 1;
        for (number, window) in (1..).zip(windows) {
            let name = if is_numbered { format!("{stem}-{number:03}") } else { stem.clone() };
            let fault = window.and_then(|window| self.add_window(path, &name, window)).err();
            self.outcome.faults.extend(fault.map(|fault| (path.into(), fault)));
        }
        if self.outcome.added.len() > before && !schematic.caveats.is_empty() {
            self.outcome.caveats.push((path.into(), schematic.caveats));
        }
        Ok(())
    }

    fn add_window(&mut self, source: &Path, name: &str, window: Window) -> Result<(), Error> {
        let edit = &self.import.edit;
        let hash = window.block_hash();
        if let Some(entry) = self.unmet.remove(&hash).filter(|_| !edit.is_empty())
            && edit.apply(entry.window.clone())? != entry.window
        {
            self.outdated.push(entry.file());
        }
        // Naming another builder does not get round the author that the file states.
        let author = window.builder();
        let mut window = edit.apply(window)?;
        let skip = match self.known.get(&hash) {
            Some(present @ Skip::Present(_)) => Some(present.clone()),
            discarded => {
                let by_author = || self.withdrawals.barring_credit(&window, author.as_deref()?);
                let withdrawn = self.withdrawals.barring(&window).or_else(by_author);
                withdrawn.map(|builder| Skip::Withdrawn(builder.into())).or(discarded.cloned())
            }
        };
        if let Some(skip) = skip {
            self.outcome.skipped.push((source.into(), skip));
            return Ok(());
        }
        if window.split_source == SplitSource::ByHand {
            // A split that the user asks for holds, unless a near duplicate is in another.
            window.split = self.assigner.split_of_design(&window).unwrap_or(window.split);
        } else {
            self.assigner.deal(&self.import.dataset, &mut window);
        }
        let path = self.folder.join(format!("{name}-{}.toml", self.import.fingerprint(&window.build)));
        let id = files::stem(&self.editing.create(&path, &window)?);
        self.known.insert(hash, Skip::Present(id.clone()));
        self.outcome.added.push(id);
        self.outcome.unreviewed += usize::from(!window.is_reviewed);
        Ok(())
    }

    /// Edits the windows that were there already, and notes where the new ones came from.
    fn finish(mut self, sources: &[PathBuf]) -> Result<Imported, Error> {
        self.outcome.updated = apply_all(&self.editing, self.outdated.iter().map(|file| (file, &self.import.edit)))?;
        if !self.outcome.added.is_empty() {
            // A failure here loses nothing: the user is asked where a source is.
            let _ = remember(self.editing.workspace, sources.iter().map(|path| (files::name(path), path.as_path())));
        }
        Ok(self.outcome)
    }
}
