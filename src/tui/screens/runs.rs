//! The Runs screen: every run, and the progress, curves and picture of one.

use std::sync::Arc;

use lancet_app::jobs::Run;
use lancet_app::run::{Product, Progress, RunFolder, State};
use lancet_app::training::Training;
use lancet_app::window_model::ModelChoice;
use lancet_learn::guide::DownloadProgress;
use lancet_parts::dataset::DEFAULT_KIND;
use lancet_support::text::printable;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::LineGauge;

use super::curves::{self, Charts};
use crate::tui::chrome::{self, padded};
use crate::tui::deferred::Deferred;
use crate::tui::keys::Action;
use crate::tui::paint::{ACCENT, Bitmap, CHOSEN, FAULT, GOOD, Picture, QUIET};
use crate::tui::view::View;
use crate::tui::watch::WatchedRun;

const LIST_ROWS: usize = 6;

#[derive(Default)]
pub struct RunsScreen {
    /// Newest first, and `None` until they have been read.
    watched: Option<Vec<Arc<WatchedRun>>>,
    cursor: usize,
    /// The ids of those whose curves are drawn with the chosen one's.
    overlaid: Vec<String>,
    charts: Charts,
    /// The model that the other screens work on: the run that the user has moved to, or else the default of a kind.
    pub model_choice: ModelChoice,
    /// Whether the cursor should jump to the next new run, which was started from here.
    pub is_expecting: bool,
    /// By the run's id and how many pictures it has made.
    picture: Deferred<(String, usize), Option<Arc<Bitmap>>>,
}

impl RunsScreen {
    pub fn is_read(&self) -> bool {
        self.watched.is_some()
    }

    fn all(&self) -> &[Arc<WatchedRun>] {
        self.watched.as_deref().unwrap_or_default()
    }

    pub fn chosen(&self) -> Option<&Arc<WatchedRun>> {
        self.all().get(self.cursor)
    }

    pub fn has_model(&self) -> bool {
        self.all().iter().any(|watched| watched.is_model())
    }

    /// The first run that [`Self::model_choice`] would look at.
    pub fn newest_candidate(&self) -> Option<&Run> {
        let ModelChoice { run: named, kind } = &self.model_choice;
        let kind = kind.as_deref().unwrap_or(DEFAULT_KIND);
        let is_candidate = |run: &&Run| match named {
            Some(id) => run.id == *id,
            None => run.job::<Training>().is_some_and(|job| job.kind.eq_ignore_ascii_case(kind)),
        };
        self.all().iter().filter(|watched| watched.is_model()).map(|watched| &watched.run).find(is_candidate)
    }

    /// The run that the user has moved to if it can start from a drawing of `kind`, or else the default for that.
    pub fn model_choice_for_drawing(&self, kind: &str) -> ModelChoice {
        let suits = |job: &Training| job.kind.eq_ignore_ascii_case(kind) && job.can_inpaint();
        let is_unsuited = self.newest_candidate().is_some_and(|run| !run.job().is_some_and(suits));
        ModelChoice { run: self.model_choice.run.clone().filter(|_| !is_unsuited), kind: None }
    }

    fn choose_model_under_cursor(&mut self) {
        let model = self.chosen().filter(|watched| watched.is_model());
        self.model_choice = model.map(|watched| ModelChoice::of_run(&watched.run.id)).unwrap_or_default();
    }

    /// Such as `1 running, 2 queued`.
    pub fn activity(&self) -> String {
        let count = |name| Some(self.all().iter().filter(|watched| watched.progress.state_name() == name).count());
        let counts =
            ["running", "queued"].map(|name| count(name).filter(|&runs| runs > 0).map(|runs| format!("{runs} {name}")));
        Vec::from_iter(counts.into_iter().flatten()).join(", ")
    }

