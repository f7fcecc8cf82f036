//! From a build to a reviewed dataset, and back to the game.

use serde_json::{Value, json};

use crate::sandbox::{EXAMPLES, Sandbox, WHEEL, items, text};

/// The post's wall, which has three each of two starter windows.
fn with_wall() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.typed("stitch --windows 3 --width 5 --height 19 --sections 2 --buttress --out wall.schem");
    sandbox
}

pub fn ids(windows: &Value) -> Vec<&str> {
    items(windows).iter().map(|window| text(&window["id"])).collect()
}

#[test]
fn every_window_of_a_turned_wall_is_found_and_its_box_imports() {
    let sandbox = with_wall();
    sandbox.typed("convert wall.schem turned.litematic --rotate 90");
    let found = sandbox.typed("find turned.litematic --picture found.png")["windows"].take();
    let scores = Vec::from_iter(items(&found).iter().map(|window| window["score"].as_f64().unwrap()));
    assert!(scores.is_sorted_by(|a, b| a >= b) && sandbox.path("found.png").exists());
    assert_eq!(Value::from_iter(items(&found).iter().map(|window| window["group"].clone())), json!([1, 1, 1, 2, 2, 2]));
    assert!(items(&found).iter().all(|window| window["faces"] == "x" && window["facing"] == "west"), "{found}");

    sandbox.refuses(&["find", "wall.schem", "--picture", "wall.schem"], &[".png"]);
    sandbox.refuses(&["find", "wall.schem", "--picture", "found.png"], &["found.png", "--force"]);
    sandbox.refuses(&["import", "wall.schem", "--dataset", "one"], &["6 openings", "--find", "--whole"]);

    let one = sandbox.typed("find turned.litematic --box 0,0,8,2,8,16")["windows"].take();
    assert_eq!((items(&one).len(), &one[0]["box"]), (1, &json!([2, 0, 9, 2, 8, 15])));
    let id = sandbox.typed("import turned.litematic --dataset one --box 2,0,9,2,8,15")["added"][0].take();
    let labels = sandbox.json(&["label", text(&id), "a=b"])["labels"].take();
    assert_eq!([&labels["width"], &labels["lights"]], [5, 2]);
}

#[test]
fn found_windows_are_not_trained_on_until_accepted_and_rejected_ones_stay_away() {
    let sandbox = with_wall();
    let import = "import wall.schem --dataset chapel --find --label split=train";
    let added = sandbox.typed(import)["added"].take();
    let [first, second] = [0, 1].map(|place| text(&added[place]));
    assert_eq!(ids(&sandbox.typed("list --where reviewed=false")["windows"]), [first, second]);
    sandbox.refuses(&["train", "--dataset", "chapel"], &["2 still wait", "lancet accept"]);

    sandbox.json(&["trash", second]);
    let again = sandbox.typed(import);
    assert!(items(&again["added"]).is_empty() && text(&again["skipped"][1]["reason"]).contains("trash"), "{again}");
    sandbox.json(&["restore", second]);
    sandbox.json(&["accept", first]);
    assert!(sandbox.read(format!("data/chapel/{first}.toml")).starts_with(b"format = 1\n"));

    let run = sandbox.typed("train --steps 4")["run"].take();
    let card = sandbox.json(&["runs", "card", text(&run)])["card"].take();
    assert!(text(&card).contains(first) && !text(&card).contains(second) && text(&card).contains("stitched"));
}

#[test]
fn a_sheet_is_taken_apart() {
    let sandbox = Sandbox::new();
    sandbox.typed("stitch --windows 1 --width 3 --height 8 --sections 1 --parapet none --out sheet.schem");
    sandbox.typed("convert sheet.schem turned.schem --rotate 180");
    let added = sandbox.typed("import turned.schem --sheet --dataset rows")["added"].take();
    let window = sandbox.typed("list --dataset rows")["windows"][0].take();
    assert_eq!(
        (items(&added).len(), &window["provenance"]["facing"], &window["reviewed"]),
        (1, &json!("north"), &json!(true))
    );
    assert_eq!(sandbox.typed("import sheet.schem --dataset rows")["added"], json!([]));
}

