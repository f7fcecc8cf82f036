//! What came of a dream.

use std::path::PathBuf;

use lancet_learn::dream::{ExportReport, GuideScores};
use lancet_parts::workspace::Workspace;
use lancet_support::{files, record};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::job_files::{LocalRecord, WrittenFile};
use crate::run::RunFolder;

const FORMAT: u32 = 1;

/// `report.toml`.
#[derive(Serialize, Deserialize)]
pub struct DreamReport {
    format: u32,
    pub scores: GuideScores,
    #[serde(flatten)]
    pub export: ExportReport,
}

impl DreamReport {
    pub(super) fn new(scores: GuideScores, export: ExportReport) -> Self {
        Self { format: FORMAT, scores, export }
    }

    /// With the list of materials beside it.
    pub(super) fn write(&self, run: &RunFolder) -> Result<()> {
        files::write(&run.path.join("materials.csv"), self.export.csv().as_bytes())?;
        Ok(record::write(&report_file(run), self)?)
    }

    pub fn lines(&self) -> Vec<String> {
        let GuideScores { discrete, soft } = self.scores;
        let mut lines = self.export.lines();
        lines.push(format!("The guide scores it {discrete:.3}, and the soft field {soft:.3}"));
        lines
    }
}

fn report_file(run: &RunFolder) -> PathBuf {
    run.path.join("report.toml")
}

pub struct FinishedDream {
    pub report: DreamReport,
    /// The build, and then the turntable if there is one.
    pub files: Vec<WrittenFile>,
}

impl FinishedDream {
    /// `None` unless `run` is a dream that has come to its end.
    pub fn of(workspace: &Workspace, run: &RunFolder) -> Result<Option<Self>> {
        if !report_file(run).exists() {
            return Ok(None);
        }
        let report = record::read(&report_file(run), FORMAT)?;
        Ok(Some(Self { report, files: LocalRecord::read(workspace, run)?.written }))
    }

    pub fn lines(&self) -> Vec<String> {
        let written = self.files.iter().map(|file| format!("Wrote {}", file.path.display()));
        self.report.lines().into_iter().chain(written).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = unmet_constraints(&self.report.export);
        warnings.extend(self.files.iter().flat_map(WrittenFile::warnings));
        warnings
    }

    /// One for each file that is not where the user will look for it.
    pub fn faults(&self) -> Vec<files::Error> {
        self.files.iter().filter_map(WrittenFile::fault).collect()
    }
}

/// A warning for each.
pub fn unmet_constraints(report: &ExportReport) -> Vec<String> {
    let unmet = report.constraints.iter().filter(|finding| !finding.met);
    unmet.map(|finding| format!("a constraint was not met: {} ({})", finding.constraint, finding.found)).collect()
}
