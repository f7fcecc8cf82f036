//! What runs level round the walls: plinth, string courses, cornice and parapet. Each is swept round the whole
//! footprint, so that it meets itself at every corner.

use lancet_blocks::Direction::{self, East, North, South, West};

use lancet_parts::Token;

use super::rings;
use super::shell::overhangs;
use super::windows::{hall_sill, turret_strings};
use super::works::Works;
use crate::geometry::{Map, Spot, cell, moved, sides, square};
use crate::plan::VolumeKind;
use crate::site::{Body, CORNER_TURN, Facade};
use crate::style::{Gable, Mark, Part};

/// How far in front of a wall, or behind its face, a course may lie.
pub const REACH: i32 = 2;

/// A spot in or near the face of a wall.
struct Station<'a> {
    at: Spot,
    /// How far in front of the wall it is.
    out: i32,
    /// The way that a moulding here faces.
    front: Direction,
    /// Whether it lies in a step of a diagonal wall.
    is_in_notch: bool,
    /// The nearest column of a face.
    face: &'a Facade,
    along: i32,
}

pub fn build(works: &mut Works, body: &Body) {
    let stations = stations(body);
    let treatment = body.treatment;
    let is_ringed = body.is_circle() && body.faces.iter().all(|face| !face.is_gable);
    let mut sweep = |name: &str, y: i32, wanted: &dyn Fn(&Station) -> bool| match body.part(name) {
        Some(part) if is_ringed => rings::lay(works, body, part, y),
        Some(part) => stations.iter().filter(|own| wanted(own)).for_each(|own| lay(works, body, part, own, y)),
        None => {}
    };
    let is_eave =
        |station: &Station| !station.face.is_gable || body.top(station.face.spot(station.along, 0)) < body.eaves;
    let is_pedimented = treatment.gable == Gable::Pediment;
    let is_corniced = is_pedimented || body.kind == VolumeKind::Hall;
    if body.has_parapet() {
        sweep(&treatment.parapet, body.eaves, &is_eave);
    }
    if overhangs(body) {
        sweep(&treatment.corbel_table, body.eaves - 2, &|station| !station.face.is_gable || is_pedimented);
    } else {
        sweep(&treatment.cornice, body.eaves - 1, &|station| is_eave(station) || is_corniced);
    }
    if body.base == 0 {
        sweep(&treatment.plinth, 0, &|_| true);
    } else {
        sweep(&treatment.string, body.base, &|_| true);
    }
    for (index, y) in string_levels(body).into_iter().enumerate() {
        let is_gallery = index == 0 && body.kind == VolumeKind::Turret && !treatment.gallery.is_empty();
        sweep(if is_gallery { &treatment.gallery } else { &treatment.string }, y, &|_| true);
    }
    if treatment.quoins {
        add_quoins(works, body);
    }
}

fn string_levels(body: &Body) -> Vec<i32> {
    match body.kind {
        VolumeKind::Turret => turret_strings(body).collect(),
        VolumeKind::Beacon => Vec::new(),
        VolumeKind::Bastion => body.floors.iter().copied().skip(2).step_by(2).collect(),
        // Pilasters run through all the storeys over a basement.
        _ if body.podium() > body.base => vec![body.podium() - 1],
        _ if body.floors.len() > 1 => body.floors[1..].to_vec(),
        // Too near the plinth, it would only make stripes.
        _ => Vec::from_iter(Some(hall_sill(body) - 2).filter(|&y| y > body.base + 4)),
    }
}

