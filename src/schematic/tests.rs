use fastnbt::{Value, nbt};
use rand::RngExt;

use super::*;
use crate::block::BlockState;

fn load(value: &Value) -> Result<Schematic, Fault> {
    decode(&fastnbt::to_bytes(value).unwrap()[..])
}

fn names(build: &Build) -> Vec<String> {
    build.map(|state| state.short_name().to_owned()).cells().to_vec()
}

fn sponge_v3(data: Vec<i8>) -> Value {
    nbt!({ "Schematic": {
        "Version": 3, "DataVersion": 3700, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": { "Palette": { "stone": 0, "dirt": 300 }, "Data": fastnbt::ByteArray::new(data) },
    }})
}

fn litematic() -> Value {
    let palette = nbt!([{ "Name": "air" }, { "Name": "stone" }, { "id": "dirt" }]);
    nbt!({ "Version": 6, "Regions": {
        "a": {
            "Position": { "x": 2, "y": 0, "z": 0 }, "Size": { "x": -3, "y": 1, "z": 1 },
            "BlockStatePalette": palette, "BlockStates": [L; 0b01_00_10],
        },
        "b": {
            "Position": { "x": 2, "y": 0, "z": 0 }, "Size": { "x": 2, "y": 1, "z": 1 },
            "BlockStatePalette": palette, "BlockStates": [L; 0b10_00],
        },
    }})
}

fn structure(size: [i32; 3], x: i32, state: i32) -> Value {
    nbt!({
        "size": size.to_vec(),
        "palettes": [[{ "Name": "oak_log", "Properties": { "axis": "x" } }], [{ "Name": "dirt" }]],
        "blocks": [{ "pos": [x, 0, 0], "state": state }],
    })
}

#[test]
fn sponge_v2_round_trips_a_palette_that_needs_long_varints() {
    let build = Build::from_fn([7, 8, 9], |[x, y, z]| BlockState::new(&format!("mod:b{x}_{y}")).with("z", z));
    let read = decode(&sponge::encode(&build, 3700, "Lancet").unwrap()[..]).unwrap();
    assert_eq!((read.format, read.data_version), (Format::SpongeV2, 3700));
    assert_eq!(read.build, build);
    assert!(read.is_generated());
}

#[test]
fn sponge_v2_has_what_worldedit_demands() {
    let twins = Build::new(vec![BlockState::air(); 2], crate::block::Grid::filled([5, 2, 3], 1));
    let bytes = nbt::unpack(&sponge::encode(&twins, 4189, "Lancet").unwrap()[..]).unwrap();
    assert!(bytes.starts_with(b"\x0a\x00\x09Schematic"));
    let expected = nbt!({
        "Version": 2, "DataVersion": 4189, "Width": 5_i16, "Height": 2_i16, "Length": 3_i16,
        "Offset": [I; 0, 0, 0], "Metadata": { "Author": "Lancet", "WEOffsetX": -2, "WEOffsetY": 0, "WEOffsetZ": -3 },
        "PaletteMax": 1, "Palette": { "minecraft:air": 0 },
        "BlockData": fastnbt::ByteArray::new(vec![0; 30]), "BlockEntities": [],
    });
    assert_eq!(fastnbt::from_bytes::<Value>(&bytes).unwrap(), expected);
}

#[test]
fn sponge_v3_reads_a_palette_with_gaps() {
    let read = load(&sponge_v3(vec![-84, 2, 0])).unwrap();
    assert_eq!(read.format, Format::SpongeV3);
    assert_eq!(names(&read.build), ["dirt", "stone"]);
}

#[test]
fn litematica_joins_negative_and_overlapping_regions() {
    assert_eq!(names(&load(&litematic()).unwrap().build), ["dirt", "air", "stone", "dirt"]);
}

#[test]
fn structures_take_the_first_palette_and_leave_gaps_empty() {
    let build = load(&structure([2, 1, 1], 1, 0)).unwrap().build;
    assert_eq!(build[[1, 0, 0]].to_string(), "minecraft:oak_log[axis=x]");
    assert_eq!(build[[0, 0, 0]], BlockState::air());
}

#[test]
fn faults_are_told_apart() {
    let fault = |value| load(&value).unwrap_err();
    assert!(matches!(fault(sponge_v3(vec![0])), Fault::CellCount { expected: 2, found: 1 }));
    assert!(matches!(fault(sponge_v3(vec![0, 7])), Fault::PaletteIndex(7)));
    assert!(matches!(fault(structure([2, 1, 1], -1, 0)), Fault::Outside(_)));
    assert!(matches!(fault(structure([2, 1, 1], 0, 1)), Fault::PaletteIndex(1)));
    assert!(matches!(fault(structure([2, -1, 1], 0, 0)), Fault::Size(_)));
    assert!(matches!(fault(structure([i32::MAX; 3], 0, 0)), Fault::Limit { what: "cells", .. }));
    assert!(matches!(fault(nbt!({ "Data": 1 })), Fault::Unrecognised));
    assert!(matches!(decode(&b""[..]), Err(Fault::Empty)));
    assert!(matches!(decode(&b"\x1f\x8b\x08"[..]), Err(Fault::Compression(_))));
    let deep = b"\x0a\x00\x00".repeat(100_000);
    assert!(matches!(decode(&deep[..]), Err(Fault::Limit { what: "levels of nesting", .. })));
}

#[test]
fn damage_never_panics_and_every_cut_is_noticed() {
    let mut rng = crate::random::stream(0, "damage", 0);
    for value in [sponge_v3(vec![0, 0]), litematic(), structure([2, 1, 1], 1, 0)] {
        let bytes = fastnbt::to_bytes(&value).unwrap();
        for end in 0..bytes.len() {
            assert!(decode(&bytes[..end]).is_err());
            let mut damaged = bytes.clone();
            damaged[end] = rng.random();
            drop(decode(&damaged[..]));
        }
    }
}
