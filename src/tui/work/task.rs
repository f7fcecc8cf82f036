//! What the user can ask for, and what can come of it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use lancet_app::Result;
use lancet_app::commands::build::SourceRequest;
use lancet_app::commands::styles::{ExampleBuild, LearnResult};
use lancet_app::jobs::RunPlan;
use lancet_blocks::Build;
use lancet_blocks::schematic::Caveat;
use lancet_building::refit::NewWindow;
use lancet_parts::dataset::{Catalogue, Imported, Sent};
use lancet_parts::workspace::{GameChoice, Workspace};
use lancet_support::output::Overwrite;

use crate::tui::backup::Rescued;
use crate::tui::dialogs::{Answer, Page};
use crate::tui::screens::{Batch, BoxEditor, RefitScreen, Subject};
use crate::tui::watch::RunsUpdate;
use crate::tui::window_list::{ListedWindow, WindowList};

/// Is called with the number of items done, and the total.
type OnProgress<'a> = &'a mut (dyn FnMut(usize, usize) + Send);
pub(super) type Work = dyn FnOnce(&Workspace, OnProgress) -> Result<TaskResult> + Send;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduling {
    /// Keys are held back until it ends, so that the next key acts on its result.
    Ordered,
    Background,
}

pub enum Task {
    /// Work on a thread. Its changes to window files are recorded for undo.
    Thread(Scheduling, Box<Work>),
    /// The arguments of a `lancet` command, which may outlive the workbench.
    Command(Vec<OsString>),
    /// A run, whose folder is made here and whose work is done by a process that may outlive the workbench.
    Run { plan: Box<RunPlan>, seed: u64, queues: bool, warnings: Vec<String> },
    /// There is nothing to wait for.
    Ready(TaskResult),
    /// `task` starts only if the user agrees to replace the files at `paths`.
    Replacing { paths: Vec<PathBuf>, task: Box<Task> },
}

impl Task {
    pub fn ordered(work: impl FnOnce(&Workspace) -> Result<TaskResult> + Send + 'static) -> Self {
        Self::Thread(Scheduling::Ordered, Box::new(|workspace, _| work(workspace)))
    }

    pub fn background(work: impl FnOnce(&Workspace) -> Result<TaskResult> + Send + 'static) -> Self {
        Self::counting(|workspace, _| work(workspace))
    }

    pub fn counting(work: impl FnOnce(&Workspace, OnProgress) -> Result<TaskResult> + Send + 'static) -> Self {
        Self::Thread(Scheduling::Background, Box::new(work))
    }

    /// Work on a 3-D model, whose stages are each counted in hundredths.
    pub fn staged(
        work: impl FnOnce(&Workspace, lancet_mesh::OnProgress) -> Result<TaskResult> + Send + 'static,
    ) -> Self {
        Self::counting(|workspace, report| {
            let shown = Mutex::new((report, 0));
            work(workspace, &|progress| {
                let done = (100.0 * progress.share) as usize;
                if let Ok((report, last)) = shown.lock().as_deref_mut()
                    && std::mem::replace(last, done) != done
                {
                    report(done, 100);
                }
            })
        })
    }

    /// A task that writes to `paths`, which the user has named. If any of them exist, the user is asked first.
    ///
    /// `make` is told whether the task may replace files: that is the workbench's `--force`. A file that Lancet names
    /// itself needs no question, and takes a free name through [`lancet_support::output`].
    pub fn writing(
        paths: impl IntoIterator<Item = PathBuf>,
        make: impl FnOnce(Overwrite) -> anyhow::Result<Self>,
    ) -> anyhow::Result<Self> {
        let paths = Vec::from_iter(paths.into_iter().filter(|path| path.symlink_metadata().is_ok()));
        if paths.is_empty() {
            return make(Overwrite::Refuse);
        }
        Ok(Self::Replacing { paths, task: make(Overwrite::Replace)?.into() })
    }

    /// For a task that writes `builds` to disk.
    pub fn storing(self, builds: Vec<Build>) -> Self {
        let (scheduling, work) = match self {
            Self::Thread(scheduling, work) => (scheduling, work),
            Self::Replacing { paths, task } => return Self::Replacing { paths, task: task.storing(builds).into() },
            Self::Command(_) | Self::Run { .. } | Self::Ready(_) => return self,
        };
        Self::Thread(
            scheduling,
            Box::new(|workspace, count| Ok(TaskResult::Stored(builds, work(workspace, count)?.into()))),
        )
    }
}

pub enum TaskResult {
    /// Window files were changed. The text is the notice, and names the step of undo.
    Edited(String),
    /// As `Edited`, and the cursor moves on to the next window.
    Answered(String),
    /// As `Edited`, and the editor or the box screen closes.
    Saved(String),
    /// The result of a task that has also written these builds to disk.
    Stored(Vec<Build>, Box<TaskResult>),
    /// What was left unsaved has been added to the inbox dataset.
    Rescued(Rescued),
    Undone(String),
    Redone(String),
    Imported(Imported),
    /// Files that were saved to the inbox.
    Arrived(Vec<PathBuf>),
    InboxImported(Imported),
    Reloaded(Catalogue),
    Listed {
        list: WindowList,
        found: Vec<ListedWindow>,
    },
    SourceFound(Box<BoxEditor>),
    /// The build of this name, which a window came from, was not found. The user is asked where it is.
    SourceMissing(String),
    /// A build for the viewer.
    Opened {
        subject: Box<Subject>,
        notice: Option<String>,
        caveats: Vec<Caveat>,
    },
    Wrote {
        notice: String,
        caveats: Vec<Caveat>,
    },
    /// A 3-D model for the Build screen, with its survey cached.
    Measured(Box<SourceRequest>),
    /// The plans that a search ended with, the best first.
    Found(Vec<PathBuf>),
    /// A build to learn a style from.
    Analysed(Box<ExampleBuild>),
    Learned(Box<LearnResult>),
    Sent(Vec<Sent>),
    /// The games that were found, and the task that waits for one to be chosen.
    Games {
        answers: Vec<Answer<GameChoice>>,
        then: Option<Box<Task>>,
    },
    Page(Page),
    Notice(String),
    Sampled(Box<Batch>),
    /// A drawing for the editor, and the notice.
    Generated(Build, String),
    Surveyed(Box<RefitScreen>),
    /// New windows for the refit that is open, each with its place.
    Redrawn(Vec<(usize, NewWindow)>),
    /// The result of a task that has written that refit to disk.
    Refitted(Box<TaskResult>),
    Runs(RunsUpdate),
    /// Nothing has been done yet: see [`Task::Replacing`].
    ConfirmReplace {
        paths: Vec<PathBuf>,
        task: Box<Task>,
    },
    /// A 3-D model's objects, of which the form must name some.
    MustSelect(Page),
    Failed(String),
}
