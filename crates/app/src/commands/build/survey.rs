//! A plan that was recovered from a 3-D model.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use lancet_mesh::{OnProgress, Recovered};

use crate::commands::placement::{PlacementFlags, PlacementSummary};
use crate::error::Result;

pub struct ModelSurvey {
    pub recovered: Recovered,
    /// Its warnings include those about the plan.
    pub placement: PlacementSummary,
}

impl ModelSurvey {
    fn of(path: &Path, flags: &PlacementFlags, progress: OnProgress) -> Result<Self> {
        let placed = flags.load(path, progress)?;
        let recovered = placed.recover(progress)?;
        let mut placement = PlacementSummary::of(&placed);
        placement.warnings.extend(recovered.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        Ok(Self { recovered, placement })
    }
}

/// Keeps the last survey, so that trying another style does not read a scan again. Clones share it.
#[derive(Clone, Default)]
pub struct SurveyCache(Arc<Mutex<Option<Entry>>>);

struct Entry {
    /// A file, when it was last changed, and how it was placed.
    key: (PathBuf, Option<SystemTime>, PlacementFlags),
    survey: Arc<ModelSurvey>,
}

impl SurveyCache {
    pub(super) fn get(&self, path: &Path, flags: &PlacementFlags, progress: OnProgress) -> Result<Arc<ModelSurvey>> {
        let key = (path.into(), path.metadata().and_then(|file| file.modified()).ok(), flags.clone());
        // It stays locked during the work, so that a second caller waits for the result.
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = last.as_ref().filter(|entry| entry.key == key) {
            return Ok(entry.survey.clone());
        }
        let survey = Arc::new(ModelSurvey::of(path, flags, progress)?);
        *last = Some(Entry { key, survey: survey.clone() });
        Ok(survey)
    }
}

/// What is cached changes no result, so it does not tell one request from another.
impl PartialEq for SurveyCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for SurveyCache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SurveyCache").finish_non_exhaustive()
    }
}
