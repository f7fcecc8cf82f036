//! The colours of a building's walls and of its roofs, in a picture that is clear round it.

use image::RgbaImage;
use lancet_render::block_colour;

use crate::material::Material;

/// From the skyline down, the shares of each column that are taken for roof, and for wall.
const ROOF: [f32; 2] = [0.02, 0.2];
const WALLS: [f32; 2] = [0.45, 0.9];
/// How bright a wall is drawn, beside its block.
const SHADE: f32 = 0.8;
/// Added to each channel, so that the hue of what is nearly black counts for little.
const FLARE: f32 = 16.0;

/// A colour in terms that shade changes only one of: the logarithm of its brightness, its share of red, and of blue.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tone([f32; 3]);

#[derive(Clone, Copy, Debug)]
pub struct Colouring {
    pub walls: Tone,
    pub roof: Tone,
}

impl Tone {
    /// The distance between two stones that could be mistaken for each other.
    pub const ALIKE: f32 = 0.1;

    fn of(colour: [f32; 3]) -> Self {
        let [red, green, blue] = colour.map(|channel| channel + FLARE);
        let sum = red + green + blue;
        Self([sum.ln(), red / sum, blue / sum])
    }

    pub fn of_material(material: &Material) -> Self {
        let blocks = material.blocks();
        let total = blocks.iter().map(|(_, share)| *share as f32).sum::<f32>();
        let channel = |n: usize| {
            blocks.iter().map(|(block, share)| f32::from(block_colour(block)[n]) * *share as f32).sum::<f32>()
        };
        Self::of([0, 1, 2].map(|n| SHADE * channel(n) / total))
    }

    /// About 0.5 between brick and grey stone.
    pub fn distance(self, other: Self) -> f32 {
        let [light, red, blue] = [0, 1, 2].map(|n| self.0[n] - other.0[n]);
        (0.45 * light).hypot(3.0 * red.hypot(blue))
    }

    /// The mean of those that are neither in shadow nor a highlight.
    fn typical(mut tones: Vec<Self>) -> Self {
        tones.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let lit = &tones[tones.len() * 4 / 10..(tones.len() * 9).div_ceil(10)];
        Self([0, 1, 2].map(|n| lit.iter().map(|tone| tone.0[n]).sum::<f32>() / lit.len().max(1) as f32))
    }
}

impl Colouring {
    pub fn of(picture: &RgbaImage) -> Self {
        let band = |[from, to]: [f32; 2]| {
            let column = |x| {
                let pixels =
                    Vec::from_iter((0..picture.height()).map(|y| picture[(x, y)]).filter(|pixel| pixel[3] > 0));
                let [first, end] = [from, to].map(|share| (share * pixels.len() as f32).round() as usize);
                pixels.into_iter().take(end).skip(first).map(|pixel| Tone::of([0, 1, 2].map(|n| f32::from(pixel[n]))))
            };
            Tone::typical((0..picture.width()).flat_map(column).collect())
        };
        Self { walls: band(WALLS), roof: band(ROOF) }
    }

    pub fn distance(self, other: Self) -> f32 {
        self.walls.distance(other.walls) + 0.5 * self.roof.distance(other.roof)
    }
}
