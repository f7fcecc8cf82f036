//! The materials that look most like a model's walls and roof.

use glam::{Vec3, Vec3Swizzles};
use lancet_building::geometry::quantile;
use lancet_building::{Material, Materials};
use lancet_render::material_colour;

use crate::material::Srgba;
use crate::shell::perceived;

/// Each material that walls may be of, what dresses it, and how much nearer in colour it must be for being rare.
const WALLS: [(&str, &str, f32); 11] = [
    ("stone-brick", "andesite", 0.0),
    ("sandstone", "limestone", 0.0),
    ("quartz", "quartz", 0.0),
    ("brick", "limestone", 0.0),
    ("polished_diorite", "quartz", 0.01),
    ("mud-brick", "limestone", 0.03),
    ("tuff", "andesite", 0.01),
    ("deepslate", "andesite", 0.02),
    ("red-sandstone", "limestone", 0.05),
    ("nether-brick", "andesite", 0.05),
    ("spruce", "dark-oak", 0.05),
];
/// The same for roofs.
const ROOFS: [(&str, f32); 12] = [
    ("slate", 0.0),
    ("lead", 0.0),
    ("copper", 0.0),
    ("brick", 0.0),
    ("andesite", 0.01),
    ("dark_prismarine", 0.02),
    ("waxed_cut_copper", 0.02),
    ("red_nether_bricks", 0.03),
    ("spruce", 0.03),
    ("dark-oak", 0.03),
    ("limestone", 0.02),
    ("quartz", 0.02),
];
/// How much it counts that a material is darker than the model, and that it is lighter. Shade only ever darkens.
const LIGHTNESS: [f32; 2] = [0.4, 0.2];
/// Stronger colours than this are all about as strong, since blocks are duller than paint and than photographs.
const CHROMA: f32 = 0.1;
/// The shares of the samples, from the darkest, between which lies a surface in the light. Walls have more shade.
const LIT_WALLS: [f32; 2] = [0.55, 0.85];
const LIT_ROOFS: [f32; 2] = [0.25, 0.6];

/// The colours that a model shows.
#[derive(Default)]
pub struct Swatches {
    pub walls: Vec<Srgba>,
    pub roofs: Vec<Srgba>,
}

impl Swatches {
    pub fn extend(&mut self, other: Self) {
        self.walls.extend(other.walls);
        self.roofs.extend(other.roofs);
    }

    pub fn materials(&self) -> Materials {
        let [walls, roofs] = [lit(&self.walls, LIT_WALLS), lit(&self.roofs, LIT_ROOFS)];
        // One grey all over is an exporter's default, and no colour of the building.
        if walls == roofs && walls.is_some_and(|colour| colour.yz().length() < 0.01) {
            return Materials::default();
        }
        let stones = walls.map(|colour| WALLS[nearest(colour, WALLS.map(|(name, _, rarity)| (name, rarity)))]);
        Materials {
            walls: stones.and_then(|(walls, ..)| walls.parse().ok()),
            dressings: stones.and_then(|(_, dressings, _)| dressings.parse().ok()),
            roof: roofs.and_then(|colour| ROOFS[nearest(colour, ROOFS)].0.parse().ok()),
            ..Materials::default()
        }
    }
}

/// The median of those that are neither in shade nor a highlight, in Oklab.
fn lit(colours: &[Srgba], shares: [f32; 2]) -> Option<Vec3> {
    let mut all = Vec::from_iter(colours.iter().map(|&[red, green, blue, _]| perceived([red, green, blue])));
    all.sort_by(|a, b| a.x.total_cmp(&b.x));
    let [first, last] = shares.map(|share| (share * all.len() as f32) as usize);
    let lit = all.get(first..=last)?;
    let median = |axis: usize| quantile(lit.iter().map(|colour| colour[axis]), 0.5);
    Some(Vec3::new(median(0)?, median(1)?, median(2)?))
}

/// The index of the best of `choices`, each of which is a material's name and its rarity.
fn nearest<const N: usize>(colour: Vec3, choices: [(&str, f32); N]) -> usize {
    let tint = |colour: Vec3| colour.yz().normalize_or_zero() * CHROMA * (colour.yz().length() / CHROMA).tanh();
    let costs = choices.map(|(name, rarity)| {
        let own = name.parse().map_or(Vec3::MAX, |material| mean_colour(&material));
        let lighter = own.x - colour.x;
        (LIGHTNESS[usize::from(lighter > 0.0)] * lighter).hypot(tint(own).distance(tint(colour))) + rarity
    });
    (0..N).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0)
}

fn mean_colour(material: &Material) -> Vec3 {
    let weighted = material.blocks().iter().map(|(block, share)| perceived(material_colour(block)) * *share as f32);
    weighted.sum::<Vec3>() / material.blocks().iter().map(|(_, share)| share).sum::<u32>() as f32
}
