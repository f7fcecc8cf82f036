//! One training view: where the camera stands, what lies behind the build, and what is asked of it.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Recipe;
use super::render::{Pixel, dot};
use crate::guide::{Image, Verdict};
use crate::learn::interpolation;
use crate::picture::{Camera, Colour};
use crate::random::{self, Rng};

/// Successive views fall as far from all earlier ones as they can.
const GOLDEN_ANGLE_DEGREES: f64 = 137.508;
/// Where the camera aims, in grid sides: below the centre, as builds stand on the floor.
const AIM: [f32; 3] = [0.5, 0.38, 0.5];
/// How far its aim strays.
const JITTER: f32 = 0.1;
/// The standard deviation of the noise on each pixel.
const GRAIN: f32 = 0.05;
/// The share of a background that is blotches; the rest is one muted colour.
const BLOTCHES: f32 = 0.15;

pub struct Shot {
    pub camera: Camera,
    /// New in every view, so that it cannot do the build's work.
    background: Vec<Colour>,
    rng: Rng,
}

/// What a view made of the build.
pub struct Critique {
    pub guide: f32,
    pub coverage: f32,
    pub haze: f32,
    /// Of the weighted sum of the three.
    pub gradient: Vec<Pixel>,
}

impl Shot {
    /// View number `index` of a run.
    pub fn new(recipe: &Recipe, seed: u64, index: usize) -> Self {
        let mut rng = random::stream(seed, "view", index);
        let side = recipe.size as f32;
        let mut between = |[low, high]: [f32; 2]| low + (high - low) * rng.random::<f32>();
        let target = AIM.map(|aim| side * between([aim - JITTER, aim + JITTER]));
        let azimuth = (index as f64 * GOLDEN_ANGLE_DEGREES % 360.0) as f32;
        let camera =
            Camera::orbit(target, side * between(recipe.views.distance), azimuth, between(recipe.views.elevation));
        Self { camera, background: background(recipe.views.pixels, &mut rng), rng }
    }

    /// Shows `pixels` to `judge`, and weighs its verdict with the losses on transmittance.
    pub fn critique(mut self, pixels: &[Pixel], recipe: &Recipe, judge: impl Fn(&Image) -> Verdict) -> Critique {
        let composite = |(pixel, behind): (&Pixel, &Colour)| {
            let mut grain = || GRAIN * self.rng.sample::<f32, _>(StandardNormal);
            [0, 1, 2].map(|channel| pixel.colour[channel] + pixel.transmittance * behind[channel] + grain())
        };
        let image =
            Image { side: recipe.views.pixels, pixels: pixels.iter().zip(&self.background).map(composite).collect() };
        let Verdict { loss: guide, mut gradient } = judge(&image);
        let weights = recipe.weights;
        tame(gradient.pixels.as_flattened_mut(), weights.guide);

        let count = pixels.len() as f32;
        let mean = |term: fn(f32) -> f32| pixels.iter().map(|pixel| term(pixel.transmittance)).sum::<f32>() / count;
        let (clear, [least, most]) = (mean(|t| t), recipe.views.background);
        let coverage_slope = weights.coverage * (f32::from(clear > most) - f32::from(clear < least));
        let gradient = pixels.iter().zip(gradient.pixels).zip(&self.background).map(|((pixel, colour), behind)| {
            let haze_slope = weights.haze * (1.0 - 2.0 * pixel.transmittance);
            Pixel { colour, transmittance: dot(&colour, behind) + (coverage_slope + haze_slope) / count }
        });
        let coverage = (clear - most).max(least - clear).max(0.0);
        Critique { guide, coverage, haze: mean(|t| t * (1.0 - t)), gradient: gradient.collect() }
    }
}

fn background(side: usize, rng: &mut Rng) -> Vec<Colour> {
    let grey: f32 = rng.random_range(0.35..0.85);
    let base = [(); 3].map(|()| grey + rng.random_range(-0.15..0.15));
    // Random colours on a 4×4 lattice, for each channel, interpolated.
    let (lattice, line) = (rng.random::<[[[f32; 4]; 4]; 3]>(), interpolation(4, side));
    let pixel = |down: &[f32], across: &[f32]| {
        let blotch = |channel: usize| dot(down, &lattice[channel].map(|row| dot(across, &row)));
        [0, 1, 2].map(|channel| (1.0 - BLOTCHES) * base[channel] + BLOTCHES * blotch(channel))
    };
    line.chunks(4).flat_map(|down| line.chunks(4).map(move |across| pixel(down, across))).collect()
}

/// Clips a gradient at three standard deviations and scales it to `length`. A transformer's
/// gradient has rare, huge spikes, and a size that differs from view to view.
fn tame(gradient: &mut [f32], length: f32) {
    let limit = 3.0 * (dot(gradient, gradient) / gradient.len() as f32).sqrt();
    // Not `clamp`, which panics on a limit that is not a number.
    gradient.iter_mut().for_each(|value| *value = value.min(limit).max(-limit));
    let scale = length / dot(gradient, gradient).sqrt().max(f32::MIN_POSITIVE);
    gradient.iter_mut().for_each(|value| *value *= scale);
}
