//! Courses on a circular wall. Each layer of one is a true circle, as a builder would draw it.

use lancet_blocks::Direction::{self, East, North, South, West};
use lancet_parts::Token;

use super::courses::REACH;
use super::works::Works;
use crate::geometry::{Spot, cell, sides, square};
use crate::site::Body;
use crate::style::{Mark, Part};

/// The compass direction nearest to a step east and south. An exact diagonal is north or south.
pub fn bearing([east, south]: [f32; 2]) -> Direction {
    if east.abs() > south.abs() + 0.01 {
        [West, East][usize::from(east > 0.0)]
    } else {
        [North, South][usize::from(south > 0.0)]
    }
}

pub fn radius(body: &Body) -> f32 {
    body.ground.size()[0] as f32 / 2.0
}

/// The circle that a block lies on: 0 is the face of the wall, and 1 the next one out.
fn ring(body: &Body, at: Spot) -> i32 {
    let [x, z] = body.ground.offset(at);
    (x.hypot(z) - radius(body)).ceil() as i32
}

pub fn lay(works: &mut Works, body: &Body, part: &Part, y: i32) {
    for (at, _) in body.ground.rim(REACH + 1) {
        let offset = body.ground.offset(at);
        let own = ring(body, at);
        let inwards = (radius(body) - 0.75) / offset[0].hypot(offset[1]).max(1.0) - 1.0;
        let wall = [0, 1].map(|axis| at[axis] + (inwards * offset[axis]).round() as i32);
        if works.site.owner(cell(wall, y.min(body.eaves - 1))).is_some_and(|rank| rank != body.rank) {
            continue;
        }
        // Counted along the grid from the nearest compass point, a pattern is alike in all eight octants.
        let column = offset[0].abs().min(offset[1].abs()) as i32 % part.width;
        let is_corner = sides(at).into_iter().filter(|&near| ring(body, near) > own).count() > 1;
        // Bars and walls do not join across a corner, so they also take the block inside each.
        let is_link = square(at, 1).any(|near| ring(body, near) > own + 1);
        for (y, row) in (y - part.drop..).zip(&part.rows) {
            let mark = |out: i32| row.marks.iter().find(|mark| mark.0 == column && mark.1 == out).map(|mark| &mark.2);
            let is_rail =
                |mark: &&Mark| part.width == 1 && matches!(mark, Mark::Block(_, Token::Pane | Token::WallPost));
            let linking = mark(own + 1).filter(|mark| is_link && is_rail(mark));
            let piece = match mark(own).or(linking) {
                Some(&Mark::Block(role, Token::StairBottom(_))) if is_corner => body.piece(role, Token::SlabBottom),
                Some(&Mark::Block(role, Token::StairTop(_))) if is_corner => body.piece(role, Token::SlabTop),
                Some(mark) => works.piece_of(body, mark, bearing(offset)),
                None => continue,
            };
            works.reface(cell(at, y), piece);
            works.add(cell(at, y), piece);
        }
    }
}
