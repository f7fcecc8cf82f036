//! What stands in front of a doorway or a gateway.

use lancet_blocks::Direction::North;
use lancet_parts::Token;

use super::aperture::Aperture;
use super::works::Works;
use crate::piece::{Piece, Role};
use crate::style::Gable;
use crate::tracery::Arch;

/// An arch that stands out from the wall on shafts. A grand one that is not pointed is framed square.
pub fn add_portal(works: &mut Works, arch: &Aperture, is_grand: bool) {
    let [width, height] = [arch.outline.width, arch.outline.height];
    let is_framed = is_grand && arch.arch != Arch::Pointed;
    for x in [-1, width] {
        works.add(arch.cell([x, -1], 1), arch.stone(Token::Full));
        let top = if is_framed { height } else { arch.outline.springing() };
        (0..top).for_each(|y| works.add(arch.cell([x, y], 1), arch.stone(Token::WallPost)));
    }
    if is_framed {
        for x in -1..=width {
            works.add(arch.cell([x, height], 1), arch.stone(Token::StairTop(North)));
            for y in arch.outline.springing()..height {
                works.reface(arch.cell([x, y], 0), arch.body.piece(Role::Carving, Token::Full));
            }
        }
        if arch.body.treatment.gable == Gable::Pediment {
            add_pediment(works, arch);
        }
    } else {
        arch.add_hood(works);
        if is_grand && width % 2 == 1 {
            works.add(arch.cell([width / 2, height + 1], 1), arch.stone(Token::WallPost));
        }
    }
}

/// It rises by half a block in each column.
fn add_pediment(works: &mut Works, arch: &Aperture) {
    let [width, height] = [arch.outline.width, arch.outline.height];
    for x in -1..=width {
        let halves = (x + 2).min(width + 1 - x).min(4);
        for row in 0..(halves + 1) / 2 {
            let token = if 2 * row + 1 == halves { Token::SlabBottom } else { Token::Full };
            works.add(arch.cell([x, height + 1 + row], 1), arch.stone(token));
        }
    }
}

pub fn add_steps(works: &mut Works, arch: &Aperture) {
    for x in 0..arch.outline.width {
        works.add(arch.cell([x, -1], 1), arch.stone(Token::StairBottom(North)));
        works.add(arch.cell([x, -1], 2), Piece::KeptOutside);
    }
    for at in arch.outline.cells().flat_map(|point| [arch.cell(point, 1), arch.cell(point, 2)]) {
        works.add(at, Piece::Open);
    }
}
