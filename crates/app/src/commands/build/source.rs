//! From what a builder names to a plan.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{Export, Target};
use lancet_blocks::{Bounds, Build, Point, Structure, displacement, offset};
use lancet_building::massing::reroof;
use lancet_building::plan::RoofShape;
use lancet_building::{Materials, Plan, Styles, Template, TemplateOptions};
use lancet_mesh::{ModelFormat, OnProgress};
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::text::ascii_slug;

use super::blocked_out::{BlockedOut, ShapeCache};
use super::cache::FileVersion;
use super::error::BuildError;
use super::materials::find_materials;
use super::survey::{ModelSurvey, SurveyCache};
use crate::commands::placement::{PlacementFlags, credited};
use crate::error::Result;
use crate::jobs::Run;
use crate::run::{self, Product, RunFolder};
use crate::searching::SearchReport;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct SourceRequest {
    /// A template that `lancet styles` lists, a plan (.toml), a schematic with a blocked-out shape or an outline, a mesh, a scan, a city model or a map, or the id of a dream
    #[arg(value_name = "SOURCE")]
    pub source: PathBuf,
    /// One that `lancet styles` lists [default: the plan's, or else perpendicular]
    #[arg(long, value_name = "NAME")]
    pub style: Option<String>,
    /// The stone, such as sandstone; or any of walls=, dressings=, roof=, glass=, timber= and floor= [default: the style's]
    #[arg(long, value_name = "M")]
    pub materials: Option<String>,
    /// gabled, hipped, lean-to or flat for the wings; pyramidal, spire, conical or domed for the towers
    #[arg(long, value_name = "SHAPE")]
    pub roof: Option<RoofShape>,
    /// Of a template, from west to east [default: varies with the seed]
    #[arg(long, value_name = "N")]
    pub length: Option<u32>,
    /// Of a template's main body, from north to south [default: varies with the seed]
    #[arg(long, value_name = "N")]
    pub width: Option<u32>,
    #[command(flatten)]
    pub placement: PlacementFlags,
    /// Parts that the template is to have, such as spire,porch [default: varies with the seed]
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Parts that it is not to have
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Only this part of a schematic or a world, by two opposite corners
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    pub area: Option<Bounds>,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
    #[arg(skip)]
    pub surveys: SurveyCache,
    #[arg(skip)]
    pub shapes: ShapeCache,
}

/// A plan, and where it came from.
pub struct Source {
    /// The template's, or the file's without its extension.
    pub name: String,
    pub plan: Plan,
    /// Those that the plan can name.
    pub styles: Styles,
    /// The release whose blocks may be used.
    pub version: DataVersion,
    pub export: Export,
    /// If the source is a 3-D model.
    pub survey: Option<Arc<ModelSurvey>>,
    blocked_out: Option<Arc<BlockedOut>>,
    /// Those that were asked for.
    materials: Materials,
    /// Without its folder.
    file: String,
}

impl SourceRequest {
    /// With every other choice at its default.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// A template's name means the template, even beside a file of that name.
    pub fn template(&self) -> Option<Template> {
        self.source.to_str()?.parse().ok()
    }

    pub fn is_plan(&self) -> bool {
        files::has_extension(&self.source, "toml")
    }

    pub fn is_model(&self) -> bool {
        ModelFormat::is_model(&self.source)
    }

    /// `None` unless the source is a 3-D model.
    pub fn survey(&self, progress: OnProgress) -> Result<Option<Arc<ModelSurvey>>> {
        if !self.is_model() {
            return Ok(None);
        }
        let allowed = ["--scale", "--height", "--up", "--turn", "--select", "--crop"];
        self.refuse_flags(&allowed, "a 3-D model", "Give its size with --scale or --height, and a part with --select")?;
        let key = (FileVersion::of(&self.source), self.placement.clone());
        self.surveys.get(key, || ModelSurvey::of(&self.source, &self.placement, progress)).map(Some)
    }

