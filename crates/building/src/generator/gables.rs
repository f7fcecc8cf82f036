//! The tops of gable walls: a coping that stands above the roof, with crockets and a finial.

use lancet_parts::Token;

use super::shell::overhangs;
use super::works::{Setting, Works};
use crate::geometry::{above, cell};
use crate::piece::{Piece, Role};
use crate::plan::RoofShape;
use crate::site::{Body, Facade};

pub fn build(works: &mut Works, body: &Body) {
    for face in body.faces.iter().filter(|face| face.is_gable) {
        // A low roof is hidden behind its parapet, so the gable must be as high as that.
        let lift = if body.has_parapet() { 2 } else { 1 };
        let overhang = i32::from(overhangs(body));
        let is_exposed = |works: &Works, along: i32| {
            let along = along.clamp(0, face.length() - 1);
            let top = face.cell(along, body.top(face.spot(along, 0)), 0);
            works.site.owner(top) == Some(body.rank)
                && works.site.owner(above(top, 1)).is_none()
                && works.site.owner(face.cell(along, top[1], 1)).is_none()
        };
        for along in -overhang..face.length() + overhang {
            if is_exposed(works, along) {
                cope(works, body, face, along, lift);
            }
        }
        let apex = face.length() / 2;
        let y = body.top(face.spot(apex, 0)) + lift;
        let is_pointed = body.roof.design.shape == RoofShape::Gabled && face.length() % 2 == 1;
        if let Some(finial) = body.part(&body.treatment.gable_finial).filter(|_| is_pointed && is_exposed(works, apex))
        {
            works.attach(body, finial, Setting::on(face, apex, y), 0);
        }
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
