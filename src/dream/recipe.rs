//! A dream's settings, and how they change as it goes.

use serde::{Deserialize, Serialize};

use crate::learn::{MAX_STEPS, OutOfRange, within};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Blocks along each side.
    pub size: usize,
    pub steps: usize,
    pub blocks: Vec<String>,
    /// Whether east mirrors west.
    pub mirror: bool,
    /// Adam's learning rate.
    pub rate: f32,
    pub guide: GuideRecipe,
    pub views: Views,
    pub weights: Weights,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuideRecipe {
    /// A name on the hub, or a folder.
    pub model: String,
    /// Ways to say the prompt, which stands for `{}`.
    pub wordings: Vec<String>,
    /// What the build should not look like.
    pub avoid: Vec<String>,
    pub avoid_weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Views {
    pub per_step: usize,
    /// The side of each picture.
    pub pixels: usize,
    /// The range of the camera's distance, in grid sides.
    pub distance: [f32; 2],
    /// The range of the camera's elevation, in degrees.
    pub elevation: [f32; 2],
    /// The range that the background's share of a picture is held to.
    pub background: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    /// The length that the guide's gradient is scaled to. The rest are relative to it.
    pub guide: f32,
    /// Against too much background, or too little.
    pub coverage: f32,
    /// Against half-transparent pixels.
    pub haze: f32,
    /// Against neighbours that differ in opacity.
    pub roughness: f32,
    /// Against neighbours that differ in block.
    pub speckle: f32,
}

impl Recipe {
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("size", self.size, 4..=100)?;
        within("steps", self.steps, 1..=MAX_STEPS)?;
        within("the number of blocks", self.blocks.len(), 1..=128)?;
        within("rate", self.rate, 0.0..=10.0)?;
        within("the number of wordings", self.guide.wordings.len(), 1..=64)?;
        within("guide.avoid_weight", self.guide.avoid_weight, 0.0..=0.99)?;
        within("views.per_step", self.views.per_step, 1..=64)?;
        within("views.pixels", self.views.pixels, 16..=1024)?;
        // Any nearer, and the camera could stand inside the grid.
        self.views.distance.iter().try_for_each(|&distance| within("views.distance", distance, 1.1..=10.0))?;
        self.views.elevation.iter().try_for_each(|&elevation| within("views.elevation", elevation, -89.0..=89.0))?;
        let [least, most] = self.views.background;
        within("the start of views.background", least, 0.0..=1.0)?;
        within("the end of views.background", most, least..=1.0)?;
        let Weights { guide, coverage, haze, roughness, speckle } = self.weights;
        let names = ["weights.guide", "weights.coverage", "weights.haze", "weights.roughness", "weights.speckle"];
        let weights = [guide, coverage, haze, roughness, speckle];
        names.into_iter().zip(weights).try_for_each(|(name, weight)| within(name, weight, 0.0..=1000.0))
    }
}

impl GuideRecipe {
    pub fn texts(&self, prompt: &str) -> Vec<String> {
        self.wordings.iter().map(|wording| wording.replace("{}", prompt.trim())).collect()
    }
}

/// How far a run has come, from 0 to 1, and all that follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Progress(pub f32);

impl Progress {
    /// 0 until `start`, rising evenly to 1 at `end`.
    fn ramp(self, start: f32, end: f32) -> f32 {
        ((self.0 - start) / (end - start)).clamp(0.0, 1.0)
    }

    /// The most opaque that a cell can be. Early fog lets gradients reach inside; without it, a
    /// build keeps the shape that it started with.
    pub fn opacity_cap(self) -> f32 {
        0.2 + 0.8 * self.ramp(0.0, 0.7).powi(2)
    }

    /// How steeply the starting dome falls off.
    pub fn dome_falloff(self) -> f32 {
        6.0 * (1.0 - 0.6 * self.ramp(0.0, 0.5))
    }

    pub fn solid_sharpness(self) -> f32 {
        1.0 + 5.0 * self.0.powi(2)
    }

    pub fn block_sharpness(self) -> f32 {
        1.0 + 2.0 * self.0
    }

    /// How far each cell has gone from a blend of blocks to its single best one.
    pub fn block_hardness(self) -> f32 {
        self.ramp(0.5, 0.75)
    }

    pub fn rate_factor(self) -> f32 {
        1.0 - 0.9 * self.ramp(0.6, 1.0)
    }
}
