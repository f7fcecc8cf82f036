//! What a part is built of: one block for each shape.

use std::collections::HashMap;

use lancet_blocks::game::{self, DataVersion};
use lancet_blocks::{BlockState, Build, Direction, Kind};

/// The shapes that take a material, each with its key in a user's file and the ending of its blocks' names.
pub const SHAPES: [(Kind, &str, &str); 8] = [
    (Kind::Full, "full", ""),
    (Kind::Stairs, "stairs", "_stairs"),
    (Kind::Slab, "slab", "_slab"),
    (Kind::Wall, "wall", "_wall"),
    (Kind::Gate, "gate", "_fence_gate"),
    (Kind::Trapdoor, "trapdoor", "_trapdoor"),
    (Kind::Pane, "pane", "_pane"),
    (Kind::Glass, "glass", "_glass"),
];

/// A name, a whole block, the stone of its walls, and a wood. Stairs and slabs are cut from the whole block.
const NAMED: [[&str; 4]; 16] = [
    ["stone-brick", "stone_bricks", "stone_brick", "spruce"],
    ["mossy-stone-brick", "mossy_stone_bricks", "mossy_stone_brick", "spruce"],
    ["cobblestone", "cobblestone", "cobblestone", "oak"],
    ["andesite", "polished_andesite", "andesite", "spruce"],
    ["sandstone", "sandstone", "sandstone", "birch"],
    ["red-sandstone", "red_sandstone", "red_sandstone", "acacia"],
    ["quartz", "quartz_block", "diorite", "birch"],
    ["brick", "bricks", "brick", "dark_oak"],
    ["mud-brick", "mud_bricks", "mud_brick", "jungle"],
    ["deepslate", "deepslate_bricks", "deepslate_brick", "dark_oak"],
    ["deepslate-tile", "deepslate_tiles", "deepslate_tile", "dark_oak"],
    ["tuff", "tuff_bricks", "tuff_brick", "spruce"],
    ["blackstone", "polished_blackstone_bricks", "polished_blackstone_brick", "dark_oak"],
    ["nether-brick", "nether_bricks", "nether_brick", "dark_oak"],
    ["end-stone", "end_stone_bricks", "end_stone_brick", "birch"],
    ["prismarine", "prismarine_bricks", "prismarine", "birch"],
];

/// A shape that it has no block for is left as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialPalette(Vec<BlockState>);

impl MaterialPalette {
    pub const DEFAULT: &str = NAMED[0][0];

    /// Those of the named ones that `version` has the blocks for.
    pub fn names(version: DataVersion) -> Vec<&'static str> {
        let is_there = |name: &&str| Self::named(name, version).is_some_and(|own| own.lacking(version).is_none());
        NAMED.into_iter().map(|[name, ..]| name).filter(is_there).collect()
    }

    /// `Stone Brick`, `stone_bricks` and `stone-brick` are one name. Walls that `version` lacks become cobblestone.
    pub fn named(name: &str, version: DataVersion) -> Option<Self> {
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        let [_, full, wall, wood] = NAMED.into_iter().find(|[own, ..]| *own == name.trim_end_matches('s'))?;
        let wall = Some(BlockState::new(&format!("{wall}_wall"))).filter(|wall| exists(wall, version));
        let woodwork = ["_fence_gate", "_trapdoor"].map(|ending| BlockState::new(&format!("{wood}{ending}")));
        let stonework = [BlockState::new(full), wall.unwrap_or_else(|| BlockState::new("cobblestone_wall"))];
        Some(Self::of_blocks([stonework, woodwork].concat(), DataVersion::NEWEST))
    }

    /// The first of `blocks` in each shape. Those that are missing are cut from the whole block, if `version` can.
    pub fn of_blocks(mut blocks: Vec<BlockState>, version: DataVersion) -> Self {
        if let Some(full) = blocks.iter().find(|block| shape_of(block) == Kind::Full).cloned() {
            let cut = SHAPES[1..6].iter().filter_map(|(.., ending)| cut_from(&full, ending));
            blocks.extend(cut.chain(cut_from(&full, "_fence")).filter(|block| exists(block, version)));
        }
        Self(
            SHAPES
                .iter()
                .filter_map(|(kind, ..)| blocks.iter().find(|block| shape_of(block) == *kind).cloned())
                .collect(),
        )
    }

    /// The commonest block of each shape. A shape that is missing is cut from the commonest stone or wood that has it.
    pub fn of_build(mut counts: Vec<(BlockState, u64)>, version: DataVersion) -> Self {
        // A double slab is whole only with its properties.
        counts.retain(|(state, _)| !state.is("type", "double"));
        let mut totals = HashMap::<_, u64>::new();
        counts.iter().for_each(|(state, count)| *totals.entry(state.name()).or_default() += count);
        let mut blocks = Vec::from_iter(counts.iter().filter(|(_, count)| *count > 0).map(|(state, _)| state.clone()));
        blocks.sort_by_cached_key(|state| std::cmp::Reverse(totals[state.name()]));
        blocks.dedup_by(|a, b| a.name() == b.name());
        let masonry = blocks
            .iter()
            .filter(|block| matches!(shape_of(block), Kind::Full | Kind::Stairs | Kind::Slab | Kind::Wall));
        let cuts =
            masonry.flat_map(|block| ["_stairs", "_slab", "_wall", "_fence"].map(|ending| cut_from(block, ending)));
        let cuts = Vec::from_iter(cuts.flatten().filter(|block| exists(block, version)));
        Self::of_blocks([blocks, cuts].concat(), version)
    }

    /// With the blocks of `other` for the shapes that it has none for.
    pub fn or(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    /// Its whole block, stairs, slab and wall.
    pub fn masonry(&self) -> Vec<BlockState> {
        let first = |kind| self.0.iter().find(|block| shape_of(block) == kind).cloned();
        [Kind::Full, Kind::Stairs, Kind::Slab, Kind::Wall].into_iter().filter_map(first).collect()
    }

    /// One of its blocks that `version` does not have.
    pub fn lacking(&self, version: DataVersion) -> Option<&BlockState> {
        self.0.iter().find(|block| !exists(block, version))
    }

    /// Rebuilds each block in the material for its shape.
    pub fn apply(&self, build: Build) -> Build {
        build.restated(|state| self.restated(state))
    }

    /// The same for one block.
    pub fn restated(&self, state: BlockState) -> BlockState {
        match self.0.iter().find(|block| shape_of(block) == shape_of(&state)) {
            Some(block) => recut(state, block),
            None => state,
        }
    }
}

