//! Refitting into a file.

use std::path::PathBuf;

use lancet_blocks::schematic::{self, Exported};
use lancet_building::refit::NewWindow;
use lancet_parts::workspace::Workspace;
use lancet_support::output::Overwrite;

use super::survey::{Refit, SurveyRequest};
use crate::error::Result;
use crate::window_model::ModelLibrary;

#[derive(Clone, Debug, clap::Args)]
pub struct RefitRequest {
    #[command(flatten)]
    pub survey: SurveyRequest,
    /// The .schem, .litematic or .nbt file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
}

pub struct RefitResult {
    pub refit: Refit,
    /// One for each of its openings.
    pub windows: Vec<NewWindow>,
    pub exported: Exported,
}

impl RefitRequest {
    pub fn run(&self, workspace: &Workspace, models: &ModelLibrary, seed: u64) -> Result<RefitResult> {
        let output = schematic::output(&self.out, Overwrite::if_forced(self.force))?;
        let refit = self.survey.run(workspace, models, seed)?;
        let windows = refit.draw_all(workspace, seed)?;
        let exported = refit.write(&output, &windows)?;
        Ok(RefitResult { refit, windows, exported })
    }
}
