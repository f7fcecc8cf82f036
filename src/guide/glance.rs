//! How closely a guide looks at one picture.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Flow;
use crate::random::Rng;

/// A patch counts as wholly covered once this share of it is.
const ENOUGH: f32 = 0.125;

pub struct Glance {
    /// For each pixel, how much of it is the subject and not the background.
    pub cover: Vec<f32>,
    /// The share of the patches to look at. The time taken is in proportion.
    pub patches: f32,
    /// The standard deviation of the noise on each of the model's own pixels.
    pub grain: f32,
    pub flow: Flow,
    pub rng: Rng,
}

impl Glance {
    /// The whole picture as it is, for the true gradient.
    pub fn full() -> Self {
        let rng = crate::random::stream(0, "glance", 0);
        Self { cover: Vec::new(), patches: 1.0, grain: 0.0, flow: Flow::default(), rng }
    }

    /// Which of `across` × `across` patches to look at: those with the subject in them, and others by lot.
    pub(super) fn choose(&mut self, across: usize) -> Vec<usize> {
        let (side, all) = (self.cover.len().isqrt(), across * across);
        let mut covered = vec![0.0; all];
        for (pixel, cover) in self.cover.iter().enumerate() {
            covered[pixel / side * across / side * across + pixel % side * across / side] += cover;
        }
        let whole = (ENOUGH * self.cover.len() as f32 / all as f32).max(f32::MIN_POSITIVE);
        let merits = Vec::from_iter(covered.iter().map(|sum| (sum / whole).min(1.0) + 0.5 * self.rng.random::<f32>()));
        let mut patches = Vec::from_iter(0..all);
        patches.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
        patches.truncate(((self.patches * all as f32).round() as usize).max(1));
        patches.sort_unstable();
        patches
    }

    pub(super) fn noise(&mut self, count: usize) -> Vec<f32> {
        (0..count).map(|_| self.grain * self.rng.sample::<f32, _>(StandardNormal)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_is_looked_at_before_the_background() {
        let cover = (0..100).map(|pixel| f32::from(pixel % 10 >= 8 && pixel / 10 < 5)).collect();
        let chosen = Glance { cover, patches: 0.25, ..Glance::full() }.choose(4);
        assert!(chosen.len() == 4 && chosen.contains(&3) && chosen.contains(&7), "{chosen:?}");
        assert_eq!(Glance::full().choose(2), [0, 1, 2, 3]);
    }
}
