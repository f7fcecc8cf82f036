//! The pre-norm transformer of every tower of SigLIP and CLIP.
//!
//! Fields are named as transformers names them, so checkpoints load with little renaming.
//! Tensors are `[views, tokens, width]`.

use burn::module::{Module, Param};
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::tensor::activation::{gelu, sigmoid, softmax};
use burn::tensor::{DType, Device, Int, Tensor};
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

    /// Each view also attends to its `[views, tokens]` rows of what is `cached` for each layer.
    pub fn forward(
        &self,
        tokens: Tensor<3>,
        flow: GradientScales,
        cached: Option<(&[KeyValues], Tensor<2, Int>)>,
    ) -> Tensor<3> {
        self.layers.iter().enumerate().fold(tokens, |tokens, (index, layer)| {
            layer.forward(tokens, flow, cached.as_ref().map(|(cache, rows)| cache[index].select(rows))).0
        })
    }

    /// Those of one view, for each layer.
    pub fn key_values(&self, mut tokens: Tensor<3>) -> Vec<KeyValues> {
        let through = |layer: &EncoderLayer| {
            let attended;
            (tokens, attended) = layer.forward(tokens.clone(), GradientScales::default(), None);
            attended
        };
        self.layers.iter().map(through).collect()
    }

    pub fn fuse(self, precision: Precision) -> Vec<fused::FusedLayer> {
        self.layers.into_par_iter().map(|layer| layer.fuse(precision)).collect()
    }
}

/// The keys and the values that a layer attends to.
pub struct KeyValues([Tensor<3>; 2]);

impl KeyValues {
    /// From those of one view to some `[views, tokens]` `rows` of them.
    fn select(&self, rows: &Tensor<2, Int>) -> Self {
        let [views, count] = rows.dims();
        Self(self.0.clone().map(|all| {
            let [.., width] = all.dims();
            all.select(1, rows.clone().reshape([-1])).reshape([views, count, width])
        }))
    }

    fn followed_by(self, Self([more_keys, more_values]): Self) -> Self {
        let Self([keys, values]) = self;
        Self([Tensor::cat(vec![keys, more_keys], 1), Tensor::cat(vec![values, more_values], 1)])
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

    fn forward(&self, tokens: Tensor<3>, flow: GradientScales, cached: Option<KeyValues>) -> (Tensor<3>, KeyValues) {
        let dtype = self.mlp.fc1.weight.val().dtype();
        let (gathered, attended) =
            self.self_attn.forward(self.layer_norm1.forward(tokens.clone()).cast(dtype), flow, cached);
        let tokens = tokens + gathered.cast(DType::F32);
        let change = self.mlp.forward(self.layer_norm2.forward(tokens.clone()).cast(dtype));
        (tokens + scale_gradient(change.cast(DType::F32), flow.mlp), attended)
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
    fn forward(&self, tokens: Tensor<3>, flow: GradientScales, cached: Option<KeyValues>) -> (Tensor<3>, KeyValues) {
        let [views, count, width] = tokens.dims();
        let head_width = width / self.heads;
        let own = KeyValues([&self.k_proj, &self.v_proj].map(|layer| layer.forward(tokens.clone())));
        let attended = cached.into_iter().fold(own, KeyValues::followed_by);
        let by_head = |all: Tensor<3>| {
            let [_, count, _] = all.dims();
            all.reshape([views, count, self.heads, head_width]).swap_dims(1, 2)
        };
        let queries = by_head(self.q_proj.forward(tokens.clone()));
        let [keys, values] = attended.0.clone().map(by_head);
        let mut scores =
            scale_gradient((queries / (head_width as f32).sqrt()).matmul(keys.transpose()), flow.attention);
        if self.is_causal {
            let later = Tensor::<2>::full([count, count], -1e30, &tokens.device()).triu(1);
            scores = scores + later.unsqueeze();
        }
        let gathered = softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([views, count, width]);
        (self.out_proj.forward(gathered), attended)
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
