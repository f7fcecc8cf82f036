//! A stitched wall, from the names of its windows and parts to its file.

use std::path::{Path, PathBuf};

use crate::block::{Build, Direction};
use crate::dataset::{Catalogue, DEFAULT_KIND, DatasetName, MAX_SIZE, Source, Window};
use crate::error::Result;
use crate::game::DataVersion;
use crate::learn::DeviceChoice;
use crate::run::{self, Run};
use crate::schematic::{self, Clipboard, Export, Exported, STITCHER, Target};
use crate::window::stitch::{Parts, Stitched, Stock, Trim, Wall, WindowPart};
use crate::workspace::Workspace;
use crate::{files, layout};

pub const DEFAULT_BUTTRESS: &str = "pinnacle";
pub const DEFAULT_PARAPET: &str = "cornice";
/// Asks for a wall without that part.
const NO_PART: &str = "none";
/// How many windows are sampled to choose from.
const SAMPLES: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{0}\" is neither a window's id nor a file. `lancet list` shows the ids")]
    NoWindow(String),
    #[error("\"{0}\" is neither a part's id nor a file. Lancet's own parts are {own}", own = Trim::NAMES.join(", "))]
    NoPart(String),
}

#[derive(Clone, Debug, clap::Args)]
pub struct StitchRequest {
    /// How many windows stand side by side
    #[arg(long, value_name = "N")]
    pub windows: usize,
    /// The opening of each, between its jambs
    #[arg(long, value_name = "W")]
    pub width: usize,
    /// The height of the wall, which buttresses rise above
    #[arg(long, value_name = "H")]
    pub height: usize,
    /// How many storeys of windows
    #[arg(long, value_name = "S")]
    pub sections: usize,
    /// Put buttresses between the windows and at both ends: pinnacle, stepped, an id or a schematic
    #[arg(long, value_name = "PART", num_args = 0..=1, default_missing_value = DEFAULT_BUTTRESS)]
    pub buttress: Option<String>,
    /// What tops the wall: cornice, battlement, none, an id or a schematic
    #[arg(long, value_name = "PART", default_value = DEFAULT_PARAPET)]
    pub parapet: String,
    /// What runs under each storey: cornice, an id or a schematic
    #[arg(long, value_name = "PART")]
    pub course: Option<String>,
    /// An id or a schematic; give it again for each storey, from the bottom [default: drawn by the seed]
    #[arg(long = "window", value_name = "WINDOW", conflicts_with_all = ["datasets", "run"])]
    pub named: Vec<String>,
    /// Windows that are in no file, which come before all others.
    #[arg(skip)]
    pub at_hand: Vec<WindowPart>,
    /// A dataset to draw windows from; may be given again [default: all, or else plain ones]
    #[arg(long = "dataset", value_name = "NAME", conflicts_with = "run")]
    pub datasets: Vec<DatasetName>,
    /// Sample new windows from this training run
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
}

impl StitchRequest {
    /// Builds the wall, and writes nothing.
    pub fn stitch(&self, workspace: &Workspace, seed: u64, device: DeviceChoice) -> Result<Stitched> {
        let catalogue = Catalogue::load(workspace, &[])?;
        let trim = |name: Option<&str>| match name.map(str::trim).filter(|name| !name.eq_ignore_ascii_case(NO_PART)) {
            None => Ok(None),
            Some(name) => trim(name, &catalogue).map(Some),
        };
        let parts = Parts {
            buttress: trim(self.buttress.as_deref())?,
            course: trim(self.course.as_deref())?,
            parapet: trim(Some(&self.parapet))?,
            stock: self.stock(workspace, &catalogue, seed, device)?,
        };
        let &Self { windows, width, height, sections, .. } = self;
        Ok(Wall { windows, width, height, sections }.stitch(&parts)?)
    }

    pub fn write(&self, workspace: &Workspace, wall: &Build) -> Result<Exported> {
        files::check_free(&self.out, self.force)?;
        let export = Export::usual(Target::new(self.game_version, workspace.game_version()?));
        Ok(export.write(&self.out, Clipboard::of(wall, Some(STITCHER)))?)
    }

    fn stock(&self, workspace: &Workspace, catalogue: &Catalogue, seed: u64, device: DeviceChoice) -> Result<Stock> {
        if !self.at_hand.is_empty() {
            return Ok(Stock::InOrder(self.at_hand.clone()));
        }
        if !self.named.is_empty() {
            let named = self.named.iter().map(|name| {
                Ok(part(name, &look_up(name, catalogue, None)?.ok_or_else(|| Error::NoWindow(name.clone()))?))
            });
            return Ok(Stock::InOrder(named.collect::<Result<_>>()?));
        }
        if let Some(id) = &self.run {
            let run = Run::find(workspace, id)?;
            let width = Some(self.width.clamp(1, MAX_SIZE[0] - 2));
            let samples =
                run::sample(&run, &layout::Request { count: SAMPLES, width, seed, ..Default::default() }, device)?;
            let first = (1..)
                .zip(samples)
                .map(|(number, build)| WindowPart::measured(format!("sample {number} of {}", run.id), build));
            return Ok(Stock::Drawn { first: first.collect(), spare: Vec::new(), seed });
        }
        let chosen = if self.datasets.is_empty() { catalogue } else { &Catalogue::load(workspace, &self.datasets)? };
        let accepted = chosen.entries.iter().filter(|entry| entry.window.is_taught_as(DEFAULT_KIND));
        let spare = if self.datasets.is_empty() { WindowPart::shipped() } else { Vec::new() };
        Ok(Stock::Drawn { first: accepted.map(|entry| part(&entry.id, &entry.window)).collect(), spare, seed })
    }
}

pub fn part(name: &str, window: &Window) -> WindowPart {
    WindowPart { name: name.into(), build: window.upgraded(), anatomy: window.anatomy() }
}

/// A buttress is deeper than it is wide, which would mislead the guess of its facing. So a file is taken as it stands.
fn trim(name: &str, catalogue: &Catalogue) -> Result<Trim> {
    let own = look_up(name, catalogue, Some(Direction::South))?.map(|part| Trim::Own(part.upgraded()));
    Ok(own.or_else(|| Trim::shipped(name)).ok_or_else(|| Error::NoPart(name.into()))?)
}

/// The window with the id `name`, or else what the file of that name holds.
fn look_up(name: &str, catalogue: &Catalogue, facing: Option<Direction>) -> Result<Option<Window>> {
    let path = Path::new(name);
    Ok(match catalogue.find(name) {
        Ok(entry) => Some(entry.window.clone()),
        Err(_) if !path.is_file() => None,
        Err(_) if files::has_extension(path, "toml") => Some(Window::read(path)?),
        Err(_) => Some(Source { path, schematic: &mut schematic::read(path, None)?, is_boxed: false, facing }.whole()?),
    })
}
