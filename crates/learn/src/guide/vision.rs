//! The image towers of SigLIP and CLIP: a vision transformer, pooled by attention or read off a class token.

use burn::module::{Module, Param};
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::{Embedding, EmbeddingConfig, Initializer, LayerNorm, Linear, LinearConfig};
use burn::tensor::module::linear;
use burn::tensor::{Device, Int, Tensor};

use super::config::{Family, VisionConfig};
use super::options::PatchChoice;
use super::pool::{AttentionPool, AttentionPoolWeights};
use super::stack::{Backdrop, EncoderEngine};
use super::transformer::{Encoder, norm};
use super::weights::KeyMapping;
use super::{GuidanceOptions, GuideSetup, resample};
use crate::nn::{Noise, contiguous, floats};

/// The brightness of the backdrop, and the noise on its pixels. It need not match a view's own background.
const BACKDROP_GREY: f32 = 0.6;
const BACKDROP_GRAIN: f32 = 0.04;

pub const KEY_MAPPING: KeyMapping = KeyMapping {
    renamed: &[
        (r"^vision_model\.", ""),
        (r"^embeddings\.", ""),
        (r"^head\.attention\.in_proj_", "head.in_proj."),
        (r"^head\.attention\.", "head."),
    ],
    foreign: &["text_model.", "text_projection.", "logit_", "position_ids"],
};

/// As a checkpoint holds it. SigLIP has the head, and CLIP the other optional parts.
#[derive(Module, Debug)]
pub struct VisionWeights {
    patch_embedding: Conv2d,
    position_embedding: Embedding,
    class_embedding: Option<Param<Tensor<1>>>,
    pre_layrnorm: Option<LayerNorm>,
    encoder: Encoder,
    post_layernorm: LayerNorm,
    head: Option<AttentionPoolWeights>,
    visual_projection: Option<Linear>,
}

impl VisionWeights {
    pub fn new(VisionConfig { encoder, image_size, patch_size, .. }: &VisionConfig, device: &Device) -> Self {
        let width = encoder.hidden_size;
        let is_clip = encoder.family == Family::Clip;
        let places = (image_size / patch_size).pow(2) + usize::from(is_clip);
        let projection = LinearConfig::new(width, encoder.projection_dim).with_bias(false);
        Self {
            patch_embedding: Conv2dConfig::new([3, width], [*patch_size; 2]).with_bias(!is_clip).init(device),
            position_embedding: EmbeddingConfig::new(places, width).init(device),
            class_embedding: is_clip.then(|| Initializer::Ones.init([width], device)),
            pre_layrnorm: is_clip.then(|| norm(encoder, device)),
            encoder: Encoder::new(encoder, false, device),
            post_layernorm: norm(encoder, device),
            head: (!is_clip).then(|| AttentionPoolWeights::new(encoder, device)),
            visual_projection: is_clip.then(|| projection.init(device)),
        }
    }
}

pub struct VisionTower {
    pub config: VisionConfig,
    /// `[values in a patch, width]`. Patches do not overlap, so their convolution is one product. The normalisation of
    /// pixels is folded in.
    kernel: Tensor<2>,
    /// `[patches, width]`: the position embeddings and the bias.
    offsets: Tensor<2>,
    /// `[1, 1, width]`
    class: Option<Tensor<3>>,
    first_norm: Option<LayerNorm>,
    stack: EncoderEngine,
    last_norm: LayerNorm,
    pool: Option<AttentionPool>,
    projection: Option<Linear>,
    grain: Noise,
}

impl VisionTower {
    pub fn new(weights: VisionWeights, config: &VisionConfig, setup: &GuideSetup) -> Self {
        let width = config.encoder.hidden_size;
        let area = config.patch_size.pow(2);
        let device = &setup.device;
        let [mean, deviation] =
            [config.image_mean, config.image_std].map(|values| floats(values.into(), [1, 3, 1], device));
        let kernel = weights.patch_embedding.weight.val().reshape([width, 3, area]) / deviation;
        let shift = -(kernel.clone() * mean).reshape([width, 3 * area]).sum_dim(1).reshape([1, width]);
        let shift = weights.patch_embedding.bias.iter().fold(shift, |shift, bias| shift + bias.val().unsqueeze());

        let places = weights.position_embedding.weight.val();
        let patches = (config.image_size / config.patch_size).pow(2);
        let class = weights.class_embedding.map(|class| class.val().unsqueeze() + places.clone().narrow(0, 0, 1));
        Self {
            config: *config,
            kernel: contiguous(kernel.reshape([width, 3 * area]).transpose()),
            offsets: places.narrow(0, usize::from(class.is_some()), patches) + shift,
            class: class.map(Tensor::unsqueeze),
            first_norm: weights.pre_layrnorm,
            stack: EncoderEngine::new(weights.encoder, setup),
            last_norm: weights.post_layernorm,
            pool: weights.head.map(|head| AttentionPool::new(head, config.encoder.num_attention_heads)),
            projection: weights.visual_projection,
            grain: Noise::normal(patches * 3 * area, device),
        }
    }

