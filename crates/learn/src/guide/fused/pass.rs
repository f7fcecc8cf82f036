//! Some pictures' way through all the layers, and back.
//!
//! Fetching a layer's weights from memory takes longer than using them, so every picture goes through one layer before
//! any goes through the next. A thread for each keeps the cores busy through the parts that cannot be shared.

use rayon::prelude::*;

use super::attention::KeyValues;
use super::layer::{Activations, FusedLayer};
use super::matrix::Matrix;
use super::merging::Merge;
use super::simd::TILE_ROWS;
use crate::guide::{GradientScales, TokenSchedule};

/// What the backward pass needs from the forward pass.
pub struct Pass<'a> {
    layers: &'a [FusedLayer],
    trails: Vec<Trail>,
}

/// The keys and values of one picture, for each layer and head.
pub struct KvCache(Vec<Vec<KeyValues>>);

impl KvCache {
    pub fn new(layers: &[FusedLayer], mut tokens: Matrix) -> Self {
        let sizes = vec![1.0; tokens.height()];
        Self(layers.iter().map(|layer| layer.forward(&mut tokens, &sizes, None).into_key_values()).collect())
    }
}

/// Of one picture.
struct Trail {
    /// For each layer, the merge before it if there was one.
    layers: Vec<(Option<Merge>, Activations)>,
    /// For each token that went in, the one that it is part of by now.
    groups: Vec<usize>,
    /// How many patches each of those stands for.
    sizes: Vec<f32>,
}

impl<'a> Pass<'a> {
    /// Takes the tokens of some `pictures` through the `layers`. Those that were merged come out equal. Each picture also
    /// attends to some rows of what is `cached`: they are listed for one picture after another.
    pub fn forward(
        layers: &'a [FusedLayer],
        pictures: &mut [Matrix],
        schedule: &TokenSchedule,
        cached: Option<(&KvCache, &[usize])>,
    ) -> Self {
        let mut trails = Vec::from_iter(pictures.iter().map(|tokens| Trail::new(tokens.height())));
        let rows_each = cached.map_or(0, |(_, rows)| rows.len() / pictures.len());
        for (index, layer) in layers.iter().enumerate() {
            let share = schedule.at(index as f32 / (layers.len() - 1).max(1) as f32);
            pictures.par_iter_mut().zip(&mut trails).enumerate().for_each(|(picture, (tokens, trail))| {
                let own = cached.map(|(cache, rows)| (&cache.0[index][..], &rows[picture * rows_each..][..rows_each]));
                trail.forward(layer, tokens, share, own);
            });
        }
        for (tokens, Trail { groups, .. }) in pictures.iter_mut().zip(&trails) {
            *tokens = tokens.gathered(groups, &vec![1.0; groups.len()]);
        }
        Self { layers, trails }
    }

    /// Turns the `gradients` of the tokens that came out into those of the tokens that went in.
    pub fn backward(mut self, gradients: &mut [Matrix], flow: GradientScales) {
        for (gradient, Trail { groups, sizes, .. }) in gradients.iter_mut().zip(&self.trails) {
            *gradient = gradient.scattered(groups, &vec![1.0; groups.len()], sizes.len());
        }
        for layer in self.layers.iter().rev() {
            let pictures = gradients.par_iter_mut().zip(&mut self.trails);
            pictures.for_each(|(gradient, trail)| trail.backward(layer, gradient, flow));
        }
    }
}

impl Trail {
    fn new(tokens: usize) -> Self {
        Self { layers: Vec::new(), groups: (0..tokens).collect(), sizes: vec![1.0; tokens] }
    }

    /// With no more than a `share` of the tokens that went in.
    fn forward(
        &mut self,
        layer: &FusedLayer,
        tokens: &mut Matrix,
        share: f32,
        cached: Option<(&[KeyValues], &[usize])>,
    ) {
        // A tile of rows takes as long when it is not full.
        let count = ((share * self.groups.len() as f32).round() as usize).max(1).next_multiple_of(TILE_ROWS);
        let merge = (count < self.sizes.len()).then(|| Merge::of(tokens, &self.sizes, count, layer.simd));
        if let Some(merge) = &merge {
            *tokens = merge.forward(tokens);
            self.sizes.clone_from(&merge.sizes);
            self.groups.iter_mut().for_each(|group| *group = merge.group_of(*group));
        }
        self.layers.push((merge, layer.forward(tokens, &self.sizes, cached)));
    }

    fn backward(&mut self, layer: &FusedLayer, gradient: &mut Matrix, flow: GradientScales) {
        let (merge, activations) = self.layers.pop().expect("it went forward through this layer");
        layer.backward(gradient, activations, flow);
        if let Some(merge) = merge {
            *gradient = merge.backward(gradient);
        }
    }
}
