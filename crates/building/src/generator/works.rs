//! The building under way: what each cell is so far, and the careful ways to change one.

use lancet_blocks::Direction::South;
use lancet_blocks::{Direction, Transform};
use lancet_parts::Token;
use lancet_support::text::printable;

use crate::canvas::Canvas;
use crate::geometry::{Cell, Set, Spot, cell, flood, moved, sides, touching};
use crate::piece::{PaletteId, Piece, Role, turned};
use crate::plan::Wish;
use crate::site::{Body, Facade, MARGIN, Site};
use crate::style::{Mark, Part};

/// Room above the highest roof, for finials and chimneys.
const HEADROOM: i32 = 16;

pub struct Works<'a> {
    pub site: &'a Site<'a>,
    pub canvas: Canvas,
    pub seed: u64,
    /// The palettes whose roofs are of thatch.
    pub thatched: Vec<PaletteId>,
    /// A sentence for each wish that could not be met.
    pub warnings: Vec<String>,
    pub unmet: Vec<Wish>,
}

/// Where a part is set on a face: its middle column, its base, and how far it is moved out.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub face: &'a Facade,
    pub along: i32,
    pub y: i32,
    pub out: i32,
}

impl<'a> Setting<'a> {
    pub fn on(face: &'a Facade, along: i32, y: i32) -> Self {
        Self { face, along, y, out: 0 }
    }

    /// Each cell of `part`, stretched to `height`, with its mark. It stays square to a slanting wall.
    pub fn cells(self, part: &Part, height: i32) -> Vec<(Cell, &Mark)> {
        let mut cells = Vec::new();
        for (y, row) in (self.y - part.drop..).zip(part.stretched(height + part.drop)) {
            cells.extend(row.marks.iter().map(|(column, out, mark)| {
                let middle = self.face.spot(self.along, self.out + out);
                (cell(moved(middle, self.face.right(), column - (part.width - 1) / 2), y), mark)
            }));
        }
        cells
    }
}

impl<'a> Works<'a> {
    pub fn new(site: &'a Site<'a>, seed: u64) -> Self {
        let [min, max] = site.bounds;
        let top = site.all_columns().map(|(_, column)| column.tile.y).fold(0, i32::max);
        let canvas = Canvas::new(cell(min.map(|at| at - MARGIN), 0), cell(max.map(|at| at + MARGIN), top + HEADROOM));
        Self { site, canvas, seed, thatched: Vec::new(), warnings: Vec::new(), unmet: Vec::new() }
    }

    pub fn is_thatched(&self, body: &Body) -> bool {
        self.thatched.contains(&body.palette) && body.likeness.is_none()
    }

    pub fn is_room(&self, at: Cell) -> bool {
        match self.canvas.get(at) {
            Some(piece) => piece == Piece::KeptRoom,
            None => self.site.owner(at).is_some(),
        }
    }

    pub fn is_outside(&self, at: Cell) -> bool {
        match self.canvas.get(at) {
            Some(piece) => matches!(piece, Piece::Open | Piece::KeptOutside),
            None => at[1] >= 0 && self.site.owner(at).is_none(),
        }
    }

    /// Whether it is air indoors that may be built in.
    pub fn is_free_room(&self, at: Cell) -> bool {
        self.is_room(at) && self.canvas.get(at) != Some(Piece::KeptRoom)
    }

    /// Whether it is air out of doors that may be built in.
    pub fn is_free_outside(&self, at: Cell) -> bool {
        self.canvas.get(at).is_none() && self.is_outside(at)
    }

    /// Whether taking it away would let the weather in.
    pub fn is_envelope(&self, at: Cell) -> bool {
        touching(at).into_iter().any(|near| self.is_outside(near) || self.site.owner(near).is_none())
    }

    /// Out of doors, where there is nothing yet.
    pub fn add(&mut self, at: Cell, piece: Piece) {
        if self.is_free_outside(at) {
            self.canvas.set(at, piece);
        }
    }

