//! `styles`: listing them, and learning one from finished builds.

mod example;
mod learn;
mod list;
mod withdrawn;

pub use example::{ExampleBuild, StyleError};
pub use learn::{LearnRequest, LearnResult};
pub use list::{StyleSummary, StylesRequest, StylesResult, TemplateSummary};
pub(crate) use withdrawn::check_not_withdrawn;
