//! The highest surface over each block, from a depth buffer three times as fine.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use lancet_building::geometry::{Map, Raster, Spot, quantile, square};

use super::sampling::BuildingMeshes;

/// Samples along each side of a block.
const FINE: i32 = 3;
/// What a sample holds where there is no surface.
const NOTHING: f32 = f32::MIN;
/// A step in height of so many blocks is a wall.
const STEP: f32 = 1.5;
/// The furthest that a point of a sparse cloud is spread, in samples.
const WIDEST_SPLAT: i32 = 12;

/// `bounds` are in blocks. It shifts the surfaces by up to a third of a block, so that most walls fall between blocks.
pub fn tops(surfaces: &mut BuildingMeshes, bounds: [Spot; 2]) -> Raster<Option<f32>> {
    let mut fine =
        Raster::from_fn(bounds.map(|corner| corner.map(|part| FINE * part)), WIDEST_SPLAT + FINE, |_| NOTHING);
    let scale = DVec3::new(FINE.into(), 1.0, FINE.into());
    for mesh in &surfaces.meshes {
        for &at in mesh.points() {
            let at = (at * scale).as_vec3();
            raise(&mut fine, [at.x as i32, at.z as i32], at.y);
        }
        for &triangle in &mesh.triangles {
            draw(&mut fine, mesh.corners(triangle).map(|corner| (corner * scale).as_vec3()));
        }
    }
    if surfaces.is_cloud() {
        close(&mut fine);
    }
    let phase = [0, 1].map(|axis| phase(&fine, axis));
    surfaces.shift = DVec3::new(-f64::from(phase[0]), 0.0, -f64::from(phase[1])) / f64::from(FINE);
    Raster::from_fn(bounds, 1, |[x, z]| {
        let sample = |index: i32| fine.get([FINE * x + phase[0] + index % FINE, FINE * z + phase[1] + index / FINE]);
        let samples: [f32; (FINE * FINE) as usize] =
            std::array::from_fn(|index| *sample(index as i32).unwrap_or(&NOTHING));
        quantile(samples, 0.5).filter(|&height| height > NOTHING)
    })
}

#[inline]
fn raise(fine: &mut Raster<f32>, at: Spot, height: f32) {
    if let Some(top) = fine.get_mut(at) {
        *top = top.max(height);
    }
}

/// Raises the samples whose centres a triangle covers, row by row.
fn draw(fine: &mut Raster<f32>, corners @ [a, b, c]: [Vec3; 3]) {
    let rows = (a.z.min(b.z).min(c.z) - 0.5).ceil() as i32..=(a.z.max(b.z).max(c.z) - 0.5).floor() as i32;
    for row in rows {
        let z = row as f32 + 0.5;
        let sides = [0, 1, 2].map(|corner| [corners[corner], corners[(corner + 1) % 3]]);
        let mut crossings = sides.into_iter().filter(|[from, to]| (from.z <= z) != (to.z <= z));
        let crossing = |[from, to]: [Vec3; 2]| -> Vec2 { from.lerp(to, (z - from.z) / (to.z - from.z)).xy() };
        let (Some(first), Some(second)) = (crossings.next().map(crossing), crossings.next().map(crossing)) else {
            continue;
        };
        let [left, right] = if first.x <= second.x { [first, second] } else { [second, first] };
        for column in (left.x - 0.5).ceil() as i32..=(right.x - 0.5).floor() as i32 {
            let share = (column as f32 + 0.5 - left.x) / (right.x - left.x).max(1e-6);
            raise(fine, [column, row], left.y + share * (right.y - left.y));
        }
    }
}

/// Fills the gaps between the points of a cloud from the nearest of them, and leaves its outline where it was.
fn close(fine: &mut Raster<f32>) {
    let filled = Vec::from_iter(fine.spots_where(|&top| top > NOTHING));
    // The density is that of the median tile, as the tiles along the edge are partly empty.
    let mut tiles: Map<Spot, f32> = Map::default();
    filled.iter().for_each(|at| *tiles.entry(at.map(|part| part / WIDEST_SPLAT)).or_default() += 1.0);
    let usual = quantile(tiles.into_values(), 0.6).unwrap_or(1.0);
    let spacing = WIDEST_SPLAT as f32 / usual.sqrt();
    let radius = ((1.2 * spacing).ceil() as i32).min(WIDEST_SPLAT);

    let spread = |fine: &mut Raster<f32>, mut front: Vec<Spot>, rounds: i32, is_filling: bool| {
        for _ in 0..rounds {
            let mut next = Vec::new();
            for from in front {
                let value = fine.at(from);
                for near in square(from, 1) {
                    if let Some(top) = fine.get_mut(near).filter(|top| (**top == NOTHING) == is_filling) {
                        *top = value;
                        next.push(near);
                    }
                }
            }
            front = next;
        }
    };
    spread(fine, filled, radius, true);
    let empty = fine.spots_where(|&top| top == NOTHING).collect();
    spread(fine, empty, radius - (spacing / 2.0) as i32, false);
}

/// Which of -1, 0 and 1 samples along `axis` most steps lie at, counting from the edges of blocks.
fn phase(fine: &Raster<f32>, axis: usize) -> i32 {
    let mut steps = [0_u32; FINE as usize];
    for (at, &top) in fine.iter() {
        let mut before = at;
        before[axis] -= 1;
        let is_step = fine.get(before).is_some_and(|&other| other != top && (other.max(top) - STEP > other.min(top)));
        steps[at[axis].rem_euclid(FINE) as usize] += u32::from(is_step);
    }
    [-1_i32, 1, 0].into_iter().max_by_key(|phase| steps[phase.rem_euclid(FINE) as usize]).unwrap_or(0)
}
