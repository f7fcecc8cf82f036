//! An opening with its stonework, and what is done to any design.

use lancet_blocks::Direction::{East, West};
use lancet_blocks::{Grid, Pos, SIDES, positions};
use lancet_parts::{Token, Tokens, drawn};

use super::arch::Archway;
use super::{MULLIONED, PERPENDICULAR};

/// Lights get another transom for each so many rows.
const TALLEST_LIGHTS: usize = 26;

/// The bars that cross a window's lights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transoms {
    /// Or as many as leave two rows to each tier.
    Exactly(usize),
    /// One if the lights are at least so many rows high, and more if they are very tall.
    IfTall(usize),
}

impl Transoms {
    pub const NONE: Self = Self::Exactly(0);
    /// As Perpendicular windows have them.
    pub const IF_TALL: Self = Self::IfTall(9);

    /// As windows with the tracery of `label` have them.
    pub fn usual(label: &str) -> Self {
        match label {
            MULLIONED => Self::IfTall(5),
            PERPENDICULAR => Self::IF_TALL,
            _ => Self::NONE,
        }
    }

    /// Their rows, in lights that are `shaft` high.
    pub(super) fn rows(self, shaft: i32) -> impl Iterator<Item = i32> {
        let count = match self {
            Self::Exactly(count) => count.min((shaft - 1).max(0) as usize / 2),
            Self::IfTall(rows) => usize::from(shaft as usize >= rows) + shaft as usize / TALLEST_LIGHTS,
        } as i32;
        (1..=count).map(move |tier| tier * (shaft + 1) / (count + 1) - shaft % 2)
    }
}

/// An opening and the stonework in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracery {
    pub outline: Archway,
    bars: Tokens,
}

impl Tracery {
    pub fn empty(outline: Archway) -> Self {
        let size = [outline.width as usize, outline.height as usize, 1];
        Self { bars: Grid::from_fn(size, |[x, y, _]| outline.token(x as i32, y as i32)), outline }
    }

    pub(super) fn of_bars(outline: Archway, bars: Tokens) -> Self {
        Self { outline, bars }
    }

    /// With the tracery of `window`, as far as `outline` shows it. The window is framed as [`Archway::framed`] is, and
    /// its opening encloses the outline.
    pub fn of_window(outline: Archway, window: &Tokens) -> Self {
        let mut design = Self::empty(outline.clone());
        for [x, y] in outline.cells() {
            let token = window[[x as usize + 1, y as usize + 1, 0]];
            if !token.is_open() {
                design.put(x, y, token);
            }
        }
        design.mended()
    }

    /// A full block outside the opening.
    pub fn token(&self, x: i32, y: i32) -> Token {
        if self.outline.contains(x, y) { self.bars[[x as usize, y as usize, 0]] } else { Token::Full }
    }

    /// As a window of one layer, with a sill, jambs and an arch.
    pub fn framed(&self) -> Tokens {
        let mut frame = self.outline.framed();
        let Archway { width, height, .. } = self.outline;
        if self.outline.springing() == height {
            (0..width as usize + 2).for_each(|x| frame[[x, height as usize + 1, 0]] = Token::Full);
            [0, width as usize + 1].into_iter().for_each(|x| frame[[x, height as usize, 0]] = Token::Full);
        }
        self.set_in(frame)
    }

    /// The same for a rose, which has a ring of stone.
    pub fn ringed(&self) -> Tokens {
        let mut ring = Grid::filled([self.outline.width as usize + 2, self.outline.height as usize + 2, 1], Token::Air);
        self.ring().for_each(|([x, y], token)| ring[[(x + 1) as usize, (y + 1) as usize, 0]] = token);
        self.set_in(ring)
    }

    fn set_in(&self, mut frame: Tokens) -> Tokens {
        self.outline.cells().for_each(|[x, y]| frame[[x as usize + 1, y as usize + 1, 0]] = self.token(x, y));
        frame
    }

