//! Ways in: doorways and gateways.

use std::ops::Range;

use lancet_blocks::Direction;
use lancet_blocks::Direction::{North, South};
use lancet_parts::Token;

use super::aperture::Aperture;
use super::bays::Bays;
use super::gateways::gateway;
use super::portals::{add_portal, add_steps};
use super::wishes::{has_portico, locate};
use super::works::Works;
use crate::geometry::{Cell, Set, Spot, flood, moved, reach, spot};
use crate::piece::{Piece, Role};
use crate::plan::{Feature, VolumeKind};
use crate::site::{Body, Facade};
use crate::tracery::Arch;

/// A door to the outside.
#[derive(Clone, Copy)]
pub struct Entrance {
    /// The lower half of the door.
    pub door: Cell,
    /// Where one stands before it.
    pub approach: Spot,
}

/// Cuts every gateway and door that is wished for, and then those that the building still needs.
pub fn build<'a>(works: &mut Works<'a>, bays: &[Vec<Bays>]) -> Vec<Entrance> {
    let site = works.site;
    let outside_courts = works.open_ground();
    for (body, bays) in site.bodies.iter().zip(bays) {
        for wished in locate(site, body, bays, Feature::Gateway) {
            let size = wished.size();
            if !gateway(works, body, &body.faces[wished.face], wished.span, size) {
                works.warn(body, wished.wish);
            }
        }
    }
    let mut entrances = vec![Vec::new(); site.bodies.len()];
    for (body, bays) in site.bodies.iter().zip(bays) {
        for wished in locate(site, body, bays, Feature::Door) {
            let [widest, _] = wished.size();
            match doorway(works, body, &body.faces[wished.face], wished.span, widest) {
                Some(entrance) => entrances[body.rank].push(entrance),
                None => works.warn(body, wished.wish),
            }
        }
        let has_wished_door = !entrances[body.rank].is_empty();
        for (face, bays) in body.faces.iter().zip(bays).filter(|_| !has_wished_door && !body.is_solid) {
            let is_in_court = |span: &&Range<i32>| {
                let before = face.cell((span.start + span.end) / 2, 1, 2);
                site.owner(before).is_none() && !outside_courts.contains(&spot(before))
            };
            let has_staircases = matches!(body.kind, VolumeKind::Range | VolumeKind::Hall);
            let spans = staircase_bays(Vec::from_iter(
                bays.spans.iter().filter(is_in_court).filter(|_| has_staircases).cloned(),
            ));
            entrances[body.rank].extend(spans.into_iter().filter_map(|span| doorway(works, body, face, span, None)));
        }
    }

    let ground = works.open_ground();
    for group in groups(works) {
        let bodies = Vec::from_iter(group.into_iter().map(|rank| &site.bodies[rank]));
        let is_open = |body: &&Body| entrances[body.rank].iter().any(|entrance| ground.contains(&entrance.approach));
        let needs_door = !bodies.iter().any(is_open);
        let mut places = if needs_door { places_for_doors(&bodies, bays) } else { Vec::new() };
        // A tower of a castle is entered from the ward.
        places.sort_by_key(|(body, face, span)| {
            body.kind == VolumeKind::Bastion && outside_courts.contains(&face.spot((span.start + span.end) / 2, 2))
        });
        for (body, face, span) in places {
            if ground.contains(&face.spot((span.start + span.end) / 2, 2))
                && let Some(entrance) = doorway(works, body, face, span, None)
            {
                entrances[body.rank].push(entrance);
                break;
            }
        }
    }
    entrances.concat()
}

/// In a court, a door serves each staircase: the middle bay of a short range, and two bays of a long one.
fn staircase_bays(spans: Vec<Range<i32>>) -> Vec<Range<i32>> {
    let count = spans.len();
    let chosen = |index: usize| {
        if count < 6 && count % 2 == 1 {
            index == count / 2
        } else {
            index.min(count - 1 - index) % 5 == usize::from(count > 4)
        }
    };
    spans.into_iter().enumerate().filter(|(index, _)| chosen(*index)).map(|(_, span)| span).collect()
}

/// The ranks of the bodies with rooms on the ground, in sets that touch.
fn groups(works: &Works) -> Vec<Vec<usize>> {
    let bodies = &works.site.bodies;
    let has_rooms = |rank: &usize| bodies[*rank].base == 0 && !bodies[*rank].is_solid;
    let touching = |rank: usize| {
        let touches = move |other: &usize| bodies[rank].hosts.contains(other) || bodies[*other].hosts.contains(&rank);
        (0..bodies.len()).filter(touches).filter(has_rooms)
    };
    let mut seen = Set::default();
    (0..bodies.len()).filter(has_rooms).map(|rank| flood(&mut seen, [rank], touching)).collect()
}

