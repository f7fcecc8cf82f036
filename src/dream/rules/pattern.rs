//! Adjacency patterns: a few cells at fixed offsets, and what each holds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::BadRule;
use crate::block::{BlockState, Kind, Pos, positions};
use crate::dream::Cells;
use crate::dream::palette::Palette;
use crate::text;

const MAX_CELLS: usize = 64;
const MAX_REACH: isize = 100;

type Offset = [isize; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<B> {
    Air,
    /// Any block.
    Solid,
    Block(B),
}

/// As it is written: `sand over air`, or `sand@0,1,0 air@0,0,0`, with an optional weight such as `*2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    text: String,
    cells: Vec<(Offset, Content<BlockState>)>,
    weight: f32,
}

impl Pattern {
    pub fn blocks(&self) -> impl Iterator<Item = BlockState> {
        self.cells
            .iter()
            .filter_map(|(_, content)| if let Content::Block(state) = content { Some(state.clone()) } else { None })
    }

    /// Its block, if it is of one cell.
    pub fn sole_block(&self) -> Option<BlockState> {
        self.blocks().next().filter(|_| self.cells.len() == 1)
    }

    /// `palette` has to hold all its blocks.
    pub fn stamp(&self, wish: Wish, palette: &Palette) -> Stamp {
        let look_up = |(offset, content): &(Offset, Content<BlockState>)| {
            Some((
                *offset,
                match content {
                    Content::Air => Content::Air,
                    Content::Solid => Content::Solid,
                    Content::Block(state) => Content::Block(palette.find(state)?),
                },
            ))
        };
        Stamp {
            text: self.text.clone(),
            cells: self.cells.iter().filter_map(look_up).collect(),
            weight: self.weight,
            wish,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
        let (list, weight) = text
            .split_once('*')
            .map_or(Some((&text[..], 1.0)), |(list, weight)| Some((list, weight.trim().parse().ok()?)))?;
        let content = |name: &str| {
            let state = BlockState::new(name.parse::<BlockState>().ok()?.name());
            Some(match Kind::of(&state) {
                Kind::Air => Content::Air,
                _ if state.short_name() == "solid" => Content::Solid,
                _ => Content::Block(state),
            })
        };
        let placed = |term: &str| {
            let (name, offset) = term.split_once('@')?;
            Some((text::numbers(offset)?, content(name)?))
        };
        let mut cells: Vec<(Offset, _)> = if list.contains('@') {
            list.replace(", ", ",")
                .replace(" @", "@")
                .replace("@ ", "@")
                .split_whitespace()
                .map(placed)
                .collect::<Option<_>>()?
        } else {
            list.split(" over ")
                .zip(0..)
                .map(|(name, depth)| Some(([0, -depth, 0], content(name)?)))
                .collect::<Option<_>>()?
        };
        // The first cell is the anchor, which has to lie in the box, and so is not air.
        cells.sort_by_key(|(_, content)| *content == Content::Air);
        let (anchor, first) = cells.first()?.clone();
        let is_sound = first != Content::Air
            && cells.len() <= MAX_CELLS
            && (0.0..=1000.0).contains(&weight)
            && cells.iter().all(|(offset, _)| offset.iter().all(|part| (-MAX_REACH..=MAX_REACH).contains(part)))
            && cells.iter().all(|(offset, _)| cells.iter().filter(|(other, _)| other == offset).count() == 1);
        let from_anchor = |(offset, content): (Offset, _)| ([0, 1, 2].map(|axis| offset[axis] - anchor[axis]), content);
        is_sound.then(|| Self { cells: cells.into_iter().map(from_anchor).collect(), weight, text })
    }
}

impl FromStr for Pattern {
    type Err = BadRule;

    fn from_str(text: &str) -> Result<Self, BadRule> {
        let example =
            "\"sand over air\" or \"stone@0,0,0 dirt@1,0,0\", with up to 64 different cells, not all of them air";
        Self::parse(text).ok_or_else(|| BadRule::new(text, "a pattern", example))
    }
}

impl TryFrom<String> for Pattern {
    type Error = BadRule;

