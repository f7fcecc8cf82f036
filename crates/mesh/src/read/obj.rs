//! Wavefront OBJ: faces or bare vertices, with vertex colours, groups and materials.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use glam::{DVec3, Vec2};

use super::lines::{Lines, decode, not_a_number, numbers, statement, words};
use super::vertices::{FaceCorner, VertexPool};
use super::{Input, credit, mtl};
use crate::error::ModelFault;
use crate::limit;
use crate::material::from_fractions;
use crate::model::{Mesh, Model, Object};
use crate::units::{FOOT, INCH};

/// How many of the comments before the first vertex are kept.
const COMMENTS: usize = 64;
/// With more of its vertices than one in so many unused, a file without a last line end is taken to be cut.
const UNUSED_IF_CUT: usize = 20;
/// In bytes, as in `f 1 2 3`.
const SHORTEST_STATEMENT: u64 = 8;
/// How many bytes at the end are looked at first.
const TAIL: u64 = 512;

/// What the statements so far say of the next face.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Group {
    object: String,
    name: String,
    material: String,
}

#[derive(Default)]
struct Parser {
    vertices: VertexPool,
    uvs: Vec<Vec2>,
    group: Group,
    /// That of `group`, once it has a face.
    mesh: Option<usize>,
    mesh_of_group: HashMap<Group, usize>,
    meshes: Vec<Mesh>,
    libraries: Vec<String>,
    comments: Vec<String>,
    corners: Vec<FaceCorner>,
}

pub fn read(mut input: Input) -> Result<Model, ModelFault> {
    let ending = Ending::of(&mut input)?;
    if ending == Ending::Cut {
        return Err(ModelFault::Truncated);
    }
    if input.length > SHORTEST_STATEMENT * limit::TRIANGLES.most {
        check_counts(&mut input)?;
    }
    let mut parser = Parser::default();
    let mut lines = Lines::new(&mut input);
    let mut continued = String::new();
    let mut is_ended = true;
    while let Some(line) = lines.next()? {
        is_ended = line.is_ended;
        let text = line.text.trim_ascii();
        let outcome = match text.strip_suffix('\\').filter(|_| !text.starts_with('#')) {
            Some(start) => {
                continued.extend([start, " "]);
                limit::check(limit::LINE_BYTES, continued.len())
            }
            None if continued.is_empty() => parser.take(text),
            None => parser.take(&(std::mem::take(&mut continued) + text)),
        };
        outcome.map_err(|fault| line.blame(fault))?;
    }
    let unused = parser.vertices.unused();
    let is_mesh = parser.vertices.has_faces();
    let is_unfinished = match ending {
        // Points come last only in a cloud, and that has no use for materials.
        Ending::Vertex => unused > 0 && (is_mesh || !parser.libraries.is_empty()),
        _ => is_mesh && !is_ended && unused * UNUSED_IF_CUT > parser.vertices.len(),
    };
    if is_unfinished {
        return Err(ModelFault::Unfinished(unused));
    }
    parser.finish(&input)
}

impl Parser {
    fn take(&mut self, text: &str) -> Result<(), ModelFault> {
        match statement(text) {
            ("v" | "V", rest) => self.vertex(rest)?,
            ("f" | "F", rest) => self.face(rest)?,
            ("vt" | "VT", rest) => {
                let ([u, v], _) = numbers(rest)?;
                limit::check(limit::CORNERS, self.uvs.len() + 1)?;
                self.uvs.push(Vec2::new(u as f32, 1.0 - v as f32));
            }
            ("vn", _) => {}
            (word, rest) => {
                match word.to_ascii_lowercase().as_str() {
                    "o" => (self.group.object, self.group.name) = (limit::short_name(rest), String::new()),
                    "g" => self.group.name = limit::short_name(rest),
                    "usemtl" => self.group.material = limit::short_name(rest),
                    "mtllib" if !self.libraries.iter().any(|known| known == rest) => {
                        limit::check(limit::MATERIAL_FILES, self.libraries.len() + 1)?;
                        self.libraries.push(rest.into());
                    }
                    _ if word.starts_with('#') && self.vertices.len() == 0 && self.comments.len() < COMMENTS => {
                        self.comments.push(text.trim_start_matches('#').into());
                    }
                    _ => return Ok(()),
                }
                self.mesh = None;
            }
        }
        Ok(())
    }

    fn vertex(&mut self, text: &str) -> Result<(), ModelFault> {
        let ([x, y, z, colour @ ..], count) = numbers::<6>(text)?;
        if count < 3 {
            return Err(ModelFault::malformed("a vertex has fewer than three coordinates"));
        }
        let is_in_bytes = colour.iter().any(|&channel| channel > 1.5);
        let colour = from_fractions(colour.map(|channel| if is_in_bytes { channel / 255.0 } else { channel }));
        self.vertices.push(DVec3::new(x, y, z), (count == 6).then_some(colour))
    }

