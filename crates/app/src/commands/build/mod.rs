//! `build`: a whole building, from a template, a plan, a blocked-out shape, a 3-D model, a sentence or a photo.

mod blocked_out;
mod cache;
mod error;
mod generate;
mod known_tracery;
mod like;
mod materials;
mod request;
mod search;
mod source;
mod survey;

pub use error::BuildError;
pub use generate::{GenerateRequest, GeneratedBuilding};
pub use known_tracery::KnownTracery;
pub use like::{LikeRequest, StyleCache};
pub(super) use materials::find_materials;
pub use request::{BuildRequest, BuildResult};
pub(crate) use request::{portrait, portrait_from};
pub use search::{ANY_SOURCE, SearchFlags, SearchPlan};
pub use source::{Source, SourceRequest};
pub use survey::{ModelSurvey, SurveyCache};
