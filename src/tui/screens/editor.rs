//! The editor: drawing a window in tokens.

use std::array::from_fn;
use std::sync::LazyLock;

use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::portrait::rulers;
use crate::block::{BlockState, Build, Grid, Pos, Region, positions};
use crate::dataset::{Entry, MAX_SIZE, Origin};
use crate::layout::{Keep, Start};
use crate::picture::token_colour;
use crate::text::dimensions;
use crate::tui::keys::{Action, Move, Way};
use crate::tui::paint::{ACCENT, CHOSEN, Colours, Picture, QUIET};
use crate::tui::view::View;
use crate::window::{Anatomy, Draft, Token, drawn, materialise, tokenise};

/// Every token by its glyph, in the order in which a family's key goes through them.
const FAMILIES: [(&str, &str); 9] = [
    ("erase", "."),
    ("full", "#"),
    ("stairs", "F7JLnsuv"),
    ("slab", "_^"),
    ("wall", "|+}{><!"),
    ("pane", ":o"),
    ("gate", "H=IiAVbd"),
    ("trap", "SN~-[]"),
    ("other", "*?"),
];
const PALETTE_WIDTH: u16 = 36;
/// The post's windows, with their jambs.
const FRESH: [usize; 2] = [7, 14];
/// Ink and ground of the cell under the cursor, and of its twin.
const CURSOR: [[[u8; 3]; 2]; 2] = [[[120, 240, 255], [0, 110, 140]], [[110, 170, 185], [20, 66, 84]]];
const LOCKED: [[u8; 3]; 2] = [[240, 200, 110], [84, 62, 20]];

static BRUSHES: LazyLock<[Vec<Token>; 9]> = LazyLock::new(|| FAMILIES.map(|(_, glyphs)| drawn(glyphs).cells().into()));

/// What the drawing started from.
#[derive(Clone)]
pub enum Original {
    Window(Box<Entry>),
    Loose(Origin),
}

pub struct Editor {
    pub original: Original,
    draft: Draft,
    cursor: Pos,
    brush: Token,
    /// Earlier drawings and undone ones, each with where the cursor was.
    history: [Vec<(Build, Pos)>; 2],
    first: Build,
    /// What a model is to leave as it is.
    locks: Grid<bool>,
    /// Whether those are the blocks of a drawing that was completed, and the user has not touched them since.
    is_completing: bool,
    /// How often a model was asked.
    rounds: u64,
    /// Where the drawing was last put, and the part of it that was.
    canvas: Option<(Rect, Region)>,
}

impl Editor {
    pub fn new(build: Build, original: Original) -> Self {
        let ([width, height, depth], face) = (build.size(), Anatomy::measure(&tokenise(&build)).face);
        Self {
            original,
            cursor: [1.min(width - 1), height.saturating_sub(3), depth - 1 - face],
            brush: Token::Full,
            history: Default::default(),
            first: build.clone(),
            locks: Grid::filled(build.size(), false),
            is_completing: false,
            rounds: 0,
            draft: Draft::new(build),
            canvas: None,
        }
    }

    pub fn fresh() -> Self {
        Self::new(Draft::frame(FRESH).build, Original::Loose(Origin::Drawn))
    }

    pub fn build(&self) -> &Build {
        &self.draft.build
    }

    pub fn is_changed(&self) -> bool {
        self.draft.build != self.first
    }

    /// What a model is to start from, and a number that is new each time. With nothing locked, every block is.
    pub fn next_start(&mut self) -> (Start, u64) {
        if !self.locks.cells().contains(&true) {
            (self.locks, self.is_completing) = (self.build().occupied(), true);
        }
        self.rounds += 1;
        let build = self.build().clone();
        let start = match self.is_completing {
            true => Start {
                build: Build::from_fn(build.size(), |pos| {
                    if self.locks[pos] { build[pos].clone() } else { BlockState::air() }
                }),
                keep: Keep::Blocks,
            },
            false => Start { build, keep: Keep::Cells(self.locks.clone()) },
        };
        (start, self.rounds)
    }

    pub fn take_in(&mut self, build: Build) {
        if build.size() == self.build().size() {
            self.change(|draft| draft.build = build);
        }
    }

    fn toggle_locks(&mut self, cells: Vec<Pos>) {
        let is_locked = !cells.iter().all(|&pos| self.locks[pos]);
        cells.into_iter().for_each(|pos| self.locks[pos] = is_locked);
        self.is_completing = false;
    }

