//! `resize`.

use fastnbt::nbt;
use serde_json::json;

use crate::sandbox::{Sandbox, words};

/// `shed.nbt`, by Ada: a stone box of 13×5×7 with a window at every fourth block, and a chest and a pig inside.
fn with_shed() -> Sandbox {
    let block = |[x, y, z]: [usize; 3]| {
        let pos = [x, y, z].map(|n| n as i32).to_vec();
        let state = match [x % 12, y % 4, z % 6] {
            [6, 1, 3] => {
                let item = nbt!({ "Slot": 0_i8, "id": "minecraft:diamond", "count": 3 });
                return nbt!({ "pos": pos, "state": 3, "nbt": { "id": "minecraft:chest", "Items": [item] } });
            }
            [x, 2, 0] if x % 4 == 2 => 2,
            inside => i32::from(inside.contains(&0)),
        };
        nbt!({ "pos": pos, "state": state })
    };
    let palette = ["air", "stone", "glass", "chest"].map(|name| nbt!({ "Name": format!("minecraft:{name}") })).to_vec();
    let pig = nbt!({ "pos": [6.5, 1.0, 1.5], "blockPos": [6, 1, 1], "nbt": { "id": "minecraft:pig" } });
    let blocks = Vec::from_iter(lancet_blocks::positions([13, 5, 7]).map(block));
    let shed = nbt!({
        "DataVersion": 4189, "author": "Ada", "size": [13, 5, 7], "palette": palette, "blocks": blocks, "entities": [pig]
    });
    let sandbox = Sandbox::new();
    sandbox.write("shed.nbt", fastnbt::to_bytes(&shed).unwrap());
    sandbox
}

#[test]
fn a_resized_build_keeps_its_credit_and_has_each_chest_and_entity_once() {
    let sandbox = with_shed();
    for (size, expected, panes) in [("+8,+0,+0", [21, 5, 7], 10), ("-4,5,11", [9, 5, 11], 4)] {
        assert_eq!(
            sandbox.typed(&format!("resize shed.nbt --size {size} --out a.schem --force"))["size"],
            json!(expected)
        );
        let found = sandbox.typed("inspect a.schem --blocks");
        assert_eq!(
            [&found["author"], &found["block_entities"], &found["entities"]],
            [&json!("Ada"), &json!(1), &json!(1)]
        );
        assert_eq!([&found["blocks"]["minecraft:glass"], &found["blocks"]["minecraft:chest"]], [panes, 1], "{size}");
    }
}

#[test]
fn a_refusal_names_a_size_that_can_be_had_and_replaces_nothing() {
    let sandbox = with_shed();
    let before = sandbox.tree(".");
    sandbox.refuses(&words("resize shed.nbt --size +4,+0,+0 --out shed.nbt"), &["shed.nbt", "--force"]);
    let said = String::from_utf8(sandbox.output(&words("resize shed.nbt --size 1,5,7 --out a.schem")).stderr).unwrap();
    assert!(sandbox.tree(".") == before);
    let (_, nearest) = said.trim().split_once("The nearest size is ").expect(&said);
    sandbox.typed(&format!("resize shed.nbt --size {nearest} --out a.schem"));
}

#[test]
fn a_wider_roof_rises_unless_the_height_is_given_as_a_size() {
    let sandbox = Sandbox::new();
    sandbox.typed("build hall --out hall.schem");
    let height = |line: &str| sandbox.typed(line)["size"][1].as_u64().unwrap();
    let before = height("inspect hall.schem");
    assert!(height("resize hall.schem --size +0,+0,+8 --out risen.schem") >= before + 3);
    assert_eq!(height(&format!("resize hall.schem --size +0,{before},+8 --out level.schem")), before);
}
