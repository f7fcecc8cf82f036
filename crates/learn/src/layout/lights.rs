//! Plain lights and a sill, for models that learn only tracery.

use lancet_blocks::Direction::North;
use lancet_parts::Token;

use super::Error;

/// As [`lancet_parts::light_row`], with an error if the lights do not fit.
pub fn light_row(width: usize, lights: usize) -> Result<Vec<Token>, Error> {
    lancet_parts::light_row(width, lights).ok_or(Error::Lights { width, lights })
}

pub fn sill_row(width: usize) -> Vec<Token> {
    [&[Token::Full], &[Token::StairBottom(North)].repeat(width)[..], &[Token::Full]].concat()
}
