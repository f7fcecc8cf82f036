//! A picture put together from others, with captions. Whatever is drawn past its edge is cut off.

use font8x8::legacy::BASIC_LEGACY;
use image::{Rgb, RgbImage, Rgba, RgbaImage, imageops};

use crate::elevation::BACKDROP;

const INK: [u8; 3] = [205, 211, 224];
pub(crate) const LETTER: u32 = 8;

pub struct Montage(RgbImage);

impl Montage {
    pub fn new([width, height]: [u32; 2]) -> Self {
        Self(RgbImage::from_pixel(width, height, BACKDROP))
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    pub fn fill(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: [u8; 3]) {
        for y in top..(top + height).min(self.0.height()) {
            (left..(left + width).min(self.0.width())).for_each(|x| self.0[(x, y)] = Rgb(colour));
        }
    }

    /// The pixels of `picture` that are not clear, `scale` times their size.
    pub fn paste(&mut self, [left, top]: [u32; 2], picture: &RgbaImage, scale: u32) {
        for (x, y, &Rgba([red, green, blue, _])) in picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
            self.fill([left + scale * x, top + scale * y], [scale; 2], [red, green, blue]);
        }
    }

    pub fn inset(&mut self, [left, top]: [u32; 2], other: &Self) {
        imageops::replace(&mut self.0, &other.0, left.into(), top.into());
    }

    /// The font has only ASCII, and other letters come out as question marks.
    pub fn write(&mut self, [left, top]: [u32; 2], text: &str, scale: u32) {
        for (place, letter) in (0..).zip(text.chars()) {
            let rows = BASIC_LEGACY.get(letter as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
            for (y, row) in (0..).zip(rows) {
                for x in (0..LETTER).filter(|x| row >> x & 1 == 1) {
                    self.fill([left + scale * (LETTER * place + x), top + scale * y], [scale; 2], INK);
                }
            }
        }
    }
}

impl From<Montage> for RgbImage {
    fn from(montage: Montage) -> Self {
        montage.0
    }
}