    /// Returns those that have finished since the last time.
    pub fn take_in(&mut self, runs: Vec<Arc<WatchedRun>>) -> Vec<Arc<WatchedRun>> {
        let before =
            |now: &WatchedRun| self.all().iter().find(|old| old.run.id == now.run.id).map(|old| old.progress.state);
        let has_just_finished = |now: &&Arc<WatchedRun>| {
            self.is_read() && now.progress.state == State::Finished && before(now) != Some(State::Finished)
        };
        let finished = runs.iter().filter(has_just_finished).cloned().collect();
        let fresh = runs.iter().position(|now| self.is_expecting && before(now).is_none());
        let same = self.chosen().and_then(|chosen| runs.iter().position(|now| now.run.id == chosen.run.id));
        self.is_expecting &= fresh.is_none();
        if let Some(job) = fresh.and_then(|place| runs[place].run.job::<Training>()) {
            self.model_choice = ModelChoice::of_kind(&job.kind);
        } else if same.is_none() && self.chosen().is_some() {
            self.model_choice = ModelChoice::default();
        }
        self.cursor = fresh.or(same).unwrap_or(0);
        self.watched = Some(runs);
        finished
    }

    pub fn act(&mut self, action: Action) -> bool {
        if action == Action::Open {
            self.choose_model_under_cursor();
        }
        match (action, self.chosen().cloned()) {
            (Action::Go(step), _) => self.cursor = step.from(self.cursor, self.all().len(), [1, LIST_ROWS]),
            (Action::Choose(place), _) => self.cursor = place.min(self.all().len().saturating_sub(1)),
            (Action::Back, _) => {
                self.overlaid.clear();
                self.charts.alone = None;
            }
            (Action::Mark, Some(chosen)) => match self.overlaid.iter().position(|id| *id == chosen.run.id) {
                Some(place) => drop(self.overlaid.remove(place)),
                None => self.overlaid.push(chosen.run.id.clone()),
            },
            (_, chosen) => return self.charts.act(action, chosen.as_ref().map(|chosen| &chosen.progress)),
        }
        if matches!(action, Action::Go(_) | Action::Choose(_)) {
            self.choose_model_under_cursor();
        }
        true
    }

    /// The chosen run, and then the overlaid ones. Each has the colour of its place here.
    fn plotted(&self) -> Vec<Arc<WatchedRun>> {
        let is_overlaid = |&(place, watched): &(usize, &Arc<WatchedRun>)| {
            place != self.cursor && self.overlaid.contains(&watched.run.id)
        };
        let others = self.all().iter().enumerate().filter(is_overlaid).map(|(_, watched)| watched);
        self.chosen().into_iter().chain(others).take(curves::COLOURS.len()).cloned().collect()
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let plotted = self.plotted();
        let Some(chosen) = plotted.first() else {
            let inside = view.panel(area, "", "");
            return match self.is_read() && !self.is_expecting {
                true => view.invitation(
                    inside,
                    "No runs yet. Press <train> to train a window model, or <dream> to dream a build.",
                ),
                false => view.remark(inside, "One moment…", QUIET),
            };
        };
        let rows = self.all().len().min(LIST_ROWS).min(usize::from(area.height / 7).max(1)) as u16;
        let [list, detail] = Layout::vertical([Constraint::Length(rows + 2), Constraint::Fill(1)]).areas(area);
        self.draw_list(view, list, &plotted);

        let picture_width = (2 * detail.height).saturating_sub(2).min(detail.width * 2 / 5);
        let picture_width = Constraint::Length(if self.charts.alone.is_some() { 0 } else { picture_width });
        let [left, right] = Layout::horizontal([Constraint::Fill(1), picture_width]).areas(detail);
        let inside = padded(view.panel(left, &chosen.run.id, &self.charts.describe()));
        let (notes, style) = notes(view, &chosen.progress);
        let notes = Vec::from_iter(notes.iter().flat_map(|note| chrome::wrapped(note, inside.width)));
        let parts = [Constraint::Length(1), Constraint::Length(notes.len() as u16), Constraint::Fill(1)];
        let [bar, summary, charts] = Layout::vertical(parts).areas(inside);
        view.show(gauge(chosen), bar);
        view.show(Text::from_iter(notes).style(style), summary);
        self.charts.draw(view, charts, &Vec::from_iter(plotted.iter().map(|watched| &watched.progress)));
        self.draw_picture(view, right, chosen);
    }

