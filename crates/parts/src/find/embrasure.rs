//! The exact openings of a build's windows, cell by cell.
//!
//! A glazed window is known by its sheet of glass, which runs on past mullions and tracery.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use foldhash::fast::RandomState;
use lancet_blocks::{Direction, Grid, Pos, Region};

use super::facing::outward;
use super::features::share;
use super::opening::{Opening, STEPS, moved};
use super::section::{SectionCell, Slice, SlicePos};
use crate::Tokens;

/// The most stairs, slabs and bars between two pieces of one window's glass.
const THICKEST_TRACERY: usize = 2;
/// A frame that goes on for so many layers on both sides is a passage or a tank.
const DEEPEST_REVEAL: isize = 3;
/// The share of the cells round a sheet that must be built, in its layer or in one next to it.
const LEAST_FRAME: f32 = 0.8;

/// The opening that a window stands in.
#[derive(Clone, Debug, PartialEq)]
pub struct Embrasure {
    /// The side that looks outwards.
    pub facing: Direction,
    /// The box of the opening, in the one layer that has its glass or, with no glass, its tracery.
    pub region: Region,
    /// Which cells of that box it takes, as seen from outside. Its tracery counts among them.
    pub cells: Grid<bool>,
    /// In a wall that runs at a slant, the x and z of each column of `cells`, which is then the glass laid out flat.
    /// It is empty in a straight wall.
    pub steps: Vec<[usize; 2]>,
}

impl Embrasure {
    /// The cell so far right and up from its lower left corner, and `out` layers before it. It may lie outside the build.
    pub fn cell(&self, [x, y]: [i32; 2], out: i32) -> Pos {
        let [right, front] = [self.facing.anticlockwise(), self.facing].map(Direction::step);
        let column = (x.max(0) as usize).min(self.steps.len().saturating_sub(1));
        let corner = std::array::from_fn(|axis| if right[axis] < 0 { self.region.max } else { self.region.min }[axis]);
        let start: Pos = self.steps.get(column).map_or(corner, |&[x, z]| [x, corner[1], z]);
        let x = x as isize - column as isize;
        std::array::from_fn(|axis| {
            let way = if axis == 1 { y as isize } else { right[axis] * x + front[axis] * out as isize };
            start[axis].wrapping_add_signed(way)
        })
    }

    pub fn is_slanted(&self) -> bool {
        !self.steps.is_empty()
    }

    /// As seen from the other side.
    pub fn reversed(&self) -> Self {
        let last = self.cells.size()[0] - 1;
        let cells = Grid::from_fn(self.cells.size(), |[x, y, z]| self.cells[[last - x, y, z]]);
        let steps = self.steps.iter().rev().copied().collect();
        Self { facing: self.facing.opposite(), region: self.region, cells, steps }
    }

    pub(super) fn of(slice: Slice, opening: &Opening, tokens: &Tokens) -> Self {
        let axis = slice.sections.axis;
        let corner = |[column, row]: SlicePos| axis.swap([column, row, slice.layer]).map(isize::cast_unsigned);
        let region = Region { min: corner(opening.min), max: corner(opening.max) };
        let facing = outward(tokens, region.grown(1, tokens.size()), axis.sides()).unwrap_or(axis.sides()[1]);
        let is_leftwards = facing.anticlockwise().step().contains(&-1);
        let mut cells = Grid::filled([opening.width() as usize, opening.height() as usize, 1], false);
        for [column, row] in &opening.spots {
            let x = if is_leftwards { opening.max[0] - column } else { column - opening.min[0] };
            cells[[x as usize, (row - opening.min[1]) as usize, 0]] = true;
        }
        Self { facing, region, cells, steps: Vec::new() }
    }
}

/// The opening of each sheet of glass that is set in a wall across `slice`.
pub(super) fn glazed_openings(slice: Slice) -> Vec<Opening> {
    let [columns, rows, _] = slice.sections.size();
    let mut seen = HashSet::<_, RandomState>::default();
    let mut sheets = Vec::new();
    for spot in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
        if is_seen_through(slice, spot) && !seen.contains(&spot) {
            sheets.push(Opening::new(sheet(slice, spot, &mut seen), Vec::new()));
        }
    }
    sheets.retain(Opening::fits);
    // The eye of a rose has whole blocks round it, and is a part of the larger sheet.
    sheets.sort_by_key(|sheet| Reverse(sheet.width() * sheet.height()));
    let mut taken = HashSet::<_, RandomState>::default();
    let whole = |sheet: Opening| {
        let opening = (!taken.contains(&sheet.spots[0])).then(|| with_tracery(slice, &sheet))?;
        taken.extend(opening.spots.iter().copied());
        is_framed(slice, &opening).then_some(opening)
    };
    sheets.into_iter().filter_map(whole).collect()
}

