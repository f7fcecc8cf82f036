//! Each form: its fields, and the task that they describe.

use anyhow::{Context as _, Result};

use super::Context;
use super::form::{Field, Form};
use super::tasks::{Done, Task};
use crate::block::{Build, Transform};
use crate::dataset::{self, Assignment, DEFAULT_KIND, DatasetName, Entry, Import, show};
use crate::run::{self, DreamRequest, Run, TrainRequest, flag, preset};
use crate::schematic::{Conversion, Target};
use crate::text::{count, printable, slug};
use crate::{files, layout};

const OWN_DATASET: &str = "mine";
const SAMPLES: usize = 16;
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

type Answer = dyn Fn(&Form, &Context) -> Result<Task>;

/// A form, and what to make of it once it is filled in.
pub struct Question {
    pub form: Form,
    answer: Box<Answer>,
}

impl Question {
    fn new(form: Form, answer: impl Fn(&Form, &Context) -> Result<Task> + 'static) -> Self {
        Self { form, answer: Box::new(answer) }
    }

    pub fn answer(&self, context: &Context) -> Result<Task> {
        (self.answer)(&self.form, context)
    }
}

pub fn import(context: &Context) -> Question {
    let inbox = context.workspace.schematics();
    let fields = [
        Field::new("File", format!("a schematic, a folder or a world; empty for yours in {}", inbox.display())),
        Field::new("Dataset", OWN_DATASET),
        Field::new("Box", "X0,Y0,Z0,X1,Y1,Z1; empty for the whole build"),
        Field::new("Facing", "north, east, south or west; empty to guess"),
        Field::new("Builder", "the file's author"),
        Field::new("Licence", "the terms on which you use it"),
    ];
    Question::new(Form::new("Import windows", fields), move |form, context| {
        let named = form.path("File");
        if named.is_none() {
            std::fs::create_dir_all(&inbox).map_err(files::writing(&inbox))?;
        }
        let import = Import {
            dataset: form.parsed("Dataset")?.map_or_else(|| OWN_DATASET.parse().map_err(anyhow::Error::msg), Ok)?,
            region: form.parsed("Box")?,
            facing: form.parsed("Facing")?,
            builder: form.text("Builder"),
            licence: form.text("Licence"),
            labels: Vec::new(),
            skips_generated: named.is_none(),
        };
        let (path, workspace) = (named.unwrap_or(inbox.clone()), context.workspace.clone());
        Ok(Task::here(move || Ok(Done::Imported(import.run(&workspace, &[path])?))))
    })
}

/// The user's own labels are filled in. Measured ones are hints, and clearing a field goes back to them.
pub fn convert() -> Question {
    let fields = [
        Field::new("File", "a schematic of any kind, or a world"),
        Field::new("Save as", "a .schem, .litematic or .nbt file"),
        Field::new("Box", "X0,Y0,Z0,X1,Y1,Z1; empty for the whole build"),
        Field::new("Mirror", "x exchanges east and west, z north and south"),
        Field::new("Rotate", "90, 180 or 270, clockwise"),
        Field::new("Version", "of the game; the workspace's"),
        Field::new("Sponge", "2, or 3"),
    ];
    Question::new(Form::new("Convert a schematic", fields), |form, context| {
        let conversion = Conversion {
            source: form.path("File").context("Name the file to convert.")?,
            area: form.parsed("Box")?,
            transform: Transform::new(form.parsed("Mirror")?, form.parsed("Rotate")?),
            sponge: form.parsed("Sponge")?.unwrap_or_default(),
            target: Target::new(form.parsed("Version")?, context.workspace.game_version()?),
            out: files::unused(&form.path("Save as").context("Name the file to save.")?),
        };
        Ok(Task::here(move || Ok(conversion.run().map(|exported| Done::Converted(conversion.out, exported))?)))
    })
}

pub fn label(entry: &Entry) -> Question {
    let (Entry { id, window, .. }, all) = (entry.clone(), entry.window.all_labels());
    let own = |key| {
        if key == "split" { window.split.name().into() } else { window.labels.get(key).map(show).unwrap_or_default() }
    };
    let before = LABELS.map(|(_, key)| own(key));
    let hint = |key| match key {
        "style" => "y, intersecting, geometric, reticulated, flowing, …".into(),
        "split" => "train, validation or test".into(),
        _ if window.labels.contains_key(key) => "as measured".into(),
        _ => all.get(key).map(show).unwrap_or_default(),
    };
    let fields = LABELS.iter().zip(&before).map(|(&(name, key), value)| Field::new(name, hint(key)).holding(value));
    let fields = Vec::from_iter(fields.chain([Field::new("Other", "KEY=VALUE sets any label; KEY= removes it")]));

    Question::new(Form::new(format!("Label {id}"), fields), move |form, context| {
        let typed =
            LABELS.iter().zip(&before).map(|((name, key), before)| (key, before, form.text(name).unwrap_or_default()));
        let changed =
            typed.filter(|(_, before, now)| printable(before) != *now).map(|(key, _, now)| format!("{key}={now}"));
        let assignments =
            changed.chain(form.text("Other")).map(|text| text.parse()).collect::<Result<Vec<Assignment>, _>>()?;
        window.clone().relabelled(&assignments)?;
        let (workspace, id) = (context.workspace.clone(), id.clone());
        Ok(Task::here(move || Ok(Done::Labelled(dataset::relabel(&workspace, &id, &assignments)?.into()))))
    })
}

