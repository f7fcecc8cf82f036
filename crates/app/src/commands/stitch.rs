//! `stitch`: a wall of windows and other parts.

use std::path::PathBuf;

use lancet_blocks::Structure;
use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{Export, Exported, STITCHER, Target};
use lancet_building::{BuiltWall, Options, RuleTracery, Styles, Wall};
use lancet_learn::layout::SampleOptions;
use lancet_parts::dataset::{DatasetName, joint_credit};
use lancet_parts::stitch::{
    GENERATED, NO_PART, PartKind, PartSampler, USUAL, WallPlan, WallSize, WindowPart, WindowSource,
};
use lancet_parts::workspace::Workspace;
use lancet_render::{PictureOutput, sheet};
use lancet_support::output::Overwrite;

use super::build::find_materials;
use super::destination::Destination;
use crate::commands::styles::check_not_withdrawn;
use crate::error::{Error, Result};
use crate::materials::MaterialsRequest;
use crate::window_model::{ChosenModel, ModelChoice, ModelLibrary, ModelTracery, ModelUsed};

/// How many parts of a kind are sampled to choose from.
const SAMPLES: usize = 16;

#[derive(Clone, Debug, clap::Args)]
pub struct StitchRequest {
    /// How many windows stand side by side [default: as many as --length holds]
    #[arg(long, value_name = "N", required_unless_present = "length")]
    pub windows: Option<usize>,
    /// Of the whole wall [default: what its windows and buttresses need]
    #[arg(long, value_name = "L")]
    pub length: Option<usize>,
    /// The opening of each, between its jambs
    #[arg(long, value_name = "W")]
    pub width: usize,
    /// The height of the wall, which buttresses rise above
    #[arg(long, value_name = "H")]
    pub height: usize,
    /// How many storeys of windows
    #[arg(long, value_name = "S")]
    pub sections: usize,
    /// Build it as a building's wall, with that style's plinth, buttresses, parapet and glazed windows
    #[arg(long, value_name = "NAME", conflicts_with = "generated")]
    pub style: Option<String>,
    /// Draw another window for each bay, and not one for each storey
    #[arg(long, conflicts_with = "named")]
    pub each_bay: bool,
    /// Put buttresses between the windows and at both ends: pinnacle, stepped, generated, an id or a schematic
    #[arg(long, value_name = "PART", num_args = 0..=1, default_missing_value = USUAL)]
    pub buttress: Option<String>,
    /// Put a doorway in the middle bay: generated, an id or a schematic
    #[arg(long, value_name = "PART", num_args = 0..=1, default_missing_value = USUAL)]
    pub doorway: Option<String>,
    /// Sample every part that is not named: windows, buttresses and a doorway
    #[arg(long, conflicts_with = "datasets")]
    pub generated: bool,
    #[command(flatten)]
    pub materials: MaterialsRequest,
    /// What tops the wall: cornice, battlement, none, an id or a schematic [default: cornice, or the style's]
    #[arg(long, value_name = "PART")]
    pub parapet: Option<String>,
    /// What runs under each storey: cornice, an id or a schematic
    #[arg(long, value_name = "PART")]
    pub course: Option<String>,
    /// An id or a schematic; give it again for each storey, each bay or each opening [default: drawn by the seed]
    #[arg(long = "window", value_name = "WINDOW", conflicts_with_all = ["datasets", "run"])]
    pub named: Vec<String>,
    /// Windows that are in no file. They are used if none are named and none are to be sampled.
    #[arg(skip)]
    pub in_memory: Vec<WindowPart>,
    /// A dataset to draw windows from; may be given again [default: all, or else plain ones]
    #[arg(long = "dataset", value_name = "NAME", conflicts_with = "run")]
    pub datasets: Vec<DatasetName>,
    /// Sample new windows from this training run, or from `starter`
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Whether Lancet chose that name, and takes the next free one if it exists.
    #[arg(skip)]
    pub takes_free_name: bool,
    /// Also draw it from the front: a .png, .jpg, .webp or .gif
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    pub force: bool,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
}

pub struct StitchResult {
    pub wall: BuiltWall,
    /// The stitcher, and then the builder of every part that is in the wall.
    pub author: Option<String>,
    pub file: PathBuf,
    pub exported: Exported,
    /// Those that drew its generated parts.
    pub models: Vec<ModelUsed>,
}

impl StitchRequest {
    pub fn run(&self, workspace: &Workspace, library: &ModelLibrary, seed: u64) -> Result<StitchResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let destination = Destination::new(&self.out, self.takes_free_name, overwrite)?;
        let picture = PictureOutput::optional(self.picture.as_deref(), overwrite)?;
        let mut models = Models { workspace, library, window_run: self.run.clone(), seed, chosen: Vec::new() };
        let styles = if self.style.is_some() { Styles::with_folder(&workspace.styles())? } else { Styles::built_in() };
        let style = self.style.as_deref().map(|name| styles.get(name)).transpose()?;
        let credit = style.filter(|style| style.is_learned()).map(|style| style.credit.clone());
        check_not_withdrawn(workspace, credit.as_deref())?;
        let mut wall = self.build(workspace, &styles, &mut models, seed)?;
        wall.builders.extend(credit);

