//! Taking the absolute paths, with the user's name in them, out of the run folders that release 0.1 wrote.

use lancet_parts::workspace::Workspace;
use lancet_support::record;

use super::kinds::AnyJob;
use super::run::Run;
use crate::dreaming::Dreaming;
use crate::error::Result;
use crate::job_files::{JobFiles, LocalRecord};
use crate::run::RunFolder;

/// A run that is damaged, running or read-only stays as it is. It works as before, and is tried again the next time.
pub fn migrate_runs(workspace: &Workspace) {
    for folder in RunFolder::all(workspace).unwrap_or_default() {
        let _ = migrate(workspace, folder);
    }
}

/// The settings go last, so that a migration that was cut off is made again.
fn migrate(workspace: &Workspace, folder: RunFolder) -> Result<()> {
    let mut run = Run::open(folder)?;
    let dream = run.job::<Dreaming>().filter(|job| job.has_absolute_paths()).cloned();
    if dream.is_none() && run.shareable_log(workspace)?.is_none() || run.is_running() {
        return Ok(());
    }
    let _claim = run.claim()?;
    if let Some(job) = &dream {
        LocalRecord::adopt(workspace, &run, job)?;
        run.settings.job = AnyJob::Dream(job.without_folders().into());
    }
    run.make_log_shareable(workspace)?;
    run.write_card()?;
    Ok(record::write(&run.settings_file(), &run.settings)?)
}