/// `state` in the material of `block`, which has its [`shape_of`].
pub(crate) fn recut(state: BlockState, block: &BlockState) -> BlockState {
    match (Kind::of(&state), Kind::of(block)) {
        (_, Kind::Full | Kind::Glass | Kind::Decorative | Kind::Other) => block.clone(),
        (Kind::Wall, Kind::Fence) => with_arms(block, &state, ["false", "true"]),
        (Kind::Fence, Kind::Wall) => with_arms(block, &state, ["none", "low"]).with("up", true),
        _ => state.renamed(block.name()),
    }
}

/// What a part is mostly built of, or stone bricks if it has no whole block.
pub(crate) fn commonest_full_block(build: &Build) -> BlockState {
    let blocks = build.palette().iter().zip(build.counts());
    let commonest = blocks.filter(|(state, _)| Kind::of(state) == Kind::Full).max_by_key(|&(_, count)| count);
    commonest.map_or_else(|| BlockState::new("stone_bricks"), |(state, _)| state.clone())
}

/// Walls and fences stand in for each other.
pub fn shape_of(block: &BlockState) -> Kind {
    if Kind::of(block) == Kind::Fence { Kind::Wall } else { Kind::of(block) }
}

/// Blocks of mods are taken on trust.
pub fn exists(block: &BlockState, version: DataVersion) -> bool {
    block.vanilla_name().is_none() || game::first_version(block).is_some_and(|since| since <= version)
}

/// The game's block in the material of `block` whose name has this `ending`.
pub(crate) fn cut_from(block: &BlockState, ending: &str) -> Option<BlockState> {
    let name = ["cracked_", "chiseled_", "infested_"]
        .iter()
        .fold(block.name().to_owned(), |name, wear| name.replace(wear, ""));
    let shapes = ["_planks", "_block", "_stairs", "_slab", "_wall", "_fence"];
    let stems =
        [shapes.iter().fold(name.as_str(), |stem, shape| stem.trim_end_matches(shape)), name.trim_end_matches('s')];
    stems.into_iter().map(|stem| BlockState::new(&format!("{stem}{ending}"))).find(|cut| game::block(cut).is_some())
}

fn with_arms(block: &BlockState, like: &BlockState, words: [&str; 2]) -> BlockState {
    let bare = BlockState::new(block.name()).with("waterlogged", false);
    Direction::ALL.into_iter().fold(bare, |state, side| state.with(side.name(), words[usize::from(like.joins(side))]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{drawn, materialise, tokenise};

    const WINDOW: &str = ".J^L. #=+=# #.|.# #n_n#";

    #[test]
    fn every_named_palette_keeps_the_shape_in_blocks_that_its_version_has() {
        assert_eq!(MaterialPalette::names(DataVersion::DEFAULT).len(), NAMED.len());
        assert!(!MaterialPalette::names(DataVersion::V1_14).contains(&"deepslate"));
        for version in [DataVersion::V1_13, DataVersion::V1_14, DataVersion::DEFAULT] {
            for name in MaterialPalette::names(version) {
                let build = MaterialPalette::named(name, version).unwrap().apply(materialise(&drawn(WINDOW)));
                assert_eq!(tokenise(&build), drawn(WINDOW), "{name}");
                for state in build.palette() {
                    assert!(exists(state, version) && (name.contains("stone-b") || !state.name().contains(":stone_b")));
                }
            }
        }
    }

    #[test]
    fn a_builds_materials_carry_over_and_timber_gets_fences() {
        let counts = [("oak_planks", 9), ("stone", 3), ("birch_slab[type=top]", 1), ("stone_slab[type=double]", 50)];
        let counts = counts.map(|(state, count)| (state.parse().unwrap(), count)).into();
        let build = MaterialPalette::of_build(counts, DataVersion::DEFAULT).apply(materialise(&drawn(WINDOW)));
        let names = [[0, 0], [1, 0], [2, 0], [2, 2]].map(|[x, y]| build[[x, y, 0]].short_name());
        assert_eq!(names, ["oak_planks", "oak_stairs", "birch_slab", "oak_fence"]);
        assert_eq!(tokenise(&build), drawn(WINDOW));
    }
}
