//! `runs export`: a dream's build as it stands, even while it runs.

use std::path::PathBuf;

use lancet_blocks::schematic::{self, Exported};
use lancet_parts::workspace::Workspace;
use lancet_support::output::Overwrite;

use crate::dreaming::{Dreaming, Error, Snapshot};
use crate::error::Result;
use crate::jobs::Run;
use crate::run::Product;

#[derive(Clone, Debug, clap::Args)]
pub struct ExportDreamRequest {
    pub id: String,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
}

pub struct ExportDreamResult {
    pub run: Run,
    pub snapshot: Snapshot,
    pub exported: Exported,
}

impl ExportDreamRequest {
    pub fn run(&self, workspace: &Workspace) -> Result<ExportDreamResult> {
        let run = Run::find(workspace, &self.id)?;
        let export = dream_of(&run)?.export();
        let output = schematic::output(&self.out, Overwrite::if_forced(self.force))?;
        let snapshot = snapshot(workspace, &run)?;
        let exported = export.write(&output, &snapshot.structure)?;
        Ok(ExportDreamResult { run, snapshot, exported })
    }
}

pub fn snapshot(workspace: &Workspace, run: &Run) -> Result<Snapshot> {
    Snapshot::take(workspace, run, dream_of(run)?, run.settings.seed())
}

fn dream_of(run: &Run) -> Result<&Dreaming> {
    let is_search = run.settings.job.product() == Product::Plans;
    Ok(run.job().ok_or_else(|| match is_search {
        true => Error::IsASearch(run.id.clone()),
        false => Error::NotADream(run.id.clone()),
    })?)
}
