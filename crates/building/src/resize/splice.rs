//! Putting the slices together in their new order.

use lancet_blocks::{Grid, Kind, Pos, positions};

use super::block::{Class, LOWER_HALF};
use super::fabric::{FACES, TracedBuild};
use super::layout::Layout;

/// One of the copies of a slice that stand side by side.
#[derive(Clone, Copy)]
struct Run {
    index: usize,
    copies: usize,
}

pub fn splice(before: &TracedBuild, layout: &Layout) -> TracedBuild {
    let axis = layout.axis;
    let mut fabric = before.clone();
    let walls = runs(layout.walls());
    let roof = layout.roof().map(|(row, slices)| (row, runs(slices)));
    let run = |pos: Pos| match &roof {
        Some((row, roof)) if pos[1] >= *row => roof[pos[axis]],
        _ => walls[pos[axis]],
    };
    let source = |pos: Pos| layout.source(pos);
    let mut size = fabric.size();
    size[axis] = walls.len();
    fabric.units = Grid::from_fn(size, |pos| before.units[source(pos)]);
    for pos in positions(size).filter(|&pos| run(pos).copies > 1) {
        let traits = before.traits(source(pos));
        let beside =
            [0, 1].map(|side| before.beside(source(pos), FACES[2 * axis + side]).map(|near| before.traits(near)));
        if matches!(traits.kind, Kind::Stairs | Kind::Slab) {
            draw_out(&mut fabric, pos, axis, run(pos));
        } else if matches!(traits.class, Class::Fitting | Class::Landscape)
            && traits.kind != Kind::Full
            && !fabric.holds_something(pos)
            && !beside.iter().flatten().any(|near| near.material == traits.material)
        {
            // A lamp or a flower stays single, next to what it stands on. A ladder or a carpet goes on.
            let kept = match super::block::support(fabric.state(pos)).map_or(0, |step| step[axis]) {
                -1 => 0,
                1 => run(pos).copies - 1,
                _ => run(pos).copies / 2,
            };
            if run(pos).index != kept {
                fabric.clear(pos);
            }
        }
    }
    fabric
}

fn runs(slices: &[usize]) -> Vec<Run> {
    let copies = |same: &[usize]| {
        let run = Run { index: 0, copies: same.len() };
        (0..same.len()).map(move |index| Run { index, ..run })
    };
    slices.chunk_by(|a, b| a == b).flat_map(copies).collect()
}

/// Makes one long step of a row of copies of a stair, which would be a saw. The copies before the middle continue its
/// near half, and those after it the far half.
fn draw_out(fabric: &mut TracedBuild, pos: Pos, axis: usize, run: Run) {
    let unit = fabric.units[pos];
    let solid = fabric.traits_of(unit).solid;
    let shift = 1 << axis;
    let [near, far] = [solid & LOWER_HALF[axis], (solid & !LOWER_HALF[axis]) >> shift].map(|half| half | half << shift);
    let wanted = match (2 * run.index + 1).cmp(&run.copies) {
        std::cmp::Ordering::Less => near,
        std::cmp::Ordering::Equal => solid,
        std::cmp::Ordering::Greater => far,
    };
    let is_end = run.index == 0 || run.index + 1 == run.copies;
    // Upwards, one half is air or has no block of its shape. The stair or slab then ends a pile of cubes.
    let state = fabric.recut(unit, wanted).filter(|_| axis != 1 || wanted == u8::MAX);
    let state = state.or_else(|| fabric.recut(unit, u8::MAX).filter(|_| axis == 1 && !is_end));
    fabric.units[pos].state = state.unwrap_or(unit.state);
}
