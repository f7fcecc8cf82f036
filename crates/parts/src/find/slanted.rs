//! Windows in walls that run at a slant, whose glass steps from one slice to the next.

use std::collections::{BTreeMap, HashSet};

use foldhash::fast::RandomState;
use lancet_blocks::{Pos, Region};

use crate::dataset::fits;
use crate::{Token, Tokens};

/// To the next pane: beside, above, below, or along the wall and past a mullion.
const STEPS: [[isize; 3]; 7] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 0, -1], [2, 0, 2], [2, 0, -2]];
/// How far a pane may lie from the line of its wall, in blocks.
const ROUGHNESS: f32 = 1.1;

/// The box of the glass of each.
pub fn slanted_windows(tokens: &Tokens) -> Vec<Region> {
    let mut seen = HashSet::<_, RandomState>::default();
    let mut windows = Vec::new();
    for (start, _) in tokens.iter().filter(|(_, token)| token.is_glass()) {
        let mut glass = Vec::from_iter(seen.insert(start).then_some(start));
        let mut next = 0;
        while let Some(&pos) = glass.get(next) {
            next += 1;
            let steps = STEPS.into_iter().flat_map(|step| [step, step.map(|along| -along)]);
            // Halfway along a short step is the pane itself.
            let is_unbroken = |step: [isize; 3]| {
                tokens
                    .beside(pos, step.map(|along| along / 2))
                    .is_some_and(|between| tokens[between] != Token::Full && tokens[between] != Token::Air)
            };
            let beside = steps.filter(|&step| is_unbroken(step)).filter_map(|step| tokens.beside(pos, step));
            glass.extend(beside.filter(|&other| tokens[other].is_glass() && seen.insert(other)));
        }
        windows
            .extend(Region::around(glass.iter().copied()).filter(|&region| is_slanted_window(tokens, &glass, region)));
    }
    windows
}

/// Whether the `glass` stands upright, along a diagonal of its box, with something built over it.
fn is_slanted_window(tokens: &Tokens, glass: &[Pos], region: Region) -> bool {
    let [width, height, length] = region.size();
    let mut tops = BTreeMap::new();
    for &[x, y, z] in glass {
        tops.entry([x, z]).and_modify(|top| *top = y.max(*top)).or_insert(y);
    }
    let [run, rise] = [width, length].map(|extent| (extent - 1) as f32);
    let is_along = |is_falling: bool| {
        tops.keys().all(|&[x, z]| {
            let across = if is_falling { region.max[2] - z } else { z - region.min[2] };
            ((x - region.min[0]) as f32 * rise - across as f32 * run).abs() <= ROUGHNESS * run.hypot(rise)
        })
    };
    let is_covered = |(&[x, z], &y): (&[usize; 2], &usize)| {
        tokens.beside([x, y, z], [0, 1, 0]).is_some_and(|above| !tokens[above].is_open())
    };
    width.min(height).min(length) >= 2
        && tops.len() >= 3
        && 3 * width.min(length) >= width.max(length)
        && fits(region.size().map(|extent| extent + 2))
        && (is_along(false) || is_along(true))
        && 2 * glass.len() >= tops.len() * height
        && 10 * tops.iter().filter(|&column| is_covered(column)).count() >= 7 * tops.len()
}
