//! Pictures of blocks: flat elevations, 3-D views, and the textures they are painted with.

mod camera;
mod colour;
mod elevation;
mod framing;
mod montage;
mod output;
mod ray;
mod reference;
mod sheet;
mod textures;
mod turntable;
mod view;

pub use camera::Camera;
pub use colour::{Colour, from_hex, sky, to_bytes};
pub use elevation::{BACKDROP, BLOCK_PIXELS, block_colour, elevation, elevation_in, material_colour, plan};
pub use framing::Silhouette;
pub use montage::Montage;
pub use output::{PictureError, PictureFormat, PictureOutput, write_png, write_unused_picture};
pub use ray::{Face, Ray};
pub use reference::{BadPicture, read_reference};
pub use sheet::{captioned_sheet, contact_sheet, sheet};
pub use textures::{FaceTextures, TEXELS, TextureError, Textures, find_pack};
pub use turntable::{TURNTABLE_FRAMES, TURNTABLE_SIDE, TurntableOutput, encode_turntable};
pub use view::{OCCLUSION, Scene};
