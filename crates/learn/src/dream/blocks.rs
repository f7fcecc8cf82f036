//! Which blocks to dream with: the named palettes.

use lancet_blocks::BlockState;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PaletteChoice {
    /// Those that suit the prompt, out of about a hundred
    Suited,
    /// Stone, timber, brick, thatch and banners
    Medieval,
    /// Rock, earth, wood, leaves and snow
    Natural,
    /// Concrete and wool in every dye
    #[serde(alias = "colorful")]
    Colourful,
    /// What is cheap in survival, with no dye
    #[serde(alias = "cheap")]
    Survival,
}

const DYES: &str =
    "white light_gray gray black brown red orange yellow lime green cyan light_blue blue purple magenta pink";
const MEDIEVAL: &str = "stone stone_bricks mossy_stone_bricks cobblestone andesite smooth_stone deepslate_bricks \
    deepslate_tiles bricks sandstone calcite white_terracotta oak_planks spruce_planks dark_oak_planks birch_planks \
    oak_log spruce_log hay_block moss_block red_wool blue_wool white_wool";
const NATURAL: &str = "stone cobblestone mossy_cobblestone andesite granite deepslate calcite sandstone red_sandstone \
    terracotta clay dirt sand gravel moss_block oak_leaves spruce_leaves oak_log spruce_log birch_log snow_block \
    packed_ice hay_block";
const SURVIVAL: &str = "cobblestone stone stone_bricks andesite diorite granite cobbled_deepslate tuff sandstone dirt \
    netherrack oak_planks spruce_planks birch_planks dark_oak_planks acacia_planks oak_log spruce_log oak_leaves \
    white_wool";
const SPECIAL: &str = "acacia_planks jungle_planks mangrove_planks cherry_planks quartz_block blackstone nether_bricks \
    mud_bricks prismarine_bricks iron_block gold_block copper_block oxidized_copper red_nether_bricks bamboo_planks \
    crimson_planks warped_planks dark_prismarine smooth_sandstone smooth_red_sandstone polished_blackstone";

impl PaletteChoice {
    pub fn blocks(self) -> Vec<String> {
        let listed = |list: &str| Vec::from_iter(list.split(' ').map(String::from));
        let dyed = |kind: &str| Vec::from_iter(DYES.split(' ').map(|dye| format!("{dye}_{kind}")));
        match self {
            Self::Medieval => listed(MEDIEVAL),
            Self::Natural => listed(NATURAL),
            Self::Survival => listed(SURVIVAL),
            Self::Colourful => [dyed("concrete"), dyed("wool")].concat(),
            Self::Suited => {
                let lists =
                    [listed(MEDIEVAL), listed(NATURAL), listed(SPECIAL), Self::Colourful.blocks(), dyed("terracotta")];
                let mut all = lists.concat();
                all.sort();
                all.dedup();
                all.retain(|name| !falls(&BlockState::new(name)));
                all
            }
        }
    }
}

/// Whether it drops when there is air beneath it.
pub fn falls(state: &BlockState) -> bool {
    matches!(state.short_name().rsplit('_').next(), Some("sand" | "gravel" | "powder"))
        && state.short_name() != "soul_sand"
}

/// Splits at the commas that are not between a state's brackets.
pub fn block_list(text: &str) -> Vec<String> {
    let mut is_inside = false;
    let parts = text.split(|c| {
        is_inside = (is_inside || c == '[') && c != ']';
        c == ',' && !is_inside
    });
    parts.map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use lancet_blocks::game;
    use lancet_render::Textures;

    use super::PaletteChoice::{Colourful, Medieval, Natural, Suited, Survival};
    use super::*;

    #[test]
    fn block_lists_keep_their_properties() {
        assert_eq!(block_list(" stone, oak_log[axis=x,a=b],,dirt,"), ["stone", "oak_log[axis=x,a=b]", "dirt"]);
    }

    #[test]
    fn every_block_of_every_palette_is_in_the_game_and_has_a_texture() {
        assert!((60..=128).contains(&PaletteChoice::Suited.blocks().len()));
        for name in [Suited, Medieval, Natural, Colourful, Survival].iter().flat_map(|choice| choice.blocks()) {
            let state = BlockState::new(&name);
            assert!(game::block(&state).is_some() && Textures::Generated.of_block(&state).is_some(), "{name}");
        }
    }
}
