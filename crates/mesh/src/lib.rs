//! Meshes, scans, city models and maps, as plans and as blocks.
//!
//! [`Model::read`] reads any of them, and [`Model::place`] stands it on the grid of blocks.

mod city;
mod error;
pub mod limit;
mod map;
mod material;
mod model;
mod place;
mod progress;
mod read;
mod recover;
mod shell;
mod units;

pub use error::{ModelError, ModelFault};
pub use material::{MeshMaterial, Srgba, TextureMap, Wrap};
pub use model::{Aabb, Mesh, Model, Object, SurfaceKind, UpAxis};
pub use place::{Crop, ListedObject, ObjectListing, PlacedModel, Placement, Sizing, three_figures};
pub use progress::{OnProgress, StageProgress};
pub use read::ModelFormat;
#[cfg(feature = "samples")]
pub use read::samples;
pub use recover::Recovered;
pub use shell::{Rounding, Shell, ShellBlock, ShellOptions};
