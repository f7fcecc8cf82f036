//! The ways between volumes: arcades, great arches and inner doorways.

use std::ops::Range;

use super::aperture::Aperture;
use super::bays::Bays;
use super::works::Works;
use crate::piece::Piece;
use crate::plan::VolumeKind::{self, Aisle, Bay, Hall, Porch, Tower};
use crate::site::{Body, Facade};
use crate::tracery::Arch;

/// Pierces `body`'s walls wherever a room of another volume lies behind them, on the same level.
pub fn pierce<'a>(works: &mut Works<'a>, body: &'a Body, bays: &[Bays]) {
    let site = works.site;
    for (face, bays) in body.faces.iter().zip(bays).filter(|(face, _)| !face.is_slanted) {
        for &floor in &body.floors {
            let beyond = |along: i32| {
                let [inner, outer] = [-body.thickness, 1].map(|out| face.cell(along, floor + 1, out));
                let rank = site.owner(outer).filter(|&rank| rank > body.rank)?;
                (works.is_room(inner) && works.is_room(outer) && site.bodies[rank].floors.contains(&floor))
                    .then_some(rank)
            };
            let neighbours = Vec::from_iter((0..face.length()).map(beyond));
            let mut start = 0;
            for run in neighbours.chunk_by(|a, b| a == b) {
                let contact = start..start + run.len() as i32;
                start = contact.end;
                if let Some(rank) = run[0] {
                    join(works, body, &site.bodies[rank], face, bays, contact, floor);
                }
            }
        }
    }
}

fn join<'a>(
    works: &mut Works,
    body: &'a Body,
    other: &Body,
    face: &'a Facade,
    bays: &Bays,
    contact: Range<i32>,
    floor: i32,
) {
    let is_lofty = |kind: VolumeKind| matches!(kind, Hall | Aisle | Tower);
    let length = contact.len() as i32;
    let highest = (body.eaves - 4).min(other.eaves - 2) - floor;
    let mut arch = |span: Range<i32>, width: i32, height: i32| {
        let left = span.start + (span.len() as i32 - width) / 2;
        cut_arch(works, body, face, [left, floor + 1], [width, height]);
    };
    if is_lofty(body.kind) && is_lofty(other.kind) && floor == body.base && length >= 3 {
        let under = bays.spans.iter().map(|span| span.start.max(contact.start - 1)..span.end.min(contact.end + 1));
        let under = Vec::from_iter(under.filter(|span| span.len() >= 4));
        if (other.kind == Aisle || length > 25) && under.len() > 1 {
            under.into_iter().for_each(|span| arch(span.clone(), span.len() as i32 - 2, highest));
        } else {
            arch(contact, if length >= 7 { length - 2 } else { length }.min(25), highest);
        }
    } else if other.kind == Bay {
        arch(contact, length, highest);
    } else {
        let is_wide = other.kind == Porch && length >= 3;
        arch(contact, if length % 2 == 0 { 2 } else { 1 + 2 * i32::from(is_wide) }, 3 + i32::from(is_wide));
    }
}

/// As high as the rooms on both sides allow, up to `height`. A thick wall gets an outer order on shafts.
fn cut_arch<'a>(works: &mut Works, body: &'a Body, face: &'a Facade, corner: [i32; 2], [width, height]: [i32; 2]) {
    let inside = -body.thickness;
    let fits = |arch: &Aperture| {
        let is_between_rooms = |point| [1, inside].into_iter().all(|out| works.is_room(arch.cell(point, out)));
        let is_inner = |point| (inside + 1..=0).all(|out| !works.is_envelope(arch.cell(point, out)));
        arch.outline.springing() >= 2
            && arch
                .outline
                .cells()
                .all(|point| arch.is_walled(works, point) && is_between_rooms(point) && is_inner(point))
    };
    let shapes = [body.treatment.arch, Arch::FourCentred, Arch::Square].into_iter();
    let mut arches = shapes.flat_map(|shape| (2..=height.max(2)).rev().map(move |height| (shape, height)));
    let Some(arch) =
        arches.find_map(|(shape, height)| Some(Aperture::new(body, face, shape, corner, [width, height])).filter(fits))
    else {
        return;
    };
    let order = Some(arch.widened()).filter(|order| body.thickness >= 3 && width >= 3 && fits(order));
    for out in inside + 1..=0 {
        match &order {
            Some(order) if out == 0 || out == inside + 1 => {
                order.cut(works, out, Piece::KeptRoom);
                order.add_shafts(works, out);
            }
            _ => arch.cut(works, out, Piece::KeptRoom),
        }
    }
    [1, inside].into_iter().for_each(|out| arch.keep_clear(works, out));
}
