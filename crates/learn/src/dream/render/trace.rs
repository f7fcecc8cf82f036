//! Tracing rays through soft blocks on the CPU, with its own backward pass.

use lancet_blocks::Size;
use lancet_render::{Camera, Colour, Face};
use rayon::prelude::*;

use super::{MIN_OPACITY, MIN_TRANSMITTANCE, PaintMode};
use crate::dream::Cells;
use crate::dream::palette::DreamPalette;
use crate::dream::stencil::dot;

/// A box of soft blocks, or a gradient with respect to one. Cells are in the order of a grid's.
pub struct SoftVolume {
    pub size: Size,
    pub opacity: Vec<f32>,
    /// `[face, cell]`
    pub light: Vec<f32>,
    /// `[cell, channel]`
    pub paint: Vec<f32>,
}

/// What a volume looks like, apart from the values that have a gradient.
pub struct Surfaces<'a> {
    pub palette: &'a DreamPalette,
    pub paint_mode: PaintMode<Vec<u8>>,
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
        match (self.fixed(cell), &self.paint_mode) {
            (Some(block), _) => self.palette.channels(face, texel()).map(|channel| channel[block]),
            (_, PaintMode::Blend) => self.palette.channels(face, texel()).map(|channel| dot(channel, paint)),
            (_, PaintMode::Plain) => [paint[0], paint[1], paint[2]],
            (_, PaintMode::Textured(blocks, share)) => {
                let block = usize::from(blocks[cell]);
                let texels = self.palette.channels(face, texel());
                let mean = self.palette.colours()[block];
                [0, 1, 2].map(|channel| paint[channel] + share * (texels[channel][block] - mean[channel]))
            }
        }
    }
}

/// Red, green, blue and the remaining transmittance of one ray, or a gradient with respect to those.
pub type Pixel = [f32; 4];

/// One cell that a ray passed through.
struct RayHit {
    cell: u32,
    face: Face,
    /// 0 where the paint mode has no use for it.
    texel: u8,
    /// The light that was left on entering.
    transmittance: f32,
    /// Unlit.
    colour: Colour,
}

/// A row of pixels, each with how many of the row's hits are its own.
struct TracedRow {
    pixels: Vec<(Pixel, usize)>,
    hits: Vec<RayHit>,
}

/// A picture, with the hits that its backward pass needs.
pub struct Rendering<'a> {
    volume: SoftVolume,
    surfaces: Surfaces<'a>,
    rows: Vec<TracedRow>,
}

impl<'a> Rendering<'a> {
    pub fn new(volume: SoftVolume, surfaces: Surfaces<'a>, camera: &Camera, pixels: usize) -> Self {
        let size @ [width, _, length] = volume.size;
        let cells = volume.opacity.len();
        let channels = volume.paint.len() / cells;
        let trace_row = |row: usize| {
            let mut hits = Vec::new();
            let trace = |column: usize| {
                let ray = camera.ray(column as f32 + 0.5, row as f32 + 0.5, pixels);
                let mut gathered = [0.0; 3];
                let mut transmittance = 1.0;
                let first = hits.len();
                for (pos @ [x, y, z], entry) in ray.walk(size) {
                    let cell = (y * length + z) * width + x;
                    let opacity = volume.opacity[cell];
                    if opacity < MIN_OPACITY {
                        continue;
                    }
                    let face = ray.face(entry);
                    let mut texel = 0;
                    let colour = surfaces.colour(cell, &volume.paint[cell * channels..][..channels], face, || {
                        texel = ray.texel(pos, entry);
                        texel
                    });
                    hits.push(RayHit { cell: cell as u32, face, texel: texel as u8, transmittance, colour });
                    let light = volume.light[face as usize * cells + cell];
                    add_scaled(&mut gathered, &colour, transmittance * opacity * light);
                    transmittance *= 1.0 - opacity;
                    if transmittance < MIN_TRANSMITTANCE {
                        break;
                    }
                }
                ([gathered[0], gathered[1], gathered[2], transmittance], hits.len() - first)
            };
            TracedRow { pixels: (0..pixels).map(trace).collect(), hits }
        };
        let rows = (0..pixels).into_par_iter().map(trace_row).collect();
        Self { volume, surfaces, rows }
    }

    /// In rows from the top.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        self.rows.iter().flat_map(|row| &row.pixels).map(|&(pixel, _)| pixel)
    }

    /// The volume's gradient, from that of the pixels. It is summed in two halves however many threads there are, so
    /// that a dream does not depend on their number.
    pub fn backward(&self, upstream: &[Pixel]) -> SoftVolume {
        let (upper, lower) = self.rows.split_at(self.rows.len() / 2);
        let (above, below) = upstream.split_at(upper.len() * self.rows.len());
        let (mut sum, other) = rayon::join(|| self.backward_rows(upper, above), || self.backward_rows(lower, below));
        for (sums, values) in
            [(&mut sum.opacity, other.opacity), (&mut sum.light, other.light), (&mut sum.paint, other.paint)]
        {
            add_scaled(sums, &values, 1.0);
        }
        sum
    }

    fn backward_rows(&self, rows: &[TracedRow], upstream: &[Pixel]) -> SoftVolume {
        let SoftVolume { size, opacity, light, paint } = &self.volume;
        let [opacity, light, paint] = [opacity, light, paint].map(|values| vec![0.0; values.len()]);
        let mut gradient = SoftVolume { size: *size, opacity, light, paint };
        let channels = gradient.paint.len() / gradient.opacity.len();
        for (row, upstream) in rows.iter().zip(upstream.chunks(self.rows.len())) {
            let mut rest = &row.hits[..];
            for (&(_, count), upstream) in row.pixels.iter().zip(upstream) {
                let (hits, later) = rest.split_at(count);
                self.backward_ray(hits, upstream, channels, &mut gradient);
                rest = later;
            }
        }
        gradient
    }

    /// Walks a ray from its far end. `behind` is the loss's gradient for the light that passes the current cell; making
    /// the cell more opaque trades that for the cell's own colour.
    fn backward_ray(
        &self,
        hits: &[RayHit],
        &[red, green, blue, through]: &Pixel,
        channels: usize,
        gradient: &mut SoftVolume,
    ) {
        let cells = self.volume.opacity.len();
        let upstream = [red, green, blue];
        let mut behind = through;
        for hit in hits.iter().rev() {
            let cell = hit.cell as usize;
            let worth = dot(&upstream, &hit.colour);
            let face = hit.face as usize * cells + cell;
            let opacity = self.volume.opacity[cell];
            let light = self.volume.light[face];
            gradient.opacity[cell] += hit.transmittance * (worth * light - behind);
            gradient.light[face] += hit.transmittance * opacity * worth;
            behind += opacity * (worth * light - behind);

            let paint = &mut gradient.paint[cell * channels..][..channels];
            let seen = hit.transmittance * opacity * light;
            match (self.surfaces.fixed(cell), &self.surfaces.paint_mode) {
                (Some(_), _) => {}
                (_, PaintMode::Blend) => {
                    let texels = self.surfaces.palette.channels(hit.face, hit.texel.into());
                    texels
                        .into_iter()
                        .zip(upstream)
                        .for_each(|(texels, channel)| add_scaled(paint, texels, channel * seen));
                }
                (_, PaintMode::Plain | PaintMode::Textured(..)) => add_scaled(&mut paint[..3], &upstream, seen),
            }
        }
    }
}

fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}
