//! `refit`.

use lancet_blocks::{Bounds, positions, schematic};

use crate::sandbox::{Sandbox, items, text, words};

#[test]
fn only_the_windows_of_a_building_change() {
    let sandbox = Sandbox::new();
    sandbox.typed("build chapel --style decorated --out chapel.schem");
    let result = sandbox.typed("refit chapel.schem --style perpendicular --out new.litematic");
    let boxes = Vec::from_iter(
        items(&result["windows"]).iter().map(|window| serde_json::from_value::<Bounds>(window["box"].clone()).unwrap()),
    );
    let [before, after] =
        ["chapel.schem", "new.litematic"].map(|name| schematic::read(&sandbox.path(name), None).unwrap());
    assert_eq!((before.size(), &before.credit.author), (after.size(), &after.credit.author));
    let [before, after] = [before, after].map(|structure| structure.build_with_voids().unwrap());
    let changed = Vec::from_iter(
        positions(before.size()).filter(|&pos| before[pos] != after[pos]).map(|pos| pos.map(|n| n as i64)),
    );
    assert!(changed.iter().all(|&point| boxes.iter().any(|bounds| bounds.contains(point))));
    assert!(boxes.len() >= 8 && boxes.iter().all(|bounds| changed.iter().any(|&point| bounds.contains(point))));

    let one = sandbox.typed(&format!("refit chapel.schem --box {} --out one.schem", boxes[0]));
    assert_eq!((items(&one["windows"]).len(), &one["size"], text(&one["run"])), (1, &result["size"], "starter"));
    sandbox.refuses(&words("refit chapel.schem --out chapel.schem"), &["chapel.schem", "--force"]);
    sandbox.refuses(&words("refit chapel.schem --style baroque --out b.schem"), &["baroque", "tudor"]);
    sandbox.refuses(&words("refit chapel.schem --box 0,0,0,999,9,9 --out b.schem"), &["chapel.schem", "not inside"]);
}
