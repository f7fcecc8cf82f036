//! PLY, binary or text: faces or points, coloured by vertex, by face or by textures.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use glam::{DVec3, Vec2};
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};

use super::lines::{Lines, decode, not_a_number, statement};
use super::textures::TextureCache;
use super::vertices::{FaceCorner, VertexPool};
use super::{Input, credit, folder};
use crate::error::ModelFault;
use crate::limit;
use crate::material::{Srgba, TextureMap, from_fractions};
use crate::model::{Mesh, Model, Object};

/// The constant spherical harmonic, by which a Gaussian splat stores its colour.
const SPLAT_BASIS: f64 = 0.282_094_791_773_878_14;

/// What Lancet uses of a vertex or a face.
#[derive(Default)]
struct Row {
    position: [f64; 3],
    colour: Option<[f64; 3]>,
    uv: Option<[f64; 2]>,
    indices: Vec<u32>,
    has_bad_index: bool,
    /// Two for each corner.
    texels: Vec<f32>,
    texture: usize,
}

pub fn read(input: Input) -> Result<Model, ModelFault> {
    let (length, folder) = (input.length, input.folder);
    let mut reader = BufReader::with_capacity(1 << 16, input);
    let (header, header_lines) = read_header(&mut reader)?;
    check_counts(&header, length)?;

    let comments = || header.comments.iter().chain(&header.obj_infos).map(String::as_str);
    let is_texture = |(word, _): &(&str, &str)| word.eq_ignore_ascii_case("TextureFile");
    let texture_names = Vec::from_iter(comments().map(statement).filter(is_texture).map(|(_, name)| name));
    let mut builder = Builder { meshes: vec![Mesh::default(); texture_names.len().max(1)], ..Builder::default() };
    let elements = header.elements.values().filter(|element| !element.properties.is_empty());
    let rows = elements.flat_map(|element| std::iter::repeat_n(element, element.count));
    let parser = Parser::<Row>::new();
    if header.encoding == Encoding::Ascii {
        let mut lines = Lines::after(reader, header_lines);
        for element in rows {
            let line = lines.next()?.ok_or(ModelFault::Truncated)?;
            let row = parser.read_ascii_element(&line.text, element).or_else(|_| lenient(&line.text, element));
            row.and_then(|row| builder.take(element, &row)).map_err(|fault| line.blame(fault))?;
        }
    } else {
        for element in rows {
            let row = match header.encoding {
                Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut reader, element),
                _ => parser.read_little_endian_element(&mut reader, element),
            };
            builder.take(element, &row.map_err(fault)?)?;
        }
    }

    let Builder { vertices, mut meshes, .. } = builder;
    if !vertices.has_faces() {
        meshes = vec![vertices.into_points()];
    }
    let mut textures = TextureCache::default();
    for (mesh, name) in meshes.iter_mut().zip(texture_names).filter(|(mesh, _)| !mesh.uvs.is_empty()) {
        if let Some(image) = textures.get(name, || folder::read(folder, name))? {
            mesh.material.texture = Some(TextureMap::repeating(image));
            mesh.colours = Vec::new();
        }
    }
    Ok(Model {
        objects: vec![Object { meshes, ..Object::default() }],
        credit: credit::in_comments(comments()),
        warnings: Vec::from_iter(textures.warning()),
        ..Model::default()
    })
}

