//! Setting out in a learned style: which of the example's walls each face takes, and which column of it goes where.

use std::ops::Range;

use crate::generator::bays::Bays;
use crate::plan::RoofShape;
use crate::section::Panel;
use crate::sequence::FORBIDDEN;
use crate::site::{Body, Facade, Site};
use crate::style::{LearnedWall, LearnedWing};

/// What a column earns for its windows, at most.
const LIGHT: f32 = 0.08;
/// What it costs to use a column of something that occurs once.
const ONE_OFF: f32 = 1.5;

/// A column of one of the example's walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    pub column: i32,
    pub is_mirrored: bool,
}

pub struct FaceLayout {
    /// An index into the wing's walls.
    pub wall: usize,
    /// For each column of the face that can be seen.
    pub picks: Vec<Option<Pick>>,
    pub bays: Bays,
}

/// Columns of a face that no taller neighbour hides.
struct Stretch {
    columns: Range<i32>,
    /// Whether its left and its right end is an outside corner.
    corners: [bool; 2],
}

/// For each face of a body. There are none if its style is not a learned one.
pub fn set_out(site: &Site, body: &Body) -> Vec<FaceLayout> {
    let Some(likeness) = &body.likeness else { return Vec::new() };
    let wing = likeness.wing;
    let density = |wall: &LearnedWall| {
        let points = wall.windows.iter().flat_map(Panel::points);
        points.map(|point| if wall.section.has_glass(point) { 1.0 } else { 0.3 }).sum::<f32>() / wall.length as f32
    };
    let densest =
        |is_gable: bool| wing.walls.iter().filter(|wall| wall.is_gable == is_gable).map(density).fold(0.01, f32::max);
    let lay_out = |face: &Facade| {
        let stretches = stretches(site, body, face);
        let is_gable = face.is_gable && (body.roof.design.shape == RoofShape::LeanTo) == wing.slope.is_lean_to;
        let has_same_height = likeness.rows.iter().copied().eq(0..wing.height);
        let is_splayed = face.turns.map(|turn| (1.0..60.0).contains(&turn));
        let candidates = wing.walls.iter().enumerate().map(|(index, wall)| {
            let mut picks = vec![None; face.length() as usize];
            let is_same_wall = has_same_height && wall.side == face.front && wall.is_gable == face.is_gable;
            let spare = wall.length - face.length();
            let mut total = 0.0;
            for stretch in &stretches {
                let Range { start, end } = stretch.columns;
                // The example's own wall is kept as it was, with all that occurs once on it.
                let (cost, own) = match is_same_wall {
                    true if wall.length == face.length() => (-5.0 * (end - start) as f32, unchanged(start..end)),
                    true if wall.length == end - start => (-5.0 * (end - start) as f32, unchanged(0..end - start)),
                    // It ran on into an apse.
                    true if spare > 0 && 2 * spare < wing.size[0] && is_splayed[0] != is_splayed[1] => {
                        let shift = if is_splayed[0] { spare } else { 0 };
                        (-5.0 * (end - start) as f32, unchanged(start + shift..end + shift))
                    }
                    _ => fill(wing, wall, stretch),
                };
                total += cost;
                picks.splice(start as usize..end as usize, own.into_iter().map(Some));
            }
            let usable = wall.length - wall.once.iter().map(|columns| columns.len() as i32).sum::<i32>();
            let cost = total / picks.iter().flatten().count().max(1) as f32
                - 0.4 * density(wall) / densest(wall.is_gable)
                + 0.2 * (face.length() as f32 / usable.max(1) as f32).ln().max(0.0)
                + 0.15 * f32::from(!face.is_gable && wall.length != wing.slope.length)
                + f32::from(wall.is_gable != is_gable) * if wall.is_gable { 3.0 } else { 1.0 }
                + 1.5
                    * f32::from(
                        !wall.windows.is_empty() && picks.iter().flatten().all(|pick| wall.glazing(pick.column) == 0),
                    );
            (cost, index, picks)
        });
        let (_, wall, picks) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        FaceLayout { bays: bays(face, &wing.walls[wall], &stretches, &picks), wall, picks }
    };
    body.faces.iter().map(lay_out).collect()
}

