//! A search as its caller sees it: what it understands, what it obeys, and what it finds.

mod evolution;
mod photos;
mod words;

use image::RgbImage;
use lancet_blocks::game::DataVersion;

use super::*;
use crate::Styles;

fn requirements(text: &str, fixed: &FixedChoices) -> Requirements {
    let styles = Styles::built_in();
    let names = styles.all().iter().map(|style| style.name.clone()).chain(["my-chapel".into()]);
    Requirements::read(text, &Vec::from_iter(names), fixed).unwrap()
}

fn read(text: &str) -> Requirements {
    requirements(text, &FixedChoices::default())
}

fn space<'a>(requirements: &'a Requirements, styles: &'a Styles, photo: Option<&'a Photo>) -> SearchSpace<'a> {
    SearchSpace {
        requirements,
        photo,
        affinities: Affinities::default(),
        styles,
        own_styles: &[],
        version: DataVersion::DEFAULT,
    }
}

/// The more of a picture is brick red, the better.
struct LikesRed;

impl Scorer for LikesRed {
    fn losses(&self, pictures: &[RgbImage]) -> Vec<f32> {
        let red = |picture: &RgbImage| picture.pixels().filter(|pixel| pixel[0] / 3 > pixel[1] / 2).count();
        pictures.iter().map(|picture| -20.0 * red(picture) as f32 / picture.pixels().len() as f32).collect()
    }
}
