//! The changes to items since 1.13.

use fastnbt::Value;

use super::change::{VersionChange, VersionStep, full, short};
use super::{components, shared, text};
use crate::nbt::{Tags, TagsExt, compounds_in, tags};

pub const LORE_AS_JSON: i32 = 1803;
pub const COMPONENTS: i32 = 3818;

/// The components that 1.21.5 unwrapped, and the key under which each had its value.
const UNWRAPPED: [(&str, &str); 7] = [
    ("enchantments", "levels"),
    ("stored_enchantments", "levels"),
    ("attribute_modifiers", "modifiers"),
    ("dyed_color", "rgb"),
    ("can_break", "predicates"),
    ("can_place_on", "predicates"),
    ("jukebox_playable", "song"),
];

pub const CHANGES: &[VersionChange] = &[
    (2514, |item, step| shared::uuid_from_text(item, ["tag.SkullOwner.Id"; 2], step)),
    (2514, |item, step| item.each_mut("tag.AttributeModifiers").for_each(|each| shared::uuid_from_longs(each, step))),
    (2523, |item, step| {
        item.each_mut("tag.AttributeModifiers")
            .for_each(|each| shared::attribute_in_snake_case(each, "AttributeName", step))
    }),
    (3568, named_effects),
    (3803, sweeping_edge),
    (COMPONENTS, components::componentise),
    (3945, |item, step| modifiers(item).for_each(|each| shared::modifier_with_id(each, step))),
    (3945, |item, step| new_components(item, "jukebox_playable", step)),
    (4055, |item, step| modifiers(item).for_each(|each| shared::attribute_without_group(each, "type", step))),
    (4064, fire_resistance),
    (4068, |item, step| shared::lock_as_test(item, ["components.lock"; 2], step)),
    (4080, |item, step| {
        let names = "consumable damage_resistant death_protection enchantable equippable glider item_model repairable \
            tooltip_style use_cooldown use_remainder";
        new_components(item, names, step)
    }),
    (4175, model_data),
    (text::AS_TAGS, |item, step| item.each_mut("components").for_each(|all| shared::lock_text(all, step))),
    (4299, painting_variant),
    (4307, |item, step| item.each_mut("components").for_each(|all| tooltips(all, step))),
    (4325, |item, step| {
        let names = "axolotl/variant blocks_attacks break_sound potion_duration_scale provides_banner_patterns \
            provides_trim_material salmon/size tropical_fish/base_color tropical_fish/pattern tropical_fish/pattern_color \
            chicken/variant weapon";
        new_components(item, names, step)
    }),
    (4671, |item, step| {
        let names =
            "attack_range damage_type kinetic_weapon minimum_attack_charge piercing_weapon swing_animation use_effects";
        new_components(item, names, step)
    }),
    (4996, |item, step| {
        shared::sherds_as_items(item.compound_mut("components").unwrap_or(&mut Tags::new()), "pot_decorations", step)
    }),
    (5007, |item, step| new_components(item, "attack_animation interact_animation", step)),
    (5008, |item, step| drop(step.is_up.then(|| item.take("components.map_color")))),
];

fn modifiers(item: &mut Tags) -> impl Iterator<Item = &mut Tags> {
    item.each_mut("components.attribute_modifiers.modifiers")
}

/// An older game refuses a whole item for one component that it does not know.
fn new_components(item: &mut Tags, names: &str, step: &mut VersionStep) {
    if step.is_up {
        return;
    }
    for name in names.split_whitespace() {
        item.take(&format!("components.!minecraft:{name}"));
        if item.take(&format!("components.{name}")).is_some() {
            step.lose(&format!("the item component {name}"));
        }
    }
}

fn named_effects(item: &mut Tags, step: &mut VersionStep) {
    shared::named_effects(item, ["tag.CustomPotionEffects", "tag.custom_potion_effects"], step);
    if item.id() == "suspicious_stew" {
        step.rename(item, &[("tag.Effects", "tag.effects")]);
        for effect in item.each_mut(step.order("tag.Effects", "tag.effects").1) {
            step.name_number(effect, ["EffectId", "id"], shared::EFFECTS, 1);
            step.rename(effect, &[("EffectDuration", "duration")]);
        }
    }
}

