//! Sampling windows from a finished run, and writing them out.

use std::path::{Path, PathBuf};

use super::{Error, Job, Progress, Run, State};
use crate::block::Build;
use crate::dataset::{Catalogue, Entry, MAX_SIZE, Split};
use crate::error::Result;
use crate::game::DataVersion;
use crate::layout::{self, Request, Shape};
use crate::learn::{Checkpoint, DeviceChoice};
use crate::schematic;
use crate::window::materialise;

pub fn sample(run: &Run, request: &Request, device: DeviceChoice) -> Result<Vec<Build>> {
    let Job::Train(training) = &run.settings.job else {
        return Err(Error::NotAModel(run.id.clone()).into());
    };
    if Progress::of(run)?.state != State::Finished {
        return Err(Error::Unfinished(run.id.clone()).into());
    }
    let model = training.recipe.generator(&Checkpoint::read(&run.checkpoint())?, &device.open()?)?;
    let shape = |Entry { window, .. }: &Entry| {
        let anatomy = window.anatomy();
        Shape { width: anatomy.width, height: window.height().min(MAX_SIZE[1]), lights: anatomy.lights }
    };
    let windows = Catalogue::read_snapshot(&run.data())?;
    let known: Vec<_> = windows.iter().filter(|entry| entry.window.split == Split::Train).map(shape).collect();
    Ok(layout::sample(model.as_ref(), &known, request)?.iter().map(materialise).collect())
}

/// Writes `window-001.schem` and so on into `folder`, skipping the numbers that are taken.
pub fn export_windows(builds: &[Build], folder: &Path, version: Option<DataVersion>) -> Result<Vec<PathBuf>> {
    builds.iter().try_for_each(|build| schematic::check_blocks(build.palette(), version))?;
    let free = (1..).map(|number| folder.join(format!("window-{number:03}.schem"))).filter(|path| !path.exists());
    let write =
        |(build, path): (&Build, PathBuf)| Ok(schematic::write_generated(&path, build, version).map(|()| path)?);
    builds.iter().zip(free).map(write).collect()
}
