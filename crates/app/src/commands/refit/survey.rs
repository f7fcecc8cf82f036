//! A build whose windows have been found, with the model that is to draw new ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{self, Export, Exported, Target};
use lancet_blocks::{Bounds, Build, Region, Structure};
use lancet_building::refit::{NewWindow, NoWall, RefitOptions, Unfit, WindowOpening, WindowSurvey, redraw, survey};
use lancet_building::{Arch, MULLIONED};
use lancet_parts::dataset::joint_credit;
use lancet_parts::workspace::Workspace;
use lancet_support::output::Output;
use lancet_support::text::{count, dimensions};

use crate::error::Result;
use crate::window_model::{ChosenModel, ModelChoice, ModelLibrary, ModelTracery, ModelUsed};

#[derive(Debug, thiserror::Error)]
pub enum RefitError {
    #[error("{0}: no window was found in it. To cut a new one, give a --box on a wall")]
    NoWindows(PathBuf),
    #[error("{path}: {fault}")]
    NoWall { path: PathBuf, fault: NoWall },
    #[error("{path}: the box {area} is not inside it. It is {}, and counts from 0", dimensions(*.size))]
    BoxOutside { path: PathBuf, area: Bounds, size: [usize; 3] },
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct SurveyRequest {
    /// A schematic of any kind, a region file or a world's folder
    pub file: PathBuf,
    /// Only the windows between two opposite corners; in a blank wall, a new window that fills them. Of a world, only this part is written
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    pub area: Option<Bounds>,
    /// A style of the model's, tudor or lancets [default: one by the seed, and tudor under square heads]
    #[arg(long, value_name = "S")]
    pub style: Option<String>,
    /// Set this head into each opening: lancet, equilateral, four-centred, ogee, round or square [default: its own]
    #[arg(long, value_name = "HEAD")]
    pub head: Option<Arch>,
    /// Bars across the lights [default: by their height]
    #[arg(long, value_name = "N")]
    pub transoms: Option<usize>,
    /// Give each repeat of a window another head, over the same lights
    #[arg(long)]
    pub vary: bool,
    /// In a wall one block thick, set the tracery in front of the glass, where it can have stairs and slabs
    #[arg(long)]
    pub deepen: bool,
    /// The training run that draws the tracery, or `starter` [default: your newest window model, or else the starter]
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
}

pub struct Refit {
    structure: Structure,
    pub build: Build,
    survey: WindowSurvey,
    options: RefitOptions,
    chosen: ChosenModel,
    export: Export,
}

impl SurveyRequest {
    pub fn run(&self, workspace: &Workspace, models: &ModelLibrary, seed: u64) -> Result<Refit> {
        let choice = ModelChoice::for_tracery(self.run.as_deref());
        let chosen = models.choose(workspace, &choice)?;
        let label = chosen.model.label(self.style.as_deref(), seed)?;
        let (structure, area) = self.read()?;
        let build = structure.build()?;
        let set_version = workspace.game_version()?;
        let options = RefitOptions {
            square_label: if self.style.is_some() { label.clone() } else { MULLIONED.into() },
            label,
            head: self.head,
            transoms: self.transoms,
            varies: self.vary,
            deepens: self.deepen,
            version: set_version.or(structure.data_version).unwrap_or(DataVersion::DEFAULT).max(DataVersion::V1_13),
        };
        let survey =
            survey(&build, area, &options).map_err(|fault| RefitError::NoWall { path: self.file.clone(), fault })?;
        if survey.openings.is_empty() && survey.left.is_empty() {
            return Err(RefitError::NoWindows(self.file.clone()).into());
        }
        Ok(Refit { structure, build, survey, options, chosen, export: Export::usual(Target::new(None, set_version)) })
    }

    /// All of a schematic, and where the box is in it. Of a world, there is only the box.
    fn read(&self) -> Result<(Structure, Option<Region>)> {
        let is_world = self.file.is_dir() || lancet_support::files::has_extension(&self.file, "mca");
        let structure = schematic::read(&self.file, self.area.filter(|_| is_world))?;
        let whole = structure.selection();
        match self.area {
            Some(area) if !whole.encloses(area) => {
                Err(RefitError::BoxOutside { path: self.file.clone(), area, size: whole.size() }.into())
            }
            area => Ok((structure, area.map(|area| whole.region(area)))),
        }
    }
}

impl Refit {
    pub fn openings(&self) -> &[WindowOpening] {
        &self.survey.openings
    }

    pub fn model(&self) -> &ModelUsed {
        &self.chosen.used
    }

    /// In the coordinates that `--box` takes.
    pub fn bounds(&self, region: Region) -> Bounds {
        self.structure.locate(region)
    }

    /// A new window for the opening at each of `places`.
    pub fn draw(&self, workspace: &Workspace, places: &[usize], seed: u64) -> Result<Vec<NewWindow>> {
        let mut tracery = ModelTracery::new(self.chosen.clone());
        let openings = Vec::from_iter(places.iter().map(|&place| &self.survey.openings[place]));
        let windows = redraw(&self.build, &openings, &self.options, seed, &mut tracery);
        tracery.record(workspace)?;
        Ok(windows)
    }

    pub fn draw_all(&self, workspace: &Workspace, seed: u64) -> Result<Vec<NewWindow>> {
        self.draw(workspace, &Vec::from_iter(0..self.openings().len()), seed)
    }

    /// The build with `windows`. It also credits the builders whose windows taught the model.
    pub fn with(&self, windows: &[NewWindow]) -> Result<Structure> {
        let mut structure = self.structure.clone();
        structure.replace_blocks(windows.iter().flat_map(|window| &window.changes))?;
        let teachers = Vec::from_iter(self.chosen.model.parts().iter().filter_map(|entry| entry.window.builder()));
        if teachers.is_empty() {
            return Ok(structure);
        }
        let credit = joint_credit(self.structure.credit.author.iter().chain(&teachers).map(String::as_str));
        Ok(structure.by(credit.as_deref()))
    }

    pub fn write(&self, output: &Output, windows: &[NewWindow]) -> Result<Exported> {
        Ok(self.export.write(output, &self.with(windows)?)?)
    }

    /// The windows that stay as they are, and why. `windows` has one for each opening.
    pub fn left(&self, windows: &[NewWindow]) -> Vec<(Region, Unfit)> {
        let unchanged = self.openings().iter().zip(windows).filter(|(_, window)| window.changes.is_empty());
        self.survey
            .left
            .iter()
            .copied()
            .chain(unchanged.map(|(opening, _)| (opening.region, opening.unfitness)))
            .collect()
    }

    /// The same in a sentence for each reason.
    pub fn remarks(&self, windows: &[NewWindow]) -> Vec<String> {
        let mut counts = BTreeMap::new();
        self.left(windows).into_iter().for_each(|(_, reason)| *counts.entry(reason).or_insert(0) += 1);
        counts.into_iter().map(|(reason, number)| format!("Left {}: {reason}", count(number, "window"))).collect()
    }
}
