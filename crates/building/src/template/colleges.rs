//! Hall, gatehouse, quad and house. Their fronts are to the south.

use lancet_blocks::Direction::{self, East, North, South};

use super::sketch::{Sketch, block, corners, flat, gabled, matching, odd, turret};
use crate::plan::VolumeKind::{Bay, Hall, Keep, Porch, Range};
use crate::plan::{Ceiling, Feature, Volume, Wish};

/// A hall under an open roof, with a louvre on its ridge if it is wanted.
pub fn dining_hall(at: [i32; 2], [length, width]: [i32; 2], eaves: i32, has_louvre: bool) -> Volume {
    let hall = block("hall", Hall, at, [length, width], eaves, gabled(East).pitched(1.0));
    let hall = Volume { ceiling: Some(Ceiling::Trusses), ..hall };
    if has_louvre { hall.wishing(Wish::on(South, Feature::Louvre)) } else { hall }
}

pub fn hall(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let mut volumes = vec![dining_hall([0, 0], [length, width], height, sketch.has("louvre", 0.9))];
    // Porch and bay window each take a whole bay, and answer each other. In a long hall they stand a bay from its ends.
    let inset = if length >= 43 { 9 } else { 1 };
    if sketch.has("bay-window", 0.85) {
        let bay = block("bay window", Hall, [length - inset - 9, width - 3], [9, 7], height - 1, flat());
        volumes.push(Volume { ceiling: Some(Ceiling::Boarded), ..bay });
    }
    if sketch.has("porch", 0.85) {
        let porch = block("porch", Porch, [inset, width - 2], [9, 7], (height / 3 + 2).clamp(6, 9), flat());
        volumes.push(porch.wishing(Wish::on(South, Feature::Door)));
    } else {
        volumes[0].wishes.push(Wish::at([inset + 4, 1, width - 1], Feature::Door));
    }
    volumes
}

/// A tower with a gateway through it from the south.
fn gate_tower(at: [i32; 2], size: [i32; 2], eaves: i32, has_oriel: bool, turrets: usize) -> Vec<Volume> {
    let mut tower = block("gate tower", Keep, at, size, eaves, flat()).wishing(Wish::on(South, Feature::Gateway));
    if has_oriel {
        tower.wishes.extend([South, North].map(|side| Wish::on(side, Feature::Oriel)));
    }
    let corners = corners(at, size).into_iter().rev().take(turrets);
    [tower].into_iter().chain(corners.map(|corner| turret(corner, 5, eaves + 5, flat()))).collect()
}

pub fn gatehouse(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let across = matching((width + 6).max(19).min(length), length);
    let wing = (length - across) / 2;
    let turrets = if sketch.has("turrets", 1.0) { sketch.pick("turrets", &[2, 2, 4]) } else { 0 };
    let has_wings = wing >= 6 && sketch.has("wings", 1.0);
    let x = if has_wings { wing } else { 0 };
    let mut volumes = gate_tower([x, 0], [across, width], height, height >= 19 && sketch.has("oriel", 0.9), turrets);
    if has_wings {
        let depth = matching((width - 2).max(7), width);
        let eaves = ((height - 13) / 6 * 6 + 2).max(7);
        for (name, x) in [("west wing", 0), ("east wing", wing + across)] {
            let range = block(name, Range, [x, sketch.centred(depth)], [wing, depth], eaves, gabled(East));
            volumes.push(range.wishing(Wish::on(North, Feature::Door)));
        }
    }
    volumes
}

pub fn quad(sketch: &Sketch) -> Vec<Volume> {
    const DEPTH: i32 = 11;
    let Sketch { length, width, height, .. } = *sketch;
    let range = |name, at, size, ridge: Direction| block(name, Range, at, size, height, gabled(ridge));
    // The side ranges end in gables, which stand a little forward of the fronts.
    let mut volumes = vec![
        range("west range", [0, 0], [DEPTH, width], South),
        range("east range", [length - DEPTH, 0], [DEPTH, width], South),
    ];
    let between = length - 2 * DEPTH;
    let front = width - DEPTH - 2;
    if sketch.has("hall", 0.85) {
        volumes.push(dining_hall([DEPTH, 0], [between, 13], height + 5, sketch.pick("louvre", &[true, true, false])));
    } else {
        volumes.push(range("north range", [DEPTH, 2], [between, DEPTH], East));
    }
    let south = range("south range", [DEPTH, front], [between, DEPTH], East);
    if sketch.has("gate-tower", 1.0) {
        let turrets = sketch.pick("turrets", &[0, 2, 2]);
        let across = matching(if turrets == 0 { 15 } else { 19 }, length).min(between - 2);
        volumes.push(south);
        volumes.extend(gate_tower([(length - across) / 2, front - 1], [across, DEPTH + 2], height + 14, true, turrets));
    } else {
        volumes.push(south.wishing(Wish::on(South, Feature::Gateway)));
    }
    volumes
}

pub fn house(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let mut volumes = vec![block("house", Range, [0, 0], [length, width], height, gabled(East))];
    let wing = odd(width.min(length / 3 - 1).max(7));
    let has_wings = length >= 2 * wing + 5 && sketch.has("wings", 1.0);
    let mut middle = length / 2;
    if has_wings {
        let forward = sketch.pick("wings", &[4, 6, 6]);
        let is_paired = sketch.has("symmetry", 0.0) || sketch.pick("pair", &[true, true, false]);
        let wings = [("west wing", 0), ("east wing", length - wing)];
        volumes[0] =
            block("house", Range, [wing, 0], [length - wing * (1 + i32::from(is_paired)), width], height, gabled(East));
        middle += if is_paired { 0 } else { wing / 2 };
        for (name, x) in wings.into_iter().take(1 + usize::from(is_paired)) {
            volumes.push(block(name, Range, [x, -2], [wing, width + 2 + forward], height, gabled(South)));
            if sketch.has("bay-windows", 0.7) {
                let across = (wing - 4).clamp(5, 7);
                let eaves = height.min(6);
                volumes.push(block(
                    "bay window",
                    Bay,
                    [x + (wing - across) / 2, width + forward - 2],
                    [across, 5],
                    eaves,
                    flat(),
                ));
            }
        }
    }
    if sketch.has("porch", 0.85) {
        let porch = block("porch", Range, [middle - 3, width - 2], [7, 7], height, gabled(South).pitched(1.0));
        volumes.push(porch.wishing(Wish::on(South, Feature::Door)));
    } else {
        volumes[0].wishes.push(Wish::on(South, Feature::Door));
    }
    volumes
}
