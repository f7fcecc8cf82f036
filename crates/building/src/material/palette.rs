//! From roles and shapes to blocks.

use lancet_blocks::game::{self, DataVersion};
use lancet_blocks::{BlockState, Kind};
use lancet_parts::Token;

use super::{Material, Materials};
use crate::piece::Role;

/// The shapes that a material comes in, with the endings of their blocks' names.
const SHAPES: [(Kind, &[&str]); 9] = [
    (Kind::Full, &[""]),
    (Kind::Stairs, &["_stairs"]),
    (Kind::Slab, &["_slab"]),
    (Kind::Wall, &["_wall", "_fence"]),
    (Kind::Gate, &["_fence_gate"]),
    (Kind::Trapdoor, &["_trapdoor"]),
    (Kind::Pane, &["_pane"]),
    (Kind::Glass, &[""]),
    (Kind::Decorative, &["_door"]),
];
/// What every version has, for shapes that a material lacks.
const FALLBACK: &str = "stone_bricks,stone_brick_wall,cobblestone_wall,glass_pane,glass";
/// Stones so pale that the gates and trapdoors in their tracery are of birch.
const PALE: [&str; 5] = ["sandstone", "quartz", "end_stone", "diorite", "calcite"];

/// Blocks and their shares, from the cleanest to the most weathered.
type Mix = Vec<(BlockState, u32)>;

/// For each role, a mix in each shape.
pub struct Palette(Vec<[Mix; SHAPES.len()]>);

impl Palette {
    pub fn new(materials: &Materials, version: DataVersion) -> Self {
        let listed = |text: &str| Vec::from_iter(text.split(',').map(|name| (BlockState::new(name), 1)));
        let given = |material: &Option<Material>| material.as_ref().map_or(Vec::new(), |own| own.blocks().to_vec());
        let dressings = given(&materials.dressings);
        let is_pale = dressings.first().is_some_and(|(block, _)| PALE.iter().any(|pale| block.name().contains(pale)));
        let joinery = listed(if is_pale { "birch_fence_gate,birch_trapdoor" } else { "spruce_fence_gate" });
        let mixes = |role: &Role| {
            let own = match role {
                Role::Walls => given(&materials.walls),
                Role::Dressings => dressings.clone(),
                Role::Carving => dressings.iter().filter_map(|(block, _)| chiselled(block)).take(1).collect(),
                Role::Roof => given(&materials.roof),
                Role::Glass => given(&materials.glass),
                Role::Timber => given(&materials.timber),
                Role::Floor => given(&materials.floor),
                Role::Shadow => listed("polished_deepslate"),
                Role::Boards => listed("oak_planks"),
                Role::Iron => listed("iron_bars"),
            };
            let woodwork = listed("spruce_fence_gate,spruce_trapdoor,spruce_door");
            let mut choices = vec![own, dressings.clone(), joinery.clone(), woodwork];
            choices.extend(listed(FALLBACK).into_iter().map(|block| vec![block]));
            SHAPES.map(|shape| {
                let mut mixes = choices.iter().map(|blocks| in_shape(blocks, shape, version));
                mixes.find(|mix| !mix.is_empty()).unwrap_or_default()
            })
        };
        Self(Role::ALL.iter().map(mixes).collect())
    }

    /// The blocks that `token` may be built of in `role`.
    pub fn mix(&self, role: Role, token: Token) -> &[(BlockState, u32)] {
        let kind = match token {
            Token::StairBottom(_) | Token::StairTop(_) => Kind::Stairs,
            Token::SlabBottom | Token::SlabTop => Kind::Slab,
            Token::GateClosed(_) | Token::GateOpen(_) => Kind::Gate,
            Token::TrapTopClosed | Token::TrapBottomClosed | Token::TrapOpen(_) => Kind::Trapdoor,
            Token::Pane => Kind::Pane,
            Token::Glass => Kind::Glass,
            Token::Full | Token::Air | Token::Decorative | Token::Unknown => Kind::Full,
            _ => Kind::Wall,
        };
        self.of_kind(role, kind)
    }

