use std::path::Path;

use serde_json::{Value, json};

use crate::error::{ModelError, ModelFault};
use crate::model::{Model, SurfaceKind};

/// Of a box 10 by 6 and 4 high, in centimetres.
fn vertices() -> Value {
    json!([0, 400].map(|z| [[0, 0, z], [1000, 0, z], [1000, 600, z], [0, 600, z]]).concat())
}

fn solid(lod: &str) -> Value {
    let shell = [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]].map(|ring| [ring]);
    let surfaces = ["GroundSurface", "RoofSurface", "WallSurface"].map(|kind| json!({ "type": kind }));
    let semantics = json!({ "surfaces": surfaces, "values": [[0, 1, 2, 2, 2, null]] });
    json!({ "type": "Solid", "lod": lod, "boundaries": [shell], "semantics": semantics })
}

fn city(objects: Value) -> Value {
    let transform = json!({ "scale": [0.01, 0.01, 0.01], "translate": [84_000.0, 447_000.0, 1.0] });
    json!({ "type": "CityJSON", "version": "2.0", "transform": transform, "CityObjects": objects, "vertices": vertices() })
}

fn read(text: impl ToString) -> Result<Model, ModelError> {
    Model::decode(Path::new("town.city.json"), text.to_string().as_bytes())
}

fn says(text: impl ToString, fault: &ModelFault) -> bool {
    read(text).unwrap_err().to_string().contains(&fault.to_string())
}

#[test]
fn a_building_has_its_parts_at_their_finest_level_of_detail() {
    let footprint = json!({ "type": "MultiSurface", "lod": "0", "boundaries": [[[0, 1, 2, 3]]] });
    let model = read(city(json!({
        "hall": { "type": "Building", "attributes": { "name": "Town Hall" }, "children": ["wing"], "geometry": [footprint] },
        "wing": { "type": "BuildingPart", "geometry": [solid("1.2"), solid("2.2")] },
        "road": { "type": "Road", "geometry": [footprint] },
    })))
    .unwrap();
    let [hall] = &model.objects[..] else { panic!("{:?}", model.objects) };
    assert_eq!((hall.id.as_str(), hall.name.as_deref()), ("hall", Some("Town Hall")));
    let kinds = Vec::from_iter(hall.meshes.iter().map(|mesh| (mesh.kind, mesh.triangles.len())));
    assert_eq!(
        kinds,
        [(SurfaceKind::Building, 2), (SurfaceKind::Wall, 6), (SurfaceKind::Roof, 2), (SurfaceKind::Floor, 2)]
    );
    assert_eq!(model.bounds().max.to_array(), [84_010.0, 447_006.0, 5.0]);
}

#[test]
fn a_sequence_has_a_building_to_a_line() {
    let mut head = city(json!({}));
    head["metadata"] = json!({ "title": "Town", "pointOfContact": { "contactName": "The survey" } });
    let feature = |id: &str| {
        let objects = json!({ id: { "type": "Building", "geometry": [solid("2")] } });
        json!({ "type": "CityJSONFeature", "CityObjects": objects, "vertices": vertices() })
    };
    let model = read(format!("\u{feff}{head}\r\n{}\r\n\r\n{}\r\n", feature("a"), feature("b"))).unwrap();
    assert_eq!(Vec::from_iter(model.objects.iter().map(|object| object.id.as_str())), ["a", "b"]);
    assert_eq!(model.credit.as_deref(), Some("Town by The survey"));
    assert!(read(feature("a")).unwrap_err().to_string().contains("first line"));
}

#[test]
fn faults_are_named() {
    let sound = city(json!({ "hall": { "type": "Building", "geometry": [solid("2")] } }));
    let with = |key: &str, value: Value| {
        let mut changed = sound.clone();
        changed[key] = value;
        changed
    };
    assert!(says(&sound.to_string()[..200], &ModelFault::Truncated));
    assert!(says(with("vertices", json!([[0, 0, 0]])), &ModelFault::VertexIndex));
    let huge = json!({ "scale": [1e308, 1, 1], "translate": [0, 0, 0] });
    assert!(says(with("transform", huge), &ModelFault::NotFinite));
    let degrees = json!({ "referenceSystem": "https://www.opengis.net/def/crs/EPSG/0/4979" });
    assert!(read(with("metadata", degrees)).unwrap_err().to_string().contains("crs_reproject"));
}

#[test]
fn parts_that_hold_each_other_are_read_once() {
    let part = |child: &str| json!({ "type": "BuildingPart", "children": [child], "geometry": [solid("2")] });
    let objects = json!({ "hall": { "type": "Building", "children": ["a"] }, "a": part("b"), "b": part("a") });
    assert_eq!(read(city(objects)).unwrap().triangle_count(), 24);
}
