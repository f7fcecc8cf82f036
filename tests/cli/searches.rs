//! `build --prompt` and `build --image`, and a dream as the shape of a building.

use lancet_blocks::schematic;
use serde_json::{Value, json};

use crate::learned_styles::write_cottage;
use crate::runs::{EXACT, under_way};
use crate::sandbox::{Sandbox, TINY_GUIDE, items, printed, text};

const COTTAGE: &str = "a tiny brick cottage with a porch";

fn search(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.json(&[&["build", "--guide", TINY_GUIDE, "--steps", "1"], flags].concat())
}

fn blocks(sandbox: &Sandbox, file: &str) -> lancet_blocks::Build {
    schematic::read(&sandbox.path(file), None).unwrap().build_with_voids().unwrap()
}

#[test]
fn a_sentence_gives_a_few_buildings_whose_plans_build_them_again() {
    let sandbox = Sandbox::new();
    let flags = ["--prompt", COTTAGE, "--materials", "roof=copper", "--count", "2", "--seed", "5", "--out", "c.schem"];
    let found = search(&sandbox, &flags);
    assert!(
        ["cottage", "a porch", "walls: brick", "roof: copper"]
            .iter()
            .all(|said| items(&found["understood"]).contains(&json!(said)))
    );
    assert_eq!([&found["runs"][0]["job"], &found["runs"][0]["state"]], ["build", "finished"]);

    let [best, second] = items(&found["buildings"]) else { panic!("{found}") };
    assert!(blocks(&sandbox, text(&best["schematic"])) == blocks(&sandbox, "c.schem"));
    assert!(blocks(&sandbox, "c.schem").palette().iter().any(|state| state.name().contains("copper")));
    sandbox.json(&["build", text(&second["plan"]), "--out", "again.schem"]);
    assert!(blocks(&sandbox, "again.schem") == blocks(&sandbox, text(&second["schematic"])));
    assert!(blocks(&sandbox, "again.schem") != blocks(&sandbox, "c.schem"));
    sandbox.json(&["build", text(&found["run"]), "--out", "best.schem"]);
    assert!(blocks(&sandbox, "best.schem") == blocks(&sandbox, "c.schem"));

    let home = sandbox.path("").file_name().unwrap().to_str().unwrap().to_owned();
    for (path, bytes) in sandbox.tree(text(&found["runs"][0]["folder"])) {
        assert!(!String::from_utf8_lossy(&bytes).contains(&home), "{} names the user's folder", path.display());
    }
}

#[test]
fn a_search_like_a_build_is_in_its_style_which_stays_with_the_plans() {
    let sandbox = Sandbox::new();
    write_cottage(&sandbox, "mine.schem", "purpur_block");
    let found = search(&sandbox, &["--prompt", "a tiny house", "--like", "mine.schem", "--out", "c.schem"]);
    assert!(items(&found["buildings"]).iter().all(|building| building["style"] == "mine"), "{found}");
    assert!(blocks(&sandbox, "c.schem").palette().iter().any(|state| state.short_name() == "purpur_block"));
    assert!(items(&sandbox.typed("styles")["styles"]).iter().all(|style| style["name"] != "mine"));

    std::fs::remove_file(sandbox.path("mine.schem")).unwrap();
    sandbox.json(&["build", text(&found["buildings"][0]["plan"]), "--out", "again.schem"]);
    assert!(blocks(&sandbox, "again.schem") == blocks(&sandbox, "c.schem"));
}

#[test]
fn a_photo_goes_with_words_and_a_template() {
    let sandbox = Sandbox::new();
    let is_wall = |x, y| (20..44).contains(&x) && (20..50).contains(&y);
    let photo =
        image::RgbImage::from_fn(64, 56, |x, y| if is_wall(x, y) { [225, 222, 215] } else { [90, 140, 230] }.into());
    photo.save(sandbox.path("white.png")).unwrap();
    let flags =
        ["house", "--image", "white.png", "--prompt", "tiny", "--count", "1", "--out", "h.nbt", "--picture", "h.jpg"];
    let found = search(&sandbox, &flags);
    let best = text(&found["buildings"][0]["description"]);
    assert!(
        best.starts_with("house") && ["quartz", "plaster", "whitewash"].iter().any(|own| best.contains(own)),
        "{best}"
    );
    assert!(items(&found["files"]).len() == 2 && sandbox.read("h.jpg").starts_with(&[0xff, 0xd8]));
}

