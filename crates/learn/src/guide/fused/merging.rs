//! Token merging (Bolya et al., "Token Merging: Your ViT But Faster", 2023).
//!
//! Between two layers, tokens that are alike become one, which then counts for all of them in attention. They are
//! grouped by agglomerative clustering, which loses less than the paper's bipartite matching when many are merged
//! (Haurum et al., "Agglomerative Token Clustering", 2024).

use super::lanes;
use super::matrix::Matrix;
use super::simd::Simd;

/// Which of the fewer tokens each token became part of.
pub struct Merge {
    groups: Vec<usize>,
    /// Each token's share of its group.
    shares: Vec<f32>,
    /// How many patches each group stands for.
    pub sizes: Vec<f32>,
}

impl Merge {
    /// Into `count` groups, of which the first is the first token alone: it may be CLIP's class token. `sizes` are how
    /// many patches each token stands for.
    pub fn of(tokens: &Matrix, sizes: &[f32], count: usize, simd: Simd) -> Self {
        let groups = cluster(distances(tokens, simd), sizes.to_vec(), count);
        let mut totals = vec![0.0; count];
        groups.iter().zip(sizes).for_each(|(&group, size)| totals[group] += size);
        let shares = groups.iter().zip(sizes).map(|(&group, size)| size / totals[group]).collect();
        Self { groups, shares, sizes: totals }
    }

    /// The mean of each group.
    pub fn forward(&self, tokens: &Matrix) -> Matrix {
        tokens.scattered(&self.groups, &self.shares, self.sizes.len())
    }

    pub fn backward(&self, gradient: &Matrix) -> Matrix {
        gradient.gathered(&self.groups, &self.shares)
    }

    pub fn group_of(&self, token: usize) -> usize {
        self.groups[token]
    }
}

/// For each pair, one minus their correlation.
fn distances(tokens: &Matrix, simd: Simd) -> Vec<f32> {
    let mut standard = tokens.clone();
    simd.run(
        #[inline(always)]
        || {
            for row in standard.rows_mut() {
                lanes::standardise(row, f32::MIN_POSITIVE);
            }
        },
    );
    let products = Matrix::product(standard.view(), standard.view().transposed());
    products.rows().flatten().map(|product| 1.0 - product / tokens.width() as f32).collect()
}

/// The group of each token, numbered in the order of their first tokens.
///
/// It is average linkage, weighted by the root of Ward's factor so that large groups are slower to merge.
fn cluster(mut distances: Vec<f32>, mut sizes: Vec<f32>, count: usize) -> Vec<usize> {
    let total = sizes.len();
    let mut leaders = Vec::from_iter(0..total);
    let mut open = leaders.clone();
    while open.len() > count {
        let mut best = (f32::MAX, 1, 2);
        for (place, &first) in open.iter().enumerate().skip(1) {
            for (other_place, &second) in open.iter().enumerate().skip(place + 1) {
                let ward = sizes[first] * sizes[second] / (sizes[first] + sizes[second]);
                let cost = distances[first * total + second].powi(2) * ward;
                if cost < best.0 {
                    best = (cost, place, other_place);
                }
            }
        }
        let kept = open[best.1];
        let absorbed = open.remove(best.2);
        let share = sizes[absorbed] / (sizes[kept] + sizes[absorbed]);
        sizes[kept] += sizes[absorbed];
        for &other in &open {
            let own = distances[kept * total + other];
            let mean = own + share * (distances[absorbed * total + other] - own);
            distances[kept * total + other] = mean;
            distances[other * total + kept] = mean;
        }
        leaders.iter_mut().filter(|leader| **leader == absorbed).for_each(|leader| *leader = kept);
    }
    leaders.into_iter().map(|leader| open.partition_point(|&other| other < leader)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_alike_are_merged_by_size_and_the_first_stays_alone() {
        let [a, b] = [[4.0, 0.0, -4.0, 0.0], [0.0, 4.0, 0.0, -4.0]];
        let near_b = [0.0, 8.0, 1.0, -8.0];
        let tokens = Matrix::new([a, b, a, near_b, a].as_flattened(), 4);
        let merge = Merge::of(&tokens, &[1.0, 3.0, 1.0, 1.0, 1.0], 3, Simd::best());
        assert_eq!((&merge.groups[..], &merge.sizes[..]), (&[0, 1, 2, 1, 2][..], &[1.0, 4.0, 2.0][..]));
        assert_eq!(merge.forward(&tokens).to_vec(), [a, [0.0, 5.0, 0.25, -5.0], a].as_flattened());
        assert_eq!(merge.backward(&Matrix::new(&[1.0, 8.0, 2.0], 1)).to_vec(), [1.0, 6.0, 1.0, 2.0, 1.0]);
    }
}
