//! One material: a mix of blocks, as builders write it for WorldEdit.

use std::fmt;
use std::str::FromStr;

use lancet_blocks::{BlockState, game};
use serde::Deserialize;

use super::Materials;

/// Each mix runs from its cleanest block to its most weathered. The first sixteen are the palettes of windows.
const NAMED: [(&str, &str); 28] = [
    ("stone-brick", "8%stone,72%stone_bricks,14%cracked_stone_bricks,6%tuff"),
    ("mossy-stone-brick", "35%stone_bricks,50%mossy_stone_bricks,15%mossy_cobblestone"),
    ("cobblestone", "10%stone,20%andesite,60%cobblestone,10%mossy_cobblestone"),
    ("andesite", "60%polished_andesite,30%andesite,10%stone"),
    ("sandstone", "22%smooth_sandstone,78%sandstone,sandstone_wall"),
    ("red-sandstone", "50%smooth_red_sandstone,15%cut_red_sandstone,35%red_sandstone"),
    ("quartz", "40%smooth_quartz,45%quartz_block,15%quartz_bricks,diorite_wall"),
    ("brick", "95%bricks,5%granite"),
    ("mud-brick", "25%packed_mud,75%mud_bricks"),
    ("deepslate", "15%polished_deepslate,60%deepslate_bricks,25%cobbled_deepslate"),
    ("deepslate-tile", "25%deepslate_bricks,75%deepslate_tiles"),
    ("tuff", "15%polished_tuff,60%tuff_bricks,25%tuff"),
    ("blackstone", "15%polished_blackstone,65%polished_blackstone_bricks,20%blackstone"),
    ("nether-brick", "85%nether_bricks,15%cracked_nether_bricks"),
    ("end-stone", "85%end_stone_bricks,15%end_stone"),
    ("prismarine", "75%prismarine_bricks,25%prismarine"),
    ("limestone", "smooth_sandstone,sandstone_wall"),
    ("rubble", "25%stone,63%andesite,12%tuff"),
    ("slate", "25%cobbled_deepslate,69%deepslate_bricks,6%deepslate_tiles"),
    ("lead", "80%polished_deepslate,20%deepslate_bricks"),
    ("copper", "75%waxed_oxidized_cut_copper,25%waxed_weathered_cut_copper"),
    ("ashlar", "85%smooth_sandstone,15%cut_sandstone,sandstone_wall"),
    ("whitewash", "smooth_quartz,diorite_wall,iron_trapdoor"),
    ("thatch", "hay_block,bamboo_mosaic_stairs,bamboo_mosaic_slab"),
    ("oak", "oak_planks"),
    ("spruce", "spruce_planks"),
    ("dark-oak", "dark_oak_planks"),
    ("clear", "glass_pane"),
];

#[derive(Debug, thiserror::Error)]
pub enum BadMaterial {
    #[error(
        "\"{0}\" is neither a material nor a block. Name a block, a colour of glass, a mix such as 70%stone,30%tuff, or one of: {names}",
        names = Vec::from_iter(Material::names()).join(", ")
    )]
    Name(String),
    #[error("\"{0}\" is no part of a building. Give materials for: {keys}", keys = Materials::KEYS.join(", "))]
    Key(String),
    #[error("{key}={material}: {block} cannot be built as {key}. Name {wanted}")]
    Shape { key: &'static str, material: String, block: String, wanted: &'static str },
}

/// Blocks and their shares. Stairs, slabs and walls are cut from the whole blocks, unless it lists its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Material {
    /// As it is written.
    text: String,
    blocks: Vec<(BlockState, u32)>,
}

impl Material {
    /// Of the built-in mixes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.into_iter().map(|(name, _)| name)
    }

    /// `blocks` in equal shares. They may be of any shapes, such as one whole block with its stairs and its wall.
    pub fn of_blocks(blocks: impl IntoIterator<Item = BlockState>) -> Self {
        let blocks = Vec::from_iter(blocks.into_iter().map(|block| (BlockState::new(block.name()), 1)));
        Self { text: Vec::from_iter(blocks.iter().map(|(block, _)| block.name())).join(","), blocks }
    }

    /// Each block with its share, from the cleanest to the most weathered.
    pub fn blocks(&self) -> &[(BlockState, u32)] {
        &self.blocks
    }
}

impl FromStr for Material {
    type Err = BadMaterial;

    fn from_str(text: &str) -> Result<Self, BadMaterial> {
        let text = text.trim().to_lowercase();
        let hyphenated = text.replace([' ', '_'], "-");
        let named = NAMED.into_iter().find(|(name, _)| *name == hyphenated.trim_end_matches('s'));
        let (text, mix) = match named {
            Some((name, mix)) => (name.into(), mix),
            None if text.contains([',', '%', '_', ':']) => (text.clone(), text.as_str()),
            None => (hyphenated, text.as_str()),
        };
        Ok(Self { blocks: mix.split(',').map(share_of).collect::<Result<_, _>>()?, text })
    }
}

/// From `30%tuff`, `tuff` or a colour of glass. Blocks of mods are taken on trust.
fn share_of(item: &str) -> Result<(BlockState, u32), BadMaterial> {
    let (share, name) = item.split_once('%').unwrap_or(("1", item));
    let spelled = name.trim().replace([' ', '-'], "_");
    let is_known = |block: &BlockState| block.vanilla_name().is_none() || game::block(block).is_some();
    let block = [format!("{spelled}_stained_glass_pane"), spelled]
        .iter()
        .filter_map(|name| name.parse::<BlockState>().ok())
        .filter(|block| block.vanilla_name().is_some() || !block.name().ends_with("_stained_glass_pane"))
        .find(is_known);
    let share = share.trim().parse::<u16>().ok().filter(|&share| share > 0);
    block
        .zip(share.map(u32::from))
        .ok_or_else(|| BadMaterial::Name(if share.is_some() { name } else { item }.trim().into()))
}

impl TryFrom<String> for Material {
    type Error = BadMaterial;

    fn try_from(text: String) -> Result<Self, BadMaterial> {
        text.parse()
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
