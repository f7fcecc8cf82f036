//! `bench`: timing one step of a dream.

use std::cell::Cell;
use std::time::{Duration, Instant};

use burn::tensor::Tensor;
use lancet_learn::dream::{Constraints, DreamConfig, DreamTrainer, FieldState, ResolvedConstraints};
use lancet_learn::guide::{
    DownloadProgress, GradientScales, GuidanceOptions, GuidanceOutput, Guide, GuideSetup, ImageEncoder, TokenSchedule,
    VisionConfig,
};
use lancet_learn::nn::{DeviceChoice, Engine, Learner, within_memory};
use lancet_parts::workspace::Workspace;
use lancet_render::Textures;
use lancet_support::table::table;
use lancet_support::text::count;
use serde::Serialize;

use crate::error::Result;
use crate::guides::{GuideTarget, Guides};
use crate::presets;

const BLOCKS: usize = 16;
const DEFAULT_SIZE: usize = 32;
const DEFAULT_VIEWS: usize = 1;
const DEFAULT_REPEATS: u16 = 3;

#[derive(Clone, Debug, clap::Args)]
pub struct BenchRequest {
    /// Blocks along each side
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SIZE)]
    pub size: usize,
    /// Views in each step
    #[arg(long, value_name = "V", default_value_t = DEFAULT_VIEWS)]
    pub views: usize,
    /// Use a guide of the same shape that needs no download
    #[arg(long)]
    pub random_weights: bool,
    /// The preset whose field is timed
    #[arg(long, value_name = "NAME", default_value = presets::DEFAULT_DREAM)]
    pub preset: String,
    /// Keep the guide's weights in f32, and do not round them to bytes or half precision
    #[arg(long)]
    pub exact: bool,
    /// Run the code that a GPU runs, on any device
    #[arg(long)]
    pub tensors: bool,
    /// The guide to time: a name on the Hugging Face hub, or a folder [default: the preset's]
    #[arg(long, value_name = "NAME|DIR", conflicts_with = "random_weights")]
    pub guide: Option<String>,
    /// Steps to take after the first, which warms up. With 0, that one is timed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_REPEATS)]
    pub repeats: u16,
}

impl Default for BenchRequest {
    fn default() -> Self {
        Self {
            size: DEFAULT_SIZE,
            views: DEFAULT_VIEWS,
            random_weights: false,
            preset: presets::DEFAULT_DREAM.into(),
            exact: false,
            tensors: false,
            guide: None,
            repeats: DEFAULT_REPEATS,
        }
    }
}

#[derive(Serialize)]
pub struct BenchResult {
    pub device: String,
    pub size: usize,
    pub views: usize,
    pub guide_s: f64,
    /// The rest of the step: field, renderer and optimiser.
    pub render_s: f64,
    pub step_s: f64,
}

