//! The pre-norm transformer of every tower of SigLIP and CLIP.
//!
//! Fields are named as transformers names them, so checkpoints load with little renaming.
//! Tensors are `[views, tokens, width]`.

use burn::module::{Module, Param};
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::tensor::activation::{gelu, sigmoid, softmax};
use burn::tensor::{DType, Device, Tensor};
use rayon::prelude::*;

use super::GradientScales;
use super::config::{Activation, EncoderConfig};
use super::fused::{self, Affine, Dense, Gelu, Matrix, Precision, Simd};
use super::weights::Cast;
use crate::nn::{constant, to_vec};

#[derive(Module, Debug, Default)]
pub struct Encoder {
    layers: Vec<EncoderLayer>,
}

impl Encoder {
    /// In one that `is_causal`, a token attends to none after it.
    pub fn new(config: &EncoderConfig, is_causal: bool, device: &Device) -> Self {
        Self { layers: (0..config.num_hidden_layers).map(|_| EncoderLayer::new(config, is_causal, device)).collect() }
    }

    /// Casts the linear layers. Norms and the residual stream stay `f32`.
    pub fn cast_to(self, dtype: DType) -> Self {
        let cast = |layer: EncoderLayer| EncoderLayer {
            self_attn: layer.self_attn.map(&mut Cast(dtype)),
            mlp: layer.mlp.map(&mut Cast(dtype)),
            ..layer
        };
        Self { layers: self.layers.into_iter().map(cast).collect() }
    }

    pub fn forward(&self, tokens: Tensor<3>, flow: GradientScales) -> Tensor<3> {
        self.layers.iter().fold(tokens, |tokens, layer| layer.forward(tokens, flow))
    }

    pub fn fuse(self, precision: Precision) -> Vec<fused::FusedLayer> {
        self.layers.into_par_iter().map(|layer| layer.fuse(precision)).collect()
    }
}

#[derive(Module, Debug)]
struct EncoderLayer {
    layer_norm1: LayerNorm,
    self_attn: SelfAttention,
    layer_norm2: LayerNorm,
    mlp: Mlp,
    epsilon: f64,
}

impl EncoderLayer {
    fn new(config: &EncoderConfig, is_causal: bool, device: &Device) -> Self {
        let [q_proj, k_proj, v_proj, out_proj] = [(); 4].map(|()| projection(config, device));
        Self {
            layer_norm1: norm(config, device),
            self_attn: SelfAttention { q_proj, k_proj, v_proj, out_proj, heads: config.num_attention_heads, is_causal },
            layer_norm2: norm(config, device),
            mlp: Mlp::new(config, device),
            epsilon: config.layer_norm_eps,
        }
    }

    fn forward(&self, tokens: Tensor<3>, flow: GradientScales) -> Tensor<3> {
        let dtype = self.mlp.fc1.weight.val().dtype();
        let attended = self.self_attn.forward(self.layer_norm1.forward(tokens.clone()).cast(dtype), flow);
        let tokens = tokens + attended.cast(DType::F32);
        let change = self.mlp.forward(self.layer_norm2.forward(tokens.clone()).cast(dtype));
        tokens + scale_gradient(change.cast(DType::F32), flow.mlp)
    }

    fn fuse(self, precision: Precision) -> fused::FusedLayer {
        let simd = Simd::best();
        let SelfAttention { q_proj, k_proj, v_proj, out_proj, heads, .. } = self.self_attn;
        let values = |parameter: &Param<Tensor<1>>| to_vec(parameter.val());
        let matrix = |weights: Tensor<2>| Matrix::new(&to_vec(weights.clone()), weights.dims()[1]);
        let dense = |layers: &[Linear], norm: Option<LayerNorm>| {
            let weights = Vec::from_iter(layers.iter().map(|layer| layer.weight.val()).map(matrix));
            let bias = layers.iter().flat_map(|layer| &layer.bias).flat_map(values).collect();
            let affine = Affine { weights: Matrix::joined(weights.iter()), bias };
            let folded = norm.into_iter().fold(affine, |affine, norm| {
                affine.after(&values(&norm.gamma), &Vec::from_iter(norm.beta.iter().flat_map(values)))
            });
            Dense::new(folded, precision, simd)
        };
        fused::FusedLayer {
            v_proj: dense(std::slice::from_ref(&v_proj), Some(self.layer_norm1.clone())),
            qkv: dense(&[q_proj, k_proj, v_proj], Some(self.layer_norm1)),
            out_proj: dense(&[out_proj], None),
            fc1: dense(&[self.mlp.fc1], Some(self.layer_norm2)),
            fc2: dense(&[self.mlp.fc2], None),
            heads,
            epsilon: self.epsilon as f32,
            gelu: self.mlp.activation.gated(),
            simd,
        }
    }
}