    pub fn act(&mut self, action: Action) -> bool {
        let (size, cursor, brushes) = (self.build().size(), self.cursor, BRUSHES.concat());
        match action {
            Action::Go(step) => match (step.arrow(), step) {
                (Some((axis, way)), _) => self.cursor[axis] = way.along(cursor[axis], size[axis]),
                (_, Move::PageUp | Move::First) => self.cursor[1] = size[1] - 1,
                _ => self.cursor[1] = 0,
            },
            Action::Layer(way) => self.cursor[2] = cursor[2].saturating_add_signed(-way.sign()).min(size[2] - 1),
            Action::Switch(way) => {
                let place = brushes.iter().position(|&token| token == self.brush).unwrap_or(0);
                self.brush = brushes[way.round(place, brushes.len())];
            }
            Action::Choose(index) => self.brush = Token::ALL[index % Token::COUNT],
            Action::Mark => self.paint(self.brush),
            Action::Paint(Token::Air) => self.paint(Token::Air),
            Action::Paint(member) => {
                self.brush = self.next_of_family(member);
                self.paint(self.brush);
            }
            Action::Lock => self.toggle_locks([Some(cursor), self.draft.twin(cursor)].into_iter().flatten().collect()),
            Action::LockRow => {
                self.toggle_locks(positions(size).filter(|pos| pos[1] == cursor[1]).collect());
                self.cursor[1] = cursor[1].saturating_sub(1);
            }
            Action::Mirror => self.draft.mirrors ^= true,
            Action::Resize(axis, Way::More) => self.change(|draft| draft.repeat(axis, cursor, MAX_SIZE)),
            Action::Resize(axis, Way::Less) => self.change(|draft| draft.remove(axis, cursor)),
            Action::Undo | Action::Redo => {
                let from = usize::from(action == Action::Redo);
                if let Some((build, cursor)) = self.history[from].pop() {
                    self.history[1 - from].push((std::mem::replace(&mut self.draft.build, build), cursor));
                    self.cursor = cursor;
                }
            }
            _ => return false,
        }
        if size != self.build().size() {
            self.locks = Grid::filled(self.build().size(), false);
        }
        self.cursor = from_fn(|axis| self.cursor[axis].min(self.build().size()[axis] - 1));
        true
    }

    /// Paints or erases where the mouse is, and says whether that is on the drawing.
    pub fn point(&mut self, position: Position, erases: bool) -> bool {
        let Some((place, seen)) = self.canvas.filter(|(place, _)| place.contains(position)) else { return false };
        let [across, up] = [(position.x - place.x, place.width), (place.bottom() - 1 - position.y, place.height)];
        let block = |axis: usize, (cell, cells): (u16, u16)| {
            seen.min[axis] + usize::from(cell) * seen.size()[axis] / usize::from(cells)
        };
        let pos = [block(0, across), block(1, up), self.cursor[2]];
        if self.build().cells().contains(pos) {
            self.cursor = pos;
            self.paint(if erases { Token::Air } else { self.brush });
        }
        true
    }

    /// The one after what the cell holds, or else the brush, or else the first.
    fn next_of_family(&self, member: Token) -> Token {
        let family = BRUSHES.iter().find(|family| family.contains(&member)).map_or(&[][..], Vec::as_slice);
        match family.iter().position(|&token| token == self.draft.token(self.cursor)) {
            Some(place) => family[(place + 1) % family.len()],
            None if family.contains(&self.brush) => self.brush,
            None => member,
        }
    }

    fn paint(&mut self, token: Token) {
        let cursor = self.cursor;
        self.change(|draft| draft.paint(cursor, token));
        if self.is_completing {
            [Some(cursor), self.draft.twin(cursor)]
                .into_iter()
                .flatten()
                .for_each(|pos| self.locks[pos] = token != Token::Air);
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft)) {
        let before = self.build().clone();
        change(&mut self.draft);
        if before != self.draft.build {
            self.history[0].push((before, self.cursor));
            self.history[1].clear();
        }
    }

