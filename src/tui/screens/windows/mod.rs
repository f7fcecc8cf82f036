//! The Windows screen: which windows are on show, which are selected, and which is under the cursor.

mod view;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use lancet_parts::dataset::{DatasetName, Entry, Query};
use lancet_support::change::Change;

use crate::tui::gallery::{Gallery, TileLayout};
use crate::tui::input::TextInput;
use crate::tui::keys::{Action, Way};
use crate::tui::window_cache::{CachedWindow, WindowCache};
use crate::tui::window_list::{ListedWindow, Note, WindowList};

#[derive(Clone)]
pub struct Shown {
    pub item: Arc<CachedWindow>,
    pub note: Note,
    /// Its file has been moved. It keeps its place, in case that is undone.
    pub is_gone: bool,
    is_marked: bool,
}

impl Shown {
    fn new(item: &Arc<CachedWindow>, note: Note) -> Self {
        Self { item: item.clone(), note, is_gone: false, is_marked: false }
    }

    pub fn entry(&self) -> &Entry {
        &self.item.entry
    }

    /// The suggested style, unless the user has given one since.
    pub fn suggestion(&self) -> Option<&String> {
        self.note.style.as_ref().filter(|_| self.entry().window.style().is_none())
    }

    /// Brings each of `all` up to date with `change`. Returns the places of those that it touched.
    pub fn follow(all: &mut [Self], change: &Change, cache: &WindowCache) -> Vec<usize> {
        let paths = HashSet::<&OsStr>::from_iter(change.0.iter().map(|revision| revision.path.as_os_str()));
        let touched = all.iter_mut().enumerate().filter(|(_, shown)| paths.contains(shown.entry().path.as_os_str()));
        let update = |(place, shown): (usize, &mut Self)| {
            let now = cache.get(&shown.entry().path);
            shown.is_gone = now.is_none();
            shown.item = now.unwrap_or(&shown.item).clone();
            shown.is_marked &= !shown.is_gone;
            place
        };
        touched.map(update).collect()
    }
}

pub struct Windows {
    pub cache: WindowCache,
    datasets: Vec<DatasetName>,
    /// The dataset on show, or `None` for all.
    dataset: Option<DatasetName>,
    /// Shown in place of the whole dataset.
    list: Option<WindowList>,
    /// What the dataset or the list holds.
    source: Vec<Shown>,
    /// The places in `source` that the filter let through. Editing a window does not drop it from under the cursor.
    matches: Vec<usize>,
    /// Those of them that are not gone: one for each tile.
    tiles: Vec<usize>,
    pub filter: TextInput,
    pub is_typing: bool,
    /// A key in the filter that no window has.
    key_warning: Option<String>,
    gallery: Gallery,
    tile_layout: TileLayout,
    /// That of the tiles, once the user has zoomed. Until then they fit the space.
    scale: Option<u16>,
}

impl Windows {
    pub fn new(cache: WindowCache) -> Self {
        let mut windows = Self {
            cache,
            datasets: Vec::new(),
            dataset: None,
            list: None,
            source: Vec::new(),
            matches: Vec::new(),
            tiles: Vec::new(),
            filter: TextInput::default(),
            is_typing: false,
            key_warning: None,
            gallery: Gallery::default(),
            tile_layout: TileLayout::default(),
            scale: None,
        };
        windows.show(None);
        windows
    }

    pub fn dataset(&self) -> Option<&DatasetName> {
        self.dataset.as_ref()
    }

    pub fn chosen(&self) -> Option<&Shown> {
        self.tiles.get(self.gallery.cursor).map(|&place| &self.source[place])
    }

    pub fn shown(&self) -> impl Iterator<Item = &Shown> + Clone {
        self.tiles.iter().map(|&place| &self.source[place])
    }

    pub fn marked(&self) -> Vec<&Shown> {
        self.shown().filter(|shown| shown.is_marked).collect()
    }

    pub fn advance(&mut self) {
        self.gallery.advance(self.tiles.len());
    }

    pub fn replace_cache(&mut self, cache: WindowCache) {
        self.cache = cache;
        self.show(self.dataset.clone());
    }

    pub fn show_list(&mut self, list: WindowList, found: Vec<ListedWindow>) {
        let insert = |ListedWindow { entry, note }| Shown::new(&self.cache.insert(entry), note);
        let source = found.into_iter().map(insert).collect();
        self.list = Some(list);
        self.filter = TextInput::default();
        self.gallery.cursor = 0;
        self.source = source;
        self.tiles = Vec::new();
        self.apply_filter(None);
    }

