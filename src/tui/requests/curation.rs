//! The forms that bring windows in and keep them in order.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use lancet_app::commands::dataset::{
    AcceptRequest, Filter, FoldersRequest, ImportRequest, LabelRequest, LabelResult, ListRequest, PatchesRequest,
    RecutRequest, ReportRequest, RestoreRequest, Selection, SplitRequest, TrashRequest, WithdrawRequest,
};
use lancet_blocks::Direction;
use lancet_blocks::launcher::Tool;
use lancet_parts::dataset::{
    self, Assignment, DatasetName, Edit, Entry, ImportMode, Restored, STYLES, Split, Surroundings, Window, show,
};
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::count;

use super::{FormDialog, box_field};
use crate::tui::chrome::DIALOG_TEXT;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, Form, Page};
use crate::tui::screens::BoxEditor;
use crate::tui::work::{Task, TaskResult};

const OWN_DATASET: &str = "mine";
/// The labels that have a field of their own, with the field's name.
const LABELS: [(&str, &str); 8] = [
    ("Style", "style"),
    ("Rating", "rating"),
    ("Kind", "kind"),
    ("Split", "split"),
    ("Lights", "lights"),
    ("Width", "width"),
    ("Tracery rows", "tracery_rows"),
    ("Sill rows", "sill_rows"),
];
const CONFLICTS: [&str; 2] = ["change nothing", "the sheet wins"];
const UNMARKED: [&str; 2] = ["keep", "deal"];
const TOOLS: [(&str, Tool); 2] = [("WorldEdit", Tool::WorldEdit), ("Litematica", Tool::Litematica)];

/// `3 windows`, or the id of one.
pub fn named(entries: &[Entry]) -> String {
    if let [entry] = entries { entry.id.clone() } else { count(entries.len(), "window") }
}

/// `notice`, and what else an edit did.
fn with_consequences(notice: String, LabelResult { edited, warnings }: LabelResult) -> String {
    let mut parts = vec![notice];
    if !edited.followers.is_empty() {
        parts.push(format!("{} changed split with it", count(edited.followers.len(), "near duplicate")));
    }
    if !edited.withdrawn.is_empty() {
        parts.push(format!("{} of a withdrawn builder went to the trash", count(edited.withdrawn.len(), "window")));
    }
    [parts, warnings].concat().join("; ")
}

pub fn accept(entries: Vec<Entry>, labels: Vec<Assignment>, notice: String) -> Task {
    let request = AcceptRequest { selection: Selection::of(entries), labels };
    Task::ordered(move |workspace| Ok(TaskResult::Answered(with_consequences(notice, request.run(workspace)?))))
}

pub fn trash(entries: Vec<Entry>, done: fn(String) -> TaskResult) -> Task {
    let notice = format!("Moved {} to the trash", named(&entries));
    let request = TrashRequest { selection: Selection::of(entries) };
    Task::ordered(move |workspace| request.run(workspace).map(|_| done(notice)))
}

pub fn restore(ids: Vec<String>) -> Task {
    Task::ordered(move |workspace| {
        let Restored { ids, builders } = RestoreRequest { ids, builder: None }.run(workspace)?;
        let ended = builders.iter().map(|builder| format!(". The work of {builder} is no longer withdrawn"));
        Ok(TaskResult::Edited(format!("Restored {}{}", ids.join(", "), String::from_iter(ended))))
    })
}

pub fn flip(entry: Entry) -> Task {
    let request = RecutRequest { flip: true, seen: Some(entry), ..RecutRequest::default() };
    Task::ordered(move |workspace| Ok(TaskResult::Edited(format!("Flipped {}", request.run(workspace)?.id))))
}

pub fn report(shown: Vec<Entry>) -> Task {
    Task::ordered(move |workspace| {
        let survey = ReportRequest { filter: Filter::among(shown) }.run(workspace)?.survey;
        Ok(TaskResult::Page(Page::new("The windows on show", survey.lines(DIALOG_TEXT.into()))))
    })
}

