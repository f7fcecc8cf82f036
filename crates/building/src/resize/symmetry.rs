//! Finding the plane in which the outside of a build mirrors itself.

use lancet_blocks::{Grid, Mirror, Pos, Transform, positions};

use super::block::Traits;
use super::fabric::TracedBuild;
use super::slices::is_exposed;

/// The share of the outside blocks that have a mirror image of their shape, in a build that counts as symmetric. A porch
/// on one side does not bring it lower than this.
const SYMMETRIC: f32 = 0.75;
/// How many planes are tried, of those in which the plan mirrors itself best.
const TRIED: usize = 3;

/// The sum of the coordinates along `axis` of any two cells that mirror each other.
pub fn mirror(fabric: &TracedBuild, shelter: &Grid<u8>, axis: usize) -> Option<usize> {
    let mirror = [Some(Mirror::X), None, Some(Mirror::Z)][axis]?;
    let size = fabric.size();
    let is_outside = |pos: &Pos| fabric.class(*pos).is_building() && is_exposed(fabric, shelter, *pos);
    let outside = Vec::from_iter(positions(size).filter(is_outside));
    let image = |mut pos: Pos, sum: usize| {
        pos[axis] = sum.checked_sub(pos[axis]).filter(|&along| along < size[axis])?;
        Some(pos)
    };

    let mut plan = Grid::filled([size[0], 1, size[2]], 0_u32);
    outside.iter().for_each(|&[x, _, z]| plan[[x, 0, z]] += 1);
    let overlap =
        |sum: usize| -> u32 { plan.iter().filter_map(|(pos, &blocks)| Some(blocks.min(plan[image(pos, sum)?]))).sum() };
    let mut sums = Vec::from_iter(size[axis] / 2..3 * size[axis] / 2);
    sums.sort_by_cached_key(|&sum| std::cmp::Reverse(overlap(sum)));

    let transform = Transform::new(Some(mirror), None);
    let mirrored = Vec::from_iter(fabric.palette().iter().map(|state| Traits::of(&transform.state(state)).shape));
    let matches = |sum: usize| {
        let has_image = |pos: &&Pos| {
            let shape = mirrored[usize::from(fabric.units[**pos].state)];
            image(**pos, sum).is_some_and(|image| fabric.traits(image).shape == shape)
        };
        outside.iter().filter(has_image).count()
    };
    let (matched, sum) = sums.into_iter().take(TRIED).map(|sum| (matches(sum), sum)).max()?;
    (matched as f32 >= SYMMETRIC * outside.len() as f32).then_some(sum)
}
