//! What a 3-D file holds, whatever its format.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::error::ModelFault;
use crate::limit;
use crate::map::MapBuilding;
use crate::material::{MeshMaterial, Srgba, multiply};
use crate::read::ModelFormat;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub path: PathBuf,
    /// That of the file that it was read from.
    pub format: Option<ModelFormat>,
    pub objects: Vec<Object>,
    /// Whether each object is a building of its own, as in a city model or a map, and not a part of one thing.
    pub is_collection: bool,
    /// Where the format fixes it.
    pub up: Option<UpAxis>,
    /// Where the format has units.
    pub metres_per_unit: Option<f64>,
    /// The author and the licence, as the file gives them.
    pub credit: Option<String>,
    /// What was read all the same, such as a model without its texture.
    pub warnings: Vec<String>,
}

/// What `--select` chooses.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Empty where the format has none.
    pub id: String,
    pub name: Option<String>,
    /// What else it answers to: its name in English, and that of the college or the monastery that it stands in.
    pub aliases: Vec<String>,
    pub meshes: Vec<Mesh>,
    /// What a map says of it, from which its meshes were made.
    pub(crate) mapped: Option<MapBuilding>,
}

/// Triangles of one material, or loose points. Faces may be flipped, and surfaces open.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<DVec3>,
    /// Empty in a point cloud.
    pub triangles: Vec<[u32; 3]>,
    /// One for each position, or none.
    pub colours: Vec<Srgba>,
    /// One for each position, or none. 0,0 is the top left corner of the texture.
    pub uvs: Vec<Vec2>,
    pub material: MeshMaterial,
    pub kind: SurfaceKind,
}

/// What the file says a surface is: by the class of a LAS point, the semantics of a CityJSON face, or a clear material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SurfaceKind {
    #[default]
    Unknown,
    /// Terrain, roads and water.
    Ground,
    Vegetation,
    /// Any part of one.
    Building,
    Wall,
    Roof,
    /// The underside of a building.
    Floor,
    Window,
    Door,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpAxis {
    Y,
    Z,
}

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Model {
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> + Clone {
        self.objects.iter().flat_map(|object| &object.meshes)
    }

    pub fn meshes_mut(&mut self) -> impl Iterator<Item = &mut Mesh> {
        self.objects.iter_mut().flat_map(|object| &mut object.meshes)
    }

    /// The corners of each triangle.
    pub(crate) fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.meshes().flat_map(|mesh| mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)))
    }

    pub fn triangle_count(&self) -> usize {
        self.meshes().map(|mesh| mesh.triangles.len()).sum()
    }

    /// Of those that belong to no face.
    pub fn point_count(&self) -> usize {
        self.meshes().map(|mesh| mesh.points().len()).sum()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.meshes().flat_map(|mesh| mesh.positions.iter().copied()))
    }

    /// Checks what a reader made, and drops what is empty or unused, so that no later step has to.
    pub(crate) fn validated(mut self) -> Result<Self, ModelFault> {
        limit::check(limit::OBJECTS, self.objects.len())?;
        limit::check(limit::TRIANGLES, self.triangle_count())?;
        self.meshes_mut().try_for_each(Mesh::validate)?;
        self.objects.iter_mut().for_each(|object| object.meshes.retain(|mesh| !mesh.positions.is_empty()));
        self.objects.retain(|object| !object.meshes.is_empty());
        if self.objects.is_empty() { Err(ModelFault::NoGeometry) } else { Ok(self) }
    }
}

impl Object {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.meshes.iter().flat_map(|mesh| mesh.positions.iter().copied()))
    }
}

impl Mesh {
    /// Empty unless it is a point cloud.
    pub fn points(&self) -> &[DVec3] {
        if self.triangles.is_empty() { &self.positions } else { &[] }
    }

    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// At the barycentric `weights` of a triangle. `None` if the file gives it no colour.
    pub fn colour_at(&self, triangle: [u32; 3], weights: Vec3) -> Option<Srgba> {
        let [a, b, c] = triangle.map(|vertex| vertex as usize);
        let painted = (!self.colours.is_empty()).then(|| {
            let channels = |vertex: usize| Vec4::from(self.colours[vertex].map(f32::from));
            let blend = channels(a) * weights.x + channels(b) * weights.y + channels(c) * weights.z;
            blend.to_array().map(|channel| (channel + 0.5) as u8)
        });
        let texture = self.material.texture.as_ref().filter(|_| !self.uvs.is_empty());
        let texel =
            texture.map(|map| map.sample(self.uvs[a] * weights.x + self.uvs[b] * weights.y + self.uvs[c] * weights.z));
        let [red, green, blue, alpha] =
            [self.material.colour, painted, texel].into_iter().flatten().reduce(multiply)?;
        Some([red, green, blue, if self.material.has_cutouts { alpha } else { u8::MAX }])
    }

    /// Of a vertex or a loose point.
    pub fn colour_of(&self, point: usize) -> Option<Srgba> {
        self.colour_at([point as u32; 3], Vec3::X)
    }

    fn validate(&mut self) -> Result<(), ModelFault> {
        let count = self.positions.len();
        if self.colours.len() != count {
            self.colours.clear();
        }
        if self.uvs.len() != count {
            self.uvs.clear();
        }
        if !self.positions.iter().all(|position| position.is_finite()) {
            return Err(ModelFault::NotFinite);
        }
        let mut is_used = vec![self.triangles.is_empty(); count];
        for &vertex in self.triangles.as_flattened() {
            *is_used.get_mut(vertex as usize).ok_or(ModelFault::VertexIndex)? = true;
        }
        if is_used.contains(&false) {
            self.keep_vertices(&is_used);
        }
        Ok(())
    }

    /// A stray vertex would count in the model's bounds.
    pub(crate) fn keep_vertices(&mut self, is_kept: &[bool]) {
        fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            values.retain(|_| is_kept.next() == Some(&true));
            values.shrink_to_fit();
        }

        let kept_before =
            |count: &mut u32, &is_kept: &bool| Some(std::mem::replace(count, *count + u32::from(is_kept)));
        let renumbered: Vec<u32> = is_kept.iter().scan(0, kept_before).collect();
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = renumbered[*vertex as usize]);
        keep(&mut self.positions, is_kept);
        keep(&mut self.colours, is_kept);
        keep(&mut self.uvs, is_kept);
    }
}

impl Aabb {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub fn middle(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn extent(self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }
}

impl FromStr for UpAxis {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().trim_start_matches('+') {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err("the axis that points up is y or z"),
        }
    }
}

impl fmt::Display for UpAxis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Y { "y" } else { "z" })
    }
}