pub fn train(shown: Option<&DatasetName>, seed: u64) -> Question {
    let fields = [
        Field::new("Datasets", "names with commas between; empty for all")
            .holding(shown.map(ToString::to_string).unwrap_or_default()),
        Field::new("Kind", DEFAULT_KIND),
        Field::new("Preset", preset::DEFAULT_TRAIN),
        Field::new("Steps", "the preset's"),
        Field::new("Seed", seed.to_string()),
    ];
    let shown = shown.cloned();
    Question::new(Form::new("Train a window model", fields), move |form, context| {
        let names = form.text("Datasets").unwrap_or_default();
        let datasets = match &shown {
            // Its own name may hold a comma.
            Some(shown) if shown.to_string() == names => Ok(vec![shown.clone()]),
            _ => names.split(',').filter(|name| !name.trim().is_empty()).map(str::parse).collect(),
        };
        let request = TrainRequest {
            datasets: datasets.map_err(anyhow::Error::msg)?,
            kind: form.text("Kind").unwrap_or(DEFAULT_KIND.into()),
            preset: form.text("Preset").unwrap_or(preset::DEFAULT_TRAIN.into()),
            steps: form.number("Steps")?,
        };
        request.plan(&context.workspace, drop)?;
        seeded(form, seed, request.arguments())
    })
}

pub fn dream(context: &Context, seed: u64) -> Question {
    let fields = [
        Field::new("Prompt", "such as: a medieval castle"),
        Field::new("Size", "blocks along each side, 4 to 100; empty for the preset's"),
        Field::new("Steps", "the preset's"),
        Field::new("Blocks", "such as stone, red_wool; empty for the preset's"),
        Field::new("Textures", "a resource pack; empty for generated ones"),
        Field::new("Guide", "a SigLIP model's hub name or folder; empty for the preset's"),
        Field::new("Preset", preset::DEFAULT_DREAM),
        Field::new("File", format!("named after the prompt, in {}", context.workspace.schematics().display())),
        Field::new("Seed", seed.to_string()),
    ];
    Question::new(Form::new("Dream a build", fields), move |form, context| {
        let prompt = form.text("Prompt").unwrap_or_default();
        let named = || context.workspace.schematics().join(format!("{}.schem", slug(&prompt, "dream")));
        let request = DreamRequest {
            out: form.path("File").unwrap_or_else(named),
            no_clobber: true,
            size: form.number("Size")?,
            steps: form.number("Steps")?,
            preset: form.text("Preset").unwrap_or(preset::DEFAULT_DREAM.into()),
            textures: form.path("Textures"),
            blocks: form.text("Blocks"),
            guide: form.path("Guide").map(|guide| guide.display().to_string()),
            game_version: None,
            prompt,
        };
        request.plan(&context.workspace)?;
        seeded(form, seed, request.arguments())
    })
}

fn seeded(form: &Form, seed: u64, arguments: Vec<std::ffi::OsString>) -> Result<Task> {
    let seed = form.number("Seed")?.unwrap_or(seed);
    Ok(Task::Command([vec![flag("seed", seed.to_string())], arguments].concat()))
}

pub fn sample(model: Option<&Run>, seed: u64) -> Result<Question> {
    let run = model.context("No training run has finished yet. Press t to train a model.")?.clone();
    let like_the_data = |name| Field::new(name, "as in the training data");
    let fields = [
        Field::new("Count", SAMPLES.to_string()),
        like_the_data("Width"),
        like_the_data("Height"),
        like_the_data("Lights"),
        Field::new("Top-k", "how many motifs each place chooses among; the preset's"),
        Field::new("Seed", seed.to_string()),
    ];
    Ok(Question::new(Form::new(format!("Sample {}", run.id), fields), move |form, context| {
        let request = layout::Request {
            count: form.number("Count")?.unwrap_or(SAMPLES),
            width: form.number("Width")?,
            height: form.number("Height")?,
            lights: form.number("Lights")?,
            top_k: form.number("Top-k")?,
            seed: form.number("Seed")?.unwrap_or(seed),
            ..layout::Request::default()
        };
        let (run, device) = (run.clone(), context.device);
        let source = format!("{}, seed {}", run.id, request.seed);
        Ok(Task::here(move || Ok(Done::Sampled { source, builds: run::sample(&run, &request, device)? })))
    }))
}

pub fn export(context: &Context, builds: Vec<Build>) -> Result<Question> {
    anyhow::ensure!(!builds.is_empty(), "There is no sample to export. Press s to make some.");
    let outbox = context.workspace.schematics();
    let form = Form::new(
        format!("Export {}", count(builds.len(), "sample")),
        [Field::new("Folder", outbox.display().to_string())],
    );
    Ok(Question::new(form, move |form, context| {
        let version = context.workspace.game_version()?;
        let (builds, folder) = (builds.clone(), form.path("Folder").unwrap_or(outbox.clone()));
        Ok(Task::here(move || Ok(Done::Exported(run::export_windows(&builds, &folder, version)?))))
    }))
}
