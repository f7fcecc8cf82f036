//! Constraints in terms of a palette and a box.

use lancet_blocks::Size;

use super::{PatternGoal, ResolvedPattern, Route, Symmetry};
use crate::dream::Cells;

/// How far an export's share of a block may be from what was asked.
pub const SHARE_TOLERANCE: f32 = 0.02;

/// Constraints with their blocks looked up. A block is the first entry of its name in the palette.
pub struct Rules {
    pub size: Size,
    pub symmetry: Symmetry,
    /// Whether the user asked for the symmetry, and not only the preset.
    pub must_be_symmetric: bool,
    pub is_grounded: bool,
    /// Whether it loses its mats and stray beams. Under a start or a path, they may be what was asked for.
    pub is_trimmed: bool,
    pub is_hollow: bool,
    pub shares: Vec<(usize, f32)>,
    /// The user's patterns, and sand or gravel over air.
    pub patterns: Vec<ResolvedPattern>,
    pub route: Option<Route>,
    pub start: Option<Cells>,
    /// Those of the start's blocks that stay.
    pub locks: Option<Cells>,
    /// The blocks that the dream may choose and that a share or a pattern names.
    pub named: Vec<usize>,
}

impl Rules {
    /// Whether the build has to stay where it was dreamed, and cannot be lowered to the floor.
    pub fn is_placed(&self) -> bool {
        self.route.is_some() || self.start.is_some()
    }

    pub fn forbidden(&self) -> impl Iterator<Item = &ResolvedPattern> {
        self.patterns.iter().filter(|pattern| pattern.goal != PatternGoal::Rewarded)
    }
}