fn sweeping_edge(item: &mut Tags, step: &mut VersionStep) {
    for path in ["tag.Enchantments", "tag.StoredEnchantments"] {
        item.each_mut(path).for_each(|each| step.rename_value(each, "id", &[("sweeping", "sweeping_edge")]));
    }
}

fn fire_resistance(item: &mut Tags, step: &mut VersionStep) {
    if step.is_up && item.take("components.fire_resistant").is_some() {
        item.put("components.damage_resistant.types", "#minecraft:is_fire");
    }
}

/// One number is now several lists.
fn model_data(item: &mut Tags, step: &mut VersionStep) {
    const PATH: &str = "components.custom_model_data";
    step.rename(item, &[("components.equippable.model", "components.equippable.asset_id")]);
    if step.is_up {
        if let Some(number) = item.int(PATH) {
            item.put(PATH, Value::Compound(tags([("floats", Value::List(vec![(number as f32).into()]))])));
        }
    } else if let Some(mut lists) = item.take_compound(PATH) {
        let floats = lists.take_list("floats").unwrap_or_default();
        item.put_some(PATH, floats.first().and_then(Value::as_i64).map(|number| number as i32));
        if floats.len() > 1 || !lists.is_empty() {
            step.lose("custom model data beyond one number");
        }
    }
}

fn painting_variant(item: &mut Tags, step: &mut VersionStep) {
    if item.id() == "painting" {
        step.rename(item, &[("components.entity_data.variant", "components.painting/variant")]);
        item.take("components.entity_data.id");
        item.each_mut("components.entity_data").for_each(|entity| entity.put("id", "minecraft:painting"));
    }
}

/// What each component said of its tooltip is now in one, `tooltip_display`.
fn tooltips(all: &mut Tags, step: &mut VersionStep) {
    if step.is_up {
        components::expand_short_forms(all);
        let mut hidden = Vec::new();
        for name in components::HIDEABLE.into_iter().chain(["jukebox_playable"]) {
            let is_hidden =
                all.compound_mut(name).and_then(|component| component.take_int("show_in_tooltip")) == Some(0);
            hidden.extend(is_hidden.then(|| full(name).into()));
        }
        if all.take("hide_additional_tooltip").is_some() {
            let additional =
                ["banner_patterns", "bees", "block_entity_data", "container", "fireworks", "potion_contents"];
            hidden.extend(additional.into_iter().filter(|&name| all.contains_key(name)).map(|name| full(name).into()));
        }
        UNWRAPPED.iter().for_each(|(name, key)| all.rename(&format!("{name}.{key}"), name));
        all.put_some("tooltip_display.hidden_components", (!hidden.is_empty()).then_some(Value::List(hidden)));
        let hides_all = all.take("hide_tooltip").is_some();
        all.put_some("tooltip_display.hide_tooltip", hides_all.then_some(true));
        return;
    }
    for (name, key) in UNWRAPPED {
        let Some(value) = all.take(name) else { continue };
        // One test of blocks may stand for a list of them.
        let tests = || Value::List(compounds_in(&value).cloned().map(Value::Compound).collect());
        all.put(&format!("{name}.{key}"), if key == "predicates" { tests() } else { value });
    }
    let mut display = all.take_compound("tooltip_display").unwrap_or_default();
    all.put_some("hide_tooltip", display.is_set("hide_tooltip").then(|| Value::Compound(Tags::new())));
    for name in display.take_list("hidden_components").unwrap_or_default().iter().filter_map(Value::as_str).map(short) {
        if !components::HIDEABLE.contains(&name) {
            all.put("hide_additional_tooltip", Value::Compound(Tags::new()));
        } else if let Some(component) = all.compound_mut(name) {
            component.put("show_in_tooltip", false);
        }
    }
}
