//! The surface of one volume's roof.
//!
//! Each column is as high as its distance from the nearest eave times the pitch. Distances are mitred at inside corners,
//! as in a straight skeleton, so hips, valleys and ridges need no code of their own.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::facade::{CORNER_TURN, Edge};
use super::ground::{Ground, MARGIN};
use crate::geometry::{Raster, Spot, moved};
use crate::piece::sloped;
use crate::plan::{Footprint, Outline, RoofShape};

/// The game's world is 384 high, and a finial needs room.
const HIGHEST: f32 = 376.0;

/// The top block of one column of a roof.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoofTile {
    pub y: i32,
    pub token: Token,
}

/// A roof with nothing left open.
#[derive(Clone, Copy, Debug)]
pub struct RoofDesign {
    pub shape: RoofShape,
    pub pitch: f32,
    pub direction: Option<Direction>,
    pub rise: Option<u32>,
    pub eaves: i32,
    pub has_parapet: bool,
}

pub struct Roofscape {
    pub design: RoofDesign,
    /// For each edge of the footprint.
    pub gables: Vec<bool>,
    /// How far the centre of each block is from the nearest eave.
    runs: Raster<f32>,
    /// The longest run.
    pub half_span: f32,
    /// In a learned style, the height at each whole run, in place of the pitch.
    pub profile: Vec<i32>,
}

impl Roofscape {
    pub fn new(design: RoofDesign, footprint: &Footprint, ground: &Ground, edges: &[Edge]) -> Self {
        let mut gables = Vec::from_iter(edges.iter().map(|edge| is_gable(edge, &design, ground)));
        if gables.iter().all(|&is_gable| is_gable) {
            gables.fill(false);
        }
        let eaves = Vec::from_iter(edges.iter().zip(&gables).filter(|(_, is_gable)| !**is_gable).map(|(edge, _)| edge));
        let outline = footprint.outline();
        let radii = ground.size().map(|extent| extent as f32 / 2.0);
        let radius = radii[0].min(radii[1]);
        // A cone or a spire needs a compact footprint. Any other gets steep hips.
        let is_compact = outline.is_some() || 2.0 * radii[0].max(radii[1]) <= 1.5 * (ground.span() + 1) as f32;
        let run = |at: Spot| {
            // From the middle, on a footprint squeezed to be as long as it is wide.
            let [x, z] = [0, 1].map(|axis| {
                ((at[axis] - ground.bounds[0][axis]) as f32 + 0.5 - radii[axis]).abs() * radius / radii[axis]
            });
            match (design.shape, outline) {
                (RoofShape::Spire, _) if is_compact => radius - x.max(z).max((x + z + 0.5) * 0.7),
                // In whole rings, as a builder stacks circles. A height for each column would leave it ragged.
                (RoofShape::Conical, _) if is_compact => (radius - x.hypot(z)).floor() + 0.5,
                (RoofShape::Domed, Some(Outline::Round)) => (radius - x.hypot(z)).floor() + 0.5,
                (RoofShape::Hipped | RoofShape::Pyramidal, Some(Outline::Round)) => radius - x.hypot(z),
                (RoofShape::Pyramidal, Some(Outline::Rectangle)) => radius - x.max(z),
                _ => eaves
                    .iter()
                    .map(|edge| run_from(edge, at, ground.contains(at), design.pitch))
                    .fold(f32::MAX, f32::min),
            }
        };
        let mut runs = Raster::from_fn(ground.bounds, MARGIN, |at| if ground.depth(at) >= -3 { run(at) } else { -3.0 });
        let half_span = ground.spots.iter().filter_map(|&at| runs.get(at).copied()).fold(0.5, f32::max);
        if matches!(design.shape, RoofShape::Gabled | RoofShape::Hipped) && eaves.iter().all(|edge| edge.is_slanted()) {
            // A ridge at an angle passes between the centres of blocks, so it is levelled at the height that it always reaches.
            for &at in &ground.spots {
                runs.get_mut(at).into_iter().for_each(|run| *run = run.min(half_span - 0.7));
            }
        }
        Self { design, gables, runs, half_span, profile: Vec::new() }
    }

