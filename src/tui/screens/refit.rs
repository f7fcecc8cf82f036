//! Stepping through a build's windows, each beside its new design.

use std::path::PathBuf;
use std::sync::Arc;

use lancet_app::commands::refit::Refit;
use lancet_blocks::{Build, Direction, Region};
use lancet_building::refit::NewWindow;
use lancet_render::{Camera, Scene, Silhouette, Textures};
use lancet_support::files;
use lancet_support::text::count;
use ratatui::layout::{Constraint, Layout, Rect};

use super::viewpoint::Viewpoint;
use crate::tui::deferred::Deferred;
use crate::tui::keys::Action;
use crate::tui::paint::{Bitmap, Picture};
use crate::tui::view::View;

/// How much of the wall round a window is shown with it.
const MARGIN: usize = 3;
/// Nearly square to the wall.
const USUAL_VIEWPOINT: Viewpoint = Viewpoint { azimuth: 15, elevation: 5, zoom: 0 };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// It is new, and a reroll of its repeats changes it too.
    Open,
    Kept,
    /// The old window stays.
    Refused,
}

/// All that the two pictures depend on.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    place: usize,
    revision: u64,
    is_whole: bool,
    viewpoint: Viewpoint,
    pixels: [u32; 2],
}

pub struct RefitScreen {
    pub refit: Arc<Refit>,
    pub source: PathBuf,
    windows: Vec<(NewWindow, Verdict)>,
    cursor: usize,
    /// That of the last draw.
    seed: u64,
    /// Counts the user's changes.
    revision: u64,
    saved_revision: u64,
    is_whole: bool,
    viewpoint: Viewpoint,
    pictures: Deferred<Shot, [Arc<Bitmap>; 2]>,
}

