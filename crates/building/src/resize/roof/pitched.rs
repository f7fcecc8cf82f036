//! One wing's pitched roof as it was: its surface, what stands on it, and which of its courses can be repeated.

use std::ops::Range;

use lancet_blocks::Direction;

use crate::analysis::{Analysis, WallBox, Wing};
use crate::geometry::{Cell, Raster, Set, Spot, bounds_of, cell, regions, sides, spot};
use crate::resize::block::Class;
use crate::resize::fabric::TracedBuild;
use crate::section::Look;
use crate::sequence::{FORBIDDEN, Sequence};

/// How far eaves and verges may reach out from the walls.
pub const OVERHANG: i32 = 3;
/// The share of a wing that must follow the profile. A roof with less is not understood well enough to be laid anew.
const LEAST_REGULARITY: f32 = 0.5;
/// The widest dormer or lantern. What is wider is another part of the building.
const WIDEST_FEATURE: i32 = 9;
/// The air in a dormer or a lantern.
const WIDEST_GAP: i32 = 3;
/// The columns at a gable that its coping may fill.
const VERGE: i32 = 2;
/// What it costs to repeat a course that a dormer or a chimney stands on, and to leave a course out.
const FEATURE_REPEATED: f32 = 2.0;
const SKIPPED: f32 = 5.0;

pub struct PitchedRoof {
    /// At a gable that is buried in another wing, it runs on to the middle of that.
    pub wing: Wing,
    /// The sides where it does.
    buried: Vec<Direction>,
    /// The other wings, and the turrets.
    neighbours: Vec<WallBox>,
    /// For each column, the highest row of the roof and of what stands on it.
    crests: Raster<i32>,
    /// The columns where a tower or another wing rises through it.
    foreign: Set<Spot>,
    /// The courses that a dormer, a chimney or the like stands on.
    furnished: Set<i32>,
    /// Between each two courses.
    distances: Vec<Vec<f32>>,
}

impl PitchedRoof {
    /// Those that slope along an axis up to a ridge or a point. The main wing's is the last.
    pub fn all(build: &TracedBuild, axis: usize) -> Vec<Self> {
        let Ok(analysis) = Analysis::of(&build.clone().into_build()) else { return Vec::new() };
        let is_pitched = |wing: &&Wing| {
            let Wing { planes, roof, .. } = wing;
            !roof.is_flat()
                && !roof.is_lean_to
                && roof.regularity >= LEAST_REGULARITY
                && ends(axis).iter().any(|&side| !roof.gables[side as usize])
                && planes.spots().all(|at| roof.run(*planes, at) < roof.tops.len() as i32)
        };
        analysis.wings.iter().rev().filter(is_pitched).map(|wing| Self::of(&analysis, wing, build)).collect()
    }

    fn of(analysis: &Analysis, wing: &Wing, build: &TracedBuild) -> Self {
        let others = || analysis.wings.iter().filter(|other| other.planes != wing.planes);
        let (mut planes, mut buried) = (wing.planes, Vec::new());
        for side in Direction::ALL.into_iter().filter(|&side| wing.roof.gables[side as usize]) {
            let beyond = wing.planes.spot(side, wing.length(side) / 2, 2);
            let is_host = |other: &&Wing| {
                other.planes.distance(beyond) <= 0 && other.roof.top(i32::MAX) + 1 >= wing.roof.top(i32::MAX)
            };
            if let Some(host) = others().find(is_host) {
                planes = planes.grown(side, (2 + host.planes.inset(beyond, side) - host.planes.depth(side) / 2).max(0));
                buried.push(side);
            }
        }
        let [north, east, south, west] = planes.0;
        let crest = |at: Spot| crest(build, at, wing.roof.top(wing.roof.run(planes, at)));
        let turrets = analysis.turrets.iter().map(|turret| turret.planes);
        let mut roof = Self {
            wing: Wing { planes, ..wing.clone() },
            buried,
            neighbours: others().map(|other| other.planes).chain(turrets).collect(),
            crests: Raster::from_fn([[west, north], [east + 1, south + 1]], OVERHANG, crest),
            foreign: Set::default(),
            furnished: Set::default(),
            distances: Vec::new(),
        };
        roof.sort_out_features(analysis);
        roof.distances = roof.compare_courses(analysis);
        roof
    }