    pub fn draw(&mut self, view: &mut View, area: Rect) {
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(PALETTE_WIDTH.min(area.width / 2))])
                .areas(area);
        let (size, layer) = (self.build().size(), self.build().size()[2] - self.cursor[2]);
        let name = if let Original::Window(entry) = &self.original { &entry.id } else { "New window" };
        let title = format!("{name}{}", if self.is_changed() { ", not saved" } else { "" });
        let mirror = if self.draft.mirrors { "mirrored" } else { "not mirrored" };
        let locked = Some(self.locks.cells().iter().filter(|&&is| is).count()).filter(|&cells| cells > 0);
        let locked = locked.map(|cells| format!(" · {cells} locked")).unwrap_or_default();
        let inside = view.panel(left, &title, &format!("{} · layer {layer} · {mirror}{locked}", dimensions(size)));
        view.ground(inside);
        self.draw_canvas(view, inside.inner(Margin::new(1, 1)));
        self.draw_palette(view, right);
    }

    /// The cursor's layer, in front of those behind it. A drawing that is too large scrolls.
    fn draw_canvas(&mut self, view: &mut View, area: Rect) {
        let (size, cursor) = (self.build().size(), self.cursor);
        let extent: Pos =
            from_fn(|axis| size[axis].min([area.width / 2, area.height, 0].map(usize::from)[axis]).max(1));
        let earlier = self.canvas.map_or([0, size[1], 0], |(_, seen)| seen.min);
        let start = |axis: usize| {
            earlier[axis]
                .clamp((cursor[axis] + 1).saturating_sub(extent[axis]), cursor[axis])
                .min(size[axis] - extent[axis])
        };
        let seen = Region {
            min: [start(0), start(1), 0],
            max: [start(0) + extent[0] - 1, start(1) + extent[1] - 1, cursor[2]],
        };
        let build = self.build().cut(seen);
        let place = view.mount(area, &Picture::from(&build));
        view.painter.paint_blocks(view.frame.buffer_mut(), &(&build).into(), place, area);
        self.canvas = Some((place, seen));

        let zoom = place.height / extent[1] as u16;
        let in_sight =
            |pos: &Pos| zoom > 0 && (0..2).all(|axis| (seen.min[axis]..=seen.max[axis]).contains(&pos[axis]));
        let locked = positions(size).filter(|&pos| pos[2] == cursor[2] && self.locks[pos]).map(|pos| (pos, LOCKED));
        let pointed = [Some(cursor), self.draft.twin(cursor)].into_iter().flatten().zip(CURSOR);
        for (pos, [ink, ground]) in locked.chain(pointed).filter(|(pos, _)| in_sight(pos)) {
            let [across, down] = [pos[0] - seen.min[0], seen.max[1] - pos[1]].map(|blocks| blocks as u16 * zoom);
            let cell = Rect::new(place.x + 2 * across, place.y + down, 2 * zoom, zoom);
            let colours = view.painter.colours;
            view.painter.paint_blocks(
                view.frame.buffer_mut(),
                &(&self.build().cut(Region { min: pos, max: pos })).into(),
                cell,
                area,
            );
            view.frame.buffer_mut().set_style(cell, Style::new().fg(colours.nearest(ink)).bg(colours.nearest(ground)));
            if self.locks[pos] && colours == Colours::None {
                view.frame.buffer_mut().set_style(cell, Style::new().underlined());
            }
            if pos == cursor && colours == Colours::None {
                view.frame.set_cursor_position(cell.as_position());
            }
        }
        // What is too thin to have an outline shows as its glyph.
        for [x, y, _] in positions([extent[0], extent[1], usize::from(zoom > 0)]) {
            let token = self.draft.token([seen.min[0] + x, seen.max[1] - y, cursor[2]]);
            let cell = Rect::new(place.x + 2 * zoom * x as u16, place.y + zoom * y as u16, 2 * zoom, zoom);
            let (style, buffer) = (view.on_ground(token_colour(token)), view.frame.buffer_mut());
            if token != Token::Air && cell.positions().all(|at| buffer[at].symbol() == " ") {
                buffer[(cell.x + zoom - 1, cell.y + zoom / 2)]
                    .set_char(token.glyph())
                    .set_fg(style.fg.unwrap_or_default());
            }
        }
        let here = [cursor[0] - seen.min[0], cursor[1] - seen.min[1], 0];
        rulers(view, place, build.size(), Region { min: here, max: here });
    }

    fn draw_palette(&self, view: &mut View, area: Rect) {
        let here = self.draft.token(self.cursor).name();
        let inside = view.panel(area, &format!("Brush: {}", self.brush.name()), &format!("here: {here}"));
        let mut rows = inside.rows();
        for (&(name, _), family) in FAMILIES.iter().zip(BRUSHES.iter()) {
            let (Some(shapes), Some(glyphs)) = (rows.next(), rows.next()) else { return };
            let shapes = view.buttons(shapes, [view.hint(Action::Paint(family[0]), &format!("{name:6}"))]);
            for (place, &token) in (0..shapes.width / 3).zip(family) {
                let (shape, build) = (Rect { x: shapes.x + 3 * place, width: 2, ..shapes }, specimen(token));
                view.painter.paint_blocks(view.frame.buffer_mut(), &(&build).into(), shape, shape);
                let style = if token == self.brush { CHOSEN } else { QUIET };
                view.show(Span::styled(format!("{} ", token.glyph()), style), Rect { y: glyphs.y, ..shape });
                view.clickable(Rect { height: 2, ..shape }, Action::Choose(token.index()));
            }
        }
        let notes = [
            "<taller> <wider> <deeper> repeat row, column, layer",
            "<shorter> <narrower> <shallower> remove it · <layer-front> <layer-back> layers",
        ];
        for (note, row) in notes.into_iter().zip(rows) {
            view.show(Line::styled(format!(" {}", view.keys.fill(note)), ACCENT), row);
        }
    }
}

/// As it looks between two blocks.
fn specimen(token: Token) -> Build {
    let row = Grid::from_fn([3, 1, 1], |[x, ..]| if x == 1 { token } else { Token::Full });
    materialise(&row).cut(Region { min: [1, 0, 0], max: [1, 0, 0] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::keys::Keymap;

    #[test]
    fn every_token_has_a_brush_and_every_family_a_key() {
        assert!(Token::ALL.iter().all(|token| BRUSHES.concat().contains(token)));
        assert!(
            BRUSHES.iter().all(|family| Keymap::default().all().any(|(row, _)| row.action == Action::Paint(family[0])))
        );
    }
}
