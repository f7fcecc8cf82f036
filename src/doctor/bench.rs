//! Timing one step of a dream.

use std::cell::Cell;
use std::time::{Duration, Instant};

use burn::tensor::Tensor;
use serde::Serialize;

use crate::dream::{Brief, Constraints, Dreamer, Recipe, Sculpture};
use crate::error::Result;
use crate::guide::{Download, Eye, Glance, Guide, Model, Setup, Source, Verdict, VisionConfig};
use crate::learn::{DeviceChoice, Engine, Learner, within_memory};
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
    /// Keep the guide's weights in f32, and do not round them to bytes or half precision
    #[arg(long)]
    pub exact: bool,
    /// Take the way that a GPU does, on any device
    #[arg(long)]
    pub tensors: bool,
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
        let (mut recipe, config) = (preset::dream(workspace, &self.preset)?, VisionConfig::base());
        (recipe.size, recipe.views.per_step, recipe.views.pixels) = (self.size, self.views, config.image_size);
        (recipe.blocks, recipe.guide.patches) = (recipe.block_names().into_iter().take(BLOCKS).collect(), 1.0);
        recipe.check()?;
        let (choice, mut setup) = (choice.resolve()?, Setup::new(choice, self.exact)?);
        if self.tensors {
            setup.engine = Engine::Tensors;
        }
        let (step, guide) = within_memory("--views or --size", || {
            let (eye, target) = if self.random_weights {
                Eye::random(&config, seed, &setup)
            } else {
                let (eye, reader) = Model::twin(Source::new(&recipe.guide.model, on_download), &setup)?;
                (eye, reader.read(&["a medieval castle"])?.remove(0))
            };
            quickest_step(&recipe, &eye.towards(&target), &setup, seed)
        })??;
        let [guide_s, render_s, step_s] = [guide, step - guide, step].map(|time| time.as_secs_f64());
        Ok(Timings { device: choice.to_string(), size: self.size, views: self.views, guide_s, render_s, step_s })
    }
}

/// Its time, and the guide's part of that.
fn quickest_step(recipe: &Recipe, guide: &dyn Guide, setup: &Setup, seed: u64) -> Result<(Duration, Duration)> {
    let brief = Brief::new(recipe, &Constraints::default(), None, Textures::Generated, seed)?;
    let timed = Timed { guide, spent: Cell::default() };
    let sculpture = Sculpture::new(recipe, &brief, &[], seed, &setup.device, setup.engine);
    let mut dreamer = Dreamer::new(sculpture, recipe, &timed, seed);
    let time = |step| {
        let start = Instant::now();
        dreamer.step(step);
        (start.elapsed(), timed.spent.take())
    };
    Ok(Vec::from_iter((0..=REPEATS).map(time))[1..].iter().min().copied().unwrap_or_default())
}

struct Timed<'a> {
    guide: &'a dyn Guide,
    spent: Cell<Duration>,
}

impl Guide for Timed<'_> {
    fn judge(&self, pictures: Tensor<4>, glance: &mut Glance) -> Verdict {
        // A GPU works on after a call has returned. If it has failed, the next call says so.
        let device = pictures.device();
        let now = || device.sync().map_or_else(|_| Instant::now(), |()| Instant::now());
        let (start, verdict) = (now(), self.guide.judge(pictures, glance));
        self.spent.set(self.spent.get() + (now() - start));
        verdict
    }
}
