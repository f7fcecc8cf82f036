//! The fused renderer: forward and backward passes written by hand, for the CPU.
//!
//! The paper expands N³ blocks into (16N)³ voxels and samples points along each ray. Blocks are
//! cubes, so it is enough to take one texel where a ray enters each cell, and composite those:
//!
//! ```text
//! colour = Σ Tᵢ aᵢ lᵢ cᵢ        Tᵢ₊₁ = Tᵢ (1 − aᵢ)
//! ```
//!
//! where `a` is a cell's opacity, `l` the light on the face entered, and `c` its colour there, which a [`Coat`] gives.

use rayon::prelude::*;

use super::Cells;
use super::palette::Palette;
use crate::block::Size;
use crate::picture::{Camera, Colour, Face};

/// A ray stops when this little light is left.
const SPENT: f32 = 1e-3;
/// Fainter cells are skipped. Opacity is a sigmoid, so they would get next to no gradient.
const FAINT: f32 = 5e-4;

/// A box of soft blocks, or a gradient with respect to one. Cells are in the order of a grid's.
#[derive(Clone)]
pub struct Volume {
    pub size: Size,
    pub opacity: Vec<f32>,
    /// `[face, cell]`
    pub light: Vec<f32>,
    /// `[cell, channel]`
    pub paint: Vec<f32>,
}

/// What the channels of a volume's paint mean.
#[derive(Clone)]
pub enum Coat {
    /// How much of each block's texture a cell shows.
    Blend,
    /// Red, green and blue.
    Plain,
    /// The same, with this much of the grain of each cell's block.
    Grained(Vec<u8>, f32),
}

/// What of a volume has no gradient.
#[derive(Clone, Copy)]
pub struct Surfaces<'a> {
    pub palette: &'a Palette,
    pub coat: &'a Coat,
    /// Cells that show their block whatever their paint.
    pub fixed: Option<&'a Cells>,
}

impl Surfaces<'_> {
    fn fixed(&self, cell: usize) -> Option<usize> {
        self.fixed.and_then(|fixed| fixed.cells()[cell])
    }

    /// Where a ray meets a cell's `face` at `texel`.
    #[inline]
    fn colour(&self, cell: usize, paint: &[f32], face: Face, texel: impl FnOnce() -> usize) -> Colour {
        match (self.fixed(cell), self.coat) {
            (Some(block), _) => self.palette.channels(face, texel()).map(|channel| channel[block]),
            (_, Coat::Blend) => self.palette.channels(face, texel()).map(|channel| dot(channel, paint)),
            (_, Coat::Plain) => [paint[0], paint[1], paint[2]],
            (_, Coat::Grained(blocks, share)) => {
                let block = usize::from(blocks[cell]);
                let (texels, mean) = (self.palette.channels(face, texel()), self.palette.colours()[block]);
                [0, 1, 2].map(|channel| paint[channel] + share * (texels[channel][block] - mean[channel]))
            }
        }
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
    /// 0 where the coat has no use for it.
    texel: u8,
    /// The light that was left on entering.
    transmittance: f32,
    /// Unlit.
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
    surfaces: Surfaces<'a>,
    rows: Vec<Row>,
}

impl<'a> Rendering<'a> {
    pub fn new(volume: &'a Volume, surfaces: Surfaces<'a>, camera: &Camera, pixels: usize) -> Self {
        let (size @ [width, _, length], cells) = (volume.size, volume.opacity.len());
        let channels = volume.paint.len() / cells;
        let trace_row = |row: usize| {
            let mut hits = Vec::new();
            let trace = |column: usize| {
                let ray = camera.ray(column as f32 + 0.5, row as f32 + 0.5, pixels);
                let (mut pixel, first) = (Pixel { colour: [0.0; 3], transmittance: 1.0 }, hits.len());
                for (pos @ [x, y, z], entry) in ray.walk(size) {
                    let cell = (y * length + z) * width + x;
                    let opacity = volume.opacity[cell];
                    if opacity < FAINT {
                        continue;
                    }
                    let (face, mut texel, transmittance) = (ray.face(entry), 0, pixel.transmittance);
                    let colour = surfaces.colour(cell, &volume.paint[cell * channels..][..channels], face, || {
                        texel = ray.texel(pos, entry);
                        texel
                    });
                    hits.push(Hit { cell: cell as u32, face, texel: texel as u8, transmittance, colour });
                    let light = volume.light[face as usize * cells + cell];
                    add_scaled(&mut pixel.colour, &colour, transmittance * opacity * light);
                    pixel.transmittance *= 1.0 - opacity;
                    if pixel.transmittance < SPENT {
                        break;
                    }
                }
                (pixel, hits.len() - first)
            };
            Row { pixels: (0..pixels).map(trace).collect(), hits }
        };
        Self { volume, surfaces, rows: (0..pixels).into_par_iter().map(trace_row).collect() }
    }

    /// In rows from the top.
    pub fn pixels(&self) -> Vec<Pixel> {
        self.rows.iter().flat_map(|row| &row.pixels).map(|&(pixel, _)| pixel).collect()
    }

    /// What the gradients of the pixels imply. It runs on one thread, so that sums are taken in one order however many
    /// threads there are.
    pub fn backward(&self, upstream: &[Pixel]) -> Volume {
        let Volume { size, opacity, light, paint } = self.volume;
        let [opacity, light, paint] = [opacity, light, paint].map(|values| vec![0.0; values.len()]);
        let mut gradient = Volume { size: *size, opacity, light, paint };
        for (row, upstream) in self.rows.iter().zip(upstream.chunks(self.rows.len())) {
            let mut rest = &row.hits[..];
            for (&(_, count), upstream) in row.pixels.iter().zip(upstream) {
                let (hits, later) = rest.split_at(count);
                self.backward_ray(hits, upstream, &mut gradient);
                rest = later;
            }
        }
        gradient
    }

