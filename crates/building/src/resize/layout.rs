//! Choosing the bays to repeat or leave out along one axis, and where the roof parts from the walls.

use std::cell::OnceCell;
use std::ops::Range;

use lancet_blocks::Pos;

use super::band::{Band, Distances, WIDEST_BAY};
use super::slices::Slices;
use super::stretch::{Path, Stretch};
use super::{AxisChange, BayChange, Obstacle, RoofChange};

/// How many of the most promising choices of bays have their remainders fitted.
const FITTED: usize = 12;
/// What a slice of the remainder is expected to cost, when choices are ranked.
const EXPECTED_PLAIN: f32 = 0.6;
/// For parting the roof from the walls at all.
const PARTING: f32 = 0.5;
/// For a block of the roof that does not meet what it stood on.
const MISFIT: f32 = 1.5;
/// For a column that the roof no longer covers, or that it covers with nothing under it.
const OVERHANG: f32 = 12.0;

/// A range of slices that is repeated, or left out. With a mirror, it lies at the centre or has an image.
#[derive(Clone, Debug)]
struct Edit {
    bay: Range<usize>,
    image: Option<Range<usize>>,
    /// How many copies are added. It is -1 for a range that is left out.
    times: isize,
    /// For each time.
    cost: f32,
}

impl Edit {
    fn ranges(&self) -> impl Iterator<Item = &Range<usize>> {
        [&self.bay].into_iter().chain(&self.image)
    }

    fn width(&self) -> usize {
        self.ranges().map(Range::len).sum()
    }

    fn gain(&self) -> isize {
        self.times * self.width() as isize
    }

    /// Whether slices are left between the two, so that each has its own joint.
    fn is_clear_of(&self, other: &Self) -> bool {
        self.ranges().all(|own| other.ranges().all(|other| own.end < other.start || other.end < own.start))
    }
}

#[derive(Clone)]
struct Arrangement {
    edits: Vec<Edit>,
    path: Path,
}

pub struct Layout {
    pub axis: usize,
    walls: Arrangement,
    /// From this row up, the slices come in this order instead.
    roof: Option<(usize, Path)>,
    original_count: usize,
    is_symmetric: bool,
}

impl Layout {
    /// The slices of the walls.
    pub fn walls(&self) -> &[usize] {
        &self.walls.path.slices
    }

    /// The row at which the roof starts, and its slices.
    pub fn roof(&self) -> Option<(usize, &[usize])> {
        self.roof.as_ref().map(|(row, path)| (*row, &path.slices[..]))
    }

    /// The cell that comes to `pos`.
    pub fn source(&self, pos: Pos) -> Pos {
        let slices = self.roof().filter(|(row, _)| pos[1] >= *row).map_or(self.walls(), |(_, slices)| slices);
        [0, 1, 2].map(|axis| if axis == self.axis { slices[pos[axis]] } else { pos[axis] })
    }

    /// The width of the repeated bay or storey that a slice is in.
    pub fn period(&self, slice: usize) -> Option<usize> {
        self.walls.edits.iter().flat_map(Edit::ranges).find(|bay| bay.contains(&slice)).map(Range::len)
    }

    /// Where the walls have a slice. `None` unless all its copies stand together.
    pub fn places(&self, slice: usize) -> Option<Range<usize>> {
        let walls = self.walls();
        let places = walls.iter().position(|&own| own == slice)?..walls.iter().rposition(|&own| own == slice)? + 1;
        walls[places.clone()].iter().all(|&own| own == slice).then_some(places)
    }

    pub fn change(&self) -> AxisChange {
        let edits = &self.walls.edits;
        let bays =
            |edit: &Edit| BayChange { width: edit.bay.len(), count: edit.times * edit.ranges().count() as isize };
        let gain = self.walls().len() as isize - self.original_count as isize;
        AxisChange {
            bays: edits.iter().map(bays).collect(),
            plain: gain - edits.iter().map(Edit::gain).sum::<isize>(),
            roof: self.roof().is_some_and(|(_, roof)| roof != self.walls()).then_some(RoofChange::Stretched),
            is_symmetric: self.is_symmetric,
        }
    }

    fn cost(&self) -> f32 {
        self.walls.path.cost + self.roof.as_ref().map_or(0.0, |(_, path)| path.cost + PARTING)
    }
}

