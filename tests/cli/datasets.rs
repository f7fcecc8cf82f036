use std::collections::HashSet;

use serde_json::{Value, json};

use crate::sandbox::{EXAMPLES, Sandbox, WHEEL, items, printed, text};

fn windows(sandbox: &Sandbox) -> Vec<Value> {
    items(&sandbox.json(&["list"])["windows"]).to_vec()
}

#[test]
fn an_empty_workspace_gets_the_starter_set_split_as_the_posts() {
    let mut windows = windows(&Sandbox::new());
    assert!(windows.iter().any(|window| window["dataset"] == "starter-buttresses"));
    windows.retain(|window| window["dataset"] == "starter" && window["labels"]["post"].is_null());
    let splits =
        ["train", "validation", "test"].map(|split| windows.iter().filter(|window| window["split"] == split).count());
    assert_eq!(splits, [44, 9, 9]);
    for window in &windows {
        let labels = &window["labels"];
        assert_eq!([&labels["width"], &labels["lights"], &labels["sill_rows"]], [5, 2, 1], "{window}");
        assert_eq!(labels["symmetric"], true, "{window}");
        assert_eq!(window["provenance"]["origin"], "model-authored");
    }
}

#[test]
fn a_broken_file_does_not_stop_a_batch_and_nothing_is_added_twice() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.schem", [0x1f, 0x8b, 0]);
    let first = printed(&sandbox.output(&["import", "broken.schem", EXAMPLES, "--dataset", "mine", "--json"]), 1);
    assert_eq!([items(&first["added"]).len(), items(&first["skipped"]).len()], [3, 1]);
    assert_eq!(first["skipped"][0]["file"], "broken.schem");

    let again = sandbox.json(&["import", EXAMPLES, "--dataset", "mine"]);
    assert_eq!([items(&again["added"]).len(), items(&again["skipped"]).len()], [0, 3]);
    sandbox.json(&["import", EXAMPLES, "--dataset", "King's Chapel"]);
    assert_eq!(windows(&sandbox).iter().map(|window| text(&window["id"])).collect::<HashSet<_>>().len(), 6);
}

#[test]
fn a_design_keeps_its_split_in_every_dataset() {
    let sandbox = Sandbox::new();
    sandbox.write("data/starter/notes.txt", "A folder with no windows is still filled.");
    sandbox.json(&["label", "four-spoked-wheel", "split=test"]);
    sandbox.typed("export four-spoked-wheel --out copy");
    sandbox.typed("import copy --dataset mine");
    assert_eq!(sandbox.json(&["list", "--dataset", "mine"])["windows"][0]["split"], "test");
}

#[test]
fn labelling_mends_zones_that_an_edit_has_broken() {
    let (sandbox, id) = (Sandbox::new(), "four-spoked-wheel");
    let file = sandbox.json(&["label", id, "light_rows=6"])["file"].take();
    let edited = String::from_utf8(sandbox.read(text(&file))).unwrap().replace("light_rows = 6", "light_rows = 60");
    sandbox.write(text(&file), edited);
    sandbox.refuses(&["doctor"], &[id, "must add up"]);
    sandbox.json(&["label", id, "light_rows="]);
    assert_eq!(windows(&sandbox).len(), 294 + 30 + 26);
}

#[test]
fn a_box_is_cut_out_and_its_provenance_kept() {
    let sandbox = Sandbox::new();
    let import = ["import", WHEEL, "--dataset", "mine", "--builder", "Ada", "--label", "kind=light", "--box"];
    sandbox.refuses(&[&import[..], &["0,0,0,7,3,0"]].concat(), &["four-spoked-wheel.schem", "outside", "7×15×1"]);
    sandbox.json(&[&import[..], &["3,4,0,0,0,0", "--facing", "North"]].concat());
    let [window] = &windows(&sandbox)[..] else { panic!("one window was imported") };
    assert_eq!([&window["labels"]["width"], &window["labels"]["height"], &window["labels"]["lights"]], [2, 5, 1]);
    assert_eq!(window["labels"]["kind"], "light");
    let expected = json!({
        "origin": "imported", "source": "four-spoked-wheel.schem", "box": [0, 0, 0, 3, 4, 0], "facing": "north",
        "builder": "Ada", "licence": null,
    });
    assert_eq!(window["provenance"], expected);
}

#[test]
fn labels_are_kept_as_typed_and_correct_the_zones() {
    let sandbox = Sandbox::new();
    let id = "four-spoked-wheel";
    sandbox.json(&["label", id, "note=a=b, \"c\"\u{1b}[31m", "Tracery_Rows=8", "split=test", "style="]);
    sandbox.refuses(&["label", id, "rating=5", "lights=two"], &["lights must be a whole number"]);
    sandbox.refuses(&["label", "no-such", "a=b"], &["no-such", "lancet list"]);

    let window = windows(&sandbox).into_iter().find(|window| window["id"] == id).unwrap();
    let labels = &window["labels"];
    assert_eq!(labels["note"], "a=b, \"c\"\u{1b}[31m");
    assert_eq!([&labels["tracery_rows"], &labels["light_rows"], &labels["sill_rows"]], [8, 6, 1]);
    assert_eq!([&window["split"], &labels["style"], &labels["rating"]], [&json!("test"), &Value::Null, &Value::Null]);
    assert!(!sandbox.output(&["list"]).stdout.contains(&0x1b));
}

#[test]
fn a_window_file_from_a_later_release_is_named_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.json(&["import", WHEEL, "--dataset", "mine"]);
    sandbox.write("data/mine/later.toml", "format = 99");
    assert_eq!(windows(&sandbox).len(), 1);
    sandbox.refuses(&["label", "later", "a=b"], &["later.toml", "Update Lancet"]);
    sandbox.refuses(&["doctor"], &["later.toml"]);
    assert_eq!(sandbox.read("data/mine/later.toml"), b"format = 99");
}

#[test]
fn patches_are_cut_once_for_each_geometry() {
    let sandbox = Sandbox::new();
    sandbox.json(&["import", WHEEL, "--dataset", "mine"]);
    let counts = |more: &[&str]| {
        let stored = sandbox.json(&[&["patches"], more].concat());
        ["patches", "cut"].map(|key| stored[key].as_u64().unwrap())
    };
    // 7×15 has three columns of the post's patches, and seven rows.
    assert_eq!(counts(&[]), [21, 1]);
    assert_eq!(counts(&["--size", "2,2,1", "--stride", "1,1,1"]), [6 * 14, 1]);
    assert_eq!(counts(&["--dataset", "mine"]), [21, 0]);
    sandbox.refuses(&["patches", "--stride", "0,1,1"], &["from 1 to 32"]);
    sandbox.refuses(&["patches", "--dataset", "mien"], &["mien", "mine"]);
}

#[test]
fn a_mistyped_workspace_is_refused_and_an_empty_folder_is_a_new_one() {
    let sandbox = Sandbox::new();
    for command in ["list", "train", "folders"] {
        sandbox.refuses(&[command, "--workspace", "chapel"], &["chapel: there is no such folder", "mkdir"]);
    }
    assert!(!sandbox.path("chapel").exists());
    std::fs::create_dir(sandbox.path("chapel")).unwrap();
    assert_eq!(items(&sandbox.typed("list --workspace chapel")["windows"]).len(), 350);
}
