//! A dialog of one-line fields. It knows nothing of what they mean.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use crossterm::event::{Event, KeyCode};
use lancet_support::files;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Style;
use ratatui::text::{Line, Text};

use super::event::key_code;
use crate::tui::chrome;
use crate::tui::input::TextInput;
use crate::tui::keys::{Action, Way};
use crate::tui::paint::{ACCENT, FAULT, QUIET};
use crate::tui::view::View;

const LABEL_WIDTH: u16 = 14;

pub struct Field {
    label: &'static str,
    /// Shown while it is empty: what to type, or what leaving it empty means.
    hint: String,
    input: TextInput,
    /// Whether it starts with what was last typed into it.
    recalls: bool,
    /// What the left and right arrows go through. Anything else can still be typed.
    choices: Vec<String>,
    is_path: bool,
}

impl Field {
    pub fn new(label: &'static str, hint: impl Into<String>) -> Self {
        Self {
            label,
            hint: hint.into(),
            input: TextInput::default(),
            recalls: true,
            choices: Vec::new(),
            is_path: false,
        }
    }

    /// One that the file picker can fill in.
    pub fn path(label: &'static str, hint: impl Into<String>) -> Self {
        Self { is_path: true, ..Self::new(label, hint) }
    }

    /// Starts with `value`, and not with what was last typed into it.
    pub fn holding(self, value: impl ToString) -> Self {
        Self { input: TextInput::prefilled(&value.to_string()), recalls: false, ..self }
    }

    pub fn among(self, choices: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { choices: choices.into_iter().map(|choice| choice.to_string()).collect(), ..self }
    }

    /// Steps to the next choice. Returns false if the text is none of the choices: the arrow then moves the cursor.
    fn choose(&mut self, way: Way) -> bool {
        let text = self.input.text();
        // An empty field is one of the choices, unless its hint is.
        let blank = (!self.choices.contains(&self.hint)).then_some("");
        let cycle = Vec::from_iter(blank.into_iter().chain(self.choices.iter().map(String::as_str)));
        let index = cycle.iter().position(|&choice| choice == text || text.is_empty() && choice == self.hint);
        let next = index.filter(|_| !self.choices.is_empty()).map(|index| cycle[way.round(index, cycle.len())]);
        next.map(|next| self.input = TextInput::prefilled(next)).is_some()
    }
}

#[derive(Default)]
pub struct Form {
    title: String,
    fields: Vec<Field>,
    focus: usize,
    /// How many of the last fields are out of sight, until one of them has the focus or a value.
    folded: usize,
    /// Why it was last refused.
    fault: Option<String>,
}

/// As a shell would take it: `~` is the home folder, and a dropped file comes in quotes or with its spaces escaped.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = ['\'', '"'].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let unescaped = || if cfg!(windows) { text.into() } else { text.replace("\\ ", " ") };
    files::from_home(unquoted.map_or_else(unescaped, String::from).into())
}

impl Form {
    pub fn new(title: impl Into<String>, fields: impl Into<Vec<Field>>) -> Self {
        Self { title: title.into(), fields: fields.into(), focus: 0, folded: 0, fault: None }
    }

    /// Shows only the first `count` fields at first.
    pub fn folded_after(self, count: usize) -> Self {
        Self { folded: self.fields.len().saturating_sub(count), ..self }
    }

    fn shown(&self) -> usize {
        let first_folded = self.fields.len() - self.folded;
        let is_in_use = self.fields[first_folded..].iter().any(|field| !field.input.text().is_empty());
        if is_in_use || self.focus >= first_folded { self.fields.len() } else { first_folded }
    }

    /// Takes over what was typed into `earlier`, in the fields that were given no value.
    pub fn recall(&mut self, earlier: &Self) {
        for field in self.fields.iter_mut().filter(|field| field.recalls) {
            field.input = TextInput::prefilled(&earlier.text(field.label).unwrap_or_default());
        }
    }

    /// `None` if it is blank.
    pub fn text(&self, label: &str) -> Option<String> {
        let field = self.fields.iter().find(|field| field.label == label)?;
        Some(field.input.text().trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, label: &str) -> Result<Option<T>> {
        self.text(label).map(|text| text.parse().map_err(|fault| anyhow!("{label}: {fault}"))).transpose()
    }

    /// The items of a field, which has commas between them.
    pub fn list<T: FromStr<Err: Display>>(&self, label: &str) -> Result<Vec<T>> {
        let text = self.text(label).unwrap_or_default();
        let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| item.parse().map_err(|fault| anyhow!("{label}: {fault}"))).collect()
    }

    pub fn number<T: FromStr>(&self, label: &str) -> Result<Option<T>> {
        self.text(label).map(|text| text.parse().map_err(|_| anyhow!("{label} must be a whole number"))).transpose()
    }

