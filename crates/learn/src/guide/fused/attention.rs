//! One head of attention, forward and back.
//!
//! Its scores have a row for each key and a column for each query. Then the softmax runs down the columns, sixteen at a
//! time, and no product needs the keys or the values transposed, of which there may be many more than queries.

use super::lanes;
use super::matrix::Matrix;
use super::simd::{Simd, Strided, vectorised};

/// A row of each for every token that a head attends to.
pub struct KeyValues {
    pub keys: Matrix,
    pub values: Matrix,
}

impl KeyValues {
    /// Those of `head`, from the queries, keys and values of all `heads` side by side, and then some `rows` of `cached`.
    pub fn new(projected: &Matrix, head: usize, heads: usize, cached: Option<(&Self, &[usize])>) -> Self {
        let width = projected.width() / (3 * heads);
        let stacked = |third: usize, of_cached: fn(&Self) -> &Matrix| {
            let own = projected.rows().map(|row| &row[(third * heads + head) * width..][..width]);
            let more =
                cached.iter().flat_map(|&(cached, rows)| rows.iter().map(move |&row| of_cached(cached).row(row)));
            Matrix::from_rows(&Vec::from_iter(own.chain(more)))
        };
        Self { keys: stacked(1, |cached| &cached.keys), values: stacked(2, |cached| &cached.values) }
    }
}

/// What the backward pass needs from the forward pass.
pub struct Head {
    queries: Matrix,
    /// The first are those of the queries' own tokens. No others get a gradient.
    pub attended: KeyValues,
    /// `[keys, queries]`
    probabilities: Matrix,
}

impl Head {
    /// Also returns what each query gathered. `biases` are added to the scores of the first keys.
    pub fn forward(queries: Matrix, attended: KeyValues, biases: &[f32], simd: Simd) -> (Self, Matrix) {
        let mut probabilities = Matrix::product(attended.keys.view(), queries.transposed().view());
        let temperature = (queries.width() as f32).sqrt();
        let stride = probabilities.stride();
        vectorised!(simd, {
            for (row, bias) in probabilities.rows_mut().zip(biases).filter(|&(_, &bias)| bias != 0.0) {
                row.iter_mut().for_each(|score| *score += bias * temperature);
            }
            lanes::softmax_columns(probabilities.padded_mut(), stride, temperature.recip());
        });
        let gathered = Matrix::product(probabilities.view().transposed(), attended.values.view());
        (Self { queries, attended, probabilities }, gathered)
    }

    /// The gradients of the queries, keys and values. Those of the first two are multiplied by `flow`.
    pub fn backward(&self, gradient: &Matrix, flow: f32, simd: Simd) -> [Matrix; 3] {
        let Self { queries, attended: KeyValues { keys, values }, probabilities } = self;
        let mut scores = Matrix::product(values.view(), gradient.transposed().view());
        let scale = flow / (queries.width() as f32).sqrt();
        let stride = scores.stride();
        vectorised!(simd, lanes::softmax_columns_backward(scores.padded_mut(), probabilities.padded(), stride, scale));
        [
            Matrix::product(scores.view().transposed(), keys.view()),
            Matrix::product(self.own_rows(&scores), queries.view()),
            self.values_backward(gradient),
        ]
    }

    pub fn values_backward(&self, gradient: &Matrix) -> Matrix {
        Matrix::product(self.own_rows(&self.probabilities), gradient.view())
    }

    /// The rows of `scores` whose keys are not cached.
    fn own_rows<'a>(&self, scores: &'a Matrix) -> Strided<'a> {
        Strided { shape: [self.queries.height(); 2], ..scores.view() }
    }
}
