//! Fitting one window into a wall: the largest that nothing cuts across, with its glass a layer behind its tracery.

use std::ops::Range;

use lancet_blocks::Direction::North;
use lancet_parts::Token;

use super::aperture::Aperture;
use super::works::Works;
use crate::geometry::{Cell, beside, cell, spot, square, touching};
use crate::piece::{Piece, Role, turned};
use crate::plan::VolumeKind;
use crate::site::{Body, Facade};
use crate::tracery::{
    Arch, Archway, Commission, LANCETS, LEAST_ROSE, MULLIONED, SASH, Tracery, Transoms, WIDEST_WINDOW, is_plain,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    Glass,
    Rose,
    Louvres,
}

/// What a window may be.
#[derive(Clone)]
pub struct WindowBrief<'a> {
    pub body: &'a Body<'a>,
    pub face: &'a Facade,
    /// It is centred in these columns.
    pub span: Range<i32>,
    /// It takes as many of these rows as it can.
    pub rows: Range<i32>,
    pub widest: i32,
    pub arch: Arch,
    pub label: &'a str,
    pub filling: Filling,
    /// Whether there is solid masonry behind it, and not a room.
    pub is_blind: bool,
    pub has_hood: bool,
}

/// A window that has been cut and glazed.
pub struct GlazedWindow<'a> {
    pub opening: Aperture<'a>,
    /// The layer that its tracery stands in.
    pub layer: i32,
    /// The tracery that it still needs.
    pub commission: Option<Commission>,
}

impl GlazedWindow<'_> {
    /// Two opposite corners of its opening, from the wall's face to its glass.
    pub fn corners(&self) -> [Cell; 2] {
        let outline = &self.opening.outline;
        [self.opening.cell([0, 0], 0), self.opening.cell([outline.width - 1, outline.height - 1], self.layer - 1)]
    }

    pub fn set_tracery(&self, works: &mut Works, design: &Tracery) {
        for point @ [x, y] in self.opening.outline.cells() {
            let token = design.token(x, y);
            if token != Token::Air {
                works.canvas.set(self.opening.cell(point, self.layer), self.opening.stone(token));
            }
        }
    }
}

impl<'a> WindowBrief<'a> {
    /// As the style has them.
    pub fn usual(body: &'a Body, face: &'a Facade, span: &Range<i32>, rows: Range<i32>, label: &'a str) -> Self {
        let treatment = body.treatment;
        let between_jambs = span.len() as i32 - if body.kind == VolumeKind::Bay { 0 } else { 2 };
        let room = (between_jambs - 2 * i32::from(treatment.window_margin)).max(between_jambs.min(3));
        Self {
            body,
            face,
            span: span.clone(),
            rows,
            widest: i32::from(treatment.window_width).min(room),
            arch: treatment.arch,
            label,
            filling: Filling::Glass,
            is_blind: body.is_solid,
            has_hood: treatment.hoods,
        }
    }

