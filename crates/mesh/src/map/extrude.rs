//! The walls and the roof of a mapped part, as meshes.

use glam::{DVec2, DVec3};
use lancet_building::geometry::edges;

use super::part::{MapPart, MapRoof};
use crate::material::MeshMaterial;
use crate::model::{Mesh, SurfaceKind};
use crate::read::Triangulator;

/// How many rings a dome is made of.
const DOME_RINGS: u32 = 6;

/// A plane, whose height over x and y is its dot product with x, y and 1.
type Slope = DVec3;

pub fn extrude(part: &MapPart, triangulator: &mut Triangulator) -> [Mesh; 2] {
    let mesh =
        |kind, colour| Mesh { kind, material: MeshMaterial { colour, ..MeshMaterial::default() }, ..Mesh::default() };
    let mut sides = mesh(SurfaceKind::Wall, part.colours[0]);
    let mut roof = mesh(SurfaceKind::Roof, part.colours[1]);
    let slopes = slopes(part);
    let floor = floor_triangles(part, triangulator);
    for slope in &slopes {
        let on_roof = |at: DVec2| at.extend(slope.dot(at.extend(1.0)));
        for wall in part.polygon.walls() {
            if let [from, rest @ ..] = &under(slope, &slopes, wall.into())[..]
                && let Some(to) = rest.iter().find(|to| to.distance(*from) > 1e-6)
            {
                add_face(&mut sides, &[from.extend(part.base), to.extend(part.base), on_roof(*to), on_roof(*from)]);
            }
        }
        for &triangle in &floor {
            add_face(&mut roof, &Vec::from_iter(under(slope, &slopes, triangle.into()).into_iter().map(on_roof)));
        }
    }
    let rings = match part.roof {
        Some(MapRoof::Pyramidal) => 1,
        Some(MapRoof::Dome) => DOME_RINGS,
        _ => 0,
    };
    let outline = &part.polygon.0[0];
    let along = part.downhill;
    let middle = [along, along.perp()]
        .map(|axis| axis * part.polygon.reach(axis).iter().sum::<f64>() / 2.0)
        .iter()
        .sum::<DVec2>();
    let on_ring = |at: DVec2, ring: u32| {
        let (sin, cos) = (f64::from(ring) / f64::from(rings) * std::f64::consts::FRAC_PI_2).sin_cos();
        middle.lerp(at, cos).extend(part.eaves + part.rise * sin)
    };
    for (ring, [from, to]) in (0..rings).flat_map(|ring| edges(outline).map(move |wall| (ring, wall))) {
        add_face(&mut roof, &[on_ring(from, ring), on_ring(to, ring), on_ring(to, ring + 1), on_ring(from, ring + 1)]);
    }
    [sides, roof]
}

/// The planes of which the roof is the lowest. A dome or a pyramid stands on a level one.
fn slopes(part: &MapPart) -> Vec<Slope> {
    let level = |height: f64| Slope::new(0.0, 0.0, height);
    let falling = |downhill: DVec2, run: f64| {
        let pitch = part.rise / run.max(0.01);
        (-pitch * downhill).extend(part.eaves + pitch * part.polygon.reach(downhill)[1])
    };
    let [across, along] = [part.downhill, part.downhill.perp()];
    let [width, length] = [across, along].map(|axis| part.polygon.width(axis));
    let hips = |run: f64| [across, -across, along, -along].map(|side| falling(side, run));
    match part.roof.filter(|_| part.rise > 0.0) {
        Some(MapRoof::Gabled) => [across, -across].map(|side| falling(side, width / 2.0)).into(),
        Some(MapRoof::Hipped) => hips(width.min(length) / 2.0).into(),
        Some(MapRoof::Mansard) => {
            hips((part.rise / 2.0).min(width / 2.0)).into_iter().chain([level(part.eaves + part.rise)]).collect()
        }
        Some(MapRoof::Skillion) => vec![falling(across, width)],
        _ => vec![level(part.eaves)],
    }
}

/// The part of a convex polygon, or of a line, over which `slope` is the lowest of all.
fn under(slope: &Slope, all: &[Slope], mut corners: Vec<DVec2>) -> Vec<DVec2> {
    for other in all.iter().filter(|other| *other != slope) {
        let clearance = |at: DVec2| (*other - *slope).dot(at.extend(1.0));
        let kept = |[from, to]: [DVec2; 2]| {
            let [start, end] = [from, to].map(clearance);
            let crossing = ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)));
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        };
        corners = edges(&corners).flat_map(kept).collect();
    }
    corners
}

fn floor_triangles(part: &MapPart, triangulator: &mut Triangulator) -> Vec<[DVec2; 3]> {
    let rings = &part.polygon.0;
    let positions = Vec::from_iter(rings.iter().flatten().map(|at| at.extend(0.0)));
    let ends = rings.iter().scan(0, |end, ring| {
        *end += ring.len() as u32;
        Some(*end)
    });
    let holes = Vec::from_iter(ends.take(rings.len() - 1));
    let mut triangles = Vec::new();
    triangulator.add(&positions, &Vec::from_iter(0..positions.len() as u32), &holes, &mut triangles);
    triangles.into_iter().map(|triangle| triangle.map(|corner| positions[corner as usize].truncate())).collect()
}

/// `corners` are those of a convex polygon.
fn add_face(mesh: &mut Mesh, corners: &[DVec3]) {
    if corners.len() >= 3 {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(corners);
        mesh.triangles.extend((2..corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
    }
}
