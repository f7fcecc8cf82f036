//! The command line. Each command calls the library and returns a [`Report`]; none prints its own.

mod convert;
mod doctor;
mod import;
mod inspect;
mod labels;
mod meter;
mod patches;
mod render;
mod report;
mod runs;
mod sample;
mod source;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::report::Report;
use crate::doctor::BenchRequest;
use crate::learn::{self, DeviceChoice};
use crate::run::{DreamRequest, TrainRequest};
use crate::tui;
use crate::workspace::Workspace;

/// A terminal workbench for Minecraft builders. With no command, it opens the workbench.
#[derive(Parser)]
#[command(name = "lancet", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    globals: Globals,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
struct Globals {
    /// The folder that holds data, schematics and models
    #[arg(long = "workspace", global = true, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// The same seed gives the same result
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// auto, cpu, torch, cuda, cuda:N or mps
    #[arg(long, global = true, default_value = "auto")]
    device: DeviceChoice,
}

impl Globals {
    fn workspace(&self) -> Workspace {
        Workspace::new(&self.root)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Describe a schematic
    Inspect(inspect::Inspect),
    /// Write a schematic in another format, or turned, mirrored or cut
    Convert(convert::Convert),
    /// Draw a schematic from several sides
    Render(render::Render),
    /// Add windows from schematics to a dataset
    Import(import::Import),
    /// Show the windows and their labels
    List(labels::List),
    /// Set or remove a window's labels
    Label(labels::Label),
    /// Bring the patch store up to date
    Patches(patches::Patches),
    /// Learn motifs and their layout from your windows
    Train(TrainRequest),
    /// Write new windows from a trained model
    Sample(sample::Sample),
    /// Turn a sentence into a build
    Dream(DreamRequest),
    /// Show, stop or resume runs
    Runs(runs::Runs),
    /// Time one step of a dream
    Bench(BenchRequest),
    /// Check devices, cached models, the terminal and the workspace
    Doctor(doctor::Doctor),
}

pub fn main() -> ExitCode {
    let Cli { command, globals } = Cli::parse();
    execute(command, &globals).unwrap_or_else(Report::failure).print(globals.json)
}

fn execute(command: Option<Command>, globals: &Globals) -> Result<Report> {
    if let Some(threads) = globals.threads {
        learn::limit_threads(threads.into())?;
    }
    globals.device.resolve()?;
    let workspace = globals.workspace();
    match command {
        None => {
            let &Globals { seed, threads, device, .. } = globals;
            tui::open(tui::Context { workspace, seed, threads, device })?;
            Ok(Report::default())
        }
        Some(Command::Inspect(inspect)) => inspect.run(),
        Some(Command::Convert(convert)) => convert.run(&workspace),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Import(import)) => import.run(&workspace),
        Some(Command::List(list)) => list.run(&workspace),
        Some(Command::Label(label)) => label.run(&workspace),
        Some(Command::Patches(patches)) => patches.run(&workspace),
        Some(Command::Train(request)) => runs::start(&request.plan(&workspace, report::warn)?, globals),
        Some(Command::Sample(sample)) => sample.run(globals),
        Some(Command::Dream(request)) => runs::start(&request.plan(&workspace)?, globals),
        Some(Command::Runs(runs)) => runs.run(globals),
        Some(Command::Bench(request)) => doctor::bench(&request, globals),
        Some(Command::Doctor(doctor)) => doctor.run(globals),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_do_not_clash() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
