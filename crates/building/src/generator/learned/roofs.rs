//! Covering a roof with the example's courses, verges, ridge, chimneys and dormers.

use std::collections::BTreeSet;
use std::ops::Range;

use lancet_blocks::Direction::North;
use lancet_parts::Token;

use super::copying::{Aspect, Copier};
use super::layout::FaceLayout;
use crate::generator::works::Works;
use crate::geometry::{Cell, Set, Spot, cell, moved};
use crate::piece::{Piece, Role};
use crate::plan::VolumeKind;
use crate::site::{Body, Facade, Likeness};
use crate::style::{RoofFeature, Slope, VERGE};

/// A roof that is shorter than this has no chimney or dormer.
const SHORTEST_WITH_FEATURES: i32 = 10;

struct Roofer<'a> {
    body: &'a Body<'a>,
    likeness: &'a Likeness<'a>,
    layouts: &'a [FaceLayout],
    slope: &'a Slope,
    copier: Copier<'a>,
}

/// Where a column of a roof lies in the slope that it belongs to.
#[derive(Clone, Copy)]
struct Place {
    /// The index of the face under its eaves.
    face: usize,
    along: i32,
    run: i32,
    /// At the ridge, how many courses wide that is.
    ridge: Option<i32>,
}

/// The chimneys, dormers and lanterns of a whole building.
#[derive(Default)]
pub struct Skyline {
    pub cells: Vec<Cell>,
    /// It gets only one.
    has_lantern: bool,
}

pub fn cover(works: &mut Works, body: &Body, likeness: &Likeness, layouts: &[FaceLayout], skyline: &mut Skyline) {
    let site = works.site;
    let Some(slope) = likeness.slope else { return };
    let mut roofer = Roofer { body, likeness, layouts, slope, copier: Copier::new(body) };
    let is_own = |at: Spot, y: i32| site.owner(cell(at, y)) == Some(body.rank);
    for &at in &body.ground.spots {
        if let Some(place) = roofer.place(at).filter(|place| place.run > 0 && is_own(at, body.top(at))) {
            roofer.lay_plain(works, at, at, place);
        }
    }
    for gable in body.faces.iter().filter(|face| face.is_gable) {
        for &start in &gable.skin {
            let Some(place) = roofer.place(start) else { continue };
            let y = body.top(start);
            if site.owner(cell(moved(start, gable.front, 1), y)).is_none()
                && is_own(start, y)
                && place.run > 0
                && !likeness.needs_coping
            {
                roofer.lay_verge(works, gable, start, place);
            }
            // Where it runs on to meet another roof.
            for at in (1..)
                .map(|out| moved(start, gable.front, out))
                .take_while(|&at| is_own(at, y) && !body.ground.contains(at))
            {
                roofer.lay_plain(works, at, start, Place { along: body.faces[place.face].locate(at)[0], ..place });
            }
        }
    }
    let mut used = Set::default();
    let features = slope.features.iter().filter(|_| matches!(body.kind, VolumeKind::Hall | VolumeKind::Range));
    for feature in features {
        if !(feature.is_lantern() && skyline.has_lantern) {
            let cells = roofer.set_features(works, feature, &mut used);
            skyline.has_lantern |= feature.is_lantern() && !cells.is_empty();
            skyline.cells.extend(cells);
        }
    }
}