/// The best first: a porch, the west end of a hall, or the middle of a south front.
fn places_for_doors<'a>(bodies: &[&'a Body<'a>], bays: &[Vec<Bays>]) -> Vec<(&'a Body<'a>, &'a Facade, Range<i32>)> {
    let mut places = Vec::new();
    for &body in bodies {
        for (face, bays) in body.faces.iter().zip(&bays[body.rank]) {
            places.extend(bays.spans.iter().map(|span| (body, face, span.clone())));
        }
    }
    places.sort_by_key(|(body, face, span)| {
        let kinds = [VolumeKind::Porch, VolumeKind::Hall, VolumeKind::Keep, VolumeKind::Range, VolumeKind::Tower];
        let is_end_on = matches!(body.kind, VolumeKind::Hall | VolumeKind::Porch);
        let sides = if is_end_on { [Direction::West, South, North] } else { [South, Direction::West, North] };
        (
            kinds.iter().take_while(|&&kind| kind != body.kind).count(),
            face.is_slanted,
            face.is_gable != is_end_on,
            sides.iter().take_while(|&&side| side != face.front).count(),
            -face.length(),
            (span.start + span.end - face.length()).abs(),
        )
    });
    places
}

/// The grandest doorway that fits in the middle of `span`, with its doors no wider than `widest`.
pub fn doorway<'a>(
    works: &mut Works,
    body: &'a Body,
    face: &'a Facade,
    span: Range<i32>,
    widest: Option<i32>,
) -> Option<Entrance> {
    let room = span.len() as i32;
    if face.is_slanted {
        return [3, 1]
            .into_iter()
            .filter(|&width| width <= widest.unwrap_or(room - 6).max(1))
            .find_map(|width| squared_doorway(works, body, face, &span, width));
    }
    if let Some(likeness) = body.likeness.as_ref().filter(|likeness| likeness.wing.has_own_door()) {
        return super::learned::doorway(works, body, likeness, face, span, widest);
    }
    let usual = if is_grand(body) {
        (room - 4).clamp(2, if body.height() >= 24 { 5 } else { 4 })
    } else {
        2 + i32::from(body.kind == VolumeKind::Porch || face.is_gable || has_portico(body, face.front))
    };
    let widths =
        (1..=widest.unwrap_or(usual).min(room).min(9)).rev().filter(|width| (room - width) % 2 == 0 || *width == 1);
    let arches = widths.map(|width| leaf(body, face, span.start + (room - width) / 2, width));
    let leaf = arches.into_iter().find(|leaf| body.base == 0 && door_fits(works, leaf))?;
    Some(set_doorway(works, &leaf))
}

fn is_grand(body: &Body) -> bool {
    matches!(body.kind, VolumeKind::Hall | VolumeKind::Tower | VolumeKind::Keep) && body.height() >= 12
}

/// The opening that the doors hang in.
fn leaf<'a>(body: &'a Body, face: &'a Facade, left: i32, width: i32) -> Aperture<'a> {
    match body.treatment.door_arch {
        _ if width <= 2 => Aperture::new(body, face, Arch::Square, [left, 1], [width, 2]),
        Arch::Pointed => Aperture::new(body, face, Arch::Pointed, [left, 1], [width, width + 2]),
        arch => Aperture::new(body, face, arch, [left, 1], [width, width + 1 + i32::from(is_grand(body))]),
    }
}