    /// The length, the width and the height.
    pub fn sizes(&self) -> [Option<u32>; 3] {
        [self.length, self.width, self.placement.height]
    }

    pub fn template_options(&self, seed: u64) -> Result<TemplateOptions> {
        let mut switches = BTreeMap::new();
        for (parts, is_wanted) in [(&self.with, true), (&self.without, false)] {
            for name in parts.iter().map(|part| part.trim().to_lowercase().replace([' ', '_'], "-")) {
                if !name.is_empty() && switches.insert(name.clone(), is_wanted) == Some(!is_wanted) {
                    return Err(BuildError::WithAndWithout(name).into());
                }
            }
        }
        Ok(TemplateOptions { size: self.sizes(), switches, seed })
    }

    /// The plan, with the style, the materials and the roof that were asked for.
    pub fn resolve(&self, workspace: &Workspace, seed: u64, progress: OnProgress) -> Result<Source> {
        if let Some((file, name)) = self.product_of_run(workspace)? {
            let source = Self { source: file, ..self.clone() }.resolve(workspace, seed, progress)?;
            return Ok(Source { name, ..source });
        }
        let setting = workspace.game_version()?;
        let version = self.game_version.or(setting).unwrap_or(DataVersion::DEFAULT);
        let mut styles = Styles::with_folder(&workspace.styles())?;
        let style = self.style.as_deref().map(|name| styles.get(name)).transpose()?.map(|style| style.name.clone());
        let materials = self.find_materials(workspace, version)?;
        let survey = self.survey(progress)?;
        let (mut plan, blocked_out) = match &survey {
            Some(survey) => (survey.recovered.plan.clone(), None),
            None => self.read(seed)?,
        };
        if let Some(name) = plan.style.as_ref().filter(|_| self.is_plan() && style.is_none()) {
            styles.add_beside_plans(files::parent(&self.source), name)?;
        }
        plan.materials = materials.clone().or(plan.materials);
        let name = self.template().map_or_else(|| files::stem(&self.source), |template| template.name().into());
        let export = Export::usual(Target::new(self.game_version, setting));
        let file = files::name(&self.source);
        let mut source = Source { name, plan, styles, version, export, survey, blocked_out, materials, file };
        if let Some(style) = style {
            source.set_style(&style)?;
        }
        if let Some(shape) = self.roof {
            reroof(&mut source.plan, &source.styles, shape)?;
        }
        Ok(source)
    }

    /// Those of `--materials`.
    pub(super) fn find_materials(&self, workspace: &Workspace, version: DataVersion) -> Result<Materials> {
        let materials = find_materials(workspace, self.materials.as_deref().unwrap_or_default(), version)?;
        materials.check()?;
        Ok(materials)
    }

    /// If the source is the id or the folder of a run: a dream's build or a search's best plan, and a name for it.
    fn product_of_run(&self, workspace: &Workspace) -> Result<Option<(PathBuf, String)>> {
        let is_run = |folder: &RunFolder| {
            !self.source.exists() || self.source.canonicalize().ok() == folder.path.canonicalize().ok()
        };
        let id = self.source.to_str().filter(|_| self.template().is_none() && !self.source.is_file());
        let Some(folder) = id.and_then(|id| RunFolder::find(workspace, id).ok()).filter(is_run) else {
            return Ok(None);
        };
        let run = Run::open(folder)?;
        let file = match run.settings.job.product() {
            Product::Model => return Err(BuildError::RunWithoutShape(run.folder.id).into()),
            Product::Build => Some(run.result()).filter(|result| result.is_file()),
            Product::Plans => SearchReport::read(&run)?.map(|report| report.buildings[0].plan(&run)),
        };
        let file = file.ok_or_else(|| run::Error::Unfinished(run.id.clone()))?;
        Ok(Some((file, ascii_slug(&run.settings.job.subject(), "building"))))
    }