impl Roofer<'_> {
    fn run(&self, at: Spot) -> i32 {
        self.body.roof.run(at).floor() as i32
    }

    fn place(&self, at: Spot) -> Option<Place> {
        let run = self.run(at).max(0);
        let distance = |face: &Facade| {
            let [along, out] = face.locate(at);
            let beyond =
                |overshoot: i32, turn: f32| if turn < 0.0 || overshoot <= 0 { overshoot } else { i32::MAX / 2 };
            let ends = beyond(-along, face.turns[0]).max(beyond(along + 1 - face.length(), face.turns[1]));
            (if out > 0 { i32::MAX } else { (-out).max(ends) }, ends > -out, -face.length())
        };
        let eaves = self.body.faces.iter().enumerate().filter(|(_, face)| !face.is_gable);
        let (index, face) = eaves.min_by_key(|(_, face)| distance(face))?;
        let further = |steps: i32| moved(at, face.front, -steps);
        let falls = |steps: i32| self.body.ground.contains(further(steps)) && self.run(further(steps)) < run;
        let ridge = (1..=2).find(|&width| falls(width) && self.run(further(1)) <= run);
        Some(Place { face: index, along: face.locate(at)[0], run, ridge })
    }

    /// A column away from the gables. It is the one over the same column of wall if it can be, so that ribs meet posts.
    fn lay_plain(&mut self, works: &mut Works, at: Spot, level_with: Spot, place: Place) {
        let slope = self.slope;
        let layout = &self.layouts[place.face];
        let pick = usize::try_from(place.along).ok().and_then(|along| *layout.picks.get(along)?);
        let pick = pick.filter(|_| self.likeness.wing.walls[layout.wall].length == slope.length);
        let inset = |has_verge: bool| if has_verge { VERGE } else { 1 }.min((slope.length - 1) / 2);
        let [first, last] = [inset(slope.gables[0]), slope.length - 1 - inset(slope.gables[1])];
        let column = pick
            .map_or(first + (place.along - first).rem_euclid(last + 1 - first), |pick| pick.column.clamp(first, last));
        self.lay(works, at, level_with, place, column, false);
    }

    fn lay_verge(&mut self, works: &mut Works, gable: &Facade, start: Spot, place: Place) {
        let slope = self.slope;
        let is_left = self.body.faces[place.face].right() != gable.front;
        let Some(end) = [usize::from(!is_left), usize::from(is_left)].into_iter().find(|&end| slope.verges[end]) else {
            if !self.body.has_parapet() {
                self.lay_plain(works, moved(start, gable.front, 1), start, place);
            }
            return;
        };
        for out in 1 - VERGE..=-slope.section.extent.columns.start {
            let column = if end == 0 { -out } else { slope.length - 1 + out };
            let at = moved(start, gable.front, out);
            if out > 0 || self.run(at) == place.run {
                self.lay(works, at, start, place, column, is_left != (end == 0));
            }
        }
    }

    /// One column of the slope, with its top where the roof is over `level_with`.
    fn lay(&mut self, works: &mut Works, at: Spot, level_with: Spot, place: Place, column: i32, is_mirrored: bool) {
        let (body, slope, courses) = (self.body, self.slope, &self.likeness.courses);
        let face = &body.faces[place.face];
        let usual = courses[(place.run as usize).min(courses.len() - 1)];
        let has_ridge = place.ridge.is_some() && !slope.is_lean_to && !slope.is_flat() && place.run > 0;
        let layer = -(if has_ridge { slope.tops.len() - 1 } else { usual } as i32);
        let tile = body.roof.tile(level_with);
        let top = body.top(level_with);
        let aspect = Aspect { front: face.front, is_mirrored, is_roof: true };
        let is_verge = (column < VERGE && slope.verges[0]) || (column >= slope.length - VERGE && slope.verges[1]);
        let has_own_shape = self.likeness.has_profile && !face.is_slanted;
        // Of two courses at a ridge, only one has the cresting.
        let is_twin = has_ridge && place.ridge == Some(2) && slope.has_single_ridge && face.front as usize >= 2;

        let tile_block = slope.section.get([column, 0], layer).or(slope.section.get([column, -1], layer));
        for row in slope.section.extent.rows.start.min(-1)..slope.section.extent.rows.end {
            let (here, block) = (cell(at, top + row), slope.section.get([column, row], layer));
            let is_own = works.site.owner(here) == Some(body.rank) && here[1] >= body.eaves - 1;
            let is_tile = works
                .canvas
                .get(here)
                .and_then(Piece::role)
                .is_some_and(|role| matches!(role, Role::Roof | Role::Boards));
            // Further down is the lining, which does not take the place of a wall.
            let is_face = row >= 0 || works.is_envelope(here);
            let is_lone_stair = place.ridge == Some(1)
                && block.is_some_and(|block| matches!(block.token, Token::StairBottom(way) if !way.is_across(North)));
            let piece = match block {
                _ if is_own
                    && row < 0
                    && !is_tile
                    && !(is_verge && is_face)
                    && !(has_own_shape && works.is_free_room(here)) =>
                {
                    continue;
                }
                Some(block) if row > 0 && is_twin && !block.is_bulky() => continue,
                Some(_) if is_lone_stair && row >= 0 => self.copier.recut(works, block, Token::SlabBottom),
                Some(block)
                    if has_own_shape || (is_verge && (row != 0 || slope.section.get([column, 1], layer).is_some())) =>
                {
                    self.copier.piece(works, block, aspect)
                }
                None if has_own_shape && is_own && is_tile && !is_face => Piece::KeptRoom,
                // A sunken rib.
                None if has_own_shape
                    && is_own
                    && is_tile
                    && row == 0
                    && tile_block.is_some()
                    && body.ground.depth(at) >= body.thickness =>
                {
                    Piece::Open
                }
                _ if row == 0 && tile.y == top && tile_block.is_some() && (block.is_some() || is_own) => {
                    self.copier.recut(works, tile_block, tile.token)
                }
                _ if row < 0 && !has_own_shape && works.canvas.is_solid(here) && !is_verge => {
                    self.copier.recut(works, tile_block, Token::Full)
                }
                _ => continue,
            };
            if is_own && !is_glass_or_floor(works, here) && !works.is_outside(here) {
                works.canvas.set(here, piece);
            } else if row >= 0 || !(0..slope.length).contains(&column) {
                works.add(here, piece);
            }
        }
    }

    /// One on the whole roof, or a centred row along each slope if the example had several.
    fn set_features(&mut self, works: &mut Works, feature: &RoofFeature, used: &mut Set<Spot>) -> Vec<Cell> {
        let body = self.body;
        let width = feature.section.extent.columns.end;
        let depth = 1 - feature.section.layers.start;
        let deepest = self.likeness.courses.len() as i32 - depth;
        let from_ridge = self.slope.tops.len() as i32 - feature.run;
        let is_high = !feature.is_dormer() && from_ridge < feature.run;
        let run = if is_high { self.likeness.courses.len() as i32 - from_ridge } else { feature.run }
            .min(deepest)
            .max(feature.run.min(1));
        let has_room = |face: &Facade| !face.is_gable && !face.is_slanted && face.length() >= SHORTEST_WITH_FEATURES;
        let mut faces = Vec::from_iter(body.faces.iter().zip(self.layouts).filter(|(face, _)| has_room(face)));
        faces.sort_by_key(|(face, _)| -face.length());
        let mut cells = Vec::new();
        for (face, layout) in faces {
            let room = face.length() - width;
            let lefts = match feature.spacing {
                Some(spacing) if feature.is_dormer() && layout.bays.spans.len() > 1 => {
                    over_bays(&layout.bays.spans, width, spacing)
                }
                Some(spacing) => Vec::from_iter((0..=room / spacing).map(|index| room % spacing / 2 + index * spacing)),
                None => vec![room / 4, room / 2, 3 * room / 4],
            };
            for left in lefts {
                let spots = Vec::from_iter((-1..=width).flat_map(|column| {
                    (0..depth).map(move |step| (face.spot(left + column, -run - step), run + step))
                }));
                let is_clear = |&(at, run): &(Spot, i32)| {
                    let is_in_slope = body.ground.depth(at) >= run.min(VERGE)
                        && (self.run(at) == run || run >= self.likeness.courses.len() as i32 - 1);
                    is_in_slope && works.site.skyline(at) == body.top(at) && !used.contains(&at)
                };
                if !spots.iter().all(is_clear) {
                    continue;
                }
                used.extend(spots.iter().map(|(at, _)| *at));
                cells.extend(self.set_feature(works, feature, face, [left, run]));
                if feature.spacing.is_none() {
                    return cells;
                }
            }
            if feature.spacing.is_some() && !feature.is_dormer() {
                break;
            }
        }
        cells
    }

    fn set_feature(
        &mut self,
        works: &mut Works,
        feature: &RoofFeature,
        face: &Facade,
        [left, run]: [i32; 2],
    ) -> Vec<Cell> {
        let mut cells = Vec::new();
        let section = &feature.section;
        let base = self.body.top(face.spot(left, -run));
        let aspect = Aspect { front: face.front, is_mirrored: false, is_roof: false };
        for (column, out) in
            section.extent.columns.clone().flat_map(|column| section.layers.clone().map(move |out| (column, out)))
        {
            let at = face.spot(left + column, out - run);
            let top = self.body.top(at);
            let blocks = Vec::from_iter(
                section.extent.rows.clone().filter_map(|row| Some((base + row, section.get([column, row], out)?))),
            );
            // Where this roof is lower than the example's was, the lowest block goes on down to it.
            let footing = blocks
                .first()
                .filter(|(_, block)| block.is_cube())
                .into_iter()
                .flat_map(|&(lowest, block)| (top..lowest).map(move |y| (y, block)));
            for (y, block) in Vec::from_iter(footing).into_iter().chain(blocks).filter(|&(y, _)| y >= top) {
                let piece = self.copier.piece(works, block, aspect);
                if y > top || block.is_cube() || block.token.is_glass() {
                    works.canvas.set(cell(at, y), piece);
                    cells.push(cell(at, y));
                }
            }
        }
        cells
    }
}