fn stations<'a>(body: &'a Body) -> Vec<Station<'a>> {
    let columns = body.faces.iter().flat_map(|face| (0..).zip(&face.skin).map(move |(along, &at)| (at, (face, along))));
    let mut skin = Map::default();
    for (at, column) in columns {
        // A corner goes with the wall under the eaves.
        if !column.0.is_gable || !skin.contains_key(&at) {
            skin.insert(at, column);
        }
    }
    let station = |(at, depth): (Spot, i32)| {
        let distance = |near: &Spot| (near[0] - at[0]).pow(2) + (near[1] - at[1]).pow(2);
        let (face, along) = skin[&square(at, REACH + 1).filter(|near| skin.contains_key(near)).min_by_key(distance)?];
        // Along a diagonal, a moulding keeps to the blocks that touch the wall, or it would square the corner off.
        let touching = sides(at).into_iter().filter(|&near| body.ground.depth(near) > depth).count();
        let turn = face.turns[usize::from(2 * along >= face.length())];
        let is_oblique = face.is_slanted || (0.0..CORNER_TURN).contains(&turn);
        let is_in_notch = depth < 0 && is_oblique && touching == 2;
        let station = Station { at, out: -depth, front: front_at(body, at), is_in_notch, face, along };
        (depth >= 0 || touching > 0 || !is_oblique).then_some(station)
    };
    body.ground.rim(REACH).filter_map(station).collect()
}

/// At outside corners it is north or south, and at inside ones east or west, which the game joins into mitres.
pub fn front_at(body: &Body, at: Spot) -> Direction {
    let depth = body.ground.depth(at);
    // Outside the wall, it faces away from deeper spots. In the wall, it faces shallower ones.
    let way = if depth < 0 { -1 } else { 1 };
    let is_cue = |near: Spot| (depth - body.ground.depth(near)) * way > 0;
    let find = |sides: [Direction; 2]| sides.into_iter().find(|&side| is_cue(moved(at, side, way)));
    let diagonals = [[North, East], [North, West], [South, East], [South, West]];
    let diagonal = diagonals.into_iter().find(|&[first, second]| is_cue(moved(moved(at, first, way), second, way)));
    match depth {
        ..0 => find([East, West]).or(find([North, South])).or(diagonal.map(|[first, _]| first)),
        _ => find([North, South]).or(find([East, West])).or(diagonal.map(|[_, second]| second)),
    }
    .unwrap_or(South)
}

/// A pattern repeats from both ends of a wall towards its middle, so that every corner is alike.
fn lay(works: &mut Works, body: &Body, part: &Part, station: &Station, y: i32) {
    let Station { at, out, front, is_in_notch, face, along } = *station;
    let wall = face.cell(along, y.min(body.eaves - 1), 0);
    let is_exposed = works.site.owner(face.cell(along, wall[1], 1)).is_none() || out > 0;
    if works.site.owner(wall) != Some(body.rank) || !is_exposed {
        return;
    }
    let column = (along.min(face.length() - 1 - along) + i32::from(face.is_slanted)) % part.width;
    let is_behind_skin = out == 0 && !face.skin.contains(&at);
    for (y, row) in (y - part.drop..).zip(&part.rows).take(if is_behind_skin { 1 } else { usize::MAX }) {
        for (_, _, mark) in row.marks.iter().filter(|mark| mark.0 == column && mark.1 == out) {
            let piece = match *mark {
                Mark::Block(role, Token::StairBottom(_)) if is_in_notch => body.piece(role, Token::SlabBottom),
                Mark::Block(role, Token::StairTop(_)) if is_in_notch => body.piece(role, Token::SlabTop),
                _ => works.piece_of(body, mark, front),
            };
            works.reface(cell(at, y), piece);
            works.add(cell(at, y), piece);
        }
    }
}

/// Long and short stones up each square corner, but not where another body carries the wall on.
fn add_quoins(works: &mut Works, body: &Body) {
    for face in body.faces.iter().filter(|face| face.length() >= 5 && body.kind != VolumeKind::Rampart) {
        let ends = [[0, 1], [face.length() - 1, face.length() - 2]];
        for (_, [corner, next]) in face.turns.into_iter().zip(ends).filter(|(turn, _)| *turn > CORNER_TURN) {
            let beyond = 2 * corner - next;
            let is_free = |y: &i32| works.site.owner(face.cell(beyond, *y, 0)).is_none();
            for y in Vec::from_iter((body.base..body.eaves).filter(is_free)) {
                works.dress(body, face.cell(corner, y, 0));
                if (y + face.front as i32) % 2 == 0 && face.length() >= 15 {
                    works.dress(body, face.cell(next, y, 0));
                }
            }
        }
    }
}
