//! What stands on roofs: cresting, chimneys, dormers, louvres, lucarnes and finials.

use lancet_blocks::{Direction, Kind};
use lancet_parts::Token;

use super::bays::Bays;
use super::domes;
use super::shell::covering;
use super::wishes::locate;
use super::works::{Setting, Works};
use crate::geometry::{Spot, above, cell, moved, sides, spot, square, touching};
use crate::piece::Role;
use crate::plan::{Feature, RoofShape};
use crate::site::{Body, Facade};
use crate::style::{Mark, Part};

/// The least distance between two chimneys.
const CHIMNEY_SPACING: i32 = 11;

pub fn build(works: &mut Works, body: &Body, bays: &[Bays]) {
    add_louvres(works, body, bays);
    match body.roof.design.shape {
        RoofShape::Flat | RoofShape::LeanTo => {}
        RoofShape::Gabled | RoofShape::Hipped => {
            add_dormers(works, body, bays);
            add_chimneys(works, body, bays);
            add_cresting(works, body);
        }
        RoofShape::Spire => {
            add_lucarnes(works, body);
            weather_spire(works, body);
            add_finial(works, body);
        }
        RoofShape::Pyramidal | RoofShape::Conical => add_finial(works, body),
        RoofShape::Domed => {
            domes::add_ribs(works, body);
            if !domes::add_cupola(works, body) {
                add_finial(works, body);
            }
        }
    }
}

/// Whether the body's own roof is the top of the building there.
pub fn is_uppermost(works: &Works, body: &Body, at: Spot) -> bool {
    body.ground.contains(at) && works.site.skyline(at) == body.top(at)
}

fn add_cresting(works: &mut Works, body: &Body) {
    // A ridge at an angle would break it into scraps.
    let is_square = body.faces.iter().any(|face| !face.is_gable && !face.is_slanted);
    let Some(part) = body.part(&body.treatment.cresting).filter(|_| is_square) else { return };
    for &at in &body.ground.spots {
        let is_ridge = body.roof.tile(at).token == Token::SlabBottom
            && sides(at).iter().all(|&near| body.roof.height(near) <= body.roof.height(at));
        let tile = cell(at, body.top(at));
        let is_roof = works.canvas.get(tile) == Some(body.piece(Role::Roof, Token::SlabBottom));
        if !is_ridge || !is_roof || body.roof.design.pitch < 1.0 || !is_uppermost(works, body, at) {
            continue;
        }
        for (rows, row) in (0..).zip(&part.rows) {
            for (_, _, mark) in row.marks.iter().filter(|mark| mark.0 == (at[0] + at[1]).rem_euclid(part.width)) {
                let piece = works.piece_of(body, mark, Direction::South);
                if rows == 0 { works.canvas.set(tile, piece) } else { works.add(above(tile, rows), piece) }
            }
        }
    }
}

/// On the ridge, in line with the piers, and beside each gable.
fn add_chimneys(works: &mut Works, body: &Body, bays: &[Bays]) {
    let Some(part) = body.part(&body.treatment.chimney) else { return };
    let mut stacks: Vec<Spot> = Vec::new();
    for (face, bays) in body.faces.iter().zip(bays).filter(|(face, _)| !face.is_gable && !face.is_slanted) {
        let mut piers = Vec::from_iter(bays.piers.iter().copied().filter(|pier| (3..face.length() - 3).contains(pier)));
        piers.sort_by_key(|&pier| pier.min(face.length() - 1 - pier));
        for pier in piers {
            let ridge = on_ridge(body, face, pier);
            let at = face.spot(pier, ridge.out);
            let is_apart =
                stacks.iter().all(|stack| (stack[0] - at[0]).abs().max((stack[1] - at[1]).abs()) >= CHIMNEY_SPACING);
            if is_apart && set_on_ridge(works, body, part, ridge) {
                stacks.push(at);
            }
        }
    }
}

fn add_louvres(works: &mut Works, body: &Body, bays: &[Bays]) {
    for wished in locate(works.site, body, bays, Feature::Louvre) {
        let (face, along) = (&body.faces[wished.face], (wished.span.start + wished.span.end) / 2);
        let part = body.part(&body.treatment.louvre).filter(|_| !face.is_gable && !face.is_slanted);
        if !part.is_some_and(|part| set_on_ridge(works, body, part, on_ridge(body, face, along))) {
            works.warn(body, wished.wish);
        }
    }
}

/// The place behind a column of a wall where its roof stops rising.
fn on_ridge<'a>(body: &Body, face: &'a Facade, along: i32) -> Setting<'a> {
    let run = |depth: i32| body.roof.run(face.spot(along, -depth));
    let out = -((0..body.ground.span()).take_while(|&depth| run(depth + 1) > run(depth)).count() as i32);
    Setting { face, along, y: body.top(face.spot(along, out)), out }
}

/// Stands a part astride the ridge, unless something higher is near.
fn set_on_ridge(works: &mut Works, body: &Body, part: &Part, setting: Setting) -> bool {
    let Setting { face, along, y, out } = setting;
    let ridge = face.spot(along, out);
    let is_alone = square(ridge, 3).all(|near| works.site.skyline(near) <= y + 1);
    let has_room = is_alone && is_uppermost(works, body, ridge) && out <= -2;
    if has_room {
        for (at, mark) in setting.cells(part, 0) {
            let piece = works.piece_of(body, mark, face.front);
            let is_whole = piece.is_solid() || matches!(mark, Mark::Exact(state) if Kind::of(state) == Kind::Full);
            if at[1] >= works.site.skyline(spot(at)) && (is_whole || works.is_outside(at)) {
                works.canvas.set(at, piece);
            }
        }
    }
    has_room
}