/// Accepts `entry` with its suggested `style`, which gives way to any that its file has gained meanwhile.
pub fn agree(entry: Entry, style: String) -> Task {
    Task::ordered(move |workspace| {
        dataset::reshape(workspace, &entry, |window| {
            let labels = Vec::from_iter(window.style().is_none().then(|| Assignment::new("style", &style)));
            Ok(Edit { labels, accepts: true, ..Edit::default() }.apply(window)?)
        })?;
        Ok(TaskResult::Answered(format!("Accepted {}", entry.id)))
    })
}

pub(super) fn dataset_field(datasets: &[DatasetName]) -> Field {
    let others = datasets.iter().map(ToString::to_string).filter(|name| name != OWN_DATASET);
    Field::new("Dataset", OWN_DATASET).among([OWN_DATASET.into()].into_iter().chain(others))
}

pub(super) fn dataset(form: &Form) -> Result<DatasetName> {
    form.parsed("Dataset")?.map_or_else(|| OWN_DATASET.parse().map_err(anyhow::Error::msg), Ok)
}

pub fn import(path: &Path, finds: bool, datasets: &[DatasetName]) -> FormDialog {
    let cut = Field::new("Cut", "auto").among(["auto", "whole", "find", "sheet"]).holding("");
    let fields = [
        dataset_field(datasets),
        if finds { cut.holding("find") } else { cut },
        box_field(),
        Field::new("Facing", "guessed").among(Direction::ALL.map(Direction::name)).holding(""),
        Field::new("Builder", "the file's author").holding(""),
        Field::new("Licence", "the licence or permission under which you use it").holding(""),
        Field::new("Labels", "for each window, such as: style=flowing, rating=4").holding(""),
    ];
    let title = format!("Import {}", files::name(path));
    let path = path.to_owned();
    FormDialog::new(Form::new(title, fields), move |form, context| {
        let is_outbox = path
            .canonicalize()
            .is_ok_and(|path| context.workspace.schematics().canonicalize().is_ok_and(|own| own == path));
        let mode = form.parsed("Cut")?.unwrap_or(ImportMode::Auto);
        let request = ImportRequest {
            paths: vec![path.clone()],
            dataset: dataset(form)?,
            area: form.parsed("Box")?,
            find: mode == ImportMode::Find,
            sheet: mode == ImportMode::Sheet,
            auto: mode == ImportMode::Auto,
            whole: mode == ImportMode::Whole,
            facing: form.parsed("Facing")?,
            builder: form.text("Builder"),
            licence: form.text("Licence"),
            labels: form.list("Labels")?,
            skips_exports: is_outbox,
        };
        let seed = context.seed;
        Ok(Task::counting(move |workspace, report| Ok(TaskResult::Imported(request.run(workspace, seed, report)?))))
    })
}

