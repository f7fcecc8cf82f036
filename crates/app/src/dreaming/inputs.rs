//! The files that a dream reads. It keeps copies of its image and its start, so that it resumes without the originals.

use std::fs::File;
use std::path::{Path, PathBuf};

use image::RgbImage;
use lancet_blocks::Structure;
use lancet_blocks::schematic::{self, Export, Target};
use lancet_learn::dream::ResolvedConstraints;
use lancet_parts::dataset::{Window, Withdrawals, fits};
use lancet_parts::workspace::Workspace;
use lancet_render::{Textures, read_reference, write_png};
use lancet_support::files;

use super::error::Error;
use super::settings::Dreaming;
use crate::error::Result;
use crate::job_files::{JobFiles, Role};
use crate::run::RunFolder;

/// Deeper than any resource pack or guide, and an end to links that lead in a circle.
const DEEPEST_FOLDER: usize = 8;

/// Finds every fault in the inputs that can be found without the guide.
pub fn check_inputs(workspace: &Workspace, job: &Dreaming, seed: u64) -> Result<()> {
    job.constraints.start.iter().try_for_each(|start| check_start(workspace, &start.file))?;
    let start = job.constraints.start.as_ref().map(|start| schematic::read(&start.file, None)).transpose()?;
    schematic::check_blocks(&resolve_constraints(job, start.as_ref(), seed)?.blocks(), job.game_version)?;
    job.image.as_deref().map(read_reference).transpose()?;
    Ok(())
}

/// Fails if the schematic at `path` is a withdrawn builder's, or a copy of one of their windows.
pub(super) fn check_start(workspace: &Workspace, path: &Path) -> Result<()> {
    let withdrawals = Withdrawals::load(workspace)?;
    if withdrawals.is_empty() {
        return Ok(());
    }
    let start = schematic::read(path, None)?;
    let author = start.credit.author.as_deref();
    let withdrawn = match fits(start.size()) {
        true => withdrawals.barring(&Window::by(start.build()?, author)),
        false => author.and_then(|author| withdrawals.named_in(author)),
    };
    withdrawn.map_or(Ok(()), |builder| Err(Error::WithdrawnStart { path: path.into(), builder: builder.into() }.into()))
}

pub fn copy_inputs(run: &RunFolder, job: &Dreaming) -> Result<()> {
    start(run, job)?;
    reference(run, job).map(drop)
}

pub(super) fn resolve_constraints(job: &Dreaming, start: Option<&Structure>, seed: u64) -> Result<ResolvedConstraints> {
    let blocks = start.map(Structure::build).transpose()?;
    let textures = Textures::open(job.textures.as_deref())?;
    Ok(ResolvedConstraints::new(&job.config, &job.constraints, blocks.as_ref(), textures, seed)?)
}

/// Fails if an input that is `needed`, and that the run has no copy of, is not there.
pub(super) fn check_present(run: &RunFolder, job: &Dreaming, needed: impl Fn(Role) -> bool) -> Result<()> {
    for (role, path) in job.paths().into_iter().filter(|(role, path)| needed(*role) && !path.exists()) {
        let what = match role {
            Role::Textures => "a resource pack or a jar",
            Role::Guide(_) => "a guide in a folder",
            _ => continue,
        };
        return Err(Error::MissingInput { path, what, id: run.id.clone() }.into());
    }
    Ok(())
}

pub(super) fn start_copy(run: &RunFolder) -> PathBuf {
    run.path.join("start.schem")
}

/// The schematic to build on.
pub(super) fn start(run: &RunFolder, job: &Dreaming) -> Result<Option<Structure>> {
    let Some(start) = &job.constraints.start else { return Ok(None) };
    let copy = start_copy(run);
    if !copy.exists() {
        let original = schematic::read(&start.file, None)?;
        let (bytes, _) = Export::usual(Target::new(None, None)).encode(&copy, &original)?;
        files::write(&copy, &bytes)?;
    }
    Ok(Some(schematic::read(&copy, None)?))
}

/// The picture of what to build.
pub(super) fn reference(run: &RunFolder, job: &Dreaming) -> Result<Option<RgbImage>> {
    let Some(original) = &job.image else { return Ok(None) };
    let copy = run.path.join("reference.png");
    if !copy.exists() {
        write_png(&copy, &read_reference(original)?)?;
    }
    Ok(Some(read_reference(&copy)?))
}

/// Changes when an input does, whatever it is called.
pub fn input_digest(job: &Dreaming) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for (_, path) in job.paths().into_iter().filter(|(role, _)| !role.is_output()) {
        if path.is_dir() {
            hash_listing(&mut hasher, &path, DEEPEST_FOLDER)?;
        } else {
            File::open(&path).and_then(|file| hasher.update_reader(file).map(drop)).map_err(files::reading(&path))?;
        }
    }
    Ok(hasher.finalize().to_string())
}

/// A guide's folder can hold gigabytes, so its files count by name, length and time of modification.
fn hash_listing(hasher: &mut blake3::Hasher, folder: &Path, depth: usize) -> Result<()> {
    for path in files::entries(folder)? {
        match path.metadata() {
            Ok(entry) if entry.is_file() => {
                hasher.update(format!("{:?}", (files::name(&path), entry.len(), seconds(&entry))).as_bytes());
            }
            Ok(entry) if entry.is_dir() && depth > 0 => hash_listing(hasher, &path, depth - 1)?,
            _ => {}
        }
    }
    Ok(())
}

fn seconds(file: &std::fs::Metadata) -> Option<f64> {
    Some(file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs_f64())
}
