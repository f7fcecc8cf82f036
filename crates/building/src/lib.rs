//! Whole buildings: a [`Plan`] says what stands where, a [`Style`] says how it is built, and [`generate`] builds it.
//!
//! East is +x, up is +y and south is +z. The ground floor is laid at y = 0.

pub mod analysis;
mod canvas;
mod error;
mod generator;
pub mod geometry;
pub mod massing;
mod material;
pub mod openings;
mod patch;
mod piece;
pub mod plan;
pub mod refit;
pub mod resize;
pub mod search;
mod section;
mod sequence;
mod site;
mod style;
mod template;
mod tracery;

pub use error::Error;
pub use generator::{Building, BuiltWall, Options, Wall, generate};
pub use material::{BadMaterial, Material, Materials};
pub use plan::Plan;
pub use style::{MOST_EXAMPLES, Style, StyleOrigin, Styles, learn_style};
pub use template::{Dimension, Template, TemplateOptions};
pub use tracery::{
    Arch, BadWindow, LANCETS, MULLIONED, ROSE, RuleTracery, TraceryRequest, TracerySource, UnknownArch, WindowOrder,
};
