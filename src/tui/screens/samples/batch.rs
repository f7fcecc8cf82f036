//! The samples on the screen, and the request that a batch of them comes from.

use lancet_app::Result;
use lancet_app::commands::sample::{self, DrawRequest, SampleBatch};
use lancet_app::window_model::{ModelLibrary, Neighbour};
use lancet_blocks::Build;
use lancet_blocks::schematic::GENERATOR;
use lancet_parts::dataset::{NamedBuild, builders_in, joint_credit};
use lancet_parts::workspace::Workspace;
use lancet_parts::{Anatomy, tokenise};
use lancet_support::text::{dimensions, percent};

pub struct ShownSample {
    pub build: Build,
    /// What its file is named for.
    name: String,
    pub kind: String,
    author: Option<String>,
    pub(super) nearest: Option<Neighbour>,
    /// The run, the seed and the number that would make it again.
    source: [String; 3],
    pub(super) is_kept: bool,
    pub(super) is_saved: bool,
}

impl ShownSample {
    /// Those of `batch`, numbered from 1.
    pub(super) fn all_of(SampleBatch { model, seed, samples, .. }: SampleBatch) -> Vec<Self> {
        let shown = |(number, sample::Sample { part, nearest }): (usize, _)| Self {
            build: part.build,
            name: part.name,
            kind: model.kind.clone(),
            author: part.author,
            nearest,
            source: [model.run.clone(), seed.to_string(), number.to_string()],
            is_kept: false,
            is_saved: false,
        };
        (1..).zip(samples).map(shown).collect()
    }

    /// Those whose blocks it holds, because it started from their window.
    pub fn builder(&self) -> Option<String> {
        joint_credit(builders_in(self.author.as_deref()?).iter().filter(|name| *name != GENERATOR))
    }

    pub fn named_build(&self) -> NamedBuild {
        NamedBuild::part(self.name.clone(), self.build.clone(), self.author.clone())
    }

    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let [run, seed, number] = self.source.clone();
        let anatomy = Anatomy::measure(&tokenise(&self.build));
        let size = format!("{}, {} wide with {} lights", dimensions(self.build.size()), anatomy.width, anatomy.lights);
        let nearest = self.nearest.as_ref().map(|near| ("nearest", format!("{}: {}", near.id, likeness(near))));
        nearest
            .into_iter()
            .chain([("size", size), ("seed", format!("{seed}, number {number}")), ("run", run)])
            .collect()
    }
}

pub(super) fn likeness(near: &Neighbour) -> String {
    if near.likeness == 1.0 { "COPY".into() } else { percent(near.likeness.min(0.99)) }
}

#[derive(Clone)]
pub struct BatchRequest {
    pub draw: DrawRequest,
    pub seed: u64,
}

impl BatchRequest {
    /// With the defaults of `lancet sample --nearest`.
    pub fn new(seed: u64) -> Self {
        Self { draw: DrawRequest { nearest: true, ..DrawRequest::default() }, seed }
    }

    /// The same count, materials and seed, with all else left to the model.
    pub fn reset(&self) -> Self {
        let DrawRequest { count, materials, .. } = self.draw.clone();
        Self { draw: DrawRequest { count, materials, ..Self::new(self.seed).draw }, seed: self.seed }
    }

    pub fn is_variation(&self) -> bool {
        self.draw.start.in_memory.is_some()
    }

    pub fn run(self, workspace: &Workspace, models: &ModelLibrary) -> Result<Batch> {
        Ok(Batch { drawn: self.draw.run(workspace, models, self.seed)?, request: self })
    }
}

pub struct Batch {
    pub request: BatchRequest,
    pub(super) drawn: SampleBatch,
}

impl Batch {
    /// For the status line.
    pub fn summary(&self) -> String {
        let warnings = self.drawn.model.warnings().chain(self.drawn.shortfall());
        Vec::from_iter([self.drawn.verdict()].into_iter().chain(warnings)).join("; ")
    }
}
