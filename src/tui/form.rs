//! A dialog of one-line text fields. It knows nothing of what they mean.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::chrome::{self, DIALOG_TEXT};
use super::colours::{ACCENT, FAULT, QUIET};
use crate::files;
use crate::text::printable;

const LABEL_WIDTH: u16 = 14;

pub struct Field {
    label: &'static str,
    /// Shown while it is empty: what to type, or what leaving it empty means.
    hint: String,
    input: Input,
    /// Whether it starts with what was last typed into it.
    recalls: bool,
}

impl Field {
    pub fn new(label: &'static str, hint: impl Into<String>) -> Self {
        Self { label, hint: hint.into(), input: Input::default(), recalls: true }
    }

    pub fn holding(self, value: impl ToString) -> Self {
        Self { input: Input::new(printable(&value.to_string())), recalls: false, ..self }
    }
}

pub struct Form {
    title: String,
    fields: Vec<Field>,
    focus: usize,
    /// Why it was last refused.
    pub fault: Option<String>,
}

impl Form {
    pub fn new(title: impl Into<String>, fields: impl Into<Vec<Field>>) -> Self {
        Self { title: title.into(), fields: fields.into(), focus: 0, fault: None }
    }

    /// Takes over what was typed into `earlier`, in the fields that were given no value.
    pub fn recalling(mut self, earlier: &Self) -> Self {
        for field in self.fields.iter_mut().filter(|field| field.recalls) {
            field.input = Input::new(earlier.text(field.label).unwrap_or_default());
        }
        self
    }

    /// `None` if it is blank.
    pub fn text(&self, label: &str) -> Option<String> {
        let field = self.fields.iter().find(|field| field.label == label)?;
        Some(field.input.value().trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, label: &str) -> Result<Option<T>> {
        self.text(label).map(|text| text.parse().map_err(|fault| anyhow!("{label}: {fault}"))).transpose()
    }

    /// With commas between them.
    pub fn list<T: FromStr<Err: Display>>(&self, label: &str) -> Result<Vec<T>> {
        let text = self.text(label).unwrap_or_default();
        let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| item.parse().map_err(|fault| anyhow!("{label}: {fault}"))).collect()
    }

    pub fn number<T: FromStr>(&self, label: &str) -> Result<Option<T>> {
        self.text(label).map(|text| text.parse().map_err(|_| anyhow!("{label} must be a whole number"))).transpose()
    }

    /// As a shell would take it: `~` is the home folder, and a dropped file comes in quotes.
    pub fn path(&self, label: &str) -> Option<PathBuf> {
        let text = self.text(label)?;
        let path = PathBuf::from(
            ['\'', '"'].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(&text),
        );
        Some(files::from_home(path))
    }

    pub fn press(&mut self, key: KeyEvent) {
        let count = self.fields.len();
        match key.code {
            KeyCode::Tab | KeyCode::Down => self.focus = (self.focus + 1) % count,
            KeyCode::BackTab | KeyCode::Up => self.focus = (self.focus + count - 1) % count,
            KeyCode::Char(c) if c.is_control() => {}
            _ => drop(self.fields[self.focus].input.handle_event(&Event::Key(key))),
        }
    }

    pub fn draw(&self, frame: &mut Frame) {
        let width = DIALOG_TEXT.min(frame.area().width.saturating_sub(4));
        let fault = self.fault.as_deref().map(|fault| chrome::wrapped(fault, width)).unwrap_or_default();
        let height = self.fields.len() + if fault.is_empty() { 0 } else { fault.len() + 1 };
        let inside = chrome::dialog(frame, &self.title, "Enter go · Tab next field · Esc cancel", height);
        let mut rows = inside.rows();
        for ((index, field), row) in self.fields.iter().enumerate().zip(&mut rows) {
            field.draw(frame, row, index == self.focus);
        }
        for (line, row) in fault.into_iter().zip(rows.skip(1)) {
            frame.render_widget(Line::styled(line, FAULT), row);
        }
    }
}

impl Field {
    fn draw(&self, frame: &mut Frame, row: Rect, has_focus: bool) {
        let [label, value] = Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(row);
        frame.render_widget(Line::styled(self.label, if has_focus { ACCENT.bold() } else { Style::new() }), label);
        let scroll = self.input.visual_scroll(value.width.saturating_sub(1).into());
        match self.input.value() {
            "" => frame.render_widget(Line::styled(printable(&self.hint), QUIET), value),
            text => frame.render_widget(Paragraph::new(text).scroll((0, scroll as u16)), value),
        }
        if has_focus {
            frame.set_cursor_position((value.x + self.input.visual_cursor().saturating_sub(scroll) as u16, value.y));
        }
    }
}
