//! Cutting a site out of a large survey.

use std::str::FromStr;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::three_figures;
use crate::error::ModelFault;
use crate::model::{Aabb, Mesh, Model, Object, UpAxis};

/// A rectangle on the ground, in a file's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    min: DVec2,
    max: DVec2,
}

impl Crop {
    /// The one that takes all of `bounds`.
    pub fn around(bounds: Aabb, up: UpAxis) -> Self {
        Self { min: level(bounds.min, up), max: level(bounds.max, up) }
    }

    #[inline]
    pub(crate) fn contains(self, point: DVec3, up: UpAxis) -> bool {
        let point = level(point, up);
        point.clamp(self.min, self.max) == point
    }

    /// Keeps the points, the faces and the whole buildings whose middles lie inside.
    pub(super) fn apply(self, model: &mut Model, up: UpAxis) -> Result<(), ModelFault> {
        let whole = Self::around(model.bounds(), up);
        if model.is_collection {
            model.objects.retain(|object| self.contains(object.bounds().middle(), up));
        } else {
            model.objects.iter_mut().for_each(|object| self.cut(object, up));
            model.objects.retain(|object| !object.meshes.is_empty());
        }
        if model.objects.is_empty() { Err(ModelFault::OutsideCrop(whole)) } else { Ok(()) }
    }

    fn cut(self, object: &mut Object, up: UpAxis) {
        for mesh in &mut object.meshes {
            let Mesh { positions, triangles, .. } = mesh;
            let mut is_kept =
                Vec::from_iter(positions.iter().map(|&point| triangles.is_empty() && self.contains(point, up)));
            triangles.retain(|own| {
                self.contains(own.iter().map(|&vertex| positions[vertex as usize]).sum::<DVec3>() / 3.0, up)
            });
            triangles.as_flattened().iter().for_each(|&vertex| is_kept[vertex as usize] = true);
            mesh.keep_vertices(&is_kept);
        }
        object.meshes.retain(|mesh| !mesh.positions.is_empty());
    }
}

#[inline]
fn level(point: DVec3, up: UpAxis) -> DVec2 {
    if up == UpAxis::Z { point.xy() } else { point.xz() }
}

impl FromStr for Crop {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match lancet_support::text::numbers::<f64, 4>(text).filter(|all| all.iter().all(|own| own.is_finite())) {
            Some([x0, y0, x1, y1]) => {
                Ok(Self { min: DVec2::new(x0.min(x1), y0.min(y1)), max: DVec2::new(x0.max(x1), y0.max(y1)) })
            }
            None => Err("a crop is two opposite corners on the ground: X0,Y0,X1,Y1"),
        }
    }
}

impl std::fmt::Display for Crop {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&[self.min.x, self.min.y, self.max.x, self.max.y].map(three_figures).join(","))
    }
}
