//! Running an evaluation.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Instant;

use lancet_learn::layout::{KnownParts, ModelConfig, SampleMetrics, SampleOptions, sample};
use lancet_learn::nn::within;
use lancet_parts::dataset::Entry;
use lancet_parts::workspace::Workspace;
use lancet_support::output::{Overwrite, create_unused_folder};
use lancet_support::text::slug;

use super::contender::{Contender, Trainer};
use super::result::EvalResult;
use super::scores::{Measure, Scores};
use super::sheets::{Sheet, Sheets};
use super::sizes::Sizes;
use crate::error::Result;
use crate::presets;
use crate::training::examples::{train_split, training_part};
use crate::window_model::{ChosenModel, ModelChoice, ModelLibrary, WindowModel};

const SEEDS: u64 = 3;
/// The samples on the sheet of ranked ones.
const RANKED: usize = 24;
/// The samples whose drawing is timed.
const TIMED: usize = 64;

#[derive(Clone, Debug, clap::Args)]
pub struct EvalRequest {
    #[command(flatten)]
    pub model: ModelChoice,
    /// The samples of each seed
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT_COUNT)]
    pub count: usize,
    /// [default: the commonest in the training data]
    #[arg(long, value_name = "W")]
    pub width: Option<usize>,
    /// [default: 12 at a width of 5, or else as in the training data]
    #[arg(long, value_name = "H")]
    pub height: Option<usize>,
    /// [default: the commonest at that width]
    #[arg(long, value_name = "L")]
    pub lights: Option<usize>,
    /// The width to train without, and then ask for [default: the commonest other one inside the data's range]
    #[arg(long, value_name = "W", conflicts_with = "quick")]
    pub leave_out: Option<usize>,
    /// Train nothing, which leaves out the post's model and the left-out width
    #[arg(long)]
    pub quick: bool,
    /// Train every model afresh for each seed, instead of only sampling afresh
    #[arg(long, conflicts_with = "quick")]
    pub retrain: bool,
    /// The folder for the contact sheets [default: a new one, pictures/eval-KIND-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the contact sheets in that folder
    #[arg(long)]
    pub force: bool,
}

impl EvalRequest {
    pub const DEFAULT_COUNT: usize = 128;
    pub const COUNTS: RangeInclusive<usize> = 1..=2000;

    pub fn new(model: ModelChoice) -> Self {
        Self {
            model,
            count: Self::DEFAULT_COUNT,
            width: None,
            height: None,
            lights: None,
            leave_out: None,
            quick: false,
            retrain: false,
            out: None,
            force: false,
        }
    }

    /// `on_progress` hears of each training as it starts.
    pub fn run(
        &self,
        workspace: &Workspace,
        models: &ModelLibrary,
        seed: u64,
        on_progress: &mut dyn FnMut(String),
    ) -> Result<EvalResult> {
        within("count", self.count, Self::COUNTS)?;
        let ChosenModel { model, used } = models.choose(workspace, &self.model)?;
        let sizes = self.sizes(&model);
        model.check(&sizes.usual)?;

        let mut post = presets::post();
        post.set_steps(post.steps().min(model.config().steps()));
        let mut methods = vec![Method::new("model", Some(model.config()))];
        methods.extend((!self.quick).then(|| Method::new("post", Some(&post))));
        methods.push(Method::new("wfc", None));
        let mut sheets = self.sheets(workspace, &model, &Vec::from_iter(methods.iter().map(|method| method.name)))?;
        if !self.retrain {
            methods[0].on_all = Some(Contender::of(model.clone(), None)?);
        }

        let mut trainer = Trainer { workspace, like: &model, on_progress };
        for round in 0..SEEDS {
            let seed = seed.wrapping_add(round);
            for method in &mut methods {
                if self.retrain {
                    method.on_all = None;
                }
                if self.retrain || round == 0 {
                    method.train(&mut trainer, &sizes, seed)?;
                }
                method.measure(&sizes, seed, (round == 0).then_some(&mut sheets))?;
            }
        }
        let scores = methods.into_iter().map(|method| (method.name, method.scores));
        let scores = scores.filter(|(_, scores)| !scores.is_empty()).collect();
        Ok(EvalResult { model: used, files: sheets.written, sizes, scores })
    }

