//! The changes to entities since 1.13.

use fastnbt::Value;

use super::block_entity::spawner_entities;
use super::change::{VersionChange, VersionStep, full, retype, short};
use super::shared;
use crate::game::DataVersion;
use crate::nbt::{Tags, TagsExt, tags};

/// From this version, a painting's `Motive` and `Facing` are `variant` and `facing`.
pub const PAINTING_KEYS: DataVersion = DataVersion(3090);
/// From this version, the cell that a hanging entity is in is `block_pos`, and not `TileX`, `TileY` and `TileZ`.
pub const ANCHOR_ARRAY: DataVersion = DataVersion(4314);

/// Each list of equipment, the list of its chances to drop, and the slots that both stand for.
const EQUIPMENT: [(&str, &str, &[&str]); 2] = [
    ("ArmorItems", "ArmorDropChances", &["feet", "legs", "chest", "head"]),
    ("HandItems", "HandDropChances", &["mainhand", "offhand"]),
];
const USUAL_DROP_CHANCE: f32 = 0.085;
const CATS: &str = "tabby black red siamese british_shorthair calico persian ragdoll white jellie all_black";
/// By `Profession`, and then by `Career` from 1.
const TRADES: [&[&str]; 6] = [
    &["farmer", "fisherman", "shepherd", "fletcher"],
    &["librarian", "cartographer"],
    &["cleric"],
    &["armorer", "weaponsmith", "toolsmith"],
    &["butcher", "leatherworker"],
    &["nitwit"],
];

pub const CHANGES: &[VersionChange] = &[
    (1904, tame_ocelot),
    (1918, villager_trade),
    (2505, wrapped_memories),
    (2514, uuids),
    (2523, |mob, step| mob.each_mut("Attributes").for_each(|each| shared::attribute_in_snake_case(each, "Name", step))),
    (2550, |mob, step| step.rename(mob, &[("Anger", "AngerTime")])),
    (2831, spawner_entities),
    (3086, |cat, step| {
        if cat.id() == "cat" {
            step.name_number(cat, ["CatType", "variant"], CATS, 0);
        }
    }),
    (PAINTING_KEYS.0, |painting, step| {
        if painting.id() == "painting" {
            step.rename(painting, &[("Motive", "variant"), ("Facing", "facing")]);
        }
    }),
    (3568, |mob, step| shared::named_effects(mob, ["ActiveEffects", "active_effects"], step)),
    (3808, body_armour),
    (3813, |mob, step| {
        let points = [
            ["Leash", "leash"],
            ["BeamTarget", "beam_target"],
            ["HivePos", "hive_pos"],
            ["FlowerPos", "flower_pos"],
            ["PatrolTarget", "patrol_target"],
            ["WanderTarget", "wander_target"],
        ];
        points.into_iter().for_each(|keys| shared::compound_as_array(mob, keys, step));
    }),
    (3945, attributes),
    (4055, |mob, step| mob.each_mut("attributes").for_each(|each| shared::attribute_without_group(each, "id", step))),
    (4067, boat_woods),
    (4293, drop_chances),
    (4301, equipment),
    (4303, fall_distance),
    (4306, |thrown, step| {
        step.rename_value(thrown, "id", &[("potion", "splash_potion"), ("potion", "lingering_potion")])
    }),
    (ANCHOR_ARRAY.0, |entity, step| {
        shared::point_as_array(entity, ["TileX", "TileY", "TileZ"], "block_pos", step);
        shared::point_as_array(entity, ["SleepingX", "SleepingY", "SleepingZ"], "sleeping_pos", step);
        shared::point_as_array(entity, ["HomePosX", "HomePosY", "HomePosZ"], "home_pos", step);
        match entity.id() {
            "phantom" => {
                step.rename(entity, &[("Size", "size")]);
                shared::point_as_array(entity, ["AX", "AY", "AZ"], "anchor_pos", step);
            }
            "vex" => {
                step.rename(entity, &[("LifeTicks", "life_ticks")]);
                shared::point_as_array(entity, ["BoundX", "BoundY", "BoundZ"], "bound_pos", step);
            }
            "turtle" => step.rename(entity, &[("HasEgg", "has_egg")]),
            _ => {}
        }
    }),
    (4671, anger),
];