    pub fn is_thatched(&self) -> bool {
        self.of_kind(Role::Roof, Kind::Full).iter().any(|(block, _)| block.vanilla_name() == Some("hay_block"))
    }

    pub fn door(&self) -> &BlockState {
        &self.of_kind(Role::Timber, Kind::Decorative)[0].0
    }

    fn of_kind(&self, role: Role, kind: Kind) -> &Mix {
        &self.0[role as usize][SHAPES.iter().take_while(|(own, _)| *own != kind).count()]
    }
}

/// Whether it has any of the shapes that a building is made of.
pub fn has_use_for(block: &BlockState) -> bool {
    SHAPES.iter().any(|&(kind, _)| is_shaped(block, kind))
}

fn is_shaped(block: &BlockState, kind: Kind) -> bool {
    match Kind::of(block) {
        Kind::Fence => kind == Kind::Wall,
        Kind::Decorative => kind == Kind::Decorative && block.name().ends_with("_door"),
        own => own == kind,
    }
}

/// Those of `blocks` that have the shape, or else what can be cut from them. Blocks of mods are taken on trust.
fn in_shape(blocks: &Mix, (kind, endings): (Kind, &[&str]), version: DataVersion) -> Mix {
    let exists = |block: &BlockState| game::first_version(block).is_some_and(|since| since <= version);
    let has_shape = |block: &BlockState| is_shaped(block, kind);
    let is_usable =
        |(block, _): &&(BlockState, u32)| has_shape(block) && (block.vanilla_name().is_none() || exists(block));
    let listed = Vec::from_iter(blocks.iter().filter(is_usable).cloned());
    let cut = |(block, share): &(BlockState, u32)| {
        let name = block.vanilla_name()?;
        let stem = ["_planks", "_block", "_pane"].iter().fold(name, |stem, ending| stem.trim_end_matches(ending));
        let names = [stem, name.trim_end_matches('s')]
            .into_iter()
            .flat_map(|stem| endings.iter().map(move |end| format!("{stem}{end}")));
        let found = names.map(|name| BlockState::new(&name)).find(|cut| exists(cut) && has_shape(cut))?;
        Some((found, *share))
    };
    if listed.is_empty() { blocks.iter().filter_map(cut).collect() } else { listed }
}

fn chiselled(block: &BlockState) -> Option<(BlockState, u32)> {
    let carved = BlockState::new(&format!("chiseled_{}", block.vanilla_name()?.trim_start_matches("smooth_")));
    game::block(&carved).map(|_| (carved, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_material_has_every_shape_in_every_version() {
        for version in [DataVersion::V1_13, DataVersion::V1_13_2, DataVersion::DEFAULT] {
            for name in Material::names() {
                let materials = Materials::KEYS.map(|key| format!("{key}={name}")).join(",").parse().unwrap();
                for mix in Palette::new(&materials, version).0.iter().flatten() {
                    assert!(!mix.is_empty(), "{name}");
                    assert!(mix.iter().all(|(block, _)| game::first_version(block).unwrap() <= version), "{name}");
                }
            }
        }
    }

    #[test]
    fn shapes_are_cut_from_the_whole_blocks() {
        let palette = Palette::new(&"walls=bricks, timber=oak, glass=red".parse().unwrap(), DataVersion::DEFAULT);
        let first = |role, token| palette.mix(role, token)[0].0.short_name();
        assert_eq!(first(Role::Walls, Token::SlabTop), "brick_slab");
        assert_eq!(first(Role::Timber, Token::WallPost), "oak_fence");
        assert_eq!(first(Role::Glass, Token::Glass), "red_stained_glass");
        assert_eq!(palette.door().short_name(), "oak_door");
    }
}
