//! What can go wrong in reading and placing a model.

use std::io;
use std::path::{Path, PathBuf};

use lancet_blocks::schematic::Limit;
use lancet_building::plan::MAX_VOLUMES;
use lancet_support::files;

use crate::limit;
use crate::place::{Crop, ObjectListing};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    File(#[from] files::Error),
    #[error("{path}: {fault}. {}", fault.remedy())]
    Content { path: PathBuf, fault: ModelFault },
}

impl ModelError {
    /// The objects that could have been chosen, if the fault lies in the choice.
    pub fn listing(&self) -> Option<&ObjectListing> {
        match self {
            Self::Content {
                fault: ModelFault::NoSelection { listing, .. } | ModelFault::UnknownObject { listing, .. },
                ..
            } => Some(listing),
            _ => None,
        }
    }
}

/// What is wrong with a file, or with what was asked of it.
#[derive(Debug, thiserror::Error)]
pub enum ModelFault {
    #[error("the file is empty")]
    Empty,
    #[error("it is not an OBJ, glTF, GLB, STL, PLY, LAS, LAZ, CityJSON or OpenStreetMap file")]
    Unrecognised,
    #[error("it is {what}, which Lancet does not read")]
    Unsupported { what: String, remedy: &'static str },
    #[error("it is cut short")]
    Truncated,
    #[error("it seems to be cut short, as its last line has no end and {0} of its vertices are in no face")]
    Unfinished(usize),
    #[error("it is damaged: {0}")]
    Malformed(String),
    #[error("a coordinate is not a finite number")]
    NotFinite,
    #[error("a face refers to a vertex that does not exist")]
    VertexIndex,
    #[error("in line {line}, {fault}")]
    Line { line: u64, fault: Box<ModelFault> },
    #[error("it has more than {0}")]
    Limit(Limit),
    #[error("the texture \"{name}\" brings it past {limit}")]
    TextureLimit { name: String, limit: Limit },
    #[error("it holds no faces and no points")]
    NoGeometry,
    #[error("it holds no buildings")]
    NoBuildings,
    #[error("nothing in it stands high and wide enough to be a building")]
    NothingStands,
    #[error("its plan would have {0} volumes, and may have {MAX_VOLUMES}")]
    TooManyVolumes(usize),
    #[error("its plan cannot be built: {0}")]
    Unbuildable(String),
    #[error("it refers to \"{0}\", and Lancet opens nothing outside a model's folder")]
    OutsideFolder(String),
    #[error("it needs \"{name}\", which cannot be read: {cause}")]
    MissingFile { name: String, cause: io::Error },
    #[error("it does not say what its units are. It measures {0}")]
    NoUnits(String),
    #[error("nothing in it lies inside the crop. All of it lies in {0}")]
    OutsideCrop(Crop),
    #[error("it has no height")]
    Flat,
    #[error("it would be {size} blocks, which is more than {limit}")]
    TooLarge { size: String, limit: Limit },
    #[error("at this size it would have more than {0}")]
    LimitAtThisSize(Limit),
    #[error("at this size no part of it fills a block")]
    TooSmall,
    #[error("it holds {count} buildings, and none is chosen")]
    NoSelection { count: usize, listing: ObjectListing },
    #[error("nothing in it has the id or name \"{wanted}\"")]
    UnknownObject { wanted: String, listing: ObjectListing },
}

impl ModelFault {
    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    /// For a limit that a smaller scale would meet.
    pub(crate) fn at_this_size(self) -> Self {
        if let Self::Limit(limit) = self { Self::LimitAtThisSize(limit) } else { self }
    }

    pub(crate) fn in_line(self, line: u64) -> Self {
        Self::Line { line, fault: Box::new(self) }
    }

    pub(crate) fn in_file(self, path: &Path) -> ModelError {
        ModelError::Content { path: path.into(), fault: self }
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::Unsupported { remedy, .. } => remedy,
            Self::Line { fault, .. } => fault.remedy(),
            Self::Unrecognised => "Export it as .glb or .obj, with Blender for instance",
            Self::Empty | Self::Truncated => "Download or copy it again",
            Self::Unfinished(_) => "Download or copy it again. If it is whole, add a line end",
            Self::Limit(limit::POINTS) => "Thin it with CloudCompare, or take a part of a LAS or LAZ file with --crop",
            Self::Limit(_) => "Cut out the part that you need, or thin it, with Blender, MeshLab or CloudCompare",
            Self::TextureLimit { .. } => "Scale its textures down",
            Self::NoGeometry => "Check that it is the right file, and that it was exported with its meshes",
            Self::OutsideFolder(_) | Self::MissingFile { .. } => "Put that file beside the model, or export one .glb",
            Self::NoUnits(_) => "Give its height in blocks with --height, or the blocks for each unit with --scale",
            Self::NoBuildings => "Export an area that has some, with its nodes as well as its ways",
            Self::NothingStands => "Check --scale and --up. `lancet voxelise` takes what is not a building",
            Self::TooManyVolumes(_) => "Choose fewer buildings with --select",
            Self::Unbuildable(_) => "Give another --scale or --height",
            Self::OutsideCrop(_) => "Give --crop in the file's own coordinates",
            Self::Flat => "Give --scale, or the other axis with --up",
            Self::TooSmall => "Give a larger --scale or --height",
            Self::TooLarge { .. } | Self::LimitAtThisSize(_) => {
                "Give a smaller --scale or --height, or choose a part with --select or --crop"
            }
            Self::NoSelection { .. } | Self::UnknownObject { .. } => "Give an id or a name with --select, or `all`",
            Self::Malformed(_) | Self::NotFinite | Self::VertexIndex => "Export or download it again",
        }
    }
}

impl From<io::Error> for ModelFault {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => cause.downcast::<Self>().unwrap_or_else(Self::malformed),
        }
    }
}
