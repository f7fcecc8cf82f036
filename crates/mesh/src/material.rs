//! The colours and textures of a mesh.

use std::sync::Arc;

use glam::Vec2;
use image::RgbaImage;

/// sRGB, and alpha.
pub type Srgba = [u8; 4];

#[derive(Clone, Debug, Default)]
pub struct MeshMaterial {
    /// It multiplies the texture and the vertices' colours. `None` where the file gives none.
    pub colour: Option<Srgba>,
    pub texture: Option<TextureMap>,
    /// Whether the surface is cut away where its texture is clear. Many opaque textures keep something else in alpha.
    pub has_cutouts: bool,
}

#[derive(Clone, Debug)]
pub struct TextureMap {
    pub image: Arc<RgbaImage>,
    /// Across, and down.
    pub wrap: [Wrap; 2],
}

/// What lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl TextureMap {
    pub(crate) fn repeating(image: Arc<RgbaImage>) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2] }
    }

    /// The nearest texel. 0,0 is the top left corner.
    pub fn sample(&self, uv: Vec2) -> Srgba {
        let x = self.wrap[0].texel(uv.x, self.image.width());
        let y = self.wrap[1].texel(uv.y, self.image.height());
        self.image.get_pixel_checked(x, y).map_or([255; 4], |pixel| pixel.0)
    }
}

impl Wrap {
    fn texel(self, coordinate: f32, side: u32) -> u32 {
        let side = i64::from(side.max(1));
        let texel = (coordinate * side as f32).floor() as i64;
        let wrapped = match self {
            _ if (0..side).contains(&texel) => texel,
            Self::Repeat => texel.rem_euclid(side),
            Self::Mirror => texel.rem_euclid(2 * side).min(2 * side - 1 - texel.rem_euclid(2 * side)),
            Self::Clamp => texel.clamp(0, side - 1),
        };
        wrapped as u32
    }
}

/// From channels between 0 and 1 that are already sRGB. It is opaque.
pub(crate) fn from_fractions(channels: [f64; 3]) -> Srgba {
    let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
    [red, green, blue, u8::MAX]
}

/// From linear channels between 0 and 1. It is opaque.
pub(crate) fn from_linear(channels: [f64; 3]) -> Srgba {
    from_fractions(
        channels.map(|light| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }),
    )
}

/// Whether a material of this opacity is glass. Some programs write 0 for what is opaque.
pub(crate) fn is_glass(opacity: f64) -> bool {
    opacity > 0.0 && opacity < 0.8
}

/// One colour seen through another.
pub(crate) fn multiply(a: Srgba, b: Srgba) -> Srgba {
    std::array::from_fn(|channel| (u16::from(a[channel]) * u16::from(b[channel]) / 255) as u8)
}
