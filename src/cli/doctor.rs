//! `doctor` and `bench`.

use anyhow::{Result, ensure};
use serde_json::{Map, json};

use super::Globals;
use super::meter::Meter;
use super::report::{Report, spelled, table};
use crate::doctor::{self, BenchRequest, Health, TOLERANCE, Timings};
use crate::learn::DeviceChoice;
use crate::text::count;
use crate::tui::Colours;

#[derive(clap::Args)]
pub struct Doctor {
    /// Instead, test that --device computes what the pure Rust backend does
    #[arg(long)]
    agreement: bool,
}

impl Doctor {
    pub fn run(self, globals: &Globals) -> Result<Report> {
        if self.agreement { agreement(globals) } else { health(globals) }
    }
}

fn health(globals: &Globals) -> Result<Report> {
    let health = Health::of(&globals.workspace())?;
    let terminal = format!("block characters in {}", Colours::detect().name());
    let libtorch = if health.libtorch { "linked" } else { "not linked; docs/devices.md says how to use a GPU" };
    let weights = health.guide_weights.as_deref().map_or("not cached; the first dream downloads it".into(), spelled);
    let contents = format!("{}, {}", count(health.windows, "window"), count(health.runs, "run"));
    let facts = [
        ("version", health.version.into()),
        ("devices", health.devices.join(", ")),
        ("threads", health.threads.to_string()),
        ("libtorch", libtorch.into()),
        ("guide", format!("{}: {weights}", health.guide)),
        ("terminal", terminal.clone()),
        ("workspace", format!("{}: {contents}", health.workspace.display())),
        ("exports", format!("for Minecraft {}", health.game_version)),
    ];
    let report = Report::new(serde_json::to_value(&health)?, table(facts.map(|(name, value)| [name.into(), value])));
    Ok(report.with("terminal", terminal).with_faults(health.faults))
}

fn agreement(globals: &Globals) -> Result<Report> {
    let device = globals.device.resolve()?;
    ensure!(
        device != DeviceChoice::Cpu,
        "other devices are compared with cpu, so it cannot be tested itself. Name another with --device, \
         in a Lancet built with `--features torch` (see docs/devices.md)"
    );
    let errors = doctor::agreement(device, globals.seed)?;
    let by_trial = Map::from_iter(errors.iter().map(|&(trial, error)| (trial.into(), error.into())));
    let json = json!({ "device": device.to_string(), "tolerance": TOLERANCE, "errors": by_trial });
    let rows = errors.iter().map(|(trial, error)| [(*trial).into(), format!("{device} is within {error:.1e} of cpu")]);
    let failed = errors.iter().filter(|(_, error)| error.is_nan() || *error >= TOLERANCE);
    let fault = |(trial, _): &(&str, f32)| format!("{device} disagrees with cpu in {trial}. Use --device cpu");
    Ok(Report::new(json, table(rows)).with_faults(failed.map(fault)))
}

pub fn bench(request: &BenchRequest, globals: &Globals) -> Result<Report> {
    let mut meter = Meter::default();
    let timings = request.run(globals.device, globals.seed, &mut |download| meter.download(download))?;
    let Timings { device, size, views, guide_s, render_s, step_s } = &timings;
    let heading = format!("One step of size {size} with {} on {device}", count(*views, "view"));
    let parts = [("guide", guide_s), ("field, renderer and optimiser", render_s), ("whole step", step_s)];
    let rows = table(parts.map(|(name, seconds)| [name.into(), format!("{seconds:.3} s")]));
    Ok(Report::new(serde_json::to_value(&timings)?, [heading].into_iter().chain(rows)))
}
