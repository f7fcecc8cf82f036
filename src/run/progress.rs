//! What a run's events add up to, kept current by reading only the new ones.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::{Event, Run};
use crate::files;
use crate::guide::Download;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    Running,
    Finished,
    Stopped,
    /// Its process is gone, and left no word.
    #[default]
    Killed,
    Failed,
}

impl State {
    pub fn name(self) -> &'static str {
        ["running", "finished", "stopped", "killed", "failed"][self as usize]
    }
}

#[derive(Default)]
pub struct Progress {
    pub state: State,
    pub step: usize,
    pub device: Option<String>,
    /// Each loss as steps and values.
    pub curves: BTreeMap<String, Vec<(usize, f32)>>,
    /// Until the first step.
    pub download: Option<Download>,
    /// How many pictures it has made.
    pub pictures: usize,
    /// The summary of a finished run, or the fault of a failed one.
    pub notes: Vec<String>,
    /// The step that it last started from, and the seconds since.
    lap: (usize, f32),
    ending: Option<State>,
    bytes_read: u64,
}

impl Progress {
    pub fn of(run: &Run) -> Result<Self, files::Error> {
        let mut progress = Self::default();
        progress.refresh(run).map(|()| progress)
    }

    pub fn refresh(&mut self, run: &Run) -> Result<(), files::Error> {
        // Asked first: a run that ends meanwhile has by then written its last event.
        let is_running = run.is_running();
        let (path, mut fresh) = (run.events(), Vec::new());
        let read = File::open(&path).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.bytes_read)).and_then(|_| file.read_to_end(&mut fresh))
        });
        if let Some(fault) = read.err().filter(|fault| fault.kind() != io::ErrorKind::NotFound) {
            return Err(files::reading(&path)(fault));
        }
        // A line without its end is still being written. One that is no event was cut short.
        for line in fresh.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            self.bytes_read += line.len() as u64;
            if let Ok(event) = serde_json::from_slice(line) {
                self.absorb(event);
            }
        }
        self.state = match self.ending {
            Some(State::Finished) => State::Finished,
            _ if is_running => State::Running,
            ending => ending.unwrap_or(State::Killed),
        };
        Ok(())
    }

    /// At the pace since it last started.
    pub fn seconds_left(&self, steps: usize) -> Option<f32> {
        let (first, seconds) = self.lap;
        let is_moving = self.state == State::Running && self.step > first;
        is_moving.then(|| seconds / (self.step - first) as f32 * steps.saturating_sub(self.step) as f32)
    }

    fn absorb(&mut self, event: Event) {
        match event {
            Event::Download(download) => self.download = Some(download),
            Event::Started { step, device, .. } => {
                self.curves.values_mut().for_each(|curve| curve.retain(|&(taken, _)| taken <= step));
                (self.step, self.lap, self.device) = (step, (step, 0.0), Some(device));
                (self.download, self.ending, self.notes) = (None, None, Vec::new());
            }
            Event::Step { step, seconds, losses } => {
                (self.step, self.lap.1) = (step, seconds);
                for (name, value) in losses {
                    self.curves.entry(name).or_default().push((step, value));
                }
            }
            Event::Picture { .. } => self.pictures += 1,
            Event::Finished { summary } => (self.ending, self.notes) = (Some(State::Finished), summary),
            Event::Stopped { .. } => self.ending = Some(State::Stopped),
            Event::Failed { message } => (self.ending, self.notes) = (Some(State::Failed), vec![message]),
        }
    }
}
