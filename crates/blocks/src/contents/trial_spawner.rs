//! The settings of the trial chambers' spawners, which Bedrock, and Java Edition since 1.21.2, know by name.

use fastnbt::Value;

use super::change::{VersionStep, full, short};
use crate::nbt::{Tags, TagsExt, tags};

pub const NAMED_CONFIGS: i32 = 4061;
pub const CONFIG_KEYS: [&str; 2] = ["normal_config", "ominous_config"];

/// Every version reads settings that are spelled out, so only the way down changes anything.
pub fn respell(spawner: &mut Tags, step: &mut VersionStep) {
    if step.is_up {
        return;
    }
    for key in CONFIG_KEYS {
        let Some(name) = spawner.text(key).map(String::from) else { continue };
        spawner.take(key);
        match config(&name) {
            Some(config) => spawner.put(key, Value::Compound(config)),
            None => step.lose(&format!("the trial spawner's settings {name}")),
        }
    }
}

/// For a name such as `minecraft:trial_chamber/melee/husk/ominous`.
pub fn config(name: &str) -> Option<Tags> {
    let (kind, mode) = short(name).strip_prefix("trial_chamber/")?.rsplit_once('/')?;
    let (class, mob) = kind.split_once('/').unwrap_or((kind, kind));
    let is_ominous = mode == "ominous";
    let armoury = match mob {
        "husk" | "zombie" | "baby_zombie" => Some("melee"),
        "skeleton" | "stray" | "poison_skeleton" => Some("ranged"),
        "breeze" | "spider" | "cave_spider" | "silverfish" | "slime" => None,
        _ => return None,
    };
    // When it is ominous, mobs that cannot be armed come in greater numbers.
    let (at_once, in_all) = match mob {
        "breeze" if is_ominous => (2.0, 4.0),
        "breeze" => (1.0, 2.0),
        "baby_zombie" => (2.0, 6.0),
        _ if class == "slow_ranged" => (4.0, 6.0),
        _ if is_ominous && armoury.is_none() => (4.0, 12.0),
        _ => (3.0, 6.0),
    };
    let (more_at_once, ticks) = if class == "slow_ranged" { (2.0, 160) } else { (0.5, 20) };
    let mut config = tags([
        ("simultaneous_mobs", Value::Float(at_once)),
        ("simultaneous_mobs_added_per_player", Value::Float(more_at_once)),
        ("total_mobs", Value::Float(in_all)),
        ("total_mobs_added_per_player", Value::Float(if mob == "breeze" { 1.0 } else { 2.0 })),
        ("ticks_between_spawn", ticks.into()),
    ]);
    let choice = |(id, particular, weight): (&str, Option<(&str, Value)>, i32)| {
        let mut choice = tags([("weight", weight.into())]);
        choice.put("data.entity.id", full(id));
        particular.into_iter().for_each(|(key, value)| choice.put(&format!("data.entity.{key}"), value));
        if let Some(armoury) = armoury.filter(|_| is_ominous) {
            choice.put("data.equipment.loot_table", format!("minecraft:equipment/trial_chamber_{armoury}"));
            choice.put("data.equipment.slot_drop_chances", 0.0_f32);
        }
        choice
    };
    let mobs = match mob {
        "slime" => vec![(mob, Some(("Size", 1.into())), 3), (mob, Some(("Size", 2.into())), 1)],
        "baby_zombie" => vec![("zombie", Some(("IsBaby", true.into())), 1)],
        "poison_skeleton" => vec![("bogged", None, 1)],
        _ => vec![(mob, None, 1)],
    };
    config.put_each("spawn_potentials", mobs.into_iter().map(choice));
    if is_ominous {
        let reward = |(table, weight): (&str, i32)| {
            tags([
                ("data", format!("minecraft:spawners/ominous/trial_chamber/{table}").into()),
                ("weight", weight.into()),
            ])
        };
        config.put_each("loot_tables_to_eject", [("key", 3), ("consumables", 7)].map(reward));
    }
    Some(config)
}
