//! Plain walls, floors and roofs, which are weather-tight before anything is cut into them.

use lancet_blocks::Direction;
use lancet_parts::Token;

use super::eaves::top_token;
use super::works::Works;
use crate::geometry::{Spot, cell, moved, sides, square};
use crate::piece::Role;
use crate::plan::{RoofShape, VolumeKind};
use crate::site::{Body, Column, Facade};

pub fn build(works: &mut Works) {
    let site = works.site;
    for (at, column) in site.all_columns() {
        let body = &site.bodies[column.rank];
        let top = top_token(works, body, column.tile);
        let mut put = |y, role, token| {
            if site.owner(cell(at, y)) == Some(body.rank) && works.canvas.get(cell(at, y)).is_none() {
                works.canvas.set(cell(at, y), body.piece(role, token));
            }
        };
        if !body.ground.contains(at) {
            put(column.tile.y, covering(body), top);
            (column.bottom..column.tile.y).for_each(|y| put(y, covering(body), Token::Full));
            continue;
        }

        let beyond = beyond_walls(body, at);
        let is_shielded = |near: &Spot, y| site.owner(cell(*near, y)).is_some_and(|rank| rank < body.rank);
        let is_wall = |y| body.is_solid || beyond.iter().any(|near| !is_shielded(near, y));
        // The notches of a curved roof show what lies diagonally behind them too.
        let is_curved = matches!(body.roof.design.shape, RoofShape::Domed | RoofShape::Conical);
        let lowest_exposed = sides(at).map(|near| body.top(near) + 1).into_iter().fold(column.tile.y, i32::min);
        for y in (lowest_exposed..=column.tile.y).filter(|&y| y >= body.eaves || !is_wall(y)) {
            put(y, covering(body), if y == column.tile.y { top } else { Token::Full });
        }
        if is_curved {
            (body.eaves..lowest_exposed).filter(|&y| is_wall(y)).for_each(|y| put(y, covering(body), Token::Full));
        }
        if body.is_solid || !beyond.is_empty() {
            (body.base..=column.tile.y).filter(|&y| is_wall(y)).for_each(|y| put(y, Role::Walls, Token::Full));
        }
        for &y in &body.floors {
            put(y, if y == 0 { paving(body, at) } else { Role::Timber }, Token::Full);
        }
        let boards = if covering(body) == Role::Roof { Role::Boards } else { covering(body) };
        let lining = lining(body, at, column, lowest_exposed - 1);
        let is_clear_of_floor = |(y, _): &(i32, Token)| body.floors.last().is_some_and(|floor| *y > floor + 2);
        if let Some((y, token)) = lining.filter(is_clear_of_floor) {
            put(y, if token == Token::Full { covering(body) } else { boards }, token);
        }
    }
}

/// One wall, with no floors or roof behind it.
pub fn build_walls_only(works: &mut Works, body: &Body, face: &Facade) {
    for (along, depth) in (0..face.length()).flat_map(|along| (0..body.thickness).map(move |depth| (along, depth))) {
        (body.base..body.eaves)
            .for_each(|y| works.canvas.set(face.cell(along, y, -depth), body.piece(Role::Walls, Token::Full)));
    }
}

/// Spires are of stone, unless the style was learned from a house.
pub fn covering(body: &Body) -> Role {
    match body.roof.design.shape {
        RoofShape::Spire if body.likeness.is_none() || !body.style.is_domestic => Role::Dressings,
        RoofShape::Flat if body.is_solid => Role::Walls,
        _ => Role::Roof,
    }
}

pub fn overhangs(body: &Body) -> bool {
    !body.has_parapet() && !matches!(body.roof.design.shape, RoofShape::Spire | RoofShape::Domed)
}

/// The spots outside the footprint that are within a wall's thickness of `at`.
fn beyond_walls(body: &Body, at: Spot) -> Vec<Spot> {
    if body.ground.depth(at) >= body.thickness {
        return Vec::new();
    }
    let is_near = |near: &Spot| (near[0] - at[0]).pow(2) + (near[1] - at[1]).pow(2) <= body.thickness.pow(2) + 1;
    square(at, body.thickness).filter(is_near).filter(|&near| !body.ground.contains(near)).collect()
}

/// Halls are chequered inside a border.
fn paving(body: &Body, at: Spot) -> Role {
    let is_chequered = body.kind == VolumeKind::Hall && body.ground.depth(at) > body.thickness + 1;
    if is_chequered && (at[0] + at[1]) % 2 == 0 { Role::Shadow } else { Role::Floor }
}

/// The boards in the row `y` under a tile. They close whatever a neighbouring tile leaves open.
fn lining(body: &Body, at: Spot, column: &Column, y: i32) -> Option<(i32, Token)> {
    let leaves_gap = |side: Direction| {
        let near = body.roof.tile(moved(at, side, 1));
        near.y == y && near.token != Token::Full && near.token != Token::StairBottom(side.opposite())
    };
    let soffit = match column.tile.token {
        Token::StairBottom(uphill) => Some(Token::StairTop(uphill.opposite())),
        Token::SlabBottom => Some(Token::SlabTop),
        _ => None,
    };
    let backing = Direction::ALL.into_iter().any(leaves_gap).then_some(Token::Full);
    backing.or(soffit).map(|token| (y, token))
}