    pub fn cut(&self, works: &mut Works) -> Option<GlazedWindow<'a>> {
        let room = self.span.len() as i32;
        let widest = if self.face.is_slanted {
            (if room <= 4 { room } else { room - 2 }).min(4).min(self.widest + 1)
        } else {
            self.widest
        };
        let widths = (1..=widest).rev().filter(|width| (room - width) % 2 == 0);
        let opening = widths.into_iter().find_map(|width| self.tallest(works, width))?;
        Some(if self.face.is_slanted { self.glaze_slanted(works, opening) } else { self.glaze(works, opening) })
    }

    fn has_reveal(&self, width: i32) -> bool {
        // In a small window it would hide the glass from anyone who did not stand square to it.
        let is_large = width >= 7 || self.rows.len() >= 14;
        let is_large = is_large && !is_plain(self.label);
        self.body.thickness >= 3 && width >= 3 && is_large && self.arch != Arch::Square && self.filling != Filling::Rose
    }

    /// The highest window of this width that fits, brought down as far as it can go.
    fn tallest(&self, works: &Works, width: i32) -> Option<Aperture<'a>> {
        let left = self.span.start + (self.span.len() as i32 - width) / 2;
        let sized = |bottom, height| Aperture::new(self.body, self.face, self.arch, [left, bottom], [width, height]);
        if self.filling == Filling::Rose {
            let outline =
                (LEAST_ROSE..=WIDEST_WINDOW as i32).contains(&width).then(|| Tracery::rose(width, 0).outline)?;
            let bottoms = (self.rows.start..=self.rows.end - width).rev();
            let mut roses = bottoms.map(|bottom| Aperture { outline: outline.clone(), ..sized(bottom, 0) });
            return roses.find(|rose| self.fits(works, rose, -1..width + 1));
        }
        let head = Archway::new(self.arch, width, 0).height;
        let least = match self.arch {
            Arch::Square => 2.min(self.rows.len() as i32).max(1),
            // A group of lancets is mostly stone at the top.
            _ if self.label == LANCETS && width >= 5 => head + 6,
            _ if (6..=9).contains(&width) => width + 2,
            _ => head + ((width + 1) / 2).min(4),
        };
        let top = self.rows.end - i32::from(self.has_reveal(width) && self.rows.len() as i32 > least + 2);
        let mut bottoms = (self.rows.start..=top - least).rev();
        let shortest =
            bottoms.find_map(|bottom| Some(sized(bottom, least)).filter(|own| self.fits(works, own, -1..least + 1)))?;
        let lowest = self.rows.start.max(shortest.bottom + least - 4 * width - 4);
        let goes_down = |&bottom: &i32| self.fits(works, &sized(bottom, shortest.bottom + least - bottom), -1..1);
        let bottom = (lowest..shortest.bottom).rev().take_while(goes_down).last().unwrap_or(shortest.bottom);
        Some(sized(bottom, shortest.bottom + least - bottom))
    }

    /// Whether these rows have whole wall round the opening, open air before it and a room behind.
    fn fits(&self, works: &Works, opening: &Aperture, rows: Range<i32>) -> bool {
        let Aperture { outline, left, .. } = opening;
        let is_slanted = self.face.is_slanted;
        let is_clear = |point| (1..=2).all(|out| !works.site.is_obstructed(opening.cell(point, out)));
        let is_bare = |point| works.is_free_outside(opening.cell(point, 1));
        let lights_room = |point| match (self.is_blind, is_slanted) {
            (true, _) => works.canvas.is_solid(opening.cell(point, -1)),
            (_, true) => {
                let at = opening.cell(point, 0);
                let is_foreign = |near| {
                    works
                        .canvas
                        .get(cell(near, at[1]))
                        .is_some_and(|piece| matches!(piece.role(), Some(Role::Roof | Role::Timber)))
                };
                self.diagonal(at).take(4).any(|at| works.is_room(at)) && !square(spot(at), 2).any(is_foreign)
            }
            _ => works.is_room(opening.cell(point, -self.body.thickness)),
        };
        let is_skin = |point| {
            works.canvas.is_solid(opening.cell(point, 0))
                && works.site.owner(opening.cell(point, 0)) == Some(self.body.rank)
        };
        let is_walled =
            |point| if is_slanted || self.is_blind { is_skin(point) } else { opening.is_walled(works, point) };
        let point_fits = |point @ [x, y]: [i32; 2]| match (outline.contains(x, y), outline.is_frame(x, y)) {
            (true, _) => is_walled(point) && is_clear(point) && is_bare(point) && lights_room(point),
            (_, true) if is_slanted && outline.contains(x, y - 1) == outline.contains(x, y + 1) => true,
            (_, true) => is_walled(point) && !works.site.is_obstructed(opening.cell(point, 1)),
            _ => true,
        };
        let margin = i32::from(self.body.thickness == 1 && !self.is_blind);
        (is_slanted || self.face.is_flat(left - margin..left + outline.width + margin))
            && rows.into_iter().all(|y| (-1..=outline.width).all(|x| point_fits([x, y])))
    }

    /// The cells from `start` into a slanted wall.
    fn diagonal(&self, start: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(start), |&at| Some(beside(beside(at, self.face.front.opposite()), self.face.across)))
    }

    fn backing(&self) -> Piece {
        match self.filling {
            Filling::Louvres => self.body.piece(Role::Roof, turned(Token::StairBottom(North), self.face.front)),
            _ if self.is_blind => self.body.piece(Role::Shadow, Token::Full),
            _ => self.body.piece(Role::Glass, if self.face.is_slanted { Token::Glass } else { Token::Pane }),
        }
    }

    fn glaze(&self, works: &mut Works, opening: Aperture<'a>) -> GlazedWindow<'a> {
        let body = self.body;
        let outer = opening.widened();
        let is_sound = |point| outer.is_walled(works, point) && works.is_free_outside(outer.cell(point, 1));
        let has_reveal = self.has_reveal(opening.outline.width)
            && opening.outline.height > opening.outline.width
            && outer.outline.cells().all(is_sound)
            && self.face.is_flat(outer.left..outer.left + outer.outline.width);
        let layer = match body.thickness {
            1 if !self.is_blind => 1,
            3.. if has_reveal || self.filling == Filling::Rose => -1,
            _ => 0,
        };
        let front = if has_reveal { &outer } else { &opening };
        if layer < 1 {
            front.hollow(works, 0, Piece::Open);
            opening.cut(works, layer, Piece::Open);
        }
        if opening.outline.width > 1
            && !has_reveal
            && self.arch != Arch::Square
            && self.span.len() as i32 >= opening.outline.width + 4
        {
            opening.outline.frame().for_each(|(point, _)| works.dress(body, opening.cell(point, 0)));
        }
        if has_reveal {
            outer.add_shafts(works, 0);
        } else if layer < 1
            && opening.outline.width >= 5
            && self.arch != Arch::Square
            && !is_plain(self.label)
            && self.span.len() as i32 >= opening.outline.width + 6
        {
            opening.add_quoins(works);
        }
        for point in opening.outline.cells() {
            works.canvas.set(opening.cell(point, layer - 1), self.backing());
            for out in (1 - body.thickness..layer - 1).filter(|_| !self.is_blind) {
                works.canvas.set(opening.cell(point, out), Piece::KeptRoom);
            }
        }
        for out in 1 - body.thickness..0 {
            opening.outline.frame().for_each(|(point, _)| works.dress(body, opening.cell(point, out)));
        }
        if layer < 1 && self.filling != Filling::Rose && !is_plain(self.label) {
            front.add_sill(works);
        }
        if layer == 1 && self.arch == Arch::Square && !is_plain(self.label) {
            // With no layer to spare, mullions stand between the panes.
            let mullions = opening.outline.cells().filter(|[x, _]| x % 2 == 1 && opening.outline.width % 2 == 1);
            mullions.for_each(|point| works.canvas.set(opening.cell(point, 0), opening.stone(Token::WallPost)));
        }
        if self.has_hood || (layer == 1 && self.arch != Arch::Square) {
            front.add_hood(works);
        }
        if self.filling == Filling::Glass {
            front.add_surround(works);
        }
        if self.label == SASH && layer < 1 && opening.outline.height >= 4 && self.filling == Filling::Glass {
            opening.add_meeting_rail(works, layer);
        }
        front.keep_clear(works, 1);
        opening.keep_clear(works, -body.thickness);

        let commission = (layer < 1 && self.filling != Filling::Rose && !is_plain(self.label)).then(|| Commission {
            transoms: if body.treatment.transoms { Transoms::IF_TALL } else { Transoms::NONE },
            ..Commission::new(opening.outline.clone(), if self.arch == Arch::Square { MULLIONED } else { self.label })
        });
        let window = GlazedWindow { opening, layer, commission };
        if self.filling == Filling::Rose && layer < 1 && !is_plain(self.label) {
            window.set_tracery(works, &Tracery::rose(window.opening.outline.width, works.seed));
        }
        window
    }

    /// On a wall at an angle each column is cut by itself, and whole blocks of glass close it behind and beside.
    fn glaze_slanted(&self, works: &mut Works, opening: Aperture<'a>) -> GlazedWindow<'a> {
        let body = self.body;
        let inwards = self.face.front.opposite();
        let across = self.face.across;
        let backing =
            if self.filling == Filling::Louvres { body.piece(Role::Shadow, Token::Full) } else { self.backing() };

        let is_inner = |works: &Works, at: Cell| {
            body.ground.depth(spot(at)) >= 0
                && works.site.owner(at) == Some(body.rank)
                && touching(at).into_iter().all(|near| works.site.owner(near).is_some())
        };
        let mut glass = Vec::new();
        for point @ [x, y] in opening.outline.cells() {
            let at = opening.cell(point, 0);
            let is_mullion = opening.outline.width == 3 && x == 1 && !is_plain(self.label);
            let piece = match opening.outline.token(x, y) {
                Token::Air if is_mullion && y < opening.outline.springing() - 1 => opening.stone(Token::WallPost),
                Token::Air => Piece::Open,
                _ => opening.stone(Token::SlabTop),
            };
            works.canvas.set(at, piece);
            glass.extend(
                [inwards, across].map(|side| beside(at, side)).into_iter().filter(|&near| is_inner(works, near)),
            );
        }
        opening.outline.frame().for_each(|(point, _)| works.dress(body, opening.cell(point, 0)));
        glass.iter().for_each(|&at| works.canvas.set(at, backing));
        for &start in glass.iter().filter(|_| !self.is_blind) {
            for at in self.diagonal(start).take(3).flat_map(|at| [at, beside(at, inwards), beside(at, across)]) {
                let is_walling = works.canvas.get(at).and_then(Piece::role) == Some(Role::Walls);
                if is_walling && is_inner(works, at) && !works.is_envelope(at) {
                    works.canvas.set(at, Piece::KeptRoom);
                }
            }
        }
        works.seal(body, opening.outline.cells().map(|point| opening.cell(point, 0)));
        opening.keep_clear(works, 1);
        GlazedWindow { opening, layer: 0, commission: None }
    }
}
