use fastnbt::{LongArray, nbt};
use serde_json::json;

use crate::sandbox::{Sandbox, items, text};

/// A world called `save` with one section, from -16,-16,0. A stone frame of 3 by 3 stands in that corner.
fn world() -> Sandbox {
    let mut rows = vec![0; 256];
    (rows[0], rows[16], rows[32]) = (0x111, 0x121, 0x111);
    let palette = nbt!([{ "Name": "air" }, { "Name": "stone" }, { "Name": "chain" }]);
    let section = nbt!({ "Y": -1_i8, "block_states": { "palette": palette, "data": LongArray::new(rows) } });
    let chunk =
        fastnbt::to_bytes(&nbt!({ "DataVersion": 3700, "xPos": -1, "zPos": 0, "sections": [section] })).unwrap();
    let mut region = vec![0; 8192];
    region[4 * 31..][..4].copy_from_slice(&[0, 0, 2, 1]);
    region.extend((chunk.len() as u32 + 1).to_be_bytes().into_iter().chain([3]).chain(chunk));

    let sandbox = Sandbox::new();
    sandbox.write("save/region/r.-1.0.mca", region);
    sandbox
}

const FRAME: &str = "-16,-16,0,-14,-14,0";

#[test]
fn worlds_and_regions_are_asked_in_the_games_coordinates() {
    let sandbox = world();
    for source in [&["save", "--box", FRAME][..], &["save/region", "--box", FRAME], &["save/region/r.-1.0.mca"]] {
        let found = sandbox.json(&[&["inspect", "--at", "-15,-15,0"], source].concat());
        assert_eq!([&found["size"], &found["origin"]], [&json!([3, 3, 1]), &json!([-16, -16, 0])]);
        assert_eq!(found["blocks"], json!({ "minecraft:stone": 8, "minecraft:iron_chain": 1 }));
        assert_eq!(found["at"], json!(["minecraft:iron_chain[axis=y,waterlogged=false]"]));
    }
    let stored = sandbox.json(&["inspect", "save", "--box", FRAME, "--at", "-15,-15,0", "--stored"]);
    assert_eq!(stored["at"], json!(["minecraft:chain"]));
    sandbox.refuses(&["inspect", "save"], &["save", "--box", "F3"]);
    sandbox.refuses(&["inspect", "save", "--box", "99,0,0,99,0,0"], &["save", "no chunk", "F3"]);
    sandbox.refuses(&["inspect", "."], &["not a world", "level.dat"]);
}

#[test]
fn a_window_is_cut_straight_from_a_world() {
    let sandbox = world();
    let import = |path: &str, more: &[&str]| {
        sandbox.json(&[&["import", path, "--dataset", "mine", "--facing", "south"], more].concat())
    };
    let added = import("save", &["--box", FRAME])["added"][0].take();
    let listed = sandbox.json(&["list"])["windows"][0].take();
    assert_eq!(listed["provenance"]["box"], json!([-16, -16, 0, -14, -14, 0]));

    // Lancet once stored states as their file gave them, and such a window is still known again.
    let file = text(&listed["file"]);
    let stored = String::from_utf8(sandbox.read(file)).unwrap();
    sandbox.write(file, stored.replace("iron_chain[axis=y,waterlogged=false]", "chain").replace("= 5023", "= 3700"));
    sandbox.json(&["convert", "save", "frame.litematic", "--box", FRAME]);
    let again = import("frame.litematic", &[]);
    assert!(items(&again["added"]).is_empty() && text(&again["skipped"][0]["reason"]).ends_with(text(&added)));
    assert_eq!(sandbox.json(&["inspect", "frame.litematic"])["author"], json!(null));
}

#[test]
fn a_window_is_cut_again_from_its_world() {
    let sandbox = world();
    let id = sandbox.json(&["import", "save", "--dataset", "a", "--box", FRAME])["added"][0].take();
    let window = sandbox.json(&["recut", text(&id), "--box", "-16,-16,0,-14,-15,0"]);
    assert_eq!([&window["labels"]["height"], &window["provenance"]["box"][4]], [2, -15]);
    sandbox.refuses(&["recut", text(&id), "--box", "-9,-9,5,-8,-8,5"], &["nothing but air"]);
}
