//! The Samples screen: new windows, and the chosen one beside the training window that it is most like.

mod batch;
mod unsaved;

use std::borrow::Cow;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

pub use batch::{Batch, BatchRequest, ShownSample};

use lancet_app::commands::sample::DrawRequest;
use lancet_app::window_model::ModelUsed;
use lancet_blocks::Build;
use lancet_learn::layout::TEMPERATURES;
use lancet_parts::{Anatomy, tokenise};

use self::batch::likeness;
use crate::tui::chrome::{self, padded};
use crate::tui::gallery::{Gallery, Tile, TileLayout};
use crate::tui::keys::{Action, Way};
use crate::tui::paint::{ACCENT, CHOSEN, Picture, QUIET};
use crate::tui::view::View;

const DETAIL_WIDTH: u16 = 42;
/// A terminal that is narrower gives all its room to the grid.
const MIN_WIDTH_FOR_DETAIL: u16 = 100;
/// The ratio of one temperature to the one before.
const TEMPERATURE_STEP: f32 = std::f32::consts::SQRT_2;

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Width,
    Height,
    Lights,
    Depth,
    Temperature,
    Seed,
}

const CONTROLS: [(Control, &str); 6] = [
    (Control::Width, "width"),
    (Control::Height, "height"),
    (Control::Lights, "lights"),
    (Control::Depth, "depth"),
    (Control::Temperature, "temperature"),
    (Control::Seed, "seed"),
];

pub struct Samples {
    /// What the last batch was made with.
    pub request: BatchRequest,
    pub model: Option<ModelUsed>,
    samples: Vec<ShownSample>,
    control: usize,
    /// Whether each is shown with its nearest training window.
    compares: bool,
    gallery: Gallery,
}

impl Samples {
    pub fn new(seed: u64) -> Self {
        Self {
            request: BatchRequest::new(seed),
            model: None,
            samples: Vec::new(),
            control: 0,
            compares: false,
            gallery: Gallery::default(),
        }
    }

    /// The new samples replace all but the kept ones, which come first.
    pub fn take_in(&mut self, Batch { request, drawn }: Batch) {
        self.request = request;
        self.model = Some(drawn.model.clone());
        self.samples.retain(|sample| sample.is_kept);
        let mut samples = ShownSample::all_of(drawn);
        samples.retain(|sample| self.samples.iter().all(|kept| kept.build != sample.build));
        self.gallery.cursor = self.samples.len().saturating_sub(samples.is_empty().into());
        self.samples.extend(samples);
    }

    pub fn all(&self) -> &[ShownSample] {
        &self.samples
    }

    pub fn chosen(&self) -> Option<&ShownSample> {
        self.samples.get(self.gallery.cursor)
    }

    pub fn kept(&self) -> Vec<&ShownSample> {
        self.samples.iter().filter(|sample| sample.is_kept).collect()
    }

    /// Whether one is kept that is in no file.
    pub fn has_unsaved(&self) -> bool {
        self.samples.iter().any(|sample| sample.is_kept && !sample.is_saved)
    }

    pub fn note_saved(&mut self, builds: &[Build]) {
        self.samples.iter_mut().for_each(|sample| sample.is_saved |= builds.contains(&sample.build));
    }

    /// The kept ones, or else the one under the cursor.
    pub fn targets(&self) -> Vec<&ShownSample> {
        Some(self.kept()).filter(|kept| !kept.is_empty()).unwrap_or(Vec::from_iter(self.chosen()))
    }

    /// With the next seed, if the last has been used.
    pub fn rerolled(&self) -> BatchRequest {
        BatchRequest { seed: self.request.seed.wrapping_add(self.model.is_some().into()), ..self.request.clone() }
    }

