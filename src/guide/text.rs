//! SigLIP's text tower.

use std::path::Path;

use burn::module::Module;
use burn::nn::{Embedding, EmbeddingConfig, LayerNorm, Linear};
use burn::tensor::{Device, Tensor};

use super::Error;
use super::config::TextConfig;
use super::stack::{Engine, Stack};
use super::transformer::{Encoder, norm, projection};
use crate::learn::indexes;

/// As a checkpoint holds it.
#[derive(Module, Debug)]
pub struct TextWeights {
    token_embedding: Embedding,
    position_embedding: Embedding,
    encoder: Encoder,
    final_layer_norm: LayerNorm,
    head: Linear,
}

impl TextWeights {
    pub fn new(config: &TextConfig, device: &Device) -> Self {
        let table = |rows| EmbeddingConfig::new(rows, config.encoder.hidden_size).init(device);
        Self {
            token_embedding: table(config.vocab_size),
            position_embedding: table(config.max_position_embeddings),
            encoder: Encoder::new(&config.encoder, device),
            final_layer_norm: norm(&config.encoder, device),
            head: projection(&config.encoder, device),
        }
    }
}

pub struct TextTower {
    /// Less its layers.
    weights: TextWeights,
    stack: Stack,
}

impl TextTower {
    pub fn new(mut weights: TextWeights, engine: Engine) -> Self {
        Self { stack: Stack::new(std::mem::take(&mut weights.encoder), engine), weights }
    }

    /// The `[1, width]` embedding of a full line of token ids. It is read off the last token.
    pub fn embed(&self, ids: &[usize]) -> Tensor<2> {
        let weights = &self.weights;
        let table = weights.token_embedding.weight.val();
        let rows = indexes(ids.iter().copied(), &table.device());
        let tokens = self.stack.forward(table.select(0, rows) + weights.position_embedding.weight.val());
        weights.head.forward(weights.final_layer_norm.forward(tokens.narrow(0, ids.len() - 1, 1)))
    }
}

/// The ids of `text`, cut or padded to the model's length. The end mark is also the padding.
pub fn token_ids(tokenizer_file: &Path, config: &TextConfig, texts: &[&str]) -> Result<Vec<Vec<usize>>, Error> {
    let unusable = |fault: &dyn ToString| Error::unusable(tokenizer_file, fault.to_string());
    let tokenizer = tokenizers::Tokenizer::from_file(tokenizer_file).map_err(|fault| unusable(&fault))?;
    let end = tokenizer.token_to_id("</s>").ok_or_else(|| unusable(&"it has no </s> token"))?;
    if tokenizer.get_vocab_size(true) > config.vocab_size {
        return Err(unusable(&"it has more tokens than the model"));
    }
    let length = config.max_position_embeddings;
    let ids = |text: &&str| {
        let encoding = tokenizer.encode(*text, false).map_err(|fault| unusable(&fault))?;
        let words = encoding.get_ids().iter().take(length - 1);
        Ok(words.chain(std::iter::repeat(&end)).take(length).map(|&id| id as usize).collect())
    };
    texts.iter().map(ids).collect()
}
