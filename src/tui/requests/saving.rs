//! Putting into a dataset what was made in the workbench: a drawing, a box or samples.

use super::Question;
use super::curation::{dataset, dataset_field};
use crate::block::Build;
use crate::dataset::{self, Addition, Assignment, DatasetName, Edit, Origin, STYLES, Window, show};
use crate::files;
use crate::text::count;
use crate::tui::dialogs::{Field, Form};
use crate::tui::screens::Original;
use crate::tui::work::{Done, Task};

const SAVING: [&str; 2] = ["replace it", "add a copy"];

/// From the editor.
pub fn save(build: Build, original: Original, datasets: &[DatasetName]) -> Question {
    let entry = if let Original::Window(entry) = &original { Some(entry) } else { None };
    let way = entry.map(|_| Field::new("Original", SAVING[0]).among(SAVING).holding(""));
    let style = entry.and_then(|entry| entry.window.labels.get("style")).map(show).unwrap_or_default();
    let fields = [
        Field::new("Style", "none").among(STYLES).holding(style),
        Field::new("Name", if entry.is_some() { "for a copy" } else { "window" }).holding(""),
        dataset_field(datasets),
    ];
    let title = format!("Save {}", entry.map_or("the window", |entry| &entry.id));
    Question::new(Form::new(title, Vec::from_iter(way.into_iter().chain(fields))), move |form, context| {
        let mut labels = vec![Assignment::new("style", &form.text("Style").unwrap_or_default())];
        // Its origin alone would now say too little.
        let is_drawn = matches!(original, Original::Loose(Origin::Drawn));
        labels.extend((!is_drawn).then(|| Assignment::new("edited", "true")));
        let (edit, build) = (Edit { labels, accepts: true, ..Edit::default() }, build.clone());
        anyhow::ensure!(build.bounds().is_some(), dataset::Error::Blank);
        let (name, window) = match original.clone() {
            Original::Window(entry) if !form.is_second("Original", SAVING)? => {
                return Ok(Task::ordered(move |workspace| {
                    dataset::reshape(workspace, &entry, |window| Ok(edit.apply(window.rebuilt(build))?))?;
                    Ok(Done::Saved(format!("Saved {}", entry.id)))
                }));
            }
            Original::Window(entry) => (files::stem(&entry.path), entry.window.rebuilt(build)),
            Original::Loose(origin) => ("window".into(), Window::new(build, origin)),
        };
        let name = form.text("Name").unwrap_or(name);
        Ok(add(
            Addition { dataset: dataset(form)?, name, windows: vec![window], edit, seed: context.seed },
            Done::Saved,
        ))
    })
}

pub fn adopt(samples: Vec<Build>, datasets: &[DatasetName]) -> Question {
    let fields = [dataset_field(datasets), Field::new("Style", "none").among(STYLES).holding("")];
    let title = format!("Add {} to a dataset", count(samples.len(), "sample"));
    Question::new(Form::new(title, fields), move |form, context| {
        let edit = Edit {
            labels: Vec::from_iter(form.text("Style").map(|style| Assignment::new("style", &style))),
            ..Edit::default()
        };
        let windows = samples.iter().map(|build| Window::new(build.clone(), Origin::Generated)).collect();
        Ok(add(
            Addition { dataset: dataset(form)?, name: "sample".into(), windows, edit, seed: context.seed },
            Done::Edited,
        ))
    })
}

fn add(addition: Addition, done: fn(String) -> Done) -> Task {
    Task::ordered(move |workspace| {
        let (name, offered) = (addition.dataset.clone(), addition.windows.len());
        let added = addition.run(workspace)?;
        let present = if added < offered { format!("; {} there already", offered - added) } else { String::new() };
        Ok(done(format!("Added {} to {name}{present}", count(added, "window"))))
    })
}