/// The same values, through which only a `share` of the gradient flows.
fn scale_gradient<const D: usize>(values: Tensor<D>, share: f32) -> Tensor<D> {
    if share == 1.0 { values } else { values.clone() * share + constant(values) * (1.0 - share) }
}

#[derive(Module, Debug)]
struct SelfAttention {
    q_proj: Linear,
    k_proj: Linear,
    v_proj: Linear,
    out_proj: Linear,
    heads: usize,
    is_causal: bool,
}

impl SelfAttention {
    /// It is written out because burn's own gives different answers on libtorch with and without autodiff.
    fn forward(&self, tokens: Tensor<3>, flow: GradientScales) -> Tensor<3> {
        let [views, count, width] = tokens.dims();
        let head_width = width / self.heads;
        let [queries, keys, values] = [&self.q_proj, &self.k_proj, &self.v_proj]
            .map(|layer| layer.forward(tokens.clone()).reshape([views, count, self.heads, head_width]).swap_dims(1, 2));
        let mut scores =
            scale_gradient((queries / (head_width as f32).sqrt()).matmul(keys.transpose()), flow.attention);
        if self.is_causal {
            let later = Tensor::<2>::full([count, count], -1e30, &tokens.device()).triu(1);
            scores = scores + later.unsqueeze();
        }
        self.out_proj.forward(softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([views, count, width]))
    }
}

#[derive(Module, Debug)]
pub struct Mlp {
    fc1: Linear,
    fc2: Linear,
    #[module(skip)]
    activation: Activation,
}

impl Mlp {
    pub fn new(config: &EncoderConfig, device: &Device) -> Self {
        Self {
            fc1: LinearConfig::new(config.hidden_size, config.intermediate_size).init(device),
            fc2: LinearConfig::new(config.intermediate_size, config.hidden_size).init(device),
            activation: config.hidden_act,
        }
    }

    pub fn forward(&self, tokens: Tensor<3>) -> Tensor<3> {
        self.fc2.forward(self.activation.apply(self.fc1.forward(tokens)))
    }
}

impl Activation {
    /// The sigmoid form of this activation. The exact GELU has none, and is within 5e-4 of the tanh one.
    fn gated(self) -> Gelu {
        match self {
            Self::Exact | Self::Tanh => Gelu::tanh(),
            Self::Quick => Gelu { linear: 1.702, cubic: 0.0 },
        }
    }

    fn apply(self, x: Tensor<3>) -> Tensor<3> {
        let Gelu { linear, cubic } = self.gated();
        match self {
            Self::Exact => gelu(x),
            // burn's own is one kernel each way, and is nearer to the tanh form than half precision can tell.
            Self::Tanh if x.dtype() != DType::F32 => gelu(x),
            Self::Tanh => x.clone() * sigmoid(x.clone() * (x.square() * cubic + linear)),
            Self::Quick => x.clone() * sigmoid(x * linear),
        }
    }
}

pub fn projection(config: &EncoderConfig, device: &Device) -> Linear {
    LinearConfig::new(config.hidden_size, config.hidden_size).init(device)
}

pub fn norm(config: &EncoderConfig, device: &Device) -> LayerNorm {
    LayerNormConfig::new(config.hidden_size).with_epsilon(config.layer_norm_eps).init(device)
}