    fn draw_list(&self, view: &mut View, area: Rect, plotted: &[Arc<WatchedRun>]) {
        let inside = padded(view.panel(area, "Runs", &format!("{} of {}", self.cursor + 1, self.all().len())));
        let first = (self.cursor + 1).saturating_sub(inside.height.into());
        for ((place, watched), row) in self.all().iter().enumerate().skip(first).zip(inside.rows()) {
            let WatchedRun { run: Run { folder: RunFolder { id, .. }, settings }, progress } = &**watched;
            let colour = plotted
                .iter()
                .position(|other| other.run.id == *id)
                .filter(|_| plotted.len() > 1 || self.overlaid.contains(id));
            let style = match progress.state {
                State::Running if !progress.is_queued => ACCENT,
                State::Running | State::Stopped => Style::new(),
                State::Finished => GOOD,
                State::Killed | State::Failed => FAULT,
            };
            let started = settings.created.to_zoned(jiff::tz::TimeZone::system()).strftime("%e %b %H:%M").to_string();
            let steps = format!("{}/{}", progress.step, settings.job.steps());
            let mut cells = [
                Span::raw(format!("{started}  {:5}  ", settings.job.name())),
                Span::styled(format!("{:8}", progress.state_name()), style),
                Span::raw(format!(
                    "  {steps:11}  {} · {}",
                    printable(&settings.job.subject()),
                    printable(&settings.preset)
                )),
            ];
            cells.iter_mut().filter(|_| place == self.cursor).for_each(|cell| cell.style = CHOSEN);
            let letter = colour.map_or("  ".into(), |colour| {
                Span::styled(format!("{} ", curves::letter(colour)), curves::COLOURS[colour].bold())
            });
            view.show(Line::from_iter([letter].into_iter().chain(cells)), row);
            view.clickable(row, Action::Choose(place));
        }
    }

    /// While a run's next picture is read, its last one stays.
    fn draw_picture(&mut self, view: &mut View, area: Rect, WatchedRun { run, progress }: &WatchedRun) {
        let inside = view.panel(
            area,
            &if run.settings.job.product() != Product::Model { run.settings.job.subject() } else { "So far".into() },
            "",
        );
        let path = run.picture();
        let read = move || image::open(path).ok().map(|image| Bitmap::of_image(&image.into_rgb8()));
        self.picture.get(view.workers, (run.id.clone(), progress.pictures), || read);
        if let Some((_, Some(art))) = self.picture.latest().filter(|((id, _), _)| *id == run.id) {
            view.picture(inside, Picture::Bitmap(art.clone()));
            view.clickable(inside, Action::Open);
        }
    }
}

/// How it ended or why it waits, and what can be done about that.
fn notes(view: &View, progress: &Progress) -> (Vec<String>, Style) {
    let advice = |text| vec![view.keys.fill(text)];
    match progress.state {
        State::Running if progress.is_queued => {
            (advice("It waits for the runs before it. <stop> takes it out of the queue."), QUIET)
        }
        State::Running | State::Finished => (progress.notes.clone(), Style::new()),
        State::Stopped => (advice("<resume> goes on from its checkpoint."), QUIET),
        State::Failed => ([progress.notes.clone(), advice("<resume> tries again.")].concat(), FAULT),
        State::Killed => (
            advice(
                "Its process ended without a word: it was killed, or ran out of memory. <resume> goes on from its last checkpoint.",
            ),
            FAULT,
        ),
    }
}

fn gauge(WatchedRun { run, progress }: &WatchedRun) -> LineGauge<'static> {
    let steps = run.settings.job.steps();
    let state = progress.state_name();
    let share = |done: f64, total: f64| (done / total.max(1.0)).min(1.0);
    let (label, ratio) = match (&progress.download, &progress.device) {
        (Some(DownloadProgress { file, done, total }), _) if done < total => {
            (format!("downloading {file}, {} MB", total / 1_000_000), share(*done as f64, *total as f64))
        }
        (None, Some(device)) if !progress.is_queued => {
            let left = progress.seconds_left(steps).map(|left| format!(", {} left", clock(left as u64)));
            (format!("{state} on {device}{}", left.unwrap_or_default()), share(progress.step as f64, steps as f64))
        }
        _ if progress.state == State::Running && !progress.is_queued => ("loading".into(), 0.0),
        _ => (state.into(), share(progress.step as f64, steps as f64)),
    };
    LineGauge::default()
        .label(printable(&label))
        .ratio(ratio)
        .filled_symbol("━")
        .filled_style(ACCENT)
        .unfilled_style(QUIET)
}

fn clock(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
