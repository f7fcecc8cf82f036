//! A build as a row of slices across one axis, and what each row of each slice is like.

use std::ops::{AddAssign, Range};

use lancet_blocks::{Direction, Grid, Kind, Pos, positions};

use super::arches::ArchedWindows;
use super::block::Class;
use super::fabric::{FACES, TracedBuild, cell_of, is_covered, is_indoors};
use super::roof::PitchedRoof;
use super::skyline::{Pitch, Skyline};
use super::symmetry;

/// The weight of a block that cannot be seen from outside, beside one that can.
const HIDDEN: f32 = 0.3;
/// The weight of a block of a roof that will be laid anew.
const RELAID: f32 = 0.1;
/// The distance between blocks of one shape and two materials, beside that between two shapes.
const OTHER_MATERIAL: f32 = 0.25;
/// The share of the view along the axis that is filled where the building begins.
const END_SHARE: f32 = 0.3;
/// Drawing out a block of a ridge, or a column of a chimney, is as bad as drawing out so many of a slope.
const RIDGE: f32 = 8.0;
const STACK: f32 = 12.0;
/// How far a porch or a flight of steps reaches from its door.
const PORCH_REACH: isize = 6;
/// Air under cover has a shape of its own, so that slices differ by the area between their outlines.
const COVERED_AIR: u16 = 1;
/// Rooms and passages are not made narrower or lower than this.
const LEAST_CLEARANCE: usize = 2;

/// A cell as it is compared with others.
#[derive(Clone, Copy)]
struct Sample {
    shape: u16,
    material: u16,
    weight: f32,
}

impl Sample {
    fn distance(self, other: Self) -> f32 {
        let difference = match (self.shape == other.shape, self.material == other.material) {
            (true, true) => 0.0,
            (true, false) => OTHER_MATERIAL,
            (false, _) => 1.0,
        };
        difference * self.weight.max(other.weight)
    }
}

/// Sums over a part of a slice. All but the doors are weighted counts of blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub mass: f32,
    /// The part of the mass that is not the covering of a roof.
    pub wall: f32,
    /// The cells under the skyline.
    pub section: f32,
    /// The first and last blocks on their lines along the axis: end walls, slopes, and the sides of one-off features and
    /// of pairs.
    pub ends: f32,
    /// Those ends that stand outside, near a door.
    pub porch: f32,
    /// What a second copy of the slice would thicken.
    pub thin: f32,
    /// What would be lost without the slice, if the one before it stays; and if the one after it does.
    pub lost: [f32; 2],
    /// Roof that slopes along the axis.
    pub slope: f32,
    pub glazing: f32,
    /// Blocks of doors to the outside.
    pub doors: f32,
    /// Chests, signs and the like.
    pub holders: f32,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.mass += other.mass;
        self.wall += other.wall;
        self.section += other.section;
        self.ends += other.ends;
        self.porch += other.porch;
        self.thin += other.thin;
        self.lost = [0, 1].map(|side| self.lost[side] + other.lost[side]);
        self.slope += other.slope;
        self.glazing += other.glazing;
        self.doors += other.doors;
        self.holders += other.holders;
    }
}

/// A slice across x or z has a row for each height. One across y has a row for each x.
pub struct Slices {
    pub axis: usize,
    pub count: usize,
    pub rows: usize,
    /// Indexed by column, slice and row, so that each row is one run.
    samples: Grid<Sample>,
    /// By slice, then by row.
    tallies: Vec<Tally>,
    /// Those between the building's two ends. The rest are never repeated or left out.
    pub inner: Range<usize>,
    /// The sum of the numbers of any two slices that mirror each other, if the build is symmetric.
    pub mirror: Option<usize>,
    /// The rows from which a roof might be laid out apart from the walls.
    pub eaves: Vec<usize>,
    /// The slices of the highest thing, if all the others are lower: a spire, a finial or a ridge that crosses the axis.
    pub summit: Option<Range<usize>>,
    /// The slices under each gabled roof that will be laid anew.
    pub spans: Vec<Range<usize>>,
    /// There are none unless the slices are courses.
    pub arches: ArchedWindows,
}

