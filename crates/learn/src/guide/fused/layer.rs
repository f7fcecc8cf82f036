//! One pre-norm transformer layer, forward and back.

use rayon::prelude::*;

use super::dense::Dense;
use super::lanes::{self, Gelu};
use super::matrix::Matrix;
use super::simd::Simd;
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
    heads: Vec<HeadActivations>,
    derivatives: Matrix,
}

struct NormActivations {
    standard: Matrix,
    factors: Vec<f32>,
}

struct HeadActivations {
    queries: Matrix,
    keys: Matrix,
    values: Matrix,
    probabilities: Matrix,
}

impl HeadActivations {
    fn values_backward(&self, gradient: &Matrix) -> Matrix {
        Matrix::product(self.probabilities.view().transposed(), gradient.view())
    }
}

/// Runs a loop over rows with the vector instructions of `simd`.
macro_rules! vectorised {
    ($simd:expr, $work:expr) => {
        $simd.run(
            #[inline(always)]
            || $work,
        )
    };
}

impl FusedLayer {
    /// `sizes` are how many patches each token stands for.
    pub fn forward(&self, tokens: &mut Matrix, sizes: &[f32]) -> Activations {
        let log_sizes = Vec::from_iter(sizes.iter().map(|size| size.ln()));
        let first = self.norm(tokens);
        let projected = self.qkv.forward(&first.standard);
        let (heads, gathered): (Vec<_>, Vec<_>) =
            (0..self.heads).into_par_iter().map(|head| self.head(&projected, head, &log_sizes)).unzip();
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
        let head_width = width / self.heads;
        let of_head = |index: usize| gathered.columns(index * head_width..(index + 1) * head_width);
        if flow.attention == 0.0 {
            let back = |(index, head): (usize, &HeadActivations)| head.values_backward(&of_head(index));
            let values = Matrix::joined(Vec::from_par_iter(heads.par_iter().enumerate().map(back)).iter());
            return self.norm_backward(gradient, &self.v_proj.backward(&values, width), &first);
        }
        let back = |(index, head)| self.head_backward(head, &of_head(index), flow);
        let heads: Vec<_> = heads.par_iter().enumerate().map(back).collect();
        let projected = Matrix::joined((0..3).flat_map(|third| heads.iter().map(move |head| &head[third])));
        self.norm_backward(gradient, &self.qkv.backward(&projected, width), &first);
    }

    fn head(&self, projected: &Matrix, head: usize, log_sizes: &[f32]) -> (HeadActivations, Matrix) {
        let head_width = projected.width() / (3 * self.heads);
        let starts = [0, 1, 2].map(|third| (third * self.heads + head) * head_width);
        let [queries, keys, values] = starts.map(|start| projected.columns(start..start + head_width));
        let mut probabilities = Matrix::product(queries.view(), keys.view().transposed());
        let temperature = (head_width as f32).sqrt();
        vectorised!(self.simd, {
            for row in probabilities.rows_mut() {
                row.iter_mut().zip(log_sizes).for_each(|(score, log_size)| *score += log_size * temperature);
                lanes::softmax(row, temperature.recip());
            }
        });
        let gathered = Matrix::product(probabilities.view(), values.view());
        (HeadActivations { queries, keys, values, probabilities }, gathered)
    }

    /// The gradients of the queries, keys and values.
    fn head_backward(&self, head: &HeadActivations, gradient: &Matrix, flow: GradientScales) -> [Matrix; 3] {
        let HeadActivations { queries, keys, values, probabilities } = head;
        let mut scores = Matrix::product(gradient.view(), values.view().transposed());
        vectorised!(self.simd, {
            for (row, probabilities) in scores.rows_mut().zip(probabilities.rows()) {
                lanes::softmax_backward(row, probabilities, flow.attention / (keys.width() as f32).sqrt());
            }
        });
        [
            Matrix::product(scores.view(), keys.view()),
            Matrix::product(scores.view().transposed(), queries.view()),
            head.values_backward(gradient),
        ]
    }

    fn norm(&self, tokens: &Matrix) -> NormActivations {
        let mut standard = Matrix::zeros(tokens.height(), tokens.width());
        let standardise = |(index, row): (usize, &mut [f32])| {
            row.copy_from_slice(tokens.row(index));
            vectorised!(self.simd, lanes::standardise(row, self.epsilon))
        };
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
