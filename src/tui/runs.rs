//! The Runs screen: every run, and the progress, curves and picture of one.

use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Span, Text};
use ratatui::widgets::{LineGauge, Row, Table, TableState};

use super::canvas::Canvas;
use super::colours::{ACCENT, CHOSEN, FAULT, QUIET};
use super::keys::Move;
use super::{Colours, chrome, curves};
use crate::error::Result;
use crate::guide::Download;
use crate::run::{Job, Progress, Run, State};
use crate::text::printable;
use crate::workspace::Workspace;

const REFRESH_EVERY: Duration = Duration::from_millis(300);
const LIST_ROWS: usize = 5;

pub struct Watched {
    pub run: Run,
    pub progress: Progress,
    /// The run's picture, and which of its pictures that is.
    canvas: Option<(usize, Canvas)>,
}

#[derive(Default)]
pub struct Runs {
    watched: Vec<Watched>,
    cursor: usize,
    /// Whether the cursor should jump to the next new run, which was started from here.
    pub is_expecting: bool,
    refreshed: Option<Instant>,
}

impl Runs {
    pub fn chosen(&self) -> Option<&Watched> {
        self.watched.get(self.cursor)
    }

    /// The chosen run if it can be sampled, or else the newest that can.
    pub fn model(&self) -> Option<&Run> {
        let is_model = |watched: &&Watched| {
            matches!(watched.run.settings.job, Job::Train(_)) && watched.progress.state == State::Finished
        };
        self.chosen().into_iter().chain(&self.watched).find(is_model).map(|watched| &watched.run)
    }

    pub fn running(&self) -> usize {
        self.watched.iter().filter(|watched| watched.progress.state == State::Running).count()
    }

    pub fn go(&mut self, step: Move) {
        self.cursor = step.from(self.cursor, self.watched.len(), [1, LIST_ROWS]);
    }

    pub fn is_due(&self) -> bool {
        self.refreshed.is_none_or(|time| time.elapsed() > REFRESH_EVERY)
    }

    /// Reads what the runs have done since the last call. Returns the faults of those it cannot read.
    pub fn refresh(&mut self, workspace: &Workspace) -> Result<Vec<String>> {
        self.refreshed = Some(Instant::now());
        let (runs, mut faults) = Run::all(workspace)?;
        let mut wanted = self.chosen().map(|watched| watched.run.id.clone());
        let mut before = std::mem::take(&mut self.watched);
        for run in runs {
            let known = before.iter().position(|watched| watched.run.id == run.id).map(|index| before.remove(index));
            if known.is_none() && std::mem::take(&mut self.is_expecting) {
                wanted = Some(run.id.clone());
            }
            let mut watched = known.unwrap_or(Watched { run, progress: Progress::default(), canvas: None });
            faults.extend(watched.progress.refresh(&watched.run).err());
            self.watched.push(watched);
        }
        self.cursor = self.watched.iter().position(|watched| Some(&watched.run.id) == wanted.as_ref()).unwrap_or(0);
        Ok(faults.iter().map(ToString::to_string).collect())
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        if self.watched.is_empty() {
            let inside = chrome::panel(frame, area, "", "");
            return chrome::invitation(
                frame,
                inside,
                "No runs yet. Press t to train a window model, or d to dream a build.",
            );
        }
        let rows = self.watched.len().min(LIST_ROWS).min(usize::from(area.height / 7).max(1)) as u16;
        let [list, detail] = Layout::vertical([Constraint::Length(rows + 2), Constraint::Fill(1)]).areas(area);
        let list = chrome::panel(
            frame,
            list,
            chrome::title("Runs"),
            &format!("{} of {}", self.cursor + 1, self.watched.len()),
        );
        let widths = [15, 5, 8, 13].map(Constraint::Length).into_iter().chain([Constraint::Fill(1)]);
        let table =
            Table::new(self.watched.iter().map(Watched::row), widths).column_spacing(2).row_highlight_style(CHOSEN);
        frame.render_stateful_widget(
            table,
            list.inner(Margin::new(1, 0)),
            &mut TableState::new().with_selected(self.cursor),
        );
        self.watched[self.cursor].draw(frame, detail, colours);
    }
}

