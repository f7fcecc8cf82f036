//! Labels, duplicates and splits.

use serde_json::{Value, json};

use crate::curation::ids;
use crate::sandbox::{Sandbox, items, text};

const ID: &str = "four-spoked-wheel";

fn starter_file(sandbox: &Sandbox) -> String {
    sandbox.typed("list");
    String::from_utf8(sandbox.read(format!("data/starter/{ID}.toml"))).unwrap()
}

fn window(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.json(&["list", "--where", &format!("id={id}")])["windows"][0].take()
}

#[test]
fn the_list_is_filtered_and_sorted() {
    let sandbox = Sandbox::new();
    for (id, rating) in [(ID, "10"), ("great-saltire", "9"), ("cusped-cross", "good"), ("arch-within-arch", "2")] {
        sandbox.json(&["label", id, &format!("rating={rating}")]);
    }
    let listed = |rest: &str| ids(&sandbox.typed(&format!("list {rest}"))["windows"]).join(" ");
    assert_eq!(listed("--where Rating>=3 --sort rating"), "great-saltire four-spoked-wheel");
    assert!(listed("--sort -rating").starts_with("four-spoked-wheel great-saltire arch-within-arch cusped-cross "));
    assert_eq!(listed("--where rating!= --where id~CROSS"), "cusped-cross");
    assert_eq!(listed("--where style=Y --where post=").split(' ').count(), 10);
    sandbox.refuses(&["trash", "--where", "ratng!=5"], &["ratng", "spelling"]);
    assert_eq!(sandbox.output(&["list", "--where", "rating"]).status.code(), Some(2));
}

#[test]
fn labels_stay_text_in_a_spreadsheet_and_come_back_whole() {
    let sandbox = Sandbox::new();
    let awkward = ["a==1+1", "b=007", "c=3-4", "d='tis", "e=Mar 3", "f=x, \"y\"\nz", "@g=窓", "h=-5", "id=9"];
    let before = sandbox.json(&[&["label", ID], &awkward[..]].concat())["labels"].take();
    sandbox.typed("list --csv labels.csv");
    let written = String::from_utf8(sandbox.read("labels.csv")).unwrap();
    assert!(written.contains(",窓,'=1+1,'007,'3-4,''tis,1,'Mar 3,") && written.contains(",'@g,"), "{written}");
    sandbox.refuses(&["list", "--csv", "labels.csv"], &["labels.csv", "--force"]);

    sandbox.write("saved.csv", written.replace('\n', "\r\n").replace("true", "TRUE") + ",,\r\n");
    assert_eq!(sandbox.typed("label --csv saved.csv")["windows"], json!([]));
    assert_eq!(sandbox.json(&["label", ID, "x="])["labels"], before);
    sandbox.json(&["label", ID, "a=newer", "b="]);
    sandbox.write("saved.csv", written.replace("'3-4", "'=5-6"));
    let labels = sandbox.typed("label --csv saved.csv")["windows"][0]["labels"].take();
    assert_eq!([&labels["a"], &labels["b"], &labels["c"]], [&json!("newer"), &Value::Null, &json!("=5-6")]);
    sandbox.write("saved.csv", written.replace("'=1+1", "mine"));
    sandbox.refuses(&["label", "--csv", "saved.csv"], &[ID, "\"newer\" now", "--force"]);
    assert_eq!(sandbox.typed("label --csv saved.csv --force")["windows"][0]["labels"]["a"], "mine");
    assert!(!starter_file(&sandbox).contains("width"), "a measurement must not become a label");
}

#[test]
fn a_spreadsheet_is_taken_whole_or_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (table, words) in [
        ("name,style\ncusped-cross,y", &["no column is headed id"][..]),
        ("cusped-cross,rose\nid,style\ngreat-saltire,rose", &["line 1", "above the row"]),
        ("id,style\ncusped-cross,rose\r\n\r\nno-such,y", &["line 4", "no-such"]),
        ("id,lights\ncusped-cross,4\ngreat-saltire,two", &["line 3", "whole number"]),
        ("id,style\ncusped-cross,rose\ncusped-cross,y", &["line 3", "has a row already"]),
        ("id,style\ncusped-cross,rose,red", &["line 2", "without a heading"]),
    ] {
        sandbox.write("a.csv", table);
        sandbox.refuses(&["label", "--csv", "a.csv"], &[&["a.csv"], words].concat());
    }
    assert_eq!(sandbox.typed("list --where style=rose")["windows"], json!([]));
    sandbox.write("a.csv", " Style , ID ,Lights,Mood,Builder\n, cusped-cross ,4,calm,Ada\n");
    let style = window(&sandbox, "cusped-cross")["labels"]["style"].take();
    let window = sandbox.typed("label --csv a.csv")["windows"][0].take();
    let labels = &window["labels"];
    assert_eq!(window["provenance"]["builder"], "Ada");
    assert_eq!([&labels["style"], &labels["lights"], &labels["Mood"]], [&style, &json!(4), &json!("calm")]);
}

