//! Arithmetic on rows, written so that the compiler turns it into vector instructions.
//!
//! Everything is inlined, and so takes the instructions of the [`Simd::run`](super::simd::Simd::run) round it.

use std::array::from_fn;
use std::f32::consts::{FRAC_2_PI, LN_2, LOG2_E};
use std::hint::black_box;

pub const LANES: usize = 16;
/// Adding this to a small number leaves the nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Folds `term` of each pair in sixteen separate lanes. The compiler may not reorder a single sum.
#[inline(always)]
fn fold(a: &[f32], b: &[f32], start: f32, term: impl Fn(f32, f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (a, a_rest) = a.as_chunks::<LANES>();
    let (b, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(a[lane], b[lane]));
        }
    }
    // Without this, the final reduction leads the compiler to use narrow vectors for the loop as well.
    let lanes = black_box(lanes);
    a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).chain(lanes).fold(start, join)
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    fold(a, b, 0.0, |a, b| a * b, |a, b| a + b)
}

#[inline(always)]
pub fn sum(row: &[f32]) -> f32 {
    fold(row, row, 0.0, |a, _| a, |a, b| a + b)
}

#[inline(always)]
pub fn magnitude(row: &[f32]) -> f32 {
    fold(row, row, 0.0, |a, _| a.abs(), larger)
}

/// The nearest integer to a `value` within a million of zero.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed()
}

/// Good to four parts in a million. Beyond ±40 it stays level, which keeps products clear of the slow subnormals.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let x = -larger(-larger(x, -40.0), -40.0);
    let doublings = round(x * LOG2_E);
    let rest = x - doublings as f32 * LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(((doublings + 127) << 23).cast_unsigned())
}

/// The softmax of `scale` times each column of `rows`, which start `stride` apart. That is a multiple of [`LANES`].
#[inline(always)]
pub fn softmax_columns(rows: &mut [f32], stride: usize, scale: f32) {
    let vectors = rows.as_chunks_mut::<LANES>().0;
    let across = stride / LANES;
    for first in 0..across {
        let mut most = [f32::MIN; LANES];
        for scores in vectors[first..].iter().step_by(across) {
            most = from_fn(|lane| larger(most[lane], scores[lane]));
        }
        let mut totals = [0.0; LANES];
        let most = black_box(most);
        for scores in vectors[first..].iter_mut().step_by(across) {
            for lane in 0..LANES {
                scores[lane] = exp((scores[lane] - most[lane]) * scale);
                totals[lane] += scores[lane];
            }
        }
        let shares = black_box(totals).map(f32::recip);
        for scores in vectors[first..].iter_mut().step_by(across) {
            *scores = from_fn(|lane| scores[lane] * shares[lane]);
        }
    }
}

/// Takes a `gradient` back through the [`softmax_columns`] that gave `probabilities`.
#[inline(always)]
pub fn softmax_columns_backward(gradient: &mut [f32], probabilities: &[f32], stride: usize, scale: f32) {
    let mut means = vec![0.0; stride];
    for (gradient, probabilities) in gradient.chunks_exact(stride).zip(probabilities.chunks_exact(stride)) {
        for ((mean, gradient), probability) in means.iter_mut().zip(gradient).zip(probabilities) {
            *mean += gradient * probability;
        }
    }
    for (gradient, probabilities) in gradient.chunks_exact_mut(stride).zip(probabilities.chunks_exact(stride)) {
        for ((gradient, mean), probability) in gradient.iter_mut().zip(&means).zip(probabilities) {
            *gradient = (*gradient - mean) * probability * scale;
        }
    }
}

/// To a mean of 0 and a variance of 1. Returns the factor.
#[inline(always)]
pub fn standardise(row: &mut [f32], epsilon: f32) -> f32 {
    let mean = sum(row) / row.len() as f32;
    for value in &mut *row {
        *value -= mean;
    }
    let factor = (dot(row, row) / row.len() as f32 + epsilon).sqrt().recip();
    for value in row {
        *value *= factor;
    }
    factor
}

/// Adds to `total` a `gradient` taken back through the [`standardise`] that gave `standard` and `factor`.
#[inline(always)]
pub fn standardise_backward(total: &mut [f32], gradient: &[f32], standard: &[f32], factor: f32) {
    let count = gradient.len() as f32;
    let mean = sum(gradient) / count;
    let along = dot(gradient, standard) / count;
    for ((total, gradient), standard) in total.iter_mut().zip(gradient).zip(standard) {
        *total += (gradient - mean - standard * along) * factor;
    }
}

/// `x · sigmoid(linear · x + cubic · x³)`, which covers the forms of GELU that guides use.
#[derive(Clone, Copy, Debug)]
pub struct Gelu {
    pub linear: f32,
    pub cubic: f32,
}

impl Gelu {
    /// The tanh form, by `(1 + tanh u) / 2 = sigmoid 2u`.
    pub fn tanh() -> Self {
        let linear = 2.0 * FRAC_2_PI.sqrt();
        Self { linear, cubic: 0.044715 * linear }
    }

    /// Applies it, and leaves its derivative in `derivatives`.
    #[inline(always)]
    pub fn apply(self, row: &mut [f32], derivatives: &mut [f32]) {
        for (value, derivative) in row.iter_mut().zip(derivatives) {
            let x = *value;
            let square = *value * *value;
            let gate = 1.0 / (1.0 + exp(-x * (self.linear + self.cubic * square)));
            *value = x * gate;
            *derivative = gate + *value * (1.0 - gate) * (self.linear + 3.0 * self.cubic * square);
        }
    }
}

/// A Hadamard transform among values that lie whole vectors apart. Doing it twice multiplies by what it returns.
#[inline(always)]
pub fn hadamard(row: &mut [f32]) -> f32 {
    let (vectors, rest) = row.as_chunks_mut::<LANES>();
    let order = if rest.is_empty() { 1 << vectors.len().trailing_zeros() } else { 1 };
    let mut apart = 1;
    // Two stages at a time halve the passes over memory.
    while 4 * apart <= order {
        for group in vectors.chunks_exact_mut(4 * apart) {
            let (low, high) = group.split_at_mut(2 * apart);
            let ((a, b), (c, d)) = (low.split_at_mut(apart), high.split_at_mut(apart));
            for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
                let mut held = [*a, *b, *c, *d];
                for lane in 0..LANES {
                    let [a, b, c, d] = held.each_ref().map(|vector| vector[lane]);
                    held[0][lane] = (a + b) + (c + d);
                    held[1][lane] = (a - b) + (c - d);
                    held[2][lane] = (a + b) - (c + d);
                    held[3][lane] = (a - b) - (c - d);
                }
                [*a, *b, *c, *d] = held;
            }
        }
        apart *= 4;
    }
    if apart < order {
        for group in vectors.chunks_exact_mut(2 * apart) {
            let (low, high) = group.split_at_mut(apart);
            for (low, high) in low.iter_mut().zip(high) {
                let [a, b] = [*low, *high];
                *low = from_fn(|lane| a[lane] + b[lane]);
                *high = from_fn(|lane| a[lane] - b[lane]);
            }
        }
    }
    order as f32
}
