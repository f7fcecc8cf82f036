//! The fused renderer: forward and backward passes written by hand, for the CPU.
//!
//! The paper expands N³ blocks into (16N)³ voxels and samples points along each ray. Blocks are
//! cubes, so it is enough to take one texel where a ray enters each cell, and composite those:
//!
//! ```text
//! colour = Σ Tᵢ aᵢ cᵢ        Tᵢ₊₁ = Tᵢ (1 − aᵢ)        cᵢ = Σ mixᵢ[block] texel[block]
//! ```

use rayon::prelude::*;

use super::Palette;
use crate::picture::{Camera, Colour, Face};

/// A ray stops when this little light is left.
const SPENT: f32 = 1e-3;
/// Fainter cells are skipped. Opacity is a sigmoid, so they would get next to no gradient.
const FAINT: f32 = 1e-4;

/// A cube of soft blocks, or a gradient with respect to one. Cells are in the order of a grid's.
#[derive(Clone)]
pub struct Volume {
    pub side: usize,
    pub opacity: Vec<f32>,
    /// `[cell, block]`: how much of each block's texture a cell shows.
    pub mix: Vec<f32>,
}

impl Volume {
    pub fn zeroed(&self) -> Self {
        Self { side: self.side, opacity: vec![0.0; self.opacity.len()], mix: vec![0.0; self.mix.len()] }
    }
}

/// What a ray gathered, or a gradient with respect to that.
#[derive(Clone, Copy, Debug)]
pub struct Pixel {
    /// From the blocks alone.
    pub colour: Colour,
    /// How much of the background shows through.
    pub transmittance: f32,
}

/// One cell that a ray passed through.
struct Hit {
    cell: u32,
    face: Face,
    texel: u8,
    /// The light that was left on entering.
    transmittance: f32,
    colour: Colour,
}

/// A row of pixels, each with how many of the row's hits are its own.
struct Row {
    pixels: Vec<(Pixel, usize)>,
    hits: Vec<Hit>,
}

/// A picture that remembers how it was made.
pub struct Rendering<'a> {
    volume: &'a Volume,
    palette: &'a Palette,
    rows: Vec<Row>,
}

impl<'a> Rendering<'a> {
    pub fn new(volume: &'a Volume, palette: &'a Palette, camera: &Camera, pixels: usize) -> Self {
        let (side, blocks) = (volume.side, palette.states().len());
        let trace_row = |row: usize| {
            let mut hits = Vec::new();
            let trace = |column: usize| {
                let ray = camera.ray(column as f32 + 0.5, row as f32 + 0.5, pixels);
                let (mut pixel, first) = (Pixel { colour: [0.0; 3], transmittance: 1.0 }, hits.len());
                for (pos @ [x, y, z], entry) in ray.walk([side; 3]) {
                    let cell = (y * side + z) * side + x;
                    let opacity = volume.opacity[cell];
                    if opacity < FAINT {
                        continue;
                    }
                    let (face, texel) = ray.surface(pos, entry);
                    let colour = palette
                        .channels(face, texel)
                        .map(|channel| dot(channel, &volume.mix[cell * blocks..][..blocks]));
                    hits.push(Hit {
                        cell: cell as u32,
                        face,
                        texel: texel as u8,
                        transmittance: pixel.transmittance,
                        colour,
                    });
                    add_scaled(&mut pixel.colour, &colour, pixel.transmittance * opacity);
                    pixel.transmittance *= 1.0 - opacity;
                    if pixel.transmittance < SPENT {
                        break;
                    }
                }
                (pixel, hits.len() - first)
            };
            Row { pixels: (0..pixels).map(trace).collect(), hits }
        };
        Self { volume, palette, rows: (0..pixels).into_par_iter().map(trace_row).collect() }
    }

    /// In rows from the top.
    pub fn pixels(&self) -> Vec<Pixel> {
        self.rows.iter().flat_map(|row| &row.pixels).map(|&(pixel, _)| pixel).collect()
    }

    /// Adds to `gradient` what the gradients of the pixels imply. It runs on one thread, so that
    /// sums are taken in one order however many threads there are.
    pub fn backward(&self, upstream: &[Pixel], gradient: &mut Volume) {
        for (row, upstream) in self.rows.iter().zip(upstream.chunks(self.rows.len())) {
            let mut rest = &row.hits[..];
            for (&(_, count), upstream) in row.pixels.iter().zip(upstream) {
                let (hits, later) = rest.split_at(count);
                self.backward_ray(hits, upstream, gradient);
                rest = later;
            }
        }
    }