    pub fn device(&self) -> Device {
        self.kernel.device()
    }

    /// Returns the `[views]` `losses` of the pictures' embeddings, and a surrogate loss that has the gradient of their
    /// sum.
    pub fn forward_backward(
        &self,
        pictures: Tensor<4>,
        options: &mut GuidanceOptions,
        losses: impl Fn(Tensor<2>) -> Tensor<1>,
    ) -> (Tensor<1>, Tensor<1>) {
        let choice = options.choose(self.config.image_size / self.config.patch_size);
        let tokens = self.tokens(pictures, choice.as_ref().map(|choice| choice.chosen.clone()), options);
        let blank = || {
            let side = self.config.image_size;
            let picture = Tensor::full([1, 3, side, side], BACKDROP_GREY, &self.device());
            self.tokens(picture, None, &mut GuidanceOptions { grain: BACKDROP_GRAIN, ..GuidanceOptions::full() })
        };
        let backdrop = choice.filter(|_| options.backdrop).map(|PatchChoice { left_out, .. }| Backdrop {
            tokens: &blank,
            rows: left_out + i64::from(self.class.is_some()),
        });
        self.stack.forward_backward(tokens, backdrop, options, |tokens| losses(self.pool(tokens)))
    }

    /// `[views, embedding]`, of whole pictures. No gradient can be taken through this.
    pub fn embed(&self, pictures: Tensor<4>) -> Tensor<2> {
        self.pool(self.stack.forward(self.tokens(pictures, None, &mut GuidanceOptions::full())))
    }

    /// `[views, tokens, width]`: CLIP's class token, and one for each patch, or for each that is `chosen`.
    fn tokens(&self, pictures: Tensor<4>, chosen: Option<Tensor<2, Int>>, options: &mut GuidanceOptions) -> Tensor<3> {
        let VisionConfig { image_size, patch_size: patch, .. } = self.config;
        let [views, ..] = pictures.dims();
        let [area, width] = self.kernel.dims();
        let across = image_size / patch;
        let planes = resample(pictures, image_size).narrow(2, 0, across * patch).narrow(3, 0, across * patch);
        let patches = planes.reshape([views, 3, across, patch, across, patch]).permute([0, 2, 4, 1, 3, 5]);
        let mut patches = patches.reshape([views * across * across, area]);
        let mut offsets = self.offsets.clone().unsqueeze();
        if let Some(chosen) = chosen {
            let firsts = Tensor::<1, Int>::arange(0..views as i64, &self.device()) * (across * across) as i64;
            patches = patches.select(0, (chosen.clone() + firsts.unsqueeze_dim(1)).reshape([-1]));
            offsets =
                self.offsets.clone().select(0, chosen.reshape([-1])).reshape([views as isize, -1, width as isize]);
        }
        let count = patches.dims()[0] / views;
        if options.grain > 0.0 {
            let grains = options.rngs.iter_mut().map(|rng| self.grain.draw([count, area], rng));
            patches = patches + Tensor::cat(grains.collect(), 0) * options.grain;
        }
        let tokens = linear(patches, self.kernel.clone(), None).reshape([views, count, width]) + offsets;
        let class = self.class.clone().map(|class| class.expand([views, 1, width]));
        let tokens = class.into_iter().fold(tokens, |tokens, class| Tensor::cat(vec![class, tokens], 1));
        self.first_norm.iter().fold(tokens, |tokens, norm| norm.forward(tokens))
    }

    /// From the layers' `[views, tokens, width]` output to `[views, embedding]`.
    fn pool(&self, tokens: Tensor<3>) -> Tensor<2> {
        let pooled = match &self.pool {
            Some(pool) => pool.forward(self.last_norm.forward(tokens)),
            None => self.last_norm.forward(tokens.narrow(1, 0, 1)),
        };
        self.projection.iter().fold(pooled, |pooled, layer| layer.forward(pooled)).squeeze_dim(1)
    }
}
