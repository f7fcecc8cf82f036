//! What is kept in part or not at all, and what is said of it.

use fastnbt::nbt;

use super::samples::*;
use super::*;

fn said(export: Export, structure: Structure) -> Vec<String> {
    written(export, "a.schem", structure).1.caveats.iter().map(ToString::to_string).collect()
}

fn holding(version: i32, block: &str, tags: Value) -> Structure {
    let record = with(nbt!({ "Id": format!("minecraft:{block}"), "Pos": [I; 0, 0, 0] }), tags);
    load(&with(sponge(version, &[block]), nbt!({ "BlockEntities": [record] })))
}

#[test]
fn commands_are_named_only_where_they_may_stop_working() {
    let block = |command: &str| holding(3700, "command_block", nbt!({ "Command": command }));
    let give = counted(&[("the command /give", 1)]);
    let outdated = Caveat::MissingContents(DataVersion::V1_20_5, give).to_string();
    assert_eq!(said(exactly("1.20.5"), block("/give @p bow{Damage:1}")), [outdated]);
    assert!(said(exactly("1.19.4"), block("/give @p bow{Damage:1}")).is_empty());
    assert!(said(exactly("1.20.5"), block("tp @p 1 2 3")).is_empty());

    let turned = |structure: Structure| said(USUAL, structure.transformed(Transform::turns(1)).unwrap());
    let unturned = [Caveat::NotTurned(counted(&[("the command /tp", 1)])).to_string()];
    assert_eq!(turned(block("tp @p ~1 ~ ~")), unturned);
    assert!(turned(block("tp @p ~ ~1 ~")).is_empty());
    let json = nbt!(r#"{"text":"Go","clickEvent":{"action":"run_command","value":"/tp @s 1 2 3"}}"#);
    let tags = nbt!({ "text": "Go", "click_event": { "action": "run_command", "command": "/tp @s 1 2 3" } });
    for (version, line) in [(3700, json), (4325, tags)] {
        assert_eq!(turned(holding(version, "oak_sign", nbt!({ "front_text": { "messages": [line] } }))), unturned);
    }
}

#[test]
fn bedrocks_commands_are_named() {
    let states = nbt!([{ "name": "minecraft:command_block", "states": {} }]);
    let data = nbt!({ "0": { "block_entity_data": { "id": "CommandBlock", "Command": "give @p wool 1 4" } } });
    let loaded = try_load(&bedrock([1; 3], states, nbt!([[0], [-1]]), data)).unwrap();
    let named = Caveat::MissingContents(DataVersion::DEFAULT, counted(&[("the command /give from Bedrock", 1)]));
    assert!(written(USUAL, "a.schem", loaded).1.caveats.contains(&named));
}

#[test]
fn a_blueprints_thumbnail_and_tags_go_where_there_is_room() {
    let states = block_states(palette(&["stone", "dirt"]), &[1], 4);
    let body = nbt!({ "DataVersion": 4189, "BlockRegion": [{ "X": 0, "Y": 0, "Z": 0, "BlockStates": states }] });
    let blueprint = |thumbnail: Vec<u8>| {
        let parts = [bytes(&nbt!({ "Tags": ["gothic", "chapel"] })), thumbnail, bytes(&body)];
        let framed = parts.into_iter().flat_map(|part| (part.len() as u32).to_be_bytes().into_iter().chain(part));
        try_load(&Vec::from_iter(crate::schematic::axiom::MAGIC.into_iter().chain(framed))).unwrap()
    };
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();

    let (file, exported) = written(USUAL, "a.litematic", blueprint(picture.clone()));
    assert_eq!(tag(&file, "Metadata/PreviewImageData"), nbt!([I; 0x0401_0203, 0x0805_0607, 0, 0]));
    assert_eq!((tag(&file, "Metadata/Description"), exported.caveats), (nbt!("Tags: gothic, chapel"), vec![]));
    assert_eq!(not_held(&written(USUAL, "a.schem", blueprint(picture)).1), ["its thumbnail"]);
    let damaged = Caveat::Damaged(counted(&[("its thumbnail", 1)]));
    assert_eq!(written(USUAL, "a.litematic", blueprint(b"no picture".into())).1.caveats, [damaged]);
}

#[test]
fn every_palette_is_cut_turned_and_respelled() {
    let blocks = Vec::from_iter((0..3).map(|x| nbt!({ "pos": [x, 0, 0], "state": x })));
    let first = palette(&["stone", "oak_log[axis=x]", "oak_log[axis=x]"]);
    let second = palette(&["dirt", "birch_log[axis=z]", "grass"]);
    let wreck = load(&nbt!({ "DataVersion": 3465, "size": [3, 1, 1], "blocks": blocks, "palettes": [first, second] }));
    let part = wreck.cut([1, 0, 0, 2, 0, 0].into()).unwrap().transformed(Transform::turns(1)).unwrap();
    let (file, exported) = written(exactly("1.21.4"), "a.nbt", part.clone());
    let log =
        |wood: &str, axis: &str| nbt!({ "Name": format!("minecraft:{wood}_log"), "Properties": { "axis": axis } });
    assert_eq!(tag(&file, "palettes/0"), nbt!([log("oak", "z"), log("oak", "z")]));
    assert_eq!(tag(&file, "palettes/1"), nbt!([log("birch", "x"), { "Name": "minecraft:short_grass" }]));
    assert_eq!(tag(&file, "blocks"), nbt!([{ "pos": [0, 0, 0], "state": 0 }, { "pos": [0, 0, 1], "state": 1 }]));
    assert_eq!(exported.caveats, []);
    for name in ["a.schem", "a.litematic"] {
        assert_eq!(not_held(&written(USUAL, name, part.clone()).1), ["its palettes after the first"]);
    }
}
