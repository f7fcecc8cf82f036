//! Bedrock's items.

use fastnbt::{IntArray, Value};

use crate::block::BlockState;
use crate::caveat::Losses;
use crate::contents::change::{full, retype, short};
use crate::contents::legacy::look_up;
use crate::contents::text;
use crate::game::names::{LegacyItem, Registry};
use crate::game::{self, BEDROCK, DataVersion, numbers};
use crate::nbt::{Tags, TagsExt, compounds_in, state_from_tag, tags};

const NAMES: &str = "empty_map=map frame=item_frame glow_frame=glow_item_frame lodestone_compass=compass netherbrick=nether_brick \
    zombie_pigman_spawn_egg=zombified_piglin_spawn_egg wooden_door=oak_door chest_boat=oak_chest_boat";
/// The entries of these four are numbered from 0.
const HEADS: &str = "skeleton_skull wither_skeleton_skull zombie_head player_head creeper_head dragon_head piglin_head";
const ENCHANTMENTS: &str = "protection fire_protection feather_falling blast_protection projectile_protection thorns respiration \
    depth_strider aqua_affinity sharpness smite bane_of_arthropods knockback fire_aspect looting efficiency silk_touch unbreaking \
    fortune power punch flame infinity luck_of_the_sea lure frost_walker mending binding_curse vanishing_curse impaling riptide \
    loyalty channeling multishot piercing quick_charge soul_speed swift_sneak wind_burst density breach lunge";
const POTIONS: &str = "water mundane mundane thick awkward night_vision long_night_vision invisibility long_invisibility leaping \
    long_leaping strong_leaping fire_resistance long_fire_resistance swiftness long_swiftness strong_swiftness slowness \
    long_slowness water_breathing long_water_breathing healing strong_healing harming strong_harming poison long_poison \
    strong_poison regeneration long_regeneration strong_regeneration strength long_strength strong_strength weakness long_weakness \
    water turtle_master long_turtle_master strong_turtle_master slow_falling long_slow_falling strong_slowness wind_charged \
    weaving oozing infested";
const HORNS: &str = "ponder sing seek feel admire call yearn dream";
/// The layers of the ominous banner, for which Bedrock has a flag.
const OMINOUS: [(&str, i32); 8] =
    [("mr", 9), ("bs", 8), ("cs", 7), ("bo", 8), ("ms", 15), ("hh", 8), ("mc", 8), ("bo", 15)];
/// The colours of fireworks, by the number of their dye.
const SPARKS: [i32; 16] = [
    0x1e1b1b, 0xb3312c, 0x3b511a, 0x51301a, 0x253192, 0x7b2fbe, 0x287697, 0xababab, 0x434343, 0xd88198, 0x41cd34,
    0xdecf2a, 0x6689d3, 0xc354cd, 0xeb8844, 0xf0f0f0,
];

