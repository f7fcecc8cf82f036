use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::Cli;
use super::report::Report;

pub fn script(shell: Shell) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lancet", &mut script);
    let script = String::from_utf8_lossy(&script);
    Report::new(json!({ "script": script }), script.lines().map(String::from))
}
