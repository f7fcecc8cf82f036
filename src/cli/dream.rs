//! `dream`, for one prompt or a list.

use anyhow::Result;
use lancet_app::commands::dream::{DreamListResult, DreamRequest, DreamResult, ListEntry, ListOutcome, ListProgress};

use super::globals::Globals;
use super::report::{Report, say, spelled};
use super::runs::{self, QueueFlag, Watch};

pub fn dream(request: &DreamRequest, turn: QueueFlag, globals: &Globals) -> Result<Report> {
    let workspace = globals.workspace();
    request.advice().into_iter().for_each(|advice| say(format!("Note: {advice}")));
    let mut announce =
        |ListProgress { prompt, number, total }: ListProgress| say(format!("Prompt {number} of {total}: {prompt}"));
    match Watch::new(globals, turn).follow(|options| request.run(&workspace, globals.seed, options, &mut announce))? {
        DreamResult::Single(result) => Ok(runs::ended(*result)),
        DreamResult::List(list) => Ok(list_report(list)),
    }
}

fn list_report(list: DreamListResult) -> Report {
    let mut files = Vec::new();
    let mut skipped = Vec::new();
    let mut run_ids = Vec::new();
    let mut warnings = Vec::new();
    let mut faults = Vec::new();
    for ListEntry { prompt, file, outcome } in list.entries {
        match outcome {
            ListOutcome::Skipped => {
                skipped.push(spelled(&file));
                files.push(file);
            }
            ListOutcome::Finished(run, finished) => {
                // The file is spelled from --out as it was typed, under the name that it got.
                let names = finished.files.iter().filter_map(|written| written.path.file_name());
                files.extend(names.map(|name| file.with_file_name(name)));
                warnings.extend(finished.warnings().iter().map(|warning| format!("{prompt}: {warning}")));
                faults.extend(finished.faults().iter().map(ToString::to_string));
                run_ids.push(run.folder.id);
            }
            ListOutcome::Stopped(run, step) => faults.push(runs::stopped(&run, step)),
            ListOutcome::Failed(fault) => faults.push(format!("{prompt}: {fault}")),
        }
    }
    faults.extend(list.is_interrupted.then(|| "the list was interrupted. The same command goes on with it".into()));
    Report::files(&files).with("skipped", skipped).with("run_ids", run_ids).with_warnings(warnings).with_faults(faults)
}