    /// Indoors, where there is nothing yet.
    pub fn fit(&mut self, at: Cell, piece: Piece) {
        if self.is_free_room(at) {
            self.canvas.set(at, piece);
        }
    }

    /// Changes a whole block of the walling for one of the dressings.
    pub fn dress(&mut self, body: &Body, at: Cell) {
        self.reface(at, body.piece(Role::Dressings, Token::Full));
    }

    /// Puts a whole block in place of one of stone.
    pub fn reface(&mut self, at: Cell, piece: Piece) {
        if piece.is_solid()
            && self
                .canvas
                .get(at)
                .is_some_and(|old| old.is_solid() && matches!(old.role(), Some(Role::Walls | Role::Dressings)))
        {
            self.canvas.set(at, piece);
        }
    }

    /// Out of doors, over any ornament that is there. In a wall, it only changes the stone.
    pub fn lay(&mut self, at: Cell, piece: Piece) {
        if self.site.owner(at).is_some() {
            self.reface(at, piece);
        } else if !self.canvas.get(at).is_some_and(Piece::is_air) {
            self.canvas.set(at, piece);
        }
    }

    /// What `mark` makes on a wall that faces `front`.
    pub fn piece_of(&mut self, body: &Body, mark: &Mark, front: Direction) -> Piece {
        match mark {
            Mark::Block(role, token) => body.piece(*role, turned(*token, front)),
            Mark::Exact(state) => self.canvas.exact(Transform::turns(South.turns_to(front)).state(state)),
            Mark::Room => Piece::KeptRoom,
            Mark::Open => Piece::Open,
        }
    }

    /// Sets a part against the building, and leaves out whatever would be inside it.
    pub fn attach(&mut self, body: &Body, part: &Part, setting: Setting, height: i32) {
        for (at, mark) in setting.cells(part, height) {
            let piece = self.piece_of(body, mark, setting.face.front);
            if !piece.is_air() {
                self.lay(at, piece);
            }
        }
    }

    /// Sets a part into the building, and walls off any room that it would open to the weather.
    pub fn insert(&mut self, body: &Body, part: &Part, setting: Setting) {
        let cells = setting.cells(part, 0);
        for &(at, mark) in &cells {
            let piece = self.piece_of(body, mark, setting.face.front);
            if piece.is_air() || !self.is_room(at) {
                self.canvas.set(at, piece);
            }
        }
        self.seal(body, cells.into_iter().map(|(at, _)| at));
    }

    /// Builds walling wherever a room meets the open air at one of these cells.
    pub fn seal(&mut self, body: &Body, cells: impl IntoIterator<Item = Cell>) {
        for at in cells.into_iter().flat_map(|at| touching(at).into_iter().chain([at])) {
            if self.is_room(at) && touching(at).into_iter().any(|near| self.is_outside(near)) {
                self.canvas.set(at, body.piece(Role::Walls, Token::Full));
            }
        }
    }

    /// The spots that can be walked to from far away.
    pub fn open_ground(&self) -> Set<Spot> {
        let [min, max] = self.site.bounds;
        let is_open = |at: &Spot| {
            (0..2).all(|axis| (min[axis] - MARGIN..max[axis] + MARGIN).contains(&at[axis]))
                && [1, 2].into_iter().all(|y| self.is_outside(cell(*at, y)))
        };
        let mut ground = Set::default();
        flood(&mut ground, [min.map(|at| at - MARGIN)], |at| sides(at).into_iter().filter(is_open));
        ground
    }

    pub fn warn(&mut self, body: &Body, wish: Wish) {
        let name = if body.volume.name.is_empty() { body.kind.name() } else { &body.volume.name };
        let warning =
            format!("the {} has no room for the {} that was wished for", printable(name), wish.feature.name());
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        self.unmet.push(wish);
    }
}
