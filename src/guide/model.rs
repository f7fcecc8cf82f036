//! Finding a model's files: in a folder, in the hub's cache, or by downloading them.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::hub::Repository;
use super::{Download, Error};

pub const DEFAULT_GUIDE: &str = "google/siglip-base-patch16-224";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

#[derive(Clone)]
pub struct ModelFiles {
    pub(super) config: Config,
    pub(super) tokenizer: PathBuf,
    pub(super) weights: PathBuf,
}

impl ModelFiles {
    /// `model` is a folder or, if there is no such folder, a name on the hub.
    pub fn fetch(model: &str, on_progress: &mut dyn FnMut(&Download)) -> Result<Self, Error> {
        let repository = Repository::named(model).filter(|_| !Path::new(model).exists());
        let mut find = |file| match (&repository, Path::new(model).join(file)) {
            (Some(repository), _) => repository.cached(file).map_or_else(|| repository.download(file, on_progress), Ok),
            (None, local) if local.is_file() => Ok(local),
            (None, local) => Err(Error::Missing(local)),
        };
        // The configuration comes first, so that an unsuitable model costs no large download.
        let config = Config::read(&find(CONFIG)?)?;
        Ok(Self { config, tokenizer: find(TOKENIZER)?, weights: find(WEIGHTS)? })
    }

    /// Where the weights of a hub `model` lie, if it needs no download.
    pub fn cached(model: &str) -> Option<PathBuf> {
        let repository = Repository::named(model)?;
        repository.cached(CONFIG).and(repository.cached(TOKENIZER)).and(repository.cached(WEIGHTS))
    }
}
