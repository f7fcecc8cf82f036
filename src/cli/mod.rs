//! The command line. Each command calls the library and returns a [`Report`]; none prints its own.

mod build;
mod completions;
mod convert;
mod dataset;
mod doctor;
mod dream;
mod eval;
mod explain;
mod globals;
mod inspect;
mod keys;
mod meter;
mod refit;
mod render;
mod report;
mod resize;
mod runs;
mod sample;
mod stitch;
mod voxelise;

use std::process::ExitCode;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use lancet_app::commands::bench::BenchRequest;
use lancet_app::commands::build::BuildRequest;
use lancet_app::commands::convert::ConvertRequest;
use lancet_app::commands::dataset::{
    AcceptRequest, DuplicatesRequest, ExportRequest, FindRequest, FoldersRequest, ImportRequest, LabelRequest,
    ListRequest, PatchesRequest, RecutRequest, ReportRequest, RestoreRequest, SimilarRequest, SplitRequest,
    SuggestRequest, TrashRequest, WithdrawRequest,
};
use lancet_app::commands::doctor::DoctorRequest;
use lancet_app::commands::dream::DreamRequest;
use lancet_app::commands::explain::ExplainRequest;
use lancet_app::commands::inspect::InspectRequest;
use lancet_app::commands::plan::PlanRequest;
use lancet_app::commands::refit::RefitRequest;
use lancet_app::commands::render::RenderRequest;
use lancet_app::commands::resize::ResizeRequest;
use lancet_app::commands::sample::SampleRequest;
use lancet_app::commands::stitch::StitchRequest;
use lancet_app::commands::train::TrainRequest;
use lancet_app::commands::voxelise::VoxeliseRequest;
use lancet_blocks::launcher::DataFolders;
use lancet_learn::nn;

use self::dataset::{compare, edit, transfer, trash, windows};
use self::globals::Globals;
use self::report::Report;
use crate::tui;

/// A terminal workbench for Minecraft builders. With no command, it opens the workbench.
#[derive(Parser)]
#[command(name = "lancet", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    globals: Globals,
}

#[derive(Subcommand)]
enum Command {
    /// Make a whole building from a template, a plan, a blocked-out shape, a 3-D model, a sentence or a photo
    #[command(mut_arg("queue", |queue| queue.requires("wanted")))]
    Build {
        #[command(flatten)]
        request: Box<BuildRequest>,
        #[command(flatten)]
        turn: runs::QueueFlag,
    },
    /// Write a building's plan as a file to edit, or as a solid shape
    Plan(Box<PlanRequest>),
    /// Show the styles, templates and materials of buildings, or learn a style
    Styles(build::Styles),
    /// Put new windows in place of a build's old ones, or cut one in a blank wall
    Refit(RefitRequest),
    /// Turn a 3-D model into a faithful shell of blocks, with no style
    Voxelise(VoxeliseRequest),
    /// Make a finished build longer, wider or taller, or smaller, by whole bays and storeys
    Resize(ResizeRequest),
    /// Describe a schematic or a 3-D model
    Inspect(InspectRequest),
    /// Write a schematic in another format, or turned, mirrored or cut
    Convert(ConvertRequest),
    /// Draw a schematic from several sides
    Render(RenderRequest),
    /// Propose the windows and arches in a build
    Find(FindRequest),
    /// Add windows from schematics to a dataset
    Import(ImportRequest),
    /// Show the windows and their labels
    List(ListRequest),
    /// Set or remove a window's labels
    Label(LabelRequest),
    /// Accept unreviewed windows, so that models learn from them
    Accept(AcceptRequest),
    /// Move a window's box in the build that it came from, or turn it round
    Recut(RecutRequest),
    /// Suggest styles for the windows that have none, the least certain first
    Suggest(SuggestRequest),
    /// Show the windows that are most like one
    Similar(SimilarRequest),
    /// Show the windows that repeat a design
    Duplicates(DuplicatesRequest),
    /// Put near duplicates into one split, or deal all splits again
    Split(SplitRequest),
    /// Sum up the windows, and say what is worth building next
    Report(ReportRequest),
    /// Move windows to the trash, or show what it holds
    Trash(TrashRequest),
    /// Take windows back out of the trash, or end a withdrawal
    Restore(RestoreRequest),
    /// Take a builder's work out of use, with the runs and styles that learned from it, until it is restored
    Withdraw(WithdrawRequest),
    /// Send windows to the game
    Export(ExportRequest),
    /// Show the games on this machine, or choose the one that builds are sent to
    Folders(FoldersRequest),
    /// Bring the patch store up to date
    Patches(PatchesRequest),
    /// Learn motifs and their layout from your windows
    Train {
        #[command(flatten)]
        request: TrainRequest,
        #[command(flatten)]
        turn: runs::QueueFlag,
    },
    /// Draw a trained model's motifs, token embeddings and reconstructions
    Explain(ExplainRequest),
    /// Write new windows from a trained model
    Sample(Box<SampleRequest>),
    /// Measure a model's unfiltered samples, beside the post's model and wave function collapse; or measure dreams
    Eval(eval::Eval),
    /// Build a wall of windows and buttresses
    Stitch(Box<StitchRequest>),
    /// Turn a sentence into a build
    Dream {
        #[command(flatten)]
        turn: runs::QueueFlag,
        #[command(flatten)]
        request: Box<DreamRequest>,
    },
    /// Show, stop, resume or export runs
    Runs(runs::Runs),
    /// Show the workbench's keys, in the form that keys.toml takes
    Keys,
    /// Time one step of a dream
    Bench(BenchRequest),
    /// Check devices, cached models, the terminal and the workspace
    Doctor(DoctorRequest),
    /// Print the script that completes commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, mut globals } = Cli::from_arg_matches(&matches).unwrap_or_else(|fault| fault.exit());
    globals.has_seed = matches.value_source("seed") == Some(ValueSource::CommandLine);
    if command.is_some() {
        nn::hush_exhaustion();
    }
    let outcome = nn::within_memory("the load on it with --device cpu", || execute(command, &globals));
    outcome.unwrap_or_else(|fault| Err(fault.into())).unwrap_or_else(Report::failure).print(globals.json)
}

