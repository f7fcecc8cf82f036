//! A dialog of text that may be longer than the screen.

use ratatui::Frame;
use ratatui::text::Text;

use super::chrome::{self, DIALOG_TEXT};
use super::keys::Move;

pub struct Page {
    title: String,
    lines: Vec<String>,
    top: usize,
    /// How many lines were last drawn.
    rows: usize,
}

impl Page {
    pub fn new(title: impl Into<String>, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines = lines.into_iter().flat_map(|line| chrome::wrapped(line.as_ref(), DIALOG_TEXT)).collect();
        Self { title: title.into(), lines, top: 0, rows: 1 }
    }

    pub fn go(&mut self, step: Move) {
        self.top = step.from(self.top, self.lines.len().saturating_sub(self.rows) + 1, [1, self.rows]);
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let is_whole = self.lines.len() + 4 <= frame.area().height.into();
        let inside = chrome::dialog(
            frame,
            &self.title,
            if is_whole { "Esc close" } else { "↑ ↓ scroll · Esc close" },
            self.lines.len(),
        );
        self.rows = inside.height.into();
        frame.render_widget(
            Text::from_iter(self.lines.iter().skip(self.top).take(self.rows).map(String::as_str)),
            inside,
        );
    }
}
