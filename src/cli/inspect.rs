use std::path::Path;

use anyhow::{Result, ensure};
use lancet_app::commands::inspect::InspectRequest;
use lancet_app::commands::inspect_model::ModelInspection;
use lancet_mesh::ModelFormat;
use serde_json::{Map, json};

use super::meter::StageMeter;
use super::report::{Report, objects};

pub fn run(request: &InspectRequest) -> Result<Report> {
    let file = &request.source.file;
    if ModelFormat::is_model(file) {
        let has_places = request.source.area.is_some() || !request.at.is_empty();
        ensure!(!has_places, "{}: a 3-D model has no blocks yet. Leave out --box and --at", file.display());
        return model(file);
    }
    let result = request.run()?;
    let structure = &result.structure;
    let json = json!({
        "format": structure.format.map(|format| format.to_string()),
        "data_version": structure.data_version,
        "name": structure.credit.name,
        "author": structure.credit.author,
        "description": structure.credit.description,
        "size": structure.size(),
        "origin": structure.origin(),
        "paste_point": structure.paste_point(),
        "world_position": structure.world_position(),
        "non_air": result.non_air,
        "block_entities": result.block_entities,
        "entities": result.entities,
        "tokens": Map::from_iter(result.tokens.iter().map(|&(token, count)| (token.name().into(), count.into()))),
        "blocks": result.blocks,
        "unmapped": result.unmapped,
        "at": Vec::from_iter(result.probes.iter().map(|(_, state)| state.to_string())),
    });
    Ok(Report::new(json, result.lines()).with_caveats(file, &structure.caveats))
}

fn model(file: &Path) -> Result<Report> {
    let meter = StageMeter::new();
    let inspection = ModelInspection::read(file, &|progress| meter.show(progress))?;
    let model = &inspection.model;
    let json = json!({
        "format": model.format.map(|format| format.to_string()),
        "author": model.credit,
        "extent": model.bounds().extent().to_array(),
        "origin": model.bounds().min.to_array(),
        "metres_per_unit": model.metres_per_unit,
        "up": inspection.up.to_string(),
        "triangles": model.triangle_count(),
        "points": model.point_count(),
        "objects": objects(&inspection.listing),
    });
    let warnings = model.warnings.iter().map(|warning| format!("{}: {warning}", file.display()));
    Ok(Report::new(json, inspection.lines()).with_warnings(warnings))
}
