//! The error of a job that spans modules. Each module words its own faults.

use lancet_blocks::schematic;
use lancet_learn::{dream, guide, layout, nn};
use lancet_parts::dataset;
use lancet_support::files;

use crate::{commands, dreaming, presets, run, training, window_model};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error(transparent)]
    Texture(#[from] lancet_render::TextureError),
    #[error(transparent)]
    Render(#[from] crate::commands::render::RenderError),
    #[error(transparent)]
    Dataset(#[from] dataset::Error),
    #[error(transparent)]
    Device(#[from] nn::DeviceError),
    #[error(transparent)]
    Memory(#[from] nn::OutOfMemory),
    #[error(transparent)]
    Picture(#[from] lancet_render::BadPicture),
    #[error(transparent)]
    PictureOutput(#[from] lancet_render::PictureError),
    #[error(transparent)]
    Checkpoint(#[from] nn::CheckpointError),
    #[error(transparent)]
    Layout(#[from] layout::Error),
    #[error(transparent)]
    Guide(#[from] guide::Error),
    #[error(transparent)]
    Dream(#[from] dream::Error),
    #[error(transparent)]
    Materials(#[from] lancet_parts::materials::MaterialsError),
    #[error(transparent)]
    Run(#[from] run::Error),
    #[error(transparent)]
    Preset(#[from] presets::UnknownPreset),
    #[error(transparent)]
    Training(#[from] training::Error),
    #[error(transparent)]
    Model(#[from] window_model::Error),
    #[error(transparent)]
    Dreaming(#[from] dreaming::Error),
    #[error(transparent)]
    Game(#[from] lancet_parts::workspace::GameError),
    #[error(transparent)]
    Folders(#[from] commands::dataset::FoldersError),
    #[error(transparent)]
    Selection(#[from] commands::dataset::SelectionError),
    #[error(transparent)]
    Patch(#[from] commands::dataset::NoPatchThere),
    #[error(transparent)]
    PatchGeometry(#[from] lancet_parts::BadGeometry),
    #[error(transparent)]
    Lookup(#[from] lancet_parts::lookup::LookupError),
    #[error(transparent)]
    Building(#[from] lancet_building::Error),
    #[error(transparent)]
    BuildingMaterial(#[from] lancet_building::BadMaterial),
    #[error(transparent)]
    Build(#[from] crate::commands::build::BuildError),
    #[error(transparent)]
    Style(#[from] crate::commands::styles::StyleError),
    #[error(transparent)]
    Resize(#[from] crate::commands::resize::NotResized),
    #[error(transparent)]
    Window(#[from] lancet_building::BadWindow),
    #[error(transparent)]
    Refit(#[from] commands::refit::RefitError),
    #[error(transparent)]
    Wall(#[from] lancet_parts::stitch::StitchError),
    #[error(transparent)]
    Setting(#[from] nn::OutOfRange),
    #[error(transparent)]
    Agreement(#[from] crate::commands::doctor::NothingToCompare),
    #[error(transparent)]
    Mesh(#[from] lancet_mesh::ModelError),
}

impl Error {
    /// The objects of a 3-D model that could have been chosen, if the fault lies in the choice.
    pub fn listing(&self) -> Option<&lancet_mesh::ObjectListing> {
        if let Self::Mesh(fault) = self { fault.listing() } else { None }
    }
}
