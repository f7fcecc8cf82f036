//! What surrounds every screen: tabs, footer, panels and dialogs.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding};

use super::colours::{ACCENT, CHOSEN, FAULT, QUIET};
use super::keys::{self, Screen};
use crate::text::printable;

/// The columns of text in a dialog, where the terminal is wide enough.
pub const DIALOG_TEXT: u16 = 72;

pub fn tabs(frame: &mut Frame, area: Rect, current: Screen, activity: &str) {
    let tab = |screen: Screen| {
        Span::styled(
            format!(" {} {} ", screen as usize + 1, screen.name()),
            if screen == current { CHOSEN } else { Style::new() },
        )
    };
    frame.render_widget(Line::styled(format!("{activity} "), ACCENT).right_aligned(), area);
    frame.render_widget(
        Line::from_iter([Span::styled(" Lancet  ", Style::new().bold())].into_iter().chain(Screen::ALL.map(tab))),
        area,
    );
}

pub fn footer(frame: &mut Frame, area: Rect, screen: Screen) {
    let hints = keys::bindings(screen).filter_map(|binding| {
        Some([
            Span::styled(format!(" {}", binding.key_names().next()?), ACCENT.bold()),
            format!(" {} ", binding.hint?).into(),
        ])
    });
    frame.render_widget(Line::from_iter(hints.flatten()), area);
}

/// Draws a titled border, and returns the room inside it.
pub fn panel<'a>(frame: &mut Frame, area: Rect, title: impl Into<Line<'a>>, note: &str) -> Rect {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(QUIET);
    let block = block.title(title.into().style(Style::new().not_dim()));
    let block =
        if note.is_empty() { block } else { block.title_bottom(Line::from(format!(" {note} ")).right_aligned()) };
    frame.render_widget(&block, area);
    block.inner(area)
}

/// A panel's title, made of anybody's text.
pub fn title(text: &str) -> Span<'static> {
    Span::styled(format!(" {} ", printable(text)), Style::new().bold())
}

/// What an empty screen says to do next.
pub fn invitation(frame: &mut Frame, area: Rect, text: &str) {
    let lines = wrapped(text, area.width);
    let middle = area.centered_vertically(Constraint::Length(lines.len() as u16));
    frame.render_widget(Text::from_iter(lines).centered(), middle);
}

/// Clears the middle of the screen for `rows` of text, and returns the room for them.
pub fn dialog(frame: &mut Frame, heading: &str, keys: &str, rows: usize) -> Rect {
    let height = rows.saturating_add(4).try_into().unwrap_or(u16::MAX);
    let area = frame.area().centered(Constraint::Length(DIALOG_TEXT + 4), Constraint::Length(height));
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(ACCENT).padding(Padding::uniform(1));
    let block = block.title(title(heading)).title_bottom(Line::from(format!(" {keys} ")).right_aligned());
    frame.render_widget(Clear, area);
    frame.render_widget(&block, area);
    block.inner(area)
}

/// The first of `faults`, and how many follow.
pub fn fault(frame: &mut Frame, first: &str, waiting: usize) {
    let lines = wrapped(first, DIALOG_TEXT.min(frame.area().width.saturating_sub(4)));
    let keys =
        if waiting == 0 { "Enter close".into() } else { format!("Enter next ({waiting} more) · Esc close all") };
    let inside = dialog(frame, "Problem", &keys, lines.len());
    frame.render_widget(Text::from_iter(lines).style(FAULT), inside);
}

pub fn help(frame: &mut Frame, screen: Screen) {
    let line = |binding: &keys::Binding| {
        let names = Vec::from_iter(binding.key_names()).join(" ");
        Line::from_iter([Span::styled(format!("{names:<10}"), ACCENT), binding.help.into()])
    };
    let lines: Vec<_> = keys::bindings(screen).filter(|binding| !binding.help.is_empty()).map(line).collect();
    let rows = lines.len().div_ceil(2);
    let inside = dialog(frame, &format!("Keys in {}", screen.name()), "Esc close", rows);
    let columns: [_; 2] = Layout::horizontal([Constraint::Fill(1); 2]).areas(inside);
    for (lines, column) in lines.chunks(rows).zip(columns) {
        frame.render_widget(Text::from(lines.to_vec()), column);
    }
}

/// Anybody's `text`, made printable, in lines of at most `width` columns.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    textwrap::wrap(&printable(text), usize::from(width).max(1)).into_iter().map(String::from).collect()
}
