//! A transformer's layers, run by whichever engine suits the device.

use burn::tensor::Tensor;

use super::fused::{self, Matrix, Pass, Precision};
use super::transformer::Encoder;
use super::{GradientScales, GuidanceOptions, GuideSetup};
use crate::nn::{Engine, floats, to_vec};

/// Tokens are `[views, tokens, width]`.
pub enum EncoderEngine {
    Tensors(Encoder),
    Fused(Vec<fused::FusedLayer>),
}

impl EncoderEngine {
    pub fn new(encoder: Encoder, setup: &GuideSetup) -> Self {
        match setup.engine {
            Engine::Tensors => Self::Tensors(encoder.cast_to(setup.dtype())),
            Engine::Fused if setup.is_exact => Self::Fused(encoder.fuse(Precision::F32)),
            Engine::Fused => Self::Fused(encoder.fuse(Precision::quickest())),
        }
    }

    /// No gradient can be taken through this.
    pub fn forward(&self, tokens: Tensor<3>) -> Tensor<3> {
        match self {
            Self::Tensors(encoder) => encoder.forward(tokens, GradientScales::default()),
            Self::Fused(layers) => {
                let mut views = split(&tokens);
                let sizes = vec![1.0; tokens.dims()[1]];
                views.iter_mut().for_each(|view| layers.iter().for_each(|layer| drop(layer.forward(view, &sizes))));
                join(&views, &tokens)
            }
        }
    }

    /// Returns the `[views]` `losses` of the layers' output, and a surrogate loss that has the gradient of their sum
    /// with respect to `tokens`.
    pub fn forward_backward(
        &self,
        tokens: Tensor<3>,
        GuidanceOptions { flow, tokens: schedule, .. }: &GuidanceOptions,
        losses: impl Fn(Tensor<3>) -> Tensor<1>,
    ) -> (Tensor<1>, Tensor<1>) {
        let layers = match self {
            Self::Fused(layers) => layers,
            Self::Tensors(encoder) => {
                let losses = losses(encoder.forward(tokens, *flow));
                return (losses.clone().inner(), losses.sum());
            }
        };
        let mut views = split(&tokens);
        let pass = Pass::forward(layers, &mut views, schedule);
        let output = join(&views, &tokens).autodiff().require_grad();
        let losses = losses(output.clone());
        let mut gradients =
            split(&output.grad(&losses.clone().sum().backward()).expect("the loss depends on the output"));
        pass.backward(&mut gradients, *flow);
        (losses.inner(), (join(&gradients, &tokens) * tokens).sum())
    }
}

fn split(tokens: &Tensor<3>) -> Vec<Matrix> {
    let [_, count, width] = tokens.dims();
    to_vec(tokens.clone()).chunks(count * width).map(|view| Matrix::new(view, width)).collect()
}

fn join(views: &[Matrix], like: &Tensor<3>) -> Tensor<3> {
    floats(Vec::from_iter(views.iter().map(Matrix::to_vec)).concat(), like.dims(), &like.device().inner())
}
