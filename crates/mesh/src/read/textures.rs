//! Decoding a model's textures, each once, and no larger than blocks can use.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageReader, RgbaImage};
use lancet_support::text::count;

use super::folder::shown;
use crate::error::ModelFault;
use crate::limit;

/// The longer side that is kept, which halves each time that another [`HELD_STEP`] is held.
const SIDE: u32 = 2048;
const HELD_STEP: usize = 1 << 27;
/// The largest texture, with four bytes for a pixel.
const DECODED_BYTES: u64 = 4 * limit::TEXTURE_SIDE.most * limit::TEXTURE_SIDE.most;

#[derive(Default)]
pub struct TextureCache {
    images: HashMap<String, Option<Arc<RgbaImage>>>,
    decoded_pixels: u64,
    held_bytes: usize,
    faults: Vec<String>,
}

impl TextureCache {
    /// `None` if it is missing or damaged, which is told as a warning. Only a limit is an error.
    pub fn get<B: AsRef<[u8]>>(
        &mut self,
        name: &str,
        bytes: impl FnOnce() -> Result<B, ModelFault>,
    ) -> Result<Option<Arc<RgbaImage>>, ModelFault> {
        if let Some(image) = self.images.get(name) {
            return Ok(image.clone());
        }
        let image = match bytes().and_then(|bytes| self.decode(name, bytes.as_ref())) {
            Ok(image) => Some(Arc::new(image)),
            Err(ModelFault::Limit(limit)) => return Err(ModelFault::TextureLimit { name: shown(name), limit }),
            Err(fault) => {
                self.faults.push(fault.to_string());
                None
            }
        };
        self.images.insert(name.into(), image.clone());
        Ok(image)
    }

    fn decode(&mut self, name: &str, bytes: &[u8]) -> Result<RgbaImage, ModelFault> {
        let unreadable = |_| ModelFault::MissingFile {
            name: shown(name),
            cause: std::io::Error::other("it is damaged, or is not PNG, JPEG or WebP"),
        };
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let (width, height) = reader()?.into_dimensions().map_err(unreadable)?;
        limit::check(limit::TEXTURE_SIDE, width.max(height))?;
        self.decoded_pixels += u64::from(width) * u64::from(height);
        limit::check(limit::TEXTURE_PIXELS, self.decoded_pixels)?;

        let mut limits = image::Limits::default();
        limits.max_alloc = Some(DECODED_BYTES);
        let mut reader = reader()?;
        reader.limits(limits);
        let side = (SIDE >> (self.held_bytes / HELD_STEP).min(SIDE.ilog2() as usize)).max(1);
        let image = thinned(reader.decode().map_err(unreadable)?, width.max(height).div_ceil(side).max(1));
        self.held_bytes += image.len();
        Ok(image)
    }

    pub fn warning(&self) -> Option<String> {
        let first = self.faults.first()?;
        Some(format!("{} left out, so colours may be wrong: {first}", count(self.faults.len(), "texture")))
    }
}

/// One pixel in each `step`. A mean would mix the patches of an atlas with the gaps between them.
fn thinned(image: DynamicImage, step: u32) -> RgbaImage {
    use image::GenericImageView;

    let (width, height) = image.dimensions();
    let (kept_width, kept_height) = (width.div_ceil(step), height.div_ceil(step));
    let source = |kept: u32, of: u32, side: u32| ((2 * kept + 1) * side / (2 * of)).min(side - 1);
    match image {
        DynamicImage::ImageRgba8(image) if step == 1 => image,
        DynamicImage::ImageRgb8(image) if step == 1 => {
            let pixels = image.as_chunks::<3>().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
            RgbaImage::from_raw(width, height, Vec::from_iter(pixels).into_flattened()).unwrap_or_default()
        }
        image => RgbaImage::from_fn(kept_width, kept_height, |x, y| {
            image.get_pixel(source(x, kept_width, width), source(y, kept_height, height))
        }),
    }
}
