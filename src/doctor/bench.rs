//! Timing one step of a dream.

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::dream::Dreamer;
use crate::error::Result;
use crate::guide::{Aim, Download, ModelFiles, Siglip, VisionConfig};
use crate::learn::{DeviceChoice, Learner};
use crate::picture::Textures;
use crate::run::preset;
use crate::table::table;
use crate::text::count;

const REPEATS: usize = 3;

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
    /// when fog lets rays go furthest, and are rendered at the guide's own size.
    pub fn run(&self, choice: DeviceChoice, seed: u64, on_download: &mut dyn FnMut(&Download)) -> Result<Timings> {
        let (mut recipe, config) = (preset::default_dream(), VisionConfig::default());
        (recipe.size, recipe.views.per_step, recipe.views.pixels) = (self.size, self.views, config.image_size);
        recipe.check()?;
        let device = choice.open()?;
        let guide = if self.random_weights {
            Siglip::random(&config, seed, &device)
        } else {
            let aim = Aim { towards: &["a medieval castle".into()], away_from: &[], away_weight: 0.0 };
            Siglip::load(&ModelFiles::fetch(&recipe.guide.model, on_download)?, &aim, &device)?
        };

        let judging = Cell::new(Duration::ZERO);
        let judge = |image: &_| {
            let start = Instant::now();
            let verdict = guide.judge(image);
            judging.set(judging.get() + start.elapsed());
            verdict
        };
        let mut dreamer = Dreamer::new(&recipe, &Textures::Generated, &judge, seed, &device)?;
        let time = |step| {
            let start = Instant::now();
            dreamer.step(step);
            (start.elapsed(), judging.take())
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
