//! `list`, `duplicates` and `report`, which describe windows and change none.

use std::path::PathBuf;

use lancet_parts::best_side;
use lancet_parts::dataset::{self, Coverage, Duplicate, Entry, SortKey};
use lancet_parts::workspace::Workspace;
use lancet_render::{PictureOutput, captioned_sheet};
use lancet_support::output::{Output, Overwrite, numbered};

use super::selection::{Filter, Matches};
use crate::error::Result;

/// How many windows one picture holds.
const PAGE: usize = 500;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("outputs").args(["picture", "csv"]).multiple(true))]
pub struct ListRequest {
    #[command(flatten)]
    pub filter: Filter,
    /// A key to sort by, or -KEY for the largest first; may be given again
    #[arg(long = "sort", value_name = "KEY", allow_hyphen_values = true)]
    pub sort_keys: Vec<SortKey>,
    /// Also draw them, 500 to a page. Later pages are named FILE-2 and so on
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Also write their labels for a spreadsheet; `label --csv` reads them back
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Replace the picture or the CSV file if it exists
    #[arg(long, requires = "outputs")]
    pub force: bool,
}

pub struct ListResult {
    pub entries: Vec<Entry>,
    /// The pages of the picture.
    pub pictures: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl ListRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ListResult> {
        let overwrite = Overwrite::if_forced(self.force);
        let mut pages = Vec::from_iter(PictureOutput::optional(self.picture.as_deref(), overwrite)?);
        let csv = self.csv.as_ref().map(|path| Output::new(path, overwrite)).transpose()?;
        let Matches { entries, warnings, .. } = self.filter.matches(workspace, &self.sort_keys)?;
        if let Some(first) = &self.picture {
            for number in 2..=entries.len().div_ceil(PAGE) {
                pages.push(PictureOutput::new(numbered(first, number), overwrite)?);
            }
        }
        if let Some(csv) = csv {
            csv.write(&dataset::labels_csv(&entries))?;
        }
        let tile = |Entry { id, window, .. }: &Entry| (best_side(&window.build, &window.kind()), id.clone());
        for (index, page) in pages.iter().enumerate() {
            page.write(&captioned_sheet(&Vec::from_iter(entries.iter().skip(index * PAGE).take(PAGE).map(tile))))?;
        }
        Ok(ListResult { entries, pictures: pages.iter().map(|page| page.path().into()).collect(), warnings })
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct DuplicatesRequest {
    #[command(flatten)]
    pub filter: Filter,
}

pub struct DuplicatesResult {
    /// One for each design that is repeated.
    pub groups: Vec<Vec<Duplicate>>,
    pub warnings: Vec<String>,
}

impl DuplicatesRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<DuplicatesResult> {
        let Matches { entries, warnings, .. } = self.filter.matches(workspace, &[])?;
        Ok(DuplicatesResult { groups: dataset::duplicates(&entries), warnings })
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ReportRequest {
    #[command(flatten)]
    pub filter: Filter,
}

pub struct ReportResult {
    pub survey: Coverage,
    pub warnings: Vec<String>,
}

impl ReportRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ReportResult> {
        let Matches { entries, warnings, .. } = self.filter.matches(workspace, &[])?;
        Ok(ReportResult { survey: Coverage::of(&entries), warnings })
    }
}
