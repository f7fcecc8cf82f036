//! Doors, chests, signs, spawners and entities: each is kept once, however often its slice is repeated.

use std::collections::BTreeMap;

use lancet_blocks::neighbours::{DOWN, Step, UP};
use lancet_blocks::{EntityPlace, Grid, Kind, Pos, positions};

use super::ResizeError;
use super::block::{Class, partner, support};
use super::fabric::{FACES, TracedBuild, is_indoors};
use super::slices::is_outer_door;
use super::supports::{grounded, is_borne};
use crate::geometry::Set;

/// Doors that stand so many in a line are part of the bay, and are repeated with it.
const ROW_OF_DOORS: usize = 3;
/// How far from its place something may be moved, to find room for it.
const FURTHEST_MOVE: isize = 24;

/// Where the cells of the original went.
pub struct Homes {
    /// For each, the copy that stands for it.
    cells: Grid<Option<[u16; 3]>>,
    pub rehoused: usize,
}

/// Leaves one copy of each door and each block that holds something.
pub fn keep_single(fabric: &mut TracedBuild, original: &TracedBuild) -> Homes {
    let mut homes = Homes { cells: Grid::filled(original.size(), None), rehoused: 0 };
    let mut copies = BTreeMap::<Pos, Vec<Pos>>::new();
    for (pos, unit) in fabric.units.iter() {
        if homes.of(unit.source()).is_none() {
            homes.set(unit.source(), Some(pos));
        }
        if original.holds_something(unit.source()) || original.class(unit.source()) == Class::Door {
            copies.entry(unit.source()).or_default().push(pos);
        }
    }
    let shelter = original.shelter();
    let is_grounded = grounded(fabric);
    let mut surplus = Vec::new();
    for (&source, places) in &copies {
        let whole = Vec::from_iter(places.iter().copied().filter(|&pos| is_whole(fabric, pos, original)));
        // Both halves of a pair choose among the same copies, in the same order.
        let is_upheld = |pos: &Pos| {
            is_grounded[*pos]
                && halves(fabric, *pos)
                    .all(|pos| support(fabric.state(pos)).is_none_or(|step| is_borne(fabric, pos, step, original)))
        };
        let upheld = Vec::from_iter(whole.iter().copied().filter(is_upheld));
        let best = if upheld.is_empty() { &whole } else { &upheld };
        let lowest = Vec::from_iter(best.iter().copied().filter(|pos| pos[1] == best[0][1]));
        let home = lowest.get(lowest.len() / 2).copied();
        homes.set(source, home);
        let is_repeated = original.class(source) == Class::Door && is_in_row(original, source);
        let is_surplus = |pos: &Pos| Some(*pos) != home && !(is_repeated && whole.contains(pos));
        surplus.extend(places.iter().copied().filter(is_surplus));
    }
    for pos in surplus {
        let source = fabric.units[pos].source();
        let is_in_wall = match original.class(source) {
            Class::Door => halves(original, source).any(|half| is_outer_door(original, &shelter, half)),
            _ => original.traits(source).kind == Kind::Full && is_let_in(original, source),
        };
        if !(is_in_wall && fabric.wall_up(pos)) {
            fabric.clear(pos);
        }
    }
    homes
}

/// The cell, and the other half of what is in it.
fn halves(fabric: &TracedBuild, pos: Pos) -> impl Iterator<Item = Pos> + use<> {
    let is_other_half = |other: &Pos| fabric.traits(*other).material == fabric.traits(pos).material;
    [pos].into_iter().chain(partner(fabric.state(pos)).and_then(|step| fabric.beside(pos, step)).filter(is_other_half))
}

fn is_whole(fabric: &TracedBuild, pos: Pos, original: &TracedBuild) -> bool {
    let source = fabric.units[pos].source();
    halves(original, source).count() == 1
        || partner(original.state(source)).is_some_and(|step| fabric.keeps_neighbour(pos, step, original))
}

fn is_in_row(original: &TracedBuild, door: Pos) -> bool {
    [0, 2].into_iter().any(|axis| {
        let is_door = |along: usize| {
            let mut pos = door;
            pos[axis] = along;
            original.class(pos) == Class::Door
        };
        let starts = (0..original.size()[axis]).filter(|&along| is_door(along) && (along == 0 || !is_door(along - 1)));
        starts.count() >= ROW_OF_DOORS
    })
}

/// Whether the block is part of a wall or a floor.
fn is_let_in(fabric: &TracedBuild, pos: Pos) -> bool {
    let is_masonry = |step: &Step| fabric.beside(pos, *step).is_some_and(|near| fabric.class(near) == Class::Masonry);
    FACES.chunks(2).any(|opposite| opposite.iter().all(is_masonry))
}

impl Homes {
    pub fn of(&self, source: Pos) -> Option<Pos> {
        self.cells[source].map(|pos| pos.map(usize::from))
    }

    fn set(&mut self, source: Pos, home: Option<Pos>) {
        self.cells[source] = home.map(|pos| pos.map(|n| n as u16));
    }

