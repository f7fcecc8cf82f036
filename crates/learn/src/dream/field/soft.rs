//! The output of a field. Tensors are `[channels, y, z, x]`.

use burn::tensor::Tensor;

use crate::dream::Cells;
use crate::dream::render::PaintMode;
use crate::dream::stencil::size_of;
use crate::nn::to_vec;

/// A field as the renderer and the rules see it at some point in a run.
pub struct SoftGrid {
    /// How likely each cell is to be solid.
    pub solid: Tensor<4>,
    /// One channel, as `solid` and `blocks` have.
    pub opacity: Tensor<4>,
    /// Three channels, or one for each block, as `paint_mode` says.
    pub paint: Tensor<4>,
    pub paint_mode: PaintMode,
    /// The colours or block probabilities that the speckle loss smooths.
    pub hues: Tensor<4>,
    /// How likely each cell is to take each block that a rule names. `None` if there is none, or the field cannot say.
    pub probabilities: Option<Tensor<4>>,
    /// The fully discrete build: each cell's block, or -1 for air.
    pub blocks: Tensor<4>,
    /// What the field worked out without burn, and so where burn's backward pass ends.
    pub leaves: Vec<Tensor<2>>,
}

impl SoftGrid {
    /// Reads the discrete build from the device.
    pub fn cells(&self) -> Cells {
        let mut blocks = to_vec(self.blocks.clone()).into_iter();
        Cells::from_fn(size_of(&self.blocks), |_| {
            blocks.next().filter(|&block| block >= 0.0).map(|block| block as usize)
        })
    }
}

/// `blocks` where `measure` is above `threshold`, and air elsewhere.
pub fn where_above(measure: &Tensor<4>, threshold: f32, blocks: Tensor<4>) -> Tensor<4> {
    blocks.mask_fill(measure.clone().inner().lower_equal_elem(threshold), -1.0)
}
