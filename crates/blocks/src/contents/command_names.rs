//! The names of blocks, items, entities and game rules in a command, as another version spells them.

use super::change::{VersionStep, camel_case, full, short, snake_case};
use crate::block::BlockState;
use crate::game::names::Registry;
use crate::game::{self, Carryover, DataVersion};

/// From this version, game rules are in snake case.
const RULES_IN_SNAKE_CASE: DataVersion = DataVersion(4658);
/// The rules that got other words then. A `!` marks those that now mean the opposite.
const REWORDED_RULES: &str = "announceAdvancements=show_advancement_messages commandBlocksEnabled=command_blocks_work \
    commandModificationBlockLimit=max_block_modifications disableElytraMovementCheck=!elytra_movement_check \
    disablePlayerMovementCheck=!player_movement_check disableRaids=!raids doDaylightCycle=advance_time \
    doEntityDrops=entity_drops doImmediateRespawn=immediate_respawn doInsomnia=spawn_phantoms \
    doLimitedCrafting=limited_crafting doMobLoot=mob_drops doMobSpawning=spawn_mobs doPatrolSpawning=spawn_patrols \
    doTileDrops=block_drops doTraderSpawning=spawn_wandering_traders doVinesSpread=spread_vines \
    doWardenSpawning=spawn_wardens doWeatherCycle=advance_weather maxCommandChainLength=max_command_sequence_length \
    maxCommandForkCount=max_command_forks minecartMaxSpeed=max_minecart_speed naturalRegeneration=natural_health_regeneration \
    snowAccumulationHeight=max_snow_accumulation_height spawnRadius=respawn_radius spawnerBlocksEnabled=spawner_blocks_work";
/// It took the place of `doFireTick`. Fire is off at 0, and as it always was at its default.
const FIRE_RADIUS: &str = "fire_spread_radius_around_player";
const USUAL_FIRE_RADIUS: &str = "128";
const DROPPED_RULES: [&str; 2] = ["spawnChunkRadius", "allowFireTicksAwayFromPlayer"];

/// Everything else in it stays as it was typed. So does a command from before 1.13, whose grammar is another.
pub fn respell(command: &str, step: &mut VersionStep) -> String {
    if step.from < DataVersion::FLATTENING {
        return command.into();
    }
    let mut words = words(command);
    let mut rest = words.as_mut_slice();
    while verb(rest) == "execute" {
        let end = rest.iter().position(|word| word == "run").map_or(rest.len(), |run| run + 1);
        let (conditions, command) = rest.split_at_mut(end);
        respell_conditions(conditions, step);
        rest = command;
    }
    respell_arguments(rest, step);
    words.join(" ")
}