#[test]
fn near_duplicates_are_found_and_kept_on_one_side() {
    let sandbox = Sandbox::new();
    sandbox.json(&["label", ID, "split=train"]);
    let original = starter_file(&sandbox).replace("\"train\"", "\"test\"");
    let lopsided = original.replace("#nnnnn#", "#nnnn##");
    for (name, file) in [
        ("a-copy", original.clone()),
        ("b-sandy", original.replace("stone_bricks", "sandstone").replace("stone_brick", "sandstone")),
        ("c-tall", original.replace("#nnnnn#", "#..|..#\n#nnnnn#")),
        ("d-left", lopsided.clone()),
        ("e-right", lopsided.replace("#nnnn##", "##nnnn#")),
    ] {
        sandbox.write(&format!("data/then/{name}.toml"), file);
    }
    let groups = sandbox.typed("duplicates")["groups"].take();
    let relations =
        |group: &Value| Vec::from_iter(items(&group["windows"]).iter().map(|twin| text(&twin["relation"]))).join(" ");
    assert_eq!(Vec::from_iter(items(&groups).iter().map(relations)), ["first exact material height", "first mirror"]);
    let report = sandbox.typed("report");
    assert_eq!(
        (&report["designs"], &report["duplicates"]),
        (&json!(351), &json!({ "groups": 2, "exact": 1, "near": 3, "leaks": 1 }))
    );

    let card = sandbox.json(&["runs", "card", text(&sandbox.typed("train --steps 4")["run"])])["card"].take();
    assert!(text(&card).contains("| then/c-tall | train |") && text(&card).contains("| then/d-left | test |"));
    assert_eq!(ids(&sandbox.typed("split")["moved"]), ["a-copy", "b-sandy", "c-tall"]);
    assert_eq!(sandbox.typed("label c-tall split=validation")["moved"], json!([ID, "a-copy", "b-sandy"]));
    assert_eq!(sandbox.typed("report")["duplicates"]["leaks"], 0);
}

#[test]
fn splits_follow_the_seed_and_stay_as_windows_are_added() {
    let source = Sandbox::new();
    source.typed("export --dataset starter --where post= --where style=flowing --out first");
    source.typed("export --dataset starter --where post= --where style!=flowing --out rest");
    let dealt = |seed: &str| {
        let sandbox = Sandbox::new();
        let import = |folder| {
            sandbox.json(&["import", source.path(folder).to_str().unwrap(), "--dataset", "mine", "--seed", seed]);
            sandbox.typed("list")["windows"].take()
        };
        let (first, all) = (import("first"), import("rest"));
        assert!(items(&first).iter().all(|window| items(&all).contains(window)));
        assert_eq!(sandbox.typed("report")["splits"], json!({ "train": 44, "validation": 9, "test": 9 }));
        assert!(!items(&sandbox.typed("split --afresh --seed 9")["moved"]).is_empty());
        (all, sandbox.typed("list")["windows"].take())
    };
    let [a, again, b] = ["1", "1", "2"].map(dealt);
    assert!(a == again && a.0 != b.0 && a.1 == b.1);
}

#[test]
fn styles_are_suggested_from_the_nearest_and_the_least_certain_come_first() {
    let sandbox = Sandbox::new();
    let style = window(&sandbox, ID)["labels"]["style"].take();
    sandbox.json(&["export", ID, "--out", "copy"]);
    let copy = sandbox.typed("import copy --dataset mine")["added"][0].take();
    sandbox.typed("label great-saltire style=");
    let suggested = sandbox.typed("suggest")["windows"].take();
    assert_eq!(ids(&suggested), ["great-saltire", text(&copy)]);
    assert_eq!([&suggested[1]["style"], &suggested[1]["like"]], [&style, &json!(ID)]);

    let similar = sandbox.json(&["similar", ID, "--count", "2"])["windows"].take();
    let likeness = [0, 1].map(|place| similar[place]["likeness"].as_f64().unwrap());
    assert!(similar[0]["id"] == copy && likeness[0] > 0.999 && likeness[1] < 0.9, "{similar}");
    let sharing = |at| items(&sandbox.json(&["patches", "--shared-with", ID, "--at", at])["shared"]).len();
    assert!((1..10).contains(&sharing("2,2,0")) && sharing("0,11,0") > 30);
    sandbox.refuses(&["patches", "--shared-with", ID, "--at", "1,0,0"], &["columns [0, 2, 3]"]);
}

#[test]
fn the_report_names_unknown_blocks_and_gaps() {
    let sandbox = Sandbox::new();
    sandbox.write("data/odd/a.toml", starter_file(&sandbox).replace("minecraft:air", "minecraft:cobweb"));
    let report = sandbox.typed("report --dataset odd");
    assert_eq!(report["unknown_blocks"]["minecraft:cobweb"], report["tokens"]["UNKNOWN"]);
    assert_eq!([&report["sizes"], &report["shapes"]], [&json!({ "7×15×1": 1 }), &json!({ "5 wide with 2 lights": 1 })]);
    let gaps = |report: &Value| report["gaps"].to_string();
    assert!(gaps(&report).contains("flowing tracery: 0 designs") && gaps(&report).contains("no window uses glass"));
    assert!(!gaps(&sandbox.typed("report")).contains("tracery"));
}

#[test]
fn a_picture_of_many_windows_comes_in_pages_and_none_is_replaced_unasked() {
    let sandbox = Sandbox::new();
    let window = starter_file(&sandbox);
    (0..220).for_each(|copy| sandbox.write(&format!("data/copies/{copy}.toml"), &window));
    sandbox.write("all-2.png", "mine");
    sandbox.refuses(&["list", "--picture", "all.png"], &["all-2.png", "--force"]);
    assert!(!sandbox.path("all.png").exists());
    assert_eq!(
        sandbox.typed("list --picture all.png --force")["pictures"],
        serde_json::json!(["all.png", "all-2.png"])
    );
    assert!(
        sandbox.read("all-2.png").starts_with(b"\x89PNG")
            && sandbox.read("all.png").len() > sandbox.read("all-2.png").len()
    );
}