    /// Crosses the lights with rows of little arches.
    pub(super) fn add_transoms(&mut self, transoms: Transoms) {
        let row = |y| Vec::from_iter((0..self.outline.width).map(|x| self.token(x, y)));
        let lights = row(0);
        let shaft = (0..self.outline.height).take_while(|&y| row(y) == lights).count() as i32;
        if matches!(transoms, Transoms::IfTall(_)) && lights.iter().all(|&token| token == Token::Air) {
            return;
        }
        // The narrow lights of a house have a plain bar.
        let is_narrow = open_runs(&lights).iter().all(|&[_, width]| width == 1);
        let is_plain = is_narrow && self.outline.springing() == self.outline.height;
        for y in transoms.rows(shaft) {
            for [left, width] in open_runs(&lights) {
                if is_plain {
                    self.put_bar(left, width, y);
                } else {
                    self.put_head(left, width, y);
                    self.put_capitals(left, width, y);
                }
            }
        }
    }

    /// Only where the opening is still empty.
    pub(super) fn put(&mut self, x: i32, y: i32, token: Token) {
        if self.token(x, y) == Token::Air {
            self.bars[[x as usize, y as usize, 0]] = token;
        }
    }

    /// Where other stone is there already, the two make a whole block.
    pub(super) fn merge(&mut self, x: i32, y: i32, token: Token) {
        match self.token(x, y) {
            Token::Air => self.put(x, y, token),
            own if own == token || own == Token::Full || token == Token::Air => {}
            _ => self.bars[[x as usize, y as usize, 0]] = Token::Full,
        }
    }

    /// The arch of one light.
    pub(super) fn put_head(&mut self, left: i32, width: i32, y: i32) {
        for x in 0..width {
            let token = match x {
                0 if width > 1 => Token::StairTop(West),
                _ if x == width - 1 && width > 1 => Token::StairTop(East),
                _ => Token::SlabTop,
            };
            self.put(left + x, y, token);
        }
    }

    /// The same, but a light 3 or 4 wide gets a point, in the row above.
    pub(super) fn put_pointed_head(&mut self, left: i32, width: i32, y: i32) {
        let head = match width {
            3 => drawn("J^L F.7"),
            4 => drawn("JF7L F..7"),
            _ => return self.put_head(left, width, y),
        };
        head.iter().for_each(|([x, row, _], &token)| self.put(left + x as i32, y + row as i32, token));
    }

    /// A whole block in the mullion on each side of a light, for its arch to spring from.
    pub(super) fn put_capitals(&mut self, left: i32, width: i32, y: i32) {
        [left - 1, left + width].into_iter().for_each(|x| self.merge(x, y, Token::Full));
    }

    /// Across one light. A wall joins the mullions of a narrow one, where a slab would hang between them.
    pub(super) fn put_bar(&mut self, left: i32, width: i32, y: i32) {
        if width == 1 { self.put(left, y, Token::WallPost) } else { self.put_head(left, width, y) }
    }

    /// Without stone that hangs in the air, and with each mullion carried up to the arch.
    pub(super) fn mended(mut self) -> Self {
        let bars = &self.bars;
        let is_stone = |pos: Pos| bars[pos] != Token::Air;
        let is_at_edge = |pos: Pos| SIDES.iter().any(|&step| bars.beside(pos, step).is_none());
        let held = positions(bars.size()).filter(|&pos| is_stone(pos) && is_at_edge(pos));
        let is_held = bars.flood(held, &SIDES, |_, to| is_stone(to));
        self.bars = Grid::from_fn(bars.size(), |pos @ [x, y, _]| match bars[pos] {
            _ if !is_held[pos] => Token::Air,
            Token::SlabTop
                if y > 0
                    && bars[[x, y - 1, 0]] == Token::WallPost
                    && self.outline.token(x as i32, y as i32) == Token::SlabTop =>
            {
                Token::Full
            }
            token => token,
        });
        self
    }
}

/// The left and the width of each run of air in a row.
pub(super) fn open_runs(row: &[Token]) -> Vec<[i32; 2]> {
    let runs = lancet_parts::stacks(row).filter(|run| row[run.start] == Token::Air);
    runs.map(|run| [run.start as i32, run.len() as i32]).collect()
}

pub fn upside_down(token: Token) -> Token {
    match token {
        Token::SlabBottom => Token::SlabTop,
        Token::SlabTop => Token::SlabBottom,
        Token::StairBottom(back) => Token::StairTop(back),
        Token::StairTop(back) => Token::StairBottom(back),
        other => other,
    }
}
