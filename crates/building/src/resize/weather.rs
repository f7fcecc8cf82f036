//! Stopping the gaps that new joints open into rooms.

use lancet_blocks::{Grid, Pos, positions};

use super::block::{Class, Eighths, LOWER_HALF};
use super::fabric::{FACES, TracedBuild, is_covered, is_indoors};

/// How finely the weather is followed.
#[derive(Clone, Copy)]
enum Grain {
    /// Through air alone. Many builds are tight only by this measure.
    Blocks,
    /// Through the notches of stairs and slabs too.
    Eighths,
}

pub fn caulk(fabric: &mut TracedBuild, original: &TracedBuild) {
    close_joints(fabric, original);
    for grain in [Grain::Blocks, Grain::Eighths] {
        let was_wet = soak(original, grain, |_| false).0;
        let is_room = |pos: Pos| {
            let source = fabric.units[pos].source();
            fabric.class(pos) == Class::Air && original.class(source) == Class::Air && was_wet[source] == 0
        };
        let leaks = soak(fabric, grain, is_room).1;
        for pos in leaks {
            fabric.wall_up(pos);
        }
    }
}

/// Where what was indoors now meets the open sky. This also mends builds that were never tight, such as those without glass.
fn close_joints(fabric: &mut TracedBuild, original: &TracedBuild) {
    let shelter = original.shelter();
    let was = |pos: Pos| {
        Some(fabric.units[pos].source()).filter(|_| fabric.class(pos) == Class::Air).map(|source| shelter[source])
    };
    let is_gap = |pos: &Pos| {
        let is_open = |step| fabric.beside(*pos, step).and_then(was).is_some_and(|shelter| !is_covered(shelter));
        was(*pos).is_some_and(is_indoors)
            && FACES.into_iter().any(|step| is_open(step) && !fabric.keeps_neighbour(*pos, step, original))
    };
    for pos in Vec::from_iter(positions(fabric.size()).filter(is_gap)) {
        fabric.wall_up(pos);
    }
}

/// The eighths that the weather reaches from the sides and from above, and the cells at which `stops` holds it back.
fn soak(fabric: &TracedBuild, grain: Grain, stops: impl Fn(Pos) -> bool) -> (Grid<Eighths>, Vec<Pos>) {
    let hollows = |pos: Pos| match (grain, fabric.traits(pos).solid) {
        (Grain::Blocks, 1..) => 0,
        (_, solid) => !solid,
    };
    let size @ [width, height, length] = fabric.size();
    let mut wet = Grid::filled(size, 0);
    let mut stopped = Vec::new();
    let mut waiting = Vec::new();
    // Wets the hollows of a cell that are open to the `arriving` eighths. Those of a stair or a slab are all joined.
    let mut wet_cell = |pos: Pos, arriving: Eighths, waiting: &mut Vec<Pos>| {
        if wet[pos] == 0 && hollows(pos) & arriving != 0 {
            wet[pos] = hollows(pos);
            if stops(pos) { stopped.push(pos) } else { waiting.push(pos) }
        }
    };
    for pos @ [x, y, z] in positions(size) {
        let edges = [x == 0, x + 1 == width, false, y + 1 == height, z == 0, z + 1 == length];
        (0..6).filter(|&face| edges[face]).for_each(|face| wet_cell(pos, half(face), &mut waiting));
    }
    while let Some(pos) = waiting.pop() {
        for (face, step) in FACES.into_iter().enumerate() {
            if let Some(near) = fabric.beside(pos, step) {
                let leaving = hollows(pos) & half(face);
                let shift = 1 << (face / 2);
                wet_cell(near, if face % 2 == 0 { leaving << shift } else { leaving >> shift }, &mut waiting);
            }
        }
    }
    (wet, stopped)
}

/// The eighths on the side of one of [`FACES`].
fn half(face: usize) -> Eighths {
    if face.is_multiple_of(2) { LOWER_HALF[face / 2] } else { !LOWER_HALF[face / 2] }
}

#[cfg(test)]
pub fn dry_air(fabric: &TracedBuild) -> usize {
    let wet = soak(fabric, Grain::Eighths, |_| false).0;
    positions(fabric.size()).filter(|&pos| fabric.class(pos) == Class::Air && wet[pos] == 0).count()
}
