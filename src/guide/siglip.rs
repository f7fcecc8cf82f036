//! SigLIP (Zhai et al., 2023) as a guide: pull an image's embedding towards a prompt's.

use std::path::Path;

use burn::module::{Module, ModuleMapper, Param};
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::{Device, Tensor};

use super::text::{TextTower, token_ids};
use super::vision::VisionTower;
use super::{Error, Image, ModelFiles, Verdict, VisionConfig};
use crate::learn::{floats, interpolation, layers, to_vec};
use crate::random::{self, Rng};

/// What an image should be like, and what it should not.
pub struct Aim<'a> {
    /// Wordings of the prompt, which are averaged.
    pub towards: &'a [String],
    pub away_from: &'a [String],
    /// How much `away_from` counts, where `towards` counts 1.
    pub away_weight: f32,
}

/// The image tower and its target. The text tower is dropped once the target is known.
pub struct Siglip {
    tower: VisionTower,
    /// `[1, width]`, of unit length.
    target: Tensor<2>,
    input_side: usize,
    device: Device,
}

impl Siglip {
    pub fn load(files: &ModelFiles, aim: &Aim, device: &Device) -> Result<Self, Error> {
        let text = load_tower(TextTower::new(&files.config.text_config, device), "text_model", &files.weights)?;
        let texts: Vec<&str> = aim.towards.iter().chain(aim.away_from).map(String::as_str).collect();
        let lines = token_ids(&files.tokenizer, &files.config.text_config, &texts)?;
        let (towards, away_from) = lines.split_at(aim.towards.len());
        let direction = |lines: &[Vec<usize>]| {
            unit(Tensor::cat(lines.iter().map(|ids| unit(text.embed(ids))).collect(), 0).mean_dim(0))
        };
        let mut target = direction(towards);
        if !away_from.is_empty() {
            target = unit(target - direction(away_from) * aim.away_weight);
        }
        drop(text);

        let (config, device) = (&files.config.vision_config, device.clone().autodiff());
        let tower = load_tower(VisionTower::new(config, &device), "vision_model", &files.weights)?;
        Ok(Self { tower, target: target.autodiff(), input_side: config.image_size, device })
    }

    /// Seeded weights and target, for timing and for comparing devices.
    pub fn random(config: &VisionConfig, seed: u64, device: &Device) -> Self {
        let device = device.clone().autodiff();
        let mut scrambler = Scrambler { rng: random::stream(seed, "guide", 0), device: device.clone() };
        let tower = VisionTower::new(config, &device).map(&mut scrambler).no_grad();
        let target = unit(layers::uniform([1, config.encoder.hidden_size], 1.0, &mut scrambler.rng, &device));
        Self { tower, target, input_side: config.image_size, device }
    }

    /// The loss is one minus the cosine between the image and the target. The image has values
    /// from 0 to 1, and any size: it is resampled to the model's.
    pub fn judge(&self, image: &Image) -> Verdict {
        let (side, input_side) = (image.side, self.input_side);
        let pixels = floats(image.pixels.as_flattened().to_vec(), [side, side, 3], &self.device).require_grad();
        let resample = floats(interpolation(side, input_side), [1, input_side, side], &self.device);
        // [side, side, 3] to [3, input_side, input_side]
        let input = resample.clone().matmul(pixels.clone().permute([2, 0, 1])).matmul(resample.transpose());

        let cosine = (unit(self.tower.embed(input * 2.0 - 1.0)) * self.target.clone()).sum();
        let loss = -cosine + 1.0;
        let gradient = pixels.grad(&loss.backward()).expect("the loss depends on the pixels");
        Verdict { loss: loss.into_scalar(), gradient: Image { side, pixels: to_vec(gradient).as_chunks().0.to_vec() } }
    }
}

/// Scales each row to length 1.
fn unit(rows: Tensor<2>) -> Tensor<2> {
    rows.clone() / rows.square().sum_dim(1).sqrt()
}

/// Fills `tower` from the tensors under `prefix`, and freezes it, which halves the backward pass.
pub(super) fn load_tower<M: Module>(mut tower: M, prefix: &str, weights: &Path) -> Result<M, Error> {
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