    /// Finds room for what stood in slices that were left out, and gives the cell of each entity.
    pub fn rehouse(
        &mut self,
        fabric: &mut TracedBuild,
        original: &TracedBuild,
        entities: &[EntityPlace],
    ) -> Result<Vec<Pos>, ResizeError> {
        let mut finder = Finder { was: original.shelter(), is: fabric.shelter(), taken: Set::default() };
        let mut holders = Vec::from_iter(original.holders.keys().copied());
        holders.sort_unstable();
        for source in holders {
            if self.of(source).is_some() {
                continue;
            }
            let parts = Vec::from_iter(halves(original, source));
            let leans = support(original.state(source)).unwrap_or(DOWN);
            let home = finder.find(fabric, self.near(source), &parts, leans);
            let home =
                home.ok_or_else(|| ResizeError::NoRoom(original.state(source).short_name().replace('_', " ")))?;
            for part in parts {
                let pos = shifted(part, source, home);
                fabric.units[pos] = original.units[part];
                self.set(part, Some(pos));
            }
            self.rehoused += 1;
        }
        let mut cells = Vec::new();
        for &EntityPlace { cell, hangs_on } in entities {
            let is_as_it_was = |pos: &Pos| {
                fabric.traits(*pos).kind == original.traits(cell).kind
                    && is_borne(fabric, *pos, hangs_on.unwrap_or(DOWN), original)
            };
            let kept = self.of(cell).filter(is_as_it_was);
            self.rehoused += usize::from(self.of(cell).is_none());
            let home = kept.or_else(|| finder.find(fabric, self.near(cell), &[cell], hangs_on.unwrap_or(DOWN)));
            cells.push(home.ok_or_else(|| ResizeError::NoRoom("entities".into()))?);
        }
        Ok(cells)
    }

    /// Where the nearest cell before `source` went. The first slices always stay.
    fn near(&self, source: Pos) -> Pos {
        let back = |steps: Pos| self.of([0, 1, 2].map(|axis| source[axis].saturating_sub(steps[axis])));
        let reaches = (0..).map(|power| 1 << power).take_while(|&reach| reach < 2 * super::LONGEST_SIDE);
        let mut tries = reaches.flat_map(|reach| positions([2; 3]).map(move |axes| axes.map(|is_on| is_on * reach)));
        tries.find_map(back).unwrap_or_default()
    }
}

/// Where `part` goes when `from` goes to `to`. It may be outside the build.
fn shifted(part: Pos, from: Pos, to: Pos) -> Pos {
    [0, 1, 2].map(|axis| (to[axis] + part[axis]).wrapping_sub(from[axis]))
}

/// Looks for free cells.
struct Finder {
    /// The shelter of the original, and of the new build.
    was: Grid<u8>,
    is: Grid<u8>,
    taken: Set<Pos>,
}

impl Finder {
    /// The nearest place to `around` for the first of `parts`, with a cube on the side that it `leans` to. It is indoors if
    /// the parts were, and out of the way of doors.
    fn find(&mut self, fabric: &TracedBuild, around: Pos, parts: &[Pos], leans: Step) -> Option<Pos> {
        let class = |pos: Pos, step: Step| fabric.beside(pos, step).map(|near| fabric.class(near));
        let is_cube =
            |pos: Pos, step: Step| fabric.beside(pos, step).is_some_and(|near| fabric.traits(near).kind == Kind::Full);
        let is_free = |pos: Pos| {
            fabric.units.contains(pos)
                && fabric.class(pos) == Class::Air
                && !self.taken.contains(&pos)
                && is_cube(pos, leans)
                && (leans != DOWN || class(pos, UP).is_none_or(|class| class == Class::Air))
                && FACES.into_iter().all(|step| class(pos, step) != Some(Class::Door))
        };
        let fits = |home: &Pos| parts.iter().all(|&part| is_free(shifted(part, parts[0], *home)));
        let awkwardness = |home: &Pos| {
            let walk: usize = (0..3).map(|axis| [1, 3, 1][axis] * home[axis].abs_diff(around[axis])).sum();
            let is_by_wall = [0, 1, 4, 5].into_iter().any(|face| is_cube(*home, FACES[face]));
            walk + 3 * usize::from(!is_by_wall)
        };
        let within = |reach: isize, is_strict: bool| {
            let steps = positions([2 * reach as usize + 1; 3]).map(|step| step.map(|n| n as isize - reach));
            let is_alike = |home: &Pos| !is_strict || is_indoors(self.is[*home]) == is_indoors(self.was[parts[0]]);
            steps.filter_map(|step| fabric.beside(around, step)).filter(is_alike).filter(fits).min_by_key(awkwardness)
        };
        let tries = [(3, true), (8, true), (FURTHEST_MOVE, true), (FURTHEST_MOVE, false)];
        let home = tries.into_iter().find_map(|(reach, is_strict)| within(reach, is_strict))?;
        self.taken.extend(parts.iter().map(|&part| shifted(part, parts[0], home)));
        Some(home)
    }
}
