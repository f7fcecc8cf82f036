//! One pre-norm transformer layer, forward and back.

use rayon::prelude::*;

use super::attention::{Head, KeyValues};
use super::dense::Dense;
use super::lanes::{self, Gelu};
use super::matrix::Matrix;
use super::simd::{Simd, vectorised};
use crate::guide::GradientScales;

/// The gain and shift of each layer norm are folded into the layer after it.
pub struct FusedLayer {
    /// The queries, keys and values, side by side.
    pub qkv: Dense,
    /// The values alone, for a gradient that does not flow through the attention scores.
    pub v_proj: Dense,
    pub out_proj: Dense,
    pub fc1: Dense,
    pub fc2: Dense,
    pub heads: usize,
    pub epsilon: f32,
    pub gelu: Gelu,
    pub simd: Simd,
}

/// What the backward pass needs from the forward pass.
pub struct Activations {
    norms: [NormActivations; 2],
    heads: Vec<Head>,
    derivatives: Matrix,
}

struct NormActivations {
    standard: Matrix,
    factors: Vec<f32>,
}

impl Activations {
    /// For each head.
    pub fn into_key_values(self) -> Vec<KeyValues> {
        self.heads.into_iter().map(|head| head.attended).collect()
    }
}

impl FusedLayer {
    /// `sizes` are how many patches each token stands for. Tokens also attend to some rows of what is `cached` for each
    /// head.
    pub fn forward(&self, tokens: &mut Matrix, sizes: &[f32], cached: Option<(&[KeyValues], &[usize])>) -> Activations {
        let log_sizes = Vec::from_iter(sizes.iter().map(|size| size.ln()));
        let first = self.norm(tokens);
        let projected = self.qkv.forward(&first.standard);
        let attend = |head: usize| {
            let attended = KeyValues::new(&projected, head, self.heads, cached.map(|(all, rows)| (&all[head], rows)));
            Head::forward(self.of_head(&projected, head, tokens.width()), attended, &log_sizes, self.simd)
        };
        let (heads, gathered): (Vec<_>, Vec<_>) = (0..self.heads).into_par_iter().map(attend).unzip();
        self.add(tokens, &self.out_proj.forward(&Matrix::joined(gathered.iter())));

        let second = self.norm(tokens);
        let mut hidden = self.fc1.forward(&second.standard);
        let mut derivatives = Matrix::zeros(hidden.height(), hidden.width());
        let rows = hidden.par_rows_mut().zip(derivatives.par_rows_mut());
        rows.for_each(|((_, row), (_, derivatives))| vectorised!(self.simd, self.gelu.apply(row, derivatives)));
        self.add(tokens, &self.fc2.forward(&hidden));
        Activations { norms: [first, second], heads, derivatives }
    }

    /// Turns the `gradient` of its outputs into that of its inputs.
    pub fn backward(
        &self,
        gradient: &mut Matrix,
        Activations { norms: [first, second], heads, derivatives }: Activations,
        flow: GradientScales,
    ) {
        let width = gradient.width();
        let mut hidden = self.fc2.backward(gradient, derivatives.width());
        hidden.par_rows_mut().for_each(|(index, row)| {
            vectorised!(
                self.simd,
                row.iter_mut()
                    .zip(derivatives.row(index))
                    .for_each(|(value, derivative)| *value *= derivative * flow.mlp)
            );
        });
        self.norm_backward(gradient, &self.fc1.backward(&hidden, width), &second);

        let gathered = self.out_proj.backward(gradient, width);
        let of_head = |index: usize| self.of_head(&gathered, index, width);
        if flow.attention == 0.0 {
            let back = |(index, head): (usize, &Head)| head.values_backward(&of_head(index));
            let values = Matrix::joined(Vec::from_par_iter(heads.par_iter().enumerate().map(back)).iter());
            return self.norm_backward(gradient, &self.v_proj.backward(&values, width), &first);
        }
        let back = |(index, head): (usize, &Head)| head.backward(&of_head(index), flow.attention, self.simd);
        let heads: Vec<_> = heads.par_iter().enumerate().map(back).collect();
        let projected = Matrix::joined((0..3).flat_map(|third| heads.iter().map(move |head| &head[third])));
        self.norm_backward(gradient, &self.qkv.backward(&projected, width), &first);
    }

    /// A head's share of the first `width` columns.
    fn of_head(&self, matrix: &Matrix, head: usize, width: usize) -> Matrix {
        let head_width = width / self.heads;
        matrix.columns(head * head_width..(head + 1) * head_width)
    }

    fn norm(&self, tokens: &Matrix) -> NormActivations {
        let mut standard = tokens.clone();
        let standardise = |(_, row): (usize, &mut [f32])| vectorised!(self.simd, lanes::standardise(row, self.epsilon));
        let factors = standard.par_rows_mut().map(standardise).collect();
        NormActivations { standard, factors }
    }

    fn norm_backward(
        &self,
        total: &mut Matrix,
        gradient: &Matrix,
        NormActivations { standard, factors }: &NormActivations,
    ) {
        total.par_rows_mut().for_each(|(index, total)| {
            vectorised!(
                self.simd,
                lanes::standardise_backward(total, gradient.row(index), standard.row(index), factors[index])
            );
        });
    }

    fn add(&self, tokens: &mut Matrix, change: &Matrix) {
        tokens.par_rows_mut().for_each(|(index, row)| {
            vectorised!(self.simd, row.iter_mut().zip(change.row(index)).for_each(|(value, change)| *value += change));
        });
    }
}
