//! SigLIP (Zhai et al., 2023) and CLIP (Radford et al., 2021) as guides: pull a picture's embedding towards a target.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use burn::module::Module;
use burn::tensor::{DType, Tensor};
use image::RgbImage;
use image::imageops::{FilterType, resize};
use lancet_support::random;

use super::config::TextConfig;
use super::text::TextTower;
use super::tokeniser::Tokeniser;
use super::vision::{self, VisionTower, VisionWeights};
use super::weights::{self, RandomWeights};
use super::{Embedding, Error, GuidanceOptions, GuidanceOutput, Guide, GuideSetup, VisionConfig};
use crate::nn::{floats, layers, to_vec};

/// The loss is scaled up by this, as a cosine's gradient is small enough to vanish in half precision.
const LOSS_SCALE: f32 = 256.0;

/// Embeds texts. It caches each one, as the prompts of a list share most of them.
pub struct TextEncoder {
    tower: TextTower,
    tokeniser: Tokeniser,
    known: RefCell<HashMap<String, Embedding>>,
}

impl TextEncoder {
    pub(super) fn load(
        file: &Path,
        config: &TextConfig,
        tokeniser: Tokeniser,
        setup: &GuideSetup,
    ) -> Result<Self, Error> {
        Ok(Self { tower: TextTower::load(file, config, true, setup)?, tokeniser, known: RefCell::default() })
    }

    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>, Error> {
        let mut known = self.known.borrow_mut();
        let embed = |text: &str| {
            if !known.contains_key(text) {
                known.insert(text.into(), Embedding::unit(to_vec(self.tower.embed(&self.tokeniser.encode(text)?))));
            }
            Ok(known[text].clone())
        };
        texts.iter().map(AsRef::as_ref).map(embed).collect()
    }
}

/// Embeds pictures.
pub struct ImageEncoder(VisionTower);

impl ImageEncoder {
    pub(super) fn load(file: &Path, config: &VisionConfig, setup: &GuideSetup) -> Result<Self, Error> {
        let weights = weights::load(VisionWeights::new(config, &setup.device), file, &vision::KEY_MAPPING, DType::F32)?;
        Ok(Self(VisionTower::new(weights, config, setup)))
    }

    /// Seeded weights and a target, for timing and for comparing devices.
    pub fn random(config: &VisionConfig, seed: u64, setup: &GuideSetup) -> (Self, Embedding) {
        let mut randomiser = RandomWeights { rng: random::stream(seed, "guide", 0), device: setup.device.clone() };
        let weights = VisionWeights::new(config, &setup.device).map(&mut randomiser);
        let target = layers::uniform([config.encoder.embedding()], 1.0, &mut randomiser.rng, &setup.device);
        (Self(VisionTower::new(weights, config, setup)), Embedding::unit(to_vec(target)))
    }

    pub fn embed(&self, square: &RgbImage) -> Embedding {
        let Self(tower) = self;
        let side = tower.config.image_size;
        let bytes = resize(square, side as u32, side as u32, FilterType::CatmullRom).into_raw();
        let picture = floats(bytes.into_iter().map(f32::from).collect(), [1, side, side, 3], &tower.device()) / 255.0;
        Embedding::unit(to_vec(tower.embed(picture.permute([0, 3, 1, 2]))))
    }

    pub fn towards(&self, target: &Embedding) -> CosineGuide<'_> {
        CosineGuide { tower: &self.0, target: floats(target.0.clone(), [1, target.0.len()], &self.0.device()) }
    }
}

/// Its loss is one minus the cosine between a picture and its target.
pub struct CosineGuide<'a> {
    tower: &'a VisionTower,
    target: Tensor<2>,
}

impl Guide for CosineGuide<'_> {
    fn evaluate(&self, pictures: Tensor<4>, options: &mut GuidanceOptions) -> GuidanceOutput {
        let pictures = pictures.autodiff().require_grad();
        let distances = |embeddings: Tensor<2>| {
            let cosines = (embeddings.clone() * self.target.clone()).sum_dim(1) / embeddings.square().sum_dim(1).sqrt();
            -cosines.reshape([-1]) + 1.0
        };
        let (losses, surrogate) = self.tower.forward_backward(pictures.clone(), options, distances);
        let gradient = pictures.grad(&(surrogate * LOSS_SCALE).backward()).expect("the loss depends on the pictures");
        GuidanceOutput { losses, gradient: gradient / LOSS_SCALE }
    }
}