    pub fn run(&self, at: Spot) -> f32 {
        self.runs.get(at).copied().unwrap_or(-3.0)
    }

    /// The top of a column, in half blocks.
    pub fn height(&self, at: Spot) -> i32 {
        if let Some(&height) = self.profile.get(self.run(at) as usize).filter(|_| self.run(at) >= 0.0) {
            return height.min(2 * HIGHEST as i32);
        }
        let RoofDesign { shape, pitch, rise, eaves, has_parapet, .. } = self.design;
        let inset = f32::from(has_parapet);
        let run = self.run(at) + 0.5 - inset;
        let radius = self.half_span + 0.5 - inset;
        let risen = match shape {
            RoofShape::Flat => 0.0,
            _ if run <= 0.0 && has_parapet => 0.0,
            _ if run <= 0.0 => run * pitch.min(1.0),
            RoofShape::Domed => pitch * (radius.powi(2) - (radius - run + 0.4).powi(2)).max(0.0).sqrt(),
            _ => pitch * run,
        };
        let top = (eaves as f32 + risen.min(rise.map_or(HIGHEST, |rise| rise as f32))).min(HIGHEST);
        // A steep roof is all stairs, and a low one takes slabs too. A tie rounds up, wherever it falls.
        if pitch >= 1.0 && shape != RoofShape::Domed {
            2 * (top + 0.01).round() as i32
        } else {
            (2.0 * top + 0.01).round() as i32
        }
    }

    pub fn tile(&self, at: Spot) -> RoofTile {
        let height = self.height(at);
        let token = match height % 2 {
            0 => sloped(|[x, z]| self.height([at[0] + x, at[1] + z]) <= height - 2),
            _ => Token::SlabBottom,
        };
        RoofTile { y: (height - 1).div_euclid(2), token }
    }
}

fn is_gable(edge: &Edge, design: &RoofDesign, ground: &Ground) -> bool {
    let facing = |direction: Direction| {
        let [x, z] = moved([0, 0], direction, 1);
        edge.outwards()[0] * x as f32 + edge.outwards()[1] * z as f32
    };
    let ends_a_wing = edge.turns.iter().all(|&turn| turn > CORNER_TURN);
    match (design.shape, design.direction) {
        (RoofShape::LeanTo, Some(direction)) => facing(direction) > -0.7,
        (RoofShape::Gabled, Some(direction)) => ends_a_wing && facing(direction).abs() > 0.7,
        (RoofShape::Gabled, None) => {
            let is_inside = |depth: &i32| ground.contains(edge.spot(edge.length / 2.0, *depth as f32 + 0.5));
            let wing = (1..).take_while(is_inside).count() as f32 + 1.0;
            // On a square, the ridge runs from west to east.
            ends_a_wing && edge.length < wing + facing(Direction::East).abs() - 0.5
        }
        _ => false,
    }
}

fn run_from(edge: &Edge, at: Spot, is_inside: bool, pitch: f32) -> f32 {
    let [along, inside] = edge.locate(at);
    if inside < if is_inside { -0.01 } else { -3.6 } {
        return f32::MAX;
    }
    let beyond = |overshoot: f32, turn: f32| match turn < 0.0 {
        true => overshoot / (-turn / 2.0).to_radians().tan(),
        false => overshoot - 7.0,
    };
    let run = inside.max(beyond(-along, edge.turns[0])).max(beyond(along - edge.length, edge.turns[1]));
    if (edge.along[0].abs() - edge.along[1].abs()).abs() > 1e-3 {
        return run;
    }
    // An exact diagonal rises by a whole number of half blocks at each step, or its courses would be uneven.
    let step = if pitch < 1.0 { 0.5 } else { (1.5 * pitch).floor() / 2.0 / pitch };
    (run * std::f32::consts::SQRT_2 - 1.0) * step + 0.5
}
