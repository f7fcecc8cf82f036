//! Why a build could not be resized.

use lancet_blocks::{Size, schematic};
use lancet_support::text::dimensions;

use super::{LONGEST_SIDE, MOST_CELLS};

#[derive(Debug, thiserror::Error)]
pub enum ResizeError {
    #[error(transparent)]
    Schematic(#[from] schematic::Error),
    #[error("it holds no building, only air, ground or plants. Choose another build or box")]
    Empty,
    #[error(
        "it is {}, and a build to resize has at most {LONGEST_SIDE} blocks a side and {MOST_CELLS} cells. \
        Choose a part with --box",
        dimensions(*.0)
    )]
    TooLarge(Size),
    #[error("it cannot be {}, as {obstacle}. The nearest size is {}", flag(*asked), flag(*nearest))]
    Unattainable { asked: Size, nearest: Size, obstacle: Obstacle },
    #[error("at that size there is no room for its {0}. Ask for a larger size, or take that out first")]
    NoRoom(String),
}

/// What keeps a build from a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("it has no more bays, storeys or plain wall to give up")]
    NothingToRemove,
    #[error("it has no bay, storey or plain wall to repeat")]
    NothingToRepeat,
    #[error("it would no longer be symmetric about what stands at its centre")]
    Symmetry,
    #[error("a side is from 1 to {LONGEST_SIDE} blocks, and the box at most {MOST_CELLS} cells")]
    Limit,
}

/// As `--size` takes it.
fn flag([x, y, z]: Size) -> String {
    format!("{x},{y},{z}")
}
