//! Matrices of `f32`, and their product.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use gemm::Parallelism;
use rayon::prelude::*;

use super::simd::{Strided, add_product};

/// Rows are padded to a multiple of this, so that each starts on a line of the cache.
const PADDING: usize = 16;
/// The fewest values that are worth giving to another thread.
const MIN_PER_THREAD: usize = 1 << 15;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; PADDING]);

#[derive(Clone)]
pub struct Matrix {
    columns: usize,
    lines: Vec<CacheLine>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let count = rows * columns.div_ceil(PADDING);
        // One thread clears memory quickest with the system's own routine.
        let lines = match rayon::current_num_threads() {
            1 => bytemuck::zeroed_vec(count),
            _ => rayon::iter::repeat_n(CacheLine::zeroed(), count).with_min_len(MIN_PER_THREAD / PADDING).collect(),
        };
        Self { columns, lines }
    }

    /// From `values` in rows.
    pub fn new(values: &[f32], columns: usize) -> Self {
        Self::from_rows(&Vec::from_iter(values.chunks_exact(columns)))
    }

    /// From `rows`, which are of one width.
    pub fn from_rows(rows: &[&[f32]]) -> Self {
        let columns = rows[0].len();
        let mut lines = Vec::with_capacity(rows.len() * columns.div_ceil(PADDING));
        for row in rows {
            let (whole, rest) = row.as_chunks();
            lines.extend(whole.iter().copied().map(CacheLine));
            if !rest.is_empty() {
                lines.push(CacheLine(std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0))));
            }
        }
        Self { columns, lines }
    }

    pub fn to_vec(&self) -> Vec<f32> {
        Vec::from_iter(self.rows()).concat()
    }

    pub fn height(&self) -> usize {
        self.padded().len() / self.stride()
    }

    pub fn width(&self) -> usize {
        self.columns
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.columns.next_multiple_of(PADDING)
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.padded()[index * self.stride()..][..self.columns]
    }

    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.padded().chunks_exact(self.stride()).map(|row| &row[..self.columns])
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let stride = self.stride();
        let columns = self.columns;
        self.padded_mut().chunks_exact_mut(stride).map(move |row| &mut row[..columns])
    }

    /// Each row with its index, on all threads.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [f32])> {
        let stride = self.stride();
        let columns = self.columns;
        let rows = self.padded_mut().par_chunks_exact_mut(stride).with_min_len(MIN_PER_THREAD.div_ceil(stride));
        rows.map(move |row| &mut row[..columns]).enumerate()
    }

    /// In rows of [`Self::stride`] values.
    #[inline(always)]
    pub fn padded(&self) -> &[f32] {
        cast_slice(&self.lines)
    }

    #[inline(always)]
    pub fn padded_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.lines)
    }

    pub fn columns(&self, range: Range<usize>) -> Self {
        Self::from_rows(&Vec::from_iter(self.rows().map(|row| &row[range.clone()])))
    }

    /// The rows at `indexes`, each times its factor.
    pub fn gathered(&self, indexes: &[usize], factors: &[f32]) -> Self {
        let mut gathered = Self::zeros(indexes.len(), self.columns);
        for ((row, &index), factor) in gathered.rows_mut().zip(indexes).zip(factors) {
            row.iter_mut().zip(self.row(index)).for_each(|(value, source)| *value = source * factor);
        }
        gathered
    }

    /// `height` rows, in which each of its own is added, times its factor, to the one at its index.
    pub fn scattered(&self, indexes: &[usize], factors: &[f32], height: usize) -> Self {
        let mut sums = Self::zeros(height, self.columns);
        let stride = sums.stride();
        for ((row, &index), factor) in self.rows().zip(indexes).zip(factors) {
            sums.padded_mut()[index * stride..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value * factor);
        }
        sums
    }

    /// `parts`, which are of one height, from left to right.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let parts = Vec::from_iter(parts);
        let mut whole = Self::zeros(parts[0].height(), parts.iter().map(|part| part.columns).sum());
        whole.par_rows_mut().for_each(|(index, mut row)| {
            for part in &parts {
                let (own, rest) = row.split_at_mut(part.columns);
                own.copy_from_slice(part.row(index));
                row = rest;
            }
        });
        whole
    }

    pub fn transposed(&self) -> Self {
        const BAND: usize = 8;
        let mut transposed = Self::zeros(self.columns, self.height());
        let stride = transposed.stride();
        let blank = vec![0.0; self.columns];
        for first in (0..self.height()).step_by(BAND) {
            let band: [_; BAND] =
                std::array::from_fn(|row| if first + row < self.height() { self.row(first + row) } else { &blank });
            for (column, row) in transposed.padded_mut().chunks_exact_mut(stride).enumerate() {
                row[first..][..BAND].iter_mut().zip(band).for_each(|(value, band)| *value = band[column]);
            }
        }
        transposed
    }

    pub fn view(&self) -> Strided<'_> {
        Strided { values: self.padded(), shape: [self.height(), self.columns], strides: [self.stride(), 1] }
    }

    /// On this thread alone.
    pub fn product(left: Strided, right: Strided) -> Self {
        let mut product = Self::zeros(left.shape[0], right.shape[1]);
        let stride = product.stride();
        add_product(product.padded_mut(), stride, left, right, Parallelism::None);
        product
    }

    /// `self × weights + bias`, on all threads.
    pub fn affine(&self, weights: &Self, bias: &[f32]) -> Self {
        let mut outputs = Self::zeros(self.height(), weights.columns);
        outputs.rows_mut().for_each(|row| row.copy_from_slice(bias));
        let stride = outputs.stride();
        add_product(outputs.padded_mut(), stride, self.view(), weights.view(), Parallelism::Rayon(0));
        outputs
    }
}
