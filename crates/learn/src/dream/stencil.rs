//! Operations on `[channels, y, z, x]` tensors that act along one axis at a time.
//!
//! Each is a product with a small matrix, which every backend does quickly both ways. Axes are numbered as in a
//! [`Size`]: x, y, z.

use burn::tensor::{Device, Tensor};
use lancet_blocks::{Grid, Pos, Size, positions};

use crate::nn::{constant, floats, interpolation, to_vec};

pub const AXES: [usize; 3] = [0, 1, 2];

/// The dimension of a tensor that runs along `axis`.
pub fn dimension(axis: usize) -> usize {
    [3, 1, 2][axis]
}

pub fn shape(channels: usize, [x, y, z]: Size) -> [usize; 4] {
    [channels, y, z, x]
}

pub fn size_of(values: &Tensor<4>) -> Size {
    let [_, y, z, x] = values.dims();
    [x, y, z]
}

/// As `[y, z, x, channels]`.
pub fn by_cell(values: Tensor<4>) -> Tensor<4> {
    values.permute([1, 2, 3, 0])
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn unit(direction: [f32; 3]) -> [f32; 3] {
    direction.map(|part| part / dot(&direction, &direction).sqrt())
}

/// A tensor with `channels` values at each position.
pub fn tabulate(channels: usize, size: Size, device: &Device, value: impl Fn(usize, Pos) -> f32) -> Tensor<4> {
    let value = &value;
    let values = (0..channels).flat_map(|channel| positions(size).map(move |pos| value(channel, pos)));
    floats(values.collect(), shape(channels, size), device)
}

/// Reads one channel back from its device.
pub fn to_grid(values: &Tensor<4>) -> Grid<f32> {
    Grid::from_cells(size_of(values), to_vec(values.clone())).expect("there is one channel")
}

/// Multiplies each line along `dimension` by a `[to, from]` matrix.
pub fn transform(values: Tensor<4>, dimension: usize, matrix: Vec<f32>) -> Tensor<4> {
    let mut dims = values.dims();
    let from = dims[dimension];
    let before = dims[..dimension].iter().product();
    let after = dims[dimension + 1..].iter().product();
    dims[dimension] = matrix.len() / from;
    let matrix = floats(matrix, [dims[dimension], from], &values.device());
    match after {
        1usize => values.reshape([before, from]).matmul(matrix.transpose()).reshape(dims),
        _ => matrix.unsqueeze::<3>().matmul(values.reshape([before, from, after])).reshape(dims),
    }
}

/// Each cell becomes a weighted sum of those at these offsets along `axis`. Beyond the box are zeros.
pub fn filter(values: Tensor<4>, axis: usize, taps: &[(isize, f32)]) -> Tensor<4> {
    let side = values.dims()[dimension(axis)];
    let weight = |index: usize| {
        let offset = (index % side) as isize - (index / side) as isize;
        taps.iter().find(|tap| tap.0 == offset).map_or(0.0, |tap| tap.1)
    };
    transform(values, dimension(axis), (0..side * side).map(weight).collect())
}

pub fn blur(values: Tensor<4>, axis: usize) -> Tensor<4> {
    filter(values, axis, &[(-1, 0.25), (0, 0.5), (1, 0.25)])
}

/// Linear along each axis. x goes first, while the grid is small.
pub fn upsample(values: Tensor<4>, size: Size) -> Tensor<4> {
    [0, 2, 1].into_iter().fold(values, |values, axis| match values.dims()[dimension(axis)] {
        from if from == size[axis] => values,
        from => transform(values, dimension(axis), interpolation(from, size[axis])),
    })
}

/// Total variation: the mean absolute difference of neighbouring cells, summed over channels and the three axes.
pub fn total_variation(values: Tensor<4>) -> Tensor<1> {
    let along = |axis| {
        let side = values.dims()[dimension(axis)];
        let step = |index: usize| f32::from(index % side == index / side + 1) - f32::from(index % side == index / side);
        transform(values.clone(), dimension(axis), (0..(side - 1) * side).map(step).collect()).abs().mean()
    };
    (along(0) + along(1) + along(2)) * values.dims()[0] as f32
}

/// The straight-through estimator: `soft`, moved a `share` of the way to `hard`, with the gradient that `soft` had.
pub fn straight_through(soft: Tensor<4>, hard: Tensor<4>, share: f32) -> Tensor<4> {
    soft.clone() + constant(hard - soft) * share
}

/// Multiplies the channels of each cell by a `[to, from]` matrix.
pub fn recombine(values: Tensor<4>, matrix: Vec<f32>) -> Tensor<4> {
    transform(values, 0, matrix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{relative_error, to_vec};

    fn ramp([x, y, z]: [f32; 3]) -> f32 {
        x + 10.0 * y + 100.0 * z
    }

    #[test]
    fn upsampling_keeps_each_axis_to_itself() {
        let coarse = tabulate(1, [2; 3], &Device::flex(), |_, pos| ramp(pos.map(|n| n as f32)));
        let part = |n: usize| [0.0, 0.25, 0.75, 1.0][n];
        let expected = Vec::from_iter(positions([4, 2, 4]).map(|[x, y, z]| ramp([part(x), y as f32, part(z)])));
        assert!(relative_error(&to_vec(upsample(coarse, [4, 2, 4])), &expected) < 1e-6);
    }

    #[test]
    fn filters_look_along_their_axis_and_variation_along_all() {
        let values = tabulate(1, [2, 3, 4], &Device::flex(), |_, pos| ramp(pos.map(|n| n as f32)));
        let above = |[x, y, z]: Pos| if y < 2 { ramp([x, y + 1, z].map(|n| n as f32)) } else { 0.0 };
        assert_eq!(to_vec(filter(values.clone(), 1, &[(1, 1.0)])), Vec::from_iter(positions([2, 3, 4]).map(above)));
        assert_eq!(to_vec(total_variation(values)), [111.0]);
    }
}
