//! The parts of CityJSON that Lancet reads. A CityJSONSeq file is several such documents, one to a line.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Deserialize)]
pub struct CityDocument {
    #[serde(rename = "type", default)]
    pub kind: String,
    #[serde(rename = "CityObjects", default)]
    pub objects: BTreeMap<String, CityObject>,
    #[serde(default)]
    pub vertices: Vec<[f64; 3]>,
    pub transform: Option<VertexTransform>,
    #[serde(default)]
    pub metadata: Value,
    pub appearance: Option<Appearance>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct VertexTransform {
    pub scale: [f64; 3],
    pub translate: [f64; 3],
}

#[derive(Deserialize)]
pub struct CityObject {
    #[serde(rename = "type")]
    pub kind: String,
    pub attributes: Option<Attributes>,
    pub children: Option<Vec<String>>,
    pub geometry: Option<Vec<Geometry>>,
}

#[derive(Deserialize)]
pub struct Attributes {
    pub name: Option<Value>,
    #[serde(rename = "Name")]
    pub capitalised_name: Option<Value>,
}

#[derive(Deserialize)]
pub struct Geometry {
    #[serde(rename = "type")]
    pub kind: String,
    /// A number in version 1.0, and a string since.
    #[serde(default)]
    pub lod: Value,
    #[serde(default)]
    pub boundaries: Nested,
    pub semantics: Option<Semantics>,
    /// By theme.
    pub material: Option<BTreeMap<String, ThemeValues>>,
    pub texture: Option<BTreeMap<String, ThemeValues>>,
}

#[derive(Deserialize)]
pub struct Semantics {
    #[serde(default)]
    pub surfaces: Vec<Option<SemanticSurface>>,
    #[serde(default)]
    pub values: Nested,
}

#[derive(Deserialize)]
pub struct SemanticSurface {
    #[serde(rename = "type", default)]
    pub kind: String,
}

/// For all of a geometry's surfaces, or for each.
#[derive(Deserialize)]
pub struct ThemeValues {
    #[serde(default, alias = "value")]
    pub values: Nested,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Appearance {
    pub materials: Vec<CityMaterial>,
    pub textures: Vec<CityTexture>,
    #[serde(rename = "vertices-texture")]
    pub uvs: Vec<[f32; 2]>,
}

#[derive(Deserialize)]
pub struct CityMaterial {
    #[serde(rename = "diffuseColor")]
    pub diffuse: Option<[f32; 3]>,
}

#[derive(Deserialize)]
pub struct CityTexture {
    #[serde(default)]
    pub image: String,
}

/// Indices in lists of any depth.
#[derive(Default)]
pub enum Nested {
    #[default]
    Null,
    Index(usize),
    List(Box<[Nested]>),
}

impl Nested {
    pub fn index(&self) -> Option<usize> {
        if let Self::Index(index) = *self { Some(index) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// What is not a list stands for each of its items.
    pub fn item(&self, place: usize) -> &Self {
        if let Self::List(items) = self { items.get(place).unwrap_or(&Self::Null) } else { self }
    }
}

impl<'de> Deserialize<'de> for Nested {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NestedVisitor)
    }
}

struct NestedVisitor;

impl<'de> Visitor<'de> for NestedVisitor {
    type Value = Nested;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an index or a list of them")
    }

    fn visit_unit<E: Error>(self) -> Result<Nested, E> {
        Ok(Nested::Null)
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<Nested, E> {
        Ok(Nested::Index(index.try_into().unwrap_or(usize::MAX)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Nested, A::Error> {
        std::iter::from_fn(|| sequence.next_element().transpose()).collect::<Result<_, _>>().map(Nested::List)
    }
}

impl CityObject {
    pub fn name(&self) -> Option<String> {
        let attributes = self.attributes.as_ref()?;
        Some(attributes.name.as_ref().or(attributes.capitalised_name.as_ref())?.as_str()?.into())
    }
}

impl Geometry {
    pub fn level_of_detail(&self) -> f64 {
        self.lod.as_f64().or_else(|| self.lod.as_str()?.trim().parse().ok()).unwrap_or(0.0)
    }

    /// How many lists lie round each of its surfaces. `None` for points, lines and instances of templates.
    pub fn depth(&self) -> Option<usize> {
        match self.kind.as_str() {
            "MultiSurface" | "CompositeSurface" => Some(1),
            "Solid" => Some(2),
            "MultiSolid" | "CompositeSolid" => Some(3),
            _ => None,
        }
    }
}