fn unchanged(columns: Range<i32>) -> Vec<Pick> {
    columns.map(|column| Pick { column, is_mirrored: false }).collect()
}

fn stretches(site: &Site, body: &Body, face: &Facade) -> Vec<Stretch> {
    let is_seen = |&along: &i32| {
        let top = if face.is_gable { body.top(face.spot(along, 0)) } else { body.eaves - 1 };
        let is_open =
            |y| site.owner(face.cell(along, y, 0)) == Some(body.rank) && site.owner(face.cell(along, y, 1)).is_none();
        (body.base..=top).any(is_open)
    };
    // A wing that reaches nearly to the eaves parts the wall, even though some of it shows.
    let is_parted = |along: i32| !face.is_gable && site.owner(face.cell(along, body.eaves - 2, 1)).is_some();
    let seen = Vec::from_iter((0..face.length()).filter(is_seen));
    let stretch = |columns: &[i32]| {
        let columns = columns[0]..columns[0] + columns.len() as i32;
        let is_corner = |is_end: bool, turn: f32, beyond: i32| {
            is_end && turn > 0.0 && !face.is_slanted && site.owner(face.cell(beyond, body.eaves - 2, 0)).is_none()
        };
        let corners = [
            is_corner(columns.start == 0, face.turns[0], -1),
            is_corner(columns.end == face.length(), face.turns[1], columns.end),
        ];
        Stretch { columns, corners }
    };
    seen.chunk_by(|&a, &b| a + 1 == b && is_parted(a) == is_parted(b)).map(stretch).collect()
}

