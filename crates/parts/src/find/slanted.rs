//! Windows in walls that run at a slant, whose glass steps from one slice to the next.

use std::collections::{BTreeMap, HashSet};

use foldhash::fast::RandomState;
use lancet_blocks::{Grid, Kind, Pos, Region, positions};

use super::embrasure::Embrasure;
use super::facing::outward;
use super::section::Axis;
use crate::dataset::fits;
use crate::{Token, Tokens, bare_state};

/// To the next pane: beside, above, below, or along the wall and past a mullion.
const STEPS: [[isize; 3]; 7] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 0, -1], [2, 0, 2], [2, 0, -2]];
/// How far a pane may lie from the line of its wall, in blocks.
const ROUGHNESS: f32 = 1.1;

/// The region of each is the box of its glass.
pub fn slanted_windows(tokens: &Tokens) -> Vec<Embrasure> {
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
        let region = Region::around(glass.iter().copied()).filter(|&region| is_slanted_window(tokens, &glass, region));
        windows.extend(region.map(|region| laid_flat(tokens, region)));
    }
    windows
}

/// The columns of `region` that have glass, or a mullion from sill to head, from left to right.
fn laid_flat(tokens: &Tokens, region: Region) -> Embrasure {
    let [width, height, length] = region.size();
    let axis = if width >= length { Axis::Z } else { Axis::X };
    let facing = outward(tokens, region.grown(1, tokens.size()), axis.sides()).unwrap_or(axis.sides()[1]);
    let at = |[x, z]: [usize; 2], y: usize| tokens[[x, region.min[1] + y, z]];
    let is_glazed = |step: &[usize; 2]| (0..height).any(|y| at(*step, y).is_glass());
    let is_bar = |token: Token| Kind::of(&bare_state(token)) == Kind::Wall;
    let spots = positions([width, 1, length]).map(|pos| region.locate(pos)).map(|[x, _, z]| [x, z]);
    let mut steps = Vec::from_iter(spots.filter(|step| is_glazed(step) || (0..height).all(|y| is_bar(at(*step, y)))));

    let side = |x| steps.iter().filter(|step| step[0] == x).map(|step| step[1]).min();
    let slope = if side(region.min[0]) <= side(region.max[0]) { 1 } else { -1 };
    let [right_x, _, right_z] = facing.anticlockwise().step();
    let along_x = right_x + right_z * slope;
    steps.sort_by_key(|&[x, z]| along_x * (x as isize + slope * z as isize));
    let is_in = |token: Token| token.is_glass() || is_bar(token);
    let cells = Grid::from_fn([steps.len(), height, 1], |[x, y, _]| is_in(at(steps[x], y)));
    Embrasure { facing, region, cells, steps }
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
