//! The edge of a roof that overhangs its walls: of tiles, of thatch, or flared.

use lancet_parts::Token;

use super::shell::overhangs;
use super::works::Works;
use crate::geometry::{Spot, cell, square};
use crate::piece::Role;
use crate::site::{Body, RoofTile};

/// How far flared eaves stand out.
const FLARE: i32 = 3;

/// Thatch has no crisp courses, so it is laid in whole blocks.
pub fn top_token(works: &Works, body: &Body, tile: RoofTile) -> Token {
    match tile.token {
        Token::StairBottom(_) if works.is_thatched(body) => Token::Full,
        token => token,
    }
}

/// How far the eaves stand out from the walls, if they overhang.
fn depth(body: &Body) -> i32 {
    if body.treatment.flared && body.height() >= 7 { FLARE } else { 1 }
}

pub fn build(works: &mut Works, body: &Body) {
    if !overhangs(body) {
        return;
    }
    let reach = depth(body);
    let is_under_eaves =
        |&(at, depth): &(Spot, i32)| depth < 0 && (-0.05 - reach as f32..0.01).contains(&body.roof.run(at));
    for (at, depth) in body.ground.rim(reach).filter(is_under_eaves) {
        let is_borne = square(at, reach).any(|near| works.site.owner(cell(near, body.eaves - 1)) == Some(body.rank));
        let is_before_gable = body.faces.iter().any(|face| {
            let [along, out] = face.locate(at);
            face.is_gable && (1..=reach).contains(&out) && (-reach..face.length() + reach).contains(&along)
        });
        if !is_borne || is_before_gable {
            continue;
        }
        if reach == FLARE {
            flare(works, body, at, -depth);
            continue;
        }
        let tile = body.roof.tile(at);
        let token = match tile.token {
            _ if works.is_thatched(body) => Token::Full,
            Token::Full => Token::SlabTop,
            token => token,
        };
        works.add(cell(at, tile.y), body.piece(Role::Roof, token));
    }
}

/// One column, so far `out` from the wall. The eaves fall by half blocks, and rise again towards a corner.
fn flare(works: &mut Works, body: &Body, at: Spot, out: i32) {
    // Both of these are 0 at the corner block of the walls, and more beyond it.
    let beyond =
        [0, 1].map(|axis| (body.ground.bounds[0][axis] - at[axis]).max(at[axis] + 1 - body.ground.bounds[1][axis]));
    let lift = (beyond[0].min(beyond[1]) + out - FLARE + 1).max(0);
    let halves = 2 * body.eaves + 1 - out + lift;
    let y = (halves - 1).div_euclid(2);
    let roof = |token| body.piece(Role::Roof, token);
    if halves % 2 == 0 {
        works.add(cell(at, y), roof(Token::Full));
    } else {
        works.add(cell(at, y), roof(Token::SlabBottom));
        works.add(cell(at, y - 1), roof(Token::SlabTop));
    }
}