    /// With the chosen control moved by a step or, with no `way`, left to the model. A size starts from the chosen sample's.
    pub fn adjusted(&self, way: Option<Way>) -> BatchRequest {
        let BatchRequest { draw: mut request, mut seed } = self.request.clone();
        if way.is_none() && request.start.in_memory.take().is_some() {
            return BatchRequest { draw: request, seed };
        }
        // A variation has the size of its original.
        request.start.in_memory.take_if(|_| !matches!(CONTROLS[self.control].0, Control::Temperature | Control::Seed));
        let build = self.chosen().map(|sample| &sample.build);
        let anatomy = build.map(|build| Anatomy::measure(&tokenise(build)));
        let step =
            |asked: Option<usize>, seen: Option<usize>| Some(asked.or(seen)?.saturating_add_signed(way?.sign()).max(1));
        match CONTROLS[self.control].0 {
            Control::Width => request.width = step(request.width, anatomy.map(|anatomy| anatomy.width)),
            Control::Height => request.height = step(request.height, build.map(|build| build.size()[1])),
            Control::Lights => request.lights = step(request.lights, anatomy.map(|anatomy| anatomy.lights)),
            Control::Depth => request.depth = step(request.depth, build.map(|build| build.size()[2])),
            Control::Temperature => {
                let power = way.map(|way| {
                    (request.temperature.unwrap_or(1.0).log(TEMPERATURE_STEP).round() + way.sign() as f32) / 2.0
                });
                request.temperature = power.map(|power| {
                    ((100.0 * power.exp2()).round() / 100.0).clamp(*TEMPERATURES.start(), *TEMPERATURES.end())
                });
            }
            Control::Seed => seed = seed.saturating_add_signed(way.map_or(0, Way::sign) as i64),
        }
        BatchRequest { draw: request, seed }
    }

    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::Switch(way) => self.control = way.round(self.control, CONTROLS.len()),
            Action::Part(place) => self.control = place.min(CONTROLS.len() - 1),
            Action::Compare => self.compares ^= true,
            Action::Mark => {
                self.samples.get_mut(self.gallery.cursor).into_iter().for_each(|sample| sample.is_kept ^= true);
                self.gallery.advance(self.samples.len());
            }
            Action::MarkAll => {
                let is_kept = self.kept().len() < self.samples.len();
                self.samples.iter_mut().for_each(|sample| sample.is_kept = is_kept);
            }
            _ => return self.gallery.act(action, self.samples.len()),
        }
        true
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let Some(chosen) = self.chosen() else {
            let inside = view.panel(area, "", "");
            return view.invitation(inside, "No samples yet. Press <reroll> to make some.");
        };
        let [bar, area] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        self.draw_controls(view, bar);
        let [left, right] = chrome::beside(area, if area.width < MIN_WIDTH_FOR_DETAIL { 0 } else { DETAIL_WIDTH });
        let inside = view.panel(right, &format!("Sample {}", self.gallery.cursor + 1), "");
        details(view, inside, chosen);

        let (tile_layout, shown) = if self.compares { (TileLayout::pairs(), 2) } else { (TileLayout::default(), 1) };
        let tile_layout =
            tile_layout.around(self.samples.iter().flat_map(|sample| pair(sample).take(shown).map(Build::size)));
        let note = format!(
            "{} · {} kept · {}",
            view.keys.fill("<compare> nearest"),
            self.kept().len(),
            self.gallery.place(self.samples.len())
        );
        let source = self.model.as_ref().map_or("", |model| &model.run);
        let title = match (self.request.is_variation(), self.compares) {
            (true, _) => format!("Variations from {source}; {}", view.keys.fill("<back> goes back to new windows")),
            (false, true) => format!("From {source}, each on the left of its nearest training window"),
            (false, false) => format!("From {source}"),
        };
        let inside = view.panel(left, &title, &note);
        let tile_layout = tile_layout.fitted(self.samples.len(), inside);
        self.gallery.draw(view, inside, tile_layout, self.samples.len(), |index| {
            let sample = &self.samples[index];
            let nearest = match &sample.nearest {
                Some(near) if self.compares => format!(" new · {} {}", likeness(near), near.id),
                Some(near) if near.likeness == 1.0 => format!(" {}", likeness(near)),
                _ => String::new(),
            };
            Tile {
                builds: pair(sample).take(shown).map(Cow::Borrowed).collect(),
                caption: format!("{}{nearest}", index + 1),
                is_marked: sample.is_kept,
            }
        });
    }

    fn draw_controls(&self, view: &mut View, area: Rect) {
        let BatchRequest { draw: DrawRequest { width, height, lights, depth, temperature, .. }, seed } = self.request;
        let [width, height, lights, depth] =
            [width, height, lights, depth].map(|size| size.map_or("any".into(), |size| size.to_string()));
        let values = [width, height, lights, depth, temperature.unwrap_or(1.0).to_string(), seed.to_string()];
        let mut buttons = Vec::new();
        for (place, ((_, name), value)) in CONTROLS.into_iter().zip(values).enumerate() {
            let [quiet, plain] = if place == self.control { [CHOSEN; 2] } else { [QUIET, Style::new()] };
            let line =
                Line::from_iter([Span::styled(format!(" {name} "), quiet), Span::styled(format!("{value} "), plain)]);
            buttons.push((line, Some(Action::Part(place))));
        }
        let key =
            |action| (Line::styled(format!(" {}", view.keys.label(view.screen, action)), ACCENT.bold()), Some(action));
        buttons.extend([
            key(Action::Adjust(Way::Less)),
            view.hint(Action::Adjust(Way::More), "set"),
            view.hint(Action::Switch(Way::More), "next"),
        ]);
        buttons.push(view.hint(Action::Back, "any"));
        view.buttons(area, buttons);
    }
}

/// The sample and its nearest training window at one scale, each under its name, and then the facts.
fn details(view: &mut View, area: Rect, sample: &ShownSample) {
    let facts = chrome::facts(sample.facts(), padded(area).width);
    let parts = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(facts.len() as u16)];
    let [names, pictures, below] = Layout::vertical(parts).areas(area);
    let halves = Layout::horizontal(pair(sample).map(|_| Constraint::Fill(1)));
    let headings = [Line::styled("new", ACCENT.bold()), Line::styled("nearest in training", QUIET)];
    headings
        .into_iter()
        .zip(halves.split(names).iter())
        .for_each(|(heading, &place)| view.show(heading.centered(), place));
    view.ground(pictures);
    let places = halves.spacing(2).split(pictures);
    let rows_per_block =
        |build: &Build| f32::from(Picture::from(build).fit(places[0].as_size()).height) / build.size()[1] as f32;
    let scale = pair(sample).map(rows_per_block).fold(f32::INFINITY, f32::min);
    for (build, place) in pair(sample).zip(places.iter()) {
        let height = (scale * build.size()[1] as f32).round() as u16;
        view.picture(place.centered_vertically(Constraint::Length(height)), build);
    }
    view.clickable(pictures, Action::Open);
    view.show(Text::from(facts), padded(below));
}

fn pair(sample: &ShownSample) -> impl Iterator<Item = &Build> {
    [&sample.build].into_iter().chain(sample.nearest.as_ref().map(|near| &near.build))
}
