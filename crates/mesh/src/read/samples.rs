//! One small house in each format, written without the readers' help. The fuzzer starts from them too.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

/// 8 long, 6 wide and 7 high, with y up and its ridge along x.
pub const CORNERS: [[f32; 3]; 10] = [
    [0.0, 0.0, 0.0],
    [8.0, 0.0, 0.0],
    [8.0, 0.0, 6.0],
    [0.0, 0.0, 6.0],
    [0.0, 4.0, 0.0],
    [8.0, 4.0, 0.0],
    [8.0, 4.0, 6.0],
    [0.0, 4.0, 6.0],
    [0.0, 7.0, 3.0],
    [8.0, 7.0, 3.0],
];
/// The floor, four walls and then the two slopes of the roof.
pub const FACES: [&[u32]; 7] =
    [&[0, 1, 2, 3], &[0, 4, 5, 1], &[3, 2, 6, 7], &[0, 3, 7, 8, 4], &[1, 5, 9, 6, 2], &[4, 8, 9, 5], &[7, 6, 9, 8]];
pub const MTL: &str = "newmtl wall\nKd 0.8 0.8 0.6\nd 1\nnewmtl roof\nKd 0.6 0.2 0.2\nmap_Kd -s 1 1 1 tiles.png\n";

/// Each with the name of its fuzz target, which is also its extension.
pub fn all() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("obj", obj().into()),
        ("stl", text_stl().into()),
        ("stl", binary_stl()),
        ("ply", text_ply().into()),
        ("ply", binary_ply()),
        ("gltf", gltf(|_| ())),
        ("gltf", glb()),
        ("las", las(0, false)),
        ("las", las(2, true)),
        ("las", las(7, true)),
        ("cityjson", city_json().into()),
        ("osm", osm().into()),
    ]
}

fn triangles() -> impl Iterator<Item = [u32; 3]> {
    FACES.into_iter().flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]))
}

fn spaced<T: ToString>(words: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(words.into_iter().map(|word| word.to_string())).join(" ")
}

pub fn obj() -> String {
    let vertices = String::from_iter(CORNERS.map(|corner| format!("v {}\n", spaced(corner))));
    let face = |face: &&[u32]| format!("f {}\n", spaced(face.iter().map(|vertex| format!("{}/1", vertex + 1))));
    let [walls, roof] = [&FACES[..5], &FACES[5..]].map(|faces| String::from_iter(faces.iter().map(face)));
    format!(
        "# © Ada, CC BY 4.0\nmtllib house.mtl\n{vertices}vt 0.25 0.25\no walls\nusemtl wall\n{walls}o roof\nusemtl roof\n{roof}"
    )
}

