//! One module for each screen. A screen draws itself, and takes the actions that change nothing but itself.

mod analysis;
mod box_editor;
mod build;
mod curves;
mod editor;
mod model;
mod queue;
mod refit;
mod runs;
mod samples;
mod viewer;
mod viewpoint;
mod window_details;
mod windows;

pub use analysis::AnalysisScreen;
pub use box_editor::BoxEditor;
pub use build::{BuildScreen, Order};
pub use editor::{DrawingSource, Editor};
pub use model::ModelScreen;
pub use queue::Queue;
pub use refit::RefitScreen;
pub use runs::RunsScreen;
pub use samples::{Batch, BatchRequest, Samples, ShownSample};
pub use viewer::{Subject, Viewer, sketch};
pub use windows::{Shown, Windows};

use ratatui::layout::Rect;

use super::keys::{Action, Screen};
use super::view::View;

/// A screen that is open over a tab.
pub enum Mode {
    Viewer(Viewer),
    Queue(Queue),
    Nudge(Box<BoxEditor>),
    Editor(Editor),
    Learn(AnalysisScreen),
    Refit(Box<RefitScreen>),
}

impl Mode {
    pub fn screen(&self) -> Screen {
        match self {
            Self::Viewer(_) => Screen::Viewer,
            Self::Queue(_) => Screen::Queue,
            Self::Nudge(_) => Screen::Nudge,
            Self::Editor(_) => Screen::Editor,
            Self::Learn(_) => Screen::Learn,
            Self::Refit(_) => Screen::Refit,
        }
    }

    /// The editor, if this is one and its drawing has been changed.
    pub fn unsaved(&self) -> Option<&Editor> {
        match self {
            Self::Editor(editor) if editor.is_changed() => Some(editor),
            _ => None,
        }
    }

    /// Says whether it took the action.
    pub fn act(&mut self, action: Action) -> bool {
        match self {
            Self::Viewer(viewer) => viewer.act(action),
            Self::Queue(queue) => queue.act(action),
            Self::Nudge(nudge) => nudge.act(action),
            Self::Editor(editor) => editor.act(action),
            Self::Learn(screen) => screen.act(action),
            Self::Refit(refit) => refit.act(action),
        }
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        match self {
            Self::Viewer(viewer) => viewer.draw(view, area),
            Self::Queue(queue) => queue.draw(view, area),
            Self::Nudge(nudge) => nudge.draw(view, area),
            Self::Editor(editor) => editor.draw(view, area),
            Self::Learn(screen) => screen.draw(view, area),
            Self::Refit(refit) => refit.draw(view, area),
        }
    }
}