    /// Tells what stands on the roof from what rises through it.
    fn sort_out_features(&mut self, analysis: &Analysis) {
        let planes = self.wing.planes;
        // The box of a lower wing may run on under this roof.
        let is_overtopped = |at: Spot| {
            let is_over = |Wing { planes, roof, .. }: &Wing| {
                planes.distance(at) <= 1 && roof.top(roof.run(*planes, at)) > self.wing.roof.top(self.run(at))
            };
            analysis.wings.iter().any(is_over) || analysis.turrets.iter().any(|turret| turret.planes.distance(at) <= 1)
        };
        let is_on_verge = |at: Spot| self.verges().any(|side| planes.inset(at, side) < VERGE);
        let is_raised = |at: Spot| self.excess(at) >= 2 && !is_on_verge(at);
        let is_foreign = |region: &Vec<Spot>| {
            let [min, max] = bounds_of(region);
            let extents = [max[0] - min[0], max[1] - min[1]];
            let is_parapet_or_cresting = extents[0].min(extents[1]) <= 2;
            let is_outside = |&at: &Spot| planes.distance(at) >= 2 || is_overtopped(at);
            !is_parapet_or_cresting && (extents[0].max(extents[1]) > WIDEST_FEATURE || region.iter().any(is_outside))
        };
        let (foreign, own): (Vec<_>, Vec<_>) =
            regions(planes.spots().filter(|&at| is_raised(at)), is_raised).into_iter().partition(is_foreign);
        let valleys = foreign.iter().flatten().flat_map(|&at| sides(at)).filter(|&at| self.excess(at) > 0);
        // At a verge, more than a coping.
        let is_tower = |&at: &Spot| match planes.distance(at) {
            ..=1 => is_overtopped(at) && self.excess(at) >= 3,
            _ => self.is_neighbours(at) && self.excess(at) >= 0,
        };
        let towers = self.crests.iter().map(|(at, _)| at).filter(is_tower);
        let foreign = Set::from_iter(foreign.iter().flatten().copied().chain(valleys).chain(towers));
        self.furnished = own.iter().flatten().map(|&at| self.run(at)).collect();
        self.foreign = foreign;
    }

    /// By how they look along the slope that the profile was read from, and by how much they rise.
    fn compare_courses(&self, analysis: &Analysis) -> Vec<Vec<f32>> {
        let Wing { planes, roof: profile, .. } = &self.wing;
        let last = planes.spots().map(|at| self.run(at)).fold(0, i32::max);
        let spot = |along: i32, course: i32| planes.spot(profile.front, along, -course);
        let is_own = |&along: &i32| (0..=last).all(|course| !self.is_foreign(spot(along, course)));
        let columns = Vec::from_iter(self.clear_of_hips(profile.front, last + 1).filter(is_own));
        let looks = |course: i32| {
            let rows = profile.top(course) - 1..=profile.top(course) + 2;
            let cells = columns.iter().flat_map(|&along| rows.clone().map(move |y| cell(spot(along, course), y)));
            Vec::from_iter(cells.map(|at| Look::of(analysis.example.seen_from(profile.front, at))))
        };
        let mut distances = Look::distances(&Vec::from_iter((0..=last).map(looks)));
        for (a, b) in (1..=last).flat_map(|a| (1..=last).map(move |b| (a, b))) {
            distances[a as usize][b as usize] += 0.5 * self.rise(a).abs_diff(self.rise(b)) as f32;
        }
        distances
    }

    /// Whether a cell is in a slope that rises along an axis, or stands on it, or lies under it above the eaves.
    pub fn holds(&self, at: Cell, axis: usize) -> bool {
        let (Wing { planes, roof, eaves, .. }, column) = (&self.wing, spot(at));
        (*eaves..=self.crest(column)).contains(&at[1])
            && ends(axis).contains(&roof.side_under(*planes, column))
            && self.run(column) > 0
            && !self.is_foreign(column)
    }

    /// The slices from wall to wall, if it has a gable.
    pub fn span(&self, axis: usize) -> Option<Range<usize>> {
        let [first, last] = ends(axis).map(|side| self.wing.planes.get(side) as usize);
        self.gables().next().map(|_| first..last + 1)
    }

    /// The highest row of the roof, or of what stands on it. It is -1 beyond the eaves.
    pub fn crest(&self, at: Spot) -> i32 {
        self.crests.get(at).copied().unwrap_or(-1)
    }

    pub fn is_buried(&self, side: Direction) -> bool {
        self.buried.contains(&side)
    }

    /// The gables that are in the open.
    fn verges(&self) -> impl Iterator<Item = Direction> {
        self.gables().filter(|&side| !self.is_buried(side))
    }

    pub fn run(&self, at: Spot) -> i32 {
        self.wing.roof.run(self.wing.planes, at)
    }

