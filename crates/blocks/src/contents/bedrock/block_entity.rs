//! Bedrock's block entities.

use fastnbt::Value;

use super::item::{item, items, take_patterns};
use super::spawner::{loot_table, spawner, trial_spawner, vault};
use crate::block::BlockState;
use crate::caveat::Losses;
use crate::contents::block_entity::block_entity_id;
use crate::contents::change::{full, retype};
use crate::contents::text;
use crate::game::numbers::COLOURS;
use crate::nbt::{Tags, TagsExt, compounds_in, numbers, tags};

/// The tags that mean the same in both editions, under Bedrock's key and Java's if that differs.
const ALIKE: &str = "Command SuccessCount TrackOutput auto conditionMet powered OutputSignal BurnTime CookTime:BrewTime \
    FuelAmount:Fuel TransferCooldown Delay MinSpawnDelay MaxSpawnDelay SpawnCount MaxNearbyEntities RequiredPlayerRange SpawnRange \
    primary:Primary secondary:Secondary page:Page sherds disabled_slots LootTableSeed structureName:name dataField:metadata \
    xStructureOffset:posX yStructureOffset:posY zStructureOffset:posZ xStructureSize:sizeX yStructureSize:sizeY \
    zStructureSize:sizeZ ignoreEntities integrity seed showBoundingBox:showboundingbox name target target_pool:pool joint";
/// The colours of dyed text, in the order of [`COLOURS`].
const DYES: [i32; 16] = [
    0xf0f0f0, 0xf9801d, 0xc74ebd, 0x3ab3da, 0xfed83d, 0x80c71f, 0xf38baa, 0x474f52, 0x9d9d97, 0x169c9c, 0x8932b8,
    0x3c44aa, 0x835432, 0x5e7c16, 0xb02e26, 0x000000,
];

pub fn has_java_block_entity(block: &BlockState) -> bool {
    const ENDINGS: [&str; 7] = ["piston", "cauldron", "spore_blossom", "lodestone", "air", "note_block", "flower_pot"];
    let name = block.short_name();
    !name.starts_with("potted_") && !ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn block_entity(mut own: Tags, block: &BlockState, losses: &mut Losses) -> Tags {
    let mut java = tags([("id", block_entity_id(block).into())]);
    let id = java.id().to_owned();
    for keys in ALIKE.split_whitespace() {
        let (from, to) = keys.split_once(':').unwrap_or((keys, keys));
        // A furnace and a brewing stand both have a `CookTime`.
        java.put_some(if to == "BrewTime" && id != "brewing_stand" { from } else { to }, own.take(from));
    }
    java.put_some("CustomName", own.text("CustomName").filter(|name| !name.is_empty()).map(text::literal));
    java.put_some("LootTable", loot_table(&own, "LootTable"));
    if let Some(stacks) = own.get("Items") {
        java.put_each("Items", items(stacks, losses));
    }
    for (from, to) in [("book", "Book"), ("RecordItem", "RecordItem"), ("item", "item")] {
        java.put_some(to, stack_at(&own, from, losses).map(Value::Compound));
    }
    match id.as_str() {
        "sign" | "hanging_sign" => {
            // Signs from before 1.19.80 have one side, whose tags are the sign's own.
            let [front, back] = ["FrontText", "BackText"].map(|side| own.take_compound(side));
            java.put("front_text", side_of_sign(front.as_ref().unwrap_or(&own), losses));
            java.put("back_text", side_of_sign(&back.unwrap_or_default(), losses));
            java.put("is_waxed", own.is_set("IsWaxed"));
        }
        "banner" => java.put_some("Patterns", take_patterns(&mut own)),
        "mob_spawner" => spawner(&own, &mut java),
        "trial_spawner" => trial_spawner(&own, &mut java, losses),
        "vault" => vault(&own, &mut java, losses),
        // Bedrock has the ingredient first, and Java has it after the bottles.
        "brewing_stand" => java
            .each_mut("Items")
            .for_each(|stack| retype(stack, "Slot", |slot| [3_i8, 0, 1, 2, 4][(slot as usize).min(4)])),
        "campfire" => {
            let stack = |slot: i8| {
                let mut stack = stack_at(&own, &format!("Item{}", slot + 1), losses)?;
                stack.put("Slot", slot);
                Some(stack)
            };
            java.put_each("Items", (0..4).filter_map(stack));
        }
        "decorated_pot" => {
            text::map_strings(java.get_mut("sherds"), |id| full(if id.is_empty() { "brick" } else { id }))
        }
        "structure_block" => java.put(
            "mode",
            *["DATA", "SAVE", "LOAD", "CORNER"].get(own.int("data").unwrap_or(0) as usize).unwrap_or(&"SAVE"),
        ),
        "beehive" => {
            let bee = |_| {
                tags([
                    ("EntityData", Value::Compound(tags([("id", "minecraft:bee".into())]))),
                    ("TicksInHive", 0.into()),
                    ("MinOccupationTicks", 600.into()),
                ])
            };
            java.put_each("Bees", own.get("Occupants").into_iter().flat_map(compounds_in).map(bee));
        }
        "end_gateway" => {
            java.put_some("Age", own.int("Age").map(i64::from));
            // One that has not been used yet leads to 0,0,0.
            let exit = own.get("ExitPortal").and_then(numbers::<3>).filter(|&exit| exit != [0.0; 3]);
            for (axis, int) in ["X", "Y", "Z"].into_iter().zip(exit.into_iter().flatten()) {
                java.put(&format!("ExitPortal.{axis}"), int as i32);
            }
        }
        _ => {}
    }
    java
}

fn stack_at(own: &Tags, key: &str, losses: &mut Losses) -> Option<Tags> {
    item(compounds_in(own.get(key)?).next()?, losses)
}

fn side_of_sign(side: &Tags, losses: &mut Losses) -> Value {
    let mut lines = side.text("Text").unwrap_or_default().split('\n');
    let messages = [(); 4].map(|()| text::literal(lines.next().unwrap_or_default()).into());
    if lines.any(|line| !line.is_empty()) {
        losses.dropped.add("lines of a sign after the fourth", 1);
    }
    let rgb = side.int("SignTextColor").unwrap_or(0);
    let distance =
        |dye: i32| [0, 8, 16].iter().map(|shift| (dye >> shift & 255).abs_diff(rgb >> shift & 255)).sum::<u32>();
    let nearest = COLOURS.into_iter().zip(DYES).min_by_key(|&(_, dye)| distance(dye));
    Value::Compound(tags([
        ("messages", Value::List(messages.into())),
        ("color", nearest.map_or("black", |(colour, _)| colour).into()),
        ("has_glowing_text", side.is_set("IgnoreLighting").into()),
    ]))
}
