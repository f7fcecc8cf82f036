//! Pictures of blocks: flat elevations, 3-D views, and the textures they are painted with.

mod camera;
mod elevation;
mod pack;
mod pattern;
mod ray;
mod swatch;
mod texture;
mod view;

use std::io::{self, Cursor};
use std::path::Path;

pub use camera::Camera;
pub use elevation::{BACKDROP, BLOCK_PIXELS, contact_sheet, elevation};
pub use ray::{Face, Ray};
pub use texture::{Skin, TEXELS, TextureError, Textures};
pub use view::Scene;

use crate::block::Build;
use crate::files;

/// Red, green and blue, each from 0 to 1.
pub type Colour = [f32; 3];

fn to_bytes(colour: Colour) -> [u8; 3] {
    colour.map(|channel| (channel * 255.0).round() as u8)
}

/// From `0xRRGGBB`.
fn from_hex(hex: u32) -> Colour {
    [16, 8, 0].map(|shift| (hex >> shift & 0xff) as f32 / 255.0)
}

pub fn write_png(path: &Path, image: &image::RgbImage) -> Result<(), files::Error> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).map_err(io::Error::other).map_err(files::writing(path))?;
    files::write(path, png.get_ref())
}

/// A contact sheet about twice as wide as it is high. It replaces an earlier picture, and no other file.
pub fn write_sheet(path: &Path, builds: &[&Build]) -> Result<(), files::Error> {
    if path.is_file()
        && std::fs::read(path)
            .is_ok_and(|old| !old.is_empty() && image::guess_format(&old).ok() != Some(image::ImageFormat::Png))
    {
        return Err(files::Error::NotAPicture(path.into()));
    }
    write_png(path, &contact_sheet(builds, (4 * builds.len()).isqrt().max(1)))
}
