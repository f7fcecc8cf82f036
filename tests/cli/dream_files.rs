//! The files that a dream writes, and what its run folder gives away.

use std::fs;

use fastnbt::{ByteArray, nbt};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::constraints::blocks;
use crate::runs::{DREAM, under_way};
use crate::sandbox::{FIXTURES, Sandbox, items, printed, text, words};

const SMALL: &str = "--size 6 --steps 2 --guide guide";

fn with_guide() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("tiny-siglip", "guide");
    sandbox
}

fn run_count(sandbox: &Sandbox) -> usize {
    items(&sandbox.typed("runs")["runs"]).len()
}

/// Two gold blocks and an armour stand, by Ada.
fn write_start(sandbox: &Sandbox, name: &str) {
    let schematic = nbt!({
        "Version": 2, "DataVersion": 4189, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16,
        "Metadata": { "Author": "Ada" },
        "PaletteMax": 1, "Palette": { "minecraft:gold_block": 0 },
        "BlockData": ByteArray::new(vec![0, 0]),
        "Entities": [{ "Id": "minecraft:armor_stand", "Pos": [0.5, 0.5, 0.5] }],
    });
    sandbox.write(name, fastnbt::to_bytes(&schematic).unwrap());
}

#[test]
fn a_file_is_replaced_only_by_force_and_the_refusal_comes_first() {
    let sandbox = with_guide();
    sandbox.write("d.schem", "mine");
    sandbox.write("t.gif", "mine");
    // The default guide would have to be downloaded, and that is not the fault that is named.
    sandbox.refuses(&words("dream house --out d.schem"), &["d.schem", "--force"]);
    sandbox.refuses(&words("dream house --out new.schem --turntable t.gif"), &["t.gif", "--force"]);
    assert_eq!(run_count(&sandbox), 0);

    let numbered = sandbox.typed(&format!("dream house --out d.schem --no-clobber {SMALL}"));
    assert!(text(&numbered["files"][0]).ends_with("d-2.schem"));
    assert_eq!(sandbox.read("d.schem"), b"mine");
    sandbox.typed(&format!("dream house --out d.schem --turntable t.gif --force {SMALL}"));
    assert_eq!(blocks(&sandbox, "d.schem"), blocks(&sandbox, "d-2.schem"));
    assert!(sandbox.read("t.gif").starts_with(b"GIF"));
}

#[test]
fn a_name_that_is_taken_while_a_dream_is_stopped_costs_neither_file() {
    let sandbox = Sandbox::new();
    let (mut child, id) = under_way(&sandbox, DREAM);
    sandbox.json(&["runs", "stop", &id]);
    child.wait().unwrap();
    sandbox.write("d.schem", "made meanwhile");
    let resumed = printed(&sandbox.output(&["--json", "runs", "resume", &id]), 1);
    assert!(text(&resumed["error"]).contains("d-2.schem") && resumed["runs"][0]["state"] == "finished", "{resumed}");
    assert_eq!(sandbox.read("d.schem"), b"made meanwhile");
    assert_eq!(blocks(&sandbox, "d-2.schem"), blocks(&sandbox, &format!("models/runs/{id}/result.schem")));
}

#[test]
fn a_dream_that_is_cut_off_after_writing_its_file_does_not_write_another() {
    let sandbox = with_guide();
    let run = sandbox.typed(&format!("dream house --out d.schem {SMALL}"))["runs"][0].take();
    fs::remove_file(sandbox.path(text(&run["folder"])).join("events.jsonl")).unwrap();
    sandbox.json(&["runs", "resume", text(&run["id"])]);
    assert!(!sandbox.path("d-2.schem").exists());
}

#[test]
fn a_list_skips_only_the_files_that_its_settings_made() {
    let sandbox = with_guide();
    sandbox.write("p.txt", "a house\nun château");
    let paint = |red| RgbImage::from_pixel(9, 9, Rgb([red, 30, 30])).save(sandbox.path("i.png")).unwrap();
    paint(200);
    let list = |more: &str| format!("dream --prompts p.txt --out b --image i.png {SMALL}{more}");
    let files = sandbox.typed(&list(""))["files"].take();
    assert!(text(&files[1]).is_ascii() && text(&files[1]).contains("un-chateau_"), "{files}");
    assert_eq!(sandbox.typed(&list(""))["skipped"], files);

    let before = sandbox.tree("b");
    for other in [" --seed 1", " --hollow", " --palette natural", " --game-version 1.20.1"] {
        sandbox.refuses(&words(&list(other)), &["a-house.schem (and 1 more)", "--force"]);
    }
    paint(20);
    sandbox.refuses(&words(&list("")), &["these settings"]);
    paint(200);
    assert!(sandbox.tree("b") == before && run_count(&sandbox) == 2);

    fs::copy(crate::sandbox::WHEEL, sandbox.path("b/a-house.schem")).unwrap();
    sandbox.refuses(&words(&list("")), &["a-house.schem: no run"]);
    assert_eq!(sandbox.typed(&list(" --force"))["skipped"], json!([files[1]]));
    assert_eq!(sandbox.typed(&list(" --seed 1 --force"))["skipped"], json!([]));
    assert_eq!(sandbox.typed(&list(" --seed 1"))["skipped"], files);
}

