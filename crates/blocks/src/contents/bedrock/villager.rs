//! The trades of Bedrock's villagers.

use fastnbt::Value;

use super::breed::has;
use super::item::{item, nth};
use crate::caveat::Losses;
use crate::contents::change::full;
use crate::nbt::{Tags, TagsExt, compounds_in, tags};

/// The entries of these are numbered from 0.
const PROFESSIONS: &str = "none farmer fisherman shepherd fletcher librarian cartographer cleric armorer weaponsmith \
    toolsmith butcher leatherworker mason nitwit";
const HOMELANDS: &str = "plains desert jungle savanna snow swamp taiga";
/// The damage value by which an offer accepts any item of a kind.
const ANY_DAMAGE: i32 = 32_767;

pub fn villager(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    // Villagers from before Village and Pillage use these numbers otherwise.
    let is_modern = own.text("identifier").is_some_and(|id| id.ends_with("_v2"));
    let named = |key, names| nth(names, own.int(key).filter(|&number| is_modern && number > 0)?);
    // A zombie villager has both only among its groups of components.
    let listed =
        |names: &'static str, ending: &str| names.split_whitespace().find(|name| has(own, &format!("{name}{ending}")));
    let profession = named("Variant", PROFESSIONS).or(own.text("PreferredProfession")).or(listed(PROFESSIONS, ""));
    let homeland = named("MarkVariant", HOMELANDS).or(listed(HOMELANDS, "_villager"));
    java.put_some("VillagerData.profession", profession.map(full));
    java.put("VillagerData.type", full(homeland.unwrap_or("plains")));
    java.put("VillagerData.level", own.int("TradeTier").unwrap_or(0).clamp(0, 4) + 1);
    java.put_some("Xp", own.int("TradeExperience"));
    offers(own, java, losses);
}

/// Bedrock draws the offers of all levels at once. Java draws each level's when it is reached, and cannot lock any.
pub fn offers(own: &Tags, java: &mut Tags, losses: &mut Losses) {
    let mut recipes = Vec::new();
    for recipe in own.at("Offers.Recipes").into_iter().flat_map(compounds_in) {
        if recipe.int("tier").unwrap_or(0) > own.int("TradeTier").unwrap_or(0) {
            losses.dropped.add("an offer that a villager from Bedrock has not unlocked", 1);
        } else {
            let offer = offer(recipe, losses);
            recipes.extend(losses.unless_damaged("offers", offer));
        }
    }
    if !recipes.is_empty() {
        java.put_each("Offers.Recipes", recipes);
    }
}

fn offer(own: &Tags, losses: &mut Losses) -> Option<Tags> {
    let mut stack = |key: &str, base_price: Option<i32>| {
        let mut stack = compounds_in(own.get(key)?).next()?.clone();
        stack.retain(|key, value| key != "Damage" || value.as_i64() != Some(ANY_DAMAGE.into()));
        // The stack's own count has discounts and demand in it, which Java works out for itself.
        stack.put_some("Count", base_price.filter(|&count| count > 0));
        item(&stack, losses).map(Value::Compound)
    };
    let mut java = tags([("buy", stack("buyA", own.int("buyCountA"))?), ("sell", stack("sell", None)?)]);
    java.put_some("buyB", stack("buyB", own.int("buyCountB")));
    for key in ["uses", "maxUses", "demand", "rewardExp"] {
        java.put_some(key, own.get(key).cloned());
    }
    java.put_some("xp", own.int("traderExp"));
    java.put_some("priceMultiplier", own.get("priceMultiplierA").cloned());
    Some(java)
}
