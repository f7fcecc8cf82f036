//! The tops of gable walls: a coping with crockets, crow steps, a pediment or an oversailing roof, and a finial.

use lancet_parts::Token;

use super::eaves::top_token;
use super::shell::overhangs;
use super::works::{Setting, Works};
use crate::geometry::{Spot, above, cell};
use crate::piece::{Piece, Role};
use crate::plan::RoofShape;
use crate::site::{Body, Facade};
use crate::style::Gable;

pub fn build(works: &mut Works, body: &Body) {
    for face in body.faces.iter().filter(|face| face.is_gable) {
        // A low roof is hidden behind its parapet, so the gable must be as high as that.
        let lift = if body.has_parapet() { 2 } else { 1 };
        let gable = match body.treatment.gable {
            _ if body.roof.design.shape != RoofShape::Gabled || face.is_slanted => Gable::Coped,
            _ if works.is_thatched(body) && overhangs(body) => Gable::Oversailed,
            gable => gable,
        };
        let overhang = match gable {
            Gable::Coped | Gable::Oversailed => i32::from(overhangs(body)),
            Gable::Stepped => 0,
            Gable::Pediment => 1,
        };
        let is_exposed = |works: &Works, along: i32| {
            let along = along.clamp(0, face.length() - 1);
            let top = face.cell(along, body.top(face.spot(along, 0)), 0);
            works.site.owner(top) == Some(body.rank)
                && works.site.owner(above(top, 1)).is_none()
                && works.site.owner(face.cell(along, top[1], 1)).is_none()
        };
        for along in -overhang..face.length() + overhang {
            match gable {
                _ if !is_exposed(works, along) => {}
                Gable::Coped => cope(works, body, face, along, lift),
                Gable::Stepped => step(works, body, face, along),
                Gable::Pediment => rake(works, body, face, along),
                Gable::Oversailed => oversail(works, body, face, along),
            }
        }
        let apex = face.length() / 2;
        let y = match gable {
            Gable::Stepped => step_top(body, face, apex) + 1,
            Gable::Pediment => (rake_height(body, face, apex) - 1) / 2,
            Gable::Coped | Gable::Oversailed => body.top(face.spot(apex, 0)) + lift,
        };
        let is_pointed = body.roof.design.shape == RoofShape::Gabled && face.length() % 2 == 1;
        if let Some(finial) = body.part(&body.treatment.gable_finial).filter(|_| is_pointed && is_exposed(works, apex))
        {
            works.attach(body, finial, Setting::on(face, apex, y), 0);
        }
    }
}

/// Carries the wall up through the roof's edge to the row `top`.
fn raise_wall(works: &mut Works, body: &Body, at: Spot, top: i32) {
    for at in (body.eaves..=top).map(|y| cell(at, y)) {
        if works.is_free_outside(at) || works.canvas.get(at).and_then(Piece::role) == Some(Role::Roof) {
            works.canvas.set(at, body.piece(Role::Walls, Token::Full));
        }
    }
}

/// The y of the highest walling in a crow step. Steps are 2 wide, and the top one is 3 or 4.
fn step_top(body: &Body, face: &Facade, along: i32) -> i32 {
    let from_apex = (2 * along + 1 - face.length()).abs() / 2;
    body.top(face.spot((face.length() - 1) / 2 - from_apex / 2 * 2, 0)).max(body.eaves) + 1
}

fn step(works: &mut Works, body: &Body, face: &Facade, along: i32) {
    let top = step_top(body, face, along);
    raise_wall(works, body, face.spot(along, 0), top);
    works.lay(face.cell(along, top + 1, 0), body.piece(Role::Dressings, Token::SlabBottom));
}

/// The top of a pediment's raking cornice, in half blocks.
fn rake_height(body: &Body, face: &Facade, along: i32) -> i32 {
    let inside = along.clamp(0, face.length() - 1);
    let roof = body.roof.height(face.spot(inside, 0)).max(2 * body.eaves);
    roof + 2 - (along - inside).abs()
}

