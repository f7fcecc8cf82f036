mod faults;
mod formats;
mod references;
mod shared;

use glam::DVec3;

use super::samples;
use crate::{Model, ModelError, Srgba};

fn decode(extension: &str, bytes: impl AsRef<[u8]>) -> Result<Model, ModelError> {
    Model::decode(format!("house.{extension}").as_ref(), bytes.as_ref())
}

fn area(model: &Model) -> f64 {
    let triangles = model.meshes().flat_map(|mesh| mesh.triangles.iter().map(|&own| mesh.corners(own)));
    triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[track_caller]
fn assert_is_the_house(model: &Model) {
    assert_eq!(model.bounds().extent(), DVec3::new(8.0, 7.0, 6.0));
    let floor_and_walls = 48.0 + 2.0 * 32.0 + 2.0 * 33.0;
    assert!((area(model) - floor_and_walls - 48.0 * 2_f64.sqrt()).abs() < 1e-9, "{}", area(model));
}

/// Of the first vertex of each mesh.
fn colours(model: &Model) -> Vec<Option<Srgba>> {
    model.meshes().map(|mesh| mesh.colour_of(0)).collect()
}

#[track_caller]
fn assert_refused(outcome: Result<Model, ModelError>, words: &[&str]) {
    let message = outcome.map(|model| model.warnings).unwrap_err().to_string();
    assert!(message.contains("house.") && words.iter().all(|word| message.contains(word)), "{message}");
}
