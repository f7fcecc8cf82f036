//! A model in memory, ready to draw.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use burn::tensor::Device;
use lancet_blocks::{Build, Grid};
use lancet_learn::layout::{
    self, Diagnostics, DrawCounts, Generator, Inpainting, Keep, KnownParts, ModelConfig, SampleOptions, TrainingPart,
};
use lancet_learn::nn::Checkpoint;
use lancet_parts::dataset::{Catalogue, Entry, Origin, Window};
use lancet_parts::materials::in_materials_of;
use lancet_parts::{Anatomy, Drawing, FacePattern, Flaw, Token, Tokens};
use lancet_parts::{flaws, glazing_layer, materialise, reglazed, tokenise, unglazed};
use lancet_support::text::percent;
use rayon::prelude::*;

use super::error::Error;
use super::recent::RecentDraws;
use crate::error::Result;
use crate::jobs::Run;
use crate::run::{self, Progress, State};
use crate::training::examples::{replay_set, train_split, training_part};
use crate::training::{STARTER, StarterModel, Training};

/// The parts that a model is asked for, to see whether it has learned anything.
const TRIAL_COUNT: usize = 4;
/// A sample is the best of ten draws, so with fewer sound ones than this there is nothing to choose among.
const LEAST_SOUND_SHARE: f32 = 0.1;

/// It can be shared between threads. Get one from a [`super::ModelLibrary`].
pub struct WindowModel {
    id: String,
    kind: String,
    config: ModelConfig,
    checkpoint: Checkpoint,
    device: Device,
    generator: Box<dyn Generator>,
    /// Its own parts, of all splits.
    parts: Vec<Entry>,
    /// Every part that it was trained on, the starter model's too if it was tuned from that.
    learned: KnownParts,
    knows_glass: bool,
    /// Of the train split, in order.
    patterns: OnceLock<Vec<FacePattern>>,
    shortcoming: OnceLock<Option<String>>,
    pub(super) recent: RecentDraws,
}

/// What came of asking a model for some parts.
pub struct Draws<T = Build> {
    /// The best first.
    pub accepted: Vec<T>,
    /// The best of the rejected draws, if too few were accepted.
    pub rejects: Vec<T>,
    pub counts: DrawCounts,
}

/// The training part that a sample is most like.
#[derive(Clone)]
pub struct Neighbour {
    pub id: String,
    pub build: Build,
    /// At 1 the sample is a copy, but for its height and its glazing.
    pub likeness: f32,
}

impl WindowModel {
    pub(crate) fn new(
        id: &str,
        kind: &str,
        config: ModelConfig,
        checkpoint: Checkpoint,
        parts: Vec<Entry>,
        device: &Device,
    ) -> Result<Self> {
        let mut learned: Vec<_> = Vec::from_iter(train_split(&parts)).into_par_iter().map(training_part).collect();
        learned.extend(replay_set(&config, kind)?);
        Ok(Self {
            id: id.into(),
            kind: kind.into(),
            generator: config.generator(&checkpoint, device)?,
            knows_glass: learned.iter().any(|part| part.tokens.cells().iter().any(|token| token.is_glass())),
            device: device.clone(),
            config,
            checkpoint,
            parts,
            learned: KnownParts::new(learned),
            patterns: OnceLock::new(),
            shortcoming: OnceLock::new(),
            recent: RecentDraws::default(),
        })
    }

    pub(super) fn of_starter(starter: StarterModel, device: &Device) -> Result<Self> {
        let checkpoint = starter.checkpoint()?;
        Self::new(STARTER, starter.kind(), ModelConfig::of(&checkpoint)?, checkpoint, starter.parts(), device)
    }

    pub(super) fn of_run(run: &Run, device: &Device) -> Result<Self> {
        let training = run.job::<Training>().ok_or_else(|| Error::NotAModel(run.id.clone()))?;
        if Progress::of(run)?.state != State::Finished {
            return Err(run::Error::Unfinished(run.id.clone()).into());
        }
        let checkpoint = Checkpoint::read(&run.checkpoint())?;
        let parts = Catalogue::read_snapshot(&run.data())?;
        Self::new(&run.id, &training.kind, training.config.clone(), checkpoint, parts, device)
    }

