//! The volumes of each archetype that is not a template as it stands. The main body comes first.

use std::f64::consts::TAU;

use lancet_blocks::Direction::{self, East, North, South, West};

use crate::plan::VolumeKind::{Aisle, Bastion, Bay, Hall, Keep, Porch, Range, Turret};
use crate::plan::{Ceiling, Feature, Footprint, Outline, Roof, RoofShape, Volume, Wish};
use crate::template::Template;
use crate::template::sketch::{Sketch, block, flat, gabled, matching, odd, outlined, spire, turret};

/// From floor to floor in a range.
pub const STOREY: i32 = 6;

fn door(side: Direction) -> Wish {
    Wish::on(side, Feature::Door)
}

fn dome() -> Roof {
    Roof::new(RoofShape::Domed).pitched(1.5)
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
        volumes.push(outlined(block("drum", Keep, at, [across; 2], eaves, dome()), Outline::Octagon));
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
    let wing = if length >= 23 && sketch.has("wing", 0.7) { odd((width - 2).min(length / 2 - 2)).max(7) } else { 0 };
    let mut volumes = vec![block("cottage", Range, [wing, 0], [length - wing, width], height, gabled(East))];
    if wing > 0 {
        volumes.push(block("wing", Range, [0, 0], [wing, width + 4], height, gabled(South)));
        if sketch.has("bay-window", 0.3) {
            volumes.push(block("bay window", Bay, [(wing - 5) / 2, width + 2], [5, 5], height.min(6), flat()));
        }
    }
    if sketch.has("porch", if wing > 0 { 0.0 } else { 0.8 }) {
        let at = [wing + (length - wing - 7) / 2, width - 2];
        volumes.push(block("porch", Porch, at, [7, 6], height.min(6), gabled(South).pitched(1.0)).wishing(door(South)));
    } else {
        volumes[0].wishes.push(door(South));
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

/// A square hall for a dome to stand on, with an arm on each side.
pub fn basilica(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let boarded = |volume: Volume| Volume { ceiling: Some(Ceiling::Boarded), ..volume };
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
    let eight_sided = |volume| outlined(Volume { ceiling: Some(Ceiling::Boarded), ..volume }, Outline::Octagon);
    let has_drum = length.min(width) >= 25 && sketch.has("drum", 0.9);
    let roof = if has_drum { flat() } else { dome() };
    let mut volumes = vec![eight_sided(block("rotunda", Hall, [0, 0], [length, width], height, roof))];
    if has_drum {
        let (at, size) = central(sketch, length.min(width) - sketch.pick("drum", &[6, 8]));
        let drum = block("drum", Keep, at, size, height + sketch.pick("drum height", &[8, 9]), dome());
        volumes.push(eight_sided(Volume { base: height, ..drum }));
    }
    if sketch.has("wings", 0.15) {
        let depth = matching((width / 3).max(9), width);
        let eaves = ((height - 8) / STOREY * STOREY + 2).max(STOREY + 2).min(height);
        for (name, x) in [("west wing", -21), ("east wing", length - 2)] {
            volumes.push(block(name, Range, [x, sketch.centred(depth)], [23, depth], eaves, gabled(East)));
        }
    }
    if length >= 23 && sketch.has("porch", 0.4) {
        let across = matching(9, length);
        let at = [(length - across) / 2, width - 2];
        volumes.push(block("porch", Porch, at, [across, 7], 7, gabled(South).pitched(1.0)).wishing(door(South)));
    } else {
        volumes[0].wishes.push(door(South));
    }
    volumes
}

/// A tower of stages that step in: a lighthouse, a watchtower or, with a roof over each stage, a pagoda.
pub fn beacon(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let across = length.min(width);
    let has_tiers = sketch.has("tiers", 0.0);
    let outline = match has_tiers {
        true => Outline::Rectangle,
        false => sketch.pick("outline", &[Outline::Round, Outline::Octagon, Outline::Octagon, Outline::Rectangle]),
    };
    let wanted = if has_tiers { (height / 9).max(2) } else { sketch.pick("stages", &[1, 2, 3]) };
    let stages = wanted.min((across - 7) / 2).min(height / 8).max(1);
    let has_lantern = !has_tiers && across - 2 * stages >= 9 && sketch.has("lantern", 0.5);
    let cone = Roof::new(if outline == Outline::Round { RoofShape::Conical } else { RoofShape::Pyramidal });
    // Slits under a corbelled gallery, or windows all the way up. A round wall has little room for windows.
    let is_plain = outline == Outline::Round || sketch.pick("plain", &[true, false]);
    let [shaft, top] = if is_plain { [Turret, Bastion] } else { [Keep; 2] };
    let mut volumes = Vec::new();
    for stage in 0..stages {
        let (at, size) = central(sketch, across - 2 * stage);
        let (kind, roof) = match (has_tiers, stage + 1 == stages && !has_lantern) {
            (true, _) => (Range, cone.pitched(1.0)),
            (false, true) => (top, sketch.pick("cap", &[flat(), cone.pitched(2.5), cone.pitched(2.5)])),
            (false, false) => (if stage + 1 == stages { top } else { shaft }, flat()),
        };
        let name = if stage == 0 { "tower" } else { "stage" };
        let volume = block(name, kind, at, size, height * (stage + 1) / stages, roof);
        volumes.push(outlined(Volume { base: height * stage / stages, ..volume }, outline));
    }
    if has_lantern {
        let (at, size) = central(sketch, (across - 2 * stages - 2).clamp(7, 13));
        let lantern = Volume { base: height, ..block("lantern", Bay, at, size, height + 8, dome()) };
        volumes.push(outlined(lantern, if outline == Outline::Rectangle { outline } else { Outline::Octagon }));
    }
    if !has_tiers && sketch.has("turret", if has_lantern { 0.0 } else { 0.4 }) {
        let centre = [length - stages, width / 2];
        volumes.push(Volume { kind: Some(Turret), ..turret(centre, 7, height + 8, spire(4.0)) });
    }
    if sketch.has("wing", 0.3) {
        let depth = matching(11, width).min(width);
        volumes.push(block("wing", Range, [-17, sketch.centred(depth)], [21, depth], STOREY + 2, gabled(East)));
    }
    volumes[0].wishes.push(door(South));
    volumes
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