/// What all of `entries` have in common is filled in, and only the fields that are changed are written.
/// Measured labels are hints, and clearing a field goes back to them.
pub fn label(entries: Vec<Entry>, suggestion: Option<String>) -> FormDialog {
    let common = |own: &dyn Fn(&Window) -> Option<String>| {
        let first = entries.first().and_then(|entry| own(&entry.window));
        entries.iter().all(|entry| own(&entry.window) == first).then(|| first.unwrap_or_default())
    };
    let measured = if let [entry] = &entries[..] { entry.window.all_labels() } else { Default::default() };
    let field = |(name, key): (&'static str, &str)| {
        let value = common(&|window| {
            if key == "split" { Some(window.split.name().into()) } else { window.labels.get(key).map(show) }
        });
        let hint = match (key, &value, &suggestion) {
            (_, None, _) => "they differ; empty leaves them so".into(),
            ("style", _, Some(style)) => format!("perhaps {style}"),
            ("style" | "rating", ..) => "none".into(),
            (_, Some(value), _) if !value.is_empty() => "as measured".into(),
            _ => measured.get(key).map_or("as measured".into(), show),
        };
        let choices: &[&str] = match key {
            "style" => &STYLES,
            "rating" => &["1", "2", "3", "4", "5"],
            "split" => &Split::ALL.map(Split::name),
            _ => &[],
        };
        Field::new(name, hint).among(choices).holding(value.unwrap_or_default())
    };
    let credit = |name, value: Option<String>| {
        Field::new(name, if value.is_some() { "not recorded" } else { "they differ" })
            .holding(value.unwrap_or_default())
    };
    let mut fields = Vec::from(LABELS.map(field));
    fields.push(Field::new("Other", "KEY=VALUE sets any label; KEY= removes it").holding(""));
    fields.push(credit("Builder", common(&|window| window.builder())));
    fields.push(credit("Licence", common(&|window| window.credit().licence)));

    let form = Form::new(format!("Label {}", named(&entries)), fields);
    let names = LABELS.map(|(name, _)| name).into_iter().chain(["Builder", "Licence"]);
    let before = Vec::from_iter(names.map(|name| (name, form.text(name))));
    FormDialog::new(form, move |form, _| {
        let changed = |name| (!before.contains(&(name, form.text(name)))).then(|| form.text(name).unwrap_or_default());
        let labels = LABELS.into_iter().filter_map(|(name, key)| Some(Assignment::new(key, &changed(name)?)));
        let labels = labels.chain(form.parsed("Other")?).collect();
        let request = LabelRequest {
            labels,
            builder: changed("Builder"),
            licence: changed("Licence"),
            windows: entries.clone(),
            ..LabelRequest::default()
        };
        // A refusal here leaves the form open, to be corrected.
        entries.iter().try_for_each(|entry| request.edit().apply(entry.window.clone()).map(drop))?;
        let notice = format!("Labelled {}", named(&entries));
        Ok(Task::ordered(move |workspace| Ok(TaskResult::Edited(with_consequences(notice, request.run(workspace)?)))))
    })
}

/// Reads the build that `entry` came from. If it is not `named` and not found, it is asked for.
pub fn locate(entry: Entry, named: Option<PathBuf>) -> Task {
    Task::ordered(move |workspace| match Surroundings::of(workspace, &entry.window, named.as_deref()) {
        Err(dataset::Error::LostSource(name)) => Ok(TaskResult::SourceMissing(name)),
        surroundings => Ok(TaskResult::SourceFound(BoxEditor::new(entry, surroundings?).into())),
    })
}

pub fn spreadsheet(shown: Vec<Entry>) -> FormDialog {
    let fields = [
        Field::new("Write to", format!("a new CSV file, for the labels of {}", count(shown.len(), "window"))),
        Field::path("Or read from", "one that you have edited"),
        Field::new("In a conflict", CONFLICTS[0]).among(CONFLICTS),
    ];
    let form = Form::new("Labels in a spreadsheet", fields.map(|field| field.holding("")));
    FormDialog::new(form, move |form, _| match (form.path("Write to"), form.path("Or read from")) {
        (Some(path), None) => Task::writing([path.clone()], |overwrite| {
            let notice = format!("Wrote the labels of {} to {}", count(shown.len(), "window"), path.display());
            let request = ListRequest {
                filter: Filter::among(shown.clone()),
                csv: Some(path),
                force: overwrite == Overwrite::Replace,
                ..ListRequest::default()
            };
            Ok(Task::ordered(move |workspace| request.run(workspace).map(|_| TaskResult::Notice(notice))))
        }),
        (None, Some(path)) => {
            let force = form.is_second("In a conflict", CONFLICTS)?;
            let request = LabelRequest { csv: Some(path), force, ..LabelRequest::default() };
            Ok(Task::ordered(move |workspace| {
                let result = request.run(workspace)?;
                let notice = format!("Labelled {}", count(result.edited.entries.len(), "window"));
                Ok(TaskResult::Edited(with_consequences(notice, result)))
            }))
        }
        _ => anyhow::bail!("Name one file, either to write or to read."),
    })
}

