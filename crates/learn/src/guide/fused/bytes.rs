//! Weights rounded to bytes, which a processor multiplies two to four times as fast as `f32`.
//!
//! Each column of weights and each row of inputs has a scale of its own. A transformer has a few huge values that would
//! leave the others no precision, so both sides first go through a Hadamard transform: it shares a huge value out
//! among its row, and cancels in the product (Ashkboos et al., "QuaRot", 2024).

use std::array::from_fn;

use aligned_vec::{AVec, ConstAlign};
use rayon::prelude::*;

use super::lanes::{hadamard, magnitude, round};
use super::matrix::Matrix;
use super::simd::{PackedBytes, PanelRow, Simd, TILE_COLUMNS, TILE_ROWS, vectorised};

/// Weights are stored with this added, as the instructions want one side unsigned.
const OFFSET: i32 = 64;

pub struct Bytes {
    /// How many groups of four inputs there are, and so how many rows a panel has.
    depth: usize,
    /// One panel for each [`TILE_COLUMNS`] outputs.
    panels: AVec<PanelRow, ConstAlign<64>>,
    scales: Vec<f32>,
}

/// How a row of inputs was quantised.
#[derive(Clone, Copy, Default)]
struct Scale {
    step: f32,
    /// What [`OFFSET`] adds to each of its sums.
    excess: i32,
}

impl Bytes {
    /// `weights` has a row for each output.
    pub fn new(weights: &Matrix, simd: Simd) -> Self {
        let depth = weights.width().div_ceil(4);
        let mut panels = AVec::new(64);
        panels.resize(depth * weights.height().div_ceil(TILE_COLUMNS), [[0; 4]; TILE_COLUMNS]);
        let mut scratch = Matrix::zeros(1, weights.width());
        let mut quads = vec![[0; 4]; depth];
        let pack = |(output, row)| {
            let (step, gain) = vectorised!(simd, quantise(row, OFFSET - 1, &mut scratch, quads.as_flattened_mut()));
            for (row, quad) in panels[output / TILE_COLUMNS * depth..].iter_mut().zip(&quads) {
                row[output % TILE_COLUMNS] = quad.map(|byte| byte.wrapping_add(OFFSET as u8));
            }
            step / gain
        };
        let scales = weights.rows().enumerate().map(pack).collect();
        Self { depth, panels, scales }
    }

    /// Each thread takes a band of rows. A row's result does not depend on its band.
    pub fn apply(&self, inputs: &Matrix, bias: &[f32], simd: Simd) -> Matrix {
        let mut outputs = Matrix::zeros(inputs.height(), self.scales.len());
        let stride = outputs.stride();
        let band = inputs.height().div_ceil(rayon::current_num_threads()).next_multiple_of(TILE_ROWS);
        outputs.padded_mut().par_chunks_mut(band * stride).enumerate().for_each(|(index, outputs)| {
            let rows = Vec::from_iter(inputs.rows().skip(index * band).take(band));
            vectorised!(simd, self.apply_band(&rows, bias, outputs, simd));
        });
        outputs
    }

    #[inline(always)]
    fn apply_band(&self, rows: &[&[f32]], bias: &[f32], outputs: &mut [f32], simd: Simd) {
        let stride = outputs.len() / rows.len();
        let tiles = rows.len().div_ceil(TILE_ROWS);
        let mut quads: Vec<PackedBytes> = vec![0; tiles * TILE_ROWS * self.depth];
        let mut scales = vec![Scale::default(); rows.len()];
        let mut scratch = Matrix::zeros(1, rows[0].len());
        for ((row, scale), quads) in rows.iter().zip(&mut scales).zip(quads.chunks_mut(self.depth)) {
            let bytes = bytemuck::cast_slice_mut(quads);
            let (step, _) = quantise(row, i8::MAX.into(), &mut scratch, bytes);
            *scale =
                Scale { step, excess: OFFSET * bytes.iter().map(|byte| i32::from(byte.cast_signed())).sum::<i32>() };
        }

        for (index, panel) in self.panels.chunks(self.depth).enumerate() {
            let columns = index * TILE_COLUMNS..self.scales.len().min((index + 1) * TILE_COLUMNS);
            let [mut steps, mut biases] = [[0.0; TILE_COLUMNS]; 2];
            steps[..columns.len()].copy_from_slice(&self.scales[columns.clone()]);
            biases[..columns.len()].copy_from_slice(&bias[columns.clone()]);
            // Weights come from main memory, so each tile fetches a share of the next panel.
            let mut upcoming = self.panels[(index + 1) * self.depth..].chunks(self.depth.div_ceil(tiles));
            let bands = outputs.chunks_mut(TILE_ROWS * stride).zip(scales.chunks(TILE_ROWS));
            for (quads, (outputs, scales)) in quads.chunks(TILE_ROWS * self.depth).zip(bands) {
                let sums = simd.byte_tile(quads, panel, upcoming.next().unwrap_or_default());
                for ((outputs, sums), row) in outputs.chunks_exact_mut(stride).zip(&sums).zip(scales) {
                    let scaled: [f32; TILE_COLUMNS] = from_fn(|column| {
                        (sums[column] - row.excess) as f32 * row.step * steps[column] + biases[column]
                    });
                    match outputs[columns.start..].first_chunk_mut() {
                        Some(whole) => *whole = scaled,
                        None => outputs[columns.clone()].copy_from_slice(&scaled[..columns.len()]),
                    }
                }
            }
        }
    }
}

/// Transforms `row` in `scratch`, and rounds it to signed `bytes` within `limit` of zero. Returns the size of one step, and
/// the transform's gain.
#[inline(always)]
fn quantise(row: &[f32], limit: i32, scratch: &mut Matrix, bytes: &mut [u8]) -> (f32, f32) {
    let transformed = &mut scratch.padded_mut()[..row.len()];
    transformed.copy_from_slice(row);
    let gain = hadamard(transformed);
    let step = (magnitude(transformed) / limit as f32).max(f32::MIN_POSITIVE);
    let steps = step.recip();
    for (byte, value) in bytes.iter_mut().zip(&*transformed) {
        *byte = round(value * steps) as u8;
    }
    (step, gain)
}
