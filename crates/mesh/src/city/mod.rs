//! Reading CityJSON and CityJSONSeq. Each building is one object, with its parts, at its highest level of detail.

mod document;
mod surfaces;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use glam::DVec3;
use serde_json::Value;

use self::document::{CityDocument, CityObject, Geometry, VertexTransform};
use self::surfaces::{Context, MeshBuilder};
use crate::error::ModelFault;
use crate::limit;
use crate::model::{Model, Object, UpAxis};
use crate::read::{Input, credit, without_bom};
use crate::units::US_SURVEY_FOOT;

/// What is inside a building, and does not show.
const INDOORS: [&str; 4] = ["BuildingRoom", "BuildingFurniture", "BuildingStorey", "BuildingUnit"];
/// The kinds of object that are built. Terrain, roads, water and plants are not.
const STRUCTURES: [&str; 5] = ["Building", "BuildingPart", "Bridge", "OtherConstruction", "GenericCityObject"];

pub(crate) fn read(mut input: Input) -> Result<Model, ModelFault> {
    let bytes = input.bytes()?;
    let text = without_bom(&bytes);
    let mut model = Model { is_collection: true, up: Some(UpAxis::Z), metres_per_unit: Some(1.0), ..Model::default() };
    let mut builder = MeshBuilder::new(input.folder);
    let mut quantisation = None;
    for document in serde_json::Deserializer::from_slice(text).into_iter::<CityDocument>() {
        let mut document = document
            .map_err(|fault| if fault.is_eof() { ModelFault::Truncated } else { ModelFault::malformed(fault) })?;
        match document.kind.as_str() {
            "CityJSON" => {
                quantisation = document.transform;
                model.credit = model.credit.or(credit(&document.metadata));
                model.metres_per_unit = Some(metres_per_unit(&document.metadata)?);
            }
            "CityJSONFeature" if quantisation.is_some() => {}
            "CityJSONFeature" => {
                return Err(ModelFault::malformed("its first line, which gives the scale of the rest, is missing"));
            }
            _ => return Err(ModelFault::Unrecognised),
        }
        let VertexTransform { scale, translate } =
            quantisation.unwrap_or(VertexTransform { scale: [1.0; 3], translate: [0.0; 3] });
        let place = |vertex: [f64; 3]| DVec3::from(vertex) * DVec3::from(scale) + DVec3::from(translate);
        let vertices = Vec::from_iter(std::mem::take(&mut document.vertices).into_iter().map(place));
        if !vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err(ModelFault::NotFinite);
        }
        let appearance = document.appearance.take().unwrap_or_default();
        add_buildings(
            &document,
            &Context { vertices: &vertices, appearance: &appearance },
            &mut builder,
            &mut model.objects,
        )?;
    }
    model.warnings.extend(builder.textures.warning());
    Ok(model)
}

fn add_buildings(
    document: &CityDocument,
    context: &Context,
    builder: &mut MeshBuilder,
    objects: &mut Vec<Object>,
) -> Result<(), ModelFault> {
    let structures = || document.objects.iter().filter(|(_, object)| STRUCTURES.contains(&object.kind.as_str()));
    let parts: HashSet<&String> = structures().flat_map(|(_, object)| object.children.iter().flatten()).collect();
    let mut seen = HashSet::new();
    for (id, building) in structures().filter(|(id, _)| !parts.contains(id)) {
        let mut family = vec![building];
        let mut index = 0;
        while let Some(member) = family.get(index) {
            let children = member.children.iter().flatten().filter(|child| seen.insert(*child));
            family.extend(
                children
                    .filter_map(|child| document.objects.get(child))
                    .filter(|child| !INDOORS.contains(&child.kind.as_str())),
            );
            index += 1;
        }
        // A whole that is given as a box, or as a footprint, would bury parts that are given with their roofs.
        let finest = Vec::from_iter(family.into_iter().filter_map(finest_geometry));
        let level = |geometry: &Geometry| geometry.level_of_detail().floor().min(2.0);
        let highest = finest.iter().map(|geometry| level(geometry)).fold(0.0, f64::max);
        for geometry in finest.into_iter().filter(|geometry| level(geometry) >= highest) {
            builder.add(geometry, context)?;
        }
        objects.push(Object {
            id: id.clone(),
            name: building.name(),
            meshes: builder.finish(context)?,
            ..Object::default()
        });
        limit::check(limit::OBJECTS, objects.len())?;
    }
    Ok(())
}

fn finest_geometry(object: &CityObject) -> Option<&Geometry> {
    let surfaces = object.geometry.iter().flatten().filter(|geometry| geometry.depth().is_some());
    surfaces.max_by(|a, b| a.level_of_detail().total_cmp(&b.level_of_detail()))
}

/// Who publishes it, and its title. The keys changed with version 1.1.
fn credit(metadata: &Value) -> Option<String> {
    let contact = metadata.get("pointOfContact").or(metadata.get("datasetPointOfContact")).unwrap_or(&Value::Null);
    let first = |values: [&Value; 2]| {
        values.into_iter().filter_map(Value::as_str).map(str::trim).find(|text| !text.is_empty()).map(String::from)
    };
    let title = first([&metadata["title"], &metadata["datasetTitle"]]);
    let author = first([&contact["organization"], &contact["contactName"]]);
    let website = first([&contact["website"]; 2]);
    let words = [title, author.map(|author| format!("by {author}")), website.map(|website| format!("({website})"))];
    credit::joined([Vec::from_iter(words.into_iter().flatten()).join(" ").as_str()])
}

/// Nearly all city models are in metres. Those in New York's and some other state planes are in feet.
fn metres_per_unit(metadata: &Value) -> Result<f64, ModelFault> {
    let system = metadata["referenceSystem"].as_str().unwrap_or_default();
    match system.rsplit([':', '/']).next().and_then(|code| code.parse::<u32>().ok()) {
        Some(4326 | 4979 | 4258 | 4937 | 6668 | 6697) => Err(ModelFault::Unsupported {
            what: "a city model in degrees of latitude and longitude".into(),
            remedy: "Project it to metres with `cjio FILE crs_reproject EPSG save projected.city.json`",
        }),
        Some(2225..=2230 | 2260..=2263 | 6539) => Ok(US_SURVEY_FOOT),
        _ => Ok(1.0),
    }
}
