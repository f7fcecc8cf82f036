//! Drawing a batch: the one path from a request to samples, for both front ends.

use lancet_blocks::Build;
use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::GENERATOR;
use lancet_learn::layout::{SampleOptions, Zone};
use lancet_parts::dataset::{Window, joint_credit};
use lancet_parts::materials::{Finish, MaterialPalette};
use lancet_parts::workspace::Workspace;
use rayon::prelude::*;

use super::batch::{Sample, SampleBatch};
use super::hosted::Hosts;
use super::ordered::{OrderedWindows, ShapeRequest};
use super::start::StartRequest;
use crate::error::Result;
use crate::materials::MaterialsRequest;
use crate::window_model::{ChosenModel, Draws, ModelChoice, ModelLibrary, ModelUsed, WindowModel};

#[derive(Clone, Debug, PartialEq, clap::Args)]
pub struct DrawRequest {
    #[command(flatten)]
    pub model: ModelChoice,
    /// How many parts
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT_COUNT)]
    pub count: usize,
    /// The opening between the jambs, up to 26 [default: as in the training data]
    #[arg(long, value_name = "W")]
    pub width: Option<usize>,
    /// All rows, sill and frame included [default: as in the training data]
    #[arg(long, value_name = "H")]
    pub height: Option<usize>,
    /// [default: as in the training data]
    #[arg(long, value_name = "L")]
    pub lights: Option<usize>,
    /// Layers, up to 3 [default: the commonest in the training data]
    #[arg(long, value_name = "D")]
    pub depth: Option<usize>,
    /// A style that the training data is labelled with; or tudor, lancets or rose
    #[arg(long, value_name = "S")]
    pub style: Option<String>,
    #[command(flatten)]
    pub shape: ShapeRequest,
    #[command(flatten)]
    pub materials: MaterialsRequest,
    /// Choose among the K likeliest motifs; 1 always takes the likeliest [default: the preset's]
    #[arg(long, value_name = "K")]
    pub top_k: Option<usize>,
    /// Below 1 the likeliest motifs gain, and above it the others [default: 1]
    #[arg(long, value_name = "T")]
    pub temperature: Option<f32>,
    /// Also name the training part that each is most like
    #[arg(long)]
    pub nearest: bool,
    /// Keep every draw as it comes: reject none, and rank none
    #[arg(long)]
    pub raw: bool,
    /// Force symmetry, instead of leaving it to the model
    #[arg(long, conflicts_with = "raw")]
    pub mirror: bool,
    /// The release to write for [default: the workspace's]
    #[arg(long, value_name = "VERSION")]
    pub game_version: Option<DataVersion>,
    #[command(flatten)]
    pub start: StartRequest,
}

impl Default for DrawRequest {
    fn default() -> Self {
        Self {
            model: ModelChoice::default(),
            count: Self::DEFAULT_COUNT,
            width: None,
            height: None,
            lights: None,
            depth: None,
            style: None,
            shape: ShapeRequest::default(),
            materials: MaterialsRequest::default(),
            top_k: None,
            temperature: None,
            nearest: false,
            raw: false,
            mirror: false,
            game_version: None,
            start: StartRequest::default(),
        }
    }
}

impl DrawRequest {
    pub const DEFAULT_COUNT: usize = 16;

    pub fn run(&self, workspace: &Workspace, models: &ModelLibrary, seed: u64) -> Result<SampleBatch> {
        let sampler = self.prepare(workspace, models)?;
        sampler.finish(sampler.draw(self.count, seed)?, seed)
    }

    /// Chooses the model, and finds every fault that can be found without drawing.
    pub fn prepare<'a>(&self, workspace: &'a Workspace, models: &ModelLibrary) -> Result<Sampler<'a>> {
        let original = self.start.resolve(workspace)?;
        let chosen =
            models.choose_for(workspace, &self.model, original.as_ref().map(|original| original.kind.as_str()))?;
        let version = self.game_version.or(workspace.game_version()?);
        let is_plain = original.is_none() && !chosen.model.has_own_materials();
        let materials = self.materials.resolve(workspace, version, is_plain.then_some(MaterialPalette::DEFAULT))?;
        let builder = original.as_ref().and_then(|original| original.builder.as_deref());
        let builder = builder.map(String::from);
        let &Self { count, width, height, lights, depth, top_k, temperature, raw, mirror, .. } = self;
        let style = self.style.clone();
        let start = original.map(|original| original.inpainting);
        let options = SampleOptions {
            count,
            width,
            height,
            lights,
            depth,
            style,
            top_k,
            temperature,
            raw,
            mirror,
            start,
            seed: 0,
        };
        let method = Method::of(&chosen.model, self, &options)?;
        let hosts = chosen.model.hosts().filter(|_| matches!(method, Method::Hosted(_)) && options.start.is_none());
        let builders = Vec::from_iter(builder.into_iter().chain(hosts.filter_map(Window::builder)));
        let author = joint_credit([GENERATOR].into_iter().chain(builders.iter().map(String::as_str)));
        Ok(Sampler { workspace, chosen, method, options, materials, version, author, finds_nearest: self.nearest })
    }
}

