//! `styles learn` and `build --like`.

use lancet_blocks::schematic::{self, Export, Target};
use lancet_blocks::{BlockState, Build, Structure};
use lancet_support::output::Overwrite;
use serde_json::json;

use crate::sandbox::{Sandbox, items, text, words};

const HALL: &str = "build hall --length 25 --width 11 --height 12";

/// A cottage by Ada, 13×7, and 3 blocks east of it a tree.
pub fn write_cottage(sandbox: &Sandbox, name: &str, walls: &str) {
    let state = |[x, y, z]: [usize; 3]| match [x, y, z] {
        [16, ..5, 3] => BlockState::new("oak_log"),
        [13..19, ..] => BlockState::air(),
        _ if y == 6 + z.min(6 - z) => BlockState::new("red_nether_bricks"),
        [2 | 6 | 10, 2 | 3, 0 | 6] => BlockState::new("glass"),
        [4, 1, 3] => BlockState::new("chest"),
        [0 | 12, ..] | [_, _, 0 | 6] | [_, 0, _] if y < 6 + z.min(6 - z) => BlockState::new(walls),
        _ => BlockState::air(),
    };
    let cottage = Structure::of(&Build::from_fn([19, 10, 7], state)).unwrap().by(Some("Ada"));
    let output = schematic::output(&sandbox.path(name), Overwrite::Refuse).unwrap();
    Export::usual(Target::new(None, None)).write(&output, &cottage).unwrap();
}

#[test]
fn a_building_like_another_has_its_blocks_and_its_credit_and_is_that_of_the_learned_style() {
    let sandbox = Sandbox::new();
    write_cottage(&sandbox, "cottage.schem", "calcite");
    assert_eq!(sandbox.typed(&format!("{HALL} --like cottage.schem --out like.schem"))["style"], "cottage");
    let like = schematic::read(&sandbox.path("like.schem"), None).unwrap();
    let has = |name: &str| like.census().iter().any(|(state, _)| state.short_name() == name);
    assert!(has("calcite") && has("red_nether_bricks") && has("glass") && !has("chest") && !has("oak_log"));
    assert!(like.credit.author.as_deref().is_some_and(|author| author.contains("Ada")));

    let learned = sandbox.typed("styles learn cottage.schem --name My_Cottage");
    assert!(text(&learned["builds"][0]["summary"]).contains("6 windows"), "{learned}");
    let listed = sandbox.typed("styles");
    let style = items(&listed["styles"]).iter().find(|style| style["name"] == "my-cottage").unwrap();
    assert_eq!((&style["credit"], &style["sources"]), (&json!("Ada"), &json!(["cottage.schem"])));
    sandbox.typed(&format!("{HALL} --style my-cottage --out styled.schem"));
    assert!(schematic::read(&sandbox.path("styled.schem"), None).unwrap().build().unwrap() == like.build().unwrap());
}

#[test]
fn several_builds_make_one_style() {
    let sandbox = Sandbox::new();
    write_cottage(&sandbox, "a.schem", "calcite");
    write_cottage(&sandbox, "b.schem", "bricks");
    let learned = sandbox.typed("styles learn a.schem b.schem --name both --builder Bea --licence CC0");
    let file = String::from_utf8(sandbox.read("models/styles/both.toml")).unwrap();
    assert_eq!(items(&learned["builds"]).len(), 2);
    assert!(
        ["format = 2", "credit = \"Bea\"", "CC0", "\"calcite\"", "\"bricks\""].iter().all(|line| file.contains(line))
    );
}

#[test]
fn what_cannot_be_learned_or_named_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    write_cottage(&sandbox, "a.schem", "calcite");
    sandbox.typed("styles learn a.schem --name mine");
    let before = sandbox.tree(".");
    sandbox.refuses(&words("styles learn a.schem --name mine"), &["mine.toml", "--force"]);
    sandbox.refuses(&words("styles learn a.schem --name Tudor"), &["built-in"]);
    sandbox.refuses(&words("styles learn a.schem --name ../mine"), &["letters, digits and hyphens"]);
    sandbox.refuses(&words("styles learn a.schem --name tree --box 14,0,0,18,9,6"), &["a.schem", "no room"]);
    sandbox.refuses(&words("build hall --like a.schem --like-box 0,0,0,12,9,0 --out b.schem"), &["a.schem", "no room"]);
    assert!(sandbox.tree(".") == before);
}