pub fn nth(words: &'static str, number: i32) -> Option<&'static str> {
    words.split_whitespace().nth(number as usize)
}

/// `None` for an empty slot.
pub fn item(stack: &Tags, losses: &mut Losses) -> Option<Tags> {
    let name = stack.text("Name").map(short).filter(|name| !matches!(*name, "" | "air"))?;
    let damage = stack.int("Damage").unwrap_or(0);
    let id = java_name(stack, name, damage);
    let count = stack.int("Count").unwrap_or(1);
    let mut item = tags([("id", full(&id).into()), ("Count", (count as i8).into())]);
    item.put_some("Slot", stack.int("Slot").map(|slot| slot as i8));
    if let Some(Value::Compound(tag)) = stack.get("tag") {
        let tag = java_tag(tag.clone(), &id, losses);
        item.put_some("tag", (!tag.is_empty()).then_some(Value::Compound(tag)));
    }
    match id.as_str() {
        "potion" | "splash_potion" | "lingering_potion" => item.put_some("tag.Potion", nth(POTIONS, damage).map(full)),
        "tipped_arrow" => item.put_some("tag.Potion", nth(POTIONS, damage.saturating_sub(1)).map(full)),
        "goat_horn" => {
            item.put_some("tag.instrument", nth(HORNS, damage).map(|call| format!("minecraft:{call}_goat_horn")))
        }
        _ => {}
    }
    (count > 0).then_some(item)
}

fn java_name(stack: &Tags, name: &str, damage: i32) -> String {
    let of_block = |block: &BlockState| {
        short(BEDROCK.apply(block).name()).replace("wall_torch", "torch").replace("wall_fan", "fan")
    };
    let block = stack.get("Block").and_then(state_from_tag);
    // Bedrock long gave variants by the damage values that Java Edition had before 1.13.
    let variants = LegacyItem::named(name)
        .filter(|item| item.has_variants() && (damage != 0 || Registry::Item.arrival(name).is_none()));
    match name {
        _ if let Some(java) = look_up(NAMES, name) => java.into(),
        "bed" => format!("{}_bed", numbers::colour(damage)),
        "banner" => format!("{}_banner", numbers::colour(!damage)),
        "skull" => nth(HEADS, damage).unwrap_or("skeleton_skull").into(),
        "arrow" if damage > 0 => "tipped_arrow".into(),
        _ if HEADS.split_whitespace().any(|head| head == name) => name.into(),
        _ if let Some(block) = block => of_block(&block),
        _ if let Some(item) = variants => {
            let flattened = item.flattened(damage);
            Registry::Item.respell(flattened, DataVersion::V1_13_2, DataVersion::NEWEST).unwrap_or(flattened).into()
        }
        _ if Registry::Item.arrival(name).is_some() && game::block(&BlockState::new(name)).is_none() => name.into(),
        _ => of_block(&BlockState::new(name)),
    }
}

fn java_tag(mut own: Tags, id: &str, losses: &mut Losses) -> Tags {
    let mut tag = Tags::new();
    let moves = [
        ("Damage", "Damage"),
        ("RepairCost", "RepairCost"),
        ("Unbreakable", "Unbreakable"),
        ("display", "display"),
        ("title", "title"),
        ("author", "author"),
        ("generation", "generation"),
        ("sherds", "BlockEntityTag.sherds"),
        ("Fireworks.Flight", "Fireworks.Flight"),
    ];
    moves.into_iter().for_each(|(from, to)| tag.put_some(to, own.take(from)));
    text::map_strings(tag.at_mut("display.Name"), text::literal);
    text::map_strings(tag.at_mut("display.Lore"), text::literal);
    if let Some(bursts) = own.take_each("Fireworks.Explosions").filter(|bursts| !bursts.is_empty()) {
        tag.put_each("Fireworks.Explosions", bursts.iter().map(burst));
    }
    if let Some(star) = own.take_compound("FireworksItem") {
        tag.put("Explosion", Value::Compound(burst(&star)));
        // Java tints a star by its burst.
        own.take("customColor");
    }
    tag.put_some("display.color", own.take_int("customColor").map(|argb| argb & 0xff_ffff));
    tag.put_some("Trim.material", own.take_text("Trim.Material").map(|name| full(&name)));
    tag.put_some("Trim.pattern", own.take_text("Trim.Pattern").map(|name| full(&name)));
    if let Some(mut enchantments) = own.take_each("ench") {
        enchantments
            .iter_mut()
            .for_each(|each| each.put_some("id", each.int("id").and_then(|id| nth(ENCHANTMENTS, id)).map(full)));
        tag.put_each(if id == "enchanted_book" { "StoredEnchantments" } else { "Enchantments" }, enchantments);
    }
    if let Some(pages) = own.take_each("pages") {
        let words = pages.iter().map(|page| page.text("text").unwrap_or_default());
        let spell = |page: &str| if id == "written_book" { text::literal(page) } else { page.into() };
        tag.put("pages", Value::List(words.map(|page| spell(page).into()).collect()));
    }
    for (from, to) in [
        ("Items", "BlockEntityTag.Items"),
        ("storage_item_component_content", "Items"),
        ("chargedItem", "ChargedProjectiles"),
    ] {
        if let Some(stacks) = own.take(from) {
            tag.put_each(to, items(&stacks, losses));
        }
    }
    tag.put_some("BlockEntityTag.Patterns", take_patterns(&mut own));
    tag.put_some("BlockEntityTag.Base", own.take_int("Base").filter(|_| id == "shield").map(|dye| !dye & 15));
    if own.take("map_uuid").is_some() {
        own.retain(|key, _| !key.starts_with("map_"));
        losses.dropped.add("the picture on a map from Bedrock, which is not in the file", 1);
    }
    let is_empty = |value: &Value| matches!(value, Value::List(values) if values.is_empty());
    own.retain(|key, value| {
        key != "xuid" && !is_empty(value) && !compounds_in(value).any(|inner| inner.values().all(is_empty))
    });
    own.keys().for_each(|key| losses.dropped.add(&format!("Bedrock's item tag {key}"), 1));
    tag
}

fn burst(own: &Tags) -> Tags {
    let mut java = Tags::new();
    for (from, to) in [("FireworkType", "Type"), ("FireworkTrail", "Trail"), ("FireworkFlicker", "Flicker")] {
        java.put_some(to, own.int(from).map(|number| number as i8));
    }
    for (from, to) in [("FireworkColor", "Colors"), ("FireworkFade", "FadeColors")] {
        if let Some(Value::ByteArray(dyes)) = own.get(from) {
            let colours = dyes.iter().map(|&dye| SPARKS[dye as usize & 15]);
            java.put(to, Value::IntArray(IntArray::new(colours.collect())));
        }
    }
    java
}

/// The stacks in a list of them, or in one.
pub fn items(stacks: &Value, losses: &mut Losses) -> Vec<Tags> {
    let numbered = compounds_in(stacks).enumerate().filter_map(|(place, stack)| Some((place, item(stack, losses)?)));
    let with_slot = |(place, mut stack): (usize, Tags)| {
        stack.entry("Slot".into()).or_insert((place as i8).into());
        stack
    };
    numbered.map(with_slot).collect()
}

/// The layers of a banner or a shield.
pub fn take_patterns(own: &mut Tags) -> Option<Value> {
    if own.take_int("Type") == Some(1) {
        let layer =
            |(code, colour): (&str, i32)| Value::Compound(tags([("Pattern", code.into()), ("Color", colour.into())]));
        return Some(Value::List(OMINOUS.map(layer).into()));
    }
    // They are numbered as dyes were, which is wool's order backwards.
    own.each_mut("Patterns").for_each(|layer| retype(layer, "Color", |dye| !(dye as i32) & 15));
    own.take("Patterns")
}
