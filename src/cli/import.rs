use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::report::{Report, spelled};
use crate::block::{Bounds, Direction};
use crate::dataset::{self, Assignment, DatasetName, Imported};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Import {
    /// Schematics, folders of them, or a world's folder
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The dataset to add to, which is made if need be
    #[arg(long, value_name = "NAME")]
    dataset: DatasetName,
    /// Two opposite corners of the window, both included [default: the whole build]
    #[arg(long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    region: Option<Bounds>,
    /// The side that looks outwards: north, east, south or west [default: guessed]
    #[arg(long, value_name = "SIDE")]
    facing: Option<Direction>,
    /// Who built it [default: the file's author]
    #[arg(long, value_name = "NAME")]
    builder: Option<String>,
    /// The licence or permission under which you use it
    #[arg(long, value_name = "TEXT")]
    licence: Option<String>,
    /// A label for every new window, such as kind=arch; may be given again
    #[arg(long = "label", value_name = "KEY=VALUE")]
    labels: Vec<Assignment>,
}

impl Import {
    pub fn run(self, workspace: &Workspace) -> Result<Report> {
        let Self { paths, dataset, region, facing, builder, licence, labels } = self;
        let import = dataset::Import { dataset, region, facing, builder, licence, labels, skips_generated: false };
        let Imported { added, repeats, caveats, faults } = import.run(workspace, &paths)?;

        let repeats = repeats.iter().map(|(path, id)| (spelled(path), format!("it is already there as {id}")));
        let failures = faults.iter().map(|(path, fault)| (spelled(path), fault.to_string()));
        let skipped = repeats.clone().chain(failures).map(|(file, reason)| json!({ "file": file, "reason": reason }));
        let lines = added.iter().map(|id| format!("Added {id}"));
        let lines = lines.chain(repeats.map(|(file, reason)| format!("Skipped {file}: {reason}")));
        let report = Report::new(json!({ "added": added, "skipped": Vec::from_iter(skipped) }), lines);
        let report = caveats.iter().fold(report, |report, (path, caveats)| report.with_caveats(path, caveats));
        Ok(report.with_faults(faults.iter().map(|(_, fault)| fault)))
    }
}
