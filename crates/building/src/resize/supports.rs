//! Taking away what the new joints have left in mid-air.

use lancet_blocks::neighbours::Step;
use lancet_blocks::{Grid, Kind, Pos, positions};

use super::block::{Class, partner, support};
use super::fabric::TracedBuild;

/// What hung in the air in the original stays, and so do chests and signs.
pub fn drop_unsupported(fabric: &mut TracedBuild, original: &TracedBuild) {
    let needs = Vec::from_iter(fabric.palette().iter().map(|state| [support(state), partner(state)]));
    let needs = |fabric: &TracedBuild, pos: Pos| needs[usize::from(fabric.units[pos].state)];
    let mut waiting = Vec::from_iter(positions(fabric.size()).filter(|&pos| needs(fabric, pos) != [None; 2]));
    while let Some(pos) = waiting.pop() {
        let [support, partner] = needs(fabric, pos);
        let is_whole = partner.is_none_or(|step| has_same(fabric, pos, step, original));
        let is_borne = support.is_none_or(|step| is_borne(fabric, pos, step, original));
        if is_whole && is_borne || !fabric.is_unchanged(pos, original) {
            continue;
        }
        if fabric.holds_something(pos) || fabric.class(pos) == Class::Door || fabric.traits(pos).kind == Kind::Full {
            let gap =
                support.and_then(|step| fabric.beside(pos, step)).filter(|&near| fabric.class(near) == Class::Air);
            gap.into_iter().for_each(|gap| _ = fabric.wall_up(gap));
        } else {
            fabric.clear(pos);
            waiting.extend(super::fabric::FACES.into_iter().filter_map(|step| fabric.beside(pos, step)));
        }
    }

    let was_grounded = grounded(original);
    let is_grounded = grounded(fabric);
    for pos in positions(fabric.size()).filter(|&pos| !is_grounded[pos]) {
        if was_grounded[fabric.units[pos].source()] && fabric.class(pos) != Class::Air && !fabric.holds_something(pos) {
            fabric.clear(pos);
        }
    }
}

/// Whether the block a `step` away is a cube, or else what it was in the original.
pub fn is_borne(fabric: &TracedBuild, pos: Pos, step: Step, original: &TracedBuild) -> bool {
    let was_air =
        original.beside(fabric.units[pos].source(), step).is_none_or(|near| original.class(near) == Class::Air);
    was_air
        || has_same(fabric, pos, step, original)
        || fabric.beside(pos, step).is_some_and(|near| fabric.traits(near).kind == Kind::Full)
}

fn has_same(fabric: &TracedBuild, pos: Pos, step: Step, original: &TracedBuild) -> bool {
    let was = original.beside(fabric.units[pos].source(), step).map(|near| original.units[near].state);
    fabric.beside(pos, step).map(|near| fabric.units[near].state) == was
}

/// The blocks that are joined to the lowest ones by faces, edges or corners.
pub fn grounded(fabric: &TracedBuild) -> Grid<bool> {
    let steps = Vec::from_iter(positions([3; 3]).map(|step| step.map(|n| n as isize - 1)));
    let is_block = |pos: &Pos| fabric.class(*pos) != Class::Air;
    let floor = positions(fabric.size()).find(is_block).map_or(0, |pos| pos[1]);
    let lowest = positions(fabric.size()).take_while(|pos| pos[1] <= floor).filter(is_block);
    fabric.units.flood(lowest, &steps, |_, to| is_block(&to))
}
