//! The change of 1.20.5, which parted an item's `tag` into `components`.
//!
//! The game's own components are named here without their namespace, as `respelling` hands them over.

use fastnbt::Value;

use super::block_entity::block_entity_id;
use super::change::{VersionStep, full, retype};
use super::shared;
use crate::block::BlockState;
use crate::game::numbers;
use crate::nbt::{Tags, TagsExt, compounds_in, tags};

/// Paths in `tag`, and in `components`. Going back, the first of several wins.
const MOVES: &[(&str, &str)] = &[
    ("Damage", "damage"),
    ("RepairCost", "repair_cost"),
    ("CustomModelData", "custom_model_data"),
    ("display.Name", "custom_name"),
    ("display.Lore", "lore"),
    ("display.color", "dyed_color.rgb"),
    ("display.MapColor", "map_color"),
    ("map", "map_id"),
    ("Trim", "trim"),
    ("Potion", "potion_contents.potion"),
    ("CustomPotionColor", "potion_contents.custom_color"),
    ("custom_potion_effects", "potion_contents.custom_effects"),
    ("ChargedProjectiles", "charged_projectiles"),
    ("EntityTag", "entity_data"),
    ("BlockStateTag", "block_state"),
    ("DebugProperty", "debug_stick_state"),
    ("LodestonePos", "lodestone_tracker.target.pos"),
    ("LodestoneDimension", "lodestone_tracker.target.dimension"),
    ("LodestoneTracked", "lodestone_tracker.tracked"),
    ("Fireworks.Flight", "fireworks.flight_duration"),
    ("Fireworks.Explosions", "fireworks.explosions"),
    ("Explosion", "firework_explosion"),
    ("AttributeModifiers", "attribute_modifiers.modifiers"),
    ("BlockEntityTag.patterns", "banner_patterns"),
    ("BlockEntityTag.sherds", "pot_decorations"),
    ("BlockEntityTag.bees", "bees"),
    ("BlockEntityTag.note_block_sound", "note_block_sound"),
    ("BlockEntityTag.Lock", "lock"),
    ("BlockEntityTag.lock", "lock"),
    ("BlockEntityTag.LootTable", "container_loot.loot_table"),
    ("BlockEntityTag.LootTableSeed", "container_loot.seed"),
];

/// As [`MOVES`], for the items whose ids end thus. On others, these keys are a player's own.
const MOVES_BY_ITEM: &[(&str, &str, &str)] = &[
    ("bundle", "Items", "bundle_contents"),
    ("goat_horn", "instrument", "instrument"),
    ("knowledge_book", "Recipes", "recipes"),
    ("suspicious_stew", "effects", "suspicious_stew_effects"),
    ("writable_book", "pages", "writable_book_content.pages"),
    ("written_book", "pages", "written_book_content.pages"),
    ("written_book", "title", "written_book_content.title.raw"),
    ("written_book", "author", "written_book_content.author"),
    ("written_book", "generation", "written_book_content.generation"),
    ("written_book", "resolved", "written_book_content.resolved"),
    ("_bucket", "BucketVariantTag", "bucket_entity_data.BucketVariantTag"),
    ("_bucket", "Variant", "bucket_entity_data.Variant"),
    ("_bucket", "Health", "bucket_entity_data.Health"),
    ("_bucket", "Age", "bucket_entity_data.Age"),
];

const ENCHANTMENTS: [(&str, &str); 2] =
    [("Enchantments", "enchantments"), ("StoredEnchantments", "stored_enchantments")];
const PERMISSIONS: [(&str, &str); 2] = [("CanDestroy", "can_break"), ("CanPlaceOn", "can_place_on")];
/// By the bit of `HideFlags` that hides each from the tooltip.
pub const HIDEABLE: [&str; 8] = [
    "enchantments",
    "attribute_modifiers",
    "unbreakable",
    "can_break",
    "can_place_on",
    "stored_enchantments",
    "dyed_color",
    "trim",
];
const HIDE_ADDITIONAL: i32 = 1 << 5;
const BURSTS: [&str; 5] = ["small_ball", "large_ball", "star", "creeper", "burst"];

pub fn componentise(item: &mut Tags, step: &mut VersionStep) {
    step.rename(item, &[("Count", "count")]);
    let id = item.id().to_owned();
    if step.is_up {
        retype(item, "count", |count| count as i32);
        let components = item.take_compound("tag").map(|tag| from_tag(tag, &id, step));
        item.put_some("components", components.filter(|components| !components.is_empty()).map(Value::Compound));
    } else if item.contains_key("id") {
        item.put("Count", item.int("Count").unwrap_or(1).min(i8::MAX.into()) as i8);
        let tag = item.take_compound("components").map(|components| into_tag(components, &id, step));
        item.put_some("tag", tag.filter(|tag| !tag.is_empty()).map(Value::Compound));
    }
}

