//! From the cells of an old opening to the outline that its new tracery is drawn in.

use lancet_blocks::Direction::{East, West};
use lancet_blocks::{Grid, positions};
use lancet_parts::{Token, Tokens};

use crate::tracery::{Arch, Archway, upside_down};

/// Whether it rounds off the top of an opening.
fn is_soffit(token: Token) -> bool {
    matches!(token, Token::StairTop(East | West) | Token::SlabTop)
}

impl Archway {
    /// The outline of `cells`, which are symmetric. It keeps those `old` stones that round off the opening, and where
    /// the opening steps without any, it gets a `corner` for each step.
    pub(super) fn of_cells(cells: &Grid<bool>, old: &Tokens, corner: Token) -> Self {
        let [width, height, _] = cells.size();
        let is_open = |x: usize, y: usize| cells.contains([x, y, 0]) && cells[[x, y, 0]];
        // `next` is the row beyond, and `turn` makes a foot look like a head.
        let rounding = |x: usize, y: usize, next: usize, end: usize, turn: fn(Token) -> Token| {
            let is_stepped = !is_open(0, end);
            let row = Vec::from_iter((0..width).map(|x| turn(old[[x, y, 0]])));
            // Under a square head, stairs that have a mullion among them belong to the lights.
            let is_arched = is_stepped || is_soffit(row[0]) && row.iter().all(|&own| own.is_open() || is_soffit(own));
            let is_end = !is_open(x.wrapping_sub(1), y) && is_open(x + 1, y) && 2 * x + 1 < width;
            let token = match row[x] {
                _ if is_open(x, next) || !is_arched => return None,
                own if is_soffit(own) && (2 * x + 1 < width || own == Token::SlabTop) => own,
                _ if is_end && is_stepped => corner,
                _ => return None,
            };
            Some(turn(token))
        };
        let left_half = |x: usize, y: usize| match is_open(x, y) {
            false => Token::Full,
            true => rounding(x, y, y + 1, height - 1, |token| token)
                .or_else(|| rounding(x, y, y.wrapping_sub(1), 0, upside_down))
                .unwrap_or(Token::Air),
        };
        let token = |x: usize, y| if 2 * x < width { left_half(x, y) } else { left_half(width - 1 - x, y).mirrored() };
        Self::of_tokens(&Grid::from_fn(cells.size(), |[x, y, _]| token(x, y)))
    }

    /// The plain rows at the bottom are left out of its head.
    fn of_tokens(tokens: &Tokens) -> Self {
        let [width, height, _] = tokens.size();
        let plain = tokens.rows().into_iter().take_while(|row| row.iter().all(|&token| token == Token::Air)).count();
        Self::of_head(Grid::from_fn([width, height - plain, 1], |[x, y, _]| tokens[[x, y + plain, 0]]), height as i32)
    }

    /// The rows that narrow towards the bottom, as in a rose.
    pub(super) fn foot(&self) -> i32 {
        let is_shaped = |y: &i32| (0..self.width).any(|x| self.token(x, *y) != Token::Air);
        (0..self.height / 2).take_while(is_shaped).count() as i32
    }

    pub(super) fn is_round(&self) -> bool {
        self.width == self.height && self.foot() > 0
    }

    pub(super) fn with_flat_foot(&self) -> Self {
        let foot = self.foot() as usize;
        let token = |x: usize, y: usize| if y < foot { Token::Air } else { self.token(x as i32, y as i32) };
        Self::of_tokens(&Grid::from_fn([self.width as usize, self.height as usize, 1], |[x, y, _]| token(x, y)))
    }

    /// The highest opening with that `head` that fits inside, if there is a row of lights under it.
    pub(super) fn inscribed(&self, head: Arch) -> Option<Self> {
        let lowest = Self::new(head, self.width, 0).height + 1;
        let flat = self.with_flat_foot();
        let mut outlines = (lowest..=self.height).rev().map(|height| Self::new(head, self.width, height));
        outlines.find(|own| own.cells().all(|[x, y]| flat.contains(x, y))).filter(|_| self.foot() == 0)
    }

    /// With `token` for each stair and slab.
    pub(super) fn lined_with(&self, token: Token) -> Self {
        let size = [self.width as usize, self.height as usize, 1];
        let own = positions(size).map(|[x, y, _]| self.token(x as i32, y as i32));
        let cells = own.map(|own| if matches!(own, Token::Air | Token::Full) { own } else { token }).collect();
        Grid::from_cells(size, cells).map_or_else(|| self.clone(), |tokens| Self::of_tokens(&tokens))
    }
}
