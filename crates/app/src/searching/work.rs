//! From a search's settings to its buildings.

use std::path::{Path, PathBuf};

use image::RgbImage;
use lancet_blocks::game::DataVersion;
use lancet_building::Styles;
use lancet_building::search::{Affinities, BUILDING_SEED, Individual, Photo, Scorer, Search, SearchSpace, ViewAngle};
use lancet_learn::guide::{self, DownloadProgress, GuideModel, GuideSetup, ModelSource};
use lancet_learn::nn::{Checkpoint, CheckpointError, Learner, LossTerms};
use lancet_parts::dataset::Withdrawals;
use lancet_parts::workspace::Workspace;
use lancet_render::{PictureOutput, read_reference, write_png};
use lancet_support::files;
use lancet_support::output::Overwrite;
use lancet_support::text::ascii_slug;

use super::report::{self, FoundBuilding, SearchReport};
use super::scorer::{GuideScorer, affinities};
use super::settings::Searching;
use crate::commands::build::{BuildError, GenerateRequest, GeneratedBuilding, SourceRequest, portrait_from};
use crate::commands::styles::check_not_withdrawn;
use crate::error::Result;
use crate::job_files::{Delivery, LocalRecord, Role};
use crate::run::{Driver, Event, Job, Outcome, RunFolder};
use crate::window_model::ModelLibrary;

/// The longer side of the pictures in the run's folder.
const THUMBNAIL: u32 = 600;

pub(super) fn search(workspace: &Workspace, stored: &Searching, driver: &mut Driver) -> Result<Outcome> {
    let run = driver.run;
    let job = LocalRecord::read(workspace, run)?.locate(workspace, stored);
    let mut styles = Styles::with_folder(&workspace.styles())?;
    job.style.iter().try_for_each(|name| styles.add_beside_plans(&run.path, name))?;
    let requirements = job.requirements(&styles)?;
    let named = styles.all().iter().filter(|style| requirements.styles().contains(&style.name));
    check_not_withdrawn(workspace, named.map(|style| style.credit.as_str()))?;
    let image = copy_photo(run, &job)?;
    let photo = image.as_ref().map(Photo::of);

    let setup = GuideSetup::new(driver.options.device, false)?;
    // A log that cannot be written fails the run at its next event.
    let mut on_download = |download: &DownloadProgress| drop(driver.emit(Event::Download(download.clone())));
    let model = GuideModel::load(ModelSource::new(&job.guide, &mut on_download), !job.prompt.is_empty(), &setup)?;
    let GuideModel::DualEncoder { image_encoder, text_encoder } = model else {
        return Err(guide::Error::CannotCompare(job.guide).into());
    };
    let text = text_encoder.as_deref().map(|encoder| (encoder, job.prompt.as_str()));
    let scorer = GuideScorer::new(&image_encoder, text, image.as_ref())?;
    let measure = |(encoder, prompt)| Affinities::measure(&requirements, |texts| affinities(encoder, prompt, texts));
    let affinities = text.map(measure).transpose()?.unwrap_or_default();
    drop(text_encoder);

    let space = SearchSpace {
        requirements: &requirements,
        photo: photo.as_ref(),
        affinities,
        styles: &styles,
        own_styles: &own_styles(workspace, &styles)?,
        version: job.game_version.unwrap_or(DataVersion::DEFAULT),
    };
    let models = ModelLibrary::new(driver.options.device);
    let mut evolving = Evolving { search: Search::new(space, driver.seed), scorer: &scorer };
    driver.drive(&mut evolving, |evolving| finish(workspace, run, &job, &evolving.search, &models))
}

/// The run keeps a copy of its photo, so that it resumes without the original.
pub fn copy_photo(run: &RunFolder, job: &Searching) -> Result<Option<RgbImage>> {
    let Some(original) = &job.image else { return Ok(None) };
    let copy = run.path.join("reference.png");
    if !copy.exists() {
        write_png(&copy, &read_reference(original)?)?;
    }
    Ok(Some(read_reference(&copy)?))
}

/// The names of the workspace's styles, but for those of withdrawn builders.
fn own_styles(workspace: &Workspace, styles: &Styles) -> Result<Vec<String>> {
    let withdrawals = Withdrawals::load(workspace)?;
    let own = styles.all().iter().filter(|style| !style.is_built_in);
    Ok(own.filter(|style| withdrawals.named_in(&style.credit).is_none()).map(|style| style.name.clone()).collect())
}

struct Evolving<'a> {
    search: Search<'a>,
    scorer: &'a dyn Scorer,
}

