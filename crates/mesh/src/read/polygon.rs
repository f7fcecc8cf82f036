//! Cutting flat faces into triangles.

use earcut::Earcut;
use glam::DVec3;

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    cut: Vec<u32>,
}

impl Triangulator {
    /// Appends the triangles of a face, which may be concave, wound as it is.
    ///
    /// `corners` are indices into `positions`: the outline, and then any holes. `holes` says where in `corners` each
    /// hole starts.
    pub fn add(&mut self, positions: &[DVec3], corners: &[u32], holes: &[u32], triangles: &mut Vec<[u32; 3]>) {
        match *corners {
            [] | [_] | [_, _] => return,
            [a, b, c] => return triangles.push([a, b, c]),
            _ => {}
        }
        let at = |vertex: u32| positions[vertex as usize] - positions[corners[0] as usize];
        let outline = &corners[..holes.first().map_or(corners.len(), |&start| start as usize)];
        let normal: DVec3 = outline.windows(2).map(|edge| at(edge[0]).cross(at(edge[1]))).sum();
        let Some(normal) = normal.try_normalize() else { return };
        let (across, along) = normal.any_orthonormal_pair();
        let flat = corners.iter().map(|&vertex| [at(vertex).dot(across), at(vertex).dot(along)]);
        self.earcut.earcut(flat, holes, &mut self.cut);
        for triangle in self.cut.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
            let is_flipped = (at(b) - at(a)).cross(at(c) - at(a)).dot(normal) < 0.0;
            triangles.push(if is_flipped { [a, c, b] } else { [a, b, c] });
        }
    }
}
