//! Buildings that are mostly a tower of several stages.

use lancet_blocks::Direction::{East, South};

use super::{STOREY, central, dome, door};
use crate::plan::VolumeKind::{Bastion, Beacon, Keep, Lantern, Range, Tower, Turret};
use crate::plan::{Outline, Roof, RoofShape, Volume, VolumeKind};
use crate::template::sketch::{Sketch, block, corners, flat, gabled, matching, odd, outlined, spire, turret};

/// The stage with this `number` of so many equal ones. Each steps in by a block.
fn stage(sketch: &Sketch, [number, stages]: [i32; 2], kind: VolumeKind, roof: Roof) -> Volume {
    let (at, size) = central(sketch, sketch.length.min(sketch.width) - 2 * number);
    let name = if number == 0 { "tower" } else { "stage" };
    let [base, eaves] = [number, number + 1].map(|level| sketch.height * level / stages);
    Volume { base, ..block(name, kind, at, size, eaves, roof) }
}

/// A low house against the west side.
fn wing(sketch: &Sketch) -> Volume {
    let depth = matching(11, sketch.width).min(sketch.width);
    block("wing", Range, [-21, sketch.centred(depth)], [25, depth], STOREY + 2, gabled(East))
}

/// A watchtower of stages that step in.
pub fn beacon(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let outline = sketch.pick("outline", &[Outline::Round, Outline::Octagon, Outline::Octagon, Outline::Rectangle]);
    let stages = sketch.pick("stages", &[1, 2, 3]).min((length.min(width) - 7) / 2).min(height / 8).max(1);
    let cone = Roof::new(if outline == Outline::Round { RoofShape::Conical } else { RoofShape::Pyramidal });
    let cap = sketch.pick("cap", &[flat(), cone.pitched(2.5), cone.pitched(2.5)]);
    // Slits under a corbelled gallery, or windows all the way up. A round wall has little room for windows.
    let is_plain = outline == Outline::Round || sketch.pick("plain", &[true, false]);
    let [shaft, top] = if is_plain { [Turret, Bastion] } else { [Keep; 2] };
    let mut volumes = Vec::from_iter((0..stages).map(|number| {
        let (kind, roof) = if number + 1 == stages { (top, cap) } else { (shaft, flat()) };
        outlined(stage(sketch, [number, stages], kind, roof), outline)
    }));
    if sketch.has("turret", 0.4) {
        volumes.push(turret([length - stages, width / 2], 7, height + 8, spire(4.0)));
    }
    volumes.extend(sketch.has("wing", 0.3).then(|| wing(sketch)));
    volumes[0].wishes.push(door(South));
    volumes
}

/// A tapering tower under a lantern, with its keeper's house.
pub fn lighthouse(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let shaped = |volume| outlined(volume, if sketch.has("round", 1.0) { Outline::Round } else { Outline::Octagon });
    let stages = ((height + 6) / 14).min((length.min(width) - 7) / 2).max(1);
    let kind = |number| if number + 1 == stages { Bastion } else { Beacon };
    let mut volumes =
        Vec::from_iter((0..stages).map(|number| shaped(stage(sketch, [number, stages], kind(number), flat()))));
    volumes[0].wishes.push(door(South));
    if sketch.has("lantern", 1.0) {
        let (at, size) = central(sketch, (length.min(width) - 2 * stages).min(13));
        volumes.push(shaped(Volume { base: height, ..block("lantern", Lantern, at, size, height + 8, dome(0.9)) }));
    }
    volumes.extend(sketch.has("wing", 1.0).then(|| wing(sketch).wishing(door(South))));
    volumes
}

/// Stages that step in, each under a roof of its own.
pub fn pagoda(sketch: &Sketch) -> Vec<Volume> {
    let stages = ((sketch.height + 4) / 9).min((sketch.length.min(sketch.width) - 5) / 2).max(1);
    let roof = Roof::new(RoofShape::Pyramidal).pitched(1.0);
    let tier = |number| Volume { storeys: Some(1), ..stage(sketch, [number, stages], Range, roof) };
    let mut volumes = Vec::from_iter((0..stages).map(tier));
    volumes[0].wishes.push(door(South));
    volumes.extend(sketch.has("wing", 0.0).then(|| wing(sketch)));
    volumes
}

/// A long range with gables to the market place, and a belfry of two stages in the middle of its front.
pub fn town_hall(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let across = matching((width - 2).clamp(11, 19), length);
    let wing = odd(width.min((length - across) / 2 - 12).min(13));
    let wing = if wing >= 9 && sketch.has("wings", 1.0) { wing } else { 0 };
    let mut volumes = vec![block("main range", Range, [wing, 0], [length - 2 * wing, width], height, gabled(East))];
    if sketch.has("tower", 1.0) {
        let at = [(length - across) / 2, width + 3 - across];
        let shaft = height + width + across;
        volumes.push(block("tower", Tower, at, [across; 2], shaft, flat()).wishing(door(South)));
        let [at, size] = [at.map(|part| part + 2), [across - 4; 2]];
        let roof = Roof::new(RoofShape::Pyramidal).pitched(sketch.pick("spire", &[3.0, 4.0]));
        let top = Volume { base: shaft, ..block("stage", Turret, at, size, shaft + across, roof) };
        volumes.push(outlined(top, Outline::Octagon));
    } else {
        volumes[0].wishes.push(door(South));
    }
    if wing > 0 {
        for (name, x) in [("west wing", 0), ("east wing", length - wing)] {
            volumes.push(block(name, Range, [x, -2], [wing, width + 4], height, gabled(South)));
        }
    } else if sketch.has("turrets", 0.7) {
        volumes.extend(corners([0, 0], [length, width]).map(|corner| turret(corner, 5, height + 5, spire(4.0))));
    }
    volumes
}
