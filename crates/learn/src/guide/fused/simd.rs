//! Vector instructions that are chosen while the program runs, and the call to `gemm`. This is all of Lancet's unsafe code.

use gemm::Parallelism;

/// A set of instructions. Only [`Self::available`] makes one, so to hold one is proof that it runs here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// Whatever the compiler's target always has.
    Portable,
    /// With fused multiply-add.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// With the dot products of bytes, VNNI.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// The quickest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(InstructionSet::Avx2),
            Some(InstructionSet::Portable),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    pub fn level(self) -> InstructionSet {
        self.0
    }

    /// Does `work` with these instructions. Only what is inlined into it gets them.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            InstructionSet::Portable => work(),
            // SAFETY: `available` detected every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::avx2(work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::avx512(work) },
        }
    }

    /// `sums[row][column] = Σ rows[row][k] × panel[k / 4][column][k % 4]`, for [`TILE_ROWS`] rows that lie end to end.
    /// The bytes of `panel` must be under 128. The cache is asked for `upcoming` along the way.
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn byte_tile(self, rows: &[PackedBytes], panel: &[PanelRow], upcoming: &[PanelRow]) -> ByteTile {
        match self.0 {
            InstructionSet::Portable => portable_tile(rows, panel),
            // SAFETY: as in `run`.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::avx2_tile(rows, panel, upcoming) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::avx512_tile(rows, panel, upcoming) },
        }
    }
}

/// Runs a loop with the vector instructions of `simd`.
macro_rules! vectorised {
    ($simd:expr, $work:expr) => {
        $simd.run(
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use vectorised;

/// A borrowed matrix whose entry at `row` and `column` is `values[row * strides[0] + column * strides[1]]`.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub values: &'a [f32],
    /// Rows and columns.
    pub shape: [usize; 2],
    pub strides: [usize; 2],
}

impl Strided<'_> {
    /// Nothing is copied.
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    fn is_in_bounds(&self) -> bool {
        let last = |axis: usize| self.shape[axis].checked_sub(1)?.checked_mul(self.strides[axis]);
        last(0).zip(last(1)).is_some_and(|(row, column)| row.saturating_add(column) < self.values.len())
    }
}

/// Adds `left × right` to `sums`, whose rows start `stride` apart. The result is the same on any number of threads.
#[expect(unsafe_code)]
pub fn add_product(sums: &mut [f32], stride: usize, left: Strided, right: Strided, parallelism: Parallelism) {
    let [rows, inner] = left.shape;
    let [_, columns] = right.shape;
    let target = Strided { values: sums, shape: [rows, columns], strides: [stride, 1] };
    assert!(inner == right.shape[0] && columns <= stride && [left, right, target].iter().all(Strided::is_in_bounds));
    let [left_row, left_column] = left.strides.map(usize::cast_signed);
    let [right_row, right_column] = right.strides.map(usize::cast_signed);
    // SAFETY: every entry of the three matrices is in bounds, the rows of `sums` do not overlap, and `sums` is borrowed
    // exclusively.
    #[rustfmt::skip]
    unsafe {
        gemm::gemm(
            rows, columns, inner,
            sums.as_mut_ptr(), 1, stride.cast_signed(), true,
            left.values.as_ptr(), left_column, left_row,
            right.values.as_ptr(), right_column, right_row,
            1.0, 1.0, false, false, false, parallelism,
        );
    };
}

/// 7 × 3 sums fill most of AVX-512's registers, and 7 divides the 196 or 49 patches of the usual models.
pub const TILE_ROWS: usize = 7;
pub const TILE_COLUMNS: usize = 48;

/// Four signed bytes.
pub type PackedBytes = i32;
pub type PanelRow = [[u8; 4]; TILE_COLUMNS];
pub type ByteTile = [[i32; TILE_COLUMNS]; TILE_ROWS];

#[inline(always)]
fn split_rows(rows: &[PackedBytes], depth: usize) -> [&[PackedBytes]; TILE_ROWS] {
    std::array::from_fn(|row| &rows[row * depth..][..depth])
}

fn portable_tile(rows: &[PackedBytes], panel: &[PanelRow]) -> ByteTile {
    let mut sums = [[0; TILE_COLUMNS]; TILE_ROWS];
    for (sums, row) in sums.iter_mut().zip(split_rows(rows, panel.len())) {
        for (quad, weights) in row.iter().zip(panel) {
            let quad = quad.to_ne_bytes().map(|byte| i32::from(byte.cast_signed()));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum += quad.iter().zip(weights).map(|(&a, &b)| a * i32::from(b)).sum::<i32>();
            }
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{ByteTile, PackedBytes, PanelRow, TILE_ROWS, split_rows};

    pub fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    }

    pub fn has_avx512() -> bool {
        has_avx2()
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
    }

    #[target_feature(enable = "avx2,fma")]
    pub fn avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[target_feature(enable = "avx512bw,avx512vl,avx512vnni")]
    pub fn avx512<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[target_feature(enable = "sse")]
    fn prefetch(rows: &[PanelRow]) {
        for line in rows.as_flattened().chunks(16) {
            _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
        }
    }

    #[target_feature(enable = "avx512bw,avx512vl,avx512vnni")]
    pub fn avx512_tile(rows: &[PackedBytes], panel: &[PanelRow], upcoming: &[PanelRow]) -> ByteTile {
        let rows = split_rows(rows, panel.len());
        let upcoming = upcoming.as_flattened().as_chunks::<16>().0;
        let mut sums = [[_mm512_setzero_si512(); 3]; TILE_ROWS];
        for k in 0..panel.len() {
            // One line at a time, as a burst of them would hold up the loads of this panel.
            if let Some(line) = upcoming.get(k) {
                _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
            }
            let weights: [__m512i; 3] = cast(panel[k]);
            for (sums, row) in sums.iter_mut().zip(rows) {
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm512_dpbusd_epi32(*sum, weights, _mm512_set1_epi32(row[k]));
                }
            }
        }
        cast(sums)
    }

    /// There are sixteen registers, so it goes eight columns at a time. The sums of pairs are 16 bits wide, and would
    /// saturate if the weights had all eight.
    #[target_feature(enable = "avx2,fma")]
    pub fn avx2_tile(rows: &[PackedBytes], panel: &[PanelRow], upcoming: &[PanelRow]) -> ByteTile {
        prefetch(upcoming);
        let mut tile = [[_mm256_setzero_si256(); 6]; TILE_ROWS];
        let rows = split_rows(rows, panel.len());
        let ones = _mm256_set1_epi16(1);
        for strip in 0..6 {
            let mut sums = [_mm256_setzero_si256(); TILE_ROWS];
            for k in 0..panel.len() {
                let weights: __m256i = cast(panel[k].as_chunks::<8>().0[strip]);
                for (sum, row) in sums.iter_mut().zip(rows) {
                    let pairs = _mm256_maddubs_epi16(weights, _mm256_set1_epi32(row[k]));
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
                }
            }
            tile.iter_mut().zip(sums).for_each(|(row, sum)| row[strip] = sum);
        }
        cast(tile)
    }
}
