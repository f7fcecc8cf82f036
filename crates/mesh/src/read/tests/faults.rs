//! Files that are damaged, too large or of another kind.

use lancet_support::random::stream;
use rand::RngExt;
use serde_json::json;

use super::*;
use crate::{Placement, Shell, ShellOptions, Sizing};

fn patched(mut bytes: Vec<u8>, at: usize, patch: &[u8]) -> Vec<u8> {
    bytes[at..][..patch.len()].copy_from_slice(patch);
    bytes
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for (extension, bytes) in samples::all().into_iter().filter(|(extension, _)| *extension != "obj") {
        // The last few bytes are a name, a digit or a table that nothing needs.
        for length in 0..bytes.len() - 8 {
            assert!(decode(extension, &bytes[..length]).is_err(), "{extension} at {length} of {}", bytes.len());
        }
        assert_refused(decode(extension, &bytes[..bytes.len() * 4 / 5]), &["cut short", "again"]);
    }
}

/// It counts nothing, so only a cut inside a line can show.
#[test]
fn an_obj_that_is_cut_inside_a_line_is_refused() {
    let text = samples::obj();
    for end in ["v 8 4", "v 8 4 6", "vt 0.25", "f 1/1 2/1 3/1", "f 8/1 7/1"] {
        assert_refused(decode("obj", &text[..text.find(end).unwrap() + end.len()]), &["cut short"]);
    }
}

#[test]
fn an_obj_of_points_needs_no_last_line_end() {
    for text in ["v 0 0 0\nv 1 0 0\nv 0 1 2", "v 0 0 0\r\nvn 0 1 0\r\nv 0 1 2\r\nvn 0 1 0", "v 0 0 0\nv 0 1 2\n# End"] {
        assert!(decode("obj", text).unwrap().warnings[0].contains("read as points"), "{text}");
    }
    for text in ["v 0 0 0 1 1 1\nv 1 0 0 1", "v 0 0 0\nv 1 0 0\nv 0 1 2\nf 1 2 3\nv 4 4 4"] {
        assert_refused(decode("obj", text), &["cut short"]);
    }
}

#[test]
fn coordinates_must_be_finite() {
    for word in ["nan", "-inf", "1e999", "-1.#IND"] {
        let spoil = |text: String| text.replace("8 7 3", &format!("8 {word} 3"));
        assert_refused(decode("obj", spoil(samples::obj())), &["line 12", "finite"]);
        assert_refused(decode("stl", spoil(samples::text_stl())), &["finite"]);
        assert_refused(decode("ply", spoil(samples::text_ply())), &["line 23", "finite"]);
    }
    let nan = f32::NAN.to_le_bytes();
    assert_refused(decode("stl", patched(samples::binary_stl(), 96, &nan)), &["finite"]);
    let positions = samples::glb().len() - samples::gltf_buffer().len();
    assert_refused(decode("glb", patched(samples::glb(), positions, &nan)), &["finite"]);
    let x_scale = 131;
    assert_refused(decode("las", patched(samples::las(0, false), x_scale, &f64::NAN.to_le_bytes())), &["finite"]);
}

#[test]
fn indices_must_be_in_range() {
    for index in ["11", "0", "-11", "4294967297"] {
        assert_refused(decode("obj", samples::obj() + &format!("f 1 2 {index}\n")), &["line 25", "does not exist"]);
    }
    for index in ["10", "-1"] {
        let text = samples::text_ply().replace("4 7 6 9 8", &format!("4 7 6 9 {index}"));
        assert_refused(decode("ply", text), &["does not exist"]);
    }
    assert_refused(decode("glb", patched(samples::glb(), samples::glb().len() - 4, &[10])), &["does not exist"]);
    assert_refused(decode("gltf", samples::gltf(|own| own["nodes"][0]["mesh"] = 3.into())), &["mesh 3"]);
    assert_refused(decode("gltf", samples::gltf(|own| own["accessors"][0]["count"] = 99.into())), &["accessor 0"]);
}

#[test]
fn counts_are_held_to_the_limits_before_anything_is_made() {
    let many = 60_000_000_u32;
    let triangles = ["limit of 50000000 triangles", "thin it"];
    assert_refused(decode("stl", patched(samples::binary_stl(), 80, &many.to_le_bytes())), &triangles);
    assert_refused(decode("ply", samples::text_ply().replace("face 7", &format!("face {many}"))), &triangles);
    assert_refused(decode("gltf", samples::gltf(|own| own["accessors"][1]["count"] = (3 * many).into())), &triangles);
    assert_refused(decode("las", patched(samples::las(0, false), 107, &many.to_le_bytes())), &["50000000 points"]);
    assert_refused(decode("obj", "v ".repeat(1 << 20) + "\n"), &["line 1", "bytes in one line"]);
}

#[test]
fn compression_that_names_the_wrong_fields_is_refused() {
    let second_item = 227 + 54 + 34 + 6;
    assert_refused(decode("laz", patched(samples::las(2, true), second_item, &[7])), &["does not suit"]);
}

#[test]
fn nesting_is_limited_and_a_loop_is_refused() {
    let chain = Vec::from_iter((1..200).map(|child| json!({ "children": [child] })).chain([json!({ "mesh": 0 })]));
    assert_refused(decode("gltf", samples::gltf(|own| own["nodes"] = chain.into())), &["levels of nesting"]);
    assert_refused(decode("gltf", samples::gltf(|own| own["nodes"][0]["children"] = json!([0]))), &["inside itself"]);
}

#[test]
fn what_is_not_read_is_refused_with_the_way_to_convert_it() {
    let meshopt = samples::gltf(|own| own["extensionsRequired"] = json!(["EXT_meshopt_compression"]));
    for (extension, bytes, remedy) in [
        ("xml", &b"<?xml version=\"1.0\"?><core:CityModel>"[..], "citygml-tools"),
        ("gml", b"<a/>", "citygml-tools"),
        ("osm", b"\0\0\0\x0d\x0a\x09OSMHeader", "osmium"),
        ("drc", b"DRACO\x02\x02", "draco_decoder"),
        ("fbx", b"Kaydara FBX Binary", "Blender"),
        ("obj", b"PK\x03\x04", "Unpack"),
        ("obj", b"\xff\xfev\0 \0", "UTF-8"),
        ("gltf", &meshopt, "gltf-transform"),
    ] {
        assert_refused(decode(extension, bytes), &[remedy]);
    }
}

#[test]
fn damage_gives_a_shell_or_a_message() {
    let placement = Placement { size: Some(Sizing::Longest(6.0)), turn: Some(10.0), ..Placement::default() };
    let mut shells = 0;
    for (index, (extension, bytes)) in (0..).zip(samples::all()) {
        let mut rng = stream(0, "damage", index);
        for _ in 0..150 {
            let mut bytes = bytes.clone();
            for _ in 0..rng.random_range(1..4) {
                let [to, from] = [0; 2].map(|_| rng.random_range(0..bytes.len()));
                bytes[to] = [bytes[from], rng.random(), 0xff][rng.random_range(0..3)];
            }
            let placed = decode(extension, bytes).and_then(|model| model.place(&placement));
            match placed.and_then(|placed| Shell::of(&placed, &ShellOptions::default(), &|_| {})) {
                Ok(shell) => shells += usize::from(shell.structure().unwrap().size() == shell.size),
                Err(fault) => assert!(fault.to_string().starts_with("house."), "{fault}"),
            }
        }
    }
    assert!(shells > 150, "{shells}");
}
