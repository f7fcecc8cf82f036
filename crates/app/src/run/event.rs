//! `events.jsonl`: what a run has done, one JSON object a line, only ever appended to.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use lancet_learn::guide::DownloadProgress;
use lancet_learn::nn::LossTerms;
use lancet_support::files;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

/// A `step` is the number of steps taken so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// It waits for other runs to end.
    Queued,
    Download(DownloadProgress),
    /// Its last checkpoint was damaged or missing, so it goes on from the one before.
    Recovered {
        message: String,
    },
    /// It started or was resumed. Steps past `step` that were logged earlier no longer count.
    Started {
        step: usize,
        steps: usize,
        device: String,
    },
    /// `seconds` counts from the last start.
    Step {
        step: usize,
        seconds: f32,
        losses: LossTerms,
    },
    /// The run's picture was replaced.
    Picture {
        step: usize,
    },
    Finished {
        summary: Vec<String>,
    },
    Stopped {
        step: usize,
    },
    Failed {
        message: String,
    },
}

impl Event {
    /// With `change` applied to its messages.
    pub(super) fn map_text(&self, change: impl Fn(&str) -> String) -> Cow<'_, Self> {
        Cow::Owned(match self {
            Self::Recovered { message } => Self::Recovered { message: change(message) },
            Self::Failed { message } => Self::Failed { message: change(message) },
            Self::Finished { summary } => Self::Finished { summary: summary.iter().map(|line| change(line)).collect() },
            _ => return Cow::Borrowed(self),
        })
    }

    /// The training loss that the loss called `name` measures on held-out data, if any.
    pub fn validated(name: &str) -> Option<&str> {
        name.strip_suffix("_validation")
    }
}

/// An [`Event::Step`] that borrows from its line. Nearly every line is one, and this reads several times as fast.
#[derive(Deserialize)]
pub struct StepLine<'a> {
    pub event: &'a str,
    pub step: usize,
    pub seconds: f32,
    #[serde(borrow)]
    pub losses: NamedLosses<'a>,
}

pub struct NamedLosses<'a>(pub Vec<(&'a str, f32)>);

impl<'a, 'de: 'a> Deserialize<'de> for NamedLosses<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a, 'de: 'a> Visitor<'de> for NamedLosses<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("losses by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(term) = map.next_entry()? {
            self.0.push(term);
        }
        Ok(self)
    }
}

pub struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self, files::Error> {
        let attempt = || {
            let mut file = File::options().create(true).append(true).open(path)?;
            // A killed run may have left half a line, which must not spoil the next.
            if std::fs::read(path)?.last().is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok(file)
        };
        Ok(Self { path: path.into(), file: attempt().map_err(files::writing(path))? })
    }

    pub fn append(&mut self, event: &Event) -> Result<(), files::Error> {
        let line = serde_json::to_string(event).map_err(std::io::Error::other);
        line.and_then(|line| self.file.write_all(format!("{line}\n").as_bytes())).map_err(files::writing(&self.path))
    }
}
