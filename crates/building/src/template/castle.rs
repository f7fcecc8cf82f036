//! A castle: curtain walls round a ward, with the gate to the south.

use lancet_blocks::Direction::{North, South};

use super::colleges::dining_hall;
use super::sketch::{Sketch, block, corners, flat, matching, odd, outlined, turret};
use crate::plan::VolumeKind::{Bastion, Porch, Rampart};
use crate::plan::{Feature, Outline, Roof, RoofShape, Volume, Wish};

const CURTAIN: i32 = 3;

pub fn castle(sketch: &Sketch) -> Vec<Volume> {
    let Sketch { length, width, height, .. } = *sketch;
    let (outline, cone) = match sketch.has("round-towers", 0.5) {
        true => (Outline::Round, Roof::new(RoofShape::Conical)),
        false => (Outline::Rectangle, Roof::new(RoofShape::Pyramidal).pitched(2.0)),
    };
    let roof = if sketch.has("cones", 0.6) { cone } else { flat() };
    let tower = |name: &str, centre, across, eaves, roof| Volume {
        name: name.into(),
        kind: Some(Bastion),
        ..outlined(turret(centre, across, eaves, roof), outline)
    };

    let mut volumes = vec![
        block("north curtain", Rampart, [0, 0], [length, CURTAIN], height, flat()),
        block("south curtain", Rampart, [0, width - CURTAIN], [length, CURTAIN], height, flat()),
        block("west curtain", Rampart, [0, 0], [CURTAIN, width], height, flat()),
        block("east curtain", Rampart, [length - CURTAIN, 0], [CURTAIN, width], height, flat()),
    ];
    let across = odd(height - 2).clamp(11, 15);
    volumes.extend(
        corners([3, 3], [length - 6, width - 6]).map(|corner| tower("tower", corner, across, height + 13, roof)),
    );
    // A tower meets the ward only at an angle, so a lobby in each corner has its door.
    let lobby = across / 2 + 7;
    for [x, z] in corners([2, 2], [length - lobby - 3, width - lobby - 3]) {
        let door = Wish::on(if z == 2 { South } else { North }, Feature::Door);
        volumes.push(block("lobby", Porch, [x, z], [lobby; 2], 6, flat()).wishing(door));
    }
    if width >= 55 {
        volumes.extend([0, length - 1].map(|x| tower("side tower", [x, width / 2], 9, height + 6, flat())));
    }

    let gate = matching(19, length);
    let at = [(length - gate) / 2, width - 9];
    volumes.push(
        block("gatehouse", Bastion, at, [gate, 11], height + 7, flat())
            .wishing(Wish::on(South, Feature::Gateway).sized(matching(5, length) as u32, 8)),
    );
    volumes.extend([at[0], at[0] + gate - 1].map(|x| tower("gate turret", [x, width + 1], 7, height + 11, roof)));

    let keep = if sketch.has("keep", 1.0) { odd(length.min(width) / 4).clamp(15, 33) } else { 0 };
    if keep > 0 {
        let at = [length - keep - lobby - 7, 9];
        let eaves = 2 * height + 12;
        volumes.push(block("keep", Bastion, at, [keep; 2], eaves, flat()).wishing(Wish::on(South, Feature::Door)));
        volumes.extend(corners(at, [keep; 2]).map(|corner| outlined(turret(corner, 5, eaves + 5, roof), outline)));
    }
    let hall = (length - keep - 2 * lobby - 13).min(49);
    if hall >= 17 {
        volumes.push(dining_hall([lobby + 2, CURTAIN], [(hall - 3) / 8 * 8 + 3, 13], height + 7, hall >= 35));
    }
    volumes
}
