//! What stands at piers and corners: buttresses, flying buttresses and pinnacles.

use lancet_parts::Token;

use super::bays::{Bays, setback};
use super::radial;
use super::shell::overhangs;
use super::works::{Setting, Works};
use crate::geometry::{above, spot};
use crate::piece::{Piece, Role};
use crate::plan::VolumeKind;
use crate::site::{Body, CORNER_TURN, Facade};
use crate::style::Part;

/// The least height of wall above an aisle's roof that calls for a flying buttress.
const FLYING_HEIGHT: i32 = 7;
/// The lowest nave that has them.
const FLYING_NAVE: i32 = 27;

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    if body.is_radial() {
        return radial::add_piers(works, body);
    }
    for (face, bays) in body.faces.iter().zip(bays) {
        for &pier in &bays.piers {
            let turn = match pier {
                _ if pier == setback(body, face.turns[0]) => face.turns[0],
                _ if pier == face.length() - 1 - setback(body, face.turns[1]) => face.turns[1],
                _ => 0.0,
            };
            if turn <= 0.0 || !is_clasped(body, turn) {
                buttress(works, body, face, pier, turn <= CORNER_TURN);
            }
        }
    }
    for face in body.faces.iter().filter(|face| face.turns[0] > CORNER_TURN && !face.is_slanted) {
        corner(works, body, face);
    }
}

pub fn shaft_height(body: &Body) -> i32 {
    body.eaves - body.podium() - 1 - i32::from(overhangs(body))
}

fn clasping<'a>(body: &Body<'a>) -> Option<&'a Part> {
    body.parts(&body.treatment.corners).find(|part| body.height() >= part.least_height)
}

fn is_clasped(body: &Body, turn: f32) -> bool {
    turn > CORNER_TURN && clasping(body).is_some()
}

fn buttress(works: &mut Works, body: &Body, face: &Facade, pier: i32, has_pinnacle: bool) {
    let height = shaft_height(body);
    let head = face.cell(pier, body.podium() + height - 1, 0);
    let before = works.site.columns(face.spot(pier, 1)).iter().find(|column| column.rank != body.rank);
    let is_hidden = before.is_some_and(|column| column.tile.y >= head[1] - 2);
    if works.site.owner(head) != Some(body.rank) || is_hidden || (body.base > 0 && before.is_none()) {
        return;
    }
    let aisle = before.map(|column| &works.site.bodies[column.rank]).filter(|other| other.kind == VolumeKind::Aisle);
    let setting = Setting::on(face, pier, body.podium());
    let parts = Vec::from_iter(body.parts(&body.treatment.buttresses));
    // Over another roof only the slightest of them is carried up.
    let is_over_roof = before.is_some() && body.kind != VolumeKind::Tower;
    let mut suitable = parts
        .iter()
        .skip(if is_over_roof { parts.len().saturating_sub(1) } else { 0 })
        .filter(|part| part.suits(height));
    let is_unhindered = |at| !works.canvas.get(at).is_some_and(Piece::is_air) || works.site.owner(at).is_some();
    let is_central = |at| face.locate(spot(at))[0] == pier;
    let Some(part) =
        suitable.find(|part| setting.cells(part, height).iter().all(|&(at, _)| is_unhindered(at) || !is_central(at)))
    else {
        return;
    };
    works.attach(body, part, setting, height);
    let has_pinnacle = has_pinnacle && body.has_parapet() && !face.is_gable;
    if let Some(pinnacle) = body.part(&body.treatment.pinnacle).filter(|_| has_pinnacle) {
        works.attach(body, pinnacle, Setting::on(face, pier, body.eaves), 0);
    }
    if let Some(aisle) = aisle.filter(|aisle| {
        body.kind == VolumeKind::Hall
            && body.treatment.flyers
            && !face.is_gable
            && body.height() >= FLYING_NAVE
            && 5 * aisle.height() >= 2 * body.height() - 10
    }) {
        fly(works, body, aisle, face, pier);
    }
}

/// A half arch under a straight slope, from a pier on the aisle's wall up to the wall of the nave.
fn fly(works: &mut Works, body: &Body, aisle: &Body, face: &Facade, pier: i32) {
    let wall = (1..).take_while(|&out| aisle.ground.contains(face.spot(pier, out))).count() as i32;
    let head = body.eaves - 4;
    let is_free = (1..=wall + 1)
        .all(|out| works.site.columns(face.spot(pier, out)).iter().all(|column| column.rank == aisle.rank));
    if head + 2 - aisle.top(face.spot(pier, 1)) < FLYING_HEIGHT || !(4..=16).contains(&wall) || !is_free {
        return;
    }
    let stone = |token| body.piece(Role::Dressings, token);
    let inwards = face.front.opposite();
    let span = wall - 2;
    let is_steep = head - span >= aisle.eaves + 3;
    let top = |out: i32| 2 * (head + 1) - (out - 2) * if is_steep { 2 } else { 1 };
    for out in 2..wall {
        let y = (top(out) - 1) / 2;
        let coping = match top(out) % 2 {
            0 if is_steep => Token::StairBottom(inwards),
            0 => Token::Full,
            _ => Token::SlabBottom,
        };
        let depth = if out == wall - 1 { 2 } else { 1 };
        works.lay(face.cell(pier, y, out), stone(coping));
        (1..depth).for_each(|rows| works.lay(face.cell(pier, y - rows, out), stone(Token::Full)));
        let soffit = if coping == Token::Full && depth == 1 { Token::SlabTop } else { Token::StairTop(face.front) };
        let soffit = if coping == Token::SlabBottom && depth == 1 { Token::Full } else { soffit };
        works.lay(face.cell(pier, y - depth, out), stone(soffit));
    }
    let shoulder = (top(wall - 1) - 1) / 2;
    for y in aisle.eaves - 2..=shoulder {
        works.lay(
            face.cell(pier, y, wall),
            body.piece(if y == shoulder { Role::Dressings } else { Role::Walls }, Token::Full),
        );
        works.lay(
            face.cell(pier, y, wall + 1),
            stone(if y == shoulder { Token::StairBottom(inwards) } else { Token::Full }),
        );
    }
    let pinnacles = [&body.treatment.pinnacle, &body.treatment.corner_pinnacle];
    if let Some(pinnacle) = pinnacles.into_iter().find_map(|name| body.part(name)) {
        let projection = pinnacle.rows[0].marks.first().map_or(0, |mark| mark.1);
        works.attach(
            body,
            pinnacle,
            Setting { face, along: pier, y: shoulder + pinnacle.drop, out: wall - projection },
            0,
        );
    }
}

/// The corner at a face's left end.
fn corner(works: &mut Works, body: &Body, face: &Facade) {
    let head = face.cell(0, body.eaves - 1, 0);
    let is_free = |at| works.site.owner(at).is_none_or(|rank| rank == body.rank);
    let around = [face.cell(0, head[1], 1), face.cell(-1, head[1], 0), above(head, 2), head];
    if !around.into_iter().all(is_free) {
        return;
    }
    if let Some(part) = clasping(body) {
        works.attach(body, part, Setting::on(face, 0, body.base), body.height());
    }
    if let Some(pinnacle) = body.part(&body.treatment.corner_pinnacle).filter(|_| body.has_parapet()) {
        works.attach(body, pinnacle, Setting::on(face, 0, body.eaves), 0);
    }
}