/// The breed of `mob`, if it has one that came after `version`.
pub fn unknown_breed(mob: &Tags, version: DataVersion) -> Option<String> {
    let (since, plain) = match mob.id() {
        "wolf" => (DataVersion::V1_20_5, "pale"),
        "cow" | "pig" | "chicken" => (DataVersion::V1_21_5, "temperate"),
        _ => return None,
    };
    let breed = short(mob.text("variant")?);
    (version.released() < since && breed != plain).then(|| format!("the {breed} {}", mob.id()))
}

/// Each memory became the `value` of a compound, which may also say when it expires.
fn wrapped_memories(mob: &mut Tags, step: &mut VersionStep) {
    for memory in mob.compound_mut("Brain.memories").into_iter().flat_map(Tags::values_mut) {
        if step.is_up {
            *memory = Value::Compound(tags([("value", memory.clone())]));
        } else if let Value::Compound(wrapper) = memory
            && let Some(value) = wrapper.take("value")
        {
            *memory = value;
        }
    }
}

/// Anger now ends at a time on its world's clock, which no schematic holds. The game still reads the ticks that are left.
fn anger(mob: &mut Tags, step: &mut VersionStep) {
    step.rename(mob, &[("AngryAt", "angry_at")]);
    if !step.is_up && mob.take("anger_end_time").and_then(|time| time.as_i64()) > Some(0) {
        step.lose("how long a mob stays angry");
    }
}

fn tame_ocelot(ocelot: &mut Tags, step: &mut VersionStep) {
    if step.is_up && ocelot.id() == "ocelot" && ocelot.is_set("CatType") {
        ocelot.put("id", "minecraft:cat");
    }
}

fn villager_trade(villager: &mut Tags, step: &mut VersionStep) {
    if !step.is_up {
        let Some(data) = villager.take_compound("VillagerData") else { return };
        let trade = short(data.text("profession").unwrap_or_default());
        for (profession, careers) in (0..).zip(TRADES) {
            if let Some(career) = careers.iter().position(|&listed| listed == trade) {
                villager.put("Profession", profession);
                villager.put("Career", career as i32 + 1);
            }
        }
        villager.put_some("CareerLevel", data.int("level"));
    } else if let Some(careers) = villager.take_int("Profession").and_then(|number| TRADES.get(number as usize)) {
        let career = villager.take_int("Career").and_then(|number| careers.get((number as usize).wrapping_sub(1)));
        let level = villager.take_int("CareerLevel").unwrap_or(1).clamp(1, 5);
        villager.put("VillagerData.profession", full(career.unwrap_or(&careers[0])));
        villager.put("VillagerData.type", "minecraft:plains");
        villager.put("VillagerData.level", level);
        // Without experience, a villager who has no workplace gives up the trade.
        villager.put("Xp", [1, 10, 70, 150, 250][level as usize - 1]);
    }
}

fn uuids(mob: &mut Tags, step: &mut VersionStep) {
    shared::uuid_from_longs(mob, step);
    shared::uuid_from_text(mob, ["OwnerUUID", "Owner"], step);
    for attribute in mob.each_mut("Attributes") {
        attribute.each_mut("Modifiers").for_each(|modifier| shared::uuid_from_longs(modifier, step));
    }
}

fn body_armour(mob: &mut Tags, step: &mut VersionStep) {
    let old = if mob.id().ends_with("llama") { "DecorItem" } else { "ArmorItem" };
    step.rename(mob, &[(old, "body_armor_item")]);
    // The saddle and the armour no longer take the first two slots of a pack animal.
    if matches!(mob.id(), "donkey" | "mule" | "llama" | "trader_llama") {
        let shift = if step.is_up { -2.0 } else { 2.0 };
        mob.each_mut("Items").for_each(|stack| retype(stack, "Slot", |slot| (slot + shift) as i8));
    }
}

