//! What would keep a builder from pasting a part.

use lancet_blocks::Direction::{East, North, South, West};
use lancet_blocks::{Grid, Pos, SIDES, positions};

use crate::{Anatomy, Token, Tokens, is_symmetric};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Its blocks do not all join by faces or edges.
    Pieces,
    /// The outside reaches in, at half-block scale.
    Gap,
    /// The outline narrows downwards.
    Narrows,
    /// It has not the opening and the lights that were asked for.
    Lights,
    /// A mullion stops short of the tracery or of the sill.
    Mullion,
    /// The bottom row is open.
    Sill,
    /// A post or a bar ends in the air, or stone hangs by a corner.
    Frayed,
    /// Its halves do not mirror each other.
    Lopsided,
}

impl Flaw {
    /// A window that has none of these is called sound.
    pub const GRAVE: [Self; 5] = [Self::Pieces, Self::Gap, Self::Narrows, Self::Lights, Self::Mullion];
    /// Those that drawing the tracery afresh can mend. The others may lie in the frame.
    pub const OF_TRACERY: [Self; 2] = [Self::Lights, Self::Mullion];
    pub const ALL: [Self; 8] =
        [Self::Pieces, Self::Gap, Self::Narrows, Self::Lights, Self::Mullion, Self::Sill, Self::Frayed, Self::Lopsided];

    pub fn name(self) -> &'static str {
        ["pieces", "gap", "narrows", "lights", "mullion", "sill", "frayed", "lopsided"][self as usize]
    }
}

/// The flaws of a part that should have `lights` in an opening of `width`.
pub fn flaws(tokens: &Tokens, width: usize, lights: usize) -> Vec<Flaw> {
    let anatomy = Anatomy::measure(tokens);
    let face = anatomy.face_of(tokens);
    let stone = silhouette(&face);
    let has = |flaw: &Flaw| match flaw {
        Flaw::Pieces => !is_one_piece(tokens),
        Flaw::Gap => has_gap(&stone),
        Flaw::Narrows => narrows(&stone),
        Flaw::Lights => anatomy.lights == 0 || (anatomy.width, anatomy.lights) != (width, lights),
        Flaw::Mullion => has_short_mullion(&face, anatomy),
        Flaw::Sill => anatomy.zones.sill == 0,
        Flaw::Frayed => is_frayed(&face),
        Flaw::Lopsided => !is_symmetric(tokens),
    };
    Flaw::ALL.into_iter().filter(has).collect()
}

/// The steps to the neighbours that differ along at most two axes.
fn faces_and_edges() -> Vec<[isize; 3]> {
    let steps = positions([3; 3]).map(|pos| pos.map(|along| along as isize - 1));
    steps.filter(|step| step.contains(&0) && *step != [0; 3]).collect()
}

fn is_one_piece(tokens: &Tokens) -> bool {
    let blocks = || tokens.iter().filter(|(_, token)| **token != Token::Air).map(|(pos, _)| pos);
    let joined = tokens.flood(blocks().take(1), &faces_and_edges(), |_, to| tokens[to] != Token::Air);
    blocks().next().is_some() && blocks().all(|pos| joined[pos])
}

/// The quarters of a cell that masonry fills, seen from the front: by row from the bottom, and then from the left.
fn quarters(token: Token) -> [[bool; 2]; 2] {
    let step = |facing| [facing != East, facing != West];
    match token {
        Token::Full => [[true; 2]; 2],
        Token::SlabBottom => [[true; 2], [false; 2]],
        Token::SlabTop => [[false; 2], [true; 2]],
        Token::StairBottom(facing) => [[true; 2], step(facing)],
        Token::StairTop(facing) => [step(facing), [true; 2]],
        _ => [[false; 2]; 2],
    }
}

fn silhouette(face: &Tokens) -> Grid<bool> {
    let [width, height, _] = face.size();
    Grid::from_fn([2 * width, 2 * height, 1], |[x, y, _]| quarters(face[[x / 2, y / 2, 0]])[y % 2][x % 2])
}

/// The first and the last stone of each row, from the top.
fn spans(stone: &Grid<bool>) -> impl Iterator<Item = (usize, Option<[usize; 2]>)> {
    let span = |row: &[bool]| Some([row.iter().position(|&is| is)?, row.iter().rposition(|&is| is)?]);
    stone.cells().chunks(stone.size()[0]).map(span).enumerate().rev()
}

fn has_gap(stone: &Grid<bool>) -> bool {
    let outside = stone.outside(&faces_and_edges(), |pos| !stone[pos]);
    spans(stone).any(|(y, span)| span.is_some_and(|[first, last]| (first..last).any(|x| outside[[x, y, 0]])))
}