        let export = Export::usual(Target::new(self.game_version, workspace.game_version()?));
        let author = joint_credit([STITCHER].into_iter().chain(wall.builders.iter().map(String::as_str)));
        let structure = Structure::of(&wall.build)?.by(author.as_deref());
        let (file, exported) = destination.write(export, &structure)?;
        if let Some(picture) = picture {
            picture.write(&sheet(&[&wall.build]))?;
        }
        let models = models.chosen.into_iter().map(|(_, chosen)| chosen.used).collect();
        Ok(StitchResult { wall, author, file, exported, models })
    }

    fn build(&self, workspace: &Workspace, styles: &Styles, models: &mut Models, seed: u64) -> Result<BuiltWall> {
        let version = self.game_version.or(workspace.game_version()?);
        let mut options = Options { style: self.style.clone(), seed, ..Options::default() };
        options.version = version.unwrap_or(options.version);
        if self.style.is_some() {
            let MaterialsRequest { materials, glazing } = &self.materials;
            let wanted = materials.iter().cloned().chain(glazing.iter().map(|glass| format!("glass={glass}")));
            options.materials = find_materials(workspace, &Vec::from_iter(wanted).join(";"), options.version)?;
        }
        let plan = self.plan(seed);
        let mut wall = Wall { size: plan.size, parts: plan.parts(workspace, models)? };

        let Some(windows) = wall.parts.windows.take() else {
            let mut tracery = ModelTracery::new(models.choose(PartKind::Window)?.clone());
            let mut built = wall.build(styles, &options, &mut tracery)?;
            tracery.record(workspace)?;
            built.builders.extend(tracery.builders());
            return Ok(built);
        };
        // A palette rebuilds the whole of a plain wall, but leaves a style its mixed stone.
        let materials = self.materials.resolve(workspace, version, None)?;
        let in_palette = |build, is_wanted| if is_wanted { materials.built(build) } else { build };
        wall.parts.windows = Some(windows.map(|build| in_palette(materials.glazed(build), self.style.is_some())));
        let built = wall.build(styles, &options, &mut RuleTracery)?;
        Ok(BuiltWall { build: in_palette(built.build, self.style.is_none()), ..built })
    }

    fn plan(&self, seed: u64) -> WallPlan<'_> {
        let has_style = self.style.is_some();
        let windows = if !self.named.is_empty() {
            Some(WindowSource::Named(&self.named))
        } else if !has_style && (self.run.is_some() || self.generated) {
            Some(WindowSource::Generated)
        } else if !self.in_memory.is_empty() {
            Some(WindowSource::InMemory(&self.in_memory))
        } else {
            (!has_style || !self.datasets.is_empty()).then_some(WindowSource::Datasets(&self.datasets))
        };
        let generated = self.generated.then_some(GENERATED);
        let unnamed = if has_style { USUAL } else { NO_PART };
        let &Self { windows: count, length, width, height, sections, .. } = self;
        WallPlan {
            size: WallSize { windows: count, length, width, height, sections },
            windows,
            is_for_each_bay: self.each_bay,
            buttress: self.buttress.as_deref().or(generated).unwrap_or(unnamed),
            doorway: self.doorway.as_deref().or(generated).unwrap_or(NO_PART),
            course: self.course.as_deref().unwrap_or(unnamed),
            parapet: self.parapet.as_deref().unwrap_or(USUAL),
            has_style,
            seed,
        }
    }
}

/// The models that a wall's generated parts come from. Each is chosen when it is first needed.
struct Models<'a> {
    workspace: &'a Workspace,
    library: &'a ModelLibrary,
    window_run: Option<String>,
    seed: u64,
    chosen: Vec<(PartKind, ChosenModel)>,
}

impl Models<'_> {
    fn choose(&mut self, kind: PartKind) -> Result<&ChosenModel> {
        if let Some(place) = self.chosen.iter().position(|(own, _)| *own == kind) {
            return Ok(&self.chosen[place].1);
        }
        let choice = match &self.window_run {
            Some(run) if kind == PartKind::Window => ModelChoice::of_run(run),
            _ => ModelChoice::of_kind(kind.name()),
        };
        self.chosen.push((kind, self.library.choose(self.workspace, &choice)?));
        Ok(&self.chosen[self.chosen.len() - 1].1)
    }
}

impl PartSampler for Models<'_> {
    type Error = Error;

    fn sample(&mut self, kind: PartKind, width: Option<usize>, height: Option<usize>) -> Result<Vec<WindowPart>> {
        let options = SampleOptions { count: SAMPLES, width, height, seed: self.seed, ..SampleOptions::default() };
        let model = &self.choose(kind)?.model;
        let part =
            |(number, build): (usize, _)| WindowPart::measured(format!("sample {number} of {}", model.id()), build);
        Ok((1..).zip(model.sample(&options)?.accepted).map(part).collect())
    }
}
