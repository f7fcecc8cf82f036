//! What a photo shows of a building: its outline and its colours.

mod colours;
mod mask;
mod segment;

use image::{RgbImage, RgbaImage};

pub(super) use self::colours::{Colouring, Tone};
pub(super) use self::mask::Mask;

pub struct Photo {
    /// Clear wherever the building is not.
    cut_out: RgbaImage,
    /// `None` if the building could not be told from what is round it.
    pub(super) mask: Option<Mask>,
    pub(super) colouring: Colouring,
}

impl Photo {
    pub fn of(picture: &RgbImage) -> Self {
        let (cut_out, is_found) = segment::cut_out(picture);
        Self { mask: Mask::of_picture(&cut_out).filter(|_| is_found), colouring: Colouring::of(&cut_out), cut_out }
    }

    pub fn has_outline(&self) -> bool {
        self.mask.is_some()
    }

    pub(super) fn cut_out(&self) -> &RgbaImage {
        &self.cut_out
    }
}
