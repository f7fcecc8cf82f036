use fastnbt::{Value, nbt};

use super::Respelling;
use crate::caveat::Losses;
use crate::game::DataVersion;
use crate::nbt::TagsExt;

/// Block entities are told from entities by their lack of a `Pos`. Also gives what was lost.
fn respelled(record: &Value, from: &str, to: &str) -> (Value, String) {
    let Value::Compound(mut tags) = record.clone() else { panic!("a record is a compound") };
    let [from, to] =
        [from, to].map(|release| if release == "1.12" { DataVersion::V1_12_2 } else { release.parse().unwrap() });
    let mut losses = Losses::default();
    let mut respelling = Respelling { from, to, losses: &mut losses };
    if tags.contains_key("Pos") {
        respelling.entity(&mut tags)
    } else {
        respelling.block_entity(&mut tags)
    }
    (Value::Compound(tags), format!("{} {}", losses.dropped, losses.missing).trim().into())
}

/// Each spelling must become each other one, and lose nothing.
#[track_caller]
fn assert_same(spellings: &[(&str, Value)]) {
    for ((from, record), (to, expected)) in spellings.iter().flat_map(|a| spellings.iter().map(move |b| (a, b))) {
        assert_eq!(respelled(record, from, to), (expected.clone(), String::new()), "from {from} to {to}");
    }
}

fn chest(stack: Value) -> Value {
    nbt!({ "id": "minecraft:chest", "Items": [stack] })
}

