//! Windows as grids of geometry tokens.
//!
//! A window faces south: its viewer has east on the right and sees the layer with the highest z.

mod anatomy;
mod facing;
mod material;
mod patch;
mod token;

pub use anatomy::{Anatomy, Zones};
pub use facing::guess_facing;
pub use material::materialise;
pub use patch::{Patch, PatchGeometry};
pub use token::Token;

use crate::block::{BlockState, Build, Grid};

pub type Tokens = Grid<Token>;

/// How likely each token is in one cell, by [`Token::index`].
pub type Chances = [f32; Token::COUNT];

pub fn likeliest(chances: &Chances) -> Token {
    let more_likely = |best: usize, index: usize| if chances[index] > chances[best] { index } else { best };
    Token::ALL[(0..Token::COUNT).fold(0, more_likely)]
}

pub fn tokenise(build: &Build) -> Tokens {
    build.map(Token::of)
}

/// How many cells hold each token that occurs, the commonest first, from how many hold each state.
pub fn census(states: &[(&BlockState, u64)]) -> Vec<(Token, u64)> {
    let mut counts = Token::ALL.map(|token| (token, 0));
    states.iter().for_each(|(state, count)| counts[Token::of(state).index()].1 += count);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().filter(|&(_, count)| count > 0).collect()
}

pub fn is_symmetric(tokens: &Tokens) -> bool {
    let last = tokens.size()[0] - 1;
    tokens.iter().all(|([x, y, z], token)| token.mirrored() == tokens[[last - x, y, z]])
}

/// A window one block thick from rows of [`Token::glyph`]s, top first, parted by white space.
#[cfg(test)]
pub fn drawn(text: &str) -> Tokens {
    let token = |glyph| Token::ALL.into_iter().find(|token| token.glyph() == glyph).unwrap();
    let rows: Vec<Vec<Token>> = text.split_whitespace().rev().map(|row| row.chars().map(token).collect()).collect();
    Grid::from_fn([rows[0].len(), rows.len(), 1], |[x, y, _]| rows[y][x])
}
