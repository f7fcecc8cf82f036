//! From a dream's settings to its build.

use burn::tensor::Device;
use lancet_blocks::Structure;
use lancet_blocks::schematic::{Export, GENERATOR, Target};
use lancet_learn::dream::{DreamBuild, DreamTrainer, ExportReport, FieldState, MaterialFamily};
use lancet_learn::guide::{DownloadProgress, GuideSetup};
use lancet_learn::nn::Engine;
use lancet_parts::dataset::joint_credit;
use lancet_parts::workspace::Workspace;
use lancet_render::{Scene, TURNTABLE_SIDE, Textures, encode_turntable};
use lancet_support::files;

use super::inputs;
use super::report::DreamReport;
use super::settings::Dreaming;
use crate::error::Result;
use crate::guides::GuideTarget;
use crate::job_files::{Delivery, LocalRecord, Role};
use crate::run::{self, Driver, Event, Outcome, RunFolder};

pub(super) fn dream(workspace: &Workspace, stored: &Dreaming, driver: &mut Driver) -> Result<Outcome> {
    let run = driver.run;
    let seed = driver.seed;
    let job = LocalRecord::read(workspace, run)?.locate(workspace, stored);
    let Dreaming { prompt, config, .. } = &job;
    inputs::check_present(run, &job, |_| true)?;
    let start = inputs::start(run, &job)?;
    let image = inputs::reference(run, &job)?;
    let constraints = inputs::resolve_constraints(&job, start.as_ref(), seed)?;

    let setup = GuideSetup::new(driver.options.device, config.guide.exact)?;
    let guides = driver.options.guides;
    // A log that cannot be written fails the run at its next event.
    let mut on_download = |download: &DownloadProgress| drop(driver.emit(Event::Download(download.clone())));
    let models = guides.load(&config.guide, !prompt.is_empty(), &setup, &mut on_download)?;
    let affinities = if config.palette.is_some() { models.affinities(prompt)? } else { Vec::new() };
    let target = GuideTarget { prompt, material: MaterialFamily::called_for(&affinities), image: image.as_ref() };
    let ensemble = models.ensemble(&target, &config.guide)?;

    let costs = if config.palette.is_some() { job.block_costs(&constraints, &affinities) } else { Vec::new() };
    let field = FieldState::new(config, &constraints, &costs, seed, &setup.device, setup.engine);
    driver.drive(&mut DreamTrainer::new(field, config, &ensemble, seed), |trainer| {
        let dreamed = job.finish(&trainer.state)?;
        let report = DreamReport::new(trainer.scores(&dreamed), dreamed.report.clone());
        let structure = to_structure(&dreamed, start.as_ref())?;
        files::write(&run.result(), &job.export().encode(&run.result(), &structure)?.0)?;
        report.write(run)?;
        let written = deliver(Delivery::new(workspace, run, &job)?, &job, &structure, constraints.textures())?;
        Ok([report.lines(), written].concat())
    })
}

/// Returns lines for the run's summary.
fn deliver(mut delivery: Delivery, job: &Dreaming, structure: &Structure, textures: &Textures) -> Result<Vec<String>> {
    let (bytes, exported) = job.export().encode(&job.out, structure)?;
    let caveats = exported.caveats.iter().map(ToString::to_string).collect();
    let mut lines = vec![delivery.write(Role::Build, &job.out, &bytes, caveats)?];
    if let Some(path) = &job.turntable {
        let bytes = encode_turntable(&Scene::new(&structure.build()?, textures), path, TURNTABLE_SIDE)?;
        lines.push(delivery.write(Role::Turntable, path, &bytes, Vec::new())?);
    }
    Ok(lines)
}

/// With the entities of the schematic that it was built on, and the credit of that one's builder.
fn to_structure(dreamed: &DreamBuild, start: Option<&Structure>) -> Result<Structure> {
    let structure = Structure::generated(&dreamed.build)?;
    let Some((start, corner)) = start.zip(dreamed.start_corner) else { return Ok(structure) };
    let credit = joint_credit([GENERATOR].into_iter().chain(start.credit.author.as_deref()));
    Ok(structure.furnished(start, corner).by(credit.as_deref()))
}

impl Dreaming {
    /// How its schematics are written.
    pub(crate) fn export(&self) -> Export {
        Export::usual(Target::new(self.game_version, None))
    }
}

/// A dream's build as it stands, repaired as the final one will be.
pub struct Snapshot {
    pub structure: Structure,
    pub report: ExportReport,
    pub step: usize,
}

impl Snapshot {
    /// A dream that is running is asked for a fresh checkpoint first.
    pub(crate) fn take(workspace: &Workspace, run: &RunFolder, stored: &Dreaming, seed: u64) -> Result<Self> {
        let job = LocalRecord::read(workspace, run)?.locate(workspace, stored);
        inputs::check_present(run, &job, |role| role == Role::Textures)?;
        run.ask_to_save()?;
        let checkpoint = run.saved()?.ok_or_else(|| run::Error::NoCheckpoint(run.id.clone()))?.checkpoint;
        let start = inputs::start(run, &job)?;
        let constraints = inputs::resolve_constraints(&job, start.as_ref(), seed)?;
        let mut field = FieldState::new(&job.config, &constraints, &[], seed, &Device::flex(), Engine::Fused);
        field.restore(&checkpoint)?;
        let dreamed = job.finish(&field)?;
        Ok(Self { structure: to_structure(&dreamed, start.as_ref())?, report: dreamed.report, step: checkpoint.step })
    }
}
