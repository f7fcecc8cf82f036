//! The forms that train, sample and measure.

use anyhow::Result;
use lancet_app::commands::bench::BenchRequest;
use lancet_app::commands::eval::EvalRequest;
use lancet_app::commands::sample::{DrawRequest, ShapeRequest, write_samples};
use lancet_app::commands::train::{FEW_EXAMPLES, TrainRequest};
use lancet_app::materials::MaterialsRequest;
use lancet_app::presets;
use lancet_app::training::{STARTER, StarterModel};
use lancet_app::window_model::{ModelChoice, ModelLibrary};
use lancet_blocks::game::DataVersion;
use lancet_building::{Arch, LANCETS, ROSE};
use lancet_parts::dataset::{DEFAULT_KIND, DatasetName, NamedBuild, STYLES};
use lancet_parts::materials::{MaterialPalette, PLAIN_GLASS, palette_names};
use lancet_support::files;
use lancet_support::text::count;

use super::FormDialog;
use super::schematics::folder_form;
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, Form, Page};
use crate::tui::screens::BatchRequest;
use crate::tui::work::{Task, TaskResult};

const START: [&str; 2] = ["after the others", "at once"];
const DRAWS: [&str; 2] = ["ranked", "raw"];
const HOOD: [&str; 2] = ["none", "hood mould"];
const SYMMETRY: [&str; 2] = ["learned", "mirrored"];
const GLASS: [&str; 7] = [PLAIN_GLASS, "light_blue", "yellow", "red", "purple", "glass", "iron_bars"];
const BASELINES: [&str; 2] = ["none", "train them"];
const WEIGHTS: [&str; 2] = ["random", "real"];

/// The fields that end the form of any run.
pub(super) fn with_start(context: &Context, fields: impl IntoIterator<Item = Field>) -> Vec<Field> {
    let last = [Field::new("Seed", context.seed.to_string()), Field::new("Start", START[0]).among(START)];
    fields.into_iter().chain(last).collect()
}

/// The seed, and whether the run waits for the others, from the fields that [`with_start`] adds.
pub(super) fn start_of(form: &Form, context: &Context) -> Result<(u64, bool)> {
    Ok((form.number("Seed")?.unwrap_or(context.seed), !form.is_second("Start", START)?))
}

/// The `shown` dataset has so many `parts`. For a few of the user's own, it offers to tune.
pub fn train(context: &Context, datasets: &[DatasetName], shown: Option<&DatasetName>, parts: usize) -> FormDialog {
    let is_few = parts < FEW_EXAMPLES && shown.is_some_and(|dataset| !dataset.is_starter());
    let preset = Field::new("Preset", presets::DEFAULT_TRAIN).among(presets::for_training(&context.workspace));
    let fields = [
        Field::new("Datasets", "all; or names with commas between")
            .among(datasets)
            .holding(shown.map(ToString::to_string).unwrap_or_default()),
        if is_few { preset.holding("tune") } else { preset },
        Field::new("Steps", "the preset's"),
        Field::new("Kind", DEFAULT_KIND),
    ];
    let known = datasets.to_vec();
    FormDialog::new(Form::new("Train a window model", with_start(context, fields)), move |form, context| {
        // A name may hold a comma.
        let whole = known.iter().find(|name| Some(name.to_string()) == form.text("Datasets"));
        let request = TrainRequest {
            datasets: whole.map_or_else(|| form.list("Datasets"), |name| Ok(vec![name.clone()]))?,
            kind: form.text("Kind").unwrap_or(DEFAULT_KIND.into()),
            preset: form.text("Preset").unwrap_or(presets::DEFAULT_TRAIN.into()),
            steps: form.number("Steps")?,
        };
        let mut warnings = Vec::new();
        let plan = request.plan(&context.workspace, |warning| warnings.push(warning))?.into();
        let (seed, queues) = start_of(form, context)?;
        Ok(Task::Run { plan, seed, queues, warnings })
    })
}

pub fn draw_batch(models: &ModelLibrary, request: BatchRequest) -> Task {
    let models = models.clone();
    Task::ordered(move |workspace| Ok(TaskResult::Sampled(request.run(workspace, &models)?.into())))
}

