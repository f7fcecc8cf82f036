//! A transformer's layers, run by whichever engine suits the device.

use std::sync::OnceLock;

use burn::tensor::{Int, Tensor};

use super::fused::{FusedLayer, KvCache, Matrix, Pass, Precision};
use super::transformer::{Encoder, KeyValues};
use super::{GradientScales, GuidanceOptions, GuideSetup};
use crate::nn::{Engine, floats, to_indexes, to_vec};

/// Tokens are `[views, tokens, width]`. Each engine keeps the keys and values of its [`Backdrop`] in its own form.
pub enum EncoderEngine {
    Tensors(Encoder, OnceLock<Vec<KeyValues>>),
    Fused(Vec<FusedLayer>, OnceLock<KvCache>),
}

/// An empty picture, whose patches stand in for those that were left out.
///
/// A vision transformer that is shown the subject's patches alone sees something else than in the whole picture. The
/// background's keys and values put most of that right, and they need to be computed only once.
pub struct Backdrop<'a> {
    /// Makes its tokens, the first time that an engine needs them.
    pub tokens: &'a dyn Fn() -> Tensor<3>,
    /// `[views, tokens]`: those that each view attends to.
    pub rows: Tensor<2, Int>,
}

impl EncoderEngine {
    pub fn new(encoder: Encoder, setup: &GuideSetup) -> Self {
        match setup.engine {
            Engine::Tensors => Self::Tensors(encoder.cast_to(setup.dtype()), OnceLock::new()),
            Engine::Fused if setup.is_exact => Self::Fused(encoder.fuse(Precision::F32), OnceLock::new()),
            Engine::Fused => Self::Fused(encoder.fuse(Precision::quickest()), OnceLock::new()),
        }
    }

    /// No gradient can be taken through this.
    pub fn forward(&self, tokens: Tensor<3>) -> Tensor<3> {
        match self {
            Self::Tensors(encoder, _) => encoder.forward(tokens, GradientScales::default(), None),
            Self::Fused(layers, _) => {
                let mut views = split(&tokens);
                let sizes = vec![1.0; tokens.dims()[1]];
                for view in &mut views {
                    layers.iter().for_each(|layer| drop(layer.forward(view, &sizes, None)));
                }
                join(&views, &tokens)
            }
        }
    }

    /// Returns the `[views]` `losses` of the layers' output, and a surrogate loss that has the gradient of their sum
    /// with respect to `tokens`.
    pub fn forward_backward(
        &self,
        tokens: Tensor<3>,
        backdrop: Option<Backdrop>,
        GuidanceOptions { flow, tokens: schedule, .. }: &GuidanceOptions,
        losses: impl Fn(Tensor<3>) -> Tensor<1>,
    ) -> (Tensor<1>, Tensor<1>) {
        let (layers, cache) = match self {
            Self::Fused(layers, cache) => (layers, cache),
            Self::Tensors(encoder, cache) => {
                let cached = backdrop
                    .map(|Backdrop { tokens, rows }| (&cache.get_or_init(|| encoder.key_values(tokens()))[..], rows));
                let losses = losses(encoder.forward(tokens, *flow, cached));
                return (losses.clone().inner(), losses.sum());
            }
        };
        let mut views = split(&tokens);
        let cached = backdrop.map(|Backdrop { tokens, rows }| {
            (cache.get_or_init(|| KvCache::new(layers, split(&tokens()).remove(0))), to_indexes(rows.reshape([-1])))
        });
        let pass =
            Pass::forward(layers, &mut views, schedule, cached.as_ref().map(|(cache, rows)| (*cache, &rows[..])));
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
