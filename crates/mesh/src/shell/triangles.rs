//! Marking where triangles cross the rows of sub-cells, along all three axes.
//!
//! No path between the centres of sub-cells can then pass through a surface unseen. The same is noted for the centres
//! of whole cells.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec2, DVec3, Vec3};
use lancet_blocks::Size;

use super::mask::{Mask, SIDE, STRIDES, Side, bits};
use super::painting::plain_colour;
use super::voxels::Voxels;
use crate::error::ModelFault;
use crate::limit;
use crate::material::Srgba;
use crate::model::{Mesh, Model};

/// How many triangles are marked between two reports.
const BATCH: usize = 1 << 14;

/// Two halves of the work are marked at once. They are the same on any machine, and so is the result.
pub fn marked(
    size: Size,
    model: &Model,
    to_grid: impl Fn(DVec3) -> DVec3 + Sync,
    report: impl Fn(f32) + Sync,
) -> Result<Voxels, ModelFault> {
    let all = || model.meshes().flat_map(|mesh| mesh.triangles.iter().map(move |&vertices| (mesh, vertices)));
    let areas = Vec::from_iter(all().map(|(mesh, vertices)| {
        let [a, b, c] = mesh.corners(vertices);
        (((b - a).cross(c - a).length() + (b - a).length() + (c - a).length()) / 2.0) as f32
    }));
    let area: f64 = areas.iter().copied().map(f64::from).sum();
    limit::check(limit::SHELL_AREA, area as u64).map_err(ModelFault::at_this_size)?;
    // A triangle costs about as much as a square block, however small it is.
    let work_left = areas.iter().scan((area + areas.len() as f64) / 2.0, |left, &own| {
        *left -= f64::from(own) + 1.0;
        Some(*left)
    });
    let middle = work_left.take_while(|&left| left > 0.0).count();

    let done = AtomicUsize::new(0);
    let mark = |part: Range<usize>| {
        let mut voxels = Voxels::new(size);
        for (count, (mesh, vertices)) in (1..).zip(all().skip(part.start).take(part.len())) {
            let is_plain = mesh.colours.is_empty() && (mesh.uvs.is_empty() || mesh.material.texture.is_none());
            let plain = is_plain.then(|| mesh.material.colour.unwrap_or(plain_colour(mesh.kind)));
            let corners = mesh.corners(vertices).map(|corner| to_grid(corner) * SIDE as f64);
            Triangle { mesh, vertices, corners, plain }.mark(&mut voxels);
            voxels.check_count()?;
            if count % BATCH == 0 {
                report(done.fetch_add(BATCH, Ordering::Relaxed) as f32 / areas.len() as f32);
            }
        }
        Ok::<_, ModelFault>(voxels)
    };
    let (first, second) = rayon::join(|| mark(0..middle), || mark(middle..areas.len()));
    let mut voxels = first?;
    voxels.absorb(second?);
    voxels.check_count().map(|()| voxels)
}

struct Triangle<'a> {
    mesh: &'a Mesh,
    vertices: [u32; 3],
    /// In sub-cells.
    corners: [DVec3; 3],
    /// Its colour, if it has only one.
    plain: Option<Srgba>,
}

/// A triangle seen along one axis. `u` runs along its rows, `v` across them, and `w` is depth.
struct View {
    /// In `u` and `v`, from the lowest `v` to the highest.
    sorted: [DVec2; 3],
    first: DVec2,
    /// At `first`, and its gradient.
    depth: (f64, DVec2),
    /// The gradients of the weights of the second and third corners.
    weights: [DVec2; 2],
}