pub fn text_stl() -> String {
    let facet = |triangle: [u32; 3]| {
        let vertices = triangle.map(|vertex| format!("vertex {}\n", spaced(CORNERS[vertex as usize]))).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid house\n{}endsolid house\n", String::from_iter(triangles().map(facet)))
}

pub fn binary_stl() -> Vec<u8> {
    // As many programs do, it starts like the text form.
    let mut bytes = format!("{:80}", "solid house").into_bytes();
    bytes.extend((triangles().count() as u32).to_le_bytes());
    for triangle in triangles() {
        bytes.extend([0; 12]);
        bytes.extend(triangle.iter().flat_map(|&vertex| CORNERS[vertex as usize]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

fn ply_header(format: &str) -> String {
    let axes = ["x", "y", "z"].map(|name| format!("property float {name}\n")).concat();
    let channels = ["red", "green", "blue"].map(|name| format!("property uchar {name}\n")).concat();
    format!(
        "ply\nformat {format} 1.0\ncomment Author: Ada\nelement vertex 10\n{axes}{channels}\
         element face 7\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

pub fn text_ply() -> String {
    let vertices = CORNERS.map(|corner| format!("{} 200 100 50\n", spaced(corner))).concat();
    let faces = FACES.map(|face| format!("{} {}\n", face.len(), spaced(face))).concat();
    ply_header("ascii") + &vertices + &faces
}

pub fn binary_ply() -> Vec<u8> {
    let mut bytes = ply_header("binary_big_endian").into_bytes();
    for corner in CORNERS {
        bytes.extend(corner.into_iter().flat_map(f32::to_be_bytes).chain([200, 100, 50]));
    }
    for face in FACES {
        bytes.push(face.len() as u8);
        bytes.extend(face.iter().flat_map(|vertex| vertex.to_be_bytes()));
    }
    bytes
}

/// The positions, and then the indices.
pub fn gltf_buffer() -> Vec<u8> {
    let positions = CORNERS.as_flattened().iter().flat_map(|at| at.to_le_bytes());
    positions.chain(triangles().flatten().flat_map(u32::to_le_bytes)).collect()
}

fn gltf_document() -> Value {
    let corners = 3 * triangles().count();
    json!({
        "asset": { "version": "2.0", "extras": { "author": "Ada (https://example.org/ada)", "source": "https://example.org/house" } },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "name": "house" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1.0, 0.216, 0.0, 1.0] } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 10, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 120, "componentType": 5125, "count": corners, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": gltf_buffer().len() }],
        "buffers": [{ "byteLength": gltf_buffer().len() }],
    })
}

/// With its buffer embedded, and then edited.
pub fn gltf(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut document = gltf_document();
    document["buffers"][0]["uri"] =
        format!("data:application/gltf-buffer;base64,{}", STANDARD.encode(gltf_buffer())).into();
    edit(&mut document);
    document.to_string().into()
}

pub fn glb() -> Vec<u8> {
    let mut text = gltf_document().to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunk = |kind: &[u8], content: &[u8]| [&(content.len() as u32).to_le_bytes(), kind, content].concat();
    let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &gltf_buffer())].concat();
    [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
}

/// Its corners as building points with z up, and one point of noise far above them.
pub fn las(point_format: u8, is_compressed: bool) -> Vec<u8> {
    use las::point::{Classification, Format};

    let write = || -> las::Result<Vec<u8>> {
        let mut header = las::Builder::from((1, if point_format < 6 { 2 } else { 4 }));
        let format = Format { is_compressed, ..Format::new(point_format)? };
        header.point_format = format;
        let mut writer = las::Writer::new(Cursor::new(Vec::new()), header.into_header()?)?;
        let points = CORNERS.map(|corner| (corner, Classification::Building));
        for (corner, classification) in points.into_iter().chain([([0.0, 90.0, 0.0], Classification::LowPoint)]) {
            let [x, z, y] = corner.map(f64::from);
            let color = format.has_color.then(|| las::Color::new(200 << 8, 100 << 8, 50 << 8));
            let gps_time = format.has_gps_time.then_some(0.0);
            let nir = format.has_nir.then_some(0);
            writer.write_point(las::Point { x, y, z, classification, color, gps_time, nir, ..Default::default() })?;
        }
        Ok(writer.into_inner()?.into_inner())
    };
    write().expect("the sample is sound")
}

/// In millimetres, with z up.
pub fn city_json() -> String {
    let vertices = CORNERS.map(|[x, up, y]| [x, y, up].map(|at| at as i64 * 1000));
    let surfaces = ["GroundSurface", "WallSurface", "RoofSurface"].map(|kind| json!({ "type": kind }));
    let semantics = json!({ "surfaces": surfaces, "values": [[0, 1, 1, 1, 1, 2, 2]] });
    let solid =
        json!({ "type": "Solid", "lod": "2", "boundaries": [FACES.map(|face| [face])], "semantics": semantics });
    let objects = json!({
        "house": { "type": "Building", "children": ["part"] },
        "part": { "type": "BuildingPart", "parents": ["house"], "geometry": [solid] },
    });
    let transform = json!({ "scale": [0.001, 0.001, 0.001], "translate": [84_000, 447_000, 0] });
    json!({ "type": "CityJSON", "version": "2.0", "transform": transform, "CityObjects": objects, "vertices": vertices })
        .to_string()
}

/// On the equator, as an outline, a relation and a part.
pub fn osm() -> String {
    let node = |(id, [x, _, y]): (u8, &[f32; 3])| {
        format!(r#"<node id="{id}" lon="{}" lat="{}"/>"#, x / 111_319.5, y / 110_574.3)
    };
    let nodes = String::from_iter((1..).zip(&CORNERS[..4]).map(node));
    let ring = [1, 2, 3, 4, 1].map(|id| format!(r#"<nd ref="{id}"/>"#)).concat();
    let tags = |pairs: &[(&str, &str)]| {
        String::from_iter(pairs.iter().map(|(key, value)| format!(r#"<tag k="{key}" v="{value}"/>"#)))
    };
    let part = tags(&[("building:part", "yes"), ("height", "7 m"), ("roof:shape", "gabled"), ("roof:height", "3")]);
    let building =
        tags(&[("type", "multipolygon"), ("building", "house"), ("building:levels", "2"), ("name", "House")]);
    format!(
        r#"<osm version="0.6">{nodes}<way id="5">{ring}</way><way id="6">{ring}{part}</way>
<relation id="7"><member type="way" ref="5" role="outer"/>{building}</relation></osm>"#
    )
}