/// Whether it is glass that one looks through, and not along.
fn is_seen_through(slice: Slice, spot: SlicePos) -> bool {
    slice.at(spot) == SectionCell::Glass && {
        let sides = [-1, 1].map(|side| slice.beyond(side).at(spot));
        !sides.contains(&SectionCell::Glass) && sides != [SectionCell::Solid; 2]
    }
}

/// The glass that is joined to `start`, by its corners too, or across tracery.
fn sheet(slice: Slice, start: SlicePos, seen: &mut HashSet<SlicePos, RandomState>) -> Vec<SlicePos> {
    let mut glass = Vec::new();
    let mut waiting = VecDeque::from([(start, 0)]);
    let mut crossed = HashSet::<_, RandomState>::default();
    seen.insert(start);
    while let Some((spot, stones)) = waiting.pop_front() {
        let corners = if stones == 0 { &[[1, 1], [1, -1], [-1, 1], [-1, -1]][..] } else { &[] };
        glass.extend((stones == 0).then_some(spot));
        for (place, next) in STEPS.iter().chain(corners).map(|&step| moved(spot, step)).enumerate() {
            let is_crossed = place < STEPS.len() && stones < THICKEST_TRACERY && slice.at(next).is_tracery();
            if is_seen_through(slice, next) && seen.insert(next) {
                waiting.push_front((next, 0));
            } else if is_crossed && crossed.insert((next, stones)) {
                waiting.push_back((next, stones + 1));
            }
        }
    }
    glass
}

/// The `holes` with the tracery among them, and the stairs, slabs and bars that round them off.
pub(super) fn with_tracery(slice: Slice, holes: &Opening) -> Opening {
    let Opening { min, max, .. } = *holes;
    let is_narrowed = |row| (holes.spots.iter().filter(|spot| spot[1] == row).count() as isize) < holes.width() - 1;
    let [is_foot_shaped, is_head_shaped] = [min[1], max[1]].map(is_narrowed);
    let is_lining = |spot @ [column, row]: SlicePos| {
        let cell = slice.at(spot);
        let is_within = match row {
            _ if row == max[1] + 1 => (is_head_shaped || cell != SectionCell::Bar) && cell != SectionCell::Ledge,
            _ if row == min[1] - 1 => is_foot_shaped && cell != SectionCell::Soffit,
            _ => (min[1]..=max[1]).contains(&row),
        };
        // The stairs on the back of an arch have the open air beside them.
        let is_held = || {
            STEPS.iter().all(|&step| {
                let next = moved(spot, step);
                !slice.at(next).is_empty() || holes.spots.contains(&next)
            })
        };
        cell.is_tracery() && (min[0]..=max[0]).contains(&column) && row >= 0 && is_within && is_held()
    };
    let mut spots = HashSet::<_, RandomState>::from_iter(holes.spots.iter().copied());
    let beside = holes.spots.iter().flat_map(|&spot| STEPS.map(|step| moved(spot, step)));
    spots.extend(beside.filter(|&spot| is_lining(spot)));
    Opening::new(spots.into_iter().collect(), holes.holes.clone()).filled()
}

/// A stepped sheet, in a wall that runs at a slant, has more glass at its edge.
fn is_framed(slice: Slice, opening: &Opening) -> bool {
    let spots = HashSet::<_, RandomState>::from_iter(opening.spots.iter().copied());
    let beside = opening.spots.iter().flat_map(|&spot| STEPS.map(|step| moved(spot, step)));
    let frame = Vec::from_iter(beside.filter(|spot| !spots.contains(spot)));
    let through = |spot| [-1, 0, 1].map(|layers| slice.beyond(layers).at(spot));
    let ends = |layers| share(&frame, |&spot| !slice.beyond(layers).at(spot).is_clear()) < 0.6;
    (-DEEPEST_REVEAL..=DEEPEST_REVEAL).any(ends)
        && share(&frame, |&spot| !slice.at(spot).is_empty()) >= 0.5
        && share(&frame, |&spot| through(spot).iter().any(|cell| !cell.is_clear())) >= LEAST_FRAME
        && share(&frame, |&spot| through(spot).contains(&SectionCell::Glass)) < 0.15
}
