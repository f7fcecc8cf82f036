//! Porticos, round walls, lanterns and thatch.

use super::*;
use crate::plan::{Outline, VolumeKind};

/// In the style's own materials.
fn built_of(volumes: Vec<Volume>, style: &str) -> (Plan, Building) {
    let plan = Plan { volumes, style: Some(style.into()), ..Plan::default() };
    let building = generate(&plan, &Styles::built_in(), &Options::default(), &mut RuleTracery).unwrap();
    (plan, building)
}

fn block_at(building: &Building, at: Cell) -> &str {
    building.build[[0, 1, 2].map(|axis| (i64::from(at[axis]) + building.origin[axis]) as usize)].short_name()
}

fn round(across: i32, eaves: i32, kind: VolumeKind) -> Volume {
    let footprint = Footprint::Boxed { at: [0, 0], size: [across; 2], outline: Outline::Round };
    Volume::new("", footprint, eaves, Roof::new(RoofShape::Domed)).of_kind(kind)
}

#[test]
fn a_portico_has_its_columns_on_either_side_of_the_way_to_the_door() {
    let house = Volume::new("house", Footprint::rectangle([0, 0], [31, 13]), 14, Roof::new(RoofShape::Hipped));
    let wishes = [Feature::Door, Feature::Portico].map(|feature| Wish::on(Direction::South, feature)).into();
    let (plan, building) = built_of(vec![Volume { wishes, ..house }], "georgian");
    let columns = Vec::from_iter((0..31).filter(|&x| block_at(&building, [x, 6, 16]) == "smooth_quartz"));
    assert_eq!(columns, [5, 9, 13, 17, 21, 25]);
    assert_eq!(building.doors[0][0] - building.origin[0], 15);
    assert_eq!([faults(&plan, &building), building.warnings].concat(), [""; 0]);
}

#[test]
fn the_windows_of_a_round_wall_are_alike_on_all_four_sides() {
    let (_, building) = built_of(vec![round(31, 12, VolumeKind::Drum)], "classical");
    let is_glass = |x, z| block_at(&building, [x, 7, z]).ends_with("glass");
    let glass = Vec::from_iter((0..31).flat_map(|x| (0..31).map(move |z| [x, z])).filter(|&[x, z]| is_glass(x, z)));
    assert!(glass.len() >= 32 && glass.iter().all(|&[x, z]| is_glass(30 - z, x) && is_glass(z, x)), "{glass:?}");
}

#[test]
fn a_lantern_shows_its_lamp_through_glass() {
    let tower = Volume { roof: Roof::new(RoofShape::Flat), ..round(9, 20, VolumeKind::Beacon) };
    let (_, building) = built_of(vec![tower, Volume { base: 20, ..round(9, 28, VolumeKind::Lantern) }], "lighthouse");
    let row = Vec::from_iter((0..5).map(|x| block_at(&building, [x, 24, 4])));
    assert_eq!([row[0], row[1], row[4]], ["glass", "air", "glowstone"]);
}

#[test]
fn thatch_is_weather_tight_and_its_chimneys_stand_on_it() {
    let cottage = Volume::new("", Footprint::rectangle([0, 0], [25, 11]), 8, Roof::new(RoofShape::Gabled));
    let (plan, building) = built_of(vec![cottage], "cob");
    assert_eq!(faults(&plan, &building), [""; 0]);
    let build = &building.build;
    let bricks = Vec::from_iter(positions(build.size()).filter(|&pos| build[pos].short_name() == "bricks"));
    let is_gap = |state: &BlockState| Kind::of(state) == Kind::Air || state.is("type", "bottom");
    assert!(!bricks.is_empty() && !bricks.iter().any(|&[x, y, z]| is_gap(&build[[x, y - 1, z]])));
}
