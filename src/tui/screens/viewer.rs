//! One build, as large as the terminal allows: flat or in 3-D, layer by layer, in materials or in tokens.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbImage;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span, Text};

use super::portrait::{self, rulers};
use crate::block::{Build, Kind, Region};
use crate::dataset::{Entry, Parcel};
use crate::picture::{Camera, Finish, Plate, Scene, Textures, elevation_in, token_colour};
use crate::text::{dimensions, printable};
use crate::tui::chrome::{self, padded};
use crate::tui::keys::{Action, Move};
use crate::tui::paint::{Art, Overlay, Picture, QUIET};
use crate::tui::view::View;
use crate::tui::work::Slow;
use crate::window::{Anatomy, PatchGeometry, Token, Tokens, tokenise};

const PANEL_WIDTH: u16 = 38;
/// A build with a larger front, or more cells, is shown only in 3-D.
const LARGEST_FLAT: [usize; 2] = [1 << 14, 1 << 20];
/// A build that is no deeper opens flat.
const DEEPEST_FLAT: usize = 6;
const TURN_DEGREES: i32 = 15;
/// The side of a 3-D view that is saved.
const SAVED_PIXELS: usize = 1024;

/// A colour, a name and how many cells have it.
type Legend = Vec<([u8; 3], String, u64)>;

pub struct Subject {
    pub parcel: Parcel,
    /// If it is a window in a dataset.
    pub entry: Option<Entry>,
    /// Whether it is one of the tiles of the screen under the viewer.
    pub has_others: bool,
    facts: Vec<(String, String)>,
    /// For each [`Finish`].
    legends: [Legend; 2],
}

impl Subject {
    pub fn new<'a>(parcel: Parcel, facts: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let counts = parcel.build.counts();
        let legends = [Finish::Materials, Finish::Tokens].map(|finish| {
            let mut totals = BTreeMap::new();
            for (state, &count) in parcel
                .build
                .palette()
                .iter()
                .zip(&counts)
                .filter(|&(state, &count)| count > 0 && Kind::of(state) != Kind::Air)
            {
                let token = Token::of(state);
                let name = if finish == Finish::Tokens {
                    format!("{} {}", token.glyph(), token.name())
                } else {
                    state.short_name().into()
                };
                totals.entry(name).or_insert_with(|| (finish.colour(state), 0)).1 += count;
            }
            let mut legend = Vec::from_iter(totals.into_iter().map(|(name, (colour, count))| (colour, name, count)));
            legend.sort_by_key(|&(.., count)| std::cmp::Reverse(count));
            legend
        });
        Self {
            parcel,
            entry: None,
            has_others: false,
            facts: facts.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            legends,
        }
    }

    pub fn of(entry: &Entry) -> Self {
        Self { entry: Some(entry.clone()), ..Self::new(Parcel::of(entry), portrait::facts(entry)).among_others() }
    }

    pub fn among_others(self) -> Self {
        Self { has_others: true, ..self }
    }

    fn can_lie_flat(&self) -> bool {
        let [width, height, depth] = self.parcel.build.size();
        width * height <= LARGEST_FLAT[0] && width * height * depth <= LARGEST_FLAT[1]
    }
}

/// How a build is looked at in 3-D.
#[derive(Clone, Copy, PartialEq)]
struct Stance {
    azimuth: i32,
    elevation: i32,
    /// Each step is a fifth nearer.
    zoom: i32,
}

impl Stance {
    const USUAL: Self = Self { azimuth: 30, elevation: 20, zoom: 0 };

    /// It stays outside the build, as rays must start there.
    fn camera(self, size: [usize; 3]) -> Camera {
        let radius = size.iter().map(|&side| (side * side) as f32).sum::<f32>().sqrt() / 2.0;
        let (distance, centre) = (radius * (1.02 + 1.7 * 0.8_f32.powi(self.zoom)), size.map(|side| side as f32 / 2.0));
        Camera::orbit(centre, distance, self.azimuth as f32, self.elevation as f32)
    }
}

/// A sketch of the whole of `build`, for a picture of so many pixels.
pub fn sketch(build: &Build, pixels: [u32; 2]) -> Arc<Art> {
    Art::solid(Scene::new(build, &Textures::Generated).sketch(&Stance::USUAL.camera(build.size()), pixels))
}

pub struct Viewer {
    pub subject: Arc<Subject>,
    is_solid: bool,
    stance: Stance,
    finish: Finish,
    /// Counted from the front: the only one shown when flat, and the first shown in 3-D.
    layer: Option<usize>,
    /// The patch under the cursor, while the grid is shown.
    patch: Option<usize>,
    view: Slow<(Stance, Option<usize>, [u32; 2]), Arc<Art>>,
}

