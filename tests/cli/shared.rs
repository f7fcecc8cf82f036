//! Against other people's files, in the folder that `LANCET_SHARED` names.

use std::collections::HashSet;
use std::fs;

use serde_json::{Map, Value};

use crate::sandbox::{Sandbox, WHEEL, items, text};
use crate::windows::sampled;

const READABLE: [&str; 6] = ["sponge-v2", "sponge-v3", "litematic-v5", "litematic-v6", "litematic-v7", "structure"];

fn shared(path: &str) -> String {
    let folder = std::env::var("LANCET_SHARED").expect("LANCET_SHARED names the folder of reference files");
    std::path::absolute(folder).unwrap().join(path).display().to_string()
}

#[test]
#[ignore = "needs LANCET_SHARED"]
fn public_files_are_read_as_other_tools_read_them_or_refused_by_name() {
    let sandbox = Sandbox::new();
    let expected: Map<String, Value> =
        serde_json::from_slice(&sandbox.read(shared("formats/files/expected.json"))).unwrap();
    let mut formats = HashSet::new();
    for (name, expected) in &expected {
        let file = shared(&format!("formats/files/{name}"));
        if !READABLE.contains(&text(&expected["format"])) {
            sandbox.refuses(&["inspect", &file], &[name, "WorldEdit"]);
            continue;
        }
        let probes = items(&expected["probes"]);
        let places: Vec<_> =
            probes.iter().map(|probe| format!("--at={},{},{}", probe[0], probe[1], probe[2])).collect();
        let found = sandbox.json(&[vec!["inspect", &file], places.iter().map(String::as_str).collect()].concat());
        for key in ["format", "size", "non_air"] {
            assert_eq!(found[key], expected[key], "{key} of {name}");
        }
        assert_eq!(found["at"], Value::from_iter(probes.iter().map(|probe| probe[3].clone())), "{name}");
        formats.insert(text(&expected["format"]));
    }
    assert_eq!(formats, READABLE.into());
}

#[test]
#[ignore = "needs LANCET_SHARED"]
fn real_windows_import_facing_along_their_axis_and_teach_a_model() {
    let sandbox = Sandbox::new();
    let table = fs::read_to_string(shared("builds/windows.tsv")).unwrap();
    for row in table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let (file, region) = (shared(&format!("builds/{}", row[0])), row[1..7].join(","));
        let id = sandbox.json(&["import", &file, "--dataset", "real", "--box", &region])["added"][0].take();
        let window = sandbox.json(&["label", text(&id), &format!("style={}", row[9])]);
        let axis = if ["east", "west"].contains(&text(&window["provenance"]["facing"])) { "x" } else { "z" };
        assert_eq!([axis, &window["labels"]["lights"].to_string()], row[7..9], "{row:?}");
    }
    assert_eq!(items(&sandbox.json(&["list"])["windows"]).len(), 31);

    sandbox.json(&["train"]);
    let samples = sampled(&sandbox, &["--count", "16", "--raw"]);
    assert!(samples.iter().map(|(bytes, _)| bytes).collect::<HashSet<_>>().len() >= 8);
    assert!(samples.iter().all(|(_, sample)| sample["non_air"].as_u64() > Some(10)));
}

#[test]
#[ignore = "needs LANCET_SHARED"]
fn a_resource_pack_changes_a_render() {
    let sandbox = Sandbox::new();
    let view = |more: &[&str]| {
        let rendered = sandbox.json(&[&["render", WHEEL, "--out", "views", "--views", "1"], more].concat());
        sandbox.read(text(&rendered["files"][0]))
    };
    assert!(view(&[]) == view(&[]) && view(&[]) != view(&["--textures", &shared("textures")]));
}
