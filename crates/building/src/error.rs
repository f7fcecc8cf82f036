//! Why a building could not be made.

use lancet_parts::stitch::StitchError;
use lancet_support::files;

use crate::plan::PlanFault;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Plan(#[from] PlanFault),
    #[error("there is no style called \"{name}\". The styles are: {known}")]
    UnknownStyle { name: String, known: String },
    #[error("a {template} cannot have a {dimension} of {asked}. The nearest possible is {nearest}")]
    TemplateSize { template: &'static str, dimension: &'static str, asked: u32, nearest: u32 },
    #[error(transparent)]
    Wall(#[from] StitchError),
    #[error("a {template} has no option called \"{name}\". Its options are: {known}")]
    UnknownOption { template: &'static str, name: String, known: String },
}
