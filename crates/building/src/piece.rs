//! What the generator puts in a cell: a shape and the part that it plays, with the material left until last.

use lancet_blocks::Direction::{self, East, North, South, West};
use lancet_parts::Token;
use serde::Deserialize;

/// What a block is for, which decides its material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Walls,
    #[default]
    Dressings,
    /// The chiselled form of the dressings.
    Carving,
    Roof,
    Glass,
    Timber,
    Floor,
    /// The dark squares of a floor, and the backs of blind openings.
    Shadow,
    /// The underside of a roof.
    Boards,
    Iron,
}

impl Role {
    pub const ALL: [Self; 10] = [
        Self::Walls,
        Self::Dressings,
        Self::Carving,
        Self::Roof,
        Self::Glass,
        Self::Timber,
        Self::Floor,
        Self::Shadow,
        Self::Boards,
        Self::Iron,
    ];
}

/// Which of a building's sets of materials a block is built in. There is one for each style in it.
pub type PaletteId = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Air indoors that must stay clear, such as a doorway or the inside of a window.
    KeptRoom,
    /// Air out of doors, such as a window's reveal or a gateway.
    Open,
    /// Out of doors and not to be built on, but left to the world.
    KeptOutside,
    Block {
        token: Token,
        role: Role,
        palette: PaletteId,
    },
    Door {
        facing: Direction,
        is_upper: bool,
        hinges_right: bool,
        palette: PaletteId,
    },
    Ladder {
        facing: Direction,
    },
    /// A state that was given whole, by its number in the canvas.
    Exact(u16),
    /// A state from the example of a learned style, by its number in the canvas, with its shape and its part.
    Copied {
        number: u16,
        token: Token,
        role: Role,
        palette: PaletteId,
    },
}

impl Piece {
    pub fn is_air(self) -> bool {
        matches!(self, Self::KeptRoom | Self::Open | Self::KeptOutside)
    }

    pub fn token(self) -> Option<Token> {
        if let Self::Block { token, .. } | Self::Copied { token, .. } = self { Some(token) } else { None }
    }

    pub fn role(self) -> Option<Role> {
        if let Self::Block { role, .. } | Self::Copied { role, .. } = self { Some(role) } else { None }
    }

    /// A whole block that is not glass.
    pub fn is_solid(self) -> bool {
        self.token() == Some(Token::Full)
    }
}

/// A token that was drawn facing south, turned to face `front`.
pub fn turned(token: Token, front: Direction) -> Token {
    let turn = |facing: Direction| facing.turned(South.turns_to(front));
    match token {
        Token::StairBottom(facing) => Token::StairBottom(turn(facing)),
        Token::StairTop(facing) => Token::StairTop(turn(facing)),
        Token::GateClosed(facing) => Token::GateClosed(turn(facing)),
        Token::GateOpen(facing) => Token::GateOpen(turn(facing)),
        Token::TrapOpen(facing) => Token::TrapOpen(turn(facing)),
        unturned => unturned,
    }
}

/// The same shape, upside down.
pub fn inverted(token: Token) -> Token {
    match token {
        Token::StairBottom(facing) => Token::StairTop(facing),
        Token::StairTop(facing) => Token::StairBottom(facing),
        Token::SlabBottom => Token::SlabTop,
        Token::SlabTop => Token::SlabBottom,
        other => other,
    }
}

/// The top block of a column in a sloping surface, given which of the eight columns round it are a block or more lower.
///
/// Outer corners face north or south and inner ones east or west, so that the game joins them along a diagonal too.
pub fn sloped(is_lower: impl Fn([i32; 2]) -> bool) -> Token {
    let quarters = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
    let is_high = |&[x, z]: &[i32; 2]| ![[x, 0], [0, z], [x, z]].into_iter().any(&is_lower);
    let (count, [x, z]) = quarters
        .into_iter()
        .filter(is_high)
        .fold((0, [0, 0]), |(count, sum), [x, z]| (count + 1, [sum[0] + x, sum[1] + z]));
    let along_x = if x > 0 { East } else { West };
    let along_z = if z > 0 { South } else { North };
    match (count, x, z) {
        (0, ..) => Token::SlabBottom,
        (_, 0, 0) => Token::Full,
        (1, ..) | (2, 0, _) => Token::StairBottom(along_z),
        _ => Token::StairBottom(along_x),
    }
}