/// One column of the raking cornice, which is a block thick and stands out from the wall.
fn rake(works: &mut Works, body: &Body, face: &Facade, along: i32) {
    let stone = |token| body.piece(Role::Dressings, token);
    let height = rake_height(body, face, along);
    let y = (height - 1) / 2;
    let slope = body.roof.tile(face.spot(along.clamp(0, face.length() - 1), 0)).token;
    let [top, soffit] = match slope {
        _ if height % 2 == 1 => [Token::SlabBottom, Token::SlabTop],
        Token::StairBottom(uphill) if body.roof.design.pitch >= 1.0 => [slope, Token::StairTop(uphill.opposite())],
        _ => [Token::Full, Token::Air],
    };
    if (0..face.length()).contains(&along) {
        raise_wall(works, body, face.spot(along, 0), y - 1);
    }
    for out in 0..=1 {
        works.lay(face.cell(along, y, out), stone(top));
        if soffit != Token::Air {
            works.add(face.cell(along, y - 1, out), stone(soffit));
        }
    }
}

/// One column of the roof where it sails over the gable: thatch as thick as the eaves, or else a bargeboard.
fn oversail(works: &mut Works, body: &Body, face: &Facade, along: i32) {
    let tile = body.roof.tile(face.spot(along, 0));
    let lower = [-1, 1].map(|side| body.roof.tile(face.spot(along + side, 0)).y).into_iter().fold(tile.y, i32::min);
    let is_thatched = works.is_thatched(body);
    let piece = |token| body.piece(if is_thatched { Role::Roof } else { Role::Dressings }, token);
    let soffit = match tile.token {
        _ if is_thatched => Token::Full,
        Token::StairBottom(uphill) => Token::StairTop(uphill.opposite()),
        _ => Token::SlabTop,
    };
    let foot = lower.min(tile.y - 1);
    works.add(face.cell(along, tile.y, 1), piece(top_token(works, body, tile)));
    (foot + 1..tile.y).for_each(|y| works.add(face.cell(along, y, 1), piece(Token::Full)));
    if foot >= body.eaves - 1 {
        works.add(face.cell(along, foot, 1), piece(soffit));
    }
}

/// One column of the verge. Beyond the wall's ends it is the kneeler.
fn cope(works: &mut Works, body: &Body, face: &Facade, along: i32, lift: i32) {
    let at = face.spot(along, 0);
    let stone = |token| body.piece(Role::Dressings, token);
    let tile = body.roof.tile(at);
    let top = tile.y + lift;
    let lower = [-1, 1].map(|side| body.roof.tile(face.spot(along + side, 0)).y).into_iter().fold(tile.y, i32::min);
    let lowest = (lower + lift).min(top - 1);
    let is_on_wall = (0..face.length()).contains(&along);
    for y in lower.min(tile.y)..top {
        let is_roof = works.canvas.get(cell(at, y)).and_then(Piece::role) == Some(Role::Roof);
        let piece = if y >= lowest { stone(Token::Full) } else { body.piece(Role::Walls, Token::Full) };
        if is_on_wall && is_roof {
            works.canvas.set(cell(at, y), piece);
        } else if is_on_wall {
            works.lay(cell(at, y), piece);
        }
    }
    works.lay(cell(at, top), stone(tile.token));
    if !is_on_wall {
        let inwards = if along < 0 { face.right() } else { face.right().opposite() };
        works.lay(cell(at, top - 1), stone(Token::StairTop(inwards)));
    }

    let from_apex = (2 * along + 1 - face.length()).abs() / 2;
    let has_crocket = from_apex % 2 == 0 && from_apex > 0 && (2..face.length() - 2).contains(&along);
    if let Some(crocket) = body.part(&body.treatment.crocket).filter(|_| has_crocket) {
        works.attach(body, crocket, Setting::on(face, along, top), 0);
    }
    if body.treatment.verges
        && body.roof.design.shape == RoofShape::Gabled
        && !face.is_slanted
        && tile.y >= body.eaves - 1
    {
        let front = face.spot(along, 1);
        let soffit = match tile.token {
            Token::StairBottom(uphill) => Token::StairTop(uphill.opposite()),
            _ => Token::SlabTop,
        };
        let moulding = top - i32::from(body.has_parapet());
        let foot = (moulding - (tile.y - lower).max(1)).min(moulding - 1);
        works.add(cell(front, moulding), stone(if tile.token == Token::Full { Token::SlabTop } else { tile.token }));
        (foot + 1..moulding).for_each(|y| works.add(cell(front, y), stone(Token::Full)));
        if tile.token != Token::Full {
            works.add(cell(front, foot), stone(soffit));
        }
    }
}