impl BenchResult {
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
    /// The quickest of some whole steps. They are the first steps of a run,
    /// when fog lets rays go furthest, with 16 blocks and every patch of the guide's own size of picture.
    pub fn run(
        &self,
        workspace: &Workspace,
        choice: DeviceChoice,
        seed: u64,
        on_download: &mut dyn FnMut(&DownloadProgress),
    ) -> Result<BenchResult> {
        let mut config = presets::dream(workspace, &self.preset)?;
        let vision = VisionConfig::base();
        config.size = self.size;
        config.views.per_step = self.views;
        config.views.pixels = vision.image_size;
        config.blocks = config.block_names().into_iter().take(BLOCKS).collect();
        config.guide.patches = 1.0;
        config.guide.tokens = TokenSchedule::default();
        config.guide.flow = GradientScales::default();
        config.guide.model = self.guide.clone().unwrap_or(config.guide.model);
        config.check()?;
        let choice = choice.resolve()?;
        let mut setup = GuideSetup::new(choice, self.exact)?;
        if self.tensors {
            setup.engine = Engine::Tensors;
        }
        let started = Instant::now();
        let StepTime { step, guide } = within_memory("--views or --size", || {
            let time =
                |guide: &dyn Guide| quickest_step(&config, guide, &setup, self.repeats, seed, &|| started.elapsed());
            if self.random_weights {
                let (image_encoder, target) = ImageEncoder::random(&vision, seed, &setup);
                return time(&image_encoder.towards(&target));
            }
            let models = Guides::default().load(&config.guide, true, &setup, on_download)?;
            time(
                &models.ensemble(
                    &GuideTarget { prompt: "a medieval castle", material: None, image: None },
                    &config.guide,
                )?,
            )
        })??;
        let [guide_s, render_s, step_s] = [guide, step - guide, step].map(|time| time.as_secs_f64());
        Ok(BenchResult { device: choice.to_string(), size: self.size, views: self.views, guide_s, render_s, step_s })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct StepTime {
    step: Duration,
    /// The guide's part of that.
    guide: Duration,
}

fn quickest_step(
    config: &DreamConfig,
    guide: &dyn Guide,
    setup: &GuideSetup,
    repeats: u16,
    seed: u64,
    clock: &dyn Fn() -> Duration,
) -> Result<StepTime> {
    let now = || {
        // A GPU works on after a call has returned. If it has failed, the next operation says so.
        drop(setup.device.sync());
        clock()
    };
    let constraints = ResolvedConstraints::new(config, &Constraints::default(), None, Textures::Generated, seed)?;
    let timed = TimedGuide { guide, now: &now, spent: Cell::default() };
    let field = FieldState::new(config, &constraints, &[], seed, &setup.device, setup.engine);
    let mut trainer = DreamTrainer::new(field, config, &timed, seed);
    let mut time = |step| {
        let start = now();
        trainer.step(step);
        StepTime { step: now() - start, guide: timed.spent.take() }
    };
    let warm_up = time(0);
    Ok((1..=repeats.into()).map(time).min_by_key(|time| time.step).unwrap_or(warm_up))
}

struct TimedGuide<'a> {
    guide: &'a dyn Guide,
    now: &'a dyn Fn() -> Duration,
    spent: Cell<Duration>,
}

impl Guide for TimedGuide<'_> {
    fn evaluate(&self, pictures: Tensor<4>, options: &mut GuidanceOptions) -> GuidanceOutput {
        let start = (self.now)();
        let output = self.guide.evaluate(pictures, options);
        self.spent.set(self.spent.get() + ((self.now)() - start));
        output
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Takes a set number of seconds for each call, on a clock that nothing else moves.
    struct SlowGuide {
        seconds: RefCell<std::array::IntoIter<u64, 8>>,
        clock: Cell<Duration>,
    }

    impl Guide for SlowGuide {
        fn evaluate(&self, pictures: Tensor<4>, _: &mut GuidanceOptions) -> GuidanceOutput {
            self.clock.set(self.clock.get() + Duration::from_secs(self.seconds.borrow_mut().next().unwrap()));
            GuidanceOutput { losses: Tensor::zeros([pictures.dims()[0]], &pictures.device()), gradient: pictures }
        }
    }

    #[test]
    fn the_quickest_step_after_the_warm_up_is_reported_with_all_its_calls_to_the_guide() {
        let mut config = DreamConfig { size: 4, ..presets::default_dream() };
        config.views.pixels = 16;
        // A CPU takes four views at a time, so each step calls the guide twice.
        config.views.per_step = 5;
        let setup = GuideSetup::new(DeviceChoice::Cpu, true).unwrap();
        for (repeats, seconds) in [(0, 1 + 2), (3, 20 + 4)] {
            let guide =
                SlowGuide { seconds: RefCell::new([1, 2, 10, 30, 20, 4, 3, 50].into_iter()), clock: Cell::default() };
            let time = quickest_step(&config, &guide, &setup, repeats, 0, &|| guide.clock.get()).unwrap();
            let expected = Duration::from_secs(seconds);
            assert_eq!(time, StepTime { step: expected, guide: expected });
        }
    }
}
