//! Turning a request into a dream's settings: the preset, with the flags laid over it.

use std::path::Path;

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, Kind, schematic};
use lancet_learn::dream::{self, Constraints, DreamConfig, FieldConfig, GuideConfig, WeightedGuide, block_list};
use lancet_learn::nn::{DeviceChoice, Engine};
use lancet_parts::workspace::Workspace;
use lancet_render::{TurntableOutput, find_pack};
use lancet_support::output::Overwrite;

use super::request::DreamRequest;
use crate::dreaming::{Dreaming, Error, check_inputs, copy_inputs, input_digest};
use crate::error::Result;
use crate::job_files::{JobFiles, LocalRecord, absolute};
use crate::jobs::{AnyJob, RunPlan};
use crate::presets;
use crate::run::RunFolder;

/// A request whose settings and inputs have been checked.
#[derive(Clone)]
pub(super) struct DreamPlan {
    preset: String,
    /// With absolute paths.
    pub job: Dreaming,
    pub overwrite: Overwrite,
    pub input_digest: String,
}

impl DreamPlan {
    pub fn new(request: &DreamRequest, workspace: &Workspace, seed: u64, device: DeviceChoice) -> Result<Self> {
        let game_version = request.game_version.or(workspace.game_version()?);
        let constraints = constraints(request)?;
        let preset = request.preset.as_deref().unwrap_or(presets::DEFAULT_DREAM);
        let mut config = presets::dream(workspace, preset)?;
        config.size = request.size.unwrap_or(config.size);
        config.steps = request.steps.unwrap_or(config.steps);
        config.rounded &= !request.cubes;
        choose_quantisation(request, &mut config.field)?;
        choose_blocks(request, &mut config, &constraints, game_version)?;
        choose_guides(request, &mut config.guide, device)?;
        config.check()?;
        let job = Dreaming {
            prompt: request.prompt.as_deref().unwrap_or_default().trim().into(),
            image: request.image.as_deref().map(absolute).transpose()?,
            out: absolute(&request.out)?,
            no_clobber: request.no_clobber,
            turntable: request.turntable.as_deref().map(absolute).transpose()?,
            textures: find_pack(request.textures.as_deref())?.as_deref().map(absolute).transpose()?,
            game_version,
            config,
            constraints,
        };
        check_inputs(workspace, &job, seed)?;
        let input_digest = input_digest(&job)?;
        Ok(Self { preset: preset.into(), job, overwrite: Overwrite::if_forced(request.force), input_digest })
    }

    /// The same settings for one prompt of a list.
    pub fn with_prompt(&self, prompt: &str, out: &Path) -> Result<Self> {
        let mut plan = self.clone();
        plan.job.prompt = prompt.into();
        plan.job.out = absolute(out)?;
        Ok(plan)
    }

    /// Fails if a file cannot be written, or is there and may not be replaced.
    pub fn check_outputs(&self) -> Result<()> {
        // With --no-clobber a file that is there is no obstacle. Nothing is written here.
        let overwrite = if self.job.no_clobber { Overwrite::Replace } else { self.overwrite };
        schematic::output(&self.job.out, overwrite)?;
        self.job.turntable.as_ref().map(|path| TurntableOutput::new(path, overwrite)).transpose()?;
        Ok(())
    }

    /// Records in the workspace that the user has asked for `run` to write these files.
    pub fn permit(&self, workspace: &Workspace, run: &RunFolder) -> Result<()> {
        LocalRecord::requested(run, &self.job, self.overwrite, Some(self.input_digest.clone()))?.write(workspace, run)
    }

    pub fn into_plan(self) -> RunPlan {
        let preset = self.preset.clone();
        RunPlan::new(&preset, AnyJob::Dream(self.job.without_folders().into()), move |workspace, run| {
            copy_inputs(run, &self.job)?;
            self.permit(workspace, run)
        })
    }
}

fn constraints(request: &DreamRequest) -> Result<Constraints> {
    let mut constraints = request.constraints.read()?;
    // A box from a file, or one that would grow round a start, gives way to --size.
    if constraints.size.is_some() || constraints.start.is_some() {
        constraints.size = request.size.map(|side| [side; 3]).or(constraints.size);
    }
    if let Some(start) = &mut constraints.start {
        start.file = absolute(&start.file)?;
    }
    Ok(constraints)
}

fn choose_quantisation(request: &DreamRequest, field: &mut FieldConfig) -> Result<()> {
    if let FieldConfig::Mlp { air, solids, .. } = field {
        *air = request.air.unwrap_or(*air);
        *solids = request.solids.unwrap_or(*solids);
    } else if request.air.or(request.solids).is_some() {
        return Err(dream::Error::NoSchemes.into());
    }
    Ok(())
}

/// The run lists its blocks, because a later release may change a palette.
fn choose_blocks(
    request: &DreamRequest,
    config: &mut DreamConfig,
    constraints: &Constraints,
    version: Option<DataVersion>,
) -> Result<()> {
    match (&request.blocks, request.palette) {
        (Some(_), Some(_)) => return Err(Error::PaletteAndBlocks.into()),
        (Some(list), None) => {
            config.palette = None;
            config.blocks = block_list(list);
            return Ok(());
        }
        (None, Some(palette)) => {
            config.palette = Some(palette);
            config.blocks.clear();
        }
        (None, None) => {}
    }
    let mut blocks = config.block_names();
    // A palette loses what the game version lacks. A preset's own list is kept whole, and refused if need be.
    if config.blocks.is_empty() {
        blocks.retain(|name| schematic::check_blocks(&[BlockState::new(name)], version).is_ok());
    }
    // A start can supply the wanted blocks that are not cubes.
    let wanted = constraints.wanted().into_iter();
    for state in wanted.filter(|state| constraints.start.is_none() || Kind::of(state) == Kind::Full) {
        let name = state.vanilla_name().unwrap_or(state.name()).to_owned();
        if !blocks.contains(&name) {
            blocks.push(name);
        }
    }
    config.blocks = blocks;
    Ok(())
}

/// The run records what it chose, so that it resumes with the same guides on any device.
fn choose_guides(request: &DreamRequest, config: &mut GuideConfig, device: DeviceChoice) -> Result<()> {
    let is_on_gpu = device.resolve()?.engine() == Engine::Tensors;
    // The guide for GPUs may be a diffusion model, which cannot use an image.
    if let Some(model) = config.gpu_model.take().filter(|_| is_on_gpu && request.image.is_none()) {
        config.model = model;
    }
    if let [first, others @ ..] = &request.guides[..] {
        WeightedGuide { model: config.model, weight: config.weight } = weighted(first);
        config.others = others.iter().map(|other| weighted(other)).collect();
    }
    for model in config.others.iter_mut().map(|other| &mut other.model).chain([&mut config.model]) {
        if Path::new(model).exists() {
            *model = absolute(Path::new(model))?.display().to_string();
        }
    }
    if let Some(negative) = &request.negative {
        config.negative = negative.trim().into();
    }
    Ok(())
}

/// `NAME=WEIGHT`, unless a folder has that very name.
fn weighted(text: &str) -> WeightedGuide {
    let split = text.rsplit_once('=').filter(|_| !Path::new(text).exists());
    let (model, weight) =
        split.and_then(|(model, weight)| Some((model, weight.trim().parse().ok()?))).unwrap_or((text, 1.0));
    WeightedGuide { model: model.into(), weight }
}