    fn sizes(&self, model: &WindowModel) -> Sizes {
        let parts = Vec::from_iter(train_split(model.parts()).map(training_part));
        let &Self { count, width, height, lights, .. } = self;
        let sizes = Sizes::new(&parts, &SampleOptions { count, width, height, lights, ..SampleOptions::default() });
        if self.quick { sizes } else { sizes.leaving_out(&parts, self.leave_out) }
    }

    fn sheets(&self, workspace: &Workspace, model: &WindowModel, methods: &[&str]) -> Result<Sheets> {
        let usual = workspace.pictures().join(format!("eval-{}-{}", slug(model.kind(), "part"), model.id()));
        let folder = match &self.out {
            Some(folder) => folder.clone(),
            None if self.force => usual,
            None => create_unused_folder(&usual)?,
        };
        Sheets::new(&folder, methods, Overwrite::if_forced(self.force))
    }
}

/// One column of the table.
struct Method<'a> {
    name: &'static str,
    /// Wave function collapse has none.
    config: Option<&'a ModelConfig>,
    on_all: Option<Contender>,
    /// Trained on the parts that are not of the left-out width.
    on_others: Option<Contender>,
    scores: Scores,
}

impl<'a> Method<'a> {
    fn new(name: &'static str, config: Option<&'a ModelConfig>) -> Self {
        Self { name, config, on_all: None, on_others: None, scores: Scores::default() }
    }

    fn train(&mut self, trainer: &mut Trainer, sizes: &Sizes, seed: u64) -> Result<()> {
        let parts = trainer.like.parts();
        let mut train = |parts: &[Entry], size: &SampleOptions| match self.config {
            None => Ok(Some(Contender::collapse(parts, size))),
            Some(config) => trainer.train(self.name, config, parts, seed),
        };
        if self.on_all.is_none() {
            self.on_all = train(parts, &sizes.usual)?;
        }
        if let Some(size) = &sizes.left_out {
            let others = parts.iter().filter(|entry| size.width != Some(entry.window.anatomy().width));
            self.on_others = train(&Vec::from_iter(others.cloned()), size)?;
        }
        Ok(())
    }

    /// A size that it cannot make leaves a blank in its column.
    fn measure(&mut self, sizes: &Sizes, seed: u64, sheets: Option<&mut Sheets>) -> Result<()> {
        let Some(candidate) = &self.on_all else { return Ok(()) };
        // Mirroring is a step of the post's pipeline.
        let mirror = matches!(self.config, Some(ModelConfig::Post(_)));
        let metrics = |candidate: Option<&Contender>, size: Option<&SampleOptions>| {
            let (generator, learned) = candidate?.generator();
            SampleMetrics::of(generator, learned, &SampleOptions { seed, mirror, ..size?.clone() }).ok()
        };
        let mut drawn = Vec::new();
        if let Some(usual) = metrics(Some(candidate), Some(&sizes.usual)) {
            self.scores.add_metrics(&usual);
            drawn.push((Sheet::Raw, usual.samples));
        }
        for (measure, sheet, metrics) in [
            (Measure::NewHeight, Sheet::NewHeight, metrics(Some(candidate), sizes.taller.as_ref())),
            (Measure::LeftOutWidth, Sheet::LeftOutWidth, metrics(self.on_others.as_ref(), sizes.left_out.as_ref())),
        ] {
            self.scores.add(measure, metrics.as_ref().map(|metrics| metrics.sound));
            drawn.extend(metrics.map(|metrics| (sheet, metrics.samples)));
        }
        if let &Contender::Trained { reconstructed, seconds, .. } = candidate {
            self.scores.add(Measure::Reconstructed, reconstructed);
            self.scores.add(Measure::Training, seconds);
        }

        let (generator, learned) = candidate.generator();
        let known = KnownParts::new(learned.into());
        let ranked = |count| {
            let options = SampleOptions { count, seed, mirror, raw: false, ..sizes.usual.clone() };
            generator.ranks().then(|| sample(generator, &known, &options).ok()).flatten()
        };
        let start = Instant::now();
        self.scores.add(Measure::Sampling, ranked(TIMED).map(|_| start.elapsed().as_secs_f32()));
        let Some(sheets) = sheets else { return Ok(()) };
        drawn.extend(ranked(RANKED).map(|(samples, _)| (Sheet::Ranked, samples)));
        drawn.iter().try_for_each(|(sheet, samples)| sheets.write(self.name, *sheet, samples))
    }
}
