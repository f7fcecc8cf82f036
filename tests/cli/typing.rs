//! Our text formats, as editors and spreadsheets save them.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TINY_GUIDE, WHEEL, text};

const PRESET: &str = include_str!("../../models/presets/carve.toml");

const SAVINGS: [fn(&str) -> String; 6] = [
    |text| text.replace('\n', "\r\n"),
    |text| format!("\u{feff}{text}"),
    |text| text.trim_end().into(),
    |text| format!("\n\n{}", text.replace('\n', "\n\n")),
    |text| text.replace('\n', " \t\n"),
    |text| text.replace('\n', "\n  "),
];

/// Asserts that `outcome` is the same for each way of saving the file `name`, and that UTF-16 is named as the fault.
fn reads_alike(sandbox: &Sandbox, name: &str, clean: &str, arguments: &[&str], outcome: impl Fn(Value) -> Value) {
    sandbox.write(name, clean);
    let expected = outcome(sandbox.json(arguments));
    assert!(!expected.is_null());
    for save in SAVINGS {
        sandbox.write(name, save(clean));
        assert_eq!(outcome(sandbox.json(arguments)), expected, "{:?}", save(clean));
    }
    sandbox.write(name, Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.refuses(arguments, &[name.rsplit('/').next().unwrap(), "UTF-8"]);
    sandbox.write(name, clean);
}

#[test]
fn window_files_labels_and_settings() {
    let sandbox = Sandbox::new();
    let id = text(&sandbox.json(&["import", WHEEL, "--dataset", "mine"])["added"][0]).to_owned();
    let file = format!("data/mine/{id}.toml");
    let window = String::from_utf8(sandbox.read(&file)).unwrap();
    reads_alike(&sandbox, &file, &window, &["label", &id, "rating=1"], |said| json!([said, sandbox.read(&file)]));

    for table in ["id,style\n{},rose\n", "sep=;\nID;Style\n;\n{};\"rose\"\n", "My windows\nstyle\tid\nrose\t{}\n"] {
        reads_alike(&sandbox, "l.csv", &table.replace("{}", &id), &["label", "--csv", "l.csv"], |said| {
            assert_eq!(said["windows"][0]["labels"]["style"], "rose");
            sandbox.json(&["label", &id, "style="])
        });
    }
    let settings = "worldedit = 'old'\nlitematica = 'kept'\n";
    reads_alike(&sandbox, "lancet.toml", settings, &["folders", "--worldedit", "data"], |said| said);
    reads_alike(&sandbox, "keys.toml", "train = 'f9'\ndream = ['f8', 'd']\n", &["keys"], |said| said);
}

#[test]
fn presets_constraints_and_lists_of_prompts() {
    let sandbox = Sandbox::new();
    let small = ["dream", "--force", "--size", "6", "--steps", "2", "--guide", TINY_GUIDE, "--threads", "1", "--out"];
    let dream = |more: &[&'static str]| [&small, more].concat();
    let built = |mut said: Value| said["dream"].take();
    reads_alike(&sandbox, "models/presets/own.toml", PRESET, &dream(&["d.schem", "a house", "--preset", "own"]), built);

    let (constraints, ruled) =
        ("hollow = true\n[shares]\nstone = 0.5\n", dream(&["d.schem", "a house", "--constraints", "c.toml"]));
    reads_alike(&sandbox, "c.toml", constraints, &ruled, built);
    sandbox.edit("c.toml", "hollow", "Holow");
    sandbox.refuses(&ruled, &["c.toml: line 1", "\"Holow\"; the nearest is \"hollow\""]);

    let listed = dream(&["builds", "--prompts", "p.txt"]);
    reads_alike(&sandbox, "p.txt", "a house\na castle\n", &listed, |mut said| said["files"].take());
}

#[test]
fn plans_and_styles() {
    let sandbox = Sandbox::new();
    let build = |style| ["build", "barn.toml", "--style", style, "--out", "barn.nbt", "--force"];
    let built = |_| json!(sandbox.read("barn.nbt"));
    reads_alike(&sandbox, "barn.toml", "[[volume]]\nsize = [21, 9]\neaves = 8\n", &build("tudor"), built);

    sandbox.json(&["styles", "learn", "barn.nbt", "--name", "learned"]);
    let learned = String::from_utf8(sandbox.read("models/styles/learned.toml")).unwrap();
    for style in [include_str!("../../crates/building/styles/tudor.toml"), &learned] {
        reads_alike(&sandbox, "models/styles/mine.toml", style, &build("mine"), built);
    }
}
