//! Text with its styles: plain before 1.8 or 1.13, then JSON in a string, and tags since 1.21.5.

use fastnbt::Value;
use serde_json::{Map, Value as Json, json};

use super::change::VersionStep;
use super::tooltip;
use crate::nbt::{TagsExt, tags};

pub const AS_TAGS: i32 = 4290;

const FLAGS: [&str; 6] = ["bold", "italic", "underlined", "strikethrough", "obfuscated", "interpret"];
/// What a click's `value` is now called, by its action.
const CLICK_KEYS: [(&str, &str); 5] = [
    ("open_url", "url"),
    ("open_file", "path"),
    ("run_command", "command"),
    ("suggest_command", "command"),
    ("change_page", "page"),
];

/// The JSON that shows `text` as it is.
pub fn literal(text: &str) -> String {
    json!({ "text": text }).to_string()
}

/// The JSON for old text, which may be JSON already.
pub fn lenient(text: &str) -> String {
    match serde_json::from_str(text) {
        Ok(Json::Object(_) | Json::String(_)) => text.into(),
        Ok(Json::Null) => literal(""),
        _ => literal(text),
    }
}

/// The words of JSON text, without its styles.
pub fn plain(text: &str) -> String {
    fn words(json: &Json) -> String {
        match json {
            Json::String(text) => text.clone(),
            Json::Array(parts) => parts.iter().map(words).collect(),
            Json::Object(part) => {
                ["text", "translate", "extra"].iter().filter_map(|&key| part.get(key)).map(words).collect()
            }
            _ => String::new(),
        }
    }
    serde_json::from_str(text).map_or_else(|_| text.into(), |json| words(&json))
}

/// Applies `convert` to a string, or to each string of a list.
pub fn map_strings(value: Option<&mut Value>, convert: fn(&str) -> String) {
    match value {
        Some(Value::String(text)) => *text = convert(text),
        Some(Value::List(lines)) => lines.iter_mut().for_each(|line| map_strings(Some(line), convert)),
        _ => {}
    }
}

/// Takes one text across [`AS_TAGS`].
pub fn respell(value: &mut Value, step: &mut VersionStep) {
    if !step.is_up {
        let mut json = as_json(value, "");
        respell_events(&mut json, step);
        *value = json.as_str().map_or_else(|| json.to_string(), literal).into();
    } else if let Some(mut json @ (Json::Object(_) | Json::Array(_) | Json::String(_))) =
        value.as_str().and_then(|text| serde_json::from_str(text).ok())
    {
        respell_events(&mut json, step);
        *value = as_tag(json);
    }
}

/// Takes a list of texts across [`AS_TAGS`].
pub fn respell_lines(lines: &mut [Value], step: &mut VersionStep) {
    lines.iter_mut().for_each(|line| respell(line, step));
    make_uniform(lines);
}

/// A list holds one type, so bare strings beside compounds become compounds.
fn make_uniform(parts: &mut [Value]) {
    if parts.iter().any(|part| matches!(part, Value::Compound(_))) {
        for part in parts.iter_mut().filter(|part| !matches!(part, Value::Compound(_))) {
            let key = if part.as_str().is_some() { "text" } else { "" };
            *part = Value::Compound(tags([(key, part.clone())]));
        }
    }
}

fn as_tag(json: Json) -> Value {
    match json {
        Json::String(text) => text.into(),
        Json::Object(part) => match part.get("text") {
            Some(Json::String(text)) if part.len() == 1 => text.as_str().into(),
            _ => Value::Compound(
                part.into_iter().filter_map(|(key, json)| field_as_tag(&key, json).map(|tag| (key, tag))).collect(),
            ),
        },
        // The first part of an array is the parent of the others.
        Json::Array(parts) => {
            let mut parts = parts.into_iter().map(as_tag);
            let mut parent = match parts.next().unwrap_or("".into()) {
                Value::Compound(parent) => parent,
                text => tags([("text", text)]),
            };
            let mut children = parent.take_list("extra").unwrap_or_default();
            children.extend(parts);
            make_uniform(&mut children);
            parent.put_some("extra", (!children.is_empty()).then_some(Value::List(children)));
            Value::Compound(parent)
        }
        other => other.to_string().into(),
    }
}

fn field_as_tag(key: &str, json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        components if key == "components" => tooltip::data_as_tag(components),
        Json::Bool(flag) if key != "text" => flag.into(),
        Json::String(flag) if FLAGS.contains(&key) => (flag == "true").into(),
        Json::Number(number) if key != "text" => (number.as_f64()? as i64 as i32).into(),
        Json::Array(parts) if matches!(key, "extra" | "with") => {
            let mut parts = Vec::from_iter(parts.into_iter().map(as_tag));
            make_uniform(&mut parts);
            // The game refuses an empty `extra`.
            (!parts.is_empty()).then_some(Value::List(parts))?
        }
        other => as_tag(other),
    })
}

fn as_json(value: &Value, key: &str) -> Json {
    match value {
        components if key == "components" => tooltip::data_as_json(components, key),
        Value::String(text) => text.as_str().into(),
        // The game wraps the odd ones out in a list of mixed types.
        Value::Compound(part) if let Some(wrapped) = part.get("") => as_json(wrapped, key),
        Value::Compound(part) => {
            Json::Object(part.iter().map(|(key, value)| (key.clone(), as_json(value, key))).collect())
        }
        Value::List(parts) => parts.iter().map(|part| as_json(part, "")).collect(),
        Value::IntArray(ints) => ints.iter().copied().collect(),
        number if FLAGS.contains(&key) => (number.as_i64() != Some(0)).into(),
        number => number.as_i64().into(),
    }
}

fn respell_events(json: &mut Json, step: &mut VersionStep) {
    match json {
        Json::Array(parts) => parts.iter_mut().for_each(|part| respell_events(part, step)),
        Json::Object(part) => {
            // An item in a tooltip is respelled whole.
            part.iter_mut().filter(|(key, _)| *key != "components").for_each(|(_, child)| respell_events(child, step));
            respell_event(part, ["clickEvent", "click_event"], step);
            respell_event(part, ["hoverEvent", "hover_event"], step);
            // The same text gives the same bytes, whatever order its tags came in.
            part.sort_keys();
        }
        _ => {}
    }
}

fn respell_event(part: &mut Map<String, Json>, [old, new]: [&str; 2], step: &mut VersionStep) {
    let (from, to) = step.order(old, new);
    let Some(Json::Object(mut event)) = part.remove(from) else { return };
    let action = event.get("action").and_then(Json::as_str).unwrap_or_default().to_owned();
    let keys = match action.as_str() {
        "show_item" | "show_entity" => {
            let Some(event) = tooltip::respell(event, &action, step) else {
                return step.lose(&format!("the action {action} in text"));
            };
            return drop(part.insert(to.into(), Json::Object(event)));
        }
        "show_text" if step.to < tooltip::CONTENTS => ("value", "value"),
        "show_text" => ("contents", "value"),
        "copy_to_clipboard" => ("value", "value"),
        _ if let Some(&(_, key)) = CLICK_KEYS.iter().find(|(listed, _)| *listed == action) => ("value", key),
        _ => return step.lose(&format!("the action {action} in text")),
    };
    let (from_key, to_key) = step.order(keys.0, keys.1);
    if let Some(value) = event.remove(from_key) {
        let value = match value {
            Json::String(page) if to_key == "page" => page.parse().unwrap_or(1).into(),
            Json::Number(page) => page.to_string().into(),
            other => other,
        };
        event.insert(to_key.into(), value);
    }
    event.sort_keys();
    part.insert(to.into(), Json::Object(event));
}
