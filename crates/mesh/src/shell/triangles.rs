//! Marking where triangles cross the rows of sub-cells, along all three axes.
//!
//! No path between the centres of sub-cells can then pass through a surface unseen. The same is noted for the centres
//! of whole cells.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::mask::{SIDE, STRIDES, Side};
use super::painting::plain_colour;
use super::voxels::Voxels;
use crate::error::ModelFault;
use crate::limit;
use crate::material::Srgba;
use crate::model::{Mesh, Model};

/// How many triangles are marked between two reports.
const BATCH: usize = 1 << 14;
/// For each row of sub-cells, the column at which the colour is taken: a rotated grid.
const SAMPLED: [usize; SIDE] = [1, 3, 0, 2];

pub fn mark(
    voxels: &mut Voxels,
    model: &Model,
    to_grid: impl Fn(DVec3) -> DVec3,
    report: impl Fn(f32),
) -> Result<(), ModelFault> {
    let area = |[a, b, c]: [DVec3; 3]| ((b - a).cross(c - a).length() + (b - a).length() + (c - a).length()) / 2.0;
    let areas = model.meshes().flat_map(|mesh| mesh.triangles.iter().map(move |&own| area(mesh.corners(own))));
    limit::check(limit::SHELL_AREA, areas.sum::<f64>() as u64).map_err(ModelFault::at_this_size)?;

    let total = model.triangle_count();
    let mut done = 0;
    for mesh in model.meshes() {
        let is_plain = mesh.colours.is_empty() && (mesh.uvs.is_empty() || mesh.material.texture.is_none());
        let plain = is_plain.then(|| mesh.material.colour.unwrap_or(plain_colour(mesh.kind)));
        for &vertices in &mesh.triangles {
            let corners = mesh.corners(vertices).map(|corner| to_grid(corner) * SIDE as f64);
            Triangle { mesh, vertices, corners, plain }.mark(voxels);
            limit::check(limit::SHELL_SURFACE, voxels.len()).map_err(ModelFault::at_this_size)?;
            done += 1;
            if done % BATCH == 0 {
                report(done as f32 / total as f32);
            }
        }
    }
    Ok(())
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

        view.scan(1.0, limits.map(|side| side * SIDE), |v, columns| {
            let ray = |u: usize| DVec2::new(u as f64 + 0.5, v as f64 + 0.5);
            let start = view.depth(ray(0));
            let depth = |u: usize| ((start + view.depth.1.x * u as i32 as f64) as u32 as usize).min(deepest);
            let mut u = columns.start;
            while u < columns.end {
                // One run of sub-cells in one cell.
                let (first, cell) = (u, depth(u) / SIDE);
                let end = columns.end.min((u / SIDE + 1) * SIDE);
                let mut run = 0;
                while u < end && depth(u) / SIDE == cell {
                    let is_there = !has_cutouts || self.colour(|| view.weights(ray(u))).is_some();
                    run |= u64::from(is_there) << (u % SIDE * STRIDES[U] + depth(u) % SIDE * STRIDES[W]);
                    u += 1;
                }
                if run != 0 {
                    let voxel = voxels.touch(position(first / SIDE, v / SIDE, cell));
                    voxel.surface |= run << (v % SIDE * STRIDES[V]);
                    let sampled = first / SIDE * SIDE + SAMPLED[v % SIDE];
                    if ((first..u).contains(&sampled) || voxel.paint.is_empty())
                        && let Some(colour) = self.colour(|| view.weights(ray(sampled.clamp(first, u - 1))))
                    {
                        voxel.paint.add(colour, self.mesh.kind);
                    }
                }
            }
        });

        view.scan(SIDE as f64, limits, |v, columns| {
            for u in columns {
                let ray = DVec2::new(u as f64 + 0.5, v as f64 + 0.5) * SIDE as f64;
                let depth = (view.depth(ray) as usize).min(deepest);
                if has_cutouts && self.colour(|| view.weights(ray)).is_none() {
                    continue;
                }
                let voxel = voxels.touch(position(u, v, depth / SIDE));
                voxel.crossed |= Side::new(W, depth % SIDE >= SIDE / 2).bit();
                if voxel.paint.is_empty()
                    && let Some(colour) = self.colour(|| view.weights(ray))
                {
                    voxel.paint.add(colour, self.mesh.kind);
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
                voxel.paint.add(colour, self.mesh.kind);
            }
        }
    }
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
                let v = row as f64 + 0.5;
                let [one, other] = [long(v), short(v)].map(|at| first_after(at, columns));
                if one != other {
                    visit(row, one.min(other)..one.max(other));
                }
            }
        }
    }
}
