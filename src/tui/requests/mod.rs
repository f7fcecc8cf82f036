//! Each form: its fields, and the task that they describe.

mod curation;

use anyhow::{Context as _, Result};

pub use curation::{filter, folders, import, label, split, spreadsheet, withdraw};

use super::Context;
use super::form::{Field, Form};
use super::tasks::{Done, Task};
use crate::block::{Build, Transform};
use crate::dataset::{DEFAULT_KIND, DatasetName};
use crate::run::{self, DreamRequest, Run, TrainRequest, flag, preset};
use crate::schematic::{Conversion, Target};
use crate::text::{count, slug};
use crate::wall::{DEFAULT_BUTTRESS, DEFAULT_PARAPET, StitchRequest};
use crate::{files, layout};

const SAMPLES: usize = 16;
/// The post's wall.
const WALL: [(&str, usize); 4] = [("Windows", 3), ("Width", 5), ("Height", 19), ("Sections", 2)];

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
        let datasets = match &shown {
            // Its own name may hold a comma.
            Some(shown) if Some(shown.to_string()) == form.text("Datasets") => vec![shown.clone()],
            _ => form.list("Datasets")?,
        };
        let request = TrainRequest {
            datasets,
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

pub fn stitch(context: &Context, shown: Option<&DatasetName>, seed: u64) -> Question {
    let usual = context.workspace.schematics().join("wall.schem");
    let source = shown.map_or("all datasets".into(), ToString::to_string);
    let parts = [
        Field::new("Buttress", format!("{DEFAULT_BUTTRESS}; or stepped, none, an id or a file")),
        Field::new("Parapet", format!("{DEFAULT_PARAPET}; or battlement, none, an id or a file")),
        Field::new("Course", "none; or cornice, an id or a file"),
        Field::new("Use windows", format!("ids or files, a storey each; empty draws from {source}")),
        Field::new("Or sample", "the id of a training run"),
        Field::new("File", usual.display().to_string()),
        Field::new("Seed", seed.to_string()),
    ];
    let fields =
        Vec::from_iter(WALL.map(|(name, number)| Field::new(name, number.to_string())).into_iter().chain(parts));
    let datasets = Vec::from_iter(shown.cloned());
    Question::new(Form::new("Stitch a wall", fields), move |form, context| {
        let [windows, width, height, sections] =
            WALL.map(|(name, usual)| form.number(name).map(|typed| typed.unwrap_or(usual)));
        let part = |name| form.path(name).map(|path| path.display().to_string());
        let request = StitchRequest {
            windows: windows?,
            width: width?,
            height: height?,
            sections: sections?,
            buttress: part("Buttress").or(Some(DEFAULT_BUTTRESS.into())),
            parapet: part("Parapet").unwrap_or(DEFAULT_PARAPET.into()),
            course: part("Course"),
            named: form.list("Use windows")?,
            datasets: datasets.clone(),
            run: form.text("Or sample"),
            out: files::unused(&form.path("File").unwrap_or(usual.clone())),
            force: false,
            game_version: None,
        };
        let (Context { workspace, device, .. }, seed) = (context.clone(), form.number("Seed")?.unwrap_or(seed));
        Ok(Task::here(move || {
            let wall = request.stitch(&workspace, seed, device)?;
            Ok(Done::Stitched { exported: request.write(&workspace, &wall.build)?, path: request.out, wall })
        }))
    })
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
