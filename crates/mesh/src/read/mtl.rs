//! The materials of an OBJ file: their colour, opacity and texture.

use std::collections::HashMap;
use std::path::Path;

use super::folder;
use super::lines::{Lines, numbers, statement};
use super::textures::TextureCache;
use crate::error::ModelFault;
use crate::limit;
use crate::material::{Srgba, TextureMap, from_fractions, is_glass};
use crate::model::{Mesh, SurfaceKind};

#[derive(Default)]
struct Entry {
    colour: Option<Srgba>,
    is_glass: bool,
    texture: Option<String>,
    has_cutouts: bool,
}

#[derive(Default)]
pub struct Library<'a> {
    folder: Option<&'a Path>,
    entries: HashMap<String, Entry>,
    textures: TextureCache,
    missing: Option<ModelFault>,
}

impl<'a> Library<'a> {
    /// Each of `statements` is what follows an `mtllib`: a name that may have spaces, or several names.
    pub fn read(folder: Option<&'a Path>, statements: &[String]) -> Result<Self, ModelFault> {
        let mut library = Self { folder, ..Self::default() };
        for names in statements {
            let several = Vec::from_iter(names.split_ascii_whitespace());
            let is_several = several.iter().all(|name| name.to_lowercase().ends_with(".mtl"));
            limit::check(limit::MATERIAL_FILES, several.len())?;
            for name in if is_several { several } else { vec![names.trim_matches('"')] } {
                if let Err(fault) = folder::read(folder, name).and_then(|bytes| library.parse(&bytes)) {
                    library.missing.get_or_insert(fault);
                }
            }
        }
        Ok(library)
    }

    /// What cannot be understood is passed over, as a model is of use without it.
    fn parse(&mut self, bytes: &[u8]) -> Result<(), ModelFault> {
        let mut lines = Lines::new(bytes);
        let mut name = String::new();
        while let Some(line) = lines.next()? {
            let (word, rest) = line.statement();
            let word = word.to_ascii_lowercase();
            if word == "newmtl" {
                name = rest.into();
                limit::check(limit::OBJECTS, self.entries.len() + 1)?;
            }
            let entry = self.entries.entry(name.clone()).or_default();
            match (word.as_str(), numbers::<3>(rest)) {
                ("kd", Ok((channels, 3))) => entry.colour = Some(from_fractions(channels)),
                ("kd", Ok(([grey, ..], 1))) => entry.colour = Some(from_fractions([grey; 3])),
                ("d", Ok(([opacity, ..], 1))) => entry.is_glass = is_glass(opacity),
                ("map_kd", _) => entry.texture = Some(without_options(rest).into()),
                ("map_d", _) => entry.has_cutouts = true,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn apply(&mut self, material: &str, mesh: &mut Mesh) -> Result<(), ModelFault> {
        let Some(entry) = self.entries.get(material) else { return Ok(()) };
        let image = match entry.texture.as_deref().filter(|_| !mesh.uvs.is_empty()) {
            Some(name) => self.textures.get(name, || folder::read(self.folder, name))?,
            None => None,
        };
        // Beside a texture or vertex colours, programs write any grey, even black.
        let is_idle = |colour: &Srgba| {
            image.is_some() || !mesh.colours.is_empty() || entry.texture.is_some() && colour[..3] == [0; 3]
        };
        mesh.material.colour = entry.colour.filter(|colour| !is_idle(colour));
        mesh.material.has_cutouts = entry.has_cutouts;
        mesh.material.texture = image.map(TextureMap::repeating);
        if entry.is_glass {
            mesh.kind = SurfaceKind::Window;
        }
        Ok(())
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let missing = self.missing.as_ref().map(|fault| format!("its materials are left out: {fault}"));
        missing.into_iter().chain(self.textures.warning())
    }
}

/// The file's name in `-s 1 1 1 -clamp on my wall.png`.
fn without_options(mut text: &str) -> &str {
    let is_value = |word: &str| word.parse::<f32>().is_ok() || matches!(word, "on" | "off");
    while text.starts_with('-') && !statement(text).1.is_empty() {
        text = statement(text).1;
        while is_value(statement(text).0) {
            text = statement(text).1;
        }
    }
    text.trim_matches('"')
}
