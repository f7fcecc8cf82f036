//! Drawing a window in tokens. What is not drawn over keeps its material, and new blocks copy its materials.

use lancet_blocks::game::DataVersion;
use lancet_blocks::{BlockState, Build, Grid, Pos, Size, positions};

use crate::materials::MaterialPalette;
use crate::materials::materialise::{bare_state, joined};
use crate::{Token, Tokens};

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub build: Build,
    /// Whether what is done on one side of the middle is done on the other too.
    pub mirrors: bool,
}

impl Drawing {
    /// It mirrors if the window is symmetric.
    pub fn new(build: Build) -> Self {
        Self { mirrors: crate::is_symmetric(&crate::tokenise(&build)), build }
    }

    pub fn token(&self, pos: Pos) -> Token {
        Token::of(&self.build[pos])
    }

    /// The other cell that drawing at `pos` changes.
    fn mirror_cell(&self, pos @ [x, y, z]: Pos) -> Option<Pos> {
        Some([self.build.size()[0] - 1 - x, y, z]).filter(|&mirror_cell| self.mirrors && mirror_cell != pos)
    }

    /// `pos`, and then its mirror image if it has one.
    pub fn affected_cells(&self, pos: Pos) -> impl Iterator<Item = Pos> + use<> {
        [pos].into_iter().chain(self.mirror_cell(pos))
    }

    pub fn paint(&mut self, pos: Pos, token: Token) {
        let changes =
            [(pos, token)].into_iter().chain(self.mirror_cell(pos).map(|mirror_cell| (mirror_cell, token.mirrored())));
        self.set_tokens(changes);
    }

    /// With `tokens`, which are of its size, in place of its own.
    pub fn redrawn(mut self, tokens: &Tokens) -> Build {
        self.set_tokens(tokens.iter().map(|(pos, &token)| (pos, token)));
        self.build
    }

    fn set_tokens(&mut self, changes: impl Iterator<Item = (Pos, Token)>) {
        let changes = Vec::from_iter(changes.filter(|&(pos, token)| self.token(pos) != token));
        let mut states = self.build.map(BlockState::clone);
        let counts = self.build.palette().iter().cloned().zip(self.build.counts()).collect();
        let palette = MaterialPalette::of_build(counts, DataVersion::NEWEST);
        for &(pos, token) in &changes {
            let own = palette.restated(bare_state(token));
            // A fence always has a post, so it cannot stand for every wall.
            states[pos] = if Token::of(&own) == token { own } else { bare_state(token) };
        }
        let is_near = |cell: &Pos| {
            changes.iter().any(|(pos, _)| (0..3).map(|axis| pos[axis].abs_diff(cell[axis])).sum::<usize>() <= 1)
        };
        self.build = joined(states, &Vec::from_iter(positions(self.build.size()).filter(is_near)));
    }

    /// Repeats the row, column or layer at `pos`, unless the window would outgrow `limit`.
    pub fn repeat(&mut self, axis: usize, pos: Pos, limit: Size) {
        let slices = self.slices(axis, pos);
        let kept = (0..self.build.size()[axis]).flat_map(|slice| vec![slice; 1 + usize::from(slices.contains(&slice))]);
        self.restack(axis, &Vec::from_iter(kept), limit[axis]);
    }

    /// Removes the row, column or layer at `pos`, unless nothing would be left.
    pub fn remove(&mut self, axis: usize, pos: Pos) {
        let slices = self.slices(axis, pos);
        let extent = self.build.size()[axis];
        self.restack(axis, &Vec::from_iter((0..extent).filter(|slice| !slices.contains(slice))), extent);
    }

    fn slices(&self, axis: usize, pos: Pos) -> [usize; 2] {
        [pos, self.mirror_cell(pos).unwrap_or(pos)].map(|pos| pos[axis])
    }

    fn restack(&mut self, axis: usize, slices: &[usize], limit: usize) {
        if (1..=limit).contains(&slices.len()) {
            let mut size = self.build.size();
            size[axis] = slices.len();
            self.build = self.build.rearranged(size, |mut pos| {
                pos[axis] = slices[pos[axis]];
                pos
            });
        }
    }

    /// Jambs up to where an arch would spring, and a sill, to start from.
    pub fn frame([width, height]: [usize; 2]) -> Self {
        let token = |[x, y, _]: Pos| match y {
            _ if (x == 0 || x + 1 == width) && (y < 2 || y + width / 2 < height) => Token::Full,
            0 => Token::StairBottom(lancet_blocks::Direction::North),
            _ => Token::Air,
        };
        Self::new(crate::materialise(&Grid::from_fn([width, height, 1], token)))
    }
}

#[cfg(test)]
mod tests {
    use lancet_blocks::Direction::West;

    use super::*;
    use crate::{drawn, materialise, tokenise};

    #[test]
    fn strokes_and_columns_are_mirrored() {
        let mut drawing = Drawing::frame([5, 2]);
        drawing.paint([1, 1, 0], Token::StairTop(West));
        assert_eq!(tokenise(&drawing.build), drawn("#F.7# #nnn#"));
        drawing.repeat(0, [0, 0, 0], [7; 3]);
        drawing.repeat(0, [3, 0, 0], [7; 3]);
        assert_eq!(tokenise(&drawing.build), drawn("##F.7## ##nnn##"));
        drawing.mirrors = false;
        drawing.remove(0, [2, 0, 0]);
        [0; 2].iter().for_each(|_| drawing.remove(1, [0; 3]));
        assert_eq!(tokenise(&drawing.build), drawn("##.7##"));
    }

    #[test]
    fn materials_stay_and_new_blocks_take_after_them() {
        let brick = |state: BlockState| {
            let name = state.name().replace("stone_brick", "mud_brick");
            state.renamed(&name)
        };
        let mut drawing = Drawing::new(materialise(&drawn("#.:.# #nnn#")).restated(brick));
        drawing.paint([1, 1, 0], Token::Full);
        drawing.paint([2, 0, 0], Token::StairTop(West));
        assert_eq!(
            [[3, 1, 0], [2, 0, 0]].map(|pos| drawing.build[pos].short_name()),
            ["mud_bricks", "mud_brick_stairs"]
        );
        assert!(drawing.build[[2, 1, 0]].is("east", "true"), "the pane joins its new neighbour");
    }

    #[test]
    fn every_token_can_be_drawn_beside_every_other() {
        for (first, second) in Token::ALL.into_iter().flat_map(|first| Token::ALL.map(|second| (first, second))) {
            let mut drawing = Drawing { mirrors: false, ..Drawing::frame([4, 2]) };
            drawing.paint([1, 1, 0], first);
            drawing.paint([2, 1, 0], second);
            assert_eq!([1, 2].map(|x| drawing.token([x, 1, 0])), [first, second]);
        }
    }
}
