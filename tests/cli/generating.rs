//! The default model: what it makes as shipped, what a builder can ask of it, and what it learns.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, WHEEL, items, text};

/// A sample's window file, which shows its blocks.
struct Part {
    labels: Value,
    /// Of each layer, from the front and from the top.
    rows: Vec<Vec<Vec<String>>>,
}

impl Part {
    fn of(sandbox: &Sandbox, file: &str) -> Self {
        let scratch = Sandbox::new();
        scratch.json(&["import", sandbox.path(file).to_str().unwrap(), "--dataset", "d", "--facing", "south"]);
        let window = scratch.json(&["list"])["windows"][0].take();
        let file: toml::Table =
            toml::from_slice(&scratch.read(format!("data/d/{}.toml", text(&window["id"])))).unwrap();
        let name =
            |glyph: char| file["palette"][&glyph.to_string()].as_str().unwrap().split('[').next().unwrap()[10..].into();
        let layer =
            |layer: &toml::Value| layer.as_str().unwrap().lines().map(|row| row.chars().map(name).collect()).collect();
        Self { labels: window["labels"].clone(), rows: file["layers"].as_array().unwrap().iter().map(layer).collect() }
    }

    fn blocks(&self) -> BTreeSet<&str> {
        self.rows.iter().flatten().flatten().map(String::as_str).collect()
    }

    fn measures(&self) -> Value {
        ["width", "height", "lights", "depth"].map(|key| self.labels[key].clone()).into()
    }
}

fn sample(sandbox: &Sandbox, flags: &str) -> Vec<Part> {
    let said = sandbox.typed(&format!("sample --out new {flags}"));
    items(&said["files"]).iter().map(|file| Part::of(sandbox, text(file))).collect()
}

#[test]
fn the_shipped_model_meets_its_figures_and_is_small() {
    let sandbox = Sandbox::new();
    let said = sandbox.typed("eval --quick");
    assert_eq!(said["size"], json!({ "width": 5, "height": 12, "lights": 2 }));
    for (figure, least) in [
        ("sound", 0.95),
        ("symmetric", 0.95),
        ("distinct", 0.9),
        ("sound_and_novel", 0.75),
        ("reconstructed", 0.95),
        ("sound_at_new_height", 0.95),
    ] {
        assert!(said["figures"]["model"][figure].as_f64() >= Some(least), "{figure}: {said}");
    }
    assert!(said["figures"]["wfc"]["symmetric"].as_f64().is_some_and(|share| share < 0.9));
    assert!(items(&said["files"]).iter().all(|file| sandbox.read(text(file)).starts_with(b"\x89PNG")));

    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models/starter")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() <= 2_000_000);
}

#[test]
fn windows_fit_the_wall_or_the_refusal_says_what_would() {
    let sandbox = Sandbox::new();
    for [width, height, lights, depth] in [[3, 9, 1, 1], [6, 30, 2, 2], [10, 17, 3, 3], [9, 21, 4, 1], [13, 25, 4, 1]] {
        let flags = format!("--count 2 --width {width} --height {height} --lights {lights} --depth {depth}");
        for window in sample(&sandbox, &flags) {
            assert_eq!(
                (window.measures(), &window.labels["symmetric"]),
                (json!([width, height, lights, depth]), &json!(true))
            );
        }
    }
    for (flags, words) in [
        ("--width 40", "from 1 to 26"),
        ("--width 11 --height 6", "at a width of 11"),
        ("--depth 4", "1, 2, 3"),
        ("--style baroque", "reticulated"),
        ("--materials cheese", "sandstone"),
        ("--materials deepslate --game-version 1.16.5", "Minecraft 1.16.5 does not have"),
        ("--glazing stone", "light_blue"),
        ("--from cusped-cross --keep rows:40-50", "has no cell"),
        ("--from cusped-cross --keep left --keep right", "every cell is kept"),
    ] {
        sandbox.refuses(&Vec::from_iter("sample --out o".split(' ').chain(flags.split(' '))), &[words]);
    }
    assert!(!sandbox.path("o").exists());
}

#[test]
fn a_style_changes_what_is_drawn() {
    let sandbox = Sandbox::new();
    let posts = |style: &str| {
        let files = sandbox
            .typed(&format!("sample --out new --count 12 --width 9 --height 16 --lights 3 --style {style}"))["files"]
            .take();
        items(&files)
            .iter()
            .filter_map(|file| sandbox.json(&["inspect", text(file)])["tokens"]["WALL_POST"].as_u64())
            .sum::<u64>()
    };
    assert!(posts("Perpendicular") > posts("reticulated") + 24);
}