    /// The run's id, or `starter`.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub(crate) fn config(&self) -> &ModelConfig {
        &self.config
    }

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    pub(crate) fn generator(&self) -> &dyn Generator {
        self.generator.as_ref()
    }

    pub(crate) fn parts(&self) -> &[Entry] {
        &self.parts
    }

    pub(crate) fn learned(&self) -> &[TrainingPart] {
        self.learned.parts()
    }

    /// The styles that its parts are labelled with, in lower case and in order.
    pub(crate) fn styles(&self) -> Vec<String> {
        let styles = self.learned().iter().filter_map(|part| part.style.as_deref());
        Vec::from_iter(BTreeSet::from_iter(styles.map(str::to_lowercase)))
    }

    /// Those of its own parts that are not starter parts.
    fn builders_parts(&self) -> impl Iterator<Item = &Window> {
        train_split(&self.parts).map(|entry| &entry.window).filter(|own| own.provenance.origin != Origin::ModelAuthored)
    }

    pub(crate) fn has_builders_part_near(&self, width: usize) -> bool {
        self.builders_parts().any(|window| (window.anatomy().width..=window.anatomy().width + 2).contains(&width))
    }

    pub(crate) fn has_builders_style(&self, style: &str) -> bool {
        self.builders_parts().any(|window| window.style().is_some_and(|own| own.eq_ignore_ascii_case(style)))
    }

    /// Whether its samples take their materials from its parts.
    pub(crate) fn has_own_materials(&self) -> bool {
        self.builders_parts().next().is_some()
    }

    /// The parts from real walls that it was tuned on: those that are glazed, several layers deep, or walled in above.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = &Window> {
        let is_tuned = matches!(self.config, ModelConfig::FineTune(_));
        let is_in_a_wall = |own: &Window| {
            let tokens = own.tokens();
            let is_walled_in = tokens.rows().last().is_some_and(|top| top.iter().all(|&token| token == Token::Full));
            let is_arch = is_walled_in && own.anatomy().lights == 1;
            tokens.size()[2] > 1 || is_arch || tokens.cells().iter().any(|token| token.is_glass())
        };
        self.builders_parts()
            .filter(move |own| is_tuned && own.provenance.origin == Origin::Imported && is_in_a_wall(own))
    }

    /// In the materials of the training part that it is most like, or else in stone brick.
    pub(crate) fn built(&self, tokens: &Tokens) -> Build {
        let plain = materialise(tokens);
        let exemplar = self.has_own_materials().then(|| self.nearest_entry(tokens)).flatten();
        exemplar.map_or_else(|| plain.clone(), |(entry, _)| in_materials_of(&plain, &entry.window.upgraded()))
    }

    pub(crate) fn diagnostics(&self, parts: &[TrainingPart]) -> Result<Diagnostics> {
        Ok(self.config.diagnostics(parts, &self.checkpoint, &self.device)?)
    }

    /// Fails if it cannot meet `options`, without drawing anything.
    pub fn check(&self, options: &SampleOptions) -> Result<()> {
        options.check()?;
        self.generator.specs(self.learned(), options)?;
        Ok(())
    }

    /// The parts as tokens, which is quicker where no blocks are needed.
    pub fn draw_tokens(&self, options: &SampleOptions) -> Result<Draws<Tokens>> {
        let (mut accepted, mut counts) = layout::sample(self.generator(), &self.learned, options)?;
        let mut rejects = accepted.split_off(accepted.len() - counts.let_through);
        // The sampler does not judge the draws of a model that cannot rank them.
        if !options.raw && !self.generator.ranks() {
            rejects.extend(accepted.extract_if(.., |tokens| !self.is_sound(tokens)));
            counts.unsound += rejects.len();
        }
        Ok(Draws { accepted, rejects, counts })
    }

    /// In the materials of its parts, or in the blocks of the drawing that they start from.
    pub fn draw(&self, options: &SampleOptions) -> Result<Draws> {
        // A model that has never met glass is shown the drawing without it.
        let mut shown = options.clone();
        shown.start.iter_mut().filter(|_| !self.knows_glass).for_each(remove_glass);
        let Draws { accepted, rejects, counts } = self.draw_tokens(&shown)?;
        let build = |tokens: &Tokens| match options.start.as_ref().zip(shown.start.as_ref()) {
            Some((start, _)) if self.knows_glass => {
                Drawing::new(start.build.clone()).redrawn(&with_glass_of(&start.build, tokens))
            }
            Some((start, bare)) => reglazed(&Drawing::new(bare.build.clone()).redrawn(tokens), &start.build),
            None => self.built(tokens),
        };
        let [accepted, rejects] = [accepted, rejects].map(|parts| parts.par_iter().map(build).collect());
        Ok(Draws { accepted, rejects, counts })
    }

    /// As [`Self::draw`], but it fails unless at least one part is accepted.
    pub fn sample(&self, options: &SampleOptions) -> Result<Draws> {
        self.unless_empty(self.draw(options)?, options)
    }

    pub(crate) fn unless_empty(&self, draws: Draws, options: &SampleOptions) -> Result<Draws> {
        if !draws.accepted.is_empty() {
            return Ok(draws);
        }
        let DrawCounts { drawn, unsound, repeats, copies, .. } = draws.counts;
        let remedy = match options.start {
            Some(_) => "keeping less of the drawing",
            None if unsound > repeats + copies => "a size that the training parts have, or a model trained for longer",
            None => "a higher temperature, another size, or more parts to train on",
        };
        let counts = format!("of {drawn} draws, {unsound} were unsound and {} not new", repeats + copies);
        let model = if self.id == STARTER { "the starter model".into() } else { format!("run {}", self.id) };
        Err(Error::OnlyRejects { model, counts, remedy }.into())
    }

    /// Why it is no fit default, if a trial with a fixed seed shows that it draws too little that is sound and new.
    pub fn shortcoming(&self) -> Option<&str> {
        let trial = || match self.draw_tokens(&SampleOptions { count: TRIAL_COUNT, ..SampleOptions::default() }) {
            Err(fault) => Some(fault.to_string()),
            Ok(Draws { accepted, counts, .. }) => {
                let sound = 1.0 - counts.unsound as f32 / counts.drawn as f32;
                if sound < LEAST_SOUND_SHARE || accepted.is_empty() && counts.copies == 0 {
                    let share = if accepted.is_empty() { "none".into() } else { format!("only {}", percent(sound)) };
                    Some(format!("{share} of its trial draws were sound. Train for more steps"))
                } else {
                    accepted.is_empty().then(|| "it only copies its training parts. Train on more of them".into())
                }
            }
        };
        // Windows are made from its hosts where it cannot draw them whole.
        self.shortcoming.get_or_init(|| self.hosts().next().is_none().then(trial).flatten()).as_deref()
    }

    /// `None` only if the run has lost its copy of its parts.
    pub fn nearest(&self, sample: &Build) -> Option<Neighbour> {
        let (entry, likeness) = self.nearest_entry(&tokenise(sample))?;
        Some(Neighbour { id: entry.id.clone(), build: entry.window.build.clone(), likeness })
    }

    fn nearest_entry(&self, sample: &Tokens) -> Option<(&Entry, f32)> {
        let pattern = |entry: &Entry| FacePattern::of(&entry.window.tokens());
        let patterns = self.patterns.get_or_init(|| train_split(&self.parts).map(pattern).collect());
        let (place, likeness) = FacePattern::of(sample).nearest(patterns)?;
        Some((train_split(&self.parts).nth(place)?, likeness))
    }

    /// By the rules that `eval` uses. A solid part, such as a buttress, need only be one piece.
    fn is_sound(&self, tokens: &Tokens) -> bool {
        let Anatomy { width, lights, .. } = Anatomy::measure(tokens);
        let found = flaws(tokens, width, lights);
        let solid_parts = self.learned().iter().filter(|part| part.anatomy.lights == 0).count();
        if 2 * solid_parts > self.learned().len() {
            return !found.contains(&Flaw::Pieces);
        }
        lights > 0 && !found.iter().any(|flaw| Flaw::GRAVE.contains(flaw))
    }
}

/// `drawn` with the glass of `original` wherever it has left air in the place of that.
fn with_glass_of(original: &Build, drawn: &Tokens) -> Tokens {
    let old = tokenise(original);
    Grid::from_fn(
        drawn.size(),
        |pos| if drawn[pos] == Token::Air && old[pos].is_glass() { old[pos] } else { drawn[pos] },
    )
}

/// A layer of glazing goes too, and its locks with it.
fn remove_glass(start: &mut Inpainting) {
    let dropped = glazing_layer(&tokenise(&start.build));
    start.build = unglazed(&start.build);
    if let (Keep::Cells(locks), Some(dropped)) = (&mut start.keep, dropped) {
        *locks = Grid::from_fn(start.build.size(), |[x, y, z]| locks[[x, y, z + usize::from(z >= dropped)]]);
    }
}
