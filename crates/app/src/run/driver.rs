//! Doing a run's work in this process: the loop, with its checkpoints, pictures and events.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use burn::tensor::Device;
use lancet_learn::nn::{Checkpoint, DeviceChoice, Learner};
use lancet_parts::workspace::Workspace;
use lancet_render::write_png;

use super::checkpoints::SavedCheckpoint;
use super::error::Error;
use super::event::{Event, Log};
use super::folder::RunFolder;
use super::progress::Progress;
use super::shareable::without_absolute_paths;
use crate::error::Result;
use crate::guides::Guides;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);
const PICTURE_EVERY: Duration = Duration::from_secs(2);
const QUEUE_EVERY: Duration = Duration::from_millis(500);

/// Is called with each event once it is on disk.
pub type Observer<'a> = &'a mut dyn FnMut(&Event);

pub struct RunOptions<'a> {
    pub device: DeviceChoice,
    /// Whether to wait until the runs before it have ended.
    pub queues: bool,
    /// Once this is set, the run saves a checkpoint and ends.
    pub interrupt: &'a AtomicBool,
    pub observer: Observer<'a>,
    /// Keeps guide models loaded from one run to the next.
    pub guides: &'a Guides,
}

pub enum Outcome {
    /// With a summary, in lines for people.
    Finished(Vec<String>),
    /// After so many steps.
    Stopped(usize),
}

pub struct Driver<'a, 'b> {
    pub run: &'a RunFolder,
    pub seed: u64,
    pub device: Device,
    pub options: RunOptions<'b>,
    workspace: &'a Workspace,
    steps: usize,
    log: Log,
    /// The last checkpoint that is known to be good.
    last: Option<Checkpoint>,
}

impl<'a, 'b> Driver<'a, 'b> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        run: &'a RunFolder,
        seed: u64,
        steps: usize,
        options: RunOptions<'b>,
    ) -> Result<Self> {
        let device = options.device.open()?;
        Ok(Self { run, seed, device, options, workspace, steps, log: Log::open(&run.events())?, last: None })
    }

    /// Waits for the run's turn, does its `work`, and logs how that ended.
    pub(crate) fn supervise(mut self, work: impl FnOnce(&mut Self) -> Result<Outcome>) -> Result<Outcome> {
        let outcome = self.await_turn().and_then(|()| {
            if self.run.is_asked_to_stop() {
                Ok(Outcome::Stopped(Progress::of(self.run)?.step))
            } else {
                work(&mut self)
            }
        });
        let logged = self.emit(match &outcome {
            Ok(Outcome::Finished(summary)) => Event::Finished { summary: summary.clone() },
            Ok(Outcome::Stopped(step)) => Event::Stopped { step: *step },
            Err(fault) => Event::Failed { message: fault.to_string() },
        });
        outcome.and_then(|outcome| logged.map(|()| outcome))
    }

    pub fn emit(&mut self, event: Event) -> Result<()> {
        let shareable = |text: &str| without_absolute_paths(text, &[&self.run.path, self.workspace.root()]);
        self.log.append(&event.map_text(shareable))?;
        (self.options.observer)(&event);
        Ok(())
    }

    fn await_turn(&mut self) -> Result<()> {
        if self.options.queues {
            self.run.join_queue()?;
            if self.run.must_wait(self.workspace)? {
                self.emit(Event::Queued)?;
            }
            while self.run.must_wait(self.workspace)? && !self.run.is_asked_to_stop() {
                std::thread::sleep(QUEUE_EVERY);
            }
        }
        self.run.leave_queue()
    }

    /// Trains `learner` and, unless it was stopped, has `finish` store the results and sum them up.
    pub fn drive<L: Learner + ?Sized>(
        &mut self,
        learner: &mut L,
        finish: impl FnOnce(&L) -> Result<Vec<String>>,
    ) -> Result<Outcome> {
        let steps = self.steps;
        let mut step = 0;
        if let Some(SavedCheckpoint { checkpoint, fault }) = self.run.saved()? {
            learner.restore(&checkpoint)?;
            step = checkpoint.step;
            self.last = Some(checkpoint);
            fault.into_iter().try_for_each(|fault| self.emit(Event::Recovered { message: fault.to_string() }))?;
        }
        self.emit(Event::Started { step, steps, device: self.options.device.resolve()?.to_string() })?;
        self.write_picture(learner, step)?;

        let [start, mut last_checkpoint, mut last_picture] = [Instant::now(); 3];
        while step < steps && !self.options.interrupt.load(Ordering::Relaxed) && !self.run.is_asked_to_stop() {
            let losses = learner.step(step);
            step += 1;
            if let Some((loss, _)) = losses.iter().find(|(_, value)| !value.is_finite()) {
                return Err(Error::Diverged { what: format!("the {loss} loss"), step }.into());
            }
            self.emit(Event::Step { step, seconds: start.elapsed().as_secs_f32(), losses })?;
            if last_picture.elapsed() > PICTURE_EVERY {
                self.write_picture(learner, step)?;
                last_picture = Instant::now();
            }
            if last_checkpoint.elapsed() > CHECKPOINT_EVERY || self.run.is_asked_to_save() {
                self.save(learner, step)?;
                last_checkpoint = Instant::now();
            }
        }
        self.save(learner, step)?;
        self.write_picture(learner, step)?;
        if step < steps {
            return Ok(Outcome::Stopped(step));
        }
        let summary = finish(learner)?;
        self.run.remove_previous_checkpoint().map(|()| Outcome::Finished(summary))
    }

    fn save(&mut self, learner: &(impl Learner + ?Sized), step: usize) -> Result<()> {
        let mut checkpoint = Checkpoint::new(self.run.checkpoint(), step);
        learner.save(&mut checkpoint);
        // A step's losses are from before its update, so they may still be numbers.
        if let Some(name) = checkpoint.first_not_finite() {
            return Err(Error::Diverged { what: format!("the tensor {name}"), step }.into());
        }
        self.run.store(&checkpoint, self.last.as_ref())?;
        self.last = Some(checkpoint);
        self.run.clear_save_request()
    }

    fn write_picture(&mut self, learner: &(impl Learner + ?Sized), step: usize) -> Result<()> {
        write_png(&self.run.picture(), &learner.picture())?;
        self.emit(Event::Picture { step })
    }
}
