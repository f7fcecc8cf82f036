//! Sharing out one list of vertices among meshes, for formats whose faces choose a position and a texel apart.

use glam::{DVec3, Vec2};

use super::Triangulator;
use crate::error::ModelFault;
use crate::limit;
use crate::material::Srgba;
use crate::model::Mesh;

/// A corner of a face.
#[derive(Clone, Copy)]
pub struct FaceCorner {
    pub vertex: usize,
    pub uv: Option<Vec2>,
    /// In place of the vertex's own.
    pub colour: Option<Srgba>,
}

#[derive(Default)]
pub struct VertexPool {
    positions: Vec<DVec3>,
    /// One for each position, or none.
    colours: Vec<Srgba>,
    /// For each position, the mesh that it was last copied to, and its index there. Neighbouring faces come together
    /// in a file, so this finds nearly all that a map of every copy would.
    copies: Vec<Option<Copied>>,
    triangles: usize,
    triangulator: Triangulator,
    face: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Copied {
    mesh: u32,
    index: u32,
}

const WHITE: Srgba = [u8::MAX; 4];

impl VertexPool {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn has_faces(&self) -> bool {
        self.triangles > 0
    }

    /// How many vertices are in no face.
    pub fn unused(&self) -> usize {
        self.len() - self.copies.iter().flatten().count()
    }

    pub fn push(&mut self, position: DVec3, colour: Option<Srgba>) -> Result<(), ModelFault> {
        if !position.is_finite() {
            return Err(ModelFault::NotFinite);
        }
        limit::check(limit::POINTS, self.len() + 1)?;
        extend(&mut self.colours, self.positions.len(), colour, WHITE);
        self.positions.push(position);
        Ok(())
    }

    /// Adds a face to `meshes[mesh]`.
    pub fn add_face(&mut self, meshes: &mut [Mesh], mesh: usize, corners: &[FaceCorner]) -> Result<(), ModelFault> {
        limit::check(limit::FACE_CORNERS, corners.len())?;
        if corners.len() < 3 {
            return Ok(());
        }
        self.triangles += corners.len() - 2;
        limit::check(limit::TRIANGLES, self.triangles)?;
        self.copies.resize(self.positions.len(), None);
        self.face.clear();
        let target = &mut meshes[mesh];
        for corner in corners {
            let copy = self.copies.get_mut(corner.vertex).ok_or(ModelFault::VertexIndex)?;
            let colour = corner.colour.or(self.colours.get(corner.vertex).copied());
            let is_same = |copy: &Copied| {
                let index = copy.index as usize;
                copy.mesh == mesh as u32
                    && corner.uv.is_none_or(|uv| target.uvs.get(index) == Some(&uv))
                    && colour.is_none_or(|colour| target.colours.get(index) == Some(&colour))
            };
            let found = copy.filter(is_same).unwrap_or_else(|| {
                let index = target.positions.len();
                extend(&mut target.uvs, index, corner.uv, Vec2::ZERO);
                extend(&mut target.colours, index, colour, WHITE);
                target.positions.push(self.positions[corner.vertex]);
                Copied { mesh: mesh as u32, index: index as u32 }
            });
            *copy = Some(found);
            self.face.push(found.index);
        }
        let before = target.triangles.len();
        self.triangulator.add(&target.positions, &self.face, &[], &mut target.triangles);
        // A mesh without triangles would be taken for points.
        if target.triangles.len() == before {
            target.triangles.push([self.face[0], self.face[1], self.face[2]]);
        }
        Ok(())
    }

    pub fn into_points(self) -> Mesh {
        Mesh { positions: self.positions, colours: self.colours, ..Mesh::default() }
    }
}

/// Gives vertex `index` its `value`, in a list that stays empty until some vertex has one.
fn extend<T: Copy>(values: &mut Vec<T>, index: usize, value: Option<T>, blank: T) {
    if value.is_some() || !values.is_empty() {
        values.resize(index, blank);
        values.push(value.unwrap_or(blank));
    }
}