impl Triangle<'_> {
    fn mark(&self, voxels: &mut Voxels) {
        self.mark_along::<2, 1, 0>(voxels);
        self.mark_along::<0, 2, 1>(voxels);
        self.mark_along::<0, 1, 2>(voxels);
        self.mark_if_slim(voxels);
    }

    /// `None` where it is cut away.
    #[inline]
    fn colour(&self, weights: impl FnOnce() -> Vec3) -> Option<Srgba> {
        self.plain.or_else(|| self.mesh.colour_at(self.vertices, weights()).filter(|colour| colour[3] >= 128))
    }

    fn mark_along<const U: usize, const V: usize, const W: usize>(&self, voxels: &mut Voxels) {
        let flat = self.corners.map(|corner| DVec2::new(corner[U], corner[V]));
        let limits = [voxels.size[U], voxels.size[V]];
        let Some(view) = View::new(flat, self.corners.map(|corner| corner[W])) else { return };
        let deepest = voxels.size[W] * SIDE - 1;
        let has_cutouts = self.mesh.material.has_cutouts;
        let position = |u: usize, v: usize, w: usize| {
            let mut position = [0; 3];
            (position[U], position[V], position[W]) = (u, v, w);
            position
        };

        // Puts `mask` into a cell, with the colour at some of its rays.
        let mut deposit = |[u, v, w]: [usize; 3], mask: Mask| {
            let ray = |bit: u32| {
                let within = |axis: usize| bit as usize / STRIDES[axis] % SIDE;
                DVec2::new(middle(u * SIDE + within(U)), middle(v * SIDE + within(V)))
            };
            let colour = |bit: u32| self.colour(|| view.weights(ray(bit)));
            let mask = if has_cutouts {
                bits(mask).fold(0, |all, bit| all | Mask::from(colour(bit).is_some()) << bit)
            } else {
                mask
            };
            if mask == 0 {
                return;
            }
            let voxel = voxels.touch(position(u, v, w));
            voxel.surface |= mask;
            let samples = match mask & const { sampled(U, V, W) } {
                0 if voxel.paint.is_empty() => 1 << mask.trailing_zeros(),
                samples => samples,
            };
            match self.plain {
                Some(plain) => voxel.paint.add(plain, self.mesh.kind, samples.count_ones() as u8),
                None => bits(samples).filter_map(colour).for_each(|own| voxel.paint.add(own, self.mesh.kind, 1)),
            }
        };

        let gradient = view.depth.1;
        let reach = gradient * (SIDE - 1) as f64;
        let [least, most] = [reach.min(DVec2::ZERO), reach.max(DVec2::ZERO)].map(DVec2::element_sum);
        let layer = |depth: f64| (depth as u32 as usize).min(deepest);
        view.tiles::<U, V>(limits, |[u, v], rays| {
            let first = view.depth(DVec2::new(middle(u * SIDE), middle(v * SIDE)));
            let nearest = layer(first + least);
            if nearest == layer(first + most) {
                return deposit([u, v, nearest / SIDE], rays << (nearest % SIDE * STRIDES[W]));
            }
            // Most slopes pass through two cells of a row, so one of odd and one of even depth are kept open.
            let mut open = [(0, 0); 2];
            for bit in bits(rays) {
                let within = |axis: usize| f64::from(bit / STRIDES[axis] as u32 % SIDE as u32);
                let layer = layer(first + gradient.x * within(U) + gradient.y * within(V));
                let (cell, mask) = &mut open[layer / SIDE % 2];
                if *cell != layer / SIDE && *mask != 0 {
                    deposit([u, v, *cell], std::mem::take(mask));
                }
                *cell = layer / SIDE;
                *mask |= 1 << (bit as usize + layer % SIDE * STRIDES[W]);
            }
            open.into_iter().filter(|(_, mask)| *mask != 0).for_each(|(w, mask)| deposit([u, v, w], mask));
        });

        view.scan(SIDE as f64, limits, |v, columns| {
            for u in columns {
                let ray = DVec2::new(middle(u), middle(v)) * SIDE as f64;
                let depth = layer(view.depth(ray));
                if has_cutouts && self.colour(|| view.weights(ray)).is_none() {
                    continue;
                }
                let voxel = voxels.touch(position(u, v, depth / SIDE));
                voxel.crossed |= Side::new(W, depth % SIDE >= SIDE / 2).bit();
                if voxel.paint.is_empty()
                    && let Some(colour) = self.colour(|| view.weights(ray))
                {
                    voxel.paint.add(colour, self.mesh.kind, 1);
                }
            }
        });
    }

    /// A rod or a wire may pass between the rays, so the longest edge of a slim triangle is marked too.
    fn mark_if_slim(&self, voxels: &mut Voxels) {
        let [a, b, c] = self.corners;
        let edges = [(b - a, Vec3::X, Vec3::Y), (c - b, Vec3::Y, Vec3::Z), (a - c, Vec3::Z, Vec3::X)];
        let longer = |one: (DVec3, Vec3, Vec3), other: (DVec3, Vec3, Vec3)| {
            if other.0.length_squared() > one.0.length_squared() { other } else { one }
        };
        let (edge, from, to) = longer(longer(edges[0], edges[1]), edges[2]);
        if (b - a).cross(c - a).length_squared() >= edge.length_squared() {
            return;
        }
        let steps = edge.abs().max_element() as usize + 1;
        for step in 0..steps {
            // A little way in from the edge, which it may share with a face of another colour.
            let weights = from.lerp(to, (step as f32 + 0.5) / steps as f32).lerp(Vec3::splat(1.0 / 3.0), 0.01);
            let at = a + (b - a) * f64::from(weights.y) + (c - a) * f64::from(weights.z);
            let at: [usize; 3] = std::array::from_fn(|axis| (at[axis] as usize).min(voxels.size[axis] * SIDE - 1));
            if self.mesh.material.has_cutouts && self.colour(|| weights).is_none() {
                continue;
            }
            let voxel = voxels.touch(at.map(|at| at / SIDE));
            voxel.surface |= 1 << (0..3).map(|axis| at[axis] % SIDE * STRIDES[axis]).sum::<usize>();
            if voxel.paint.is_empty()
                && let Some(colour) = self.colour(|| weights)
            {
                voxel.paint.add(colour, self.mesh.kind, 1);
            }
        }
    }
}

/// Of the square or the sub-cell at `index`.
#[inline]
fn middle(index: usize) -> f64 {
    f64::from(index as i32) + 0.5
}

