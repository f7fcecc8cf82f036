//! Changes to what items, entities and block entities can all hold: UUIDs, profiles, effects, attributes and locks.

use fastnbt::Value;

use super::change::{VersionStep, camel_case, retype, short, snake_case};
use super::text;
use crate::nbt::{Tags, TagsExt, compounds_in, int_array, numbers, tags};

/// From 1.
pub const EFFECTS: &str = "speed slowness haste mining_fatigue strength instant_health instant_damage jump_boost nausea \
    regeneration resistance fire_resistance water_breathing invisibility blindness night_vision hunger weakness poison wither \
    health_boost absorption saturation glowing levitation luck unluck slow_falling conduit_power dolphins_grace bad_omen \
    hero_of_the_village darkness";
const SIDES_OF_POT: [&str; 4] = ["back", "left", "right", "front"];

pub fn uuid(value: &Value) -> Option<u128> {
    match value {
        Value::String(text) => u128::from_str_radix(&text.replace('-', ""), 16).ok(),
        ints => Some(numbers::<4>(ints)?.iter().fold(0, |uuid, &int| uuid << 32 | u128::from(int as i32 as u32))),
    }
}

pub fn uuid_ints(uuid: u128) -> Value {
    int_array([96, 64, 32, 0].map(|shift| (uuid >> shift) as i64))
}

pub fn uuid_text(uuid: u128) -> String {
    let hex = format!("{uuid:032x}");
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &hex[group]).join("-")
}

/// A UUID that was text at `old` is four ints at `new`.
pub fn uuid_from_text(tags: &mut Tags, [old, new]: [&str; 2], step: &VersionStep) {
    let (from, to) = step.order(old, new);
    if let Some(uuid) = tags.at(from).and_then(uuid) {
        tags.take(from);
        tags.put(to, if step.is_up { uuid_ints(uuid) } else { uuid_text(uuid).into() });
    }
}

/// `UUIDMost` and `UUIDLeast` are `UUID`.
pub fn uuid_from_longs(tags: &mut Tags, step: &VersionStep) {
    if step.is_up {
        if let [Some(most), Some(least)] = ["UUIDMost", "UUIDLeast"].map(|key| tags.take(key)?.as_i64()) {
            tags.put("UUID", uuid_ints(u128::from(most as u64) << 64 | u128::from(least as u64)));
        }
    } else if let Some(uuid) = tags.take("UUID").as_ref().and_then(uuid) {
        tags.put("UUIDMost", (uuid >> 64) as i64);
        tags.put("UUIDLeast", uuid as i64);
    }
}

/// A head's `SkullOwner` as its `profile`, or the reverse.
pub fn profile(owner: Value, step: &mut VersionStep) -> Value {
    const KEYS: [(&str, &str); 2] = [("Value", "value"), ("Signature", "signature")];
    let mut owner = match owner {
        Value::Compound(owner) => owner,
        name => tags([(step.order("Name", "name").0, name)]),
    };
    step.rename(&mut owner, &[("Name", "name"), ("Id", "id")]);
    if step.is_up {
        // The game now refuses a whole head for a name that no player could have.
        owner.retain(|key, name| key != "name" || name.as_str().is_some_and(is_player_name));
        let mut by_name = Vec::from_iter(owner.take_compound("Properties").unwrap_or_default());
        by_name.sort_by(|a, b| a.0.cmp(&b.0));
        let mut properties = Vec::new();
        for (name, values) in &by_name {
            for mut property in compounds_in(values).cloned() {
                step.rename(&mut property, &KEYS);
                property.put("name", name.as_str());
                properties.push(property);
            }
        }
        if !properties.is_empty() {
            owner.put_each("properties", properties);
        }
    } else {
        let mut by_name = Tags::new();
        for mut property in owner.take_each("properties").unwrap_or_default() {
            step.rename(&mut property, &KEYS);
            let name = property.take_text("name").unwrap_or_default();
            if let Value::List(values) = by_name.entry(name).or_insert(Value::List(Vec::new())) {
                values.push(Value::Compound(property));
            }
        }
        owner.put_some("Properties", (!by_name.is_empty()).then_some(Value::Compound(by_name)));
        if owner.take("texture").is_some() {
            step.lose("the texture of a head from a resource pack");
        }
    }
    Value::Compound(owner)
}

