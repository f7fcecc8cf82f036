//! `export`: sending builds to the game.

use std::path::PathBuf;

use lancet_parts::dataset::{self, NamedBuild, Outbox, Sent, Withdrawals};
use lancet_parts::workspace::Workspace;

use super::selection::Selection;
use crate::error::Result;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ExportRequest {
    #[command(flatten)]
    pub selection: Selection,
    /// The folder for the .schem files [default: the game that `lancet folders` shows, or else schematics]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Builds that are in no dataset, in place of the selection.
    #[arg(skip)]
    pub builds: Option<Vec<NamedBuild>>,
}

pub struct ExportResult {
    pub sent: Vec<Sent>,
    pub warnings: Vec<String>,
}

impl ExportRequest {
    /// It replaces nothing: a name that is taken gets a number.
    pub fn run(&self, workspace: &Workspace) -> Result<ExportResult> {
        let outbox = Outbox::new(workspace, self.out.as_deref())?;
        let (builds, warnings) = match &self.builds {
            Some(builds) => (builds.clone(), Vec::new()),
            None => self.selected(workspace)?,
        };
        let mut sent = Vec::new();
        for build in &builds {
            sent.extend(outbox.send(build)?);
        }
        Ok(ExportResult { sent, warnings })
    }

    fn selected(&self, workspace: &Workspace) -> Result<(Vec<NamedBuild>, Vec<String>)> {
        let (files, warnings) = self.selection.files(workspace)?;
        let entries = files.iter().map(|file| file.read()).collect::<std::result::Result<Vec<_>, _>>()?;
        if let Some(work) = Withdrawals::load(workspace)?.among(&entries).pop() {
            return Err(dataset::Error::Withdrawn(work.builder).into());
        }
        Ok((entries.iter().map(NamedBuild::of).collect(), warnings))
    }
}
