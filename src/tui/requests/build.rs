//! Searching for a building, and opening that or a 3-D model on the Build screen; and saving, sending and enlarging what that shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lancet_app::commands::build::{
    ANY_SOURCE, BuildRequest, GenerateRequest, GeneratedBuilding, SearchFlags, SourceRequest,
};
use lancet_app::commands::plan::PlanRequest;
use lancet_app::run::{self, RunFolder};
use lancet_app::searching::SearchReport;
use lancet_app::window_model::ModelLibrary;
use lancet_building::Styles;
use lancet_parts::dataset::{NamedBuild, Outbox};
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::{ascii_slug, count};

use super::FormDialog;
use super::dream::model_name;
use super::models::{start_of, with_start};
use super::voxelise::{placement, placement_fields};
use crate::tui::Context;
use crate::tui::dialogs::{Field, Form};
use crate::tui::screens::{BuildScreen, Order, Subject};
use crate::tui::work::{Task, TaskResult};

pub fn search(context: &Context, models: &ModelLibrary) -> FormDialog {
    const MAIN_FIELDS: usize = 3;
    // A style file that cannot be read is named when the form is sent.
    let styles = Styles::with_folder(&context.workspace.styles()).unwrap_or_else(|_| Styles::built_in());
    let fields = [
        Field::new("Prompt", "such as: a red brick church with two towers"),
        Field::path("Photo", "of a building; with or without a prompt"),
        Field::new("Style", "any that suits").among(styles.all().iter().map(|style| &style.name)),
        Field::new("Materials", "such as sandstone, roof=copper"),
        Field::new("Steps", SearchFlags::STEPS.to_string()),
        Field::new("Count", format!("of buildings to keep; {}", SearchFlags::COUNT)),
        Field::path("Guide", "SigLIP or CLIP; empty for the default"),
        Field::new("File", format!("named after the prompt, in {}", context.workspace.schematics().display())),
    ];
    let form = Form::new("Build from words or a photo", with_start(context, fields)).folded_after(MAIN_FIELDS);
    let models = models.clone();
    FormDialog::new(form, move |form, context| {
        let search = SearchFlags {
            prompt: form.text("Prompt"),
            image: form.path("Photo"),
            steps: form.number("Steps")?,
            count: form.number("Count")?,
            guide: form.path("Guide").as_deref().map(model_name),
            no_clobber: form.path("File").is_none(),
        };
        let subject = search.prompt.clone().or(search.image.as_deref().map(files::stem)).unwrap_or_default();
        let usual_file = context.workspace.schematics().join(format!("{}.schem", ascii_slug(&subject, "building")));
        let source = SourceRequest {
            style: form.text("Style"),
            materials: form.text("Materials"),
            ..SourceRequest::new(ANY_SOURCE)
        };
        let (seed, queues) = start_of(form, context)?;
        Task::writing(form.path("File"), |overwrite| {
            let request = BuildRequest {
                out: form.path("File").unwrap_or(usual_file),
                generate: GenerateRequest { source, ..GenerateRequest::default() },
                search,
                picture: None,
                force: overwrite == Overwrite::Replace,
            };
            let plan = request.plan_search(&context.workspace, &models)?;
            let understood =
                (!plan.understood.is_empty()).then(|| format!("looking for {}", plan.understood.join("; ")));
            Ok(Task::Run { plan: plan.run.into(), seed, queues, warnings: Vec::from_iter(understood) })
        })
    })
}

/// The buildings of a finished search.
pub fn open_found(run: RunFolder) -> Task {
    Task::ordered(move |_| {
        let report = SearchReport::read(&run)?.ok_or_else(|| run::Error::Unfinished(run.id.clone()))?;
        Ok(TaskResult::Found(report.buildings.iter().map(|found| found.plan(&run)).collect()))
    })
}

