//! An opening that may be a window, and the box that it would take.

use lancet_blocks::{BlockState, Build, Direction, Region};

use super::features::{Contour, Features, share};
use super::opening::Opening;
use super::section::{SectionCell, Slice, SlicePos};
use super::surround::{hood, relief};
use crate::{Design, tokenise};

/// A frame that goes on for this many layers is a passage.
const THICKEST_WALL: isize = 6;

pub struct Candidate<'a> {
    pub slice: Slice<'a>,
    pub opening: Opening,
    pub features: Features,
}

impl Candidate<'_> {
    /// The opening with a block of frame round it, its hood mould, and the layers next to it that dress it.
    pub fn region(&self) -> Region {
        let Self { slice, opening: Opening { min, max, .. }, .. } = self;
        // Stairs, slabs and bars that have something on top of them are still part of the head.
        let middle = |row| slice.at([min[0].midpoint(max[0]), row]);
        let hollow = (max[1] + 1..).take(2).take_while(|&row| middle(row).is_tracery() && !middle(row + 1).is_empty());

        let [back, front] = [-1, 1].map(|side| self.reveal(side));
        // A sill may step down on its way out.
        let has_step =
            (-back..=front).any(|layers| self.has_sill(layers, 2) && !self.has_sill(layers, 1) && self.has_sill(0, 1));
        let low = [min[0] - 1, min[1] - 1 - isize::from(has_step), slice.layer - back];
        let high = [max[0] + 1, max[1] + 1 + hollow.count() as isize, slice.layer + front];
        let layers = (1..=front + 1).chain(-back - 1..0);
        let hoods =
            layers.filter_map(|layers| Some((hood(slice.beyond(layers), &self.opening)?, slice.layer + layers)));
        let surround = hoods.chain(relief(*slice, &self.opening).map(|corners| (corners, slice.layer)));
        let [low, high] = surround.fold([low, high], |[low, high], ([min, max], layer)| {
            [
                [low[0].min(min[0]), low[1].min(min[1]), low[2].min(layer)],
                [high[0].max(max[0]), high[1].max(max[1]), high[2].max(layer)],
            ]
        });
        let axis = slice.sections.axis;
        let size = slice.sections.size();
        let inside = |corner: [isize; 3]| axis.swap([0, 1, 2].map(|n| corner[n].clamp(0, size[n] - 1) as usize));
        Region { min: inside(low), max: inside(high) }
    }

    /// How many layers to one `side` belong to it: the thickness of its wall, or else one that dresses it.
    pub fn reveal(&self, side: isize) -> isize {
        let Self { slice, opening, .. } = self;
        let frame = Contour::of(&self.opening).frame;
        let across = |layers, cell| share(&opening.spots, |&spot| slice.beyond(side * layers).at(spot) == cell);
        // Where stairs round off the head in one layer, the next may be a block higher.
        let goes_on = |layer: Slice, spot @ [column, row]: SlicePos| {
            !layer.at(spot).is_clear() || slice.at(spot).is_tracery() && !layer.at([column, row + 1]).is_clear()
        };
        let framed = |layers| share(&frame, |&spot| goes_on(slice.beyond(side * layers), spot));
        match (1..=THICKEST_WALL).find(|&layers| framed(layers) < 0.6 || across(layers, SectionCell::Solid) > 0.5) {
            Some(end) if end > 1 => end - 1,
            _ if self.has_mullions(side) => 1,
            _ if across(1, SectionCell::Solid) > 0.5 => 0,
            _ => isize::from(across(1, SectionCell::Glass) > 0.3 || self.has_sill(side, 1) || framed(1) > 0.4),
        }
    }

    /// The side that it is seen from, if it is a blind arch or a niche, or has mullions on one side of its glass.
    pub fn front(&self) -> Option<Direction> {
        let is_open = self.features.backing.map(|layers| layers.is_none());
        let is_dressed = [-1, 1].map(|side| self.has_mullions(side));
        let signs = [is_open, is_dressed].into_iter().find(|[back, front]| back != front)?;
        Some(self.slice.sections.axis.sides()[usize::from(signs[1])])
    }

    /// Whether mullions or shafts stand against its glass on that `side`.
    fn has_mullions(&self, side: isize) -> bool {
        let is_bar = |&spot: &SlicePos| self.slice.beyond(side).at(spot) == SectionCell::Bar;
        self.features.is_glazed() && self.opening.height() > 2 && share(&self.opening.spots, is_bar) > 0.25
    }

    /// Whether the box of its opening lies inside that of `other`'s, and is smaller.
    pub fn is_part_of(&self, other: &Self) -> bool {
        let [own, whole] = [&self.opening, &other.opening];
        self.is_in_wall_of(other)
            && (0..2).all(|axis| whole.min[axis] <= own.min[axis] && own.max[axis] <= whole.max[axis])
            && 2 * own.width() * own.height() <= whole.width() * whole.height()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let [a, b] = [&self.opening, &other.opening];
        self.is_in_wall_of(other) && (0..2).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
    }

    fn is_in_wall_of(&self, other: &Self) -> bool {
        self.slice.sections.axis == other.slice.sections.axis
            && (self.slice.layer - other.slice.layer).abs() <= THICKEST_WALL / 2
    }

    /// Whether stairs run along it, `layers` beyond it and `rows` below.
    fn has_sill(&self, layers: isize, rows: isize) -> bool {
        let Opening { min, max, .. } = self.opening;
        share(min[0]..=max[0], |column| self.slice.beyond(layers).at([column, min[1] - rows]) == SectionCell::Moulding)
            > 0.5
    }

    /// Of its own layer, and of the others only what lies across the opening: floors and eaves differ between repeats.
    pub fn design(&self, build: &Build, region: Region, facing: Direction) -> Design {
        let axis = self.slice.sections.axis;
        let Opening { min, max, .. } = &self.opening;
        let own = Build::from_fn(region.size(), |pos| {
            let [column, row, layer] = axis.swap(region.locate(pos)).map(usize::cast_signed);
            let is_across = (min[0]..=max[0]).contains(&column) && (min[1]..=max[1]).contains(&row);
            if layer == self.slice.layer || is_across { build[region.locate(pos)].clone() } else { BlockState::air() }
        });
        Design::of(&tokenise(&own.turned(facing.turns_to(Direction::South))))
    }
}
