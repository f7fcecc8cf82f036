//! Sampling windows from a finished run, and writing them out.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Error, Job, Progress, Run, State};
use crate::block::Build;
use crate::dataset::{Catalogue, Entry, MAX_SIZE, Split};
use crate::error::Result;
use crate::game::DataVersion;
use crate::layout::{self, Request, Shape};
use crate::learn::{Checkpoint, DeviceChoice};
use crate::schematic;
use crate::window::{Outline, materialise, tokenise};

/// The training window that a sample comes nearest to.
#[derive(Clone)]
pub struct Neighbour {
    pub id: String,
    pub build: Build,
    /// At 1 the sample is a copy, but for its height and its glazing.
    pub likeness: f32,
}

impl Run {
    /// The model of a finished training run.
    pub(super) fn trained(&self) -> Result<(&layout::Recipe, Checkpoint)> {
        let Job::Train(training) = &self.settings.job else {
            return Err(Error::NotAModel(self.id.clone()).into());
        };
        if Progress::of(self)?.state != State::Finished {
            return Err(Error::Unfinished(self.id.clone()).into());
        }
        Ok((&training.recipe, Checkpoint::read(&self.checkpoint())?))
    }

    fn taught(&self) -> Result<Vec<Entry>> {
        let windows = Catalogue::read_snapshot(&self.data())?.into_iter();
        Ok(windows.filter(|entry| entry.window.split == Split::Train).collect())
    }
}

pub fn sample(run: &Run, request: &Request, device: DeviceChoice) -> Result<Vec<Build>> {
    let (recipe, checkpoint) = run.trained()?;
    let model = recipe.generator(&checkpoint, &device.open()?)?;
    let shape = |Entry { window, .. }: &Entry| {
        let anatomy = window.anatomy();
        Shape { width: anatomy.width, height: window.height().min(MAX_SIZE[1]), lights: anatomy.lights }
    };
    let known = Vec::from_iter(run.taught()?.iter().map(shape));
    Ok(layout::sample(model.as_ref(), &known, request)?.iter().map(materialise).collect())
}

/// For each of `samples`, unless the run has lost its copy of its windows.
pub fn neighbours(run: &Run, samples: &[Build]) -> Result<Vec<Option<Neighbour>>> {
    let taught = run.taught()?;
    let outlines: Vec<_> = taught.par_iter().map(|entry| Outline::of(&entry.window.tokens())).collect();
    let neighbour = |sample| {
        let (place, likeness) = Outline::of(&tokenise(sample)).nearest(&outlines)?;
        Some(Neighbour { id: taught[place].id.clone(), build: taught[place].window.build.clone(), likeness })
    };
    Ok(samples.par_iter().map(neighbour).collect())
}

/// Writes `window-001.schem` and so on into `folder`, skipping the numbers that are taken.
pub fn export_windows(builds: &[Build], folder: &Path, version: Option<DataVersion>) -> Result<Vec<PathBuf>> {
    builds.iter().try_for_each(|build| schematic::check_blocks(build.palette(), version))?;
    let free = (1..).map(|number| folder.join(format!("window-{number:03}.schem"))).filter(|path| !path.exists());
    let write =
        |(build, path): (&Build, PathBuf)| Ok(schematic::write_generated(&path, build, version).map(|()| path)?);
    builds.iter().zip(free).map(write).collect()
}
