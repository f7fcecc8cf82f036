//! Recognising a part that has been cut out again: with another box, turned, mirrored or in other materials.
//!
//! Two parts are laid over each other in every position. One is a copy of the other if they agree in the cells that
//! they then share, but for a few edits, and those cells hold enough of the original's detail.

use lancet_blocks::{Build, Pos, Size, positions};

use crate::measure::design::stonework;
use crate::{Design, Token, Tokens, mirrored, tokenise, without_repeated_rows};

/// A part that holds more than this share of another's detail is a copy of it.
pub(super) const COPIED_SHARE: f32 = 0.6;

/// A copy of the whole of a distinctive part may differ in this many cells: a block and its mirror image. Different
/// designs in one frame are often only three or four cells apart.
const MOST_EDITS: usize = 2;

/// With fewer stairs, slabs, walls and the like in its detail, a part is an opening that anybody might build.
const LEAST_SHAPED_BLOCKS: usize = 8;

/// The stonework of a part, in each of its four turns and their mirror images.
pub(super) struct Orientations {
    pub designs: [Design; 2],
    as_built: Vec<Tokens>,
    /// With each stack of equal rows cut down to one, so that a taller or shorter copy is found too.
    shortened: Vec<Tokens>,
}

impl Orientations {
    pub fn of(build: &Build) -> Self {
        let turns = [0, 1, 2, 3].map(|turns| stonework(&tokenise(&build.clone().turned(turns))));
        let designs = [Design::of(&turns[0]), Design::of(&turns[1])];
        let as_built = Vec::from_iter(turns.into_iter().flat_map(|tokens| [mirrored(&tokens), tokens]));
        Self { designs, shortened: as_built.iter().map(without_repeated_rows).collect(), as_built }
    }
}

/// A part whose copies are looked for.
pub(super) struct Original {
    as_built: Template,
    shortened: Template,
}

impl Original {
    pub fn of(build: &Build) -> Self {
        let [width, _, depth] = build.size();
        let tokens = stonework(&tokenise(&build.clone().turned(if depth > width { 1 } else { 0 })));
        Self { shortened: Template::of(without_repeated_rows(&tokens)), as_built: Template::of(tokens) }
    }

    /// Whether to find it inside another part is a sign of copying, and not of chance.
    pub fn is_distinctive(&self) -> bool {
        let Template { tokens, detail } = &self.as_built;
        detail.iter().filter(|&&pos| !matches!(tokens[pos], Token::Air | Token::Full)).count() >= LEAST_SHAPED_BLOCKS
    }

    /// Whether `other` holds more than `share` of its detail, and nothing that differs from it.
    pub fn is_copied_by(&self, other: &Orientations, share: f32) -> bool {
        self.is_in(other, |detail| (share * detail as f32) as usize + 1, 0)
    }

    /// Whether `other` holds all of it, with a block or two changed.
    pub fn is_edited_into(&self, other: &Orientations) -> bool {
        self.is_distinctive() && self.is_in(other, |detail| detail, MOST_EDITS)
    }

    fn is_in(&self, other: &Orientations, needed: impl Fn(usize) -> usize, edits: usize) -> bool {
        let is_in = |own: &Template, tokens: &Tokens| own.is_in(tokens, needed(own.detail.len()), edits);
        other.as_built.iter().any(|tokens| is_in(&self.as_built, tokens))
            || other.shortened.iter().any(|tokens| is_in(&self.shortened, tokens))
    }
}

struct Template {
    tokens: Tokens,
    /// The cells of its richest layer that differ from a neighbour in that layer. Equal rows count once.
    detail: Vec<Pos>,
}

impl Template {
    fn of(tokens: Tokens) -> Self {
        let [width, height, depth] = tokens.size();
        let detail_of = |z: usize| {
            let is_new_row = |&y: &usize| y == 0 || (0..width).any(|x| tokens[[x, y, z]] != tokens[[x, y - 1, z]]);
            let cells = (0..height).filter(is_new_row).flat_map(|y| (0..width).map(move |x| [x, y, z]));
            Vec::from_iter(cells.filter(|&[x, y, z]| {
                let beside = [x.saturating_sub(1), (x + 1).min(width - 1)].map(|x| [x, y, z]);
                let under = [x, y.saturating_sub(1), z];
                beside.into_iter().chain([under]).any(|neighbour| tokens[neighbour] != tokens[[x, y, z]])
            }))
        };
        let detail = (0..depth).map(detail_of).max_by_key(Vec::len).unwrap_or_default();
        Self { tokens, detail }
    }

    /// Whether `other` covers `needed` cells of its detail somewhere, and differs in at most `edits` cells there.
    fn is_in(&self, other: &Tokens, needed: usize, edits: usize) -> bool {
        let [across, up, back] = [0, 1, 2].map(|axis| self.shifts(axis, other.size(), needed));
        let mut shifts = back.iter().flat_map(|&z| up.iter().map(move |&y| (y, z)));
        shifts.any(|(y, z)| across.iter().any(|&x| self.matches_at(other, [x, y, z], needed, edits)))
    }

    /// The shifts along `axis` that leave `needed` cells of detail inside a box of `size`.
    fn shifts(&self, axis: usize, size: Size, needed: usize) -> Vec<isize> {
        let own = self.tokens.size()[axis] as isize;
        let other = size[axis] as isize;
        // In depth one must hold the other: two windows may well have the same arch, one before and one behind.
        let all = if axis == 2 { (other - own).min(0)..(other - own).max(0) + 1 } else { 1 - own..other };
        let kept =
            |shift: isize| self.detail.iter().filter(|pos| (0..other).contains(&(pos[axis] as isize + shift))).count();
        all.filter(|&shift| kept(shift) >= needed).collect()
    }

    fn matches_at(&self, other: &Tokens, shift: [isize; 3], needed: usize, edits: usize) -> bool {
        let moved = |pos: Pos| {
            let along = |axis: usize| pos[axis].checked_add_signed(shift[axis]).filter(|&n| n < other.size()[axis]);
            Some([along(0)?, along(1)?, along(2)?])
        };
        let differs = |&pos: &Pos| moved(pos).is_some_and(|there| other[there] != self.tokens[pos]);
        // The detail is tried first, as it tells soonest.
        self.detail.iter().rev().copied().filter(differs).nth(edits).is_none()
            && self.detail.iter().filter_map(|&pos| moved(pos)).count() >= needed
            && positions(self.tokens.size()).filter(differs).nth(edits).is_none()
    }
}