fn narrows(stone: &Grid<bool>) -> bool {
    let spans = Vec::from_iter(spans(stone).map(|(_, span)| span).skip_while(Option::is_none));
    let widens = |pair: &[Option<[usize; 2]>]| matches!(pair, [Some([a, b]), Some([c, d])] if c <= a && b <= d);
    !spans.windows(2).all(widens)
}

fn has_short_mullion(face: &Tokens, Anatomy { zones, .. }: Anatomy) -> bool {
    let [width, height, _] = face.size();
    let is_open = |x, y| face[[x, y, 0]].is_open();
    let ends = [zones.sill.checked_sub(1), Some(zones.sill + zones.lights).filter(|&y| y < height)];
    let mut uprights = (0..width).filter(|&x| zones.lights > 0 && !is_open(x, zones.sill));
    uprights.any(|x| ends.into_iter().flatten().any(|y| is_open(x, y)))
}

/// The halves of one of its `SIDES` that a block reaches.
fn reach(token: Token, side: [isize; 3]) -> [bool; 2] {
    use Token::*;
    let [bottom, top] = quarters(token);
    let is_thin = match side {
        [-1, ..] => matches!(token, Wall | WallWest | WallPostWest | GateClosed(North | South)),
        [1, ..] => matches!(token, Wall | WallEast | WallPostEast | GateClosed(North | South)),
        _ => matches!(token, Wall | WallPost | WallPostEast | WallPostWest | WallNorthSouth),
    };
    match side {
        _ if is_thin => [true; 2],
        [-1, ..] => [bottom[0], top[0]],
        [1, ..] => [bottom[1], top[1]],
        [_, -1, _] => bottom,
        _ => top,
    }
}

fn is_frayed(face: &Tokens) -> bool {
    let touch = |from: Pos, to: Pos| {
        let side = [0, 1, 2].map(|axis| to[axis] as isize - from[axis] as isize);
        let [near, far] = [reach(face[from], side), reach(face[to], side.map(|along| -along))];
        (near[0] && far[0]) || (near[1] && far[1])
    };
    let blocks = || face.iter().filter(|(_, token)| !token.is_open()).map(|(pos, &token)| (pos, token));
    let grounded = face.flood(blocks().map(|(pos, _)| pos).filter(|pos| pos[1] == 0), &SIDES, touch);
    blocks().any(|(pos, token)| {
        let is_bar = quarters(token) == [[false; 2]; 2];
        // A post with arms is a crossing, which may end there.
        let ends =
            SIDES.into_iter().filter(|&side| reach(token, side)[0] && (side[1] == 0 || token == Token::WallPost));
        !grounded[pos] || (is_bar && ends.filter_map(|side| face.beside(pos, side)).any(|next| !touch(pos, next)))
    })
}

#[cfg(test)]
mod tests {
    use super::Flaw::*;
    use super::*;
    use crate::drawn;

    #[test]
    fn each_flaw_is_told_from_the_others() {
        let lights = "#..|..# #..|..# #..|..#";
        for (head, foot, expected) in [
            ("..J#L.. .JF.7L. JF...7L #L...J# #F7_F7#", "#nnnnn#", &[][..]),
            ("..J#L.. .JF.7L. JF.#.7L #.....# #F7_F7#", "#nnnnn#", &[Frayed]),
            ("..J#L.. .JF.7L. JF...7L #..#..# #.....# #F7_F7#", "#nnnnn#", &[Pieces, Frayed]),
            ("..J#L.. .J...L. JF...7L #F7_F7#", "#nnnnn#", &[Gap, Frayed]),
            (".J###L. ..#.#.. J##.##L #F7_F7#", "#nnnnn#", &[Narrows]),
            ("..J#L.. .JF.7L. JF...7L #F7.F7#", "#nnnnn#", &[Mullion, Frayed]),
            ("..J#L.. .JF|7L. JF.|.7L #.....# #F7_F7#", "#nnnnn#", &[Frayed]),
            ("..J#L.. .JF.7L. JF...7L #F7_F7#", "", &[Sill]),
            ("..J#L.. .JF.7L. JF...7L #F7_F##", "#nnnnn#", &[Lopsided]),
        ] {
            assert_eq!(flaws(&drawn(&format!("{head} {lights} {foot}")), 5, 2), expected, "{head}");
        }
        assert_eq!(flaws(&drawn("##### #...# #...# #nnn#"), 3, 2), [Lights]);
        assert!(flaws(&drawn("... ..."), 1, 1).contains(&Pieces));
    }
}
