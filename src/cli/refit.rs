use anyhow::Result;
use lancet_app::commands::refit::{RefitRequest, RefitResult};
use lancet_app::window_model::ModelLibrary;
use lancet_support::text::count;
use serde_json::json;

use super::globals::Globals;
use super::report::{Report, spelled};

pub fn run(request: &RefitRequest, globals: &Globals) -> Result<Report> {
    let RefitResult { refit, windows, exported } =
        request.run(&globals.workspace(), &ModelLibrary::new(globals.device), globals.seed)?;
    let changed = refit.openings().iter().zip(&windows).filter(|(_, window)| !window.changes.is_empty());
    let changed = Vec::from_iter(changed.map(|(opening, window)| {
        let [width, height] = opening.size();
        json!({
            "box": refit.bounds(opening.region),
            "facing": opening.facing(),
            "width": width,
            "height": height,
            "group": opening.group + 1,
            "changed": window.changes.len(),
        })
    }));
    let left = refit.left(&windows).into_iter();
    let left =
        Vec::from_iter(left.map(|(region, why)| json!({ "box": refit.bounds(region), "reason": why.to_string() })));
    let lines = [format!("Refitted {}, with {}", count(changed.len(), "window"), refit.model())]
        .into_iter()
        .chain(refit.remarks(&windows))
        .chain([format!("Wrote {}: {exported}", request.out.display())]);
    let json = json!({
        "files": [spelled(&request.out)],
        "size": exported.size,
        "windows": changed,
        "left": left,
        "run": refit.model().run,
    });
    let report = Report::new(json, lines).with_warnings(refit.model().warnings().collect::<Vec<_>>());
    Ok(report.with_caveats(&request.out, &exported.caveats))
}
