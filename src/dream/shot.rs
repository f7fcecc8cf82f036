//! One training view: where the camera stands, what lies behind the build, and what is asked of it.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Recipe;
use super::progress::Progress;
use super::render::{Pixel, dot};
use crate::block::Size;
use crate::guide::{Glance, Image, Verdict};
use crate::learn::interpolation;
use crate::picture::{Camera, Colour};
use crate::random::{self, Rng};

/// Successive views fall as far from all earlier ones as they can.
const GOLDEN_TURN: f64 = 0.381_966;
/// The middle of the first views of an opening, and how far they stray from it, in degrees.
const OPENING: (f32, f32) = (65.0, 25.0);
/// Where the camera aims, in sides of the box: below the centre, as builds stand on the floor.
const AIM: [f32; 3] = [0.5, 0.42, 0.5];
/// How far its aim strays.
const JITTER: f32 = 0.08;
/// The share of a background that is blotches; the rest is one muted colour.
const BLOTCHES: f32 = 0.15;

/// A guide, as a dream sees it.
pub type Judge<'a> = &'a (dyn Fn(&Image, Glance) -> Verdict + Sync);

pub struct Shot {
    pub camera: Camera,
    /// Of unit length, towards the light.
    pub lamp: [f32; 3],
    /// The grey that takes the place of all paint, if any.
    pub clay: Option<f32>,
    /// New in every view, so that it cannot do the build's work.
    pub background: Vec<Colour>,
    /// How much of a cube's outline the box fills.
    fullness: f32,
    /// For the glance.
    seed: u64,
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
    pub fn new(recipe: &Recipe, size: Size, seed: u64, index: usize, progress: Progress) -> Self {
        let (mut rng, views) = (random::stream(seed, "view", index), recipe.views);
        let sides @ [width, height, length] = size.map(|side| side as f32);
        let longest = width.max(height).max(length);
        let turn = (index as f64 * GOLDEN_TURN).fract() as f32;
        let mut azimuth = 360.0 * turn;
        if views.opening {
            let [middle, reach] = [OPENING.0, OPENING.1].map(|first| first + (90.0 - first) * progress.opening());
            azimuth = (middle + reach * (2.0 * turn - 1.0)) * if rng.random() { 1.0 } else { -1.0 };
        }
        let mut between = |[low, high]: [f32; 2]| low + (high - low) * rng.random::<f32>();
        let target = [0, 1, 2].map(|axis| sides[axis] * between([AIM[axis] - JITTER, AIM[axis] + JITTER]));
        let camera = Camera::orbit(target, longest * between(views.distance), azimuth, between(views.elevation));
        let is_clay =
            ((index + 1) as f64 * f64::from(views.clay)).floor() > (index as f64 * f64::from(views.clay)).floor();
        let clay = is_clay.then(|| between([0.55, 0.85]));

        // From somewhere above the camera.
        let ahead = camera.ray(0.5, 0.5, 1).direction();
        let lamp =
            [0, 1, 2].map(|axis| [0.0, 0.7, 0.0][axis] - ahead[axis] + 0.5 * rng.sample::<f32, _>(StandardNormal));
        let lamp = lamp.map(|part| part / dot(&lamp, &lamp).sqrt());
        let fullness = height * (width + length) / (2.0 * longest * longest);
        Self { camera, lamp, clay, background: background(views.pixels, &mut rng), fullness, seed: rng.random() }
    }

    /// Shows `pixels` to `judge`, and weighs its verdict with the losses on transmittance.
    pub fn critique(&self, pixels: &[Pixel], recipe: &Recipe, judge: Judge) -> Critique {
        let Recipe { guide, views, weights, .. } = recipe;
        let cover = pixels.iter().map(|pixel| 1.0 - pixel.transmittance).collect();
        let glance = Glance {
            cover,
            patches: guide.patches,
            grain: views.grain,
            flow: guide.flow,
            rng: random::stream(self.seed, "glance", 0),
        };
        let Verdict { loss: guide, mut gradient } = judge(&composite(pixels, self.background.iter().copied()), glance);
        tame(gradient.pixels.as_flattened_mut(), weights.guide);

        let count = pixels.len() as f32;
        let mean = |term: fn(f32) -> f32| pixels.iter().map(|pixel| term(pixel.transmittance)).sum::<f32>() / count;
        let (clear, [least, most]) = (mean(|t| t), views.background.map(|share| 1.0 - (1.0 - share) * self.fullness));
        let coverage_slope = weights.coverage * (f32::from(clear > most) - f32::from(clear < least));
        let gradient = pixels.iter().zip(gradient.pixels).zip(&self.background).map(|((pixel, colour), behind)| {
            let haze_slope = weights.haze * (1.0 - 2.0 * pixel.transmittance);
            Pixel { colour, transmittance: dot(&colour, behind) + (coverage_slope + haze_slope) / count }
        });
        let coverage = (clear - most).max(least - clear).max(0.0);
        Critique { guide, coverage, haze: mean(|t| t * (1.0 - t)), gradient: gradient.collect() }
    }
}

pub fn composite(pixels: &[Pixel], background: impl Iterator<Item = Colour>) -> Image {
    let over = |(pixel, behind): (&Pixel, Colour)| {
        [0, 1, 2].map(|channel| pixel.colour[channel] + pixel.transmittance * behind[channel])
    };
    Image { side: pixels.len().isqrt(), pixels: pixels.iter().zip(background).map(over).collect() }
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
