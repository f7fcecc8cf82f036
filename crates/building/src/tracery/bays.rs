//! Sharing out the width of a great window: into even lights, which piers gather into two or three bays.

use lancet_parts::light_row;

use super::design::open_runs;
use super::{Commission, PERPENDICULAR};

/// The widest bay, which is divided in its turn.
const WIDEST_BAY: i32 = 12;
/// How much more awkward than the best a way may be, and still be taken by some variants.
const SLACK: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bay {
    pub left: i32,
    pub width: i32,
    pub lights: usize,
}

impl Bay {
    /// The left and the width of each light, unless they do not fit or would need a doubled mullion.
    fn spans(self) -> Option<Vec<[i32; 2]>> {
        let row =
            light_row(self.width as usize, self.lights).filter(|_| self.width % 2 == 1 || self.lights % 2 == 1)?;
        Some(open_runs(&row[1..]).into_iter().map(|[left, width]| [self.left + left, width]).collect())
    }

    pub fn contains(self, x: i32) -> bool {
        (self.left..self.left + self.width).contains(&x)
    }
}

/// The bay on the left, its mirror image on the right, and perhaps one between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bays {
    pub side: Bay,
    pub middle: Option<Bay>,
    /// The left and the width of each light.
    pub lights: Vec<[i32; 2]>,
    /// Of the window.
    width: i32,
}

impl Bays {
    fn new(width: i32, side: Bay, middle: Option<Bay>) -> Option<Self> {
        let all = [side].into_iter().chain(middle).chain([Bay { left: width - side.width, ..side }]);
        let lights = all.map(Bay::spans).collect::<Option<Vec<_>>>()?.concat();
        Some(Self { side, middle, lights, width })
    }

    /// Every way to share out `width`.
    fn all(width: i32) -> impl Iterator<Item = Self> {
        let bays = |left, width: i32| (1..=(width as usize).div_ceil(2)).map(move |lights| Bay { left, width, lights });
        let sides = (1..=WIDEST_BAY.min((width - 1) / 2)).flat_map(move |own| bays(0, own));
        sides.flat_map(move |side| {
            let between = width - 2 * side.width;
            let piers = (1..=2).filter(move |pier| (1..=WIDEST_BAY).contains(&(between - 2 * pier)));
            let middles = piers.flat_map(move |pier| bays(side.width + pier, between - 2 * pier));
            let middles = middles.map(Some).chain((between <= 2).then_some(None));
            middles.filter_map(move |middle| Self::new(width, side, middle))
        })
    }

    pub fn is_pier(&self, x: i32) -> bool {
        let x = x.min(self.width - 1 - x);
        !self.side.contains(x) && !self.middle.is_some_and(|middle| middle.contains(x))
    }

    /// 0 for even lights 3 wide, in bays of two or more with slender piers.
    fn awkwardness(&self, is_panelled: bool) -> i32 {
        let widths = || self.lights.iter().map(|&[_, width]| width);
        let usual = widths().max_by_key(|&own| (widths().filter(|&other| other == own).count(), -own)).unwrap_or(0);
        let oddness = |own: i32| (own - usual).pow(2) * if own < usual { 5 } else { 3 };
        let unevenness: i32 = widths().map(oddness).sum();
        let proportion = match usual {
            1 if is_panelled => 4,
            1 => 12,
            2 => 1,
            _ => 6 * (usual - 3),
        };
        let is_pier_doubled = self.is_pier(self.side.width + 1);
        let middle_lights = self.middle.map_or(0, |middle| middle.lights);
        let imbalance = middle_lights.saturating_sub(self.side.lights + 1) + self.side.lights.saturating_sub(4);
        let is_lone = self.side.lights == 1 || middle_lights == 1 && self.side.lights > 3;
        unevenness + proportion + 4 * i32::from(is_pier_doubled) + 3 * (i32::from(is_lone) + imbalance as i32)
    }
}

impl Commission {
    /// One of the least awkward ways that has the lights that were asked for.
    pub(super) fn bays(&self) -> Option<Bays> {
        let ways = Bays::all(self.outline.width).filter(|way| self.lights.is_none_or(|n| n == way.lights.len()));
        let mut ways = Vec::from_iter(ways.map(|way| (way.awkwardness(self.label == PERPENDICULAR), way)));
        ways.sort_by_key(|&(awkwardness, _)| awkwardness);
        let least = ways.first()?.0;
        ways.retain(|&(awkwardness, _)| awkwardness <= least + SLACK);
        self.choose(1, &ways).map(|(_, way)| way)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tracery::{Arch, Archway};

    #[test]
    fn lights_are_even_wherever_the_width_allows() {
        let widths = |width, lights| {
            let commission = Commission { lights, ..Commission::new(Archway::new(Arch::Pointed, width, 40), "y") };
            Vec::from_iter(commission.bays().unwrap().lights.into_iter().map(|[_, width]| width))
        };
        for (width, light, count) in [(14, 2, 5), (15, 3, 4), (17, 2, 6), (19, 3, 5), (20, 2, 7), (23, 3, 6)] {
            assert_eq!(widths(width, None), vec![light; count]);
        }
        assert_eq!([widths(26, Some(9)), widths(23, Some(9))], [[2; 9], [2, 1, 2, 2, 1, 2, 2, 1, 2]]);
    }
}
