//! Block textures, generated or from a resource pack.

use std::path::{Path, PathBuf};

use super::{Colour, Face, pack::Pack, swatch::Swatch};
use crate::block::BlockState;
use crate::files;

pub const TEXELS: usize = 16 * 16;

/// 16×16 texels in rows from the top. Clear ones are `None`.
pub type Texture = [Option<Colour>; TEXELS];

/// What a block wears.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    pub top: Texture,
    pub side: Texture,
    pub bottom: Texture,
}

impl Skin {
    /// A texel as the game lights it on `face`.
    pub fn lit(&self, face: Face, texel: usize) -> Option<Colour> {
        let texture = match face {
            Face::Top => &self.top,
            Face::Bottom => &self.bottom,
            Face::EastOrWest | Face::NorthOrSouth => &self.side,
        };
        texture[texel].map(|colour| colour.map(|channel| channel * face.shade()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TextureError {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error("{0}: it has no assets/minecraft/textures/block. Give a resource pack, as a folder or a zip")]
    NotAPack(PathBuf),
    #[error("{path}: {fault}. Give an undamaged resource pack, as a folder or a zip")]
    Damaged { path: PathBuf, fault: String },
}

pub enum Textures {
    Generated,
    /// What the pack lacks is generated.
    Pack(Pack),
}

impl Textures {
    pub fn open(pack: Option<&Path>) -> Result<Self, TextureError> {
        pack.map_or(Ok(Self::Generated), |path| Pack::open(path).map(Self::Pack))
    }

    /// The skin of the block called `name`, if it has one of its own.
    pub fn skin(&self, name: &str) -> Option<Skin> {
        let packed = match self {
            Self::Pack(pack) => pack.skin(name),
            Self::Generated => None,
        };
        packed.or_else(|| Swatch::of(name).map(Swatch::skin))
    }

    /// A skin for any block: its own, that of its material, or one that its name suggests.
    pub fn likeness(&self, state: &BlockState) -> Skin {
        let name = state.short_name();
        materials(name)
            .iter()
            .find_map(|material| self.skin(material))
            .unwrap_or_else(|| Swatch::resembling(name).skin())
    }
}

/// The blocks that `name` may be made of, likeliest first: `oak_stairs` of `oak_planks`.
pub fn materials(name: &str) -> Vec<String> {
    const SHAPES: [&str; 11] = [
        "_stairs",
        "_slab",
        "_wall",
        "_fence_gate",
        "_fence",
        "_trapdoor",
        "_door",
        "_pane",
        "_button",
        "_pressure_plate",
        "_bars",
    ];
    let base = SHAPES.iter().find_map(|shape| name.strip_suffix(shape)).unwrap_or(name);
    ["", "s", "_planks", "_block"].iter().map(|ending| format!("{base}{ending}")).collect()
}
