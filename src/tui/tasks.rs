//! Work that must not hold up the keys: short tasks on threads, and runs in child processes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use super::Context;
use super::lens::{Lens, Shown};
use super::page::Page;
use crate::block::Build;
use crate::dataset::{self, Cut, DatasetName, Edit, Edited, Imported, Inbox, Sent};
use crate::error::Result;
use crate::run::{Child, flag};
use crate::schematic::Exported;
use crate::window::stitch::Stitched;

/// How often the inbox is looked into.
const INBOX_EVERY: Duration = Duration::from_millis(500);

/// Hears how many things are done, and of how many.
type Counter<'a> = &'a mut dyn FnMut(usize, usize);
type Work = dyn FnOnce(Counter) -> Result<Done> + Send;

pub enum Task {
    /// Quitting waits for it.
    Here(Box<Work>),
    /// The arguments of a `lancet` command, which may outlive the workbench.
    Command(Vec<OsString>),
}

impl Task {
    pub fn here(work: impl FnOnce() -> Result<Done> + Send + 'static) -> Self {
        Self::counting(|_| work())
    }

    pub fn counting(work: impl FnOnce(Counter) -> Result<Done> + Send + 'static) -> Self {
        Self::Here(Box::new(work))
    }

    pub fn edit(context: &Context, id: String, edit: Edit) -> Self {
        let workspace = context.workspace.clone();
        Self::here(move || Ok(Done::Edited(dataset::edit(&workspace, &[(id, edit)])?)))
    }

    /// The cursor will be on the window called `id`, if `lens` shows it.
    pub fn look(context: &Context, lens: Lens, dataset: Option<DatasetName>, id: Option<String>) -> Self {
        let workspace = context.workspace.clone();
        Self::here(move || Ok(Done::Looked { shown: lens.look(&workspace, dataset.as_ref())?, lens, id }))
    }
}

pub enum Done {
    /// Files that were saved to the inbox.
    Arrived(Vec<PathBuf>),
    Imported(Cut, Imported),
    Converted(PathBuf, Exported),
    Edited(Edited),
    Looked {
        lens: Lens,
        shown: Vec<Shown>,
        id: Option<String>,
    },
    Discarded(Vec<String>),
    Restored(Vec<String>),
    Withdrawn(Page),
    Wrote(Page),
    Said(String),
    Sampled {
        source: String,
        builds: Vec<Build>,
    },
    Stitched {
        path: PathBuf,
        exported: Exported,
        wall: Stitched,
    },
    Exported(Vec<PathBuf>),
    Sent(Vec<Sent>),
    /// With its last words, if it did not succeed.
    CommandEnded(Option<String>),
    Failed(String),
}

enum Message {
    Counted(usize, usize),
    /// From a [`Task::Here`].
    Finished(Done),
    Happened(Done),
}

pub struct Tasks {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    /// How many [`Task::Here`] have yet to report.
    pending: usize,
    counted: Option<(usize, usize)>,
    /// The inbox is watched until this is dropped.
    _watching: Sender<()>,
}

impl Tasks {
    pub fn watching(mut inbox: Inbox) -> Self {
        let ((sender, receiver), (_watching, closed)) = (channel(), channel());
        let news = sender.clone();
        thread::spawn(move || {
            while closed.recv_timeout(INBOX_EVERY) == Err(RecvTimeoutError::Timeout) {
                let arrivals = inbox.arrivals();
                if !arrivals.is_empty() {
                    let _ = news.send(Message::Happened(Done::Arrived(arrivals)));
                }
            }
        });
        Self { sender, receiver, pending: 0, counted: None, _watching }
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    /// What to say of them while they are busy.
    pub fn activity(&self) -> Option<String> {
        let counted = self.counted.filter(|&(_, total)| total > 1).map(|(done, total)| format!(" {done} of {total}"));
        self.is_busy().then(|| format!("working…{}", counted.unwrap_or_default()))
    }

    pub fn start(&mut self, task: Task, context: &Context) -> Result<()> {
        let sender = self.sender.clone();
        match task {
            Task::Here(work) => {
                self.pending += 1;
                thread::spawn(move || {
                    let done = work(&mut |done, total| drop(sender.send(Message::Counted(done, total))));
                    let _ =
                        sender.send(Message::Finished(done.unwrap_or_else(|fault| Done::Failed(fault.to_string()))));
                });
            }
            Task::Command(arguments) => {
                let globals = [flag("workspace", context.workspace.root()), flag("device", context.device.to_string())];
                let threads = context.threads.map(|threads| flag("threads", threads.to_string()));
                let child = Child::spawn(&Vec::from_iter(globals.into_iter().chain(threads).chain(arguments)))?;
                thread::spawn(move || drop(sender.send(Message::Happened(Done::CommandEnded(child.wait().err())))));
            }
        }
        Ok(())
    }

    pub fn finished(&mut self) -> Option<Done> {
        loop {
            match self.receiver.try_recv().ok()? {
                Message::Counted(done, total) => self.counted = Some((done, total)),
                Message::Happened(done) => return Some(done),
                Message::Finished(done) => {
                    (self.pending, self.counted) = (self.pending - 1, None);
                    return Some(done);
                }
            }
        }
    }
}