impl Slices {
    /// `roofs` will be laid anew, so it matters little how they are cut.
    pub fn of(fabric: &TracedBuild, axis: usize, roofs: &[PitchedRoof]) -> Self {
        let [columns, count, rows] = order(axis).map(|own| fabric.size()[own]);
        let place = |at: Pos| {
            let mut pos = [0; 3];
            order(axis).into_iter().zip(at).for_each(|(own, n)| pos[own] = n);
            pos
        };
        let shelter = fabric.shelter();
        let skyline = Skyline::of(fabric, axis);
        let is_relaid = |pos: Pos| roofs.iter().any(|roof| roof.holds(cell_of(pos), axis));
        let samples = Grid::from_fn([columns, count, rows], |at| {
            let sample = sample(fabric, &shelter, place(at));
            Sample { weight: sample.weight * if is_relaid(place(at)) { RELAID } else { 1.0 }, ..sample }
        });
        let near_doors = near_doors(fabric, &shelter);
        let is_inner_end = &inner_ends(fabric, &shelter, axis);
        let reader = Reader {
            fabric,
            is_inner_end,
            near_doors: &near_doors,
            shelter: &shelter,
            skyline: &skyline,
            samples: &samples,
            axis,
        };
        let mut tallies = vec![Tally::default(); count * rows];
        let mut first_seen = [vec![0; count], vec![0; count]];
        for (at @ [_, slice, row], _) in samples.iter().filter(|(_, sample)| sample.weight > 0.0) {
            let pos = place(at);
            let mut tally = reader.tally(at, pos);
            if is_relaid(pos) {
                tally = Tally { ends: 0.0, slope: RELAID * tally.slope, ..tally };
            }
            tallies[slice * rows + row] += tally;
            for (side, seen) in first_seen.iter_mut().enumerate() {
                seen[slice] += usize::from(reader.is_end(pos, side));
            }
        }
        let start = end(first_seen[0].iter()) + 1;
        let inner = start..(count - 1 - end(first_seen[1].iter().rev())).max(start);
        let mirror = symmetry::mirror(fabric, &shelter, axis);
        let mirror = mirror.filter(|sum| inner.contains(&(sum / 2)));
        Self {
            axis,
            count,
            rows,
            samples,
            tallies,
            inner,
            mirror,
            eaves: skyline.eaves(),
            summit: skyline.summit(axis),
            spans: roofs.iter().filter_map(|roof| roof.span(axis)).collect(),
            arches: if axis == 1 { ArchedWindows::of(fabric) } else { ArchedWindows::default() },
        }
    }

    pub fn tally(&self, slice: usize, rows: Range<usize>) -> Tally {
        let mut sum = Tally::default();
        self.tallies[slice * self.rows..][rows].iter().for_each(|&tally| sum += tally);
        sum
    }

    /// Between one row of two slices.
    pub fn distance(&self, slices: [usize; 2], row: usize) -> f32 {
        self.pairs(slices, row).map(|(a, b)| a.distance(*b)).sum()
    }

    /// In how many columns of one row one of two slices is open to the sky, and the other is not.
    pub fn outline_distance(&self, slices: [usize; 2], row: usize) -> usize {
        self.pairs(slices, row).filter(|(a, b)| (a.weight == 0.0) != (b.weight == 0.0)).count()
    }

    fn pairs(&self, slices: [usize; 2], row: usize) -> impl Iterator<Item = (&Sample, &Sample)> {
        let columns = self.samples.size()[0];
        let [a, b] = slices.map(|slice| &self.samples.cells()[(slice * self.rows + row) * columns..][..columns]);
        a.iter().zip(b)
    }
}

/// The axes along which columns, slices and rows are counted.
fn order(axis: usize) -> [usize; 3] {
    [[2, 0, 1], [2, 1, 0], [0, 2, 1]][axis]
}

/// How many slices lie before the one that is the building's end.
fn end<'a>(first_seen: impl Iterator<Item = &'a usize> + Clone) -> usize {
    let enough = END_SHARE * first_seen.clone().sum::<usize>() as f32;
    let mut seen = 0;
    first_seen
        .take_while(|&&more| {
            seen += more;
            (seen as f32) < enough
        })
        .count()
}

/// Whether open air touches the cell.
pub fn is_exposed(fabric: &TracedBuild, shelter: &Grid<u8>, pos: Pos) -> bool {
    let is_open = |near: Pos| !fabric.class(near).is_building() && !is_indoors(shelter[near]);
    FACES.into_iter().filter(|step| step[1] >= 0).any(|step| fabric.beside(pos, step).is_none_or(is_open))
}

/// Whether a door leads outside, straight or through a porch.
pub fn is_outer_door(fabric: &TracedBuild, shelter: &Grid<u8>, pos: Pos) -> bool {
    let leads_out = |side: Direction| {
        let way = (1..=PORCH_REACH).map(|steps| fabric.beside(pos, side.step().map(|n| n * steps)));
        way.take_while(|near| near.is_none_or(|near| !fabric.class(near).is_building()))
            .any(|near| near.is_none_or(|near| !is_indoors(shelter[near])))
    };
    fabric.class(pos) == Class::Door && Direction::ALL.into_iter().any(leads_out)
}

/// The blocks that face each other across the only gap in their line that is open to the sky: the sides of two towers,
/// or of a court. Buttresses and battlements leave more gaps than one.
fn inner_ends(fabric: &TracedBuild, shelter: &Grid<u8>, axis: usize) -> Grid<bool> {
    let mut is_end = Grid::filled(fabric.size(), false);
    let mut section = fabric.size();
    section[axis] = usize::from(axis != 1);
    for start in positions(section) {
        let line = std::iter::successors(Some(start), |&pos| fabric.beside(pos, FACES[2 * axis + 1]));
        let blocks = Vec::from_iter(line.filter(|&pos| fabric.class(pos).is_building()));
        let is_open_gap = |pair: &&[Pos]| {
            let middle = [0, 1, 2].map(|own| pair[0][own].midpoint(pair[1][own]));
            pair[1][axis] - pair[0][axis] > 1 && !fabric.class(middle).is_building() && !is_covered(shelter[middle])
        };
        if let [gap] = Vec::from_iter(blocks.windows(2).filter(is_open_gap))[..] {
            gap.iter().for_each(|&pos| is_end[pos] = true);
        }
    }
    is_end
}