    /// Walks a ray from its far end. `behind` is what a unit of light is worth beyond the current
    /// cell; making the cell more opaque trades that for the cell's own colour.
    fn backward_ray(&self, hits: &[Hit], upstream: &Pixel, gradient: &mut Volume) {
        let blocks = self.palette.states().len();
        let mut behind = upstream.transmittance;
        for hit in hits.iter().rev() {
            let cell = hit.cell as usize;
            let (opacity, own) = (self.volume.opacity[cell], dot(&upstream.colour, &hit.colour));
            gradient.opacity[cell] += hit.transmittance * (own - behind);
            behind += opacity * (own - behind);

            let mix = &mut gradient.mix[cell * blocks..][..blocks];
            for (texels, channel) in self.palette.channels(hit.face, hit.texel.into()).into_iter().zip(upstream.colour)
            {
                add_scaled(mix, texels, channel * hit.transmittance * opacity);
            }
        }
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::block::{BlockState, Build, positions};
    use crate::learn::relative_error;
    use crate::picture::{Scene, Textures};
    use crate::random::stream;

    const SIDE: usize = 3;

    fn palette() -> Palette {
        Palette::new(&["bricks", "spruce_log", "blue_wool"].map(String::from), &Textures::Generated).unwrap()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (palette, mut rng) = (palette(), stream(1, "test", 0));
        // No ray is spent on cells this thin, so the picture is linear in each single input.
        let mut draw =
            |count: usize, low: f32, high: f32| (0..count).map(|_| rng.random_range(low..high)).collect::<Vec<_>>();
        let volume = Volume { side: SIDE, opacity: draw(27, 0.1, 0.5), mix: draw(81, 0.0, 1.0) };
        let upstream = draw(4 * 24 * 24, -1.0, 1.0);
        let upstream: Vec<_> =
            upstream.as_chunks().0.iter().map(|&[r, g, b, t]| Pixel { colour: [r, g, b], transmittance: t }).collect();

        for (azimuth, elevation) in [(30.0, 20.0), (200.0, -35.0)] {
            let camera = Camera::orbit([1.5; 3], 6.0, azimuth, elevation);
            let loss = |volume: &Volume| -> f64 {
                let pixels = Rendering::new(volume, &palette, &camera, 24).pixels();
                let term =
                    |(a, b): (&Pixel, &Pixel)| f64::from(dot(&a.colour, &b.colour) + a.transmittance * b.transmittance);
                pixels.iter().zip(&upstream).map(term).sum()
            };
            let slope = |input: &dyn Fn(&mut Volume) -> &mut f32| {
                let [above, below] = [0.05, -0.05].map(|nudge| {
                    let mut nudged = volume.clone();
                    *input(&mut nudged) += nudge;
                    loss(&nudged)
                });
                ((above - below) / 0.1) as f32
            };
            let mut gradient = volume.zeroed();
            Rendering::new(&volume, &palette, &camera, 24).backward(&upstream, &mut gradient);

            let opacity: Vec<_> = (0..27).map(|index| slope(&|volume| &mut volume.opacity[index])).collect();
            let mix: Vec<_> = (0..81).map(|index| slope(&|volume| &mut volume.mix[index])).collect();
            // Central differences of a linear function are exact but for `f32` rounding.
            let errors = [relative_error(&gradient.opacity, &opacity), relative_error(&gradient.mix, &mix)];
            assert!(errors.iter().all(|&error| error < 1e-4), "{errors:?}");
        }
    }

    #[test]
    fn hard_cells_look_as_the_exported_build_does() {
        let (palette, mut rng) = (palette(), stream(2, "test", 0));
        let choices: Vec<_> = positions([SIDE; 3]).map(|_| rng.random_range(0..5usize)).collect();
        let volume = Volume {
            side: SIDE,
            opacity: choices.iter().map(|&choice| f32::from(choice < 3)).collect(),
            mix: choices.iter().flat_map(|&choice| [0, 1, 2].map(|block| f32::from(block == choice))).collect(),
        };
        let mut states =
            choices.iter().map(|&choice| palette.states().get(choice).cloned().unwrap_or_else(BlockState::air));
        let build = Build::from_fn([SIDE; 3], |_| states.next().unwrap());

        let camera = Camera::orbit([1.5; 3], 7.0, 50.0, 25.0);
        let expected = Scene::new(&build, &Textures::Generated).view(&camera, 32);
        // A view casts two rays by two through each pixel.
        let fine = Rendering::new(&volume, &palette, &camera, 64).pixels();
        let sky = expected[(0, 0)].0.map(|channel| f32::from(channel) / 255.0);
        let found = expected.enumerate_pixels().flat_map(|(column, row, _)| {
            let rays = [0, 1, 64, 65].map(|offset| fine[(128 * row + 2 * column) as usize + offset]);
            [0, 1, 2].map(|channel| {
                rays.iter().map(|ray| ray.colour[channel] + ray.transmittance * sky[channel]).sum::<f32>() / 4.0
            })
        });
        let worst = found
            .zip(expected.as_raw())
            .map(|(found, &byte)| (255.0 * found - f32::from(byte)).abs())
            .fold(0.0, f32::max);
        assert!(worst < 0.51, "a channel is {worst} of 255 out, which rounding does not explain");
    }
}
