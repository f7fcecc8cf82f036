//! An MLP over every cell of a box, for the CPU, with its own backward pass.
//!
//! Its hidden layers would take gigabytes for a large box. So it takes a few cells at a time, keeps nothing, and works
//! them out again on the way back, for those cells that have a gradient.

use burn::nn::Linear;
use burn::tensor::{Gradients, Tensor};
use lancet_blocks::Size;
use rayon::prelude::*;

use crate::guide::fused::{Gelu, Matrix, Simd};
use crate::nn::{floats, to_vec};

/// So many cells' activations fit in the cache.
const BATCH: usize = 256;
/// Gradients are summed in this many parts however many threads there are, so that a dream does not depend on their
/// number.
const PARTS: usize = 16;
const SILU: Gelu = Gelu { linear: 1.0, cubic: 0.0 };

/// The inputs for each cell of a box, where input `n` depends only on the coordinate along axis `n % 3`.
#[derive(Clone, Debug)]
pub struct SeparableInputs {
    pub size: Size,
    /// For each coordinate, the inputs of the cell that has it along all three axes.
    pub diagonal: Vec<Vec<f32>>,
}

impl SeparableInputs {
    fn of(&self, cells: &[usize]) -> Matrix {
        let [width, _, length] = self.size;
        let mut inputs = Matrix::zeros(cells.len(), self.diagonal[0].len());
        for (row, cell) in inputs.rows_mut().zip(cells) {
            let lines = [cell % width, cell / (width * length), cell / width % length].map(|at| &self.diagonal[at]);
            row.iter_mut().enumerate().for_each(|(index, input)| *input = lines[index % 3][index]);
        }
        inputs
    }

    fn cells(&self) -> Vec<usize> {
        (0..self.size.iter().product()).collect()
    }
}

/// A layer's parameters, or their gradient.
struct Layer {
    weights: Matrix,
    bias: Vec<f32>,
}

impl Layer {
    fn apply(&self, inputs: &Matrix) -> Matrix {
        let mut outputs = Matrix::product(inputs.view(), self.weights.view());
        outputs.rows_mut().for_each(|row| add(row, &self.bias));
        outputs
    }

    fn zeros_like(&self) -> Self {
        Self { weights: Matrix::zeros(self.weights.height(), self.weights.width()), bias: vec![0.0; self.bias.len()] }
    }
}

pub struct FusedMlp<'a> {
    linears: &'a [Linear],
    layers: Vec<Layer>,
    inputs: &'a SeparableInputs,
}

impl<'a> FusedMlp<'a> {
    pub fn new(linears: &'a [Linear], inputs: &'a SeparableInputs) -> Self {
        let layer = |linear: &Linear| Layer {
            weights: Matrix::new(&to_vec(linear.weight.val()), linear.weight.dims()[1]),
            bias: linear.bias.iter().flat_map(|bias| to_vec(bias.val())).collect(),
        };
        Self { linears, layers: linears.iter().map(layer).collect(), inputs }
    }

    /// `[outputs, cells]`, as a leaf whose gradient [`Self::backward`] takes further.
    pub fn forward(&self) -> Tensor<2> {
        let cells = self.inputs.cells();
        let Self { layers, inputs, .. } = self;
        let last = &layers[layers.len() - 1];
        let of_batch = |batch| last.apply(&activations(layers, inputs.of(batch)).0[layers.len() - 1]).transposed();
        let batches = Vec::from_par_iter(cells.par_chunks(BATCH).map(of_batch));
        let rows = (0..last.bias.len()).flat_map(|output| batches.iter().map(move |batch| batch.row(output)));
        let device = self.linears[0].weight.val().device().inner();
        floats(Vec::from_iter(rows).concat(), [last.bias.len(), cells.len()], &device).autodiff().require_grad()
    }

    /// Puts its parameters' gradients among the `gradients`, from that of its `outputs`.
    pub fn backward(&self, outputs: &Tensor<2>, gradients: &mut Gradients) {
        let Some(upstream) = outputs.grad_remove(gradients) else { return };
        let device = upstream.device();
        let Self { layers, inputs, .. } = self;
        let mut cells = inputs.cells();
        let upstream = to_vec(upstream);
        let upstream = Vec::from_iter(upstream.chunks(cells.len()));
        cells.retain(|&cell| upstream.iter().any(|output| output[cell] != 0.0));

        let of_part = |part: &[usize]| {
            let mut sums = Vec::from_iter(layers.iter().map(Layer::zeros_like));
            for batch in part.chunks(BATCH) {
                let values = batch.iter().flat_map(|&cell| upstream.iter().map(move |output| output[cell]));
                accumulate(layers, inputs.of(batch), Matrix::new(&Vec::from_iter(values), upstream.len()), &mut sums);
            }
            sums
        };
        let parts = Vec::from_par_iter(cells.par_chunks(cells.len().div_ceil(PARTS).max(1)).map(of_part));
        for (index, (linear, layer)) in self.linears.iter().zip(layers).enumerate() {
            let Layer { mut weights, mut bias } = layer.zeros_like();
            for part in &parts {
                weights.rows_mut().zip(part[index].weights.rows()).for_each(|(sums, row)| add(sums, row));
                add(&mut bias, &part[index].bias);
            }
            linear.weight.val().grad_replace(gradients, floats(weights.to_vec(), linear.weight.dims(), &device));
            if let Some(parameter) = &linear.bias {
                parameter.val().grad_replace(gradients, floats(bias, parameter.dims(), &device));
            }
        }
    }
}

/// The inputs of each layer, and the derivatives of each hidden one's activation.
fn activations(layers: &[Layer], inputs: Matrix) -> (Vec<Matrix>, Vec<Matrix>) {
    let simd = Simd::best();
    let mut all = vec![inputs];
    let mut derivatives = Vec::new();
    for (index, layer) in layers[..layers.len() - 1].iter().enumerate() {
        let mut hidden = layer.apply(&all[index]);
        let mut slopes = Matrix::zeros(hidden.height(), hidden.width());
        simd.run(
            #[inline(always)]
            || SILU.apply(hidden.padded_mut(), slopes.padded_mut()),
        );
        all.push(hidden);
        derivatives.push(slopes);
    }
    (all, derivatives)
}

/// Adds to `sums` the layers' gradients for one batch, from the `gradient` of its outputs.
fn accumulate(layers: &[Layer], inputs: Matrix, mut gradient: Matrix, sums: &mut [Layer]) {
    let (inputs, mut derivatives) = activations(layers, inputs);
    for ((layer, inputs), sum) in layers.iter().zip(inputs).zip(sums).rev() {
        let product = Matrix::product(inputs.view().transposed(), gradient.view());
        sum.weights.rows_mut().zip(product.rows()).for_each(|(sums, row)| add(sums, row));
        gradient.rows().for_each(|row| add(&mut sum.bias, row));
        let Some(mut slopes) = derivatives.pop() else { break };
        gradient = Matrix::product(gradient.view(), layer.weights.view().transposed());
        gradient.padded_mut().iter_mut().zip(slopes.padded_mut()).for_each(|(value, slope)| *value *= *slope);
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
