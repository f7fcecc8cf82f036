//! The materials that look most like a model's walls and roof.

use glam::Vec3;
use lancet_building::geometry::quantile;
use lancet_building::{Material, Materials};
use lancet_render::material_colour;

use crate::material::Srgba;

/// Each stone that walls may be of, with the one that dresses it.
const WALLS: [(&str, &str); 13] = [
    ("stone-brick", "andesite"),
    ("rubble", "andesite"),
    ("sandstone", "limestone"),
    ("limestone", "limestone"),
    ("red-sandstone", "red-sandstone"),
    ("quartz", "quartz"),
    ("polished_diorite", "quartz"),
    ("brick", "limestone"),
    ("mud-brick", "limestone"),
    ("tuff", "andesite"),
    ("deepslate", "andesite"),
    ("nether-brick", "andesite"),
    ("spruce", "dark-oak"),
];
const ROOFS: [&str; 14] = [
    "slate",
    "lead",
    "andesite",
    "copper",
    "dark_prismarine",
    "waxed_cut_copper",
    "brick",
    "red_nether_bricks",
    "mud-brick",
    "oak",
    "spruce",
    "dark-oak",
    "limestone",
    "quartz",
];
/// How much lightness counts beside hue, as a photograph's depends on the light.
const LIGHTNESS: f32 = 0.55;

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
        let [walls, roofs] = [&self.walls, &self.roofs].map(|colours| median(colours));
        // One grey all over is an exporter's default, and no colour of the building.
        if walls == roofs && walls.is_some_and(|colour| colour.max_element() - colour.min_element() < 3.0) {
            return Materials::default();
        }
        let stones = walls.and_then(|colour| nearest(colour, WALLS, |(walls, _)| walls));
        Materials {
            walls: stones.and_then(|(walls, _)| walls.parse().ok()),
            dressings: stones.and_then(|(_, dressings)| dressings.parse().ok()),
            roof: roofs.and_then(|colour| nearest(colour, ROOFS, |name| name)?.parse().ok()),
            ..Materials::default()
        }
    }
}

fn median(colours: &[Srgba]) -> Option<Vec3> {
    let channel =
        |channel: usize| quantile(&mut Vec::from_iter(colours.iter().map(|colour| f32::from(colour[channel]))), 0.5);
    Some(Vec3::new(channel(0)?, channel(1)?, channel(2)?))
}

fn nearest<T: Copy>(colour: Vec3, choices: impl IntoIterator<Item = T>, name: impl Fn(T) -> &'static str) -> Option<T> {
    let distance = |choice: &T| {
        name(*choice).parse().map_or(f32::MAX, |material| opponent(mean_colour(&material)).distance(opponent(colour)))
    };
    choices.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn mean_colour(material: &Material) -> Vec3 {
    let weighted = material
        .blocks()
        .iter()
        .map(|(block, share)| Vec3::from(material_colour(block).map(f32::from)) * *share as f32);
    weighted.sum::<Vec3>() / material.blocks().iter().map(|(_, share)| share).sum::<u32>() as f32
}

/// Lightness, red against green, and yellow against blue.
fn opponent(Vec3 { x: red, y: green, z: blue }: Vec3) -> Vec3 {
    Vec3::new(LIGHTNESS * (red + green + blue) / 3.0, red - green, 0.7 * ((red + green) / 2.0 - blue))
}
