//! Work that must not hold up the keys: short tasks on threads, and runs in child processes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::Context;
use crate::block::Build;
use crate::dataset::{Entry, Imported};
use crate::error::Result;
use crate::run::{Child, flag};
use crate::schematic::Exported;

pub enum Task {
    /// Quitting waits for it.
    Here(Box<dyn FnOnce() -> Result<Done> + Send>),
    /// The arguments of a `lancet` command, which may outlive the workbench.
    Command(Vec<OsString>),
}

impl Task {
    pub fn here(work: impl FnOnce() -> Result<Done> + Send + 'static) -> Self {
        Self::Here(Box::new(work))
    }
}

pub enum Done {
    Imported(Imported),
    Converted(PathBuf, Exported),
    Labelled(Box<Entry>),
    Sampled {
        source: String,
        builds: Vec<Build>,
    },
    Exported(Vec<PathBuf>),
    /// With its last words, if it did not succeed.
    CommandEnded(Option<String>),
    Failed(String),
}

pub struct Tasks {
    sender: Sender<Done>,
    receiver: Receiver<Done>,
    /// How many [`Task::Here`] have yet to report.
    pending: usize,
}

impl Tasks {
    pub fn new() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver, pending: 0 }
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    pub fn start(&mut self, task: Task, context: &Context) -> Result<()> {
        let sender = self.sender.clone();
        match task {
            Task::Here(work) => {
                self.pending += 1;
                thread::spawn(move || sender.send(work().unwrap_or_else(|fault| Done::Failed(fault.to_string()))));
            }
            Task::Command(arguments) => {
                let globals = [flag("workspace", context.workspace.root()), flag("device", context.device.to_string())];
                let threads = context.threads.map(|threads| flag("threads", threads.to_string()));
                let child = Child::spawn(&Vec::from_iter(globals.into_iter().chain(threads).chain(arguments)))?;
                thread::spawn(move || sender.send(Done::CommandEnded(child.wait().err())));
            }
        }
        Ok(())
    }

    pub fn finished(&mut self) -> Option<Done> {
        let done = self.receiver.try_recv().ok()?;
        self.pending -= usize::from(!matches!(done, Done::CommandEnded(_)));
        Some(done)
    }
}
