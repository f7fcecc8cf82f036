//! Laying a roof anew over its wider or longer walls, at the pitch that it had.
//!
//! Each column of the new roof copies one of the old, lifted to its place. Courses are repeated up the slope, and
//! under them the gables and the attic have the bays of the walls.

mod pitched;

use lancet_blocks::{Direction, Kind, Pos};

pub use self::pitched::PitchedRoof;
use self::pitched::{OVERHANG, ends};
use super::block::LOWER_HALF;
use super::fabric::{TracedBuild, pos_of};
use super::is_within_limits;
use super::layout::Layout;
use crate::analysis::WallBox;
use crate::geometry::{Spot, cell, moved, reach};

/// The columns beside a hip that go with it.
const HIP: i32 = 1;
/// How many rows under a roof are searched for the walling that will be carried up.
const WALLING: i32 = 4;

/// Returns whether there was such a roof. The box grows as far as the ridges need.
pub fn keep_pitch(fabric: &mut TracedBuild, before: &TracedBuild, layout: &Layout, old: &[PitchedRoof]) -> bool {
    let roofs = Vec::from_iter(old.iter().filter_map(|old| NewRoof::of(old, before, layout)));
    let [width, height, length] = fabric.size();
    let Some(lift) = roofs.iter().flat_map(|roof| &roof.lifts).max() else { return false };
    let highest = height + (*lift).max(0) as usize;
    if !is_within_limits([width, highest, length]) {
        return false;
    }
    fabric.set_height(highest);
    roofs.iter().for_each(|roof| roof.lay(fabric));
    fabric.set_height(fabric.used_height().max(height));
    true
}

struct NewRoof<'a> {
    old: &'a PitchedRoof,
    before: &'a TracedBuild,
    layout: &'a Layout,
    planes: WallBox,
    /// For each step in from the eaves, the old course, and how far that is lifted.
    courses: Vec<i32>,
    lifts: Vec<i32>,
    /// The lowest row that is laid anew.
    foot: i32,
}

/// Where a column of the new roof comes from.
struct Origin {
    spot: Spot,
    /// The side with its eaves.
    side: Direction,
    course: i32,
    lift: i32,
    /// Whether its stairs must be turned to face up this slope, as it lay in another, or on a hip or the ridge.
    is_turned: bool,
}

impl<'a> NewRoof<'a> {
    /// `None` unless the wing has grown under a slope.
    fn of(old: &'a PitchedRoof, before: &'a TracedBuild, layout: &'a Layout) -> Option<Self> {
        let (wing, ends) = (&old.wing, ends(layout.axis));
        let [first, last] = ends.map(|side| layout.places(wing.planes.get(side) as usize));
        let mut planes = wing.planes;
        planes.0[ends[0] as usize] = first?.start as i32;
        planes.0[ends[1] as usize] = last?.end as i32 - 1;
        if planes.depth(ends[0]) <= wing.planes.depth(ends[0]) {
            return None;
        }
        let count = planes.spots().map(|at| wing.roof.run(planes, at)).max()? as usize + 1;
        let courses = old.courses(count)?;
        let lift = |top: &mut i32, &course: &i32| {
            *top += old.rise(course);
            Some(*top - wing.roof.top(course))
        };
        let lifts = courses.iter().scan(wing.roof.top(0), lift).collect();
        let foot = layout.roof().map_or(wing.eaves, |(row, _)| wing.eaves.min(row as i32));
        Some(Self { old, before, layout, planes, courses, lifts, foot })
    }

    fn lay(&self, fabric: &mut TracedBuild) {
        let area = Direction::ALL.into_iter().filter(|&side| !self.old.is_buried(side));
        let area = area.fold(self.planes, |planes, side| planes.grown(side, OVERHANG));
        for at in area.spots() {
            if !fabric.units.contains(pos_of(cell(at, 0))) {
                continue;
            }
            // What the slices put there.
            let [x, _, z] = self.layout.source(pos_of(cell(at, self.before.size()[1] as i32 - 1)));
            let stretched = [x as i32, z as i32];
            let is_in_box = |origin: &Origin| self.before.get(cell(origin.spot, 0)).is_some();
            let Some(origin) = self.origin(at).filter(is_in_box) else { continue };
            let surface = self.old.wing.roof.top(origin.course) + origin.lift;
            // A chimney on a slope that has not moved has been made single already.
            let is_in_place = self.old.excess(stretched) > 1
                && !ends(self.layout.axis).contains(&origin.side)
                && (origin.spot, origin.lift) == (stretched, 0);
            if !is_in_place && (!self.old.is_foreign(stretched) || self.old.crest(stretched) < surface) {
                self.fill(fabric, at, stretched, &origin);
                self.cover(fabric, at, stretched, &origin);
            }
        }
    }

