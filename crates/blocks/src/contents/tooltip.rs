//! Tooltips in text that show an item or an entity. 1.21.5 moved their `contents` up beside their `action`.

use serde_json::{Map, Value as Json, json};

use super::change::{VersionStep, full, short};
use crate::game::DataVersion;
use crate::game::names::Registry;

type Object = Map<String, Json>;

/// Before 1.16, a tooltip had no `contents`, but a `value` in the syntax of commands.
pub const CONTENTS: DataVersion = DataVersion(2566);

/// `None` if either version has it in the syntax of commands.
pub fn respell(mut event: Object, action: &str, step: &mut VersionStep) -> Option<Object> {
    event.remove("action");
    let mut shown = match event.remove("contents") {
        Some(Json::Object(contents)) => contents,
        Some(id @ Json::String(_)) => Object::from_iter([("id".into(), id)]),
        _ if step.is_up || step.to < CONTENTS => return None,
        _ => event,
    };
    if action == "show_item" {
        item(&mut shown, step);
    } else {
        shown = entity(shown, step)?;
    }
    shown.sort_keys();
    let mut event = if step.is_up { shown } else { Object::from_iter([("contents".into(), shown.into())]) };
    event.insert("action".into(), action.into());
    Some(event)
}

fn renamed(id: &Json, registry: Registry, step: &mut VersionStep) -> Json {
    let Some(name) = id.as_str().map(short).filter(|name| !name.contains(':')) else { return id.clone() };
    let respelled = registry.respell(name, step.from, step.to).map(full);
    if respelled.is_none() {
        step.losses.missing.add(&full(name), 1);
    }
    respelled.map_or_else(|| id.clone(), Json::from)
}

fn entity(mut shown: Object, step: &mut VersionStep) -> Option<Object> {
    let ([from_kind, from_uuid], [to_kind, to_uuid]) = step.order(["type", "id"], ["id", "uuid"]);
    let kind = renamed(&shown.remove(from_kind)?, Registry::Entity, step);
    // Every version reads a UUID as text.
    let uuid = match shown.remove(from_uuid)? {
        Json::Array(ints) if ints.len() == 4 => {
            let hex = String::from_iter(ints.iter().map(|int| format!("{:08x}", int.as_i64().unwrap_or(0) as u32)));
            [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &hex[group]).join("-").into()
        }
        text => text,
    };
    shown.extend([(to_kind.into(), kind), (to_uuid.into(), uuid)]);
    Some(shown)
}

fn item(shown: &mut Object, step: &mut VersionStep) {
    if let Some(id) = shown.get_mut("id") {
        *id = renamed(id, Registry::Item, step);
    }
    if shown.remove("tag").is_some() {
        step.lose("the tags of an item in a tooltip");
    }
    let Some(Json::Object(components)) = shown.remove("components") else { return };
    let mut kept = Object::new();
    for (name, value) in components {
        match component(short(&name), value, step) {
            Some(value) => drop(kept.insert(full(&name), value)),
            None => step.lose(&format!("the item component {} in a tooltip", short(&name))),
        }
    }
    kept.sort_keys();
    if !kept.is_empty() {
        shown.insert("components".into(), kept.into());
    }
}

fn component(name: &str, value: Json, step: &VersionStep) -> Option<Json> {
    // An item's text was JSON in a string, even inside JSON.
    let text = |text: &Json| {
        if step.is_up { serde_json::from_str(text.as_str()?).ok() } else { Some(Json::from(text.to_string())) }
    };
    match name {
        _ if step.to < DataVersion::V1_20_5 => None,
        "custom_name" | "item_name" => text(&value),
        "lore" => value.as_array()?.iter().map(text).collect(),
        "enchantments" | "stored_enchantments" if !step.is_up => Some(json!({ "levels": value })),
        "enchantments" | "stored_enchantments" if value.get("show_in_tooltip").is_none_or(|shown| *shown == true) => {
            Some(value.get("levels").unwrap_or(&value).clone())
        }
        "damage" | "max_damage" | "max_stack_size" | "rarity" | "repair_cost" => Some(value),
        _ => None,
    }
}