    pub fn follow(&mut self, change: &Change) {
        let cursor = self.chosen().map(|shown| shown.item.clone());
        self.cache.apply(change);
        let known = Shown::follow(&mut self.source, change, &self.cache).len();
        let is_member = |item: &&Arc<CachedWindow>| item.belongs_to(self.dataset.as_ref());
        let members = change.0.iter().filter_map(|revision| self.cache.get(&revision.path)).filter(is_member);
        if self.list.is_none() && members.count() > known {
            return self.show(self.dataset.clone());
        }
        self.list_datasets();
        self.lay_out(cursor);
    }

    /// Puts the cursor on the window at `path`, and says whether that is on show.
    pub fn go_to(&mut self, path: &Path) -> bool {
        let place = self.shown().position(|shown| shown.entry().path.as_os_str() == path.as_os_str());
        place.map(|place| self.gallery.cursor = place).is_some()
    }

    /// Turns to the dataset of the window at `path`, and to that window.
    pub fn reveal(&mut self, path: &Path) {
        if let Some(dataset) =
            self.cache.get(path).filter(|item| !item.is_trashed).map(|item| item.entry.dataset.clone())
        {
            self.filter = TextInput::default();
            self.show(Some(dataset));
            self.go_to(path);
        }
    }

    pub fn act(&mut self, action: Action) -> bool {
        let tab = self.tab();
        match action {
            Action::Switch(way) => return self.act(Action::Part(way.round(tab, self.datasets.len() + 1))),
            Action::Part(tab) => self.show(tab.checked_sub(1).and_then(|place| self.datasets.get(place)).cloned()),
            Action::Adjust(way) => self.scale = Some(if way == Way::More { 2 } else { 1 }),
            Action::Filter => self.is_typing = true,
            Action::Mark => {
                self.tiles.get(self.gallery.cursor).into_iter().for_each(|&place| self.source[place].is_marked ^= true);
                self.advance();
            }
            Action::MarkAll => self.mark_all(self.marked().len() < self.tiles.len()),
            Action::Back if !self.marked().is_empty() => self.mark_all(false),
            Action::Back if !self.filter.text().is_empty() => {
                self.filter = TextInput::default();
                self.refilter();
            }
            Action::Back => self.show(self.dataset.clone()),
            _ => return self.gallery.act(action, self.tiles.len()),
        }
        true
    }

    pub fn refilter(&mut self) {
        let cursor = self.chosen().map(|shown| shown.item.clone()).filter(|_| self.filter.text().is_empty());
        self.gallery.cursor = 0;
        self.apply_filter(cursor);
    }

    fn mark_all(&mut self, is_marked: bool) {
        self.source.iter_mut().for_each(|shown| shown.is_marked = false);
        self.tiles.iter().for_each(|&place| self.source[place].is_marked = is_marked);
    }

    /// 0 is all.
    fn tab(&self) -> usize {
        self.datasets.iter().position(|name| Some(name) == self.dataset.as_ref()).map_or(0, |place| place + 1)
    }

    /// The one on show stays, even when it has been emptied.
    fn list_datasets(&mut self) {
        self.datasets = self.cache.datasets();
        self.datasets.extend(self.dataset.clone().filter(|name| !self.datasets.contains(name)));
    }

    fn show(&mut self, dataset: Option<DatasetName>) {
        let cursor = self.chosen().map(|shown| shown.item.clone());
        self.source = self.cache.members(dataset.as_ref()).map(|item| Shown::new(item, Note::default())).collect();
        self.dataset = dataset;
        self.list = None;
        self.gallery.cursor = 0;
        self.list_datasets();
        self.apply_filter(cursor);
    }

    fn apply_filter(&mut self, cursor: Option<Arc<CachedWindow>>) {
        let query = Query::from(self.filter.text());
        let measured = self.source.iter().map(|shown| (shown.entry(), shown.item.labels()));
        self.key_warning = query.unknown_key(measured.clone()).map(|key| format!("no window has the key \"{key}\""));
        self.matches = match self.filter.text().trim() {
            "" => (0..self.source.len()).collect(),
            _ => query.pick(measured.enumerate().map(|(place, (entry, labels))| (place, entry, labels))),
        };
        self.lay_out(cursor);
    }

    /// The cursor stays on its window, or else in its place.
    fn lay_out(&mut self, cursor: Option<Arc<CachedWindow>>) {
        self.tiles = self.matches.iter().copied().filter(|&place| !self.source[place].is_gone).collect();
        self.tile_layout =
            self.tile_layout.around(self.matches.iter().map(|&place| self.source[place].entry().window.build.size()));
        self.gallery.act(Action::Choose(self.gallery.cursor), self.tiles.len());
        if let Some(item) = cursor {
            self.go_to(&item.entry.path);
        }
    }
}
