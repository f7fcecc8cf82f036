//! The changes to block entities since 1.13.

use fastnbt::Value;

use super::change::{VersionChange, VersionStep, full, short};
use super::{shared, text, trial_spawner};
use crate::block::BlockState;
use crate::game::{DataVersion, numbers};
use crate::nbt::{Tags, TagsExt};

/// From this version, beds have no block entity.
const PLAIN_BEDS: DataVersion = DataVersion(4885);

/// The codes of the patterns on banners, and their names.
const PATTERNS: &str = "b=base bl=square_bottom_left br=square_bottom_right tl=square_top_left tr=square_top_right \
    bs=stripe_bottom ts=stripe_top ls=stripe_left rs=stripe_right cs=stripe_center ms=stripe_middle drs=stripe_downright \
    dls=stripe_downleft ss=small_stripes cr=cross sc=straight_cross bt=triangle_bottom tt=triangle_top bts=triangles_bottom \
    tts=triangles_top ld=diagonal_left rd=diagonal_up_right lud=diagonal_up_left rud=diagonal_right mc=circle mr=rhombus \
    vh=half_vertical hh=half_horizontal vhr=half_vertical_right hhb=half_horizontal_bottom bo=border cbo=curly_border \
    gra=gradient gru=gradient_up bri=bricks glb=globe cre=creeper sku=skull flo=flower moj=mojang pig=piglin";
/// Bedrock has codes for two that came after Java Edition gave up codes.
const BEDROCK_PATTERNS: [(&str, &str); 2] = [("flw", "flow"), ("gus", "guster")];
pub const SIGN_LINES: [&str; 4] = ["Text1", "Text2", "Text3", "Text4"];

/// Those inside items have no id, so each change knows its block entity by the tags that it has.
pub const CHANGES: &[VersionChange] = &[
    (2514, |head, step| shared::uuid_from_text(head, ["Owner.Id", "Owner.Id"], step)),
    (2514, |head, step| step.rename(head, &[("Owner", "SkullOwner")])),
    (2518, jigsaw_names),
    (2831, spawner_entities),
    (3439, two_sided_sign),
    (3568, beacon_effects),
    (3813, |hive, step| shared::compound_as_array(hive, ["FlowerPos", "flower_pos"], step)),
    (3813, |gateway, step| shared::compound_as_array(gateway, ["ExitPortal", "exit_portal"], step)),
    (3818, banner_patterns),
    (3818, bees),
    (3820, head_profile),
    (trial_spawner::NAMED_CONFIGS, trial_spawner::respell),
    (4068, |container, step| shared::lock_as_test(container, ["Lock", "lock"], step)),
    (4181, furnace_times),
    (text::AS_TAGS, shared::lock_text),
    (text::AS_TAGS, sign_text),
    (4996, |pot, step| shared::sherds_as_items(pot, "sherds", step)),
    (5002, sign_commands),
];

/// The id of the block entity that `block` has.
pub fn block_entity_id(block: &BlockState) -> String {
    const ENDINGS: [&str; 9] = [
        "hanging_sign",
        "sign",
        "banner",
        "bed",
        "shulker_box",
        "command_block",
        "campfire",
        "copper_golem_statue",
        "skull",
    ];
    let Some(name) = block.vanilla_name() else { return block.name().into() };
    full(match name {
        "spawner" => "mob_spawner",
        "shield" => "banner",
        "bee_nest" => "beehive",
        "moving_piston" => "piston",
        "suspicious_sand" | "suspicious_gravel" => "brushable_block",
        _ if name.ends_with("_head") => "skull",
        _ if name.ends_with("_shelf") => "shelf",
        _ if name.ends_with("copper_chest") => "chest",
        _ => ENDINGS.into_iter().find(|ending| name.ends_with(ending)).unwrap_or(name),
    })
}

/// Whether `version` has its block without it. Nothing is lost then.
pub fn is_obsolete(block_entity: &Tags, version: DataVersion) -> bool {
    block_entity.id() == "bed" && version >= PLAIN_BEDS
}

fn jigsaw_names(jigsaw: &mut Tags, step: &mut VersionStep) {
    if jigsaw.id() == "jigsaw" {
        // The game's own spelling.
        step.rename(jigsaw, &[("attachement_type", "name"), ("target_pool", "pool")]);
        let name = jigsaw.get("name").cloned();
        jigsaw.take("target");
        jigsaw.put_some("target", name);
    }
}

pub fn spawner_entities(spawner: &mut Tags, step: &mut VersionStep) {
    if step.is_up == spawner.at("SpawnData.entity").is_none() {
        let (from, to) = step.order("SpawnData", "SpawnData.entity");
        let entity = spawner.take(from);
        if spawner.take("SpawnData").is_some() {
            step.lose("a spawner's own rules");
        }
        spawner.put_some(to, entity);
    }
    for choice in spawner.each_mut("SpawnPotentials") {
        step.rename(choice, &[("Entity", "data.entity"), ("Weight", "weight")]);
    }
}

