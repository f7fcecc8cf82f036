//! The colours that tell tokens apart in pictures.

use lancet_blocks::{BlockState, Build};
use lancet_render::{from_hex, material_colour, to_bytes};

use crate::Token;

/// What the blocks of an elevation are coloured by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Colouring {
    #[default]
    Materials,
    Tokens,
}

impl Colouring {
    pub fn colour(self, state: &BlockState) -> [u8; 3] {
        match self {
            Self::Materials => material_colour(state),
            Self::Tokens => token_colour(Token::of(state)),
        }
    }
}

/// A hue for each shape, and a shade of it for each way that it can lie.
pub fn token_colour(token: Token) -> [u8; 3] {
    const FAMILIES: [(usize, u32); 11] = [
        (0, 0x59617a),
        (1, 0xc8c8c8),
        (2, 0xf2d24b),
        (4, 0xf5923e),
        (8, 0xf0607a),
        (12, 0x5bb4f0),
        (14, 0x62cf7a),
        (21, 0xb98cf5),
        (29, 0x49d6c8),
        (35, 0xff9ff0),
        (36, 0xa08060),
    ];
    let (first, hue) = FAMILIES.into_iter().rfind(|&(first, _)| first <= token.index()).unwrap_or(FAMILIES[0]);
    to_bytes(from_hex(hue).map(|channel| channel * [1.0, 0.8, 0.92, 0.7][(token.index() - first) % 4]))
}

/// Turned so that an elevation shows most of it. From the front, a buttress is only a strip.
pub fn best_side(part: &Build, kind: &str) -> Build {
    part.clone().turned(usize::from(kind.eq_ignore_ascii_case("buttress") && part.size()[2] > part.size()[0]))
}