    /// Walks a ray from its far end. `behind` is what a unit of light is worth beyond the current
    /// cell; making the cell more opaque trades that for the cell's own colour.
    fn backward_ray(&self, hits: &[Hit], upstream: &Pixel, gradient: &mut Volume) {
        let cells = self.volume.opacity.len();
        let (channels, mut behind) = (self.volume.paint.len() / cells, upstream.transmittance);
        for hit in hits.iter().rev() {
            let (cell, worth) = (hit.cell as usize, dot(&upstream.colour, &hit.colour));
            let face = hit.face as usize * cells + cell;
            let (opacity, light) = (self.volume.opacity[cell], self.volume.light[face]);
            gradient.opacity[cell] += hit.transmittance * (worth * light - behind);
            gradient.light[face] += hit.transmittance * opacity * worth;
            behind += opacity * (worth * light - behind);

            let (paint, seen) =
                (&mut gradient.paint[cell * channels..][..channels], hit.transmittance * opacity * light);
            match (self.surfaces.fixed(cell), self.surfaces.coat) {
                (Some(_), _) => {}
                (_, Coat::Blend) => {
                    let texels = self.surfaces.palette.channels(hit.face, hit.texel.into());
                    texels
                        .into_iter()
                        .zip(upstream.colour)
                        .for_each(|(texels, channel)| add_scaled(paint, texels, channel * seen));
                }
                (_, Coat::Plain | Coat::Grained(..)) => add_scaled(&mut paint[..3], &upstream.colour, seen),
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
    use crate::block::{BlockState, Grid};
    use crate::learn::relative_error;
    use crate::picture::{Scene, Textures};
    use crate::random::stream;

    fn palette() -> Palette {
        Palette::new(&["bricks", "spruce_log", "blue_wool"].map(BlockState::new), &[], &Textures::Generated).unwrap()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (palette, mut rng, size) = (palette(), stream(1, "test", 0), [3, 2, 4]);
        // No ray is spent on cells this thin, so the picture is linear in each single input.
        let mut draw =
            |count: usize, low: f32, high: f32| (0..count).map(|_| rng.random_range(low..high)).collect::<Vec<_>>();
        let volume =
            Volume { size, opacity: draw(24, 0.1, 0.5), light: draw(144, 0.3, 1.0), paint: draw(72, 0.0, 1.0) };
        let upstream = draw(4 * 24 * 24, -1.0, 1.0);
        let upstream: Vec<_> =
            upstream.as_chunks().0.iter().map(|&[r, g, b, t]| Pixel { colour: [r, g, b], transmittance: t }).collect();
        let fixed = Grid::from_fn(size, |[x, y, _]| (x == y).then_some(2));

        for (azimuth, elevation, coat) in [(30.0, 20.0, Coat::Blend), (200.0, -35.0, Coat::Grained(vec![1; 24], 0.7))] {
            let camera = Camera::orbit([1.5; 3], 6.0, azimuth, elevation);
            let surfaces = Surfaces { palette: &palette, coat: &coat, fixed: Some(&fixed) };
            let loss = |volume: &Volume| -> f64 {
                let pixels = Rendering::new(volume, surfaces, &camera, 24).pixels();
                let term =
                    |(a, b): (&Pixel, &Pixel)| f64::from(dot(&a.colour, &b.colour) + a.transmittance * b.transmittance);
                pixels.iter().zip(&upstream).map(term).sum()
            };
            let mut gradient = Rendering::new(&volume, surfaces, &camera, 24).backward(&upstream);
            let parts: [fn(&mut Volume) -> &mut [f32]; 3] = [|v| &mut v.opacity, |v| &mut v.light, |v| &mut v.paint];
            for part in parts {
                let slope = |index: usize| {
                    let [above, below] = [0.05, -0.05].map(|nudge| {
                        let mut nudged = volume.clone();
                        part(&mut nudged)[index] += nudge;
                        loss(&nudged)
                    });
                    ((above - below) / 0.1) as f32
                };
                // Central differences of a linear function are exact but for `f32` rounding.
                let found = part(&mut gradient);
                let error = relative_error(found, &Vec::from_iter((0..found.len()).map(slope)));
                assert!(error < 1e-4, "{error}");
            }
        }
    }

    #[test]
    fn hard_cells_look_as_the_exported_build_does() {
        let (palette, mut rng) = (palette(), stream(2, "test", 0));
        // They stand apart, so that none shades another.
        let cells = Grid::from_fn([3; 3], |pos| pos.iter().all(|n| n % 2 == 0).then(|| rng.random_range(0..3usize)));
        let volume = Volume {
            size: [3; 3],
            opacity: cells.cells().iter().map(|cell| f32::from(cell.is_some())).collect(),
            light: Face::ALL.iter().flat_map(|face| [face.shade(); 27]).collect(),
            paint: cells
                .cells()
                .iter()
                .flat_map(|&cell| [0, 1, 2].map(|block| f32::from(cell == Some(block))))
                .collect(),
        };

        let camera = Camera::orbit([1.5; 3], 7.0, 50.0, 25.0);
        let expected = Scene::new(&palette.build(&cells), &Textures::Generated).view(&camera, 32);
        // A view casts two rays by two through each pixel.
        let fine =
            Rendering::new(&volume, Surfaces { palette: &palette, coat: &Coat::Blend, fixed: None }, &camera, 64)
                .pixels();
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