/// Doors cannot hang askew, so on a slanting wall they are set in a block of masonry that is square to the compass.
fn squared_doorway(works: &mut Works, body: &Body, face: &Facade, span: &Range<i32>, width: i32) -> Option<Entrance> {
    let across = width + 4;
    let left = span.start + (span.len() as i32 - across).div_euclid(2);
    let first = face.spot(left, 0);
    let outermost =
        |along| (0..across).map(|out| face.spot(along, out)).take_while(|&at| body.ground.contains(at)).last();
    let forward = (left..left + across).filter_map(outermost).map(|at| reach(first, at, face.front)).max()?;
    let skin = (0..across).map(|along| moved(moved(first, face.right(), along), face.front, forward)).collect();
    let squared = Facade { skin, is_slanted: false, ..face.clone() };
    let leaf = leaf(body, &squared, 2, width);
    let height = leaf.outline.height + 3;

    let inwards = |along: i32, y: i32| {
        Vec::from_iter((0..2 * across + body.thickness).map(|depth| squared.cell(along, y, -depth)))
    };
    let room = (body.thickness..2 * across)
        .find(|&depth| leaf.outline.cells().all(|point| works.is_room(leaf.cell(point, -depth))))?;
    let points = || (0..across).flat_map(|along| (0..height).map(move |y| (along, y)));
    let is_open = |(along, y)| (1..=2).all(|out| works.is_free_outside(squared.cell(along, y, out)));
    let is_own = |at: Cell| works.site.owner(at).is_none_or(|rank| rank == body.rank);
    let is_alone = |(along, y)| inwards(along, y).into_iter().take(room as usize).all(is_own);
    if body.base > 0 || height > body.height() || !points().all(is_open) || !points().all(is_alone) {
        return None;
    }
    for (along, y) in points() {
        for (depth, at) in (0..room).zip(inwards(along, y)) {
            if works.is_outside(at) || (depth < body.thickness && works.is_room(at)) {
                works.canvas.set(at, body.piece(Role::Walls, Token::Full));
            }
        }
    }
    for at in (0..across).flat_map(|along| inwards(along, height).into_iter().take(room as usize)) {
        works.add(at, body.piece(Role::Dressings, Token::SlabBottom));
    }
    (body.thickness..=room).for_each(|depth| {
        leaf.outline.cells().for_each(|point| works.canvas.set(leaf.cell(point, -depth), Piece::KeptRoom))
    });
    Some(set_doorway(works, &leaf))
}

fn surround<'a>(leaf: &Aperture<'a>) -> Aperture<'a> {
    let arch = leaf.body.treatment.door_arch;
    Aperture { arch, ..leaf.clone() }.widened()
}

fn door_fits(works: &Works, leaf: &Aperture) -> bool {
    let outer = surround(leaf);
    let is_open = |point| (1..=3).all(|out| works.is_free_outside(outer.cell(point, out)));
    let leads_in = |point| works.is_room(leaf.cell(point, -leaf.body.thickness));
    leaf.face.is_flat(outer.left..outer.left + outer.outline.width)
        && outer.outline.cells().all(|point| outer.is_walled(works, point) && is_open(point))
        && leaf.outline.cells().all(leads_in)
}

/// The doors hang at the back of the wall, behind orders that widen outwards to a projecting surround.
fn set_doorway(works: &mut Works, leaf: &Aperture) -> Entrance {
    let Aperture { body, face, .. } = *leaf;
    let back = 1 - body.thickness;
    let is_arched = leaf.outline.width >= 3;
    // A wall 2 thick has room for one order, which must be the arch that shapes the door.
    let has_one_order = is_arched && back == -1;
    let outer = if has_one_order { leaf.clone() } else { surround(leaf) };
    leaf.cut(works, back, body.piece(Role::Timber, Token::Full));
    for point in leaf.outline.cells() {
        works.canvas.set(leaf.cell(point, back), body.piece(Role::Timber, Token::Full));
    }
    for x in 0..leaf.outline.width {
        for y in 0..2 {
            let hinges_right = 2 * x >= leaf.outline.width;
            let door =
                Piece::Door { facing: face.front.opposite(), is_upper: y == 1, hinges_right, palette: body.palette };
            works.canvas.set(leaf.cell([x, y], back), door);
        }
    }
    outer.outline.cells().for_each(|point| works.dress(body, outer.cell(point, back)));
    (back + 1..0).for_each(|out| leaf.cut(works, out, Piece::Open));
    if back < 0 {
        outer.cut(works, 0, Piece::Open);
        if is_arched && !has_one_order {
            outer.add_shafts(works, 0);
        }
    }
    if is_arched || back == 0 || body.kind != VolumeKind::Range {
        add_portal(works, &outer, is_arched);
    } else {
        (0..outer.outline.width)
            .for_each(|x| works.add(outer.cell([x, outer.outline.height], 1), outer.stone(Token::SlabBottom)));
    }
    add_steps(works, &outer);
    leaf.keep_clear(works, back - 1);
    outer.seal(works, back..=0);
    Entrance {
        door: leaf.cell([leaf.outline.width / 2, 0], back),
        approach: spot(leaf.cell([leaf.outline.width / 2, 0], 2)),
    }
}
