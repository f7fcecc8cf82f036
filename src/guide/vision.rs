//! SigLIP's image tower: a vision transformer, pooled by attention.

use burn::module::{Module, Param};
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::{Embedding, EmbeddingConfig, Initializer, LayerNorm, Linear, LinearConfig};
use burn::tensor::module::linear;
use burn::tensor::{Device, Tensor};

use super::config::VisionConfig;
use super::transformer::{Encoder, Mlp, attend, norm, projection};

#[derive(Module, Debug)]
pub struct VisionTower {
    patch_embedding: Conv2d,
    position_embedding: Embedding,
    encoder: Encoder,
    post_layernorm: LayerNorm,
    head: Pool,
}

impl VisionTower {
    pub fn new(config: &VisionConfig, device: &Device) -> Self {
        let VisionConfig { encoder, image_size, patch_size } = config;
        let width = encoder.hidden_size;
        Self {
            patch_embedding: Conv2dConfig::new([3, width], [*patch_size; 2]).init(device),
            position_embedding: EmbeddingConfig::new((image_size / patch_size).pow(2), width).init(device),
            encoder: Encoder::new(encoder, device),
            post_layernorm: norm(encoder, device),
            head: Pool {
                probe: Initializer::Ones.init([1, 1, width], device),
                in_proj: LinearConfig::new(width, 3 * width).init(device),
                out_proj: projection(encoder, device),
                layernorm: norm(encoder, device),
                mlp: Mlp::new(encoder, device),
                heads: encoder.num_attention_heads,
            },
        }
    }

    /// The `[1, width]` embedding of a `[3, side, side]` image with values from -1 to 1.
    pub fn embed(&self, image: Tensor<3>) -> Tensor<2> {
        let tokens = self.embed_patches(image) + self.position_embedding.weight.val();
        self.head.forward(self.post_layernorm.forward(self.encoder.forward(tokens)))
    }

    /// Patches do not overlap, so the convolution is one matrix product.
    fn embed_patches(&self, image: Tensor<3>) -> Tensor<2> {
        let kernel = self.patch_embedding.weight.val();
        let [width, _, patch, _] = kernel.dims();
        let across = image.dims()[1] / patch;
        let patches = image
            .narrow(1, 0, across * patch)
            .narrow(2, 0, across * patch)
            .reshape([3, across, patch, across, patch])
            .permute([1, 3, 0, 2, 4])
            .reshape([across * across, 3 * patch * patch]);
        let bias = self.patch_embedding.bias.as_ref().map(Param::val);
        linear(patches, kernel.reshape([width, 3 * patch * patch]).transpose(), bias)
    }
}

/// One learned query attends to every patch.
#[derive(Module, Debug)]
struct Pool {
    probe: Param<Tensor<3>>,
    /// The query, key and value projections, side by side.
    in_proj: Linear,
    out_proj: Linear,
    layernorm: LayerNorm,
    mlp: Mlp,
    heads: usize,
}

impl Pool {
    fn forward(&self, patches: Tensor<2>) -> Tensor<2> {
        let [_, width] = patches.dims();
        let query = self.in_proj.forward(self.probe.val().reshape([1, width])).narrow(1, 0, width);
        let projected = self.in_proj.forward(patches);
        let [keys, values] = [1, 2].map(|third| projected.clone().narrow(1, third * width, width));
        let pooled = self.out_proj.forward(attend([query, keys, values], self.heads));
        pooled.clone() + self.mlp.forward(self.layernorm.forward(pooled))
    }
}
