//! Taking apart a sheet: windows that stand in rows on a flat world.

use super::facing::{outward, sides};
use super::{Token, Tokens, tokenise};
use crate::block::{Build, Direction, Grid, Pos, Region, positions};

/// The share of a layer that whole blocks must cover for it to be ground. The rest may be paths, holes or water.
const GROUND_COVER: f32 = 0.8;
/// Anything lower, or of fewer blocks, is a marker or a stray block.
const LEAST_ROWS: usize = 3;
const LEAST_BLOCKS: usize = 6;

/// The box of each thing that stands on the ground of `build`, row by row, with the side that it faces.
pub fn split_sheet(build: &Build) -> Vec<(Region, Direction)> {
    let tokens = tokenise(build);
    let ground = (0..tokens.size()[1]).take_while(|&y| is_ground(&tokens, y)).count();
    let mut regions = merged(pieces(&tokens, ground));
    regions.sort_by_key(|region| [region.min[2], region.min[0], region.min[1]]);

    // Each is judged alone, as the next row would pass for a roof.
    let guess = |&region: &Region| {
        let alone = tokenise(&build.cut(region));
        let whole = Region { min: [0; 3], max: region.size().map(|extent| extent - 1) };
        let sides = sides(&alone, whole);
        (sides, outward(&alone, whole, sides))
    };
    let guesses = Vec::from_iter(regions.iter().map(guess));
    let votes = Direction::ALL.map(|side| guesses.iter().filter(|(_, facing)| *facing == Some(side)).count());
    // One that is the same from both sides faces as most of the others do.
    let settle = |([back, front], facing): ([Direction; 2], Option<Direction>)| {
        facing.unwrap_or(if votes[back as usize] > votes[front as usize] { back } else { front })
    };
    regions.into_iter().zip(guesses.into_iter().map(settle)).collect()
}

/// Sills may cover as much, but leave a gap that runs right across.
fn is_ground(tokens: &Tokens, y: usize) -> bool {
    let [width, _, length] = tokens.size();
    let cover = positions([width, 1, length]).filter(|&[x, _, z]| tokens[[x, y, z]] == Token::Full).count();
    let is_block = |x, z| tokens[[x, y, z]] != Token::Air;
    cover as f32 >= GROUND_COVER * (width * length) as f32
        && (0..width).all(|x| (0..length).any(|z| is_block(x, z)))
        && (0..length).all(|z| (0..width).any(|x| is_block(x, z)))
}

/// The boxes of blocks that touch, if only at a corner, and how many each holds. Grass, snow and signs join nothing.
fn pieces(tokens: &Tokens, ground: usize) -> Vec<(Region, usize)> {
    let is_built =
        |pos: Pos| pos[1] >= ground && !matches!(tokens[pos], Token::Air | Token::Decorative | Token::Unknown);
    let mut unclaimed = Grid::from_fn(tokens.size(), is_built);
    let mut pieces = Vec::new();
    for start in positions(tokens.size()) {
        let mut members = Vec::from_iter(std::mem::take(&mut unclaimed[start]).then_some(start));
        let mut next = 0;
        while let Some(&pos) = members.get(next) {
            let around = positions([3; 3]).filter_map(|step| tokens.beside(pos, step.map(|n| n as isize - 1)));
            members.extend(around.filter(|&neighbour| std::mem::take(&mut unclaimed[neighbour])));
            next += 1;
        }
        pieces.extend(Region::around(members).map(|region| (region, next)));
    }
    pieces
}

/// Tracery may hang free inside its frame, so a piece whose box meets a larger one's belongs to it.
fn merged(mut pieces: Vec<(Region, usize)>) -> Vec<Region> {
    pieces.sort_by_key(|&(_, blocks)| std::cmp::Reverse(blocks));
    let mut windows = Vec::<Region>::new();
    for (piece, blocks) in pieces {
        let meets =
            |window: &&mut Region| (0..3).all(|n| window.min[n] <= piece.max[n] && piece.min[n] <= window.max[n]);
        match windows.iter_mut().find(meets) {
            Some(window) => *window = Region::around([window.min, window.max, piece.min, piece.max]).unwrap_or(piece),
            None if blocks >= LEAST_BLOCKS && piece.size()[1] >= LEAST_ROWS => windows.push(piece),
            None => {}
        }
    }
    windows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::BlockState;
    use crate::window::{drawn, materialise};

    const WINDOWS: [&str; 3] =
        ["#F7# #..# #..# #nn#", "####### #.....# #..^..# #.....# #nnnnn#", "#F.7# #:::# #:::# #####"];

    /// Two rows of the windows, each with one block of air round it.
    fn sheet(ground: usize) -> Build {
        let row = Vec::from_iter([1, 6, 14].into_iter().zip(WINDOWS.map(|text| materialise(&drawn(text)))));
        Build::from_fn([20, ground + 5, 5], |[x, y, z]| {
            let here = row.iter().find_map(|(left, window)| {
                let pos = [x.checked_sub(*left)?, y.checked_sub(ground)?, 0];
                (z % 2 == 1 && window.cells().contains(pos)).then(|| window[pos].clone())
            });
            here.unwrap_or(BlockState::new(match [x, y, z] {
                [3, _, 2] if y + 1 == ground => "dirt_path",
                _ if y < ground => "grass_block",
                [5, _, _] if y == ground => "short_grass",
                _ => "air",
            }))
        })
    }

    #[test]
    fn a_sheet_gives_its_windows_whichever_way_it_is_turned() {
        for (ground, turns) in [0, 1, 4].into_iter().flat_map(|ground| (0..4).map(move |turns| (ground, turns))) {
            let sheet = sheet(ground).turned(turns);
            let found = split_sheet(&sheet);
            assert!(found.iter().all(|(_, facing)| *facing == Direction::South.turned(turns)), "{found:?}");
            let cut = |&(region, _): &(Region, _)| tokenise(&sheet.cut(region).turned(4 - turns));
            let copies = WINDOWS.map(|text| found.iter().filter(|found| cut(found) == drawn(text)).count());
            assert_eq!((copies, found.len()), ([2; 3], 6), "{ground} layers of ground, {turns} turns");
        }
    }

    #[test]
    fn whole_sills_in_one_row_are_not_ground() {
        let row = materialise(&drawn("#####.##### #...#.#...# #...#.#...# #####.#####"));
        assert_eq!(Vec::from_iter(split_sheet(&row).iter().map(|(region, _)| region.size())), [[5, 4, 1]; 2]);
    }
}
