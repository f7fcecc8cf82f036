//! Looking into a 3-D model, and the form that turns one into blocks.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use lancet_app::commands::inspect_model::ModelInspection;
use lancet_app::commands::placement::{PlacementFlags, parse_scale, parse_turn};
use lancet_app::commands::voxelise::{VoxeliseRequest, VoxeliseResult};
use lancet_blocks::schematic;
use lancet_mesh::ShellOptions;
use lancet_parts::dataset::NamedBuild;
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::ascii_slug;

use super::FormDialog;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, Form, Page};
use crate::tui::screens::Subject;
use crate::tui::work::{Task, TaskResult};

const FORMS: [&str; 2] = ["stairs too", "cubes"];

pub fn inspect(path: PathBuf) -> Task {
    Task::staged(move |_, progress| {
        Ok(TaskResult::Page(Page::new(files::name(&path), ModelInspection::read(&path, progress)?.lines())))
    })
}

pub fn voxelise(context: &Context, path: &Path) -> FormDialog {
    let model = path.to_owned();
    let usual = context.workspace.schematics().join(format!("{}.schem", ascii_slug(&files::stem(path), "model")));
    let fields = [
        Field::new("Forms", FORMS[0]).among(FORMS),
        Field::new("Colours", ShellOptions::COLOURS.to_string()),
        Field::new("Blocks", "any that match; or some, such as sandstone,bricks"),
        Field::new("File", usual.display().to_string()).holding(""),
    ];
    let fields = Vec::from_iter(placement_fields().into_iter().chain(fields));
    FormDialog::new(Form::new(format!("Voxelise {}", files::name(path)), fields), move |form, _| {
        let named = form.path("File");
        let colours = form.number("Colours")?.unwrap_or(ShellOptions::COLOURS);
        let most = ShellOptions::MOST_COLOURS;
        ensure!((1..=most).contains(&colours), "Colours: give from 1 to {most}");
        let request = VoxeliseRequest {
            model: model.clone(),
            out: named.clone().unwrap_or(usual.clone()),
            placement: placement(form)?,
            cubes: form.is_second("Forms", FORMS)?,
            colours,
            blocks: form.list("Blocks")?,
            game_version: None,
            picture: None,
            force: false,
            takes_free_name: named.is_none(),
        };
        Task::writing(named.clone(), |overwrite| {
            // A name that will not do is refused while the form is still open.
            named.map(|path| schematic::output(&path, overwrite)).transpose()?;
            let request = VoxeliseRequest { force: overwrite == Overwrite::Replace, ..request };
            Ok(Task::staged(move |workspace, progress| opened(request.run(workspace, progress)?)))
        })
    })
}

pub(super) fn placement_fields() -> [Field; 6] {
    [
        Field::new("Height", "in blocks; or give a scale"),
        Field::new("Scale", "blocks for each unit; 1 for a metre, if it has metres"),
        Field::new("Select", "ids or names of buildings or objects, or all").holding(""),
        Field::new("Up", "its format's, or else a guess").among(["y", "z"]).holding(""),
        Field::new("Turn", "degrees anticlockwise; empty turns it to the grid").holding(""),
        Field::new("Crop", "X0,Y0,X1,Y1 on the ground, in its own coordinates").holding(""),
    ]
}

pub(super) fn placement(form: &Form) -> Result<PlacementFlags> {
    let decimal = |label: &str, parse: fn(&str) -> Result<f64, &'static str>| {
        form.text(label).map(|text| parse(&text).map_err(|fault| anyhow!("{label}: {fault}"))).transpose()
    };
    let flags = PlacementFlags {
        scale: decimal("Scale", parse_scale)?,
        height: form.number("Height")?,
        up: form.parsed("Up")?,
        turn: decimal("Turn", parse_turn)?,
        crop: form.parsed("Crop")?,
        select: Vec::from_iter(form.text("Select")),
    };
    ensure!(flags.scale.is_none() || flags.height.is_none(), "Scale: give this or a height, and not both");
    Ok(flags)
}

fn opened(result: VoxeliseResult) -> lancet_app::Result<TaskResult> {
    let VoxeliseResult { file, exported, structure, placement, .. } = result;
    let facts = [("placed", placement.sentence)].into_iter().chain(placement.credit.map(|credit| ("credit", credit)));
    let notes = placement.warnings.into_iter().map(|warning| ("note", warning));
    Ok(TaskResult::Opened {
        subject: Subject::new(NamedBuild::of_structure(files::stem(&file), structure)?, facts.chain(notes)).into(),
        notice: Some(format!("Wrote {}: {exported}", file.display())),
        caveats: exported.caveats,
    })
}
