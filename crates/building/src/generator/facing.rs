//! Patterns in the face of a wall: bands, rustication and timber framing. They come last, and take what walling is left.

use lancet_parts::Token;

use super::bays::Bays;
use super::courses::front_at;
use super::works::Works;
use crate::geometry::{Cell, cell, touching};
use crate::piece::{Piece, Role};
use crate::site::{Body, Facade};

/// From beam to beam in a gable, or in a wall that has no floors to go by.
const PANEL_HEIGHT: i32 = 5;

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    let mut stones = bands(works, body);
    if body.treatment.framed {
        for (face, bays) in body.faces.iter().zip(bays) {
            stones.extend(frame(body, face, bays));
        }
    }
    // All are judged before any is laid, as a groove would hide the walling from its neighbours.
    stones.retain_mut(|(at, piece)| {
        let old = works.canvas.get(*at);
        if let (Piece::Block { token, .. }, Some(shape)) = (&mut *piece, old.and_then(Piece::token))
            && *token == Token::Full
        {
            *token = shape;
        }
        let is_own = works.site.owner(*at).is_none_or(|rank| rank == body.rank);
        let is_seen = touching(*at).into_iter().any(|near| works.is_outside(near));
        let keeps_shape = old.and_then(Piece::token) == piece.token();
        is_own && is_seen && old.and_then(Piece::role) == Some(Role::Walls) && (keeps_shape || can_carve(works, *at))
    });
    stones.into_iter().for_each(|(at, piece)| works.canvas.set(at, piece));
}

/// Whether a block can lose part of itself without letting the weather in or a neighbour fall.
fn can_carve(works: &Works, at: Cell) -> bool {
    let is_safe = |near| works.canvas.is_solid(near) || works.is_outside(near);
    works.canvas.is_solid(at) && touching(at).into_iter().all(is_safe)
}

fn bands(works: &mut Works, body: &Body) -> Vec<(Cell, Piece)> {
    let podium = body.podium();
    let mut stones = Vec::new();
    for (at, _) in body.ground.rim(0) {
        let is_gable = body.faces.iter().any(|face| face.is_gable && face.skin.contains(&at));
        let top = if is_gable { body.top(at) + 3 } else { body.eaves };
        for (name, rows) in [(&body.treatment.basement, body.base..podium), (&body.treatment.bands, podium..top)] {
            let pattern = body.part(name).map_or(Vec::new(), |part| part.stretched(rows.len() as i32));
            for (y, mark) in rows.zip(pattern.iter().cycle()).filter_map(|(y, row)| Some((y, &row.marks.first()?.2))) {
                let piece = works.piece_of(body, mark, front_at(body, at));
                // Grooves would only fray a round wall.
                if piece.is_solid() || !body.is_circle() {
                    stones.push((cell(at, y), piece));
                }
            }
        }
    }
    stones
}

/// Posts at the piers, beams at the floors, a brace under each end of a beam, and studs in the gable.
fn frame(body: &Body, face: &Facade, bays: &Bays) -> Vec<(Cell, Piece)> {
    let last = face.length() - 1;
    let is_post = |along: i32| along == 0 || along == last || bays.piers.contains(&along);
    let plate = body.eaves - 1;
    let is_beam = |y: i32| match y - plate {
        over @ 0.. => over % PANEL_HEIGHT == 0,
        _ if body.floors.len() == 1 => (y - body.base) % PANEL_HEIGHT == 0 && y < plate - 2,
        _ => body.floors.contains(&y),
    };
    let mut timbers = Vec::new();
    for along in 0..=last {
        let top = if face.is_gable { body.top(face.spot(along, 0)) } else { plate };
        let is_stud = (2 * along - last).abs() / 2 % 2 == 0;
        let post = [-1, 1].into_iter().find(|side| is_post(along + side)).filter(|_| !face.is_slanted);
        let towards_post = post.map(|side| if side > 0 { face.right() } else { face.right().opposite() });
        for y in body.base..=top {
            let token = match towards_post {
                _ if is_beam(y) || (if y > plate { is_stud } else { is_post(along) }) => Token::Full,
                Some(side) if y < plate && is_beam(y + 1) => Token::StairTop(side),
                _ => continue,
            };
            timbers.push((face.cell(along, y, 0), body.piece(Role::Dressings, token)));
        }
    }
    timbers
}
