//! The settings of Bedrock's spawners, trial spawners and vaults.

use fastnbt::Value;

use super::entity::entity_id;
use super::item::item;
use crate::caveat::Losses;
use crate::contents::change::full;
use crate::contents::trial_spawner::{CONFIG_KEYS, config};
use crate::nbt::{Tags, TagsExt, compounds_in, tags};

/// The numbers in a trial spawner's settings, which both editions call the same.
const NUMBERS: [&str; 6] = [
    "spawn_range",
    "total_mobs",
    "simultaneous_mobs",
    "total_mobs_added_per_player",
    "simultaneous_mobs_added_per_player",
    "ticks_between_spawn",
];

/// Java's name for the loot table at `key`, which Bedrock gives as a file.
pub fn loot_table(own: &Tags, key: &str) -> Option<String> {
    let path = own.text(key).filter(|path| !path.is_empty())?;
    Some(full(path.trim_start_matches("loot_tables/").trim_end_matches(".json")))
}

pub fn spawner(own: &Tags, java: &mut Tags) {
    java.put_some("SpawnData.entity.id", own.text("EntityIdentifier").filter(|id| !id.is_empty()).map(entity_id));
    java.put_some("SpawnData", own.get("SpawnData").and_then(|next| spawn_data(compounds_in(next).next()?)));
    put_choices(java, "SpawnPotentials", own.get("SpawnPotentials"));
}

/// Who has fought it, and when, goes by the players and the clock of another world.
pub fn trial_spawner(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    java.put_some("required_player_range", own.int("required_player_range"));
    java.put_some("spawn_data", own.get("spawn_data").and_then(|next| spawn_data(compounds_in(next).next()?)));
    for key in CONFIG_KEYS {
        let settings = match own.get(key) {
            Some(Value::Compound(settings)) => {
                java.put_some("target_cooldown_length", settings.int("target_cooldown_length"));
                Some(trial_settings(settings))
            }
            Some(Value::String(name)) if !name.is_empty() => config(name).or_else(|| {
                losses.dropped.add(&format!("the trial spawner's settings {name}, which are not in the file"), 1);
                None
            }),
            _ => None,
        };
        java.put_some(key, settings.map(Value::Compound));
    }
}

pub fn vault(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    let Some(Value::Compound(settings)) = own.get("config") else { return };
    for key in ["loot_table", "override_loot_table_to_display"] {
        java.put_some(&format!("config.{key}"), loot_table(settings, key));
    }
    for key in ["activation_range", "deactivation_range"] {
        java.put_some(&format!("config.{key}"), settings.get(key).and_then(Value::as_f64));
    }
    let key = settings.get("key_item").and_then(|stack| item(compounds_in(stack).next()?, losses));
    java.put_some("config.key_item", key.map(Value::Compound));
}

fn trial_settings(own: &Tags) -> Tags {
    let mut java = Tags::new();
    NUMBERS.into_iter().for_each(|key| java.put_some(key, own.get(key).cloned()));
    put_choices(&mut java, "spawn_potentials", own.get("spawn_potentials"));
    java.put_some("items_to_drop_when_ominous", loot_table(own, "items_to_drop_when_ominous"));
    if let Some(rewards) = own.get("loot_tables_to_eject") {
        let reward = |own: &Tags| {
            Some(tags([("data", loot_table(own, "data")?.into()), ("weight", own.int("weight").unwrap_or(1).into())]))
        };
        java.put_each("loot_tables_to_eject", compounds_in(rewards).filter_map(reward));
    }
    java
}

fn spawn_data(own: &Tags) -> Option<Value> {
    let mut java = Tags::new();
    java.put("entity.id", entity_id(own.text("TypeId").filter(|id| !id.is_empty())?));
    java.put_some("entity.IsBaby", own.is_set("IsBaby").then_some(true));
    java.put_some("equipment.loot_table", loot_table(own, "equipment_loot_table"));
    Some(Value::Compound(java))
}

fn put_choices(java: &mut Tags, key: &str, choices: Option<&Value>) {
    let choice =
        |own: &Tags| Some(tags([("data", spawn_data(own)?), ("weight", own.int("Weight").unwrap_or(1).into())]));
    let choices = Vec::from_iter(choices.into_iter().flat_map(compounds_in).filter_map(choice));
    if !choices.is_empty() {
        java.put_each(key, choices);
    }
}
