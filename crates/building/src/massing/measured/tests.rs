use lancet_blocks::Direction::{East, North, South};
use rand::RngExt;

use super::*;
use crate::geometry::Spot;
use crate::massing::{Purpose, name_volumes};
use crate::plan::{Footprint, Outline, Plan, RoofShape, VolumeKind};

/// The heights that `roof` gives at the middle of each block, with noise.
fn measured(size: Spot, noise: f32, roof: impl Fn(f32, f32) -> f32) -> Raster<f32> {
    let mut random = lancet_support::random::stream(1, "heights", 0);
    Raster::from_fn([[0, 0], size], 0, |[x, z]| match roof(x as f32 + 0.5, z as f32 + 0.5) {
        0.0 => 0.0,
        height => height + noise * random.random_range(-1.0..1.0),
    })
}

/// A west tower, a nave with two aisles and buttresses, and a chimney.
fn church(x: f32, z: f32) -> f32 {
    let across = (z - 13.5).abs();
    match () {
        () if x < 9.0 => 34.0 * f32::from(across < 4.5),
        () if (30.0..31.0).contains(&x) && (10.0..11.0).contains(&z) => 26.0,
        () if across < 5.5 => 16.2 + 1.06 * (5.5 - across),
        () if across < 11.5 => 7.0 + 0.47 * (11.5 - across),
        () => 6.0 * f32::from(across < 13.5 && x % 8.0 < 1.0),
    }
}

fn fitted_plan(heights: &Raster<f32>, purpose: Option<Purpose>) -> Vec<Volume> {
    let mut volumes = fit_volumes(heights);
    name_volumes(&mut volumes, purpose);
    volumes.sort_by(|a, b| a.name.cmp(&b.name));
    let plan = Plan { volumes, ..Plan::default() };
    plan.check().unwrap();
    plan.volumes
}

#[test]
fn a_noisy_church_is_a_tower_a_nave_and_two_aisles() {
    let volumes = fitted_plan(&measured([45, 27], 0.4, church), None);
    let described =
        volumes.iter().map(|own| (own.name.as_str(), own.footprint.bounds(), own.roof.pitch, own.roof.direction));
    let expected = [
        ("nave", [[9, 8], [45, 19]], Some(1.0), Some(East)),
        ("north aisle", [[9, 2], [45, 8]], Some(0.5), Some(South)),
        ("south aisle", [[9, 19], [45, 25]], Some(0.5), Some(North)),
        ("west tower", [[0, 9], [9, 18]], None, None),
    ];
    assert_eq!(Vec::from_iter(described), expected);
    assert_eq!(Vec::from_iter(volumes.iter().map(|own| own.eaves)), [16, 7, 7, 34]);
}

#[test]
fn a_large_building_gives_the_same_volumes_as_a_small_one() {
    let volumes = fitted_plan(&measured([135, 81], 0.4, |x, z| 3.0 * church(x / 3.0, z / 3.0)), None);
    let nave = volumes.iter().find(|own| own.name == "nave").unwrap();
    assert_eq!((nave.footprint.bounds(), nave.roof.shape), ([[27, 24], [135, 57]], RoofShape::Gabled));
    assert_eq!(volumes.iter().filter(|own| own.kind == Some(VolumeKind::Aisle)).count(), 2);
}

#[test]
fn a_round_tower_keeps_its_cone() {
    let radius = |x: f32, z: f32| (x - 6.5).hypot(z - 6.5);
    let heights =
        measured([13, 13], 0.2, |x, z| if radius(x, z) < 6.5 { 24.0 + 2.0 * (6.5 - radius(x, z)) } else { 0.0 });
    let [tower] = &fitted_plan(&heights, None)[..] else { panic!("not one volume") };
    assert_eq!(tower.footprint, Footprint::Boxed { at: [0, 0], size: [13, 13], outline: Outline::Round });
    assert_eq!(
        (tower.roof.shape, tower.roof.pitch, tower.kind),
        (RoofShape::Conical, Some(2.0), Some(VolumeKind::Tower))
    );
}

#[test]
fn a_court_stays_open() {
    let depth = |x: f32, z: f32| x.min(z).min(40.0 - x).min(34.0 - z);
    let heights =
        measured([40, 34], 0.3, |x, z| if depth(x, z) < 9.0 { 14.5 - (depth(x, z) - 4.5).abs() } else { 0.0 });
    let volumes = fitted_plan(&heights, None);
    let blocks = Vec::from_iter(volumes.iter().flat_map(|own| own.footprint.blocks()));
    assert!(volumes.len() <= 4 && volumes.iter().all(|own| own.kind == Some(VolumeKind::Range)), "{volumes:?}");
    assert!(heights.iter().all(|(at, &height)| blocks.contains(&at) == (height > 0.0)), "{volumes:?}");
}

#[test]
fn any_heights_give_volumes_that_can_be_built() {
    for seed in 0..6 {
        let mut random = lancet_support::random::stream(seed, "rubble", 0);
        let lumps = Raster::from_fn([[0, 0], [5, 5]], 0, |_| random.random_range(-8.0..30.0_f32).max(0.0));
        let heights = measured([20, 20], seed as f32, |x, z| {
            lumps.at([x as i32 / 5, z as i32 / 4]).max(9.0 * f32::from(x < 7.0))
        });
        assert!(!fitted_plan(&heights.map(|_, height| height.max(0.0)), Some(Purpose::Rooms)).is_empty());
    }
}
