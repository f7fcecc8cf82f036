//! The Model screen: a trained model's motifs, its token embeddings and its reconstructions.

use std::borrow::Cow;
use std::sync::Arc;

use lancet_app::commands::explain::{Explanation, Figure, Motif};
use lancet_app::window_model::{ModelChoice, ModelLibrary};
use lancet_parts::token_colour;
use lancet_support::text::{count, percent, printable};
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span, Text};

use super::runs::RunsScreen;
use crate::tui::chrome::{self, padded};
use crate::tui::deferred::Deferred;
use crate::tui::gallery::{Gallery, Tile, TileLayout};
use crate::tui::keys::Action;
use crate::tui::paint::{ACCENT, CHOSEN, FAULT, QUIET};
use crate::tui::view::View;
use crate::tui::window_list::WindowList;

const DETAIL_WIDTH: u16 = 36;
const TABS: [&str; 3] = ["Motifs", "Token embeddings", "Reconstructions"];
/// From no use to the most.
const HEAT: [&str; 5] = ["··", "░░", "▒▒", "▓▓", "██"];

#[derive(Default)]
pub struct ModelScreen {
    /// By the choice, and the newest run that it could fall on.
    explanation: Deferred<(ModelChoice, Option<String>), Result<Arc<Explanation>, String>>,
    pub figure: Figure,
    /// One for each figure.
    galleries: [Gallery; 3],
}

impl ModelScreen {
    pub fn explanation(&self) -> Option<&Arc<Explanation>> {
        self.explanation.latest()?.1.as_ref().ok()
    }

    /// The windows behind the chosen motif or reconstruction.
    pub fn list(&self) -> Option<WindowList> {
        let explanation = self.explanation()?;
        let cursor = self.galleries[self.figure as usize].cursor;
        match self.figure {
            Figure::Motifs => explanation
                .motifs
                .get(cursor)
                .map(|motif| WindowList::Named(format!("Windows with motif {}", motif.code), motif.windows.clone())),
            Figure::Embeddings => None,
            Figure::Reconstructions => explanation
                .reconstructions
                .get(cursor)
                .map(|pair| WindowList::Named(pair.id.clone(), vec![pair.full_id.clone()])),
        }
    }

    pub fn act(&mut self, action: Action) -> bool {
        let place = self.figure as usize;
        match action {
            Action::Switch(way) => self.figure = Figure::ALL[way.round(place, TABS.len())],
            Action::Part(place) => self.figure = Figure::ALL[place % TABS.len()],
            _ => {
                let count = self
                    .explanation()
                    .map_or(0, |all| [all.motifs.len(), all.tokens.len(), all.reconstructions.len()][place]);
                return self.galleries[place].act(action, count);
            }
        }
        true
    }

    pub fn draw(&mut self, view: &mut View, area: Rect, runs: &RunsScreen, models: &ModelLibrary) {
        let explain = || {
            let workspace = view.context.workspace.clone();
            let choice = runs.model_choice.clone();
            let models = models.clone();
            move || {
                let explanation = models.choose(&workspace, &choice).and_then(Explanation::of);
                explanation.map(Arc::new).map_err(|fault| fault.to_string())
            }
        };
        let key = (runs.model_choice.clone(), runs.newest_candidate().map(|run| run.id.clone()));
        let outcome = runs.has_model().then(|| self.explanation.get(view.workers, key, explain).cloned());
        let Some(Some(Ok(explanation))) = &outcome else {
            let inside = view.panel(area, "", "");
            return match outcome {
                None => view
                    .invitation(inside, "No model yet. Press <train> to train one, and see here what it has learned."),
                Some(Some(Err(fault))) => view.remark(inside, &fault, FAULT),
                _ => view.remark(inside, "Looking into the model…", QUIET),
            };
        };
        let [left, right] = chrome::beside(area, if self.figure == Figure::Reconstructions { 0 } else { DETAIL_WIDTH });
        let note = if self.figure == Figure::Motifs {
            explanation.model.run.clone()
        } else {
            explanation.heading(self.figure)
        };
        let inside = view.tabbed_panel(left, &TABS.map(String::from), self.figure as usize, &note);
        let gallery = &mut self.galleries[self.figure as usize];
        let Explanation { motifs, reconstructions, .. } = &**explanation;
        match self.figure {
            Figure::Motifs => {
                let tile_layout = TileLayout::default()
                    .around(motifs.iter().map(|motif| motif.build.size()))
                    .enlarged(motifs.len(), inside);
                gallery.draw(view, inside, tile_layout, motifs.len(), |index| {
                    let Motif { code, build, share, .. } = &motifs[index];
                    Tile {
                        builds: vec![Cow::Borrowed(build)],
                        caption: format!("#{code} {}", percent(*share)),
                        is_marked: false,
                    }
                });
                motifs.get(gallery.cursor).into_iter().for_each(|chosen| motif(view, right, chosen));
            }
            Figure::Embeddings => embeddings(view, [inside, right], explanation, gallery.cursor),
            Figure::Reconstructions => {
                let tile_layout = TileLayout::pairs().around(reconstructions.iter().map(|pair| pair.original.size()));
                gallery.draw(view, inside, tile_layout, reconstructions.len(), |index| {
                    let pair = &reconstructions[index];
                    let caption = format!("{} {} · {}", percent(pair.accuracy()), pair.split.name(), pair.id);
                    Tile { builds: pair.builds().map(Cow::Owned).into(), caption, is_marked: false }
                });
            }
        }
    }
}

