//! What a command has to say, for programs and for people.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lancet_app::commands::placement::PlacementSummary;
use lancet_app::window_model::ModelUsed;
use lancet_blocks::schematic::Caveat;
use lancet_mesh::{ListedObject, ObjectListing};
use lancet_support::text::printable;
use serde_json::{Value, json};

pub struct Report {
    json: Value,
    /// JSON that is already text, which is printed in place of `json`.
    encoded: Option<String>,
    lines: Vec<String>,
    warnings: Vec<String>,
    /// A command can do part of its work, and still fail.
    faults: Vec<String>,
    /// Lines that follow the faults, such as what could have been chosen.
    details: Vec<String>,
}

impl Default for Report {
    fn default() -> Self {
        Self::new(json!({}), [])
    }
}

impl Report {
    pub fn new(json: Value, lines: impl IntoIterator<Item = String>) -> Self {
        let lines = lines.into_iter().collect();
        Self { json, encoded: None, lines, warnings: Vec::new(), faults: Vec::new(), details: Vec::new() }
    }

    /// From JSON text. It is for `--json` only, and no keys can be added to it.
    pub fn encoded(json: String) -> Self {
        Self { encoded: Some(json), ..Self::default() }
    }

    pub fn failure(fault: anyhow::Error) -> Self {
        let report = Self::default().with_faults([&fault]);
        match fault.downcast_ref().and_then(lancet_app::Error::listing) {
            Some(listing) => Self { details: listing.lines(), ..report.with("objects", objects(listing)) },
            None => report,
        }
    }

    /// Lists `paths` as `files`.
    pub fn files(paths: &[PathBuf]) -> Self {
        let paths: Vec<_> = paths.iter().map(|path| spelled(path)).collect();
        Self::new(json!({ "files": paths }), paths)
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.json[key] = value.into();
        self
    }

    /// Adds `run`, `kind` and `passed_over`, and warns of the last.
    pub fn with_model(self, model: &ModelUsed) -> Self {
        self.with("run", model.run.as_str())
            .with("kind", model.kind.as_str())
            .with("passed_over", json!(model.passed_over))
            .with_warnings(model.warnings())
    }

    /// Adds `model`, says first how it was placed, and passes its warnings on.
    pub fn with_placement(mut self, placement: &PlacementSummary) -> Self {
        let PlacementSummary { file, up, is_up_guessed, scale, turn, sentence, credit, warnings } = placement;
        let credit_line = credit.iter().map(|credit| format!("Credit: {credit}"));
        self.lines.splice(..0, [format!("Read {file}. {sentence}")].into_iter().chain(credit_line));
        let json = json!({ "up": up.to_string(), "up_guessed": is_up_guessed, "scale": scale, "turn": turn, "credit": credit });
        self.with("model", json).with_warnings(warnings.clone())
    }

    pub fn with_lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.lines.extend(lines);
        self
    }

    /// Adds to `warnings` what the user should know about `file`.
    pub fn with_caveats(self, file: &Path, caveats: &[Caveat]) -> Self {
        self.with_warnings(caveats.iter().map(|caveat| format!("{}: {caveat}", file.display())))
    }

    pub fn with_warnings(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self.json["warnings"] = self.warnings.clone().into();
        self
    }

    pub fn with_faults(mut self, faults: impl IntoIterator<Item = impl Display>) -> Self {
        self.faults.extend(faults.into_iter().map(|fault| fault.to_string()));
        self
    }

    pub fn print(mut self, as_json: bool) -> ExitCode {
        if let Some(first) = self.faults.first() {
            self.json["error"] = first.as_str().into();
        }
        let mut out = io::BufWriter::new(io::stdout().lock());
        let printed = if as_json {
            writeln!(out, "{}", self.encoded.unwrap_or_else(|| self.json.to_string()))
        } else {
            self.lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
        };
        // A reader that has seen enough, as `head` has, is no fault.
        let unprinted =
            printed.and_then(|()| out.flush()).err().filter(|fault| fault.kind() != io::ErrorKind::BrokenPipe);
        self.faults.extend(unprinted.map(|fault| format!("cannot write to standard output: {fault}")));
        self.warnings.iter().for_each(warn);
        self.faults.iter().for_each(|fault| say(format!("error: {fault}")));
        self.details.iter().for_each(|line| say(format!("  {line}")));
        if self.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

pub fn objects(listing: &ObjectListing) -> Vec<Value> {
    let entry = |ListedObject { id, name, extent }: &ListedObject| json!({ "id": id, "name": name, "extent": extent.to_array() });
    listing.0.iter().map(entry).collect()
}

/// One line on stderr. If that is closed there is nowhere to say so, and the work goes on.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub fn warn(fault: impl Display) {
    say(format!("warning: {fault}"));
}

pub fn spelled(path: &Path) -> String {
    path.display().to_string()
}
