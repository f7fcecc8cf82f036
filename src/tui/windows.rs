//! The Windows screen: the datasets as a gallery, and one window with its zones and labels.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use super::colours::{ACCENT, CHOSEN, QUIET};
use super::gallery::{Gallery, Tile};
use super::keys::Move;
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
    pub gallery: Gallery,
}

impl Windows {
    /// Shows `entries`, with the cursor on the window called `id`, or else where it was.
    pub fn load(&mut self, entries: Vec<Entry>, id: Option<&str>) {
        let wanted = entries.iter().find(|entry| Some(entry.id.as_str()) == id);
        let path = wanted.or(self.chosen()).map(|entry| entry.path.clone());
        let dataset = wanted.map(|entry| entry.dataset.clone()).or(self.dataset.take());
        self.entries = entries;
        self.show(dataset.filter(|name| self.entries.iter().any(|entry| entry.dataset == *name)));
        let place = self.shown().position(|entry| Some(&entry.path) == path.as_ref());
        self.gallery.cursor = place.unwrap_or(0);
    }

    /// Takes in a window whose labels have changed.
    pub fn update(&mut self, changed: Entry) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.path == changed.path) {
            *entry = changed;
        }
    }

    pub fn dataset(&self) -> Option<&DatasetName> {
        self.dataset.as_ref()
    }

    pub fn chosen(&self) -> Option<&Entry> {
        self.shown().nth(self.gallery.cursor)
    }

    pub fn switch(&mut self, step: Move) {
        let choices = self.choices();
        let current = choices.iter().position(|choice| *choice == self.dataset).unwrap_or(0);
        let ahead = if step == Move::Left { choices.len() - 1 } else { 1 };
        self.show(choices[(current + ahead) % choices.len()].clone());
    }

    fn choices(&self) -> Vec<Option<DatasetName>> {
        let mut choices =
            Vec::from_iter([None].into_iter().chain(self.entries.iter().map(|entry| Some(entry.dataset.clone()))));
        choices.dedup();
        choices
    }

    fn shown(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| self.dataset.as_ref().is_none_or(|name| *name == entry.dataset))
    }

    fn show(&mut self, dataset: Option<DatasetName>) {
        self.dataset = dataset;
        self.gallery =
            Gallery::new(self.shown().map(|entry| Tile::new(entry.id.clone(), entry.window.build.clone())).collect());
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, colours: Colours) {
        let detail_width = Constraint::Length(DETAIL_WIDTH.min(area.width * 3 / 8));
        let [left, right] = Layout::horizontal([Constraint::Fill(1), detail_width]).areas(area);
        let tab = |choice: Option<DatasetName>| {
            let style = if choice == self.dataset { CHOSEN } else { Style::new() };
            Span::styled(format!(" {} ", choice.map_or("all".into(), |name| printable(&name.to_string()))), style)
        };
        let inside =
            chrome::panel(frame, left, Line::from_iter(self.choices().into_iter().map(tab)), &self.gallery.place());
        self.gallery.draw(inside, colours, frame.buffer_mut());

        let Some((entry, tile)) = self.chosen().zip(self.gallery.chosen()) else {
            return chrome::invitation(frame, inside, "There is no window to show. Press i to import some.");
        };
        let inside = chrome::panel(frame, right, chrome::title(&entry.id), "");
        let facts = facts(entry, inside.width.saturating_sub(2));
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

fn facts(Entry { dataset, window, .. }: &Entry, width: u16) -> Vec<Line<'static>> {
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
    measured.into_iter().chain(own).chain(source).flat_map(lines).collect()
}
