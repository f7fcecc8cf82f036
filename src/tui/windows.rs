//! The Windows screen: the datasets as a gallery, and one window with its zones and labels.

use std::collections::HashMap;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use super::colours::{ACCENT, CHOSEN, QUIET};
use super::gallery::{Gallery, Tile};
use super::keys::Move;
use super::lens::{Lens, Shown};
use super::{Colours, chrome};
use crate::dataset::{DatasetName, Entry, Window, show};
use crate::text::{count, printable};
use crate::window::Zones;

const DETAIL_WIDTH: u16 = 42;
/// Room for `┐ tracery`.
const ZONE_WIDTH: u16 = 10;
/// A window shrunk to fewer rows than this is better left to the gallery.
const LEAST_PICTURE: usize = 12;
/// The labels that the first lines of the details put into words.
const SUMMED_UP: [&str; 8] = ["kind", "width", "height", "depth", "lights", "tracery_rows", "light_rows", "sill_rows"];

#[derive(Default)]
pub struct Windows {
    entries: Vec<Entry>,
    /// The dataset on show, or `None` for all.
    dataset: Option<DatasetName>,
    /// Shown in place of the whole dataset.
    lens: Option<Lens>,
    /// One for each tile of the gallery.
    shown: Vec<Shown>,
    pub gallery: Gallery,
}

impl Windows {
    /// Takes in `entries`, and turns to the window called `id`. Without one, the cursor and any lens stay.
    pub fn load(&mut self, entries: Vec<Entry>, id: Option<&str>) {
        let wanted = entries.iter().find(|entry| Some(entry.id.as_str()) == id).map(|entry| entry.dataset.clone());
        self.entries = entries;
        if wanted.is_some() || self.lens.is_none() {
            let dataset = wanted.or(self.dataset.take());
            let id = id.map(String::from).or(self.chosen().map(|shown| shown.entry.id.clone()));
            self.show(dataset.filter(|name| self.entries.iter().any(|entry| entry.dataset == *name)), id.as_deref());
        }
    }

    pub fn look_through(&mut self, lens: Lens, shown: Vec<Shown>, id: Option<&str>) {
        self.lens = Some(lens);
        self.arrange(shown, id);
    }

    /// Back to the whole dataset.
    pub fn put_lens_down(&mut self) {
        let id = self.chosen().map(|shown| shown.entry.id.clone());
        self.show(self.dataset.clone(), id.as_deref());
    }

    /// Takes in windows whose labels have changed.
    pub fn update(&mut self, changed: impl Iterator<Item = Entry>) {
        let changed = HashMap::<_, _>::from_iter(changed.map(|entry| (entry.path.clone(), entry)));
        for entry in &mut self.entries {
            changed.get(&entry.path).inspect(|changed| entry.clone_from(changed));
        }
        for (shown, tile) in self.shown.iter_mut().zip(&mut self.gallery.tiles) {
            let Some(entry) = changed.get(&shown.entry.path) else { continue };
            shown.entry = entry.clone();
            // A suggestion must not overrule what the user has said since.
            if let (Some(Lens::Suggestions), Some(style)) = (&self.lens, entry.window.style()) {
                (shown.note, shown.style) = (Some(format!("✓ {style}")), None);
            }
            tile.caption = shown.caption();
        }
    }

    pub fn remove_chosen(&mut self) {
        if self.gallery.cursor < self.shown.len() {
            let gone = self.shown.remove(self.gallery.cursor).entry;
            self.entries.retain(|entry| entry.path != gone.path);
            self.gallery.remove_chosen();
        }
    }

    pub fn dataset(&self) -> Option<&DatasetName> {
        self.dataset.as_ref()
    }

    pub fn lens(&self) -> Option<&Lens> {
        self.lens.as_ref()
    }

    pub fn shows_trash(&self) -> bool {
        matches!(self.lens, Some(Lens::Trash))
    }

    pub fn chosen(&self) -> Option<&Shown> {
        self.shown.get(self.gallery.cursor)
    }

    pub fn entries_shown(&self) -> Vec<Entry> {
        self.shown.iter().map(|shown| shown.entry.clone()).collect()
    }

    pub fn switch(&mut self, step: Move) {
        let choices = self.choices();
        let current = choices.iter().position(|choice| *choice == self.dataset).unwrap_or(0);
        let ahead = if step == Move::Left { choices.len() - 1 } else { 1 };
        self.show(choices[(current + ahead) % choices.len()].clone(), None);
    }

    fn choices(&self) -> Vec<Option<DatasetName>> {
        let mut choices =
            Vec::from_iter([None].into_iter().chain(self.entries.iter().map(|entry| Some(entry.dataset.clone()))));
        choices.dedup();
        choices
    }

    fn show(&mut self, dataset: Option<DatasetName>, id: Option<&str>) {
        let members = self.entries.iter().filter(|entry| dataset.as_ref().is_none_or(|name| *name == entry.dataset));
        self.arrange(members.cloned().map(Shown::plain).collect(), id);
        (self.dataset, self.lens) = (dataset, None);
    }

