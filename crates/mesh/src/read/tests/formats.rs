//! The ordinary variety of each format.

use serde_json::json;

use super::*;
use crate::{SurfaceKind, UpAxis};

#[test]
fn every_format_gives_the_same_house() {
    for (extension, bytes) in samples::all().into_iter() {
        let model = decode(extension, bytes).unwrap();
        match model.up {
            Some(UpAxis::Z) => {
                assert!(model.bounds().extent().abs_diff_eq(DVec3::new(8.0, 6.0, 7.0), 0.01), "{extension}")
            }
            _ => assert_is_the_house(&model),
        }
    }
}

#[test]
fn content_counts_for_more_than_the_name() {
    assert_is_the_house(&decode("obj", samples::glb()).unwrap());
    assert_is_the_house(&decode("dat", samples::binary_ply()).unwrap());
    assert_is_the_house(&decode("OBJ", samples::obj()).unwrap());
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for (extension, text) in [("obj", samples::obj()), ("stl", samples::text_stl()), ("ply", samples::text_ply())] {
        for saved in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\n\n"),
            text.replace('\n', " \t\n"),
            format!("\u{feff}{text}"),
            text.trim_end().into(),
        ] {
            assert_is_the_house(&decode(extension, &saved).unwrap_or_else(|fault| panic!("{fault}: {saved:?}")));
        }
    }
    assert_is_the_house(&decode("stl", samples::text_stl().to_uppercase()).unwrap());
    assert_is_the_house(&decode("obj", samples::obj().to_uppercase()).unwrap());
}

#[test]
fn an_obj_may_count_backwards_continue_lines_and_have_concave_faces() {
    let text =
        "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2,0 0 # an L\nf -4//1 -3//1 -2//1 \\\n-1//1 1//1 2//1\n";
    assert_eq!(area(&decode("obj", text).unwrap()), 3.0);
}

#[test]
fn colours_come_out_as_srgb() {
    assert_eq!(colours(&decode("ply", samples::text_ply()).unwrap()), [Some([200, 100, 50, 255])]);
    assert_eq!(colours(&decode("las", samples::las(2, true)).unwrap()), [Some([200, 100, 50, 255])]);
    assert_eq!(colours(&decode("glb", samples::glb()).unwrap()), [Some([255, 128, 0, 255])]);
    assert_eq!(colours(&decode("stl", samples::binary_stl()).unwrap()), [None]);
}

#[test]
fn credit_is_found_where_each_format_keeps_it() {
    let credit = |extension: &str, bytes: Vec<u8>| decode(extension, bytes).unwrap().credit;
    assert_eq!(credit("obj", samples::obj().into()).unwrap(), "© Ada, CC BY 4.0");
    assert_eq!(credit("ply", samples::binary_ply()).unwrap(), "Author: Ada");
    assert_eq!(credit("glb", samples::glb()).unwrap(), "Ada, https://example.org/house");
    assert_eq!(credit("obj", samples::obj().replace("© Ada", "Some Exporter (c) 2007").into()), None);
}

#[test]
fn a_survey_keeps_its_classes_and_loses_its_noise() {
    for (format, is_compressed) in [0, 1, 2, 3, 6, 7, 8].into_iter().flat_map(|own| [(own, false), (own, true)]) {
        let model = decode("las", samples::las(format, is_compressed)).unwrap();
        assert_eq!(Vec::from_iter(model.meshes().map(|mesh| mesh.kind)), [SurfaceKind::Building]);
        assert_eq!((model.point_count(), model.up, model.metres_per_unit), (10, Some(UpAxis::Z), Some(1.0)));
    }
}

#[test]
fn gltf_nodes_are_placed_in_full_precision() {
    let model = decode(
        "gltf",
        samples::gltf(|document| {
            document["nodes"] = json!([
                { "children": [1, 2], "translation": [2_600_000.125, 0, 0] },
                { "mesh": 0, "name": "west" },
                { "mesh": 0, "name": "east", "translation": [30, 0, 0], "scale": [-2, 1, 1] },
            ]);
        }),
    )
    .unwrap();
    assert_eq!([model.bounds().min.x, model.bounds().max.x], [2_600_000.125, 2_600_030.125]);
    assert_eq!(Vec::from_iter(model.objects.iter().flat_map(|object| object.name.clone())), ["west", "east"]);
}

#[test]
fn a_survey_is_cropped_as_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("house.laz");
    std::fs::write(&path, samples::las(7, true)).unwrap();
    assert_eq!(Model::read_for(&path, "7,-1,9,9".parse().ok(), &|_| {}).unwrap().point_count(), 5);
    assert_refused(Model::read_for(&path, "20,20,30,30".parse().ok(), &|_| {}), &["lies in 0,0,8,6"]);
}
