//! What the Build screen draws, made ready off its thread.

use std::sync::Arc;

use lancet_app::Result;
use lancet_app::commands::build::GeneratedBuilding;
use lancet_app::window_model::ModelLibrary;
use lancet_blocks::Build;
use lancet_building::massing::Solid;
use lancet_parts::workspace::Workspace;
use lancet_render::Silhouette;

use super::Order;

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

    pub fn shown(&self, is_over_model: bool) -> (&Build, &Silhouette) {
        match self.overlay.as_ref().filter(|_| is_over_model) {
            Some(overlay) => (&overlay.build, &overlay.silhouette),
            None => (&self.generated.building.build, &self.silhouette),
        }
    }
}