fn motif(view: &mut View, area: Rect, Motif { code, build, uses, places, windows, .. }: &Motif) {
    let inside = view.panel(area, &format!("Motif {code}"), "");
    let most = places.as_flattened().iter().fold(1, |most, &uses| uses.max(most));
    let cell = |&uses: &usize| [Span::styled(HEAT[(4 * uses).div_ceil(most)], ACCENT), format!("{uses:<4} ").into()];
    let row = |(name, row): (&str, &[usize; 3])| {
        Line::from_iter([Span::styled(format!("{name} "), QUIET)].into_iter().chain(row.iter().flat_map(cell)))
    };
    let mut lines =
        vec![format!("{} in {}", count(*uses, "use"), count(windows.len(), "window")).into(), Line::default()];
    lines.push(Line::styled("      left   centre right", QUIET));
    lines.extend(["upper", "lower"].into_iter().zip(places).map(row));
    lines.push(Line::default());
    let names =
        windows.iter().take(inside.height.into()).map(|id| id.split_once('/').map_or(id.as_str(), |(_, name)| name));
    lines.extend(names.map(|name| Line::styled(printable(name), QUIET)));
    let [above, below] =
        Layout::vertical([Constraint::Length((inside.height * 2 / 5).min(12)), Constraint::Fill(1)]).areas(inside);
    view.picture(above, build);
    view.show(Text::from(lines), padded(below));
}

/// Each token as its glyph on the plane of the first two components, and a list of their names.
fn embeddings(view: &mut View, [plot, list]: [Rect; 2], Explanation { tokens, .. }: &Explanation, cursor: usize) {
    view.ground(plot);
    let inside = plot.inner(Margin::new(2, 1));
    let extent = [0, 1].map(|axis| tokens.iter().map(|token| token.point[axis].abs()).fold(1e-6, f32::max));
    let cell = |[x, y]: [f32; 2]| {
        let along = |share: f32, cells: u16| ((share + 1.0) / 2.0 * f32::from(cells.saturating_sub(1))).round() as u16;
        Rect::new(inside.x + along(x / extent[0], inside.width), inside.y + along(-y / extent[1], inside.height), 1, 1)
    };
    let origin = cell([0.0; 2]);
    let faint = view.on_ground([84, 92, 112]);
    let across = format!("{:─>width$}", " PC1", width = plot.width.into());
    view.show(Line::styled(across, faint), Rect { y: origin.y, height: 1, ..plot }.intersection(plot));
    view.show(
        Text::from_iter((0..plot.height).map(|_| "│")).style(faint),
        Rect { x: origin.x, width: 1, ..plot }.intersection(plot),
    );
    view.show(Span::styled("PC2", faint), Rect::new(origin.x + 2, plot.y, 3, 1).intersection(plot));
    for (index, token) in tokens.iter().enumerate() {
        let style = view.on_ground(token_colour(token.token)).bold();
        view.show(Span::styled(token.token.glyph().to_string(), style), cell(token.point).intersection(inside));
        view.clickable(cell(token.point), Action::Choose(index));
    }
    if let Some(chosen) = tokens.get(cursor) {
        let place = cell(chosen.point);
        let label = format!("{} {}", chosen.token.glyph(), chosen.token.name());
        let fits = place.x + label.len() as u16 <= plot.right();
        let label = if fits { label } else { format!("{} {}", chosen.token.name(), chosen.token.glyph()) };
        let x = if fits { place.x } else { (place.x + 1).saturating_sub(label.len() as u16) };
        view.show(Span::styled(&label, CHOSEN), Rect { x, width: label.len() as u16, ..place }.intersection(plot));
    }

    let inside = padded(view.panel(list, "Tokens, with their cells", ""));
    let first = (cursor + 1).saturating_sub(inside.height.into());
    for ((index, token), row) in tokens.iter().enumerate().skip(first).zip(inside.rows()) {
        let glyph = Span::styled(format!(" {} ", token.token.glyph()), view.on_ground(token_colour(token.token)));
        let name = Span::styled(
            format!(" {:15}", token.token.name()),
            if index == cursor { CHOSEN } else { Default::default() },
        );
        view.show(Line::from_iter([glyph, name, Span::styled(format!(" {}", token.cells), QUIET)]), row);
        view.clickable(row, Action::Choose(index));
    }
}
