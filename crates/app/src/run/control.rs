//! How other processes deal with the one that does a run's work: through a lock, and requests left in its folder.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use lancet_support::files;
use lancet_support::lock::Lock;

use super::error::Error;
use super::folder::RunFolder;
use crate::error::Result;

const POLL: Duration = Duration::from_millis(20);

impl RunFolder {
    fn lock(&self) -> PathBuf {
        self.path.join("lock")
    }

    fn stop_request(&self) -> PathBuf {
        self.path.join("stop")
    }

    fn save_request(&self) -> PathBuf {
        self.path.join("save")
    }

    pub(super) fn is_asked_to_save(&self) -> bool {
        self.save_request().exists()
    }

    /// If it is taking steps, has it write a checkpoint after the next, and waits a while for that.
    pub(crate) fn ask_to_save(&self) -> Result<()> {
        if self.is_running() && self.picture().exists() {
            files::write(&self.save_request(), b"")?;
            wait_until(Duration::from_secs(20), || !self.is_asked_to_save() || !self.is_running());
        }
        Ok(())
    }

    pub(super) fn clear_save_request(&self) -> Result<()> {
        Ok(files::remove(&self.save_request())?)
    }

    /// Takes the lock that marks the run as running.
    pub(crate) fn claim(&self) -> Result<Lock> {
        // Only these two are written in place. The others are replaced, which does not follow a link.
        if let Some(link) = [self.lock(), self.events()].into_iter().find(|path| path.is_symlink()) {
            return Err(Error::Link(link).into());
        }
        // Anyone who asks whether it is running holds the lock for an instant.
        let mut attempt = Ok(None);
        wait_until(Duration::from_secs(1), || {
            attempt = Lock::try_take(&self.lock());
            !matches!(attempt, Ok(None))
        });
        let lock = attempt?.ok_or_else(|| Error::Running(self.id.clone()))?;
        files::remove(&self.stop_request())?;
        Ok(lock)
    }

    pub(crate) fn is_running(&self) -> bool {
        Lock::is_held(&self.lock())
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

fn wait_until(timeout: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() {
        if start.elapsed() > timeout {
            return false;
        }
        sleep(POLL);
    }
    true
}
