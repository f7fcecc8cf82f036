//! One glTF primitive as a mesh: triangles, strips, fans or points. Lines have no surface, and are left out.

use glam::{DVec3, Vec2};
use gltf::json::Root;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::draco::Compressed;
use super::materials::{Shading, Shadings};
use super::{accessor_at, entry};
use crate::error::ModelFault;
use crate::material::from_linear;
use crate::model::Mesh;

/// What a primitive says that it holds.
#[derive(Default)]
pub struct Cost {
    pub triangles: u64,
    pub points: u64,
}

impl Cost {
    pub fn of(root: &Root, primitive: &Primitive) -> Result<Self, ModelFault> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(Self::default());
        };
        let vertices = accessor_at(root, positions)?.count.0;
        let corners =
            primitive.indices.map_or(Ok(vertices), |index| accessor_at(root, index).map(|own| own.count.0))?;
        let points = vertices.min(corners);
        Ok(match primitive.mode {
            Valid(Mode::Triangles) => Self { triangles: corners / 3, points },
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => Self { triangles: corners, points },
            Valid(Mode::Points) => Self { triangles: 0, points: corners },
            _ => Self::default(),
        })
    }
}

/// The first three components of a vertex's attribute.
pub type Attribute<'a> = Box<dyn Fn(usize) -> [f64; 3] + 'a>;

pub fn read(
    root: &Root,
    buffers: &Buffers,
    primitive: &Primitive,
    shadings: &mut Shadings,
) -> Result<Option<Mesh>, ModelFault> {
    let Valid(mode @ (Mode::Points | Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode
    else {
        return Ok(None);
    };
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
    let compressed = Compressed::read(root, buffers, primitive)?;
    let count = compressed.as_ref().map_or(accessor_at(root, positions)?.count.0 as usize, Compressed::vertex_count);
    let (mode, mut corners) = match (&compressed, primitive.indices) {
        (Some(compressed), _) => (Mode::Triangles, compressed.corners()),
        (None, Some(index)) => {
            let indices = Accessor::new(root, buffers, index.value())?;
            (mode, (0..indices.count).map(|corner| indices.get::<1>(corner)[0] as u32).collect())
        }
        (None, None) => (mode, (0..count as u32).collect::<Vec<_>>()),
    };
    if corners.iter().any(|&vertex| vertex as usize >= count) {
        return Err(ModelFault::VertexIndex);
    }
    let vertices = match mode {
        Mode::Points => std::mem::take(&mut corners),
        _ if corners.len() < 3 => return Ok(None),
        _ => used_vertices(&mut corners, count),
    };

    let material = primitive.material.map(|index| entry(&root.materials, index.value(), "material")).transpose()?;
    let shading = material.map(|material| shadings.read(root, buffers, material)).transpose()?;
    let Shading { material, kind, uv_set, uv_transform } = shading.unwrap_or_default();
    let attribute = |semantic: Semantic| -> Result<Option<Attribute>, ModelFault> {
        let Some(&index) = primitive.attributes.get(&Valid(semantic.clone())) else { return Ok(None) };
        if let Some(values) =
            compressed.as_ref().and_then(|own| own.attribute(&semantic, root.accessors.get(index.value())?))
        {
            return Ok(Some(values));
        }
        let accessor = Accessor::new(root, buffers, index.value())?;
        Ok(Some(Box::new(move |vertex| accessor.get(vertex))))
    };
    let uvs = if material.texture.is_some() { attribute(Semantic::TexCoords(uv_set))? } else { None };
    Ok(Some(Mesh {
        positions: gather(attribute(Semantic::Positions)?, &vertices, DVec3::from_array),
        triangles: triangles(mode, corners),
        colours: gather(attribute(Semantic::Colors(0))?, &vertices, from_linear),
        uvs: gather(uvs, &vertices, |[u, v, _]| uv_transform.transform_point2(Vec2::new(u as f32, v as f32))),
        material,
        kind,
    }))
}

fn gather<T>(attribute: Option<Attribute>, vertices: &[u32], convert: impl Fn([f64; 3]) -> T) -> Vec<T> {
    attribute.map_or(Vec::new(), |values| vertices.iter().map(|&vertex| convert(values(vertex as usize))).collect())
}

/// Those of `count` vertices to read, by which `corners` then count. Many primitives may share one long list.
fn used_vertices(corners: &mut [u32], count: usize) -> Vec<u32> {
    if count <= corners.len() {
        return (0..count as u32).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    corners.iter_mut().for_each(|vertex| *vertex = used.partition_point(|other| other < vertex) as u32);
    used
}

fn triangles(mode: Mode, corners: Vec<u32>) -> Vec<[u32; 3]> {
    let runs = corners.windows(3);
    match mode {
        Mode::TriangleStrip => {
            runs.zip(0..).map(|(run, index)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [corners[0], run[1], run[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}