    pub fn gables(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&side| self.wing.roof.gables[side as usize])
    }

    pub fn is_foreign(&self, at: Spot) -> bool {
        self.foreign.contains(&at)
    }

    /// Whether a column is in or against another wing or a turret.
    pub fn is_neighbours(&self, at: Spot) -> bool {
        self.neighbours.iter().any(|other| other.distance(at) <= 1)
    }

    /// How far a course is above the one before.
    pub fn rise(&self, course: i32) -> i32 {
        self.wing.roof.top(course) - self.wing.roof.top(course - 1)
    }

    /// The lowest row of a course's covering and its lining.
    pub fn underside(&self, course: i32) -> i32 {
        self.wing.roof.top(course) - self.rise(course).max(1)
    }

    /// A course for each of `count` steps from the wall to the ridge. `None` if it has none to repeat.
    pub fn courses(&self, count: usize) -> Option<Vec<i32>> {
        let last = self.distances.len() as i32 - 1;
        if count == last as usize + 1 {
            return Some((0..=last).collect());
        }
        let first = 1 + i32::from(self.wing.roof.has_parapet && last > 2);
        if first >= last {
            return None;
        }
        let mut sequence = Sequence::new(self.distances.clone(), &[], 1);
        sequence.discourage(|from, to| {
            let repeated = to as i32..from as i32 + 1;
            match repeated.len() {
                0 => SKIPPED,
                _ if repeated.start < first => FORBIDDEN,
                _ => self.repetition(repeated, last),
            }
        });
        let is_misplaced = |course: usize, place: usize| {
            (course == 0) != (place == 0) || (course as i32 == last) != (place == count - 1)
        };
        let (_, path) = sequence.path(count, |course, place| FORBIDDEN * f32::from(is_misplaced(course, place)));
        Some(path.into_iter().map(|course| course as i32).collect())
    }

    /// The nearest column of a course that is this roof's own, and if it can be one with nothing on it.
    pub fn plain_column(&self, course: i32, near: Spot) -> Option<Spot> {
        let slopes = Direction::ALL.into_iter().filter(|&side| !self.wing.roof.gables[side as usize]);
        let columns = slopes.flat_map(|side| {
            let (clear, length) = (self.clear_of_hips(side, course + 1), self.wing.length(side));
            (clear.start.max(VERGE)..clear.end.min(length - VERGE))
                .map(move |along| self.wing.planes.spot(side, along, -course))
        });
        let columns = columns.filter(|&at| self.run(at) == course && !self.is_foreign(at));
        columns.min_by_key(|&at @ [x, z]| (self.excess(at) != 0, x.abs_diff(near[0]) + z.abs_diff(near[1])))
    }

    /// The columns of a slope that are clear of its hips by `margin`, or else its middle one.
    pub fn clear_of_hips(&self, side: Direction, margin: i32) -> Range<i32> {
        let length = self.wing.length(side);
        let inset = |flank: Direction| match self.wing.roof.gables[flank as usize] {
            true => -OVERHANG,
            false => margin.min((length - 1) / 2),
        };
        inset(side.clockwise())..length - inset(side.anticlockwise())
    }

    /// What it costs to repeat some courses, apart from their joint. Of equal ones the highest are best, as the
    /// valleys of lower wings then stay where they are.
    fn repetition(&self, courses: Range<i32>, last: i32) -> f32 {
        let pitch = courses.clone().map(|course| self.rise(course)).sum::<i32>() as f32 / courses.len() as f32;
        courses.len() as f32 * (pitch - self.wing.roof.pitch()).abs()
            + FEATURE_REPEATED * f32::from(courses.clone().any(|course| self.furnished.contains(&course)))
            + 0.01 * (last - courses.end) as f32
    }

    /// How far a column rises over the roof's surface.
    pub fn excess(&self, at: Spot) -> i32 {
        self.crest(at) - self.wing.roof.top(self.run(at))
    }
}

/// The sides at the start and the end of an axis.
pub fn ends(axis: usize) -> [Direction; 2] {
    if axis == 0 { [Direction::West, Direction::East] } else { [Direction::North, Direction::South] }
}

/// The top of the blocks that go up from a roof's `surface` with no great gap. The eaves of a tower are not among them.
fn crest(build: &TracedBuild, at: Spot, surface: i32) -> i32 {
    let is_block = |&y: &i32| build.get(cell(at, y)).is_some_and(|block| block.class != Class::Air);
    let start = (0..=surface).rfind(is_block).unwrap_or(-1);
    let next = |&top: &i32| (top.max(surface) + 1..=top.max(surface) + WIDEST_GAP + 1).find(is_block);
    std::iter::successors(Some(start), next).last().unwrap_or(start)
}
