use image::{Rgb, RgbaImage};

use super::*;
use crate::search::photo::Mask;

/// A red tower with a pointed top, before a graded sky with a cloud, on mottled grass.
fn is_tower(x: u32, y: u32) -> bool {
    (40..170).contains(&y) && x.abs_diff(80) < ((y - 40) / 2).min(14)
}

fn snapshot() -> RgbImage {
    RgbImage::from_fn(160, 190, |x, y| {
        let grain = ((x * 7 + y * 13) % 11) as u8;
        Rgb(match y {
            _ if is_tower(x, y) => [125 + grain, 70, 52],
            _ if x.abs_diff(125).pow(2) + 9 * y.abs_diff(25).pow(2) < 300 => [250; 3],
            ..150 => [90 + (y / 2) as u8, 140 + (y / 2) as u8, 235],
            _ => [70 + grain, 120 + grain, 50],
        })
    })
}

#[test]
fn a_building_is_told_from_sky_cloud_grass_and_padding() {
    let truth = RgbaImage::from_fn(160, 190, |x, y| [0, 0, 0, 255 * u8::from(is_tower(x, y))].into());
    let mut padded = RgbImage::from_pixel(190, 190, Rgb([200; 3]));
    image::imageops::replace(&mut padded, &snapshot(), 15, 0);
    for picture in [snapshot(), padded] {
        assert_eq!(Photo::of(&picture).mask.unwrap().distance(&Mask::of_picture(&truth).unwrap()), 0.0);
    }
    for [width, height] in [[1, 1], [2, 900], [64, 64]] {
        assert!(!Photo::of(&RgbImage::from_pixel(width, height, Rgb([9, 9, 9]))).has_outline());
    }
}

#[test]
fn a_photo_gives_the_outline_and_the_colour() {
    let (requirements, styles, photo) = (read(""), Styles::built_in(), Photo::of(&snapshot()));
    let search = Search::new(space(&requirements, &styles, Some(&photo)), 0);
    let plan = search.space.plan(&search.propose(0)[0]);
    let [length, height, _] = crate::massing::Solid::of(&plan, &styles).unwrap().size();
    assert!(height > 3 * length, "{}", plan.to_toml());
    assert!(plan.volumes.iter().any(|volume| volume.roof.pitch > Some(1.0)), "{}", plan.to_toml());
    assert!(["brick", "60%polished_granite,40%granite"].contains(&plan.materials.walls.unwrap().to_string().as_str()));
}

#[test]
fn the_outline_of_a_plan_is_near_that_of_its_building() {
    let (requirements, styles) = (read(""), Styles::built_in());
    let space = space(&requirements, &styles, None);
    let masks = [1, 4, 8, 16].map(|index| {
        let genome = space.random(0, index, 0);
        let style = space.style(&genome);
        let drawn = preview::draw(&space.build(&genome).unwrap().build, genome.view);
        [Mask::of_volumes(&genome.volumes(style), style, genome.view), Mask::of_picture(&drawn)].map(Option::unwrap)
    });
    for (own, [planned, _]) in masks.iter().enumerate() {
        let distances = masks.each_ref().map(|[_, built]| planned.distance(built));
        assert!((0..masks.len()).all(|other| other == own || distances[own] < distances[other]), "{distances:?}");
    }
}
