//! Buildings that are planned round a dome.

use lancet_blocks::Direction::{East, North, South, West};

use super::{STOREY, central, dome, door};
use crate::plan::VolumeKind::{Drum, Hall, Keep, Peristyle, Porch, Range, Turret};
use crate::plan::{Ceiling, Outline, Roof, RoofShape, Volume};
use crate::template::sketch::{Sketch, block, corners, flat, gabled, matching, odd, outlined};

/// The height of the storey that a peristyle stands on.
const BASEMENT: i32 = 12;

fn boarded(volume: Volume) -> Volume {
    Volume { ceiling: Some(Ceiling::Boarded), ..volume }
}

/// A dome on a round wall, which stands between these two heights.
fn drum(centre: [i32; 2], across: i32, [base, eaves]: [i32; 2], pitch: f32) -> Volume {
    let at = centre.map(|middle| middle - across / 2);
    outlined(Volume { base, ..block("drum", Drum, at, [across; 2], eaves, dome(pitch)) }, Outline::Round)
}

/// A square hall for a dome to stand on, with an arm on each side.
pub fn basilica(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let mut volumes = vec![boarded(block("hall", Hall, [0, 0], [length, width], height, flat()))];
    let (at, size) = central(sketch, odd(length.min(width) * sketch.pick("arm", &[4, 5, 6]) / 10).max(9));
    if sketch.has("arms", 0.7) {
        let (reach, share) = sketch.pick("reach", &[(4, 9), (9, 8), (17, 6), (17, 8)]);
        let eaves = (height * share / 10).max(8);
        let arm = |name, at, size, ridge| block(name, Hall, at, size, eaves, gabled(ridge).pitched(0.5));
        volumes.extend([
            arm("south arm", [at[0], width], [size[0], reach], South).wishing(door(South)),
            arm("north arm", [at[0], -reach], [size[0], reach], South),
            arm("west arm", [-reach, at[1]], [reach, size[1]], East),
            arm("east arm", [length, at[1]], [reach, size[1]], East),
        ]);
    } else {
        volumes[0].wishes.push(door(South));
    }
    volumes
}

pub fn rotunda(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let has_drum = length.min(width) >= 25 && sketch.has("drum", 1.0);
    let roof = if has_drum { flat() } else { dome(1.1) };
    let round = |volume| outlined(boarded(volume), Outline::Round);
    let has_peristyle = has_drum && length.min(width) >= 33 && height >= 2 * BASEMENT && sketch.has("peristyle", 0.0);
    let mut volumes = if has_peristyle {
        let (at, size) = central(sketch, length.min(width) - 6);
        let doors = [West, North, East].map(|side| door(side).sized(5, 7)).into();
        vec![
            round(Volume { wishes: doors, ..block("basement", Drum, [0, 0], [length, width], BASEMENT, flat()) }),
            round(Volume { base: BASEMENT, ..block("rotunda", Peristyle, at, size, height, roof) }),
        ]
    } else {
        vec![round(block("rotunda", Keep, [0, 0], [length, width], height, roof))]
    };
    if has_drum {
        let across = matching(length.min(width) * sketch.pick("drum", &[13, 14]) / 20, width);
        let eaves = height + (across / 3 + 1).clamp(8, 16);
        volumes.push(drum([length / 2, width / 2], across, [height, eaves], sketch.pick("dome", &[1.0, 1.1])));
    }
    if sketch.has("wings", 0.0) {
        let depth = matching((width / 3).max(9), width);
        let eaves = ((height - 8) / STOREY * STOREY + 2).max(STOREY + 2).min(height);
        for (name, x) in [("west wing", -21), ("east wing", length - 2)] {
            volumes.push(block(name, Range, [x, sketch.centred(depth)], [23, depth], eaves, gabled(East)));
        }
    }
    if length >= 23 && sketch.has("porch", 0.0) {
        let across = matching(9, length);
        let at = [(length - across) / 2, width - 2];
        volumes.push(block("porch", Porch, at, [across, 7], 7, gabled(South).pitched(1.0)).wishing(door(South)));
    } else {
        volumes[0].wishes.push(if has_peristyle { door(South).sized(5, 7) } else { door(South) });
    }
    volumes
}

/// A square hall under a dome that lesser ones lead up to, with a minaret at each corner.
pub fn mosque(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let mut volumes = vec![boarded(block("hall", Hall, [0, 0], [length, width], height, flat()))];
    let middle = [length / 2, width / 2];
    let across = odd(length.min(width) * 5 / 9);
    let margin = (length.min(width) - across) / 2;
    let half_dome = odd(2 * margin - 4);
    let shoulder = height + 5 + half_dome * 2 / 5;
    let (at, size) = central(sketch, across + 2);
    volumes.push(boarded(Volume { base: height, ..block("clerestory", Hall, at, size, shoulder, flat()) }));
    volumes.push(drum(middle, across, [shoulder, shoulder + 7], 1.0));
    if margin >= 7 && sketch.has("half-domes", 1.0) {
        let centres = [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|way| [0, 1].map(|n| middle[n] + way[n] * (across / 2)));
        volumes.extend(centres.map(|centre| drum(centre, half_dome, [height, height + 5], 0.85)));
    }
    if margin >= 9 && sketch.has("corner-domes", 1.0) {
        let small = odd(margin - 2);
        let inset = small / 2 + 3;
        let centres = corners([inset; 2], [length - 2 * inset, width - 2 * inset]);
        volumes.extend(centres.map(|centre| drum(centre, small, [height, height + 4], 1.0)));
    }
    if sketch.has("porch", 1.0) {
        let across = matching((length / 3).min(15), length);
        let portal = block("porch", Keep, [(length - across) / 2, width - 3], [across, 7], height + 2, flat());
        volumes.push(Volume { storeys: Some(1), ..portal }.wishing(door(South).sized(5, 9)));
    } else {
        volumes[0].wishes.push(door(South));
    }
    if sketch.has("minarets", 1.0) {
        let eaves = shoulder + across + sketch.pick("minarets", &[-2, 2]);
        let cone = Roof::new(RoofShape::Conical).pitched(4.0);
        let minaret = |[x, z]: [i32; 2]| block("minaret", Turret, [x - 2, z - 2], [5; 2], eaves, cone);
        volumes.extend(corners([-1, -1], [length + 2, width + 2]).map(|at| outlined(minaret(at), Outline::Octagon)));
    }
    volumes
}
