//! What earlier releases stored opens whole, and what later ones store is left alone.
//!
//! `tests/fixtures/make_workspace.sh` wrote the workspace with release 0.1, and what that said of it. It is never made
//! again: a release that stores something new adds another.

use lancet_blocks::schematic;
use lancet_parts::as_stored;
use lancet_support::files;
use serde_json::Value;

use crate::sandbox::{Sandbox, items, text, words};

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("workspace-0.1", ".");
    sandbox.copy_fixture("tiny-siglip", "guide");
    sandbox
}

/// Later releases may add keys, and Windows has its own slash.
fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(then)) => then.iter().all(|(key, then)| includes(&now[key], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| includes(now, then))
        }
        (Value::String(now), Value::String(then)) => now.replace('\\', "/") == *then,
        _ => now == then,
    }
}

#[test]
fn the_workspace_of_the_first_release_opens_whole_and_its_runs_go_on() {
    let sandbox = stored();
    for command in ["list", "trash", "runs", "folders"] {
        let (now, then) = (sandbox.typed(command), sandbox.read(format!("said/{command}.json")));
        assert!(includes(&now, &serde_json::from_slice(&then).unwrap()), "{command}: {now}");
    }
    assert_eq!(sandbox.typed("doctor")["game_version"], "1.20.4");
    let keys = sandbox.typed("keys");
    assert!(items(&keys["commands"]).iter().any(|command| command["name"] == "train" && command["keys"][0] == "f9"));

    for file in items(&sandbox.typed("export --dataset chapel")["files"]) {
        let earlier = text(file).replace("worldedit", "said");
        // An export now has a layer behind the notches of its arch.
        let [now, then] = [text(file), &earlier].map(|file| {
            let structure = schematic::read(&sandbox.path(file), None).unwrap();
            (as_stored(structure.build_with_voids().unwrap()), structure.data_version, structure.credit)
        });
        assert_eq!(now, then);
    }
    let sampled = sandbox.typed("sample --count 1 --out default");
    assert_eq!([&sampled["run"], &sampled["passed_over"][0]["run"]], ["starter", "finished-training"]);
    for run in ["stopped-training", "stopped-dream"] {
        assert_eq!(sandbox.json(&["runs", "resume", run])["runs"][0]["state"], "finished");
    }
    for line in [
        "sample --run finished-training --count 1 --raw --materials oak --out new",
        "train --preset tiny --steps 2",
        "runs export finished-dream --out again.schem",
        "dream house --constraints rules.toml --size 6 --steps 1 --guide guide --out new.schem",
    ] {
        sandbox.typed(line);
    }
    let blocks = |file| sandbox.json(&["inspect", file])["blocks"].take();
    assert_eq!(blocks("again.schem"), blocks("models/runs/finished-dream/result.schem"));
}

#[test]
fn runs_of_the_first_release_lose_their_absolute_paths_and_still_write_where_they_were_asked_to() {
    let (sandbox, elsewhere) = (stored(), Sandbox::new());
    let [out, guide] = [elsewhere.path("house.schem"), sandbox.path("guide")];
    let run = sandbox.path("models/runs/stopped-dream").canonicalize().unwrap();
    // The fixture was written with relative paths, so that it holds nobody's name.
    let mut settings: toml::Table = std::fs::read_to_string(run.join("run.toml")).unwrap().parse().unwrap();
    settings["job"]["dream"]["out"] = out.to_str().unwrap().into();
    settings["job"]["dream"]["recipe"]["guide"]["model"] = guide.to_str().unwrap().into();
    sandbox.write("models/runs/stopped-dream/run.toml", settings.to_string());
    let permit = [&run, &out].map(|path| path.as_os_str().as_encoded_bytes()).join(&0);
    sandbox.write(&format!("models/permits/{}", &blake3::hash(&permit).to_hex()[..32]), "");
    let failure = serde_json::json!({ "event": "failed", "message": format!("{}: the disk is full", out.display()) });
    for log in ["dream", "training"].map(|kind| format!("models/runs/stopped-{kind}/events.jsonl")) {
        sandbox.write(&log, [sandbox.read(&log), format!("{failure}\n").into()].concat());
    }

    sandbox.typed("runs");
    let folders = [&sandbox, &elsewhere].map(|sandbox| files::name(&sandbox.path("")));
    for (file, bytes) in sandbox.tree("models/runs") {
        assert!(!folders.iter().any(|name| String::from_utf8_lossy(&bytes).contains(name)), "{}", file.display());
    }
    assert_eq!(sandbox.typed("runs resume stopped-dream")["runs"][0]["state"], "finished");
    assert!(out.exists());
}

#[test]
fn a_file_of_a_newer_format_is_refused_and_left_as_it_is() {
    let window = stored().typed("list --where reviewed=true")["windows"][0].take();
    let (toml, header) = (("format = 1", "format = 9"), (r#""format":"1""#, r#""format":"9""#));
    let label = format!("label {} rating=1", text(&window["id"]));
    for (file, (old, new), line) in [
        (text(&window["file"]), toml, label.as_str()),
        ("lancet.toml", toml, "folders --worldedit data"),
        ("keys.toml", toml, "keys"),
        ("rules.toml", toml, "dream house --constraints rules.toml --guide guide --out d.schem"),
        ("models/presets/tiny.toml", toml, "train --preset tiny"),
        ("models/materials/oak.toml", toml, "sample --materials oak --out new"),
        ("models/runs/stopped-dream/run.toml", toml, "runs resume stopped-dream"),
        ("models/runs/stopped-dream/checkpoint.safetensors", header, "runs resume stopped-dream"),
    ] {
        let sandbox = stored();
        let mut bytes = sandbox.read(file);
        let place = bytes.windows(old.len()).position(|found| found == old.as_bytes()).unwrap();
        bytes[place..][..old.len()].copy_from_slice(new.as_bytes());
        sandbox.write(file, &bytes);
        sandbox.refuses(&words(line), &["its format is 9", "Update Lancet"]);
        assert!(sandbox.read(file) == bytes, "{file}");
    }
}
