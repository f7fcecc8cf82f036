//! The holes in one slice, and the sets of them that may be one window.

use std::collections::{BTreeMap, BTreeSet};

use super::section::{SectionCell, Slice, SlicePos};

/// The widest and tallest opening, which with its frame still fits a window file.
const LARGEST: SlicePos = [62, 124];
/// How many blocks lie between two holes in a bar of tracery, and in a knot of it.
const THICKNESSES: [usize; 2] = [1, 3];
/// Lights that a whole block parts belong together if they are no wider than this, and are otherwise an arcade.
const WIDEST_LIGHT: isize = 2;
pub const STEPS: [SlicePos; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// One hole, or several with tracery between them.
#[derive(Clone, Debug)]
pub struct Opening {
    pub spots: Vec<SlicePos>,
    pub min: SlicePos,
    pub max: SlicePos,
    /// By their numbers in the slice.
    pub holes: Vec<usize>,
}

impl Opening {
    pub fn new(spots: Vec<SlicePos>, holes: Vec<usize>) -> Self {
        let along = |axis: usize| spots.iter().map(move |spot| spot[axis]);
        let min = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let max = [0, 1].map(|axis| along(axis).max().unwrap_or(0));
        Self { min, max, spots, holes }
    }

    pub fn width(&self) -> isize {
        self.max[0] - self.min[0] + 1
    }

    pub fn height(&self) -> isize {
        self.max[1] - self.min[1] + 1
    }

    /// With every cell that lies between two of its own, in a row and then in a column.
    pub fn filled(self) -> Self {
        let fill = |spots: Vec<SlicePos>, axis: usize| {
            let mut spans = BTreeMap::new();
            for spot in spots {
                let [first, last] = spans.entry(spot[1 - axis]).or_insert([spot[axis]; 2]);
                *first = spot[axis].min(*first);
                *last = spot[axis].max(*last);
            }
            let spot = move |line, along| if axis == 0 { [along, line] } else { [line, along] };
            spans
                .into_iter()
                .flat_map(|(line, [first, last])| (first..=last).map(move |along| spot(line, along)))
                .collect()
        };
        Self { spots: [0, 1].into_iter().fold(self.spots, fill), ..self }
    }

    pub fn fits(&self) -> bool {
        self.width() <= LARGEST[0] && self.height() <= LARGEST[1]
    }
}

/// Every hole of `slice`, then those that tracery joins, then those that whole blocks join too.
///
/// So each comes before those that contain it. Which reading is right is left to their scores.
pub fn openings(slice: Slice) -> Vec<Opening> {
    let holes = Holes::of(slice);
    let mut sets = DisjointSets::new(holes.found.len());
    let mut openings = holes.found.clone();
    for links in THICKNESSES
        .map(|most| holes.across_tracery(most))
        .into_iter()
        .chain([holes.across_blocks(), holes.across_transoms()])
    {
        let joined = Vec::from_iter(links.into_iter().filter(|&[a, b]| sets.join(a, b)));
        let mut grown =
            BTreeMap::from_iter(joined.iter().map(|&[hole, _]| (sets.root(hole), (Vec::new(), Vec::new()))));
        for (index, hole) in holes.found.iter().enumerate() {
            if let Some((spots, members)) = grown.get_mut(&sets.root(index)) {
                spots.extend(&hole.spots);
                members.push(index);
            }
        }
        openings.extend(grown.into_values().map(|(spots, holes)| Opening::new(spots, holes)).filter(Opening::fits));
    }
    openings
}

pub fn moved(spot: SlicePos, step: SlicePos) -> SlicePos {
    [spot[0] + step[0], spot[1] + step[1]]
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// Open to the sky, or too large.
    Outside,
    Hole(u32),
}

struct Holes<'a> {
    slice: Slice<'a>,
    size: SlicePos,
    marks: Vec<Mark>,
    found: Vec<Opening>,
}

