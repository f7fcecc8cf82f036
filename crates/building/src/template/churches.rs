//! Chapel, church, cathedral and tower. Their altars are to the east.

use lancet_blocks::Direction::{East, North, South, West};

use super::sketch::{Sketch, block, corners, flat, gabled, matching, odd, outlined, spire, turret};
use crate::plan::VolumeKind::{Aisle, Hall, Porch, Tower};
use crate::plan::{Ceiling, Feature, Outline, Roof, RoofShape, Volume, Wish};

/// One on each side of a nave that starts at `x`.
fn aisles(sketch: &Sketch, x: i32, [length, width]: [i32; 2], eaves: i32) -> [Volume; 2] {
    let lean_to = |uphill| Roof::new(RoofShape::LeanTo).towards(uphill);
    [
        block("north aisle", Aisle, [x, -width], [length, width], eaves, lean_to(South)),
        block("south aisle", Aisle, [x, sketch.width], [length, width], eaves, lean_to(North)),
    ]
}

pub fn chapel(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let has_apse = sketch.has("apse", 0.15);
    let body =
        block("chapel", Hall, [0, 0], [length, width], height, gabled(East)).wishing(Wish::on(West, Feature::Door));
    let mut volumes = vec![if has_apse { outlined(body, Outline::ApseEast) } else { body }];
    if sketch.has("turrets", 1.0) {
        let across = if width >= 25 { 7 } else { 5 };
        let cap = sketch.pick("cap", &[spire(3.0), spire(4.0)]);
        let turrets = corners([0, 0], [length, width]).into_iter().filter(|corner| corner[0] == 0 || !has_apse);
        volumes.extend(turrets.map(|corner| turret(corner, across, height + 4 + width / 4, cap)));
    }
    if sketch.has("side-chapels", if height >= 24 && length >= 55 { 0.3 } else { 0.0 }) {
        let inset = (length / 4).min(11);
        volumes.extend(aisles(sketch, inset - 1, [length - 2 * inset + 2, 5], (2 * height / 5).max(6)));
    }
    volumes
}

pub fn church(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let has_tower = sketch.has("tower", 1.0);
    let tower = if has_tower { width.min(matching(length / 4, width)) } else { 0 };
    let nave = (2 * (length - tower) / 3) / 8 * 8 + 3;
    let chancel = length - tower - nave;
    let open_roofed = |volume: Volume| Volume { ceiling: Some(Ceiling::Trusses), ..volume };

    let mut body = open_roofed(block("nave", Hall, [tower, 0], [nave, width], height, gabled(East)));
    let mut volumes = Vec::new();
    if has_tower {
        let has_spire = sketch.has("spire", 0.55);
        let eaves = height + width + 11;
        let roof = if has_spire { spire(sketch.pick("spire", &[5.0, 6.0])) } else { flat() };
        volumes.push(
            block("tower", Tower, [0, sketch.centred(tower)], [tower; 2], eaves, roof)
                .wishing(Wish::on(West, Feature::Door)),
        );
    } else {
        body = body.wishing(Wish::on(West, Feature::Door));
    }
    volumes.push(body);
    let narrower = (width - 2).max(matching(8, width));
    let lower = (3 * height / 4).max(9);
    volumes.push(open_roofed(block(
        "chancel",
        Hall,
        [tower + nave, sketch.centred(narrower)],
        [chancel, narrower],
        lower,
        gabled(East),
    )));

    let aisle = if sketch.has("aisles", if height >= 15 { 0.85 } else { 0.0 }) { (width / 2).max(5) } else { 0 };
    let transept = if sketch.has("transepts", if nave >= 30 { 0.35 } else { 0.0 }) {
        odd((narrower - 2).clamp(7, nave.max(14) / 2))
    } else {
        0
    };
    let aisle_eaves = (height / 2).clamp(6, (height - 12).clamp(8, 12.max(height / 2 - 2)));
    if aisle > 0 {
        volumes.extend(aisles(sketch, tower, [nave - transept, aisle], aisle_eaves));
    }
    if transept > 0 {
        let arm = aisle + if aisle > 0 { 4 } else { 8 };
        for (name, z) in [("north transept", -arm), ("south transept", width)] {
            volumes.push(open_roofed(block(
                name,
                Hall,
                [tower + nave - transept, z],
                [transept, arm],
                lower,
                gabled(South),
            )));
        }
    }
    if sketch.has("porch", 0.9) {
        let x = tower + if nave - transept >= 32 { 10 } else { 2 };
        volumes.push(
            block("porch", Porch, [x, width + aisle - 1], [7, 7], aisle_eaves.min(7), gabled(South).pitched(1.0))
                .wishing(Wish::on(South, Feature::Door)),
        );
    }
    volumes
}

