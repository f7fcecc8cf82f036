//! Staircases, chimneys, turrets and porches: each is kept once, however often its bay is repeated.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use lancet_blocks::{Grid, Kind, Pos, positions};

use super::block::Class;
use super::fabric::{FACES, TracedBuild, Unit, cell_of, is_indoors, pos_of};
use super::layout::Layout;
use super::slices::{is_exposed, is_outer_door};
use crate::geometry::{
    Cell, Map, Raster, Set, Spot, above, bounds_of, cell, cube, flood, quantile, regions, spot, square,
};

/// Things that stand so many in a line are part of the bay, and are repeated with it.
const ROW: usize = 3;
/// The least height of a staircase.
const FLIGHT: i32 = 3;
/// How far something must stand above the roof beside it.
const PROMINENCE: i32 = 2;
/// What stands on the ground and is no wider than this is a buttress.
const WIDEST_BUTTRESS: i32 = 2;
/// How far to each side of a feature the usual blocks are looked for.
const SURROUNDINGS: i32 = 8;

/// The cells that differ from what is usual in their line, each with what would be there without it.
type Cells = Vec<(Pos, Unit)>;

struct Feature {
    cells: Cells,
    /// It is one of a [`ROW`], so it may have whole copies.
    is_in_row: bool,
}

/// A feature that is whole somewhere is taken out everywhere else. One that was drawn out is left so.
pub fn keep_single(fabric: &mut TracedBuild, before: &TracedBuild, layout: &Layout) {
    let axis = layout.axis;
    let finder = Finder { build: before, shelter: before.shelter(), tops: before.tops(), axis };
    let features = Vec::from_iter(finder.staircases().into_iter().chain(finder.outworks()));
    let mut owners: Map<Pos, Vec<(usize, Unit)>> = Map::default();
    for (index, feature) in features.iter().enumerate() {
        feature.cells.iter().for_each(|&(pos, usual)| owners.entry(pos).or_default().push((index, usual)));
    }
    // For each feature, its copies by how far they have moved.
    let mut copies = vec![BTreeMap::<usize, Cells>::new(); features.len()];
    for pos in positions(fabric.size()) {
        let source = layout.source(pos);
        for &(index, usual) in owners.get(&source).into_iter().flatten() {
            copies[index].entry(pos[axis].saturating_sub(source[axis])).or_default().push((pos, usual));
        }
    }
    for (feature, mut copies) in features.iter().zip(copies) {
        let is_whole = |copy: &Cells| copy.len() == feature.cells.len();
        let whole = Vec::from_iter(copies.iter().filter(|(_, copy)| is_whole(copy)).map(|(&shift, _)| shift));
        let Some(last) = whole.len().checked_sub(1) else { continue };
        if feature.is_in_row {
            // Where a joint runs through one, its neighbour in the row may supply the other half.
            let shape = |build: &TracedBuild, pos, step| build.beside(pos, step).map(|near| build.traits(near).shape);
            let is_cut = |&(pos, _): &(Pos, Unit)| {
                let steps = &FACES[2 * axis..][..2];
                steps.iter().any(|&step| shape(fabric, pos, step) != shape(before, layout.source(pos), step))
            };
            copies.retain(|_, copy| !is_whole(copy) && copy.iter().any(is_cut));
        } else {
            // Of two in the middle it is the outer, so that a pair stays symmetric.
            let is_far = 2 * feature.cells[0].0[axis] >= before.size()[axis];
            copies.remove(&whole[(last + usize::from(is_far)) / 2]);
        }
        copies.into_values().flatten().for_each(|(pos, usual)| fabric.units[pos] = usual);
    }
}

struct Finder<'a> {
    build: &'a TracedBuild,
    shelter: Grid<u8>,
    tops: Raster<i32>,
    axis: usize,
}

