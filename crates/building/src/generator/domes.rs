//! What a dome carries: its ribs and its cupola.

use lancet_parts::Token;

use super::skyline::is_uppermost;
use super::works::{Setting, Works};
use crate::geometry::{Spot, cell, spot};
use crate::piece::Role;
use crate::site::{Body, Facade};

/// The narrowest dome that has ribs.
const RIBBED: i32 = 15;

/// Eight, along the axes and the diagonals, which are the only lines that blocks can follow cleanly.
pub fn add_ribs(works: &mut Works, body: &Body) {
    let [across, _] = body.ground.size();
    if !body.treatment.ribs || !body.is_circle() || across < RIBBED || across % 2 == 0 {
        return;
    }
    let middle = middle(body);
    for step in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
        let along = |count: i32| [0, 1].map(|axis| middle[axis] + count * step[axis]);
        for count in (1..).take_while(|&count| body.ground.contains(along(count))) {
            // Each stone is as high as the dome a step nearer to its crown, so that the rib stands out all the way.
            let [own, inner] = [count, count - 1].map(|count| body.top(along(count)));
            if !is_uppermost(works, body, along(count)) {
                continue;
            }
            let top = inner.max(own + 1);
            for y in own.max(body.eaves)..=top {
                let token = if y == top && inner <= own { Token::SlabBottom } else { Token::Full };
                works.canvas.set(cell(along(count), y), body.piece(Role::Dressings, token));
            }
        }
    }
}

/// Whether it has been given one. The cupola's lowest rows are bedded in the crown.
pub fn add_cupola(works: &mut Works, body: &Body) -> bool {
    let middle = middle(body);
    let across = body.ground.size().into_iter().fold(i32::MAX, i32::min);
    let part = body.parts(&body.treatment.cupolas).find(|part| across >= part.least_height);
    let is_crown = body.ground.spots.iter().all(|&at| body.top(at) <= body.top(middle));
    let Some(part) = part.filter(|_| is_crown && is_uppermost(works, body, middle)) else { return false };
    let face = Facade { skin: vec![middle], ..Facade::free_standing(1) };
    for (at, mark) in Setting::on(&face, 0, body.top(middle) + 1).cells(part, 0) {
        let piece = works.piece_of(body, mark, face.front);
        let skyline = works.site.skyline(spot(at));
        if at[1] > skyline || (at[1] == skyline && piece.is_solid()) {
            works.canvas.set(at, piece);
        }
    }
    true
}

fn middle(body: &Body) -> Spot {
    let [min, max] = body.ground.bounds;
    [0, 1].map(|axis| (min[axis] + max[axis] - 1).div_euclid(2))
}
