//! How much an opening looks like a window or an arch.
//!
//! Any slice through a room is a hole with blocks round it too. What tells a window apart is that its frame
//! soon ends, in front and behind, and that somebody took care over it: it is even, and glazed, arched or barred.

use std::ops::RangeInclusive;

use super::opening::Opening;
use super::section::{SectionCell, Slice, SlicePos};

/// How many layers in front and behind a wall may take to end.
const REACH: isize = 4;
/// How deep in its reveal the glass may lie.
const RECESS: isize = 2;

/// The measurements that one opening is scored by. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    size: SlicePos,
    holes: usize,
    /// The share of its rows that are centred.
    symmetry: f32,
    /// The share of its rows that are as wide as the widest.
    upright: f32,
    /// The mean solidity of its frame.
    frame: f32,
    /// The share of it that furniture, doors and plants take up.
    clutter: f32,
    /// The share of it that has glass in it, or just before or behind.
    glazing: f32,
    /// 1 for a head that stairs round off, and less for one that narrows in steps.
    head: f32,
    /// How far its frame ends in free space, on the more open side and on the other.
    exposure: [f32; 2],
    /// How many layers away a wall closes it, behind and before.
    pub backing: [Option<isize>; 2],
    /// Whether it has a sill, where a doorway has the floor.
    is_raised: bool,
}

impl Features {
    pub fn of(opening: &Opening, contour: &Contour, slice: Slice) -> Self {
        let Opening { spots, min, max, holes } = opening;
        let mut exposure = [-1, 1].map(|side| exposure(opening, contour, slice, side));
        exposure.sort_by(|a, b| b.total_cmp(a));
        let drops = |side: isize| {
            let is_drop = |column, layers| slice.beyond(side * layers).at([column, min[1] - 1]).is_empty();
            share(min[0]..=max[0], |column| is_drop(column, 1) || is_drop(column, 2)) > 0.5
        };
        Self {
            size: [opening.width(), opening.height()],
            holes: holes.len(),
            symmetry: share(&contour.rows, |(_, span)| span.start() + span.end() == min[0] + max[0]),
            upright: share(&contour.rows, |(_, span)| *span == (min[0]..=max[0])),
            frame: mean(contour.frame.iter().map(|&spot| frame_solidity(slice, spot))),
            clutter: share(spots, |&spot| slice.at(spot) == SectionCell::Clutter),
            glazing: mean(spots.iter().map(|&spot| glazing(slice, spot))),
            head: head(opening, contour, slice),
            exposure,
            backing: [-1, 1]
                .map(|side| (1..=REACH).find(|&layers| !is_seen_through(opening, slice.beyond(side * layers)))),
            is_raised: drops(-1) && drops(1),
        }
    }

    /// From 0 to 1.
    pub fn score(&self) -> f32 {
        let [width, height] = self.size.map(|extent| extent as f32);
        let [near, far] = self.exposure;
        if self.is_accident() {
            return 0.0;
        }
        let has_tracery = self.holes > 1 && width >= 3.0 && height >= 3.0;

        // Any one of these makes a window, so they combine as independent probabilities.
        let reasons = [
            0.8 * ramp(self.glazing, 0.2, 0.9) * ramp(near, 0.1, 0.5) * (0.6 + 0.4 * ramp(far, 0.1, 0.5)),
            0.8 * self.head * ramp(near, 0.15, 0.55) * (0.65 + 0.35 * ramp(far, 0.1, 0.5)),
            0.4 * f32::from(has_tracery) * ramp(far, 0.3, 0.7),
            0.55 * f32::from(self.is_raised && height > 1.0) * ramp(far, 0.5, 0.9) * ramp(self.frame, 0.7, 1.0),
        ];
        // Each multiplies the score, so any one can rule the opening out.
        let penalties = [
            ramp(self.symmetry, 0.4, 0.9),
            ramp(self.upright, 0.1, 0.3),
            ramp(self.frame, 0.4, 0.7),
            ramp(-self.clutter, -1.0, -0.3),
            ramp(height / width, 0.15, 0.7),
            // Something broad and low without glass is a hall.
            ramp(height - width, -12.0, -3.0).max(self.glazing),
            // So is something large that is open on one side only.
            ramp(-width * height, -240.0, -80.0).max(ramp(far, 0.3, 0.7)).max(self.glazing),
            0.55 + 0.45 * ramp(width * height, 1.0, 12.0),
        ];
        (1.0 - reasons.iter().map(|reason| 1.0 - reason).product::<f32>()) * penalties.iter().product::<f32>()
    }

    /// Whether it is an unglazed hole of a kind that rooms, roofs and porches leave without anybody meaning it.
    fn is_accident(&self) -> bool {
        let [width, height] = self.size;
        let is_rounded = self.head == 1.0;
        let is_end_of_room = self.is_blind() && (!is_rounded || width > height || self.exposure[0] < 0.5);
        let is_gap = self.head == 0.0 && self.holes == 1 && width >= height;
        // A hall has a flat ceiling or aisles, where a great arch has neither, and a great window has many holes.
        let is_divided_or_flat = !self.is_raised && self.holes <= 3 && (self.holes > 1 || self.upright > 0.85);
        let is_hall = width * height > 240 && !is_rounded || width * height > 90 && is_divided_or_flat;
        // An arch is clearly narrower than the space on one side of it.
        let [near, far] = self.exposure;
        let is_closed_nearby = self.backing.iter().flatten().any(|&layers| layers > 1);
        let is_stately = is_rounded && height > width && self.upright > 0.6;
        let is_within_room = near < 0.47 || is_closed_nearby && near < 0.8 && far < 0.6 && !is_stately;
        !self.is_glazed() && (self.symmetry < 0.9 || is_end_of_room || is_gap || is_hall || is_within_room)
    }

