//! `list`, and the records and rows by which every command describes a window.

use anyhow::Result;
use lancet_app::commands::dataset::ListResult;
use lancet_parts::dataset::{Entry, Labels, Provenance, Split, Window, show};
use lancet_support::table::table;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::cli::report::{Report, spelled, warn};

/// The labels that have a column of their own.
const COLUMNS: [&str; 5] = ["kind", "width", "height", "lights", "style"];

pub fn list(ListResult { entries, pictures, warnings }: ListResult, as_json: bool) -> Result<Report> {
    warnings.iter().for_each(warn);
    let pictures = Vec::from_iter(pictures.iter().map(|page| spelled(page)));
    if !as_json {
        let pages = (pictures.len() > 1).then(|| format!("Drew them on these pages: {}", pictures.join(", ")));
        return Ok(Report::new(json!({}), rows(&entries)).with_lines(pages));
    }
    // Building a tree of values for thousands of windows would take a third of the command's time.
    let records = entries.par_iter().map(|entry| serde_json::to_string(&WindowJson::of(entry)));
    let records = records.collect::<Result<Vec<_>, _>>()?.join(",");
    Ok(Report::encoded(format!("{{\"pictures\":{},\"windows\":[{records}]}}", json!(pictures))))
}

/// The whole report of a command that changed one window.
pub fn one(entry: &Entry) -> Report {
    Report::new(json!(WindowJson::of(entry)), rows(std::slice::from_ref(entry)))
}

#[derive(Serialize)]
struct WindowJson<'a> {
    id: &'a str,
    dataset: String,
    file: String,
    split: Split,
    reviewed: bool,
    labels: Labels,
    provenance: &'a Provenance,
}

impl<'a> WindowJson<'a> {
    fn of(Entry { id, dataset, path, window }: &'a Entry) -> Self {
        let Window { split, is_reviewed, provenance, .. } = window;
        let labels = window.all_labels();
        Self {
            id,
            dataset: dataset.to_string(),
            file: spelled(path),
            split: *split,
            reviewed: *is_reviewed,
            labels,
            provenance,
        }
    }
}

pub fn records(entries: &[Entry]) -> Vec<serde_json::Value> {
    entries.par_iter().map(|entry| json!(WindowJson::of(entry))).collect()
}

pub fn rows(entries: &[Entry]) -> Vec<String> {
    let row = |Entry { id, dataset, window, .. }: &Entry| {
        let labels = window.all_labels();
        let [kind, width, height, lights, style] = COLUMNS.map(|key| labels.get(key).map_or("-".into(), show));
        let others = window.labels.iter().filter(|(key, _)| !COLUMNS.contains(&key.as_str()));
        let others = others.map(|(key, value)| format!("{key}={}", show(value)));
        let others =
            Vec::from_iter((!window.is_reviewed).then(|| "(unreviewed)".into()).into_iter().chain(others)).join(" ");
        [id.clone(), dataset.to_string(), window.split.name().into(), kind, width, height, lights, style, others]
    };
    let heading = ["ID", "DATASET", "SPLIT", "KIND", "WIDTH", "HEIGHT", "LIGHTS", "STYLE", "OTHER"].map(String::from);
    table([heading].into_iter().chain(entries.par_iter().map(row).collect::<Vec<_>>()))
}
