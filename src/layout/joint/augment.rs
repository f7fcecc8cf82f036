//! More parts from few: other heights, and the top of one on the bottom of another.
//!
//! Each keeps every pair of neighbouring rows as it was in a real part, so that no new motif arises.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::block::Grid;
use crate::dataset::MAX_SIZE;
use crate::layout::Specimen;
use crate::layout::standard::own_flaws;
use crate::random::{self, Rng};
use crate::window::{Token, Tokens};

/// How many there are in all, unless there were more to start with.
const POOL: usize = 4096;
/// The rows of a shaft.
const SHAFTS: std::ops::RangeInclusive<usize> = 2..=12;

/// `parts`, each equally often, a `splice` share of them joined to another.
pub fn augmented(parts: &[&Specimen], splice: f32, seed: u64) -> Vec<Specimen> {
    // For each row above a shaft, the parts that have it and where.
    let mut holders = HashMap::<_, Vec<(&Specimen, usize)>>::new();
    for &part in parts {
        for (y, row) in part.rows().into_iter().enumerate().skip(part.shaft().end) {
            holders.entry((part.tokens.size()[0], row)).or_default().push((part, y));
        }
    }
    let spliced = |part: &Specimen, rng: &mut Rng| {
        let (own, shaft) = (part.rows(), part.shaft());
        let y = *Vec::from_iter(shaft.end..own.len()).choose(rng)?;
        let &(other, from) = holders[&(part.tokens.size()[0], own[y])].choose(rng)?;
        let joined = Specimen::of(stacked(part, &[&own[..y], &other.rows()[from..]].concat()));
        let (allowed, height) = (own_flaws(&part.tokens), joined.tokens.size()[1]);
        let is_fit = joined.tokens != part.tokens && height.abs_diff(own.len()) <= 2 && joined.shaft() == shaft;
        let style = part.style.clone().filter(|_| other.style == part.style);
        (is_fit && own_flaws(&joined.tokens).iter().all(|flaw| allowed.contains(flaw))).then_some(Specimen {
            style,
            is_inherited: part.is_inherited,
            ..joined
        })
    };
    let variant = |number: usize| {
        let (part, mut rng) = (parts[number % parts.len()], random::stream(seed, "augment", number));
        let tries = if rng.random::<f32>() < splice { 8 } else { 0 };
        let joined = (0..tries).find_map(|_| spliced(part, &mut rng));
        resized(joined.as_ref().unwrap_or(part), rng.random_range(SHAFTS))
    };
    (0..POOL.next_multiple_of(parts.len().max(1)).min(64 * parts.len())).into_par_iter().map(variant).collect()
}

fn stacked(like: &Specimen, rows: &[&[Token]]) -> Tokens {
    let [width, _, depth] = like.tokens.size();
    Grid::from_fn([width, rows.len(), depth], |[x, y, z]| rows[y][z * width + x])
}

/// With its shaft as near to `length` as repeating or dropping equal rows brings it.
fn resized(part: &Specimen, length: usize) -> Specimen {
    let (mut rows, shaft) = (part.rows(), part.shaft());
    let mut end = shaft.end;
    while let Some(y) = (shaft.start + 1..end).find(|&y| rows[y] == rows[y - 1]) {
        match (end - shaft.start).cmp(&length) {
            std::cmp::Ordering::Less if rows.len() < MAX_SIZE[1] => rows.insert(y, rows[y]),
            std::cmp::Ordering::Greater => drop(rows.remove(y)),
            _ => break,
        }
        end = shaft.end + rows.len() - part.tokens.size()[1];
    }
    let mut anatomy = part.anatomy;
    let zone = if anatomy.zones.lights > 0 { &mut anatomy.zones.lights } else { &mut anatomy.zones.tracery };
    *zone = *zone + end - shaft.end;
    Specimen { tokens: stacked(part, &rows), anatomy, ..part.clone() }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::layout::specimen::drawn;
    use crate::window::squat;

    #[test]
    fn two_windows_with_a_row_in_common_give_four_designs_at_many_heights() {
        let window = |top, bottom| drawn(&format!("##### {top} #L.J# {bottom} #...# #...# #...# #nnn#"));
        let parts = [window("#F.7#", "#F^7#"), window("##^##", "##_##")];
        let pool = augmented(&parts.each_ref(), 0.5, 0);
        let designs = HashSet::<_>::from_iter(pool.iter().map(|part| squat(&part.tokens)));
        assert_eq!(designs.len(), 4);
        assert!(designs.contains(&squat(&window("#F.7#", "##_##").tokens)));
        assert_eq!(HashSet::from_iter(pool.iter().map(|part| part.shaft().len())), HashSet::<_>::from_iter(SHAFTS));
    }
}
