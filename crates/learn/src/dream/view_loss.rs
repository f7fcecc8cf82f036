//! The losses on a batch of views: the guide's, and those on how much background shows.

use burn::tensor::Tensor;
use lancet_blocks::{Size, longest};

use super::DreamConfig;
use super::schedule::RunFraction;
use crate::guide::{GuidanceOptions, GuidanceOutput, Guide, clip_and_normalise};

pub struct ViewLoss {
    /// `[views, 4]`: one for each of [`Self::NAMES`].
    pub losses: Tensor<2>,
    /// `[views, 4, side, side]`: of the weighted sum of the first three, with respect to the rendered pixels.
    pub gradient: Tensor<4>,
    /// `[views, 3, side, side]`: and with respect to the backgrounds.
    pub background_gradient: Tensor<4>,
}

impl ViewLoss {
    /// The share of the views that were left out, because their gradient overflowed half precision.
    pub const OVERFLOW: &str = "overflow";
    pub const NAMES: [&str; 4] = ["guide", "coverage", "haze", Self::OVERFLOW];

    pub fn new(
        pixels: Tensor<4>,
        backgrounds: Tensor<4>,
        guide: &dyn Guide,
        mut options: GuidanceOptions,
        config: &DreamConfig,
        size: Size,
    ) -> Self {
        let [views, _, side, _] = pixels.dims();
        let weights = config.weights;
        let clear = pixels.clone().narrow(1, 3, 1);
        let cover = -clear.clone() + 1.0;
        options.cover = Some(cover.clone());
        let GuidanceOutput { losses, gradient } = guide.evaluate(composite(pixels, backgrounds.clone()), &mut options);
        let colour = clip_and_normalise(gradient, weights.guide);
        let is_lost = colour.clone().is_nan();
        let colour = colour.mask_fill(is_lost.clone(), 0.0);

        // A box that is not a cube fills less of the picture.
        let [width, height, length] = size.map(|side| side as f32 / longest(size) as f32);
        let [least, most] = config.views.background.map(|share| 1.0 - (1.0 - share) * height * (width + length) / 2.0);
        let mean = |values: Tensor<4>| values.reshape([views as isize, -1]).mean_dim(1);
        let excess = mean(clear.clone()) - mean(clear.clone()).clamp(least, most);
        let own = (cover.clone() - clear.clone()) * weights.haze_at(RunFraction(options.progress))
            + excess.clone().sign().reshape([views, 1, 1, 1]) * weights.coverage;
        let through = (colour.clone() * backgrounds).sum_dim(1) + own / (side * side) as f32;
        Self {
            losses: Tensor::cat(
                vec![losses.reshape([views, 1]), excess.abs(), mean(clear.clone() * cover), mean(is_lost.float())],
                1,
            ),
            background_gradient: colour.clone() * clear,
            gradient: Tensor::cat(vec![colour, through], 1),
        }
    }
}

/// `[views, 3, side, side]`: rendered `pixels`, whose fourth channel is how clear they are, over their `backgrounds`.
pub fn composite(pixels: Tensor<4>, backgrounds: Tensor<4>) -> Tensor<4> {
    pixels.clone().narrow(1, 0, 3) + pixels.narrow(1, 3, 1) * backgrounds
}
