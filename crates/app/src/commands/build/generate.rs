//! Generating a building: the one path from a request to blocks, for both front ends.

use lancet_blocks::schematic::GENERATOR;
use lancet_blocks::{Point, Structure};
use lancet_building::{Building, Options, TracerySource, generate};
use lancet_mesh::OnProgress;
use lancet_parts::dataset::joint_credit;
use lancet_parts::workspace::Workspace;

use super::known_tracery::{KnownTracery, Recording};
use super::like::LikeRequest;
use super::source::{Source, SourceRequest};
use crate::commands::styles::check_not_withdrawn;
use crate::error::Result;
use crate::window_model::{ModelChoice, ModelLibrary, ModelTracery, ModelUsed};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct GenerateRequest {
    #[command(flatten)]
    pub source: SourceRequest,
    #[command(flatten)]
    pub like: LikeRequest,
    /// In a learned style, have the window model draw new tracery for the tall windows [default: copy them whole]
    #[arg(long)]
    pub vary_windows: bool,
    /// The training run that draws the tracery, or `starter` [default: your newest window model, or else the starter]
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
}

pub struct GeneratedBuilding {
    pub source: Source,
    pub building: Building,
    pub known_tracery: KnownTracery,
    /// The window model, and what it drew.
    tracery: ModelTracery,
}

impl GenerateRequest {
    pub fn run(
        &self,
        workspace: &Workspace,
        models: &ModelLibrary,
        seed: u64,
        progress: OnProgress,
    ) -> Result<GeneratedBuilding> {
        let choice = ModelChoice::for_tracery(self.run.as_deref());
        let mut tracery = ModelTracery::new(models.choose(workspace, &choice)?);
        let mut known_tracery = KnownTracery::default();
        let mut recording = Recording { source: &mut tracery, known: &mut known_tracery };
        let (source, building) = self.generate(workspace, seed, &mut recording, progress)?;
        Ok(GeneratedBuilding { source, building, known_tracery, tracery })
    }

    /// The same building, but that windows which are not `known` have their tracery by rule. It needs no model.
    pub fn draft(&self, workspace: &Workspace, seed: u64, mut known: KnownTracery) -> Result<Building> {
        Ok(self.generate(workspace, seed, &mut known, &|_| {})?.1)
    }

    fn generate(
        &self,
        workspace: &Workspace,
        seed: u64,
        tracery: &mut dyn TracerySource,
        progress: OnProgress,
    ) -> Result<(Source, Building)> {
        let mut source = self.source.resolve(workspace, seed, progress)?;
        self.like.apply(&mut source)?;
        let options =
            Options { seed, version: source.version, varies_windows: self.vary_windows, ..Options::default() };
        let building = generate(&source.plan, &source.styles, &options, tracery)?;
        check_not_withdrawn(workspace, building.builders.iter().map(String::as_str))?;
        Ok((source, building))
    }
}

impl GeneratedBuilding {
    pub fn model(&self) -> &ModelUsed {
        self.tracery.model()
    }

    /// How many of the windows have tracery that the model drew.
    pub fn windows_drawn(&self) -> usize {
        self.tracery.windows_drawn()
    }

    /// What is to be pasted, with its credit, and where the source's minimum corner lies in that.
    ///
    /// Its windows now reach the user, so they are recorded as the model's samples.
    pub fn deliver(&self, workspace: &Workspace) -> Result<(Structure, Point)> {
        // The workbench may have held it since before a withdrawal.
        check_not_withdrawn(workspace, self.building.builders.iter().map(String::as_str))?;
        self.tracery.record(workspace)?;
        let teachers = Vec::from_iter(self.building.builders.iter().cloned().chain(self.tracery.builders()));
        let credits = [GENERATOR].into_iter().chain(self.source.author()).chain(teachers.iter().map(String::as_str));
        let (structure, origin) = self.source.overlay(&self.building.build, self.building.origin)?;
        let structure = self.source.anchor(structure.by(joint_credit(credits).as_deref()), origin);
        Ok((structure, self.source.offset(origin)))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.model().warnings().chain([self.source.warnings(), &self.building.warnings].concat()).collect()
    }
}
