//! The materials that a search chooses among, and the words that describe them.

use serde::{Deserialize, Serialize};

use crate::material::Materials;

/// What a material is for, in the order of [`Materials::KEYS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    Walls,
    Dressings,
    Roof,
    Glass,
    Timber,
    Floor,
}

pub struct Stock {
    /// As a plan spells it.
    pub material: &'static str,
    /// Its colours and its substances.
    tags: &'static str,
    /// How likely a builder is to choose it unasked, beside 1 for the commonest.
    pub usualness: f32,
    /// For walls: those that suit them, the best first.
    pub dressings: &'static [&'static str],
}

const fn walling(material: &'static str, tags: &'static str, usualness: f32, dressings: &'static [&str]) -> Stock {
    Stock { material, tags, usualness, dressings }
}

const fn other(material: &'static str, tags: &'static str, usualness: f32) -> Stock {
    Stock { material, tags, usualness, dressings: &[] }
}

const PALE_GREY: &str = "polished_diorite,diorite_wall";
/// Dressings of wood have walls of stone for their mullions, as a fence would let the weather in.
const BROWN_BEAMS: &str = "spruce_planks,mud_brick_wall";
const DARK_BEAMS: &str = "dark_oak_planks,nether_brick_wall";
const PLASTER: &str = "70%calcite,30%smooth_quartz";

const WALLS: [Stock; 22] = [
    walling("stone-brick", "grey stone ashlar", 1.0, &["andesite", PALE_GREY, "limestone"]),
    walling("rubble", "grey stone rubble", 0.7, &["limestone", "stone-brick"]),
    walling("cobblestone", "grey stone cobblestone rubble", 0.3, &["stone-brick", BROWN_BEAMS]),
    walling("mossy-stone-brick", "mossy green stone", 0.2, &["stone-brick", "andesite"]),
    walling("sandstone", "yellow pale stone sandstone limestone", 1.0, &["limestone"]),
    walling("quartz", "white pale stone marble quartz", 0.6, &["quartz", PALE_GREY]),
    walling(PLASTER, "white pale plaster", 0.4, &["andesite", "quartz", DARK_BEAMS]),
    walling("brick", "red brick", 1.0, &["limestone", "quartz", "stone-brick"]),
    walling("red-sandstone", "red orange stone sandstone", 0.1, &["limestone", "red-sandstone"]),
    walling("60%polished_granite,40%granite", "pink red stone granite", 0.1, &["limestone", PALE_GREY]),
    walling("mud-brick", "brown brick mud", 0.3, &["limestone", "mud-brick", BROWN_BEAMS]),
    walling("tuff", "grey dark stone tuff", 0.3, &["andesite", "stone-brick"]),
    walling("deepslate", "dark stone deepslate", 0.4, &["andesite", "deepslate-tile"]),
    walling("blackstone", "black dark stone brick blackstone", 0.2, &["deepslate", "blackstone"]),
    walling("nether-brick", "dark nether", 0.05, &["blackstone", "red_nether_bricks"]),
    walling("spruce", "brown wood spruce", 0.15, &[DARK_BEAMS, "cobblestone"]),
    walling("oak", "pale yellow wood oak", 0.1, &[BROWN_BEAMS, DARK_BEAMS]),
    walling("dark-oak", "dark black wood dark-oak", 0.1, &[BROWN_BEAMS, "deepslate"]),
    walling("mangrove_planks", "red wood", 0.1, &["quartz", DARK_BEAMS]),
    walling("prismarine", "green blue stone prismarine", 0.03, &["dark_prismarine", "quartz"]),
    walling("packed_ice", "blue ice", 0.03, &["quartz"]),
    walling("purpur_block", "purple pink stone purpur", 0.02, &["quartz", "end-stone"]),
];

const ROOFS: [Stock; 16] = [
    other("slate", "grey dark slate", 1.0),
    other("lead", "grey dark lead", 0.6),
    other("deepslate-tile", "black dark slate deepslate", 0.6),
    other("brick", "red tile brick", 0.6),
    other("copper", "green copper", 0.3),
    other("spruce", "brown wood spruce", 0.4),
    other("dark-oak", "brown dark wood dark-oak", 0.4),
    other("andesite", "grey pale stone", 0.2),
    other("quartz", "white pale marble quartz", 0.15),
    other("limestone", "yellow pale stone limestone sandstone", 0.1),
    other("thatch", "thatch", 0.15),
    other("waxed_cut_copper", "orange tile", 0.15),
    other("dark_prismarine", "green dark tile prismarine", 0.1),
    other("lapis_block,warped_stairs,warped_slab", "blue tile", 0.05),
    other("gold_block,bamboo_stairs,bamboo_slab", "gold", 0.05),
    other("purpur_block", "purple pink purpur", 0.03),
];

const GLASS: [Stock; 12] = [
    other("clear", "clear", 1.0),
    other("35%blue,25%red,20%purple,20%yellow", "stained", 1.0),
    other("white", "white pale", 1.0),
    other("gray", "grey", 1.0),
    other("black", "black dark", 1.0),
    other("red", "red", 1.0),
    other("orange", "orange", 1.0),
    other("yellow", "yellow", 1.0),
    other("green", "green", 1.0),
    other("blue", "blue", 1.0),
    other("purple", "purple", 1.0),
    other("pink", "pink", 1.0),
];

const TIMBER: [Stock; 4] = [
    other("spruce", "brown wood spruce", 1.0),
    other("oak", "pale wood oak", 1.0),
    other("dark-oak", "dark black wood dark-oak", 1.0),
    other("mangrove_planks", "red wood", 0.2),
];

impl Slot {
    pub const ALL: [Self; 6] = [Self::Walls, Self::Dressings, Self::Roof, Self::Glass, Self::Timber, Self::Floor];

    pub fn name(self) -> &'static str {
        Materials::KEYS[self as usize]
    }

    pub fn stock(self) -> &'static [Stock] {
        match self {
            Self::Walls | Self::Dressings | Self::Floor => &WALLS,
            Self::Roof => &ROOFS,
            Self::Glass => &GLASS,
            Self::Timber => &TIMBER,
        }
    }

    /// The materials that have all of `tags`. Golden stone is yellow.
    pub fn matching(self, tags: &[&str]) -> Vec<&'static str> {
        let has = |stock: &Stock, tag: &str| stock.is(if tag == "gold" && self != Self::Roof { "yellow" } else { tag });
        let stock = self.stock().iter().filter(|stock| tags.iter().all(|tag| has(stock, tag)));
        stock.map(|stock| stock.material).collect()
    }

    /// Whether it can be built of `material`, as a plan spells that.
    pub fn takes(self, material: &str) -> bool {
        format!("{}={material}", self.name()).parse::<Materials>().is_ok_and(|materials| materials.check().is_ok())
    }

    pub fn find(self, material: &str) -> Option<&'static Stock> {
        self.stock().iter().find(|stock| stock.material == material)
    }
}

impl Stock {
    pub fn is(&self, tag: &str) -> bool {
        self.tags.split(' ').any(|own| own == tag)
    }
}

/// What to call a material: its own name, or the first words for a mix.
pub fn plain_name(slot: Slot, material: &str) -> String {
    let mix = slot.find(material).filter(|_| material.contains([',', '_']));
    mix.map_or_else(
        || material.into(),
        |stock| {
            let tags = Vec::from_iter(stock.tags.split(' '));
            if let [colour, .., substance] = tags[..] { format!("{colour} {substance}") } else { stock.tags.into() }
        },
    )
}
