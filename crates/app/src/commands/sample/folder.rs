//! A folder of samples: `window-001.schem`, `buttress-001.schem` and so on.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use lancet_blocks::Build;
use lancet_blocks::game::DataVersion;
use lancet_blocks::schematic::{self, Export, Target};
use lancet_parts::dataset::NamedBuild;
use lancet_parts::{Digest, as_stored, digest, tokenise};
use lancet_support::files;
use lancet_support::output::Series;
use rayon::prelude::*;

use crate::error::Result;

const EXTENSION: &str = "schem";

/// Numbers each of `parts` after the files of its name that `folder` has. Nothing is replaced.
pub fn write_samples(parts: &[NamedBuild], folder: &Path, version: Option<DataVersion>) -> Result<Vec<PathBuf>> {
    parts.iter().try_for_each(|part| schematic::check_blocks(part.build.palette(), version))?;
    let export = Export::usual(Target::new(version, None));
    let mut paths = Vec::new();
    for alike in parts.chunk_by(|a, b| a.name == b.name) {
        let mut series = Series::new(folder, &alike[0].name, EXTENSION)?;
        for part in alike {
            paths.push(export.write_next(&mut series, &*part.to_structure()?)?.0);
        }
    }
    Ok(paths)
}

/// The samples of one name that a folder holds already.
pub(super) struct EarlierSamples {
    pub highest_number: usize,
    shapes: HashSet<Digest>,
    _turn: Option<File>,
}

impl EarlierSamples {
    /// While the result lives, another process that samples into `folder` waits, and so sees this one's files.
    pub fn read(folder: &Path, name: &str) -> Result<Self> {
        Series::new(folder, name, EXTENSION)?;
        // Where a folder cannot be locked, two processes may draw the same parts. No file is lost.
        let turn = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
        let highest_number = Series::new(folder, name, EXTENSION)?.next_number() - 1;
        let mut paths = files::entries(folder)?;
        paths
            .retain(|path| files::has_extension(path, EXTENSION) && files::stem(path).starts_with(&format!("{name}-")));
        let shape_in = |path: &PathBuf| Some(shape(&as_stored(schematic::read(path, None).ok()?.build().ok()?)));
        Ok(Self { highest_number, shapes: paths.par_iter().filter_map(shape_in).collect(), _turn: turn })
    }

    /// In any materials.
    pub fn contains(&self, build: &Build) -> bool {
        !self.shapes.is_empty() && self.shapes.contains(&shape(build))
    }
}

fn shape(build: &Build) -> Digest {
    digest(&tokenise(build))
}