/// How the parts of a batch come about.
enum Method {
    /// The model draws each whole.
    Whole,
    Ordered(OrderedWindows),
    Hosted(Hosts),
}

impl Method {
    fn of(
        model: &WindowModel,
        DrawRequest { shape, start, .. }: &DrawRequest,
        options: &SampleOptions,
    ) -> Result<Self> {
        options.check()?;
        let hosts = match &options.start {
            Some(own) if start.keep == [Zone::Frame] && start.change.is_empty() => Hosts::of_frame(&own.build),
            Some(_) => None,
            None => Hosts::new(model, options).filter(|_| *shape == ShapeRequest::default()),
        };
        if let Some(hosts) = hosts {
            return Ok(Self::Hosted(hosts));
        }
        match OrderedWindows::new(model, shape, options)? {
            Some(ordered) => Ok(Self::Ordered(ordered)),
            None => model.check(options).map(|()| Self::Whole),
        }
    }
}

/// A request that has been checked, with its model loaded.
pub struct Sampler<'a> {
    workspace: &'a Workspace,
    chosen: ChosenModel,
    method: Method,
    options: SampleOptions,
    materials: Finish,
    pub(super) version: Option<DataVersion>,
    author: Option<String>,
    finds_nearest: bool,
}

impl Sampler<'_> {
    pub fn model(&self) -> &ModelUsed {
        &self.chosen.used
    }

    /// The best part as it was drawn, and whether it is sound and new. For the editor, where even a reject is something to work on.
    pub fn draw_best(&self, seed: u64) -> Result<Option<(Build, bool)>> {
        let Draws { accepted, rejects, .. } = self.chosen.model.draw(&self.options(1, seed))?;
        self.chosen.record_samples(self.workspace, &accepted)?;
        let is_accepted = !accepted.is_empty();
        Ok(accepted.into_iter().chain(rejects).next().map(|build| (build, is_accepted)))
    }

    /// In the materials that were asked for, and ready to paste.
    pub(super) fn draw(&self, count: usize, seed: u64) -> Result<Draws> {
        let options = self.options(count, seed);
        let draws = match &self.method {
            Method::Whole => self.chosen.model.draw(&options)?,
            Method::Ordered(ordered) => ordered.draw(&self.chosen, &options),
            Method::Hosted(hosts) => hosts.draw(&self.chosen, &options),
        };
        let mut draws = self.chosen.model.unless_empty(draws, &options)?;
        let keeps_frame = options.start.is_some() || options.raw || matches!(self.method, Method::Hosted(_));
        let finish = if keeps_frame { Finish::apply } else { Finish::apply_to_new };
        draws.accepted = draws.accepted.into_par_iter().map(|build| finish(&self.materials, build)).collect();
        Ok(draws)
    }

    pub(super) fn finish(&self, Draws { accepted, counts, .. }: Draws, seed: u64) -> Result<SampleBatch> {
        self.chosen.record_samples(self.workspace, &accepted)?;
        let ChosenModel { model, used } = &self.chosen;
        let sample = |build| {
            let nearest = self.finds_nearest.then(|| model.nearest(&build)).flatten();
            Sample { nearest, ..Sample::new(build, model.kind(), self.author.clone()) }
        };
        let samples = accepted.into_par_iter().map(sample).collect();
        Ok(SampleBatch {
            model: used.clone(),
            seed,
            samples,
            counts,
            is_raw: self.options.raw,
            wanted: self.options.count,
        })
    }

    fn options(&self, count: usize, seed: u64) -> SampleOptions {
        SampleOptions { count, seed, ..self.options.clone() }
    }
}
