//! The Learn screen: a wall, and beside it the plan, the lines and what was understood.

use lancet_building::analysis::AnalysisLine;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span, Text};

use super::drawing::{self, CHOSEN_LINE, DOOR, LINE, ONE_OFF, WINDOW};
use super::{AnalysisScreen, Face};
use crate::tui::chrome::{self, padded, wrapped};
use crate::tui::dialogs::draw_list;
use crate::tui::paint::{Bitmap, Picture, QUIET};
use crate::tui::view::View;

const PANEL_WIDTH: u16 = 34;

impl AnalysisScreen {
    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let cursor = self.cursor;
        let example = self.example().clone();
        self.pictures.get(view.workers, (cursor, self.revision), || {
            let example = example.clone();
            move || [drawing::wall, drawing::plan].map(|draw| Bitmap::solid_on_ground(&draw(&example, cursor)))
        });

        let [left, right] = chrome::beside(area, PANEL_WIDTH);
        let Face { wing, front, .. } = cursor.face;
        let faces = self.faces();
        let number = faces.iter().position(|&face| face == cursor.face).unwrap_or(0) + 1;
        let title = format!("Wall {number} of {}: {} of wing {}", faces.len(), front.name(), wing + 1);
        let inside = view.panel(left, &title, self.advice());
        let [elevation, legend] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(inside);
        let colours =
            [(CHOSEN_LINE, "chosen"), (LINE, "line"), (WINDOW, "window"), (DOOR, "door"), (ONE_OFF, "only once")];
        let keys = colours.map(|(colour, name)| Span::styled(format!(" ■ {name}"), view.on_ground(colour)));
        view.ground(inside);
        view.show(Line::from_iter(keys).centered(), legend);

        let panel = padded(view.panel(right, &example.name, ""));
        let summary = Text::from_iter(wrapped(&example.analysis.summary(), panel.width)).style(QUIET);
        let lines = self.lines();
        let listed = (lines.len() as u16).min(panel.height / 3);
        let parts = [Constraint::Length(summary.height() as u16), Constraint::Length(listed), Constraint::Fill(1)];
        let [top, list, plan] = Layout::vertical(parts).spacing(1).areas(panel);
        view.show(summary, top);
        let chosen = lines.iter().position(|&line| line == cursor.line).unwrap_or(0);
        draw_list(view, list, chosen, lines.len(), |index| self.describe(lines[index]).into());
        if let Some((_, pictures)) = self.pictures.latest() {
            for (bitmap, place) in pictures.iter().zip([elevation, plan]) {
                view.picture(place, Picture::Bitmap(bitmap.clone()));
            }
        }
    }

    fn advice(&self) -> &'static str {
        match self.cursor.line {
            _ if self.is_stuck => "it can go no further",
            AnalysisLine::Plane { .. } => "↑ moves it out, ↓ in",
            AnalysisLine::Pier { .. } => "← → move it",
            _ => "↑ ↓ move it",
        }
    }

    /// With its place in the build.
    fn describe(&self, line: AnalysisLine) -> String {
        let across = if self.cursor.face.front.step()[0] == 0 { 2 } else { 0 };
        let (name, axis) = match line {
            AnalysisLine::Ground => ("ground".into(), 1),
            AnalysisLine::Eaves { .. } => ("eaves".into(), 1),
            AnalysisLine::Floor { index, .. } => (format!("floor {index}"), 1),
            AnalysisLine::Plane { .. } => ("wall's face".into(), across),
            AnalysisLine::Pier { index, .. } => (format!("pier {}", index + 1), 2 - across),
        };
        let place = self.example().analysis.extent(line).map_or(0, |extent| extent.min[axis]);
        format!("{name:<12} {} {place}", ["x", "y", "z"][axis])
    }
}