pub fn split(dataset: Option<&DatasetName>) -> FormDialog {
    let subject = dataset.map_or("all splits".into(), ToString::to_string);
    let fields = [
        Field::new("Seed", format!("deals {subject} again; empty only joins near duplicates")),
        Field::new("Unmarked", "keep: their splits may have been set by hand").among(UNMARKED),
    ];
    let datasets = Vec::from_iter(dataset.cloned());
    FormDialog::new(Form::new("Mend the splits", fields.map(|field| field.holding(""))), move |form, _| {
        let seed: Option<u64> = form.number("Seed")?;
        let unmarked = form.is_second("Unmarked", UNMARKED)?;
        let request = SplitRequest { afresh: seed.is_some(), datasets: datasets.clone(), unmarked };
        Ok(Task::ordered(move |workspace| {
            let result = request.run(workspace, seed.unwrap_or_default())?;
            let kept = [(result.kept_by_hand, "set by hand"), (result.kept_unmarked, "unmarked")];
            let kept =
                kept.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("; kept {number} {why}"));
            let moved = count(result.moved.len(), "window");
            Ok(TaskResult::Edited(format!("Moved {moved} to another split{}", String::from_iter(kept))))
        }))
    })
}

pub fn withdraw(chosen: Option<&Entry>) -> FormDialog {
    let builder = chosen.and_then(|entry| entry.window.builder()).unwrap_or_default();
    let field = Field::new("Builder", "whose windows, runs and styles go out of use").holding(builder);
    FormDialog::new(Form::new("Withdraw a builder's work", [field]), |form, _| {
        let request = WithdrawRequest { builder: form.text("Builder").context("Name the builder.")? };
        Ok(Task::ordered(move |workspace| {
            let result = request.run(workspace)?;
            Ok(TaskResult::Page(Page::new("Withdrawn", result.lines().iter().chain(&result.warnings))))
        }))
    })
}

pub fn patches(dataset: Option<&DatasetName>) -> FormDialog {
    let defaults = [("Size", PatchesRequest::DEFAULT_SIZE), ("Stride", PatchesRequest::DEFAULT_STRIDE)];
    let fields = defaults.map(|(label, default)| Field::new(label, default));
    let datasets = Vec::from_iter(dataset.cloned());
    FormDialog::new(Form::new("Update the patch store", fields), move |form, _| {
        let [size, stride] = defaults.map(|(label, default)| {
            let typed = form.text(label).unwrap_or(default.into());
            PatchesRequest::extents(&typed).map_err(|fault| anyhow::anyhow!("{label}: {fault}"))
        });
        let request =
            PatchesRequest { datasets: datasets.clone(), size: size?, stride: stride?, shared_with: None, at: None };
        Ok(Task::background(move |workspace| Ok(TaskResult::Notice(request.run(workspace)?.summary()))))
    })
}

pub fn folders(context: &Context) -> Result<FormDialog> {
    let before = TOOLS.iter().map(|&(_, tool)| context.workspace.tool_folder(tool)).collect::<Result<Vec<_>, _>>()?;
    let hints = if cfg!(windows) {
        [r"~\AppData\Roaming\.minecraft\config\worldedit\schematics", r"~\AppData\Roaming\.minecraft\schematics"]
    } else {
        ["such as ~/.minecraft/config/worldedit/schematics", "such as ~/.minecraft/schematics"]
    };
    let field = |place: usize| {
        Field::path(TOOLS[place].0, hints[place]).holding(before[place].clone().unwrap_or_default().display())
    };
    Ok(FormDialog::new(Form::new("Folders to watch and to send to", [0, 1].map(field)), move |form, context| {
        let [worldedit, litematica] = [0, 1].map(|place| {
            let typed = form.path(TOOLS[place].0);
            (typed != before[place]).then(|| typed.unwrap_or_default().display().to_string())
        });
        FoldersRequest { worldedit, litematica, ..FoldersRequest::default() }
            .run(&context.workspace, &context.data_folders)?;
        Ok(Task::Ready(TaskResult::Notice(
            "What you save in these folders will turn up here, and builds are sent to them".into(),
        )))
    }))
}
