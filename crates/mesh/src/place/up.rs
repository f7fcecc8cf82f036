//! Guessing which axis points up, where the format does not say.

use glam::{DVec2, DVec3};

use super::samples::{self, AreaSample};
use crate::model::{Aabb, Model, UpAxis};
use crate::read::ModelFormat;

const SAMPLES: usize = 2000;
/// The cosine within which a face is taken to be upright, and the same for one that is level.
const UPRIGHT: f64 = 0.03;
const LEVEL: f64 = 0.9995;

/// Buildings are widest at the foot, and have upright walls. Models mostly stand on zero.
pub fn guess(model: &Model) -> UpAxis {
    let bounds = model.bounds();
    let samples = samples::of(model, SAMPLES);
    let usual = if model.format == Some(ModelFormat::Obj) { UpAxis::Y } else { UpAxis::Z };
    let evidence = |axis: UpAxis| {
        let [up, north] = if axis == UpAxis::Y { [DVec3::Y, DVec3::Z] } else { [DVec3::Z, DVec3::Y] };
        let size = bounds.extent().max_element();
        let stands_on_zero = bounds.min.dot(up).abs() <= 0.01 * bounds.extent().dot(up);
        // No hill is so high as a survey's northing.
        let is_surveyed = bounds.min.dot(north).abs() > (10.0 * size).max(bounds.min.dot(up).abs()).max(9000.0);
        taper(&samples, bounds, up, north)
            + 0.6 * squareness(&samples, up)
            + 0.15 * f64::from(stands_on_zero)
            + 2.0 * f64::from(is_surveyed)
            + 0.05 * f64::from(axis == usual)
    };
    if evidence(UpAxis::Z) > evidence(UpAxis::Y) { UpAxis::Z } else { UpAxis::Y }
}

/// From -1 to 1: how much more of the model's plan its lowest part takes than its highest.
fn taper(samples: &[AreaSample], bounds: Aabb, up: DVec3, north: DVec3) -> f64 {
    let height = |sample: &AreaSample| (sample.position - bounds.min).dot(up) / bounds.extent().dot(up);
    let plan = |from: f64, to: f64| {
        let part = samples.iter().filter(|sample| (from..=to).contains(&height(sample)));
        plan_area(part.map(|sample| DVec2::new(sample.position.x, sample.position.dot(north))))
    };
    let shares = [0.1, 0.2, 0.3];
    let difference: f64 = shares.iter().map(|share| plan(0.0, *share) - plan(1.0 - share, 1.0)).sum();
    difference / (shares.len() as f64 * plan(0.0, 1.0)).max(f64::MIN_POSITIVE)
}

/// That of the smallest of a few boxes round `points`, each turned a little further.
fn plan_area(points: impl Iterator<Item = DVec2> + Clone) -> f64 {
    let area = |step: u8| {
        let turn = DVec2::from_angle((15.0 * f64::from(step)).to_radians());
        let extent = Aabb::around(points.clone().map(|point| turn.rotate(point).extend(0.0))).extent();
        extent.x * extent.y
    };
    (0..6).map(area).fold(f64::INFINITY, f64::min)
}

/// The share of the surface that is upright or level.
fn squareness(samples: &[AreaSample], up: DVec3) -> f64 {
    let is_square = |sample: &&AreaSample| !(UPRIGHT..LEVEL).contains(&sample.normal.dot(up).abs());
    samples.iter().filter(is_square).count() as f64 / samples.len().max(1) as f64
}
