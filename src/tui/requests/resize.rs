//! The form that resizes a finished build.

use std::path::Path;

use lancet_app::commands::resize::{NewSide, NewSize, ResizeRequest};
use lancet_app::commands::source::BuildSource;
use lancet_blocks::schematic;
use lancet_parts::dataset::NamedBuild;
use lancet_support::files;
use lancet_support::output::Overwrite;

use super::{FormDialog, box_field};
use crate::tui::context::Context;
use crate::tui::dialogs::{Field, Form};
use crate::tui::screens::Subject;
use crate::tui::work::{Task, TaskResult};

const SIDES: [&str; 3] = ["West to east", "Height", "North to south"];

/// The result opens in the viewer.
pub fn resize(context: &Context, path: &Path) -> FormDialog {
    let source = path.to_owned();
    let usual = context.workspace.schematics().join(format!("{}-resized.schem", files::stem(path)));
    let sides = SIDES.map(|side| Field::new(side, "as it is; or +12, -4, or a new size such as 60"));
    let rest = [box_field(), Field::new("Save as", usual.display().to_string()).holding("")];
    let fields = Vec::from_iter(sides.into_iter().chain(rest));
    FormDialog::new(Form::new(format!("Resize {}", files::name(path)), fields), move |form, _| {
        let [x, y, z] = SIDES.map(|side| form.parsed(side));
        let sides = [x?, y?, z?];
        anyhow::ensure!(sides != [None; 3], "Give a side its new size, or a change such as +12.");
        let named = form.path("Save as");
        let request = ResizeRequest {
            source: BuildSource { file: source.clone(), area: form.parsed("Box")? },
            size: NewSize(sides.map(|side| side.unwrap_or(NewSide::Change(0)))),
            out: named.clone().unwrap_or(usual.clone()),
            picture: None,
            force: false,
            takes_free_name: named.is_none(),
        };
        Task::writing(named.clone(), |overwrite| {
            // A name that will not do is refused while the form is still open.
            named.map(|path| schematic::output(&path, overwrite)).transpose()?;
            Ok(task(ResizeRequest { force: overwrite == Overwrite::Replace, ..request }))
        })
    })
}

fn task(request: ResizeRequest) -> Task {
    Task::ordered(move |workspace| {
        let result = request.run(workspace)?;
        let notice = Some(result.summary());
        let facts = result.changes().into_iter().map(|change| ("change", change));
        let named = NamedBuild::of_structure(files::stem(&result.file), result.resized.structure)?;
        Ok(TaskResult::Opened { subject: Subject::new(named, facts).into(), notice, caveats: result.exported.caveats })
    })
}