/// Its fields start from the `last` request.
pub fn sample(context: &Context, models: &ModelLibrary, BatchRequest { draw: last, seed }: BatchRequest) -> FormDialog {
    fn filled(field: Field, value: Option<impl ToString>) -> Field {
        field.holding(value.map(|value| value.to_string()).unwrap_or_default())
    }
    let version = context.workspace.game_version().ok().flatten().unwrap_or(DataVersion::DEFAULT);
    let palettes = palette_names(&context.workspace, version);
    let materials = format!("{}; or a palette, an id or a file", MaterialPalette::DEFAULT);
    let size = |name, value| filled(Field::new(name, "as in the training data"), value);
    let fields = [
        Field::new("Count", last.count.to_string()).holding(""),
        size("Width", last.width),
        size("Height", last.height),
        size("Lights", last.lights),
        size("Depth", last.depth),
        filled(Field::new("Style", "any").among(STYLES.into_iter().chain([LANCETS, ROSE])), last.style.as_ref()),
        filled(
            Field::new("Head", "as in the training data").among(Arch::ALL.map(Arch::name)),
            last.shape.head.map(Arch::name),
        ),
        size("Transoms", last.shape.transoms),
        filled(Field::new("Hood", HOOD[0]).among(HOOD), last.shape.hood.then_some(HOOD[1])),
        filled(Field::new("Materials", materials).among(palettes), last.materials.materials.as_ref()),
        filled(Field::new("Glazing", "none; or a colour or a block").among(GLASS), last.materials.glazing.as_ref()),
        filled(Field::new("Temperature", "1; lower is safer, and higher is wilder"), last.temperature),
        filled(Field::new("Top-k", "how many motifs each place chooses among; the preset's"), last.top_k),
        filled(Field::new("Draws", DRAWS[0]).among(DRAWS), last.raw.then_some(DRAWS[1])),
        filled(Field::new("Symmetry", SYMMETRY[0]).among(SYMMETRY), last.mirror.then_some(SYMMETRY[1])),
        filled(Field::new("Kind", DEFAULT_KIND).among(StarterModel::kinds()), last.model.kind.as_ref()),
        filled(Field::new("Run", "the newest that draws sound parts").among([STARTER]), last.model.run.as_ref()),
        Field::new("Seed", seed.to_string()).holding(""),
    ];
    let models = models.clone();
    FormDialog::new(Form::new("Sample a model", fields), move |form, context| {
        let mut request = BatchRequest::new(form.number("Seed")?.unwrap_or(seed));
        request.draw = DrawRequest {
            model: ModelChoice { run: form.text("Run"), kind: form.text("Kind") },
            count: form.number("Count")?.unwrap_or(last.count),
            width: form.number("Width")?,
            height: form.number("Height")?,
            lights: form.number("Lights")?,
            depth: form.number("Depth")?,
            style: form.text("Style"),
            shape: ShapeRequest {
                head: form.parsed("Head")?,
                transoms: form.number("Transoms")?,
                hood: form.is_second("Hood", HOOD)?,
            },
            materials: MaterialsRequest { materials: form.text("Materials"), glazing: form.text("Glazing") },
            temperature: form.parsed("Temperature")?,
            top_k: form.number("Top-k")?,
            raw: form.is_second("Draws", DRAWS)?,
            mirror: form.is_second("Symmetry", SYMMETRY)?,
            ..request.draw
        };
        request.draw.prepare(&context.workspace, &models)?;
        Ok(draw_batch(&models, request))
    })
}

pub fn export_samples(context: &Context, samples: Vec<NamedBuild>) -> FormDialog {
    FormDialog::new(folder_form(context, count(samples.len(), "sample")), move |form, context| {
        let folder = form.path("Folder").unwrap_or(context.workspace.schematics());
        let builds = samples.iter().map(|sample| sample.build.clone()).collect();
        let samples = samples.clone();
        let task = Task::ordered(move |workspace| {
            let paths = write_samples(&samples, &folder, workspace.game_version()?)?;
            let first = paths.first().map(|path| files::stem(path)).unwrap_or_default();
            Ok(TaskResult::Notice(format!(
                "Wrote {} to {}. From WorldEdit's folder: //schem load {first}",
                count(paths.len(), "file"),
                folder.display()
            )))
        });
        Ok(task.storing(builds))
    })
}

pub fn eval(models: &ModelLibrary, model: ModelChoice) -> FormDialog {
    let fields = [Field::new("Baselines", "none; training them takes minutes").among(BASELINES)];
    let models = models.clone();
    FormDialog::new(Form::new("Measure the model", fields), move |form, &Context { seed, .. }| {
        let request =
            EvalRequest { quick: !form.is_second("Baselines", BASELINES)?, ..EvalRequest::new(model.clone()) };
        let models = models.clone();
        Ok(Task::background(move |workspace| {
            let result = request.run(workspace, &models, seed, &mut drop)?;
            Ok(TaskResult::Page(Page::new("Figures", result.lines().into_iter().chain(result.model.warnings()))))
        }))
    })
}

pub fn bench() -> FormDialog {
    let usual = BenchRequest::default();
    let fields = [
        Field::new("Size", usual.size.to_string()),
        Field::new("Views", usual.views.to_string()),
        Field::new("Weights", WEIGHTS[0]).among(WEIGHTS),
    ];
    FormDialog::new(Form::new("Time a step of a dream", fields), move |form, &Context { device, seed, .. }| {
        let request = BenchRequest {
            size: form.number("Size")?.unwrap_or(usual.size),
            views: form.number("Views")?.unwrap_or(usual.views),
            random_weights: !form.is_second("Weights", WEIGHTS)?,
            ..usual.clone()
        };
        Ok(Task::background(move |workspace| {
            Ok(TaskResult::Page(Page::new("Benchmark", request.run(workspace, device, seed, &mut |_| ())?.lines())))
        }))
    })
}
