//! Bedrock's entities, and its item frames, which are blocks there.

use fastnbt::Value;

use super::breed::breed;
use super::item::{item, items};
use super::villager::{offers, villager};
use crate::caveat::Losses;
use crate::contents::change::{full, short, snake_case};
use crate::contents::legacy::look_up;
use crate::contents::text;
use crate::nbt::{Tags, TagsExt, compounds_in, float_list, tags};

const IDS: &str = "ender_crystal=end_crystal evocation_illager=evoker evocation_fang=evoker_fangs fireworks_rocket=firework_rocket \
    thrown_trident=trident tropicalfish=tropical_fish villager_v2=villager xp_bottle=experience_bottle xp_orb=experience_orb \
    zombie_pigman=zombified_piglin zombie_villager_v2=zombie_villager";
/// By a boat's `Variant`.
const WOODS: [&str; 9] = ["oak", "spruce", "birch", "jungle", "acacia", "dark_oak", "mangrove", "bamboo", "cherry"];
const LIMBS: [&str; 6] = ["Body", "Head", "LeftArm", "LeftLeg", "RightArm", "RightLeg"];
/// The angles of [`LIMBS`] in an armour stand's poses, from 1. Pose 0 is the default in both editions.
const POSES: [[[i16; 3]; 6]; 12] = [
    [[0; 3]; 6],
    [[0, 0, 2], [15, 0, 0], [-30, 15, 15], [-1, 0, -1], [-60, -20, -10], [1, 0, 1]],
    [[0, 0, 2], [-5, 0, 0], [10, 0, -5], [-3, -3, -3], [-60, 20, -10], [3, 3, 3]],
    [[0, 0, -2], [-15, 0, 0], [20, 0, -10], [5, -3, -3], [-110, 50, 0], [-5, 3, 3]],
    [[0, 0, 0], [-15, 0, 0], [-110, 35, 0], [5, -3, -3], [-110, -35, 0], [-5, 3, 3]],
    [[0, 0, 0], [-15, 0, 0], [-110, -35, 0], [5, -3, -3], [-110, 35, 0], [-5, 3, 3]],
    [[0, 0, 0], [0, 0, 0], [10, 0, -5], [-1, 0, -1], [-70, -40, 0], [1, 0, 1]],
    [[0, 0, 0], [16, 20, 0], [4, 8, 237], [-14, -18, -16], [246, 0, 89], [8, 20, 4]],
    [[0, 0, 0], [-10, 0, -5], [-105, 0, 0], [7, 0, 0], [-100, 0, 0], [-46, 0, 0]],
    [[0, 22, 0], [-5, 18, 0], [8, 0, -114], [-111, 55, 0], [0, 84, 111], [0, 23, -13]],
    [[0, -18, 0], [-10, -20, 0], [0, 0, -112], [0, 0, 13], [8, 90, 111], [-119, -42, 0]],
    [[0, 8, 0], [-4, 67, 0], [16, 32, -8], [0, -75, -8], [-99, 63, 0], [4, 63, 8]],
];
/// A baby has this many ticks to grow.
const NEWBORN: i32 = -24_000;

pub fn entity_id(identifier: &str) -> String {
    full(look_up(IDS, short(identifier)).unwrap_or(identifier))
}

pub fn entity(mut own: Tags, losses: &mut Losses) -> Tags {
    let mut java = Tags::new();
    java.put_some("id", own.text("identifier").map(entity_id));
    for key in
        ["Pos", "Rotation", "Facing", "Invulnerable", "CustomNameVisible", "Sheared", "Sitting", "Tags", "Command"]
    {
        java.put_some(key, own.take(key));
    }
    java.put_some("CustomName", own.text("CustomName").filter(|name| !name.is_empty()).map(text::literal));
    java.put_some("PersistenceRequired", own.is_set("Persistent").then_some(true));
    let mut slots = |key: &str| {
        let stacks = own.get(key).into_iter().flat_map(compounds_in);
        Vec::from_iter(stacks.map(|stack| item(stack, losses).unwrap_or_default()))
    };
    // Bedrock lists armour from the head down, and Java from the feet up.
    let mut armour = slots("Armor");
    // A fifth slot is for an animal's body.
    if let Some(body) = armour.get(4).filter(|stack| !stack.is_empty()).cloned() {
        armour[1] = body;
    }
    if armour.iter().any(|stack| !stack.is_empty()) {
        armour.resize(4, Tags::new());
        java.put_each("ArmorItems", armour.into_iter().rev());
    }
    let hands = ["Mainhand", "Offhand"].map(|hand| slots(hand).pop().unwrap_or_default());
    if hands.iter().any(|stack| !stack.is_empty()) {
        java.put_each("HandItems", hands);
    }
    java.put_some("Item", slots("Item").pop().filter(|stack| !stack.is_empty()).map(Value::Compound));
    if let Some(stacks) = own.get("ChestItems").map(|stacks| items(stacks, losses)).filter(|stacks| !stacks.is_empty())
    {
        java.put_each(if java.id() == "villager" { "Inventory" } else { "Items" }, stacks);
    }
    if own.is_set("IsBaby") {
        java.extend(tags([("IsBaby", true.into()), ("Age", NEWBORN.into())]));
    }
    particulars(&own, &mut java, losses);
    java
}

fn particulars(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    match java.id().to_owned().as_str() {
        "painting" => {
            java.put_some("variant", own.text("Motif").or(own.text("Motive")).map(|motif| full(&snake_case(motif))));
            java.put_some("facing", own.int("Direction").map(|direction| direction as i8));
        }
        "item_frame" | "glow_item_frame" => {
            let eighths = match own.get("ItemRotation") {
                Some(Value::Float(degrees)) => (degrees / 45.0).round() as i32,
                _ => own.int("ItemRotation").unwrap_or(0),
            };
            java.put("ItemRotation", (eighths & 7) as i8);
        }
        "armor_stand" => {
            java.put("ShowArms", true);
            let pose = own.int("Pose.PoseIndex").and_then(|index| POSES.get((index as usize).wrapping_sub(1)));
            for (limb, angles) in LIMBS.iter().zip(pose.into_iter().flatten()) {
                java.put(&format!("Pose.{limb}"), float_list(angles.map(f64::from)));
            }
        }
        "boat" | "chest_boat" => java.put_some("Type", WOODS.get(own.int("Variant").unwrap_or(0) as usize).copied()),
        "villager" | "zombie_villager" => villager(own, java, losses),
        "wandering_trader" => offers(own, java, losses),
        _ => breed(own, java, losses),
    }
}
