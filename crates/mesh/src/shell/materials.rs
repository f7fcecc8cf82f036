//! The materials that a shell may be built of, and how near each is to a colour.

use std::str::FromStr;

use glam::{Mat3, Vec3};
use lancet_blocks::game::{self, DataVersion};
use lancet_blocks::{BlockState, Kind};
use lancet_render::block_colour;

use super::ShellOptions;

/// Blocks that come as stairs and slabs. None falls, decays or changes with time.
const CUT: &str = "stone_bricks stone polished_andesite andesite polished_diorite diorite polished_granite granite \
    smooth_quartz smooth_sandstone sandstone smooth_red_sandstone red_sandstone bricks mud_bricks end_stone_bricks \
    tuff polished_tuff deepslate_bricks deepslate_tiles polished_blackstone nether_bricks red_nether_bricks \
    mossy_stone_bricks prismarine_bricks prismarine dark_prismarine purpur_block resin_bricks waxed_cut_copper \
    waxed_exposed_cut_copper waxed_weathered_cut_copper waxed_oxidized_cut_copper oak_planks spruce_planks \
    birch_planks jungle_planks acacia_planks dark_oak_planks mangrove_planks cherry_planks pale_oak_planks \
    bamboo_planks crimson_planks warped_planks";
const DYES: &str =
    "white light_gray gray black brown red orange yellow lime green cyan light_blue blue purple magenta pink";
const UNCUT: [&str; 2] = ["terracotta", "moss_block"];
/// What a material that comes only in cubes pays where shapes are wanted, as a squared distance.
const UNCUT_PENALTY: f32 = 0.006;
/// A wrong hue shows more than a wrong shade, and textures have shadows painted in.
const CHROMA_WEIGHT: f32 = 2.0;

/// A whole block of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct ShellBlock(BlockState);

#[derive(Clone, Debug)]
pub struct ShellMaterial {
    pub cube: BlockState,
    /// `None` if it comes only in cubes, or only those are wanted.
    pub shapes: Option<Shapes>,
    colour: Vec3,
    penalty: f32,
}

#[derive(Clone, Debug)]
pub struct Shapes {
    pub stairs: BlockState,
    pub slab: BlockState,
    /// Its own, or else that of the nearest colour.
    pub wall: BlockState,
}

pub struct BlockCatalogue {
    pub materials: Vec<ShellMaterial>,
}

impl BlockCatalogue {
    pub fn new(&ShellOptions { is_cubes, version, ref blocks, .. }: &ShellOptions) -> Self {
        let walls = CUT.split(' ').filter_map(|name| Some((shape(name, "wall", version)?, existing(name, version)?)));
        let walls = Vec::from_iter(walls.map(|(wall, cube)| (wall, colour_of(&cube))));
        let shapes = |name: &str, colour: Vec3| {
            let nearest = walls.iter().min_by(|a, b| a.1.distance(colour).total_cmp(&b.1.distance(colour)));
            let wall = shape(name, "wall", version).or(nearest.map(|(wall, _)| wall.clone()));
            let wall = wall.unwrap_or_else(|| BlockState::new("cobblestone_wall"));
            Some(Shapes { stairs: shape(name, "stairs", version)?, slab: shape(name, "slab", version)?, wall })
        };
        let material = |cube: BlockState| {
            let colour = colour_of(&cube);
            let shapes = if is_cubes { None } else { shapes(cube.short_name(), colour) };
            let penalty = if shapes.is_none() && !is_cubes && blocks.is_empty() { UNCUT_PENALTY } else { 0.0 };
            ShellMaterial { cube, shapes, colour, penalty }
        };
        let cubes = if blocks.is_empty() { usual(version) } else { blocks.iter().map(ShellBlock::state).collect() };
        Self { materials: cubes.into_iter().map(material).collect() }
    }
}

fn usual(version: DataVersion) -> Vec<BlockState> {
    let dyed = DYES.split(' ').flat_map(|dye| [format!("{dye}_concrete"), format!("{dye}_terracotta")]);
    CUT.split(' ').chain(UNCUT).map(String::from).chain(dyed).filter_map(|name| existing(&name, version)).collect()
}

impl ShellBlock {
    /// `None` unless `block` is a whole one of the game's, of which this `version` has stairs and a slab.
    pub(super) fn cuttable(block: &BlockState, version: DataVersion) -> Option<Self> {
        let name = block.vanilla_name().filter(|_| Kind::of(block) == Kind::Full)?;
        shape(name, "stairs", version).and(shape(name, "slab", version)).map(|_| Self(block.clone()))
    }

    pub fn state(&self) -> BlockState {
        self.0.clone()
    }
}

impl FromStr for ShellBlock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim().to_lowercase().replace([' ', '-'], "_");
        let known = name.parse().ok().filter(|state| game::block(state).is_some());
        match known.map(game::complete) {
            Some(state) if matches!(Kind::of(&state), Kind::Full | Kind::Glass) => Ok(Self(state)),
            Some(_) => Err(format!("{name} is not a whole block. Name that, and its stairs and slabs are used too")),
            None => Err(format!("the game has no block called {name}")),
        }
    }
}

impl ShellMaterial {
    pub fn glass() -> Self {
        Self { cube: BlockState::new("glass"), shapes: None, colour: Vec3::ZERO, penalty: 0.0 }
    }

    /// For building in it what has the [`perceived`] `colour`.
    #[inline]
    pub fn cost(&self, colour: Vec3) -> f32 {
        self.colour.distance_squared(colour) + self.penalty
    }
}

fn existing(name: &str, version: DataVersion) -> Option<BlockState> {
    Some(BlockState::new(name)).filter(|block| game::first_version(block).is_some_and(|since| since <= version))
}

fn shape(cube: &str, ending: &str, version: DataVersion) -> Option<BlockState> {
    let stem = ["_planks", "_block", "s"].iter().find_map(|last| cube.strip_suffix(last)).unwrap_or(cube);
    existing(&format!("{stem}_{ending}"), version)
}

fn colour_of(block: &BlockState) -> Vec3 {
    perceived(block_colour(block))
}

/// An sRGB colour in Oklab, with its chroma weighted.
pub fn perceived(colour: [u8; 3]) -> Vec3 {
    // Row by row, as they are published.
    const TO_CONES: [f32; 9] = [
        0.412_221_5,
        0.536_332_5,
        0.051_446,
        0.211_903_5,
        0.680_699_5,
        0.107_397,
        0.088_302_5,
        0.281_718_8,
        0.629_978_7,
    ];
    const TO_LAB: [f32; 9] = [
        0.210_454_3,
        0.793_617_8,
        -0.004_072,
        1.977_998_5,
        -2.428_592,
        0.450_593_7,
        0.025_904,
        0.782_771_8,
        -0.808_675_8,
    ];
    let linear = Vec3::from_array(colour.map(|channel| match f32::from(channel) / 255.0 {
        dark if dark <= 0.040_45 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    }));
    let cones = (Mat3::from_cols_array(&TO_CONES).transpose() * linear).map(f32::cbrt);
    Mat3::from_cols_array(&TO_LAB).transpose() * cones * Vec3::new(1.0, CHROMA_WEIGHT, CHROMA_WEIGHT)
}
