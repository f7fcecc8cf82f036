//! What can be painted, whatever it is then painted with.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::quality::FixedState;
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use lancet_blocks::{Build, Region};
use lancet_parts::Colouring;
use lancet_render::{BACKDROP, BLOCK_PIXELS, elevation_in, plan, sky};
use ratatui::layout::Size;

/// Behind a box or a patch.
const SPOTLIGHT: [u8; 3] = [20, 74, 92];
/// Every other square of a grid.
const CHEQUER: [u8; 3] = [50, 56, 74];
/// The alpha that marks tinted ground. Plain ground has 0, and the subject has 255.
pub(super) const TINTED: u8 = 128;

/// A subject on a plain ground.
#[derive(Clone)]
pub struct Bitmap {
    pub(super) pixels: RgbaImage,
    pub(super) ground: Rgb<u8>,
    /// Whether it is a 3-D view, which needs shading where there is no colour.
    pub(super) is_solid: bool,
    key: u64,
}

impl Bitmap {
    /// From a 3-D view with a transparent background.
    pub fn solid(pixels: RgbaImage) -> Arc<Self> {
        Arc::new(Self { key: FixedState::default().hash_one(pixels.as_raw()), pixels, ground: sky(), is_solid: true })
    }

    /// A diagram that may be shown at any size, and not only at whole multiples of a block.
    pub fn solid_on_ground(image: &RgbImage) -> Arc<Self> {
        Arc::new(Self { is_solid: true, ..Arc::unwrap_or_clone(Self::of_image(image)) })
    }

    /// The ground is the colour of the top left corner.
    pub fn of_image(image: &RgbImage) -> Arc<Self> {
        let ground = image.pixels().next().copied().unwrap_or(BACKDROP);
        let pixels = RgbaImage::from_fn(image.width(), image.height(), |column, row| {
            let pixel @ Rgb([red, green, blue]) = image[(column, row)];
            Rgba([red, green, blue, if pixel == ground { 0 } else { 255 }])
        });
        Arc::new(Self {
            key: FixedState::default().hash_one(image.as_raw()),
            pixels,
            ground,
            is_solid: ground != BACKDROP,
        })
    }
}

#[derive(Clone, Copy, Default, Hash)]
pub struct Overlay {
    pub finish: Colouring,
    /// From above, and not from the south.
    pub is_plan: bool,
    /// What lies outside this is dimmed.
    pub focus: Option<Region>,
    /// The side of a grid's squares in blocks, across and down from the top left.
    pub grid: Option<[usize; 2]>,
}

#[derive(Clone)]
pub enum Picture<'a> {
    Flat(Cow<'a, Build>, Overlay),
    Bitmap(Arc<Bitmap>),
}

impl<'a> From<&'a Build> for Picture<'a> {
    fn from(build: &'a Build) -> Self {
        Self::with(build, Overlay::default())
    }
}

impl<'a> Picture<'a> {
    pub fn with(build: &'a Build, overlay: Overlay) -> Self {
        Self::Flat(Cow::Borrowed(build), overlay)
    }

    pub(super) fn owned(&self) -> Picture<'static> {
        match self {
            Self::Flat(build, overlay) => Picture::Flat(Cow::Owned(build.as_ref().clone()), *overlay),
            Self::Bitmap(bitmap) => Picture::Bitmap(bitmap.clone()),
        }
    }

    /// Equal for pictures that look the same.
    pub(super) fn key(&self) -> u64 {
        match self {
            Self::Flat(build, overlay) => FixedState::default().hash_one((build.palette(), build.cells(), overlay)),
            Self::Bitmap(bitmap) => bitmap.key,
        }
    }

    pub fn ground(&self) -> Rgb<u8> {
        if let Self::Bitmap(bitmap) = self { bitmap.ground } else { BACKDROP }
    }

    /// The largest size that fits in `room`. A block is two columns by a whole number of rows if it can be.
    pub fn fit(&self, room: Size) -> Size {
        let [width, height] = match self {
            Self::Flat(build, overlay) => {
                [0, if overlay.is_plan { 2 } else { 1 }].map(|axis| build.size()[axis] as f32)
            }
            Self::Bitmap(bitmap) => {
                <[u32; 2]>::from(bitmap.pixels.dimensions()).map(|side| side.max(1) as f32 / BLOCK_PIXELS as f32)
            }
        };
        let zoom = (f32::from(room.width) / (2.0 * width)).min(f32::from(room.height) / height);
        let is_solid = matches!(self, Self::Bitmap(bitmap) if bitmap.is_solid);
        let zoom = if zoom >= 1.0 && !is_solid { zoom.floor() } else { zoom };
        Size::new((2.0 * width * zoom).round() as u16, (height * zoom).round() as u16)
    }

    pub(super) fn bitmap(&self) -> Arc<Bitmap> {
        match self {
            Self::Bitmap(bitmap) => bitmap.clone(),
            Self::Flat(build, overlay) => {
                Arc::new(Bitmap { pixels: overlay.draw(build), ground: BACKDROP, is_solid: false, key: 0 })
            }
        }
    }
}

impl Overlay {
    fn draw(self, build: &Build) -> RgbaImage {
        let mut pixels =
            if self.is_plan { plan(build) } else { elevation_in(build, |state| self.finish.colour(state)) };
        if self.focus.is_none() && self.grid.is_none() {
            return pixels;
        }
        for (x, y, Rgba(pixel)) in pixels.enumerate_pixels_mut() {
            let [column, row] = [x, y].map(|pixel| pixel as usize / BLOCK_PIXELS);
            let upright = if self.is_plan { (2, row) } else { (1, build.size()[1] - 1 - row) };
            let holds = |Region { min, max }| {
                [(0, column), upright].iter().all(|&(axis, at)| (min[axis]..=max[axis]).contains(&at))
            };
            let is_odd = self.grid.is_some_and(|[across, down]| (column / across + row / down) % 2 == 1);
            let tinted = |[red, green, blue]: [u8; 3]| [red, green, blue, TINTED];
            *pixel = match (*pixel, self.focus.map(holds)) {
                ([.., 0], Some(true)) => tinted(SPOTLIGHT),
                ([.., 0], _) if is_odd => tinted(CHEQUER),
                ([red, green, blue, 255], Some(false)) => {
                    let [red, green, blue] =
                        [red, green, blue].map(|channel| 24 + channel / if is_odd { 2 } else { 3 });
                    [red, green, blue, 255]
                }
                (pixel, _) => pixel,
            };
        }
        pixels
    }
}
