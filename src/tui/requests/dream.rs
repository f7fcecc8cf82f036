//! The forms that dream, and that measure dreams.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use lancet_app::commands::dream::{
    self, ConstraintFlags, DreamRequest, NamedValue, PALETTES, PrecisionRequest, SYMMETRIES, size_range,
};
use lancet_app::jobs::Run;
use lancet_app::presets;
use lancet_learn::nn::MAX_STEPS;
use lancet_parts::dataset::NamedBuild;
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::ascii_slug;

use super::models::{start_of, with_start};
use super::{FormDialog, TEXTURES};
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, Form, Page};
use crate::tui::screens::Subject;
use crate::tui::work::{Task, TaskResult};

/// The prompt, the size, the steps and the palette.
const MAIN_FIELDS: usize = 4;
const PIECES: [&str; 2] = ["one, grounded", "floating"];
const FORMS: [&str; 2] = ["the preset's", "cubes"];
const INSIDE: [&str; 2] = ["solid", "hollow"];

pub fn dream(context: &Context) -> FormDialog {
    let usual = presets::dream(&context.workspace, presets::DEFAULT_DREAM).unwrap_or_else(|_| presets::default_dream());
    let presets = |value: usize| format!("{value} in the default preset");
    let palettes = PALETTES.iter().map(|palette| palette.name.to_owned());
    let fields = [
        Field::new("Prompt", "such as: a medieval castle"),
        Field::new("Size", format!("{}, or 24x16x40; {}", size_range(), presets(usual.size))),
        Field::new("Steps", format!("1 to {MAX_STEPS}; {}", presets(usual.steps))),
        Field::new("Palette", "the preset's").among(palettes),
        Field::new("Blocks", "such as stone, red_wool; empty for the palette"),
        Field::path("Textures", TEXTURES),
        Field::path("Guide", "SigLIP, CLIP or Stable Diffusion; empty for the preset's"),
        Field::new("Preset", presets::DEFAULT_DREAM).among(presets::for_dreaming(&context.workspace)),
        Field::new("File", format!("named after the prompt, in {}", context.workspace.schematics().display())),
        Field::new("Shares", "such as oak_planks=40%, dirt=0"),
        Field::new("Forbid", "such as bricks over air; stone@0,0,0 dirt@1,0,0"),
        Field::new("Reward", "such as moss_block over stone"),
        Field::new("Path", "from, to and steps, such as 0,0,0:31,4,31:80"),
        Field::new("Symmetry", "the preset's").among(SYMMETRIES.iter().map(|symmetry| symmetry.name)),
        Field::new("Pieces", PIECES[0]).among(PIECES),
        Field::new("Inside", INSIDE[0]).among(INSIDE),
        Field::new("Forms", FORMS[0]).among(FORMS),
        Field::path("Build on", "a schematic to start from"),
        Field::new("Lock", "all of it; or none, or some blocks"),
        Field::path("Constraints", "a TOML file of them"),
        Field::new("Turntable", "a .gif file to write as well"),
        Field::path("Image", "a picture of what to build"),
        Field::new("Negative", "what it should not look like"),
    ];
    FormDialog::new(
        Form::new("Dream a build", with_start(context, fields)).folded_after(MAIN_FIELDS),
        |form, context| {
            let request = request(form, &context.workspace)?;
            let (seed, queues) = start_of(form, context)?;
            Task::writing(["File", "Turntable"].into_iter().filter_map(|label| form.path(label)), |overwrite| {
                let request = DreamRequest { force: overwrite == Overwrite::Replace, ..request };
                let plan = request.plan(&context.workspace, seed, context.device)?.into();
                Ok(Task::Run { plan, seed, queues, warnings: Vec::from_iter(request.advice().map(String::from)) })
            })
        },
    )
}

fn request(form: &Form, workspace: &Workspace) -> Result<DreamRequest> {
    let prompt = form.text("Prompt");
    let image = form.path("Image");
    let subject = prompt.clone().or(image.as_deref().map(files::stem)).unwrap_or_default();
    let usual_file = workspace.schematics().join(format!("{}.schem", ascii_slug(&subject, "dream")));
    let extent = form.text("Size").filter(|size| size.contains(['x', 'X', '×', ',', ' ']));
    Ok(DreamRequest {
        prompt,
        image,
        out: form.path("File").unwrap_or(usual_file),
        no_clobber: form.path("File").is_none(),
        turntable: form.path("Turntable"),
        size: if extent.is_some() { None } else { form.number("Size")? },
        steps: form.number("Steps")?,
        preset: form.text("Preset"),
        textures: form.path("Textures"),
        palette: choice(form, "Palette", &PALETTES)?,
        blocks: form.text("Blocks"),
        cubes: form.is_second("Forms", FORMS)?,
        guides: Vec::from_iter(form.path("Guide").as_deref().map(model_name)),
        negative: form.text("Negative"),
        constraints: ConstraintFlags {
            constraints: form.path("Constraints"),
            share: Vec::from_iter(form.text("Shares")),
            forbid: Vec::from_iter(form.text("Forbid")),
            reward: Vec::from_iter(form.text("Reward")),
            path: form.text("Path"),
            symmetry: choice(form, "Symmetry", &SYMMETRIES)?,
            extent,
            start: form.path("Build on"),
            lock: form.text("Lock"),
            floating: form.is_second("Pieces", PIECES)?,
            hollow: form.is_second("Inside", INSIDE)?,
        },
        ..DreamRequest::default()
    })
}

fn choice<T: Copy>(form: &Form, label: &str, values: &[NamedValue<T>]) -> Result<Option<T>> {
    let names = || Vec::from_iter(values.iter().map(|value| value.name)).join(", ");
    let find =
        |word: String| NamedValue::find(values, &word).ok_or_else(|| anyhow!("{label}: choose one of {}", names()));
    form.text(label).map(find).transpose()
}

/// A model is typed as a path, and may be a name on the hub instead.
pub(super) fn model_name(typed: &Path) -> String {
    typed.display().to_string()
}

/// An unfinished dream, in the viewer.
pub fn snapshot(run: Run) -> Task {
    Task::ordered(move |workspace| {
        let snapshot = dream::snapshot(workspace, &run)?;
        let facts = [
            ("step", format!("{} of {}", snapshot.step, run.settings.job.steps())),
            ("blocks", snapshot.report.blocks.to_string()),
        ];
        let build = NamedBuild::of_structure(run.settings.job.subject(), snapshot.structure)?;
        Ok(TaskResult::Opened { subject: Subject::new(build, facts).into(), notice: None, caveats: Vec::new() })
    })
}

pub fn precision() -> FormDialog {
    let fields = [
        Field::path("Prompts", "a file with one on each line"),
        Field::path("Builds", "their folder; empty for each one's newest run"),
        Field::path("Scorer", "CLIP or SigLIP: a hub name or a folder; empty for the default guide"),
        Field::path("Textures", TEXTURES),
    ];
    FormDialog::new(Form::new("Measure dreams", fields), |form, &Context { device, .. }| {
        let request = PrecisionRequest {
            prompts: form.path("Prompts").context("Prompts: name a file")?,
            builds: form.path("Builds"),
            scorer: form.path("Scorer").as_deref().map(model_name),
            textures: form.path("Textures"),
        };
        Ok(Task::background(move |workspace| {
            Ok(TaskResult::Page(Page::new("R-precision", request.run(workspace, device, &mut |_| ())?.lines())))
        }))
    })
}
