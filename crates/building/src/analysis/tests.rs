use lancet_blocks::Direction::{East, North, South, West};

use super::fixtures::{drawn, modern_block, own, timber_house};
use super::*;
use crate::{Template, TemplateOptions};

#[test]
fn a_house_is_read_without_its_lawn_or_its_tree() {
    let analysis = Analysis::of(&timber_house()).unwrap();
    let [house] = &analysis.wings[..] else { panic!("{:?}", analysis.wings) };
    assert_eq!((analysis.ground, house.planes, house.eaves), (1, WallBox([3, 19, 11, 3]), 11));
    assert_eq!((&house.floors[..], house.roof.pitch()), (&[1, 6][..], 1.0));
    assert_eq!([North, East, South, West].map(|side| house.wall(side).unwrap().is_gable), [false, true, false, true]);
    let front = house.wall(South).unwrap();
    assert_eq!((front.windows.len(), front.doors.len(), &front.piers[..]), (7, 1, &[4, 8, 12][..]));
    let materials = analysis.materials.to_string();
    assert!(materials.contains("walls=100%white_terracotta") && materials.contains("dark_oak_stairs"), "{materials}");
}

#[test]
fn a_flat_roof_and_ribbons_of_glass_are_read() {
    let analysis = Analysis::of(&modern_block()).unwrap();
    let [block] = &analysis.wings[..] else { panic!("{:?}", analysis.wings) };
    assert_eq!((block.eaves, &block.floors[..]), (13, &[0, 4, 8][..]));
    assert!(block.roof.is_flat() && block.roof.has_parapet);
}

#[test]
fn the_walls_of_a_church_are_found_behind_its_buttresses() {
    for template in [Template::Chapel, Template::Cathedral] {
        let [min, max] = template.plan(&TemplateOptions::default()).unwrap().volumes[0].footprint.bounds();
        let analysis = Analysis::of(&own(template, "decorated")).unwrap();
        assert_eq!(analysis.wings[0].planes.span(), max[1] - min[1], "{template:?}");
    }
}

#[test]
fn a_nave_is_told_from_its_chancel_its_aisles_and_its_tower() {
    let plan = Template::Church.plan(&TemplateOptions::default()).unwrap();
    let analysis = Analysis::of(&own(Template::Church, "decorated")).unwrap();
    for volume in plan.volumes.iter().filter(|volume| ["nave", "chancel"].contains(&volume.name.as_str())) {
        let [min, max] = volume.footprint.bounds();
        let is_it = |wing: &Wing| wing.planes.span() == max[1] - min[1] && wing.eaves.abs_diff(volume.eaves) <= 1;
        assert!(analysis.wings.iter().any(is_it), "{}: {:?}", volume.name, analysis.wings);
    }
    assert!(analysis.wings.len() >= 5);
}

#[test]
fn two_lights_that_lean_together_are_one_window() {
    let windows = |head: fn(i32) -> i32| {
        let hall = drawn([21, 14, 11], |[x, y, z]| match [(x - 10).abs(), y, z] {
            [aside @ 1..=3, _, 0] if (3..head(aside)).contains(&y) => "glass",
            [10, _, _] | [_, 0 | 13, _] | [_, _, 0 | 10] => "stone_bricks",
            _ => "air",
        });
        let analysis = Analysis::of(&hall).unwrap();
        Vec::from_iter(analysis.wings[0].wall(North).unwrap().windows.iter().map(|window| window.columns.len()))
    };
    assert_eq!(windows(|aside| 11 - aside), [7]);
    assert_eq!(windows(|_| 10), [3, 3]);
}

#[test]
fn what_yields_no_style_says_what_is_missing() {
    let fault = |size, block: fn([i32; 3]) -> &'static str| Analysis::of(&drawn(size, block)).err();
    assert_eq!(fault([9; 3], |[_, y, _]| if y == 0 { "grass_block" } else { "air" }), Some(NoStyle::NothingBuilt));
    let tree = |at: [i32; 3]| match at {
        [4, ..6, 4] => "oak_log",
        [1..8, 4..8, 1..8] => "oak_leaves",
        _ => "air",
    };
    assert_eq!(fault([9; 3], tree), Some(NoStyle::NoRoom));
    assert_eq!(
        fault([12, 9, 2], |[x, y, _]| if x % 3 == 1 && y == 4 { "glass" } else { "bricks" }),
        Some(NoStyle::NoRoom)
    );
    let cave = |at: [i32; 3]| if at.iter().map(|part| (part - 7).pow(2)).sum::<i32>() < 30 { "air" } else { "stone" };
    assert_eq!(fault([15; 3], cave), Some(NoStyle::NoOutside));
    assert_eq!(Analysis::check_size([4096; 3]), Err(NoStyle::TooLarge([4096; 3])));
}

#[test]
fn a_line_moves_where_it_can_and_comes_back() {
    let found = Analysis::of(&timber_house()).unwrap();
    for line in found.lines() {
        let mut analysis = found.clone();
        assert!(![i32::MIN, i32::MAX].into_iter().any(|by| analysis.shift(line, by)), "{line}");
        assert!(analysis.shift(line, -1), "{line}");
        assert_ne!(analysis.extent(line), found.extent(line), "{line}");
        assert!(analysis.shift(line, 1), "{line}");
        assert_eq!(analysis.wings, found.wings, "{line}");
    }
}

#[test]
fn a_turned_building_is_read_alike() {
    let turned = timber_house().turned(1);
    assert_eq!(Analysis::of(&turned).unwrap().summary(), Analysis::of(&timber_house()).unwrap().summary());
}
