//! The error of a job that spans modules. Each module words its own faults.

use crate::{dataset, doctor, dream, dressing, files, guide, layout, learn, picture, run, schematic, wall, window};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error(transparent)]
    Texture(#[from] picture::TextureError),
    #[error(transparent)]
    Dataset(#[from] dataset::Error),
    #[error(transparent)]
    Device(#[from] learn::DeviceError),
    #[error(transparent)]
    Memory(#[from] learn::OutOfMemory),
    #[error(transparent)]
    Picture(#[from] picture::BadPicture),
    #[error(transparent)]
    Checkpoint(#[from] learn::CheckpointError),
    #[error(transparent)]
    Layout(#[from] layout::Error),
    #[error(transparent)]
    Guide(#[from] guide::Error),
    #[error(transparent)]
    Dream(#[from] dream::Error),
    #[error(transparent)]
    Dressing(#[from] dressing::Error),
    #[error(transparent)]
    Run(#[from] run::Error),
    #[error(transparent)]
    Part(#[from] wall::Error),
    #[error(transparent)]
    Wall(#[from] window::stitch::Unbuildable),
    #[error(transparent)]
    Setting(#[from] learn::OutOfRange),
    #[error(transparent)]
    Agreement(#[from] doctor::NothingToCompare),
}
