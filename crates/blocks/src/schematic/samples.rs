//! Small files of each format, built without the readers' or the writers' help. The fuzzer starts from them too.

use fastnbt::{ByteArray, LongArray, Value, nbt};

pub fn bytes(root: &Value) -> Vec<u8> {
    fastnbt::to_bytes(root).expect("a sample is a compound")
}

pub fn byte_array(bytes: &[u8]) -> ByteArray {
    ByteArray::new(bytes.iter().map(|byte| byte.cast_signed()).collect())
}

/// `root` with the tags of `more` added or replaced.
pub fn with(root: Value, more: Value) -> Value {
    let (Value::Compound(mut root), Value::Compound(more)) = (root, more) else { panic!("both are compounds") };
    root.extend(more);
    Value::Compound(root)
}

/// States such as `oak_log[axis=x]`, as compounds.
pub fn palette(states: &[&str]) -> Value {
    let compound = |text: &&str| {
        let (name, pairs) = text.trim_end_matches(']').split_once('[').unwrap_or((text, ""));
        let pairs = pairs.split(',').filter_map(|pair| pair.split_once('='));
        nbt!({ "Name": name, "Properties": Value::Compound(pairs.map(|(key, value)| (key.into(), nbt!(value))).collect()) })
    };
    Value::List(states.iter().map(compound).collect())
}

pub fn packed(entries: &[usize], bits: usize, is_padded: bool) -> LongArray {
    let mut longs = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let first = if is_padded { index / (64 / bits) * 64 + index % (64 / bits) * bits } else { index * bits };
        for (place, bit) in (first..).zip(0..bits) {
            longs.resize(place / 64 + 1, 0);
            longs[place / 64] |= ((entry >> bit & 1) as i64) << (place % 64);
        }
    }
    LongArray::new(longs)
}

/// One row of cells, in version 2.
pub fn sponge(data_version: i32, states: &[&str]) -> Value {
    let numbers =
        Value::Compound(states.iter().zip(0..).map(|(&state, number)| (state.into(), Value::Int(number))).collect());
    nbt!({
        "Version": 2, "DataVersion": data_version, "Width": states.len() as i16, "Height": 1_i16, "Length": 1_i16,
        "Palette": numbers, "BlockData": byte_array(&Vec::from_iter(0..states.len() as u8)),
    })
}

/// Two cells, in a palette that numbers stone 0 and dirt 300.
pub fn sponge_v3(data: &[u8]) -> Value {
    nbt!({ "Schematic": {
        "Version": 3, "DataVersion": 3700, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": { "Palette": { "stone": 0, "dirt": 300 }, "Data": byte_array(data) },
    }})
}

pub fn litematic_region(position: [i32; 3], size: [i32; 3], states: &[&str], cells: &[usize]) -> Value {
    let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
    let bits = (2..).find(|bits| 1 << bits >= states.len()).expect("some width is enough");
    nbt!({
        "Position": vector(position), "Size": vector(size),
        "BlockStatePalette": palette(states), "BlockStates": packed(cells, bits, false),
    })
}

/// One row of cells.
pub fn structure(data_version: i32, states: &[&str]) -> Value {
    let blocks = Vec::from_iter((0..states.len() as i32).map(|x| nbt!({ "pos": [x, 0, 0], "state": x })));
    nbt!({ "DataVersion": data_version, "size": [states.len() as i32, 1, 1], "palette": palette(states), "blocks": blocks })
}

pub fn mcedit([width, height, length]: [i16; 3], cells: &[(u8, u8)]) -> Value {
    let (ids, data): (Vec<_>, Vec<_>) = cells.iter().copied().unzip();
    nbt!({
        "Width": width, "Height": height, "Length": length, "Materials": "Alpha",
        "Blocks": byte_array(&ids), "Data": byte_array(&data),
    })
}

