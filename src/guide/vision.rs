//! SigLIP's image tower: a vision transformer, pooled by attention.

use burn::module::{Module, Param};
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::{Embedding, EmbeddingConfig, Initializer, LayerNorm, Linear, LinearConfig};
use burn::tensor::activation::softmax;
use burn::tensor::module::linear;
use burn::tensor::{Device, Tensor};

use super::Glance;
use super::config::VisionConfig;
use super::stack::{Engine, Stack};
use super::transformer::{Encoder, Mlp, norm, projection};
use crate::learn::{floats, indexes, interpolation, to_vec};

/// As a checkpoint holds it.
#[derive(Module, Debug)]
pub struct VisionWeights {
    patch_embedding: Conv2d,
    position_embedding: Embedding,
    encoder: Encoder,
    post_layernorm: LayerNorm,
    head: PoolWeights,
}

#[derive(Module, Debug)]
struct PoolWeights {
    probe: Param<Tensor<3>>,
    /// The query, key and value projections, side by side.
    in_proj: Linear,
    out_proj: Linear,
    layernorm: LayerNorm,
    mlp: Mlp,
}

impl VisionWeights {
    pub fn new(config: &VisionConfig, device: &Device) -> Self {
        let VisionConfig { encoder, image_size, patch_size } = config;
        let width = encoder.hidden_size;
        Self {
            patch_embedding: Conv2dConfig::new([3, width], [*patch_size; 2]).init(device),
            position_embedding: EmbeddingConfig::new((image_size / patch_size).pow(2), width).init(device),
            encoder: Encoder::new(encoder, device),
            post_layernorm: norm(encoder, device),
            head: PoolWeights {
                probe: Initializer::Ones.init([1, 1, width], device),
                in_proj: LinearConfig::new(width, 3 * width).init(device),
                out_proj: projection(encoder, device),
                layernorm: norm(encoder, device),
                mlp: Mlp::new(encoder, device),
            },
        }
    }
}

pub struct VisionTower {
    config: VisionConfig,
    patch_embedding: Conv2d,
    position_embedding: Embedding,
    pub stack: Stack,
    post_layernorm: LayerNorm,
    /// `[heads, width]`. The pool's one query never changes, so it is taken back through the key projection once,
    /// and no patch needs a key.
    seekers: Tensor<2>,
    /// `[heads, width, width / heads]`. Likewise, the value projection comes after the pooling.
    values: Tensor<3>,
    head: PoolWeights,
}

impl VisionTower {
    pub fn new(weights: VisionWeights, config: &VisionConfig, engine: Engine) -> Self {
        let VisionWeights { patch_embedding, position_embedding, encoder, post_layernorm, head } = weights;
        let (width, heads) = (config.encoder.hidden_size, config.encoder.num_attention_heads);
        let part = width / heads;
        let [keys, values] = [1, 2].map(|third| {
            let weights = head.in_proj.weight.val().narrow(1, third * width, width);
            let by_head = weights.reshape([width, heads, part]).swap_dims(0, 1);
            floats(to_vec(by_head.clone()), by_head.dims(), &by_head.device())
        });
        let query = head.in_proj.forward(head.probe.val().reshape([1, width])).narrow(1, 0, width);
        let seekers = keys.matmul(query.reshape([heads, part, 1])).reshape([heads, width]) / (part as f32).sqrt();
        let stack = Stack::new(encoder, engine);
        Self { config: *config, patch_embedding, position_embedding, stack, post_layernorm, seekers, values, head }
    }

    /// The tokens of a `[side, side, 3]` picture with values from 0 to 1. It is resampled to the model's size.
    pub fn tokens(&self, pixels: Tensor<3>, glance: &mut Glance) -> Tensor<2> {
        let VisionConfig { encoder, image_size, patch_size: patch } = self.config;
        let (side, across, device) = (pixels.dims()[0], image_size / patch, pixels.device());
        let mut planes = pixels.permute([2, 0, 1]);
        if side != across * patch {
            let resample = floats(interpolation(side, image_size), [1, image_size, side], &device);
            let resample = resample.narrow(1, 0, across * patch);
            planes = resample.clone().matmul(planes).matmul(resample.transpose());
        }
        // Patches do not overlap, so the convolution is one matrix product.
        let (chosen, area) = (indexes(glance.choose(across), &device), 3 * patch * patch);
        let patches = planes.reshape([3, across, patch, across, patch]).permute([1, 3, 0, 2, 4]);
        let patches = patches.reshape([across * across, area]).select(0, chosen.clone());
        let [count, _] = patches.dims();
        let patches = (patches + floats(glance.noise(count * area), [count, area], &device)) * 2.0 - 1.0;
        let kernel = self.patch_embedding.weight.val().reshape([encoder.hidden_size, area]).transpose();
        linear(patches, kernel, self.patch_embedding.bias.as_ref().map(Param::val))
            + self.position_embedding.weight.val().select(0, chosen)
    }

    /// The `[1, width]` embedding, from what the layers made of the tokens.
    pub fn pool(&self, tokens: Tensor<2>) -> Tensor<2> {
        let (tokens, head, [heads, width]) = (self.post_layernorm.forward(tokens), &self.head, self.seekers.dims());
        let gathered = softmax(self.seekers.clone().matmul(tokens.clone().transpose()), 1).matmul(tokens);
        let values = gathered.reshape([heads, 1, width]).matmul(self.values.clone()).reshape([1, width]);
        let bias = head.in_proj.bias.iter().map(|bias| bias.val().narrow(0, 2 * width, width).reshape([1, width]));
        let pooled = head.out_proj.forward(bias.fold(values, |values, bias| values + bias));
        pooled.clone() + head.mlp.forward(head.layernorm.forward(pooled))
    }
}
