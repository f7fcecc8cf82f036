use anyhow::Result;
use lancet_app::commands::resize::ResizeRequest;
use lancet_building::resize::AxisChange;
use lancet_parts::workspace::Workspace;
use serde_json::{Value, json};

use super::report::{Report, spelled};

pub fn run(request: &ResizeRequest, workspace: &Workspace) -> Result<Report> {
    let result = request.run(workspace)?;
    let json = json!({
        "files": [spelled(&result.file)],
        "size": result.exported.size,
        "axes": result.resized.changes.each_ref().map(record),
        "moved": result.resized.rehoused,
    });
    let lines = result.changes().into_iter().chain([result.summary()]);
    Ok(Report::new(json, lines).with_caveats(&result.file, &result.exported.caveats))
}

fn record(change: &AxisChange) -> Value {
    let bays = Vec::from_iter(change.bays.iter().map(|bays| json!({ "width": bays.width, "count": bays.count })));
    json!({ "bays": bays, "plain": change.plain, "symmetric": change.is_symmetric })
}
