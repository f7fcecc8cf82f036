//! The Windows screen as it is drawn: the filter, the gallery and the chosen window.

use std::borrow::Cow;

use lancet_parts::dataset::Entry;
use lancet_support::text::printable;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Text};

use super::{Shown, Windows};
use crate::tui::chrome::{self, padded};
use crate::tui::gallery::Tile;
use crate::tui::keys::Action;
use crate::tui::paint::{ACCENT, Picture, QUIET};
use crate::tui::screens::window_details::{self, ZONE_WIDTH};
use crate::tui::view::View;

const DETAIL_WIDTH: u16 = 42;
/// A window shrunk to fewer rows than this is better left to the gallery.
const LEAST_PICTURE: usize = 12;

impl Windows {
    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let has_filter = self.is_typing || !self.filter.text().is_empty();
        let [bar, area] = Layout::vertical([Constraint::Length(has_filter.into()), Constraint::Fill(1)]).areas(area);
        if has_filter {
            self.draw_filter(view, padded(bar));
        }
        let [left, right] = chrome::beside(area, if self.tiles.is_empty() { 0 } else { DETAIL_WIDTH });
        let marked = self.marked().len();
        let place = self.gallery.place(self.tiles.len());
        let note = match &self.list {
            _ if marked > 0 => {
                format!("{marked} selected · {} · {place}", view.keys.fill("<labels> labels · <trash> trash"))
            }
            Some(list) => format!("{} · {place}", view.keys.fill(list.keys())),
            None => format!("{} · {place}", view.keys.fill("<next-dataset> dataset")),
        };
        let inside = match &self.list {
            Some(list) => view.panel(left, &list.title(), &note),
            None => {
                let tabs = ["all".into()].into_iter().chain(self.datasets.iter().map(ToString::to_string));
                view.tabbed_panel(left, &Vec::from_iter(tabs), self.tab(), &note)
            }
        };
        let mut tile_layout = self.tile_layout.fitted(self.tiles.len(), inside);
        tile_layout.scale = self.scale.unwrap_or(tile_layout.scale);
        self.gallery.draw(view, inside, tile_layout, self.tiles.len(), |index| {
            let shown = &self.source[self.tiles[index]];
            Tile {
                builds: vec![Cow::Borrowed(&shown.entry().window.build)],
                caption: caption(shown),
                is_marked: shown.is_marked,
            }
        });
        match (self.chosen(), &self.list) {
            (Some(shown), _) => details(view, right, shown),
            _ if has_filter => view.invitation(
                inside,
                "No window matches. Try a word, lights:2, style:none or sort:-height. <back> clears the filter.",
            ),
            (_, Some(list)) => view.invitation(inside, list.empty_message()),
            _ => view.invitation(
                inside,
                "There is no window here. Press <import> to import schematics, or <new> to draw one.",
            ),
        }
    }

    fn draw_filter(&self, view: &mut View, area: Rect) {
        let remark =
            self.key_warning.clone().or(self.is_typing.then(|| "Enter keep · Esc clear".into())).unwrap_or_default();
        let remark = Line::styled(printable(&remark), QUIET);
        let parts = [
            Constraint::Length(2),
            Constraint::Fill(1),
            Constraint::Length((remark.width() as u16).min(area.width / 2)),
        ];
        let [prompt, text, right] = Layout::horizontal(parts).areas(area);
        view.show(Line::styled("/", ACCENT), prompt);
        self.filter.draw(view, text, "a word, lights:2, style:none, rating>=4, sort:-height", self.is_typing);
        view.show(remark, right);
        view.clickable(area, Action::Filter);
    }
}

fn caption(shown: &Shown) -> String {
    let Entry { id, window, .. } = shown.entry();
    let confirmed = window.style().filter(|_| shown.note.style.is_some()).map(|style| format!("✓ {style}"));
    // An import's fingerprint would crowd out the number before it.
    let is_fingerprint = |end: &str| end.len() == 8 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    let name = id.rsplit_once('-').filter(|(_, end)| is_fingerprint(end)).map_or(id.as_str(), |(name, _)| name);
    let mark = if window.is_reviewed { "" } else { "? " };
    format!("{mark}{}", confirmed.as_ref().or(shown.note.reason.as_ref()).map_or(name, String::as_str))
}

fn details(view: &mut View, area: Rect, shown: &Shown) {
    let entry @ Entry { id, window, .. } = shown.entry();
    let keys = view.keys;
    let inside = view.panel(area, id, "");
    let waiting = [
        (!window.is_reviewed && !shown.item.is_trashed)
            .then(|| ("review", keys.fill("<accept> accepts it, <trash> trashes it"))),
        shown
            .suggestion()
            .map(|style| ("style", format!("perhaps {style}: {}", keys.fill("<accept> agrees, <labels> corrects")))),
    ];
    let facts = chrome::facts(waiting.into_iter().flatten().chain(window_details::facts(entry)), padded(inside).width);
    let room = [inside.width.saturating_sub(ZONE_WIDTH), inside.height.saturating_sub(facts.len() as u16 + 1)];
    let height = Picture::from(&window.build).fit((room[0], room[1]).into()).height;
    let height = if usize::from(height) < window.build.size()[1].min(LEAST_PICTURE) { 0 } else { height };
    let [above, below] =
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).spacing(height.min(1)).areas(inside);
    window_details::zoned(view, above, window);
    view.clickable(above, Action::Open);
    view.show(Text::from(facts), padded(below));
}
