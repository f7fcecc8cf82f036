//! `refit`: a build with new windows in place of its old ones.
//!
//! A [`SurveyRequest`] gives a [`Refit`], which the workbench draws from again and again. A [`RefitRequest`] draws each
//! window once, and writes the build.

mod request;
mod survey;

pub use request::{RefitRequest, RefitResult};
pub use survey::{Refit, RefitError, SurveyRequest};
