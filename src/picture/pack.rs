//! Block textures from a resource pack, found by their usual file names.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba};

use super::texture::{Texture, TextureError};
use super::{Skin, from_hex};
use crate::files;

const FOLDER: &str = "assets/minecraft/textures/block/";
const MAX_PNG_BYTES: u64 = 64 << 20;
/// The game stores these grey and tints them by biome. This is the green of the plains.
const TINTED: [&str; 6] =
    ["grass_block_top", "oak_leaves", "dark_oak_leaves", "jungle_leaves", "acacia_leaves", "mangrove_leaves"];
const TINT: u32 = 0x91bd59;

pub struct Pack {
    textures: HashMap<String, Texture>,
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self, TextureError> {
        let mut pack = Self { textures: HashMap::new() };
        if path.is_dir() {
            for png in files::entries(&path.join(FOLDER))?.iter().filter(|file| files::has_extension(file, "png")) {
                pack.add(png, File::open(png).map_err(files::reading(png))?)?;
            }
        } else {
            let file = BufReader::new(File::open(path).map_err(files::reading(path))?);
            let mut archive = zip::ZipArchive::new(file).map_err(|fault| damaged(path, fault))?;
            for index in 0..archive.len() {
                let entry = archive.by_index(index).map_err(|fault| damaged(path, fault))?;
                let png = path.join(entry.name());
                if entry.name().contains(FOLDER)
                    && files::has_extension(&png, "png")
                    && !files::name(&png).starts_with('.')
                {
                    pack.add(&png, entry)?;
                }
            }
        }
        if pack.textures.is_empty() {
            return Err(TextureError::NotAPack(path.into()));
        }
        Ok(pack)
    }

    fn add(&mut self, path: &Path, source: impl Read) -> Result<(), TextureError> {
        let mut png = Vec::new();
        source.take(MAX_PNG_BYTES).read_to_end(&mut png).map_err(files::reading(path))?;
        let image =
            image::load_from_memory_with_format(&png, ImageFormat::Png).map_err(|fault| damaged(path, fault))?;
        // An animation is a strip of square frames; take the first.
        let frame = image.crop_imm(0, 0, image.width(), image.width()).into_rgba8();
        let small = imageops::resize(&frame, 16, 16, FilterType::Triangle);

        let name = files::stem(path);
        let tint = if TINTED.contains(&name.as_str()) { from_hex(TINT) } else { [1.0; 3] };
        let texture = std::array::from_fn(|texel| {
            let Rgba(channels) = small[(texel as u32 % 16, texel as u32 / 16)];
            (channels[3] >= 128).then(|| [0, 1, 2].map(|channel| f32::from(channels[channel]) / 255.0 * tint[channel]))
        });
        self.textures.insert(name, texture);
        Ok(())
    }

    pub fn skin(&self, block: &str) -> Option<Skin> {
        let base = if block == "snow_block" { "snow" } else { block };
        let find = |ending: &str| self.textures.get(&format!("{base}{ending}")).copied();
        let side = find("_side").or_else(|| find(""))?;
        let top = find("_top").unwrap_or(side);
        Some(Skin { top, side, bottom: find("_bottom").unwrap_or(top) })
    }
}

fn damaged(path: &Path, fault: impl ToString) -> TextureError {
    TextureError::Damaged { path: path.into(), fault: fault.to_string() }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use image::{Rgb, RgbImage};

    use super::*;
    use crate::picture::write_png;

    #[test]
    fn folders_and_zips_give_faces_by_name_at_any_resolution() {
        let folder = tempfile::tempdir().unwrap();
        let (root, zipped) = (folder.path().join("pack"), folder.path().join("pack.zip"));
        let mut zip = zip::ZipWriter::new(File::create(&zipped).unwrap());
        let strip = RgbImage::from_fn(32, 64, |_, row| Rgb(if row < 32 { [255, 0, 0] } else { [0; 3] }));
        for (name, image) in [("oak_log.png", strip), ("oak_log_top.png", RgbImage::from_pixel(8, 8, Rgb([0, 0, 255])))]
        {
            let png = root.join(FOLDER).join(name);
            write_png(&png, &image).unwrap();
            zip.start_file(format!("{FOLDER}{name}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&std::fs::read(png).unwrap()).unwrap();
        }
        zip.finish().unwrap();

        for path in [root, zipped] {
            let pack = Pack::open(&path).unwrap();
            let skin = pack.skin("oak_log").unwrap();
            assert_eq!((skin.side[255], skin.bottom[0]), (Some([1.0, 0.0, 0.0]), Some([0.0, 0.0, 1.0])));
            assert!(pack.skin("stone").is_none());
        }
        assert!(matches!(Pack::open(folder.path()), Err(TextureError::NotAPack(_))));
    }
}
