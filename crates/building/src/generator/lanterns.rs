//! The lantern of a lighthouse: a cage of glass round a lamp.

use lancet_blocks::BlockState;
use lancet_parts::Token;

use super::works::Works;
use crate::geometry::cell;
use crate::piece::{Piece, Role};
use crate::plan::VolumeKind;
use crate::site::Body;

/// The rows of wall under the glass, with the floor.
const MURETTE: i32 = 2;

pub fn glaze(works: &mut Works, body: &Body) {
    if body.kind != VolumeKind::Lantern {
        return;
    }
    let lamp = works.canvas.exact(BlockState::new("glowstone"));
    let rows = body.base + MURETTE..body.eaves - 1;
    for &at in &body.ground.spots {
        let is_skin = body.ground.is_skin(at);
        let [x, z] = body.ground.offset(at).map(f32::abs);
        let from_core = body.ground.core - body.ground.depth(at);
        for y in rows.clone().filter(|&y| works.site.owner(cell(at, y)) == Some(body.rank)) {
            let is_beside_lens = (rows.start + 1..rows.end - 1).contains(&y);
            let piece = match from_core {
                _ if is_skin && (x - z).abs() <= 1.0 => body.piece(Role::Roof, Token::Full),
                _ if is_skin => body.piece(Role::Glass, Token::Glass),
                0 => lamp,
                1 if is_beside_lens => lamp,
                _ => Piece::KeptRoom,
            };
            works.canvas.set(cell(at, y), piece);
        }
    }
}