/// The cheapest columns for a stretch. One with two like ends is symmetric.
fn fill(wing: &LearnedWing, wall: &LearnedWall, stretch: &Stretch) -> (f32, Vec<Pick>) {
    let columns = wall.columns(wing.height);
    let last = columns.len() - 1;
    let length = stretch.columns.len();
    let glazing = Vec::from_iter((0..wall.length).map(|column| wall.glazing(column)));
    let brightest = glazing.iter().copied().fold(1, usize::max) as f32;
    let projection = |column: i32| {
        (0..wing.height).map(|row| wall.section.projection([column, row])).sum::<usize>() as f32 / wing.height as f32
    };
    let projections = Vec::from_iter((0..wall.length).map(projection));
    let usual = |column: usize| {
        let is_once = wall.once.iter().any(|once| once.contains(&(column as i32)));
        ONE_OFF * f32::from(is_once) - LIGHT * glazing[column] as f32 / brightest
    };
    // The cost of a column so far from an end. The example's end is given as its first column, or its last.
    let near_end = |column: usize, inset: usize, is_corner: bool, end: usize| match (is_corner, inset) {
        (true, 0) => FORBIDDEN * f32::from(column != end) + 0.6 * f32::from(!wall.corners[usize::from(end > 0)]),
        (true, 1) => 0.5 * f32::from(column.abs_diff(end) != 1),
        // A corner that the example lacked is made a pier, and wants no other beside it.
        (true, 2 | 3) => 1.5 * f32::from(!wall.corners[usize::from(end > 0)] && wall.piers.contains(&(column as i32))),
        (false, 0) => 3.0 * f32::from(glazing[column] > 0) + 0.3 * projections[column],
        (false, 1) => 0.3 * (projections[column] - 1.0).max(0.0),
        _ => 0.0,
    };
    let is_mended = |column: usize| column == 0 || column == last;
    let inner = |column: usize, inset: usize| {
        usual(column) + if inset > 0 && is_mended(column) { if wall.piers.is_empty() { 0.1 } else { 0.4 } } else { 0.0 }
    };
    // Mirrored, a wall is walked from its right end.
    let solve = |length: usize, is_mirrored: bool, cost: &dyn Fn(usize, usize) -> f32| {
        let (total, mut path) =
            columns.path(length, |column, place| cost(column, if is_mirrored { length - 1 - place } else { place }));
        if is_mirrored {
            path.reverse();
        }
        (total, Vec::from_iter(path.into_iter().map(|column| Pick { column: column as i32, is_mirrored })))
    };
    let [left, right] = stretch.corners;
    let whole = |is_mirrored: bool| {
        let [first, other] = if is_mirrored { [last, 0] } else { [0, last] };
        solve(length, is_mirrored, &|column, place| {
            let from_right = length - 1 - place;
            inner(column, place.min(from_right))
                + near_end(column, place, left, first)
                + near_end(column, from_right, right, other)
        })
    };
    let symmetric = |is_mirrored: bool| {
        let half = length.div_ceil(2);
        let cost = |column: usize, place: usize| {
            let fold = if place + 1 == half {
                folding(wall, wing.height, column as i32, is_mirrored, length % 2 == 1)
            } else {
                0.0
            };
            inner(column, place) + near_end(column, place, left, if is_mirrored { last } else { 0 }) + fold / 2.0
        };
        let (total, mut picks) = solve(half, is_mirrored, &cost);
        let reflected = picks[..length / 2].iter().rev().map(|pick| Pick { is_mirrored: !pick.is_mirrored, ..*pick });
        picks.extend(Vec::from_iter(reflected));
        (2.0 * total, picks)
    };
    let mut options = vec![whole(false), whole(true)];
    if left == right && length >= 4 {
        // A lopsided wall must be clearly the better one.
        let handicap = if length == columns.len() { 0.0 } else { 0.6 + 2.0 * f32::from(wall.is_gable) };
        options.iter_mut().for_each(|(cost, _)| *cost += handicap);
        options.extend([symmetric(false), symmetric(true)]);
    }
    options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

/// What it costs to mirror a wall in the middle of a column, or else at its far side.
fn folding(wall: &LearnedWall, height: i32, column: i32, is_mirrored: bool, is_through: bool) -> f32 {
    let onwards = if is_mirrored { -1 } else { 1 };
    // In half blocks.
    let axis = 2 * column + 1 + if is_through { 0 } else { onwards };
    let is_cut = |columns: &Range<i32>| {
        2 * columns.start < axis && axis < 2 * columns.end && axis != columns.start + columns.end
    };
    let cut = wall.windows.iter().filter(|window| is_cut(&window.columns)).count();
    let mismatch = |step: i32| {
        let ahead = column + step * onwards;
        let [a, b] = [ahead, axis - 1 - ahead].map(|column| column.clamp(0, wall.length - 1) as usize);
        wall.columns(height).distance(a, b)
    };
    let is_on_pier = wall.since_pier(column, -onwards) == 0;
    let bay = 2 * wall.since_pier(column, -onwards) + i32::from(!is_through);
    6.0 * cut as f32
        + if is_on_pier { 0.0 } else { 2.0 * wall.misfit(bay) }
        + (mismatch(1) + mismatch(2)) / 2.0
        + 0.5 * f32::from(wall.is_gable && (axis - wall.length).abs() > 1)
}

/// Where doors, arcades and trusses go.
fn bays(face: &Facade, wall: &LearnedWall, stretches: &[Stretch], picks: &[Option<Pick>]) -> Bays {
    let mut bays = Bays::default();
    for Stretch { columns, corners } in stretches {
        let first = columns.start - i32::from(!corners[0]);
        let last = columns.end - i32::from(corners[1]);
        let is_pier = |&along: &i32| {
            picks[along as usize].is_some_and(|pick| {
                wall.piers.contains(&pick.column) || pick.column == 0 || pick.column == wall.length - 1
            })
        };
        let is_whole = face.is_gable && last - first < 2 * wall.length;
        // Windows that are made by rule need wider bays than the example's may have left.
        let is_lit =
            columns.clone().filter_map(|along| picks[along as usize]).any(|pick| wall.glazing(pick.column) > 0);
        let least = if is_lit { 3 } else { 5 };
        let mut lines = Vec::from_iter(
            [first].into_iter().chain((first + least..=last - least).filter(is_pier).filter(|_| !is_whole)),
        );
        lines.dedup_by(|next, last| *next - *last < least);
        lines.push(last);
        bays.spans.extend(lines.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|span| !span.is_empty()));
        bays.piers.extend(lines.into_iter().filter(|line| columns.contains(line)));
    }
    bays
}