#[test]
fn signs() {
    let blank = r#"{"text":""}"#;
    let bold = r#"{"bold":true,"text":"North"}"#;
    let sign = |front: Value, back: Value| {
        nbt!({
            "id": "minecraft:sign", "is_waxed": 0_i8,
            "front_text": { "messages": front, "color": "red", "has_glowing_text": 1_i8 },
            "back_text": { "messages": back, "color": "black", "has_glowing_text": 0_i8 },
        })
    };
    let blanks = nbt!([blank, blank, blank, blank]);
    assert_same(&[
        (
            "1.19.4",
            nbt!({ "id": "minecraft:sign", "Text1": bold, "Text2": blank, "Text3": blank, "Text4": blank, "Color": "red", "GlowingText": 1_i8 }),
        ),
        ("1.20.1", sign(nbt!([bold, blank, blank, blank]), blanks.clone())),
        (
            "1.21.5",
            sign(
                nbt!([{ "text": "North", "bold": 1_i8 }, { "text": "" }, { "text": "" }, { "text": "" }]),
                nbt!(["", "", "", ""]),
            ),
        ),
    ]);
    assert_eq!(respelled(&sign(blanks, nbt!([bold])), "1.20.1", "1.19.4").1, "the text on the back of a sign");
    let wrapped = respelled(&sign(nbt!([{ "": "{a" }]), nbt!([])), "1.21.5", "1.19.4").0;
    assert!(matches!(wrapped, Value::Compound(tags) if tags["Text1"] == r#"{"text":"{a"}"#));
}

#[test]
fn heads_and_banners() {
    let properties = nbt!({ "textures": [{ "Value": "skin" }] });
    assert_same(&[
        (
            "1.15.2",
            nbt!({ "id": "minecraft:skull", "Owner": { "Name": "Mason", "Id": "00000001-0000-0002-0000-0003ffffffff", "Properties": properties } }),
        ),
        (
            "1.20.1",
            nbt!({ "id": "minecraft:skull", "SkullOwner": { "Name": "Mason", "Id": [I; 1, 2, 3, -1], "Properties": properties } }),
        ),
        (
            "26.3",
            nbt!({ "id": "minecraft:skull", "profile": { "name": "Mason", "id": [I; 1, 2, 3, -1], "properties": [{ "name": "textures", "value": "skin" }] } }),
        ),
    ]);
    let banner =
        |pattern: &str| nbt!({ "id": "minecraft:banner", "patterns": [{ "pattern": pattern, "color": "red" }] });
    assert_same(&[
        ("1.14", nbt!({ "id": "minecraft:banner", "Patterns": [{ "Pattern": "cr", "Color": 14 }] })),
        ("1.21", banner("minecraft:cross")),
    ]);
    assert_eq!(respelled(&banner("minecraft:flow"), "1.21", "1.20.1").1, "the banner pattern minecraft:flow");
}

#[test]
fn items_in_a_box_in_a_chest() {
    let name = r#"{"text":"Sting"}"#;
    let old = |lore: &str, enchantment: &str| {
        let tag = nbt!({
            "Damage": 3, "display": { "Name": name, "Lore": [lore] }, "Enchantments": [{ "id": enchantment, "lvl": 2_i16 }],
            "HideFlags": 1, "mine": 7,
        });
        let sword = nbt!({ "id": "minecraft:iron_sword", "Count": 1_i8, "Slot": 4_i8, "tag": tag });
        chest(nbt!({ "id": "minecraft:shulker_box", "Count": 1_i8, "tag": { "BlockEntityTag": { "Items": [sword] } } }))
    };
    let new = |components: Value| {
        let slot = nbt!({ "slot": 4, "item": { "id": "minecraft:iron_sword", "count": 1, "components": components } });
        chest(nbt!({ "id": "minecraft:shulker_box", "count": 1, "components": { "minecraft:container": [slot] } }))
    };
    assert_same(&[
        ("1.13.2", old("Sting", "minecraft:sweeping")),
        ("1.20.4", old(name, "minecraft:sweeping")),
        (
            "1.21.1",
            new(nbt!({
                "minecraft:damage": 3, "minecraft:custom_name": name, "minecraft:lore": [name], "minecraft:custom_data": { "mine": 7 },
                "minecraft:enchantments": { "levels": { "minecraft:sweeping_edge": 2 }, "show_in_tooltip": 0_i8 },
            })),
        ),
        (
            "26.3",
            new(nbt!({
                "minecraft:damage": 3, "minecraft:custom_name": "Sting", "minecraft:lore": ["Sting"], "minecraft:custom_data": { "mine": 7 },
                "minecraft:enchantments": { "minecraft:sweeping_edge": 2 },
                "minecraft:tooltip_display": { "hidden_components": ["minecraft:enchantments"] },
            })),
        ),
    ]);
}

#[test]
fn books_potions_and_shields() {
    let page = r#"{"text":"Once"}"#;
    let stack =
        |id: &str, count: &str, one: Value, key: &str, data: Value| chest(nbt!({ "id": id, count: one, key: data }));
    let old = |id, tag| stack(id, "Count", nbt!(1_i8), "tag", tag);
    let new = |id, components| stack(id, "count", nbt!(1), "components", components);
    let book = |page: &str| nbt!({ "minecraft:written_book_content": { "pages": [{ "raw": page }], "title": { "raw": "Tale" }, "author": "Mason" } });
    let id = "minecraft:written_book";
    assert_same(&[
        ("1.16.5", old(id, nbt!({ "pages": [page], "title": "Tale", "author": "Mason" }))),
        ("1.21.4", new(id, book(page))),
        ("1.21.5", new(id, book("Once"))),
    ]);
    assert_same(&[
        (
            "1.20.1",
            old(
                "minecraft:potion",
                nbt!({ "Potion": "minecraft:water", "CustomPotionEffects": [{ "Id": 3, "Duration": 9 }] }),
            ),
        ),
        (
            "1.21",
            new(
                "minecraft:potion",
                nbt!({ "minecraft:potion_contents": { "potion": "minecraft:water", "custom_effects": [{ "id": "minecraft:haste", "duration": 9 }] } }),
            ),
        ),
    ]);
    assert_same(&[
        (
            "1.20.1",
            old(
                "minecraft:shield",
                nbt!({ "BlockEntityTag": { "Base": 11, "Patterns": [{ "Pattern": "bo", "Color": 0 }] } }),
            ),
        ),
        (
            "1.21",
            new(
                "minecraft:shield",
                nbt!({ "minecraft:base_color": "blue", "minecraft:banner_patterns": [{ "pattern": "minecraft:border", "color": "white" }] }),
            ),
        ),
    ]);
}

#[test]
fn spawners_and_their_mobs() {
    let helmet = nbt!({ "id": "minecraft:iron_helmet", "Count": 1_i8 });
    let old = nbt!({ "id": "minecraft:zombie_pigman", "ArmorItems": [{}, {}, {}, helmet] });
    let new = nbt!({ "id": "minecraft:zombified_piglin", "equipment": { "head": { "id": "minecraft:iron_helmet", "count": 1 } } });
    assert_same(&[
        (
            "1.15.2",
            nbt!({ "id": "minecraft:mob_spawner", "SpawnData": old, "SpawnPotentials": [{ "Entity": old, "Weight": 2 }] }),
        ),
        (
            "1.21.5",
            nbt!({ "id": "minecraft:mob_spawner", "SpawnData": { "entity": new }, "SpawnPotentials": [{ "data": { "entity": new }, "weight": 2 }] }),
        ),
    ]);
}

#[test]
fn paintings_boats_and_displays() {
    assert_same(&[
        (
            "1.18.2",
            nbt!({ "id": "minecraft:painting", "Pos": [], "Motive": "minecraft:sea", "Facing": 1_i8, "TileX": 1, "TileY": 2, "TileZ": 3 }),
        ),
        (
            "1.21.5",
            nbt!({ "id": "minecraft:painting", "Pos": [], "variant": "minecraft:sea", "facing": 1_i8, "block_pos": [I; 1, 2, 3] }),
        ),
    ]);
    assert_same(&[
        ("1.20.1", nbt!({ "id": "minecraft:chest_boat", "Pos": [], "Type": "bamboo" })),
        ("1.21.4", nbt!({ "id": "minecraft:bamboo_chest_raft", "Pos": [] })),
    ]);
    let displays = |state: Value, text: &str| nbt!({ "id": "minecraft:block_display", "Pos": [], "block_state": state, "Passengers": [{ "id": "minecraft:text_display", "text": text }] });
    assert_same(&[
        ("1.20.1", displays(nbt!({ "Name": "minecraft:grass" }), r#"{"text":"Quad"}"#)),
        ("26.3", displays(nbt!({ "id": "minecraft:short_grass" }), "Quad")),
    ]);
}

#[test]
fn what_is_older_than_1_13_is_flattened() {
    let item = |old: Value| match respelled(&chest(old), "1.12", "1.17.1").0 {
        Value::Compound(mut tags) => tags.remove("Items").unwrap(),
        _ => unreachable!(),
    };
    for (old, new) in [
        (nbt!({ "id": 35_i16, "Damage": 14_i16 }), nbt!({ "id": "minecraft:red_wool" })),
        (nbt!({ "id": "minecraft:dye", "Damage": 1_i16 }), nbt!({ "id": "minecraft:red_dye" })),
        (nbt!({ "id": "minecraft:stone_slab", "Damage": 0_i16 }), nbt!({ "id": "minecraft:smooth_stone_slab" })),
        (nbt!({ "id": 383_i16, "Damage": 57_i16 }), nbt!({ "id": "minecraft:zombified_piglin_spawn_egg" })),
        (nbt!({ "id": 358_i16, "Damage": 5_i16 }), nbt!({ "id": "minecraft:filled_map", "tag": { "map": 5 } })),
        (
            nbt!({ "id": 373_i16, "Damage": 16_421_i16 }),
            nbt!({ "id": "minecraft:splash_potion", "tag": { "Potion": "minecraft:strong_healing" } }),
        ),
        (
            nbt!({ "id": "minecraft:bow", "Damage": 9_i16, "tag": { "ench": [{ "id": 48_i16, "lvl": 1_i16 }], "display": { "Name": "Yew" } } }),
            nbt!({ "id": "minecraft:bow", "tag": {
                "Damage": 9, "Enchantments": [{ "id": "minecraft:power", "lvl": 1_i16 }], "display": { "Name": r#"{"text":"Yew"}"# },
            }}),
        ),
    ] {
        assert_eq!(item(old), nbt!([new]));
    }
    let spawner = respelled(&nbt!({ "id": "minecraft:mob_spawner", "EntityId": "CaveSpider" }), "1.12", "1.21").0;
    assert_eq!(
        spawner,
        nbt!({ "id": "minecraft:mob_spawner", "SpawnData": { "entity": { "id": "minecraft:cave_spider" } } })
    );
}

#[test]
fn bedrocks_armour_stand_keeps_its_pose_and_its_armour() {
    let helmet = nbt!({ "Name": "minecraft:iron_helmet", "Count": 1_i8 });
    let stand = nbt!({ "identifier": "minecraft:armor_stand", "Pose": { "PoseIndex": 7 }, "Armor": [helmet] });
    let Value::Compound(stand) = stand else { panic!("a record is a compound") };
    let java = super::bedrock::entity(stand, &mut Losses::default());
    assert_eq!(java["ArmorItems"], nbt!([{}, {}, {}, { "id": "minecraft:iron_helmet", "Count": 1_i8 }]));
    assert_eq!(java.at("Pose.RightArm"), Some(&nbt!([-70.0_f32, -40.0_f32, 0.0_f32])), "it salutes");
}

#[test]
fn what_an_older_version_lacks_is_named() {
    let stack = nbt!({ "id": "minecraft:mace", "count": 1, "components": { "minecraft:item_model": "pack:club" } });
    assert_eq!(respelled(&chest(stack), "1.21.4", "1.20.1").1, "the item component item_model minecraft:mace");
}

#[test]
fn in_a_mods_block_entity_only_the_items_change() {
    let drawer = |stack: Value| nbt!({ "id": "mod:drawer", "patterns": [{ "a": 1 }], "inner": { "stacks": [stack] } });
    let spellings =
        [("1.20.1", nbt!({ "id": "mod:gear", "Count": 3_i8 })), ("1.21.1", nbt!({ "id": "mod:gear", "count": 3 }))];
    for [(from, old), (to, new)] in [[0, 1], [1, 0]].map(|pair| pair.map(|index| spellings[index].clone())) {
        assert_eq!(respelled(&drawer(old), from, to), (drawer(new), "the data of mod:drawer".into()));
    }
}

#[test]
fn tooltips_that_show_items_and_entities() {
    let named = |name: Value| nbt!({ "id": "minecraft:chest", "CustomName": name });
    let old = |action: &str, contents: &str| {
        named(format!(r#"{{"hoverEvent":{{"action":"{action}","contents":{contents}}},"text":"a"}}"#).into())
    };
    let new = |event: Value| named(nbt!({ "text": "a", "hover_event": event }));
    let bow = r#"{"components":{"minecraft:enchantments":{"levels":{"minecraft:power":2}},"minecraft:lore":["{\"text\":\"Yew\"}"]},"count":1,"id":"minecraft:bow"}"#;
    let components = nbt!({ "minecraft:enchantments": { "minecraft:power": 2 }, "minecraft:lore": ["Yew"] });
    assert_same(&[
        ("1.21.4", old("show_item", bow)),
        ("1.21.5", new(nbt!({ "action": "show_item", "id": "minecraft:bow", "count": 1, "components": components }))),
    ]);
    let uuid = "00000001-0000-0002-0000-0003ffffffff";
    let old_pig = old("show_entity", &format!(r#"{{"id":"{uuid}","name":"Wilbur","type":"minecraft:pig"}}"#));
    let pig =
        |uuid: Value| new(nbt!({ "action": "show_entity", "id": "minecraft:pig", "uuid": uuid, "name": "Wilbur" }));
    assert_same(&[("1.20.1", old_pig.clone()), ("1.21.5", pig(uuid.into()))]);
    assert_eq!(respelled(&pig(nbt!([I; 1, 2, 3, -1])), "1.21.5", "1.20.1").0, old_pig);
    let typed = |action: &str, value: &str| {
        named(serde_json::json!({ "hoverEvent": { "action": action, "value": value }, "text": "a" }).to_string().into())
    };
    let typed_pig = typed("show_entity", &format!(r#"{{id:"{uuid}",name:"\"Wilbur\"",type:"minecraft:pig"}}"#));
    assert_same(&[("1.15.2", typed_pig), ("1.20.1", old_pig)]);
    let scute = |components: Value| {
        new(nbt!({ "action": "show_item", "id": "minecraft:turtle_scute", "count": 2, "components": components }))
    };
    let components = r#"{"minecraft:custom_data":{"weight":0.5},"minecraft:custom_model_data":7}"#;
    let newest =
        nbt!({ "minecraft:custom_data": { "weight": 0.5 }, "minecraft:custom_model_data": { "floats": [7.0] } });
    assert_same(&[
        ("1.15.2", typed("show_item", r#"{Count:2b,id:"minecraft:scute",tag:{CustomModelData:7,weight:0.5d}}"#)),
        ("1.20.1", old("show_item", r#"{"count":2,"id":"minecraft:scute","tag":"{CustomModelData:7,weight:0.5d}"}"#)),
        (
            "1.21.1",
            old("show_item", &format!(r#"{{"components":{components},"count":2,"id":"minecraft:turtle_scute"}}"#)),
        ),
        ("1.21.5", scute(newest.clone())),
        ("26.1", scute(newest)),
    ]);
    let chain = |id: &str| new(nbt!({ "action": "show_item", "id": id }));
    assert_same(&[("1.21.5", chain("minecraft:chain")), ("26.1", chain("minecraft:iron_chain"))]);
}

#[test]
fn commands_in_blocks_and_in_text() {
    let block = |command: &str| nbt!({ "id": "minecraft:command_block", "Command": command });
    assert_same(&[("1.20.1", block("give @p chain")), ("26.1", block("give @p iron_chain"))]);
    let named = |name: Value| nbt!({ "id": "minecraft:chest", "CustomName": name });
    let click =
        |command: &str| named(nbt!({ "text": "a", "click_event": { "action": "run_command", "command": command } }));
    assert_same(&[
        ("1.20.1", named(r#"{"clickEvent":{"action":"run_command","value":"/give @p chain"},"text":"a"}"#.into())),
        ("1.21.5", click("/give @p chain")),
        ("26.1", click("/give @p iron_chain")),
    ]);
}

#[test]
fn mobs_keep_their_memories_and_their_anger() {
    let villager = |home: Value| nbt!({ "id": "minecraft:villager", "Pos": [], "Brain": { "memories": { "minecraft:home": home } } });
    let home = nbt!({ "pos": [I; 1, 2, 3], "dimension": "minecraft:overworld" });
    assert_same(&[("1.15.2", villager(home.clone())), ("1.21", villager(nbt!({ "value": home })))]);
    let wolf = |key: &str| nbt!({ "id": "minecraft:wolf", "Pos": [], "AngerTime": 40, key: [I; 1, 2, 3, 4] });
    assert_same(&[("1.20.1", wolf("AngryAt")), ("26.1", wolf("angry_at"))]);
    let angry = nbt!({ "id": "minecraft:wolf", "Pos": [], "anger_end_time": 900_i64, "variant": "minecraft:ashen" });
    assert_eq!(respelled(&angry, "26.1", "1.20.1").1, "how long a mob stays angry the ashen wolf");
}

/// Also gives what was lost.
fn from_bedrock(entity: Value) -> (crate::nbt::Tags, String) {
    let Value::Compound(tags) = entity else { panic!("a record is a compound") };
    let mut losses = Losses::default();
    (super::bedrock::entity(tags, &mut losses), losses.dropped.to_string())
}

#[test]
fn bedrocks_mobs_keep_their_breeds() {
    for (id, variant, mark, key, breed) in [
        ("cat", 0, 0, "variant", nbt!("minecraft:white")),
        ("cat", 8, 0, "variant", nbt!("minecraft:tabby")),
        ("axolotl", 1, 0, "Variant", nbt!(3)),
        ("horse", 4, 2, "Variant", nbt!(516)),
        ("wolf", 3, 0, "variant", nbt!("minecraft:chestnut")),
        ("shulker", 14, 0, "Color", nbt!(14_i8)),
        ("mooshroom", 1, -1, "Type", nbt!("brown")),
    ] {
        let (java, lost) = from_bedrock(nbt!({ "identifier": id, "Variant": variant, "MarkVariant": mark }));
        assert_eq!((&java[key], lost.as_str()), (&breed, ""));
    }
    for (mob, key, expected) in [
        (
            nbt!({ "identifier": "tropicalfish", "Variant": 1, "MarkVariant": 2, "Color": 3_i8, "Color2": 4_i8 }),
            "Variant",
            nbt!(0x0403_0201),
        ),
        (
            nbt!({ "identifier": "cow", "properties": { "minecraft:climate_variant": "cold" } }),
            "variant",
            nbt!("minecraft:cold"),
        ),
        (
            nbt!({ "identifier": "panda", "Variant": 4, "GeneArray": [{ "MainAllele": 9, "HiddenAllele": 8 }] }),
            "HiddenGene",
            nbt!("brown"),
        ),
        (nbt!({ "identifier": "creeper", "definitions": ["+minecraft:charged_creeper"] }), "powered", nbt!(1_i8)),
        (nbt!({ "identifier": "slime", "Variant": 4, "Size": 4_i8 }), "Size", nbt!(3)),
    ] {
        let (java, lost) = from_bedrock(mob);
        assert_eq!((&java[key], lost.as_str()), (&expected, ""));
    }
    let (wolf, lost) = from_bedrock(nbt!({ "identifier": "wolf", "Color": 11_i8, "IsTamed": 1_i8 }));
    assert_eq!((&wolf["CollarColor"], lost.as_str()), (&nbt!(11_i8), "the owner of a wolf from Bedrock"));
}

#[test]
fn bedrocks_donkey_keeps_its_saddle_and_its_load() {
    let stack = |name: &str, slot: i8| nbt!({ "Name": name, "Count": 1_i8, "Slot": slot });
    let load = nbt!([stack("minecraft:saddle", 0), stack("minecraft:saddle", 1)]);
    let (java, _) = from_bedrock(nbt!({ "identifier": "donkey", "Chested": 1_i8, "ChestItems": load }));
    assert_eq!((java.text("SaddleItem.id"), java.is_set("ChestedHorse")), (Some("minecraft:saddle"), true));
    assert_eq!(java["Items"], nbt!([{ "id": "minecraft:saddle", "Count": 1_i8, "Slot": 2_i8 }]));
}

#[test]
fn bedrocks_vault_and_trial_spawner_keep_their_settings() {
    let translated = |block: &str, own: Value| {
        let Value::Compound(own) = own else { panic!("a record is a compound") };
        let mut losses = Losses::default();
        let mut java = super::bedrock::block_entity(own, &crate::BlockState::new(block), &mut losses);
        Respelling { from: super::bedrock::VERSION, to: DataVersion::DEFAULT, losses: &mut losses }
            .block_entity(&mut java);
        assert_eq!(losses.caveats(DataVersion::DEFAULT).count(), 0);
        java
    };
    let settings = nbt!({
        "activation_range": 3.0_f32, "key_item": { "Name": "minecraft:ominous_trial_key", "Count": 1_i8 },
        "loot_table": "loot_tables/chests/trial_chambers/reward_ominous.json", "override_loot_table_to_display": "",
    });
    let expected = nbt!({
        "activation_range": 3.0, "key_item": { "id": "minecraft:ominous_trial_key", "count": 1 },
        "loot_table": "minecraft:chests/trial_chambers/reward_ominous",
    });
    assert_eq!(translated("vault", nbt!({ "config": settings }))["config"], expected);

    let name = "minecraft:trial_chamber/melee/spider/ominous";
    let own = nbt!({ "total_mobs": 9.0_f32, "spawn_potentials": [{ "TypeId": "minecraft:husk", "Weight": 2 }] });
    let spawner = translated("trial_spawner", nbt!({ "normal_config": own, "ominous_config": name }));
    let husks = nbt!([{ "data": { "entity": { "id": "minecraft:husk" } }, "weight": 2 }]);
    assert_eq!(spawner["normal_config"], nbt!({ "total_mobs": 9.0_f32, "spawn_potentials": husks }));
    assert_eq!(spawner.int("ominous_config.total_mobs"), Some(12));
    let by_name = nbt!({ "id": "minecraft:trial_spawner", "ominous_config": name });
    let spelled_out = nbt!({ "id": "minecraft:trial_spawner", "ominous_config": spawner["ominous_config"].clone() });
    assert_eq!(respelled(&by_name, "1.21.4", "1.21.1"), (spelled_out, String::new()));
}

#[test]
fn bedrocks_villager_keeps_its_trade_and_its_offers() {
    let offer = |tier: i32| {
        nbt!({
            "buyA": { "Name": "minecraft:paper", "Count": 20_i8, "Damage": 32_767_i16 }, "buyCountA": 24, "tier": tier,
            "sell": { "Name": "minecraft:emerald", "Count": 1_i8 }, "maxUses": 16, "traderExp": 2,
        })
    };
    let (java, lost) = from_bedrock(nbt!({
        "identifier": "minecraft:villager_v2", "Variant": 5, "MarkVariant": 4, "TradeTier": 1,
        "Offers": { "Recipes": [offer(1), offer(2)] },
    }));
    assert_eq!(
        java["VillagerData"],
        nbt!({ "profession": "minecraft:librarian", "type": "minecraft:snow", "level": 2 })
    );
    let paper = nbt!({ "id": "minecraft:paper", "Count": 24_i8 });
    let emerald = nbt!({ "id": "minecraft:emerald", "Count": 1_i8 });
    assert_eq!(java["Offers"], nbt!({ "Recipes": [{ "buy": paper, "sell": emerald, "maxUses": 16, "xp": 2 }] }));
    assert_eq!(lost, "an offer that a villager from Bedrock has not unlocked");
}

#[test]
fn bedrocks_fireworks_keep_their_bursts() {
    let burst =
        nbt!({ "FireworkType": 3_i8, "FireworkColor": [B; 1, 15], "FireworkFade": [B; 4], "FireworkTrail": 1_i8 });
    let tag = nbt!({ "Fireworks": { "Flight": 2_i8, "Explosions": [burst] } });
    let rocket = nbt!({ "Name": "minecraft:firework_rocket", "Count": 1_i8, "tag": tag });
    let (java, lost) = from_bedrock(nbt!({ "identifier": "minecraft:item", "Item": rocket }));
    let burst =
        nbt!({ "Type": 3_i8, "Colors": [I; 11_743_532, 15_790_320], "FadeColors": [I; 2_437_522], "Trail": 1_i8 });
    assert_eq!(java.at("Item.tag.Fireworks"), Some(&nbt!({ "Flight": 2_i8, "Explosions": [burst] })));
    assert_eq!(lost, "");
}

#[test]
fn bedrocks_end_gateway_keeps_its_exit() {
    let own = crate::nbt::tags([("Age", 300.into()), ("ExitPortal", nbt!([900, 60, -40]))]);
    let java = super::bedrock::block_entity(own, &crate::BlockState::new("end_gateway"), &mut Losses::default());
    let expected =
        nbt!({ "id": "minecraft:end_gateway", "Age": 300_i64, "ExitPortal": { "X": 900, "Y": 60, "Z": -40 } });
    assert_eq!(Value::Compound(java), expected);
}
