//! A plan that was recovered from a 3-D model.

use std::path::Path;

use lancet_mesh::{OnProgress, Recovered};

use super::cache::{FileVersion, LastValue};
use crate::commands::placement::{PlacementFlags, PlacementSummary};
use crate::error::Result;

pub struct ModelSurvey {
    pub recovered: Recovered,
    /// Its warnings include those about the plan.
    pub placement: PlacementSummary,
}

impl ModelSurvey {
    pub(super) fn of(path: &Path, flags: &PlacementFlags, progress: OnProgress) -> Result<Self> {
        let placed = flags.load(path, progress)?;
        let recovered = placed.recover(progress)?;
        let mut placement = PlacementSummary::of(&placed);
        placement.warnings.extend(recovered.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        Ok(Self { recovered, placement })
    }
}

/// So that trying another style does not read a scan again.
pub type SurveyCache = LastValue<(FileVersion, PlacementFlags), ModelSurvey>;
