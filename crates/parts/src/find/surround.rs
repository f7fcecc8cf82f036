//! What belongs to a window beyond its frame: a hood mould before the wall, or the rest of a rose that stands in relief.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::features::{Contour, share};
use super::opening::{Opening, moved};
use super::section::{Slice, SlicePos};

/// How far from the opening a hood may lie, and how thick it may be.
const HOOD_REACH: isize = 3;
const THICKEST_HOOD: isize = 2;
/// How far beyond the opening a figure in relief may reach.
const RELIEF_REACH: isize = 5;

/// The corners of an arched moulding round `opening`, if one stands free in `layer`.
pub fn hood(layer: Slice, opening: &Opening) -> Option<[SlicePos; 2]> {
    // The last stone of the first moulding on the way from `start`.
    let beyond = |start: SlicePos, step: SlicePos| {
        let at = |distance: isize| moved(start, step.map(|along| along * distance));
        let first = (1..=HOOD_REACH).find(|&distance| !layer.at(at(distance)).is_clear())?;
        (first..first + THICKEST_HOOD).find(|&distance| layer.at(at(distance + 1)).is_clear()).map(at)
    };
    let Opening { min, max, spots, .. } = opening;
    let end = |column: isize, side: isize| {
        spots.iter().filter(|spot| spot[0] == column).max_by_key(|spot| side * spot[1]).copied()
    };
    let springers = [(min[0], -1), (max[0], 1)].map(|(column, side)| beyond(end(column, 1)?, [side, 0]));
    let [left, right] = [springers[0]?, springers[1]?];
    // The point of a hood may run into a cornice, so only its soffit is looked for.
    let soffit = |column| {
        let top = end(column, 1)?[1];
        (top..=top + HOOD_REACH + 1).find(|&row| !layer.at([column, row]).is_clear())
    };
    let crown = soffit(min[0].midpoint(max[0]))?;
    let is_arched = soffit(min[0])? < crown || opening.width() <= 2;
    let is_even =
        min[0] - left[0] == right[0] - max[0] && share(min[0]..=max[0], |column| soffit(column).is_some()) == 1.0;
    let top = (crown..crown + THICKEST_HOOD)
        .take_while(|&row| !layer.at([min[0].midpoint(max[0]), row]).is_clear())
        .last()?;
    (is_arched && is_even).then_some([[left[0], min[1]], [right[0], top]])
}

/// The corners of the figure that `opening` is a hole in, if that stands alone in its slice.
pub fn relief(slice: Slice, opening: &Opening) -> Option<[SlicePos; 2]> {
    let is_near = |spot: SlicePos| {
        (0..2).all(|axis| (opening.min[axis] - RELIEF_REACH..=opening.max[axis] + RELIEF_REACH).contains(&spot[axis]))
    };
    let mut waiting = Contour::of(opening).frame;
    waiting.retain(|&spot| !slice.at(spot).is_clear());
    let mut stones = HashSet::<_, RandomState>::from_iter(waiting.iter().copied());
    while let Some(spot) = waiting.pop() {
        if !is_near(spot) {
            return None;
        }
        let around = (-1..=1).flat_map(|across| (-1..=1).map(move |up| moved(spot, [across, up])));
        waiting.extend(around.filter(|&next| !slice.at(next).is_clear() && stones.insert(next)));
    }
    let figure = Opening::new(stones.into_iter().collect(), Vec::new());
    (figure.min[0] + figure.max[0] == opening.min[0] + opening.max[0] && !figure.spots.is_empty())
        .then_some([figure.min, figure.max])
}