    /// `None` if a tower or another wing has all of its course.
    fn origin(&self, at: Spot) -> Option<Origin> {
        let (profile, planes) = (&self.old.wing.roof, self.old.wing.planes);
        let side = profile.side_under(self.planes, at);
        let run = self.planes.inset(at, side);
        let (course, lift) = usize::try_from(run).map_or((run, 0), |run| (self.courses[run], self.lifts[run]));
        let [left, right] = [side.clockwise(), side.anticlockwise()];
        let past_hip = |flank: Direction| (!profile.gables[flank as usize]).then(|| self.planes.inset(at, flank) - run);
        let length = planes.length(side);
        let by_hip = |past: i32| (course + past).min((length - 1) / 2);
        let clear = self.old.clear_of_hips(side, course + HIP + 1);
        let [from_left, from_right] = [left, right].map(|flank| past_hip(flank).filter(|&past| past <= HIP));
        let along = match (from_left, from_right) {
            (Some(past), other) if other.is_none_or(|other| past <= other) => by_hip(past),
            (_, Some(past)) => length - 1 - by_hip(past),
            // Over the same column of wall, so that ribs meet posts.
            _ => reach(planes.spot(side, 0, 0), self.under(at), right).clamp(clear.start, clear.end - 1),
        };
        let spot = planes.spot(side, along, -course);
        let is_lost = self.old.is_foreign(spot) || self.is_spare(run, spot, side);
        if is_lost {
            let spot = self.old.plain_column(course, spot).filter(|_| self.planes.distance(at) <= 0)?;
            return Some(Origin { spot, side, course, lift, is_turned: true });
        }

        let was_on_hip = [(left, along), (right, length - 1 - along)]
            .into_iter()
            .any(|(flank, inset)| !profile.gables[flank as usize] && inset == course);
        let was_on_ridge = 2 * course + 1 == planes.depth(side);
        let is_on_hip = [from_left, from_right].contains(&Some(0));
        let is_turned = (was_on_hip || was_on_ridge) && !is_on_hip && !self.is_on_ridge(at, side);
        Some(Origin { spot, side, course, lift, is_turned })
    }

    /// Whether something on the roof begins or ends at `source`, and another copy of that course has it.
    fn is_spare(&self, run: i32, source: Spot, side: Direction) -> bool {
        let Some(course) = usize::try_from(run).ok().map(|run| self.courses[run]) else { return false };
        let mut copies = (0..).zip(&self.courses).filter(|&(_, &own)| own == course).map(|(run, _)| run);
        match [1, 0, -1].map(|steps| self.old.excess(moved(source, side, steps)) > 0) {
            [_, true, false] => copies.next() != Some(run),
            [false, true, true] => copies.last() != Some(run),
            _ => false,
        }
    }

    /// The old column that the walls have at a spot.
    fn under(&self, at: Spot) -> Spot {
        let [x, _, z] = self.layout.source(pos_of(cell(at, 0)));
        [x as i32, z as i32]
    }

    /// Whether the ridge is one block wide, and this is it.
    fn is_on_ridge(&self, at: Spot, side: Direction) -> bool {
        2 * self.planes.inset(at, side) + 1 == self.planes.depth(side)
    }

    /// The row where a course parts from what is under it. The eaves go with the top of their wall.
    fn parting(&self, course: i32) -> i32 {
        if course <= 0 { self.foot } else { self.old.underside(course).max(self.foot) }
    }

    /// Everything under the covering. Walls and posts that reached the old roof are carried up to the new one.
    fn fill(&self, fabric: &mut TracedBuild, at: Spot, stretched: Spot, origin: &Origin) {
        // Outside the walls, a lower wing keeps what it has.
        let is_others = self.planes.distance(at) > 0 && self.old.is_neighbours(stretched);
        let source = if is_others { stretched } else { self.under(at) };
        let old_parting = self.parting(self.old.run(source));
        let pos = |y: i32| pos_of(cell(source, y));
        let is_cube = |&y: &i32| self.before.get(cell(source, y)).is_some_and(|block| block.kind == Kind::Full);
        let cubes = Vec::from_iter((old_parting - WALLING..old_parting).filter(is_cube).map(pos));
        let cubes = Vec::from_iter(cubes.into_iter().filter(|&pos| !self.before.holds_something(pos)));
        let is_gable =
            self.old.gables().any(|side| (0..self.old.wing.thickness).contains(&self.planes.inset(at, side)));
        let is_post = (old_parting - 2..old_parting).all(|y| is_cube(&y)) && self.old.run(source) > 0 && !is_others;
        let walling = self.before.commonest(&cubes).filter(|_| is_gable || is_post);
        let filling = walling.unwrap_or_else(|| self.before.emptied(pos((old_parting - 1).max(0))));
        let lowest = if is_others { old_parting } else { self.foot };
        for y in lowest..self.parting(origin.course) + origin.lift {
            fabric.units[pos_of(cell(at, y))] = if y < old_parting { self.before.units[pos(y)] } else { filling };
        }
    }

    /// The covering, and all that stands on it.
    fn cover(&self, fabric: &mut TracedBuild, at: Spot, stretched: Spot, origin: &Origin) {
        let source = |y: i32| pos_of(cell(origin.spot, y));
        let crest = self.old.crest(origin.spot);
        let sky = self.before.emptied(source((crest + 1).min(self.before.size()[1] as i32 - 1)));
        let highest = self.old.crest(stretched).max(crest + origin.lift).min(fabric.size()[1] as i32 - 1);
        for y in self.parting(origin.course) + origin.lift..=highest {
            let (pos, row) = (pos_of(cell(at, y)), y - origin.lift);
            fabric.units[pos] = if row > crest { sky } else { self.before.units[source(row)] };
            if fabric.traits(pos).kind == Kind::Stairs && row == self.old.wing.roof.top(origin.course) {
                self.trim(fabric, pos, origin);
            }
        }
    }

    /// Stairs face up their slope, and those of a ridge that is now single become slabs.
    fn trim(&self, fabric: &mut TracedBuild, pos: Pos, origin: &Origin) {
        let unit = fabric.units[pos];
        let was_on_ridge = 2 * origin.course + 1 == self.old.wing.planes.depth(origin.side);
        let state = if self.is_on_ridge([pos[0] as i32, pos[2] as i32], origin.side) && !was_on_ridge {
            fabric.recut(unit, LOWER_HALF[1])
        } else if origin.is_turned {
            let turned = fabric.state(pos).clone().with("facing", origin.side.opposite().name());
            fabric.index(turned.with("shape", "straight"))
        } else {
            None
        };
        fabric.units[pos].state = state.unwrap_or(unit.state);
    }
}