impl Learner for Evolving<'_> {
    fn step(&mut self, step: usize) -> LossTerms {
        let losses = self.search.step(step, self.scorer);
        let terms = losses.iter().flat_map(|losses| [("best", Some(losses.best)), ("generation", losses.generation)]);
        terms.filter_map(|(name, loss)| Some((name.into(), loss?))).collect()
    }

    fn picture(&self) -> RgbImage {
        self.search.picture()
    }

    fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.about = serde_json::to_string(self.search.population()).expect("a genome is plain data");
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> std::result::Result<(), CheckpointError> {
        self.search.restore(serde_json::from_str(&checkpoint.about).map_err(|fault| checkpoint.damaged(fault))?);
        Ok(())
    }
}

/// Stores the best buildings, writes the very best where the user asked, and returns the run's summary.
fn finish(
    workspace: &Workspace,
    run: &RunFolder,
    job: &Searching,
    search: &Search,
    models: &ModelLibrary,
) -> Result<Vec<String>> {
    let space = &search.space;
    let mut buildings = Vec::new();
    let mut warnings = Vec::new();
    let mut written = Vec::new();
    for (rank, Individual { genome, loss, .. }) in (1..).zip(search.best(job.count)) {
        let name = format!("{}-{rank}", ascii_slug(&job.subject(), genome.kind()));
        let plan = report::file(run, &name, "toml");
        files::write(&plan, space.plan(genome).to_toml().as_bytes())?;
        let generated = build(workspace, job, plan, models)?;
        let (structure, _) = generated.deliver(workspace)?;
        let (bytes, exported) = generated.source.export.encode(&run.result(), &structure)?;
        let found = FoundBuilding {
            name,
            description: space.describe(genome),
            kind: genome.kind().into(),
            style: generated.building.style.clone(),
            size: exported.size,
            loss: *loss,
            unmet: space.unmet(genome),
        };
        files::write(&found.schematic(run), &bytes)?;
        write_png(&found.picture(run), &draw(&generated, genome.view, Some(THUMBNAIL))?)?;
        if rank == 1 {
            files::write(&run.result(), &bytes)?;
            let mut delivery = Delivery::new(workspace, run, job)?;
            let (bytes, exported) = generated.source.export.encode(&job.out, &structure)?;
            let caveats = exported.caveats.iter().map(ToString::to_string).collect();
            written.push(delivery.write(Role::Build, &job.out, &bytes, caveats)?);
            if let Some(path) = &job.picture {
                let bytes = encode(&draw(&generated, genome.view, None)?, path)?;
                written.push(delivery.write(Role::Picture, path, &bytes, Vec::new())?);
            }
            warnings.extend(found.unmet.iter().map(|wanted| format!("it could not be given this: {wanted}")));
            warnings.extend(generated.warnings());
        }
        buildings.push(found);
    }
    if buildings.is_empty() {
        return Err(BuildError::NothingFound.into());
    }
    if space.photo.is_some_and(|photo| !photo.has_outline()) {
        warnings.push(
            "no outline could be found in the photo, so only its colours and the guide were followed. \
             Give one with sky or a plain ground on both sides of the building"
                .into(),
        );
    }
    let report = SearchReport::new(space.requirements.understood(), search.population().len(), warnings, buildings);
    report.write(run)?;
    let warnings = report.warnings.iter().map(|warning| format!("Note: {warning}"));
    Ok(report.lines().into_iter().chain(warnings).chain(written).collect())
}

/// From the plan's file, exactly as `lancet build` would.
fn build(workspace: &Workspace, job: &Searching, plan: PathBuf, models: &ModelLibrary) -> Result<GeneratedBuilding> {
    let request = GenerateRequest {
        source: SourceRequest { game_version: job.game_version, ..SourceRequest::new(plan) },
        vary_windows: job.vary_windows,
        run: job.window_model.clone(),
        ..GenerateRequest::default()
    };
    request.run(workspace, models, BUILDING_SEED, &|_| {})
}

/// From where the guide saw it.
fn draw(generated: &GeneratedBuilding, view: ViewAngle, pixels: Option<u32>) -> Result<RgbImage> {
    portrait_from(&generated.building.build, [view.azimuth as f32, view.elevation as f32], pixels)
}

/// In the format that `path` names.
fn encode(picture: &RgbImage, path: &Path) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(files::writing(path))?;
    let copy = folder.path().join(files::name(path));
    PictureOutput::new(&copy, Overwrite::Replace)?.write(picture)?;
    Ok(std::fs::read(&copy).map_err(files::reading(&copy))?)
}