impl Finder<'_> {
    /// Each with its rails and its well.
    fn staircases(&self) -> Vec<Feature> {
        let treads = Set::from_iter(positions(self.build.size()).filter(|&pos| self.is_tread(pos)).map(cell_of));
        let mut seen = Set::default();
        let next = |at: Cell| cube(at, 1).filter(|near| treads.contains(near));
        let flights = treads.iter().map(|&start| flood(&mut seen, [start], next));
        let flights = Vec::from_iter(flights.filter(|flight| rows_of(flight).count() >= FLIGHT as usize));
        let footprints = Vec::from_iter(flights.iter().map(|flight| Vec::from_iter(flight.iter().copied().map(spot))));
        let places = Set::from_iter(footprints.iter().flatten().map(|at| at[self.axis / 2]));
        if places.iter().filter(|&&along| !places.contains(&(along - 1))).count() >= ROW {
            return Vec::new();
        }
        let staircase = |(flight, footprint): (&Vec<Cell>, &Vec<Spot>)| {
            let (rows, extent) = (rows_of(flight), self.extent(footprint));
            let columns = Set::from_iter(footprint.iter().flat_map(|&at| square(at, 1)));
            let cells = columns.iter().flat_map(|&at| (*rows.start()..=rows.end() + 1).map(move |y| cell(at, y)));
            let difference = |at: Cell| {
                let pos = Some(pos_of(at)).filter(|&pos| self.is_inside(pos))?;
                let own = self.build.traits(pos);
                let is_wall = (own.kind == Kind::Full && !footprint.contains(&spot(at))) || own.class == Class::Door;
                let usual = self.usual(at, &extent, |near| self.is_inside(near))?;
                (!is_wall && self.build.traits_of(usual).shape != own.shape).then_some((pos, usual))
            };
            Feature { cells: cells.filter_map(difference).collect(), is_in_row: false }
        };
        flights.iter().zip(&footprints).map(staircase).collect()
    }

    /// What stands well above the usual height of its lines: on the roof, or against a wall.
    fn outworks(&self) -> Vec<Feature> {
        let across = 1 - self.axis / 2;
        let line =
            |at: Spot| (0..self.build.size()[self.axis] as i32).map(move |along| self.tops.at(self.slid(at, along)));
        let lines = (0..self.build.size()[2 * across] as i32).map(|index| quantile(line([index; 2]), 0.5).unwrap_or(0));
        let levels = Vec::from_iter(lines);
        let level = |at: Spot| levels[at[across] as usize];
        let ground = levels.iter().copied().min().unwrap_or(0);
        let is_raised = |at: Spot| self.tops.get(at).is_some_and(|&top| top >= level(at) + PROMINENCE);
        let is_in_row = |footprint: &[Spot]| {
            let peak = footprint.iter().max_by_key(|&&at| self.tops.at(at) - level(at));
            let is_as_high =
                peak.iter().flat_map(|&&peak| line(peak).map(move |top| (top - self.tops.at(peak)).abs() <= 1));
            Vec::from_iter(is_as_high).chunk_by(bool::eq).filter(|run| run[0]).count() >= ROW
        };
        let is_buttress = |footprint: &[Spot]| {
            self.extent(footprint).count() as i32 <= WIDEST_BUTTRESS
                && footprint.iter().any(|&at| level(at) <= ground + PROMINENCE)
        };
        let outwork = |footprint: Vec<Spot>| {
            let extent = self.extent(&footprint);
            let difference = |at: Cell| {
                let (pos, usual) = (pos_of(at), self.usual(at, &extent, |_| true)?);
                let [own, other] = [self.build.traits(pos), self.build.traits_of(usual)];
                ((own.shape, own.material) != (other.shape, other.material)).then_some((pos, usual))
            };
            let column = |&at: &Spot| {
                let [over, under] = [level(at)..self.build.size()[1] as i32, 0..level(at)];
                let over = over.filter(|&y| y >= 0).filter_map(move |y| difference(cell(at, y)));
                over.chain(under.rev().map_while(move |y| difference(cell(at, y))))
            };
            let near = Set::from_iter(footprint.iter().flat_map(|&at| square(at, 2)));
            let near = near.iter().filter(|&&at| !is_raised(at) && extent.contains(&at[self.axis / 2]));
            let near = near.flat_map(|&at| (0..self.tops.at(at)).map(move |y| cell(at, y)));
            let doors = near.filter(|&at| is_outer_door(self.build, &self.shelter, pos_of(at))).filter_map(difference);
            Feature {
                cells: footprint.iter().flat_map(column).chain(doors).collect(),
                is_in_row: is_in_row(&footprint),
            }
        };
        let raised = Vec::from_iter(self.tops.iter().map(|(at, _)| at).filter(|&at| is_raised(at)));
        regions(raised, is_raised).into_iter().filter(|footprint| !is_buttress(footprint)).map(outwork).collect()
    }

    /// A step with headroom, or a rung.
    fn is_tread(&self, pos: Pos) -> bool {
        let is_clear = |rows| self.build.get(above(cell_of(pos), rows)).is_some_and(|own| own.class == Class::Air);
        let is_step = matches!(self.build.traits(pos).kind, Kind::Stairs | Kind::Slab) && is_clear(1) && is_clear(2);
        is_indoors(self.shelter[pos]) && (is_step || self.build.state(pos).short_name() == "ladder")
    }

    fn is_inside(&self, pos: Pos) -> bool {
        self.build.units.contains(pos) && is_indoors(self.shelter[pos]) && !is_exposed(self.build, &self.shelter, pos)
    }

    /// The commonest block in the line through a cell, to both sides of `extent`.
    fn usual(&self, at: Cell, extent: &RangeInclusive<i32>, counts: impl Fn(Pos) -> bool) -> Option<Unit> {
        let places = (2..=SURROUNDINGS).flat_map(|reach| [extent.start() - reach, extent.end() + reach]);
        let cells = places.map(|along| pos_of(cell(self.slid(spot(at), along), at[1])));
        let is_plain = |&pos: &Pos| {
            self.build.units.contains(pos)
                && matches!(self.build.class(pos), Class::Air | Class::Landscape | Class::Masonry)
                && !self.build.holds_something(pos)
                && counts(pos)
        };
        self.build.commonest(&Vec::from_iter(cells.filter(is_plain)))
    }

    /// Along the axis.
    fn extent(&self, footprint: &[Spot]) -> RangeInclusive<i32> {
        let [min, max] = bounds_of(footprint).map(|corner| corner[self.axis / 2]);
        min..=max - 1
    }

    /// The spot at another place on the same line.
    fn slid(&self, [x, z]: Spot, along: i32) -> Spot {
        if self.axis == 0 { [along, z] } else { [x, along] }
    }
}

fn rows_of(cells: &[Cell]) -> RangeInclusive<i32> {
    let rows = || cells.iter().map(|at| at[1]);
    rows().min().unwrap_or(0)..=rows().max().unwrap_or(-1)
}