impl Viewer {
    pub fn new(subject: Subject) -> Self {
        let is_solid =
            subject.entry.is_none() && subject.parcel.build.size()[2] > DEEPEST_FLAT || !subject.can_lie_flat();
        let (subject, stance) = (Arc::new(subject), Stance::USUAL);
        Self { subject, is_solid, stance, finish: Finish::default(), layer: None, patch: None, view: Slow::default() }
    }

    /// Another subject, looked at in the same way.
    pub fn turn_to(&mut self, subject: Subject) {
        let Self { is_solid, stance, finish, patch, .. } = *self;
        *self = Self {
            is_solid: is_solid || !subject.can_lie_flat(),
            stance,
            finish,
            patch: patch.and(Some(0)),
            ..Self::new(subject)
        };
    }

    fn build(&self) -> &Build {
        &self.subject.parcel.build
    }

    pub fn act(&mut self, action: Action) -> bool {
        let (depth, is_bound) = (self.build().size()[2], !self.subject.can_lie_flat());
        match (action, self.patch) {
            (Action::Solid, _) => self.is_solid ^= true,
            (Action::Finish, _) => {
                self.finish = if self.finish == Finish::Tokens { Finish::Materials } else { Finish::Tokens };
                self.is_solid = false;
            }
            (Action::Grid, patch) => (self.patch, self.is_solid) = (patch.xor(Some(0)), false),
            (Action::Layer(way), _) => {
                self.layer = way.along(self.layer.map_or(0, |layer| layer + 1), depth + 1).checked_sub(1)
            }
            (Action::Adjust(way), _) => {
                (self.stance.zoom, self.is_solid) = ((self.stance.zoom + way.sign() as i32).clamp(-3, 12), true)
            }
            (Action::Go(step), Some(patch)) if !self.is_solid => {
                let [columns, rows] = self.starts().map(|starts| starts.len());
                self.patch = Some(step.from(patch, columns * rows, [columns, rows]));
            }
            (Action::Go(Move::Left | Move::Right), _) if !self.is_solid => return false,
            (Action::Go(step), _) => match step.arrow() {
                Some((0, way)) => self.turn([way.sign() as i32 * TURN_DEGREES, 0]),
                Some((_, way)) => self.turn([0, way.sign() as i32 * TURN_DEGREES]),
                None => self.stance = Stance::USUAL,
            },
            _ => return false,
        }
        self.is_solid |= is_bound;
        true
    }

    /// By degrees round the build, and over it.
    pub fn turn(&mut self, [round, over]: [i32; 2]) {
        let Stance { azimuth, elevation, .. } = &mut self.stance;
        (*azimuth, *elevation) = ((*azimuth + round).rem_euclid(360), (*elevation + over).clamp(-85, 85));
        self.is_solid = true;
    }