/// And how many lines it takes.
fn read_header(reader: &mut impl BufRead) -> Result<(Header, u64), ModelFault> {
    // A binary body may hold any byte, so only the end that the first line has ends a line.
    let start = reader.fill_buf()?;
    let first_end = start.iter().position(|byte| b"\r\n".contains(byte)).map(|at| &start[at..]);
    let line_end = if matches!(first_end, Some([b'\r', next, ..]) if *next != b'\n') { b'\r' } else { b'\n' };
    let mut reader = reader.take(limit::LINE_BYTES.most);
    let mut text = String::new();
    let mut bytes = Vec::new();
    for count in 1.. {
        bytes.clear();
        if reader.read_until(line_end, &mut bytes)? == 0 {
            break;
        }
        let line = decode(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        if !line.is_empty() {
            text.extend([line, "\n"]);
        }
        if line == "end_header" {
            let header = Parser::<Row>::new().read_header(&mut Reader::new(text.as_bytes()));
            return Ok((header.map_err(fault)?, count));
        }
    }
    Err(if reader.limit() == 0 { ModelFault::malformed("its header has no end") } else { ModelFault::Truncated })
}

/// Refuses at once a header that promises more than the limits allow, or than `length` bytes can hold.
fn check_counts(header: &Header, length: u64) -> Result<(), ModelFault> {
    let vertices = header.elements.get("vertex").ok_or(ModelFault::NoGeometry)?;
    if !["x", "y", "z"].iter().all(|axis| vertices.properties.contains_key(*axis)) {
        return Err(ModelFault::malformed("its vertices lack x, y or z"));
    }
    let mut least_bytes = 0;
    for element in header.elements.values() {
        limit::check(if element.name == "face" { limit::TRIANGLES } else { limit::POINTS }, element.count)?;
        let least = |property: &PropertyType| match (header.encoding, property) {
            (Encoding::Ascii, _) => 2,
            (_, PropertyType::Scalar(scalar)) => bytes_of(scalar),
            (_, PropertyType::List(count, item)) if element.name == "face" && element.properties.len() == 1 => {
                bytes_of(count) + 3 * bytes_of(item)
            }
            (_, PropertyType::List(count, _)) => bytes_of(count),
        };
        least_bytes += element.count as u64 * element.properties.values().map(|own| least(&own.data_type)).sum::<u64>();
    }
    if least_bytes > length { Err(ModelFault::Truncated) } else { Ok(()) }
}

fn bytes_of(scalar: &ScalarType) -> u64 {
    match scalar {
        ScalarType::Char | ScalarType::UChar => 1,
        ScalarType::Short | ScalarType::UShort => 2,
        ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
        ScalarType::Double => 8,
    }
}

/// Reads a line again with its numbers respelled, as the library takes neither `.5` nor the `nan` of a missing normal.
fn lenient(text: &str, element: &ElementDef) -> Result<Row, ModelFault> {
    let is_coordinate = |column: usize| element.properties.keys().nth(column).is_some_and(|name| name.len() == 1);
    let respelled = |(column, word): (usize, &str)| match word.parse::<f64>().map_err(|_| not_a_number(word))? {
        number if number.is_finite() => Ok(number.to_string()),
        _ if is_coordinate(column) => Err(ModelFault::NotFinite),
        _ => Ok("0".into()),
    };
    let words = text.split_ascii_whitespace().enumerate().map(respelled).collect::<Result<Vec<_>, _>>()?;
    let row = Parser::new().read_ascii_element(&words.join(" "), element);
    row.map_err(|_| ModelFault::malformed(format!("its numbers are not those of a {}", element.name)))
}

fn fault(cause: ParseError) -> ModelFault {
    match cause.kind() {
        ErrorKind::UnexpectedEof => ModelFault::Truncated,
        _ => ModelFault::malformed(cause.to_string().lines().next().unwrap_or_default().trim_end_matches('.')),
    }
}

#[derive(Default)]
struct Builder {
    vertices: VertexPool,
    /// One for each vertex, or none.
    uvs: Vec<Vec2>,
    /// One for each texture.
    meshes: Vec<Mesh>,
    corners: Vec<FaceCorner>,
}

impl Builder {
    fn take(&mut self, element: &ElementDef, row: &Row) -> Result<(), ModelFault> {
        let colour: Option<Srgba> = row.colour.map(from_fractions);
        let uv = |u: f32, v: f32| Vec2::new(u, 1.0 - v);
        match element.name.as_str() {
            "vertex" => {
                self.uvs.extend(row.uv.map(|[u, v]| uv(u as f32, v as f32)));
                self.vertices.push(DVec3::from_array(row.position), colour)
            }
            "face" if row.has_bad_index => Err(ModelFault::VertexIndex),
            "face" => {
                let texels = row.texels.as_chunks::<2>().0;
                self.corners.clear();
                self.corners.extend(row.indices.iter().enumerate().map(|(corner, &vertex)| {
                    let own = texels.get(corner).map(|&[u, v]| uv(u, v));
                    FaceCorner { vertex: vertex as usize, uv: own.or(self.uvs.get(vertex as usize).copied()), colour }
                }));
                let mesh = row.texture.min(self.meshes.len() - 1);
                self.vertices.add_face(&mut self.meshes, mesh, &self.corners)
            }
            _ => Ok(()),
        }
    }
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        // With the value that stands for a full channel of colour.
        let (value, full) = match property {
            Property::Float(value) => (value.into(), 1.0),
            Property::Double(value) => (value, 1.0),
            Property::Char(value) => (value.into(), 127.0),
            Property::UChar(value) => (value.into(), 255.0),
            Property::Short(value) => (value.into(), 255.0),
            Property::UShort(value) => (value.into(), 65535.0),
            Property::Int(value) => (value.into(), 255.0),
            Property::UInt(value) => (value.into(), 255.0),
            list => {
                self.set_list(name, list);
                return PropertyAccessResult::Set;
            }
        };
        let mut paint = |channel: usize, fraction: f64| self.colour.get_or_insert_default()[channel] = fraction;
        let fraction = if value > full { value / 255.0 } else { value / full };
        match name {
            "x" => self.position[0] = value,
            "y" => self.position[1] = value,
            "z" => self.position[2] = value,
            "red" | "diffuse_red" => paint(0, fraction),
            "green" | "diffuse_green" => paint(1, fraction),
            "blue" | "diffuse_blue" => paint(2, fraction),
            "f_dc_0" => paint(0, 0.5 + SPLAT_BASIS * value),
            "f_dc_1" => paint(1, 0.5 + SPLAT_BASIS * value),
            "f_dc_2" => paint(2, 0.5 + SPLAT_BASIS * value),
            "s" | "u" | "texture_u" => self.uv.get_or_insert_default()[0] = value,
            "t" | "v" | "texture_v" => self.uv.get_or_insert_default()[1] = value,
            "texnumber" => self.texture = value as usize,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

impl Row {
    fn set_list(&mut self, name: &str, list: Property) {
        match (name, list) {
            ("vertex_indices" | "vertex_index", list) => match list.to_u32_list() {
                Some(indices) => self.indices = indices,
                None => self.has_bad_index = true,
            },
            ("texcoord", Property::ListFloat(texels)) => self.texels = texels,
            ("texcoord", Property::ListDouble(texels)) => self.texels = texels.iter().map(|&at| at as f32).collect(),
            _ => {}
        }
    }
}