fn attributes(mob: &mut Tags, step: &mut VersionStep) {
    step.rename(mob, &[("Attributes", "attributes")]);
    for attribute in mob.each_mut(step.order("Attributes", "attributes").1) {
        step.rename(attribute, &[("Name", "id"), ("Base", "base"), ("Modifiers", "modifiers")]);
        for modifier in attribute.each_mut(step.order("Modifiers", "modifiers").1) {
            if step.is_up {
                shared::modifier_in_lower_case(modifier, step);
                shared::modifier_with_id(modifier, step);
            } else {
                shared::modifier_with_id(modifier, step);
                shared::modifier_in_lower_case(modifier, step);
            }
        }
    }
}

/// A boat's wood was its `Type`, and is now in its id.
fn boat_woods(boat: &mut Tags, step: &mut VersionStep) {
    let id = boat.id().to_owned();
    if step.is_up && matches!(id.as_str(), "boat" | "chest_boat") {
        let wood = boat.take_text("Type").unwrap_or("oak".into());
        boat.put("id", format!("minecraft:{wood}_{}", if wood == "bamboo" { id.replace("boat", "raft") } else { id }));
    } else if !step.is_up
        && !id.contains(':')
        && let Some(start) = id.strip_suffix("_boat").or(id.strip_suffix("_raft"))
    {
        boat.put("Type", start.trim_end_matches("_chest"));
        boat.put("id", if start.ends_with("_chest") { "minecraft:chest_boat" } else { "minecraft:boat" });
    }
}

fn drop_chances(mob: &mut Tags, step: &mut VersionStep) {
    step.rename(mob, &[("body_armor_drop_chance", "drop_chances.body")]);
    for (_, list, slots) in EQUIPMENT {
        let paths = slots.iter().map(|slot| format!("drop_chances.{slot}"));
        if step.is_up {
            let chances = paths.zip(mob.take_list(list).unwrap_or_default());
            chances
                .filter(|(_, chance)| *chance != Value::Float(USUAL_DROP_CHANCE))
                .for_each(|(path, chance)| mob.put(&path, chance));
        } else if paths.clone().any(|path| mob.at(&path).is_some()) {
            let chances = paths.map(|path| mob.take(&path).unwrap_or(USUAL_DROP_CHANCE.into())).collect();
            mob.put(list, Value::List(chances));
        }
    }
}

fn equipment(mob: &mut Tags, step: &mut VersionStep) {
    step.rename(mob, &[("body_armor_item", "equipment.body")]);
    for (list, _, slots) in EQUIPMENT {
        let paths = slots.iter().map(|slot| format!("equipment.{slot}"));
        if step.is_up {
            let stacks = paths.zip(mob.take_each(list).unwrap_or_default());
            stacks
                .filter(|(_, stack)| stack.contains_key("id"))
                .for_each(|(path, stack)| mob.put(&path, Value::Compound(stack)));
        } else if paths.clone().any(|path| mob.at(&path).is_some()) {
            let stacks = Vec::from_iter(paths.map(|path| mob.take_compound(&path).unwrap_or_default()));
            mob.put_each(list, stacks);
        }
    }
    // These had a flag for their saddle, and the others an item.
    let has_flag = matches!(mob.id(), "pig" | "strider");
    if !has_flag {
        step.rename(mob, &[("SaddleItem", "equipment.saddle")]);
    } else if !step.is_up {
        let is_saddled = mob.take("equipment.saddle").is_some();
        mob.put("Saddle", is_saddled);
    } else if mob.take_int("Saddle") == Some(1) {
        mob.put("equipment.saddle.id", "minecraft:saddle");
    }
}

fn fall_distance(entity: &mut Tags, step: &mut VersionStep) {
    step.rename(entity, &[("FallDistance", "fall_distance")]);
    retype(entity, "FallDistance", |distance| distance as f32);
    retype(entity, "fall_distance", |distance| distance);
}