#[test]
fn a_stopped_search_ends_as_an_unbroken_one_does() {
    let job = ["build", "--prompt", COTTAGE, "--guide", TINY_GUIDE, "--steps", "6", "--count", "1", "--out", "c.schem"];
    let [unbroken, broken] = [(); 2].map(|()| Sandbox::new());
    let expected = printed(&unbroken.output(&[&job, EXACT].concat()), 0);

    let (child, id) = under_way(&broken, &job);
    assert_eq!(broken.json(&["runs", "stop", &id])["runs"][0]["state"], "stopped");
    printed(&child.wait_with_output().unwrap(), 1);
    broken.refuses(&["build", &id, "--out", "early.schem"], &["has not finished"]);
    let found = printed(&broken.output(&[&["runs", "resume", &id], EXACT].concat()), 0);
    assert_eq!(found["buildings"][0]["loss"], expected["buildings"][0]["loss"]);
    assert!(blocks(&broken, "c.schem") == blocks(&unbroken, "c.schem"));
}

#[test]
fn a_bad_request_is_refused_before_a_run_is_made() {
    let sandbox = Sandbox::new();
    sandbox.write("taken.schem", "mine");
    sandbox.write("photo.png", "no picture");
    for (flags, words) in [
        (&["--prompt", " "][..], &["empty"][..]),
        (&["--image", "photo.png"], &["photo.png", "PNG"]),
        (&["--prompt", "a hall", "--style", "baroque"], &["baroque"]),
        (&["--prompt", "a hall", "--with", "moat"], &["moat"]),
        (&["--prompt", "a hall", "--steps", "0"], &["steps", "1 to 500"]),
        (&["--prompt", "a hall", "--like", "taken.schem"], &["taken.schem"]),
        (&["--prompt", "a hall", "--materials", "walls=torch"], &["torch cannot be built as walls"]),
        (&["--prompt", "a hall", "--scale", "2"], &["--scale"]),
        (&["--prompt", "a hall", "taken.schem"], &["taken.schem", "its own shape"]),
    ] {
        sandbox.refuses(&[&["build", "--out", "new.schem"], flags].concat(), words);
    }
    sandbox.refuses(&["build", "--prompt", "a hall", "--out", "taken.schem"], &["taken.schem", "--force"]);
    for flags in [&["--out", "new.schem"][..], &["house", "--out", "new.schem", "--count", "2"]] {
        assert_eq!(sandbox.output(&[&["build"], flags].concat()).status.code(), Some(2));
    }
    assert_eq!(sandbox.typed("runs")["runs"], json!([]));
}

#[test]
fn a_dream_of_a_building_points_to_build_and_can_be_built_over() {
    let sandbox = Sandbox::new();
    // Two steps of the tiny guide make nothing with room in it, so the dream starts from a hut.
    sandbox.write("hut.toml", "[[volume]]\nsize = [11, 9]\neaves = 6\n");
    sandbox.typed("plan hut.toml --out hut.schem");
    let quick = ["--start", "hut.schem", "--size", "16", "--steps", "2", "--guide", TINY_GUIDE];
    let dream = |prompt, out| sandbox.output(&[&["--json", "dream", prompt, "--out", out][..], &quick].concat());
    let points = |output: &std::process::Output| String::from_utf8_lossy(&output.stderr).contains("build --prompt");
    let chapel = dream("a gothic chapel", "d.schem");
    assert!(points(&chapel) && !points(&dream("a red dragon", "e.schem")));
    let built = sandbox.json(&["build", text(&printed(&chapel, 0)["run"]), "--out", "of-run.schem"]);
    sandbox.typed("build d.schem --out of-file.schem");
    assert!(built["doors"].as_u64() > Some(0) && blocks(&sandbox, "of-run.schem") == blocks(&sandbox, "of-file.schem"));
}
