//! Which wing of a learned style a body is built after, and which of that wing's rows and courses it takes.

use lancet_parts::Token;

use super::facade::{Edge, Facade};
use super::roofscape::{RoofDesign, Roofscape};
use super::{Body, Site};
use crate::plan::{MIN_HEIGHT, RoofShape, VolumeKind};
use crate::sequence::FORBIDDEN;
use crate::style::{LearnedWing, Slope};

/// A pitch that the plan gives is the example's own, if neither is more than this times the other.
const SAME_PITCH: f32 = 1.3;
/// What a row of windows earns, so that storeys are repeated rather than blank wall.
const LIGHT: f32 = 0.2;
/// The top row of the lowest wall that must have room for windows.
const LOWEST_LIT: usize = 6;
/// How far a floor may be moved to clear the windows.
const FLOOR_SLACK: i32 = 3;
/// A first floor that is higher than this lies over a hall, and not over a ground floor.
const HIGHEST_STOREY: i32 = 8;

#[derive(Clone)]
pub struct Likeness<'a> {
    pub wing: &'a LearnedWing,
    /// For each row from the base to the eaves, the wing's.
    pub rows: Vec<i32>,
    /// `None` for a roof of a kind that the style has not, which is plain in the style's materials.
    pub slope: Option<&'a Slope>,
    /// For each step in from the eaves, the slope's course.
    pub courses: Vec<usize>,
    /// Whether the roof has the slope's own profile, and not the plan's pitch.
    pub has_profile: bool,
    /// Whether its gables are coped by rule, as the example's coping suits only its own pitch or its turrets.
    pub needs_coping: bool,
}

impl Body<'_> {
    /// In a learned style, takes the walls' thickness and the roof's profile from the wing that is most like it.
    pub(super) fn follow_example(&mut self) {
        let wings = &self.style.wings;
        let Some(wing) = wings.iter().min_by(|a, b| self.unlikeness(a).total_cmp(&self.unlikeness(b))) else { return };
        let thickest = match self.ground.span() {
            ..7 => 1 + i32::from(self.kind == VolumeKind::Aisle && self.ground.span() >= 5),
            7..9 => 2,
            _ if 3 * self.height() < 2 * wing.height => 2,
            _ => 3,
        };
        self.thickness = wing.thickness.min(thickest);

        let asked = self.volume.roof;
        let is_wing = matches!(asked.shape, RoofShape::Gabled | RoofShape::Hipped | RoofShape::LeanTo);
        if is_wing && asked.pitch.is_none() && wings[0].slope.is_flat() && wing.slope.is_flat() {
            let edges = Edge::all(&self.volume.footprint.rings());
            let design = RoofDesign { shape: RoofShape::Flat, has_parapet: true, ..self.roof.design };
            self.roof = Roofscape::new(design, &self.volume.footprint, &self.ground, &edges);
            self.faces = Facade::all(&edges, &self.roof.gables, &self.ground);
        }
        let shape = self.roof.design.shape;
        let slopes = || [wing].into_iter().chain(wings).map(|wing| &wing.slope);
        let slope = match shape {
            RoofShape::Flat => Some(&wing.slope).filter(|slope| slope.is_flat()),
            RoofShape::Spire | RoofShape::Conical | RoofShape::Domed => None,
            _ => slopes().find(|slope| suits(slope, shape)).or_else(|| slopes().find(|slope| !slope.is_flat())),
        };
        let has_profile = slope.is_some_and(|slope| {
            let is_near = |pitch: f32| pitch.max(slope.pitch()) <= SAME_PITCH * pitch.min(slope.pitch());
            suits(slope, shape) && asked.rise.is_none() && (shape == RoofShape::Flat || asked.pitch.is_none_or(is_near))
        });
        if shape != RoofShape::Flat {
            self.roof.design.has_parapet = wing.slope.has_parapet && self.ground.core >= 2;
        }
        let courses = slope.map_or(Vec::new(), |slope| slope.courses(self.roof.half_span as usize + 1));
        if let Some(slope) = slope.filter(|_| has_profile) {
            self.roof.profile = profile(slope, &courses, self.eaves);
        }
        let has_lost_turrets = wing.turret.is_some() && !wing.size.contains(&self.span());
        let needs_coping = slope.is_some_and(|slope| slope.has_parapet && (!has_profile || has_lost_turrets));
        self.likeness = Some(Likeness { wing, rows: Vec::new(), slope, courses, has_profile, needs_coping });
    }

    fn unlikeness(&self, wing: &LearnedWing) -> f32 {
        let ratio = |own: i32, theirs: i32| (own as f32 / theirs as f32).ln().abs();
        let [width, length] = [self.span(), self.ground.size().into_iter().fold(1, i32::max)];
        let is_upright = |height: i32, length: i32| 2 * height >= 3 * length;
        let is_same = self.height() == wing.height && wing.size.contains(&width);
        let brightest = self.style.wings.iter().map(LearnedWing::window_share).fold(0.01, f32::max);
        let is_blind = !wing.has_windows() && self.kind != VolumeKind::Porch && !self.is_solid;
        0.8 * ratio(self.height(), wing.height) + 0.5 * ratio(width, wing.size[0]) + 0.2 * ratio(length, wing.size[1])
            - 0.6 * wing.share.ln()
            + 0.7 * f32::from(is_upright(self.height(), length) != is_upright(wing.height, wing.size[1]))
            + 0.4 * f32::from(!suits(&wing.slope, self.volume.roof.shape))
            + f32::from(is_blind)
            + 0.5 * (1.0 - wing.window_share() / brightest)
            + 2.0 * f32::from(wing.walls.iter().all(|wall| wall.is_gable))
            - 3.0 * f32::from(is_same)
    }

    /// The width under its roof.
    fn span(&self) -> i32 {
        self.ground.size().into_iter().fold(self.ground.span() + 1, i32::min)
    }
}

