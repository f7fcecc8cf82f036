//! The shapes of the 3×3×3 cells round a block on the outside of a building.

mod exterior;

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use lancet_blocks::Direction;
use lancet_parts::Token;

pub use self::exterior::Exterior;
use crate::geometry::{Cell, Map, Set};

/// Of one style. Finding the nearest takes time in proportion.
pub const MOST_PATCHES: usize = 4096;
/// The lowest bit of each cell of a [`SkinPatch`].
const LOW_BITS: u128 = u128::MAX / 15;

/// A block without its material. All that is thinner than a slab is one shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u8);

impl Shape {
    pub const AIR: Self = Self(0);
    pub const CUBE: Self = Self(1);
    pub const THIN: Self = Self(12);
    /// As in the drawings of parts.
    const GLYPHS: &str = ".#_^nJsLu7vF|";

    pub fn of(token: Token) -> Self {
        Self(match token {
            Token::Air => 0,
            Token::Full | Token::Glass => 1,
            Token::SlabBottom => 2,
            Token::SlabTop => 3,
            Token::StairBottom(way) => 4 + way as u8,
            Token::StairTop(way) => 8 + way as u8,
            _ => 12,
        })
    }

    pub fn token(self) -> Token {
        let way = Direction::ALL[usize::from(self.0 % 4)];
        match self.0 {
            0 => Token::Air,
            1 => Token::Full,
            2 => Token::SlabBottom,
            3 => Token::SlabTop,
            4..8 => Token::StairBottom(way),
            8..12 => Token::StairTop(way),
            _ => Token::WallPost,
        }
    }
}

/// One of the four turns about the vertical, after a mirror from east to west or without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    turns: u8,
    is_mirrored: bool,
}

impl Orientation {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self { turns: index % 4, is_mirrored: index >= 4 })
    }

    fn inverse(self) -> Self {
        if self.is_mirrored { self } else { Self { turns: (4 - self.turns) % 4, ..self } }
    }

    pub fn step(self, [x, y, z]: Cell) -> Cell {
        let x = if self.is_mirrored { -x } else { x };
        [[x, y, z], [-z, y, x], [-x, y, -z], [z, y, -x]][usize::from(self.turns)]
    }

    pub fn shape(self, shape: Shape) -> Shape {
        let facing = if self.is_mirrored { 4 - shape.0 % 4 } else { shape.0 % 4 };
        if (4..12).contains(&shape.0) { Shape(shape.0 / 4 * 4 + (facing + self.turns) % 4) } else { shape }
    }
}

/// Four bits for each cell, in the order of [`SkinPatch::step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkinPatch(u128);

impl SkinPatch {
    const CELLS: usize = 27;

    /// From the middle to a cell. They go from west to east, then from north to south, then upwards.
    fn step(index: usize) -> Cell {
        let index = index as i32;
        [index % 3 - 1, index / 9 - 1, index / 3 % 3 - 1]
    }

    fn shape(self, index: usize) -> Shape {
        Shape((self.0 >> (4 * index)) as u8 & 15)
    }

    pub fn transformed(self, orientation: Orientation) -> Self {
        let mut cells = 0;
        for index in 0..Self::CELLS {
            let [x, y, z] = orientation.step(Self::step(index));
            cells |= u128::from(orientation.shape(self.shape(index)).0) << (4 * (13 + x + 3 * z + 9 * y));
        }
        Self(cells)
    }

    /// The one that stands for all its turns and mirrors, and the way from that back to this one.
    pub fn canonical(self) -> (Self, Orientation) {
        let images = Orientation::all().map(|orientation| (self.transformed(orientation), orientation.inverse()));
        images.min_by_key(|(image, _)| *image).expect("there are eight")
    }

    /// The steps to the cells where `other` differs, and its shapes there.
    pub fn changes_to(self, other: Self) -> impl Iterator<Item = (Cell, Shape)> {
        let differing = (0..Self::CELLS).filter(move |&index| self.shape(index) != other.shape(index));
        differing.map(move |index| (Self::step(index), other.shape(index)))
    }

    /// How many cells differ.
    fn distance(self, other: Self) -> u32 {
        let bits = self.0 ^ other.0;
        let pairs = bits | bits >> 2;
        let cells = (pairs | pairs >> 1) & LOW_BITS;
        (cells as u64 | ((cells >> 64) as u64) << 1).count_ones()
    }
}

impl fmt::Display for SkinPatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let glyph = |index| char::from(Shape::GLYPHS.as_bytes()[usize::from(self.shape(index).0)]);
        f.write_str(&String::from_iter((0..Self::CELLS).map(glyph)))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the patch {0:?} is not 27 of the glyphs {glyphs}", glyphs = Shape::GLYPHS)]
