//! What a workspace knows about a run and keeps out of its run folder: full paths, and leave to write to them.
//!
//! A run folder may be somebody else's, so nothing in it can allow a file to be replaced.

use std::path::{Path, PathBuf};

use lancet_parts::workspace::Workspace;
use lancet_render::find_pack;
use lancet_support::output::Overwrite;
use lancet_support::{files, record};
use serde::{Deserialize, Serialize};

use super::{JobFiles, Role};
use crate::error::Result;
use crate::run::RunFolder;

const FORMAT: u32 = 1;

/// `models/permits/ID.toml`. A run from elsewhere has none until it has written something.
#[derive(Serialize, Deserialize)]
pub(crate) struct LocalRecord {
    format: u32,
    /// Where the run's folder was when the user asked for the run. If it has moved since, that no longer counts.
    requested_at: Option<PathBuf>,
    overwrite: Overwrite,
    /// Of the content of the image, the start, the textures and the guides' folders.
    pub input_digest: Option<String>,
    paths: Vec<FullPath>,
    pub written: Vec<WrittenFile>,
}

#[derive(Serialize, Deserialize)]
struct FullPath {
    role: Role,
    path: PathBuf,
}

/// A file that a run wrote outside its folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenFile {
    pub(super) role: Role,
    pub path: PathBuf,
    /// The file that the user named, if that was there by the end and could not be replaced.
    pub in_place_of: Option<PathBuf>,
    /// What its format could not hold.
    pub caveats: Vec<String>,
    pub(super) digest: String,
}

impl WrittenFile {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.caveats.iter().map(|caveat| format!("{}: {caveat}", self.path.display()))
    }

    /// If it is not where the user will look for it.
    pub fn fault(&self) -> Option<files::Error> {
        Some(files::Error::Taken { path: self.in_place_of.clone()?, kept: self.path.clone() })
    }
}

impl LocalRecord {
    /// For a run that the user has just asked for. `job` has absolute paths.
    pub fn requested(
        run: &RunFolder,
        job: &impl JobFiles,
        overwrite: Overwrite,
        input_digest: Option<String>,
    ) -> Result<Self> {
        Ok(Self {
            format: FORMAT,
            requested_at: Some(real_path(run)?),
            overwrite,
            input_digest,
            paths: job.paths().into_iter().map(|(role, path)| FullPath { role, path }).collect(),
            written: Vec::new(),
        })
    }

    pub fn read(workspace: &Workspace, run: &RunFolder) -> Result<Self> {
        let file = record_file(workspace, run);
        if file.exists() {
            return Ok(record::read(&file, FORMAT)?);
        }
        Ok(Self {
            format: FORMAT,
            requested_at: None,
            overwrite: Overwrite::Refuse,
            input_digest: None,
            paths: Vec::new(),
            written: Vec::new(),
        })
    }

    /// Takes over the full paths of a dream of release 0.1, and its leave to write to them.
    pub fn adopt(workspace: &Workspace, run: &RunFolder, job: &impl JobFiles) -> Result<()> {
        let mut record = Self::read(workspace, run)?;
        if record.paths.is_empty() {
            let is_permitted = record.permission(workspace, run, job)?.is_some();
            record.requested_at = is_permitted.then(|| real_path(run)).transpose()?;
            record.paths = job.paths().into_iter().map(|(role, path)| FullPath { role, path }).collect();
        }
        record.write(workspace, run)
    }

    pub fn write(&self, workspace: &Workspace, run: &RunFolder) -> Result<()> {
        Ok(record::write(&record_file(workspace, run), self)?)
    }

    /// The `stored` settings with their paths put back. An input that is not where it was is looked for by its name.
    pub fn locate<J: JobFiles>(&self, workspace: &Workspace, stored: &J) -> J {
        stored.map_paths(|role, name| {
            let recorded = self.paths.iter().find(|full| full.role == role && is_called(&full.path, name));
            let recorded = recorded.map_or(name, |full| &full.path);
            if role.is_output() || (recorded.is_absolute() && recorded.exists()) {
                return recorded.into();
            }
            let nearby = [workspace.root().join(files::name(name)), name.into()].into_iter().find(|path| path.exists());
            let installed = || find_pack(None).ok()?.filter(|jar| role == Role::Textures && is_called(jar, name));
            nearby.or_else(installed).unwrap_or_else(|| recorded.into())
        })
    }

    /// What the user allowed for the files of `job`, or `None` if the run was not asked for in this workspace.
    pub(super) fn permission(
        &self,
        workspace: &Workspace,
        run: &RunFolder,
        job: &impl JobFiles,
    ) -> Result<Option<Overwrite>> {
        let folder = real_path(run)?;
        let paths = job.paths();
        let outputs = Vec::from_iter(paths.iter().filter(|(role, _)| role.is_output()).map(|(_, path)| path));
        let is_recorded =
            |output: &&PathBuf| self.paths.iter().any(|full| full.role.is_output() && full.path == **output);
        if self.requested_at.as_ref() == Some(&folder) && outputs.iter().all(is_recorded) {
            return Ok(Some(self.overwrite));
        }
        // Release 0.1 stored an empty file, named by a hash of these paths. It had no --force.
        let paths =
            Vec::from_iter([&folder].into_iter().chain(outputs).map(|path| path.as_os_str().as_encoded_bytes()));
        let permit = workspace.permits().join(&blake3::hash(&paths.join(&0)).to_hex()[..32]);
        Ok(permit.exists().then_some(Overwrite::Refuse))
    }
}

fn record_file(workspace: &Workspace, run: &RunFolder) -> PathBuf {
    workspace.permits().join(format!("{}.toml", run.id))
}

fn real_path(run: &RunFolder) -> Result<PathBuf> {
    Ok(run.path.canonicalize().map_err(files::reading(&run.path))?)
}

fn is_called(path: &Path, name: &Path) -> bool {
    path.file_name().is_none_or(|own| Some(own) == name.file_name())
}