#[test]
fn a_builder_is_withdrawn_and_the_runs_that_used_them_are_named() {
    let sandbox = Sandbox::new();
    sandbox.json(&["import", EXAMPLES, "--dataset", "old"]);
    let early = sandbox.typed("train --steps 4")["run"].take();
    sandbox.json(&["import", WHEEL, "--dataset", "new", "--builder", "Ada | <b>", "--permission", "by letter"]);
    sandbox.json(&["label", text(&sandbox.typed("list --dataset new")["windows"][0]["id"]), "split=train"]);
    let late = sandbox.typed("train --dataset new --steps 4");
    let card = String::from_utf8(sandbox.read(format!("{}/card.md", text(&late["runs"][0]["folder"])))).unwrap();
    assert!(
        card.contains(r"| Ada \| \<b> | by letter | imported | 1 |") && card.contains("Learned from 1 window"),
        "{card}"
    );

    sandbox.refuses(&["withdraw", "Eve"], &["Eve", "Ada | <b>"]);
    let withdrawn = sandbox.json(&["withdraw", " ada | <B>"]);
    assert_eq!(ids(&withdrawn["runs"]), [text(&late["run"]), text(&early)]);
    assert_eq!([items(&withdrawn["trashed"]).len(), items(&sandbox.typed("list")["windows"]).len()], [2, 2]);
    assert_eq!(ids(&sandbox.json(&["withdraw", "Ada | <b>"])["runs"]).len(), 2);
    sandbox.json(&["label", text(&sandbox.typed("list")["windows"][0]["id"]), "builder=Bob"]);
    assert_eq!(ids(&sandbox.typed("withdraw Bob")["runs"]), [text(&early)]);

    let import = ["import", WHEEL, "--dataset", "again"];
    assert!(text(&sandbox.json(&import)["skipped"][0]["reason"]).contains("withdrawn"));
    assert_eq!(items(&sandbox.json(&["restore", "--builder", "Ada|<b>"])["restored"]).len(), 2);
    assert_eq!(items(&sandbox.json(&import)["added"]).len(), 1);
    for file in items(&sandbox.typed("export --dataset new")["files"]) {
        assert_eq!(sandbox.json(&["inspect", text(file)])["author"], "Ada | <b>");
    }
}

#[test]
fn the_trash_keeps_files_as_they_were_and_the_starter_set_stays_away() {
    let sandbox = Sandbox::new();
    sandbox.typed("list");
    sandbox.write("data/starter/broken.toml", "nonsense");
    let before = sandbox.read("data/starter/great-saltire.toml");
    sandbox.typed("trash broken");
    assert_eq!(items(&sandbox.typed("trash --where origin=model-authored")["trashed"]).len(), 350);
    assert_eq!(
        (sandbox.typed("list")["windows"].take(), items(&sandbox.typed("trash")["windows"]).len()),
        (json!([]), 350)
    );

    sandbox.refuses(&["list", "--dataset", "starter"], &["no dataset called starter"]);
    sandbox.refuses(&["restore", "great-saltire", "no-such"], &["no-such", "lancet trash"]);
    sandbox.write("data/starter/broken.toml", "newer nonsense");
    assert_eq!(sandbox.typed("restore great-saltire broken")["restored"], json!(["broken-2", "great-saltire"]));
    assert_eq!(sandbox.read("data/starter/great-saltire.toml"), before);
}

#[test]
fn exports_go_to_the_games_folders_and_replace_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("lancet.toml", "# mine\r\ngame_version = \"1.20.1\"");
    sandbox.write("world edit/great-saltire.schem", "precious");
    sandbox.write("lite/notes.txt", "");
    sandbox.refuses(&["folders", "--worldedit", "nowhere"], &["nowhere"]);
    sandbox.json(&["folders", "--worldedit", "world edit", "--litematica", "lite"]);
    assert!(sandbox.read("lancet.toml").starts_with(b"# mine\ngame_version"));

    let sent = sandbox.typed("export great-saltire");
    assert_eq!(sent["load"][0], "//schem load great-saltire-2");
    assert_eq!(sandbox.read("world edit/great-saltire.schem"), b"precious");
    let formats = items(&sent["files"]).iter().map(|file| sandbox.json(&["inspect", text(file)]));
    let formats = Vec::from_iter(formats.map(|file| (file["format"].clone(), file["data_version"].clone())));
    assert_eq!(formats, [(json!("sponge-v2"), json!(3465)), (json!("litematic-v6"), json!(3465))]);
    assert_eq!(sandbox.json(&["folders", "--litematica", ""])["litematica"], Value::Null);
}

