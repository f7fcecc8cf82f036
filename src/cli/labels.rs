//! `list` and `label`, which describe windows in the same way.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::report::{Report, spelled, table, warn};
use crate::dataset::{self, Assignment, Catalogue, DatasetName, Entry, show};
use crate::picture::write_sheet;
use crate::workspace::Workspace;

/// The labels that have a column of their own.
const COLUMNS: [&str; 5] = ["kind", "width", "height", "lights", "style"];

#[derive(clap::Args)]
pub struct List {
    /// A dataset to show; may be given again [default: all]
    #[arg(long = "dataset", value_name = "NAME")]
    datasets: Vec<DatasetName>,
    /// Also draw them on one PNG sheet
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

impl List {
    pub fn run(self, workspace: &Workspace) -> Result<Report> {
        let Catalogue { entries, faults } = Catalogue::load(workspace, &self.datasets)?;
        faults.iter().for_each(warn);
        if let Some(path) = self.picture {
            write_sheet(&path, &Vec::from_iter(entries.iter().map(|entry| &entry.window.build)))?;
        }
        Ok(Report::new(json!({ "windows": Vec::from_iter(entries.iter().map(record)) }), rows(&entries)))
    }
}

#[derive(clap::Args)]
pub struct Label {
    /// As `lancet list` shows it
    id: String,
    /// Any key is allowed; KEY= removes one
    #[arg(required = true, value_name = "KEY=VALUE")]
    labels: Vec<Assignment>,
}

impl Label {
    pub fn run(self, workspace: &Workspace) -> Result<Report> {
        let entry = dataset::relabel(workspace, &self.id, &self.labels)?;
        Ok(Report::new(record(&entry), rows(&[entry])))
    }
}

fn record(Entry { id, dataset, path, window }: &Entry) -> Value {
    json!({
        "id": id,
        "dataset": dataset.to_string(),
        "file": spelled(path),
        "split": window.split,
        "labels": window.all_labels(),
        "provenance": window.provenance,
    })
}

fn rows(entries: &[Entry]) -> Vec<String> {
    let row = |Entry { id, dataset, window, .. }: &Entry| {
        let labels = window.all_labels();
        let [kind, width, height, lights, style] = COLUMNS.map(|key| labels.get(key).map_or("-".into(), show));
        let others = window.labels.iter().filter(|(key, _)| !COLUMNS.contains(&key.as_str()));
        let others = Vec::from_iter(others.map(|(key, value)| format!("{key}={}", show(value)))).join(" ");
        [id.clone(), dataset.to_string(), window.split.name().into(), kind, width, height, lights, style, others]
    };
    let heading = ["ID", "DATASET", "SPLIT", "KIND", "WIDTH", "HEIGHT", "LIGHTS", "STYLE", "OTHER"].map(String::from);
    table([heading].into_iter().chain(entries.iter().map(row)))
}
