//! The volumes of each archetype that is not a template as it stands. The main body comes first.

mod domed;
mod towered;

use std::f64::consts::TAU;

use lancet_blocks::Direction::{self, East, North, South, West};

pub use self::domed::{basilica, mosque, rotunda};
pub use self::towered::{beacon, lighthouse, pagoda, town_hall};
use crate::plan::VolumeKind::{Aisle, Bastion, Bay, Drum, Hall, Keep, Porch, Range};
use crate::plan::{Ceiling, Feature, Footprint, Outline, Place, Roof, RoofShape, Volume, Wish};
use crate::template::Template;
use crate::template::sketch::{Sketch, block, flat, gabled, matching, odd, outlined};

/// From floor to floor in a range.
pub const STOREY: i32 = 6;

fn door(side: Direction) -> Wish {
    Wish::on(side, Feature::Door)
}

fn dome(pitch: f32) -> Roof {
    Roof::new(RoofShape::Domed).pitched(pitch)
}

/// A square `across` wide, centred on the main body.
fn central(sketch: &Sketch, across: i32) -> ([i32; 2], [i32; 2]) {
    let size = [sketch.length, sketch.width].map(|side| matching(across, side));
    ([(sketch.length - size[0]) / 2, sketch.centred(size[1])], size)
}

/// In the west gable or, if a tower stands there, in the east one.
fn with_rose(sketch: &Sketch, mut volumes: Vec<Volume>) -> Vec<Volume> {
    let halls = volumes.iter_mut().filter(|volume| volume.kind == Some(Hall) && volume.roof.direction == Some(East));
    let gable = halls.filter_map(|hall| {
        let [[west, _], [east, _]] = hall.footprint.bounds();
        Some((if west == 0 { West } else { (east == sketch.length).then_some(East)? }, hall))
    });
    if let Some((side, hall)) = gable.take(usize::from(sketch.has("rose", 0.0))).next() {
        hall.wishes.push(Wish::on(side, Feature::Rose));
    }
    volumes
}

pub fn chapel(sketch: &Sketch) -> Vec<Volume> {
    let mut volumes = Template::Chapel.draw(sketch);
    if sketch.has("porch", 0.0) {
        let roof = gabled(South).pitched(1.0);
        volumes.push(block("porch", Porch, [9, sketch.width - 1], [9, 7], 7, roof).wishing(door(South)));
    }
    with_rose(sketch, volumes)
}

pub fn church(sketch: &Sketch) -> Vec<Volume> {
    let has_apse = sketch.has("apse", 0.0);
    let rounded = |volume: Volume| {
        if has_apse && volume.name == "chancel" { outlined(volume, Outline::ApseEast) } else { volume }
    };
    let mut volumes = Vec::from_iter(Template::Church.draw(sketch).into_iter().map(rounded));
    volumes.sort_by_key(|volume| volume.name != "nave");
    with_rose(sketch, volumes)
}

pub fn cathedral(sketch: &Sketch) -> Vec<Volume> {
    let mut volumes = Template::Cathedral.draw(sketch);
    let mut crossing = volumes.remove(0);
    if sketch.has("dome", 0.0) {
        let [[x, _], _] = crossing.footprint.bounds();
        let across = sketch.width + 2 * (sketch.width / 3);
        let at = [x + sketch.centred(across), sketch.centred(across)];
        let eaves = sketch.height + sketch.width + 6;
        let drum = Volume { base: sketch.height, ..block("drum", Drum, at, [across; 2], eaves, dome(1.3)) };
        volumes.extend([outlined(drum, Outline::Round), Volume { eaves: sketch.height + 1, roof: flat(), ..crossing }]);
    } else if sketch.has("crossing-tower", 1.0) {
        crossing.name = "crossing tower".into();
        volumes.push(crossing);
    } else if let Footprint::Boxed { size, .. } = &mut volumes[0].footprint {
        size[0] += sketch.width;
    }
    with_rose(sketch, volumes)
}

pub fn castle(sketch: &Sketch) -> Vec<Volume> {
    let mut volumes = Template::Castle.draw(sketch);
    volumes.retain(|volume| volume.name != "side tower" || sketch.has("side-towers", 0.7));
    volumes
}

