//! Flat front views, as an architect draws a facade.

use image::{Rgb, Rgba, RgbaImage};
use lancet_blocks::{BlockState, Build, Cuboid, Kind, positions, shape};

use crate::colour::{Colour, from_hex, to_bytes};
use crate::textures::swatch::{Swatch, stain};

/// Pixels along a block, at which every shape is exact.
pub const BLOCK_PIXELS: usize = 16;
pub const BACKDROP: Rgb<u8> = Rgb([24, 28, 40]);

/// A block's colour in an elevation. It is paled, so that dark stone still shows on a dark ground.
pub fn material_colour(state: &BlockState) -> [u8; 3] {
    let paled = |colour: Colour| colour.map(|channel| 0.32 + 0.68 * channel);
    match Kind::of(state) {
        Kind::Pane | Kind::Glass => to_bytes(stain(state.short_name()).map_or(from_hex(0x5b93cf), paled)),
        _ => to_bytes(paled(Swatch::resembling(state.short_name()).colour)),
    }
}

/// About the mean colour of a block in the game.
pub fn block_colour(state: &BlockState) -> [u8; 3] {
    to_bytes(Swatch::resembling(state.short_name()).colour)
}

/// `build` from the south, clear where nothing stands. Surfaces darken as they recede.
pub fn elevation(build: &Build) -> RgbaImage {
    elevation_in(build, material_colour)
}

pub fn elevation_in(build: &Build, colour: impl Fn(&BlockState) -> [u8; 3]) -> RgbaImage {
    orthographic(build, 2, colour)
}

/// `build` from above, with north at the top.
pub fn plan(build: &Build) -> RgbaImage {
    orthographic(build, 1, material_colour)
}

/// Seen from the high end of the axis `towards`, which is y or z.
fn orthographic(build: &Build, towards: usize, colour: impl Fn(&BlockState) -> [u8; 3]) -> RgbaImage {
    let size = build.size();
    let upright = 3 - towards;
    // Rows count downwards, as z does from above and y does not from the south.
    let row_of = |along: usize, extent: usize| if towards == 2 { extent - 1 - along } else { along };
    // For each pixel of a block, how far its shape reaches towards the viewer, in sixteenths.
    let relief = |state: &BlockState| {
        let mut reach = [0; BLOCK_PIXELS * BLOCK_PIXELS];
        for Cuboid { min, max } in shape(state) {
            for along in min[upright]..max[upright] {
                let row = &mut reach[row_of(along.into(), BLOCK_PIXELS) * BLOCK_PIXELS..];
                row[min[0].into()..max[0].into()].iter_mut().for_each(|reach| *reach = max[towards].max(*reach));
            }
        }
        reach.iter().any(|&reach| reach > 0).then(|| (reach, colour(state)))
    };
    let models = Vec::from_iter(build.palette().iter().map(relief));
    let light = Vec::from_iter((0..=16 * size[towards]).map(|recess| 0.3 + 0.7 * (-0.7 * recess as f32 / 16.0).exp()));

    let mut picture = RgbaImage::new((size[0] * BLOCK_PIXELS) as u32, (size[upright] * BLOCK_PIXELS) as u32);
    for [x, along, _] in positions([size[0], size[upright], 1]) {
        let mut unpainted = BLOCK_PIXELS * BLOCK_PIXELS;
        for (layer, far) in (0..size[towards]).rev().enumerate() {
            let mut pos = [x; 3];
            (pos[upright], pos[towards]) = (along, far);
            let Some((reach, colour)) = &models[usize::from(build.cells()[pos])] else { continue };
            for (index, &reach) in reach.iter().enumerate().filter(|&(_, &reach)| reach > 0) {
                let [column, row] = [(x, index % BLOCK_PIXELS), (row_of(along, size[upright]), index / BLOCK_PIXELS)]
                    .map(|(block, pixel)| (block * BLOCK_PIXELS + pixel) as u32);
                if picture[(column, row)][3] == 0 {
                    let light = light[16 * (layer + 1) - usize::from(reach)];
                    let [red, green, blue] = colour.map(|channel| (f32::from(channel) * light + 0.5) as u8);
                    picture[(column, row)] = Rgba([red, green, blue, 255]);
                    unpainted -= 1;
                }
            }
            if unpainted == 0 {
                break;
            }
        }
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `states` run along x, and then along z.
    fn flat(width: usize, states: &[&str]) -> Build {
        Build::from_fn([width, 1, states.len() / width], |[x, _, z]| states[z * width + x].parse().unwrap())
    }

    #[test]
    fn stairs_slabs_and_posts_have_their_outlines() {
        let picture = elevation(&flat(
            4,
            &[
                "oak_stairs[facing=east,half=bottom]",
                "oak_stairs[facing=west,half=top]",
                "oak_slab[type=top]",
                "cobblestone_wall[up=true]",
            ],
        ));
        let row = |y| (0..16).map(|x| if picture[(4 * x + 2, y)][3] > 0 { '#' } else { '.' }).collect::<String>();
        assert_eq!(row(4), "..##########.##.");
        assert_eq!(row(12), "######.......##.");
    }

    #[test]
    fn a_plan_has_the_back_at_the_top() {
        let picture = plan(&flat(2, &["air", "stone", "stone", "air"]));
        assert_eq!([(8, 8), (24, 8), (8, 24), (24, 24)].map(|pixel| picture[pixel][3]), [0, 255, 255, 0]);
    }
}