/// Over each bay, or each other one of a long wall, where the roof is high enough to take it.
fn add_dormers(works: &mut Works, body: &Body, bays: &[Bays]) {
    let Some(part) = body.part(&body.treatment.dormer) else { return };
    for (face, bays) in body.faces.iter().zip(bays).filter(|(face, _)| !face.is_gable && !face.is_slanted) {
        let count = bays.spans.len();
        for (index, span) in bays.spans.iter().enumerate() {
            let is_crowded = (span.len() as i32) < part.width + 1;
            let from_end = index.min(count - 1 - index);
            if span.len() % 2 == 0 || (is_crowded && (from_end + (count - 1) / 2 + count + 1) % 2 == 1) {
                continue;
            }
            let setting = Setting::on(face, (span.start + span.end) / 2, body.eaves);
            let cells = setting.cells(part, 0);
            let is_plain_slope = |at: Spot| {
                let depth = -face.locate(at)[1];
                let is_own = works.site.columns(at).iter().all(|column| column.rank == body.rank);
                is_own
                    && (depth < 0
                        || (body.roof.run(at) - depth as f32 - 0.5).abs() < 0.1
                        || depth as f32 > body.roof.half_span - 1.0)
            };
            let back = cells.iter().map(|&(at, _)| face.locate(spot(at))[1]).fold(0, i32::min);
            let highest = cells.iter().map(|(at, _)| at[1]).fold(0, i32::max);
            let meets_roof = (back..0).any(|out| body.top(face.spot(setting.along, out)) >= highest);
            if meets_roof && cells.iter().all(|&(at, _)| is_plain_slope(spot(at)) && body.ground.depth(spot(at)) >= -1)
            {
                set_dormer(works, body, part, setting);
            }
        }
    }
}

/// Each row of it runs back until it meets the roof.
fn set_dormer(works: &mut Works, body: &Body, part: &Part, setting: Setting) {
    let mut placed = Vec::new();
    for (at, mark) in setting.cells(part, 0) {
        let [along, out] = setting.face.locate(spot(at));
        let piece = works.piece_of(body, mark, setting.face.front);
        let roof = (out..=0).map(|out| body.top(setting.face.spot(along, out))).fold(0, i32::max);
        let is_before_roof = at[1] > roof
            || (at[1] == body.top(spot(at)) && at[1] == roof && piece.token().is_none_or(|token| token == Token::Full));
        if is_before_roof || out >= setting.out - 1 || (piece.is_air() && works.site.owner(at).is_some()) {
            works.canvas.set(at, piece);
            placed.push(at);
        }
    }
    works.seal(body, placed);
}

/// A gabled opening on each side of a spire, near its foot.
fn add_lucarnes(works: &mut Works, body: &Body) {
    let Some(part) = body.part(&body.treatment.lucarne).filter(|_| body.ground.core >= 4) else { return };
    for face in body.faces.iter().filter(|face| !face.is_slanted && face.length() % 2 == 1 && face.length() >= 5) {
        let middle = face.length() / 2;
        let y = body.eaves + 3;
        let depth = (0..=body.ground.core).find(|&depth| body.top(face.spot(middle, -depth)) > y + 1);
        if let Some(depth) = depth.filter(|depth| body.ground.core - depth >= 3) {
            works.attach(body, part, Setting { face, along: middle, y, out: -depth }, 0);
        }
    }
}

/// A stair on each set-off slopes it.
fn weather_spire(works: &mut Works, body: &Body) {
    for &at in body.ground.spots.iter().filter(|&&at| body.top(at) >= body.eaves) {
        let top = cell(at, body.top(at));
        let uphill = Direction::ALL.into_iter().max_by_key(|&side| body.top(moved(at, side, 1)));
        let is_sealed = touching(top).into_iter().all(|near| !works.is_room(near));
        let is_own = works.site.owner(top) == Some(body.rank) && works.canvas.holds_block(top);
        if let Some(uphill) = uphill.filter(|&side| is_sealed && is_own && body.top(moved(at, side, 1)) > top[1]) {
            works.canvas.set(top, body.piece(covering(body), Token::StairBottom(uphill)));
        }
    }
}

fn add_finial(works: &mut Works, body: &Body) {
    let Some(part) = body.part(&body.treatment.roof_finial) else { return };
    let [min, max] = body.ground.bounds;
    let middle = [0, 1].map(|axis| (min[axis] + max[axis] - 1).div_euclid(2));
    let is_apex = body.ground.spots.iter().all(|&at| body.top(at) <= body.top(middle));
    if is_apex && is_uppermost(works, body, middle) {
        let apex = cell(middle, body.top(middle));
        works.canvas.set(apex, body.piece(covering(body), Token::Full));
        let face = Facade { skin: vec![middle], ..Facade::free_standing(1) };
        works.attach(body, part, Setting::on(&face, 0, apex[1] + 1), 0);
    }
}