fn suits(slope: &Slope, shape: RoofShape) -> bool {
    match shape {
        RoofShape::Flat => slope.is_flat(),
        RoofShape::LeanTo => !slope.is_flat() && slope.is_lean_to,
        _ => !slope.is_flat() && !slope.is_lean_to,
    }
}

/// The top of each course in half blocks, no lower than the top of the walls.
fn profile(slope: &Slope, courses: &[usize], eaves: i32) -> Vec<i32> {
    let mut top = eaves + slope.tops[0].clamp(-1, 12);
    let height = |&course: &usize| {
        top = (top + if course == 0 { 0 } else { slope.rise(course) }).max(eaves - 1);
        let block = slope.section.get([slope.length / 2, 0], -(course as i32));
        2 * (top + 1) - i32::from(top >= eaves && block.is_some_and(|block| block.token == Token::SlabBottom))
    };
    courses.iter().map(height).collect()
}

impl Site<'_> {
    /// Gives each body of a learned style its rows, and moves its floors clear of the windows in them.
    pub(super) fn fit_storeys(&mut self) {
        for rank in 0..self.bodies.len() {
            let body = &self.bodies[rank];
            let Some(likeness) = &body.likeness else { continue };
            let rows = self.rows(body, likeness.wing);
            let floors = floors(body, likeness.wing, &rows);
            let body = &mut self.bodies[rank];
            body.floors = floors;
            body.likeness.iter_mut().for_each(|likeness| likeness.rows.clone_from(&rows));
        }
    }

    fn rows(&self, body: &Body, wing: &LearnedWing) -> Vec<i32> {
        if body.height() == wing.height && wing.size.contains(&body.span()) {
            return (0..wing.height).collect();
        }
        let sides = body.faces.iter().filter(|face| !face.is_gable);
        let columns = Vec::from_iter(sides.flat_map(|face| (0..face.length()).map(move |along| (face, along))));
        let exposure =
            |y: i32| columns.iter().filter(|(face, along)| self.owner(face.cell(*along, y, 1)).is_none()).count();
        let exposures = Vec::from_iter((body.base..body.eaves).map(exposure));
        let most_open = exposures.iter().copied().fold(1, usize::max);
        let glazing = Vec::from_iter((0..wing.height).map(|row| wing.glazing(row)));
        let most_glazed = glazing.iter().copied().fold(1, usize::max);

        let [top, last] = [wing.height as usize - 1, body.height() as usize - 1];
        let cornice = (wing.cornice() as usize).min(last / 3).max(1);
        // A tower gets tall windows in stages, and not one that is drawn out to its height.
        let is_hall = wing.floors.is_empty() && wing.height >= 14;
        let stages = if is_hall { (3 * (last + 1) / (2 * (top + 1))).max(1) } else { 1 };
        let is_between_stages =
            |place: usize| (1..stages).any(|stage| place.abs_diff(stage * (last + 1) / stages) <= 1);
        let is_bare = |row: usize| (row.saturating_sub(1)..=(row + 1).min(top)).all(|near| glazing[near] == 0);
        let cost = |row: usize, place: usize| {
            let light = if glazing[row] > 0 { 0.5 + 0.5 * glazing[row] as f32 / most_glazed as f32 } else { 0.0 };
            let is_open = 2 * exposures[place] > most_open;
            let [depth, own_depth] = [last - place, top - row];
            // The top row must be the example's, as its eaves rest on that.
            let head = match depth {
                _ if depth == own_depth => 0.0,
                0 => FORBIDDEN,
                _ if depth < cornice || own_depth < cornice => 2.0,
                _ => 0.3 * f32::from(depth == cornice),
            };
            let foot = match place {
                _ if body.base > 0 || place == row => 0.5 * f32::from(body.base > 0 && row == 0),
                0 => FORBIDDEN,
                1 => 1.2,
                _ => 0.4 * f32::from(place == 2) + f32::from(row == 0),
            };
            // A lower wall keeps something of every part of the example's, and a higher one is not left blank.
            let drift = (row as f32 / top as f32 - place as f32 / last as f32).abs();
            let spread = if last < top {
                drift
            } else {
                0.2 * drift
                    + f32::from(place != row) * (0.3 * f32::from(is_bare(row)) + 0.1 * f32::from(glazing[row] == 0))
            };
            let repeats_ground_floor = last > top
                && place > row
                && wing.floors.first().is_some_and(|&floor| row < floor as usize && floor <= HIGHEST_STOREY);
            head + foot
                + 0.45 * f32::from(repeats_ground_floor)
                + spread
                + 2.0 * light * f32::from(is_between_stages(place))
                + light * if is_open { -LIGHT * (1.0 + 6.0 / (last + 1) as f32) } else { 0.3 }
        };
        // A higher wall leaves out little of the example's, and a lower one repeats little.
        let mut rows = wing.rows().clone();
        rows.discourage(|from, to| match (to > from, last >= top) {
            (true, true) => 0.3 * (to - from) as f32,
            (false, false) => 0.6,
            _ => 0.0,
        });
        let mut path = rows.path(last + 1, cost).1;
        let is_dim = |row: usize| 4 * glazing[row] < most_glazed;
        // A wall that is too low for any of the windows still needs the band that they stood in, for smaller ones.
        if last >= LOWEST_LIT && last < top && path.iter().all(|&row| is_dim(row)) {
            let is_at_eye = |place: usize| (2..=last - cornice - 1).contains(&place);
            let lit = |row: usize, place: usize| cost(row, place) + 6.0 * f32::from(is_at_eye(place) && is_dim(row));
            path = rows.path(last + 1, lit).1;
        }
        path.into_iter().map(|row| row as i32).collect()
    }
}

/// Each upper floor goes to the best row near it. One that would cut the windows is left out, unless the plan asks for it
/// or it is a tower's.
fn floors(body: &Body, wing: &LearnedWing, rows: &[i32]) -> Vec<i32> {
    let row = |y: i32| rows[(y - body.base) as usize];
    let brightest = (0..wing.height).map(|row| wing.glazing(row)).fold(0, usize::max);
    let needs_floors = body.volume.storeys.is_some() || matches!(body.kind, VolumeKind::Tower | VolumeKind::Keep);
    let mut floors = vec![body.base];
    for &wanted in body.floors.iter().skip(1) {
        let lowest = (floors[floors.len() - 1] + MIN_HEIGHT).max(wanted - FLOOR_SLACK);
        let places = lowest..=(wanted + FLOOR_SLACK).min(body.eaves - MIN_HEIGHT);
        let best = places.min_by_key(|&y| (wing.glazing(row(y)), !wing.floors.contains(&row(y)), y.abs_diff(wanted)));
        floors.extend(best.filter(|&y| 3 * wing.glazing(row(y)) <= brightest || needs_floors));
    }
    floors
}
