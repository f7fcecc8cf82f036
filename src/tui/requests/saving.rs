//! Putting into a dataset what was made in the workbench: a drawing, a box or samples.

use lancet_app::commands::dataset::RecutRequest;
use lancet_blocks::Build;
use lancet_parts::dataset::{self, Assignment, DatasetName, Edit, Entry, NewWindows, STYLES, show};
use lancet_support::files;
use lancet_support::text::count;

use super::FormDialog;
use super::curation::{dataset, dataset_field};
use crate::tui::dialogs::{Field, Form};
use crate::tui::screens::{BoxEditor, DrawingSource, ShownSample};
use crate::tui::work::{Task, TaskResult};

const SAVING: [&str; 2] = ["replace it", "add a copy"];

/// From the editor.
pub fn save(build: Build, original: DrawingSource, datasets: &[DatasetName]) -> FormDialog {
    let entry = if let DrawingSource::Window(entry) = &original { Some(entry) } else { None };
    let way = entry.map(|_| Field::new("Original", SAVING[0]).among(SAVING).holding(""));
    let style = entry.and_then(|entry| entry.window.labels.get("style")).map(show).unwrap_or_default();
    let fields = [
        Field::new("Style", "none").among(STYLES).holding(style),
        Field::new("Name", if entry.is_some() { "for a copy" } else { "window" }).holding(""),
        dataset_field(datasets),
    ];
    let title = format!("Save {}", entry.map_or("the window", |entry| &entry.id));
    let form = Form::new(title, Vec::from_iter(way.into_iter().chain(fields)));
    let first_style = form.text("Style");
    FormDialog::new(form, move |form, context| {
        anyhow::ensure!(build.bounds().is_some(), dataset::Error::Blank);
        // A style that was left alone is not written, as the file may have another by now.
        let style = Some(form.text("Style")).filter(|style| *style != first_style);
        let style = style.map(|style| Assignment::new("style", &style.unwrap_or_default()));
        let labels = style.into_iter().chain(original.label()).collect();
        let edit = Edit { labels, accepts: true, ..Edit::default() };
        let build = build.clone();
        let name = match &original {
            DrawingSource::Window(entry) if !form.is_second("Original", SAVING)? => {
                return Ok(replace(Entry::clone(entry), build, edit));
            }
            DrawingSource::Window(entry) => files::stem(&entry.path),
            DrawingSource::Loose(_) | DrawingSource::Nothing => "window".into(),
        };
        let name = form.text("Name").unwrap_or(name);
        let windows = vec![original.with(build)];
        Ok(add(NewWindows { dataset: dataset(form)?, name, windows, edit, seed: context.seed }, TaskResult::Saved))
    })
}

pub fn recut(box_editor: &BoxEditor) -> Task {
    let notice = format!("Cut {} again, at {}", box_editor.entry.id, box_editor.bounds());
    let request = RecutRequest {
        area: Some(box_editor.bounds()),
        source: Some(box_editor.source().into()),
        seen: Some(box_editor.entry.clone()),
        ..RecutRequest::default()
    };
    Task::ordered(move |workspace| request.run(workspace).map(|_| TaskResult::Saved(notice)))
}

/// Gives `entry` other blocks, unless those in its file are no longer the ones that the user saw.
fn replace(entry: Entry, build: Build, edit: Edit) -> Task {
    Task::ordered(move |workspace| {
        dataset::reshape(workspace, &entry, |window| {
            entry.check_has_blocks_of(&window)?;
            Ok(edit.apply(window.rebuilt(build))?)
        })?;
        Ok(TaskResult::Saved(format!("Saved {}", entry.id)))
    })
}

pub fn adopt(samples: &[&ShownSample], datasets: &[DatasetName]) -> FormDialog {
    let windows = Vec::from_iter(samples.iter().map(|sample| sample.to_window()));
    // The screen knows a sample by its blocks as they are pasted, which has voids where its window has air.
    let builds = Vec::from_iter(samples.iter().map(|sample| sample.build.clone()));
    let fields = [dataset_field(datasets), Field::new("Style", "none").among(STYLES).holding("")];
    let title = format!("Add {} to a dataset", count(samples.len(), "sample"));
    FormDialog::new(Form::new(title, fields), move |form, context| {
        let edit = Edit {
            labels: Vec::from_iter(form.text("Style").map(|style| Assignment::new("style", &style))),
            ..Edit::default()
        };
        let windows = windows.clone();
        let new_windows =
            NewWindows { dataset: dataset(form)?, name: "sample".into(), windows, edit, seed: context.seed };
        Ok(add(new_windows, TaskResult::Edited).storing(builds.clone()))
    })
}

fn add(new_windows: NewWindows, done: fn(String) -> TaskResult) -> Task {
    Task::ordered(move |workspace| {
        let name = new_windows.dataset.clone();
        let offered = new_windows.windows.len();
        let added = new_windows.run(workspace)?;
        let present = if added < offered { format!("; {} there already", offered - added) } else { String::new() };
        Ok(done(format!("Added {} to {name}{present}", count(added, "window"))))
    })
}
