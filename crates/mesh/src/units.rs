//! Lengths in metres.

pub const INCH: f64 = 0.0254;
pub const FOOT: f64 = 0.3048;
pub const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
