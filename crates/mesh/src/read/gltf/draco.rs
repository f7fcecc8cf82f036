//! Primitives that are compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{self, Root};
use serde_json::Value;

use super::accessor::full_scale;
use super::buffers::Buffers;
use super::primitive::{Attribute, Cost};
use crate::error::ModelFault;

pub struct Compressed<'a> {
    mesh: draco_core::Mesh,
    /// The id in `mesh` of each of the primitive's attributes.
    ids: &'a Value,
}

impl<'a> Compressed<'a> {
    /// `None` if the primitive is not compressed.
    pub fn read(root: &Root, buffers: &Buffers, primitive: &'a Primitive) -> Result<Option<Self>, ModelFault> {
        let extension = primitive.extensions.as_ref().and_then(|own| own.others.get("KHR_draco_mesh_compression"));
        let Some(extension) = extension else { return Ok(None) };
        let view =
            extension["bufferView"].as_u64().ok_or_else(|| ModelFault::malformed("its Draco data is missing"))?;
        // The accessors' counts have been held to the limits, so the stream is held to them.
        let faces = Cost::of(root, primitive)?.triangles;
        let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(3 * faces);
        let mut stream = DecoderBuffer::new(buffers.view(view as usize)?.0).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut stream, &mut mesh);
        outcome.map_err(|cause| ModelFault::Malformed(format!("its Draco data cannot be decoded ({cause})")))?;
        Ok(Some(Self { mesh, ids: &extension["attributes"] }))
    }

    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    /// Three for each triangle.
    pub fn corners(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|vertex| vertex.0).collect()
    }

    pub fn attribute(&self, semantic: &Semantic, accessor: &json::Accessor) -> Option<Attribute<'static>> {
        let id = self.ids[semantic.to_string()].as_u64()?;
        let values = self.mesh.attribute_by_unique_id(id as u32)?.read_f32s(self.vertex_count(), 3);
        let full = full_scale(accessor).unwrap_or(1.0);
        Some(Box::new(move |vertex| [0, 1, 2].map(|axis| f64::from(values[3 * vertex + axis]) / full)))
    }
}