fn two_sided_sign(sign: &mut Tags, step: &mut VersionStep) {
    let blank = || Value::from(text::literal(""));
    let styles = [("Color", "front_text.color"), ("GlowingText", "front_text.has_glowing_text")];
    if step.is_up && SIGN_LINES.iter().any(|&line| sign.contains_key(line)) {
        let lines = SIGN_LINES.map(|line| sign.take_text(line).map_or_else(blank, Value::from));
        for (side, lines) in [("front_text", lines), ("back_text", std::array::from_fn(|_| blank()))] {
            sign.put(&format!("{side}.messages"), Value::List(lines.into()));
            sign.put(&format!("{side}.color"), "black");
            sign.put(&format!("{side}.has_glowing_text"), false);
        }
        step.rename(sign, &styles);
        sign.put("is_waxed", false);
    } else if !step.is_up && ["front_text", "back_text"].iter().any(|&side| sign.contains_key(side)) {
        let [front, back] =
            ["front_text.messages", "back_text.messages"].map(|path| sign.take_list(path).unwrap_or_default());
        let lines = front.into_iter().chain(std::iter::repeat_with(blank));
        sign.extend(SIGN_LINES.map(String::from).into_iter().zip(lines));
        step.rename(sign, &styles);
        sign.retain(|key, _| !matches!(key.as_str(), "front_text" | "back_text" | "is_waxed"));
        if back.iter().filter_map(Value::as_str).any(|line| !text::plain(line).is_empty()) {
            step.lose("the text on the back of a sign");
        }
    }
}

/// This is a change of its own, so that [`two_sided_sign`] always finds JSON.
fn sign_text(sign: &mut Tags, step: &mut VersionStep) {
    for side in ["front_text", "back_text"] {
        for lines in ["messages", "filtered_messages"] {
            if let Some(Value::List(lines)) = sign.at_mut(&format!("{side}.{lines}")) {
                text::respell_lines(lines, step);
            }
        }
    }
}

fn beacon_effects(beacon: &mut Tags, step: &mut VersionStep) {
    for keys in [["Primary", "primary_effect"], ["Secondary", "secondary_effect"]] {
        step.name_number(beacon, keys, shared::EFFECTS, 1);
    }
}

fn banner_patterns(banner: &mut Tags, step: &mut VersionStep) {
    let (from, to) = step.order("Patterns", "patterns");
    let Some(layers) = banner.take_each(from) else { return };
    let codes = || PATTERNS.split_whitespace().filter_map(|pair| pair.split_once('='));
    let mut respelled = Vec::new();
    for mut layer in layers {
        step.rename(&mut layer, &[("Pattern", "pattern"), ("Color", "color")]);
        if step.is_up {
            let code = layer.take_text("pattern").unwrap_or_default();
            let name = codes().chain(BEDROCK_PATTERNS).find(|(listed, _)| *listed == code).map(|(_, name)| full(name));
            layer.put("pattern", name.unwrap_or(code));
            layer.put("color", numbers::colour(layer.int("color").unwrap_or(0)));
        } else {
            let name = layer.take_text("Pattern").unwrap_or_default();
            let Some((code, _)) = codes().find(|(_, listed)| *listed == short(&name)) else {
                step.lose(&format!("the banner pattern {name}"));
                continue;
            };
            layer.put("Pattern", code);
            let colour = numbers::COLOURS.iter().position(|&colour| Some(colour) == layer.text("Color"));
            layer.put("Color", colour.unwrap_or(0) as i32);
        }
        respelled.push(layer);
    }
    banner.put_each(to, respelled);
}

fn bees(hive: &mut Tags, step: &mut VersionStep) {
    step.rename(hive, &[("Bees", "bees")]);
    let keys =
        [("EntityData", "entity_data"), ("TicksInHive", "ticks_in_hive"), ("MinOccupationTicks", "min_ticks_in_hive")];
    hive.each_mut(step.order("Bees", "bees").1).for_each(|bee| step.rename(bee, &keys));
}

fn head_profile(head: &mut Tags, step: &mut VersionStep) {
    let (from, to) = step.order("SkullOwner", "profile");
    let owner = head.take(from).or_else(|| head.take("ExtraType"));
    head.put_some(to, owner.map(|owner| shared::profile(owner, step)));
}

fn furnace_times(furnace: &mut Tags, step: &mut VersionStep) {
    if matches!(furnace.id(), "furnace" | "smoker" | "blast_furnace") {
        let keys = [
            ("CookTime", "cooking_time_spent"),
            ("CookTimeTotal", "cooking_total_time"),
            ("BurnTime", "lit_time_remaining"),
        ];
        step.rename(furnace, &keys);
        furnace.take("lit_total_time");
        furnace.put_some("lit_total_time", furnace.get("lit_time_remaining").cloned());
    }
}

/// Signs from before 26.3 keep the right to run commands.
fn sign_commands(sign: &mut Tags, step: &mut VersionStep) {
    if !step.is_up {
        sign.take("allow_op_features");
    } else if sign.contains_key("front_text") {
        sign.put("allow_op_features", true);
    }
}
