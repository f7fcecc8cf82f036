//! SigLIP (Zhai et al., 2023) as a guide: pull an image's embedding towards a prompt's.

use std::path::Path;

use burn::module::{Module, ModuleMapper, Param};
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::{Device, Tensor};

use super::text::{TextTower, TextWeights, token_ids};
use super::vision::{VisionTower, VisionWeights};
use super::{Embedding, Engine, Error, Glance, Image, ModelFiles, Verdict, VisionConfig};
use crate::learn::{floats, layers, to_vec};
use crate::random::{self, Rng};

/// The half of the model that reads.
pub struct Reader {
    tower: TextTower,
    files: ModelFiles,
}

impl Reader {
    pub fn load(files: &ModelFiles, engine: Engine, device: &Device) -> Result<Self, Error> {
        let weights = load_tower(TextWeights::new(&files.config.text_config, device), "text_model", &files.weights)?;
        Ok(Self { tower: TextTower::new(weights, engine), files: files.clone() })
    }

    pub fn read(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>, Error> {
        let texts = Vec::from_iter(texts.iter().map(AsRef::as_ref));
        let lines = token_ids(&self.files.tokenizer, &self.files.config.text_config, &texts)?;
        Ok(lines.iter().map(|ids| Embedding::unit(to_vec(self.tower.embed(ids)))).collect())
    }
}

/// The half of the model that looks.
pub struct Siglip {
    tower: VisionTower,
    device: Device,
}

impl Siglip {
    pub fn load(files: &ModelFiles, engine: Engine, device: &Device) -> Result<Self, Error> {
        let (config, device) = (&files.config.vision_config, device.clone().autodiff());
        let weights = load_tower(VisionWeights::new(config, &device), "vision_model", &files.weights)?;
        Ok(Self { tower: VisionTower::new(weights, config, engine), device })
    }

    /// Seeded weights and a target, for timing and for comparing devices.
    pub fn random(config: &VisionConfig, seed: u64, engine: Engine, device: &Device) -> (Self, Embedding) {
        let device = device.clone().autodiff();
        let mut scrambler = Scrambler { rng: random::stream(seed, "guide", 0), device: device.clone() };
        let weights = VisionWeights::new(config, &device).map(&mut scrambler).no_grad();
        let target = layers::uniform([config.encoder.hidden_size], 1.0, &mut scrambler.rng, &device);
        (Self { tower: VisionTower::new(weights, config, engine), device }, Embedding::unit(to_vec(target)))
    }

    pub fn embed(&self, image: &Image) -> Embedding {
        let tokens = self.tower.tokens(self.pixels(image), &mut Glance::full());
        Embedding::unit(to_vec(self.tower.pool(self.tower.stack.forward(tokens))))
    }

    /// The loss is one minus the cosine between the image and the target.
    pub fn judge(&self, image: &Image, target: &Embedding, mut glance: Glance) -> Verdict {
        let pixels = self.pixels(image).require_grad();
        let target = floats(target.0.clone(), [1, target.0.len()], &self.device);
        let distance = |tokens| -(unit(self.tower.pool(tokens)) * target.clone()).sum() + 1.0;
        let tokens = self.tower.tokens(pixels.clone(), &mut glance);
        let (loss, proxy) = self.tower.stack.learn(tokens, glance.flow, distance);
        let gradient = pixels.grad(&proxy.backward()).expect("the loss depends on the pixels");
        Verdict { loss, gradient: Image { side: image.side, pixels: to_vec(gradient).as_chunks().0.to_vec() } }
    }

    fn pixels(&self, image: &Image) -> Tensor<3> {
        floats(image.pixels.as_flattened().to_vec(), [image.side, image.side, 3], &self.device)
    }
}

/// Scales each row to length 1.
fn unit(rows: Tensor<2>) -> Tensor<2> {
    rows.clone() / rows.square().sum_dim(1).sqrt()
}

/// Fills `tower` from the tensors under `prefix`, and freezes it, which halves the backward pass.
fn load_tower<M: Module>(mut tower: M, prefix: &str, weights: &Path) -> Result<M, Error> {
    let mut store = SafetensorsStore::from_file(weights)
        .with_from_adapter(PyTorchToBurnAdapter)
        .with_key_remapping(format!(r"^{prefix}\.(embeddings\.)?"), "")
        .with_key_remapping(r"^head\.attention\.in_proj_", "head.in_proj.")
        .with_key_remapping(r"^head\.attention\.", "head.");
    let brief = |fault: String| fault.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().to_owned();
    tower.load_from(&mut store).map_err(|fault| Error::unusable(weights, brief(fault.to_string())))?;
    Ok(tower.no_grad())
}

/// Replaces each parameter by seeded values that keep activations near unit size.
struct Scrambler {
    rng: Rng,
    device: Device,
}

impl ModuleMapper for Scrambler {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let shape: [usize; D] = param.lazy_shape().dims();
        let bound = if D == 1 { 1.0 } else { (3.0 / shape[0] as f32).sqrt() };
        Param::from_tensor(layers::uniform(shape, bound, &mut self.rng, &self.device))
    }
}
