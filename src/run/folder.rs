//! A run's folder, and what its files say about the process behind it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Error;
use super::settings::{Plan, Settings};
use crate::dataset::Catalogue;
use crate::error::Result;
use crate::learn::{Checkpoint, CheckpointError};
use crate::workspace::Workspace;
use crate::{files, text};

const SETTINGS: &str = "run.toml";
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub struct Run {
    pub id: String,
    pub folder: PathBuf,
    pub settings: Settings,
}

/// The lock of the process that does a run's work. The system frees it however that process ends.
pub struct Claim {
    _lock: File,
}

impl Run {
    /// The settings come last: until they are there, nobody sees the run.
    pub(super) fn create(workspace: &Workspace, plan: &Plan, seed: u64) -> Result<(Self, Claim)> {
        let settings = Settings::new(plan, seed);
        let time = settings.created.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y%m%d-%H%M%S");
        let name = format!("{time}-{}", text::slug(&settings.job.subject(), settings.job.name()));
        let folder = new_folder(&workspace.runs().join(name))?;
        let run = Self { id: files::name(&folder), folder, settings };
        let claim = run.claim()?;
        Catalogue::snapshot(&plan.windows, &run.data())?;
        run.write_card()?;
        files::write_toml(&run.folder.join(SETTINGS), &run.settings)?;
        Ok((run, claim))
    }

    fn open(folder: &Path) -> std::result::Result<Self, files::Error> {
        Ok(Self { id: files::name(folder), folder: folder.into(), settings: Settings::read(&folder.join(SETTINGS))? })
    }

    pub fn folders(workspace: &Workspace) -> Result<impl Iterator<Item = PathBuf>> {
        Ok(files::entries(&workspace.runs())?.into_iter().filter(|folder| folder.join(SETTINGS).exists()))
    }

    /// Newest first, and the faults of those that cannot be read.
    pub fn all(workspace: &Workspace) -> Result<(Vec<Self>, Vec<files::Error>)> {
        let (mut runs, mut faults) = (Vec::new(), Vec::new());
        for folder in Self::folders(workspace)? {
            match Self::open(&folder) {
                Ok(run) => runs.push(run),
                Err(fault) => faults.push(fault),
            }
        }
        runs.sort_by_key(|run| std::cmp::Reverse(run.settings.created));
        Ok((runs, faults))
    }

    /// `id` may also be the path of its folder, as a shell completes it.
    pub fn find(workspace: &Workspace, id: &str) -> Result<Self> {
        let folder = Self::folders(workspace)?.find(|folder| folder.file_name() == Path::new(id.trim()).file_name());
        Ok(Self::open(&folder.ok_or_else(|| Error::Unknown(id.into()))?)?)
    }

    /// A copy of the windows that it learns from.
    pub(super) fn data(&self) -> PathBuf {
        self.folder.join("data")
    }

    pub(super) fn events(&self) -> PathBuf {
        self.folder.join("events.jsonl")
    }

    pub(super) fn checkpoint(&self) -> PathBuf {
        self.folder.join("checkpoint.safetensors")
    }

    /// Why its checkpoint cannot be read, if it has one.
    pub fn checkpoint_fault(&self) -> Option<CheckpointError> {
        Checkpoint::read(&self.checkpoint()).err().filter(|_| self.checkpoint().exists())
    }

    pub fn picture(&self) -> PathBuf {
        self.folder.join("picture.png")
    }

    /// A finished dream's build.
    pub fn result(&self) -> PathBuf {
        self.folder.join("result.schem")
    }

    fn lock(&self) -> PathBuf {
        self.folder.join("lock")
    }

    fn stop_request(&self) -> PathBuf {
        self.folder.join("stop")
    }

    fn save_request(&self) -> PathBuf {
        self.folder.join("save")
    }

    pub(super) fn is_asked_to_save(&self) -> bool {
        self.save_request().exists()
    }

    /// If it is taking steps, has it write a checkpoint after the next, and waits a while for that.
    pub(super) fn ask_to_save(&self) -> Result<()> {
        if self.is_running() && self.picture().exists() {
            files::write(&self.save_request(), b"")?;
            wait_until(Duration::from_secs(20), || !self.is_asked_to_save() || !self.is_running());
        }
        Ok(())
    }

    pub(super) fn answer_save(&self) -> Result<()> {
        if self.is_asked_to_save() {
            fs::remove_file(self.save_request()).map_err(files::writing(&self.save_request()))?;
        }
        Ok(())
    }

    pub(super) fn claim(&self) -> Result<Claim> {
        let lock = files::lock_file(&self.lock())?;
        // Anyone who asks whether it is running holds the lock for an instant.
        if !wait_until(Duration::from_secs(1), || lock.try_lock().is_ok()) {
            return Err(Error::Running(self.id.clone()).into());
        }
        if self.is_asked_to_stop() {
            fs::remove_file(self.stop_request()).map_err(files::writing(&self.stop_request()))?;
        }
        Ok(Claim { _lock: lock })
    }

    pub(super) fn is_running(&self) -> bool {
        File::open(self.lock()).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(super) fn is_asked_to_stop(&self) -> bool {
        self.stop_request().exists()
    }

    /// Asks the run to save a checkpoint and end, and waits until it has.
    pub fn stop(&self) -> Result<()> {
        if !self.is_running() {
            return Err(Error::NotRunning(self.id.clone()).into());
        }
        files::write(&self.stop_request(), b"")?;
        let has_stopped = wait_until(Duration::from_secs(60), || !self.is_running());
        Ok(has_stopped.then_some(()).ok_or_else(|| Error::SlowToStop(self.id.clone()))?)
    }
}

/// Makes `path` or, if another run got there first, a numbered folder beside it.
fn new_folder(path: &Path) -> std::result::Result<PathBuf, files::Error> {
    fs::create_dir_all(files::parent(path)).map_err(files::writing(path))?;
    loop {
        let folder = files::unused(path);
        match fs::create_dir(&folder) {
            Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists && folder.exists() => {}
            outcome => return outcome.map_err(files::writing(path)).map(|()| folder),
        }
    }
}

fn wait_until(patience: Duration, is_done: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() {
        if start.elapsed() > patience {
            return false;
        }
        sleep(POLL);
    }
    true
}
