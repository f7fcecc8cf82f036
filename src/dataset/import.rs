//! Cutting windows out of schematics.

use std::path::{Path, PathBuf};

use super::catalogue::lock;
use super::{Assignment, Catalogue, DatasetName, Entry, Error, Labels, Origin, Provenance, Split, Window, fits};
use crate::block::{Bounds, Build, Direction, Point};
use crate::game::DataVersion;
use crate::schematic::{Caveat, Schematic};
use crate::window::{guess_facing, tokenise};
use crate::workspace::Workspace;
use crate::{files, schematic, text};

/// The post's 44, 9 and 9 windows, in the order of [`Split::ALL`].
const SPLIT_SHARES: [usize; 3] = [44, 9, 9];
/// What is looked for in a folder. A file that is named outright is known by its content.
const EXTENSIONS: [&str; 6] = ["schem", "schematic", "litematic", "nbt", "mcstructure", "bp"];
/// How much round a window is looked at, to guess its facing.
const SURROUNDINGS: Point = [8, 512, 8];

/// How to make a window of each file.
pub struct Import {
    pub dataset: DatasetName,
    /// The whole build, without the air round it, if `None`.
    pub region: Option<Bounds>,
    /// The side that looks outwards. It is guessed if `None`.
    pub facing: Option<Direction>,
    /// The author that the file states, if `None`.
    pub builder: Option<String>,
    pub licence: Option<String>,
    pub labels: Vec<Assignment>,
    /// Whether to pass over Lancet's own samples and dreams, which lie in the same folder as the inbox's files.
    pub skips_generated: bool,
}

#[derive(Default)]
pub struct Imported {
    pub added: Vec<String>,
    /// Files whose window the dataset already has, with its id.
    pub repeats: Vec<(PathBuf, String)>,
    /// What there is to say about files that were imported.
    pub caveats: Vec<(PathBuf, Vec<Caveat>)>,
    pub faults: Vec<(PathBuf, Error)>,
}

impl Import {
    /// Imports each file, and each schematic under each folder. One bad file does not stop the rest.
    pub fn run(&self, workspace: &Workspace, paths: &[PathBuf]) -> Result<Imported, Error> {
        let _editing = lock(workspace)?;
        let mut known = Catalogue::in_folder(&workspace.data())?.entries;
        let own = known.iter().filter(|entry| entry.dataset == self.dataset);
        let mut present = Vec::from_iter(own.map(|entry| (entry.id.clone(), entry.window.upgraded())));
        let mut outcome = Imported::default();
        let mut sources = Vec::new();
        for path in paths {
            match schematics_at(path) {
                Ok(found) if found.is_empty() => outcome.faults.push((path.clone(), Error::NoSchematics(path.clone()))),
                Ok(found) => sources.extend(found),
                Err(fault) => outcome.faults.push((path.clone(), fault.into())),
            }
        }
        for source in sources {
            let cut = match schematic::read(&source, self.region) {
                Ok(schematic) if schematic.is_generated() && self.skips_generated => continue,
                Ok(mut schematic) => self.cut(&source, &mut schematic).map(|window| (window, schematic.caveats)),
                Err(fault) => Err(fault.into()),
            };
            let (window, caveats) = match cut {
                Ok(cut) => cut,
                Err(fault) => {
                    outcome.faults.push((source, fault));
                    continue;
                }
            };
            if let Some((id, _)) = present.iter().find(|(_, build)| *build == window.build) {
                outcome.repeats.push((source, id.clone()));
                continue;
            }
            let window = Window { split: split_for(&window, &self.dataset, &known), ..window };
            match self.store(workspace, &source, window) {
                Ok(entry) => {
                    outcome.added.push(entry.id.clone());
                    outcome.caveats.extend((!caveats.is_empty()).then_some((source, caveats)));
                    present.push((entry.id.clone(), entry.window.upgraded()));
                    known.push(entry);
                }
                Err(fault) => outcome.faults.push((source, fault)),
            }
        }
        Ok(outcome)
    }

    /// The window in `schematic`, turned to face south.
    fn cut(&self, path: &Path, schematic: &mut Schematic) -> Result<Window, Error> {
        if self.region.is_none() && !schematic.trim() {
            return Err(Error::OnlyAir(path.into()));
        }
        if !fits(schematic.size()) {
            return Err(Error::TooLarge { path: path.into(), size: schematic.size() });
        }
        let (around, region) = schematic.build_with_margin(SURROUNDINGS)?;
        let facing = self.facing.unwrap_or_else(|| guess_facing(&tokenise(&around), region));
        let build = around.cut(region).turned(facing.turns_to(Direction::South));
        build.bounds().ok_or_else(|| Error::OnlyAir(path.into()))?;

        let provenance = Provenance {
            origin: if schematic.is_generated() { Origin::Generated } else { Origin::Imported },
            source: Some(files::name(path)),
            region: Some(schematic.selection()),
            facing: Some(facing),
            builder: self.builder.clone().or_else(|| schematic.author.clone()),
            licence: self.licence.clone(),
        };
        let data_version = DataVersion::NEWEST.max(schematic.data_version.unwrap_or(DataVersion::NEWEST));
        Ok(Window { build, data_version, split: Split::Train, labels: Labels::new(), provenance })
    }

    fn store(&self, workspace: &Workspace, source: &Path, window: Window) -> Result<Entry, Error> {
        let window = window.relabelled(&self.labels)?;
        let name = format!("{}-{}.toml", text::slug(&files::stem(source), "window"), self.fingerprint(&window.build));
        let path = files::unused(&self.dataset.folder(workspace).join(name));
        window.write(&path)?;
        Ok(Entry { id: files::stem(&path), dataset: self.dataset.clone(), path, window })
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

fn schematics_at(path: &Path) -> Result<Vec<PathBuf>, files::Error> {
    if !path.is_dir() || schematic::is_world(path) {
        return Ok(vec![path.into()]);
    }
    let mut found = Vec::new();
    for entry in files::entries(path)? {
        let is_folder = entry.is_dir() && !entry.is_symlink() && !schematic::is_world(&entry);
        if is_folder || EXTENSIONS.iter().any(|extension| files::has_extension(&entry, extension)) {
            found.extend(schematics_at(&entry)?);
        }
    }
    Ok(found)
}

/// The split of the same design in any dataset and any materials, so that no test window was trained
/// on. A new design goes to the split of `dataset` that is furthest behind its share.
fn split_for(window: &Window, dataset: &DatasetName, known: &[Entry]) -> Split {
    let tokens = window.tokens();
    let is_twin = |other: &&Entry| other.window.build.size() == tokens.size() && other.window.tokens() == tokens;
    let fullness = |&split: &Split| {
        let members = known.iter().filter(|entry| entry.dataset == *dataset && entry.window.split == split).count();
        (members + 1) * 10_000 / SPLIT_SHARES[split as usize]
    };
    let twins = known.iter().find(is_twin).map(|twin| twin.window.split);
    twins.or_else(|| Split::ALL.into_iter().min_by_key(fullness)).unwrap_or(Split::Train)
}