    fn face(&mut self, text: &str) -> Result<(), ModelFault> {
        self.corners.clear();
        for word in words(text) {
            let mut indices = word.split('/');
            let vertex = index(indices.next().unwrap_or_default(), self.vertices.len())?;
            // Exporters that leave out the texels often keep the faces' references to them.
            let uv = indices.next().filter(|text| !text.is_empty() && !self.uvs.is_empty());
            let uv = uv.map(|text| index(text, self.uvs.len())).transpose()?.map(|index| self.uvs[index]);
            self.corners.push(FaceCorner { vertex, uv, colour: None });
        }
        let mesh = match self.mesh {
            Some(mesh) => mesh,
            None => self.begin_mesh()?,
        };
        self.vertices.add_face(&mut self.meshes, mesh, &self.corners)
    }

    fn begin_mesh(&mut self) -> Result<usize, ModelFault> {
        let mesh = *self.mesh_of_group.entry(self.group.clone()).or_insert(self.meshes.len());
        if mesh == self.meshes.len() {
            limit::check(limit::OBJECTS, mesh + 1)?;
            self.meshes.push(Mesh::default());
        }
        Ok(*self.mesh.insert(mesh))
    }

    fn finish(self, input: &Input) -> Result<Model, ModelFault> {
        let comments = || self.comments.iter().map(String::as_str);
        let mut model = Model {
            credit: credit::in_comments(comments()),
            metres_per_unit: comments().find_map(stated_unit),
            ..Model::default()
        };
        if !self.vertices.has_faces() {
            // Texels are of no use without the faces that should have followed.
            if !self.uvs.is_empty() {
                return Err(ModelFault::Truncated);
            }
            model.warnings.push("it has no faces, so its vertices are read as points".into());
            model.objects.push(Object { meshes: vec![self.vertices.into_points()], ..Object::default() });
            return Ok(model);
        }
        drop(self.vertices);

        let mut library = mtl::Library::read(input.folder, &self.libraries)?;
        let mut groups = Vec::from_iter(self.mesh_of_group);
        groups.sort_unstable_by_key(|&(_, mesh)| mesh);
        let mut object_of_name = HashMap::new();
        for ((Group { object: id, name, material }, _), mut mesh) in groups.into_iter().zip(self.meshes) {
            library.apply(&material, &mut mesh)?;
            let object = *object_of_name.entry((id, name)).or_insert_with_key(|(id, name)| {
                let name = Some(name.clone()).filter(|name| !name.is_empty());
                model.objects.push(Object { id: id.clone(), name, ..Object::default() });
                model.objects.len() - 1
            });
            model.objects[object].meshes.push(mesh);
        }
        model.warnings.extend(library.warnings());
        Ok(model)
    }
}

/// Refuses a file with too many faces or vertices in a tenth of the time that reading them would take.
fn check_counts(input: &mut Input) -> Result<(), ModelFault> {
    let mut reader = BufReader::with_capacity(1 << 18, &mut *input);
    let [mut faces, mut vertices] = [0_u64; 2];
    // A statement that straddles two chunks is missed here, and counted as it is read.
    while let chunk @ [_, _, _, ..] = reader.fill_buf()? {
        let count = |keyword: u8| {
            let triples = chunk.iter().zip(&chunk[1..]).zip(&chunk[2..]);
            triples.map(|((&a, &b), &c)| u32::from((a == b'\n') & (b == keyword) & (c == b' '))).sum::<u32>()
        };
        faces += u64::from(count(b'f'));
        vertices += u64::from(count(b'v'));
        limit::check(limit::TRIANGLES, faces)?;
        limit::check(limit::POINTS, vertices)?;
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(input.rewind()?)
}

/// What a last line without a line end says of the file.
#[derive(PartialEq)]
enum Ending {
    /// More was to come.
    Cut,
    /// It is a vertex or a normal, with all of its numbers.
    Vertex,
    Other,
}

impl Ending {
    fn of(input: &mut Input) -> Result<Self, ModelFault> {
        let mut tail = Vec::new();
        input.seek(SeekFrom::Start(input.length.saturating_sub(TAIL)))?;
        input.take(TAIL).read_to_end(&mut tail)?;
        input.rewind()?;
        let tail = decode(&tail);
        let mut statements = tail.rsplit(['\r', '\n']).map(statement);
        Ok(match statements.next().unwrap_or_default() {
            (word @ ("v" | "vn"), numbers) => {
                let earlier = statements.find(|&(own, _)| own == word);
                let usual = earlier.map_or(3, |(_, numbers)| words(numbers).count());
                if words(numbers).count() < usual { Self::Cut } else { Self::Vertex }
            }
            ("vt", _) => Self::Cut,
            ("f", corners) if words(corners).count() < 3 || corners.ends_with('/') => Self::Cut,
            _ => Self::Other,
        })
    }
}

/// Indices count from 1, or back from the last of `count`.
fn index(text: &str, count: usize) -> Result<usize, ModelFault> {
    let number: i64 = text.parse().map_err(|_| not_a_number(text))?;
    let index = if number < 0 { count as i64 + number } else { number - 1 };
    usize::try_from(index).ok().filter(|&index| index < count).ok_or(ModelFault::VertexIndex)
}

/// SketchUp writes `File units = meters`.
fn stated_unit(comment: &str) -> Option<f64> {
    match comment.trim().strip_prefix("File units = ")? {
        "meters" => Some(1.0),
        "centimeters" => Some(0.01),
        "millimeters" => Some(0.001),
        "feet" => Some(FOOT),
        "inches" => Some(INCH),
        _ => None,
    }
}
