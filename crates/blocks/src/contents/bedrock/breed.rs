//! What Bedrock's mobs look like: their breeds and markings, and what they wear.

use fastnbt::Value;

use super::item::nth;
use crate::caveat::Losses;
use crate::contents::change::{full, retype};
use crate::nbt::{Tags, TagsExt, compounds_in};

/// The entries of these are numbered from 0.
const CATS: &str = "white black red siamese british_shorthair calico persian ragdoll tabby all_black jellie";
const WOLVES: &str = "pale ashen black chestnut rusty snowy spotted striped woods";
const PANDA_GENES: &str = "lazy worried playful aggressive weak weak weak weak brown brown";
/// Java's number for each of Bedrock's.
const AXOLOTLS: [i32; 5] = [0, 3, 2, 1, 4];
/// The mobs that keep a saddle and armour, or a carpet, in their first slots.
const MOUNTS: [&str; 8] =
    ["horse", "donkey", "mule", "skeleton_horse", "zombie_horse", "camel", "llama", "trader_llama"];
const UNDYED_SHULKER: i32 = 16;

pub fn breed(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    let id = java.id().to_owned();
    let [variant, mark, colour, second_colour] =
        ["Variant", "MarkVariant", "Color", "Color2"].map(|key| own.int(key).unwrap_or(0));
    let named = |names| nth(names, variant).map(Value::from);
    let with_namespace = |name: Option<&str>| name.map(|name| full(name).into());
    let (key, breed) = match id.as_str() {
        "cat" => ("variant", with_namespace(nth(CATS, variant))),
        "wolf" => ("variant", with_namespace(nth(WOLVES, variant))),
        "frog" => ("variant", with_namespace(nth("temperate cold warm", variant))),
        "cow" | "pig" | "chicken" => ("variant", with_namespace(own.text("properties.minecraft:climate_variant"))),
        "fox" => ("Type", named("red snow")),
        "mooshroom" => ("Type", named("red brown")),
        "axolotl" => ("Variant", AXOLOTLS.get(variant as usize).map(|&number| number.into())),
        "horse" => ("Variant", Some(bytes([variant, mark, 0, 0]))),
        "tropical_fish" => ("Variant", Some(bytes([variant, mark, colour, second_colour]))),
        "llama" | "trader_llama" | "parrot" => ("Variant", Some(variant.into())),
        "rabbit" => ("RabbitType", Some(variant.into())),
        "sheep" => ("Color", Some((colour as i8).into())),
        "shulker" => ("Color", Some((own.int("Variant").unwrap_or(UNDYED_SHULKER) as i8).into())),
        // Java counts from 0 what Bedrock counts from 1.
        "slime" | "magma_cube" => ("Size", own.int("Size").map(|size| (size.max(1) - 1).into())),
        "panda" => ("MainGene", gene(own, "MainAllele")),
        "pufferfish" => ("PuffState", Some(variant.into())),
        "salmon" => {
            ("type", ["small", "large"].into_iter().find(|size| has(own, &format!("scale_{size}"))).map(Value::from))
        }
        _ => ("", None),
    };
    if breed.is_none() && variant != 0 {
        losses.dropped.add(&format!("variant {variant} of a {id} from Bedrock"), 1);
    }
    java.put_some(key, breed);
    markings(own, java);
    harness(java);
    if own.is_set("IsTamed") {
        // Bedrock numbers its players within one world, and Java needs their UUIDs.
        losses.dropped.add(&format!("the owner of a {id} from Bedrock"), 1);
        java.put_some("Tame", MOUNTS.contains(&id.as_str()).then_some(true));
        java.put_some("CollarColor", matches!(id.as_str(), "cat" | "wolf").then_some(colour as i8));
    }
}

/// Java packs several numbers into one, the lowest first.
fn bytes(numbers: [i32; 4]) -> Value {
    i32::from_le_bytes(numbers.map(|number| number as u8)).into()
}

/// Whether the group of components called `group` is switched on.
pub fn has(own: &Tags, group: &str) -> bool {
    let Some(Value::List(groups)) = own.get("definitions") else { return false };
    groups.iter().any(|listed| listed.as_str().and_then(|listed| listed.strip_prefix('+')) == Some(group))
}

fn gene(panda: &Tags, allele: &str) -> Option<Value> {
    let number = compounds_in(panda.get("GeneArray")?).find_map(|gene| gene.int(allele))?;
    Some(nth(PANDA_GENES, number).unwrap_or("normal").into())
}

fn markings(own: &Tags, java: &mut Tags) {
    match java.id() {
        "panda" => java.put_some("HiddenGene", gene(own, "HiddenAllele")),
        "creeper" => java.put("powered", has(own, "minecraft:charged_creeper")),
        "snow_golem" => java.put("Pumpkin", !has(own, "minecraft:snowman_sheared")),
        "iron_golem" => java.put("PlayerCreated", has(own, "minecraft:player_created")),
        "bee" => java.put("HasNectar", has(own, "has_nectar")),
        "bogged" => java.rename("Sheared", "sheared"),
        "pig" | "strider" => java.put("Saddle", own.is_set("Saddled")),
        "goat" => {
            let horns = own.int("GoatHornCount").unwrap_or(2);
            java.put("HasLeftHorn", horns > 0);
            java.put("HasRightHorn", horns > 1);
            java.put("IsScreamingGoat", has(own, "goat_screamer"));
        }
        "donkey" | "mule" | "llama" | "trader_llama" => {
            java.put("ChestedHorse", own.is_set("Chested"));
            java.put_some("Strength", own.int("Strength").filter(|&strength| strength > 0));
        }
        _ => {}
    }
}

/// Bedrock keeps what an animal wears among its load or its armour, and Java under keys of their own.
fn harness(java: &mut Tags) {
    let is_mount = MOUNTS.contains(&java.id());
    if !is_mount && java.id() != "wolf" {
        return;
    }
    // A horse has no chest, and its second slot is for armour. A pack animal's load starts there, and in Java one later.
    let first_of_load = if java.id() == "horse" { 2 } else { 1 };
    let stacks = java.take_each("Items").unwrap_or_default().into_iter();
    let (mut load, worn): (Vec<_>, Vec<_>) = stacks.partition(|stack| stack.int("Slot") >= Some(first_of_load));
    for mut stack in worn.into_iter().chain(java.take_each("ArmorItems").unwrap_or_default()) {
        stack.take("Slot");
        let key = match stack.id() {
            "" => continue,
            "saddle" => "SaddleItem",
            id if id.ends_with("_carpet") => "DecorItem",
            _ => "ArmorItem",
        };
        java.put(key, Value::Compound(stack));
    }
    if !load.is_empty() {
        load.iter_mut().for_each(|stack| retype(stack, "Slot", |slot| (slot + 1.0) as i8));
        java.put_each("Items", load);
    }
}
