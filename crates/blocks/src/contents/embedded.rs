//! Respelling the commands and tooltips that may lie anywhere in a record: in a command block, a sign, a book or a name.

use fastnbt::Value;
use serde_json::Value as Json;

use super::change::VersionStep;
use super::{command_names, text, tooltip};
use crate::nbt::{Tags, TagsExt};

const COMMAND_ACTIONS: [&str; 2] = ["run_command", "suggest_command"];

pub fn respell(tags: &mut Tags, step: &mut VersionStep) {
    let action = tags.text("action").unwrap_or_default().to_owned();
    if tooltip::ACTIONS.contains(&action.as_str()) {
        if has_own_tooltips(step) {
            let mut event = tooltip::data_as_json(&Value::Compound(tags.clone()), "");
            respell_tooltip(&mut event, &action, step);
            if let Value::Compound(respelled) = tooltip::data_as_tag(event) {
                *tags = respelled;
            }
        }
        return;
    }
    let command_key = if COMMAND_ACTIONS.contains(&action.as_str()) { "command" } else { "Command" };
    for (key, value) in tags {
        match value {
            Value::String(command) if key == command_key => *command = command_names::respell(command, step),
            _ => in_value(value, step),
        }
    }
}

/// Where text changes between JSON and tags, its tooltips are respelled with it.
fn has_own_tooltips(step: &VersionStep) -> bool {
    (step.from.0 < text::AS_TAGS) == (step.to.0 < text::AS_TAGS)
}

fn in_value(value: &mut Value, step: &mut VersionStep) {
    match value {
        Value::Compound(tags) => respell(tags, step),
        Value::List(values) => values.iter_mut().for_each(|value| in_value(value, step)),
        Value::String(text) if text.contains("\"action\"") => {
            let Ok(before) = serde_json::from_str::<Json>(text) else { return };
            let mut after = before.clone();
            in_json(&mut after, step);
            if after != before {
                *text = after.to_string();
            }
        }
        _ => {}
    }
}

fn in_json(json: &mut Json, step: &mut VersionStep) {
    let action = json["action"].as_str().unwrap_or_default().to_owned();
    let is_tooltip = tooltip::ACTIONS.contains(&action.as_str());
    match json {
        _ if is_tooltip && has_own_tooltips(step) => respell_tooltip(json, &action, step),
        _ if is_tooltip => {}
        Json::Object(event) if COMMAND_ACTIONS.contains(&action.as_str()) => {
            if let Some(Json::String(command)) = event.get_mut("value") {
                *command = command_names::respell(command, step);
            }
        }
        Json::Object(part) => part.values_mut().for_each(|child| in_json(child, step)),
        Json::Array(parts) => parts.iter_mut().for_each(|child| in_json(child, step)),
        _ => {}
    }
}

fn respell_tooltip(event: &mut Json, action: &str, step: &mut VersionStep) {
    match event.as_object().cloned().and_then(|own| tooltip::respell(own, action, step)) {
        Some(respelled) => *event = respelled.into(),
        None => step.losses.missing.add("a tooltip that cannot be read", 1),
    }
}