impl RefitScreen {
    /// `windows` has one for each opening, and there is at least one.
    pub fn new(source: PathBuf, refit: Refit, windows: Vec<NewWindow>, seed: u64) -> Self {
        Self {
            refit: refit.into(),
            source,
            windows: windows.into_iter().map(|window| (window, Verdict::Open)).collect(),
            cursor: 0,
            seed,
            revision: 0,
            saved_revision: 0,
            is_whole: false,
            viewpoint: USUAL_VIEWPOINT,
            pictures: Deferred::default(),
        }
    }

    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::Switch(way) => self.cursor = way.round(self.cursor, self.windows.len()),
            Action::Mark => self.judge(Verdict::Kept),
            Action::Discard => self.judge(Verdict::Refused),
            Action::Compare => self.is_whole = !self.is_whole,
            Action::Adjust(way) => self.viewpoint.zoom(way),
            Action::Go(step) => self.viewpoint = self.viewpoint.after(step).unwrap_or(USUAL_VIEWPOINT),
            _ => return false,
        }
        true
    }

    pub fn turn(&mut self, degrees: [i32; 2]) {
        self.viewpoint.turn(degrees);
    }

    /// It moves on to the next window. The same verdict again takes it back.
    fn judge(&mut self, verdict: Verdict) {
        let own = &mut self.windows[self.cursor].1;
        if std::mem::replace(own, verdict) == verdict {
            *own = Verdict::Open;
        } else {
            self.cursor = (self.cursor + 1).min(self.windows.len() - 1);
        }
        self.revision += 1;
    }

    /// This window and those of its repeats that are still open, with a seed that has not been used.
    pub fn reroll(&self) -> (Vec<usize>, u64) {
        let group = |place: usize| self.refit.openings()[place].group;
        let is_repeat = |place: usize| group(place) == group(self.cursor) && self.windows[place].1 == Verdict::Open;
        (
            (0..self.windows.len()).filter(|&place| place == self.cursor || is_repeat(place)).collect(),
            self.seed.wrapping_add(1),
        )
    }

    /// The outcome of [`Self::reroll`].
    pub fn take_in(&mut self, windows: Vec<(usize, NewWindow)>) {
        windows.into_iter().for_each(|(place, window)| self.windows[place] = (window, Verdict::Open));
        self.seed = self.seed.wrapping_add(1);
        self.revision += 1;
    }

    /// One for each opening. It is empty where the old window stays.
    pub fn chosen(&self) -> Vec<NewWindow> {
        let chosen = |(window, verdict): &(NewWindow, Verdict)| match verdict {
            Verdict::Refused => NewWindow::default(),
            Verdict::Open | Verdict::Kept => window.clone(),
        };
        self.windows.iter().map(chosen).collect()
    }

    pub fn is_unsaved(&self) -> bool {
        self.revision != self.saved_revision
    }

    pub fn note_saved(&mut self) {
        self.saved_revision = self.revision;
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let opening = &self.refit.openings()[self.cursor];
        let [width, height] = opening.size();
        let alike = self.refit.openings().iter().filter(|other| other.group == opening.group).count();
        let before = format!("{}: window {} of {}", files::name(&self.source), self.cursor + 1, self.windows.len());
        let after = match &self.windows[self.cursor] {
            (window, _) if window.changes.is_empty() => "No other tracery fits",
            (_, Verdict::Open) => "New",
            (_, Verdict::Kept) => "New, and kept",
            (_, Verdict::Refused) => "Not used: the old window stays",
        };
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let place = format!("{width}×{height}, {}, at {}", opening.facing().name(), self.refit.bounds(opening.region));
        let [kept, refused] = [Verdict::Kept, Verdict::Refused]
            .map(|verdict| self.windows.iter().filter(|(_, own)| *own == verdict).count());
        let tally = format!("{} · {kept} kept, {refused} left old", count(alike - 1, "repeat"));
        let panels = [view.panel(left, &before, &place), view.panel(right, after, &tally)];
        panels.into_iter().for_each(|panel| view.ground(panel));

        let &mut Self { cursor, revision, is_whole, viewpoint, .. } = self;
        let shot = Shot { place: cursor, revision, is_whole, viewpoint, pixels: view.painter.pixels(panels[0]) };
        let mut pictures = std::mem::take(&mut self.pictures);
        pictures.get(view.workers, shot, || {
            let refit = self.refit.clone();
            let windows = if is_whole { self.chosen() } else { vec![self.windows[cursor].0.clone()] };
            move || shot.take(&refit, &windows)
        });
        for (bitmap, panel) in pictures.latest().into_iter().flat_map(|(_, bitmaps)| bitmaps).zip(panels) {
            view.painter.paint(view.frame.buffer_mut(), &Picture::Bitmap(bitmap.clone()), panel, panel);
        }
        self.pictures = pictures;
    }
}

impl Shot {
    /// Before and after, from one camera on the window's side of the building.
    fn take(self, refit: &Refit, windows: &[NewWindow]) -> [Arc<Bitmap>; 2] {
        let opening = &refit.openings()[self.place];
        let size = refit.build.size();
        let whole = Region { min: [0; 3], max: size.map(|extent| extent - 1) };
        let region = if self.is_whole { whole } else { opening.region.grown(MARGIN, size) };
        let changes = windows.iter().flat_map(|window| &window.changes);
        let builds: [Build; 2] = [refit.build.cut(region), refit.build.with(changes).cut(region)];
        let azimuth = self.viewpoint.azimuth + 90 * opening.facing().turns_to(Direction::South) as i32;
        let camera = Viewpoint { azimuth, ..self.viewpoint }.camera(region.size());
        let fitted = Silhouette::of(&builds[1]).fit(camera, self.pixels);
        let camera = fitted.with_field_of_view(Camera::FIELD_OF_VIEW * self.viewpoint.scale());
        builds.map(|build| Bitmap::solid(Scene::new(&build, &Textures::Generated).sketch(&camera, self.pixels)))
    }
}
