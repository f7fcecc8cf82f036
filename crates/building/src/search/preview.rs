//! The picture of a candidate that is scored and shown.

use image::{Rgb, RgbImage, RgbaImage};
use lancet_blocks::Build;
use lancet_render::{Camera, Scene, Silhouette, Textures, sky};

use super::genome::ViewAngle;

/// Twice the side of the default guide's pictures, so that each of its pixels is the mean of four rays.
pub const SIDE: u32 = 448;

/// Clear round the building. The textures are Lancet's own, so that a search ends alike with or without the game.
pub fn draw(build: &Build, view: ViewAngle) -> RgbaImage {
    let camera = Camera::orbit([0.0; 3], 1.0, view.azimuth as f32, view.elevation as f32);
    let camera = Silhouette::of(build).fit(camera, [SIDE; 2]);
    Scene::new(build, &Textures::Generated).sketch(&camera, [SIDE; 2])
}

/// Against the sky, and half as wide and high.
pub fn halved(picture: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(picture.width() / 2, picture.height() / 2, |x, y| {
        let pixels = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[dx, dy]| on_sky(picture, 2 * x + dx, 2 * y + dy));
        Rgb([0, 1, 2].map(|n| (pixels.iter().map(|pixel| u16::from(pixel[n])).sum::<u16>() / 4) as u8))
    })
}

/// The `best` at full size, over a row of `others`.
pub fn sheet(best: Option<&RgbaImage>, others: &[&RgbaImage]) -> RgbImage {
    const SMALL: u32 = SIDE / 3;
    let mut sheet = RgbImage::from_pixel(SIDE, SIDE + SMALL, sky());
    let large = best.map(|picture| (picture, [0, 0], SIDE));
    let small = (0..).zip(others).take(3).map(|(place, &picture)| (picture, [place * SMALL, SIDE], SMALL));
    for (picture, [left, top], side) in large.into_iter().chain(small) {
        let opaque = RgbImage::from_fn(picture.width(), picture.height(), |x, y| on_sky(picture, x, y));
        let longer = picture.width().max(picture.height());
        let [width, height] = [picture.width(), picture.height()].map(|own| (own * side / longer).max(1));
        let [x, y] = [left + (side - width) / 2, top + (side - height) / 2].map(i64::from);
        image::imageops::replace(&mut sheet, &image::imageops::thumbnail(&opaque, width, height), x, y);
    }
    sheet
}

fn on_sky(picture: &RgbaImage, x: u32, y: u32) -> Rgb<u8> {
    match picture[(x, y)].0 {
        [.., 0] => sky(),
        [red, green, blue, _] => Rgb([red, green, blue]),
    }
}
