//! Stopping the chinks that stairs and slabs leave where roofs meet at odd angles.
//!
//! The weather is followed through the notches of shaped blocks, an eighth of a block at a time.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::works::Works;
use crate::geometry::{Cell, Map, beside, touching};
use crate::piece::{Piece, Role};

pub fn caulk(works: &mut Works) {
    let cut = Vec::from_iter(
        works.canvas.iter().filter(|(_, piece)| matches!(piece, Piece::Open | Piece::KeptRoom)).map(|(at, _)| at),
    );
    works.seal(&works.site.bodies[0], cut);

    let shaped = works.canvas.iter().filter_map(|(at, piece)| Some((at, hollows(works, at, piece.token()?))));
    // Which eighths of each shaped block are hollow, and not yet wet.
    let mut dry = Map::from_iter(shaped.filter(|&(_, hollows)| hollows != 0));
    let exposed = dry.keys().copied().filter(|&at| touching(at).into_iter().any(|near| works.is_outside(near)));
    let is_exposed = |eighth: &Cell| touching(*eighth).into_iter().any(|near| works.is_outside(whole(near)));
    let mut waiting =
        Vec::from_iter(exposed.flat_map(|at| (0..8).map(move |index| eighth(at, index))).filter(is_exposed));
    let mut chinks = Vec::new();
    while let Some(wet) = waiting.pop() {
        let bit = 1 << ((wet[0] & 1) + 2 * (wet[1] & 1) + 4 * (wet[2] & 1));
        let Some(hollows) = dry.get_mut(&whole(wet)).filter(|hollows| **hollows & bit != 0) else { continue };
        *hollows &= !bit;
        chinks.extend(
            touching(wet).into_iter().map(whole).filter(|&near| works.is_room(near)).map(|room| [whole(wet), room]),
        );
        waiting.extend(touching(wet));
    }
    for [block, room] in chinks {
        // What shows outside keeps its shape.
        let is_seen = touching(block).into_iter().any(|near| works.is_outside(near));
        if let Some(Piece::Block { role, palette, .. }) = works.canvas.get(block) {
            // Boards that the weather reaches can be seen from outside.
            let role = if role == Role::Boards { Role::Roof } else { role };
            works.canvas.set(if is_seen { room } else { block }, Piece::Block { token: Token::Full, role, palette });
        } else if let Some(Piece::Copied { role, palette, .. }) = works.canvas.get(block) {
            let role = if role == Role::Roof { role } else { Role::Walls };
            works.canvas.set(room, Piece::Block { token: Token::Full, role, palette });
        }
    }
}

fn eighth(at: Cell, index: i32) -> Cell {
    [0, 1, 2].map(|axis| 2 * at[axis] + (index >> axis & 1))
}

fn whole(eighth: Cell) -> Cell {
    eighth.map(|part| part >> 1)
}

/// A bit for each eighth that may be hollow, once the game has joined the block to its neighbours.
fn hollows(works: &Works, at: Cell, token: Token) -> u8 {
    const LOWER: u8 = 0b0011_0011;
    const UPPER: u8 = !LOWER;
    let towards = |side: Direction| [0b0000_1111, 0b1010_1010, 0b1111_0000, 0b0101_0101][side as usize];
    let near = |side: Direction| works.canvas.get(beside(at, side)).and_then(Piece::token);
    // A stair behind it, and at right angles, may make it an outer corner.
    let step = |back: Direction| match (token, near(back)) {
        (Token::StairBottom(_), Some(Token::StairBottom(other)))
        | (Token::StairTop(_), Some(Token::StairTop(other)))
            if other.is_across(back) =>
        {
            towards(back) & towards(other)
        }
        _ => towards(back),
    };
    let is_between_panes = |side: &Direction| [*side, side.opposite()].map(near) == [Some(Token::Pane); 2];
    match token {
        Token::Full | Token::Glass | Token::Pane => 0,
        Token::SlabBottom => UPPER,
        Token::SlabTop => LOWER,
        Token::StairBottom(back) => UPPER & !step(back),
        Token::StairTop(back) => LOWER & !step(back),
        _ if Direction::ALL.iter().any(is_between_panes) => 0,
        _ => u8::MAX,
    }
}
