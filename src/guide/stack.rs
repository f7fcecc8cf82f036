//! A transformer's layers, run by whichever engine suits the device.

use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::fused::{self, Matrix, Precision};
use super::transformer::Encoder;
use crate::learn::{DeviceChoice, floats, inject, to_vec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// burn's operations, on any device.
    Tensors,
    Fused(Precision),
}

impl Engine {
    /// `device` is not `Auto`.
    pub fn suited(device: DeviceChoice, is_exact: bool) -> Self {
        match device {
            DeviceChoice::Cuda(_) | DeviceChoice::Mps => Self::Tensors,
            _ if is_exact => Self::Fused(Precision::Single),
            _ => Self::Fused(Precision::quickest()),
        }
    }
}

/// How much of the gradient goes back through two parts of each layer. All of it gives the true gradient.
///
/// The true one is mostly the model's own quirks. What passes along the skip connections is smoother, and means more to
/// other eyes (Wu et al., "Skip Connections Matter", 2020).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    pub mlp: f32,
    /// Through the choice of what to attend to.
    pub attention: f32,
}

impl Default for Flow {
    fn default() -> Self {
        Self { mlp: 1.0, attention: 1.0 }
    }
}

pub enum Stack {
    Tensors(Encoder),
    Fused(Vec<fused::Layer>),
}

impl Stack {
    pub fn new(encoder: Encoder, engine: Engine) -> Self {
        match engine {
            Engine::Tensors => Self::Tensors(encoder),
            Engine::Fused(precision) => Self::Fused(encoder.fuse(precision)),
        }
    }

    /// No gradient can be taken through this.
    pub fn forward(&self, tokens: Tensor<2>) -> Tensor<2> {
        match self {
            Self::Tensors(encoder) => encoder.forward(tokens, Flow::default()),
            Self::Fused(layers) => {
                let mut matrix = matrix(&tokens);
                layers.iter().for_each(|layer| drop(layer.forward(&mut matrix)));
                floats(matrix.to_vec(), tokens.dims(), &tokens.device())
            }
        }
    }

    /// The `loss` of the layers' output, and a number that has the same gradient with respect to `tokens`.
    pub fn learn(&self, tokens: Tensor<2>, flow: Flow, loss: impl Fn(Tensor<2>) -> Tensor<1>) -> (f32, Tensor<1>) {
        let layers = match self {
            Self::Fused(layers) => layers,
            Self::Tensors(encoder) => {
                let loss = loss(encoder.forward(tokens, flow));
                return (loss.clone().into_scalar(), loss);
            }
        };
        let mut values = matrix(&tokens);
        let traces = Vec::from_iter(layers.iter().map(|layer| layer.forward(&mut values)));
        let output = floats(values.to_vec(), tokens.dims(), &tokens.device()).require_grad();
        let loss = loss(output.clone());
        let mut gradient = matrix(&output.grad(&loss.backward()).expect("the loss depends on the output"));
        layers.iter().zip(traces).rev().for_each(|(layer, trace)| layer.backward(&mut gradient, trace, flow));
        (loss.into_scalar(), inject(tokens, gradient.to_vec()))
    }
}

pub fn matrix(tensor: &Tensor<2>) -> Matrix {
    Matrix::new(&to_vec(tensor.clone()), tensor.dims()[1])
}
