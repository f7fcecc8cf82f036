//! Stone vaults. Each column of the ceiling is as high as its distance from the nearest pier allows.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::bays::{Bays, usual_pitch};
use super::works::Works;
use crate::geometry::{Map, Spot, cell, reach, sides};
use crate::piece::{Piece, Role, inverted, sloped};
use crate::plan::Ceiling;
use crate::site::{Body, CORNER_TURN};

/// The lowest wall that is vaulted.
const LEAST_HEIGHT: i32 = 11;

/// Where ribs spring from a wall.
struct Springer {
    at: Spot,
    inwards: Direction,
}

pub fn is_vaulted(body: &Body) -> bool {
    let is_wanted = matches!(body.ceiling, Ceiling::RibVault | Ceiling::FanVault);
    is_wanted && body.floors.len() == 1 && body.height() >= LEAST_HEIGHT && !body.is_solid
}

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    let springers = springers(works, body, bays);
    let half_span = (body.ground.core + 1 - body.thickness).max(2) as f32 - 0.5;
    let half_bay = usual_pitch(body) as f32 / 2.0;
    let crown = body.eaves - 1;
    let rise = (half_span + 1.5).min(body.height() as f32 / 3.0);
    let is_fan = body.ceiling == Ceiling::FanVault;

    // The underside of each column in half blocks, and whether it is a rib.
    let mut soffit = Map::default();
    for &at in body
        .ground
        .spots
        .iter()
        .filter(|&&at| works.is_room(cell(at, body.base + 3)) || body.ground.depth(at) >= body.thickness)
    {
        let shares = |springer: &Springer| {
            let along = reach(springer.at, at, springer.inwards.clockwise()).abs() as f32 / half_bay;
            [along, reach(springer.at, at, springer.inwards).abs() as f32 / (half_span - 0.5)]
        };
        let distance = |[along, across]: [f32; 2]| if is_fan { along.hypot(across) } else { along.max(across) };
        let nearest = springers.iter().map(shares).min_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1])));
        let [along, across] = nearest.unwrap_or([1.0; 2]);
        let share = distance([along, across]).min(1.0);
        let curve = 0.7 * (1.0 - (1.0 - share).powi(2)).sqrt() + 0.3 * share;
        let is_diagonal = (along - across).abs() < 0.5 / half_bay.min(half_span);
        let is_rib = along == 0.0 || is_diagonal || across > 0.95 || (is_fan && share > 0.97 && share < 1.0);
        let kept = (body.base..crown).rev().find(|&y| works.canvas.get(cell(at, y)) == Some(Piece::KeptRoom));
        let height = (2.0 * (crown as f32 - rise * (1.0 - curve))).round() as i32 - i32::from(is_rib);
        soffit.insert(at, (height.max(kept.map_or(0, |y| 2 * y + 2)), is_rib));
    }
    for &at in &body.ground.spots {
        let Some(&(height, is_rib)) = soffit.get(&at) else { continue };
        let near = |at: Spot| soffit.get(&at).map(|(height, _)| *height);
        let token = match height % 2 {
            0 => match sloped(|[x, z]| near([at[0] + x, at[1] + z]).is_some_and(|near| near >= height + 2)) {
                Token::SlabBottom => Token::WallPost,
                token => inverted(token),
            },
            _ => Token::SlabTop,
        };
        let role = if is_rib { Role::Dressings } else { Role::Walls };
        let top = sides(at).into_iter().filter_map(near).fold(height + 1, i32::max) / 2;
        for y in height / 2..=top.max(height / 2 + i32::from(token == Token::WallPost)) {
            if works.site.owner(cell(at, y)) == Some(body.rank) {
                works.fit(cell(at, y), body.piece(role, if y == height / 2 { token } else { Token::Full }));
            }
        }
    }
    for Springer { at, .. } in springers {
        let foot = if half_span >= 4.0 { body.base + 1 } else { crown - rise as i32 - 2 };
        for y in foot..crown {
            works.fit(
                cell(at, y),
                body.piece(Role::Dressings, if y == body.base + 1 { Token::Full } else { Token::WallPost }),
            );
        }
    }
}

/// One inside each pier, and one in each corner.
fn springers(works: &Works, body: &Body, bays: &[Bays]) -> Vec<Springer> {
    let mut springers = Vec::new();
    for (face, bays) in body.faces.iter().zip(bays).filter(|(face, _)| face.is_side()) {
        let inset = |turn: f32| if turn > CORNER_TURN { body.thickness } else { i32::from(turn > 0.0) };
        let [first, last] = [inset(face.turns[0]), face.length() - 1 - inset(face.turns[1])];
        let mut lines = Vec::from_iter(
            bays.spans.iter().flat_map(|span| [span.start - 1, span.end]).map(|line| line.min(last).max(first)),
        );
        lines.dedup();
        for at in lines.into_iter().map(|line| face.spot(line, -body.thickness)) {
            if works.site.owner(cell(at, body.eaves - 2)) == Some(body.rank) {
                springers.push(Springer { at, inwards: face.front.opposite() });
            }
        }
    }
    springers
}
