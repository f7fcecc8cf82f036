//! `find`, `import`, `export` and `folders`: between datasets and the game's files.

use std::sync::Mutex;

use anyhow::Result;
use lancet_app::commands::dataset::{ExportResult, FindRequest, FindResult, FoldersResult, FoundPart, ImportRequest};
use lancet_blocks::launcher::{Instance, Launcher};
use lancet_parts::Proposal;
use lancet_parts::dataset::{Imported, Receiver};
use lancet_parts::workspace::{Game, Workspace};
use lancet_support::table::table;
use lancet_support::text::dimensions;
use serde_json::{Value, json};

use super::edit::consequences;
use crate::cli::meter::Meter;
use crate::cli::report::{Report, spelled, warn};

pub fn find(request: &FindRequest) -> Result<Report> {
    let meter = Mutex::new(Meter::default());
    let FindResult { parts, caveats } =
        request.run(|_, total| meter.lock().into_iter().for_each(|mut meter| meter.search(total)))?;
    drop(meter);
    let record = |FoundPart { proposal, bounds }: &FoundPart| {
        let &Proposal { axis, facing, score, group, .. } = proposal;
        let score = (f64::from(score) * 1000.0).round() / 1000.0;
        json!({ "box": bounds, "faces": axis, "facing": facing, "kind": proposal.kind(), "score": score, "group": group })
    };
    let row = |FoundPart { proposal, bounds }: &FoundPart| {
        let &Proposal { region, axis, facing, score, group, .. } = proposal;
        let size = dimensions(axis.swap(region.size()));
        [
            bounds.to_string(),
            facing.name().into(),
            proposal.kind().into(),
            size,
            format!("{score:.2}"),
            group.to_string(),
        ]
    };
    let heading = ["BOX", "FACING", "KIND", "SIZE", "SCORE", "GROUP"].map(String::from);
    let lines = match parts.is_empty() {
        true => vec!["No window or arch was found".into()],
        false => table([heading].into_iter().chain(parts.iter().map(row))),
    };
    let report = Report::new(json!({ "windows": Vec::from_iter(parts.iter().map(record)) }), lines);
    Ok(report.with_caveats(&request.file, &caveats))
}

pub fn import(request: &ImportRequest, workspace: &Workspace, seed: u64) -> Result<Report> {
    let mut meter = Meter::default();
    let Imported { added, unreviewed, updated, skipped, caveats, faults } =
        request.run(workspace, seed, |done, total| meter.import(done, total))?;
    let updated_ids = Vec::from_iter(updated.entries.iter().map(|entry| &entry.id));
    let passed_over = skipped.iter().map(|(path, skip)| (spelled(path), skip.to_string()));

    let mut lines = Vec::from_iter(added.iter().map(|id| format!("Added {id}")));
    lines.extend(passed_over.clone().map(|(file, reason)| format!("Skipped {file}: {reason}")));
    lines.extend(updated_ids.iter().map(|id| format!("Updated the credit or the labels of {id}")));
    lines.extend(consequences(&updated));
    if unreviewed > 0 {
        lines
            .push("They wait for a review: press L in the workbench, or use `lancet accept` and `lancet trash`".into());
    }
    let failures = faults.iter().map(|(path, fault)| (spelled(path), fault.to_string()));
    let skipped = passed_over.chain(failures).map(|(file, reason)| json!({ "file": file, "reason": reason }));
    let report =
        Report::new(json!({ "added": added, "updated": updated_ids, "skipped": Vec::from_iter(skipped) }), lines);
    let report = caveats.iter().fold(report, |report, (path, caveats)| report.with_caveats(path, caveats));
    Ok(report.with_faults(faults.iter().map(|(_, fault)| fault)))
}

pub fn export(ExportResult { sent, warnings }: ExportResult) -> Report {
    warnings.iter().for_each(warn);
    let (files, load): (Vec<_>, Vec<_>) = sent.iter().map(|sent| (spelled(&sent.path), sent.instruction())).unzip();
    let json = json!({ "files": files, "load": load });
    let advice = sent.iter().any(|sent| sent.receiver == Receiver::Unknown).then(|| {
        "WorldEdit loads only from its own folder. After `lancet folders --game NAME`, exports go there".into()
    });
    let report = Report::new(json, table(files.into_iter().zip(load).map(Into::<[_; 2]>::into))).with_lines(advice);
    sent.iter().fold(report, |report, sent| report.with_caveats(&sent.path, &sent.caveats))
}

pub fn folders(FoldersResult { game, folders, instances, warnings }: FoldersResult) -> Report {
    let folders = folders.iter().map(|(tool, folder)| (tool.key(), folder.as_deref().map(spelled)));
    let chosen = [("game", game.as_ref().map(Game::title))].into_iter().chain(folders.clone());
    let rows = chosen.map(|(key, value)| [key.into(), value.unwrap_or("not set".into())]);
    let (records, found): (Vec<_>, Vec<_>) = instances.iter().map(describe_instance).unzip();
    let heading = ["INSTANCE", "MODS", "WORLDS", "FOLDER"].map(String::from);
    let found =
        if found.is_empty() { vec!["No launcher was found".into()] } else { table([heading].into_iter().chain(found)) };
    Report::new(folders.collect(), table(rows))
        .with("game", game.as_ref().map(|game| spelled(&game.instance.folder)))
        .with("world", game.and_then(|game| game.world).map(|world| spelled(&world.folder)))
        .with("instances", records)
        .with_lines([String::new()].into_iter().chain(found))
        .with_warnings(warnings)
}

/// Its record, and its row.
fn describe_instance(instance: &Instance) -> (Value, [String; 4]) {
    let mods = Vec::from_iter(instance.tools.iter().map(|tool| tool.name()));
    let worlds = Vec::from_iter(instance.worlds().into_iter().map(|world| world.name));
    let row = [instance.title(), mods.join(", "), worlds.len().to_string(), spelled(&instance.folder)];
    let record = json!({
        "name": instance.name,
        "launcher": instance.launcher.map(Launcher::name),
        "version": instance.version.map(|version| version.to_string()),
        "folder": spelled(&instance.folder),
        "mods": mods,
        "worlds": worlds,
    });
    (record, row)
}