    pub fn is_glazed(&self) -> bool {
        self.glazing >= 0.3
    }

    /// Whether its size alone keeps its score low: it is a niche or a slit, or a great arch that stands free.
    pub fn is_underrated(&self) -> bool {
        let [width, height] = self.size;
        let is_rounded = self.head == 1.0;
        let is_small = (is_rounded || self.is_raised) && width * height < 12;
        is_small || is_rounded && height > width && self.exposure[0] > 0.9 && !self.is_blind()
    }

    fn is_blind(&self) -> bool {
        self.backing.contains(&Some(1))
    }

    /// Whether it is a window with stone in it and no glass, which can be seen through from both sides.
    pub fn is_bare_tracery(&self) -> bool {
        self.is_raised
            && self.holes > 1
            && self.glazing < 0.1
            && self.exposure[1] > 0.5
            && self.size[0] >= 3
            && self.size[1] >= 4
    }

    /// Whether one could walk through it, or up to its back wall.
    pub fn is_arch(&self) -> bool {
        !self.is_raised && !self.is_glazed() && (self.holes < 3 || self.is_blind())
    }
}

/// An opening with its tracery left out.
pub struct Contour {
    /// From the bottom: each row, and its columns from jamb to jamb.
    rows: Vec<(isize, RangeInclusive<isize>)>,
    /// The cells beside and above it.
    pub frame: Vec<SlicePos>,
}

impl Contour {
    pub fn of(opening: &Opening) -> Self {
        let spans = |axis: usize| {
            let mut spans = vec![None; (opening.max[axis] - opening.min[axis] + 1) as usize];
            for spot in &opening.spots {
                let span = &mut spans[(spot[axis] - opening.min[axis]) as usize];
                let place = spot[1 - axis];
                *span = Some(span.map_or([place; 2], |[first, last]: [isize; 2]| [first.min(place), last.max(place)]));
            }
            (opening.min[axis]..).zip(spans).filter_map(|(line, span)| span.map(|[first, last]| (line, first..=last)))
        };
        let rows = Vec::from_iter(spans(1));
        let jambs = rows.iter().flat_map(|(row, span)| [[span.start() - 1, *row], [span.end() + 1, *row]]);
        Self { frame: jambs.chain(spans(0).map(|(column, span)| [column, span.end() + 1])).collect(), rows }
    }
}

/// A bar that is set against a wall is a moulding, where one that stands free is a railing or a post.
fn frame_solidity(slice: Slice, spot @ [column, row]: SlicePos) -> f32 {
    let is_set = [-1, 1].into_iter().any(|aside| slice.at([column + aside, row]) == SectionCell::Solid);
    if slice.at(spot) == SectionCell::Bar && is_set { 1.0 } else { slice.at(spot).solidity() }
}

/// Glass counts where one looks through it, and not along it.
fn glazing(slice: Slice, spot: SlicePos) -> f32 {
    let at = |layers| slice.beyond(layers).at(spot);
    if at(0) == SectionCell::Glass {
        return f32::from(
            [-1, 1].into_iter().any(|side| at(side) != SectionCell::Glass && at(side) != SectionCell::Solid),
        );
    }
    let ends_in_glass =
        |side| (1..=RECESS).map(|layers| at(side * layers)).find(|cell| !cell.is_empty()) == Some(SectionCell::Glass);
    0.8 * f32::from(ends_in_glass(-1) || ends_in_glass(1))
}

fn head(opening: &Opening, contour: &Contour, slice: Slice) -> f32 {
    let upper = &contour.rows[contour.rows.len() / 2..];
    let Some((_, crown)) = upper.last() else { return 0.0 };
    let mut corners = upper.iter().flat_map(|(row, span)| {
        [[[span.start() - 1, *row], [span.end() + 1, *row]], [[*span.start(), row + 1], [*span.end(), row + 1]]]
    });
    if opening.height() < 2 {
        0.0
    } else if corners
        .any(|pair| pair.map(|spot| slice.at(spot)) == [SectionCell::LeftShoulder, SectionCell::RightShoulder])
    {
        1.0
    } else {
        let inset = [crown.start() - opening.min[0], opening.max[0] - crown.end()];
        0.65 * f32::from(inset[0] > 0 && inset[0] == inset[1] && opening.height() > 2)
    }
}

/// The most of its frame that gives way in any layer to one `side`, as far as one can see through the opening.
fn exposure(opening: &Opening, contour: &Contour, slice: Slice, side: isize) -> f32 {
    let layers = (1..=REACH).map(|layers| (layers, slice.beyond(side * layers)));
    let seen = layers.take_while(|(_, layer)| is_seen_through(opening, *layer));
    let given_way = |(layers, layer): (isize, Slice)| {
        let lost = |&spot: &SlicePos| match slice.at(spot).solidity() {
            0.0 => 0.0,
            own => (1.0 - layer.at(spot).solidity() / own).max(0.0),
        };
        // A corridor that is cut off at the edge of its file seems to end there.
        let trust = if layer.is_inside() || layers == 1 { 1.0 } else { 0.5 };
        mean(contour.frame.iter().map(lost)) * trust * (1.1 - 0.1 * layers as f32)
    };
    seen.map(given_way).fold(0.0, f32::max)
}

fn is_seen_through(opening: &Opening, layer: Slice) -> bool {
    share(&opening.spots, |&spot| layer.at(spot).solidity() < 0.5) >= 0.5
}

/// 0 up to `low`, rising to 1 at `high`.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

pub fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    mean(items.into_iter().map(|item| f32::from(test(item))))
}
