//! Why a shape gives no plan.

use lancet_blocks::Size;
use lancet_support::text::dimensions;

use crate::plan::{MAX_HEIGHT, MIN_HEIGHT, MIN_ROOM};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MassingError {
    #[error("it has no blocks to build over. Block out a shape in anything but leaves, plants and water")]
    Empty,
    #[error(
        "it is less than {MIN_HEIGHT} blocks high, so it is an outline. Give the height of its walls with --height"
    )]
    Outline,
    #[error(
        "walls cannot be {0} high. The nearest possible is --height {nearest}",
        nearest = (*.0).clamp(MIN_HEIGHT as u32, MAX_HEIGHT as u32)
    )]
    Height(u32),
    #[error(
        "nothing in it has room to walk into. Close its outline, or make a part {MIN_ROOM} blocks across and {MIN_HEIGHT} high"
    )]
    NoRoom,
    #[error(
        "it is {}, and a building may be {span} across and {height} high. Choose a part of it with --box",
        dimensions(*size)
    )]
    TooLarge { size: Size, span: i32, height: usize },
}
