//! The forms that bring windows in and keep them in order.

use anyhow::{Context as _, Result};

use super::Question;
use crate::dataset::{self, Assignment, Cut, DatasetName, Edit, Entry, Import, Query, STYLES, show};
use crate::text::{count, printable};
use crate::tui::Context;
use crate::tui::form::{Field, Form};
use crate::tui::lens::{Lens, Shown};
use crate::tui::page::Page;
use crate::tui::tasks::{Done, Task};
use crate::workspace::Tool;
use crate::{files, run};

const OWN_DATASET: &str = "mine";
/// The labels that have a field of their own, with the field's name.
const LABELS: [(&str, &str); 7] = [
    ("Style", "style"),
    ("Kind", "kind"),
    ("Split", "split"),
    ("Lights", "lights"),
    ("Width", "width"),
    ("Tracery rows", "tracery_rows"),
    ("Sill rows", "sill_rows"),
];
const TOOLS: [(&str, Tool); 2] = [("WorldEdit", Tool::WorldEdit), ("Litematica", Tool::Litematica)];

pub fn import(context: &Context, usual: Cut) -> Question {
    let inbox = context.workspace.schematics();
    let fields = [
        Field::new("File", format!("a schematic, a folder or a world; empty for yours in {}", inbox.display())),
        Field::new("Dataset", OWN_DATASET),
        Field::new("Box", "X0,Y0,Z0,X1,Y1,Z1; empty for the whole build"),
        Field::new("Facing", "north, east, south or west; empty to guess"),
        Field::new("Builder", "the file's author"),
        Field::new("Licence", "the licence or permission under which you use it"),
    ];
    let (title, cut) = match usual {
        Cut::Find => ("Find windows in a build", None),
        _ => ("Import windows", Some(Field::new("Cut", "whole: one window; sheet: rows of them; find: a building"))),
    };
    Question::new(Form::new(title, Vec::from_iter(fields.into_iter().chain(cut))), move |form, context| {
        let named = form.path("File");
        if named.is_none() {
            std::fs::create_dir_all(&inbox).map_err(files::writing(&inbox))?;
        }
        let import = Import {
            dataset: form.parsed("Dataset")?.map_or_else(|| OWN_DATASET.parse().map_err(anyhow::Error::msg), Ok)?,
            cut: form.parsed("Cut")?.unwrap_or(usual),
            region: form.parsed("Box")?,
            facing: form.parsed("Facing")?,
            edit: Edit { builder: form.text("Builder"), licence: form.text("Licence"), ..Edit::default() },
            skips_exports: named.is_none(),
            seed: context.seed,
        };
        let (path, workspace) = (named.unwrap_or(inbox.clone()), context.workspace.clone());
        Ok(Task::counting(move |report| Ok(Done::Imported(import.cut, import.run(&workspace, &[path], report)?))))
    })
}

/// The user's own labels are filled in. Measured ones are hints, and clearing a field goes back to them.
pub fn label(Shown { entry, style, .. }: &Shown) -> Question {
    let (Entry { id, window, .. }, all) = (entry.clone(), entry.window.all_labels());
    let keys = Vec::from_iter(LABELS.into_iter().chain([("Rating", "rating")]));
    let own = |key: &str| {
        if key == "split" { window.split.name().into() } else { window.labels.get(key).map(show).unwrap_or_default() }
    };
    let hint = |key| match (key, style) {
        ("style", Some(style)) => format!("perhaps {style}"),
        ("style", None) => format!("{}, …", STYLES[..5].join(", ")),
        ("split", _) => "train, validation or test".into(),
        ("rating", _) => "such as 1 to 5".into(),
        _ if window.labels.contains_key(key) => "as measured".into(),
        _ => all.get(key).map(show).unwrap_or_default(),
    };
    let before = Vec::from_iter(keys.iter().map(|(_, key)| own(key)));
    let mut fields = Vec::from_iter(
        keys.iter().zip(&before).map(|(&(name, key), value)| Field::new(name, hint(key)).holding(value)),
    );
    fields.insert(LABELS.len(), Field::new("Other", "KEY=VALUE sets any label; KEY= removes it"));
    let credits = [("Builder", &window.provenance.builder), ("Licence", &window.provenance.licence)];
    let credits = credits.map(|(name, value)| (name, value.clone().unwrap_or_default()));
    fields.extend(credits.iter().map(|(name, value)| Field::new(name, "not recorded").holding(value)));

    Question::new(Form::new(format!("Label {id}"), fields), move |form, context| {
        let changed =
            |name, before: &str| Some(form.text(name).unwrap_or_default()).filter(|now| printable(before) != *now);
        let labels = keys
            .iter()
            .zip(&before)
            .filter_map(|((name, key), before)| Some(Assignment::new(key, &changed(name, before)?)));
        let [builder, licence] = credits.each_ref().map(|(name, before)| changed(name, before));
        let labels = labels.chain(form.text("Other").map(|text| text.parse()).transpose()?).collect();
        let edit = Edit { labels, builder, licence, accepts: false };
        edit.apply(window.clone())?;
        Ok(Task::edit(context, id.clone(), edit))
    })
}

