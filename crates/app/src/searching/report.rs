//! What came of a search.

use std::path::PathBuf;

use lancet_blocks::Size;
use lancet_parts::workspace::Workspace;
use lancet_support::text::dimensions;
use lancet_support::{files, record};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::job_files::{LocalRecord, WrittenFile};
use crate::run::RunFolder;

const FORMAT: u32 = 1;

/// `buildings.toml`.
#[derive(Serialize, Deserialize)]
pub struct SearchReport {
    format: u32,
    /// A few words for each thing that the words and the flags asked for.
    pub understood: Vec<String>,
    /// How many buildings the guide ranked.
    pub tried: usize,
    /// About the best building.
    pub warnings: Vec<String>,
    /// The best first. There is at least one.
    pub buildings: Vec<FoundBuilding>,
}

#[derive(Serialize, Deserialize)]
pub struct FoundBuilding {
    /// Of its files, without their extensions.
    pub(super) name: String,
    pub description: String,
    pub kind: String,
    pub style: String,
    pub size: Size,
    pub loss: f32,
    /// What was asked for and it does not have.
    pub unmet: Vec<String>,
}

impl FoundBuilding {
    pub fn plan(&self, run: &RunFolder) -> PathBuf {
        file(run, &self.name, "toml")
    }

    pub fn schematic(&self, run: &RunFolder) -> PathBuf {
        file(run, &self.name, "schem")
    }

    pub fn picture(&self, run: &RunFolder) -> PathBuf {
        file(run, &self.name, "png")
    }
}

/// The report may be somebody else's, so a name in it leads nowhere but into the run's folder.
pub(super) fn file(run: &RunFolder, name: &str, extension: &str) -> PathBuf {
    run.path.join(files::name(format!("{name}.{extension}").as_ref()))
}

impl SearchReport {
    pub(super) fn new(
        understood: Vec<String>,
        tried: usize,
        warnings: Vec<String>,
        buildings: Vec<FoundBuilding>,
    ) -> Self {
        Self { format: FORMAT, understood, tried, warnings, buildings }
    }

    /// `None` unless `run` is a search that has come to its end.
    pub fn read(run: &RunFolder) -> Result<Option<Self>> {
        let path = report_file(run);
        let report: Option<Self> = path.exists().then(|| record::read(&path, FORMAT)).transpose()?;
        match report {
            Some(report) if report.buildings.is_empty() => Err(files::malformed(&path, "it lists no building").into()),
            report => Ok(report),
        }
    }

    pub(super) fn write(&self, run: &RunFolder) -> Result<()> {
        Ok(record::write(&report_file(run), self)?)
    }

    pub fn lines(&self) -> Vec<String> {
        let understood = (!self.understood.is_empty()).then(|| format!("Understood: {}", self.understood.join("; ")));
        let line = |(rank, found): (usize, &FoundBuilding)| {
            format!("{rank}. {}, {}", found.description, dimensions(found.size))
        };
        let heading = format!("The best of {} buildings:", self.tried);
        understood.into_iter().chain([heading]).chain((1..).zip(&self.buildings).map(line)).collect()
    }
}

fn report_file(run: &RunFolder) -> PathBuf {
    run.path.join("buildings.toml")
}

pub struct FinishedSearch {
    pub report: SearchReport,
    /// The best building, and then its picture if one was asked for.
    pub files: Vec<WrittenFile>,
}

impl FinishedSearch {
    /// `None` unless `run` is a search that has come to its end.
    pub fn of(workspace: &Workspace, run: &RunFolder) -> Result<Option<Self>> {
        let finished = |report| Ok(Self { report, files: LocalRecord::read(workspace, run)?.written });
        SearchReport::read(run)?.map(finished).transpose()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.report.warnings.iter().cloned().chain(self.files.iter().flat_map(WrittenFile::warnings)).collect()
    }

    /// One for each file that is not where the user will look for it.
    pub fn faults(&self) -> Vec<files::Error> {
        self.files.iter().filter_map(WrittenFile::fault).collect()
    }
}
