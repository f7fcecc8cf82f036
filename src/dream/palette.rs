//! The blocks that a dream may use, with their textures laid out for the renderer.

use super::Error;
use crate::block::{BlockState, Kind};
use crate::picture::{Colour, Face, Skin, TEXELS, Textures};

pub struct Palette {
    states: Vec<BlockState>,
    /// `[face, texel, channel, block]`, shaded as the game shades each face.
    texels: Vec<f32>,
}

impl Palette {
    /// A block that is named twice counts once.
    pub fn new(names: &[String], textures: &Textures) -> Result<Self, Error> {
        let (mut states, mut skins) = (Vec::new(), Vec::new());
        for name in names {
            let mut state: BlockState = name.parse()?;
            if !matches!(Kind::of(&state), Kind::Full | Kind::Glass) {
                return Err(Error::NotACube(state.to_string()));
            }
            if state.name().ends_with("_leaves") {
                // Or the game lets them decay, away from a log.
                state = state.with("persistent", true);
            }
            if !states.contains(&state) {
                skins.push(textures.skin(state.short_name()).ok_or_else(|| Error::NoTexture(state.to_string()))?);
                states.push(state);
            }
        }

        let mut texels = Vec::new();
        for face in Face::ALL {
            let faces: Vec<_> = skins.iter().map(|skin| opaque(skin, face)).collect();
            for (texel, channel) in (0..TEXELS).flat_map(|texel| (0..3).map(move |channel| (texel, channel))) {
                texels.extend(faces.iter().map(|face| face[texel][channel]));
            }
        }
        Ok(Self { states, texels })
    }

    pub fn states(&self) -> &[BlockState] {
        &self.states
    }

    /// The mean colour of each block's side, unshaded.
    pub(super) fn colours(&self) -> Vec<Colour> {
        let face = Face::NorthOrSouth;
        let mean = |block: usize, channel: usize| {
            (0..TEXELS).map(|texel| self.channels(face, texel)[channel][block]).sum::<f32>()
                / (TEXELS as f32 * face.shade())
        };
        (0..self.states.len()).map(|block| [0, 1, 2].map(|channel| mean(block, channel))).collect()
    }

    /// Red, green and blue at one texel, each for every block.
    pub(super) fn channels(&self, face: Face, texel: usize) -> [&[f32]; 3] {
        let blocks = self.states.len();
        let start = (face as usize * TEXELS + texel) * 3 * blocks;
        [0, 1, 2].map(|channel| &self.texels[start + channel * blocks..][..blocks])
    }
}

/// The renderer takes blocks to be opaque, so clear texels get the mean of the others.
fn opaque(skin: &Skin, face: Face) -> [Colour; TEXELS] {
    let painted: Vec<_> = (0..TEXELS).filter_map(|texel| skin.lit(face, texel)).collect();
    let mean = [0, 1, 2]
        .map(|channel| painted.iter().map(|colour| colour[channel]).sum::<f32>() / painted.len().max(1) as f32);
    std::array::from_fn(|texel| skin.lit(face, texel).unwrap_or(mean))
}