pub struct Planner<'a> {
    slices: &'a Slices,
    distances: Distances,
    gain: isize,
}

impl<'a> Planner<'a> {
    pub fn new(slices: &'a Slices, gain: isize) -> Self {
        // Many bays are left out as one range.
        let loss = (-gain).clamp(0, slices.inner.len() as isize) as usize;
        let near = |width: usize| width.saturating_sub(WIDEST_BAY / 2)..=width + WIDEST_BAY / 8;
        let long = near(loss / 2).chain(near(loss)).filter(|&lag| lag > WIDEST_BAY);
        Self { slices, distances: Distances::of(slices, (1..=WIDEST_BAY).chain(long).collect()), gain }
    }

    /// The layout with the gain that was asked for, or else with the nearest, and what stood in the way.
    pub fn nearest(&self) -> (Layout, Option<Obstacle>) {
        if let Some(layout) = self.layout(self.gain) {
            return (layout, None);
        }
        let way = self.gain.signum();
        let beside = [self.gain + way, self.gain - way].map(|gain| self.layout(gain));
        if let [Some(layout), Some(_)] = beside {
            return (layout, Some(Obstacle::Symmetry));
        }
        let obstacle = if way < 0 { Obstacle::NothingToRemove } else { Obstacle::NothingToRepeat };
        // Nearly all gains up to some greatest can be had, though perhaps only every other one.
        let mut best = self.unchanged();
        let mut possible = 0..self.gain.abs();
        while possible.len() > 1 {
            let middle = possible.start.midpoint(possible.end);
            match (middle..possible.end).take(2).find_map(|size| Some((size, self.layout(way * size)?))) {
                Some((size, layout)) => (possible.start, best) = (size, layout),
                None => possible.end = middle,
            }
        }
        (best, Some(obstacle))
    }

    fn unchanged(&self) -> Layout {
        let path = Path { slices: (0..self.slices.count).collect(), cost: 0.0 };
        self.with(Arrangement { edits: Vec::new(), path }, None)
    }

    fn with(&self, walls: Arrangement, roof: Option<(usize, Path)>) -> Layout {
        let Slices { axis, count, mirror, .. } = *self.slices;
        Layout { axis, walls, roof, original_count: count, is_symmetric: mirror.is_some() }
    }

    fn layout(&self, gain: isize) -> Option<Layout> {
        if gain == 0 {
            return Some(self.unchanged());
        }
        if -gain >= self.slices.inner.len() as isize {
            return None;
        }
        let band = |rows| Band::new(self.slices, &self.distances, rows);
        let whole = arrange(&band(0..self.slices.rows), gain, &|_, _| 0.0).map(|walls| self.with(walls, None));
        let parted = self.slices.eaves.iter().filter_map(|&row| {
            let walls = arrange(&band(0..row), gain, &|_, _| 0.0)?;
            if whole.as_ref().is_some_and(|whole| whole.cost() <= walls.path.cost + PARTING) {
                return None;
            }
            let roof = band(row..self.slices.rows);
            let known = vec![OnceCell::new(); self.slices.count.pow(2)];
            let misfit = |slice: usize, place: usize| {
                let under = walls.path.slices[place.min(walls.path.slices.len() - 1)];
                *known[slice * self.slices.count + under].get_or_init(|| {
                    let [below, above] = [row - 1, row].map(|row| self.slices.distance([slice, under], row));
                    let outlines = [row - 1, row].map(|row| self.slices.outline_distance([slice, under], row));
                    let outline = outlines[0].max(outlines[1]) as f32;
                    (MISFIT * below.min(above) + OVERHANG * outline) / roof.unit
                })
            };
            let path = arrange(&roof, gain, &misfit)?.path;
            Some(self.with(walls, Some((row, path))))
        });
        Vec::from_iter(parted).into_iter().chain(whole).min_by(|a, b| a.cost().total_cmp(&b.cost()))
    }
}

