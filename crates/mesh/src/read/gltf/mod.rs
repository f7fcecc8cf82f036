//! glTF 2.0 and GLB: the default scene at rest, with its instances, base colours and credit.
//!
//! The `gltf` crate supplies the container and the schema. Its own readers trust the file's indices and lengths, and
//! take no quantised positions, so the accessors are read here.

mod accessor;
mod buffers;
mod draco;
mod materials;
mod primitive;
mod scene;

use std::borrow::Cow;

use gltf::binary::{Error as GlbError, Glb};
use gltf::json::{Index, Root};
use serde_json::Value;

use self::buffers::Buffers;
use self::materials::Shadings;
use self::primitive::Cost;
use self::scene::MeshNode;
use super::{Input, credit, without_bom};
use crate::error::ModelFault;
use crate::limit;
use crate::model::{Mesh, Model, Object, UpAxis};

/// Without these a model's shape cannot be read. Other extensions only change how it is lit or textured.
const UNREAD_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const GLB_HEADER: usize = 12;

pub fn read(mut input: Input) -> Result<Model, ModelFault> {
    let bytes = input.bytes()?;
    let (json, binary) = unpack(&bytes)?;
    let root = Root::from_slice(&json).map_err(|cause| json_fault(&json, cause))?;
    if let Some(name) = root.extensions_required.iter().find(|name| UNREAD_EXTENSIONS.contains(&name.as_str())) {
        return Err(ModelFault::Unsupported {
            what: format!("compressed with {name}"),
            remedy: "Convert it with `gltf-transform copy FILE plain.glb`",
        });
    }
    let buffers = Buffers::new(&root, binary, input.folder);
    let instances = scene::instances(&root, &json, &buffers)?;

    check_counts(&root, &instances)?;
    let mut shadings = Shadings::default();
    let mut objects = Vec::new();
    for MeshNode { node, name, mesh, transforms } in instances {
        let mut meshes = Vec::new();
        for primitive in &mesh.primitives {
            let Some(mut mesh) = primitive::read(&root, &buffers, primitive, &mut shadings)? else { continue };
            let Some((last, others)) = transforms.split_last() else { continue };
            let moved = |mesh: &mut Mesh, transform: &glam::DMat4| {
                mesh.positions
                    .iter_mut()
                    .for_each(|at| *at = transform.transform_vector3(*at) + transform.w_axis.truncate());
            };
            for transform in others {
                let mut copy = mesh.clone();
                moved(&mut copy, transform);
                meshes.push(copy);
            }
            moved(&mut mesh, last);
            meshes.push(mesh);
        }
        objects.push(Object { id: node.to_string(), name, meshes, ..Object::default() });
    }
    Ok(Model {
        objects,
        up: Some(UpAxis::Y),
        metres_per_unit: Some(1.0),
        credit: credit_of(&root),
        warnings: Vec::from_iter(shadings.warning()),
        ..Model::default()
    })
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON, and a GLB's own buffer.
fn unpack(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), ModelFault> {
    if !bytes.starts_with(b"glTF") {
        return Ok((without_bom(bytes).into(), None));
    }
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length) as usize);
    let stated = length.filter(|&length| length >= GLB_HEADER).and_then(|length| bytes.get(..length));
    match Glb::from_slice(stated.ok_or(ModelFault::Truncated)?) {
        Ok(Glb { json, bin, .. }) => Ok((json, bin)),
        Err(gltf::Error::Binary(GlbError::Version(1))) => Err(first_version()),
        Err(gltf::Error::Binary(GlbError::Io(_) | GlbError::ChunkLength { .. })) => Err(ModelFault::Truncated),
        Err(cause) => Err(ModelFault::malformed(cause)),
    }
}

fn json_fault(json: &[u8], cause: serde_json::Error) -> ModelFault {
    let is_first_version = || {
        let document = serde_json::from_slice::<Value>(json).unwrap_or_default();
        document["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1'))
    };
    match cause.to_string() {
        _ if cause.is_eof() => ModelFault::Truncated,
        text if text.starts_with("recursion limit") => ModelFault::Limit(limit::DEPTH),
        _ if cause.is_data() && json.len() < 1 << 24 && is_first_version() => first_version(),
        text => ModelFault::Malformed(super::folder::shown(&text)),
    }
}

fn first_version() -> ModelFault {
    ModelFault::Unsupported { what: "glTF 1.0".into(), remedy: "Convert it with `gltf-pipeline -i FILE -o new.glb`" }
}

/// Counts what the instances would come to before any is made.
fn check_counts(root: &Root, instances: &[MeshNode]) -> Result<(), ModelFault> {
    let (mut meshes, mut triangles, mut points) = (0, 0, 0);
    for instance in instances {
        let copies = instance.transforms.len().max(1) as u128;
        for primitive in &instance.mesh.primitives {
            let cost = Cost::of(root, primitive)?;
            meshes += copies;
            triangles += copies * u128::from(cost.triangles);
            points += copies * u128::from(cost.points);
            limit::check(limit::OBJECTS, meshes)?;
            limit::check(limit::TRIANGLES, triangles)?;
            limit::check(limit::POINTS, points)?;
        }
    }
    Ok(())
}

/// The copyright, and the title, author, licence and address that Sketchfab adds.
fn credit_of(root: &Root) -> Option<String> {
    let extras = root.asset.extras.as_ref().and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok());
    let extras = extras.unwrap_or_default();
    // The one address that is kept leads to the others.
    let field = |key: &str| extras[key].as_str().and_then(|text| text.split(" (http").next());
    let work = match (field("title"), field("author")) {
        (Some(title), Some(author)) => Some(format!("{title} by {author}")),
        (_, author) => author.map(String::from),
    };
    let parts = [work.as_deref(), root.asset.copyright.as_deref(), field("license"), field("source")];
    credit::joined(parts.into_iter().flatten())
}

/// The entry of `list` that `index` names.
fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, ModelFault> {
    list.get(index).ok_or_else(|| ModelFault::Malformed(format!("it refers to {what} {index}, which it lacks")))
}

fn accessor_at(root: &Root, index: Index<gltf::json::Accessor>) -> Result<&gltf::json::Accessor, ModelFault> {
    entry(&root.accessors, index.value(), "accessor")
}
