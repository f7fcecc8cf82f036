//! `trash`, `restore` and `withdraw`.

use lancet_app::commands::dataset::{TrashResult, WithdrawResult};
use lancet_parts::dataset::Restored;
use lancet_support::text::count;
use serde_json::json;

use super::windows::{records, rows};
use crate::cli::report::{Report, spelled, warn};

pub fn trash(TrashResult { trashed, contents, withdrawn, warnings }: TrashResult) -> Report {
    warnings.iter().for_each(warn);
    if let Some(ids) = trashed {
        let total = format!("Moved {} to the trash", count(ids.len(), "window"));
        return Report::new(json!({ "trashed": ids }), ids.iter().cloned().chain([total]));
    }
    let lines = if contents.is_empty() { vec!["The trash is empty".into()] } else { rows(&contents) };
    Report::new(json!({ "windows": records(&contents), "withdrawn": withdrawn }), lines)
        .with_lines(withdrawn.iter().map(|builder| format!("The work of {builder} is withdrawn")))
}

pub fn restore(Restored { ids, builders }: Restored) -> Report {
    Report::new(json!({ "restored": ids, "builders": builders }), ids.iter().map(|id| format!("Restored {id}")))
        .with_lines(builders.iter().map(|builder| format!("The work of {builder} is no longer withdrawn")))
}

pub fn withdraw(result: WithdrawResult) -> Report {
    let runs =
        result.runs.iter().map(|(run, used)| json!({ "id": run.id, "folder": spelled(&run.path), "windows": used }));
    let json = json!({ "trashed": result.trashed, "styles": result.styles, "runs": Vec::from_iter(runs) });
    Report::new(json, result.lines()).with_warnings(result.warnings)
}
