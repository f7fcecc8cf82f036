//! What a picture or a text means to a model.

/// Of unit length.
#[derive(Clone, Debug)]
pub struct Embedding(pub(super) Vec<f32>);

impl Embedding {
    pub(super) fn unit(values: Vec<f32>) -> Self {
        let length = values.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Self(values.into_iter().map(|value| value / length).collect())
    }

    pub fn mean(all: &[Self]) -> Self {
        let width = all.first().map_or(0, |first| first.0.len());
        Self::unit((0..width).map(|index| all.iter().map(|each| each.0[index]).sum()).collect())
    }

    /// What sets each apart from the others.
    pub fn contrasts(all: &[Self]) -> Vec<Self> {
        let (direction, count) = (Self::mean(all), all.len() as f32);
        let length = all.iter().map(|each| each.cosine(&direction)).sum::<f32>() / count;
        all.iter().map(|each| each.away_from(&direction, length)).collect()
    }

    /// With `weight` times `other` taken off.
    pub fn away_from(&self, other: &Self, weight: f32) -> Self {
        let mut values = self.0.clone();
        values.iter_mut().zip(&other.0).for_each(|(value, other)| *value -= weight * other);
        Self::unit(values)
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| a * b).sum()
    }
}
