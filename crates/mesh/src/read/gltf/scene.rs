//! Walking a glTF file's nodes to find where each mesh stands.

use glam::{DMat4, DQuat, DVec3};
use gltf::json::{self, Root};
use serde::Deserialize;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::{entry, json_fault};
use crate::error::ModelFault;
use crate::limit;

/// A node that has a mesh.
pub struct MeshNode<'a> {
    pub node: usize,
    /// After those of the groups that it is in, so that a group can be chosen by its name.
    pub name: Option<String>,
    pub mesh: &'a json::Mesh,
    /// One for each copy.
    pub transforms: Vec<DMat4>,
}

/// The schema holds these in `f32`, which would move a building at survey coordinates by a quarter of a metre.
#[derive(Deserialize)]
struct Poses {
    #[serde(default)]
    nodes: Vec<Pose>,
}

#[derive(Default, Deserialize)]
struct Pose {
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

struct Walk<'a, 'b> {
    root: &'a Root,
    buffers: &'b Buffers<'b>,
    poses: Vec<Pose>,
    is_visited: Vec<bool>,
    copies: usize,
    instances: Vec<MeshNode<'a>>,
}

/// Those of the default scene, or else of the first, or else of all nodes.
pub fn instances<'a>(root: &'a Root, json: &[u8], buffers: &Buffers) -> Result<Vec<MeshNode<'a>>, ModelFault> {
    let poses = serde_json::from_slice::<Poses>(json).map_err(|cause| json_fault(json, cause))?.nodes;
    let is_visited = vec![false; root.nodes.len()];
    let mut walk = Walk { root, buffers, poses, is_visited, copies: 0, instances: Vec::new() };
    let tops = match root.scene.map_or(root.scenes.first(), |scene| root.scenes.get(scene.value())) {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => parentless(root),
    };
    walk.visit_all(&tops, DMat4::IDENTITY, "", 1)?;
    Ok(walk.instances)
}

fn parentless(root: &Root) -> Vec<usize> {
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<_> = children.map(|child| child.value()).collect();
    (0..root.nodes.len()).filter(|node| !children.contains(node)).collect()
}

impl Walk<'_, '_> {
    fn visit_all(&mut self, siblings: &[usize], parent: DMat4, group: &str, depth: u64) -> Result<(), ModelFault> {
        for &index in siblings {
            limit::check(limit::DEPTH, depth)?;
            let node = entry(&self.root.nodes, index, "node")?;
            if std::mem::replace(&mut self.is_visited[index], true) {
                return Err(ModelFault::Malformed(format!("node {index} is in two places, or inside itself")));
            }
            let transform = parent * entry(&self.poses, index, "node")?.matrix();
            // The name of an only child tells nothing apart.
            let is_telling = siblings.len() > 1 || group.is_empty() && node.mesh.is_some();
            let names = [group, node.name.as_deref().filter(|_| is_telling).unwrap_or_default()];
            let name = Vec::from_iter(names.into_iter().filter(|name| !name.is_empty())).join("/");
            let name = limit::short_name(&name);
            if let Some(mesh) = node.mesh {
                let mesh = entry(&self.root.meshes, mesh.value(), "mesh")?;
                let transforms = self.copies(node)?.into_iter().map(|copy| transform * copy).collect();
                let name = Some(name.clone()).filter(|name| !name.is_empty());
                self.instances.push(MeshNode { node: index, name, mesh, transforms });
            }
            let children = Vec::from_iter(node.children.iter().flatten().map(|child| child.value()));
            self.visit_all(&children, transform, &name, depth + 1)?;
        }
        Ok(())
    }

    fn copies(&mut self, node: &json::Node) -> Result<Vec<DMat4>, ModelFault> {
        let instancing = node.extensions.as_ref().and_then(|own| own.others.get("EXT_mesh_gpu_instancing"));
        let [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map(|name| {
            let index = instancing?["attributes"][name].as_u64()?;
            Some(Accessor::new(self.root, self.buffers, index as usize))
        });
        let (translations, rotations, scales) =
            (translations.transpose()?, rotations.transpose()?, scales.transpose()?);
        let count = [&translations, &rotations, &scales].into_iter().flatten().map(|own| own.count).min().unwrap_or(1);
        self.copies = self.copies.saturating_add(count);
        limit::check(limit::OBJECTS, self.copies)?;
        let pose = |copy: usize| Pose {
            matrix: None,
            translation: translations.as_ref().map(|own| own.get(copy)),
            rotation: rotations.as_ref().map(|own| own.get(copy)),
            scale: scales.as_ref().map(|own| own.get(copy)),
        };
        Ok((0..count).map(|copy| pose(copy).matrix()).collect())
    }
}

impl Pose {
    fn matrix(&self) -> DMat4 {
        let rotation = self.rotation.map(DQuat::from_array).filter(|rotation| rotation.length() > 0.0);
        let composed = DMat4::from_scale_rotation_translation(
            self.scale.map_or(DVec3::ONE, DVec3::from_array),
            rotation.map_or(DQuat::IDENTITY, DQuat::normalize),
            self.translation.map_or(DVec3::ZERO, DVec3::from_array),
        );
        self.matrix.as_ref().map_or(composed, DMat4::from_cols_array)
    }
}
