//! The Build screen: the building, and its choices beside it.

use lancet_app::Error;
use lancet_app::commands::build::{BuildError, GeneratedBuilding};
use lancet_app::window_model::ModelLibrary;
use lancet_building::massing::MassingError;
use lancet_building::{Dimension, Template};
use lancet_render::{Scene, Textures};
use lancet_support::text::{count, dimensions, percent, printable};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use super::{BuildScreen, Draft, Order, Preview, Shown};
use crate::tui::chrome::{self, padded, wrapped};
use crate::tui::keys::{Action, BuildChoice, Way};
use crate::tui::paint::{ACCENT, Bitmap, FAULT, Picture, QUIET};
use crate::tui::view::View;

const PANEL_WIDTH: u16 = 34;
/// In degrees. A long lens keeps towers upright.
const FIELD_OF_VIEW: f32 = 20.0;
const CHOICES: [(BuildChoice, &str); 10] = [
    (BuildChoice::Source, "building"),
    (BuildChoice::Size(Dimension::Length), "length"),
    (BuildChoice::Size(Dimension::Width), "width"),
    (BuildChoice::Size(Dimension::Height), "height"),
    (BuildChoice::Style, "style"),
    (BuildChoice::Tracery, "tracery"),
    (BuildChoice::Stone, "stone"),
    (BuildChoice::Roof, "roof"),
    (BuildChoice::Covering, "covering"),
    (BuildChoice::Seed, "seed"),
];

/// How far the work on an order has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Drafting,
    Finishing,
    Ready,
}

impl BuildScreen {
    pub fn draw(&mut self, view: &mut View, area: Rect, models: &ModelLibrary) {
        let order = self.order();
        let stage = self.advance(view, &order, models);
        let latest = self.preview.latest();
        let preview = latest.and_then(|(_, preview)| preview.as_ref().ok().cloned());
        let generated = preview.as_ref().map(|preview| preview.generated.as_ref());

        let [left, right] = chrome::beside(area, PANEL_WIDTH);
        let title = generated.map_or(String::new(), |own| format!("{}, {}", own.source.name, own.building.style));
        let note = match stage {
            Stage::Drafting => "building…".into(),
            Stage::Finishing => "drawing tracery…".into(),
            Stage::Ready => view.keys.fill("arrows turn · <larger> <smaller> zoom"),
        };
        let inside = view.panel(left, &title, &note);
        match latest.filter(|_| stage == Stage::Ready) {
            Some((_, Err(Error::Build(BuildError::Shape { fault: MassingError::Outline, .. })))) => {
                view.invitation(inside, "This is an outline. Press <build-higher> to raise walls on it.");
            }
            Some((_, Err(fault))) => view.remark(inside, &fault.to_string(), FAULT),
            _ => view.ground(inside),
        }
        let size = generated.map_or(String::new(), |own| dimensions(own.building.build.size()));
        let panel = padded(view.panel(right, &size, ""));
        self.draw_choices(view, panel, preview.as_deref());
        if let Some(shown) = self.shown(stage) {
            self.draw_building(view, inside, shown);
        }
    }

    /// Starts the work that is due: a quick draft, and then the building with the model's tracery.
    fn advance(&mut self, view: &View, order: &Order, models: &ModelLibrary) -> Stage {
        let job = || (order.clone(), view.context.workspace.clone());
        let earlier = self.preview.latest().and_then(|(_, preview)| preview.as_ref().ok());
        let draft = self.draft.get(view.workers, order.clone(), || {
            let (order, workspace) = job();
            let known = earlier.map(|preview| preview.generated.known_tracery.clone()).unwrap_or_default();
            move || Draft::of(&order, &workspace, known).ok().map(Into::into)
        });
        if draft.is_none() {
            return Stage::Drafting;
        }
        let preview = self.preview.get(view.workers, order.clone(), || {
            let ((order, workspace), models) = (job(), models.clone());
            move || Ok(Preview::of(&order, &workspace, &models)?.into())
        });
        if preview.is_some() { Stage::Ready } else { Stage::Finishing }
    }

    /// The newest that there is to show.
    fn shown(&self, stage: Stage) -> Option<Shown> {
        let (draft_order, draft) = self.draft.latest()?;
        match self.preview.latest() {
            Some((_, Ok(preview))) if self.is_over_model => Some(Shown::Overlay(preview.clone())),
            Some((order, Ok(preview))) if order == draft_order => Some(Shown::Building(preview.clone())),
            _ => draft.clone().filter(|_| stage != Stage::Ready).map(Shown::Draft),
        }
    }

    fn draw_building(&mut self, view: &mut View, area: Rect, shown: Shown) {
        let viewpoint = self.viewpoint;
        let pixels = view.painter.pixels(area);
        self.sketch.get(view.workers, (shown.clone(), viewpoint, pixels), || {
            move || {
                let (build, silhouette) = shown.blocks();
                let fitted = silhouette.fit(viewpoint.camera(build.size()).with_field_of_view(FIELD_OF_VIEW), pixels);
                let camera = fitted.with_field_of_view(FIELD_OF_VIEW * viewpoint.scale());
                Bitmap::solid(Scene::new(build, &Textures::Generated).sketch(&camera, pixels))
            }
        });
        if let Some((_, bitmap)) = self.sketch.latest() {
            view.painter.paint(view.frame.buffer_mut(), &Picture::Bitmap(bitmap.clone()), area, area);
        }
    }

