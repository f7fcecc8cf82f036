//! The one list of the kinds of run. A new kind implements [`Job`] and gets a variant here.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::dreaming::Dreaming;
use crate::run::Job;
use crate::searching::Searching;
use crate::training::Training;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnyJob {
    Train(Box<Training>),
    Dream(Box<Dreaming>),
    Build(Box<Searching>),
}

impl Deref for AnyJob {
    type Target = dyn Job;

    fn deref(&self) -> &dyn Job {
        match self {
            Self::Train(job) => job.as_ref(),
            Self::Dream(job) => job.as_ref(),
            Self::Build(job) => job.as_ref(),
        }
    }
}

impl AnyJob {
    /// `None` if it is of another kind.
    pub fn get<J: Job>(&self) -> Option<&J> {
        (&**self as &dyn std::any::Any).downcast_ref()
    }
}