#[test]
fn what_is_kept_stays_and_the_rest_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("wheel.schem", std::fs::read(WHEEL).unwrap());
    let wheel = Part::of(&sandbox, "wheel.schem");
    for (flags, kept) in [("--keep rows:1-3", 0..3), ("--change tracery", 9..15), ("--vary 0.5", 9..15)] {
        let parts = sample(&sandbox, &format!("--count 3 --from wheel.schem {flags}"));
        assert!(parts.iter().all(|part| part.rows[0][kept.clone()] == wheel.rows[0][kept.clone()]), "{flags}");
        assert!(HashSet::<_>::from_iter(parts.iter().chain([&wheel]).map(|part| &part.rows)).len() > 2, "{flags}");
    }

    sandbox.typed("sample --count 1 --width 7 --lights 2 --glazing red --out glazed");
    for part in sample(&sandbox, "--count 2 --from glazed/window-001.schem --keep frame") {
        let [face, behind] = &part.rows[..] else { panic!("the glass has a layer of its own") };
        let mut columns = face.iter().flatten().zip(behind.iter().flatten()).skip(6 * 9);
        assert!(columns.all(|(front, back)| front != "air" || back == "red_stained_glass_pane"), "{:?}", part.rows);
    }
    assert_eq!(sample(&sandbox, "--count 1 --from two-offsets")[0].measures()[3], 3, "a buttress stays one");

    let layer = "..J#...\n.JF....\nJF.....\n#......\n#......\n#......\n#......\n#..|...\n#..|...\n#..|...\n#nnn...";
    let stairs = |facing: &str, half: &str| format!("\"brick_stairs[facing={facing},half={half}]\"");
    let palette =
        format!("J = {}\nF = {}\nn = {}", stairs("east", "bottom"), stairs("west", "top"), stairs("north", "bottom"));
    let head = "format = 1\ndata_version = 4189\nsplit = 'train'";
    let rest = "[provenance]\norigin = 'drawn'\n[palette]\n'#' = 'bricks'\n'.' = 'air'\n'|' = 'brick_wall'";
    sandbox.write("half.toml", format!("{head}\nlayers = ['''\n{layer}''']\n{rest}\n{palette}"));
    for part in sample(&sandbox, "--count 3 --from half.toml --complete") {
        assert_eq!((part.measures(), &part.labels["symmetric"]), (json!([5, 11, 2, 1]), &json!(true)));
        assert!(
            part.blocks().is_superset(&["bricks", "brick_stairs"].into()) && !part.blocks().contains("stone_bricks")
        );
    }
}

#[test]
fn materials_come_from_a_name_a_file_or_a_build() {
    let sandbox = Sandbox::new();
    sandbox.write("models/materials/Mine.toml", "\u{feff}full = 'Purpur Block'\r\n\r\nWall = 'crimson_fence'\r\n");
    for (flags, expected) in [
        ("--materials Sandstone --glazing red", ["sandstone", "sandstone_wall", "red_stained_glass_pane"]),
        ("--materials mine", ["purpur_block", "purpur_stairs", "crimson_fence"]),
        ("--materials new/window-001.schem", ["sandstone", "sandstone_stairs", "sandstone_wall"]),
        ("--game-version 1.13.2", ["stone_bricks", "stone_brick_stairs", "cobblestone_wall"]),
    ] {
        let part = sample(&sandbox, &format!("--count 1 --width 5 --lights 2 {flags}")).remove(0);
        assert!(part.blocks().is_superset(&expected.into()), "{flags}: {:?}", part.blocks());
    }
    sandbox.write("models/materials/odd.toml", "stairs = 'stone'");
    sandbox.refuses(&["sample", "--out", "o", "--materials", "odd"], &["odd.toml", "stairs"]);
}

#[test]
fn a_facade_is_stitched_from_generated_parts_alone() {
    let sandbox = Sandbox::new();
    let wall = sandbox.typed("stitch --windows 3 --width 5 --height 27 --sections 2 --generated --out wall.schem");
    assert!(items(&wall["storeys"]).iter().all(|name| text(name).ends_with("of starter")), "{wall}");
    let [width, height, _] = [0, 1, 2].map(|axis| wall["size"][axis].as_u64().unwrap());
    assert!(width >= 25 && height > 27);
    let ground = sandbox.json(&["inspect", "wall.schem", "--at", &format!("{},0,0", width / 2 + 1)]);
    assert_eq!(ground["at"][0], "minecraft:air", "the doorway is open");
}

#[test]
fn ten_windows_shift_the_starter_model() {
    let sandbox = Sandbox::new();
    sandbox.typed("sample --count 10 --width 5 --lights 2 --glazing --out mine");
    sandbox.typed("import mine --dataset mine");
    let glazed = || sample(&sandbox, "--count 4").iter().filter(|part| part.blocks().contains("glass_pane")).count();
    assert_eq!(glazed(), 0);
    sandbox.typed("train --preset tune --steps 500");
    assert_eq!(glazed(), 4);
}

#[test]
fn a_tuned_model_keeps_the_heights_that_its_own_windows_cannot_have() {
    let sandbox = Sandbox::new();
    sandbox.json(&["import", WHEEL, "--dataset", "mine"]);
    sandbox.typed("train --preset tune --steps 2");
    let low = text(&sandbox.typed("sample --width 5 --height 7 --count 1 --raw --out low")["files"][0]).to_owned();
    assert_eq!(sandbox.json(&["inspect", &low])["size"][1], 7);
}

#[test]
fn a_short_training_learns_symmetry_and_eval_trains_its_baselines() {
    let sandbox = Sandbox::new();
    sandbox.typed("train --kind doorway --preset small --steps 500");
    let said = sandbox.typed("eval --kind doorway --count 16");
    let [model, post] = ["model", "post"].map(|name| &said["figures"][name]);
    assert!(model["symmetric"].as_f64() > Some(0.6) && model["sound"].as_f64() > Some(0.5), "{said}");
    assert!(model["sound_at_left_out_width"].is_number() && post["training_s"].is_number(), "{said}");
    assert_eq!(items(&sandbox.typed("runs")["runs"]).len(), 1);
}
