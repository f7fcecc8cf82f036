//! The VAE's encoder: from pictures to the latents that the UNet works on.

use std::path::Path;

use burn::module::Module;
use burn::nn::GroupNorm;
use burn::nn::conv::Conv2d;
use burn::tensor::activation::silu;
use burn::tensor::{DType, Tensor};

use super::attention::{Attention, among_pixels};
use super::config::VaeConfig;
use super::resnet::{Kit, Resnet, through};
use crate::guide::weights::{self, Naming};
use crate::guide::{Error, Setup};

/// The published checkpoints have the attention's older names.
const NAMING: Naming = Naming {
    renamed: &[
        (r"^encoder\.", ""),
        (r"downsamplers\.0\.conv\.", "halving."),
        (r"^mid_block\.resnets\.", "middle."),
        (r"^mid_block\.attentions\.0\.group_norm\.", "attention_norm."),
        (r"^mid_block\.attentions\.0\.", "attention."),
        (r"\.(?:(q)uery|(k)ey|(v)alue)\.", ".to_${1}${2}${3}."),
        (r"\.(proj_attn|to_out\.0)\.", ".to_out."),
    ],
    foreign: &["decoder.", "post_quant_conv."],
};

#[derive(Module, Debug)]
pub struct Vae {
    conv_in: Conv2d,
    down_blocks: Vec<Level>,
    /// One before the attention, and one after.
    middle: Vec<Resnet>,
    attention_norm: GroupNorm,
    attention: Attention,
    conv_norm_out: GroupNorm,
    conv_out: Conv2d,
    quant_conv: Conv2d,
    scale: f32,
}

#[derive(Module, Debug)]
struct Level {
    resnets: Vec<Resnet>,
    halving: Option<Conv2d>,
}

impl Vae {
    pub fn load(file: &Path, config: &VaeConfig, setup: &Setup) -> Result<Self, Error> {
        let kit = Kit { groups: config.norm_num_groups, epsilon: 1e-6, time: None, device: &setup.device };
        let (widths, moments) = (&config.block_out_channels, 2 * config.latent_channels);
        let mut width = widths[0];
        let level = |(index, &own): (usize, &usize)| Level {
            resnets: (0..config.layers_per_block)
                .map(|_| kit.resnet(std::mem::replace(&mut width, own), own))
                .collect(),
            halving: (index + 1 < widths.len()).then(|| kit.halving(own, 0)),
        };
        let blank = Self {
            conv_in: kit.conv([3, widths[0]], 3),
            down_blocks: widths.iter().enumerate().map(level).collect(),
            middle: vec![kit.resnet(width, width), kit.resnet(width, width)],
            attention_norm: kit.norm(width),
            attention: Attention::single(width, kit),
            conv_norm_out: kit.norm(width),
            conv_out: kit.conv([width, moments], 3),
            quant_conv: kit.conv([moments; 2], 1),
            scale: config.scaling_factor,
        };
        weights::load(blank, file, &NAMING, setup.dtype())
    }

    /// From values between -1 and 1 to the mean of their latents, in `f32`. The spread about it is far less than the noise
    /// that is added next.
    pub fn encode(&self, pictures: Tensor<4>) -> Tensor<4> {
        let descend = |map, level: &Level| {
            through(&level.halving, level.resnets.iter().fold(map, |map, resnet| resnet.forward(map, None)))
        };
        let map = self.middle[0].forward(self.down_blocks.iter().fold(self.conv_in.forward(pictures), descend), None);
        let map = among_pixels(map, &self.attention_norm, |tokens| self.attention.forward(tokens.clone(), &tokens));
        let map = silu(self.conv_norm_out.forward(self.middle[1].forward(map, None)));
        let moments = self.quant_conv.forward(self.conv_out.forward(map));
        let channels = moments.dims()[1] / 2;
        moments.narrow(1, 0, channels).cast(DType::F32) * self.scale
    }
}
