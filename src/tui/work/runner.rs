//! Starting tasks, and keeping track of those under way.

use std::ffi::OsString;
use std::thread;

use lancet_app::run::{Child, Ending, flag};
use lancet_app::{Result, jobs};
use lancet_support::change::Change;

use super::message::{Message, TaskUpdate, Waker};
use super::task::{Scheduling, Task, TaskResult, Work};
use crate::tui::context::Context;
use crate::tui::dialogs::Page;

pub struct TaskRunner {
    context: Context,
    waker: Waker,
    /// One for each [`Task::Thread`] that has not ended.
    pending: Vec<Scheduling>,
    /// The items done and their total, if a task counts them.
    progress: Option<(usize, usize)>,
}

impl TaskRunner {
    pub fn new(context: Context, waker: Waker) -> Self {
        Self { context, waker, pending: Vec::new(), progress: None }
    }

    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn holds_keys(&self) -> bool {
        self.pending.contains(&Scheduling::Ordered)
    }

    /// For the header, while it is busy.
    pub fn activity(&self) -> Option<String> {
        let count = self.progress.filter(|&(_, total)| total > 1).map(|(done, total)| format!(" {done} of {total}"));
        self.is_busy().then(|| format!("working…{}", count.unwrap_or_default()))
    }

    /// Returns the result if there is one at once. Otherwise it comes in a message.
    pub fn start(&mut self, task: Task) -> Result<Option<TaskResult>> {
        match task {
            Task::Ready(result) => Ok(Some(result)),
            Task::Replacing { paths, task } => Ok(Some(TaskResult::ConfirmReplace { paths, task })),
            Task::Thread(scheduling, work) => {
                self.start_thread(scheduling, work);
                Ok(None)
            }
            Task::Run { plan, seed, queues, warnings } => {
                let run = jobs::create(&self.context.workspace, &plan, seed)?;
                let arguments =
                    ["runs", "resume"].into_iter().chain(queues.then_some("--queue")).chain(["--", &run.id]);
                self.start_process(arguments.map(Into::into))?;
                Ok((!warnings.is_empty()).then(|| TaskResult::Notice(format!("Note: {}", warnings.join(". ")))))
            }
            Task::Command(arguments) => self.start_process(arguments).map(|()| None),
        }
    }

    fn start_thread(&mut self, scheduling: Scheduling, work: Box<Work>) {
        self.pending.push(scheduling);
        let workspace = self.context.workspace.clone();
        let waker = self.waker.clone();
        self.waker.workers.spawn(move || {
            let mut on_progress = |done, total| waker.wake(Message::Task(TaskUpdate::Progress { done, total }));
            let (result, change) = workspace.recording(|workspace| work(workspace, &mut on_progress));
            let result = result.unwrap_or_else(|fault| match fault.listing() {
                Some(listing) => {
                    let lines = [fault.to_string(), String::new()].into_iter().chain(listing.lines());
                    TaskResult::MustSelect(Page::new("Choose with Select", lines))
                }
                None => TaskResult::Failed(fault.to_string()),
            });
            waker.wake(Message::Task(TaskUpdate::Finished(scheduling, change, result)));
        });
    }

    /// The process gets the options that the workbench was opened with. Only its failure is reported.
    fn start_process(&self, arguments: impl IntoIterator<Item = OsString>) -> Result<()> {
        let Context { workspace, device, threads, .. } = &self.context;
        let globals = [flag("workspace", workspace.root()), flag("device", device.to_string())];
        let threads = threads.map(|threads| flag("threads", threads.to_string()));
        let child = Child::spawn(&Vec::from_iter(globals.into_iter().chain(threads).chain(arguments)))?;
        let waker = self.waker.clone();
        thread::spawn(move || {
            if let Ending::Failed(fault) = child.wait() {
                waker.announce(TaskResult::Failed(fault));
            }
        });
        Ok(())
    }

    /// Returns the result that `update` brings, if any, with its change to window files.
    pub fn receive(&mut self, update: TaskUpdate) -> Option<(Change, TaskResult)> {
        match update {
            TaskUpdate::Progress { done, total } => {
                self.progress = Some((done, total));
                None
            }
            TaskUpdate::Unrequested(result) => Some((Change::default(), result)),
            TaskUpdate::Finished(scheduling, change, result) => {
                if let Some(index) = self.pending.iter().position(|&own| own == scheduling) {
                    self.pending.remove(index);
                }
                self.progress = None;
                Some((change, result))
            }
        }
    }
}
