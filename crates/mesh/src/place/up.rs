//! Guessing which axis points up.

use crate::model::{Model, UpAxis};

pub fn guess(model: &Model) -> UpAxis {
    let extent = model.bounds().extent();
    if extent.z < extent.y { UpAxis::Z } else { UpAxis::Y }
}
