//! A dialog of text that may be longer than the screen: a report, a fault or the help.

use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use crate::tui::chrome;
use crate::tui::keys::{Binding, Key, Move, Screen, Topic};
use crate::tui::paint::{ACCENT, FAULT};
use crate::tui::view::View;

/// The columns for a command's keys in the help.
const KEYS_WIDTH: usize = 10;
/// The columns for what it does.
const HELP_WIDTH: usize = 28;

enum Body {
    Text(Vec<String>, Style),
    /// The commands of the screen under it.
    Help,
}

pub struct Page {
    title: String,
    body: Body,
    top: usize,
    /// How many lines it had when it was last drawn.
    line_count: usize,
    visible_rows: usize,
}

impl Page {
    pub fn new(title: impl Into<String>, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let body = Body::Text(lines.into_iter().map(Into::into).collect(), Style::new());
        Self { title: title.into(), body, top: 0, line_count: 0, visible_rows: 0 }
    }

    pub fn fault(text: String) -> Self {
        Self { body: Body::Text(vec![text], FAULT), ..Self::new("Problem", [""]) }
    }

    pub fn help(screen: Screen) -> Self {
        Self { body: Body::Help, ..Self::new(format!("Keys in {}", screen.name()), [""]) }
    }

    pub fn go(&mut self, step: Move) {
        let positions = self.line_count.saturating_sub(self.visible_rows) + 1;
        self.top = step.from(self.top, positions, [1, self.visible_rows]);
    }

    /// `keys` says how to close it.
    pub fn draw(&mut self, view: &mut View, keys: &str) {
        let (lines, width) = match &self.body {
            Body::Help => help(view),
            Body::Text(text, style) => {
                let lines = text.iter().flat_map(|line| chrome::wrapped(line, view.dialog_width()));
                (lines.map(|line| Line::styled(line, *style)).collect(), view.dialog_width().into())
            }
        };
        let scroll = if lines.len() + 4 > view.frame.area().height.into() { "↑ ↓ for more · " } else { "" };
        let inside = view.dialog(&self.title, &format!("{scroll}{keys}"), [width, lines.len()]);
        self.line_count = lines.len();
        self.visible_rows = inside.height.into();
        self.top = self.top.min(lines.len().saturating_sub(inside.height.into()));
        view.show(Text::from_iter(lines.into_iter().skip(self.top).take(inside.height.into())), inside);
    }
}

/// The commands under the heading of each job. They run across, so that the first page has those that matter most.
fn help(view: &View) -> (Vec<Line<'static>>, usize) {
    let pitch = KEYS_WIDTH + HELP_WIDTH;
    let columns = (usize::from(view.frame.area().width.saturating_sub(4)) / pitch).clamp(1, 3);
    let mut commands = Vec::from_iter(view.keys.on(view.screen).filter(|(_, keys)| !keys.is_empty()));
    let topic = |(row, _): &(&Binding, &[Key])| Topic::of(row, view.screen);
    commands.sort_by_key(topic);
    let entry = |(row, keys): &(&Binding, &[Key])| {
        let longer = |labels: String, label: String| {
            Some(format!("{labels} {label}")).filter(|both| both.chars().count() < KEYS_WIDTH).unwrap_or(labels)
        };
        let labels = keys.iter().map(|key| key.label()).reduce(longer).unwrap_or_default();
        [Span::styled(format!("{labels:KEYS_WIDTH$}"), ACCENT), format!("{:HELP_WIDTH$}", row.help).into()]
    };
    let mut lines = Vec::new();
    for group in commands.chunk_by(|a, b| topic(a) == topic(b)) {
        lines.extend([Line::default(), Line::styled(topic(&group[0]).heading(view.screen), Style::new().bold())]);
        lines.extend(group.chunks(columns).map(|row| Line::from_iter(row.iter().flat_map(entry))));
    }
    (lines.into_iter().skip(1).collect(), columns * pitch)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_command_fits_its_column_of_the_help() {
        let keymap = crate::tui::Keymap::default();
        let overlong = keymap.all().map(|(row, _)| row.help).filter(|help| help.chars().count() >= super::HELP_WIDTH);
        assert_eq!(Vec::from_iter(overlong), [""; 0]);
    }
}
