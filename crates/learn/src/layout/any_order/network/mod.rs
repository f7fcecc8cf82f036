//! The layout network: from the context of a place to a logit for every motif.

mod cache;
mod fused;
#[cfg(test)]
mod tests;

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};
use lancet_support::random::Rng;

pub use self::cache::LogitCache;
pub use self::fused::FusedLayout;
use super::LayoutConfig;
use super::context::{ContextFeatures, INPUTS, VOCABULARY};
use crate::motif::{QUAD_WIDTH, Quad, one_hot};
use crate::nn::layers::{linear, table};
use crate::nn::{floats, indexes};

/// The width of a motif's key.
const KEY_WIDTH: usize = 32;
/// The gate is one number against many, and is scaled up to be learned as fast as they are.
const GATE_SCALE: f32 = 4.0;

/// A motif is scored by its tokens and not by its code, so the codebook can change under a trained network.
#[derive(Module, Debug)]
pub struct LayoutNetwork {
    embedding: Param<Tensor<2>>,
    input: Linear,
    residual: Linear,
    /// A score for each token in each of the four cells.
    tokens: Linear,
    /// What is added for each cell in which a motif matches the place's mirror image. This is how symmetry is learned.
    gate: Linear,
    /// Scores of single cells cannot say "this motif or that, but no mixture". A query against keys can.
    query: Linear,
    key: [Linear; 2],
}

/// The motifs as the network scores them: `[QUAD_WIDTH + KEY_WIDTH, motifs]`.
pub struct MotifKeys(Tensor<2>);

impl LayoutNetwork {
    /// What checkpoints call it.
    pub const NAME: &str = "layout";

    pub fn new(&LayoutConfig { embedding, hidden, .. }: &LayoutConfig, rng: &mut Rng, device: &Device) -> Self {
        Self {
            embedding: table([VOCABULARY, embedding], rng, device),
            input: linear(INPUTS * embedding, hidden, rng, device),
            residual: linear(hidden, hidden, rng, device),
            tokens: linear(hidden, QUAD_WIDTH, rng, device),
            gate: linear(hidden, 1, rng, device),
            query: linear(hidden, KEY_WIDTH, rng, device),
            key: [linear(QUAD_WIDTH, 2 * KEY_WIDTH, rng, device), linear(2 * KEY_WIDTH, KEY_WIDTH, rng, device)],
        }
    }

    pub fn keys(&self, motifs: &[Quad]) -> MotifKeys {
        let cells = one_hot(motifs, &self.embedding.device());
        let whole = self.key[1].forward(relu(self.key[0].forward(cells.clone())));
        MotifKeys(Tensor::cat(vec![cells, whole], 1).transpose())
    }

    /// `[contexts, motifs]`. In training, `dropout` is a `[contexts, hidden]` mask for the hidden layer.
    pub fn logits(
        &self,
        contexts: &[ContextFeatures],
        MotifKeys(keys): &MotifKeys,
        dropout: Option<Tensor<2>>,
    ) -> Tensor<2> {
        let device = self.embedding.device();
        let inputs = indexes(contexts.iter().flat_map(|context| context.inputs.map(usize::from)), &device);
        let seen = self.embedding.val().select(0, inputs).reshape([contexts.len(), INPUTS * self.embedding.dims()[1]]);
        let hidden = dropout.into_iter().fold(relu(self.input.forward(seen)), |hidden, kept| hidden * kept);
        let hidden = hidden.clone() + relu(self.residual.forward(hidden));

        let symmetry_matches =
            Vec::from_iter(contexts.iter().flat_map(ContextFeatures::symmetry_matches)).into_flattened();
        let symmetry_matches = floats(symmetry_matches, [contexts.len(), QUAD_WIDTH], &device);
        let cells =
            self.tokens.forward(hidden.clone()) + self.gate.forward(hidden.clone()) * GATE_SCALE * symmetry_matches;
        Tensor::cat(vec![cells, self.query.forward(hidden)], 1).matmul(keys.clone())
    }
}