#[test]
fn walls_take_named_sampled_and_own_parts_and_refuse_with_the_nearest_size() {
    let sandbox = with_wall();
    let stitch = |rest: &str| format!("stitch --windows 2 --width 5 --sections 2 {rest}");
    let refuses = |rest, words| sandbox.refuses(&Vec::from_iter(stitch(rest).split(' ')), words);
    refuses("--height 30 --out wall.schem", &["wall.schem", "--force"]);
    refuses("--height 9 --window great-saltire --out a.schem", &["nearest possible is 2 windows, width 5, height"]);
    refuses("--height 30 --parapet turret --out a.schem", &["turret", "battlement"]);

    sandbox.json(&["convert", WHEEL, "pier.schem", "--box", "0,0,0,1,5,0"]);
    sandbox.json(&["convert", WHEEL, "wheel.nbt", "--rotate", "270"]);
    let own = sandbox.typed(&stitch(
        "--height 30 --window wheel.nbt --window great-saltire --buttress pier.schem --out wall.schem --force",
    ));
    assert_eq!((&own["storeys"], &own["size"]), (&json!(["wheel.nbt", "great-saltire"]), &json!([20, 32, 2])));

    let run = sandbox.typed("train --preset tune --steps 2 --dataset starter")["run"].take();
    let sampled = sandbox.typed(&stitch(&format!("--height 40 --run {} --out b.litematic", text(&run))));
    assert!(text(&sampled["storeys"][1]).contains(text(&run)) && sampled["size"][1] == 40, "{sampled}");
}

#[test]
fn a_window_is_flipped_or_cut_again_whichever_way_it_faced() {
    for (turn, facing) in [("0", "south"), ("90", "west"), ("180", "north"), ("270", "east")] {
        let sandbox = Sandbox::new();
        sandbox.json(&["convert", WHEEL, "far/wheel.schem", "--rotate", turn]);
        let [whole, part] = if turn.ends_with("90") || turn == "270" {
            ["0,0,0,0,14,6", "0,0,0,0,9,3"]
        } else {
            ["0,0,0,6,14,0", "0,0,0,3,9,0"]
        };
        let import = |dataset, area| {
            let line = format!("import far/wheel.schem --dataset {dataset} --facing {facing} --box {area}");
            text(&sandbox.typed(&line)["added"][0]).to_owned()
        };
        let [id, expected] = [import("a", whole), import("b", part)];
        let layers =
            |file: String| String::from_utf8(sandbox.read(file)).unwrap().split("\"\"\"").nth(1).map(String::from);
        sandbox.json(&["recut", &id, "--box", part]);
        assert_eq!(layers(format!("data/a/{id}.toml")), layers(format!("data/b/{expected}.toml")));

        std::fs::rename(sandbox.path("far/wheel.schem"), sandbox.path("moved.schem")).unwrap();
        sandbox.refuses(&["recut", &id, "--box", whole], &["wheel.schem", "Name the file"]);
        let flipped = sandbox.json(&["recut", &id, "--box", whole, "--source", "moved.schem", "--flip"]);
        assert!(flipped["labels"]["height"] == 15 && flipped["provenance"]["facing"] != facing);
        sandbox.json(&["recut", &id, "--box", part]);
    }
    Sandbox::new().refuses(&["recut", "four-spoked-wheel", "--box", "0,0,0,1,1,1"], &["not cut from a build"]);
}

#[test]
fn a_search_is_the_conditions_that_it_spells() {
    let sandbox = Sandbox::new();
    sandbox.json(&["label", "four-spoked-wheel", "style=", "--builder", "Ada L"]);
    let found = |text| sandbox.json(&["list", "--search", text])["windows"].take();
    let spelled = sandbox.typed("list --where style=y --where height>=14 --sort -height")["windows"].take();
    assert!(items(&spelled).len() > 1);
    assert_eq!(found(" Style:Y,  height:>=14 sort:-height lights:"), spelled);
    for text in ["lights:2 style:none", "builder:\"ada l\"", "SPOKED four", "ada"] {
        assert_eq!(
            Vec::from_iter(items(&found(text)).iter().map(|window| &window["id"])),
            ["four-spoked-wheel"],
            "{text}"
        );
    }
}
