//! Opening a 3-D model on the Build screen; and saving, sending and enlarging what that shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lancet_app::commands::build::{BuildRequest, GeneratedBuilding, SourceRequest};
use lancet_app::commands::plan::PlanRequest;
use lancet_app::window_model::ModelLibrary;
use lancet_parts::dataset::{NamedBuild, Outbox};
use lancet_parts::workspace::Workspace;
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::count;

use super::FormDialog;
use super::voxelise::{placement, placement_fields};
use crate::tui::Context;
use crate::tui::dialogs::{Field, Form};
use crate::tui::screens::{BuildScreen, Order, Subject};
use crate::tui::work::{Task, TaskResult};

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
        let request = BuildRequest { out, generate: order.request.clone(), picture: None, force };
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
