//! A model's `config.json`. It omits whatever has transformers' default, which is the base model.

use std::path::Path;

use serde::Deserialize;

use super::Error;
use crate::files;

#[derive(Clone, Deserialize)]
pub struct Config {
    model_type: String,
    #[serde(default)]
    pub text_config: TextConfig,
    #[serde(default)]
    pub vision_config: VisionConfig,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct EncoderConfig {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct TextConfig {
    #[serde(flatten)]
    pub encoder: EncoderConfig,
    pub vocab_size: usize,
    pub max_position_embeddings: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct VisionConfig {
    #[serde(flatten)]
    pub encoder: EncoderConfig,
    pub image_size: usize,
    pub patch_size: usize,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let config: Self =
            serde_json::from_str(&files::read_text(path)?).map_err(|fault| Error::unusable(path, fault))?;
        if config.model_type != "siglip" {
            return Err(Error::unusable(path, format!("it describes a {} model", config.model_type)));
        }
        let (text, vision) = (config.text_config, config.vision_config);
        let splits = |encoder: EncoderConfig| encoder.hidden_size.checked_rem(encoder.num_attention_heads) == Some(0);
        let agree = text.encoder.hidden_size == vision.encoder.hidden_size
            && (1..=vision.image_size).contains(&vision.patch_size);
        if !(splits(text.encoder) && splits(vision.encoder) && agree && text.max_position_embeddings > 0) {
            return Err(Error::unusable(path, "its sizes contradict each other"));
        }
        Ok(config)
    }
}

impl Default for EncoderConfig {
    fn default() -> Self {
        Self {
            hidden_size: 768,
            intermediate_size: 3072,
            num_hidden_layers: 12,
            num_attention_heads: 12,
            layer_norm_eps: 1e-6,
        }
    }
}

impl Default for TextConfig {
    fn default() -> Self {
        Self { encoder: EncoderConfig::default(), vocab_size: 32_000, max_position_embeddings: 64 }
    }
}

impl Default for VisionConfig {
    fn default() -> Self {
        Self { encoder: EncoderConfig::default(), image_size: 224, patch_size: 16 }
    }
}
