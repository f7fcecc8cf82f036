//! A dream's settings. A setting that a file leaves out does what was done before there was one.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::blocks::PaletteChoice;
use super::schedule::RunFraction;
use crate::guide::{DistillationConfig, GradientScales, TokenSchedule};
use crate::nn::{MAX_STEPS, OutOfRange, within};

pub const MAX_BLOCKS: usize = 128;
/// The range of each side of the box.
pub const SIDES: RangeInclusive<usize> = 4..=100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DreamConfig {
    /// Blocks along each side.
    pub size: usize,
    pub steps: usize,
    /// Supplies the blocks if `blocks` is empty.
    pub palette: Option<PaletteChoice>,
    #[serde(default)]
    pub blocks: Vec<String>,
    /// Whether east mirrors west.
    pub mirror: bool,
    /// Whether the export's surface is cut into stairs and slabs.
    #[serde(default)]
    pub rounded: bool,
    /// Adam's learning rate.
    pub rate: f32,
    #[serde(default)]
    pub field: FieldConfig,
    pub guide: GuideConfig,
    pub views: ViewConfig,
    pub weights: LossWeights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum FieldConfig {
    /// Coarse and fine grids, and blends of blocks.
    #[default]
    Grids,
    /// Grids, planes and a lathe, and a free colour that settles on a block.
    Planes {
        /// How fast colours learn, where the shape learns at 1.
        colour_rate: f32,
        /// The most kinds of block that it keeps of a named palette.
        kinds: usize,
        /// What a block pays for being unlike all its neighbours, in squared distance of colour.
        #[serde(default)]
        cohesion: f32,
    },
    /// The paper's.
    Mlp {
        air: Quantisation,
        solids: Quantisation,
        /// Whether it is kept from fading to air.
        #[serde(default)]
        unfading: bool,
    },
    /// The paper's baseline, which knows nothing of blocks until it ends.
    Unconstrained,
}

impl FieldConfig {
    pub(super) fn check(self) -> Result<(), OutOfRange> {
        let Self::Planes { colour_rate, kinds, cohesion } = self else { return Ok(()) };
        within("field.colour_rate", colour_rate, 0.0..=10.0)?;
        within("field.cohesion", cohesion, 0.0..=10.0)?;
        within("field.kinds", kinds, 1..=MAX_BLOCKS)
    }
}

/// How the paper's field rounds air, or the choice of block, while it trains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantisation {
    Soft,
    Hard,
    /// From soft to hard, evenly over the run
    Annealed,
}

