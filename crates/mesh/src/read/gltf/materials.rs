//! The base colours and textures of a glTF file's materials.

use std::borrow::Cow;

use glam::{Affine2, Vec2};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Material, Root};

use super::buffers::Buffers;
use super::entry;
use crate::error::ModelFault;
use crate::material::{MeshMaterial, TextureMap, Wrap, from_linear, is_glass};
use crate::model::SurfaceKind;
use crate::read::textures::TextureCache;

#[derive(Default)]
pub struct Shadings {
    textures: TextureCache,
}

/// A material, and how a primitive's texels are found for it.
#[derive(Default)]
pub struct Shading {
    pub material: MeshMaterial,
    pub kind: SurfaceKind,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

impl Shadings {
    pub fn read(&mut self, root: &Root, buffers: &Buffers, material: &Material) -> Result<Shading, ModelFault> {
        let extensions = material.extensions.as_ref();
        let base = &material.pbr_metallic_roughness;
        let (factor, info) = match extensions.and_then(|own| own.pbr_specular_glossiness.as_ref()) {
            Some(older) => (older.diffuse_factor.0, older.diffuse_texture.as_ref()),
            None => (base.base_color_factor.0, base.base_color_texture.as_ref()),
        };
        let [red, green, blue, opacity] = factor.map(f64::from);
        let transmission = extensions.and_then(|own| own.others.get("KHR_materials_transmission"));
        let transmission = transmission.and_then(|own| own["transmissionFactor"].as_f64()).unwrap_or(0.0);
        let is_clear = material.alpha_mode == Valid(AlphaMode::Blend) && is_glass(opacity) || transmission > 0.5;

        let texture = info.map(|info| self.texture(root, buffers, info)).transpose()?.flatten();
        // White is what a texture is multiplied by, and says nothing once that is missing.
        let colour = Some(from_linear([red, green, blue])).filter(|&colour| info.is_none() || colour != [u8::MAX; 4]);
        let has_cutouts = texture.is_some() && !is_clear && material.alpha_mode != Valid(AlphaMode::Opaque);
        let transform = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
        Ok(Shading {
            material: MeshMaterial { colour, texture, has_cutouts },
            kind: if is_clear { SurfaceKind::Window } else { SurfaceKind::Unknown },
            uv_set: transform.and_then(|own| own.tex_coord).or(info.map(|info| info.tex_coord)).unwrap_or(0),
            uv_transform: transform.map_or(Affine2::IDENTITY, |own| {
                Affine2::from_scale_angle_translation(
                    Vec2::from(own.scale.0),
                    -own.rotation.0,
                    Vec2::from(own.offset.0),
                )
            }),
        })
    }

    fn texture(&mut self, root: &Root, buffers: &Buffers, info: &Info) -> Result<Option<TextureMap>, ModelFault> {
        let texture = entry(&root.textures, info.index.value(), "texture")?;
        let webp = texture.extensions.as_ref().and_then(|own| own.others.get("EXT_texture_webp")?["source"].as_u64());
        let index = webp.map_or(texture.source.value(), |index| index as usize);
        let source = root.images.get(index);
        let file = source.and_then(|image| image.uri.clone().filter(|uri| !uri.starts_with("data:")));
        let image = self.textures.get(&file.unwrap_or_else(|| format!("image {index}")), || match source {
            Some(gltf::json::Image { buffer_view: Some(view), .. }) => Ok(Cow::Borrowed(buffers.view(view.value())?.0)),
            Some(gltf::json::Image { uri: Some(uri), .. }) => buffers.load(uri).map(Cow::Owned),
            _ => Err(ModelFault::Unsupported { what: "textured in a form such as KTX".into(), remedy: "" }),
        })?;
        let sampler = texture.sampler.and_then(|sampler| root.samplers.get(sampler.value()));
        let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
            [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            })
        });
        Ok(image.map(|image| TextureMap { image, wrap }))
    }

    pub fn warning(&self) -> Option<String> {
        self.textures.warning()
    }
}
