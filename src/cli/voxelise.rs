use anyhow::Result;
use lancet_app::commands::voxelise::VoxeliseRequest;
use lancet_parts::workspace::Workspace;
use serde_json::json;

use super::meter::StageMeter;
use super::report::{Report, spelled};

pub fn run(request: &VoxeliseRequest, workspace: &Workspace) -> Result<Report> {
    let meter = StageMeter::new();
    let result = request.run(workspace, &|progress| meter.show(progress))?;
    let materials = result.materials.iter().map(|(block, count)| json!({ "block": block.name(), "count": count }));
    let json = json!({
        "files": [spelled(&result.file)],
        "size": result.exported.size,
        "offset": result.offset,
        "non_air": result.block_count(),
        "materials": Vec::from_iter(materials),
    });
    let lines = [result.contents(), format!("Wrote {}: {}", result.file.display(), result.exported)];
    Ok(Report::new(json, lines).with_placement(&result.placement).with_caveats(&result.file, &result.exported.caveats))
}
