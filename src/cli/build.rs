//! `build`, `plan` and `styles`.

use std::io::IsTerminal;

use anyhow::Result;
use lancet_app::commands::build::{BuildRequest, BuildResult, Source};
use lancet_app::commands::plan::{PlanRequest, PlanResult};
use lancet_app::commands::styles::{LearnRequest, StylesRequest, TemplateSummary};
use lancet_app::run::RunFolder;
use lancet_app::searching::{FinishedSearch, FoundBuilding};
use lancet_app::window_model::ModelLibrary;
use lancet_building::Dimension;
use lancet_support::table::table;
use lancet_support::text::{count, dimensions, percent};
use serde_json::{Value, json};

use super::globals::Globals;
use super::meter::StageMeter;
use super::report::{Report, say, spelled};
use super::runs::{self, QueueFlag, Watch};

#[derive(clap::Args)]
pub struct Styles {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Learn a style from finished buildings
    Learn(LearnRequest),
}

impl Styles {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        match self.action {
            None => styles(&StylesRequest {}, globals),
            Some(Action::Learn(request)) => learn(&request, globals),
        }
    }
}

pub fn build(request: &BuildRequest, globals: &Globals) -> Result<Report> {
    let meter = StageMeter::new();
    let BuildResult { generated, exported, offset } =
        request.run(&globals.workspace(), &ModelLibrary::new(globals.device), globals.seed, &|progress| {
            meter.show(progress)
        })?;
    let building = &generated.building;
    let json = json!({
        "files": [spelled(&request.out)],
        "size": exported.size,
        "offset": offset,
        "style": building.style,
        "windows": building.windows.len(),
        "doors": building.doors.len(),
        "sampled": generated.windows_drawn(),
        "run": generated.model().run,
    });
    let windows = count(building.windows.len(), "window");
    let doors = count(building.doors.len(), "door");
    let tracery = match generated.windows_drawn() {
        0 => "No window is of a size that the window model draws".into(),
        drawn => format!("Sampled {} for {}", generated.model(), count(drawn, "window")),
    };
    let lines = [
        format!("Built {} in the {} style, with {windows} and {doors}", generated.source.name, building.style),
        tracery,
        format!("Wrote {}: {exported}", request.out.display()),
    ];
    Ok(report(&generated.source, json, lines)
        .with_warnings(generated.warnings())
        .with_caveats(&request.out, &exported.caveats))
}

pub fn search(request: &BuildRequest, turn: QueueFlag, globals: &Globals) -> Result<Report> {
    let workspace = globals.workspace();
    let plan = request.plan_search(&workspace, &ModelLibrary::new(globals.device))?;
    // Said before the work too, so that a word which was missed costs no wait.
    if !plan.understood.is_empty() && std::io::stderr().is_terminal() {
        say(format!("Looking for: {}", plan.understood.join("; ")));
    }
    Ok(runs::ended(Watch::new(globals, turn).follow(|options| plan.start(&workspace, globals.seed, options))?))
}

/// Adds what a finished search has found to the `report` of its run.
pub fn with_found(report: Report, run: &RunFolder, search: &FinishedSearch) -> Report {
    let FinishedSearch { report: found, files } = search;
    let record = |building: &FoundBuilding| {
        json!({
            "description": building.description,
            "kind": building.kind,
            "style": building.style,
            "size": building.size,
            "loss": building.loss,
            "unmet": building.unmet,
            "plan": spelled(&building.plan(run)),
            "schematic": spelled(&building.schematic(run)),
            "picture": spelled(&building.picture(run)),
        })
    };
    let best = &found.buildings[0];
    let plans = format!("Each is in the run's folder with a plan to edit, such as {}", best.plan(run).display());
    report
        .with("files", Vec::from_iter(files.iter().map(|file| spelled(&file.path))))
        .with("size", json!(best.size))
        .with("style", best.style.as_str())
        .with("understood", found.understood.clone())
        .with("buildings", Vec::from_iter(found.buildings.iter().map(record)))
        .with_lines(found.lines())
        .with_lines([plans])
        .with_lines(files.iter().map(|file| format!("Wrote {}", file.path.display())))
        .with_warnings(search.warnings())
        .with_faults(search.faults())
}

pub fn plan(request: &PlanRequest, globals: &Globals) -> Result<Report> {
    let meter = StageMeter::new();
    let PlanResult { source, size, offset, overlap, caveats } =
        request.run(&globals.workspace(), globals.seed, &|progress| meter.show(progress))?;
    let volumes = source.plan.volumes.len();
    let json = json!({ "files": [spelled(&request.out)], "size": size, "offset": offset, "volumes": volumes });
    let line = format!("Wrote {}: {}, in {}", request.out.display(), dimensions(size), count(volumes, "volume"));
    let mut report = report(&source, json, [line]);
    if let Some(overlap) = overlap {
        let line = format!("The plan and the model share {} of their volume", percent(overlap));
        report = report.with("overlap", overlap).with_lines([line]);
    }
    Ok(report.with_warnings(source.warnings().to_vec()).with_caveats(&request.out, &caveats))
}

/// With how a 3-D model was placed, if the source is one.
fn report(source: &Source, json: Value, lines: impl IntoIterator<Item = String>) -> Report {
    let report = Report::new(json, lines);
    let Some(survey) = &source.survey else { return report };
    let columns = survey.recovered.transform.to_cols_array_2d();
    let rows = [0, 1, 2].map(|row| columns.map(|column| column[row]));
    report.with_placement(&survey.placement).with("transform", json!(rows))
}

fn learn(request: &LearnRequest, globals: &Globals) -> Result<Report> {
    let result = request.run(&globals.workspace(), globals.seed)?;
    let mut json = json!(StylesRequest {}.run(&globals.workspace())?);
    json["files"] = json!([spelled(&result.file)]);
    json["parts"] = json!(result.parts.clone().unwrap_or_default());
    json["style"] = json!(result.style.name);
    json["builds"] =
        result.summaries.iter().map(|(name, summary)| json!({ "name": name, "summary": summary })).collect();
    Ok(Report::new(json, result.lines()).with_warnings(result.warnings()))
}

fn styles(request: &StylesRequest, globals: &Globals) -> Result<Report> {
    let result = request.run(&globals.workspace())?;
    let styles = result.styles.iter().map(|style| {
        [style.name.clone(), format!("{}{}", style.description, if style.withdrawn { " (withdrawn)" } else { "" })]
    });
    let templates = result.templates.iter().flat_map(template_rows);
    let materials = textwrap::wrap(&result.materials.join(", "), 96).into_iter().map(String::from).collect();
    let sections = [("Styles", table(styles)), ("Templates", table(templates)), ("Materials", materials)];
    let lines = sections.into_iter().flat_map(|(heading, rows): (_, Vec<String>)| {
        [String::new(), format!("{heading}:")].into_iter().chain(rows.into_iter().map(|row| format!("  {row}")))
    });
    Ok(Report::new(json!(result), lines.skip(1)))
}

fn template_rows(template: &TemplateSummary) -> [[String; 2]; 3] {
    let range = |dimension: Dimension| {
        let [least, most] = template.sizes[dimension.name()];
        format!("--{} {least} to {most}", dimension.name())
    };
    [
        [template.name.into(), template.description.into()],
        [String::new(), Dimension::ALL.map(range).join(", ")],
        [String::new(), format!("--with or --without {}", template.parts.join(", "))],
    ]
}
