//! What windows, doorways and arches share: an outline at a place on a face, cut one layer at a time.

use std::ops::RangeInclusive;

use lancet_blocks::Direction::North;
use lancet_parts::Token;

use super::works::{Setting, Works};
use crate::geometry::{Cell, spot};
use crate::piece::{Piece, Role, turned};
use crate::site::{Body, Facade};
use crate::tracery::{Arch, Archway};

#[derive(Clone)]
pub struct Aperture<'a> {
    pub body: &'a Body<'a>,
    pub face: &'a Facade,
    pub arch: Arch,
    pub outline: Archway,
    /// Of the opening's lowest, leftmost cell.
    pub left: i32,
    pub bottom: i32,
}

impl<'a> Aperture<'a> {
    pub fn new(
        body: &'a Body,
        face: &'a Facade,
        arch: Arch,
        [left, bottom]: [i32; 2],
        [width, height]: [i32; 2],
    ) -> Self {
        Self { body, face, arch, outline: Archway::new(arch, width, height), left, bottom }
    }

    pub fn cell(&self, [x, y]: [i32; 2], out: i32) -> Cell {
        self.face.cell(self.left + x, self.bottom + y, out)
    }

    /// The next order of the arch: a block wider all round.
    pub fn widened(&self) -> Self {
        let size = [self.outline.width + 2, self.outline.height + 1];
        Self::new(self.body, self.face, self.arch, [self.left - 1, self.bottom], size)
    }

    pub fn stone(&self, token: Token) -> Piece {
        self.body.piece(Role::Dressings, turned(token, self.face.front))
    }

    /// Whether the wall is whole at a point, and this body's own.
    pub fn is_walled(&self, works: &Works, point: [i32; 2]) -> bool {
        (1 - self.body.thickness..=0).map(|out| self.cell(point, out)).all(|at| {
            works.canvas.get(at).is_some_and(|piece| piece.is_solid() && piece.role() != Some(Role::Roof))
                && works.site.owner(at) == Some(self.body.rank)
        })
    }

    /// Cuts one layer and leaves `air` in it. The walling runs up to its edge.
    pub fn hollow(&self, works: &mut Works, out: i32, air: Piece) {
        for point @ [x, y] in self.outline.cells() {
            let token = self.outline.token(x, y);
            works.canvas.set(self.cell(point, out), if token == Token::Air { air } else { self.stone(token) });
        }
    }

    /// Hollows one layer, and dresses the stones round it.
    pub fn cut(&self, works: &mut Works, out: i32, air: Piece) {
        self.hollow(works, out, air);
        // A small square window has only its lintel and its sill dressed, or the walling would be lost between them.
        let has_sill = !self.body.treatment.has_plain_windows();
        let is_dressed = |[x, y]: [i32; 2]| {
            out < 0
                || (self.arch != Arch::Square && self.outline.width > 1)
                || (self.outline.width > 1 && (0..self.outline.width).contains(&x) && (has_sill || y >= 0))
        };
        self.outline
            .frame()
            .filter(|(point, _)| is_dressed(*point))
            .for_each(|(point, _)| works.dress(self.body, self.cell(point, out)));
    }

    /// Stands a shaft in each side of a layer that has been cut, with a capital under the arch.
    pub fn add_shafts(&self, works: &mut Works, out: i32) {
        for x in [0, self.outline.width - 1] {
            for y in 0..self.outline.springing() {
                works.canvas.set(self.cell([x, y], out), self.stone(Token::WallPost));
            }
        }
    }

    /// Slopes the outer edge of the sill.
    pub fn add_sill(&self, works: &mut Works) {
        for x in (0..self.outline.width).filter(|&x| self.outline.token(x, 0) == Token::Air) {
            let at = self.cell([x, -1], 0);
            if works.canvas.is_solid(at) && works.canvas.is_solid(self.cell([x, -1], -1)) && at[1] > 0 {
                works.canvas.set(at, self.stone(Token::StairBottom(North)));
            }
        }
    }

    /// Lets every other stone of the jambs run on into the walling.
    pub fn add_quoins(&self, works: &mut Works) {
        for y in (0..self.outline.springing()).step_by(2) {
            [-2, self.outline.width + 1].into_iter().for_each(|x| works.dress(self.body, self.cell([x, y], 0)));
        }
    }

    pub fn add_hood(&self, works: &mut Works) {
        for (point, token) in self.outline.hood() {
            works.add(self.cell(point, 1), self.stone(token));
        }
    }

    /// Sets the style's surround for this width and this storey, if the wall before it is clear.
    pub fn add_surround(&self, works: &mut Works) {
        let Self { body, face, outline, .. } = self;
        let storey = body.floors.iter().filter(|&&floor| floor < self.bottom).count().max(1);
        let fitting = body.parts(&body.treatment.surrounds).filter(|part| part.width == outline.width + 2);
        let Some(part) = fitting.take(storey).last() else { return };
        let setting = Setting::on(face, self.left + (outline.width - 1) / 2, self.bottom);
        // The rows over those that stretch are its head.
        let head = part.rows.iter().rev().take_while(|row| !row.stretches).count() as i32;
        let cells = setting.cells(part, outline.height + head);
        let is_clear = |at: Cell| face.locate(spot(at))[1] < 1 || works.is_free_outside(at);
        if part.height() - part.drop <= outline.height + head && cells.iter().all(|&(at, _)| is_clear(at)) {
            works.attach(body, part, setting, outline.height + head);
        }
    }

    /// A thin bar across the middle of one layer.
    pub fn add_meeting_rail(&self, works: &mut Works, out: i32) {
        let height = self.outline.height;
        let rail = if height % 2 == 0 { Token::TrapBottomClosed } else { Token::TrapTopClosed };
        for x in (0..self.outline.width).filter(|&x| self.outline.token(x, height / 2) == Token::Air) {
            works.canvas.set(self.cell([x, height / 2], out), self.stone(rail));
        }
    }

    /// Walls off any room that these `layers` have opened to the weather.
    pub fn seal(&self, works: &mut Works, layers: RangeInclusive<i32>) {
        let cells = self.outline.cells().flat_map(|point| layers.clone().map(move |out| self.cell(point, out)));
        works.seal(self.body, cells);
    }

    /// Keeps ornament away from one layer of the opening, where nothing is built yet.
    pub fn keep_clear(&self, works: &mut Works, out: i32) {
        for at in self.outline.cells().map(|point| self.cell(point, out)) {
            works.add(at, Piece::KeptOutside);
            works.fit(at, Piece::KeptRoom);
        }
    }
}