pub fn cathedral(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let aisle = width / 2;
    let aisle_eaves = 4 * height / 9;
    let bay = (height / 3).clamp(8, 10) / 2 * 2;
    let west_tower = if sketch.has("west-towers", 0.9) { odd(aisle + 5).min(odd(length / 8)) } else { 0 };
    let nave = west_tower + ((length - width) * 3 / 5 - west_tower) / bay * bay + 1;
    let choir = length - nave - width;
    let arm = aisle + bay + 1;
    let has_apse = sketch.has("apse", 0.6);
    let has_spire = sketch.has("spire", 0.6);

    let crown = if has_spire { spire(6.0) } else { flat() };
    let mut volumes = vec![
        block("crossing", Tower, [nave, 0], [width; 2], height + width + if has_spire { 12 } else { 20 }, crown),
        block("nave", Hall, [0, 0], [nave, width], height, gabled(East)).wishing(Wish::on(West, Feature::Door)),
    ];
    let east = block("choir", Hall, [nave + width, 0], [choir, width], height, gabled(East));
    volumes.push(if has_apse { outlined(east, Outline::ApseEast) } else { east });
    for (name, z, side) in [("north transept", -arm, North), ("south transept", width, South)] {
        let transept = block(name, Hall, [nave, z], [width, arm], height, gabled(South));
        volumes.push(transept.wishing(Wish::on(side, Feature::Door)).wishing(Wish::on(side, Feature::Rose)));
    }
    volumes.extend(aisles(sketch, west_tower, [nave - west_tower, aisle], aisle_eaves));
    let choir_aisle = (choir - if has_apse { width / 3 + 1 } else { 1 }).max(bay);
    volumes.extend(aisles(sketch, nave + width, [choir_aisle, aisle], aisle_eaves));
    if west_tower > 0 {
        let roof = sketch.pick("west spires", &[flat(), spire(5.0)]);
        for (name, z) in [("north-west tower", -west_tower), ("south-west tower", width)] {
            let tower = block(name, Tower, [0, z], [west_tower; 2], height + width + 5, roof);
            volumes.push(tower.wishing(Wish::on(West, Feature::Door)));
        }
    }
    if sketch.has("chapter-house", if choir >= 44 { 0.5 } else { 0.0 }) {
        let across = odd(width + 2);
        let x = nave + width + (choir_aisle - across).max(4);
        let roof = Roof::new(RoofShape::Pyramidal).pitched(2.0);
        volumes.push(outlined(
            block("chapter house", Hall, [x, -aisle - 6 - across], [across; 2], height / 2 + 1, roof),
            Outline::Octagon,
        ));
        volumes.push(block(
            "vestibule",
            Porch,
            [x + across / 2 - 3, -aisle - 6],
            [7, 6],
            7,
            gabled(South).pitched(1.0),
        ));
    }
    volumes
}

pub fn tower(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let has_spire = sketch.has("spire", 0.4);
    let roof = if has_spire { spire(5.0) } else { flat() };
    let mut volumes =
        vec![block("tower", Tower, [0, 0], [length, width], height, roof).wishing(Wish::on(South, Feature::Door))];
    if sketch.has("stair-turret", if has_spire { 0.0 } else { 0.4 }) {
        volumes.push(turret([length - 1, 0], 5, height + 7, spire(3.0)));
    }
    volumes
}