    fn starts(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|axis| PatchGeometry::DEFAULT.starts(axis, self.build().size()[axis]))
    }

    /// Where the patch under the cursor starts, from the left and from the top.
    fn patch_origin(&self) -> Option<[usize; 2]> {
        let (patch, [lefts, tops]) = (self.patch.filter(|_| !self.is_solid)?, self.starts());
        Some([lefts[patch % lefts.len()], *tops.get(patch / lefts.len())?])
    }

    /// The layer that is shown alone, or else the one that shows the design best.
    fn face(&self) -> Tokens {
        let layer = self.layer.unwrap_or_else(|| Anatomy::measure(&tokenise(self.build())).face);
        tokenise(&layers(self.build(), layer, layer))
    }

    pub fn chosen_patch(&self) -> Option<Tokens> {
        let [left, top] = self.patch_origin()?;
        PatchGeometry::DEFAULT
            .cut(&self.face())
            .into_iter()
            .find(|patch| patch.origin == [left, top, 0])
            .map(|patch| patch.tokens)
    }

    /// Work that draws what is on show, in full quality.
    pub fn photograph(&self) -> impl Fn() -> RgbImage + Clone + Send + use<> {
        let (subject, &Self { is_solid, stance, finish, layer, .. }) = (self.subject.clone(), self);
        move || {
            let build = &subject.parcel.build;
            if is_solid {
                return Scene::new(&behind(build, layer), &Textures::Generated)
                    .view(&stance.camera(build.size()), SAVED_PIXELS);
            }
            let picture = elevation_in(&layer.map_or(build.clone(), |layer| layers(build, layer, layer)), finish);
            let mut plate = Plate::new([picture.width(), picture.height()].map(|side| 2 * side + 64));
            plate.paste([32; 2], &picture, 2);
            plate.into()
        }
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let [left, right] = chrome::beside(area, PANEL_WIDTH);
        let layer = self
            .layer
            .map_or("all layers".into(), |layer| format!("layer {} of {}", layer + 1, self.build().size()[2]));
        let arrows = match self.patch_origin() {
            _ if self.is_solid => "arrows turn · ".into(),
            Some([left, top]) => format!("patch {left},{top} · "),
            None => String::new(),
        };
        let note = format!("{arrows}{} {layer}", view.keys.fill("<layer-front> <layer-back>"));
        let inside = view.panel(left, &self.subject.parcel.name, &note);
        view.ground(inside);
        if self.is_solid {
            self.draw_solid(view, inside)
        } else {
            self.draw_flat(view, inside)
        }

        let inside = padded(view.panel(right, &dimensions(self.build().size()), ""));
        let mut lines =
            chrome::facts(self.subject.facts.iter().map(|(name, value)| (name.as_str(), value.clone())), inside.width);
        lines.push(Line::default());
        lines.extend(self.subject.legends[self.finish as usize].iter().take(inside.height.into()).map(
            |(colour, name, count)| {
                let swatch = Span::styled("██", view.on_ground(*colour));
                Line::from_iter([
                    swatch,
                    format!(" {} ", printable(name)).into(),
                    Span::styled(count.to_string(), QUIET),
                ])
            },
        ));
        // The legend is what the tokens are looked at for.
        let skipped = if self.finish == Finish::Tokens { lines.len().saturating_sub(inside.height.into()) } else { 0 };
        let facts = lines.iter().position(|line| line.spans.is_empty()).unwrap_or(0) + 1;
        view.show(Text::from(lines.split_off(if skipped > 0 { facts } else { 0 })), inside);
    }

    fn draw_solid(&mut self, view: &mut View, area: Rect) {
        let ([across, down], stance, layer) = (view.painter.resolution(), self.stance, self.layer);
        let pixels = [u32::from(area.width) * across, u32::from(area.height) * down];
        self.view.get(view.waker, (stance, layer, pixels), || {
            let subject = self.subject.clone();
            move || {
                let build = &subject.parcel.build;
                Art::solid(
                    Scene::new(&behind(build, layer), &Textures::Generated)
                        .sketch(&stance.camera(build.size()), pixels),
                )
            }
        });
        if let Some((_, art)) = self.view.latest() {
            view.painter.paint(view.frame.buffer_mut(), &Picture::Art(art.clone()), area, area);
        }
    }

    fn draw_flat(&self, view: &mut View, area: Rect) {
        let build = self.layer.map_or_else(|| self.build().clone(), |layer| layers(self.build(), layer, layer));
        let (size @ [width, height, _], geometry) = (build.size(), PatchGeometry::DEFAULT);
        let fits_glyphs =
            self.finish == Finish::Tokens && 4 * width + 4 <= area.width.into() && height <= area.height.into();
        let glyphs_width = Constraint::Length(if fits_glyphs { 2 * width as u16 + 2 } else { 0 });
        let [area, glyphs] = Layout::horizontal([Constraint::Fill(1), glyphs_width]).areas(area);
        let focus = self.patch_origin().map(|[left, top]| Region {
            min: [left, height.saturating_sub(top + geometry.size()[1]), 0],
            max: [left + geometry.size()[0] - 1, height - 1 - top, 0],
        });
        let grid = focus.map(|_| [0, 1].map(|axis| geometry.stride()[axis]));
        let area = area.inner(Margin::new(1, focus.is_some().into()));
        let place =
            view.picture(area, Picture::with(&build, Overlay { finish: self.finish, focus, grid, is_plan: false }));
        focus.into_iter().for_each(|focus| rulers(view, place, size, focus));
        if fits_glyphs {
            let face = self.face();
            let glyph = |token: Token| Span::styled(format!("{} ", token.glyph()), view.on_ground(token_colour(token)));
            let rows =
                Text::from_iter((0..height).rev().map(|y| Line::from_iter((0..width).map(|x| glyph(face[[x, y, 0]])))));
            view.show(rows, glyphs.centered_vertically(Constraint::Length(height as u16)));
        }
    }
}

/// From the layer `first` to `last`, which count from the front.
fn layers(build: &Build, first: usize, last: usize) -> Build {
    let [width, height, depth] = build.size();
    build.cut(Region { min: [0, 0, depth - 1 - last], max: [width - 1, height - 1, depth - 1 - first] })
}

fn behind(build: &Build, first: Option<usize>) -> Cow<'_, Build> {
    match first {
        Some(first) => Cow::Owned(layers(build, first, build.size()[2] - 1)),
        None => Cow::Borrowed(build),
    }
}
