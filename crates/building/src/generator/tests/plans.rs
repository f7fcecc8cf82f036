//! Random plans: wings of every outline, kind and roof, thrown together with no thought for how they meet.

use lancet_blocks::Direction;
use lancet_support::random::{self, Rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::plan::{Feature, Footprint, Outline, Plan, Roof, RoofShape, Volume, VolumeKind, Wish};

const FEATURES: [Feature; 6] =
    [Feature::Door, Feature::Window, Feature::GreatWindow, Feature::Rose, Feature::Oriel, Feature::Gateway];

/// How many kinds of volume come before the drum.
const COMMON_KINDS: usize = VolumeKind::Drum as usize;

/// The first of the seed's plans that can be built.
pub fn random_plan(seed: u64) -> Plan {
    let draw = |attempt| {
        let mut rng = random::stream(seed, "plan", attempt);
        let mut volumes: Vec<Volume> = Vec::new();
        for _ in 0..rng.random_range(1..=5) {
            let next = volume(&mut rng, volumes.last());
            volumes.push(next);
        }
        Plan { volumes, ..Plan::default() }
    };
    (0..).map(draw).find(|plan| plan.check().is_ok()).unwrap()
}

/// The seed's plan with porticos, and with some volumes made round, domed, or of the rarer kinds.
pub fn ornate_plan(seed: u64) -> Plan {
    let draw = |attempt| {
        let rng = &mut random::stream(seed, "ornament", attempt);
        let mut plan = random_plan(seed);
        for volume in &mut plan.volumes {
            if let Footprint::Boxed { size, outline, .. } = &mut volume.footprint
                && rng.random_bool(0.3)
            {
                (*size, *outline) = ([size[0].max(size[1]); 2], Outline::Round);
                volume.roof = Roof::new(*[RoofShape::Domed, RoofShape::Flat].choose(rng).unwrap());
            }
            if rng.random_bool(0.2) {
                volume.kind = VolumeKind::ALL[COMMON_KINDS..].choose(rng).copied();
            }
            if rng.random_bool(0.4) {
                volume.wishes.push(Wish::on(*Direction::ALL.choose(rng).unwrap(), Feature::Portico));
            }
        }
        plan
    };
    (0..).map(draw).find(|plan| plan.check().is_ok()).unwrap()
}

fn volume(rng: &mut Rng, last: Option<&Volume>) -> Volume {
    let size = [0; 2].map(|_| rng.random_range(4..=26));
    let [min, max] = last.map_or([[0; 2]; 2], |last| last.footprint.bounds());
    // Abutting on either side, flush, or anywhere across.
    let at = [0, 1].map(|axis| {
        let across = rng.random_range(min[axis] - size[axis]..=max[axis]);
        *[min[axis] - size[axis], max[axis], min[axis], across, across].choose(rng).unwrap()
    });
    let base = last.filter(|_| rng.random_bool(0.15)).map_or(0, |last| rng.random_range(2..=last.eaves));
    let roof = Roof {
        shape: *[&RoofShape::ALL[..], &[RoofShape::Gabled; 4]].concat().choose(rng).unwrap(),
        pitch: *[None, None, Some(0.5), Some(0.75), Some(1.0), Some(2.0), Some(3.0)].choose(rng).unwrap(),
        direction: Direction::ALL.choose(rng).copied().filter(|_| rng.random_bool(0.4)),
        rise: rng.random_bool(0.1).then_some(3),
    };
    let mut volume = Volume::new("", footprint(rng, at, size), base + rng.random_range(4..=26), roof);
    volume.base = base;
    volume.kind = VolumeKind::ALL[..COMMON_KINDS].choose(rng).copied().filter(|_| rng.random_bool(0.4));
    for _ in 0..rng.random_range(0..3) {
        volume.wishes.push(Wish::on(*Direction::ALL.choose(rng).unwrap(), *FEATURES.choose(rng).unwrap()));
    }
    volume
}

fn footprint(rng: &mut Rng, at: [i32; 2], size: [i32; 2]) -> Footprint {
    let [width, length] = size;
    let placed = |corners: &[[i32; 2]]| Vec::from_iter(corners.iter().map(|[x, z]| [at[0] + x, at[1] + z]));
    let polygon = |corners: &[[i32; 2]]| Footprint::Polygon { corners: placed(corners), holes: Vec::new() };
    let [notch_x, notch_z] = size.map(|extent| rng.random_range(1..extent));
    match rng.random_range(0..10) {
        0 => Footprint::Boxed { at, size, outline: Outline::Octagon },
        1 => Footprint::Boxed { at, size: [width; 2], outline: Outline::Round },
        2 => Footprint::Boxed { at, size, outline: Outline::apse(*Direction::ALL.choose(rng).unwrap()) },
        3 => polygon(&[[0, 0], [width, 0], [width, notch_z], [notch_x, notch_z], [notch_x, length], [0, length]]),
        4 => {
            polygon(&[[notch_x, 0], [width + 4, notch_z], [width + 4 - notch_x, length + 4], [0, length + 4 - notch_z]])
        }
        5 => Footprint::Polygon {
            corners: placed(&[[0, 0], [width + 14, 0], [width + 14, length + 14], [0, length + 14]]),
            holes: vec![placed(&[[7, 7], [width + 7, 7], [width + 7, length + 7], [7, length + 7]])],
        },
        _ => Footprint::rectangle(at, size),
    }
}