impl Quantisation {
    /// The paper's α or β.
    pub(super) fn at(self, progress: RunFraction) -> f32 {
        match self {
            Self::Soft => 0.0,
            Self::Hard => 1.0,
            Self::Annealed => progress.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuideConfig {
    /// A name on the hub, or a folder.
    pub model: String,
    /// The model to use instead on a GPU.
    pub gpu_model: Option<String>,
    /// The weight of `model`, beside those of the `others`.
    #[serde(default = "one")]
    pub weight: f32,
    #[serde(default)]
    pub others: Vec<WeightedGuide>,
    /// What a reference image counts for beside the prompt, from 0 to 1.
    #[serde(default = "half")]
    pub image_weight: f32,
    /// The negative prompt, which may be empty.
    #[serde(default)]
    pub negative: String,
    #[serde(default)]
    pub distillation: DistillationConfig,
    /// Templates in which `{}` stands for the prompt.
    pub wordings: Vec<String>,
    /// What the build should not look like.
    pub avoid: Vec<String>,
    pub avoid_weight: f32,
    /// The share of a picture's patches that it looks at.
    #[serde(default = "one")]
    pub patches: f32,
    /// Whether it takes the other patches for plain background, and not for holes.
    #[serde(default)]
    pub backdrop: bool,
    #[serde(default)]
    pub tokens: TokenSchedule,
    #[serde(default)]
    pub flow: GradientScales,
    /// Whether its weights stay as they are, and are not rounded to bytes on a CPU or to half precision on a GPU.
    #[serde(default)]
    pub exact: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeightedGuide {
    pub model: String,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ViewConfig {
    pub per_step: usize,
    /// The side of each picture.
    pub pixels: usize,
    /// The range of the camera's distance, in grid sides.
    pub distance: [f32; 2],
    /// The range of the camera's elevation, in degrees.
    pub elevation: [f32; 2],
    /// The range that the background's share of a picture is held to.
    pub background: [f32; 2],
    /// The standard deviation of the noise on each pixel.
    #[serde(default = "grain")]
    pub grain: f32,
    /// The share of the views that show the build in plain grey, so that only its shape can lower the loss.
    #[serde(default)]
    pub clay: f32,
    /// The share of smooth shading at first.
    #[serde(default)]
    pub relief: f32,
    #[serde(default)]
    pub occlusion: bool,
    /// Whether the first views all come from one side. Seen from all round at once, a build grows a front on each.
    #[serde(default)]
    pub opening: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LossWeights {
    /// The length that the guide's gradient is scaled to. The rest are relative to it.
    pub guide: f32,
    /// Against too much background, or too little.
    pub coverage: f32,
    /// Against half-transparent pixels.
    pub haze: f32,
    /// What `haze` starts at, if that is not its full weight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub early_haze: Option<f32>,
    /// Against neighbours that differ in opacity.
    pub roughness: f32,
    /// Against neighbours that differ in block.
    pub speckle: f32,
    /// Against mats, skids and beams that end in the air. With any weight, the export loses those that are left.
    #[serde(default)]
    pub strays: f32,
    /// For the losses of the constraints.
    #[serde(default = "one")]
    pub rules: f32,
}

impl LossWeights {
    pub(super) fn haze_at(&self, progress: RunFraction) -> f32 {
        self.early_haze.map_or(self.haze, |early| early + (self.haze - early) * progress.clearing())
    }
}

fn one() -> f32 {
    1.0
}

fn half() -> f32 {
    0.5
}

fn grain() -> f32 {
    0.05
}

impl DreamConfig {
    pub fn block_names(&self) -> Vec<String> {
        self.palette.filter(|_| self.blocks.is_empty()).map_or_else(|| self.blocks.clone(), PaletteChoice::blocks)
    }

    pub fn check(&self) -> Result<(), OutOfRange> {
        within("size", self.size, SIDES)?;
        within("steps", self.steps, 1..=MAX_STEPS)?;
        within("the number of blocks", self.blocks.len(), usize::from(self.palette.is_none())..=MAX_BLOCKS)?;
        self.field.check()?;
        within("rate", self.rate, 0.0..=10.0)?;
        within("the number of wordings", self.guide.wordings.len(), 1..=64)?;
        within("guide.avoid_weight", self.guide.avoid_weight, 0.0..=0.99)?;
        within("the number of guides", self.guide.models().count(), 1..=8)?;
        self.guide.models().try_for_each(|guide| within("a guide's weight", guide.weight, 0.001..=1000.0))?;
        within("guide.image_weight", self.guide.image_weight, 0.0..=1.0)?;
        self.guide.distillation.check()?;
        within("guide.patches", self.guide.patches, 0.0..=1.0)?;
        self.guide.tokens.check()?;
        within("guide.flow.mlp", self.guide.flow.mlp, 0.0..=1.0)?;
        within("guide.flow.attention", self.guide.flow.attention, 0.0..=1.0)?;
        within("views.grain", self.views.grain, 0.0..=1.0)?;
        within("views.clay", self.views.clay, 0.0..=1.0)?;
        within("views.relief", self.views.relief, 0.0..=1.0)?;
        within("views.per_step", self.views.per_step, 1..=64)?;
        within("views.pixels", self.views.pixels, 16..=1024)?;
        // Any nearer, and the camera could stand inside the grid.
        self.views.distance.iter().try_for_each(|&distance| within("views.distance", distance, 1.1..=10.0))?;
        self.views.elevation.iter().try_for_each(|&elevation| within("views.elevation", elevation, -89.0..=89.0))?;
        let [least, most] = self.views.background;
        within("the start of views.background", least, 0.0..=1.0)?;
        within("the end of views.background", most, least..=1.0)?;
        let LossWeights { guide, coverage, haze, early_haze, roughness, speckle, strays, rules } = self.weights;
        let weights = [
            ("weights.guide", guide),
            ("weights.coverage", coverage),
            ("weights.haze", haze),
            ("weights.early_haze", early_haze.unwrap_or(haze)),
            ("weights.roughness", roughness),
            ("weights.speckle", speckle),
            ("weights.strays", strays),
            ("weights.rules", rules),
        ];
        weights.into_iter().try_for_each(|(name, weight)| within(name, weight, 0.0..=1000.0))
    }
}

impl GuideConfig {
    pub fn models(&self) -> impl Iterator<Item = WeightedGuide> {
        [WeightedGuide { model: self.model.clone(), weight: self.weight }]
            .into_iter()
            .chain(self.others.iter().cloned())
    }

    pub fn texts(&self, prompt: &str) -> Vec<String> {
        self.wordings.iter().map(|wording| wording.replace("{}", prompt.trim())).collect()
    }
}