fn is_player_name(name: &str) -> bool {
    name.len() <= 16 && name.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The list of effects at `old` has names in place of numbers at `new`.
pub fn named_effects(tags: &mut Tags, [old, new]: [&str; 2], step: &mut VersionStep) {
    step.rename(tags, &[(old, new)]);
    for effect in tags.each_mut(step.order(old, new).1) {
        step.name_number(effect, ["Id", "id"], EFFECTS, 1);
        let keys = [
            ("Amplifier", "amplifier"),
            ("Duration", "duration"),
            ("Ambient", "ambient"),
            ("ShowParticles", "show_particles"),
            ("ShowIcon", "show_icon"),
        ];
        step.rename(effect, &keys);
    }
}

/// `generic.maxHealth` is `minecraft:generic.max_health`.
pub fn attribute_in_snake_case(tags: &mut Tags, key: &str, step: &VersionStep) {
    let Some(Value::String(name)) = tags.get_mut(key) else { return };
    if step.is_up && !name.contains(':') {
        *name = format!("minecraft:{}", snake_case(name));
    } else if !step.is_up {
        *name = camel_case(short(name));
    }
}

/// `generic.max_health` is `max_health`.
pub fn attribute_without_group(tags: &mut Tags, key: &str, step: &VersionStep) {
    const OF_PLAYERS: &str = "block_break_speed block_interaction_range entity_interaction_range mining_efficiency \
        sneaking_speed submerged_mining_speed sweeping_damage_ratio";
    let Some(Value::String(name)) = tags.get_mut(key).filter(|name| !short(name.as_str().unwrap_or(":")).contains(':'))
    else {
        return;
    };
    let bare = short(name).rsplit('.').next().unwrap_or_default();
    let group = match bare {
        _ if step.is_up => "",
        "spawn_reinforcements" => "zombie.",
        _ if OF_PLAYERS.split_whitespace().any(|listed| listed == bare) => "player.",
        _ => "generic.",
    };
    *name = format!("minecraft:{group}{bare}");
}

/// An attribute's modifier has its operation by name, and its keys in lower case.
pub fn modifier_in_lower_case(modifier: &mut Tags, step: &mut VersionStep) {
    const OPERATIONS: [&str; 3] = ["add_value", "add_multiplied_base", "add_multiplied_total"];
    step.rename(modifier, &[("Name", "name"), ("UUID", "uuid"), ("Amount", "amount")]);
    if step.is_up {
        let operation = modifier.take_int("Operation").and_then(|number| OPERATIONS.get(number as usize));
        modifier.put("operation", *operation.unwrap_or(&OPERATIONS[0]));
        modifier.entry("name".into()).or_insert("".into());
        retype(modifier, "amount", |amount| amount);
    } else {
        let operation = modifier.take_text("operation").unwrap_or_default();
        modifier.put("Operation", OPERATIONS.iter().position(|&name| name == operation).unwrap_or(0) as i32);
    }
}

/// An attribute's modifier has an id in place of a name and a UUID.
pub fn modifier_with_id(modifier: &mut Tags, step: &VersionStep) {
    if step.is_up {
        let Some(uuid) = modifier.take("uuid").as_ref().and_then(uuid) else { return };
        modifier.take("name");
        modifier.put("id", format!("minecraft:{}", uuid_text(uuid)));
    } else if let Some(id) = modifier.take_text("id") {
        // Any UUID will do that differs between ids.
        let made_up = || id.bytes().fold(0_u128, |hash, byte| hash.wrapping_mul(0x100_0000_01b3) ^ u128::from(byte));
        modifier.put("uuid", uuid_ints(uuid(&short(&id).into()).unwrap_or_else(made_up)));
        modifier.put("name", id);
    }
}

/// The name of a lock's key at `old` is a test of the key's components at `new`.
pub fn lock_as_test(tags: &mut Tags, [old, new]: [&str; 2], step: &mut VersionStep) {
    let name_path = format!("{new}.components.minecraft:custom_name");
    if step.is_up {
        if let Some(name) = tags.text(old).map(String::from) {
            tags.take(old);
            tags.put_some(&name_path, (!name.is_empty()).then(|| serde_json::Value::from(name).to_string()));
        }
    } else {
        let name = tags.take_text(&name_path);
        if tags.take(new).is_some() {
            step.lose("a lock that tests more than a name");
        }
        tags.put_some(old, name.map(|name| text::plain(&name)));
    }
}

/// The name in a lock's test is text like any other.
pub fn lock_text(tags: &mut Tags, step: &mut VersionStep) {
    if let Some(name) = tags.at_mut("lock.components.minecraft:custom_name") {
        text::respell(name, step);
    }
}

/// A decorated pot's list of sherds is an item for each side.
pub fn sherds_as_items(tags: &mut Tags, key: &str, step: &VersionStep) {
    const PLAIN: &str = "minecraft:brick";
    match tags.get(key) {
        Some(Value::List(ids)) if step.is_up => {
            let ids = ids.clone().into_iter().chain(std::iter::repeat(PLAIN.into()));
            SIDES_OF_POT.iter().zip(ids).for_each(|(side, id)| tags.put(&format!("{key}.{side}.id"), id));
        }
        Some(Value::Compound(sides)) if !step.is_up => {
            let id = |side| sides.text(side).or(sides.text(&format!("{side}.id"))).unwrap_or(PLAIN).into();
            tags.put(key, Value::List(SIDES_OF_POT.map(id).into()));
        }
        _ => {}
    }
}

/// The three ints at `old`, each under its own path, are an array at `new`.
pub fn point_as_array(tags: &mut Tags, old: [&str; 3], new: &str, step: &VersionStep) {
    if step.is_up {
        if let [Some(x), Some(y), Some(z)] = old.map(|path| tags.int(path)) {
            old.iter().for_each(|path| drop(tags.take(path)));
            tags.put(new, int_array([x, y, z].map(i64::from)));
        }
    } else if let Some(point) = tags.at(new).and_then(numbers::<3>) {
        tags.take(new);
        old.iter().zip(point).for_each(|(path, int)| tags.put(path, int as i32));
    }
}

/// As [`point_as_array`], for a compound of `X`, `Y` and `Z`.
pub fn compound_as_array(tags: &mut Tags, [old, new]: [&str; 2], step: &VersionStep) {
    let paths = ["X", "Y", "Z"].map(|axis| format!("{old}.{axis}"));
    point_as_array(tags, paths.each_ref().map(String::as_str), new, step);
}
