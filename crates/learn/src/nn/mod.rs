//! What every model needs from burn: a device, seeded layers, an optimiser and checkpoints.

mod adam;
mod checkpoint;
mod device;
pub mod layers;
mod learner;
mod memory;
mod noise;
pub mod pca;
mod range;
mod tensor;

pub use adam::{Adam, AdamSettings};
pub use checkpoint::{Checkpoint, CheckpointError};
pub use device::{DeviceChoice, DeviceError, Engine, has_torch, limit_threads};
pub use learner::{Learner, LossTerms, losses};
pub use memory::{OutOfMemory, hush_exhaustion, within_memory};
pub use noise::Noise;
pub use range::{MAX_STEPS, OutOfRange, within};
pub use tensor::{
    constant, contiguous, cross_entropy, floats, indexes, inject, interpolation, relative_error, to_indexes, to_vec,
};
