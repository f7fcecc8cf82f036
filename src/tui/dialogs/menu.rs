//! A question with a short list of answers.

use crossterm::event::{Event, KeyCode};
use lancet_support::text::printable;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::{Line, Span, Text};

use super::event::{DialogResult, key_code, list_move};
use super::list::draw_list;
use crate::tui::chrome;
use crate::tui::paint::QUIET;
use crate::tui::view::View;

const MOST_ROWS: usize = 12;

pub struct Answer<T> {
    pub text: String,
    /// Shown beside it.
    pub remark: String,
    pub value: T,
}

pub struct Menu<T> {
    title: &'static str,
    explanation: String,
    answers: Vec<Answer<T>>,
    cursor: usize,
}

impl<T: Clone> Menu<T> {
    pub fn new(title: &'static str, explanation: String, answers: Vec<Answer<T>>) -> Self {
        Self { title, explanation, answers, cursor: 0 }
    }

    /// `click` is the line under the mouse.
    pub fn handle(&mut self, event: &Event, click: Option<usize>) -> DialogResult<T> {
        match (key_code(event), list_move(event)) {
            (Some(KeyCode::Esc), _) => return DialogResult::Cancelled,
            (code, _) if code == Some(KeyCode::Enter) || click.is_some() => {
                let answer = self.answers.get(click.unwrap_or(self.cursor));
                return answer.map_or(DialogResult::Open, |answer| DialogResult::Chosen(answer.value.clone()));
            }
            (_, Some(step)) => self.cursor = step.from(self.cursor, self.answers.len(), [1, MOST_ROWS]),
            _ => {}
        }
        DialogResult::Open
    }

    pub fn draw(&self, view: &mut View) {
        let width = view.dialog_width();
        let explanation = Text::from_iter(chrome::wrapped(&self.explanation, width));
        let rows = explanation.height() + 1 + self.answers.len().min(MOST_ROWS);
        let inside = view.dialog(self.title, "↑ ↓ move · Enter choose · Esc cancel", [width.into(), rows]);
        let parts = [Constraint::Length(explanation.height() as u16), Constraint::Fill(1)];
        let [above, below] = Layout::vertical(parts).spacing(1).areas(inside);
        view.show(explanation, above);
        let widest = self.answers.iter().map(|answer| answer.text.chars().count()).max().unwrap_or(0);
        let column = widest.min(usize::from(width) * 3 / 5);
        draw_list(view, below, self.cursor, self.answers.len(), |index| {
            let Answer { text, remark, .. } = &self.answers[index];
            Line::from_iter([format!("{:column$}  ", printable(text)).into(), Span::styled(printable(remark), QUIET)])
        });
    }
}
