//! Tooltips in text that show an item or an entity.
//!
//! What is shown was a `value` in the syntax of commands, from 1.16 its `contents`, and since 1.21.5 lies beside the
//! `action`. It is respelled as any item is.

use fastnbt::Value;
use serde_json::{Map, Value as Json, json};

use super::change::{VersionStep, full, short};
use super::respelling::Respelling;
use super::{item, shared, text};
use crate::game::DataVersion;
use crate::game::names::Registry;
use crate::nbt::{Tags, TagsExt, snbt, tags};

type Object = Map<String, Json>;

pub const CONTENTS: DataVersion = DataVersion(2566);
pub const ACTIONS: [&str; 2] = ["show_item", "show_entity"];
/// The bytes of components that are numbers. JSON needs the others as `true` and `false`.
const COUNTING_BYTES: [&str; 2] = ["flight_duration", "amplifier"];

/// `None` if it is damaged.
pub fn respell(mut event: Object, action: &str, step: &mut VersionStep) -> Option<Object> {
    event.remove("action");
    let is_item = action == "show_item";
    let shown = if is_item { item(event, step)? } else { entity(event, step)? };
    let mut event = match shown {
        Json::Object(shown) if step.to.0 >= text::AS_TAGS => shown,
        shown => Object::from_iter([(if step.to < CONTENTS { "value" } else { "contents" }.into(), shown)]),
    };
    event.insert("action".into(), action.into());
    event.sort_keys();
    Some(event)
}

/// The tags in the `value` of `event`.
fn typed_value(event: &Object) -> Option<Tags> {
    snbt::parse(&text::plain(&event.get("value")?.to_string()))
}

fn item(mut event: Object, step: &mut VersionStep) -> Option<Json> {
    let mut stack = match event.remove("contents") {
        Some(Json::String(id)) => tags([("id", id.into())]),
        Some(Json::Object(contents)) => stack_of(contents, step.from)?,
        _ if event.contains_key("value") => typed_value(&event)?,
        _ => stack_of(event, step.from)?,
    };
    // Nobody can point at a tooltip in a tooltip, and they could nest without end.
    if ACTIONS.iter().any(|action| snbt::print(&Value::Compound(stack.clone())).contains(action)) {
        step.lose("a tooltip inside a tooltip");
        stack.retain(|key, _| key != "tag" && key != "components");
    }
    let has_count = stack.contains_key("count") || stack.contains_key("Count");
    Respelling { from: step.from, to: step.to, losses: step.losses }.item(&mut stack);
    if step.to < CONTENTS {
        stack.entry("Count".into()).or_insert(1_i8.into());
        return Some(snbt::print(&Value::Compound(stack)).into());
    }
    let mut shown = Object::new();
    shown.extend(stack.get("components").map(|components| ("components".into(), data_as_json(components, ""))));
    shown.extend(stack.int("count").or(stack.int("Count")).filter(|_| has_count).map(|n| ("count".into(), n.into())));
    shown.insert("id".into(), stack.text("id")?.into());
    shown.extend(stack.get("tag").map(|tag| ("tag".into(), snbt::print(tag).into())));
    Some(shown.into())
}

fn stack_of(shown: Object, version: DataVersion) -> Option<Tags> {
    let mut stack = Tags::from_iter(shown.into_iter().map(|(key, json)| (key, data_as_tag(json))));
    if let Some(tag) = stack.take_text("tag") {
        stack.put("tag", Value::Compound(snbt::parse(&tag)?));
    }
    if version.0 < item::COMPONENTS {
        let count = stack.take_int("count");
        stack.put_some("Count", count.map(|count| count as i8));
    }
    Some(stack)
}

fn entity(mut event: Object, step: &mut VersionStep) -> Option<Json> {
    let mut shown = match event.remove("contents") {
        Some(Json::Object(contents)) => contents,
        _ if event.contains_key("value") => {
            let typed = typed_value(&event)?;
            let name = typed.text("name").and_then(|name| serde_json::from_str(&text::lenient(name)).ok());
            let ids = ["type", "id"].map(|key| Some((key.into(), typed.text(key)?.into())));
            ids.into_iter().flatten().chain(name.map(|name| ("name".into(), name))).collect()
        }
        _ => event,
    };
    let keys = |version: DataVersion| if version.0 < text::AS_TAGS { ["type", "id"] } else { ["id", "uuid"] };
    let [kind, uuid] = keys(step.from).map(|key| shown.remove(key));
    let kind = renamed_entity(kind?.as_str()?, step);
    // Every version reads a UUID as text.
    let uuid = shared::uuid_text(shared::uuid(&data_as_tag(uuid?))?);
    if step.to < CONTENTS {
        let mut typed = tags([("type", kind.into()), ("id", uuid.into())]);
        typed.put_some("name", shown.get("name").map(Json::to_string));
        return Some(snbt::print(&Value::Compound(typed)).into());
    }
    shown.extend(keys(step.to).map(String::from).into_iter().zip([json!(kind), json!(uuid)]));
    shown.sort_keys();
    Some(shown.into())
}

fn renamed_entity(id: &str, step: &mut VersionStep) -> String {
    if short(id).contains(':') {
        return id.into();
    }
    let respelled = Registry::Entity.respell(short(id), step.from, step.to);
    if respelled.is_none() {
        step.losses.missing.add(&full(id), 1);
    }
    full(respelled.unwrap_or(id))
}

/// An item's components, which unlike text hold fractions, flags and plain lists.
pub fn data_as_tag(json: Json) -> Value {
    match json {
        Json::Null => Value::Compound(Tags::new()),
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => i32::try_from(whole).map_or(Value::Long(whole), Value::Int),
            None => Value::Double(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => {
            let has_fraction = items.iter().any(Json::is_f64);
            let item =
                |json: Json| json.as_f64().filter(|_| has_fraction).map_or_else(|| data_as_tag(json), Value::Double);
            Value::List(items.into_iter().map(item).collect())
        }
        Json::Object(entries) => {
            Value::Compound(entries.into_iter().map(|(key, json)| (key, data_as_tag(json))).collect())
        }
    }
}

/// The reverse, for the `value` under `key`.
pub fn data_as_json(value: &Value, key: &str) -> Json {
    match value {
        Value::Byte(flag @ (0 | 1)) if !COUNTING_BYTES.contains(&key) => (*flag == 1).into(),
        Value::Float(_) | Value::Double(_) => value.as_f64().into(),
        Value::String(text) => text.as_str().into(),
        Value::ByteArray(numbers) => numbers.iter().copied().collect(),
        Value::IntArray(numbers) => numbers.iter().copied().collect(),
        Value::LongArray(numbers) => numbers.iter().copied().collect(),
        Value::List(items) => items.iter().map(|item| data_as_json(item, "")).collect(),
        Value::Compound(entries) => {
            let mut object =
                Object::from_iter(entries.iter().map(|(key, value)| (key.clone(), data_as_json(value, key))));
            object.sort_keys();
            object.into()
        }
        whole => whole.as_i64().into(),
    }
}
