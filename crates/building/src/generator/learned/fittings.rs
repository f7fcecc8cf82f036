//! Copied blocks that cannot stay: those with nothing to hold them, and those of a material that is not wanted.

use lancet_blocks::BlockState;
use lancet_blocks::game::{self, DataVersion};
use lancet_parts::Token;

use crate::generator::works::Works;
use crate::geometry::{Cell, above, beside};
use crate::material::Materials;
use crate::piece::{Piece, Role};

/// A copied block gives way to the same shape in the palette if `replaced` has a material for its role, if `version`
/// lacks it, or if it would fall. A fitting that cannot stay is taken down.
pub fn restate(works: &mut Works, replaced: &Materials, version: DataVersion) {
    let copies = Vec::from_iter(works.canvas.iter().filter(|(_, piece)| matches!(piece, Piece::Copied { .. })));
    let is_missing = |state: &BlockState| game::first_version(state).is_some_and(|since| since > version);
    let unfit = Vec::from_iter(works.canvas.exact_states().iter().map(|state| (is_missing(state), falls(state))));
    let mut fittings = Vec::new();
    for (at, piece) in copies {
        let Piece::Copied { number, token, role, palette } = piece else { continue };
        let (is_missing, falls) = unfit[usize::from(number)];
        let material = match role {
            Role::Walls => &replaced.walls,
            Role::Dressings => &replaced.dressings,
            Role::Roof => &replaced.roof,
            Role::Glass => &replaced.glass,
            _ => &None,
        };
        if matches!(token, Token::Decorative | Token::Unknown) {
            fittings.push((at, number, is_missing));
        } else if falls && at[1] > 0 && !works.canvas.holds_block(above(at, -1)) {
            works.canvas.set(at, Piece::Block { token, role: Role::Timber, palette });
        } else if material.is_some() || is_missing {
            works.canvas.set(at, Piece::Block { token, role, palette });
        }
    }
    // One may hang from another.
    loop {
        let is_lost = |&mut (at, number, is_missing): &mut (Cell, u16, bool)| {
            is_missing || !is_held(works, at, works.canvas.exact_state(number))
        };
        let lost = Vec::from_iter(fittings.extract_if(.., is_lost));
        if lost.is_empty() {
            return;
        }
        lost.into_iter().for_each(|(at, ..)| works.canvas.set(at, Piece::KeptOutside));
    }
}

fn falls(state: &BlockState) -> bool {
    matches!(state.short_name(), "sand" | "red_sand" | "gravel") || state.name().ends_with("_concrete_powder")
}

fn is_held(works: &Works, at: Cell, state: &BlockState) -> bool {
    let name = state.short_name();
    let is_attached =
        |way: &str| state.is("face", way) || state.get("attachment").is_some_and(|own| own.ends_with(way));
    let token = |at: Cell| works.canvas.get(at).and_then(Piece::token);
    let is_post = |at: Cell| matches!(token(at), Some(Token::WallPost | Token::Pane));
    if name.ends_with("chain") || name.ends_with("_rod") {
        true
    } else if name.contains("wall_") || name.ends_with("_hook") || is_attached("wall") {
        works.canvas.is_solid(beside(at, state.facing().opposite()))
    } else if state.is("hanging", "true") || is_attached("ceiling") {
        let over = above(at, 1);
        is_post(over)
            || matches!(
                token(over),
                Some(
                    Token::Full
                        | Token::SlabBottom
                        | Token::StairBottom(_)
                        | Token::TrapBottomClosed
                        | Token::Decorative
                )
            )
    } else {
        let under = above(at, -1);
        is_post(under)
            || matches!(
                token(under),
                Some(Token::Full | Token::Glass | Token::SlabTop | Token::StairTop(_) | Token::TrapTopClosed)
            )
    }
}