impl Watched {
    fn row(&self) -> Row<'static> {
        let (settings, state) = (&self.run.settings, self.progress.state);
        let style = match state {
            State::Running => ACCENT,
            State::Finished => Style::new().green(),
            State::Stopped => Style::new().yellow(),
            State::Killed | State::Failed => FAULT,
        };
        Row::new([
            Span::raw(settings.created.to_zoned(jiff::tz::TimeZone::system()).strftime("%e %b %H:%M:%S").to_string()),
            Span::raw(settings.job.name()),
            Span::styled(state.name(), style),
            Span::raw(format!("{}/{}", self.progress.step, settings.job.steps())),
            Span::raw(printable(&settings.job.subject())),
        ])
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        let picture_width = Constraint::Length((2 * area.height).saturating_sub(2).min(area.width * 9 / 20));
        let [left, right] = Layout::horizontal([Constraint::Fill(1), picture_width]).areas(area);
        let inside = chrome::panel(frame, left, chrome::title(&self.run.id), "").inner(Margin::new(1, 0));
        let notes: Vec<_> = self.progress.notes.iter().flat_map(|note| chrome::wrapped(note, inside.width)).collect();
        let parts = [Constraint::Length(1), Constraint::Length(notes.len() as u16 + 1), Constraint::Fill(1)];
        let [gauge, summary, charts] = Layout::vertical(parts).areas(inside);
        frame.render_widget(self.gauge(), gauge);
        let style = if self.progress.state == State::Failed { FAULT } else { Style::new() };
        frame.render_widget(Text::from_iter(notes).style(style), summary);
        curves::draw(frame, charts, &self.progress.curves);

        let subject = match &self.run.settings.job {
            Job::Train(_) => "Motifs",
            Job::Dream(dreaming) => &dreaming.prompt,
        };
        let inside = chrome::panel(frame, right, chrome::title(subject), "");
        if let Some(canvas) = self.canvas() {
            canvas.draw(inside, colours, frame.buffer_mut());
        }
    }

    fn gauge(&self) -> LineGauge<'static> {
        let (progress, steps) = (&self.progress, self.run.settings.job.steps());
        let share = |done: f64, total: f64| (done / total.max(1.0)).min(1.0);
        let (label, ratio) = match (&progress.download, &progress.device) {
            (Some(Download { file, done, total }), _) if done < total => {
                (format!("downloading {file}, {} MB", total / 1_000_000), share(*done as f64, *total as f64))
            }
            (None, Some(device)) => {
                let left = progress
                    .seconds_left(steps)
                    .map(|left| format!(", {}:{:02} left", left as u32 / 60, left as u32 % 60));
                let label = format!("{} on {device}{}", progress.state.name(), left.unwrap_or_default());
                (label, share(progress.step as f64, steps as f64))
            }
            _ if progress.state == State::Running => ("loading".into(), 0.0),
            _ => (progress.state.name().into(), 0.0),
        };
        LineGauge::default()
            .label(printable(&label))
            .ratio(ratio)
            .filled_symbol("━")
            .filled_style(ACCENT)
            .unfilled_style(QUIET)
    }

    /// A picture that cannot be read leaves the last one on show.
    fn canvas(&mut self) -> Option<&Canvas> {
        let newest = self.progress.pictures;
        if self.canvas.as_ref().is_none_or(|(shown, _)| *shown != newest)
            && let Ok(image) = image::open(self.run.picture())
        {
            self.canvas = Some((newest, Canvas::of_image(&image.into_rgb8())));
        }
        self.canvas.as_ref().map(|(_, canvas)| canvas)
    }
}