/// The cheapest order of slices for one band.
fn arrange(band: &Band, gain: isize, misfit: &dyn Fn(usize, usize) -> f32) -> Option<Arrangement> {
    let fit = |edits: Vec<Edit>| {
        let mut sequence = Vec::from_iter(0..band.slices.count);
        let mut ranges =
            Vec::from_iter(edits.iter().flat_map(|edit| edit.ranges().map(|bay| (bay.clone(), edit.times))));
        ranges.sort_by_key(|(bay, _)| std::cmp::Reverse(bay.start));
        for (bay, times) in ranges {
            sequence.splice(bay.clone(), (0..=times).flat_map(|_| bay.clone()));
        }
        let by_bays = edits.iter().map(Edit::gain).sum::<isize>();
        let mirror = band.slices.mirror.map(|sum| sum.saturating_add_signed(by_bays));
        let mut path = Stretch { band, sequence: &sequence, mirror, gain: gain - by_bays, misfit }.solve()?;
        path.cost += cost(&edits);
        Some(Arrangement { edits, path })
    };
    let choices = promising(band, gain).into_iter().chain([Vec::new()]);
    choices.filter_map(fit).min_by(|a, b| a.path.cost.total_cmp(&b.path.cost))
}

fn cost(edits: &[Edit]) -> f32 {
    edits.iter().map(|edit| edit.cost * edit.times.abs() as f32).sum()
}

/// Choices of one or two edits that come near to `gain` at little cost, no two with the same remainder.
fn promising(band: &Band, gain: isize) -> Vec<Vec<Edit>> {
    let bays = cheapest_bays(band, gain > 0);
    // How often a bay might be used towards a gain: nearly often enough, or just too often.
    let uses = |bay: &Edit, gain: isize, fewer: isize| {
        let fitting = gain / bay.width() as isize;
        let times = if bay.times < 0 { -1..=-1 } else { (fitting - fewer).max(1)..=fitting + 1 };
        // A door at the centre stays there only if its bay has as many copies on one side as on the other.
        let has_central_door = band.slices.mirror.is_some() && bay.image.is_none() && band.has_door(bay.bay.clone());
        Vec::from_iter(
            times.filter(|times| !has_central_door || times % 2 == 0).map(|times| Edit { times, ..bay.clone() }),
        )
    };
    let mut choices = Vec::new();
    for first in bays.iter().flat_map(|bay| uses(bay, gain, 1)) {
        let seconds =
            bays.iter().filter(|bay| bay.is_clear_of(&first)).flat_map(|bay| uses(bay, gain - first.gain(), 0));
        choices.extend(seconds.map(|second| vec![first.clone(), second]));
        choices.push(vec![first]);
    }
    let remainder = |edits: &[Edit]| gain - edits.iter().map(Edit::gain).sum::<isize>();
    let expected = |edits: &[Edit]| cost(edits) + EXPECTED_PLAIN * remainder(edits).abs() as f32;
    choices.sort_by(|a, b| expected(a).total_cmp(&expected(b)));
    let mut seen = Vec::new();
    choices.retain(|edits| {
        let is_new = seen.len() < FITTED && !seen.contains(&remainder(edits));
        seen.extend(is_new.then(|| remainder(edits)));
        is_new
    });
    choices
}

/// For each width, the cheapest bay, and the cheapest that is clear of that one. Each is used once.
fn cheapest_bays(band: &Band, is_added: bool) -> Vec<Edit> {
    let edit = |bay: Range<usize>| {
        let image = match band.slices.mirror {
            Some(sum) if (bay.start + bay.end - 1).abs_diff(sum) > 1 => {
                let image = (sum + 1).checked_sub(bay.end)?..sum + 1 - bay.start;
                Some(Some(image).filter(|image| image.start >= bay.end + usize::from(!is_added))?)
            }
            _ => None,
        };
        let edit = Edit { bay, image, times: if is_added { 1 } else { -1 }, cost: 0.0 };
        let cost = edit.ranges().map(|bay| band.bay(bay.clone(), is_added)).sum::<Option<f32>>()?;
        Some(Edit { cost, ..edit })
    };
    let mut kept = Vec::new();
    for width in band.lags().filter(|&width| width > 1) {
        let mut all = Vec::from_iter(band.slices.inner.clone().filter_map(|start| edit(start..start + width)));
        all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        for is_paired in [false, true] {
            let mut alike = all.iter().filter(|edit| edit.image.is_some() == is_paired);
            if let Some(best) = alike.next() {
                kept.extend([best].into_iter().chain(alike.find(|edit| edit.is_clear_of(best))).cloned());
            }
        }
    }
    kept
}