    /// Whether the field holds the second of two choices, or the start of it. An empty field means the first.
    pub fn is_second(&self, label: &str, [first, second]: [&str; 2]) -> Result<bool> {
        match self.text(label).map(|text| text.to_lowercase()) {
            Some(text) if !first.starts_with(&text) => {
                second.starts_with(&text).then_some(true).ok_or(anyhow!("{label}: choose {first} or {second}"))
            }
            _ => Ok(false),
        }
    }

    pub fn path(&self, label: &str) -> Option<PathBuf> {
        self.text(label).as_deref().map(typed_path)
    }

    /// Whether the field with the focus takes a path.
    pub fn can_browse(&self) -> bool {
        self.fields[self.focus].is_path
    }

    /// Puts `text` into the field with the focus, and moves on.
    pub fn fill(&mut self, text: &str) {
        self.fields[self.focus].input = TextInput::prefilled(text);
        self.focus = (self.focus + 1).min(self.fields.len() - 1);
    }

    /// Shows `fault`. If it starts with a field's label, that field gets the focus. A flag that stands for a field is
    /// called by its label.
    pub fn refuse(&mut self, fault: String) {
        let fault = with_labels(&fault, &self.fields);
        let is_blamed = |field: &Field| fault.to_lowercase().starts_with(&field.label.to_lowercase());
        self.focus = self.fields.iter().position(is_blamed).unwrap_or(self.focus);
        self.fault = Some(fault);
    }

    /// `click` is the field under the mouse.
    pub fn handle(&mut self, event: &Event, click: Option<usize>) {
        let count = self.fields.len();
        let field = &mut self.fields[self.focus];
        match key_code(event) {
            _ if event.is_mouse() => self.focus = click.unwrap_or(self.focus).min(count - 1),
            Some(KeyCode::Tab | KeyCode::Down) => self.focus = Way::More.round(self.focus, count),
            Some(KeyCode::BackTab | KeyCode::Up) => self.focus = Way::Less.round(self.focus, count),
            Some(arrow @ (KeyCode::Left | KeyCode::Right)) => {
                if !field.choose(if arrow == KeyCode::Left { Way::Less } else { Way::More }) {
                    field.input.handle(event);
                }
            }
            _ => field.input.handle(event),
        }
    }

    pub fn draw(&self, view: &mut View) {
        let width = view.dialog_width();
        let field = &self.fields[self.focus];
        let advice = match field {
            Field { choices, .. } if !choices.is_empty() => format!("← → {}", choices.join(" · ")),
            Field { is_path: true, .. } => "Ctrl-o opens the file picker".into(),
            Field { input, hint, .. } => if input.text().is_empty() { "" } else { hint }.into(),
        };
        let advice = chrome::wrapped(&advice, width).into_iter().take(1).map(|line| Line::styled(line, QUIET));
        let fault =
            self.fault.iter().flat_map(|fault| chrome::wrapped(fault, width)).map(|line| Line::styled(line, FAULT));
        let remarks = Vec::from_iter(advice.chain(fault));
        let shown = self.shown();
        let size = [width.into(), self.fields.len().min(shown + 1) + 1 + remarks.len()];
        let inside = view.dialog(&self.title, "Enter go · Tab next field · Esc cancel", size);
        let [above, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(remarks.len() as u16)]).spacing(1).areas(inside);
        let first = (self.focus + 1).saturating_sub(above.height.into());
        for ((index, field), row) in self.fields.iter().enumerate().skip(first).zip(above.rows()) {
            view.clickable(row, Action::Choose(index));
            if index == shown {
                view.show(Line::styled(format!("↓ {} more settings", self.folded), QUIET), row);
                break;
            }
            let [label, value] = Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(row);
            view.show(Line::styled(field.label, if index == self.focus { ACCENT.bold() } else { Style::new() }), label);
            field.input.draw(view, value, &field.hint, index == self.focus);
        }
        view.show(Text::from(remarks), below);
    }
}

/// `fault` with the label of a field in the place of its flag. A command in backticks is left as it must be typed.
fn with_labels(fault: &str, fields: &[Field]) -> String {
    let relabel = |word: &str| {
        let name = word.strip_prefix("--")?.trim_end_matches(|letter: char| letter.is_ascii_punctuation());
        let field = fields.iter().find(|field| field.label.eq_ignore_ascii_case(name))?;
        Some(format!("{}{}", field.label, &word["--".len() + name.len()..]))
    };
    let prose = |text: &str| Vec::from_iter(text.split(' ').map(|word| relabel(word).unwrap_or(word.into()))).join(" ");
    let pieces =
        fault.split('`').enumerate().map(|(index, text)| if index % 2 == 0 { prose(text) } else { text.into() });
    Vec::from_iter(pieces).join("`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_becomes_a_label_unless_it_is_another_flag_or_part_of_a_command() {
        let fields = ["Prompt", "Builder"].map(|label| Field::new(label, ""));
        let fault = "Give --prompt, or --prompts. See `lancet restore --builder` or --builder.";
        assert_eq!(
            with_labels(fault, &fields),
            "Give Prompt, or --prompts. See `lancet restore --builder` or Builder."
        );
    }
}
