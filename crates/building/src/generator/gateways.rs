//! Passages right through a building.

use std::ops::Range;

use lancet_parts::Token;

use super::aperture::Aperture;
use super::portals::{add_portal, add_steps};
use super::works::Works;
use crate::piece::{Piece, Role};
use crate::plan::VolumeKind;
use crate::site::{Body, Facade};

/// A passage from the middle of `span` straight through whatever stands behind. It is out of doors, walled off from
/// the rooms beside it.
pub fn gateway<'a>(
    works: &mut Works,
    body: &'a Body,
    face: &'a Facade,
    span: Range<i32>,
    size: [Option<i32>; 2],
) -> bool {
    let room = span.len() as i32;
    let width = size[0].unwrap_or(if room >= 7 { 5 - (room + 1) % 2 } else { room - 2 }).min(room).min(15);
    // It must not take the whole of the building's only room.
    let is_only_room = works
        .site
        .bodies
        .iter()
        .all(|other| other.rank == body.rank || other.ground.core < 2 || other.is_solid || other.base > 0);
    let widest = if is_only_room { face.length() - 2 * (body.thickness + 2) } else { width };
    let width = width.min(widest);
    let under = body.floors.get(1).filter(|_| body.kind != VolumeKind::Range).map_or(body.eaves - 2, |floor| floor - 1);
    let height = size[1].unwrap_or(if body.kind == VolumeKind::Range { 4 } else { 7 }).min(under);
    if width < size[0].unwrap_or(2).min(2) || height < 3 || body.base > 0 {
        return false;
    }
    let left = span.start + (room - width) / 2;
    let passage = Aperture::new(body, face, body.treatment.door_arch, [left, 1], [width, height]);
    let is_built = |out: &i32| (0..width).any(|x| works.site.owner(passage.cell([x, 0], *out)).is_some());
    if !face.is_flat(left..left + width) || is_built(&1) || passage.outline.springing() < 2 {
        return false;
    }
    let back = (i32::MIN..=0).rev().take_while(is_built).last().unwrap_or(0);
    (back..=0).for_each(|out| passage.cut(works, out, Piece::Open));
    let layers = (back..=0).flat_map(|out| passage.outline.frame().map(move |(point, _)| (point, out)));
    for at in layers.map(|(point, out)| passage.cell(point, out)) {
        works.fit(at, body.piece(Role::Walls, Token::Full));
    }
    passage.seal(works, back..=0);

    if body.kind == VolumeKind::Bastion && back < -2 {
        add_portcullis(works, &passage);
    }

    let skin = (0..width).rev().map(|x| face.spot(left + x, back)).collect();
    let rear = Facade { front: face.front.opposite(), skin, ..face.clone() };
    for mouth in [passage.clone(), Aperture { face: &rear, left: 0, ..passage.clone() }] {
        let outer = mouth.widened();
        let is_backed =
            |point| works.canvas.holds_block(outer.cell(point, -1)) || works.is_outside(outer.cell(point, -1));
        let is_recessed = outer.outline.cells().chain(outer.outline.frame().map(|(point, _)| point)).all(is_backed);
        if is_recessed && width + 4 <= room {
            outer.cut(works, 0, Piece::Open);
            outer.add_shafts(works, 0);
            add_portal(works, &outer, true);
            add_steps(works, &outer);
        } else {
            add_portal(works, &mouth, true);
            add_steps(works, &mouth);
        }
    }
    true
}

/// It hangs half raised, just inside the arch.
fn add_portcullis(works: &mut Works, passage: &Aperture) {
    const HEADROOM: i32 = 4;
    for point in passage.outline.cells().filter(|&[x, y]| y >= HEADROOM && passage.outline.token(x, y) == Token::Air) {
        works.canvas.set(passage.cell(point, -2), passage.body.piece(Role::Iron, Token::Pane));
    }
}
