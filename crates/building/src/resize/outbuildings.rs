//! Leaving porches, low wings and garden walls as they were, when storeys are added beside them.

use lancet_blocks::{Direction, Kind};

use super::fabric::{TracedBuild, is_indoors, pos_of};
use super::layout::Layout;
use crate::geometry::{Map, Raster, Set, Spot, cell, flood, moved, sides, square};

/// Neighbouring columns that differ in height by no more than this are under one roof.
const STEP: i32 = 2;
/// How far the eaves of a higher roof may reach over a lower one.
const OVERHANG: i32 = 2;

/// The rows of what may stand on a roof.
const RAILING: usize = 2;
/// How thick the wall behind a lower roof may be.
const THICKEST: i32 = 2;

/// Puts back each lower roof that lay in a repeated storey, with all that is under it.
pub fn keep_low(fabric: &mut TracedBuild, before: &TracedBuild, layout: &Layout) {
    let rows = layout.walls();
    let highest = before.size()[1] - 1;
    let tops = before.tops();
    let low = low_columns(before, &tops, rows);
    // The wall behind has the opening into it, so there the storey above is repeated instead.
    for (&at, &top) in &low {
        let top = top.min(tops.at(at) as usize);
        let behind = Direction::ALL.into_iter().flat_map(|way| (1..=THICKEST).map(move |steps| moved(at, way, steps)));
        for wall in behind.filter(|wall| !low.contains_key(wall)) {
            for (y, &row) in rows.iter().enumerate().filter(|&(y, &row)| row < y && row <= top) {
                let Some(storey) = layout.period(row) else { continue };
                let higher = (row + (top + 1 - row).next_multiple_of(storey)) as i32;
                if y > top && higher + STEP < tops.at(wall) {
                    fabric.units[pos_of(cell(wall, y as i32))] = before.units[pos_of(cell(wall, higher))];
                }
            }
        }
    }
    for (at, top) in low {
        let top = top.min(highest);
        let sky = before.emptied(pos_of(cell(at, (top + 1).min(highest) as i32)));
        for (y, &row) in rows.iter().enumerate() {
            let pos = pos_of(cell(at, y as i32));
            if y <= top {
                fabric.units[pos] = before.units[pos];
            } else if row <= top {
                fabric.units[pos] = sky;
            }
        }
    }
}

/// Each with the row up to which it stays as it was.
fn low_columns(before: &TracedBuild, tops: &Raster<i32>, rows: &[usize]) -> Map<Spot, usize> {
    let mut copies = vec![0; before.size()[1]];
    rows.iter().for_each(|&row| copies[row] += 1);
    let is_repeated = |top: i32| copies[top as usize..].iter().take(1 + RAILING).any(|&copies| copies > 1);
    let summit = tops.iter().map(|(_, &top)| top).max();
    let is_low = |roof: &Vec<Spot>| {
        roof.iter().all(|&at| Some(tops.at(at)) != summit) && roof.iter().any(|&at| is_repeated(tops.at(at)))
    };
    let open = Vec::from_iter(roofs(tops).into_iter().filter(is_low).flatten());

    let shelter = before.shelter();
    let is_outdoors = |at: Spot, y: i32| {
        let pos = pos_of(cell(at, y));
        before.units.contains(pos) && before.traits(pos).kind == Kind::Air && !is_indoors(shelter[pos])
    };
    let mut columns = Map::from_iter(open.iter().map(|&at| (at, usize::MAX)));
    for &at in &open {
        for near in square(at, OVERHANG).filter(|&near| tops.at(near) > tops.at(at) + STEP) {
            let mut rows = tops.at(at)..=tops.at(at) + STEP;
            if let Some(top) = rows.find(|&y| is_outdoors(near, y + 1) && is_outdoors(near, y + 2)) {
                columns.entry(near).and_modify(|own| *own = (*own).max(top as usize)).or_insert(top as usize);
            }
        }
    }
    columns
}

/// The columns of each surface that has no cliff in it.
fn roofs(tops: &Raster<i32>) -> Vec<Vec<Spot>> {
    let mut seen = Set::default();
    let next = |at: Spot| {
        let is_joined =
            move |&near: &Spot| tops.get(near).is_some_and(|&top| top >= 0 && (top - tops.at(at)).abs() <= STEP);
        sides(at).into_iter().filter(is_joined)
    };
    let found = tops.spots_where(|&top| top >= 0).map(|start| flood(&mut seen, [start], next));
    found.filter(|roof| !roof.is_empty()).collect()
}
