//! Timing one step of a dream.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::dream::{Brief, Constraints, Dreamer};
use crate::error::Result;
use crate::guide::{Download, Engine, ModelFiles, Reader, Siglip, VisionConfig};
use crate::learn::{DeviceChoice, Learner};
use crate::picture::Textures;
use crate::run::preset;
use crate::table::table;
use crate::text::count;
use crate::workspace::Workspace;

const REPEATS: usize = 3;
const BLOCKS: usize = 16;

#[derive(Debug, clap::Args)]
pub struct BenchRequest {
    /// Blocks along each side
    #[arg(long, value_name = "N", default_value_t = 32)]
    pub size: usize,
    /// Views in each step
    #[arg(long, value_name = "V", default_value_t = 1)]
    pub views: usize,
    /// Use a guide of the same shape that needs no download
    #[arg(long)]
    pub random_weights: bool,
    /// The preset whose field is timed
    #[arg(long, value_name = "NAME", default_value = preset::DEFAULT_DREAM)]
    pub preset: String,
    /// Keep the guide's weights in f32, and do not round them to bytes
    #[arg(long)]
    pub exact: bool,
}

#[derive(Serialize)]
pub struct Timings {
    pub device: String,
    pub size: usize,
    pub views: usize,
    pub guide_s: f64,
    /// Field, renderer and optimiser.
    pub render_s: f64,
    pub step_s: f64,
}

impl Timings {
    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let Self { device, size, views, guide_s, render_s, step_s } = self;
        let heading = format!("One step of size {size} with {} on {device}", count(*views, "view"));
        let parts = [("guide", guide_s), ("field, renderer and optimiser", render_s), ("whole step", step_s)];
        [heading]
            .into_iter()
            .chain(table(parts.map(|(name, seconds)| [name.into(), format!("{seconds:.3} s")])))
            .collect()
    }
}

impl BenchRequest {
    /// The quickest of three whole steps, after one to warm up. They are the first steps of a run,
    /// when fog lets rays go furthest, with 16 blocks and every patch of the guide's own size of picture.
    pub fn run(
        &self,
        workspace: &Workspace,
        choice: DeviceChoice,
        seed: u64,
        on_download: &mut dyn FnMut(&Download),
    ) -> Result<Timings> {
        let (mut recipe, config) = (preset::dream(workspace, &self.preset)?, VisionConfig::default());
        (recipe.size, recipe.views.per_step, recipe.views.pixels) = (self.size, self.views, config.image_size);
        (recipe.blocks, recipe.guide.patches) = (recipe.block_names().into_iter().take(BLOCKS).collect(), 1.0);
        recipe.check()?;
        let (device, engine) = (choice.open()?, Engine::suited(choice.resolve()?, self.exact));
        let (guide, target) = if self.random_weights {
            Siglip::random(&config, seed, engine, &device)
        } else {
            let files = ModelFiles::fetch(&recipe.guide.model, on_download)?;
            let target = Reader::load(&files, engine, &device)?.read(&["a medieval castle"])?.remove(0);
            (Siglip::load(&files, engine, &device)?, target)
        };

        let (judging, side_by_side) = (AtomicU64::new(0), self.views.min(rayon::current_num_threads()) as u64);
        let judge = |image: &_, glance| {
            let start = Instant::now();
            let verdict = guide.judge(image, &target, glance);
            judging.fetch_add(start.elapsed().as_nanos() as u64 / side_by_side, Ordering::Relaxed);
            verdict
        };
        let brief = Brief::new(&recipe, &Constraints::default(), None, Textures::Generated, seed)?;
        let mut dreamer = Dreamer::new(&recipe, &brief, &judge, &[], seed, &device);
        let time = |step| {
            let start = Instant::now();
            dreamer.step(step);
            (start.elapsed(), Duration::from_nanos(judging.swap(0, Ordering::Relaxed)))
        };
        let times: Vec<_> = (0..=REPEATS).map(time).collect();
        let (step, guide) = times[1..].iter().min().copied().unwrap_or_default();
        let [guide_s, render_s, step_s] = [guide, step - guide, step].map(|time| time.as_secs_f64());
        Ok(Timings {
            device: choice.resolve()?.to_string(),
            size: self.size,
            views: self.views,
            guide_s,
            render_s,
            step_s,
        })
    }
}