/// The first column of each dormer. They stand over the middles of bays, about `spacing` apart, and alike from both ends.
fn over_bays(bays: &[Range<i32>], width: i32, spacing: i32) -> Vec<i32> {
    let last = bays.len() - 1;
    let pitch = (bays[last].end + 1 - bays[0].start) as f32 / bays.len() as f32;
    let step = ((spacing as f32 / pitch).round() as usize).max(1);
    let from = |first: usize| {
        let half = (first..=last / 2).step_by(step).filter(|index| !(1..step).contains(&(last - 2 * index)));
        BTreeSet::from_iter(half.flat_map(|index| [index, last - index]))
    };
    let chosen = (0..step).map(from).max_by_key(BTreeSet::len).unwrap_or_default();
    chosen.into_iter().map(|index| (bays[index].start + bays[index].end - width).div_euclid(2)).collect()
}

fn is_glass_or_floor(works: &Works, at: Cell) -> bool {
    works.canvas.get(at).and_then(Piece::role).is_some_and(|role| matches!(role, Role::Glass | Role::Timber))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dormers_stand_over_every_other_bay_and_never_side_by_side() {
        let dormers = |count: i32| over_bays(&Vec::from_iter((0..count).map(|bay| 6 * bay + 1..6 * bay + 6)), 3, 12);
        assert_eq!([4, 5, 6].map(dormers), [vec![2, 20], vec![2, 14, 26], vec![8, 26]]);
    }
}
