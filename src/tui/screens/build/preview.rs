//! What the Build screen draws, made ready off its thread.

use std::sync::Arc;

use lancet_app::Result;
use lancet_app::commands::build::{GeneratedBuilding, KnownTracery};
use lancet_app::window_model::ModelLibrary;
use lancet_blocks::Build;
use lancet_building::massing::Solid;
use lancet_parts::workspace::Workspace;
use lancet_render::Silhouette;

use super::Order;

/// A building before the window model has drawn its tracery, which takes most of the time.
pub struct Draft {
    build: Build,
    silhouette: Silhouette,
}

pub struct Preview {
    pub generated: Arc<GeneratedBuilding>,
    silhouette: Silhouette,
    pub overlay: Option<Overlay>,
}

/// A plan over the 3-D model that it was measured from.
pub struct Overlay {
    build: Build,
    silhouette: Silhouette,
    /// The intersection over the union of the two.
    pub overlap: f32,
}

/// What the screen has a picture of.
#[derive(Clone)]
pub enum Shown {
    Draft(Arc<Draft>),
    Building(Arc<Preview>),
    /// The building, if it has no model.
    Overlay(Arc<Preview>),
}

impl Draft {
    pub fn of(order: &Order, workspace: &Workspace, known: KnownTracery) -> Result<Self> {
        let build = order.request.draft(workspace, order.seed, known)?.build;
        Ok(Self { silhouette: Silhouette::of(&build), build })
    }
}

impl Preview {
    pub fn of(order: &Order, workspace: &Workspace, models: &ModelLibrary) -> Result<Self> {
        let generated = order.request.run(workspace, models, order.seed, &|_| {})?;
        let mut overlay = None;
        if let Some(survey) = order.model.as_ref().map_or(Ok(None), |model| model.survey(&|_| {}))? {
            let solid = Solid::of(&generated.source.plan, &generated.source.styles)?;
            let build = survey.recovered.overlay(&solid);
            let overlap = survey.recovered.overlap(&solid);
            overlay = Some(Overlay { silhouette: Silhouette::of(&build), build, overlap });
        }
        Ok(Self { silhouette: Silhouette::of(&generated.building.build), generated: generated.into(), overlay })
    }
}

impl Shown {
    pub fn blocks(&self) -> (&Build, &Silhouette) {
        match self {
            Self::Draft(draft) => (&draft.build, &draft.silhouette),
            Self::Overlay(preview) if let Some(overlay) = &preview.overlay => (&overlay.build, &overlay.silhouette),
            Self::Building(preview) | Self::Overlay(preview) => {
                (&preview.generated.building.build, &preview.silhouette)
            }
        }
    }
}

/// By identity, as each is made once.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.blocks().0, other.blocks().0)
    }
}