pub fn measure(path: &Path) -> FormDialog {
    let model = path.to_owned();
    FormDialog::new(Form::new(format!("Measure {}", files::name(path)), placement_fields()), move |form, _| {
        let source = SourceRequest { placement: placement(form)?, ..SourceRequest::new(&model) };
        Ok(Task::staged(move |_, progress| {
            source.survey(progress)?;
            Ok(TaskResult::Measured(source.into()))
        }))
    })
}

pub fn save_building(context: &Context, models: &ModelLibrary, order: Order) -> FormDialog {
    let models = models.clone();
    saving("Save the building", usual_file(context, &order, "schem"), move |out, force| {
        let request =
            BuildRequest { out, generate: order.request.clone(), search: SearchFlags::default(), picture: None, force };
        let models = models.clone();
        let seed = order.seed;
        Task::background(move |workspace| {
            let exported = request.run(workspace, &models, seed, &|_| {})?.exported;
            Ok(TaskResult::Wrote {
                notice: format!("Wrote {}: {exported}", request.out.display()),
                caveats: exported.caveats,
            })
        })
    })
}

pub fn save_plan(context: &Context, order: Order) -> FormDialog {
    saving("Save the plan", usual_file(context, &order, "toml"), move |out, force| {
        let request = PlanRequest { out, source: order.request.source.clone(), picture: None, force };
        let seed = order.seed;
        Task::background(move |workspace| {
            let result = request.run(workspace, seed, &|_| {})?;
            let volumes = count(result.source.plan.volumes.len(), "volume");
            Ok(TaskResult::Wrote {
                notice: format!("Wrote {}: {volumes}", request.out.display()),
                caveats: result.caveats,
            })
        })
    })
}

pub fn send(screen: &BuildScreen, models: &ModelLibrary) -> Task {
    let building = screen.building(models);
    Task::background(move |workspace| {
        let named = named(&building(workspace)?, workspace)?;
        Ok(TaskResult::Sent(Outbox::new(workspace, None)?.send(&named)?))
    })
}

/// In the viewer, which can cut into it and save a picture.
pub fn enlarge(screen: &BuildScreen, models: &ModelLibrary) -> Task {
    let building = screen.building(models);
    Task::ordered(move |workspace| {
        let generated = building(workspace)?;
        let subject = Subject::new(named(&generated, workspace)?, [("style", generated.building.style.clone())]);
        Ok(TaskResult::Opened { subject: subject.into(), notice: None, caveats: Vec::new() })
    })
}

fn named(generated: &Arc<GeneratedBuilding>, workspace: &Workspace) -> lancet_app::Result<NamedBuild> {
    let (structure, _) = generated.deliver(workspace)?;
    Ok(NamedBuild::of_structure(name(&generated.source.name, Some(&generated.building.style)), structure)?)
}

/// It is never a blocked-out shape's own name, so that the shape is not offered for replacing.
fn name(source: &str, style: Option<&str>) -> String {
    format!("{source}-{}", style.unwrap_or("built"))
}

fn usual_file(context: &Context, order: &Order, extension: &str) -> PathBuf {
    let source = &order.request.source;
    let stem = files::stem(&source.source);
    let stem = if extension == "toml" { stem } else { name(&stem, source.style.as_deref()) };
    context.workspace.schematics().join(format!("{stem}.{extension}"))
}

/// `write` is told the file, and whether the user has agreed to replace it.
pub(super) fn saving(title: &str, usual: PathBuf, write: impl Fn(PathBuf, bool) -> Task + 'static) -> FormDialog {
    let field = Field::path("File", usual.display().to_string()).holding("");
    FormDialog::new(Form::new(title, [field]), move |form, _| {
        let mut path = form.path("File").unwrap_or_else(|| usual.clone());
        if path.extension().is_none() {
            path.add_extension(usual.extension().unwrap_or_default());
        }
        Task::writing([path.clone()], |overwrite| Ok(write(path, overwrite == Overwrite::Replace)))
    })
}
