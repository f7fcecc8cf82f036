//! Telling a file's format, by its content first and then by its name.

use std::fmt;
use std::path::Path;

use super::without_bom;
use crate::error::ModelFault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFormat {
    Obj,
    /// And GLB.
    Gltf,
    Stl,
    Ply,
    /// And LAZ.
    Las,
    /// And CityJSONSeq.
    CityJson,
    Osm,
}

/// A format that Lancet knows and does not read.
#[derive(Clone, Copy)]
struct Foreign {
    what: &'static str,
    remedy: &'static str,
    extensions: &'static [&'static str],
}

const CITY_GML: Foreign = Foreign {
    what: "CityGML",
    remedy: "Convert it to CityJSON with `citygml-tools to-cityjson FILE`",
    extensions: &["gml", "citygml"],
};
const PBF: Foreign = Foreign {
    what: "an OpenStreetMap file in binary form",
    remedy: "Convert the area that you need with `osmium extract --bbox W,S,E,N FILE -o area.osm`",
    extensions: &["pbf", "o5m"],
};
const DRACO: Foreign = Foreign {
    what: "a bare Draco stream",
    remedy: "Convert it with `draco_decoder -i FILE -o model.obj`",
    extensions: &["drc"],
};
const ARCHIVE: Foreign =
    Foreign { what: "a compressed archive", remedy: "Unpack it, and name the model that it holds", extensions: &[] };
const UTF_16: Foreign = Foreign { what: "text in UTF-16", remedy: "Save it as UTF-8", extensions: &[] };
const FOREIGN: [Foreign; 6] = [
    CITY_GML,
    PBF,
    DRACO,
    Foreign {
        what: "a scan in E57",
        remedy: "Open it in CloudCompare, and save it as .laz or .ply",
        extensions: &["e57"],
    },
    Foreign {
        what: "a modelling program's own kind of file",
        remedy: "Export it as .glb or .obj, from that program or from Blender",
        extensions: &["fbx", "dae", "3ds", "blend", "skp", "3dm", "usd", "usdz", "usdc", "3mf", "ifc", "kmz"],
    },
    Foreign { what: "GeoJSON", remedy: "Export the area from openstreetmap.org as .osm", extensions: &["geojson"] },
];

impl ModelFormat {
    /// How much of a file [`Self::of`] looks at.
    pub(super) const HEAD: u64 = 1 << 12;

    const EXTENSIONS: [(&str, Self); 12] = [
        ("obj", Self::Obj),
        ("gltf", Self::Gltf),
        ("glb", Self::Gltf),
        ("stl", Self::Stl),
        ("ply", Self::Ply),
        ("las", Self::Las),
        ("laz", Self::Las),
        ("json", Self::CityJson),
        ("jsonl", Self::CityJson),
        ("cityjson", Self::CityJson),
        ("osm", Self::Osm),
        ("xml", Self::Osm),
    ];

    /// By its extension alone.
    pub fn named(path: &Path) -> Option<Self> {
        let extension = extension(path);
        Self::EXTENSIONS.into_iter().find(|(known, _)| *known == extension).map(|(_, format)| format)
    }

    /// Whether `path` is named as a 3-D file or a map, even as one that is refused with the way to convert it.
    pub fn is_model(path: &Path) -> bool {
        Self::named(path).is_some() || Foreign::named(path).is_some()
    }

    pub(super) fn of(path: &Path, head: &[u8]) -> Result<Self, ModelFault> {
        let has = |word: &[u8]| head.windows(word.len()).any(|window| window == word);
        let text = without_bom(head).trim_ascii_start();
        match text {
            [b'g', b'l', b'T', b'F', ..] => Ok(Self::Gltf),
            [b'L', b'A', b'S', b'F', ..] => Ok(Self::Las),
            [b'p', b'l', b'y', b'\r' | b'\n' | b' ', ..] => Ok(Self::Ply),
            [b'D', b'R', b'A', b'C', b'O', ..] => Err(DRACO.into()),
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..] | [b'B', b'Z', b'h', ..] if Foreign::named(path).is_none() => {
                Err(ARCHIVE.into())
            }
            [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..] => Err(UTF_16.into()),
            [b'<', ..] if has(b"<osm") => Ok(Self::Osm),
            [b'<', ..] if has(b"CityModel") => Err(CITY_GML.into()),
            [b'{', ..] if has(b"\"CityJSON") => Ok(Self::CityJson),
            [b'{', ..] if has(b"\"asset\"") => Ok(Self::Gltf),
            [0, 0, 0, ..] if has(b"OSMHeader") => Err(PBF.into()),
            _ => Self::named(path).ok_or_else(|| Foreign::named(path).map_or(ModelFault::Unrecognised, Into::into)),
        }
    }
}

impl fmt::Display for ModelFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Obj => "obj",
            Self::Gltf => "gltf",
            Self::Stl => "stl",
            Self::Ply => "ply",
            Self::Las => "las",
            Self::CityJson => "cityjson",
            Self::Osm => "osm",
        })
    }
}

impl Foreign {
    fn named(path: &Path) -> Option<Self> {
        let extension = extension(path);
        FOREIGN.into_iter().find(|format| format.extensions.contains(&extension.as_str()))
    }
}

impl From<Foreign> for ModelFault {
    fn from(format: Foreign) -> Self {
        Self::Unsupported { what: format.what.into(), remedy: format.remedy }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
