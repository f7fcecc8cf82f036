//! From the surfaces of a city object to meshes.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec3, Vec2};

use super::document::{Appearance, Geometry, Nested, ThemeValues};
use crate::error::ModelFault;
use crate::limit;
use crate::material::TextureMap;
use crate::model::{Mesh, SurfaceKind};
use crate::read::{TextureCache, Triangulator, folder};

/// What one document's geometries refer to.
pub struct Context<'a> {
    pub vertices: &'a [DVec3],
    pub appearance: &'a Appearance,
}

pub struct MeshBuilder<'a> {
    folder: Option<&'a Path>,
    pub textures: TextureCache,
    triangulator: Triangulator,
    /// By their kind, their material and their texture.
    meshes: BTreeMap<(SurfaceKind, Option<usize>, Option<usize>), Mesh>,
    corner_count: usize,
}

/// A geometry's boundaries, and the lists that run beside them.
#[derive(Clone, Copy)]
struct Branch<'a> {
    boundaries: &'a Nested,
    semantics: &'a Nested,
    material: &'a Nested,
    texture: &'a Nested,
}

impl<'a> Branch<'a> {
    fn item(self, place: usize) -> Self {
        let [boundaries, semantics, material, texture] =
            [self.boundaries, self.semantics, self.material, self.texture].map(|list| list.item(place));
        Self { boundaries, semantics, material, texture }
    }

    fn surfaces(self, depth: usize) -> Vec<Self> {
        let items = (0..self.boundaries.items().len()).map(|place| self.item(place));
        if depth == 1 { items.collect() } else { items.flat_map(|item| item.surfaces(depth - 1)).collect() }
    }
}

fn first_theme(themes: &Option<BTreeMap<String, ThemeValues>>) -> &Nested {
    themes.iter().flat_map(BTreeMap::values).next().map_or(&Nested::Null, |theme| &theme.values)
}

impl<'a> MeshBuilder<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self {
            folder,
            textures: TextureCache::default(),
            triangulator: Triangulator::default(),
            meshes: BTreeMap::new(),
            corner_count: 0,
        }
    }

    pub fn add(&mut self, geometry: &Geometry, context: &Context) -> Result<(), ModelFault> {
        let semantics = geometry.semantics.as_ref();
        let root = Branch {
            boundaries: &geometry.boundaries,
            semantics: semantics.map_or(&Nested::Null, |semantics| &semantics.values),
            material: first_theme(&geometry.material),
            texture: first_theme(&geometry.texture),
        };
        for surface in geometry.depth().map_or(Vec::new(), |depth| root.surfaces(depth)) {
            let label =
                semantics.zip(surface.semantics.index()).and_then(|(all, index)| all.surfaces.get(index)?.as_ref());
            self.add_surface(surface, kind_of(label.map_or("", |label| &label.kind)), context)?;
        }
        Ok(())
    }

    fn add_surface(&mut self, surface: Branch, kind: SurfaceKind, context: &Context) -> Result<(), ModelFault> {
        // Each ring's texture list has the texture, and then a place on it for each corner.
        let texture = surface.texture.item(0).item(0).index();
        let mesh = self.meshes.entry((kind, surface.material.index(), texture)).or_default();
        let start = mesh.positions.len() as u32;
        let mut holes = Vec::new();
        for (number, ring) in surface.boundaries.items().iter().enumerate().filter(|(_, ring)| ring.items().len() >= 3)
        {
            holes.extend(Some(mesh.positions.len() as u32 - start).filter(|&corners| corners > 0));
            for (corner, vertex) in ring.items().iter().enumerate() {
                mesh.positions.push(
                    *vertex.index().and_then(|index| context.vertices.get(index)).ok_or(ModelFault::VertexIndex)?,
                );
                let uv = surface
                    .texture
                    .item(number)
                    .item(corner + 1)
                    .index()
                    .and_then(|index| context.appearance.uvs.get(index));
                mesh.uvs.extend(texture.map(|_| uv.map_or(Vec2::ZERO, |&[u, v]| Vec2::new(u, 1.0 - v))));
            }
        }
        let corners = Vec::from_iter(start..mesh.positions.len() as u32);
        self.corner_count += corners.len();
        limit::check(limit::FACE_CORNERS, corners.len())?;
        limit::check(limit::POINTS, self.corner_count)?;
        self.triangulator.add(&mesh.positions, &corners, &holes, &mut mesh.triangles);
        Ok(())
    }

    /// Those that were added since it was last called.
    pub fn finish(&mut self, context: &Context) -> Result<Vec<Mesh>, ModelFault> {
        let mut meshes = Vec::new();
        for ((kind, material, texture), mut mesh) in std::mem::take(&mut self.meshes) {
            if let Some(texture) = texture.and_then(|index| context.appearance.textures.get(index)) {
                let image = self.textures.get(&texture.image, || folder::read(self.folder, &texture.image))?;
                mesh.material.texture = image.map(TextureMap::repeating);
            }
            let diffuse = material.and_then(|index| context.appearance.materials.get(index)?.diffuse);
            let colour = diffuse
                .map(|[red, green, blue]| [red, green, blue, 1.0].map(|channel| (255.0 * channel).round() as u8));
            mesh.material.colour = colour.filter(|_| mesh.material.texture.is_none());
            meshes.extend((!mesh.triangles.is_empty()).then_some(Mesh { kind, ..mesh }));
        }
        Ok(meshes)
    }
}

fn kind_of(label: &str) -> SurfaceKind {
    match label {
        "WallSurface" => SurfaceKind::Wall,
        "RoofSurface" => SurfaceKind::Roof,
        "GroundSurface" => SurfaceKind::Floor,
        "Window" => SurfaceKind::Window,
        "Door" => SurfaceKind::Door,
        _ => SurfaceKind::Building,
    }
}
