//! A frozen transformer for the CPU, with its own backward pass.
//!
//! It is nearly all of a dream's work. Frozen weights can be laid out once and need no gradient, and each step between
//! two products takes one pass over memory, where a tensor library takes several.

mod attention;
mod bytes;
mod dense;
mod lanes;
mod layer;
mod matrix;
mod merging;
mod pass;
mod simd;
#[cfg(test)]
mod tests;

pub use dense::{Affine, Dense, Precision};
pub use lanes::Gelu;
pub use layer::FusedLayer;
pub use matrix::Matrix;
pub use pass::{KvCache, Pass};
pub use simd::Simd;