fn near_doors(fabric: &TracedBuild, shelter: &Grid<u8>) -> Grid<bool> {
    let mut is_near = Grid::filled(fabric.size(), false);
    for door in positions(fabric.size()).filter(|&pos| is_outer_door(fabric, shelter, pos)) {
        let steps = positions([2 * PORCH_REACH as usize + 1; 3]).map(|step| step.map(|n| n as isize - PORCH_REACH));
        steps.filter_map(|step| fabric.beside(door, step)).for_each(|near| is_near[near] = true);
    }
    is_near
}

fn sample(fabric: &TracedBuild, shelter: &Grid<u8>, pos: Pos) -> Sample {
    let traits = fabric.traits(pos);
    let block = |weight| Sample { shape: traits.shape, material: traits.material, weight };
    match traits.class {
        Class::Air | Class::Fitting if is_covered(shelter[pos]) => Sample {
            shape: COVERED_AIR,
            material: if traits.class == Class::Air { 0 } else { traits.material },
            weight: 0.15,
        },
        Class::Air => Sample { shape: 0, material: 0, weight: 0.0 },
        Class::Landscape if traits.kind == Kind::Full => block(0.1),
        Class::Landscape => block(0.02),
        Class::Fitting => block(HIDDEN),
        _ => block(if is_exposed(fabric, shelter, pos) { 1.0 } else { HIDDEN }),
    }
}

/// Works out what each cell adds to the tally of its row.
struct Reader<'a> {
    fabric: &'a TracedBuild,
    shelter: &'a Grid<u8>,
    near_doors: &'a Grid<bool>,
    is_inner_end: &'a Grid<bool>,
    skyline: &'a Skyline,
    samples: &'a Grid<Sample>,
    axis: usize,
}

impl Reader<'_> {
    /// Whether it is the first of the building to be seen from the start of the axis, which is side 0, or from its end.
    fn is_end(&self, pos: Pos, side: usize) -> bool {
        self.fabric.class(pos).is_building() && self.shelter[pos] >> (2 * self.axis + side) & 1 == 0
    }

    /// `at` is the cell's place in the samples, and `pos` in the fabric.
    fn tally(&self, at: Pos, pos: Pos) -> Tally {
        let here = self.samples[at];
        let class = self.fabric.class(pos);
        let near = |steps: isize| self.samples.beside(at, [0, steps, 0]).map(|near| self.samples[near]);
        let unlike =
            [-1, 1].map(|steps| near(steps).map_or(here.weight, |near| here.distance(Sample { weight: 0.0, ..near })));
        let mut tally = Tally {
            section: f32::from(class.is_building() || is_covered(self.shelter[pos])),
            thin: unlike[0].min(unlike[1]),
            lost: unlike,
            holders: f32::from(self.fabric.holds_something(pos)),
            ..Tally::default()
        };
        if class.is_building() {
            tally.mass = here.weight;
            tally.wall = if self.skyline.is_covering(pos) { 0.0 } else { here.weight };
            tally.ends =
                (0..2).filter(|&side| self.is_end(pos, side)).count() as f32 + f32::from(self.is_inner_end[pos]);
            tally.glazing = f32::from(class == Class::Glazing);
            tally.doors = f32::from(is_outer_door(self.fabric, self.shelter, pos));
            tally.porch = if self.near_doors[pos] { tally.ends } else { 0.0 };
            match self.skyline.pitch(pos) {
                Pitch::Level => {}
                Pitch::Slope(tread) => {
                    let slope = if self.skyline.is_top(pos) { 1.0 / tread as f32 } else { 0.0 };
                    tally = Tally { slope, thin: 0.0, lost: [0.0; 2], ..tally };
                }
                Pitch::Ridge => tally.slope = RIDGE * f32::from(self.skyline.is_top(pos)),
                Pitch::Stack => tally.slope = STACK * f32::from(self.skyline.is_top(pos)),
            }
        } else if here.shape == COVERED_AIR && is_indoors(self.shelter[pos]) && self.skyline.pitch(pos) == Pitch::Level
        {
            let is_clear = |steps: &isize| near(*steps).is_some_and(|near| near.shape == COVERED_AIR);
            let least = if self.axis == 1 { LEAST_CLEARANCE } else { 1 } as isize;
            tally.lost =
                [-1, 1].map(|way| if (1..=least).map(|n| way * n).all(|n| is_clear(&n)) { 0.0 } else { HIDDEN });
        }
        tally
    }
}