    fn draw_choices(&self, view: &mut View, area: Rect, preview: Option<&Preview>) {
        let generated = preview.map(|preview| preview.generated.as_ref());
        let cap = |action| view.keys.label(view.screen, action);
        let row = |keys: String, name: &str, value: Span<'static>| {
            Line::from_iter([Span::styled(format!("{keys:<4}"), ACCENT.bold()), format!("{name:<8} ").into(), value])
        };
        let mut rows = Vec::new();
        for (choice, name) in CHOICES.into_iter().filter(|&(choice, _)| self.choices.applies(choice)) {
            let [more, less] = [Way::More, Way::Less].map(|way| Action::Change(choice, way));
            let value = match self.choices.chosen(choice) {
                Some(chosen) => Span::styled(printable(&chosen), Style::new().bold()),
                None => Span::styled(printable(&self.unchosen(choice, generated)), QUIET),
            };
            rows.push((row(format!("{} {}", cap(more), cap(less)), name, value), more));
        }
        for (place, (name, is_wanted)) in self.choices.parts().into_iter().enumerate() {
            let value = match is_wanted {
                Some(is_wanted) => Span::styled(if is_wanted { "yes" } else { "no" }, Style::new().bold()),
                None => Span::styled("by seed", QUIET),
            };
            rows.push((row(cap(Action::Part(place)), &format!("{name:<13}"), value), Action::Part(place)));
        }
        if preview.is_some_and(|preview| preview.overlay.is_some()) {
            let value =
                Span::styled(if self.is_over_model { "plan and model" } else { "building" }, Style::new().bold());
            rows.push((row(cap(Action::Compare), "shown", value), Action::Compare));
        }
        let mut places = area.rows();
        for ((line, action), place) in rows.into_iter().zip(&mut places) {
            view.show(line, place);
            view.clickable(place, action);
        }
        if let Some((preview, first)) = preview.zip(places.nth(1)) {
            let notes = [notes(preview, self.is_over_model, area.width), self.templates(view, area.width)].concat();
            view.show(Text::from(notes), Rect { height: area.bottom() - first.y, ..first });
        }
    }

    /// What else there is to build, while a template is on show.
    fn templates(&self, view: &View, width: u16) -> Vec<Line<'static>> {
        let Some(shown) = self.choices.request().source.template() else { return Vec::new() };
        let others = Template::ALL.into_iter().cycle().skip(shown as usize + 1).take(Template::ALL.len() - 1);
        let next = view.keys.fill("<build-next> goes on to");
        let next = format!("{next} {}", Vec::from_iter(others.map(Template::name)).join(", "));
        let paragraph = |text| [String::new()].into_iter().chain(wrapped(text, width));
        [shown.description(), &next].into_iter().flat_map(paragraph).map(|line| Line::styled(line, QUIET)).collect()
    }

    /// What stands in for a choice that is left open.
    fn unchosen(&self, choice: BuildChoice, generated: Option<&GeneratedBuilding>) -> String {
        match choice {
            BuildChoice::Size(dimension) => {
                self.choices.size(dimension).map_or("the shape's".into(), |size| size.to_string())
            }
            BuildChoice::Style => generated.map_or(String::new(), |own| own.building.style.clone()),
            BuildChoice::Tracery => "copied".into(),
            BuildChoice::Roof => "as planned".into(),
            _ => "usual".into(),
        }
    }
}

fn notes(preview: &Preview, is_over_model: bool, width: u16) -> Vec<Line<'static>> {
    let generated = &preview.generated;
    let building = &generated.building;
    let mut facts = Vec::new();
    if let Some(overlay) = preview.overlay.as_ref().filter(|_| is_over_model) {
        let volumes = count(generated.source.plan.volumes.len(), "volume");
        facts.push(format!("{volumes}, {} overlap", percent(overlay.overlap)));
        facts.push("White is in both, orange only in the model, and blue only in the plan".into());
    } else {
        facts.push(format!("{}, {}", count(building.windows.len(), "window"), count(building.doors.len(), "door")));
        facts.extend((generated.windows_drawn() > 0).then(|| format!("Tracery by {}", generated.model())));
    }
    let placement = generated.source.survey.as_ref().map(|survey| &survey.placement);
    facts.extend(placement.map(|own| own.sentence.clone()));
    let quiet = facts.into_iter().map(|text| (text, QUIET));
    let warnings = placement.into_iter().flat_map(|own| own.warnings.clone()).chain(generated.warnings());
    let warnings = warnings.map(|warning| (warning, FAULT));
    let lines =
        |(text, style): (String, Style)| wrapped(&text, width).into_iter().map(move |line| Line::styled(line, style));
    quiet.chain(warnings).flat_map(lines).collect()
}
