//! Starting a refit, drawing its windows again, and saving or sending it.

use std::path::Path;

use lancet_app::commands::refit::SurveyRequest;
use lancet_app::window_model::ModelLibrary;
use lancet_blocks::schematic;
use lancet_building::Arch;
use lancet_parts::dataset::{NamedBuild, Outbox};
use lancet_support::files;
use lancet_support::output::Overwrite;

use super::build::saving;
use super::{FormDialog, box_field};
use crate::tui::Context;
use crate::tui::dialogs::{Field, Form, Page};
use crate::tui::screens::RefitScreen;
use crate::tui::work::{Task, TaskResult};

const REPEATS: [&str; 2] = ["alike", "varied"];
const THIN_WALLS: [&str; 2] = ["flush", "deepened"];

pub fn survey(path: &Path, models: &ModelLibrary) -> FormDialog {
    let fields = [
        box_field(),
        Field::new("Style", "one of the model's, tudor or lancets; empty for any"),
        Field::new("Head", "each opening's own").among(Arch::ALL.map(Arch::name)),
        Field::new("Transoms", "by the height of the lights").among([0, 1, 2, 3]),
        Field::new("Repeats", REPEATS[0]).among(REPEATS),
        Field::new("Thin walls", "flush; deepened sets tracery before the glass").among(THIN_WALLS),
    ];
    let file = path.to_owned();
    let models = models.clone();
    FormDialog::new(Form::new(format!("Refit {}", files::name(path)), fields), move |form, context| {
        let request = SurveyRequest {
            file: file.clone(),
            area: form.parsed("Box")?,
            style: form.text("Style"),
            head: form.parsed("Head")?,
            transoms: form.number("Transoms")?,
            vary: form.is_second("Repeats", REPEATS)?,
            deepen: form.is_second("Thin walls", THIN_WALLS)?,
            run: None,
        };
        let models = models.clone();
        let seed = context.seed;
        Ok(Task::ordered(move |workspace| {
            let refit = request.run(workspace, &models, seed)?;
            let windows = refit.draw_all(workspace, seed)?;
            Ok(match windows.is_empty() {
                true => TaskResult::Page(Page::new("No window can be refitted", refit.remarks(&windows))),
                false => TaskResult::Surveyed(RefitScreen::new(request.file, refit, windows, seed).into()),
            })
        }))
    })
}

pub fn reroll(screen: &RefitScreen) -> Task {
    let refit = screen.refit.clone();
    let (places, seed) = screen.reroll();
    Task::ordered(move |workspace| {
        let windows = refit.draw(workspace, &places, seed)?;
        Ok(TaskResult::Redrawn(places.into_iter().zip(windows).collect()))
    })
}

/// It is never the source's own name, so that the source is not offered for replacing.
fn name(screen: &RefitScreen) -> String {
    format!("{}-refitted", files::stem(&screen.source))
}

pub fn save(context: &Context, screen: &RefitScreen) -> FormDialog {
    let refit = screen.refit.clone();
    let windows = screen.chosen();
    saving("Save the build", context.workspace.schematics().join(name(screen) + ".schem"), move |out, force| {
        let refit = refit.clone();
        let windows = windows.clone();
        Task::ordered(move |_| {
            let exported = refit.write(&schematic::output(&out, Overwrite::if_forced(force))?, &windows)?;
            let notice = format!("Wrote {}: {exported}", out.display());
            Ok(TaskResult::Refitted(TaskResult::Wrote { notice, caveats: exported.caveats }.into()))
        })
    })
}

pub fn send(screen: &RefitScreen) -> Task {
    let refit = screen.refit.clone();
    let windows = screen.chosen();
    let name = name(screen);
    Task::ordered(move |workspace| {
        let named = NamedBuild::of_structure(name, refit.with(&windows)?)?;
        Ok(TaskResult::Refitted(TaskResult::Sent(Outbox::new(workspace, None)?.send(&named)?).into()))
    })
}
