//! Points spread over a building's surfaces.

use glam::{DVec3, Vec3};

use crate::material::Srgba;
use crate::model::{Aabb, Mesh, Object, SurfaceKind};

/// The meshes of one building.
pub struct BuildingMeshes<'a> {
    /// All but its ground and its plants.
    pub meshes: Vec<&'a Mesh>,
    /// What the survey says is ground.
    pub ground: Vec<&'a Mesh>,
    /// Whether the survey says that all the meshes are of a building.
    pub is_classified: bool,
    /// What is added to each position.
    pub shift: DVec3,
}

pub struct SurfacePoint<'a> {
    pub at: Vec3,
    pub mesh: &'a Mesh,
    triangle: [u32; 3],
    weights: Vec3,
}

impl SurfacePoint<'_> {
    pub fn colour(&self) -> Option<Srgba> {
        self.mesh.colour_at(self.triangle, self.weights)
    }
}

impl<'a> BuildingMeshes<'a> {
    pub fn of(objects: &'a [Object]) -> Self {
        let all = objects.iter().flat_map(|object| &object.meshes).filter(|mesh| mesh.kind != SurfaceKind::Vegetation);
        let (ground, mut meshes): (Vec<_>, Vec<_>) = all.partition(|mesh| mesh.kind == SurfaceKind::Ground);
        // Where a survey has marked its buildings, what it left unmarked is trees, cars and lamps.
        if meshes.iter().any(|mesh| mesh.kind == SurfaceKind::Building && mesh.triangles.is_empty()) {
            meshes.retain(|mesh| mesh.kind != SurfaceKind::Unknown);
        }
        let is_classified = meshes.iter().all(|mesh| mesh.kind != SurfaceKind::Unknown);
        Self { meshes, ground, is_classified, shift: DVec3::ZERO }
    }

    /// Before the shift.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.meshes.iter().flat_map(|mesh| mesh.positions.iter().copied()))
    }

    pub fn is_cloud(&self) -> bool {
        self.meshes.iter().any(|mesh| mesh.triangles.is_empty())
    }

    /// Visits each loose point, and points no further than `spacing` apart on each triangle.
    pub fn sample(&self, spacing: f32, mut visit: impl FnMut(SurfacePoint<'a>)) {
        for &mesh in &self.meshes {
            for (index, &at) in (0..).zip(mesh.points()) {
                visit(SurfacePoint { at: (at + self.shift).as_vec3(), mesh, triangle: [index; 3], weights: Vec3::X });
            }
            for &triangle in &mesh.triangles {
                let corners = mesh.corners(triangle).map(|corner| (corner + self.shift).as_vec3());
                spread(corners, spacing, |weights| {
                    let at = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
                    visit(SurfacePoint { at, mesh, triangle, weights });
                });
            }
        }
    }
}

/// Gives barycentric weights in rows along the longest side, so that a sliver costs no more than its length.
fn spread(corners: [Vec3; 3], spacing: f32, mut visit: impl FnMut(Vec3)) {
    let opposite = [0, 1, 2].map(|corner| corners[(corner + 1) % 3].distance_squared(corners[(corner + 2) % 3]));
    let apex = if opposite[0] >= opposite[1].max(opposite[2]) { 0 } else { 1 + usize::from(opposite[2] > opposite[1]) };
    let length = opposite[apex].sqrt();
    if length <= spacing {
        return visit(Vec3::splat(1.0 / 3.0));
    }
    let height = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() / length;
    let rows = (height / spacing).ceil().max(1.0);
    for row in 0..rows as u32 {
        let up = (row as f32 + 0.5) / rows;
        let count = ((1.0 - up) * length / spacing).ceil();
        for step in 0..count as u32 {
            let along = (1.0 - up) * (step as f32 + 0.5) / count;
            let mut weights = [up; 3];
            weights[(apex + 1) % 3] = along;
            weights[(apex + 2) % 3] = 1.0 - up - along;
            visit(weights.into());
        }
    }
}
