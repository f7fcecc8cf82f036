//! The pre-norm transformer that both of SigLIP's towers use.
//!
//! Fields are named as transformers names them, so checkpoints load with little renaming.
//! Tensors are `[tokens, width]`: there is no batch axis.

use burn::module::Module;
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::tensor::activation::{sigmoid, softmax};
use burn::tensor::{Device, Tensor};

use super::config::EncoderConfig;

#[derive(Module, Debug)]
pub struct Encoder {
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn new(config: &EncoderConfig, device: &Device) -> Self {
        Self { layers: (0..config.num_hidden_layers).map(|_| Layer::new(config, device)).collect() }
    }

    pub fn forward(&self, tokens: Tensor<2>) -> Tensor<2> {
        self.layers.iter().fold(tokens, |tokens, layer| layer.forward(tokens))
    }
}

#[derive(Module, Debug)]
struct Layer {
    layer_norm1: LayerNorm,
    self_attn: SelfAttention,
    layer_norm2: LayerNorm,
    mlp: Mlp,
}

impl Layer {
    fn new(config: &EncoderConfig, device: &Device) -> Self {
        let [q_proj, k_proj, v_proj, out_proj] = [(); 4].map(|()| projection(config, device));
        Self {
            layer_norm1: norm(config, device),
            self_attn: SelfAttention { q_proj, k_proj, v_proj, out_proj, heads: config.num_attention_heads },
            layer_norm2: norm(config, device),
            mlp: Mlp::new(config, device),
        }
    }

    fn forward(&self, tokens: Tensor<2>) -> Tensor<2> {
        let tokens = tokens.clone() + self.self_attn.forward(self.layer_norm1.forward(tokens));
        tokens.clone() + self.mlp.forward(self.layer_norm2.forward(tokens))
    }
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
    fn forward(&self, tokens: Tensor<2>) -> Tensor<2> {
        let projected = [&self.q_proj, &self.k_proj, &self.v_proj].map(|layer| layer.forward(tokens.clone()));
        self.out_proj.forward(attend(projected, self.heads))
    }
}

/// Attention over queries, keys and values. It is written out because burn's own gives
/// different answers on libtorch with and without autodiff.
pub fn attend(inputs: [Tensor<2>; 3], heads: usize) -> Tensor<2> {
    let [count, width] = inputs[0].dims();
    // [tokens, width] to [heads, tokens, width / heads]
    let [queries, keys, values] = inputs.map(|input| {
        let [tokens, _] = input.dims();
        input.reshape([tokens, heads, width / heads]).swap_dims(0, 1)
    });
    let scores = (queries / ((width / heads) as f32).sqrt()).matmul(keys.transpose());
    softmax(scores, 2).matmul(values).swap_dims(0, 1).reshape([count, width])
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

/// The tanh form of GELU, rewritten by `(1 + tanh u) / 2 = sigmoid 2u` into fewer operations.
fn gelu(x: Tensor<2>) -> Tensor<2> {
    let scale = 2.0 * std::f32::consts::FRAC_2_PI.sqrt();
    let factor = x.clone() * x.clone() * (0.044715 * scale) + scale;
    x.clone() * sigmoid(x * factor)
}

pub fn projection(config: &EncoderConfig, device: &Device) -> Linear {
    LinearConfig::new(config.hidden_size, config.hidden_size).init(device)
}

pub fn norm(config: &EncoderConfig, device: &Device) -> LayerNorm {
    LayerNormConfig::new(config.hidden_size).with_epsilon(config.layer_norm_eps).init(device)
}