fn execute(command: Option<Command>, globals: &Globals) -> Result<Report> {
    if let Some(threads) = globals.threads {
        nn::limit_threads(threads.into())?;
    }
    globals.device.resolve()?;
    let workspace = globals.workspace();
    // The doctor reports a missing workspace among its other findings.
    if !matches!(command, Some(Command::Doctor(_))) {
        workspace.check_exists()?;
    }
    if matches!(command, None | Some(Command::Runs(_) | Command::Train { .. } | Command::Dream { .. })) {
        lancet_app::jobs::migrate_runs(&workspace);
    }
    match command {
        None => {
            let &Globals { seed, threads, device, .. } = globals;
            tui::open(tui::Context { workspace, seed, threads, device, data_folders: DataFolders::of_user() })?;
            Ok(Report::default())
        }
        Some(Command::Inspect(request)) => inspect::run(&request),
        Some(Command::Convert(request)) => convert::run(&request, &workspace),
        Some(Command::Render(request)) => render::run(&request),
        Some(Command::Find(request)) => transfer::find(&request),
        Some(Command::Import(request)) => transfer::import(&request, &workspace, globals.seed),
        Some(Command::List(request)) => windows::list(request.run(&workspace)?, globals.json),
        Some(Command::Label(request)) => Ok(edit::label(request.run(&workspace)?, request.csv.is_some())),
        Some(Command::Accept(request)) => Ok(edit::accept(request.run(&workspace)?)),
        Some(Command::Recut(request)) => Ok(windows::one(&request.run(&workspace)?)),
        Some(Command::Suggest(request)) => Ok(compare::suggest(request.run(&workspace)?)),
        Some(Command::Similar(request)) => Ok(compare::similar(request.run(&workspace)?)),
        Some(Command::Duplicates(request)) => Ok(compare::duplicates(request.run(&workspace)?)),
        Some(Command::Split(request)) => Ok(edit::split(request.run(&workspace, globals.seed)?)),
        Some(Command::Report(request)) => Ok(compare::report(request.run(&workspace)?)),
        Some(Command::Trash(request)) => Ok(trash::trash(request.run(&workspace)?)),
        Some(Command::Restore(request)) => Ok(trash::restore(request.run(&workspace)?)),
        Some(Command::Withdraw(request)) => Ok(trash::withdraw(request.run(&workspace)?)),
        Some(Command::Export(request)) => Ok(transfer::export(request.run(&workspace)?)),
        Some(Command::Folders(request)) => Ok(transfer::folders(request.run(&workspace, &DataFolders::of_user())?)),
        Some(Command::Patches(request)) => Ok(compare::patches(request.run(&workspace)?)),
        Some(Command::Train { request, turn }) => runs::train(&request, turn, globals),
        Some(Command::Explain(request)) => explain::explain(&request, globals),
        Some(Command::Sample(request)) => sample::sample(&request, globals),
        Some(Command::Eval(eval)) => eval.run(globals),
        Some(Command::Build { request, turn }) if request.search.is_given() => build::search(&request, turn, globals),
        Some(Command::Build { request, .. }) => build::build(&request, globals),
        Some(Command::Plan(request)) => build::plan(&request, globals),
        Some(Command::Styles(styles)) => styles.run(globals),
        Some(Command::Refit(request)) => refit::run(&request, globals),
        Some(Command::Voxelise(request)) => voxelise::run(&request, &workspace),
        Some(Command::Resize(request)) => resize::run(&request, &workspace),
        Some(Command::Stitch(request)) => stitch::stitch(&request, globals),
        Some(Command::Dream { request, turn }) => dream::dream(&request, turn, globals),
        Some(Command::Runs(runs)) => runs.run(globals),
        Some(Command::Keys) => keys::show(&workspace),
        Some(Command::Bench(request)) => doctor::bench(&request, globals),
        Some(Command::Doctor(request)) => doctor::doctor(request, globals),
        Some(Command::Completions { shell }) => Ok(completions::script(shell)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_do_not_clash() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
