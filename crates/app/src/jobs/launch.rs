//! Starting and resuming a run in this process.

use lancet_learn::nn::within_memory;
use lancet_parts::workspace::Workspace;
use lancet_support::lock::Lock;
use lancet_support::{record, text};

use super::kinds::AnyJob;
use super::run::Run;
use super::settings::Settings;
use crate::error::Result;
use crate::run::{Driver, Error, Outcome, Progress, RunFolder, RunOptions, State};

type Prepare = dyn Fn(&Workspace, &RunFolder) -> Result<()> + Send + Sync;

/// A request that has been checked, and can become a run.
pub struct RunPlan {
    pub preset: String,
    pub job: AnyJob,
    prepare: Box<Prepare>,
}

impl RunPlan {
    /// `prepare` gets the new folder before any other process sees the run. It copies in what the run needs.
    pub fn new(
        preset: &str,
        job: AnyJob,
        prepare: impl Fn(&Workspace, &RunFolder) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { preset: preset.into(), job, prepare: Box::new(prepare) }
    }

    /// The settings are written last: until they are there, nobody sees the run.
    fn create(&self, workspace: &Workspace, seed: u64) -> Result<(Run, Lock)> {
        let settings = Settings::new(self.preset.clone(), self.job.clone(), seed);
        let time = settings.created.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y%m%d-%H%M%S");
        let name = format!("{time}-{}", text::slug(&self.job.subject(), self.job.name()));
        let run = Run { folder: RunFolder::create(workspace, &name)?, settings };
        let claim = run.claim()?;
        (self.prepare)(workspace, &run)?;
        run.write_card()?;
        record::write(&run.settings_file(), &run.settings)?;
        Ok((run, claim))
    }
}

pub fn start(workspace: &Workspace, plan: &RunPlan, seed: u64, options: RunOptions) -> Result<(Run, Outcome)> {
    options.device.resolve()?;
    let (run, _claim) = plan.create(workspace, seed)?;
    work(workspace, &run, options).map(|outcome| (run, outcome))
}

/// Makes the run's folder and does none of its work, so that another process can [`resume`] it.
pub fn create(workspace: &Workspace, plan: &RunPlan, seed: u64) -> Result<Run> {
    plan.create(workspace, seed).map(|(run, _claim)| run)
}

/// Goes on from the last checkpoint, or from the beginning if there is none.
pub fn resume(workspace: &Workspace, run: &Run, options: RunOptions) -> Result<Outcome> {
    options.device.resolve()?;
    let _claim = run.claim()?;
    if Progress::of(run)?.state == State::Finished {
        return Err(Error::Finished(run.id.clone()).into());
    }
    run.settings.job.check_resume(workspace, run)?;
    work(workspace, run, options)
}

fn work(workspace: &Workspace, run: &Run, options: RunOptions) -> Result<Outcome> {
    let job = &run.settings.job;
    let driver = Driver::new(workspace, run, run.settings.seed(), job.steps(), options)?;
    let outcome = driver.supervise(|driver| within_memory(job.memory_settings(), || job.work(workspace, driver))?)?;
    run.write_card().map(|()| outcome)
}