impl<'a> Holes<'a> {
    /// Air and glass make separate holes, so that a gap beside the glass does not let the outside in.
    fn of(slice: Slice<'a>) -> Self {
        let [columns, rows, _] = slice.sections.size();
        let marks = vec![Mark::Unseen; (columns * rows) as usize];
        let mut holes = Self { slice, size: [columns, rows], marks, found: Vec::new() };
        for spot in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            if holes.mark(spot) == Mark::Unseen && slice.at(spot).is_clear() {
                holes.flood(spot);
            }
        }
        holes
    }

    fn index(&self, [column, row]: SlicePos) -> Option<usize> {
        let is_inside = (0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row);
        is_inside.then_some((row * self.size[0] + column) as usize)
    }

    fn mark(&self, spot: SlicePos) -> Mark {
        self.index(spot).map_or(Mark::Outside, |index| self.marks[index])
    }

    fn set(&mut self, spot: SlicePos, mark: Mark) {
        if let Some(index) = self.index(spot) {
            self.marks[index] = mark;
        }
    }

    fn flood(&mut self, start: SlicePos) {
        let is_glass = self.slice.at(start) == SectionCell::Glass;
        let mut spots = vec![start];
        let mut next = 0;
        // Of its sides and top: how many cells border it, and how many of those are air.
        let mut border = 0;
        let mut gaps = 0;
        self.set(start, Mark::Outside);
        while let Some(&spot) = spots.get(next) {
            next += 1;
            for step in STEPS {
                let neighbour = moved(spot, step);
                let cell = self.slice.at(neighbour);
                let is_same = if is_glass { cell == SectionCell::Glass } else { cell.is_empty() };
                if is_same && self.mark(neighbour) == Mark::Unseen {
                    self.set(neighbour, Mark::Outside);
                    spots.push(neighbour);
                } else if step[1] >= 0 && !(is_same && self.index(neighbour).is_some()) {
                    border += 1;
                    gaps += usize::from(cell.is_empty());
                }
            }
        }
        let hole = Opening::new(spots, vec![self.found.len()]);
        if hole.fits() && gaps <= if is_glass { border / 4 } else { 0 } {
            hole.spots.iter().for_each(|&spot| self.set(spot, Mark::Hole(self.found.len() as u32)));
            self.found.push(hole);
        }
    }

    /// Each pair of holes of which the second has a spot at `step` from a spot of the first.
    fn pairs(&self, step: SlicePos) -> impl Iterator<Item = [usize; 2]> {
        let spots =
            self.found.iter().enumerate().flat_map(|(from, hole)| hole.spots.iter().map(move |&spot| (from, spot)));
        spots.filter_map(move |(from, spot)| match self.mark(moved(spot, step)) {
            Mark::Hole(to) if to as usize != from => Some([from, to as usize]),
            _ => None,
        })
    }

    /// Holes that touch at a corner, or have at most `thickness` stairs, slabs and bars between them.
    fn across_tracery(&self, thickness: usize) -> Vec<[usize; 2]> {
        let mut links = Vec::from_iter([1, -1].into_iter().flat_map(|aside| self.pairs([aside, 1])));
        for (from, hole) in self.found.iter().enumerate() {
            let mut front = hole.spots.clone();
            let mut seen = BTreeSet::new();
            for _ in 0..=thickness {
                let around = front.iter().flat_map(|&spot| STEPS.map(|step| moved(spot, step)));
                let is_tracery = |&spot: &SlicePos| match self.mark(spot) {
                    Mark::Hole(to) => {
                        links.extend((to as usize > from).then_some([from, to as usize]));
                        false
                    }
                    _ => self.slice.at(spot).is_tracery() && seen.insert(spot),
                };
                front = around.filter(is_tracery).collect();
            }
        }
        links
    }

    /// Narrow lights on one sill, and eyelets over a light.
    fn across_blocks(&self) -> Vec<[usize; 2]> {
        let holes = |pair: &[usize; 2]| pair.map(|index| &self.found[index]);
        let twins = self.pairs([2, 0]).filter(|pair| {
            let [a, b] = holes(pair);
            // The bays of an arcade are alike.
            let widest = WIDEST_LIGHT + isize::from(a.width() != b.width());
            let is_level = a.min[1] == b.min[1] && a.max[1].abs_diff(b.max[1]) <= 2;
            is_level && a.width().max(b.width()) <= widest && a.height().min(b.height()) > 1
        });
        let eyelets = [-1, 0, 1].map(|aside| {
            self.pairs([aside, 2]).filter(move |pair| {
                let [light, eye] = holes(pair);
                2 * eye.height() <= light.height() && eye.width() <= light.width() + 2
            })
        });
        twins.chain(eyelets.into_iter().flatten()).collect()
    }

    /// Lights of one width over each other, unless what parts them is the edge of a floor.
    fn across_transoms(&self) -> Vec<[usize; 2]> {
        let is_stacked = |pair: &[usize; 2]| {
            let [below, above] = pair.map(|index| &self.found[index]);
            let transom = [below.min[0].midpoint(below.max[0]), below.max[1] + 1];
            let is_free = |side: isize| (1..=2).any(|layers| self.slice.beyond(side * layers).at(transom).is_clear());
            [below.min[0], below.max[0]] == [above.min[0], above.max[0]] && is_free(-1) && is_free(1)
        };
        self.pairs([0, 2]).filter(is_stacked).collect()
    }
}

/// Disjoint sets of numbers.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// False if they were joined already.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let [a, b] = [self.root(a), self.root(b)];
        self.0[a] = b;
        a != b
    }
}