pub fn filter(dataset: Option<&DatasetName>) -> Question {
    let fields = [
        Field::new("Where", "such as: style=flowing, rating>=4, source~chapel"),
        Field::new("Sort by", "such as: lights, -height"),
    ];
    let dataset = dataset.cloned();
    Question::new(Form::new("Filter and sort", fields), move |form, context| {
        let query = Query { conditions: form.list("Where")?, orders: form.list("Sort by")? };
        let words = [form.text("Where").unwrap_or("all".into())].into_iter().chain(form.text("Sort by"));
        Ok(Task::look(context, Lens::Filter(Vec::from_iter(words).join(" by "), query), dataset.clone(), None))
    })
}

pub fn spreadsheet(shown: Vec<Entry>) -> Question {
    let fields = [
        Field::new("Write to", format!("a new CSV file, for the labels of {} on show", count(shown.len(), "window"))),
        Field::new("Or read from", "one that you have edited"),
    ];
    let form = Form::new("Labels in a spreadsheet", fields.map(|field| field.holding("")));
    Question::new(form, move |form, context| match (form.path("Write to"), form.path("Or read from")) {
        (Some(path), None) => {
            let (path, shown) = (files::unused(&path), shown.clone());
            Ok(Task::here(move || {
                dataset::write_labels(&path, &shown)?;
                Ok(Done::Said(format!("Wrote the labels of {} to {}", count(shown.len(), "window"), path.display())))
            }))
        }
        (None, Some(path)) => {
            let workspace = context.workspace.clone();
            Ok(Task::here(move || Ok(Done::Edited(dataset::read_labels(&workspace, &path)?))))
        }
        _ => anyhow::bail!("Name one file, either to write or to read."),
    })
}

pub fn split(dataset: Option<&DatasetName>) -> Question {
    let subject = dataset.map_or("all splits".into(), ToString::to_string);
    let field = Field::new("Seed", format!("deals {subject} again; empty only joins near duplicates")).holding("");
    let datasets = Vec::from_iter(dataset.cloned());
    Question::new(Form::new("Mend the splits", [field]), move |form, context| {
        let (workspace, datasets, seed) = (context.workspace.clone(), datasets.clone(), form.number("Seed")?);
        Ok(Task::here(move || {
            Ok(Done::Edited(dataset::Edited {
                entries: dataset::resplit(&workspace, &datasets, seed)?,
                followers: Vec::new(),
            }))
        }))
    })
}

pub fn withdraw(chosen: Option<&Entry>) -> Question {
    let builder = chosen.and_then(|entry| entry.window.credit().builder).unwrap_or_default();
    let field = Field::new("Builder", "whose windows go to the trash").holding(builder);
    Question::new(Form::new("Withdraw a builder's windows", [field]), |form, context| {
        let (workspace, builder) = (context.workspace.clone(), form.text("Builder").context("Name the builder.")?);
        Ok(Task::here(move || {
            let withdrawal = run::withdraw(&workspace, &builder)?;
            Ok(Done::Withdrawn(Page::new("Withdrawn", withdrawal.lines().iter().chain(&withdrawal.doubts))))
        }))
    })
}

pub fn folders(context: &Context) -> Result<Question> {
    let before = TOOLS.iter().map(|&(_, tool)| context.workspace.tool_folder(tool)).collect::<Result<Vec<_>, _>>()?;
    let hints = ["such as ~/.minecraft/config/worldedit/schematics", "such as ~/.minecraft/schematics"];
    let field = |place: usize| {
        Field::new(TOOLS[place].0, hints[place]).holding(before[place].clone().unwrap_or_default().display())
    };
    Ok(Question::new(Form::new("Folders to watch and to send to", [0, 1].map(field)), move |form, context| {
        for ((name, tool), _) in
            TOOLS.into_iter().zip(&before).filter(|((name, _), before)| form.path(name) != **before)
        {
            context.workspace.set_tool_folder(tool, form.path(name).as_deref())?;
        }
        Ok(Task::here(|| {
            Ok(Done::Said("What you save in these folders will turn up here, and w sends builds to them".into()))
        }))
    }))
}
