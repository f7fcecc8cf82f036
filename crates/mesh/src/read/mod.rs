//! Reading a model in any format.

pub(crate) mod credit;
pub(crate) mod folder;
mod format;
mod gltf;
mod input;
mod las;
mod lines;
mod mtl;
mod obj;
mod ply;
mod polygon;
#[cfg(any(test, feature = "samples"))]
pub mod samples;
mod stl;
#[cfg(test)]
mod tests;
mod textures;
mod vertices;

use std::fs::File;
use std::io::Cursor;
use std::path::Path;

use lancet_support::files;

pub use self::format::ModelFormat;
pub(crate) use self::input::Input;
pub(crate) use self::lines::without_bom;
pub(crate) use self::polygon::Triangulator;
pub(crate) use self::textures::TextureCache;
use crate::error::{ModelError, ModelFault};
use crate::limit;
use crate::model::Model;
use crate::place::Crop;
use crate::progress::OnProgress;

impl Model {
    /// The result has at least one triangle or point, finite coordinates, and indices in range.
    pub fn read(path: &Path, progress: OnProgress) -> Result<Self, ModelError> {
        Self::read_for(path, None, progress)
    }

    /// As [`Self::read`], for a model that is to be cropped. A survey may then be far larger, as it keeps only that part.
    pub fn read_for(path: &Path, crop: Option<Crop>, progress: OnProgress) -> Result<Self, ModelError> {
        let metadata = path.metadata().map_err(files::reading(path))?;
        if !metadata.is_file() {
            return Err(ModelFault::Unrecognised.in_file(path));
        }
        let file = File::open(path).map_err(files::reading(path))?;
        let mut input = Input::new(file, metadata.len(), Some(files::parent(path)), progress);
        input.crop = crop;
        Self::from_input(path, input)
    }

    /// As [`Self::read`], from the bytes of a file called `name`. It can refer to no other file.
    pub fn decode(name: &Path, bytes: &[u8]) -> Result<Self, ModelError> {
        Self::from_input(name, Input::new(Cursor::new(bytes.to_vec()), bytes.len() as u64, None, &|_| {}))
    }

    fn from_input(path: &Path, mut input: Input) -> Result<Self, ModelError> {
        let format = format_of(path, &mut input);
        let read = |format| {
            let model = parse(format, input).and_then(Self::validated)?;
            Ok(Self { path: path.into(), format: Some(format), ..model })
        };
        format.and_then(read).map_err(|fault| fault.in_file(path))
    }
}

fn format_of(path: &Path, input: &mut Input) -> Result<ModelFormat, ModelFault> {
    if input.length == 0 {
        return Err(ModelFault::Empty);
    }
    limit::check(limit::FILE_BYTES, input.length)?;
    ModelFormat::of(path, &input.head(ModelFormat::HEAD)?)
}

fn parse(format: ModelFormat, input: Input) -> Result<Model, ModelFault> {
    match format {
        ModelFormat::Obj => obj::read(input),
        ModelFormat::Gltf => gltf::read(input),
        ModelFormat::Stl => stl::read(input),
        ModelFormat::Ply => ply::read(input),
        ModelFormat::Las => las::read(input),
        ModelFormat::CityJson => crate::city::read(input),
        ModelFormat::Osm => crate::map::read(input),
    }
}
