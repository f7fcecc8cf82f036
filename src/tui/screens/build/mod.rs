//! A whole building in 3-D, which is built again as its choices change.

mod choices;
mod preview;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use lancet_app::commands::build::{GenerateRequest, GeneratedBuilding, SourceRequest};
use lancet_app::window_model::ModelLibrary;
use lancet_building::search::BUILDING_SEED;
use lancet_parts::workspace::Workspace;
use lancet_support::files;

pub use self::choices::Choices;
use self::preview::{Draft, Preview, Shown};
use super::viewpoint::Viewpoint;
use crate::tui::deferred::Deferred;
use crate::tui::keys::{Action, BuildChoice};
use crate::tui::paint::Bitmap;

/// From the south-west, where most buildings have their front and their door.
const USUAL_VIEWPOINT: Viewpoint = Viewpoint { azimuth: 330, elevation: 25, ..Viewpoint::USUAL };

/// All that a building is made from. The same order gives the same building.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub request: GenerateRequest,
    pub seed: u64,
    /// When the source's file was last changed, so that a plan is built again once it has been edited.
    modified: Option<std::time::SystemTime>,
    /// How many times the user has asked for it afresh.
    reloads: usize,
    /// The 3-D model that its plan can be shown over.
    model: Option<SourceRequest>,
}

pub struct BuildScreen {
    choices: Choices,
    reloads: usize,
    /// The last that was opened.
    model: Option<SourceRequest>,
    is_over_model: bool,
    viewpoint: Viewpoint,
    /// `None` if it failed: the preview then says why.
    draft: Deferred<Order, Option<Arc<Draft>>>,
    preview: Deferred<Order, Result<Arc<Preview>, lancet_app::Error>>,
    sketch: Deferred<(Shown, Viewpoint, [u32; 2]), Arc<Bitmap>>,
}

impl BuildScreen {
    pub fn new(seed: u64) -> Self {
        Self {
            choices: Choices::new(seed),
            reloads: 0,
            model: None,
            is_over_model: false,
            viewpoint: USUAL_VIEWPOINT,
            draft: Deferred::default(),
            preview: Deferred::default(),
            sketch: Deferred::default(),
        }
    }

    /// A plan, a schematic with a blocked-out shape, or a 3-D model.
    pub fn open(&mut self, source: SourceRequest) {
        if source.is_model() {
            self.model = Some(source.clone());
            self.is_over_model = true;
        }
        self.choices.open(source);
    }

    /// The plans that a search ended with. It shows the first, as the search built it.
    pub fn open_found(&mut self, plans: Vec<PathBuf>) {
        self.choices = Choices::of_plans(plans.into_iter().map(SourceRequest::new).collect(), BUILDING_SEED);
    }

    /// Its file may have changed under the same name.
    pub fn choose_style(&mut self, name: &str) {
        self.choices.choose_style(name);
        self.reloads += 1;
    }

    /// A finished building, whose style is learned.
    pub fn build_like(&mut self, example: PathBuf) {
        self.choices.build_like(example);
    }

    pub fn act(&mut self, action: Action, workspace: &Workspace) -> bool {
        match action {
            Action::Change(choice, way) => {
                self.choices.change(choice, way, workspace);
                // Of all the choices, only the roof shows in a bare plan.
                self.is_over_model &= choice == BuildChoice::Roof;
            }
            Action::Part(place) => self.choices.switch_part(place),
            Action::Reset => self.choices.reset(),
            Action::Compare => self.is_over_model ^= true,
            Action::Reload => self.reloads += 1,
            Action::Adjust(way) => self.viewpoint.zoom(way),
            Action::Go(step) => self.viewpoint = self.viewpoint.after(step).unwrap_or(USUAL_VIEWPOINT),
            _ => return false,
        }
        true
    }

    /// By degrees round the building, and over it.
    pub fn turn(&mut self, degrees: [i32; 2]) {
        self.viewpoint.turn(degrees);
    }

    pub fn order(&self) -> Order {
        let request = self.choices.request();
        let file = request.source.source.metadata().ok().filter(|_| request.source.template().is_none());
        // A plan that was saved under its model's name is still shown over that.
        let source = &request.source;
        let is_its_own = |model: &SourceRequest| {
            (source.is_model() || source.is_plan()) && files::stem(&model.source) == files::stem(&source.source)
        };
        Order {
            model: self.model.clone().filter(is_its_own),
            seed: self.choices.seed,
            modified: file.and_then(|file| file.modified().ok()),
            reloads: self.reloads,
            request,
        }
    }

    /// Work that gives the building that is chosen now, even if the picture has yet to catch up.
    pub fn building(
        &self,
        models: &ModelLibrary,
    ) -> impl FnOnce(&Workspace) -> lancet_app::Result<Arc<GeneratedBuilding>> + Send + use<> {
        let order = self.order();
        let ready = self.preview.ready(&order).and_then(|preview| Some(preview.as_ref().ok()?.generated.clone()));
        let models = models.clone();
        move |workspace| {
            ready.map_or_else(|| Ok(order.request.run(workspace, &models, order.seed, &|_| {})?.into()), Ok)
        }
    }
}
