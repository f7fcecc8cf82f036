//! Perspective views of a build in its true block shapes.

use image::{Rgb, RgbImage, RgbaImage};
use rayon::prelude::*;

use super::{Camera, Colour, Ray, Skin, Textures, from_hex, to_bytes};
use crate::block::{Build, Cuboid, Pos, Size, shape};

pub const SKY: u32 = 0x9ec4f2;
/// Four rays a pixel.
const SUBPIXELS: [[f32; 2]; 4] = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];

/// A build with the shape and skin of each palette entry looked up.
pub struct Scene<'a> {
    build: &'a Build,
    models: Vec<(Vec<Cuboid>, Skin)>,
}

impl<'a> Scene<'a> {
    pub fn new(build: &'a Build, textures: &Textures) -> Self {
        let models = build.palette().iter().map(|state| (shape(state), textures.likeness(state))).collect();
        Self { build, models }
    }

    pub fn size(&self) -> Size {
        self.build.size()
    }

    /// Quicker than a [`Self::view`], with one ray a pixel, and clear where that meets nothing.
    pub fn sketch(&self, camera: &Camera, [width, height]: [u32; 2]) -> RgbaImage {
        let side = width.min(height);
        let mut picture = RgbaImage::new(width, height);
        picture.par_chunks_mut(4 * width.max(1) as usize).enumerate().for_each(|(row, pixels)| {
            for (column, pixel) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
                let [across, down] =
                    [(column, width), (row, height)].map(|(at, of)| at as f32 + 0.5 - (of - side) as f32 / 2.0);
                if let Some([red, green, blue]) = self.trace(camera.ray(across, down, side as usize)).map(to_bytes) {
                    *pixel = [red, green, blue, 255];
                }
            }
        });
        picture
    }

    pub fn view(&self, camera: &Camera, side: usize) -> RgbImage {
        let pixel = |column: usize, row: usize| {
            let rays = SUBPIXELS.map(|[across, down]| {
                self.trace(camera.ray(column as f32 + across, row as f32 + down, side)).unwrap_or(from_hex(SKY))
            });
            Rgb(to_bytes([0, 1, 2].map(|channel| rays.iter().map(|colour| colour[channel]).sum::<f32>() / 4.0)))
        };
        let pixels: Vec<_> = (0..side * side).into_par_iter().map(|index| pixel(index % side, index / side)).collect();
        RgbImage::from_fn(side as u32, side as u32, |column, row| pixels[row as usize * side + column as usize])
    }

    fn trace(&self, ray: Ray) -> Option<Colour> {
        ray.walk(self.build.size()).find_map(|(cell, _)| self.strike(ray, cell))
    }

    /// The colour of the block in `cell`, unless the ray misses its shape or meets a clear texel.
    fn strike(&self, ray: Ray, cell: Pos) -> Option<Colour> {
        let (cuboids, skin) = &self.models[usize::from(self.build.cells()[cell])];
        let place = |corner: [u8; 3]| std::array::from_fn(|axis| cell[axis] as f32 + f32::from(corner[axis]) / 16.0);
        let entries = cuboids.iter().filter_map(|cuboid| ray.enter(place(cuboid.min), place(cuboid.max)));
        let (face, texel) = ray.surface(cell, entries.min_by(|a, b| a.distance.total_cmp(&b.distance))?);
        skin.lit(face, texel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::BlockState;

    #[test]
    fn from_the_south_east_is_right_and_up_is_up() {
        let build = Build::from_fn([2, 2, 1], |pos| {
            BlockState::new(match pos {
                [0, 0, _] => "red_concrete",
                [1, 0, _] => "blue_concrete",
                [0, 1, _] => "lime_concrete",
                _ => "air",
            })
        });
        let image = Scene::new(&build, &Textures::Generated).view(&Camera::orbit([1.0, 1.0, 0.5], 5.0, 0.0, 0.0), 40);
        let strongest = |column, row| (0..3).max_by_key(|&channel| image[(column, row)][channel]);
        assert_eq!([strongest(14, 26), strongest(14, 14), strongest(26, 26)], [Some(0), Some(1), Some(2)]);
        assert_eq!(image[(26, 14)], Rgb([158, 196, 242]));
    }
}