/// The rays of a cell at which its colour is taken, at every depth: a rotated grid of four.
const fn sampled(u: usize, v: usize, w: usize) -> Mask {
    let rays = 1 << STRIDES[u]
        | 1 << (3 * STRIDES[u] + STRIDES[v])
        | 1 << (2 * STRIDES[v])
        | 1 << (2 * STRIDES[u] + 3 * STRIDES[v]);
    rays | rays << STRIDES[w] | rays << (2 * STRIDES[w]) | rays << (3 * STRIDES[w])
}

impl View {
    /// `None` if the triangle is seen edge on, or lies between two rows or columns.
    #[inline]
    fn new(mut corners: [DVec2; 3], depths: [f64; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let area = (b - a).perp_dot(c - a);
        // All rays lie on multiples of a half.
        let [low, high] =
            [a.min(b).min(c), a.max(b).max(c)].map(|bound| [(2.0 * bound.x) as i32, (2.0 * bound.y) as i32]);
        if area.abs() < 1e-9 || low[0] == high[0] || low[1] == high[1] {
            return None;
        }
        let weights = [-(c - a).perp() / area, (b - a).perp() / area];
        let gradient = weights[0] * (depths[1] - depths[0]) + weights[1] * (depths[2] - depths[0]);
        for [one, other] in [[0, 1], [1, 2], [0, 1]] {
            if corners[one].y > corners[other].y {
                corners.swap(one, other);
            }
        }
        Some(Self { sorted: corners, first: a, depth: (depths[0], gradient), weights })
    }

    #[inline]
    fn depth(&self, ray: DVec2) -> f64 {
        self.depth.0 + self.depth.1.dot(ray - self.first)
    }

    #[inline]
    fn weights(&self, ray: DVec2) -> Vec3 {
        let [second, third] = self.weights.map(|gradient| gradient.dot(ray - self.first) as f32);
        Vec3::new(1.0 - second - third, second, third)
    }

    /// Gives each cell, by its column and row, and those of its rays that meet the triangle, in its nearest layer.
    #[inline]
    fn tiles<const U: usize, const V: usize>(&self, limits: [usize; 2], mut visit: impl FnMut([usize; 2], Mask)) {
        let row: Mask = (0..SIDE).map(|column| 1 << (column * STRIDES[U])).sum();
        let before = |column: usize, cell: usize| {
            let count = column.saturating_sub(cell * SIDE).min(SIDE);
            row & Mask::MAX.checked_shr((64 - count * STRIDES[U]) as u32).unwrap_or(0)
        };
        let mut finish = |v: usize, band: [Range<usize>; SIDE]| {
            let rows = || band.iter().filter(|columns| !columns.is_empty());
            let start = rows().map(|columns| columns.start).min().unwrap_or(0);
            let end = rows().map(|columns| columns.end).max().unwrap_or(0);
            let whole = band.iter().fold(0..usize::MAX, |all, own| all.start.max(own.start)..all.end.min(own.end));
            for u in start / SIDE..end.div_ceil(SIDE) {
                let rays =
                    |index: usize| (before(band[index].end, u) & !before(band[index].start, u)) << (index * STRIDES[V]);
                if whole.start <= u * SIDE && (u + 1) * SIDE <= whole.end {
                    visit([u, v], (0..SIDE).map(|index| row << (index * STRIDES[V])).sum());
                } else if let rays @ 1.. = (0..SIDE).map(rays).sum() {
                    visit([u, v], rays);
                }
            }
        };
        // The rows of rays in one row of cells.
        let mut band: [Range<usize>; SIDE] = Default::default();
        let mut current = None;
        self.scan(1.0, limits.map(|side| side * SIDE), |v, columns| {
            if let Some(last) = current.replace(v / SIDE).filter(|&last| last != v / SIDE) {
                finish(last, std::mem::take(&mut band));
            }
            band[v % SIDE] = columns;
        });
        if let Some(last) = current {
            finish(last, band);
        }
    }

    /// Gives each row and the columns of its rays that meet the triangle. Rays are `spacing` apart, in the middles of
    /// their squares. Triangles that share an edge find it in the same place, so no ray passes between them.
    #[inline]
    fn scan(&self, spacing: f64, [columns, rows]: [usize; 2], mut visit: impl FnMut(usize, Range<usize>)) {
        let [low, middle, high] = self.sorted.map(|corner| corner / spacing);
        let first_after = |at: f64, limit: usize| ((at + 0.5) as u32 as usize).min(limit);
        let [start, turn, end] = [low, middle, high].map(|corner| first_after(corner.y, rows));
        if start == end {
            return;
        }
        let edge = |from: DVec2, to: DVec2| {
            let slope = (to.x - from.x) / (to.y - from.y);
            move |v: f64| from.x + slope * (v - from.y)
        };
        let long = edge(low, high);
        for (rows, short) in [(start..turn, edge(low, middle)), (turn..end, edge(middle, high))] {
            for row in rows {
                let v = self::middle(row);
                let [one, other] = [long(v), short(v)].map(|at| first_after(at, columns));
                if one != other {
                    visit(row, one.min(other)..one.max(other));
                }
            }
        }
    }
}