/// A church without aisles, and a cloister on its south side.
pub fn abbey(sketch: &Sketch) -> Vec<Volume> {
    const DEPTH: i32 = 11;
    let mut switches = sketch.switches.clone();
    switches.extend(["aisles", "porch", "transepts"].map(|part| (part.into(), false)));
    let mut volumes = church(&Sketch { switches: &switches, ..*sketch });
    let [[west, _], [east, south]] = volumes[0].footprint.bounds();
    let reach = odd(east - west - 8).clamp(31, 55);
    let eaves = if sketch.height >= 24 { 2 * STOREY + 2 } else { STOREY + 2 };
    let range = |name, at, size, ridge| block(name, Range, at, size, eaves, gabled(ridge));
    volumes.extend([
        range("west range", [west, south], [DEPTH, reach], South).wishing(door(East)),
        range("east range", [east - DEPTH, south], [DEPTH, reach], South).wishing(door(West)),
        range("south range", [west + DEPTH, south + reach - DEPTH - 2], [east - west - 2 * DEPTH, DEPTH], East)
            .wishing(Wish::on(South, Feature::Gateway)),
    ]);
    volumes
}

pub fn cottage(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let wing = if length >= 23 && sketch.has("wing", 0.3) { odd(width.min(length / 2 - 2)).max(7) } else { 0 };
    let mut volumes = vec![block("cottage", Range, [wing, 0], [length - wing, width], height, gabled(East))];
    if wing > 0 {
        volumes.push(block("wing", Range, [0, 0], [wing, width + 4], height, gabled(South)));
        if sketch.has("bay-window", 0.0) {
            volumes.push(block("bay window", Bay, [(wing - 5) / 2, width + 2], [5, 5], height.min(6), flat()));
        }
    }
    if sketch.has("porch", if wing > 0 { 0.0 } else { 1.0 }) {
        let at = [wing + (length - wing - 7) / 2, width - 2];
        volumes.push(
            block("porch", Porch, at, [7, 6], height.min(6), gabled(South).pitched(1.0))
                .wishing(door(South).sized(1, 2)),
        );
    } else {
        volumes[0].wishes.push(door(South).sized(1, 2));
    }
    volumes
}

/// Town houses side by side, with their gables to the street.
pub fn terrace(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let houses = ((length + 3) / 13).max(1);
    let frontage = ((length / houses - 1) | 1).max(9);
    let mut volumes = Vec::new();
    for index in 0..houses {
        let x = index * frontage;
        let across = if index + 1 == houses { length - x } else { frontage };
        // Every other house stands back and is a storey lower, so that each can be told from the next.
        let is_lesser = index % 2 == 1;
        let eaves = if is_lesser && height > 2 * STOREY + 2 { height - STOREY } else { height };
        let depth = width - 2 * i32::from(is_lesser);
        let house = block("house", Range, [x, 0], [across, depth], eaves, gabled(South));
        if !is_lesser && houses > 1 && sketch.has("bay-windows", 0.2) {
            let bay = block("bay window", Bay, [x + (across - 7) / 2, depth - 2], [7, 5], 6, flat());
            volumes.extend([house.wishing(door(North)), bay]);
        } else {
            volumes.push(house.wishing(door(South)));
        }
    }
    volumes
}

/// One long range, with wings at its ends and a gabled middle.
pub fn palace(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let roof =
        |ridge| sketch.pick("roof", &[gabled(ridge), Roof::new(RoofShape::Hipped), Roof::new(RoofShape::Hipped)]);
    let mut volumes = vec![block("main range", Range, [0, 0], [length, width], height, roof(East))];
    let wing = odd(width.min(length / 4));
    let has_court = length >= 45 && sketch.has("court", 0.0);
    let has_one_wing = !has_court && sketch.has("one-wing", 0.0);
    if wing >= 7 && (has_court || has_one_wing || sketch.has("wings", 0.8)) {
        let forward = if has_one_wing { length / 3 } else { sketch.pick("wings", &[4, 6, length / 6, length / 4]) };
        let behind = if has_court { odd(2 * length / 3 - width) + 1 } else { 0 };
        let reach = behind + width + if has_court { 2 } else { forward };
        let wings = [("west wing", 0), ("east wing", length - wing)].into_iter().take(2 - usize::from(has_one_wing));
        volumes.extend(wings.map(|(name, x)| block(name, Range, [x, -behind], [wing, reach], height, roof(South))));
        if has_court {
            let back = block("back range", Range, [0, -behind], [length, wing], height, roof(East));
            volumes.push(back.wishing(Wish::on(North, Feature::Gateway)));
        }
    }
    if length >= 2 * wing + 23 && sketch.has("frontispiece", 0.8) {
        let across = matching(if length >= 70 { 15 } else { 11 }, length).min(matching(width, length));
        let at = [(length - across) / 2, width - 4];
        volumes.push(block("frontispiece", Range, at, [across, 7], height, gabled(South)).wishing(door(South)));
    } else {
        volumes[0].wishes.push(door(South));
    }
    volumes
}

