//! Which cells of a face belong to the part, and which to the wall round it.

use lancet_blocks::Direction::{North, South};
use lancet_blocks::{Grid, Pos, SIDES};

use crate::{Token, Tokens};

const UP: [isize; 3] = [0, 1, 0];
const DOWN: [isize; 3] = [0, -1, 0];
const WEST: [isize; 3] = [-1, 0, 0];
const EAST: [isize; 3] = [1, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FacePlace {
    /// Empty, and beyond the frame.
    Outside,
    /// A stair or a slab on the back of an arch, whose missing part lies towards the outside.
    Notch,
    /// A post or another thin block that stands against the outside, such as a finial.
    Edge,
    /// Nothing shows through it from the front.
    Solid,
    /// Empty, and open to the ground.
    Doorway,
    /// Within the frame: an opening, or tracery that lets light past.
    Opening,
}

/// The place of each cell of a `face`, which is a part of one layer.
pub fn places(face: &Tokens) -> Grid<FacePlace> {
    let [width, height, _] = face.size();
    let is_empty = |pos: Pos| face[pos].is_open() && !face[pos].is_glass();
    let reached = face.outside(&SIDES, is_empty);
    // A gap in the frame lets the flood in, so a cell with stone above it and on both sides is still within.
    let spans = Vec::from_iter((0..height).map(|y| {
        let mut stone = (0..width).filter(|&x| !is_empty([x, y, 0]));
        stone.next().unwrap_or(0)..stone.next_back().unwrap_or(0)
    }));
    let tops = Vec::from_iter((0..width).map(|x| (0..height).rfind(|&y| !is_empty([x, y, 0])).unwrap_or(0)));
    let is_outside = |pos @ [x, y, _]: Pos| reached[pos] && !(spans[y].contains(&x) && y < tops[x]);

    let is_passage = |pos: Pos| is_empty(pos) && !is_outside(pos);
    let threshold = (0..width).map(|x| [x, 0, 0]).filter(|&pos| is_passage(pos));
    let doorway = face.flood(threshold, &SIDES, |_, to| is_passage(to));

    let opens_outwards = |pos: Pos, sides: &[[isize; 3]]| {
        sides.iter().any(|&step| face.beside(pos, step).map_or(step != DOWN, is_outside))
    };
    Grid::from_fn(face.size(), |pos| match face[pos] {
        _ if is_outside(pos) => FacePlace::Outside,
        _ if doorway[pos] => FacePlace::Doorway,
        token if is_solid(token) => FacePlace::Solid,
        Token::StairBottom(back) if opens_outwards(pos, &[UP, back.opposite().step()]) => FacePlace::Notch,
        Token::StairTop(back) if opens_outwards(pos, &[DOWN, back.opposite().step()]) => FacePlace::Notch,
        Token::SlabBottom if opens_outwards(pos, &[UP, WEST, EAST]) => FacePlace::Notch,
        Token::SlabTop if opens_outwards(pos, &[DOWN, WEST, EAST]) => FacePlace::Notch,
        Token::StairBottom(_) | Token::StairTop(_) | Token::SlabBottom | Token::SlabTop => FacePlace::Opening,
        token if !token.is_open() && opens_outwards(pos, &SIDES) => FacePlace::Edge,
        _ => FacePlace::Opening,
    })
}

/// The cells of a `face` that lie between the jambs and under the arch, with the tracery there.
pub fn within_frame(face: &Tokens) -> Grid<bool> {
    let places = places(face);
    let is_opening = |x, y| matches!(places[[x, y, 0]], FacePlace::Opening | FacePlace::Doorway);
    let width = face.size()[0];
    Grid::from_fn(face.size(), |[x, y, _]| (0..=x).any(|x| is_opening(x, y)) && (x..width).any(|x| is_opening(x, y)))
}

/// Whether `token` fills its cell, seen from the front.
pub fn is_solid(token: Token) -> bool {
    matches!(token, Token::Full | Token::StairBottom(North | South) | Token::StairTop(North | South))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drawn;

    fn lettered(text: &str) -> String {
        let letters = places(&drawn(text)).map(|&place| ['.', 'n', 'e', '#', 'd', 'o'][place as usize]);
        Vec::from_iter(letters.rows().into_iter().rev().map(String::from_iter)).join(" ")
    }

    #[test]
    fn an_arch_has_notches_on_its_back_and_an_opening_under_it() {
        assert_eq!(lettered("..|.. .J#L. JF.7L #.|.# #nnn#"), "..e.. .n#n. nooon #ooo# #####");
        assert_eq!(lettered("### #.# #^# #.#"), "### #o# #o# #d#");
    }

    #[test]
    fn a_gap_in_the_frame_leaves_the_lights_within_and_a_valley_is_outside() {
        assert_eq!(lettered("#### #... #..# ####"), "#### #... #oo# ####");
        assert_eq!(lettered("###.### #.###.# #######"), "###.### #o###o# #######");
    }
}