fn moves(id: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let by_item = MOVES_BY_ITEM.iter().filter(move |(ending, ..)| id.ends_with(ending));
    MOVES.iter().copied().chain(by_item.map(|&(_, old, new)| (old, new)))
}

fn from_tag(mut tag: Tags, id: &str, step: &mut VersionStep) -> Tags {
    let mut components = Tags::new();
    tag.retain(|key, value| {
        !matches!((key.as_str(), value.as_i64()), ("Damage" | "RepairCost", Some(0)) | ("Charged", _))
    });
    reshape(&mut tag, step);
    moves(id).for_each(|(old, new)| components.put_some(new, tag.take(old)));
    components.put_some("profile", tag.take("SkullOwner").map(|owner| shared::profile(owner, step)));
    components.put_some("base_color", tag.take_int("BlockEntityTag.Base").map(numbers::colour));
    if tag.take_int("Unbreakable").is_some_and(|flag| flag != 0) {
        components.put("unbreakable", Value::Compound(Tags::new()));
    }
    for (old, new) in ENCHANTMENTS {
        let Some(listed) = tag.take_each(old) else { continue };
        let level = |entry: &Tags| {
            Some((full(entry.text("id")?), entry.int("lvl").filter(|&level| level > 0)?.min(255).into()))
        };
        match Tags::from_iter(listed.iter().filter_map(level)) {
            levels if !levels.is_empty() => components.put(&format!("{new}.levels"), Value::Compound(levels)),
            _ if !listed.is_empty() => components.put("enchantment_glint_override", true),
            _ => {}
        }
    }
    for (old, new) in PERMISSIONS {
        if let Some(blocks) = tag.take_list(old) {
            components
                .put_each(&format!("{new}.predicates"), blocks.into_iter().map(|block| tags([("blocks", block)])));
        }
    }
    for key in ["writable_book_content.pages", "written_book_content.pages"] {
        if let Some(pages) = components.take_list(key) {
            components.put_each(key, pages.into_iter().map(|page| tags([("raw", page)])));
        }
    }
    if let Some(book) = components.compound_mut("written_book_content") {
        book.entry("author".into()).or_insert("".into());
        book.entry("title".into()).or_insert(Value::Compound(tags([("raw", "".into())])));
    }
    if let Some(stacks) = tag.take_each("BlockEntityTag.Items") {
        let slot = |mut stack: Tags| {
            tags([("slot", (stack.take_int("Slot").unwrap_or(0) & 0xff).into()), ("item", Value::Compound(stack))])
        };
        components.put_each("container", stacks.into_iter().map(slot));
    }
    let flags = tag.take_int("HideFlags").unwrap_or(0);
    for (bit, name) in HIDEABLE.into_iter().enumerate() {
        if let Some(component) = components.compound_mut(name).filter(|_| flags >> bit & 1 == 1) {
            component.put("show_in_tooltip", false);
        }
    }
    components
        .put_some("hide_additional_tooltip", (flags & HIDE_ADDITIONAL != 0).then(|| Value::Compound(Tags::new())));

    // Both kinds of data now need an id.
    if let Some(mut data) = tag.take_compound("BlockEntityTag").filter(|data| data.keys().any(|key| key != "id")) {
        data.entry("id".into()).or_insert_with(|| block_entity_id(&BlockState::new(id)).into());
        components.put("block_entity_data", Value::Compound(data));
    }
    if let Some(entity) = components.compound_mut("entity_data") {
        entity.entry("id".into()).or_insert_with(|| full(id.trim_end_matches("_spawn_egg")).into());
    }
    components.put_some("custom_data", (!tag.is_empty()).then_some(Value::Compound(tag)));
    components
}

