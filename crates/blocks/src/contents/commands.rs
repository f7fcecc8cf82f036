//! Commands in command blocks and in text. Only the names in them are rewritten, so those that may stop working are named.

use fastnbt::Value;
use serde_json::Value as Json;

use super::change::short;
use crate::counts::NameCounts;
use crate::game::DataVersion;
use crate::nbt::{Tags, TagsExt};

/// The releases that changed how commands spell items, text and other data.
const NEW_SPELLINGS: [DataVersion; 2] = [DataVersion::V1_20_5, DataVersion::V1_21_5];
/// The commands whose arguments have changed, each with the release that changed them.
const NEW_GRAMMARS: [(&str, DataVersion); 6] = [
    ("replaceitem", DataVersion(2724)),
    ("item", DataVersion(2724)),
    ("locate", DataVersion(3105)),
    ("locatebiome", DataVersion(3105)),
    ("attribute", DataVersion(4080)),
    ("worldborder", DataVersion(4671)),
];

/// Names the commands in `tags` that `to` may spell otherwise than `from` does.
pub fn name_outdated(tags: &Tags, from: DataVersion, to: DataVersion, names: &mut NameCounts) {
    if from < DataVersion::FLATTENING {
        return name(tags, " from before 1.13", |_| true, names);
    }
    let crosses = |release: DataVersion| (from < release) != (to < release);
    let is_affected = |command: &str| {
        let run = command.rsplit_once(" run ").map_or(command, |(_, run)| run);
        let verb = run.split_whitespace().next().map(short);
        NEW_SPELLINGS.into_iter().any(crosses) && has_data(command)
            || NEW_GRAMMARS.into_iter().any(|(changed, release)| crosses(release) && verb == Some(changed))
    };
    if from != to {
        name(tags, "", is_affected, names);
    }
}

pub fn name_bedrocks(tags: &Tags, names: &mut NameCounts) {
    name(tags, " from Bedrock", |_| true, names);
}

/// Names the commands in `tags` that a turn or a mirror would have to change.
pub fn name_unturned(tags: &Tags, names: &mut NameCounts) {
    name(tags, "", has_place, names);
}

fn name(tags: &Tags, origin: &str, is_affected: impl Fn(&str) -> bool, names: &mut NameCounts) {
    in_tags(tags, &mut |command| {
        let command = command.trim().trim_start_matches('/');
        let Some(verb) = command.split_whitespace().next().map(short) else { return };
        let is_chat = matches!(verb, "say" | "me") && !command.contains('[');
        if !is_chat && is_affected(command) {
            names.add(&format!("the command /{verb}{origin}"), 1);
        }
    });
}

fn in_tags(tags: &Tags, visit: &mut dyn FnMut(&str)) {
    let clicked = tags.text("command").filter(|_| tags.text("action") == Some("run_command"));
    tags.text("Command").or(clicked).into_iter().for_each(&mut *visit);
    tags.iter().filter(|(key, _)| *key != "Command").for_each(|(_, value)| in_value(value, visit));
}

fn in_value(value: &Value, visit: &mut dyn FnMut(&str)) {
    match value {
        Value::Compound(tags) => in_tags(tags, visit),
        Value::List(values) => values.iter().for_each(|value| in_value(value, visit)),
        Value::String(text) if text.contains("run_command") => {
            in_json(&serde_json::from_str(text).unwrap_or_default(), visit)
        }
        _ => {}
    }
}

fn in_json(json: &Json, visit: &mut dyn FnMut(&str)) {
    match json {
        Json::Object(_) if json["action"] == "run_command" => json["value"].as_str().into_iter().for_each(visit),
        Json::Object(part) => part.values().for_each(|child| in_json(child, visit)),
        Json::Array(parts) => parts.iter().for_each(|child| in_json(child, visit)),
        _ => {}
    }
}

fn has_word(command: &str, wanted: &[&str]) -> bool {
    command.split_whitespace().any(|word| wanted.contains(&short(word)))
}

/// Whether it holds tags, text, an item's components or a particle.
fn has_data(command: &str) -> bool {
    let has_brackets = command.split_whitespace().any(|word| word.contains('[') && !word.starts_with('@'));
    command.contains('{')
        || has_word(command, &["particle"])
        || has_brackets && has_word(command, &["give", "clear", "item", "items"])
}

/// Whether it holds a direction, or coordinates other than straight up or down from where it runs.
fn has_place(command: &str) -> bool {
    const KEYS: [&str; 10] = ["[x=", ",x=", "[z=", ",z=", "dx=", "dz=", "facing=", "axis=", "y_rotation=", "Rotation:"];
    // Bedrock needs no spaces in `~~1~`.
    let spaced = command.replace('~', " ~").replace('^', " ^");
    let words = Vec::from_iter(spaced.split_whitespace());
    let is_number = |word: &str| word.starts_with(['~', '^']) || word.parse::<f64>().is_ok();
    let is_here = |word: &str| matches!(word, "~" | "~0" | "^" | "^0");
    let is_aside = |run: &[&str]| run.as_chunks::<3>().0.iter().any(|[x, _, z]| !is_here(x) || !is_here(z));
    KEYS.iter().any(|key| command.contains(key))
        || has_word(command, &["spreadplayers", "forceload", "rotate", "rotated"])
        || !has_word(command, &["times"]) && words.split(|word| !is_number(word)).any(is_aside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_point_somewhere_are_spoilt_by_a_turn() {
        for command in ["tp @p 10 64 -3", "setblock ~2 ~ ~ stone", "tp @s ~~~1", "kill @e[dx=3]", "tp @s ^ ^ ^1"] {
            assert!(has_place(command), "{command}");
        }
        for command in ["fill ~ ~1 ~ ~ ~3 ~ air", "effect give @p speed 10 1", "title @a times 10 70 20"] {
            assert!(!has_place(command), "{command}");
        }
    }

    #[test]
    fn only_commands_with_data_are_spoilt_by_a_new_spelling() {
        for command in ["give @p bow{Damage:1}", "give @p bow[damage=1]", "particle dust 1 0 0 1"] {
            assert!(has_data(command), "{command}");
        }
        for command in ["give @p[tag=a] bow", "setblock ~ ~ ~ oak_log[axis=x]", "time set day"] {
            assert!(!has_data(command), "{command}");
        }
    }
}