    fn try_from(text: String) -> Result<Self, BadRule> {
        text.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Rewarded,
    Forbidden,
    /// Forbidden because it would fall.
    Unsupported,
}

/// A pattern over a palette. Round the box and above it is air; the ground below matches nothing.
#[derive(Clone, Debug)]
pub struct Stamp {
    text: String,
    /// The first is at no offset.
    pub cells: Vec<(Offset, Content<usize>)>,
    pub weight: f32,
    pub wish: Wish,
}

impl Stamp {
    pub fn falling(block: usize, palette: &Palette) -> Self {
        let cells = vec![([0; 3], Content::Block(block)), ([0, -1, 0], Content::Air)];
        Self {
            text: format!("{} over air", palette.states()[block].short_name()),
            cells,
            weight: 1.0,
            wish: Wish::Unsupported,
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = usize> {
        self.cells
            .iter()
            .filter_map(|&(_, content)| if let Content::Block(block) = content { Some(block) } else { None })
    }

    /// Whether each of its cells holds what it should, with the first at `anchor`.
    pub fn fits<'a>(&'a self, cells: &'a Cells, anchor: Pos, palette: &'a Palette) -> impl Iterator<Item = bool> + 'a {
        self.cells.iter().map(move |&(offset, content)| match (cells.beside(anchor, offset), content) {
            (None, _) => content == Content::Air && anchor[1].checked_add_signed(offset[1]).is_some(),
            (Some(pos), Content::Air) => cells[pos].is_none(),
            (Some(pos), Content::Solid) => cells[pos].is_some(),
            (Some(pos), Content::Block(block)) => cells[pos].is_some_and(|found| palette.kin(found) == block),
        })
    }

    pub fn matches(&self, cells: &Cells, anchor: Pos, palette: &Palette) -> bool {
        self.fits(cells, anchor, palette).all(|fits| fits)
    }

    pub fn anchors(&self, cells: &Cells, palette: &Palette) -> Vec<Pos> {
        positions(cells.size()).filter(|&anchor| self.matches(cells, anchor, palette)).collect()
    }

    /// The positions in the box that it covers from `anchor`.
    pub fn covers(&self, cells: &Cells, anchor: Pos) -> Vec<Pos> {
        self.cells.iter().filter_map(|&(offset, _)| cells.beside(anchor, offset)).collect()
    }

    /// How many of its matches take in `pos`.
    pub fn count_at(&self, cells: &Cells, pos: Pos, palette: &Palette) -> usize {
        let anchors = self.cells.iter().filter_map(|(offset, _)| cells.beside(pos, offset.map(|part| -part)));
        anchors.filter(|&anchor| self.matches(cells, anchor, palette)).count()
    }

    /// Whether every match of this holds one of `other`.
    pub fn implies(&self, other: &Self) -> bool {
        self.cells.iter().any(|&(shift, _)| {
            other.cells.iter().all(|&(offset, wanted)| {
                let is_enough = |own| own == wanted || wanted == Content::Solid && own != Content::Air;
                self.cells
                    .iter()
                    .any(|&(at, own)| at == [0, 1, 2].map(|axis| offset[axis] + shift[axis]) && is_enough(own))
            })
        })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_the_same_however_it_is_typed() {
        let cells = |text: &str| text.parse::<Pattern>().map(|pattern| (pattern.cells, pattern.weight)).ok();
        let expected = cells("sand over air *2");
        assert!(expected.as_ref().is_some_and(|(cells, weight)| cells.len() == 2 && *weight == 2.0));
        for text in [" Sand  OVER\tair* 2", "air@5,1,5 minecraft:sand @ 5, 2, 5 *2"] {
            assert_eq!(cells(text), expected, "{text}");
        }
        for text in [
            "",
            "air over air",
            "sand air",
            "sand@0,0",
            "sand@0,0,0 dirt@0,0,0",
            "sand*nan",
            "a@0,0,9223372036854775807 b@0,0,-9",
        ] {
            assert_eq!(cells(text), None, "{text}");
        }
    }
}