pub fn bedrock(size: [i32; 3], states: Value, layers: Value, position_data: Value) -> Vec<u8> {
    fn put(value: &Value, out: &mut Vec<u8>) -> u8 {
        let length = |out: &mut Vec<u8>, length: usize| out.extend((length as i32).to_le_bytes());
        match value {
            Value::Byte(byte) => out.extend(byte.to_le_bytes()),
            Value::Int(int) => out.extend(int.to_le_bytes()),
            Value::Float(float) => out.extend(float.to_le_bytes()),
            Value::String(text) => out.extend((text.len() as u16).to_le_bytes().iter().chain(text.as_bytes())),
            Value::IntArray(ints) => {
                length(out, ints.len());
                out.extend(ints.iter().flat_map(|int| int.to_le_bytes()));
            }
            Value::List(values) => {
                let tag_at = out.len();
                out.push(0);
                length(out, values.len());
                values.iter().for_each(|value| out[tag_at] = put(value, out));
            }
            Value::Compound(tags) => {
                for (key, value) in tags {
                    let tag_at = out.len();
                    out.push(0);
                    put(&nbt!(key), out);
                    out[tag_at] = put(value, out);
                }
                out.push(0);
            }
            _ => panic!("no sample has a {value:?}"),
        }
        // Its tag is the same as in Java's order.
        bytes(&nbt!({ "": value }))[3]
    }
    let root = nbt!({ "format_version": 1, "size": size.to_vec(), "structure": {
        "block_indices": layers, "palette": { "default": { "block_palette": states, "block_position_data": position_data } },
    }});
    let mut out = vec![0x0a, 0, 0];
    put(&root, &mut out);
    out
}

/// A section whose first cells are `cells`, and whose others are entry 0.
pub fn block_states(states: Value, cells: &[usize], bits: usize) -> Value {
    nbt!({ "palette": states, "data": packed(&[cells, &vec![0; 4096 - cells.len()]].concat(), bits, true) })
}

pub fn axiom(version: i64, body: &Value) -> Vec<u8> {
    let parts = [bytes(&nbt!({ "Version": version, "Author": "a builder" })), Vec::new(), bytes(body)];
    let framed = parts.into_iter().flat_map(|part| (part.len() as u32).to_be_bytes().into_iter().chain(part));
    [0x0a, 0xe5, 0xbb, 0x36].into_iter().chain(framed).collect()
}

/// As since 1.18.
pub fn chunk([x, y, z]: [i32; 3], block_states: Value) -> Value {
    nbt!({ "DataVersion": 5023, "xPos": x, "zPos": z, "sections": [{ "Y": y as i8, "block_states": block_states }, { "Y": 20_i8 }] })
}

/// As before 1.18, at 0,0.
pub fn old_chunk(data_version: i32, section: Value) -> Value {
    nbt!({ "DataVersion": data_version, "Level": { "xPos": 0, "zPos": 0, "Sections": [with(section, nbt!({ "Y": 0_i8 }))] } })
}

