//! The layout network as a sampler runs it: on the CPU, whichever device its weights came from.
//!
//! Its inputs and the cells of a motif each take one of a few values, so its two largest products become sums of what
//! is looked up. That leaves about a third of the arithmetic.

use burn::nn::Linear;
use lancet_parts::Token;

use super::{GATE_SCALE, KEY_WIDTH, LayoutNetwork, MotifKeys};
use crate::guide::fused::{Affine, Matrix, Simd};
use crate::layout::any_order::context::{ContextFeatures, INPUTS, values_of};
use crate::motif::{QUAD_WIDTH, Quad};
use crate::nn::to_vec;

pub struct FusedLayout {
    inputs: Vec<InputTable>,
    input_bias: Vec<f32>,
    residual: Affine,
    /// The tokens' scores, the query and the gate, side by side.
    outputs: Affine,
    /// `[KEY_WIDTH, motifs]`
    keys: Matrix,
    motifs: Vec<Quad>,
    simd: Simd,
}

/// What one input adds to the hidden layer.
struct InputTable {
    least_value: usize,
    /// `[values, hidden]`
    terms: Matrix,
}

impl FusedLayout {
    pub fn new(network: &LayoutNetwork, motifs: &[Quad]) -> Self {
        let LayoutNetwork { embedding, input, residual, tokens, gate, query, .. } = network;
        let [_, width] = embedding.dims();
        let embeddings = to_vec(embedding.val());
        let input_weights = to_vec(input.weight.val());
        let hidden = input_weights.len() / (INPUTS * width);
        let table = |(index, weights): (usize, &[f32])| {
            let values = values_of(index);
            let embedded = Matrix::new(&embeddings[values.start * width..values.end * width], width);
            let terms = Matrix::product(embedded.view(), Matrix::new(weights, hidden).view());
            InputTable { least_value: values.start, terms }
        };
        let MotifKeys(keys) = network.keys(motifs);
        Self {
            inputs: input_weights.chunks(width * hidden).enumerate().map(table).collect(),
            input_bias: bias(input),
            residual: side_by_side(&[residual]),
            outputs: side_by_side(&[tokens, query, gate]),
            keys: Matrix::new(&to_vec(keys)[QUAD_WIDTH * motifs.len()..], motifs.len()),
            motifs: motifs.into(),
            simd: Simd::best(),
        }
    }

    /// As [`LayoutNetwork::logits`], for at least one context.
    pub fn logits(&self, contexts: &[ContextFeatures]) -> Matrix {
        self.simd.run(
            #[inline(always)]
            || self.scores(contexts, &self.hidden(contexts)),
        )
    }

    /// `[contexts, hidden]`
    #[inline(always)]
    fn hidden(&self, contexts: &[ContextFeatures]) -> Matrix {
        let mut hidden = Matrix::zeros(contexts.len(), self.input_bias.len());
        for (row, context) in hidden.rows_mut().zip(contexts) {
            for (table, value) in self.inputs.iter().zip(context.inputs) {
                add(row, table.terms.row(usize::from(value) - table.least_value));
            }
            for (value, bias) in row.iter_mut().zip(&self.input_bias) {
                *value = (*value + bias).max(0.0);
            }
        }
        let residual = Matrix::product(hidden.view(), self.residual.weights.view());
        for (row, residual) in hidden.rows_mut().zip(residual.rows()) {
            for ((value, residual), bias) in row.iter_mut().zip(residual).zip(&self.residual.bias) {
                *value += (residual + bias).max(0.0);
            }
        }
        hidden
    }

    /// `[contexts, motifs]`
    #[inline(always)]
    fn scores(&self, contexts: &[ContextFeatures], hidden: &Matrix) -> Matrix {
        const GATE: usize = QUAD_WIDTH + KEY_WIDTH;
        let mut outputs = Matrix::product(hidden.view(), self.outputs.weights.view());
        for row in outputs.rows_mut() {
            add(row, &self.outputs.bias);
        }
        let mut logits = Matrix::product(outputs.columns(QUAD_WIDTH..GATE).view(), self.keys.view());
        for ((logits, outputs), context) in logits.rows_mut().zip(outputs.rows()).zip(contexts) {
            let mut cells: [[f32; Token::COUNT]; 4] = context.symmetry_matches();
            for (score, own) in cells.as_flattened_mut().iter_mut().zip(outputs) {
                *score = own + outputs[GATE] * GATE_SCALE * *score;
            }
            for (logit, motif) in logits.iter_mut().zip(&self.motifs) {
                let score = |cell: usize| cells[cell][usize::from(motif[cell])];
                *logit += (score(0) + score(1)) + (score(2) + score(3));
            }
        }
        logits
    }
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

fn bias(layer: &Linear) -> Vec<f32> {
    layer.bias.as_ref().map_or_else(|| vec![0.0; layer.weight.dims()[1]], |bias| to_vec(bias.val()))
}

/// One layer that gives the outputs of all of `layers`.
fn side_by_side(layers: &[&Linear]) -> Affine {
    let weights = |layer: &&Linear| Matrix::new(&to_vec(layer.weight.val()), layer.weight.dims()[1]);
    Affine {
        weights: Matrix::joined(Vec::from_iter(layers.iter().map(weights)).iter()),
        bias: layers.iter().copied().flat_map(bias).collect(),
    }
}
