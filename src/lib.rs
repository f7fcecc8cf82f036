//! Lancet, a terminal workbench for Minecraft builders.
//!
//! It learns Gothic windows from schematics and samples new ones, and it turns a sentence into
//! a block structure. The stable interface is the `lancet` command and its JSON; this library
//! exports only the entry point. `docs/architecture.md` has a map of the modules.

mod block;
mod change;
mod cli;
mod dataset;
mod doctor;
mod dream;
mod dressing;
mod error;
mod files;
mod game;
mod guide;
mod inspection;
mod layout;
mod learn;
mod motif;
mod picture;
mod random;
mod record;
mod run;
mod schematic;
mod table;
mod text;
mod tui;
mod wall;
mod window;
mod workspace;

/// Runs the `lancet` command on this process's arguments.
///
/// The status is 0 on success, 1 for a fault that was named on stderr, and 2 for a usage error.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