/// Parted by the spaces that are in no brackets. Joined by spaces, they are the command again.
fn words(command: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut is_escaped = false;
    let parts_words = |letter: char| {
        match (letter, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', Some(_)) => is_escaped = true,
            (_, Some(open)) => quote = quote.filter(|_| letter != open),
            ('"' | '\'', None) if depth > 0 => quote = Some(letter),
            ('[' | '{', None) => depth += 1,
            (']' | '}', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ' ' && depth == 0
    };
    command.split(parts_words).map(String::from).collect()
}

fn verb(words: &[String]) -> &str {
    words.first().map_or("", |word| short(word.trim_start_matches('/')))
}

fn respell_conditions(words: &mut [String], step: &mut VersionStep) {
    for place in 1..words.len() {
        let next = words.get(place + 1).map(String::as_str);
        match (words[place - 1].as_str(), words[place].as_str(), next) {
            ("if" | "unless", "block", _) => block(words.get_mut(place + 4), step),
            ("if" | "unless", "items", Some("block")) => named(words.get_mut(place + 6), Registry::Item, step),
            ("if" | "unless", "items", _) => named(words.get_mut(place + 4), Registry::Item, step),
            ("summon", ..) => named(words.get_mut(place), Registry::Entity, step),
            _ => selector(&mut words[place], step),
        }
    }
}

fn respell_arguments(words: &mut [String], step: &mut VersionStep) {
    words.iter_mut().for_each(|word| selector(word, step));
    let after = |wanted: &str| words.iter().position(|word| word == wanted).map_or(usize::MAX, |place| place + 1);
    let [replaced, filter, with] = ["replace", "filtered", "with"].map(after);
    match (verb(words), words.get(1).map(|word| short(word))) {
        ("setblock", _) => block(words.get_mut(4), step),
        ("fill", _) => [7, replaced].into_iter().for_each(|place| block(words.get_mut(place), step)),
        ("clone", _) => block(words.get_mut(filter), step),
        ("particle", Some("block" | "block_marker" | "falling_dust")) => block(words.get_mut(2), step),
        ("give" | "clear", _) | ("particle", Some("item")) => named(words.get_mut(2), Registry::Item, step),
        ("item", _) => named(words.get_mut(with), Registry::Item, step),
        ("replaceitem", Some("block")) => named(words.get_mut(6), Registry::Item, step),
        ("replaceitem", _) => named(words.get_mut(4), Registry::Item, step),
        ("summon", _) => named(words.get_mut(1), Registry::Entity, step),
        ("gamerule", _) => game_rule(&mut words[1..], step),
        _ => {}
    }
}

/// `new`, with the game's namespace if `typed` has it.
fn typed_like(typed: &str, new: &str) -> String {
    if typed.contains(':') { full(new) } else { short(new).into() }
}

/// An item or an entity, which its data may follow. Tags and mods' names stay.
fn named(word: Option<&mut String>, registry: Registry, step: &mut VersionStep) {
    let Some(word) = word else { return };
    let (name, data) = word.split_at(word.find(['[', '{']).unwrap_or(word.len()));
    if name.is_empty() || short(name).contains([':', '#', '*']) {
        return;
    }
    match registry.respell(short(name), step.from, step.to) {
        Some(new) => *word = typed_like(name, new) + data,
        None if registry.respell(short(name), step.from, step.from).is_some() => {
            step.losses.missing.add(&full(name), 1)
        }
        None => {}
    }
}

/// It keeps to the properties that were typed, as in a test the others match anything.
fn block(word: Option<&mut String>, step: &mut VersionStep) {
    let Some(word) = word else { return };
    let (text, data) = word.split_at(word.find('{').unwrap_or(word.len()));
    let Ok(typed) = text.parse::<BlockState>() else { return };
    let upgraded = game::upgrade(typed.clone(), step.from);
    let (state, carryover) = game::downgrade(&upgraded, step.to);
    if carryover == Carryover::Missing {
        return game::block(&upgraded).into_iter().for_each(|_| step.losses.missing.add(typed.name(), 1));
    }
    let kept = Vec::from_iter(state.properties().filter(|(key, _)| typed.get(key).is_some()));
    if state.name() != typed.name() || !kept.iter().copied().eq(typed.properties()) {
        let properties = Vec::from_iter(kept.iter().map(|(key, value)| format!("{key}={value}"))).join(",");
        let properties = if kept.is_empty() { properties } else { format!("[{properties}]") };
        *word = typed_like(text, state.name()) + &properties + data;
    }
}

/// The `type` in such as `@e[type=!pig,limit=1]`.
fn selector(word: &mut String, step: &mut VersionStep) {
    if !word.starts_with('@') {
        return;
    }
    let argument = |text: &str| {
        let Some(value) = text.trim_start().strip_prefix("type=") else { return text.to_owned() };
        let typed = value.trim_matches(['!', ',', ']', ' ']);
        let mut name = typed.to_owned();
        named(Some(&mut name), Registry::Entity, step);
        if name == typed { text.into() } else { text.replacen(typed, &name, 1) }
    };
    *word = word.split_inclusive(['[', ',', ']']).map(argument).collect();
}

fn game_rule(words: &mut [String], step: &mut VersionStep) {
    let [rule, value @ ..] = words else { return };
    if (step.from < RULES_IN_SNAKE_CASE) == (step.to < RULES_IN_SNAKE_CASE) {
        return;
    }
    let name = short(rule).to_owned();
    let (old_fire, new_fire) = step.order("doFireTick", FIRE_RADIUS);
    let reworded = REWORDED_RULES.split_whitespace().filter_map(|pair| pair.split_once('=')).find_map(|(old, new)| {
        let (from, to) = step.order(old, new.trim_start_matches('!'));
        (from == name).then_some((to, new.starts_with('!')))
    });
    if name == old_fire {
        let is_off = |value: &str| matches!(value, "false" | "0");
        let [off, on] = if step.is_up { ["0", USUAL_FIRE_RADIUS] } else { ["false", "true"] };
        value.iter_mut().take(1).for_each(|value| *value = if is_off(value) { off } else { on }.into());
        *rule = new_fire.into();
    } else if let Some((new, is_inverted)) = reworded {
        value.iter_mut().take(usize::from(is_inverted)).for_each(|value| *value = (value == "false").to_string());
        *rule = new.into();
    } else if DROPPED_RULES.contains(&name.as_str()) {
        step.losses.missing.add(&format!("the game rule {name}"), 1);
    } else {
        *rule = if step.is_up { snake_case(&name) } else { camel_case(&name) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::caveat::Losses;

    fn respelled(command: &str, from: &str, to: &str) -> (String, String) {
        let [from, to]: [DataVersion; 2] = [from, to].map(|release| release.parse().unwrap());
        let mut losses = Losses::default();
        let command = respell(command, &mut VersionStep { is_up: from < to, from, to, losses: &mut losses });
        (command, losses.missing.to_string())
    }

    #[test]
    fn names_follow_the_version_both_ways() {
        for (old, new) in [
            ("/setblock ~ ~1 ~ minecraft:grass keep", "/setblock ~ ~1 ~ minecraft:short_grass keep"),
            ("fill 0 0 0 1 1 1 grass_path replace grass", "fill 0 0 0 1 1 1 dirt_path replace short_grass"),
            ("setblock ~ ~ ~ brick_wall[east=true]", "setblock ~ ~ ~ brick_wall[east=low]"),
            ("give @p[tag=grass, name=\"a ] b\"] scute 2", "give @p[tag=grass, name=\"a ] b\"] turtle_scute 2"),
            (
                "execute as @e[type=!zombie_pigman] if block ~ ~ ~ grass run summon zombie_pigman",
                "execute as @e[type=!zombified_piglin] if block ~ ~ ~ short_grass run summon zombified_piglin",
            ),
            ("gamerule keepInventory true", "gamerule keep_inventory true"),
            ("gamerule doDaylightCycle false", "gamerule advance_time false"),
            ("gamerule disableRaids true", "gamerule raids false"),
            ("gamerule doFireTick false", "gamerule fire_spread_radius_around_player 0"),
        ] {
            assert_eq!(respelled(old, "1.15.2", "26.1"), (new.into(), String::new()));
            assert_eq!(respelled(new, "26.1", "1.15.2"), (old.into(), String::new()));
        }
    }

    #[test]
    fn other_words_stay_and_what_a_version_lacks_is_named() {
        for command in
            ["say  it's grass [", "give grass mod:grass", "setblock ~ ~ ~ oak_log[axis=x]", "fill", "gamerule", ""]
        {
            assert_eq!(respelled(command, "1.15.2", "26.1"), (command.into(), String::new()));
        }
        assert_eq!(respelled("give @p mace", "1.21", "1.20.1").1, "minecraft:mace");
        assert_eq!(respelled("setblock ~ ~ ~ tuff", "1.21", "1.16.5").1, "minecraft:tuff");
    }
}
