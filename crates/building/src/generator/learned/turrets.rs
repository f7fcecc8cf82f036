//! The example's turret, in place of a plain one of about its width.

use lancet_blocks::Direction::{North, South};

use super::copying::{Aspect, Copier};
use crate::generator::works::Works;
use crate::geometry::{cell, square};
use crate::piece::Piece;
use crate::plan::VolumeKind;
use crate::site::Body;
use crate::style::LearnedTurret;

/// A turret this near to the example's in height is built just as that was.
const SAME_HEIGHT: i32 = 3;

pub fn like<'a>(body: &Body<'a>) -> Option<&'a LearnedTurret> {
    let suits =
        |turret: &&LearnedTurret| body.ground.size().iter().all(|width| [0, -2].contains(&(width - turret.width)));
    let turrets = body.style.wings.iter().filter_map(|wing| wing.turret.as_ref());
    turrets.filter(|_| body.is_solid && body.kind == VolumeKind::Turret).find(suits)
}

pub fn build(works: &mut Works, body: &Body, turret: &LearnedTurret) {
    let quarter = &turret.quarter;
    let shaft = match body.base == 0 && (body.height() - turret.height).abs() <= SAME_HEIGHT {
        true => Vec::from_iter(0..turret.height),
        false => turret.rows(body.height(), body.base == 0),
    };
    let rows = Vec::from_iter(shaft.into_iter().chain(turret.height..quarter.extent.rows.end));
    let top = body.ground.spots.iter().map(|&at| body.top(at)).fold(body.base + rows.len() as i32, i32::max);
    let [min, max] = body.ground.bounds;
    let mut copier = Copier::new(body);
    let reach = turret.width / 2 + 2;
    for at @ [x, z] in square([0, 1].map(|axis| (min[axis] + max[axis]) / 2), reach) {
        // In half blocks from the middle.
        let [east, south] = [2 * x + 1 - min[0] - max[0], 2 * z + 1 - min[1] - max[1]];
        let front = if south >= 0 { South } else { North };
        let aspect = Aspect { front, is_mirrored: (east < 0) == (front == South), is_roof: false };
        for y in body.base..=top {
            let row = rows.get((y - body.base) as usize);
            let block = row.and_then(|&row| quarter.get([east.abs() / 2, row], south.abs() / 2));
            let piece = block.map(|block| copier.piece(works, block, aspect));
            let here = cell(at, y);
            let is_outer = square(at, 2).all(|near| {
                works.site.columns(near).iter().all(|other| other.rank == body.rank || other.tile.y + 1 < y)
                    || body.ground.contains(near)
            });
            match piece {
                Some(piece) if works.site.owner(here) != Some(body.rank) => works.add(here, piece),
                Some(piece) if piece.is_solid() || works.is_envelope(here) => works.canvas.set(here, piece),
                None if works.site.owner(here) == Some(body.rank) && is_outer && y > body.base => {
                    works.canvas.set(here, Piece::Open)
                }
                _ => {}
            }
        }
    }
}