/// One room under a great roof, with a door for carts.
pub fn barn(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let open = |volume: Volume| Volume { ceiling: Some(Ceiling::Trusses), storeys: Some(1), ..volume };
    let mut volumes = vec![open(block("barn", Porch, [0, 0], [length, width], height, gabled(East).pitched(1.0)))];
    let cart_door = door(South).sized(5, (height - 3).clamp(4, 7) as u32);
    if height >= 13 && sketch.has("aisles", 0.5) {
        let lean_to = |uphill| Roof::new(RoofShape::LeanTo).towards(uphill).pitched(0.5);
        volumes.push(block("north aisle", Porch, [0, -7], [length, 7], height - 6, lean_to(South)));
        volumes.push(block("south aisle", Porch, [0, width], [length, 7], height - 6, lean_to(North)));
        volumes[0].wishes.push(door(West).sized(5, 7));
    } else if length >= 27 && sketch.has("porch", 0.9) {
        let across = matching(11, length);
        let at = [(length - across) / 2, width - 2];
        let porch = block("porch", Porch, at, [across, 7], height, gabled(South).pitched(1.0));
        volumes.push(open(porch).wishing(cart_door));
    } else {
        volumes[0].wishes.push(cart_door);
    }
    if sketch.has("louvre", 0.3) {
        volumes[0].wishes.push(Wish::on(North, Feature::Louvre));
    }
    volumes
}

pub fn keep(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let kind = if sketch.has("windows", 0.6) { Keep } else { Bastion };
    let mut volumes = vec![block("keep", kind, [0, 0], [length, width], height, flat())];
    if length >= 27 && sketch.has("forebuilding", 0.6) {
        let across = matching(9, length);
        let at = [(length - across) / 2, width - 2];
        volumes.push(block("porch", kind, at, [across, 8], (height / 2).min(15), flat()).wishing(door(South)));
    } else {
        volumes[0].wishes.push(door(South));
    }
    volumes
}

/// A hall with a portico right across each end.
pub fn temple(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let cella = block("hall", Hall, [0, 0], [length, width], height, gabled(South).pitched(0.5));
    let portico = |side| Wish::on(side, Feature::Portico).sized(length as u32, height as u32);
    let wishes = vec![door(South), portico(South), portico(North)];
    vec![Volume { wishes, ceiling: Some(Ceiling::Boarded), ..cella }]
}

/// Stands a portico before the main door, in place of any porch there.
pub fn add_portico(volumes: &mut Vec<Volume>, front: Direction) {
    let is_porch = |volume: &Volume| matches!(volume.name.as_str(), "porch" | "frontispiece");
    let has_door = |volume: &Volume| {
        volume.wishes.iter().any(|wish| wish.feature == Feature::Door && wish.place == Place::Side(front))
    };
    volumes.retain(|volume| !is_porch(volume) || !has_door(volume));
    let entered = volumes.iter().position(has_door);
    let wishes = &mut volumes[entered.unwrap_or(0)].wishes;
    wishes.extend(entered.is_none().then(|| door(front)));
    wishes.push(Wish::on(front, Feature::Portico));
}

/// A ring of storeys round an open floor.
pub fn arena(sketch: &Sketch) -> Vec<Volume> {
    const SIDES: u8 = 12;
    let Sketch { length, width, height, .. } = *sketch;
    // Four of the sides face the compass, and so can have doors.
    let ring = |inset: i32| {
        let corner = |index: u8| {
            let (sin, cos) = (TAU * (f64::from(index) + 0.5) / f64::from(SIDES)).sin_cos();
            let reach = |side: i32, share: f64| {
                let radius = f64::from(side - 2 * inset) / 2.0 / (TAU / 2.0 / f64::from(SIDES)).cos();
                (f64::from(side) / 2.0 + radius * share).round() as i32
            };
            [reach(length, cos), reach(width, sin)]
        };
        Vec::from_iter((0..SIDES).map(corner))
    };
    let tier = |name, kind, [outer, inner]: [i32; 2], eaves| {
        Volume::new(name, Footprint::Polygon { corners: ring(outer), holes: vec![ring(inner)] }, eaves, flat())
            .of_kind(kind)
    };
    let mut volumes = vec![tier("ring", Range, [0, 9], height).wishing(Wish::on(South, Feature::Gateway))];
    if height > 2 * STOREY && length.min(width) >= 60 && sketch.has("gallery", 0.0) {
        volumes.push(tier("gallery", Aisle, [8, 16], height / 2));
    }
    volumes
}
