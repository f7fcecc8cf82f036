//! Raising or sinking a model a little, so that a roof at 45° runs along the steps of stairs.
//!
//! Such a roof cuts all its cells alike. At some heights it only clips their corners, and would be built of cubes.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::model::Model;

/// By how much the components of a unit normal may differ from those of such a roof.
const TOLERANCE: f64 = 0.01;
/// The share of the sloping faces that must agree.
const CLEAR_SHARE: f64 = 0.3;
/// Stairs suit a roof that enters its cells between their floor and this height.
const HIGHEST: f64 = 0.48;
/// A model that was raised further would stand on slabs.
const MOST_RAISED: f64 = 0.15;

/// In blocks, for a model whose minimum corner is at `origin`.
pub fn lift(model: &Model, origin: DVec3) -> f64 {
    // The heights at which such faces enter their cells, as directions, since 0 and 1 are the same.
    let mut phases = DVec2::ZERO;
    let mut sloping = 0.0;
    for [a, b, c] in model.faces() {
        let normal = (b - a).cross(c - a);
        let area = normal.length();
        if !(0.2 * area..0.98 * area).contains(&normal.y.abs()) {
            continue;
        }
        sloping += area;
        let gradient = normal / normal.y;
        let level = gradient.with_y(0.0).abs();
        if level.distance(DVec3::X).min(level.distance(DVec3::Z)) < TOLERANCE {
            phases += area * DVec2::from_angle(TAU * gradient.round().dot(origin + (a + b + c) / 3.0));
        }
    }
    match (phases.to_angle() / TAU).rem_euclid(1.0) {
        phase if phases.length() <= CLEAR_SHARE * sloping || phase <= HIGHEST => 0.0,
        phase if 1.0 - phase <= MOST_RAISED => 1.0 - phase,
        phase => HIGHEST - phase,
    }
}