/// A sandbox with every kind of input in the folder of a user, and the options that name them.
fn with_inputs_of_a_user() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("tiny-siglip", "Grace Hopper/guide");
    write_start(&sandbox, "Grace Hopper/gate.schem");
    let picture = sandbox.read(format!("{FIXTURES}/workspace-0.1/models/runs/stopped-training/picture.png"));
    sandbox.write("Grace Hopper/pack/assets/minecraft/textures/block/stone.png", &picture);
    sandbox.write("Grace Hopper/photo.png", &picture);
    let names = [
        ("guide", "guide"),
        ("start", "gate.schem"),
        ("textures", "pack"),
        ("image", "photo.png"),
        ("out", "d.schem"),
        ("turntable", "d.gif"),
    ];
    let options = names.map(|(flag, name)| format!("--{flag}={}", sandbox.path("Grace Hopper").join(name).display()));
    (sandbox, options.into())
}

#[track_caller]
fn assert_names_no_folder(sandbox: &Sandbox, run: &Value) {
    let root = sandbox.path("").file_name().unwrap().display().to_string();
    for (path, bytes) in sandbox.tree(text(&run["folder"])) {
        let content = String::from_utf8_lossy(&bytes);
        assert!(!content.contains("Hopper") && !content.contains(&root), "{}: {content:.900}", path.display());
    }
}

#[test]
fn a_run_folder_names_none_of_the_users_folders_and_resumes_here_and_elsewhere() {
    let (sandbox, options) = with_inputs_of_a_user();
    fs::create_dir(sandbox.path("work")).unwrap();
    let dream =
        [words("--workspace work dream house --size 6 --steps 2"), options.iter().map(String::as_str).collect()];
    let weights = sandbox.read("Grace Hopper/guide/model.safetensors");
    sandbox.write("Grace Hopper/guide/model.safetensors", "damaged");
    sandbox.refuses(&dream.concat(), &["Grace Hopper", "model.safetensors"]);
    let run = sandbox.typed("--workspace work runs")["runs"][0].take();
    assert!(text(&run["notes"][0]).contains("model.safetensors"), "{run}");
    assert_names_no_folder(&sandbox, &run);

    // Somebody else has the folder, and is told what it lacks.
    let other = Sandbox::new();
    for (path, bytes) in sandbox.tree(text(&run["folder"])) {
        other.write(&format!("models/runs/theirs/{}", path.file_name().unwrap().display()), bytes);
    }
    other.refuses(&words("runs resume theirs"), &["pack", "in the workspace's folder"]);
    let stone = "pack/assets/minecraft/textures/block/stone.png";
    other.write(stone, sandbox.read(format!("Grace Hopper/{stone}")));
    other.copy_fixture("tiny-siglip", "guide");
    other.typed("runs resume theirs");

    sandbox.write("Grace Hopper/guide/model.safetensors", weights);
    sandbox.json(&["--workspace", "work", "runs", "resume", text(&run["id"])]);
    assert_names_no_folder(&sandbox, &run);
    assert!(sandbox.path("Grace Hopper/d.gif").exists());
    assert_eq!(blocks(&sandbox, "Grace Hopper/d.schem"), blocks(&other, "d.schem"));
}

#[test]
fn a_run_with_the_full_paths_of_release_0_1_resumes_with_its_permit() {
    let sandbox = with_guide();
    sandbox.copy_fixture("carve-run", "work/models/runs/old");
    let [run, out, guide] =
        ["work/models/runs/old", "d.schem", "guide"].map(|name| sandbox.path("").canonicalize().unwrap().join(name));
    let settings = "work/models/runs/old/run.toml";
    sandbox.edit(settings, "\"old.schem\"", &format!("'{}'", out.display()));
    sandbox.edit(settings, "\"guide\"", &format!("'{}'", guide.display()));
    let permit = blake3::hash(format!("{}\0{}", run.display(), out.display()).as_bytes()).to_hex();
    sandbox.write(&format!("work/models/permits/{}", &permit[..32]), "");
    sandbox.typed("--workspace work runs resume old");
    assert_eq!(blocks(&sandbox, "d.schem"), blocks(&sandbox, &format!("{FIXTURES}/carve-run/result.schem")));
}

#[test]
fn a_dream_on_a_builders_schematic_has_their_credit_and_their_entities() {
    let sandbox = with_guide();
    write_start(&sandbox, "gate.schem");
    let run = sandbox.typed(&format!("dream house --out d.schem --start gate.schem {SMALL}"));
    let id = text(&run["run"]);
    sandbox.json(&["runs", "export", id, "--out", "e.litematic"]);
    for file in ["d.schem", "e.litematic", &format!("models/runs/{id}/result.schem")] {
        let structure = lancet_blocks::schematic::read(&sandbox.path(file), None).unwrap();
        assert_eq!(structure.credit.author.as_deref(), Some("Lancet, Ada"), "{file}");
        assert_eq!(structure.entities(), 1, "{file}");
    }
    assert!(text(&sandbox.json(&["runs", "card", id])["card"]).contains("gate.schem, by Ada"));
}

#[test]
fn a_dream_neither_starts_nor_goes_on_from_withdrawn_work() {
    let sandbox = with_guide();
    write_start(&sandbox, "gate.schem");
    let line = format!("dream house --out d.schem --force --start gate.schem {SMALL}");
    let run = sandbox.typed(&line)["run"].take();
    sandbox.write(&format!("models/runs/{}/events.jsonl", text(&run)), "");
    sandbox.typed("import gate.schem --dataset theirs --whole");
    sandbox.json(&["withdraw", "Ada"]);
    sandbox.refuses(&words(&line), &["gate.schem", "withdrawn"]);
    sandbox.refuses(&["runs", "resume", text(&run)], &["withdrawn"]);
    sandbox.json(&["restore", "--builder", "Ada"]);
    sandbox.typed(&line);
}
