//! `build`: a whole building, from a template, a plan, a blocked-out shape or a 3-D model.

mod blocked_out;
mod error;
mod generate;
mod known_tracery;
mod like;
mod materials;
mod request;
mod source;
mod survey;

pub use error::BuildError;
pub use generate::{GenerateRequest, GeneratedBuilding};
pub use known_tracery::KnownTracery;
pub use like::LikeRequest;
pub(super) use materials::find_materials;
pub(super) use request::portrait;
pub use request::{BuildRequest, BuildResult};
pub use source::{Source, SourceRequest};
pub use survey::{ModelSurvey, SurveyCache};
