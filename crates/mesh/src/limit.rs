//! How much a model may ask for.

use lancet_blocks::schematic::Limit;

use crate::error::ModelFault;

const fn limit(most: u64, what: &'static str) -> Limit {
    Limit { most, what }
}

pub const TRIANGLES: Limit = limit(50_000_000, "triangles");
/// Of a point cloud, or the vertices of a mesh.
pub const POINTS: Limit = limit(50_000_000, "points");
/// Of a survey that is cropped as it is read.
pub const PASSED_POINTS: Limit = limit(1_000_000_000, "points");
/// Each may have a texel of its own.
pub const CORNERS: Limit = limit(3 * TRIANGLES.most, "corners of faces");
pub const OBJECTS: Limit = limit(1_000_000, "objects");
pub const MATERIAL_FILES: Limit = limit(1 << 8, "material libraries");
/// Of a file that is read as a stream.
pub const FILE_BYTES: Limit = limit(8 << 30, "bytes");
/// Of a file that is held in memory, with those that it refers to.
pub const HELD_BYTES: Limit = limit(2 << 30, "bytes");
pub const LINE_BYTES: Limit = limit(1 << 20, "bytes in one line");
pub const FACE_CORNERS: Limit = limit(1 << 14, "corners in one face");
pub const TEXTURE_SIDE: Limit = limit(1 << 14, "pixels along a side of a texture");
/// Sixteen of the largest.
pub const TEXTURE_PIXELS: Limit = limit(1 << 32, "pixels in its textures");
pub const DEPTH: Limit = limit(128, "levels of nesting");
pub const MAP_ELEMENTS: Limit = limit(50_000_000, "elements");
/// Of all the areas of a map that are read.
pub const MAP_CORNERS: Limit = limit(5_000_000, "corners of buildings");
pub const MAP_OVERLAPS: Limit = limit(300_000_000, "corners of areas that lie over each other");
/// Of what a plan is recovered from.
pub const SURVEYED_BUILDINGS: Limit = limit(500, "buildings chosen");
pub const SURVEYED_AREA: Limit = limit(20_000_000, "square blocks of surface");

pub const SHELL_SIDE: Limit = limit(1 << 12, "blocks along a side");
/// As many as a schematic may have.
pub const SHELL_CELLS: Limit = limit(1 << 28, "cells");
/// It bounds the memory. A ball 512 blocks across has 1.2 million.
pub const SHELL_SURFACE: Limit = limit(1 << 23, "cells on its surface");
/// It bounds the time, as faces may lie on one another.
pub const SHELL_AREA: Limit = limit(1 << 26, "square blocks of faces");

/// An object's name is cut to this length.
const NAME_CHARACTERS: usize = 256;

pub(crate) fn short_name(name: &str) -> String {
    name.chars().take(NAME_CHARACTERS).collect()
}

#[inline]
pub(crate) fn check(limit: Limit, count: impl TryInto<u64>) -> Result<(), ModelFault> {
    if count.try_into().is_ok_and(|count| count <= limit.most) { Ok(()) } else { Err(ModelFault::Limit(limit)) }
}
