//! Sampling into a folder.

use std::path::PathBuf;

use lancet_learn::layout::MAX_COUNT;
use lancet_parts::best_side;
use lancet_parts::workspace::Workspace;
use lancet_render::{PictureOutput, sheet};
use lancet_support::output::Overwrite;

use super::batch::{SampleBatch, file_name};
use super::draw::{DrawRequest, Sampler};
use super::folder::{EarlierSamples, write_samples};
use crate::error::Result;
use crate::window_model::{Draws, Error, ModelLibrary};

/// The seeds that are tried for a batch that repeats nothing in the folder.
const ATTEMPTS: u64 = 6;
/// With no more repeats than this, another seed is likely to have none.
const FEW_REPEATS: usize = 2;

#[derive(Clone, Debug, clap::Args)]
pub struct SampleRequest {
    /// The folder for the .schem files; those already there are kept
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Also draw them on one sheet: a .png, .jpg, .webp or .gif
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// Replace that picture if it exists
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub draw: DrawRequest,
}

pub struct SampleResult {
    pub batch: SampleBatch,
    /// One for each sample.
    pub files: Vec<PathBuf>,
    /// The `--count` that draws these again with the batch's seed. It is higher than was asked if the folder had some.
    pub count: usize,
}

impl SampleRequest {
    /// With no `seed`, the samples are ones that the folder does not have.
    pub fn run(&self, workspace: &Workspace, models: &ModelLibrary, seed: Option<u64>) -> Result<SampleResult> {
        let sampler = self.draw.prepare(workspace, models)?;
        let picture = PictureOutput::optional(self.picture.as_deref(), Overwrite::if_forced(self.force))?;
        let earlier = EarlierSamples::read(&self.out, &file_name(&sampler.model().kind))?;
        let Attempt { draws, seed, count } = match seed {
            Some(seed) => Attempt::new(&sampler, self.draw.count, seed)?,
            None if self.draw.raw => Attempt::new(&sampler, self.draw.count, earlier.highest_number as u64)?,
            None => self.draw_new(&sampler, &earlier)?,
        };
        let batch = sampler.finish(draws, seed)?;
        let parts = Vec::from_iter(batch.samples.iter().map(|sample| sample.part.clone()));
        let files = write_samples(&parts, &self.out, sampler.version)?;
        if let Some(picture) = picture {
            let shown = Vec::from_iter(parts.iter().map(|part| best_side(&part.build, &batch.model.kind)));
            picture.write(&sheet(&Vec::from_iter(&shown)))?;
        }
        Ok(SampleResult { batch, files, count })
    }

    /// The first seed is the folder's highest number, so an empty folder gets the batch of seed 0.
    ///
    /// A whole batch with no repeats is preferred, as its seed alone draws it again. Failing that, more are drawn.
    fn draw_new(&self, sampler: &Sampler, earlier: &EarlierSamples) -> Result<Attempt> {
        let wanted = self.draw.count;
        let mut count = wanted;
        let mut best: Option<Attempt> = None;
        for round in 0..ATTEMPTS {
            let mut attempt = Attempt::new(sampler, count, earlier.highest_number as u64 + round)?;
            let accepted = &mut attempt.draws.accepted;
            let has_run_out = accepted.len() < count;
            let repeats = accepted.extract_if(.., |build| earlier.contains(build)).count();
            accepted.truncate(wanted);
            attempt.draws.counts.repeats += repeats;
            let is_last = attempt.len() == wanted || has_run_out && (repeats == 0 || round > 0);
            if attempt.len() > best.as_ref().map_or(0, Attempt::len) {
                best = Some(attempt);
            }
            if is_last {
                break;
            }
            if repeats > FEW_REPEATS || 2 * (round + 1) >= ATTEMPTS {
                count = (count + 2 * repeats).min(MAX_COUNT);
            }
        }
        Ok(best.ok_or_else(|| Error::NothingNew(self.out.clone()))?)
    }
}

struct Attempt {
    draws: Draws,
    seed: u64,
    count: usize,
}

impl Attempt {
    fn new(sampler: &Sampler, count: usize, seed: u64) -> Result<Self> {
        Ok(Self { draws: sampler.draw(count, seed)?, seed, count })
    }

    fn len(&self) -> usize {
        self.draws.accepted.len()
    }
}
