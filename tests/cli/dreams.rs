use std::process::Command;

use serde_json::json;

use crate::sandbox::{LANCET, Sandbox, TINY_GUIDE, items, printed, text};

#[test]
fn a_dream_is_made_of_the_blocks_asked_for() {
    let sandbox = Sandbox::new();
    let options = ["--size", "6", "--steps", "10", "--blocks", "Glass, minecraft:glass", "--guide", TINY_GUIDE];
    let run = sandbox.json(&[&["dream", "--out", "out/d.schem"], &options[..], &["--", "-a \"house\"/.."]].concat());
    assert!(text(&run["run"]).ends_with("-a-house"));
    let build = sandbox.json(&["inspect", "out/d.schem"]);
    assert_eq!(build["size"], json!([6, 6, 6]));
    assert_eq!(build["tokens"]["GLASS"], build["non_air"]);
}

#[test]
fn a_dream_replaces_its_file_unless_told_not_to() {
    let sandbox = Sandbox::new();
    let dream = ["dream", "a house", "--out", "d.schem", "--size", "6", "--steps", "2", "--guide", TINY_GUIDE];
    sandbox.write("d.schem", "mine");
    sandbox.json(&[&dream[..], &["--no-clobber"]].concat());
    assert_eq!(sandbox.read("d.schem"), b"mine");
    sandbox.json(&dream);
    assert_eq!(sandbox.read("d.schem"), sandbox.read("d-2.schem"));
}

#[test]
fn a_bad_request_is_refused_before_any_download() {
    let sandbox = Sandbox::new();
    let refuses =
        |more: &[&str], words| sandbox.refuses(&[&["dream", "a house", "--out", "d.schem"], more].concat(), words);
    refuses(&["--size", "101"], &["size is 101", "4 to 100"]);
    refuses(&["--blocks", "stone,rde_wool"], &["rde_wool", "spelling"]);
    refuses(&["--blocks", "oak_stairs"], &["not a full cube"]);
    refuses(&["--textures", "."], &["resource pack"]);
    sandbox.refuses(&["dream", " ", "--out", "d.schem"], &["prompt is empty"]);
    sandbox.refuses(&["dream", "a house", "--out", "d.png"], &["d.png", ".schem"]);
    assert_eq!(sandbox.json(&["runs"])["runs"], json!([]));

    refuses(&[], &["cannot download", "--guide"]);
    let run = &sandbox.json(&["runs"])["runs"][0];
    assert!(run["state"] == "failed" && text(&run["notes"][0]).contains("cannot download"));
}

#[test]
fn bench_splits_a_step_into_its_parts() {
    let timings = Sandbox::new().json(&["bench", "--size", "8", "--random-weights"]);
    let [guide, render, step] = ["guide_s", "render_s", "step_s"].map(|key| timings[key].as_f64().unwrap());
    assert!(guide > 0.0 && render > 0.0 && (guide + render - step).abs() < 1e-6, "{timings}");
}

#[test]
fn agreement_is_tested_on_every_device_but_the_reference() {
    let sandbox = Sandbox::new();
    let devices = sandbox.json(&["doctor"])["devices"].take();
    assert_eq!(items(&devices).contains(&json!("torch")), cfg!(feature = "torch"));
    sandbox.refuses(&["doctor", "--agreement", "--device", "cpu"], &["--features torch"]);
    for device in items(&devices).iter().filter(|&device| device != "cpu") {
        let report = sandbox.json(&["doctor", "--agreement", "--device", text(device)]);
        assert_eq!(report["errors"].as_object().unwrap().len(), 4);
    }
}

#[test]
#[ignore = "downloads 813 MB"]
fn a_red_house_is_red() {
    house_comes_out("red");
}

#[test]
#[ignore = "downloads 813 MB"]
fn a_blue_house_is_blue() {
    house_comes_out("blue");
}

/// Dreams with the real guide, from the user's own cache.
fn house_comes_out(colour: &str) {
    let sandbox = Sandbox::new();
    let options = "--size 16 --steps 60 --blocks red_wool,blue_wool,stone --threads 1 --json --out d.schem";
    let mut dream = Command::new(LANCET);
    dream.args(["dream", &format!("a {colour} house")]).args(options.split(' ')).current_dir(sandbox.path(""));
    printed(&dream.output().unwrap(), 0);

    let cells: Vec<_> = (0..16 * 16 * 16).map(|n| format!("--at={},{},{}", n % 16, n / 16 % 16, n / 256)).collect();
    let build = sandbox.json(&[vec!["inspect", "d.schem"], cells.iter().map(String::as_str).collect()].concat());
    let right = items(&build["at"]).iter().filter(|&block| *block == format!("minecraft:{colour}_wool")).count();
    let all = build["non_air"].as_u64().unwrap() as usize;
    assert!(all > 100 && 3 * right > 2 * all, "{right} of {all} blocks are {colour}");
}
