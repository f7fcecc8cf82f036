//! The pre-norm transformer that both of SigLIP's towers use.
//!
//! Fields are named as transformers names them, so checkpoints load with little renaming.
//! Tensors are `[tokens, width]`: there is no batch axis.

use burn::module::{Module, Param};
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::tensor::activation::{sigmoid, softmax};
use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use super::Flow;
use super::config::EncoderConfig;
use super::fused::{self, Affine, Dense, Gelu, Precision, Simd};
use super::stack::matrix;
use crate::learn::{constant, to_vec};

#[derive(Module, Debug, Default)]
pub struct Encoder {
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn new(config: &EncoderConfig, device: &Device) -> Self {
        Self { layers: (0..config.num_hidden_layers).map(|_| Layer::new(config, device)).collect() }
    }

    pub fn forward(&self, tokens: Tensor<2>, flow: Flow) -> Tensor<2> {
        self.layers.iter().fold(tokens, |tokens, layer| layer.forward(tokens, flow))
    }

    pub fn fuse(self, precision: Precision) -> Vec<fused::Layer> {
        self.layers.into_par_iter().map(|layer| layer.fuse(precision)).collect()
    }
}

#[derive(Module, Debug)]
struct Layer {
    layer_norm1: LayerNorm,
    self_attn: SelfAttention,
    layer_norm2: LayerNorm,
    mlp: Mlp,
    epsilon: f64,
}

impl Layer {
    fn new(config: &EncoderConfig, device: &Device) -> Self {
        let [q_proj, k_proj, v_proj, out_proj] = [(); 4].map(|()| projection(config, device));
        Self {
            layer_norm1: norm(config, device),
            self_attn: SelfAttention { q_proj, k_proj, v_proj, out_proj, heads: config.num_attention_heads },
            layer_norm2: norm(config, device),
            mlp: Mlp::new(config, device),
            epsilon: config.layer_norm_eps,
        }
    }

    fn forward(&self, tokens: Tensor<2>, flow: Flow) -> Tensor<2> {
        let tokens = tokens.clone() + self.self_attn.forward(self.layer_norm1.forward(tokens), flow);
        tokens.clone() + throttle(self.mlp.forward(self.layer_norm2.forward(tokens)), flow.mlp)
    }

    fn fuse(self, precision: Precision) -> fused::Layer {
        let (simd, SelfAttention { q_proj, k_proj, v_proj, out_proj, heads }) = (Simd::best(), self.self_attn);
        let values = |parameter: &Param<Tensor<1>>| to_vec(parameter.val());
        let dense = |layers: &[Linear], norm: Option<LayerNorm>| {
            let weights = Vec::from_iter(layers.iter().map(|layer| matrix(&layer.weight.val())));
            let bias = layers.iter().flat_map(|layer| &layer.bias).flat_map(values).collect();
            let affine = Affine { weights: fused::Matrix::joined(weights.iter()), bias };
            let folded = norm.into_iter().fold(affine, |affine, norm| {
                affine.after(&values(&norm.gamma), &Vec::from_iter(norm.beta.iter().flat_map(values)))
            });
            Dense::new(folded, precision, simd)
        };
        fused::Layer {
            attend: dense(&[q_proj, k_proj, v_proj], Some(self.layer_norm1)),
            merge: dense(&[out_proj], None),
            widen: dense(&[self.mlp.fc1], Some(self.layer_norm2)),
            narrow: dense(&[self.mlp.fc2], None),
            heads,
            epsilon: self.epsilon as f32,
            gelu: Gelu::tanh(),
            simd,
        }
    }
}

/// The same values, through which only a `share` of the gradient flows.
fn throttle<const D: usize>(values: Tensor<D>, share: f32) -> Tensor<D> {
    if share == 1.0 { values } else { values.clone() * share + constant(values) * (1.0 - share) }
}

#[derive(Module, Debug)]
struct SelfAttention {
    q_proj: Linear,
    k_proj: Linear,
    v_proj: Linear,
    out_proj: Linear,
    heads: usize,
}

impl SelfAttention {
    /// It is written out because burn's own gives different answers on libtorch with and without autodiff.
    fn forward(&self, tokens: Tensor<2>, flow: Flow) -> Tensor<2> {
        let [count, width] = tokens.dims();
        let part = width / self.heads;
        let [queries, keys, values] = [&self.q_proj, &self.k_proj, &self.v_proj]
            .map(|layer| layer.forward(tokens.clone()).reshape([count, self.heads, part]).swap_dims(0, 1));
        let scores = throttle((queries / (part as f32).sqrt()).matmul(keys.transpose()), flow.attention);
        self.out_proj.forward(softmax(scores, 2).matmul(values).swap_dims(0, 1).reshape([count, width]))
    }
}

#[derive(Module, Debug)]
pub struct Mlp {
    fc1: Linear,
    fc2: Linear,
}

impl Mlp {
    pub fn new(config: &EncoderConfig, device: &Device) -> Self {
        Self {
            fc1: LinearConfig::new(config.hidden_size, config.intermediate_size).init(device),
            fc2: LinearConfig::new(config.intermediate_size, config.hidden_size).init(device),
        }
    }

    pub fn forward(&self, tokens: Tensor<2>) -> Tensor<2> {
        self.fc2.forward(gelu(self.fc1.forward(tokens)))
    }
}

fn gelu(x: Tensor<2>) -> Tensor<2> {
    let Gelu { linear, cubic } = Gelu::tanh();
    let factor = x.clone() * x.clone() * cubic + linear;
    x.clone() * sigmoid(x * factor)
}

pub fn projection(config: &EncoderConfig, device: &Device) -> Linear {
    LinearConfig::new(config.hidden_size, config.hidden_size).init(device)
}

pub fn norm(config: &EncoderConfig, device: &Device) -> LayerNorm {
    LayerNormConfig::new(config.hidden_size).with_epsilon(config.layer_norm_eps).init(device)
}
