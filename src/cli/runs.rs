//! Runs: starting, watching, stopping and resuming.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use lancet_app::commands::dream::{ExportDreamRequest, ExportDreamResult};
use lancet_app::commands::runs::{CardRequest, PackRequest, ResumeRequest, RunList, RunResult, RunStatus, StopRequest};
use lancet_app::commands::train::TrainRequest;
use lancet_app::dreaming::unmet_constraints;
use lancet_app::guides::Guides;
use lancet_app::jobs::Run;
use lancet_app::run::{Event, Outcome, RunOptions};
use lancet_learn::nn::DeviceChoice;
use lancet_parts::workspace::Workspace;
use lancet_support::table::table;
use serde_json::{Value, json};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::build;
use super::globals::Globals;
use super::meter::Meter;
use super::report::{Report, spelled, warn};

#[derive(clap::Args)]
pub struct Runs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Save a checkpoint of a running run, and end it
    Stop(StopRequest),
    /// Go on from a run's last checkpoint
    Resume {
        #[command(flatten)]
        request: ResumeRequest,
        #[command(flatten)]
        turn: QueueFlag,
    },
    /// Write a dream's build as it stands, even while it runs
    Export(ExportDreamRequest),
    /// Show a run's model card: what it learned from
    Card(CardRequest),
    /// Write a run's model in the form of those in models/starter
    #[command(hide = true)]
    Pack(PackRequest),
}

#[derive(Clone, Copy, clap::Args)]
pub struct QueueFlag {
    /// Wait until the runs that are under way or waiting have ended
    #[arg(long)]
    queue: bool,
}

impl Runs {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        let workspace = globals.workspace();
        match self.action {
            None => {
                let RunList { runs, faults } = RunList::of(&workspace)?;
                faults.iter().for_each(warn);
                Ok(describe(&runs))
            }
            Some(Action::Stop(request)) => Ok(describe(&[request.run(&workspace)?])),
            Some(Action::Export(request)) => export(&request, &workspace),
            Some(Action::Card(request)) => {
                let card = request.run(&workspace)?;
                Ok(Report::new(
                    json!({ "run": card.run, "card": card.markdown }),
                    card.markdown.lines().map(String::from),
                ))
            }
            Some(Action::Pack(request)) => Ok(Report::files(&[request.run(&workspace)?])),
            Some(Action::Resume { request, turn }) => {
                Ok(ended(Watch::new(globals, turn).follow(|options| request.run(&workspace, options))?))
            }
        }
    }
}

pub fn train(request: &TrainRequest, turn: QueueFlag, globals: &Globals) -> Result<Report> {
    let workspace = globals.workspace();
    Ok(ended(Watch::new(globals, turn).follow(|options| request.run(&workspace, globals.seed, options, warn))?))
}

fn export(request: &ExportDreamRequest, workspace: &Workspace) -> Result<Report> {
    let ExportDreamResult { run, snapshot, exported } = request.run(workspace)?;
    let file = spelled(&request.out);
    let json = json!({ "files": [file], "run": run.id, "step": snapshot.step, "dream": snapshot.report });
    Ok(Report::new(json, snapshot.report.lines())
        .with_lines([format!("Wrote {file}, from step {} of {}", snapshot.step, run.settings.job.steps())])
        .with_warnings(unmet_constraints(&snapshot.report))
        .with_caveats(&request.out, &exported.caveats))
}

/// Does runs in this process, with a progress bar, and with Ctrl-C as a request to stop.
pub struct Watch {
    device: DeviceChoice,
    turn: QueueFlag,
    interrupt: Arc<AtomicBool>,
    catching: OnceCell<()>,
    guides: Guides,
}

impl Watch {
    pub fn new(globals: &Globals, turn: QueueFlag) -> Self {
        Self {
            device: globals.device,
            turn,
            interrupt: Arc::default(),
            catching: OnceCell::new(),
            guides: Guides::default(),
        }
    }

    pub fn follow<T>(&self, work: impl FnOnce(RunOptions) -> T) -> T {
        let Self { device, turn, interrupt, catching, guides } = self;
        let mut meter = Meter::default();
        let mut observer = |event: &Event| {
            // Until the first step there is nothing to save, and a signal may end a download at once.
            if matches!(event, Event::Started { .. }) {
                catching.get_or_init(|| catch_signals(interrupt).unwrap_or_else(warn));
            }
            meter.show_event(event);
        };
        work(RunOptions { device: *device, queues: turn.queue, interrupt, observer: &mut observer, guides })
    }
}

pub fn ended(RunResult { status, outcome, warnings, dream, search }: RunResult) -> Report {
    let run = &status.run;
    let report = Report::new(json!({ "run": run.id, "runs": [record(&status)] }), []).with_warnings(warnings);
    let heading = [format!("Run {} finished", run.id)];
    if let Some(search) = search {
        return build::with_found(report.with_lines(heading), run, &search);
    }
    match (outcome, dream) {
        (Outcome::Stopped(step), _) => report.with_faults([stopped(run, step)]),
        (Outcome::Finished(summary), None) => report.with_lines(heading).with_lines(summary),
        (Outcome::Finished(_), Some(dream)) => report
            .with("dream", json!(dream.report))
            .with("files", Vec::from_iter(dream.files.iter().map(|file| spelled(&file.path))))
            .with_lines(heading)
            .with_lines(dream.lines())
            .with_warnings(dream.warnings())
            .with_faults(dream.faults()),
    }
}

pub fn stopped(run: &Run, step: usize) -> String {
    let id = &run.id;
    format!("run {id} was stopped at step {step}. Go on with `lancet runs resume {id}`")
}

/// The first signal sets `interrupt`, and the second ends the process.
fn catch_signals(interrupt: &Arc<AtomicBool>) -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, interrupt.clone())?;
        flag::register(signal, interrupt.clone())?;
    }
    Ok(())
}

fn describe(runs: &[RunStatus]) -> Report {
    let json = json!({ "runs": Value::from_iter(runs.iter().map(record)) });
    if runs.is_empty() {
        return Report::new(json, ["No runs yet. Start one with `lancet train` or `lancet dream`".into()]);
    }
    let row = |RunStatus { run, progress }: &RunStatus| {
        let job = &run.settings.job;
        let step = format!("{}/{}", progress.step, job.steps());
        [run.id.clone(), job.name().into(), progress.state_name().into(), step, job.subject()]
    };
    let heading = ["ID", "JOB", "STATE", "STEP", "OF"].map(String::from);
    Report::new(json, table([heading].into_iter().chain(runs.iter().map(row))))
}

fn record(RunStatus { run, progress }: &RunStatus) -> Value {
    json!({
        "id": run.id,
        "job": run.settings.job.name(),
        "subject": run.settings.job.subject(),
        "preset": run.settings.preset,
        "state": progress.state.name(),
        "queued": progress.is_queued,
        "step": progress.step,
        "steps": run.settings.job.steps(),
        "folder": spelled(&run.path),
        "notes": progress.notes,
    })
}