/// From each chunk's slot, compression and compressed bytes.
pub fn region(chunks: &[(usize, u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for (slot, compression, data) in chunks {
        file.resize(file.len().next_multiple_of(4096), 0);
        let location = (file.len() / 4096) << 8 | (data.len() + 5).div_ceil(4096);
        file[4 * slot..][..4].copy_from_slice(&(location as u32).to_be_bytes());
        file.extend((data.len() as u32 + 1).to_be_bytes().iter().chain([compression]).chain(data));
    }
    file
}

/// lz4-java's stream, in a compressed block and a stored one.
pub fn lz4(data: &[u8]) -> Vec<u8> {
    let block = |method: u8, packed: &[u8], length: usize| {
        [b"LZ4Block", &[method][..], &[packed.len() as u32, length as u32, 0].map(u32::to_le_bytes).concat(), packed]
            .concat()
    };
    let (head, tail) = data.split_at(data.len() - 20);
    [block(0x26, &lz4_flex::block::compress(head), head.len()), block(0x16, tail, tail.len()), block(0x16, &[], 0)]
        .concat()
}

/// Entities of 1.20.1, in a box of 3 by 1 by 1.
fn furniture() -> Value {
    let name =
        r#"{"text":"a","extra":["b",{"text":"c","bold":true}],"clickEvent":{"action":"change_page","value":"2"}}"#;
    let tag = nbt!({
        "display": { "Name": name, "Lore": [name] }, "Enchantments": [{ "id": "minecraft:sweeping", "lvl": 1_i16 }], "HideFlags": 1,
        "SkullOwner": "Mason", "BlockEntityTag": { "Patterns": [{ "Pattern": "cr", "Color": 1 }], "Text1": name, "Lock": "key" },
    });
    let stack = nbt!({ "id": "minecraft:shield", "Count": 1_i8, "tag": tag });
    let display =
        nbt!({ "id": "minecraft:block_display", "Pos": [2.0, 0.0, 0.0], "block_state": { "Name": "oak_stairs" } });
    nbt!([
        { "id": "minecraft:item_frame", "Pos": [0.5, 0.5, 0.03125], "Facing": 3_i8, "Item": stack },
        { "id": "minecraft:painting", "Pos": [2.0, 0.5, 0.03125], "facing": 0_i8, "variant": "minecraft:pool" },
        { "id": "minecraft:armor_stand", "Pos": [1.5, 0.0, 0.5], "HandItems": [stack, {}], "Passengers": [display],
          "Pose": { "LeftArm": [1.0_f32, 2.0_f32, 3.0_f32] } },
    ])
}

/// A file for each reader, with most of what it can hold. Those for `chunk` go inside a region.
pub fn all() -> Vec<(&'static str, Vec<u8>)> {
    let states = ["air", "chest[facing=east]", "oak_stairs[facing=west]"];
    let chest = nbt!({ "id": "minecraft:chest", "x": 1, "y": 0, "z": 0, "Items": [{ "id": "stone", "Count": 3_i8 }] });
    let section = block_states(palette(&states), &[0, 1, 2], 4);
    let entities = furniture();
    let ticks = nbt!([{ "Block": "minecraft:chest", "i": "minecraft:chest", "x": 1, "y": 0, "z": 0, "Time": 2 }]);
    let litematic = with(
        litematic_region([2, 0, 0], [-3, 1, 1], &states, &[0, 1, 2]),
        nbt!({ "TileEntities": [chest], "Entities": entities, "PendingBlockTicks": ticks }),
    );
    let skull =
        nbt!({ "id": "Skull", "x": 0, "y": 0, "z": 0, "SkullType": 3_i8, "Rot": 2_i8, "Owner": { "Id": "1-2" } });
    let legacy = mcedit([2, 2, 2], &[(144, 1), (53, 1), (85, 0), (64, 1), (55, 0), (139, 0), (54, 2), (64, 8)]);
    let numbered =
        nbt!({ "Blocks": byte_array(&[&[53, 85, 139][..], &[1; 4093]].concat()), "Data": byte_array(&[0x21; 2048]) });
    let bedrock_states =
        nbt!([{ "name": "minecraft:bed", "states": { "direction": 1 } }, { "name": "minecraft:water" }]);
    let bed = nbt!({ "0": { "block_entity_data": { "color": 3_i8, "Items": [{ "Name": "minecraft:potion", "Count": 1_i8, "tag": { "ench": [{ "id": 1 }] } }] } } });
    vec![
        (
            "sponge",
            bytes(&with(
                sponge(1631, &states),
                nbt!({ "BlockEntities": [with(chest.clone(), nbt!({ "Pos": [I; 1, 0, 0] }))], "Entities": entities,
                    "Offset": [I; 1, 2, 3], "BiomePalette": { "minecraft:swamp": 0, "minecraft:nether": 1 }, "BiomeData": [B; 0, 1, 0] }),
            )),
        ),
        ("sponge", bytes(&sponge_v3(&[0xac, 2, 0]))),
        ("litematica", bytes(&nbt!({ "Version": 6, "Regions": { "a": litematic } }))),
        (
            "structure",
            bytes(&with(
                structure(1343, &states),
                nbt!({ "blocks": [{ "pos": [1, 0, 0], "state": 1, "nbt": chest }],
                    "entities": [{ "pos": [0.5, 0.0, 0.5], "nbt": { "id": "Pig", "Riding": { "id": "Boat", "Pos": [9.0, 9.0, 9.0] } } }] }),
            )),
        ),
        (
            "mcedit",
            bytes(&with(
                legacy,
                nbt!({ "TileEntities": [skull], "AddBlocks": [B; 0, 16], "BlockIDs": { "85": "mod:a" }, "Biomes": [B; 1, 2, 3, 4],
                    "Entities": [{ "id": "Painting", "Motive": "Pool", "Dir": 2_i8, "Pos": [1.0, 0.5, 0.0625] }] }),
            )),
        ),
        ("bedrock", bedrock([2, 1, 1], bedrock_states, nbt!([[0, -1], [1, -1]]), bed)),
        (
            "axiom",
            axiom(
                2,
                &nbt!({ "BlockRegion": [{ "X": 0, "Y": 0, "Z": 0, "BlockStates": section }], "BlockEntities": [chest] }),
            ),
        ),
        (
            "chunk",
            bytes(&with(
                chunk([0; 3], section.clone()),
                nbt!({ "block_entities": [chest], "entities": entities, "block_ticks": ticks }),
            )),
        ),
        ("chunk", bytes(&old_chunk(1343, numbered))),
        (
            "chunk",
            bytes(&old_chunk(1631, nbt!({ "Palette": palette(&states), "BlockStates": packed(&[1; 4096], 4, false) }))),
        ),
        ("region", region(&[(0, 4, lz4(&bytes(&chunk([0; 3], section))))])),
    ]
}
