//! Flat front views, as an architect draws a facade.

use image::{Rgb, RgbImage, Rgba, RgbaImage};

use super::{Colour, from_hex, swatch::Swatch, to_bytes};
use crate::block::{BlockState, Build, Kind, shape};

/// Pixels along a block, at which every shape is exact.
pub const BLOCK_PIXELS: usize = 16;
pub const BACKDROP: Rgb<u8> = Rgb([24, 28, 40]);

/// `build` from the south, clear where nothing stands. Surfaces darken as they recede.
pub fn elevation(build: &Build) -> RgbaImage {
    let [width, height, depth] = build.size();
    let models: Vec<_> = build.palette().iter().map(|state| (shape(state), tone(state))).collect();
    RgbaImage::from_fn((width * BLOCK_PIXELS) as u32, (height * BLOCK_PIXELS) as u32, |column, row| {
        let (x, y) = (column as usize, height * BLOCK_PIXELS - 1 - row as usize);
        let (across, up) = ((x % BLOCK_PIXELS) as u8, (y % BLOCK_PIXELS) as u8);
        let surface = (0..depth).rev().enumerate().find_map(|(layer, z)| {
            let (cuboids, colour) = &models[usize::from(build.cells()[[x / BLOCK_PIXELS, y / BLOCK_PIXELS, z]])];
            let in_line = cuboids.iter().filter(|cuboid| cuboid.contains([across, up, cuboid.min[2]]));
            let front = in_line.map(|cuboid| cuboid.max[2]).max()?;
            Some((colour, layer as f32 + 1.0 - f32::from(front) / 16.0))
        });
        surface.map_or(Rgba([0; 4]), |(colour, recess)| {
            let light = 0.3 + 0.7 * (-0.7 * recess).exp();
            let [red, green, blue] = to_bytes(colour.map(|channel| channel * light));
            Rgba([red, green, blue, 255])
        })
    })
}

/// A block's colour, paled so that dark stone still shows on a dark ground.
fn tone(state: &BlockState) -> Colour {
    match Kind::of(state) {
        Kind::Pane | Kind::Glass => from_hex(0x5b93cf),
        _ => Swatch::resembling(state.short_name()).colour.map(|channel| 0.32 + 0.68 * channel),
    }
}

/// The elevations of `builds` in rows of `columns`, each standing on its row's floor, with a block between.
pub fn contact_sheet(builds: &[&Build], columns: usize) -> RgbImage {
    let room = |build: &Build, axis: usize| ((build.size()[axis] + 1) * BLOCK_PIXELS) as u32;
    let height = |row: &[&Build]| row.iter().map(|build| room(build, 1)).max().unwrap_or(0);
    let (rows, margin) = (builds.chunks(columns), BLOCK_PIXELS as u32);
    let width = rows.clone().map(|row| row.iter().map(|build| room(build, 0)).sum()).max().unwrap_or(0);
    let mut sheet = RgbImage::from_pixel(width + margin, rows.clone().map(height).sum::<u32>() + margin, BACKDROP);
    let mut floor = 0;
    for row in rows {
        let mut left = margin;
        floor += height(row);
        for build in row {
            let picture = elevation(build);
            for (x, y, &Rgba([red, green, blue, alpha])) in picture.enumerate_pixels() {
                if alpha > 0 {
                    sheet[(left + x, floor - picture.height() + y)] = Rgb([red, green, blue]);
                }
            }
            left += room(build, 0);
        }
    }
    sheet
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::{drawn, materialise};

    #[test]
    fn stairs_slabs_and_posts_have_their_outlines() {
        let picture = elevation(&materialise(&drawn("JF^|")));
        let row = |y| (0..16).map(|x| if picture[(4 * x + 2, y)][3] > 0 { '#' } else { '.' }).collect::<String>();
        assert_eq!(row(4), "..##########.##.");
        assert_eq!(row(12), "######.......##.");
    }
}