pub struct BadPatch(String);

impl FromStr for SkinPatch {
    type Err = BadPatch;

    fn from_str(text: &str) -> Result<Self, BadPatch> {
        let append = |cells: u128, glyph: char| Some(cells << 4 | Shape::GLYPHS.find(glyph)? as u128);
        let cells = text.chars().rev().try_fold(0, append).filter(|_| text.len() == Self::CELLS);
        cells.map(Self).ok_or_else(|| BadPatch(text.chars().take(2 * Self::CELLS).collect()))
    }
}

/// The patches of a style's examples, in every turn and mirror.
#[derive(Clone, Debug, Default)]
pub struct PatchSet {
    /// The commonest first.
    listed: Vec<SkinPatch>,
    known: Set<SkinPatch>,
}

impl PatchSet {
    pub fn new(patches: impl IntoIterator<Item = SkinPatch>) -> Self {
        let mut known = Set::default();
        let images = patches.into_iter().flat_map(|patch| Orientation::all().map(move |own| patch.transformed(own)));
        let listed = images.filter(|&image| known.insert(image)).collect();
        Self { listed, known }
    }

    /// One of each set of turns and mirrors among `patches`, the commonest first.
    pub fn commonest(patches: impl IntoIterator<Item = SkinPatch>) -> Vec<SkinPatch> {
        let mut counts: Map<SkinPatch, usize> = Map::default();
        patches.into_iter().for_each(|patch| *counts.entry(patch).or_default() += 1);
        let mut classes: Map<SkinPatch, usize> = Map::default();
        counts.into_iter().for_each(|(patch, count)| *classes.entry(patch.canonical().0).or_default() += count);
        let mut classes = Vec::from_iter(classes);
        classes.sort_unstable_by_key(|&(patch, count)| (Reverse(count), patch));
        classes.into_iter().map(|(patch, _)| patch).take(MOST_PATCHES).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn contains(&self, patch: SkinPatch) -> bool {
        self.known.contains(&patch)
    }

    /// The `count` nearest that differ in at most `reach` cells, and are as symmetric as `patch` is.
    pub fn nearest(&self, patch: SkinPatch, count: usize, reach: u32) -> Vec<SkinPatch> {
        let symmetries = Vec::from_iter(Orientation::all().skip(1).filter(|&own| patch.transformed(own) == patch));
        let mut nearest: Vec<(u32, SkinPatch)> = Vec::new();
        let mut limit = reach + 1;
        for &other in &self.listed {
            let distance = patch.distance(other);
            if distance < limit && symmetries.iter().all(|&own| other.transformed(own) == other) {
                nearest.insert(nearest.partition_point(|&(own, _)| own <= distance), (distance, other));
                nearest.truncate(count);
                limit = nearest.get(count - 1).map_or(limit, |&(furthest, _)| furthest);
            }
        }
        nearest.into_iter().map(|(_, patch)| patch).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(layers: [&str; 3]) -> SkinPatch {
        layers.concat().parse().unwrap()
    }

    #[test]
    fn stairs_turn_with_their_patch() {
        let facing_north = patch(["###......", "###nnn...", "|........"]);
        let turned = facing_north.transformed(Orientation { turns: 1, is_mirrored: false });
        assert_eq!(turned.to_string(), ["..#..#..#", ".J#.J#.J#", "..|......"].concat());
        for image in Orientation::all().map(|orientation| facing_north.transformed(orientation)) {
            let (canonical, back) = image.canonical();
            assert_eq!((canonical, canonical.transformed(back)), (facing_north.canonical().0, image));
        }
    }

    #[test]
    fn the_nearest_to_a_symmetric_patch_is_symmetric() {
        let wall = "...###...";
        let [lopsided, corniced] = ["...###u..", "...###uuu"].map(|top| patch([wall, wall, top]));
        let set = PatchSet::new([lopsided, corniced]);
        assert_eq!(set.nearest(patch([wall, wall, "...###.^."]), 1, 9), [corniced]);
        assert_eq!(set.nearest(patch([wall, wall, "...###^.."]), 1, 9), [lopsided]);
        assert_eq!(set.nearest(patch([wall, wall, "...###.^."]), 1, 2), []);
    }

    #[test]
    fn only_27_known_glyphs_are_a_patch() {
        for text in ["#".repeat(26), "#".repeat(40), "x".repeat(27), "é".repeat(13) + "#"] {
            assert_eq!(text.parse::<SkinPatch>(), Err(BadPatch(text)));
        }
    }
}