fn into_tag(mut components: Tags, id: &str, step: &mut VersionStep) -> Tags {
    let mut tag = components.take_compound("custom_data").unwrap_or_default();
    tag.put_some("BlockEntityTag", components.take("block_entity_data"));
    expand_short_forms(&mut components);
    let mut flags = if components.take("hide_additional_tooltip").is_some() { HIDE_ADDITIONAL } else { 0 };
    for (bit, name) in HIDEABLE.into_iter().enumerate() {
        let is_hidden =
            components.compound_mut(name).and_then(|component| component.take_int("show_in_tooltip")) == Some(0);
        flags |= i32::from(is_hidden) << bit;
    }
    tag.put_some("HideFlags", (flags != 0).then_some(flags));

    moves(id).for_each(|(old, new)| tag.put_some(old, components.take(new)));
    if let Some(Value::List(pages)) = tag.get_mut("pages") {
        let raw = |page: &Value| compounds_in(page).next().and_then(|page| page.get("raw")).unwrap_or(page).clone();
        *pages = pages.iter().map(raw).collect();
    }
    // A name that a player gave hides the item's own.
    if let Some(name) = components.take("item_name").filter(|_| tag.at("display.Name").is_none()) {
        tag.put("display.Name", name);
    }
    tag.put_some("Charged", tag.contains_key("ChargedProjectiles").then_some(true));
    tag.put_some("Unbreakable", components.take("unbreakable").map(|_| true));
    tag.put_some("SkullOwner", components.take("profile").map(|profile| shared::profile(profile, step)));
    let base =
        components.take_text("base_color").and_then(|base| numbers::COLOURS.iter().position(|&colour| colour == base));
    tag.put_some("BlockEntityTag.Base", base.map(|base| base as i32));
    for (old, new) in ENCHANTMENTS {
        let Some(levels) = components.take_compound(&format!("{new}.levels")) else { continue };
        let mut levels = Vec::from_iter(levels.into_iter().map(|(id, level)| (id, level.as_i64().unwrap_or(1) as i16)));
        levels.sort();
        tag.put_each(old, levels.into_iter().map(|(id, level)| tags([("id", id.into()), ("lvl", level.into())])));
    }
    for (old, new) in PERMISSIONS {
        let Some(tests) = components.take_each(&format!("{new}.predicates")) else { continue };
        let blocks = tests.into_iter().filter_map(|mut test| test.take("blocks"));
        let names = blocks.flat_map(|blocks| if let Value::List(names) = blocks { names } else { vec![blocks] });
        tag.put(old, Value::List(names.collect()));
    }
    if let Some(slots) = components.take_each("container") {
        let stack = |mut slot: Tags| {
            let mut stack = slot.take_compound("item")?;
            stack.put("Slot", slot.int("slot")? as i8);
            Some(stack)
        };
        tag.put_each("BlockEntityTag.Items", slots.into_iter().filter_map(stack));
    }
    reshape(&mut tag, step);
    components.keys().for_each(|name| step.lose(&format!("the item component {name}")));
    tag
}

/// Commands may give a component in a short form, which the game accepts in files too.
pub fn expand_short_forms(components: &mut Tags) {
    for (name, key) in [
        ("dyed_color", "rgb"),
        ("potion_contents", "potion"),
        ("attribute_modifiers", "modifiers"),
        ("written_book_content.title", "raw"),
    ] {
        if components.at(name).is_some_and(|value| !matches!(value, Value::Compound(_))) {
            components.rename(name, &format!("{name}.{key}"));
        }
    }
    for (_, name) in ENCHANTMENTS {
        if components
            .compound_mut(name)
            .is_some_and(|levels| !levels.contains_key("levels") && !levels.contains_key("show_in_tooltip"))
        {
            components.rename(name, &format!("{name}.levels"));
        }
    }
}

/// Changes the shape of what moves, while it lies in `tag`.
fn reshape(tag: &mut Tags, step: &mut VersionStep) {
    shared::compound_as_array(tag, ["LodestonePos", "LodestonePos"], step);
    for modifier in tag.each_mut("AttributeModifiers") {
        shared::modifier_in_lower_case(modifier, step);
        step.rename(modifier, &[("AttributeName", "type"), ("Slot", "slot")]);
    }
    for path in ["Explosion", "Fireworks.Explosions"] {
        for burst in tag.each_mut(path) {
            step.rename(
                burst,
                &[
                    ("Colors", "colors"),
                    ("FadeColors", "fade_colors"),
                    ("Trail", "has_trail"),
                    ("Flicker", "has_twinkle"),
                ],
            );
            if step.is_up {
                let shape = burst.take_int("Type").and_then(|number| BURSTS.get(number as usize));
                burst.put("shape", *shape.unwrap_or(&BURSTS[0]));
            } else {
                let shape = burst.take_text("shape").unwrap_or_default();
                burst.put("Type", BURSTS.iter().position(|&name| name == shape).unwrap_or(0) as i8);
            }
        }
    }
}
