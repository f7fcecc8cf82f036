//! How far the volumes so far are from the measured heights.

use super::primitive::{Primitive, PrimitiveColumn};
use crate::geometry::{Raster, Spot, quantile};
use crate::plan::MIN_HEIGHT;

/// How far a volume may reach beyond the measured ground.
const MARGIN: i32 = 3;
/// A column this high counts twice as much as one on the ground, so that a tower is worth its volume.
const DOUBLING_HEIGHT: f32 = 10.0;
/// The share of the loss that asks for the very roof plane. The rest asks only for about the right height.
const CLOSE_SHARE: f32 = 0.55;

#[derive(Clone, Copy, Default)]
pub struct Residual {
    pub measured: f32,
    /// The highest roof of the volumes so far, or 0.
    pub fitted: f32,
    loss: f32,
    /// The squares of the errors at which the close loss and the rough one are half their most.
    scales: [f32; 2],
    overshoot: f32,
}

impl Residual {
    /// Geman and McClure's loss, at two scales.
    #[inline]
    fn loss_at(&self, height: f32) -> f32 {
        let error = height - self.measured;
        let squared = error * error;
        let [close, rough] = self.scales;
        let share = CLOSE_SHARE * squared / (squared + close) + (1.0 - CLOSE_SHARE) * squared / (squared + rough);
        if error > 0.0 { self.overshoot * weight(height) * share } else { weight(self.measured) * share }
    }

    /// Whether it still wants a higher roof.
    pub fn is_open(&self) -> bool {
        self.measured > self.fitted + 1.2 * self.scales[0].sqrt()
    }
}

#[inline]
fn weight(height: f32) -> f32 {
    1.0 + height / DOUBLING_HEIGHT
}

/// What two kinds of misfit cost, against a roof that is too low.
#[derive(Clone, Copy)]
pub struct Penalties {
    /// A column that no volume covers.
    pub bareness: f32,
    /// A roof that is too high, which no further volume can mend.
    pub overshoot: f32,
}

impl Penalties {
    pub const EARLY: Self = Self { bareness: 1.0, overshoot: 1.4 };
    /// Once the main roofs are found, so that the gaps between them close.
    pub const LATE: Self = Self { bareness: 1.7, ..Self::EARLY };
    /// So that no one roof is spread over a nave and its aisles.
    pub const STRICT: Self = Self { overshoot: 4.0, ..Self::EARLY };
}

pub struct Residuals {
    pub columns: Raster<Residual>,
    bareness: f32,
    /// What one plain volume must gain.
    pub unit_price: f32,
    /// Of the median column.
    usual_weight: f32,
}

impl Residuals {
    pub fn new(heights: &Raster<f32>) -> Self {
        let columns = Raster::from_fn(heights.bounds(), MARGIN, |at @ [x, z]| {
            // A step at a wall is no slope, so the gentler of the two sides counts.
            let slope = |[dx, dz]: [i32; 2]| {
                let [before, after] =
                    [-1, 1].map(|way| (heights.at([x + way * dx, z + way * dz]) - heights.at(at)).abs());
                before.min(after).min(4.0)
            };
            let measured = if heights.at(at) > 0.0 { heights.at(at).max(MIN_HEIGHT as f32) } else { 0.0 };
            let close = 0.9 + 0.5 * slope([1, 0]).max(slope([0, 1]));
            Residual {
                measured,
                scales: [close, close + 0.2 * measured].map(|scale| scale * scale),
                ..Residual::default()
            }
        });
        let built = Vec::from_iter(columns.iter().map(|(_, own)| own.measured).filter(|&height| height > 0.0));
        let whole: f32 = built.iter().map(|&height| weight(height)).sum();
        // A share of the whole building, but no more in a long range than in a short one.
        let usual = quantile(built.iter().copied(), 0.5).unwrap_or(0.0);
        let unit_price = (0.008 * whole).min(0.075 * usual * usual * weight(usual)).max(11.0 * weight(usual));
        let mut residuals = Self { columns, bareness: 1.0, unit_price, usual_weight: weight(usual) };
        residuals.set_penalties(Penalties::EARLY);
        residuals
    }

    pub fn set_penalties(&mut self, Penalties { bareness, overshoot }: Penalties) {
        self.bareness = bareness;
        self.columns = self.columns.map(|_, own| Residual { overshoot, ..*own });
        for (at, fitted) in Vec::from_iter(self.columns.iter().map(|(at, own)| (at, own.fitted))) {
            self.set(at, fitted);
        }
    }

    /// The measured height of each column that still wants a higher roof, and 0 for the rest.
    pub fn open_heights(&self) -> Raster<f32> {
        self.columns.map(|_, own| if own.is_open() { own.measured } else { 0.0 })
    }

    pub fn loss(&self) -> f32 {
        self.columns.iter().map(|(_, own)| own.loss).sum()
    }

    /// Returns by how much the loss rose.
    #[inline]
    pub fn set(&mut self, at: Spot, fitted: f32) -> f32 {
        let Some(own) = self.columns.get_mut(at) else { return 0.0 };
        let loss = own.loss_at(fitted) * if fitted == 0.0 { self.bareness } else { 1.0 };
        own.fitted = fitted;
        loss - std::mem::replace(&mut own.loss, loss)
    }

    /// By how much the energy would fall if `primitive`, whose columns are `samples`, were added.
    pub fn gain(&self, primitive: &Primitive, samples: &[PrimitiveColumn]) -> f32 {
        let profile = primitive.profile;
        let mut gain = -self.price(primitive, samples.len());
        for sample in samples {
            let Some(own) = self.columns.get(sample.at) else { return f32::MIN };
            let height = profile.height(sample.rise);
            if height > own.fitted {
                gain += own.loss - own.loss_at(height);
            }
        }
        gain
    }

    pub fn price(&self, primitive: &Primitive, area: usize) -> f32 {
        let [once, for_each_column] = primitive.intricacy();
        // Its columns count for more the taller it is, so without this each buttress of a tower would be a volume.
        let tallness = (weight(primitive.profile.eaves as f32) / self.usual_weight).max(1.0);
        self.unit_price * once * tallness + for_each_column * area as f32
    }
}
