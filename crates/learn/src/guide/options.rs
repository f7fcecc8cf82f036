//! What a guide needs to know besides the pictures, and how much of them it evaluates.

use burn::tensor::{Int, Tensor};
use lancet_support::random::Rng;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::nn::{OutOfRange, floats, within};

/// A patch counts as wholly covered once this share of it is.
const FULL_COVER: f32 = 0.125;

/// Where a camera stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraSide {
    Front,
    Flank,
    Back,
    Overhead,
}

impl CameraSide {
    pub const ALL: [Self; 4] = [Self::Front, Self::Flank, Self::Back, Self::Overhead];

    /// In degrees, with the front at azimuth 0.
    pub fn at(azimuth: f32, elevation: f32) -> Self {
        match ((azimuth + 180.0).rem_euclid(360.0) - 180.0).abs() {
            _ if elevation > 60.0 => Self::Overhead,
            ..45.0 => Self::Front,
            ..135.0 => Self::Flank,
            _ => Self::Back,
        }
    }

    pub(super) fn words(self) -> &'static str {
        ["front view", "side view", "back view", "overhead view"][self as usize]
    }
}

/// Factors on the gradient through two branches of each layer. With both at 1, it is the true gradient.
///
/// The true gradient is mostly noise that is particular to the model. What passes along the skip connections is
/// smoother, and transfers better to other models (Wu et al., "Skip Connections Matter", 2020).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GradientScales {
    pub mlp: f32,
    /// On the gradient through the attention scores.
    pub attention: f32,
}

impl Default for GradientScales {
    fn default() -> Self {
        Self { mlp: 1.0, attention: 1.0 }
    }
}

/// The share of its tokens that a picture still has at evenly spaced depths, from the first layer to the last. The
/// others have been merged. With no shares, it keeps them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenSchedule(pub Vec<f32>);

impl TokenSchedule {
    pub fn check(&self) -> Result<(), OutOfRange> {
        self.0.iter().try_for_each(|&share| within("guide.tokens", share, 0.0..=1.0))
    }

    /// `depth` runs from 0 to 1.
    pub(super) fn at(&self, depth: f32) -> f32 {
        let Some(last) = self.0.len().checked_sub(1) else { return 1.0 };
        let place = depth * last as f32;
        let [before, after] = [place.floor(), place.ceil()].map(|index| self.0[index as usize]);
        before + (after - before) * place.fract()
    }
}

pub struct GuidanceOptions {
    /// `[views, 1, side, side]`: how much of each pixel is the subject and not the background.
    pub cover: Option<Tensor<4>>,
    /// One for each view.
    pub sides: Vec<CameraSide>,
    /// How far the run has come, from 0 to 1.
    pub progress: f32,
    /// The share of the patches to evaluate. The time taken is in proportion.
    pub patches: f32,
    /// Whether the patches that are left out count as plain background, which the others attend to. If not, the picture
    /// has holes there.
    pub backdrop: bool,
    /// Only the fused engine merges tokens. A GPU takes them all at once, and would wait for the clustering.
    pub tokens: TokenSchedule,
    /// The standard deviation of the noise on each of the model's own pixels.
    pub grain: f32,
    pub flow: GradientScales,
    /// One for each view.
    pub rngs: Vec<Rng>,
}

/// Each is `[views, patches]`.
pub(super) struct PatchChoice {
    pub chosen: Tensor<2, Int>,
    pub left_out: Tensor<2, Int>,
}

impl GuidanceOptions {
    /// For one whole picture without noise, which gives the true gradient.
    pub fn full() -> Self {
        let sides = vec![CameraSide::Front];
        let rngs = vec![lancet_support::random::stream(0, "glance", 0)];
        Self {
            cover: None,
            sides,
            progress: 1.0,
            patches: 1.0,
            backdrop: false,
            tokens: TokenSchedule::default(),
            grain: 0.0,
            flow: GradientScales::default(),
            rngs,
        }
    }

    /// Which of the `across` × `across` patches to evaluate, or `None` for all. Those that show the subject come first,
    /// and the rest are chosen at random.
    pub(super) fn choose(&mut self, across: usize) -> Option<PatchChoice> {
        let all = across * across;
        let count = ((self.patches * all as f32).round() as usize).max(1);
        let cover = self.cover.clone().filter(|_| count < all)?;
        let [views, _, side, _] = cover.dims();
        let device = cover.device();
        let is_within = |index: usize| f32::from(index % side * across / side == index / side);
        let sums = floats((0..across * side).map(is_within).collect(), [1, across, side], &device);
        let covered = sums.clone().matmul(cover.reshape([views, side, side])).matmul(sums.transpose());
        let jitter = self.rngs.iter_mut().flat_map(|rng| rng.random_iter::<f32>().take(all));
        let jitter = floats(jitter.collect(), [views, all], &device) * 0.5;
        let priorities =
            (covered.reshape([views, all]) / (FULL_COVER * (side * side) as f32 / all as f32)).clamp_max(1.0) + jitter;
        let order = priorities.argsort_descending(1);
        Some(PatchChoice { chosen: order.clone().narrow(1, 0, count), left_out: order.narrow(1, count, all - count) })
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::nn::to_indexes;

    #[test]
    fn the_subject_is_looked_at_before_the_background() {
        let cover = (0..100).map(|pixel| f32::from(pixel % 10 >= 8 && pixel / 10 < 5)).collect();
        let cover = Some(floats(cover, [1, 1, 10, 10], &Device::flex()));
        let choice = GuidanceOptions { cover, patches: 0.25, ..GuidanceOptions::full() }.choose(4).unwrap();
        let [chosen, left_out] = [choice.chosen, choice.left_out].map(|patches| to_indexes(patches.reshape([-1])));
        assert!(chosen.len() == 4 && chosen.contains(&3) && chosen.contains(&7), "{chosen:?}");
        assert!((0..16).all(|patch| chosen.contains(&patch) != left_out.contains(&patch)), "{left_out:?}");
    }

    #[test]
    fn each_camera_has_its_side() {
        let sides =
            [(-30.0, 0.0), (300.0, 20.0), (-170.0, 0.0), (90.0, 70.0)].map(|(turn, rise)| CameraSide::at(turn, rise));
        assert_eq!(sides, CameraSide::ALL);
    }
}
