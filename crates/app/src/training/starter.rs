//! The trained models in the binary.

use std::path::Path;

use lancet_learn::nn::{Checkpoint, CheckpointError};
use lancet_parts::dataset::{Entry, starter};

use super::error::Error;
use crate::error::Result;

/// What `--run` calls the models in the binary.
pub const STARTER: &str = "starter";

/// `tools/remake-models` makes them.
const MODELS: [(&str, &[u8]); 3] = [
    ("window", include_bytes!("../../../../models/starter/window.safetensors")),
    ("doorway", include_bytes!("../../../../models/starter/doorway.safetensors")),
    ("buttress", include_bytes!("../../../../models/starter/buttress.safetensors")),
];

/// The model in the binary for one kind of part.
#[derive(Clone, Copy, Debug)]
pub struct StarterModel(usize);

impl StarterModel {
    pub const WINDOW: Self = Self(0);

    pub fn kinds() -> [&'static str; 3] {
        MODELS.map(|(kind, _)| kind)
    }

    pub fn of(kind: &str) -> Result<Self> {
        let place = MODELS.iter().position(|(own, _)| own.eq_ignore_ascii_case(kind.trim()));
        Ok(Self(place.ok_or_else(|| Error::NoStarter { kind: kind.into(), known: Self::kinds().join(", ") })?))
    }

    /// The one that a model of `kind` is tuned from. An arch is a doorway without a door.
    pub fn for_tuning(kind: &str) -> Result<Self> {
        Self::of(if kind.trim().eq_ignore_ascii_case("arch") { "doorway" } else { kind })
    }

    pub fn checkpoint(self) -> std::result::Result<Checkpoint, CheckpointError> {
        Checkpoint::parse(Path::new(STARTER), MODELS[self.0].1)
    }

    pub fn parts(self) -> Vec<Entry> {
        starter::entries(MODELS[self.0].0)
    }

    pub fn kind(self) -> &'static str {
        MODELS[self.0].0
    }
}