    fn read(&self, seed: u64) -> Result<(Plan, Option<Arc<BlockedOut>>)> {
        if let Some(template) = self.template() {
            let allowed = ["--length", "--width", "--height", "--with", "--without"];
            self.refuse_flags(&allowed, "a template", "Give its size with --length, --width and --height")?;
            Ok((template.plan(&self.template_options(seed)?)?, None))
        } else if self.is_plan() {
            self.refuse_flags(&[], "a plan", "Edit its volumes instead")?;
            Ok((Plan::read(&self.source)?, None))
        } else if self.source.extension().is_none() && !self.source.exists() {
            Err(BuildError::UnknownSource(self.source.clone()).into())
        } else {
            self.refuse_flags(
                &["--height", "--box"],
                "a schematic",
                "Change the shape, or edit what `lancet plan` writes",
            )?;
            let key = (FileVersion::of(&self.source), self.area, self.placement.height);
            let shape = self.shapes.get(key, || BlockedOut::read(&self.source, self.area, self.placement.height))?;
            Ok((shape.plan.clone(), Some(shape)))
        }
    }

    /// Fails on the first flag that is given, suits only some sources, and is not `allowed`.
    pub(super) fn refuse_flags(&self, allowed: &[&str], what: &'static str, remedy: &'static str) -> Result<()> {
        let flags = [
            ("--length", self.length.is_some()),
            ("--width", self.width.is_some()),
            ("--height", self.placement.height.is_some()),
            ("--scale", self.placement.scale.is_some()),
            ("--up", self.placement.up.is_some()),
            ("--turn", self.placement.turn.is_some()),
            ("--select", !self.placement.select.is_empty()),
            ("--crop", self.placement.crop.is_some()),
            ("--with", !self.with.is_empty()),
            ("--without", !self.without.is_empty()),
            ("--box", self.area.is_some()),
        ];
        match flags.into_iter().find(|(flag, is_given)| *is_given && !allowed.contains(flag)) {
            Some((flag, _)) => Err(BuildError::MisplacedFlag { flag, path: self.source.clone(), what, remedy }.into()),
            None => Ok(()),
        }
    }
}

impl Source {
    /// A builder's own style comes with their own materials, in place of those that match a model's colours.
    pub(super) fn set_style(&mut self, name: &str) -> Result<()> {
        if self.survey.is_some() && self.styles.get(name)?.is_learned() {
            self.plan.materials = self.materials.clone();
        }
        self.plan.style = Some(name.into());
        Ok(())
    }

    /// Of a blocked-out shape.
    pub fn author(&self) -> Option<&str> {
        self.blocked_out.as_ref()?.author.as_deref()
    }

    pub fn warnings(&self) -> &[String] {
        self.blocked_out.as_ref().map_or(&[], |shape| &shape.warnings)
    }

    /// Where a schematic's minimum corner lies in something whose `origin` is the plan's 0,0,0. For others it is that.
    pub fn offset(&self, origin: Point) -> Point {
        offset(origin, self.blocked_out.as_ref().map_or([0; 3], |shape| shape.corner))
    }

    /// `build`, whose `origin` is the plan's 0,0,0, ready to replace the shape; and where that origin then lies.
    pub(super) fn overlay(&self, build: &Build, origin: Point) -> Result<(Structure, Point)> {
        match &self.blocked_out {
            Some(shape) => shape.under(build, origin),
            None => Ok((Structure::of(build)?, origin)),
        }
    }

    /// With the source's credit, its paste point and its place in the world.
    pub(crate) fn anchor(&self, structure: Structure, origin: Point) -> Structure {
        let mut structure = credited(structure, &self.file, self.plan.credit.as_deref());
        if let Some(point) = self.plan.paste_point {
            structure = structure.with_paste_point(offset(origin, point.map(i64::from)));
        }
        match self.blocked_out.as_ref().and_then(|shape| shape.world_position) {
            Some(position) => structure.with_world_position(displacement(self.offset(origin), position)),
            None => structure,
        }
    }
}
