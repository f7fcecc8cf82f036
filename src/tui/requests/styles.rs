//! Reading a build to learn a style from, and saving that style.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use lancet_app::commands::styles::{ExampleBuild, LearnRequest};
use lancet_blocks::Bounds;
use lancet_parts::dataset::{DatasetName, joint_credit};
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::slug;

use super::FormDialog;
use crate::tui::dialogs::{Field, Form};
use crate::tui::work::{Task, TaskResult};

pub fn analyse(path: PathBuf, area: Option<Bounds>) -> Task {
    Task::ordered(move |_| Ok(TaskResult::Analysed(ExampleBuild::read(&path, area)?.into())))
}

/// A world has to be read by the box.
pub fn analyse_part(path: &Path) -> FormDialog {
    let title = format!("Learn from a building in {}", files::name(path));
    let path = path.to_owned();
    let field = Field::new("Box", "X0,Y0,Z0,X1,Y1,Z1, as F3 shows them");
    FormDialog::new(Form::new(title, [field]), move |form, _| {
        Ok(analyse(path.clone(), Some(form.parsed("Box")?.context("Box: give two corners")?)))
    })
}

pub fn save(examples: Vec<ExampleBuild>, datasets: &[DatasetName]) -> FormDialog {
    let usual = slug(&examples.first().map(|first| files::stem(&first.path)).unwrap_or_default(), "mine");
    let authors = joint_credit(examples.iter().filter_map(|example| example.credit.as_deref()));
    let own_datasets = datasets.iter().filter(|name| !name.is_starter());
    let fields = [
        Field::new("Name", &usual),
        Field::new("Builder", authors.unwrap_or("who built it; its buildings will credit them".into())),
        Field::new("Licence", "the licence or permission under which you use it"),
        Field::new("Dataset", "none; or one to add its bays, buttresses and parapets to").among(own_datasets),
    ];
    FormDialog::new(Form::new("Save the style", fields.map(|field| field.holding(""))), move |form, context| {
        let request = LearnRequest {
            name: form.text("Name").unwrap_or(usual.clone()),
            builder: form.text("Builder"),
            licence: form.text("Licence"),
            dataset: form.parsed("Dataset")?,
            ..LearnRequest::default()
        };
        let examples = examples.clone();
        let seed = context.seed;
        Task::writing([request.file(&context.workspace)?], |overwrite| {
            let request = LearnRequest { force: overwrite == Overwrite::Replace, ..request };
            Ok(Task::ordered(move |workspace| {
                Ok(TaskResult::Learned(request.save(workspace, &examples, seed)?.into()))
            }))
        })
    })
}