    fn arrange(&mut self, shown: Vec<Shown>, id: Option<&str>) {
        self.gallery = Gallery::new(
            shown.iter().map(|shown| Tile::new(shown.caption(), shown.entry.window.build.clone())).collect(),
        );
        self.gallery.cursor = shown.iter().position(|shown| Some(shown.entry.id.as_str()) == id).unwrap_or(0);
        self.shown = shown;
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        let detail_width = Constraint::Length(DETAIL_WIDTH.min(area.width * 3 / 8));
        let [left, right] = Layout::horizontal([Constraint::Fill(1), detail_width]).areas(area);
        let tab = |choice: Option<DatasetName>| {
            let style = if choice == self.dataset { CHOSEN } else { Style::new() };
            Span::styled(format!(" {} ", choice.map_or("all".into(), |name| printable(&name.to_string()))), style)
        };
        let (title, keys) = match &self.lens {
            Some(lens) => (chrome::title(&lens.title()).into(), lens.keys()),
            None => (Line::from_iter(self.choices().into_iter().map(tab)), "] dataset"),
        };
        let inside = chrome::panel(frame, left, title, &format!("{keys} · {}", self.gallery.place()));
        self.gallery.draw(inside, colours, frame.buffer_mut());

        let Some((shown @ Shown { entry, .. }, tile)) = self.chosen().zip(self.gallery.chosen()) else {
            let advice = if self.lens.is_some() { "Esc goes back." } else { "Press i to import some." };
            return chrome::invitation(frame, inside, &format!("There is no window to show. {advice}"));
        };
        let inside = chrome::panel(frame, right, chrome::title(&entry.id), "");
        let facts = facts(shown, inside.width.saturating_sub(2));
        let room = inside.height.saturating_sub(facts.len() as u16 + 1);
        let height = tile.canvas().fit((inside.width.saturating_sub(ZONE_WIDTH), room).into()).height;
        let height = if usize::from(height) < tile.build.size()[1].min(LEAST_PICTURE) { 0 } else { height };
        let [above, below] =
            Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).spacing(height.min(1)).areas(inside);
        let [picture, margin] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(ZONE_WIDTH)]).areas(above);
        let place = tile.canvas().draw(picture, colours, frame.buffer_mut());
        let brackets = Text::from_iter(brackets(entry.window.anatomy().zones, place.height)).style(ACCENT);
        frame.render_widget(brackets, Rect { y: place.y, height: place.height, ..margin });
        frame.render_widget(Text::from(facts), below.inner(Margin::new(1, 0)));
    }
}

/// A bracket beside each zone of a window that is drawn `rows` high.
fn brackets(Zones { tracery, lights, sill }: Zones, rows: u16) -> Vec<String> {
    let row_of = |blocks: usize| blocks * usize::from(rows) / (tracery + lights + sill);
    let ends = [0, tracery, tracery + lights, tracery + lights + sill].map(row_of);
    let bracket = |(name, ends): (&'static str, &[usize])| {
        let length = ends[1] - ends[0];
        (0..length).map(move |row| match row {
            0 if length == 1 => format!("─ {name}"),
            0 => format!("┐ {name}"),
            row if row + 1 == length => "┘".into(),
            _ => "│".into(),
        })
    };
    ["tracery", "lights", "sill"].into_iter().zip(ends.windows(2)).flat_map(bracket).collect()
}

fn facts(Shown { entry: Entry { dataset, window, .. }, style, .. }: &Shown, width: u16) -> Vec<Line<'static>> {
    let Window { split, labels, provenance, .. } = window;
    let (anatomy, height, depth) = (window.anatomy(), window.height(), window.depth());
    let Zones { tracery, lights, sill } = anatomy.zones;
    let measured = [
        ("kind", format!("{}, {}", window.kind(), count(anatomy.lights, "light"))),
        ("size", format!("{} wide, {height} high, {depth} deep", anatomy.width)),
        ("rows", format!("{tracery} tracery, {lights} lights, {sill} sill")),
        ("dataset", format!("{dataset}, {}", split.name())),
    ];
    let own = labels
        .iter()
        .filter(|(key, _)| !SUMMED_UP.contains(&key.as_str()))
        .map(|(key, value)| (key.as_str(), show(value)));
    let source = [
        ("origin", Some(provenance.origin.name().into())),
        ("source", provenance.source.clone()),
        ("builder", provenance.builder.clone()),
        ("licence", provenance.licence.clone()),
    ];
    let source = source.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let lines = |(name, value): (&str, String)| {
        let name = format!("{:<8} ", printable(name));
        let names = [name].into_iter().chain(std::iter::repeat(" ".repeat(9)));
        let values = chrome::wrapped(&value, width.saturating_sub(9));
        names.zip(values).map(|(name, value)| Line::from_iter([Span::styled(name, QUIET), value.into()]))
    };
    let waiting = [
        (!window.is_reviewed).then(|| ("review", "a accepts it, D trashes it".into())),
        style.as_ref().map(|style| ("style", format!("perhaps {style}: a agrees, e corrects"))),
    ];
    waiting.into_iter().flatten().chain(measured).chain(own).chain(source).flat_map(lines).collect()
}
